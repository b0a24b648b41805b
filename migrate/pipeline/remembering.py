"""What a run leaves for later ones: its options in the baseline, and hosts' values in snapshots."""

import posixpath
from collections.abc import Iterator

from migrate.drift.baseline import Accepted
from migrate.drift.recorded import Scope, told_lines
from migrate.drift.snapshot import Part, snapshot_changes
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.survey import Survey
from migrate.text.edits import Change


def recorded_options(survey: Survey) -> Iterator[Accepted]:
    site, clusters = survey.site, {each.path: each for each in survey.clusters}
    scopes = []
    for paths in (each for each in site.found.clusters if each.in_scope):
        cluster, own = clusters.get(paths.resources), set()
        for name, value in site.given.told:
            if name == "resources":
                is_own = paths.is_named
            elif name == "hosts":
                beside = posixpath.join(posixpath.dirname(paths.resources), "hosts.yaml")
                is_own = paths.hosts == (site.repository.real(value),) != (beside,)
            elif name == "client":
                is_own = bool(cluster and cluster.named_as_clients(value))
            else:
                is_own = bool(cluster and value in cluster.resources.types)
            own |= {(name, value)} if is_own else set()
        scopes.append(Scope(paths.resources, own))
    return told_lines(site.given, scopes, site.found.is_narrowed)


def snapshots(survey: Survey, clusters: list[Cluster], is_migration: bool = False) -> list[Change]:
    """What brings the values of these clusters into their snapshots.

    A migration brings only what it changes, beside the clusters of the survey.
    """
    site, before = survey.site, {each.path: each.hosts for each in survey.clusters}
    parts: dict[str, list[Part]] = {}
    for cluster in clusters:
        path = cluster.options.snapshot
        # A recorded snapshot that has been deleted is drift, which no migration settles.
        if path and (site.given.snapshot or site.repository.exists(path) or not is_migration):
            was = before[cluster.path] if is_migration else None
            parts.setdefault(path, []).append(Part(cluster.with_settled_keys().hosts, was))
    others = [path for each in site.found.clusters for path in each.hosts]
    return [
        change
        for path, own in parts.items()
        for change in snapshot_changes(site.repository, path, own, others)
    ]
