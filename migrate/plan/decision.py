"""What becomes of one resource's map."""

from enum import StrEnum
from typing import NamedTuple

from migrate.cluster.model import KEYWORDS, Entry, HeldValue, Resource
from migrate.findings import Finding
from migrate.plan.classify import Kind


class Outcome(StrEnum):
    FOLDS = "folds"  # its values move to hosts.yaml
    REMOVED = "removed"  # it is empty
    STAYS = "stays"  # it is a pool, or dynamic
    SKIPPED = "skipped"  # by --skip
    PARKED = "parked"  # --park turns it into a comment
    PENDING = "pending"  # it could fold, but --only or --freeze leaves it for a later run
    BLOCKED = "blocked"  # it would fold, but for its findings


class Overruled(NamedTuple):
    """A map's value that --prefer-hosts dropped, and the live value that stays."""

    entry: Entry
    held: HeldValue


class Fold:
    """Where the values of one map go."""

    def __init__(self) -> None:
        # By host, the entry whose value is written on it.
        self.gains: dict[str, Entry] = {}
        # By host, the entry whose value it has already.
        self.present: dict[str, Entry] = {}
        # By host, its own value, which it keeps in place of that of `default`.
        self.kept: dict[str, HeldValue] = {}
        # By host, what --prefer-hosts dropped.
        self.dropped: dict[str, Overruled] = {}
        # The entries that would also cover hosts added later, with their keywords and groups.
        self.rules: dict[Entry, list[str]] = {}
        # The entries that --park-unknown turns into comments, with their unknown hosts.
        self.parked: dict[Entry, list[str]] = {}


def groups_of_rule(words: list[str]) -> list[str]:
    """The groups whose new hosts a rule covers. Empty if it is for every new server."""
    if not KEYWORDS.isdisjoint(words):
        return []
    return [word for word in words if not word.startswith("~")]


class Decision(NamedTuple):
    """What becomes of one map, or of one part of a split map."""

    resource: Resource
    kind: Kind  # of the map as a whole
    entry_kinds: list[Kind]  # in the order of its entries
    outcome: Outcome
    fold: Fold
    findings: list[Finding]
    is_part: bool = False  # --split made two maps of one, and `resource` has one part's entries

    @property
    def map_goes(self) -> bool:
        return self.outcome in (Outcome.FOLDS, Outcome.REMOVED, Outcome.PARKED)
