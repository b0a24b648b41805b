"""One cluster's plan: its decisions, and two edits, each proved by parsing its new text."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from migrate import progress
from migrate.child import CODEMOD, Child
from migrate.cluster.hosts_file import HostsFile, Key, read_hosts
from migrate.cluster.model import Evidence
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.cluster.roster import read_roster
from migrate.cluster.value_blocks import BlockReader
from migrate.findings import Finding, Stop, attempt
from migrate.layout.value_format import KeyChoice
from migrate.pipeline.blockers import parking
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.survey import Survey
from migrate.plan.decision import Decision, Outcome
from migrate.plan.doubts import find_doubts
from migrate.proofs.meaning import proof_failure, prove_comments, prove_hosts, prove_resources
from migrate.proofs.wire import PendingWireProof, start_wire_proof
from migrate.proofs.wire_values import WireResult
from migrate.rewrite.entry_comments import find_entry_comments
from migrate.rewrite.hosts_edit import HostsRewrite
from migrate.rewrite.line_comments import with_line_comments
from migrate.rewrite.protected_files import find_protection
from migrate.rewrite.resources_edit import ResourcesRewrite
from migrate.text.edits import Change
from migrate.yamltext.nodes import Document
from migrate.yamltext.parser import parse

_File = TypeVar("_File")


class ClusterPlan(NamedTuple):
    """A cluster and its new files. Its `doubts` block unless the builder settles them."""

    cluster: Cluster
    decisions: list[Decision]
    rewrite: HostsRewrite
    new_hosts: HostsFile
    new_resources: ResourcesFile
    resources_change: Change | None = None
    wire: Sequence[WireResult] = ()
    findings: Sequence[Finding] = ()
    doubts: Sequence[Finding] = ()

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


def plan_cluster(survey: Survey, child: Child, cluster: Cluster) -> ClusterPlan:
    decisions = cluster.decisions()
    proof, options = None, cluster.options
    if survey.schema and not options.no_wire:
        proof = start_wire_proof(child, survey.schema, options.wire_field, cluster.hosts, decisions)
    if all(each.map_goes for each in decisions) and any(each.listings for each in survey.scripts):
        child.call(CODEMOD)
    cluster = (proof and attempt(_quoting_for_wire, cluster, proof)[0]) or cluster
    rewrite = HostsRewrite(cluster.hosts, [*cluster.copies, *decisions])
    plan = ClusterPlan(cluster, decisions, rewrite, cluster.hosts, cluster.resources)
    edited, faults = attempt(_with_proved_edits, plan)
    misfits, wire_faults = attempt(list, proof.doubts() if proof else ())
    faults += [*rewrite.blockers.values(), *parking(survey, cluster, decisions), *wire_faults]
    faults += _protections(edited or plan)
    return (edited or plan)._replace(
        wire=list(proof.results.values()) if proof and not wire_faults else [],
        findings=[*(finding for each in decisions for finding in each.findings), *faults],
        doubts=[*find_doubts(cluster.inventory, decisions), *(misfits or ())],
    )


def _protections(plan: ClusterPlan) -> list[Finding]:
    """A finding for each file that the plan would edit, and that must not be edited."""
    files = []
    if any(decision.fold.gains for decision in plan.decisions):
        files.append((plan.cluster.hosts.document, plan.new_hosts.document))
    if any(decision.map_goes for decision in plan.decisions):
        files.append((plan.cluster.resources.document, plan.new_resources.document))
    findings = [find_protection(old, new) for old, new in files]
    return [finding for finding in findings if finding]


def _quoting_for_wire(cluster: Cluster, proof: PendingWireProof) -> Cluster:
    """The cluster, quoting its numbers where hosts show none and the wire holds only Text."""
    keys = dict(cluster.hosts.layout.keys)
    for type, key in keys.items():
        trial = None if key.conventions.number_quote is not None else proof.results.get(str(key))
        if trial and trial.holds_only_text:
            keys[type] = key._replace(conventions=key.conventions._replace(number_quote='"'))
    layout = cluster.hosts.layout._replace(keys=keys)
    return cluster._replace(hosts=cluster.hosts._replace(layout=layout))


def _with_proved_edits(plan: ClusterPlan) -> ClusterPlan:
    resources, hosts = plan.cluster.resources, plan.cluster.hosts
    decisions, rewrite = plan.decisions, plan.rewrite
    progress.step("planning the edits")
    comments = find_entry_comments(resources, decisions)
    rewrite.make(comments)
    if rewrite.blockers or any(decision.outcome is Outcome.BLOCKED for decision in decisions):
        return plan
    progress.step("proving the meaning")
    new_hosts = _reread(rewrite.change, partial(_hosts_as, hosts)) if rewrite.change else hosts
    if rewrite.change and (
        commented := with_line_comments(rewrite.change, new_hosts, decisions, comments)
    ):
        rewrite.change = commented
        new_hosts = _reread(commented, partial(_hosts_as, hosts))
    if not (change := ResourcesRewrite(resources, comments, new_hosts).change(decisions)):
        return plan
    new_resources = _reread(change, partial(read_resources, located=resources.located))
    prove_hosts(hosts, new_hosts, rewrite.decisions)
    prove_resources(resources, new_resources, decisions)
    documents = (hosts.document, new_hosts.document), (resources.document, new_resources.document)
    prove_comments(*documents)
    return plan._replace(new_hosts=new_hosts, new_resources=new_resources, resources_change=change)


def _hosts_as(old: HostsFile, document: Document) -> HostsFile:
    roster = read_roster(document, old.layout.hosts.paths, old.layout.ignored)
    return read_hosts(roster, old.layout, BlockReader(document, old.reader.declared))


def _reread(change: Change, read: Callable[[Document], _File]) -> _File:
    """The new text, parsed afresh. A fault in it is ours, and in no file of the user's."""
    try:
        return read(parse(change.after))
    except Stop as stop:
        fault = stop.findings[0]
        problem = f"the new text has a fault at {fault.place}: {fault.message}"
        raise proof_failure(change.before, 0, problem) from None
