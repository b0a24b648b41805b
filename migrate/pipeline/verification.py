"""Running the builder proof for a mode: in the repository, or in a copy."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from migrate import progress
from migrate.builder.builds import Builder
from migrate.builder.claim import Claim, Names
from migrate.builder.vouching import judge, vouch
from migrate.builder.workspace import Recipe, open_workspace
from migrate.child import Child
from migrate.findings import Finding, Stop, attempt, worst
from migrate.pipeline.alternatives import needs_trials, run_trials
from migrate.pipeline.claims import claim_of, names_of
from migrate.pipeline.cluster_plan import plan_cluster
from migrate.pipeline.planning import Plan, plan_migration
from migrate.pipeline.reporting import describe
from migrate.pipeline.survey import Survey
from migrate.reports import builder_verdict
from migrate.reports.report import Report

# Each claim, with the doubts that stand unless a message vouches for it.
_Claims = list[tuple[Claim, Sequence[Finding]]]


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
        claims = [
            (claim_of(each.cluster, own, each.decisions, each.rewrite.change), each.doubts)
            for each, own in zip(plan.clusters, names, strict=True)
        ]
        report = _with_proof(survey, report, builder, claims)
    covered = {message.hosts_file for message in report.messages}
    return report._replace(unproved=[path for path in report.unproved if path not in covered])


def verified_check(survey: Survey, report: Report) -> Report:
    """The report, after a build in a copy has sent the values that hosts.yaml has."""
    names = list(map(names_of, survey.clusters))
    pairs = zip(survey.clusters, names, strict=True)
    claims: _Claims = [(claim_of(cluster, own, [], None), []) for cluster, own in pairs]
    with Child() as child, _open_builder(survey, child, names, True) as builder:
        return _with_proof(survey, report, builder, claims)


@contextmanager
def _open_builder(
    survey: Survey, child: Child, names: list[Names], in_copy: bool
) -> Iterator[Builder]:
    options = survey.options
    assert options.verify
    if in_copy:
        progress.step("copying the repository")
    inputs = [cluster.inventory.source.path for cluster in survey.clusters]
    recipe = Recipe(options.verify, options.built, inputs)
    decoder = (child, survey.schema) if survey.schema and survey.reads_messages else None
    with open_workspace(survey.repository, survey.found.listing, recipe, in_copy) as workspace:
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


def _with_proof(survey: Survey, report: Report, builder: Builder, claims: _Claims) -> Report:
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


def _proved(survey: Survey, report: Report, builder: Builder, pairs: _Claims) -> Report:
    options, claims = survey.options, [claim for claim, _ in pairs]
    if not builder.first() and builder.passes_alone(report.changes):
        report = report.plus([doubt for _, doubts in pairs for doubt in doubts])
        return report._replace(proofs={**report.proofs, "builder": builder_verdict.COMMAND_PASSED})
    if options.approve and options.mode != "check" and not any(claim.change for claim in claims):
        # An approved migration is being run again, and its differences are in the past.
        claims = [claim._replace(expected={}) for claim in claims]
    vouched = vouch(builder, claims, report.changes)
    judgement = judge(vouched, claims, options.approve, bool(builder.workspace.copy))
    covered = {each.claim.cluster for each in vouched if each.claim.change}
    doubts = [doubt for claim, own in pairs if claim.cluster not in covered for doubt in own]
    proof = builder_verdict.builder_proof(vouched, claims, judgement)
    messages = [builder_verdict.message_summary(each, options.format == "json") for each in vouched]
    report = report.plus([*judgement.findings, *doubts])
    return report._replace(proofs={**report.proofs, "builder": proof}, messages=messages)
