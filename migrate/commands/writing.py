"""Writing a report's changes, and saying in the report how far that got."""

from collections.abc import Callable

from migrate.findings import Stop, attempt
from migrate.reports.report import Proof, Report
from migrate.repository.files import Repository
from migrate.repository.writer import Writer


def write_changes(
    repository: Repository, report: Report, verify: Callable[[], Proof] | None = None
) -> Report:
    """The report after writing. With `verify`, any failure restores the files."""
    writer = Writer(repository)
    try:
        writer.write(report.changes)
        if verify:
            report = report._replace(proofs={**report.proofs, "builder": verify()})
    except BaseException as stop:
        if verify:  # without it, what is written so far is a safe place to stop
            report = report.plus(attempt(writer.restore)[1])._replace(restored=True)
        if not isinstance(stop, Stop | KeyboardInterrupt):
            raise
        report = report.stopped_by(stop)
    return report._replace(written=tuple(writer.written))
