"""One cluster's plan: what becomes of each map, and the edits of its two files.

Each edit is proved by parsing its new text and comparing that with the old. The wire proof runs in
the child process meanwhile.
"""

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
from migrate.proofs.failure import proof_failure
from migrate.proofs.meaning import prove_comments, prove_hosts, prove_resources
from migrate.proofs.wire import PendingWireProof, start_wire_proof
from migrate.proofs.wire_values import WireResult
from migrate.rewrite.entry_comments import CommentsByMap, find_entry_comments
from migrate.rewrite.hosts_edit import HostsRewrite, rewrite_hosts
from migrate.rewrite.line_comments import with_line_comments
from migrate.rewrite.make_rules import find_make_rule, is_makefile
from migrate.rewrite.protected_files import find_protection
from migrate.rewrite.resources_edit import rewrite_resources
from migrate.text.edits import Change
from migrate.text.source import Source
from migrate.yamltext.nodes import Document
from migrate.yamltext.parser import parse

_File = TypeVar("_File")


class ClusterPlan(NamedTuple):
    """A cluster and its new files. If a file gets no edit, the new one is the old one."""

    cluster: Cluster
    decisions: list[Decision]
    rewrite: HostsRewrite
    new_hosts: HostsFile
    new_resources: ResourcesFile
    resources_change: Change | None = None
    wire: Sequence[WireResult] = ()
    findings: Sequence[Finding] = ()
    doubts: Sequence[Finding] = ()  # these stop the run too, unless the builder settles them

    @property
    def written_keys(self) -> list[Key]:
        """The key of each resource for which some host gains a value."""
        keys = self.cluster.hosts.layout.keys
        return [keys[decision.resource.type] for decision in self.decisions if decision.fold.gains]

    @property
    def found_key(self) -> str | None:
        """A key that the builder chose, if a later run could not tell it from the hosts' values."""
        for key in self.written_keys:
            if key.evidence is not Evidence.BUILDER:
                continue
            unaided = self.cluster.finder.keys(KeyChoice()).values()
            is_contested = any(each.rivals or each.objection for each in unaided)
            if is_contested or not key.path:
                return str(key)
        return None


def plan_cluster(survey: Survey, child: Child, cluster: Cluster) -> ClusterPlan:
    decisions = cluster.decisions()
    wire_proof = _start_work_in_child(survey, child, cluster, decisions)
    if wire_proof:
        # If the proof fails, it fails again below, and is reported there.
        with_quotes, _ = attempt(_quoting_for_wire, cluster, wire_proof)
        cluster = with_quotes or cluster

    plan = _plan_edits(cluster, decisions)
    findings = []
    for decision in decisions:
        findings += decision.findings
    findings += plan.findings
    findings += parking(survey, cluster, decisions)
    findings += _protections(survey, plan)
    plan = plan._replace(findings=findings, doubts=list(find_doubts(cluster.inventory, decisions)))
    return _with_wire_proof(plan, wire_proof) if wire_proof else plan


def _start_work_in_child(
    survey: Survey, child: Child, cluster: Cluster, decisions: list[Decision]
) -> PendingWireProof | None:
    """Start the wire proof, and the codemod's slow import if build.py may need an edit."""
    options = cluster.options
    wire_proof = None
    if survey.schema and not options.no_wire:
        field = options.wire_field
        wire_proof = start_wire_proof(child, survey.schema, field, cluster.hosts, decisions)
    all_maps_go = all(decision.map_goes for decision in decisions)
    if all_maps_go and any(script.listings for script in survey.scripts):
        child.call(CODEMOD)
    return wire_proof


def _quoting_for_wire(cluster: Cluster, proof: PendingWireProof) -> Cluster:
    """The cluster, set to quote numbers where no host has one and the wire holds only Text."""
    keys = dict(cluster.hosts.layout.keys)
    for type, key in keys.items():
        if key.conventions.number_quote is not None:
            continue  # asking for the result would wait for the child
        result = proof.results.get(str(key))
        if result and result.holds_only_text:
            keys[type] = key._replace(conventions=key.conventions._replace(number_quote='"'))
    layout = cluster.hosts.layout._replace(keys=keys)
    return cluster._replace(hosts=cluster.hosts._replace(layout=layout))


def _with_wire_proof(plan: ClusterPlan, proof: PendingWireProof) -> ClusterPlan:
    try:
        misfits = list(proof.doubts())
    except Stop as stop:
        return plan._replace(findings=[*plan.findings, *stop.findings])
    return plan._replace(wire=list(proof.results.values()), doubts=[*plan.doubts, *misfits])


def _plan_edits(cluster: Cluster, decisions: list[Decision]) -> ClusterPlan:
    """The plan with both edits proved, or else with the findings that stand in their way."""
    progress.step("planning the edits")
    comments = find_entry_comments(cluster.resources, decisions)
    # This runs even if a map is blocked, so that one run names every problem.
    rewrite = rewrite_hosts(cluster.hosts, [*cluster.copies, *decisions], comments)
    plan = ClusterPlan(cluster, decisions, rewrite, cluster.hosts, cluster.resources)
    if rewrite.blockers or any(decision.outcome is Outcome.BLOCKED for decision in decisions):
        return plan._replace(findings=rewrite.blockers)

    progress.step("proving the meaning")
    try:
        plan = _with_new_hosts(plan, comments)
        return _with_new_resources(plan, comments)
    except Stop as stop:
        return plan._replace(findings=stop.findings)


def _with_new_hosts(plan: ClusterPlan, comments: CommentsByMap) -> ClusterPlan:
    change = plan.rewrite.change
    if change is None:
        return plan
    read = partial(_read_hosts_like, plan.cluster.hosts)
    new_hosts = _reread(change, read)
    if commented := with_line_comments(change, new_hosts, plan.decisions, comments):
        change = commented
        new_hosts = _reread(change, read)
    return plan._replace(rewrite=plan.rewrite._replace(change=change), new_hosts=new_hosts)


def _with_new_resources(plan: ClusterPlan, comments: CommentsByMap) -> ClusterPlan:
    """The plan with the edit of resources.yaml, once both edits are proved."""
    cluster = plan.cluster
    change = rewrite_resources(cluster.resources, plan.decisions, comments, plan.new_hosts)
    if change is None:
        return plan
    new_resources = _reread(change, partial(read_resources, located=cluster.resources.located))
    prove_hosts(cluster.hosts, plan.new_hosts, [*cluster.copies, *plan.decisions])
    prove_resources(cluster.resources, new_resources, plan.decisions)
    prove_comments(
        (cluster.hosts.document, plan.new_hosts.document),
        (cluster.resources.document, new_resources.document),
    )
    return plan._replace(new_resources=new_resources, resources_change=change)


def _protections(survey: Survey, plan: ClusterPlan) -> list[Finding]:
    """A finding for each file that the plan would edit, and that must not be edited."""
    edited = []
    if any(decision.fold.gains for decision in plan.decisions):
        edited.append(plan.cluster.hosts.document)
    if any(decision.map_goes for decision in plan.decisions):
        edited.append(plan.cluster.resources.document)
    found = [find_protection(each) or _rule_that_writes(survey, each.path) for each in edited]
    return [finding for finding in found if finding]


def _rule_that_writes(survey: Survey, path: str) -> Finding | None:
    files = survey.found.listing.files
    for makefile in filter(is_makefile, files):
        text = survey.repository.peek(makefile).decode(errors="replace")
        if finding := find_make_rule(Source(makefile, text), path, files):
            return finding
    return None


def _read_hosts_like(old: HostsFile, document: Document) -> HostsFile:
    """Read a new text with the layout of the old file."""
    roster = read_roster(document, old.layout.hosts.paths, old.layout.ignored)
    return read_hosts(roster, old.layout, BlockReader(document, old.reader.declared))


def _reread(change: Change, read: Callable[[Document], _File]) -> _File:
    """The new text, parsed afresh. A fault in it is this tool's, and is reported as such."""
    try:
        return read(parse(change.after))
    except Stop as stop:
        fault = stop.findings[0]
        problem = f"the new text has a fault at {fault.place}: {fault.message}"
        raise proof_failure(change.before, 0, problem) from None
