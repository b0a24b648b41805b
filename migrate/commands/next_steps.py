"""What a run tells the user to do next: how to undo it, and whether --check will pass."""

from migrate.findings import NOTICE, Stop
from migrate.options import Options
from migrate.pipeline.drift_check import find_drift
from migrate.pipeline.surveying import survey_repository
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.undo import save_patch
from migrate.settings import with_settings


def with_next_steps(options: Options, report: Report) -> Report:
    """The report of a run that has written its changes, with the command for CI."""
    if report.exit_code:
        return report
    if report.uncommitted:
        report = report._replace(undo_command=save_patch(Repository(options.repo), report.written))
    return report._replace(
        next_command=options.bare_check().command("check"),
        check_fails_on=codes_of_bare_check(options),
    )


def codes_of_bare_check(options: Options) -> list[str]:
    """Run --check with no options on the files as they are now, and return its failing codes."""
    repository = Repository(options.repo)  # A new one, since the run's own has the old texts.
    try:
        given = with_settings(options.bare_check(), repository)
        findings = find_drift(survey_repository(repository, given))
    except Stop as stop:
        findings = list(stop.findings)
    return sorted({finding.code for finding in findings if finding.level != NOTICE})
