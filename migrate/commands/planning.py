"""From a survey to every change of a migration, proved but not written."""

from typing import NamedTuple

from migrate.background import Child
from migrate.cluster.allow_list import AllowList
from migrate.commands import blockers
from migrate.commands.cluster_rewrite import ClusterRewrite, rewrite_cluster
from migrate.commands.clusters import Cluster
from migrate.commands.doubts import find_doubts
from migrate.commands.other_maps import OtherMap, template_maps
from migrate.commands.survey import Survey
from migrate.drift.baseline import Baseline
from migrate.drift.ratchet import after_migration
from migrate.findings import Finding, attempt, attempt_each, worst
from migrate.plan.decision import Decision
from migrate.progress import Progress
from migrate.proofs.wire import WireProof, wire_request
from migrate.text.edits import Change


class ClusterPlan(NamedTuple):
    """One cluster's decisions and edits. `wire_field` is what the wire proof tried, if it ran."""

    cluster: Cluster
    decisions: list[Decision]
    rewrite: ClusterRewrite | None
    wire_field: str | None
    findings: list[Finding]


class Plan(NamedTuple):
    """A whole migration. `changes` are in the order of writing, and empty if the run must stop."""

    clusters: list[ClusterPlan]
    staying: list[Decision]
    other_maps: list[OtherMap]
    scripts: list[Change]
    baseline: Baseline
    changes: list[Change]
    findings: list[Finding]


def plan_migration(survey: Survey, wire: Child | None, progress: Progress) -> Plan:
    clusters = [_plan_cluster(survey, cluster, wire, progress) for cluster in survey.clusters]
    decisions = [decision for each in clusters for decision in each.decisions]
    staying = [decision for decision in decisions if not decision.map_goes]
    findings = [*survey.findings, *blockers.built_without_schema(survey)]
    rewrites = [each.rewrite for each in clusters if each.rewrite]
    other_maps = [m for each in rewrites for m in template_maps(each.new_resources)]
    other_maps += survey.other_maps()
    scripts: list[Change] = []
    if not (staying or other_maps):
        findings += blockers.computed_allow_lists(survey)
        scripts, faults = attempt_each(_without_key, (s for s in survey.scripts if s.listings))
        findings += faults
    hosts = [each.hosts.change for each in rewrites if each.hosts.change]
    resources = [each.resources for each in rewrites if each.resources]
    present = survey.present(decision.resource for decision in staying)
    baseline = after_migration(survey.baseline, decisions, present)
    changes = [*hosts, *survey.baseline.changes(baseline), *resources, *scripts]
    findings += [finding for each in clusters for finding in each.findings]
    findings += blockers.parking_live_maps(survey, decisions)
    findings += blockers.shared_files(survey, hosts + resources)
    findings += blockers.writes_outside(survey, changes)
    changes = [] if worst(findings) else changes
    return Plan(clusters, staying, other_maps, scripts, baseline, changes, findings)


def _without_key(script: AllowList) -> Change:
    from migrate.proofs.allow_list import prove_allow_list
    from migrate.rewrite.codemod import remove_from_allow_list  # libcst is slow to import

    change = Change(script.source, remove_from_allow_list(script.source))
    prove_allow_list(script, change.after)
    return change


def _plan_cluster(
    survey: Survey, cluster: Cluster, wire: Child | None, progress: Progress
) -> ClusterPlan:
    progress.step = "classifying"
    decisions = cluster.decide()
    proof = None
    if wire and survey.schema and any(decision.fold.gains for decision in decisions):
        request = wire_request(
            survey.schema, str(cluster.hosts.layout.keys["Numeric"]), survey.options.wire_field
        )
        proof = WireProof(wire, survey.schema, request, decisions)
    rewrite, faults = attempt(rewrite_cluster, cluster, decisions, progress)
    proved, wire_faults = attempt(proof.finish) if proof else (None, [])
    field, misfits = proved or (None, [])
    findings = [finding for decision in decisions for finding in decision.findings]
    findings += faults + (rewrite.hosts.blockers if rewrite else []) + wire_faults + misfits
    findings += blockers.parking_in_json(cluster, decisions)
    findings += find_doubts(cluster.hosts, decisions)
    return ClusterPlan(cluster, decisions, rewrite, field, findings)
