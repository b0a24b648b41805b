"""Step 2: learn from the live values what an item looks like.

hosts.yaml has `slots: 8` and `mem: 64`, and the first build sends them as

    (name = "slots", total = 8, free = 8, defined = true, unit = "")
    (name = "mem", total = 64, free = 64, defined = true, unit = "GB")

So a new Numeric item must be in the same list, with the same fields. It must have its value in
`total` and in `free`, and `defined = true`. The two differ in `unit`, so any unit will do.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from migrate.builder.expected_output import ExpectedOutput, HostResource, is_zero, type_of
from migrate.builder.items import Form, Item, fields_holding, holds
from migrate.grouping import grouped
from migrate.proofs.wire_values import Received, Sample

Items = Mapping[HostResource, list[Item]]
_Sent = tuple[Sample, Item]  # a value from hosts.yaml, and an item that has it


class Pattern(NamedTuple):
    """What the live items of one type, and of one shape, have in common."""

    example: Item
    value_fields: frozenset[str]  # all of them have their value in these fields
    constants: frozenset[tuple[str, Received]]  # the other fields on which they all agree

    def fits(self, sample: Sample, item: Item) -> bool:
        if item.shape != self.example.shape or not self.constants.issubset(item.fields):
            return False
        if not self.value_fields:  # a flag is there or is not, so it can only be true
            return sample.boolean is True
        return self.value_fields <= fields_holding(sample, item)


class Examples:
    """The live items of the first build, and what they show about new ones."""

    def __init__(self, items: Items, expected: ExpectedOutput) -> None:
        self._sent = _own_values_sent(items, expected)
        with_own = {type_of(sample) for sample, _ in self._sent}
        for sample, item in _inherited_values_sent(items, expected):
            if type_of(sample) not in with_own:
                self._sent.append((sample, item))
        by_type = grouped((type_of(sample), (sample, item)) for sample, item in self._sent)
        self.patterns = {type: _patterns_of(sent) for type, sent in by_type.items()}
        self._lists_with_all = {type: _lists_with_all(sent) for type, sent in by_type.items()}
        self.paths = {item.path for _, item in self._sent}
        self.is_proper = cache(self._is_proper)

    def _is_proper(self, sample: Sample, item: Item) -> bool:
        """Whether a new item has this value, and looks like the live items of its type."""
        if self._lists_with_all.get(type_of(sample), set()) - {item.path}:
            return False
        if type_of(sample) in self.patterns:
            return any(pattern.fits(sample, item) for pattern in self.patterns[type_of(sample)])
        holding = fields_holding(sample, item)
        if holding and not is_zero(sample):
            # `defined = true` is no true Boolean if the other types' items all have it too.
            return not holding <= self._constant_fields(item)
        return holds(sample, item)

    def _constant_fields(self, item: Item) -> set[str]:
        """The fields in which the item equals all the live items of its list, besides values."""
        neighbours = [(sample, each) for sample, each in self._sent if each.path == item.path]
        if not neighbours:
            return set()
        return {field for field, _ in _pattern_of(neighbours).constants.intersection(item.fields)}

    def value_fields(self, sample: Sample, item: Item) -> frozenset[str]:
        """The fields of a live item that have its value, and not just by chance."""
        holding = fields_holding(sample, item)
        for pattern in self.patterns.get(type_of(sample), ()):
            if item.shape == pattern.example.shape:
                return holding & pattern.value_fields
        return holding

    def other_lists(self, sample: Sample, item: Item) -> list[str]:
        """The lists, besides this item's, that have every live value of its type."""
        return sorted(self._lists_with_all.get(type_of(sample), set()) - {item.path})


def _own_values_sent(items: Items, expected: ExpectedOutput) -> list[_Sent]:
    pairs: dict[_Sent, None] = {}
    for key, live in expected.live.items():
        for item in items.get(key, ()):
            pairs[live.sample, item] = None
    return [pair for pair in pairs if _is_example(*pair)]


def _inherited_values_sent(items: Items, expected: ExpectedOutput) -> list[_Sent]:
    if not expected.inherited:
        return []
    distinct: dict[tuple[str, Item], None] = {}
    for (_host, resource), own in items.items():
        for item in own:
            distinct[resource, item] = None
    pairs = []
    for resource, item in distinct:
        pairs += [(sample, item) for sample in expected.inherited.get(resource, ())]
    return [pair for pair in pairs if _is_example(*pair)]


def _is_example(sample: Sample, item: Item) -> bool:
    """Zeros are left out, because every field that is not set seems to hold them."""
    return not is_zero(sample) and holds(sample, item)


def _patterns_of(sent: list[_Sent]) -> list[Pattern]:
    alike = grouped((item.shape, (sample, item)) for sample, item in sent)
    return list(map(_pattern_of, alike.values()))


def _pattern_of(sent: list[_Sent]) -> Pattern:
    _sample, example = sent[0]
    value_fields = frozenset(example.field_names)
    agreed = frozenset(example.fields)
    for sample, item in sent:
        value_fields &= fields_holding(sample, item)
        agreed = agreed.intersection(item.fields)
    constants = frozenset(pair for pair in agreed if pair[0] not in value_fields)
    return Pattern(example, value_fields, constants)


def _lists_with_all(sent: Iterable[_Sent]) -> set[str]:
    """The lists in which every one of these values stands, if there are several such lists.

    A builder that sends all its live values twice has a reason, so one new item is not enough.
    """
    in_lists = [(sample, item.path) for sample, item in sent if item.form is not Form.FIELD]
    paths_by_value = grouped(in_lists)
    if len({sample.resource for sample in paths_by_value}) < 2:
        return set()  # a single resource may stand in a second list for reasons of its own
    common = set.intersection(*map(set, paths_by_value.values()))
    return common if len(common) > 1 else set()


def misplaced_zeros(sent: Iterable[_Sent]) -> set[_Sent]:
    """The zeros whose item has something else in the field where other items have their values.

    `(total = 8, used = 0)` does not give a host 0, if the other hosts' values are in `total`.
    """
    holding = {pair for pair in sent if holds(*pair)}
    value_fields: dict[tuple[str, object], frozenset[str]] = {}
    for sample, item in holding:
        if not is_zero(sample):
            fields = fields_holding(sample, item)
            kind = type_of(sample), item.shape
            value_fields[kind] = value_fields.get(kind, fields) & fields
    misplaced = set()
    for sample, item in holding:
        expected = value_fields.get((type_of(sample), item.shape))
        if expected and expected.isdisjoint(fields_holding(sample, item)):
            misplaced.add((sample, item))
    return misplaced
