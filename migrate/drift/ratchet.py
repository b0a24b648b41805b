"""Matching the maps against the baseline: which entries are new, and which lines are stale."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.model import Entry, Resource
from migrate.cluster.values import NO_VALUE, meaning
from migrate.drift.baseline import Accepted, Baseline, LineKind
from migrate.vocabulary import STRING, UNTYPED


class Match(NamedTuple):
    """One map, compared with the baseline."""

    resource: Resource
    lines: Baseline  # the lines that the map uses up
    new: list[Entry]  # the entries that have no line

    @property
    def is_settled(self) -> bool:
        """Whether the baseline covers the whole map, so that it needs no classifying."""
        if self.new:
            return False
        if is_empty_or_malformed(self.resource):
            return any(not line.location for line in self.lines)  # See `map_line`.
        return True


class Present(NamedTuple):
    """What a run knows of the repository, apart from its maps."""

    wire_fields: Set[str] | None  # the dead fields that are live in the schema; None with no schema
    unread_files: Set[str]  # resources files that have lines and still exist, but were not read


def is_empty_or_malformed(resource: Resource) -> bool:
    return bool(resource.faults) or not resource.entries


def map_line(resource: Resource, kind: LineKind) -> Accepted:
    """A line for a whole map: a skip, or one that lets it wait though it is empty or malformed."""
    return Accepted(kind, resource.source.path, resource.name)


def entry_line(
    resource: Resource, entry: Entry, kind: LineKind, location: Iterable[str] = ()
) -> Accepted:
    """The entry's line. Unless a `location` is given, it has the entry's own."""
    value = None if entry.value is NO_VALUE else meaning(entry.value, resource.own_type)
    names = tuple(location) or _canonical(entry.location)
    return Accepted(kind, resource.source.path, resource.name, value, names)


def rule_line(resource: Resource, entry: Entry, location: Iterable[str]) -> Accepted:
    """The line for a folded entry. New hosts are told to copy its value, so "12.10" stays text."""
    is_quoted_and_untyped = resource.type == UNTYPED and not entry.value.plain
    value = meaning(entry.value, STRING if is_quoted_and_untyped else resource.type)
    return Accepted("rule", resource.source.path, resource.name, value, tuple(sorted(location)))


def _canonical(names: tuple[str, ...]) -> tuple[str, ...]:
    """A location in a spelling that depends only on its set of hosts."""
    if len(names) == 1 and "[" not in names[0]:
        return (names[0].lower(),)
    hosts = {host.lower() for name in names for host in ranges.expand(name)}
    return tuple(ranges.in_brief(hosts))


def match(resource: Resource, baseline: Baseline) -> Match:
    if not baseline:
        return Match(resource, Baseline(), resource.entries)

    used = Baseline()
    kinds: tuple[LineKind, ...] = ("entry", "pending")
    if map_line(resource, "skip") in baseline:
        used[map_line(resource, "skip")] = 1
        kinds = ("skipped-entry",)  # These are a kind of their own, so they end with the skip.
    elif is_empty_or_malformed(resource) and map_line(resource, "pending") in baseline:
        used[map_line(resource, "pending")] = 1

    new = []
    for entry in resource.entries:
        for line in _possible_lines(resource, entry, kinds):
            if used[line] < baseline[line]:
                used[line] += 1
                break
        else:
            new.append(entry)
    return Match(resource, used, new)


def _possible_lines(
    resource: Resource, entry: Entry, kinds: tuple[LineKind, ...]
) -> Iterator[Accepted]:
    # A location is nearly always written as its line spells it. Trying that first saves expanding
    # a large range.
    as_written = ranges.written_runs(map(str.lower, entry.location))
    for kind in kinds:
        yield entry_line(resource, entry, kind, as_written)
    for kind in kinds:
        yield entry_line(resource, entry, kind)


def wire_field_lines(present: Present) -> Baseline:
    return Baseline(Accepted("wire-field", field=name) for name in present.wire_fields or ())


def stale_lines(baseline: Baseline, maps: Iterable[Resource], present: Present) -> Baseline:
    """The lines that match nothing, and so may be pruned. Of a decision, only a second copy is."""
    standing = wire_field_lines(present)
    # Two clusters may share a resources file, and its maps must then count once.
    for resource in {(each.source.path, each.name): each for each in maps}.values():
        standing.update(match(resource, baseline).lines)
    for line, count in baseline.items():
        if _cannot_be_judged(line, present):
            standing[line] = count
        elif line.is_decision:
            standing[line] = 1
    return baseline - standing


def _cannot_be_judged(line: Accepted, present: Present) -> bool:
    if line.kind == "wire-field":
        return present.wire_fields is None
    return line.file in present.unread_files
