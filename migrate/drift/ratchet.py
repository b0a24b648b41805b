"""How the baseline changes: it is pruned freely, and grown only on request."""

from collections.abc import Iterable
from typing import NamedTuple

from migrate.cluster.model import Resource
from migrate.drift.baseline import WIRE_FIELD, Accepted, Baseline, entry_lines, skip_line
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.wire_fields import LiveField
from migrate.plan.decision import Decision, Outcome


class Present(NamedTuple):
    """What the repository has. A line about an `unread` file, or with no schema, is never stale."""

    maps: list[Resource]
    fields: list[LiveField] | None
    unread: set[str]


def field_lines(fields: Iterable[LiveField]) -> Baseline:
    return Baseline(Accepted(WIRE_FIELD, field=field.name) for field in fields)


def leftover_lines(decisions: Iterable[Decision]) -> Baseline:
    """The lines for the maps that stay. One counts once, even if two clusters share its file."""
    lines = Baseline()
    for decision in {skip_line(each.resource): each for each in decisions}.values():
        is_skipped = decision.outcome is Outcome.SKIPPED
        if decision.is_leftover:
            lines.update(entry_lines(decision.resource, is_skipped))
        if is_skipped:
            lines[skip_line(decision.resource)] = 1
    return lines


def stale_lines(baseline: Baseline, present: Present) -> Baseline:
    """The lines that match nothing."""
    standing = field_lines(present.fields or ())
    for skip, resource in {skip_line(each): each for each in present.maps}.items():
        standing.update([skip, *entry_lines(resource, skip in baseline)])
    return Baseline(
        {
            line: count
            for line, count in (baseline - standing).items()
            if line.file not in present.unread
            and (line.kind != WIRE_FIELD or present.fields is not None)
        }
    )


def after_migration(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    if not file.exists:
        return leftover_lines(decisions)
    skipped = (decision for decision in decisions if decision.outcome is Outcome.SKIPPED)
    grown = file.lines | leftover_lines(
        d for d in skipped if skip_line(d.resource) not in file.lines
    )
    return grown - stale_lines(grown, present)


def after_update(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    grown = file.lines | leftover_lines(decisions) | field_lines(present.fields or ())
    return grown - stale_lines(grown, present)
