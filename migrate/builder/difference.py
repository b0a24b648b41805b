"""Accounting for every difference between two messages."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from migrate.builder.cells import Column, Reader
from migrate.builder.claim import Claim, Expected
from migrate.builder.items import Item, Messages, Owner
from migrate.builder.naming import HOST
from migrate.cluster.tokens import NO_VALUES
from migrate.cluster.values import flag
from migrate.proofs.wire_values import Sample, matches, spelled

_Value = tuple[str, str]
_NOTHING, _BARE = "nothing", "an item"


class Difference(NamedTuple):
    """One difference, in the message's own words. `lost` has the values that it takes away."""

    place: str
    host: str
    resource: str
    before: str | None
    after: str | None
    lost: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return f"{self.place}: {self.before or _NOTHING} -> {self.after or _NOTHING}"


class Account(NamedTuple):
    """How a message changed. Values are named by their host and resource.

    `arrived` has the place of each new value, and `instead` what stands for a `missing`
    one. `unplanned` are values that hosts lose, change or gain, and `unexplained` all other
    differences but those that are only `listed`.
    `as_text` are the columns with a number that came as text, and `strangers` the names in the
    list of hosts that the cluster lacks.
    """

    arrived: dict[_Value, str]
    missing: list[_Value]
    instead: dict[_Value, str]
    unplanned: list[Difference]
    unexplained: list[Difference]
    listed: list[Difference]
    as_text: dict[str, Column]
    strangers: list[str]

    @property
    def has_changed(self) -> bool:
        return bool(self.arrived or self.unplanned or self.unexplained)

    @property
    def is_exact(self) -> bool:
        return not (self.missing or self.unplanned or self.unexplained)

    @property
    def never_came(self) -> list[_Value]:
        """The missing values that no unexplained difference could stand for."""
        owners = {(each.host, each.resource) for each in self.unexplained}
        return [
            (host, resource)
            for host, resource in self.missing
            if owners.isdisjoint([(host, resource), (host, ""), ("", resource), ("", "")])
        ]


def account_for(builds: list[Messages], claim: Claim) -> Account:
    """The change from the first build to the second. A third and a fourth show the noise.

    With one build, the claim's values are only looked for.
    """
    last = min(len(builds) - 1, 1)
    reader = Reader(builds, claim, last)
    tables = reader.namer.name_lists[HOST][:1]
    names = (name for each in tables for name in each.positions[last].values())
    account = Account({}, [], {}, [], [], [], {}, [n for n in names if not claim.names.hosts(n)])
    columns = [_Cells(column, claim, last) for column in reader.columns()]
    for cells in columns if last else ():
        beside = (each.carried for each in columns if each.parent == cells.parent)
        cells.foreign = set().union(*beside) - cells.carried
        cells.compare(account, is_listed=cells is not columns[0])
    if any(each.after == _BARE for each in account.unexplained):
        # A new item that is only a name, and stands around a new value, came with that value.
        around = {
            place[: end.end()]
            for place in account.arrived.values()
            for end in re.finditer(r"\](?=.)", place)
        }
        account.unexplained[:] = [
            each for each in account.unexplained if each.after != _BARE or each.place not in around
        ]
    sought = claim.expected.keys() - account.arrived.keys()
    if sought:
        hosts = {owner[1] for cells in columns for owner in cells.after}
        there = {value for cells in columns for value in cells.standing(sought, account.instead)}
        for value, expected in claim.expected.items():
            if value in sought and value not in there:
                may_be_absent = expected.sample.boolean is False and value[0] in hosts
                if value in account.instead or not may_be_absent:
                    account.missing.append(value)
    return account


class _Cells:
    """One column beside the claim. `foreign` resources travel in another list of its struct."""

    def __init__(self, column: Column, claim: Claim, last: int) -> None:
        self.column = column
        self.claim = claim
        self.before, self.after = column.cells[0], column.cells[last]
        self.parent = column.path.rpartition(".")[0]
        self.foreign: set[str] = set()
        self._dense: dict[str, bool] = {}

    @cached_property
    def carried(self) -> set[str]:
        """The resources whose live values travel here."""
        return {o[2] for o in self.before if o[2] and o[1:] in self.claim.live()}

    @cached_property
    def _known(self) -> list[tuple[Expected, Item]]:
        """The items whose value is known from the files."""
        known = self.claim.live() | self.claim.expected
        return [(known[o[1:]], own[0]) for o, own in self.after.items() if o[1:] in known]

    @cached_property
    def _constant(self) -> set[str]:
        """The fields that are the same whatever the value, and so are not it."""
        if len({each.sample[1:] for each, _ in self._known}) < 2:
            return set()
        first = self._known[0][1]
        return {f for f in first if all(item.get(f, ()) == first[f] for _, item in self._known)}

    @cached_property
    def _ranks(self) -> Counter[tuple[str, str]]:
        """How many values of each kind each field has. A live one outweighs all that are new."""
        ranks: Counter[tuple[str, str]] = Counter()
        for (sample, *_, is_new), item in self._known:
            for field in (field for field, value in item.items() if matches(sample, value)):
                ranks[sample.kind, field] += 1 if is_new else len(self._known)
        return ranks

    def standing(self, sought: set[_Value], instead: dict[_Value, str]) -> Iterator[_Value]:
        """Each sought value that is here. What stands in the place of another goes to `instead`."""
        for owner, items in self.after.items():
            if (value := owner[1:]) in sought:
                sample = self.claim.expected[value].sample
                if all(self._field_with(sample, item) is not None for item in items):
                    yield value
                elif not (self.column.slots and all(map(_is_blank, items[0].values()))):
                    instead[value] = ", ".join(map(_shown_item, items))

    def _field_with(self, sample: Sample, item: Item) -> str | None:
        """The field that has the value. A true Boolean may come as its name alone."""
        fields = list(item)
        if fields[1:]:
            item = _without(item, self._constant)
            best = max((self._ranks[sample.kind, field] for field in item), default=0)
            fields = [field for field in item if self._ranks[sample.kind, field] == best]
        for field in fields:
            if matches(sample, item[field]):
                is_denied = sample.boolean is False and any(v is True for v in item.values())
                return None if is_denied else field
        is_bare = all(isinstance(v, str) and flag(v) is not False for v in item.values())
        return "" if sample.boolean and is_bare and not self.column.slots else None

    def compare(self, account: Account, is_listed: bool) -> None:
        nothing: list[Item] = []
        for owner in self.before | self.after:
            old, new = self.before.get(owner, nothing), self.after.get(owner, nothing)
            if old == new or (not old and len(new) == 1 and self._arrives(account, owner, new[0])):
                continue
            noise = self._noise(owner)
            if noise and len(old) == len(new) == 1:
                stamps = ([_without(items[0], items[0].keys() - noise)] for items in (old, new))
                account.listed.extend(_differences(owner, *stamps))
            old, new = ([_without(item, noise) for item in items] for items in (old, new))
            gone, come = _less(old, new), _less(new, old)
            is_one_item = len(old) == len(gone) == len(come) == 1
            if is_one_item and self._fills(account, owner, *gone, *come):
                continue
            if self.column.slots and not (old and new):
                gone, come = ([i for i in items if not _is_empty(i)] for items in (gone, come))
            if not is_listed:
                differences = account.listed
            elif owner[1] and owner[2] and owner[1:] not in self.claim.expected:
                differences = account.unplanned
            else:
                differences = account.unexplained
            differences.extend(_differences(owner, gone, come))

    def _arrives(self, account: Account, owner: Owner, item: Item) -> bool:
        """Whether this is a planned value, which then explains no other item."""
        value = owner[1:]
        expected = self.claim.expected.get(value)
        if not (expected and expected.is_new) or value in account.arrived:
            return False
        field = self._field_with(expected.sample, item)
        if field is None or owner[2] in self.foreign:
            return False
        account.arrived[value] = owner[0]
        is_text = expected.sample.boolean is None and type(item[field]) is str
        if is_text and (expected.sample.number is not None or self.column.text):
            account.as_text[self.column.path] = self.column
        return True

    def _fills(self, account: Account, owner: Owner, old: Item, new: Item) -> bool:
        """Whether a planned value takes the place of a blank, in a place that every host has."""
        changed, resource = _changed_fields(old, new), owner[2]
        if resource not in self._dense:
            having = {host for _, host, name in self.before if name == resource}
            self._dense[resource] = having.issuperset(host for _, host, _ in self.before)
        return (
            self._dense[resource]
            and resource not in self.claim.live_zeros
            and all(_is_blank(old.get(field)) for field in changed)
            and self._arrives(account, owner, {f: new[f] for f in changed if f in new})
        )

    def _noise(self, owner: Owner) -> set[str]:
        """The cell's fields that differ between two builds of the same files."""
        twins = [cells.get(owner, []) for cells in self.column.cells[2:]]
        if not twins or len(twins[0]) != len(twins[1]):
            return set()
        counts = [Counter((f, repr(v)) for item in own for f, v in item.items()) for own in twins]
        return {field for field, _ in counts[0] - counts[1]}


def _is_blank(value: Any) -> bool:
    is_word = isinstance(value, str) and value.lower() in NO_VALUES
    return not value or value == -1 or value != value or is_word


def _is_empty(item: Item) -> bool:
    """Whether a slot says nothing. A Void says something by being there."""
    return all(value is not None and _is_blank(value) for value in item.values())


def _without(item: Item, fields: set[str]) -> Item:
    return {field: value for field, value in item.items() if field not in fields}


def _told(item: Item) -> dict[str, str]:
    """The item as text, less the fields that are zero, which the wire cannot tell from absent."""
    return {field: repr(value) for field, value in item.items() if value or value is None}


def _less(these: list[Item], those: list[Item]) -> list[Item]:
    unpaired = Counter(frozenset(_told(item).items()) for item in those)
    left = []
    for item in these:
        key = frozenset(_told(item).items())
        unpaired[key] -= 1
        left += [item] * (unpaired[key] < 0)
    return left


def _changed_fields(old: Item, new: Item) -> list[str]:
    was, now = _told(old), _told(new)
    return [field for field in old | new if was.get(field) != now.get(field)]


def _differences(owner: Owner, gone: list[Item], come: list[Item]) -> Iterator[Difference]:
    trail, host, resource = owner
    if len(gone) == len(come) == 1:
        for field in _changed_fields(gone[0], come[0]):
            was, now = (_shown(item[field]) if field in item else None for item in (*gone, *come))
            place = ".".join(filter(None, (trail, field)))
            yield Difference(place, host, resource, was, now, (gone[0].get(field),))
        return
    for item in gone:
        yield Difference(*owner, _shown_item(item), None, tuple(item.values()) or (True,))
    for item in come:
        yield Difference(*owner, None, _shown_item(item))


def _shown(value: Any) -> str:
    if isinstance(value, bytes):
        return "0x" + value.hex()
    return f'"{value}"' if isinstance(value, str) else spelled(value)


def _shown_item(item: Item) -> str:
    if len(item) < 2:
        return _shown(*item.values()) if item else _BARE
    return "(" + ", ".join(f"{field} = {_shown(value)}" for field, value in item.items()) + ")"
