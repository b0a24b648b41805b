"""One cluster's two edits, each proved against a fresh parse of its new text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile, read_hosts
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.cluster.roster import read_roster
from migrate.cluster.value_blocks import BlockReader
from migrate.commands.clusters import Cluster
from migrate.findings import Stop
from migrate.plan.decision import Decision, Outcome
from migrate.progress import Progress
from migrate.proofs.meaning import proof_failure, prove_comments, prove_hosts, prove_resources
from migrate.rewrite.entry_comments import find_entry_comments
from migrate.rewrite.hosts import HostsRewrite, rewrite_hosts
from migrate.rewrite.resources import rewrite_resources
from migrate.text.edits import Change
from migrate.yamltext.parser import parse


class ClusterRewrite(NamedTuple):
    """A cluster's edits, and its two files as they will be."""

    hosts: HostsRewrite
    resources: Change | None
    new_hosts: HostsFile
    new_resources: ResourcesFile


def rewrite_cluster(
    cluster: Cluster, decisions: list[Decision], progress: Progress
) -> ClusterRewrite:
    progress.step = "planning the edits"
    old_resources, old_hosts = new_resources, new_hosts = cluster.resources, cluster.hosts
    entry_comments = find_entry_comments(old_resources, decisions)
    hosts = rewrite_hosts(old_hosts, decisions, entry_comments)
    if hosts.blockers or any(decision.outcome is Outcome.BLOCKED for decision in decisions):
        return ClusterRewrite(hosts, None, new_hosts, new_resources)
    progress.step = "proving the meaning"
    if hosts.change:
        with _rereading(hosts.change):
            layout, document = old_hosts.layout, parse(hosts.change.after)
            roster = read_roster(document, layout.hosts.paths, layout.ignored)
            new_hosts = read_hosts(roster, layout, BlockReader(document, old_resources.types))
    resources = rewrite_resources(old_resources, decisions, entry_comments, new_hosts)
    if resources:
        with _rereading(resources):
            new_resources = read_resources(parse(resources.after), old_resources.paths)
    if any(decision.map_goes for decision in decisions):
        prove_hosts(old_hosts, new_hosts, decisions)
        prove_resources(old_resources, new_resources, decisions)
        prove_comments(
            (old_hosts.document, new_hosts.document),
            (old_resources.document, new_resources.document),
        )
    return ClusterRewrite(hosts, resources, new_hosts, new_resources)


@contextmanager
def _rereading(change: Change) -> Iterator[None]:
    """A fault in the new text is ours, and its position is not in any file that the user has."""
    try:
        yield
    except Stop as stop:
        fault = stop.findings[0]
        raise proof_failure(
            change.before, 0, f"the new text has a fault at {fault.place}: {fault.message}"
        ) from None
