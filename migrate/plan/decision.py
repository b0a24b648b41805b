"""What becomes of one resource."""

from enum import StrEnum
from typing import NamedTuple

from migrate.cluster.model import Entry, HeldValue, Resource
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


class Fold:
    """Where a map's values go. Each dict is by host.

    `gains` get the entry's value and `present` have it already. `kept` keep another value in place
    of `default`, and `dropped` by --prefer-hosts. `rules` has the entries that covered
    future hosts, with the part of their location that does.
    `parked` has the entries with unknown hosts, and those hosts. `confirmed` has the hosts that
    only --per-host let a rule reach, by what sets them apart.
    """

    def __init__(self) -> None:
        self.gains: dict[str, Entry] = {}
        self.present: dict[str, Entry] = {}
        self.kept: dict[str, HeldValue] = {}
        self.dropped: dict[str, tuple[Entry, HeldValue]] = {}
        self.rules: dict[Entry, list[str]] = {}
        self.parked: dict[Entry, list[str]] = {}
        self.confirmed: dict[str, list[str]] = {}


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
