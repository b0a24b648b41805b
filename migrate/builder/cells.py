"""Cells: the small pieces into which `flatten` cuts a message, so that builds can be compared.

    (hosts = [(name = "gpu01", maxJobs = 64, resources = [(name = "gpus", number = 4)])])

has these two cells, in two groups:

    group's path            place                           owner           item
    hosts[*]                hosts[gpu01]                    gpu01           (maxJobs = 64)
    hosts[*].resources[*]   hosts[gpu01].resources[gpus]    gpu01, gpus     (number = 4)

A place has names and not indexes, so it is the same in every build, whatever the lists' order.
"""

import math
from collections.abc import Iterable, Set
from typing import NamedTuple

from migrate.builder.expected_output import Owner
from migrate.builder.identify import BOTH
from migrate.builder.inner_lists import ListEncoding
from migrate.builder.message_tree import Tag
from migrate.builder.struct_table import BEFORE, number_of_after
from migrate.cluster.tokens import NO_VALUES
from migrate.proofs.wire_values import Received, spelled
from migrate.vocabulary import plain, says_limit

# Schedulers write "no value" as -1, or as the largest number of the field's type.
_NO_NUMBER = frozenset({-1, 2**31 - 1, 2**32 - 1, 2**63 - 1, 2**64 - 1, math.inf, -math.inf})
_NO_NUMBER_AS_TEXT = frozenset(map(str, [0, 0.0, -1.0, math.nan, *_NO_NUMBER]))


class Item(dict[str, Received]):
    """The fields of one struct, without those that name it and without its lists.

    Equal items of a group are one object, which is never changed. So an item is hashed by its
    identity, and a question about 10,000 equal items is answered once.
    """

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]

    def without(self, fields: Set[str]) -> "Item":
        return Item((field, value) for field, value in self.items() if field not in fields)

    def __str__(self) -> str:
        if not self:
            return "an item"
        if list(self) == [""]:
            return shown_value(self[""])
        fields = [f"{field} = {shown_value(value)}" for field, value in self.items()]
        return f"({', '.join(fields)})"


# The items at one place. There are several only if the message has no way to tell them apart.
Cell = tuple[Item, ...]


class Scope(NamedTuple):
    """A part of the schema, and what is known about everything in it."""

    path: str  # such as "hosts[*].resources[*]", or "" for the top of the message
    # The path with "*" for a field that is named after a resource: "hosts[*].*" for hosts[*].gpus.
    pattern: str
    known: frozenset[str] = frozenset()  # HOST and RESOURCE, once something has named them
    field_for: str = ""  # the resource that such a field is named after
    # Every host has a place here for every resource, and one without a value leaves it blank.
    has_fixed_positions: bool = False
    encoding: ListEncoding = ListEncoding.ITEMS
    # A resource's name may stand here by chance, as in `os = "linux"` or a host group "bigmem".
    may_be_chance: bool = False
    follows_numbers: bool = False  # a number or a position gives the host or the resource


class CellGroup:
    """The cells at one path of the schema, in each of the builds that are compared."""

    def __init__(
        self, scope: Scope, builds: list[dict[str, Cell]], owners: dict[str, Owner]
    ) -> None:
        self.scope = scope
        self.builds = builds  # each build's cells, by place
        self.owners = owners  # by place

    def owners_of(self, places: Iterable[str]) -> list[Owner]:
        return list(map(self.owners.__getitem__, places))

    @property
    def before(self) -> dict[str, Cell]:
        return self.builds[BEFORE]

    @property
    def after(self) -> dict[str, Cell]:
        """The cells after the edit. If only one build is looked at, they are that build's."""
        return self.builds[number_of_after(len(self.builds))]

    @property
    def outer_path(self) -> str:
        """The list that this group stands in: "hosts" for hosts[*].resources[*]."""
        outer, _, _ = self.scope.path.rpartition("[*].")
        return outer or self.scope.path

    @property
    def is_at_top(self) -> bool:
        """Whether this list stands in no other, as queues[*] does."""
        return self.outer_path == self.scope.path

    @property
    def is_per_value(self) -> bool:
        """Whether cells here belong to a host and a resource, and so could be hosts' values."""
        return self.scope.known == BOTH

    @property
    def sounds_like_limits(self) -> bool:
        """Whether the path has a word such as loadStop or threshold."""
        return says_limit(plain(self.scope.pattern))

    @property
    def may_carry_values(self) -> bool:
        """Whether its cells pass for hosts' values, if no known value shows where those are."""
        return not (self.sounds_like_limits or self.scope.may_be_chance)


def per_value(groups: list[CellGroup]) -> list[CellGroup]:
    return [group for group in groups if group.is_per_value]


def is_blank(value: Received) -> bool:
    """Whether a field looks as if it had not been set."""
    if isinstance(value, str):
        return not value or value.lower() in NO_VALUES or value in _NO_NUMBER_AS_TEXT
    if isinstance(value, float) and math.isnan(value):
        return True
    return not value or value in _NO_NUMBER


def is_empty(item: Item) -> bool:
    """Whether all of an item's fields are blank. A Void says something by being there."""
    return all(value is not None and is_blank(value) for value in item.values())


def is_flag_or_enum(value: Received) -> bool:
    """Whether a field is a flag, an enum or a Void member of a union."""
    return value is None or isinstance(value, bool | Tag)


def changed_fields(old: Item, new: Item) -> list[str]:
    """The fields that differ, or that only one of the items has."""
    changed = []
    for field in old | new:
        if field not in old or field not in new or _differ(old[field], new[field]):
            changed.append(field)
    return changed


def _differ(one: Received, other: Received) -> bool:
    return one != other and repr(one) != repr(other)  # NaN is not equal to itself


def shown_value(value: Received) -> str:
    if value is None:
        return "set"
    if isinstance(value, bytes):
        return "0x" + value.hex()
    if type(value) is str:
        return f'"{value}"'
    return spelled(value)
