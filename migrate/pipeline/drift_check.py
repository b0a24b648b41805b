"""All the drift in a surveyed repository.

Most checks read no hosts, because the baseline covers every map. The modules that need hosts are
imported only where there are some, because they are much of the time of a check.
"""

from collections import Counter
from collections.abc import Iterator

from migrate.drift import map_drift
from migrate.drift.baseline import Baseline
from migrate.drift.ratchet import match, stale_lines
from migrate.findings import FATAL, NOTICE, Finding, attempt, worst
from migrate.options import Options
from migrate.pipeline.survey import Survey, other_maps, present_in
from migrate.repository.schema import live_fields


def find_drift(survey: Survey) -> list[Finding]:
    if worst(survey.findings) == FATAL:
        return survey.findings
    return [
        *survey.findings,
        *_map_drift(survey),
        *_allow_list_drift(survey),
        *_rule_drift(survey),
        *_snapshot_drift(survey),
        *map_drift.wire_drift(live_fields(survey.schema), survey.baseline.lines, survey.options),
        *map_drift.excluded_cluster_notices(survey.repository, survey.found.listing),
    ]


def _map_drift(survey: Survey) -> list[Finding]:
    """The entries that the baseline lacks, and the baseline's lines that match nothing."""
    maps = [each for file in survey.resources_files for each in file.mapped.values()]
    stale = stale_lines(survey.baseline.lines, maps, present_in(survey))
    findings: list[Finding] = []
    if survey.clusters:
        findings, edited = _new_entries(survey, stale)
        stale -= edited
    return [*findings, *map_drift.stale_notices(stale, survey.baseline, survey.options)]


def _new_entries(survey: Survey, stale: Baseline) -> tuple[list[Finding], Baseline]:
    """The findings about maps, and the stale lines that they explain as edited entries."""
    from migrate.drift.new_entries import Adviser, entry_drift, former_lines
    from migrate.pipeline.other_files import with_names_found_elsewhere

    map_counts = Counter(name for file in survey.resources_files for name in file.mapped)
    namesakes = {name for name, count in map_counts.items() if count > 1}
    without_key = [script.source.path for script in survey.scripts if not script.offsets]
    findings: list[Finding] = []
    edited = Baseline()
    for cluster in survey.clusters:
        adviser = Adviser(
            cluster.inventory, survey.baseline, survey.options, namesakes, without_key
        )
        for decision in cluster.decisions():
            notices = [each for each in decision.findings if each.level == NOTICE]
            findings += with_names_found_elsewhere(survey, cluster, notices)
            matched = match(decision.resource, survey.baseline.lines)
            if not matched.is_settled:
                former = former_lines(matched, stale)
                edited.update(former.values())
                findings += entry_drift(decision, matched, former, adviser, survey.options)
    return findings, edited


def _allow_list_drift(survey: Survey) -> Iterator[Finding]:
    if any(file.mapped for file in survey.resources_files):
        if len(survey.scripts) == 1:  # With several, nothing shows which builds which cluster.
            yield from map_drift.missing_key_notice(survey.scripts[0])
    elif not other_maps(survey):
        for script in survey.scripts:
            yield from map_drift.allow_list_drift(script, survey.options)


def _rule_drift(survey: Survey) -> Iterator[Finding]:
    for cluster in survey.clusters:
        rules = survey.baseline.rules(cluster.path)
        if rules:
            from migrate.drift.rules import rule_drift

            options = _limited_to(cluster.path, survey)
            yield from rule_drift(rules, cluster.inventory, survey.baseline, options)


def _limited_to(cluster: str, survey: Survey) -> Options:
    """The options for a command about one cluster's hosts, whose names others may have too."""
    if len(survey.found.clusters) == 1:
        return survey.options
    return survey.options._replace(typed={**survey.options.typed, "resources": cluster})


def _snapshot_drift(survey: Survey) -> list[Finding]:
    if not survey.snapshot_paths():
        return []
    from migrate.drift.snapshot import snapshot_drift
    from migrate.pipeline.snapshots import snapshot_updates

    changes, faults = attempt(snapshot_updates, survey)
    if changes is None:
        return faults
    return [snapshot_drift(change, survey.options) for change in changes]
