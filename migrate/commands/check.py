"""`--check`: report drift, and write nothing."""

from migrate import progress
from migrate.findings import FATAL, worst
from migrate.options import Options
from migrate.pipeline.drift_check import find_drift
from migrate.pipeline.surveying import survey_repository
from migrate.reports.report import BaselineSummary, Report
from migrate.repository.files import Repository
from migrate.wording import names_listed


def check(repository: Repository, options: Options) -> Report:
    survey = survey_repository(repository, options)
    progress.step("comparing with the baseline")
    findings = find_drift(survey)
    if worst(findings) == FATAL:
        return Report(findings)

    baseline = survey.baseline
    notes = []
    pending = sorted({line.resource for line in baseline.lines if line.kind == "pending"})
    if pending:
        notes.append(f"Waiting to be folded: {names_listed(pending)}.")
    if not baseline.exists and any(finding.code == "unfolded-entry" for finding in findings):
        notes.append(
            f"There is no {baseline.source.path}. If it was deleted by mistake, restore it. "
            f"To accept the maps as they are until you migrate, run `{options.command('freeze')}`."
        )
    summary = BaselineSummary.between(baseline.source.path, baseline.lines, baseline.lines)
    report = Report(findings, baseline=summary, notes=notes)
    if not options.verify:
        return report
    # Imported late: it is slow to import, and a check seldom needs it.
    from migrate.commands.verification import verified_check

    return verified_check(survey, report)
