"""How the baseline changes: it is pruned freely, and grown only on request."""

from collections.abc import Callable, Iterable

from migrate.cluster.model import Resource
from migrate.drift.baseline import SKIP, WIRE_FIELD, Accepted, Baseline, entry_lines, skip_line
from migrate.drift.wire_fields import LiveField
from migrate.plan.decision import Decision, Outcome


def recorded_skips(baseline: Baseline | None, path: str) -> set[str]:
    return {each.resource for each in baseline or () if each.kind == SKIP and each.file == path}


def field_lines(fields: Iterable[LiveField]) -> Baseline:
    return Baseline(Accepted(WIRE_FIELD, field=field.name) for field in fields)


def leftover_lines(decisions: Iterable[Decision]) -> Baseline:
    """A map counts once, even if two clusters share its file."""
    lines = Baseline()
    for decision in {skip_line(each.resource): each for each in decisions}.values():
        is_skipped = decision.outcome is Outcome.SKIPPED
        if decision.is_leftover:
            lines.update(entry_lines(decision.resource, is_skipped))
        if is_skipped:
            lines[skip_line(decision.resource)] = 1
    return lines


def stale_lines(
    baseline: Baseline,
    maps: Iterable[Resource],
    fields: Iterable[LiveField],
    was_read: Callable[[Accepted], bool],
) -> Baseline:
    """The lines that match none of these. Those about files that were not read are never stale."""
    standing = field_lines(fields)
    for skip, resource in {skip_line(each): each for each in maps}.items():
        standing.update([skip, *entry_lines(resource, skip in baseline)])
    return Baseline(
        {line: count for line, count in (baseline - standing).items() if was_read(line)}
    )


def after_migration(
    baseline: Baseline | None,
    decisions: list[Decision],
    fields: list[LiveField],
    was_read: Callable[[Accepted], bool],
) -> Baseline:
    if baseline is None:
        return leftover_lines(decisions)
    skipped = (decision for decision in decisions if decision.outcome is Outcome.SKIPPED)
    grown = baseline | leftover_lines(d for d in skipped if skip_line(d.resource) not in baseline)
    maps = (decision.resource for decision in decisions if not decision.map_goes)
    return grown - stale_lines(grown, maps, fields, was_read)
