"""Which lines of the baseline match, and how it changes: pruned freely, grown only on request."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.model import Entry, Resource
from migrate.cluster.values import NO_VALUE, meaning
from migrate.drift.baseline import Accepted, Baseline, BaselineFile, LineKind
from migrate.drift.recorded import with_lines
from migrate.findings import Place
from migrate.plan.decision import Decision, Outcome

_KINDS: dict[Outcome, LineKind] = {
    Outcome.STAYS: "entry",
    Outcome.SKIPPED: "skipped-entry",
    Outcome.PENDING: "pending",
}


def entry_line(resource: Resource, entry: Entry, kind: LineKind, *location: str) -> Accepted:
    """The entry's line, with its whole location unless another is given."""
    value = None if entry.value is NO_VALUE else meaning(entry.value, resource.own_type)
    location = location or _canonical(entry.location)
    return Accepted(kind, resource.source.path, resource.name, value, location)


def _map_line(resource: Resource, kind: LineKind) -> Accepted:
    """A line for a whole map: a skip, or one that lets it wait though it is empty or malformed."""
    return Accepted(kind, resource.source.path, resource.name)


def _canonical(names: tuple[str, ...]) -> tuple[str, ...]:
    """A location in a spelling that depends only on its set of names."""
    if len(names) == 1 and "[" not in names[0]:
        return (names[0].lower(),)
    return tuple(ranges.in_brief({host.lower() for name in names for host in ranges.expand(name)}))


class Match(NamedTuple):
    """A map beside the baseline: the `lines` that it uses up, and its entries that have none."""

    resource: Resource
    lines: Baseline
    new: list[Entry]

    @property
    def is_settled(self) -> bool:
        """Whether the baseline covers the whole map, so that it needs no classifying."""
        is_whole = bool(self.resource.entries) and not self.resource.faults
        is_excused = any(not line.location for line in self.lines)
        return (is_whole or is_excused) and not self.new


def match(resource: Resource, baseline: Baseline) -> Match:
    if not baseline:
        return Match(resource, Baseline(), resource.entries)
    is_skipped = _map_line(resource, "skip") in baseline
    used = Baseline([_map_line(resource, "skip")] * is_skipped)
    if not is_skipped and (resource.faults or not resource.entries):
        used.update({_map_line(resource, "pending")} & baseline.keys())
    # A skipped map's lines are a kind of their own, so that they lapse with the skip.
    kinds: tuple[LineKind, ...] = ("skipped-entry",) if is_skipped else ("entry", "pending")

    new = []
    for entry in resource.entries:
        # A location is nearly always written as its line spells it, and is then never expanded.
        spellings = ranges.written_runs(map(str.lower, entry.location)), ()
        lines = (entry_line(resource, entry, kind, *each) for each in spellings for kind in kinds)
        if line := next((each for each in lines if used[each] < baseline[each]), None):
            used[line] += 1
        else:
            new.append(entry)
    return Match(resource, used, new)


class Present(NamedTuple):
    """What the repository has. A line about an `unread` file, or with no schema, is never stale.

    `declared` has each resource with its file, which is all that a rule needs.
    """

    declared: Container[tuple[str, str]]
    fields: dict[str, Place] | None
    read: set[str]
    unread: set[str]


def _field_lines(present: Present) -> Baseline:
    return Baseline(Accepted("wire-field", field=name) for name in present.fields or ())


def _staying_lines(decisions: Iterable[Decision]) -> Baseline:
    lines = Baseline()
    # Each map counts once, even if two clusters share its file.
    for decision in {_map_line(each.resource, "skip"): each for each in decisions}.values():
        resource, kind = decision.resource, _KINDS.get(decision.outcome)
        lines.update(entry_line(resource, entry, kind) for entry in resource.entries if kind)
        if kind == "skipped-entry":
            lines[_map_line(resource, "skip")] = 1
        elif kind == "pending" and (resource.faults or not resource.entries):
            lines[_map_line(resource, "pending")] = 1
    return lines


def stale_lines(baseline: Baseline, matches: Iterable[Match], present: Present) -> Baseline:
    """The lines that match nothing."""
    standing = _field_lines(present)
    for each in {_map_line(each.resource, "skip"): each for each in matches}.values():
        standing.update(each.lines)
    for line, count in baseline.items():
        is_unknown = line.file in present.unread or (line.field and present.fields is None)
        is_rule = line.kind == "rule" and (line.file, line.resource) in present.declared
        is_option = line.option and (not line.file or line.file in present.read)
        standing[line] += count if is_unknown else bool(is_rule or is_option)
    return baseline - standing


def _pruned(baseline: Baseline, maps: Iterable[Resource], present: Present) -> Baseline:
    return baseline - stale_lines(baseline, (match(each, baseline) for each in maps), present)


def after_migration(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    """The first migration accepts every map that stays; a later one only a new skip or rule."""
    skipped = (each for each in decisions if each.outcome is Outcome.SKIPPED)
    new = [each for each in skipped if _map_line(each.resource, "skip") not in file.lines]
    rules = [
        entry_line(each.resource, entry, "rule", *sorted(location))
        for each in decisions
        for entry, location in each.fold.rules.items()
    ]
    grown = with_lines(file.lines | _staying_lines(new if file.exists else decisions), rules)
    return _pruned(grown, (each.resource for each in decisions if not each.map_goes), present)


def after_update(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    grown = file.lines | _staying_lines(decisions) | _field_lines(present)
    return _pruned(grown, (decision.resource for decision in decisions), present)
