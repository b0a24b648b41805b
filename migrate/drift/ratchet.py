"""Which lines of the baseline match, and how it changes: pruned freely, grown only on request."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.model import Entry, Resource
from migrate.drift.baseline import (
    ENTRY,
    OPTION,
    PENDING,
    RULE,
    SKIPPED_ENTRY,
    WIRE_FIELD,
    Accepted,
    Baseline,
    BaselineFile,
    canonical,
    entry_line,
    entry_lines,
    skip_line,
    waiting_line,
)
from migrate.findings import Place
from migrate.plan.decision import Decision, Outcome

_KINDS = {Outcome.STAYS: ENTRY, Outcome.SKIPPED: SKIPPED_ENTRY, Outcome.PENDING: PENDING}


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


class Present(NamedTuple):
    """What the repository has. A line about an `unread` file, or with no schema, is never stale.

    `declared` has each resource with its file, which is all that a rule needs.
    """

    declared: Container[tuple[str, str]]
    fields: dict[str, Place] | None
    read: set[str]
    unread: set[str]


def _field_lines(present: Present) -> Baseline:
    return Baseline(Accepted(WIRE_FIELD, field=name) for name in present.fields or ())


def _once(decisions: Iterable[Decision]) -> Iterable[Decision]:
    """Each map's decision once, even if two clusters share its file."""
    return {skip_line(decision.resource): decision for decision in decisions}.values()


def _staying_lines(decisions: Iterable[Decision]) -> Baseline:
    lines = Baseline()
    for decision in _once(decisions):
        resource, kind = decision.resource, _KINDS.get(decision.outcome)
        lines.update(entry_lines(resource, kind) if kind else ())
        if kind == SKIPPED_ENTRY:
            lines[skip_line(resource)] = 1
        elif kind == PENDING and (resource.faults or not resource.entries):
            lines[waiting_line(resource)] = 1
    return lines


def _with_rules(baseline: Baseline, decisions: list[Decision]) -> Baseline:
    """The baseline with each folded rule, which replaces an earlier one for the same hosts."""
    rules = Baseline(
        {
            entry_line(d.resource, entry, RULE, tuple(sorted(location))): 1
            for d in decisions
            for entry, location in d.fold.rules.items()
        }
    )
    renewed = {rule._replace(value=None) for rule in rules}
    old = [line for line in baseline if line.kind == RULE and line._replace(value=None) in renewed]
    return baseline - Baseline(old) | rules


def stale_lines(baseline: Baseline, matches: Iterable[Match], present: Present) -> Baseline:
    """The lines that match nothing."""
    standing = _field_lines(present)
    for each in {skip_line(each.resource): each for each in matches}.values():
        standing.update(each.lines)
    standing.update(
        line
        for line in baseline
        if (line.kind == RULE and (line.file, line.resource) in present.declared)
        or (line.kind == OPTION and (not line.file or line.file in present.read))
    )
    return Baseline(
        {
            line: count
            for line, count in (baseline - standing).items()
            if line.file not in present.unread
            and (line.kind != WIRE_FIELD or present.fields is not None)
        }
    )


def _pruned(baseline: Baseline, maps: Iterable[Resource], present: Present) -> Baseline:
    return baseline - stale_lines(baseline, (match(each, baseline) for each in maps), present)


def after_migration(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    """The first migration accepts every map that stays; a later one only a new skip."""
    if not file.exists:
        return _with_rules(_staying_lines(decisions), decisions)
    skipped = (decision for decision in decisions if decision.outcome is Outcome.SKIPPED)
    grown = file.lines | _staying_lines(
        d for d in skipped if skip_line(d.resource) not in file.lines
    )
    maps = (decision.resource for decision in decisions if not decision.map_goes)
    return _pruned(_with_rules(grown, decisions), maps, present)


def after_update(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    grown = file.lines | _staying_lines(decisions) | _field_lines(present)
    return _pruned(grown, (decision.resource for decision in decisions), present)
