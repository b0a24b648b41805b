"""What passes between the migrator and the child that runs pycapnp."""

from decimal import Decimal, InvalidOperation
from typing import NamedTuple

# Every way to take what was read from the wire.
Received = list[str | bool | Decimal]


class Request(NamedTuple):
    schema: str
    includes: list[str]
    repository_includes: list[str]
    key: str
    field: str | None


class Sample(NamedTuple):
    """A value as the wire sees it: a Boolean, a number with its `numbers`, or else text."""

    resource: str
    text: str
    boolean: bool | None
    numbers: tuple[Decimal, ...]
    prefers_text: bool


class SchemaFault(NamedTuple):
    message: str


def matches(sample: Sample, received: Received) -> bool:
    return any(_is(sample, value) for value in received)


def _is(sample: Sample, value: str | bool | Decimal) -> bool:
    if value == sample.text:
        return True
    if sample.boolean is not None:
        spellings = ("true", "1") if sample.boolean else ("false", "0")
        return value.lower() in spellings if isinstance(value, str) else value == sample.boolean
    try:
        return not isinstance(value, bool) and Decimal(value) in sample.numbers
    except InvalidOperation:
        return False
