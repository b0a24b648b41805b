"""Step 4: sort everything that differs between two messages, so that `judgement` can decide.

With `gpus: 4` planned for gpu01, and `slots: 8` live:

    gpu01 gains (name = "gpus", value = 4)       arrived         proved
    gpu01 gains (name = "gpus", value = 4096)    unrecognised    can be approved
    only gpu01's bitmap changes                  unrecognised    can be approved
    gpu01's `weight` changes too                 other           can be approved
    nothing changes on gpu01                     lost            stops the run
    gpu01 loses its item for slots               harmed          stops the run
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from migrate.builder.counters import with_counters_checked
from migrate.builder.differences import Difference, compare_trees
from migrate.builder.examples import Examples, misplaced_zeros
from migrate.builder.expected_output import ExpectedOutput, HostResource, is_zero, type_of
from migrate.builder.items import Form, Item, changed_fields, holds
from migrate.builder.message_tree import as_text
from migrate.builder.noise import Noise
from migrate.builder.splitting import SplitMessage
from migrate.cluster.tokens import NO_VALUES
from migrate.proofs.wire_values import Received, Sample

# For some values, the items that the message has in their place. Often there are none.
Instead = Mapping[HostResource, Sequence[Item]]


class Comparison(NamedTuple):
    """How one message differs from what was expected of it."""

    arrived: Mapping[HostResource, Item] = MappingProxyType({})
    unrecognised: Instead = MappingProxyType({})
    lost: Instead = MappingProxyType({})  # for --check, also those that have another value
    harmed: Sequence[Difference] = ()  # values that hosts lose, change or gain without a plan
    other: Sequence[Difference] = ()
    has_changed: bool = False
    ignored: Sequence[str] = ()  # the fields that the control build showed to be noise
    unknown_hosts: Sequence[str] = ()  # hosts that the message has and the cluster lacks
    examples: Examples | None = None
    not_compared: Sequence[str] = ()  # for --check: the resources that it could not compare

    @property
    def is_harmful(self) -> bool:
        """Whether there is something that no approval can cover."""
        return bool(self.lost or self.harmed)

    @property
    def needs_approval(self) -> bool:
        return bool(self.unrecognised or self.other)

    @property
    def is_exact(self) -> bool:
        """Whether the message changed by the plan and nothing else."""
        return not (self.is_harmful or self.needs_approval)


def compare(
    before: SplitMessage, after: SplitMessage, expected: ExpectedOutput, noise: Noise
) -> Comparison:
    return _Comparer(before, after, expected, noise).compare()


class _Comparer:
    def __init__(
        self, before: SplitMessage, after: SplitMessage, expected: ExpectedOutput, noise: Noise
    ) -> None:
        self._before = before
        self._after = after
        self._expected = expected
        self._noise = noise
        self._old_items = noise.without_noise(before.items)
        self._new_items = noise.without_noise(after.items)
        self._examples = Examples(self._old_items, expected)
        self._gained: dict[HostResource, list[Item]] = {}  # the new items for planned values
        self._harmed: list[Difference] = []
        self._other: list[Difference] = []

    def compare(self) -> Comparison:
        for key in {**self._old_items, **self._new_items}:
            old = self._old_items.get(key, [])
            new = self._new_items.get(key, [])
            if not old and key in self._expected.planned:
                self._gained[key] = new
            elif old != new:
                self._compare_items(key, old, new)
        ignored = self._compare_rest()

        arrived = {}
        unrecognised = {}
        lost = {}
        for key, sample in self._expected.planned.items():
            if item := self._proper_item(key, sample):
                arrived[key] = item
            elif key in self._gained:
                unrecognised[key] = self._gained[key]
            elif self._is_absent_false(key, sample):
                continue
            elif self._may_be_in_another_form(key, sample):
                unrecognised[key] = self._items_with_another_value(key)
            else:
                lost[key] = self._items_with_another_value(key)
        return Comparison(
            arrived,
            unrecognised,
            lost,
            self._harmed,
            self._other,
            has_changed=bool(self._gained or self._harmed or self._other),
            ignored=ignored,
            unknown_hosts=self._after.unknown_hosts,
            examples=self._examples,
        )

    def _compare_rest(self) -> list[str]:
        """Note how the rest differs. Returns the names of the fields that are ignored as noise."""
        ignored: dict[str, None] = {}
        differences = []
        for difference in compare_trees(self._before.rest, self._after.rest, self._expected.names):
            if difference.place in self._noise.places:
                ignored[difference.field] = None
            elif not self._replaces_placeholder(difference):
                differences.append(difference)
        self._other += with_counters_checked(differences, self._before, self._after, ignored.keys())
        return [*ignored, *self._noise.names_of_item_fields()]

    def _replaces_placeholder(self, difference: Difference) -> bool:
        """Whether a Text such as "-" or "()" has given way to a host's first tokens."""
        if difference.after != as_text("") or difference.field not in self._paths_with_gains:
            return False
        return (difference.before or "").lower() in map(as_text, NO_VALUES)

    @cached_property
    def _paths_with_gains(self) -> set[str]:
        return {item.path for items in self._gained.values() for item in items}

    # The items of one host and resource.

    def _compare_items(self, key: HostResource, old: list[Item], new: list[Item]) -> None:
        come = list((Counter(new) - Counter(old)).elements())
        for gone in (Counter(old) - Counter(new)).elements():
            successor = next((item for item in come if item.path == gone.path), None)
            if successor is None:
                self._harmed.append(_item_difference(key, gone, None))
            elif not self._makes_way_for_planned_value(key, gone):
                come.remove(successor)
                self._note_changed_item(key, gone, successor)
        for item in come:
            self._note_new_item(key, item)

    def _makes_way_for_planned_value(self, key: HostResource, item: Item) -> bool:
        """Whether this is a blank that every host has, as `gpus = 0` is in a field of the host."""
        if key not in self._expected.planned or not item.is_blank:
            return False
        if any(holds(sample, item) for sample in self._expected.possible_values(key)):
            return False  # hosts.yaml gives this 0
        _host, resource = key
        return resource in self._resources_of_every_host

    @cached_property
    def _resources_of_every_host(self) -> set[str]:
        host_counts = Counter(resource for _, resource in self._old_items)
        every_host = len(self._before.hosts())
        return {resource for resource, count in host_counts.items() if count == every_host}

    def _note_changed_item(self, key: HostResource, old: Item, new: Item) -> None:
        if old.fields == new.fields and old.shape == new.shape:
            return  # only its label differs, such as its number in the list of resources
        if self._changes_a_value(key, old, new):
            self._harmed.append(_item_difference(key, old, new))
        else:
            self._other.append(_item_difference(key, old, new))

    def _changes_a_value(self, key: HostResource, old: Item, new: Item) -> bool:
        for sample in self._expected.possible_values(key):
            if holds(sample, old) and not holds(sample, new):
                return True
            if changed_fields(old, new) & self._examples.value_fields(sample, old):
                return True
        _host, resource = key
        may_gain = key in self._expected.planned or resource in self._expected.unvalued
        return old.is_blank and not (new.is_blank or may_gain)

    def _note_new_item(self, key: HostResource, item: Item) -> None:
        _host, resource = key
        if key in self._expected.planned:
            self._gained.setdefault(key, []).append(item)
        elif resource in self._expected.unvalued or self._may_be_no_value(item):
            self._other.append(_item_difference(key, None, item))
        else:
            self._harmed.append(_item_difference(key, None, item))

    def _may_be_no_value(self, item: Item) -> bool:
        """A device's `index = 0` reads as a resource's number, in a list that has no live value."""
        if item.form is Form.NUMBERED and item.path not in self._examples.paths:
            return True
        return item.is_blank

    # A planned value.

    def _proper_item(self, key: HostResource, sample: Sample) -> Item | None:
        if gained := self._gained.get(key):
            is_proper = len(gained) == 1 and self._examples.is_proper(sample, gained[0])
            if is_proper and is_zero(sample):
                is_proper = (sample, gained[0]) not in self._misplaced_zeros
            return gained[0] if is_proper else None
        # The host may have had this very value all along: by inheritance, or as a field's 0.
        if is_zero(sample) or type_of(sample) in self._examples.patterns:
            for item in self._new_items.get(key, ()):
                if self._examples.is_proper(sample, item):
                    return item
        return None

    @cached_property
    def _misplaced_zeros(self) -> set[tuple[Sample, Item]]:
        planned = self._expected.planned
        return misplaced_zeros((planned[key], items[0]) for key, items in self._gained.items())

    def _items_with_another_value(self, key: HostResource) -> list[Item]:
        items = [item for item in self._new_items.get(key, ()) if not item.is_limit]
        return [item for item in items if not item.is_blank]

    def _is_absent_false(self, key: HostResource, sample: Sample) -> bool:
        if sample.boolean is not False:
            return False
        host, resource = key
        if items := self._new_items.get(key):
            return all(item.is_blank for item in items)
        return host in self._hosts_sent and resource not in self._resources_sent_as_false

    @cached_property
    def _resources_sent_as_false(self) -> set[str]:
        """If a live false has an item, then leaving a new one out is not the builder's way."""
        samples = [
            live.sample for key, live in self._expected.live.items() if key in self._old_items
        ]
        return {sample.resource for sample in samples if sample.boolean is False}

    def _may_be_in_another_form(self, key: HostResource, sample: Sample) -> bool:
        """Whether some difference could stand for a value that has no new item."""
        host, _resource = key
        if host in self._changed_hosts:
            return True
        if type_of(sample) in self._types_with_items:
            return False
        return "" in self._changed_hosts or is_zero(sample)

    @cached_property
    def _hosts_sent(self) -> set[str]:
        return self._after.hosts()

    @cached_property
    def _changed_hosts(self) -> set[str]:
        """The hosts on which something else changed, with "" for a change outside the hosts."""
        return {difference.host for difference in self._other}

    @cached_property
    def _types_with_items(self) -> set[str]:
        types = {type_of(self._expected.planned[key]) for key in self._gained}
        for type, patterns in self._examples.patterns.items():
            items = [pattern.example for pattern in patterns]
            # A host's field shows only where its own resource goes.
            if not all(item.may_be_chance or item.form is Form.FIELD for item in items):
                types.add(type)
        return types


def _item_difference(key: HostResource, old: Item | None, new: Item | None) -> Difference:
    host, resource = key
    item = old or new
    assert item
    old_values: tuple[Received, ...] = ()
    if old:
        old_values = tuple(value for _, value in old.fields) or (True,)  # a name alone is a flag
    return Difference(
        place=f"{resource} of {host}, in {item.path}",
        field=f"{resource}, in {item.path}",
        host=host,
        before=str(old) if old else None,
        after=str(new) if new else None,
        resource=resource,
        old_values=old_values,
    )
