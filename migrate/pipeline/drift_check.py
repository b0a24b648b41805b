"""All the drift in a surveyed repository."""

from collections.abc import Iterator

from migrate.drift import map_drift
from migrate.drift.baseline import Baseline
from migrate.drift.ratchet import match, stale_lines
from migrate.findings import FATAL, Finding, worst
from migrate.pipeline.survey import Survey, other_maps, present_in
from migrate.repository.schema import live_fields


def find_drift(survey: Survey) -> list[Finding]:
    if worst(survey.findings) == FATAL:
        return survey.findings
    wire = map_drift.wire_drift(live_fields(survey.schema), survey.baseline.lines, survey.options)
    return [*survey.findings, *_maps(survey), *_allow_lists(survey), *_values(survey), *wire]


def _maps(survey: Survey) -> Iterator[Finding]:
    """The entries that the baseline lacks, and its lines that match nothing."""
    lines, options, present = survey.baseline.lines, survey.options, present_in(survey)
    matches = [[match(each, lines) for each in c.inventory.maps] for c in survey.clusters]
    settled = [
        match(each, lines) for file in survey.resources_files for each in file.mapped.values()
    ]
    stale = stale_lines(lines, settled, present)
    explained = Baseline()
    for cluster, own in zip(survey.clusters, matches, strict=True):
        changed = map_drift.changed_entries(own, stale)
        explained.update(changed.values())
        for each, decision in zip(own, cluster.decisions(), strict=True):
            yield from (finding for finding in decision.findings if not finding.level)
            if not each.is_settled:
                yield from map_drift.entry_drift(decision, each.new, changed, lines, options)
    yield from map_drift.stale_notices(stale - explained, survey.baseline, present.read, options)


def _allow_lists(survey: Survey) -> Iterator[Finding]:
    if any(file.mapped for file in survey.resources_files):
        if len(survey.scripts) == 1:  # with several, which one builds which cluster is not known
            yield from map_drift.missing_key_notice(survey.scripts[0])
    elif not other_maps(survey):
        for script in survey.scripts:
            yield from map_drift.allow_list_drift(script, survey.options)


def _values(survey: Survey) -> Iterator[Finding]:
    """What only hosts.yaml can show: broken rules, and changed values."""
    if not survey.clusters:
        return
    # Most checks read no hosts, and are much quicker without these.
    from migrate.drift.rules import rule_drift
    from migrate.drift.snapshot import snapshot_drift
    from migrate.pipeline.remembering import snapshots

    for cluster in survey.clusters:
        rules, path = survey.baseline.rules(cluster.path), survey.baseline.source.path
        yield from rule_drift(rules, cluster.inventory, path, survey.options)
    for change in snapshots(survey, survey.clusters):
        yield snapshot_drift(change, survey.options)
