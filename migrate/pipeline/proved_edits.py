"""One cluster's two edits, each proved against a fresh parse of its new text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from migrate import progress
from migrate.cluster.hosts_file import HostsFile, read_hosts
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.cluster.roster import read_roster
from migrate.cluster.value_blocks import BlockReader
from migrate.findings import Stop
from migrate.pipeline.cluster_reading import Cluster
from migrate.plan.decision import Decision, Outcome
from migrate.proofs.meaning import proof_failure, prove_comments, prove_hosts, prove_resources
from migrate.rewrite.entry_comments import find_entry_comments
from migrate.rewrite.hosts_edit import HostsRewrite, rewrite_hosts
from migrate.rewrite.resources_edit import rewrite_resources
from migrate.text.edits import Change
from migrate.yamltext.parser import parse


class ClusterRewrite(NamedTuple):
    """A cluster's edits, and its two files as they will be."""

    hosts: HostsRewrite
    resources: Change | None
    new_hosts: HostsFile
    new_resources: ResourcesFile


def rewrite_cluster(cluster: Cluster, decisions: list[Decision]) -> ClusterRewrite:
    progress.step("planning the edits")
    entry_comments = find_entry_comments(cluster.resources, decisions)
    gaining = [*cluster.copies, *decisions]
    hosts = rewrite_hosts(cluster.hosts, gaining, entry_comments)
    hosts.given_profile.extend(host for each in cluster.copies for host in each.fold.gains)
    unedited = ClusterRewrite(hosts, None, cluster.hosts, cluster.resources)
    if hosts.blockers or any(decision.outcome is Outcome.BLOCKED for decision in decisions):
        return unedited

    progress.step("proving the meaning")
    new_hosts = _reread(cluster.hosts, hosts.change)
    resources = rewrite_resources(cluster.resources, decisions, entry_comments, new_hosts)
    if not resources:
        return unedited
    with _rereading(resources):
        new_resources = read_resources(parse(resources.after), cluster.resources.located)
    prove_hosts(cluster.hosts, new_hosts, gaining)
    prove_resources(cluster.resources, new_resources, decisions)
    prove_comments(
        (cluster.hosts.document, new_hosts.document),
        (cluster.resources.document, new_resources.document),
    )
    return ClusterRewrite(hosts, resources, new_hosts, new_resources)


def _reread(old: HostsFile, change: Change | None) -> HostsFile:
    """The new text, parsed afresh and read by the same layout."""
    if change is None:
        return old
    with _rereading(change):
        document, layout = parse(change.after), old.layout
        roster = read_roster(document, layout.hosts.paths, layout.ignored)
        return read_hosts(roster, layout, BlockReader(document, old.reader.declared))


@contextmanager
def _rereading(change: Change) -> Iterator[None]:
    """Take a fault in the new text for a failed proof: it is ours, and in no file of the user's."""
    try:
        yield
    except Stop as stop:
        fault = stop.findings[0]
        problem = f"the new text has a fault at {fault.place}: {fault.message}"
        raise proof_failure(change.before, 0, problem) from None
