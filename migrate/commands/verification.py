"""Running the builder proof for a mode, and adding its result to the report.

A migration is proved in the repository itself, and its files are restored if the proof fails.
A preview, a check and all trials build in a copy.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache, cached_property, partial
from typing import NamedTuple

from migrate import progress
from migrate.builder.builds import Builder
from migrate.builder.control_build import without_extra_line
from migrate.builder.decoder import Decoder
from migrate.builder.expected_output import ExpectedOutput
from migrate.builder.judgement import judge_check, judge_migration, judge_no_message, no_message
from migrate.builder.matching import MatchedOutput, match_outputs
from migrate.child import Child
from migrate.findings import Finding, Stop, attempt, worst
from migrate.pipeline.alternatives import TrialsOutcome, needs_trials, run_trials, with_any_edits
from migrate.pipeline.cluster_plan import plan_cluster
from migrate.pipeline.expectations import expected_after, expected_now, names_of
from migrate.pipeline.planning import Plan, plan_migration
from migrate.pipeline.survey import Survey
from migrate.reports import builder_verdict
from migrate.reports.plan_report import describe
from migrate.reports.report import Proof, Report
from migrate.running.workspace import open_workspace
from migrate.text.edits import Change
from migrate.text.source import Source
from migrate.vocabulary import ROOT_STRUCT


class _Groundwork(NamedTuple):
    """What a proof needs besides its builds.

    The functions remember their result. They are first called while the first build runs, which
    saves 0.1 s with 10,000 hosts.
    """

    changes: Sequence[Change]
    report: Callable[[], Report]  # the report without the builder's proof
    clusters: Callable[[], list[ExpectedOutput]]

    def prepare(self) -> None:
        self.report()
        self.clusters()


class _Builders(ExitStack):
    """The builder in a copy and the one in the repository. Each is opened when it is needed."""

    def __init__(self, survey: Survey, child: Child) -> None:
        super().__init__()
        self.names = list(map(names_of, survey.clusters))
        self._survey = survey
        self._child = child
        self._has_opened_copy = False

    @cached_property
    def in_copy(self) -> Builder:
        progress.step("copying the repository")
        self._has_opened_copy = True
        return self._open(in_copy=True)

    @cached_property
    def in_place(self) -> Builder:
        return self._open(in_copy=False)

    def _open(self, in_copy: bool) -> Builder:
        survey = self._survey
        options, found = survey.options, survey.found
        decoder = None
        if survey.schema and survey.reads_messages:
            decoder = Decoder(self._child, survey.schema, self.names)
        hosts_files = [cluster.inventory.source.path for cluster in survey.clusters]
        config_paths = {source.path for source in _control_files(survey)}
        opening = open_workspace(survey.repository, found.listing, options, hosts_files, in_copy)
        workspace = self.enter_context(opening)
        return Builder(workspace, decoder, options.built, config_paths, found.is_narrowed)

    @property
    def has_unconfined_copy(self) -> bool:
        return self._has_opened_copy and not self.in_copy.workspace.confinement


def verified_migration(survey: Survey, child: Child, plan: Plan) -> Report:
    """The report of a migration or a preview with --verify. A migration is also written."""
    is_preview = survey.options.mode == "dry-run"
    with _Builders(survey, child) as builders:
        if survey.reads_messages and needs_trials(plan):
            plan = _after_trials(survey, child, plan, builders)
        if worst(plan.findings):
            return _with_missing_schema(survey, describe(survey, plan))
        plan = _without_control_comments(survey, plan)
        groundwork = _Groundwork(
            plan.changes,
            report=cache(partial(describe, survey, plan)),
            clusters=cache(lambda: list(map(expected_after, plan.clusters, builders.names))),
        )
        if not is_preview:
            groundwork.report()  # it reads the repository's files, which the build may rewrite
        report = _prove_or_undo(survey, builders, groundwork)
    covered = {message.hosts_file for message in report.messages}
    return report._replace(unproved=[path for path in report.unproved if path not in covered])


def verified_check(survey: Survey, report: Report) -> Report:
    """The report of --check, after looking for hosts.yaml's values in a new build's message."""
    with closing(Child()) as child, _Builders(survey, child) as builders:
        groundwork = _Groundwork(
            changes=(),
            report=lambda: report,
            clusters=cache(lambda: list(map(expected_now, survey.clusters, builders.names))),
        )
        return _prove_or_undo(survey, builders, groundwork)


def _with_missing_schema(survey: Survey, report: Report) -> Report:
    """A run that stops has no verdict in which to say that --verify could read nothing."""
    if survey.schema or survey.options.no_wire or not report.exit_code:
        return report
    message = f"--verify cannot read the built message, because no schema defines {ROOT_STRUCT}"
    return report.plus([Finding("no-schema", None, message, "Name the schema with --schema.")])


def _control_files(survey: Survey) -> list[Source]:
    """The files that get a comment line for a control build, if the migration edits them."""
    sources = [script.source for script in survey.scripts]
    for cluster in survey.clusters:
        sources += [cluster.inventory.source, cluster.resources.document]
    return sources


def _without_control_comments(survey: Survey, plan: Plan) -> Plan:
    """The plan, plus the removal of the comment lines that a killed run has left.

    That run had made its edits already, so this one has no other edit for those files.
    """
    changes = {change.before.path: change for change in plan.changes}
    for source in _control_files(survey):
        if removal := without_extra_line(source):
            changes.setdefault(source.path, removal)
    return plan._replace(changes=list(changes.values()))


def _edits_besides_hosts(survey: Survey, changes: Sequence[Change]) -> list[Change]:
    hosts_files = {cluster.inventory.source.path for cluster in survey.clusters}
    return [change for change in changes if change.before.path not in hosts_files]


def _after_trials(survey: Survey, child: Child, plan: Plan, builders: _Builders) -> Plan:
    """The plan again, with the edits that the builder chose."""
    builder = builders.in_copy
    replan = partial(plan_cluster, survey, child)

    def try_edits() -> TrialsOutcome:
        builder.first_messages()
        if builder.has_first_build_failed:
            any_plan = plan_migration(survey, child, with_any_edits(plan, builders.names, replan))
            if edits := _edits_besides_hosts(survey, any_plan.changes):
                builder.start_from(edits, builder)
        return run_trials(plan, builders.names, builder, replan)

    outcome, faults = attempt(try_edits)
    if not outcome:
        if worst(plan.findings):
            return plan._replace(findings=plan.findings + faults)
        # The copy cannot build. But the files suggest a style, which can still be proved in place.
        return plan
    if worst(plan.findings) and not builder.first_messages():
        return plan._replace(findings=plan.findings + _why_no_trials(builder))
    new_plan = plan_migration(survey, child, outcome.plans)
    if not outcome.findings:
        return new_plan
    # What the trials found says more than "nothing shows the style".
    others = [finding for finding in new_plan.findings if finding.code != "no-style"]
    return new_plan._replace(findings=others + outcome.findings)


def _why_no_trials(builder: Builder) -> list[Finding]:
    """Why the first build has no message, with which the trials' messages could be compared."""
    _, faults = attempt(builder.require_first_success)
    return faults or [no_message("Without one, the builder cannot show how to write a value.")]


def _prove_or_undo(survey: Survey, builders: _Builders, groundwork: _Groundwork) -> Report:
    """The report after building with the changes, which stay in the repository only on success."""
    builder = builders.in_place if survey.options.mode == "migrate" else builders.in_copy
    workspace = builder.workspace
    try:
        _make_first_build(survey, builder, builders, groundwork)
        report, proof = _prove(survey, builder, groundwork)
        lacked_maps = bool(builder.first_build_edits)
        proof = builder_verdict.with_remarks(proof, lacked_maps, builders.has_unconfined_copy)
        report = report._replace(proofs={**report.proofs, "builder": proof})
    except (Stop, KeyboardInterrupt) as stop:
        report = groundwork.report().stopped_by(stop)
    except BaseException:
        attempt(workspace.undo)
        raise
    report = _with_missing_schema(survey, report)
    if workspace.copy:
        return report
    if report.exit_code:
        _, faults = attempt(workspace.undo)
        report = report.plus(faults)._replace(restored=workspace.writer.has_written)
    else:
        workspace.keep()
    return report._replace(written=tuple(workspace.writer.written))


def _make_first_build(
    survey: Survey, builder: Builder, builders: _Builders, groundwork: _Groundwork
) -> None:
    """It may fail for the reason that the user is migrating, as when a test rejects the maps."""
    builder.first_messages(meanwhile=groundwork.prepare)
    edits = _edits_besides_hosts(survey, groundwork.changes)
    if builder.has_first_build_failed and edits:
        builder.start_from(edits, builders.in_copy)


def _prove(survey: Survey, builder: Builder, groundwork: _Groundwork) -> tuple[Report, Proof]:
    options = survey.options
    report = groundwork.report()
    clusters = groundwork.clusters()
    if not builder.first_messages() and not builder.retry_on_changed_files(groundwork.changes):
        return _without_message(survey, report.plus(_standing_doubts(clusters, outputs=[])))

    outputs = match_outputs(builder, clusters, groundwork.changes)
    if options.mode == "check":
        judgement = judge_check(outputs)
    else:
        is_in_copy = bool(builder.workspace.copy)
        judgement = judge_migration(outputs, clusters, options.approve, is_in_copy)
    findings = judgement.findings
    if builder.has_control_build_failed:
        findings = list(map(_with_failed_control_build, findings))
    report = report.plus([*findings, *_standing_doubts(clusters, outputs)])
    if not report.exit_code:
        builder.replace_control_outputs()

    is_for_program = options.format == "json"
    messages = [builder_verdict.message_summary(output, is_for_program) for output in outputs]
    proof = builder_verdict.builder_proof(outputs, clusters, judgement)
    return report._replace(messages=messages), proof


def _without_message(survey: Survey, report: Report) -> tuple[Report, Proof]:
    """The result for a command that passed, but wrote no message that could be read."""
    options = survey.options
    if not survey.reads_messages:
        return report, builder_verdict.without_schema(options.no_wire)
    judgement = judge_no_message(options.verify or "", options.approve, options.mode == "check")
    return report.plus(judgement.findings), builder_verdict.without_message(judgement)


def _with_failed_control_build(finding: Finding) -> Finding:
    remedy = (
        f"{finding.remedy} The command failed once a comment line was added at the top of the "
        "edited files, so time stamps could not be ignored. If one is listed, no code will fit "
        "twice: leave the step that rejects the comment out of --verify."
    )
    return finding._replace(remedy=remedy) if finding.details else finding


def _standing_doubts(clusters: list[ExpectedOutput], outputs: list[MatchedOutput]) -> list[Finding]:
    """The doubts of the clusters whose edit no message has checked."""
    checked = {output.expected.hosts_path for output in outputs if output.expected.change}
    doubts: list[Finding] = []
    for cluster in clusters:
        if cluster.hosts_path not in checked:
            doubts += cluster.doubts
    return doubts
