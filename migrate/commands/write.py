"""Writing changes to the repository, and reporting how far that got."""

from collections.abc import Sequence

from migrate.findings import Stop
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.writer import Writer
from migrate.text.edits import Change


def write_changes(repository: Repository, changes: Sequence[Change], report: Report) -> Report:
    """Write the changes in their order, and return the report with those that were written.

    The order makes every point a safe place to stop, so a failure undoes nothing.
    """
    writer = Writer(repository)
    try:
        writer.write(changes)
    except (Stop, KeyboardInterrupt) as stop:
        report = report.stopped_by(stop)
    return report._replace(written=tuple(writer.written))
