"""`--check`: report drift, and write nothing."""

from migrate.commands.survey import Survey, survey_repository
from migrate.drift.findings import (
    allow_list_drift,
    is_settled,
    map_drift,
    missing_key_notice,
    stale_notices,
    wire_drift,
)
from migrate.drift.ratchet import stale_lines
from migrate.findings import FATAL, Finding, worst
from migrate.options import Options
from migrate.progress import Progress
from migrate.reports.report import BaselineSummary, Report
from migrate.repository.discovery import discover
from migrate.repository.files import Repository


def check(repository: Repository, options: Options, progress: Progress) -> Report:
    survey = survey_repository(repository, options, discover(repository, options), progress)
    if worst(survey.findings) == FATAL:
        return Report(survey.findings)
    progress.step = "comparing with the baseline"
    baseline, source = survey.baseline.lines, survey.baseline.source
    findings = list(survey.findings)
    for cluster in survey.clusters:
        drifted = [r for r in cluster.resources.mapped.values() if not is_settled(r, baseline)]
        for decision in cluster.decide(drifted) if drifted else ():
            findings += map_drift(decision, baseline, options)
    maps = [each for cluster in survey.clusters for each in cluster.resources.mapped.values()]
    if not (maps or survey.other_maps()):
        for script in survey.scripts:
            findings += allow_list_drift(script, options)
    elif (
        maps and len(survey.scripts) == 1
    ):  # with several, which one builds which cluster is not known
        findings += missing_key_notice(survey.scripts[0])
    findings += wire_drift(survey.live_fields, baseline, options)
    if baseline:
        findings += stale_notices(
            stale_lines(baseline, survey.present(maps)), survey.baseline, options
        )
    report = Report(findings, baseline=BaselineSummary.between(source.path, baseline, baseline))
    return _with_builder(survey, report, progress) if options.verify else report


def _with_builder(survey: Survey, report: Report, progress: Progress) -> Report:
    """The report, after a build in a copy has sent the values that hosts.yaml has."""
    from migrate.commands.building import open_builder, with_builder_proof
    from migrate.commands.claims import claim_of
    from migrate.proofs.wire import wire_child

    with wire_child() as wire, open_builder(survey, wire, progress, in_copy=True) as builder:
        claims = [(claim_of(cluster, [], None), list[Finding]()) for cluster in survey.clusters]
        return with_builder_proof(report, builder, claims if survey.options.built else None)
