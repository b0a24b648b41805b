"""For --check: whether a resource that has no items seems to be sent in some other form.

    hosts = [(name = "cn01", maxJobs = 8)]                     one field of its hosts has each value
    resources = [(name = "slots", instances = [(value = 8)])]  each value stands under its name

Such a resource is not compared. It neither fails the check nor counts as proved.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from migrate.builder.expected_output import Names, is_zero
from migrate.builder.message_tree import dotted
from migrate.builder.naming import naming_field
from migrate.builder.splitting import SplitMessage
from migrate.proofs.wire_values import Received, Sample, matches

# In a field of another name, such as `memoryMb`, a number may have another unit.
_UNIT_FACTORS = (60, 3600, 1000, 1000**2, 1000**3, 1024, 1024**2, 1024**3)


def is_in_the_rest(by_host: Mapping[str, Sample], message: SplitMessage, names: Names) -> bool:
    """`by_host` has all the values of one resource."""
    samples = set(by_host.values())
    resource = next(iter(samples)).resource
    under_its_name = set(_values_under(resource, message.rest, names))
    if all(_is_among(sample, under_its_name) for sample in samples):
        return True
    if any(sample.boolean for sample in samples):
        return False  # `server = true` would pass for any flag

    hosts_by_field: dict[tuple[str, int], set[str]] = {}
    for records in message.records.values():
        for record in records:
            if record.host in by_host:
                for field in _fields_with(by_host[record.host], record.rest):
                    hosts_by_field.setdefault(field, set()).add(record.host)
    with_a_value = {host for host, sample in by_host.items() if not is_zero(sample)}
    return any(hosts >= with_a_value for hosts in hosts_by_field.values())


def _is_among(sample: Sample, values: set[Received]) -> bool:
    return any(matches(sample, value) for value in values)


def _values_under(resource: str, node: Any, names: Names) -> Iterator[Received]:
    """The values in the lists of each struct that names the resource."""
    if isinstance(node, list):
        for element in node:
            yield from _values_under(resource, element, names)
    elif isinstance(node, dict):
        lists = [value for value in node.values() if isinstance(value, list)]
        field = naming_field(node, names.resource)
        if field and names.resource(node[field]) == resource:
            yield from (value for _, value in _leaves(lists))
        else:
            yield from _values_under(resource, lists, names)


def _fields_with(sample: Sample, record: Any) -> Iterator[tuple[str, int]]:
    """Each field that has the value, with the factor by which it is multiplied there."""
    for field, value in _leaves(record):
        if matches(sample, value):
            yield field, 1
        elif sample.number is not None:
            for factor in _UNIT_FACTORS:
                if matches(sample._replace(number=sample.number * factor), value):
                    yield field, factor


def _leaves(node: Any, path: str = "") -> Iterator[tuple[str, Received]]:
    if isinstance(node, dict):
        for field, value in node.items():
            yield from _leaves(value, dotted(path, field))
    elif isinstance(node, list):
        for element in node:
            yield from _leaves(element, path)
    else:
        yield path, node
