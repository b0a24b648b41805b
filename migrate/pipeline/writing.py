"""Writing a report's changes, and saying in the report how far that got."""

from migrate.findings import Stop
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.writer import Writer


def write_changes(repository: Repository, report: Report) -> Report:
    """The report after writing. Whatever is written before a failure is a safe place to stop."""
    writer = Writer(repository)
    try:
        writer.write(report.changes)
    except (Stop, KeyboardInterrupt) as stop:
        report = report.stopped_by(stop)
    return report._replace(written=tuple(writer.written))
