"""The last stages: writing, and a closing command, which for CI has been seen to work."""

from migrate.findings import attempt
from migrate.options import Options
from migrate.pipeline.drift_check import find_drift
from migrate.pipeline.survey import survey_repository
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.undo import save_patch
from migrate.settings import with_settings


def with_next_steps(options: Options, report: Report) -> Report:
    if report.exit_code:
        return report
    repository, bare = Repository(options.repo), options.bare_check()
    if report.uncommitted:
        report = report._replace(undo_command=save_patch(repository, report.written))

    def drift() -> list[str]:
        survey = survey_repository(repository, with_settings(bare, repository))
        return [each.code for each in find_drift(survey) if each.level]

    codes, faults = attempt(drift)
    failing = sorted({*(codes or ()), *(fault.code for fault in faults)})
    return report._replace(next_command=bare.command("check"), check_fails_on=failing)
