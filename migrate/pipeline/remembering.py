"""What a run leaves for later ones: its options in the baseline, and hosts' values in snapshots."""

import posixpath
from collections.abc import Iterator, Sequence

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Evidence
from migrate.drift.baseline import Accepted
from migrate.drift.recorded import Scope, told_lines
from migrate.drift.snapshot import Part, snapshot_changes
from migrate.findings import Stop
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.survey import Survey
from migrate.text.edits import Change
from migrate.wording import names_listed


def recorded_options(survey: Survey) -> Iterator[Accepted]:
    clusters = {each.path: each for each in survey.clusters}
    scopes = []
    for paths in (each for each in survey.found.clusters if each.in_scope):
        cluster, own = clusters.get(paths.resources), set()
        for name, value in survey.given.told:
            if name == "resources":
                is_own = paths.is_named
            elif name == "hosts":
                beside = posixpath.join(posixpath.dirname(paths.resources), "hosts.yaml")
                is_own = paths.hosts == (survey.repository.real(value),) != (beside,)
            elif name == "client":
                is_own = bool(cluster and cluster.hosts_named(value))
            else:
                is_own = bool(cluster and value in cluster.resources.types)
            own |= {(name, value)} if is_own else set()
        scopes.append(Scope(paths.resources, own))
    return told_lines(survey.given, scopes, survey.found.is_narrowed)


def snapshots(
    survey: Survey, clusters: Sequence[Cluster], is_migration: bool = False
) -> list[Change]:
    """What brings the values of these clusters into their snapshots.

    A migration brings only what it changes, beside the clusters of the survey.
    """
    before = {each.path: each.hosts for each in survey.clusters}
    parts: dict[str, list[Part]] = {}
    for cluster in clusters:
        path = cluster.options.snapshot
        # A recorded snapshot that has been deleted is drift, which no migration settles.
        if path and (survey.given.snapshot or survey.repository.exists(path) or not is_migration):
            was = before[cluster.path] if is_migration else None
            parts.setdefault(path, []).append(Part(_with_settled_keys(cluster), was))
    others = [path for each in survey.found.clusters for path in each.hosts]
    return [
        change
        for path, own in parts.items()
        for change in snapshot_changes(survey.repository, path, own, others)
    ]


def _with_settled_keys(cluster: Cluster) -> HostsFile:
    """Its hosts, unless their values could be under either of two keys."""
    keys = cluster.hosts.layout.keys.values()
    for key in keys:
        if key.shown and key.evidence is Evidence.VALUES and {*key.rivals} - {*map(str, keys)}:
            message = (
                f"hosts hold values under several keys: {names_listed([str(key), *key.rivals])}"
            )
            remedy = "Name the one that the builder reads with --key."
            raise Stop.at("no-style", cluster.inventory.source.path, message, remedy)
    return cluster.hosts
