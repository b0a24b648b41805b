"""`--check`: report drift, and write nothing."""

from migrate import progress
from migrate.findings import FATAL, worst
from migrate.options import Options
from migrate.pipeline.drift_check import find_drift
from migrate.pipeline.survey import survey_repository
from migrate.reports.report import BaselineSummary, Report
from migrate.repository.files import Repository
from migrate.wording import names_listed


def check(repository: Repository, options: Options) -> Report:
    survey = survey_repository(repository, options)
    progress.step("comparing with the baseline")
    findings = find_drift(survey)
    if worst(findings) == FATAL:
        return Report(findings)

    source, lines = survey.baseline[:2]
    pending = sorted({line.resource for line in lines if line.kind == "pending"})
    notes = [f"Waiting to be folded: {names_listed(pending)}."] * bool(pending)
    summary = BaselineSummary.between(source.path, lines, lines)
    report = Report(findings, baseline=summary, notes=notes)
    if not options.verify:
        return report
    from migrate.pipeline.verification import verified_check  # slow to import, and seldom needed

    return verified_check(survey, report)
