"""`--update-baseline` accepts today's leftovers and values. `--freeze` accepts every map."""

from migrate.commands.next_steps import with_next_steps
from migrate.commands.write import write_changes
from migrate.drift.accepting import after_update, is_returned_map
from migrate.drift.baseline import Baseline
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.baseline_opening import open_baseline
from migrate.drift.map_drift import accepted_line
from migrate.drift.ratchet import match
from migrate.drift.snapshot import snapshot_diff
from migrate.findings import FAILURE, FATAL, Stop, attempt, worst
from migrate.options import Options
from migrate.pipeline.blockers import writes_outside
from migrate.pipeline.other_files import with_names_found_elsewhere
from migrate.pipeline.recorded_options import with_typed_options
from migrate.pipeline.snapshots import snapshot_updates
from migrate.pipeline.survey import Survey, present_in
from migrate.pipeline.surveying import survey_repository
from migrate.plan.decision import Decision, Outcome
from migrate.reports.report import BaselineSummary, Report
from migrate.repository.files import Repository
from migrate.repository.listing import list_checkout
from migrate.repository.writer import locked
from migrate.text.patch import patch_of
from migrate.wording import names_listed


def update_baseline(repository: Repository, options: Options) -> Report:
    with locked(repository):
        try:
            survey = survey_repository(repository, options)
        except Stop as stop:
            return _repairs_alone(repository, options, stop)
        return with_next_steps(options, survey.found.listing, _accept(survey))


def _repairs_alone(repository: Repository, options: Options, stop: Stop) -> Report:
    """With a broken decision, accept nothing new, but still settle a conflict or follow a move."""
    if worst(stop.findings) == FATAL:
        return Report(stop.findings)
    checkout = list_checkout(repository.root)
    baseline = open_baseline(repository, options, checkout)
    if not baseline.repairs:
        return Report(stop.findings)
    changes = baseline.changes(baseline.lines)
    note = "Nothing else was changed, because some lines of the baseline must be corrected by hand."
    report = Report(
        changes=changes,
        patch=patch_of(changes),
        baseline=BaselineSummary.between(baseline.source.path, baseline.lines, baseline.lines),
        notes=[*_repair_notes(baseline), note],
    )
    return with_next_steps(options, checkout, write_changes(repository, changes, report))


def _accept(survey: Survey) -> Report:
    old = survey.baseline
    decisions = _decisions(survey)
    findings = list(survey.findings)
    for decision in decisions:
        # What merely blocks a fold is no error here: that map is not accepted, and a note says so.
        findings += [each for each in decision.findings if each.level != FAILURE]
    for cluster in survey.clusters:
        findings = with_names_found_elsewhere(survey, cluster, findings)
    if worst(findings) == FATAL:
        return Report(findings)

    lines = with_typed_options(survey, after_update(old, decisions, present_in(survey)))
    snapshots, faults = attempt(snapshot_updates, survey)
    if snapshots is None:
        return Report(findings + faults)
    changes = [*snapshots, *old.changes(lines)]
    findings += writes_outside(survey, changes)
    if worst(findings) == FATAL:
        return Report(findings)
    report = Report(
        findings,
        changes=changes,
        patch=patch_of(changes),
        baseline=BaselineSummary.between(old.source.path, old.lines, lines),
        accepted=_changed_lines(old.lines, lines),
        diffs=[snapshot_diff(change) for change in snapshots],
        notes=[*_repair_notes(old), *_notes_on_maps(decisions, lines)],
    )
    if report.exit_code:
        return report
    return write_changes(survey.repository, changes, report)


def _decisions(survey: Survey) -> list[Decision]:
    """The clusters' decisions, with each returned map treated as one that must be folded."""
    unfolded = Outcome.PENDING if survey.options.mode == "freeze" else Outcome.BLOCKED
    decisions = []
    for cluster in survey.clusters:
        for decision in cluster.decisions():
            if is_returned_map(decision, cluster.inventory, survey.baseline):
                decision = decision._replace(outcome=unfolded)
            decisions.append(decision)
    return decisions


def _changed_lines(old: Baseline, new: Baseline) -> list[str]:
    removed = [f"- {accepted_line(line)}" for line in (old - new).elements()]
    added = [f"+ {accepted_line(line)}" for line in (new - old).elements()]
    return removed + added


def _repair_notes(baseline: BaselineFile) -> list[str]:
    return [repair.note for repair in baseline.repairs]


def _notes_on_maps(decisions: list[Decision], lines: Baseline) -> list[str]:
    refused = set()
    waiting = set()
    for decision in decisions:
        if not match(decision.resource, lines).is_settled:
            refused.add(decision.resource.name)
        elif decision.outcome is Outcome.PENDING:
            waiting.add(decision.resource.name)

    notes = []
    if refused:
        names = names_listed(sorted(refused))
        notes.append(
            f"Not accepted, because these maps must be folded, removed or skipped: {names}."
        )
    if waiting:
        notes.append(f"Waiting to be folded: {names_listed(sorted(waiting))}.")
    return notes
