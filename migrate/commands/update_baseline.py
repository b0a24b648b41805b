"""`--update-baseline`: accept today's leftovers and live wire fields."""

from migrate.commands.refusals import writes_outside
from migrate.commands.survey import Survey
from migrate.drift.baseline import Baseline
from migrate.drift.findings import is_settled
from migrate.drift.ratchet import field_lines, leftover_lines, stale_lines
from migrate.findings import FATAL, worst
from migrate.options import Options
from migrate.progress import Progress
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.writer import Writer, locked
from migrate.wording import names_listed


def update_baseline(
    repository: Repository, options: Options, report: Report, progress: Progress
) -> None:
    with locked(repository):
        survey = Survey(repository, options, report.findings)
        survey.read_clusters(progress)
        decisions = [decision for cluster in survey.clusters for decision in survey.decide(cluster)]
        report.findings += [each for d in decisions for each in d.findings if each.level == FATAL]
        old = survey.baseline or Baseline()
        new = old | leftover_lines(decisions) | field_lines(survey.live_fields)
        maps = (decision.resource for decision in decisions)
        new -= stale_lines(new, maps, survey.live_fields, survey.was_read)
        changes = survey.baseline_changes(new)
        report.findings += writes_outside(survey, changes)
        if worst(report.findings) == FATAL:
            return
        writer = Writer(repository)
        report.changes, report.written = changes, writer.written
        writer.write(changes)
    report.count_baseline(survey.baseline_path, old, new)
    if refused := [d.resource.name for d in decisions if not is_settled(d.resource, new)]:
        report.notes.append(
            f"Not accepted, as they would fold, are blocked or are empty: {names_listed(refused)}."
        )
        report.next_command = options.command("--dry-run")
