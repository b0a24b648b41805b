"""What a run tells the user to do next: how to stage or undo it, and whether --check will pass."""

from migrate.findings import NOTICE, Stop
from migrate.options import Options
from migrate.pipeline.drift_check import find_drift
from migrate.pipeline.surveying import survey_repository
from migrate.reports.report import CheckFailure, Report
from migrate.repository.files import Repository
from migrate.repository.listing import Listing
from migrate.repository.staging import add_command, ignored_files, in_checkout, other_modified_files
from migrate.repository.undo import save_patch
from migrate.settings import with_settings
from migrate.wording import shown

_ABOUT_NEW_ENTRIES = ("unfolded-entry", "blocked-entry", "new-leftover")


def with_next_steps(options: Options, listing: Listing | None, report: Report) -> Report:
    """The report of a run that has written its changes, with the commands for git and CI."""
    if report.exit_code:
        return report
    repository = Repository(options.repo)
    if report.uncommitted:
        report = report._replace(undo_command=save_patch(repository, report.written))
    if listing and (paths := in_checkout(listing, report.written_paths)):
        ignored = ignored_files(repository, listing, paths)
        command = add_command(options.repo, paths, is_forced=bool(ignored))
        report = report._replace(add_command=command, ignored=ignored)
        if options.verify:
            report = report._replace(also_modified=other_modified_files(repository, paths))
    return report._replace(
        next_command=options.bare_check().command("check"),
        check_failures=failures_of_bare_check(options),
    )


def failures_of_bare_check(options: Options) -> list[CheckFailure]:
    """Run --check with no options on the files as they are now."""
    repository = Repository(options.repo)  # A new one, since the run's own has the old texts.
    try:
        given = with_settings(options.bare_check(), repository)
        findings = find_drift(survey_repository(repository, given))
    except Stop as stop:
        findings = list(stop.findings)
    failures = []
    for finding in findings:
        if finding.code in _ABOUT_NEW_ENTRIES and finding.resource:
            failures.append(new_map_failure(finding.code, finding.resource))
        elif finding.level != NOTICE:
            where = f" ({finding.place.path})" if finding.place else ""
            failures.append(CheckFailure(finding.code, finding.message + where))
    return failures


def new_map_failure(code: str, resource: str) -> CheckFailure:
    return CheckFailure(code, f"{shown(resource)} has a new or changed map")
