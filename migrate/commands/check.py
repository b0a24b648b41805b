"""`--check`: report drift, and write nothing."""

from collections.abc import Iterator
from itertools import chain

from migrate.drift.baseline import PENDING, Baseline
from migrate.drift.coverage import match
from migrate.drift.map_drift import (
    allow_list_drift,
    changed_entries,
    map_drift,
    missing_key_notice,
    stale_notices,
    wire_drift,
)
from migrate.drift.ratchet import stale_lines
from migrate.findings import FATAL, Finding, worst
from migrate.options import Options
from migrate.pipeline.survey import Survey, survey_repository
from migrate.progress import Progress
from migrate.reports.report import BaselineSummary, Report
from migrate.repository.discovery import discover
from migrate.repository.files import Repository
from migrate.wording import names_listed


def check(repository: Repository, options: Options, progress: Progress) -> Report:
    survey = survey_repository(repository, options, discover(repository, options), progress)
    if worst(survey.findings) == FATAL:
        return Report(survey.findings)
    progress.step = "comparing with the baseline"
    lines = survey.baseline.lines
    findings = [*survey.findings, *_maps(survey), *_allow_lists(survey), *_values(survey)]
    findings += wire_drift(survey.live_fields, lines, options)
    pending = sorted({line.resource for line in lines if line.kind == PENDING})
    notes = [f"Waiting to be folded: {names_listed(pending)}."] * bool(pending)
    summary = BaselineSummary.between(survey.baseline.source.path, lines, lines)
    report = Report(findings, baseline=summary, notes=notes)
    return _with_builder(survey, report, progress) if options.verify else report


def _maps(survey: Survey) -> Iterator[Finding]:
    """The entries that the baseline lacks, and its lines that match nothing."""
    lines, options = survey.baseline.lines, survey.options
    matches = [
        [match(each, lines) for each in c.resources.mapped.values()] for c in survey.clusters
    ]
    settled = [match(each, lines) for file in survey.settled for each in file.mapped.values()]
    stale = stale_lines(lines, chain(settled, *matches), survey.present())
    explained = Baseline()
    for cluster, own in zip(survey.clusters, matches, strict=True):
        drifted = [each for each in own if not each.is_settled]
        changed = changed_entries(drifted, stale)
        explained.update(changed.values())
        decisions = cluster.decide(each.resource for each in drifted) if drifted else ()
        for decision, each in zip(decisions, drifted, strict=True):
            yield from map_drift(decision, each.new, changed, lines, options)
    yield from stale_notices(stale - explained, survey.baseline, options)


def _allow_lists(survey: Survey) -> Iterator[Finding]:
    if any(file.mapped for file in (*survey.settled, *(c.resources for c in survey.clusters))):
        if len(survey.scripts) == 1:  # with several, which one builds which cluster is not known
            yield from missing_key_notice(survey.scripts[0])
    elif not survey.other_maps():
        for script in survey.scripts:
            yield from allow_list_drift(script, survey.options)


def _values(survey: Survey) -> Iterator[Finding]:
    """Hosts that a folded rule no longer covers, and values that differ from the snapshot."""
    for cluster in survey.clusters:
        if rules := survey.baseline.rules(cluster.path):
            from migrate.drift.rules import rule_drift

            yield from rule_drift(
                rules, cluster.inventory, cluster.hosts, survey.baseline.source.path
            )
    for change in survey.snapshot_changes(survey.clusters):
        from migrate.drift.snapshot import snapshot_drift

        yield snapshot_drift(change, survey.options)


def _with_builder(survey: Survey, report: Report, progress: Progress) -> Report:
    """The report, after a build in a copy has sent the values that hosts.yaml has."""
    from migrate.capnp_child import wire_child
    from migrate.pipeline.building import open_builder, with_builder_proof
    from migrate.pipeline.claims import claim_of

    with wire_child() as wire, open_builder(survey, wire, progress, in_copy=True) as builder:
        claims = [(claim_of(cluster, [], None), list[Finding]()) for cluster in survey.clusters]
        return with_builder_proof(report, builder, claims if survey.options.built else None)
