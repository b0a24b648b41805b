"""How the baseline changes: it is pruned freely, and grown only on request."""

from collections.abc import Callable, Iterable

from migrate.cluster.model import Resource
from migrate.drift.baseline import (
    SKIP,
    WIRE_FIELD,
    Accepted,
    Baseline,
    accepted_entry,
    accepted_skip,
)
from migrate.drift.wire_fields import LiveField
from migrate.plan.decision import Decision, Outcome


def recorded_skips(baseline: Baseline | None, path: str) -> set[str]:
    return {each.resource for each in baseline or () if each.kind == SKIP and each.file == path}


def standing(resources: Iterable[Resource], fields: Iterable[LiveField]) -> Baseline:
    """Every line that these maps and fields would keep from being stale."""
    lines = Baseline(Accepted(WIRE_FIELD, field=field.name) for field in fields)
    for resource in resources:
        lines[accepted_skip(resource)] = 1
        lines.update(accepted_entry(resource, entry) for entry in resource.entries)
    return lines


def stale_lines(
    baseline: Baseline, current: Baseline, was_read: Callable[[Accepted], bool]
) -> Baseline:
    """Lines about files that this run did not read are never stale."""
    return Baseline({line: count for line, count in (baseline - current).items() if was_read(line)})


def acceptable(decisions: Iterable[Decision]) -> Baseline:
    lines = Baseline()
    for decision in decisions:
        resource = decision.resource
        if decision.is_leftover:
            lines.update(accepted_entry(resource, entry) for entry in resource.entries)
        if decision.outcome is Outcome.SKIPPED:
            lines[accepted_skip(resource)] = 1
    return lines


def after_migration(
    baseline: Baseline | None,
    decisions: list[Decision],
    fields: list[LiveField],
    was_read: Callable[[Accepted], bool],
) -> Baseline:
    if baseline is None:
        return acceptable(decisions)
    left = standing((decision.resource for decision in decisions if not decision.map_goes), fields)
    newly_skipped = [
        decision
        for decision in decisions
        if decision.outcome is Outcome.SKIPPED and accepted_skip(decision.resource) not in baseline
    ]
    return (baseline - stale_lines(baseline, left, was_read)) | acceptable(newly_skipped)
