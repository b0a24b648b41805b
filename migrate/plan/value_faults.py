"""Values in a map that cannot be given to a host as they are."""

from typing import NamedTuple

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Resource
from migrate.cluster.sizes import Size, parse_size, written_like_hosts
from migrate.cluster.values import Value, agreed_number, is_size, parse_boolean, possible_numbers
from migrate.vocabulary import BOOLEAN, NUMERIC, UNTYPED
from migrate.wording import listed
from migrate.yamltext.scalars import may_be_typed

_STANDARD_TAGS = ("", "!", "!!str", "!!int", "!!float", "!!bool")


class ValueFault(NamedTuple):
    problem: str
    way_out: str  # the start of a sentence, which the caller ends by offering --skip


def find_value_faults(resource: Resource, inventory: Inventory) -> dict[Value, ValueFault | None]:
    """For each value in the resource's map, what is wrong with it and what to do about it."""
    values = {entry.value for entry in resource.entries}
    live_sizes = []
    if any(is_size(value, resource.type) for value in values):
        live_sizes = inventory.file.live_sizes()
    return {value: _fault(value, resource.type, live_sizes) for value in values}


def _fault(value: Value, type: str, live_sizes: list[Size]) -> ValueFault | None:
    if not value.single:
        problem = f"the value is {value}, but a host can hold only a single value"
        return ValueFault(problem, "Correct the value")
    if value.tag not in _STANDARD_TAGS:
        problem = f"the value comes from the tag {value.tag}, which only the builder can read"
        return ValueFault(problem, "Write the value itself")
    if type == NUMERIC:
        return _numeric_fault(value, live_sizes)
    if type == BOOLEAN and parse_boolean(value.text) is None:
        problem = f"the resource is Boolean, but {value} is neither true nor false"
        return ValueFault(problem, "Correct the value")
    if type == UNTYPED and value.plain and _is_disputed(value.text):
        return _disputed(value, [*_readings(value), f'"{value.text}"'])
    return None


def _numeric_fault(value: Value, live_sizes: list[Size]) -> ValueFault | None:
    if size := parse_size(value.text):
        return _size_fault(size, live_sizes)
    if not possible_numbers(value.text):
        problem = f"the resource is Numeric, but {value} is not a number"
        return ValueFault(problem, "Correct the value")
    if _is_disputed(value.text):
        return _disputed(value, _readings(value))
    return None


def _size_fault(size: Size, live_sizes: list[Size]) -> ValueFault | None:
    """A unit is a fault unless the hosts' values show that the builder reads it."""
    if written_like_hosts(size, live_sizes):
        return None
    if not live_sizes:
        problem = (
            f"the resource is Numeric, but {size} is not a number. "
            "No host has a value with a unit, so the builder may not read units"
        )
        return ValueFault(problem, "Write it as a plain number")
    examples = listed([str(example) for example in live_sizes])
    problem = (
        f"the builder may not read the unit of {size}: "
        f"no host uses {size.unit}, only units as in {examples}"
    )
    return ValueFault(problem, "Write it in a unit that the hosts use")


def _is_disputed(text: str) -> bool:
    """Whether YAML versions disagree. Version 1.1 reads `010` as 8, and `12:30` as 750."""
    if ":" in text:
        return may_be_typed(text)
    return bool(possible_numbers(text)) and agreed_number(text) is None


def _readings(value: Value) -> list[str]:
    return [f"{number:f}" for number in possible_numbers(value.text)]


def _disputed(value: Value, safe_spellings: list[str]) -> ValueFault:
    problem = f"YAML 1.1 and 1.2 read {value.text} differently"
    return ValueFault(problem, f"Write {' or '.join(safe_spellings)}")
