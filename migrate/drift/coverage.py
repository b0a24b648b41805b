"""Which lines of the baseline a map's entries match."""

from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.model import Entry, Resource
from migrate.drift.baseline import (
    ENTRY,
    PENDING,
    SKIPPED_ENTRY,
    Accepted,
    Baseline,
    canonical,
    entry_line,
    skip_line,
    waiting_line,
)


class Match(NamedTuple):
    """A map beside the baseline: the `lines` that it uses up, and its entries that have none."""

    resource: Resource
    lines: Baseline
    new: list[Entry]

    @property
    def is_settled(self) -> bool:
        """Whether the baseline covers the whole map, so that it needs no classifying."""
        resource = self.resource
        is_whole = bool(resource.entries) and not resource.faults
        is_excused = skip_line(resource) in self.lines or waiting_line(resource) in self.lines
        return (is_whole or is_excused) and not self.new


def match(resource: Resource, baseline: Baseline) -> Match:
    if not baseline:
        return Match(resource, Baseline(), resource.entries)
    is_skipped = skip_line(resource) in baseline
    used = Baseline([skip_line(resource)] * is_skipped)
    if not is_skipped and (resource.faults or not resource.entries):
        used.update({waiting_line(resource)} & baseline.keys())
    # A skipped map's lines are a kind of their own, so that they lapse with the skip.
    kinds = (SKIPPED_ENTRY,) if is_skipped else (ENTRY, PENDING)

    def unused(entry: Entry, location: tuple[str, ...]) -> Accepted | None:
        for kind in kinds:
            line = entry_line(resource, entry, kind, location)
            if used.get(line, 0) < baseline.get(line, 0):
                return line
        return None

    new = []
    for entry in resource.entries:
        # A location is nearly always written as its line spells it, and is then never expanded.
        written = tuple(ranges.written_runs(map(str.lower, entry.location)))
        if line := unused(entry, written) or unused(entry, canonical(entry.location)):
            used[line] += 1
        else:
            new.append(entry)
    return Match(resource, used, new)
