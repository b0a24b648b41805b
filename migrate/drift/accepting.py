"""The baseline's lines after a migration, and after --update-baseline or --freeze."""

from collections.abc import Iterable

from migrate.cluster.inventory import Inventory
from migrate.drift.baseline import Baseline, LineKind
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.ratchet import (
    Present,
    entry_line,
    is_empty_or_malformed,
    map_line,
    match,
    rule_line,
    stale_lines,
    wire_field_lines,
)
from migrate.drift.recorded import with_decisions
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome

# The kind of line that accepts a map's entries. A map with another outcome cannot be accepted.
_LINE_KINDS: dict[Outcome, LineKind] = {
    Outcome.STAYS: "entry",
    Outcome.SKIPPED: "skipped-entry",
    Outcome.PENDING: "pending",
}


def after_migration(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    """The first migration accepts every map that stays. A later one, only what is asked for."""
    accepted = decisions
    if file.exists:
        accepted = [decision for decision in decisions if _is_kept_by_option(decision, file)]
    rules = []
    for decision in decisions:
        for entry, location in decision.fold.rules.items():
            rules.append(rule_line(decision.resource, entry, location))
    lines = with_decisions(file.lines | _lines_for(accepted), rules)

    staying = [decision.resource for decision in decisions if not decision.map_goes]
    # A map that was changed keeps its old lines, so that --check still knows it as an accepted one.
    changed = {(each.source.path, each.name) for each in staying if match(each, lines).new}
    stale = stale_lines(lines, staying, present).elements()
    return lines - Baseline(line for line in stale if (line.file, line.resource) not in changed)


def after_update(file: BaselineFile, decisions: list[Decision], present: Present) -> Baseline:
    lines = file.lines | _lines_for(decisions) | wire_field_lines(present)
    maps = [decision.resource for decision in decisions]
    return lines - stale_lines(lines, maps, present)


def _is_kept_by_option(decision: Decision, file: BaselineFile) -> bool:
    """Whether this run's --split or --skip has said that these entries stay."""
    if decision.is_part:
        return decision.outcome is Outcome.STAYS
    is_recorded = map_line(decision.resource, "skip") in file.lines
    return decision.outcome is Outcome.SKIPPED and not is_recorded


def _lines_for(decisions: Iterable[Decision]) -> Baseline:
    """The lines that accept these maps as they are."""
    # Two clusters may share a resources file, and its maps must then count once.
    distinct = {(each.resource.source.path, each.resource.name): each for each in decisions}
    lines = Baseline()
    for decision in distinct.values():
        resource = decision.resource
        kind = _LINE_KINDS.get(decision.outcome)
        if kind:
            lines.update(entry_line(resource, entry, kind) for entry in resource.entries)
        if decision.outcome is Outcome.SKIPPED:
            lines[map_line(resource, "skip")] = 1
        elif decision.outcome is Outcome.PENDING and is_empty_or_malformed(resource):
            lines[map_line(resource, "pending")] = 1
    return lines


def is_accepted_pool(decision: Decision, file: BaselineFile) -> bool:
    """Whether the baseline accepts some version of this map as a leftover."""
    resource = decision.resource
    # A file that is gone may be this very one, under its old path.
    paths = {resource.source.path, *file.gone_files}
    return any(resource.name in file.resources("entry", path) for path in paths)


def is_returned_map(decision: Decision, inventory: Inventory, file: BaselineFile) -> bool:
    """Whether a new map looks like a pool, but is for a resource that hosts have values of.

    An old branch or an old habit brings back `8 on [node03, node04]` after `gpus` was folded.
    If that were accepted as a pool, those two hosts would never get their GPUs.
    """
    if decision.outcome is not Outcome.STAYS or not file.exists:
        return False
    if all(kind is Kind.DYNAMIC for kind in decision.entry_kinds):
        return False  # It has no static value that a host could miss.
    name = decision.resource.name
    has_live_values = bool(inventory.live[name]) or name in inventory.defaults
    return has_live_values and not is_accepted_pool(decision, file)
