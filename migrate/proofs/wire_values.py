"""What passes between the migrator and the child that runs pycapnp."""

from array import array
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from typing import NamedTuple

# A value as it was read from a message. None is Void.
Received = str | bytes | bool | int | float | None
SchemaFiles = tuple[tuple[str, ...], ...]


class Sample(NamedTuple):
    """A value as the wire sees it: a Boolean, a number, or else text."""

    resource: str
    text: str
    boolean: bool | None
    number: Decimal | None

    @property
    def kind(self) -> str:
        """Values of one kind share a field, however many fields a schema has for values."""
        if self.number is None:
            return "text" if self.boolean is None else "flag"
        return "whole" if self.number == self.number.to_integral_value() else "fraction"

    def __str__(self) -> str:
        text = self.text if self.number is not None else f'"{self.text}"'
        return text if self.boolean is None else spelled(self.boolean)


class Trial(NamedTuple):
    """The field that samples were tried in, and the types that some of them do not fit.

    With a `problem`, no field is evidently for the values, though a host may have room for them.
    """

    field: str
    misfits: dict[Sample, str]
    holds_only_text: bool = False
    problem: str = ""
    has_room: bool = True


@lru_cache(maxsize=65536, typed=True)
def matches(sample: Sample, value: Received) -> bool:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str) and value == sample.text:
        return True
    if sample.boolean is not None:
        spellings = ("true", "yes", "1") if sample.boolean else ("false", "no", "0")
        if isinstance(value, str):
            return value.lower() in spellings
        return sample.boolean if value is None else value == sample.boolean
    if sample.number is None or value is None or isinstance(value, bool):
        return False
    try:
        # A float stands for its exact value, and for the shortest spelling that reads back as it.
        return sample.number in (Decimal(value), Decimal(spelled(value)))
    except InvalidOperation:
        return False


def spelled(value: Received) -> str:
    """A received value as people write it. A float may have been a Float32."""
    if value is None or isinstance(value, bool):
        return "false" if value is False else "true"
    if not isinstance(value, float):
        return str(value)
    if value.is_integer() and abs(value) < 2**63:
        return str(int(value))
    shortest = (f"{value:.{digits}g}" for digits in range(1, 10))
    return next((text for text in shortest if array("f", [float(text)])[0] == value), repr(value))
