"""Running the builder proof for a mode: in the repository, or in a copy."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial

from migrate import progress
from migrate.builder.builds import Builder
from migrate.builder.claim import Claim, Names
from migrate.builder.vouching import judge, vouch
from migrate.builder.workspace import open_workspace
from migrate.child import Child
from migrate.findings import Stop, attempt, worst
from migrate.pipeline.alternatives import needs_trials, run_trials
from migrate.pipeline.claims import claim_of, names_of, standing_claim
from migrate.pipeline.cluster_plan import plan_cluster
from migrate.pipeline.planning import Plan, plan_migration
from migrate.pipeline.reporting import describe
from migrate.pipeline.survey import Survey
from migrate.reports import builder_verdict
from migrate.reports.report import Report


def verified_migration(survey: Survey, child: Child, plan: Plan) -> Report:
    is_preview = survey.options.mode == "dry-run"
    names = list(map(names_of, survey.clusters))
    with ExitStack() as stack:
        builder = None
        if survey.reads_messages and needs_trials(plan):
            builder = stack.enter_context(_open_builder(survey, child, names, True))
            plan = _after_trials(survey, child, plan, names, builder)
        report = describe(survey, plan)
        if report.exit_code:
            return report
        if not (builder and is_preview):
            builder = stack.enter_context(_open_builder(survey, child, names, is_preview))
        report = _with_proof(survey, report, builder, list(map(claim_of, plan.clusters, names)))
    covered = {message.hosts_file for message in report.messages}
    return report._replace(unproved=[path for path in report.unproved if path not in covered])


def verified_check(survey: Survey, report: Report) -> Report:
    """The report, after a build in a copy has sent the values that hosts.yaml has."""
    names = list(map(names_of, survey.clusters))
    claims = list(map(standing_claim, survey.clusters, names))
    with closing(Child()) as child, _open_builder(survey, child, names, True) as builder:
        return _with_proof(survey, report, builder, claims)


@contextmanager
def _open_builder(
    survey: Survey, child: Child, names: list[Names], in_copy: bool
) -> Iterator[Builder]:
    options, listing = survey.options, survey.found.listing
    if in_copy:
        progress.step("copying the repository")
    inputs = [cluster.inventory.source.path for cluster in survey.clusters]
    decoder = (child, survey.schema) if survey.schema and survey.reads_messages else None
    with open_workspace(survey.repository, listing, options, inputs, in_copy) as workspace:
        yield Builder(workspace, options.built, decoder, names, survey.found.is_narrowed)


def _after_trials(
    survey: Survey, child: Child, plan: Plan, names: list[Names], builder: Builder
) -> Plan:
    replan = partial(plan_cluster, survey, child)
    result, faults = attempt(run_trials, plan, names, builder, replan)
    if not result:
        # If the copy cannot build, a style that the files suggest can still be proved in place.
        return plan._replace(findings=plan.findings + faults) if worst(plan.findings) else plan
    clusters, findings = result
    rest = plan_migration(survey, child, clusters)
    # That nothing passed says more than that nothing shows the style.
    others = [each for each in rest.findings if not (findings and each.code == "no-style")]
    return rest._replace(findings=others + findings)


def _with_proof(survey: Survey, report: Report, builder: Builder, claims: list[Claim]) -> Report:
    """The report after building with its changes, which stay in the workspace only on success."""
    workspace = builder.workspace
    try:
        report = _proved(survey, report, builder, claims)
    except BaseException as stop:
        if not isinstance(stop, Stop | KeyboardInterrupt):
            attempt(workspace.undo)
            raise
        report = report.stopped_by(stop)
    if workspace.copy:
        return report
    if report.exit_code:
        faults = attempt(workspace.undo)[1]
        report = report.plus(faults)._replace(restored=workspace.writer.has_written)
    else:
        workspace.keep()
    return report._replace(written=tuple(workspace.writer.written))


def _proved(survey: Survey, report: Report, builder: Builder, claims: list[Claim]) -> Report:
    options = survey.options
    if not builder.first() and builder.passes_alone(report.changes):
        report = report.plus([doubt for claim in claims for doubt in claim.doubts])
        return report._replace(proofs={**report.proofs, "builder": builder_verdict.COMMAND_PASSED})
    if options.approve and options.mode != "check" and not any(claim.change for claim in claims):
        # An approved migration is being run again, and its differences are in the past.
        claims = [replace(claim, expected={}) for claim in claims]
    vouched = vouch(builder, claims, report.changes)
    judgement = judge(vouched, claims, options.approve, bool(builder.workspace.copy))
    covered = {each.claim.cluster for each in vouched if each.claim.change}
    doubts = [doubt for claim in claims if claim.cluster not in covered for doubt in claim.doubts]
    proof = builder_verdict.builder_proof(vouched, claims, judgement)
    messages = [builder_verdict.message_summary(each, options.format == "json") for each in vouched]
    report = report.plus([*judgement.findings, *doubts])
    return report._replace(proofs={**report.proofs, "builder": proof}, messages=messages)
