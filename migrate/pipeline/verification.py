"""A migration or dry run with --verify. Both use one proof: in the repository, or in a copy."""

from collections.abc import Callable
from contextlib import ExitStack

from migrate.builder.proof import Builder, Unpreviewable
from migrate.capnp_child import Child
from migrate.findings import Finding, Stop, worst
from migrate.pipeline.alternatives import needs_trials, run_trials
from migrate.pipeline.building import open_builder, with_builder_proof
from migrate.pipeline.claims import claim_of
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.planning import ClusterPlan, Plan, plan_migration
from migrate.pipeline.reporting import describe
from migrate.pipeline.survey import Survey
from migrate.progress import Progress
from migrate.reports.report import Report


def verified_migration(
    survey: Survey,
    plan: Plan,
    wire: Child | None,
    replan: Callable[[Cluster], ClusterPlan],
    progress: Progress,
) -> Report:
    options = survey.options
    is_preview = options.mode == "dry-run"
    with ExitStack() as stack:
        builder = None
        if options.built and needs_trials(plan):
            builder = stack.enter_context(open_builder(survey, wire, progress, in_copy=True))
            plan = _after_trials(survey, plan, builder, replan)
        report = describe(survey, plan, progress)
        if report.exit_code:
            return report
        if not (builder and is_preview):
            builder = stack.enter_context(open_builder(survey, wire, progress, is_preview))
        claims = [
            (claim_of(c.cluster, c.decisions, c.hosts_change), c.doubts) for c in plan.clusters
        ]
        report = with_builder_proof(report, builder, claims if options.built else None)
    covered = {message.hosts_file for message in report.messages}
    return report._replace(unproved=[path for path in report.unproved if path not in covered])


def _after_trials(
    survey: Survey, plan: Plan, builder: Builder, replan: Callable[[Cluster], ClusterPlan]
) -> Plan:
    try:
        clusters, findings = run_trials(plan, survey.options, builder, replan)
    except Stop as stop:
        findings = list(stop.findings)
    except Unpreviewable as reason:
        remedy = "Choose the style with --style, and the migration can prove it in place."
        findings = [Finding("verify-failed", None, str(reason), remedy)]
    else:
        # That nothing passed says more than that nothing shows the style.
        rest = plan_migration(survey, clusters)
        others = [each for each in rest.findings if not (findings and each.code == "no-style")]
        return rest._replace(findings=others + findings)
    # If the copy cannot build, a style that the files suggest can still be proved in place.
    return plan._replace(findings=plan.findings + findings) if worst(plan.findings) else plan
