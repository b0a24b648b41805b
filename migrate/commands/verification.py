"""Running the builder proof for a mode, and adding its result to the report.

A migration is proved in the repository itself, and its files are restored if the proof fails.
A preview, a check and all trials build in a copy.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from typing import NamedTuple

from migrate import progress
from migrate.builder.builds import Builder, Decoder
from migrate.builder.control_build import without_extra_line
from migrate.builder.expected_output import ExpectedOutput, Names
from migrate.builder.judgement import judge_check, judge_migration, judge_no_message, no_message
from migrate.builder.matching import MatchedOutput, match_outputs
from migrate.child import Child
from migrate.findings import Finding, Stop, attempt, worst
from migrate.pipeline.alternatives import needs_trials, run_trials
from migrate.pipeline.cluster_plan import plan_cluster
from migrate.pipeline.expectations import expected_after, expected_now, names_of
from migrate.pipeline.planning import Plan, plan_migration
from migrate.pipeline.survey import Survey
from migrate.reports import builder_verdict
from migrate.reports.plan_report import describe
from migrate.reports.report import Proof, Report
from migrate.running.workspace import open_workspace
from migrate.text.source import Source


class _Groundwork(NamedTuple):
    """What a proof needs besides its builds, as functions that remember their result.

    They are first called while the first build runs, which saves 0.1 s with 10,000 hosts.
    """

    report: Callable[[], Report]  # the report without the builder's proof
    clusters: Callable[[], list[ExpectedOutput]]

    def prepare(self) -> None:
        self.report()
        self.clusters()


def verified_migration(survey: Survey, child: Child, plan: Plan) -> Report:
    """The report of a migration or a preview with --verify. A migration is also written."""
    is_preview = survey.options.mode == "dry-run"
    names = list(map(names_of, survey.clusters))
    with ExitStack() as stack:
        builder = None
        if survey.reads_messages and needs_trials(plan):
            builder = stack.enter_context(_open_builder(survey, child, names, in_copy=True))
            plan = _after_trials(survey, child, plan, names, builder)
        if worst(plan.findings):
            return describe(survey, plan)
        plan = _without_control_comments(survey, plan)
        groundwork = _Groundwork(
            report=cache(partial(describe, survey, plan)),
            clusters=cache(lambda: list(map(expected_after, plan.clusters, names))),
        )
        if not is_preview:
            groundwork.report()  # it reads the repository's files, which the build may rewrite
        if builder is None or not is_preview:
            builder = stack.enter_context(_open_builder(survey, child, names, in_copy=is_preview))
        report = _prove_or_undo(survey, builder, groundwork)
    covered = {message.hosts_file for message in report.messages}
    return report._replace(unproved=[path for path in report.unproved if path not in covered])


def verified_check(survey: Survey, report: Report) -> Report:
    """The report of --check, after looking for hosts.yaml's values in a new build's message."""
    names = list(map(names_of, survey.clusters))
    groundwork = _Groundwork(
        report=lambda: report,
        clusters=cache(lambda: list(map(expected_now, survey.clusters, names))),
    )
    with closing(Child()) as child, _open_builder(survey, child, names, in_copy=True) as builder:
        return _prove_or_undo(survey, builder, groundwork)


@contextmanager
def _open_builder(
    survey: Survey, child: Child, names: list[Names], in_copy: bool
) -> Iterator[Builder]:
    options, found = survey.options, survey.found
    if in_copy:
        progress.step("copying the repository")
    decoder = None
    if survey.schema and survey.reads_messages:
        decoder = Decoder(child, survey.schema, names)
    hosts_files = [cluster.inventory.source.path for cluster in survey.clusters]
    config_paths = {source.path for source in _control_files(survey)}
    with open_workspace(survey.repository, found.listing, options, hosts_files, in_copy) as space:
        yield Builder(space, decoder, options.built, config_paths, found.is_narrowed)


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


def _after_trials(
    survey: Survey, child: Child, plan: Plan, names: list[Names], builder: Builder
) -> Plan:
    """The plan again, with the edits that the builder chose."""
    replan = partial(plan_cluster, survey, child)
    outcome, faults = attempt(run_trials, plan, names, builder, replan)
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


def _prove_or_undo(survey: Survey, builder: Builder, groundwork: _Groundwork) -> Report:
    """The report after building with its changes, which stay in the repository only on success."""
    workspace = builder.workspace
    try:
        report = _prove(survey, builder, groundwork)
    except (Stop, KeyboardInterrupt) as stop:
        report = groundwork.report().stopped_by(stop)
    except BaseException:
        attempt(workspace.undo)
        raise
    if workspace.copy:
        return report
    if report.exit_code:
        _, faults = attempt(workspace.undo)
        report = report.plus(faults)._replace(restored=workspace.writer.has_written)
    else:
        workspace.keep()
    return report._replace(written=tuple(workspace.writer.written))


def _prove(survey: Survey, builder: Builder, groundwork: _Groundwork) -> Report:
    options = survey.options
    has_message = bool(builder.first_messages(meanwhile=groundwork.prepare))
    report = groundwork.report()
    clusters = groundwork.clusters()
    if not has_message:
        has_message = builder.retry_on_changed_files(report.changes)
    if not has_message:
        return _report_without_message(survey, report, clusters)

    outputs = match_outputs(builder, clusters, report.changes)
    if options.mode == "check":
        judgement = judge_check(outputs)
    else:
        if options.approve and not any(cluster.change for cluster in clusters):
            outputs = list(map(_as_approved_earlier, outputs))
        is_in_copy = bool(builder.workspace.copy)
        judgement = judge_migration(outputs, clusters, options.approve, is_in_copy)
    report = report.plus([*judgement.findings, *_standing_doubts(clusters, outputs)])
    if not report.exit_code:
        builder.replace_control_outputs()

    is_for_program = options.format == "json"
    messages = [builder_verdict.message_summary(output, is_for_program) for output in outputs]
    proof = builder_verdict.builder_proof(outputs, clusters, judgement)
    return _with_proof(report, proof)._replace(messages=messages)


def _report_without_message(
    survey: Survey, report: Report, clusters: list[ExpectedOutput]
) -> Report:
    """The report for a command that passed, but wrote no message that could be read."""
    options = survey.options
    report = report.plus(_standing_doubts(clusters, outputs=[]))
    if not survey.reads_messages:
        return _with_proof(report, builder_verdict.without_schema(options.no_wire))
    judgement = judge_no_message(options.verify or "", options.approve, options.mode == "check")
    return _with_proof(report.plus(judgement.findings), builder_verdict.without_message(judgement))


def _as_approved_earlier(output: MatchedOutput) -> MatchedOutput:
    """An output of an approved migration that is being run again, with nothing left to fold.

    Its code covered the converted values. They are not compared now, but lost ones still count.
    """
    converted = {resource for _, resource in output.diff.altered}
    unfound = sorted(converted.union(output.diff.unfound))
    return output._replace(diff=output.diff._replace(altered={}, unfound=unfound))


def _standing_doubts(clusters: list[ExpectedOutput], outputs: list[MatchedOutput]) -> list[Finding]:
    """The doubts of the clusters whose edit no message has checked."""
    checked = {output.expected.hosts_path for output in outputs if output.expected.change}
    doubts: list[Finding] = []
    for cluster in clusters:
        if cluster.hosts_path not in checked:
            doubts += cluster.doubts
    return doubts


def _with_proof(report: Report, proof: Proof) -> Report:
    return report._replace(proofs={**report.proofs, "builder": proof})
