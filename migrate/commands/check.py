"""`--check`: report drift, and write nothing."""

from migrate.commands.survey import Survey
from migrate.drift.baseline import Baseline
from migrate.drift.findings import (
    allow_list_drift,
    is_settled,
    map_drift,
    missing_key_notice,
    stale_notices,
    wire_drift,
)
from migrate.drift.ratchet import stale_lines
from migrate.findings import FATAL, worst
from migrate.options import Options
from migrate.progress import Progress
from migrate.reports.report import Report
from migrate.repository.files import Repository


def check(repository: Repository, options: Options, report: Report, progress: Progress) -> None:
    findings = report.findings
    survey = Survey(repository, options, findings)
    survey.read_clusters(progress)
    if worst(findings) == FATAL:
        return
    progress.step = "comparing with the baseline"
    baseline = survey.baseline or Baseline()
    for cluster in survey.clusters:
        drifted = [
            each for each in cluster.resources.mapped.values() if not is_settled(each, baseline)
        ]
        for decision in survey.decide(cluster, drifted) if drifted else ():
            findings += map_drift(decision, baseline, options)
    if not (survey.clusters or survey.maps_elsewhere):
        for script in survey.scripts:
            findings += allow_list_drift(script, options)
    elif len(survey.scripts) == 1:  # with several, which one builds which cluster is not known
        findings += missing_key_notice(survey.scripts[0])
    findings += wire_drift(survey.live_fields, baseline, options)
    if baseline:
        maps = (each for cluster in survey.clusters for each in cluster.resources.mapped.values())
        stale = stale_lines(baseline, maps, survey.live_fields, survey.was_read)
        findings += stale_notices(stale, repository.read(survey.baseline_path), options)
    report.count_baseline(survey.baseline_path, baseline, baseline)
