"""Values as the wire sees them. Both the migrator and its child process use this module."""

from array import array
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import NamedTuple

from migrate.cluster.sizes import same_size

# A value as it was read from a message. None is Void.
Received = str | bytes | bool | int | float | None

_FLOAT32_DIGITS = 9  # enough significant digits to tell any two Float32 values apart


class Sample(NamedTuple):
    """One value of a resource: a Boolean, a number, or else text."""

    resource: str
    text: str  # as the YAML has it, without quotes
    boolean: bool | None  # None unless the value is a Boolean
    number: Decimal | None  # None unless the value is a number
    # A size such as 2T on a Numeric resource. Only the builder knows which number that stands for.
    has_unit: bool = False

    @property
    def kind(self) -> str:
        """The kind of value. A builder puts all the values of one kind in the same field."""
        if self.boolean is not None:
            return "boolean"
        if self.number is None:
            return "text"
        if self.number == self.number.to_integral_value():
            return "whole"
        return "fraction"

    def __str__(self) -> str:
        if self.boolean is not None:
            return spelled(self.boolean)
        if self.number is not None or self.has_unit:
            return self.text
        return f'"{self.text}"'


class HostField(NamedTuple):
    """A field of the schema's struct for a host."""

    name: str
    is_text: bool  # Text or Data, into which a builder can pack any number of values


class WireResult(NamedTuple):
    """What the wire proof found for the values under one key of hosts.yaml."""

    field: str  # such as "ClusterConfig.hosts.resources", or empty if none was found
    misfits: dict[Sample, str]  # each value that does not fit, with the types that were tried
    holds_only_text: bool = False  # the field has no place for a number
    problem: str = ""  # why some values, or all, could not be tried
    # The rest says what could carry the values if no field was found.
    has_room: bool = True  # the schema has some list or struct for them
    host_fields: tuple[HostField, ...] = ()


@lru_cache(maxsize=65536, typed=True)
def matches(sample: Sample, value: Received) -> bool:
    """Whether a value from a message is the sample. The sample 4 matches 4, 4.0 and "4"."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str) and value == sample.text:
        return True
    if sample.has_unit:  # 900GB is written as 900G beside hosts that spell sizes that way
        return isinstance(value, str) and same_size(value, sample.text)
    if sample.boolean is not None:
        return _is_boolean(value, sample.boolean)
    if sample.number is not None:
        return _is_number(value, sample.number)
    return False


def _is_boolean(value: str | int | float | None, expected: bool) -> bool:
    if value is None:  # a Void member says "true" by being set
        return expected
    if isinstance(value, str):
        spellings = ("true", "yes", "1") if expected else ("false", "no", "0")
        return value.lower() in spellings
    return value == expected


def _is_number(value: str | int | float | None, expected: Decimal) -> bool:
    if value is None or isinstance(value, bool):
        return False
    try:
        # No float is exactly 0.1, so the shortest spelling of a float counts as well.
        return expected in (Decimal(value), Decimal(spelled(value)))
    except InvalidOperation:
        return False


def spelled(value: Received) -> str:
    """A value from a message as people would write it: 4 for 4.0, and 0.1 for a Float32's 0.1."""
    if value is None or value is True:
        return "true"
    if value is False:
        return "false"
    if not isinstance(value, float):
        return str(value)
    if value.is_integer() and abs(value) < 2**63:
        return str(int(value))
    for digits in range(1, _FLOAT32_DIGITS + 1):
        text = f"{value:.{digits}g}"
        as_float32 = array("f", [float(text)])[0]
        if as_float32 == value:
            return text
    return repr(value)
