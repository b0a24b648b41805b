"""What a run leaves for later ones: its options in the baseline, and hosts' values in snapshots."""

import posixpath
from collections.abc import Iterator, Sequence
from itertools import chain

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Evidence
from migrate.drift.baseline import Accepted
from migrate.drift.recorded import FOR_EVERY_CLUSTER, option_line
from migrate.drift.snapshot import Part, snapshot_changes
from migrate.findings import Stop
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.survey import Survey
from migrate.text.edits import Change
from migrate.wording import names_listed


def recorded_options(survey: Survey) -> Iterator[Accepted]:
    """A line for each typed option, and each cluster that it applied to."""
    clusters = {each.path: each for each in survey.clusters}
    for name, value in survey.given.told:
        if name == "exclude" or (name in FOR_EVERY_CLUSTER and not survey.found.is_narrowed):
            yield option_line("", name, value)
            continue
        for paths in survey.found.clusters:
            cluster = clusters.get(paths.resources)
            beside = posixpath.join(posixpath.dirname(paths.resources), "hosts.yaml")
            applies = {
                "resources": paths.is_named,
                "hosts": paths.hosts == (survey.repository.real(value),) != (beside,),
                "client": name == "client" and cluster and cluster.inventory.index.hosts_in(value),
                "per_host": cluster and value in cluster.resources.types,
            }
            if paths.in_scope and applies.get(name, True):
                yield option_line(paths.resources, name, value)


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
            parts.setdefault(path, []).append((_with_settled_keys(cluster), was))
    changes = (snapshot_changes(survey.repository, path, own) for path, own in parts.items())
    return list(chain.from_iterable(changes))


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
