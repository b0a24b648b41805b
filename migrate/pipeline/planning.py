"""From a survey to every change of a migration, proved but not written."""

from functools import partial
from typing import NamedTuple

from migrate.allow_list.proof import prove_allow_list
from migrate.allow_list.script import AllowList
from migrate.child import CODEMOD, Child
from migrate.cluster.layout import Key
from migrate.cluster.model import Evidence
from migrate.drift.baseline import RULE, Baseline
from migrate.drift.ratchet import after_migration
from migrate.drift.recorded import option_line, with_lines
from migrate.findings import Finding, attempt, attempt_each, worst
from migrate.layout.resource_search import read_declarations
from migrate.layout.value_format import KeyChoice
from migrate.options import Options
from migrate.pipeline import blockers
from migrate.pipeline.cluster_reading import Cluster, read_cluster
from migrate.pipeline.proved_edits import ClusterRewrite, rewrite_cluster
from migrate.pipeline.remembering import recorded_options, snapshots
from migrate.pipeline.survey import Survey, locate, read_files, template_maps
from migrate.plan.decision import Decision
from migrate.plan.doubts import find_doubts
from migrate.proofs.wire import WireProof
from migrate.proofs.wire_values import NotUnderstood, Trial
from migrate.repository.files import Repository
from migrate.repository.other_maps import OtherMap
from migrate.text.edits import Change


class ClusterPlan(NamedTuple):
    """One cluster's decisions and edits. Its `doubts` block unless the builder settles them."""

    cluster: Cluster
    decisions: list[Decision]
    rewrite: ClusterRewrite | None
    wire: list[Trial | NotUnderstood]
    findings: list[Finding]
    doubts: list[Finding]

    @property
    def hosts_change(self) -> Change | None:
        return self.rewrite.hosts.change if self.rewrite else None

    @property
    def written_keys(self) -> list[Key]:
        keys = self.cluster.hosts.layout.keys
        return [keys[decision.resource.type] for decision in self.decisions if decision.fold.gains]

    @property
    def found_key(self) -> str | None:
        """A key that the builder chose, and that the hosts' values will not single out."""
        for key in self.written_keys:
            if key.evidence is Evidence.BUILDER:
                unaided = self.cluster.finder.keys(KeyChoice()).values()
                if not key.path or any(each.rivals or each.objection for each in unaided):
                    return str(key)
        return None


class Plan(NamedTuple):
    """A whole migration. `changes` are in the order of writing, and empty if the run must stop."""

    clusters: list[ClusterPlan]
    staying: list[Decision]
    other_maps: list[OtherMap]
    scripts: list[Change]
    baseline: Baseline
    changes: list[Change]
    findings: list[Finding]


def plan_repository(repository: Repository, options: Options, child: Child) -> tuple[Survey, Plan]:
    survey = read_files(locate(repository, options))
    plan = plan_migration(survey, child, [plan_cluster(survey, child, c) for c in survey.clusters])
    # Freeing a large run's trees node by node is slow, and nothing frees a cycle before exit.
    kept: list[object] = [survey, plan]
    kept.append(kept)
    return survey, plan


def plan_migration(survey: Survey, child: Child, clusters: list[ClusterPlan]) -> Plan:
    decisions = [decision for each in clusters for decision in each.decisions]
    staying = [decision for decision in decisions if not decision.map_goes]
    findings = [*survey.findings, *(finding for each in clusters for finding in each.findings)]
    rewrites = [each.rewrite for each in clusters if each.rewrite and each.decisions]
    other_maps = [other for each in rewrites for other in template_maps(each.new_resources)]
    other_maps += survey.other_maps()
    scripts: list[Change] = []
    if not (staying or other_maps):
        findings += blockers.computed_allow_lists(survey)
        listing = [each for each in survey.scripts if each.listings and not worst(findings)]
        scripts, faults = attempt_each(partial(_without_key, child), listing)
        findings += faults
    hosts = [each.hosts.change for each in rewrites if each.hosts.change]
    resources = [each.resources for each in rewrites if each.resources]
    baseline = after_migration(survey.baseline, decisions, survey.present())
    found_keys = (option_line(c.cluster.path, "key", key) for c in clusters if (key := c.found_key))
    baseline = with_lines(baseline, [*recorded_options(survey), *found_keys])
    is_clear = not worst(findings)
    snapshot, faults = attempt(_snapshot, survey, clusters, baseline) if is_clear else (None, [])
    findings += faults
    changes = [*(snapshot or ()), *hosts, *survey.baseline.changes(baseline), *resources, *scripts]
    findings += [doubt for each in clusters for doubt in each.doubts if not survey.reads_messages]
    findings += blockers.parking_live_maps(survey, decisions)
    findings += blockers.shared_files(survey, hosts + resources)
    findings += blockers.writes_outside(survey, changes)
    changes = [] if worst(findings) else changes
    return Plan(clusters, staying, other_maps, scripts, baseline, changes, findings)


def _snapshot(survey: Survey, plans: list[ClusterPlan], baseline: Baseline) -> list[Change]:
    """The snapshot of the new files, laid out afresh as --check will lay them out."""
    clusters = []
    for plan in (each for each in plans if each.cluster.options.snapshot):
        assert plan.rewrite
        old = plan.cluster
        ruled = survey.baseline._replace(lines=baseline).resources(RULE, old.path)
        new = read_declarations(plan.rewrite.new_resources.document, ruled)
        options = old.options._replace(key=plan.found_key or old.options.key)
        document = plan.rewrite.new_hosts.document
        clusters.append(read_cluster(new, document, old.finder.around, options, set()))
    return snapshots(survey, clusters, is_migration=True)


def _without_key(child: Child, script: AllowList) -> Change:
    child.call(CODEMOD, "remove_from_allow_list", script.source)
    change = Change(script.source, child.result([script.source.path]))
    prove_allow_list(script, change.after)
    return change


def plan_cluster(survey: Survey, child: Child, cluster: Cluster) -> ClusterPlan:
    decisions = list(map(cluster.decide, cluster.inventory.maps))
    findings = [finding for decision in decisions for finding in decision.findings]
    proof, options, keys = None, cluster.options, cluster.hosts.layout.keys
    keyed = [(keys[each.resource.type], each) for each in decisions if each.fold.gains]
    if survey.schema and keyed and not options.no_wire:
        proof = WireProof(child, survey.schema, options.wire_field, keyed)
    if all(each.map_goes for each in decisions) and any(each.listings for each in survey.scripts):
        child.call(CODEMOD)
    cluster = (proof and attempt(_quoting_for_wire, cluster, proof)[0]) or cluster
    rewrite, faults = attempt(rewrite_cluster, cluster, decisions)
    findings += faults + (rewrite.hosts.blockers if rewrite else [])
    findings += blockers.parking_in_json(cluster, decisions)
    misfits, wire_faults = attempt(list, proof.doubts() if proof else ())
    doubts = [*find_doubts(cluster.hosts, cluster.inventory, decisions), *(misfits or ())]
    trials = list(proof.trials.values()) if proof and not wire_faults else []
    return ClusterPlan(cluster, decisions, rewrite, trials, findings + wire_faults, doubts)


def _quoting_for_wire(cluster: Cluster, proof: WireProof) -> Cluster:
    """The cluster, quoting its numbers where hosts show none and the wire holds only Text."""
    keys = dict(cluster.hosts.layout.keys)
    for type, key in keys.items():
        trial = None if key.conventions.number_quote is not None else proof.trials.get(str(key))
        if isinstance(trial, Trial) and trial.holds_only_text:
            keys[type] = key._replace(conventions=key.conventions._replace(number_quote='"'))
    layout = cluster.hosts.layout._replace(keys=keys)
    return cluster._replace(hosts=cluster.hosts._replace(layout=layout))
