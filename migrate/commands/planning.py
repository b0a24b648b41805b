"""From a survey to every change of a migration, proved but not written."""

from typing import NamedTuple

from migrate.background import Child
from migrate.commands import blockers
from migrate.commands.cluster_rewrite import rewrite_cluster
from migrate.commands.survey import Cluster, Survey
from migrate.drift.baseline import Baseline
from migrate.drift.ratchet import after_migration
from migrate.findings import Finding, attempt, worst
from migrate.plan.decision import Decision
from migrate.progress import Progress
from migrate.proofs.wire import WireProof, wire_request
from migrate.rewrite.hosts import HostsRewrite
from migrate.text.edits import Change
from migrate.text.source import Source


class ClusterPlan(NamedTuple):
    """One cluster's decisions and edits. `wire_field` is what the wire proof tried, if it ran."""

    cluster: Cluster
    decisions: list[Decision]
    hosts: HostsRewrite | None
    resources: Change | None
    wire_field: str | None
    findings: list[Finding]


class Plan(NamedTuple):
    """A whole migration. `changes` are in the order of writing, and empty if the run must stop."""

    clusters: list[ClusterPlan]
    staying: list[Decision]
    scripts: list[Change]
    baseline: Baseline
    changes: list[Change]
    findings: list[Finding]


def plan_migration(survey: Survey, wire: Child | None, progress: Progress) -> Plan:
    clusters = [_plan_cluster(survey, cluster, wire, progress) for cluster in survey.clusters]
    decisions = [decision for each in clusters for decision in each.decisions]
    staying = [decision for decision in decisions if not decision.map_goes]
    findings = [*survey.findings, *blockers.built_without_schema(survey)]
    scripts = []
    if not (staying or survey.maps_elsewhere):
        findings += blockers.computed_allow_lists(survey)
        scripts = [_without_key(script.source) for script in survey.scripts if script.listings]
    hosts = [each.hosts.change for each in clusters if each.hosts and each.hosts.change]
    resources = [each.resources for each in clusters if each.resources]
    present = survey.present(decision.resource for decision in staying)
    baseline = after_migration(survey.baseline, decisions, present)
    changes = [*hosts, *survey.baseline.changes(baseline), *resources, *scripts]
    findings += [finding for each in clusters for finding in each.findings]
    findings += blockers.parking_live_maps(survey, decisions)
    findings += blockers.shared_files(survey, hosts + resources)
    findings += blockers.writes_outside(survey, changes)
    return Plan(clusters, staying, scripts, baseline, [] if worst(findings) else changes, findings)


def _without_key(script: Source) -> Change:
    from migrate.rewrite.codemod import remove_from_allow_list  # libcst is slow to import

    return Change(script, remove_from_allow_list(script))


def _plan_cluster(
    survey: Survey, cluster: Cluster, wire: Child | None, progress: Progress
) -> ClusterPlan:
    progress.step = "classifying"
    decisions = cluster.decide()
    proof = None
    if wire and survey.schema and any(decision.fold.gains for decision in decisions):
        request = wire_request(survey.schema, cluster.hosts.key, survey.options.wire_field)
        proof = WireProof(wire, survey.schema, request, decisions)
    rewrite, faults = attempt(rewrite_cluster, cluster, decisions, survey.options.style, progress)
    hosts, resources = rewrite or (None, None)
    proved, wire_faults = attempt(proof.finish) if proof else (None, [])
    field, misfits = proved or (None, [])
    findings = [finding for decision in decisions for finding in decision.findings]
    findings += faults + (hosts.blockers if hosts else []) + wire_faults + misfits
    return ClusterPlan(cluster, decisions, hosts, resources, field, findings)
