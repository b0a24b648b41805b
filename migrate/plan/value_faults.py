"""Values in a map that cannot be given to a host as they are."""

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Resource
from migrate.cluster.values import Value, agreed_number, flag, possible_numbers
from migrate.vocabulary import BOOLEAN, NUMERIC, UNTYPED
from migrate.yamltext.scalars import may_be_typed


def find_value_faults(
    resource: Resource, inventory: Inventory
) -> dict[Value, tuple[str, str] | None]:
    """For each value in the resource's map, what is wrong with it and what to do about it."""
    values = {entry.value for entry in resource.entries}
    return {value: value_fault(value, resource.type) for value in values}


def value_fault(value: Value, type: str) -> tuple[str, str] | None:
    """What is wrong with a value, and what to do about it."""
    correct, numbers = "Correct the value", possible_numbers(value.text)
    if not value.single:
        return f"the value is {value}, but a host holds a single value", correct
    if value.tag not in ("", "!", "!!str", "!!int", "!!float", "!!bool"):
        return f"the value stands behind the tag {value.tag}", "Write the value itself"
    if type == NUMERIC and not numbers:
        return f"the resource is Numeric, but {value} is not a number", correct
    if type == BOOLEAN and flag(value.text) is None:
        return f"the resource is Boolean, but {value} is neither true nor false", correct
    if type == NUMERIC or (type == UNTYPED and value.plain):
        is_time = ":" in value.text and may_be_typed(value.text)
        if is_time or (numbers and agreed_number(value.text) is None):
            spellings = [f"{n:f}" for n in numbers]
            spellings += [f'"{value.text}"'] * (type == UNTYPED)
            message = f"YAML 1.1 and 1.2 read {value.text} differently"
            return message, f"Write {' or '.join(spellings)}"
    return None
