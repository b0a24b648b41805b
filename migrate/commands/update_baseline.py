"""`--update-baseline` accepts today's leftovers and values; `--freeze` the other maps too."""

from migrate.drift.map_drift import accepted_line
from migrate.drift.ratchet import after_update, match
from migrate.drift.recorded import with_lines
from migrate.drift.snapshot import snapshot_diff
from migrate.findings import FAILURE, FATAL, worst
from migrate.options import Options
from migrate.pipeline.blockers import writes_outside
from migrate.pipeline.next_steps import with_next_steps
from migrate.pipeline.remembering import recorded_options, snapshots
from migrate.pipeline.survey import present_in, survey_repository
from migrate.pipeline.write import write_changes
from migrate.plan.decision import Outcome
from migrate.reports.report import BaselineSummary, Report
from migrate.repository.files import Repository
from migrate.repository.writer import locked
from migrate.text.patch import patch_of
from migrate.wording import names_listed


def update_baseline(repository: Repository, options: Options) -> Report:
    with locked(repository):
        survey = survey_repository(repository, options)
        decisions = [each for cluster in survey.clusters for each in cluster.decisions()]
        old = survey.baseline
        new = with_lines(after_update(old, decisions, present_in(survey)), recorded_options(survey))
        values = snapshots(survey, survey.clusters)
        changes = [*values, *old.changes(new)]
        faults = [each for d in decisions for each in d.findings if each.level != FAILURE]
        findings = [*faults, *survey.findings, *writes_outside(survey, changes)]
        if worst(findings) == FATAL:
            return Report(findings)

        refused = [d.resource.name for d in decisions if not match(d.resource, new).is_settled]
        waiting = sorted({d.resource.name for d in decisions if d.outcome is Outcome.PENDING})
        notes = {
            "Not accepted, as they would fold, are blocked or are empty": refused,
            "Waiting to be folded": waiting,
        }
        moves = ("-", old.lines - new), ("+", new - old.lines)
        report = Report(
            findings,
            changes=changes,
            patch=patch_of(changes),
            baseline=BaselineSummary.between(old.source.path, old.lines, new),
            accepted=[
                f"{mark} {accepted_line(each)}" for mark, own in moves for each in own.elements()
            ],
            diffs=list(map(snapshot_diff, values)),
            notes=[f"{note}: {names_listed(names)}." for note, names in notes.items() if names],
        )
        return with_next_steps(options, write_changes(repository, report))
