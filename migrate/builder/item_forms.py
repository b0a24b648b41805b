"""Deciding whether an item holds a value in the way that the controller reads it.

The live values show what a proper item looks like. Suppose that every live Numeric is like

    (total = 8, available = 8, defined = true, kind = numeric)

Then a new value of 4 needs an item with both fields and both qualifiers:

    (total = 4, available = 4, defined = true, kind = numeric)      holds it
    (total = 4, available = 0, defined = true, kind = numeric)      does not
    (total = 4, available = 4, defined = false, kind = numeric)     does not

That is a `LearnedForm`. If a type has no live value yet, a `GuessedForm` stands in for it.
"""

from collections import Counter
from collections.abc import Mapping

from migrate.builder.cells import Item, is_blank, is_flag_or_enum
from migrate.builder.expected_output import is_zero, type_of
from migrate.builder.message_tree import Tag
from migrate.cluster.values import agreed_number, parse_boolean
from migrate.proofs.wire_values import Received, Sample, matches
from migrate.vocabulary import plain, says_limit

# How many cells have each item, for each value that the files give those cells.
Examples = Mapping[tuple[Sample, Item], int]


def fields_holding(sample: Sample, item: Item) -> set[str]:
    return {field for field, value in item.items() if matches(sample, value)}


def is_bare_name(item: Item) -> bool:
    """Whether an item has at most some words beside its name. A true Boolean may be sent so."""
    for value in item.values():
        if not isinstance(value, str) or parse_boolean(value) is False:
            return False
    return True


def shows_value(sample: Sample, item: Item, has_fixed_positions: bool) -> bool:
    """Whether the value is anywhere in the item.

    A name alone means true, except where every host has a position for every resource.
    """
    if fields_holding(sample, item):
        return True
    return bool(sample.boolean) and not has_fixed_positions and is_bare_name(item)


class LearnedForm:
    """What the live items of one type have in common. Each example must show its value."""

    def __init__(
        self,
        examples: list[tuple[Sample, Item]],
        neighbours: list[tuple[Sample, Item]],
        has_fixed_positions: bool,
    ) -> None:
        """`neighbours` are the live items of every type in the same list."""
        self._has_fixed_positions = has_fixed_positions
        holders = [fields_holding(sample, item) for sample, item in examples]
        # The fields that hold the value in every live item.
        self.required = set.intersection(*holders)
        # Those that hold it in any. A union may have one member for integers and one for fractions.
        self.value_fields: set[str] = set()
        # The types of those fields.
        self._value_types: set[type] = set()
        for (sample, item), fields in zip(examples, holders, strict=True):
            if not is_zero(sample):
                self.value_fields |= fields
                self._value_types.update(type(item[field]) for field in fields)
        self._kinds = {sample.kind for sample, _ in examples}  # such as "whole" and "fraction"
        # The fields that any live item sets, to a value or to anything else.
        self._used_fields: set[str] = set()
        for _, item in examples:
            self._used_fields.update(field for field in item if not is_blank(item[field]))
        self._qualifiers = _agreed_qualifiers(
            [item.without(self.value_fields) for _, item in examples]
        )
        self._qualifiers |= _agreed_labels(neighbours)
        # One resource does not show which fields stay unset: its own id or default may be 0.
        self._saw_several_resources = len({sample.resource for sample, _ in examples}) > 1
        # If every live value is 1 or true, `weight = 1` or `defined = true` seems to hold it too.
        self._saw_only_ones = all(sample.boolean or sample.number == 1 for sample, _ in examples)

    def holds(self, sample: Sample, item: Item) -> bool:
        return self._holds_as_usual(sample, item) or self._holds_first_fraction(sample, item)

    def says_opposite(self, sample: Sample, item: Item) -> bool:
        """Whether the item has false for a true Boolean, or the reverse. That is no conversion."""
        flags = [item.get(field) for field in self.value_fields]
        if sample.boolean:
            return any(flag is False for flag in flags)
        return sample.boolean is False and all(flag is True for flag in flags)

    def is_misplaced(self, sample: Sample, item: Item) -> bool:
        """Whether the item has nothing where the controller reads a value of this type.

        A Numeric in a union's `text` member is misplaced. One in its `bytes` member, where the live
        ones are in `count`, may be meant so. So may the first fraction, in any field of its own.
        """
        if not self.value_fields or is_zero(sample):
            return False
        is_other_member = self.value_fields.isdisjoint(item) or not self.required <= item.keys()
        in_usual_fields = [item[field] for field in self.value_fields if field in item]
        is_set = any(matches(sample, each) or not is_blank(each) for each in in_usual_fields)
        if is_set and not is_other_member:
            return False
        elsewhere = self._in_unused_fields(item)
        if sample.kind not in self._kinds:
            return not elsewhere
        return not (is_other_member and any(_may_stand_for(sample, each) for each in elsewhere))

    def _in_unused_fields(self, item: Item) -> list[Received]:
        """What the item has in the fields that no live item sets, other than limits."""
        values = []
        for field, value in item.without(self._used_fields).items():
            if not is_blank(value) and not says_limit(plain(field)):
                values.append(value)
        return values

    def _holds_as_usual(self, sample: Sample, item: Item) -> bool:
        if not _has_qualifiers(item, self._qualifiers):
            return False
        holders = fields_holding(sample, item)
        if not self.value_fields:  # live Booleans are sent as names alone
            return shows_value(sample, item, self._has_fixed_positions) and bool(sample.boolean)
        if self._saw_several_resources and sample.number and not holders <= self._used_fields:
            return False  # the number is also in a field that no live item sets, such as `used`
        lacking = self.required - holders
        if self._saw_only_ones:
            lacking = {field for field in lacking if item.get(field) != 1}
        return not lacking and not holders.isdisjoint(self.value_fields)

    def _holds_first_fraction(self, sample: Sample, item: Item) -> bool:
        """If live values are in integer fields, 1.5 needs a float field, and maybe another tag."""
        if sample.kind != "fraction" or self._value_types != {int}:
            return False
        flags = {
            field: qualifier
            for field, qualifier in self._qualifiers.items()
            if isinstance(qualifier, bool)
        }
        is_in_float = any(isinstance(item[field], float) for field in fields_holding(sample, item))
        are_integers_unset = all(is_blank(item.get(field)) for field in self.value_fields)
        return is_in_float and are_integers_unset and _has_qualifiers(item, flags)


def _may_stand_for(sample: Sample, value: Received) -> bool:
    """Whether a value has a type that suits the sample: a number for a number, an enum for text.

    Text such as `400gb` or `12:00:00` is an amount too, which a builder may convert to a number.
    """
    is_number = type(value) in (int, float)
    if sample.number is not None:
        return is_number
    if is_number:
        return sample.text[:1].isdigit() and agreed_number(sample.text) is None
    return sample.boolean is None and isinstance(value, Tag)


def _agreed_qualifiers(items: list[Item]) -> dict[str, Received]:
    """The flags, enum tags and Void members that are the same in all of these items."""
    qualifiers = {}
    for field, value in items[0].items():
        if is_flag_or_enum(value) and all(_has_qualifiers(item, {field: value}) for item in items):
            qualifiers[field] = value
    return qualifiers


def _agreed_labels(examples: list[tuple[Sample, Item]]) -> dict[str, Received]:
    """The texts that say what an item is for, such as `attribute = "resources_available"`.

    Only items of several types show that. A text that one type shares may be a unit or a type.
    """
    if len({type_of(sample) for sample, _ in examples}) < 2:
        return {}
    _, first = examples[0]
    labels: dict[str, Received] = {}
    for field in _constant_fields(Counter(examples)):
        if isinstance(first[field], str) and not is_blank(first[field]):
            labels[field] = first[field]
    return labels


def _has_qualifiers(item: Item, qualifiers: Mapping[str, Received]) -> bool:
    return qualifiers.items() <= item.items()


class GuessedForm:
    """Takes the field in which most values of a kind are found for the one that they belong in."""

    def __init__(self, examples: Examples, has_fixed_positions: bool) -> None:
        self._has_fixed_positions = has_fixed_positions
        self._constant_fields = _constant_fields(examples)
        # By kind of value, such as "whole" or "text", how many values each field holds.
        self._counts: dict[str, Counter[str]] = {}
        self._number_fields: set[str] = set()  # those that hold some number as a number
        for (sample, item), count in examples.items():
            for field in fields_holding(sample, item):
                self._counts.setdefault(sample.kind, Counter())[field] += count
                if sample.number and not isinstance(item[field], str | bytes):
                    self._number_fields.add(field)

    def is_misplaced(self, sample: Sample, item: Item) -> bool:
        """Whether a number is in a union's text member, although others are sent as numbers."""
        if sample.number is None:
            return False
        other_members = self._number_fields - item.keys()
        if other_members.isdisjoint(self._counts.get(sample.kind, ())):
            return False
        holders = fields_holding(sample, item)
        return bool(holders) and all(isinstance(item[field], str) for field in holders)

    def holds(self, sample: Sample, item: Item) -> bool:
        if self.is_misplaced(sample, item):
            return False
        if len(item) > 1:
            item = item.without(self._constant_fields)
        holders = fields_holding(sample, item)
        counts = self._counts.get(sample.kind, Counter())
        best = max((counts[field] for field in item), default=0)
        if not any(counts[field] == best for field in holders):
            return bool(sample.boolean) and not self._has_fixed_positions and is_bare_name(item)
        # Every unset number looks like false, so a flag that is true outweighs it.
        is_contradicted = sample.boolean is False and any(value is True for value in item.values())
        return not is_contradicted


def _constant_fields(examples: Examples) -> set[str]:
    """The fields that are the same for different values, and so cannot be what holds them."""
    if len({sample.text for sample, _ in examples}) < 2:
        return set()
    first, *others = [item for _, item in examples]
    constant = set()
    for field, value in first.items():
        if all(field in item and item[field] == value for item in others):
            constant.add(field)
    return constant


Form = LearnedForm | GuessedForm
