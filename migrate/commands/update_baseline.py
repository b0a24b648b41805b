"""`--update-baseline` accepts today's leftovers and values; `--freeze` the other maps too."""

from migrate.drift.coverage import match
from migrate.drift.ratchet import after_update
from migrate.findings import FATAL, worst
from migrate.options import Options
from migrate.pipeline.blockers import writes_outside
from migrate.pipeline.survey import survey_repository
from migrate.pipeline.writing import write_changes
from migrate.plan.decision import Outcome
from migrate.progress import Progress
from migrate.reports.report import BaselineSummary, Report
from migrate.repository.discovery import discover
from migrate.repository.files import Repository
from migrate.repository.writer import locked
from migrate.text.patch import patch_of
from migrate.wording import names_listed


def update_baseline(repository: Repository, options: Options, progress: Progress) -> Report:
    with locked(repository):
        survey = survey_repository(repository, options, discover(repository, options), progress)
        decisions = [decision for cluster in survey.clusters for decision in cluster.decide()]
        old = survey.baseline
        new = after_update(old, decisions, survey.present())
        changes = [*survey.snapshot_changes(survey.clusters), *old.changes(new)]
        findings = [each for d in decisions for each in d.findings if each.level == FATAL]
        findings += [*survey.findings, *writes_outside(survey, changes)]
        if worst(findings) == FATAL:
            return Report(findings)
        summary = BaselineSummary.between(old.source.path, old.lines, new)
        report = write_changes(
            repository, Report(findings, changes=changes, patch=patch_of(changes), baseline=summary)
        )
    if refused := [d.resource.name for d in decisions if not match(d.resource, new).is_settled]:
        note = (
            f"Not accepted, as they would fold, are blocked or are empty: {names_listed(refused)}."
        )
        return report._replace(notes=[note], next_command=options.command("dry-run"))
    if waiting := sorted({d.resource.name for d in decisions if d.outcome is Outcome.PENDING}):
        report = report._replace(notes=[f"Waiting to be folded: {names_listed(waiting)}."])
    return report._replace(next_command=options.command("check"))
