"""From a survey to every change of a migration, proved but not written."""

from contextlib import ExitStack
from typing import NamedTuple

from migrate.background import Child
from migrate.commands import refusals
from migrate.commands.cluster_rewrite import rewrite_cluster
from migrate.commands.survey import Cluster, Survey
from migrate.drift.baseline import Baseline
from migrate.drift.ratchet import after_migration
from migrate.findings import Finding, collecting, worst
from migrate.plan.decision import Decision
from migrate.progress import Progress
from migrate.proofs.wire import WireProof, wire_child, wire_request
from migrate.rewrite.hosts import HostsRewrite
from migrate.text.edits import Change


class ClusterPlan(NamedTuple):
    """`wire_field` is the field that the wire proof tried, if it ran."""

    cluster: Cluster
    decisions: list[Decision]
    hosts: HostsRewrite | None
    resources: Change | None
    wire_field: str | None
    findings: list[Finding]


class Plan(NamedTuple):
    """`changes` are in the order of writing, and empty if any finding stops the run."""

    clusters: list[ClusterPlan]
    staying: list[Decision]
    scripts: list[Change]
    baseline: Baseline
    changes: list[Change]


def plan_migration(survey: Survey, progress: Progress) -> Plan:
    findings = survey.findings
    findings += refusals.built_without_schema(survey)
    with ExitStack() as children:
        # Both libraries are slow to import, so they start now, beside the parsing.
        codemod = wire = None
        if sources := [script.source for script in survey.scripts if script.listings]:
            codemod = Child("migrate.rewrite.codemod", "remove_from_allow_lists")
            children.enter_context(codemod).call(sources)
        if survey.schema and not survey.options.no_wire:
            wire = children.enter_context(wire_child("try_values"))
        survey.read_clusters(progress)
        clusters = [_plan_cluster(survey, cluster, wire, progress) for cluster in survey.clusters]
        decisions = [decision for each in clusters for decision in each.decisions]
        staying = [decision for decision in decisions if not decision.map_goes]
        scripts = []
        if not (staying or survey.maps_elsewhere):
            findings += refusals.computed_allow_lists(survey)
            scripts = list(map(Change, sources, codemod.result())) if codemod else []

    hosts = [each.hosts.change for each in clusters if each.hosts and each.hosts.change]
    resources = [each.resources for each in clusters if each.resources]
    baseline = after_migration(survey.baseline, decisions, survey.live_fields, survey.was_read)
    changes = [*hosts, *survey.baseline_changes(baseline), *resources, *scripts]
    findings += [finding for each in clusters for finding in each.findings]
    findings += refusals.parking_live_maps(survey, decisions)
    findings += refusals.shared_files(survey, hosts + resources)
    findings += refusals.writes_outside(survey, changes)
    return Plan(clusters, staying, scripts, baseline, [] if worst(findings) else changes)


def _plan_cluster(
    survey: Survey, cluster: Cluster, wire: Child | None, progress: Progress
) -> ClusterPlan:
    progress.step = "classifying"
    decisions = survey.decide(cluster)
    findings = [finding for decision in decisions for finding in decision.findings]
    proof = hosts = resources = field = None
    if wire and survey.schema and any(decision.fold.gains for decision in decisions):
        request = wire_request(survey.schema, cluster.hosts.key, survey.options.wire_field)
        proof = WireProof(wire, survey.schema, request, decisions)
    with collecting(findings):
        hosts, resources = rewrite_cluster(cluster, decisions, survey.options.style, progress)
        findings += hosts.blockers
    with collecting(findings):
        if proof:
            field, misfits = proof.finish()
            findings += misfits
    return ClusterPlan(cluster, decisions, hosts, resources, field, findings)
