"""One cluster's two edits, each proved against a fresh parse of its new text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple

from migrate.beside import beside
from migrate.cluster.hosts_file import HostsFile, read_hosts
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.cluster.roster import read_roster
from migrate.cluster.value_blocks import BlockReader
from migrate.commands.clusters import Cluster
from migrate.findings import Finding, Stop, attempt
from migrate.plan.decision import Decision, Outcome
from migrate.progress import Progress
from migrate.proofs.meaning import proof_failure, prove_comments, prove_hosts, prove_resources
from migrate.rewrite.entry_comments import find_entry_comments
from migrate.rewrite.hosts import HostsRewrite, rewrite_hosts
from migrate.rewrite.resources import rewrite_resources
from migrate.text.edits import Change
from migrate.yamltext.parser import parse

# Below this many characters, a fork costs more than it saves.
_LARGE = 200_000


class ClusterRewrite(NamedTuple):
    """A cluster's edits, its two files as they will be, and what the meaning proof finds wrong."""

    hosts: HostsRewrite
    resources: Change | None
    new_hosts: Callable[[], HostsFile]
    new_resources: ResourcesFile
    proof_faults: Callable[[], list[Finding]]


def rewrite_cluster(
    cluster: Cluster, decisions: list[Decision], progress: Progress
) -> ClusterRewrite:
    progress.step = "planning the edits"
    entry_comments = find_entry_comments(cluster.resources, decisions)
    hosts = rewrite_hosts(cluster.hosts, decisions, entry_comments)
    new_hosts, new_resources = (
        cache(partial(_reread, cluster.hosts, hosts.change)),
        cluster.resources,
    )
    if hosts.blockers or any(decision.outcome is Outcome.BLOCKED for decision in decisions):
        return ClusterRewrite(hosts, None, new_hosts, new_resources, list)
    progress.step = "proving the meaning"
    moved_to = new_hosts() if entry_comments else None
    resources = rewrite_resources(cluster.resources, decisions, entry_comments, moved_to)
    if not resources:
        return ClusterRewrite(hosts, None, new_hosts, new_resources, list)
    with _rereading(resources):
        new_resources = read_resources(parse(resources.after), cluster.resources.paths)

    def prove() -> None:
        prove_hosts(cluster.hosts, new_hosts(), decisions)
        prove_resources(cluster.resources, new_resources, decisions)
        prove_comments(
            (cluster.hosts.document, new_hosts().document),
            (cluster.resources.document, new_resources.document),
        )

    faults = beside(lambda: attempt(prove)[1], len(cluster.hosts.document.text) > _LARGE)
    return ClusterRewrite(hosts, resources, new_hosts, new_resources, faults)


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
        raise proof_failure(
            change.before, 0, f"the new text has a fault at {fault.place}: {fault.message}"
        ) from None
