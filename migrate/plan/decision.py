"""What becomes of one resource."""

from enum import StrEnum
from typing import NamedTuple

from migrate.cluster.model import Entry, LiveValue, Resource
from migrate.findings import Finding
from migrate.plan.classify import Kind


class Outcome(StrEnum):
    FOLDS = "folds"
    REMOVED = "removed"
    STAYS = "stays"
    SKIPPED = "skipped"
    PARKED = "parked"
    PENDING = "pending"
    BLOCKED = "blocked"


class Choices(NamedTuple):
    """What the user chose. With `only`, every other map is left as it is."""

    per_host: frozenset[str] = frozenset()
    skip: frozenset[str] = frozenset()
    prefer_hosts: bool = False
    park: bool = False
    park_unknown: bool = False
    only: frozenset[str] | None = None


class Fold(NamedTuple):
    """Where a map's values go. Each dict is by host.

    `gains` get the entry's value and `present` have it already. `kept` keep another value in place
    of `default`, and `dropped` by --prefer-hosts. `rules` has the entries that covered
    future hosts, with the part of their location that does.
    `parked` has the entries with unknown hosts, and those hosts. `confirmed` has the hosts that
    only --per-host let a rule reach, by what sets them apart.
    """

    gains: dict[str, Entry]
    present: dict[str, Entry]
    kept: dict[str, LiveValue]
    dropped: dict[str, tuple[Entry, LiveValue]]
    rules: dict[Entry, list[str]]
    parked: dict[Entry, list[str]]
    confirmed: dict[str, list[str]]

    @classmethod
    def nothing(cls) -> "Fold":
        return cls({}, {}, {}, {}, {}, {}, {})


class Decision(NamedTuple):
    """What becomes of one map. `entry_kinds` are in the order of its entries."""

    resource: Resource
    kind: Kind
    entry_kinds: list[Kind]
    outcome: Outcome
    fold: Fold
    findings: list[Finding]

    @property
    def map_goes(self) -> bool:
        return self.outcome in (Outcome.FOLDS, Outcome.REMOVED, Outcome.PARKED)
