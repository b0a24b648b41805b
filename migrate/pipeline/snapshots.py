"""Deciding which clusters' values go into which snapshot, and which old sections stay."""

import posixpath
from collections.abc import Iterable

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Evidence
from migrate.drift.snapshot import read_snapshot, section_lines, with_migrated_values
from migrate.findings import Stop
from migrate.grouping import grouped
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.survey import Survey
from migrate.pipeline.survey_clusters import hosts_file_is_gone
from migrate.repository.discovery import ClusterPaths
from migrate.text.edits import Change
from migrate.wording import names_listed


def snapshot_updates(survey: Survey) -> list[Change]:
    """The changes that would bring each snapshot up to date with the repository."""
    clusters = _by_snapshot(survey.clusters)
    hosts_paths = [path for paths in survey.found.clusters for path in paths.hosts]
    changes = []
    for path in survey.snapshot_paths():
        snapshot = read_snapshot(survey.repository, path)
        titles = {snapshot.title_of(survey.repository, each) for each in hosts_paths}
        sections = {}
        for title, lines in snapshot.sections.items():
            if title in titles or _keeps_section(survey, snapshot.hosts_path_of(title)):
                sections[title] = lines
        for cluster in clusters.get(path, ()):
            title = snapshot.title_of(survey.repository, cluster.hosts.document.path)
            sections[title] = section_lines(_hosts_with_one_key(cluster))
        changes += snapshot.changes(sections)
    return changes


def snapshots_after_migration(survey: Survey, migrated: list[Cluster]) -> list[Change]:
    """The changes that add a migration's own values to the snapshots, and accept no other drift."""
    before = {cluster.path: cluster.hosts for cluster in survey.clusters}
    changes = []
    for path, clusters in _by_snapshot(migrated).items():
        snapshot = read_snapshot(survey.repository, path)
        if not snapshot.exists and not survey.given.snapshot:
            continue  # A recorded snapshot has been deleted, which is drift too.
        sections = dict(snapshot.sections)
        for cluster in clusters:
            after = _hosts_with_one_key(cluster)
            title = snapshot.title_of(survey.repository, after.document.path)
            if title in sections:
                sections[title] = with_migrated_values(sections[title], before[cluster.path], after)
            else:
                sections[title] = section_lines(after)
        changes += snapshot.changes(sections)
    return changes


def _by_snapshot(clusters: Iterable[Cluster]) -> dict[str, list[Cluster]]:
    return grouped((each.options.snapshot, each) for each in clusters if each.options.snapshot)


def _keeps_section(survey: Survey, hosts_path: str) -> bool:
    """Whether to keep a section that is no cluster's. This run may just be unable to see it."""
    found = survey.found
    if hosts_path.startswith(("../", *found.listing.nested)):
        return True
    if hosts_path in found.listing.absent:
        return True
    if hosts_path in found.listing.excluded and survey.repository.exists(hosts_path):
        return True

    # Dropping the section of a cluster that has lost its hosts file would end its guard.
    owner = _cluster_that_lost(hosts_path, found.clusters)
    if owner and owner.in_scope:
        raise hosts_file_is_gone(survey, owner)
    return owner is not None


def _cluster_that_lost(hosts_path: str, clusters: list[ClusterPaths]) -> ClusterPaths | None:
    """The cluster with no hosts file that this one must have belonged to."""
    without_hosts = [paths for paths in clusters if not paths.hosts]
    for paths in without_hosts:
        if posixpath.dirname(paths.resources) == posixpath.dirname(hosts_path):
            return paths
    return without_hosts[0] if without_hosts == clusters else None


def _hosts_with_one_key(cluster: Cluster) -> HostsFile:
    """The cluster's hosts. Stops if their values could be under either of two keys."""
    keys = cluster.hosts.layout.keys.values()
    in_use = {str(key) for key in keys}
    for key in keys:
        is_from_values = key.shown and key.evidence is Evidence.VALUES
        if is_from_values and not in_use.issuperset(key.rivals):
            names = names_listed([str(key), *key.rivals])
            message = f"hosts hold values under several keys: {names}"
            remedy = "If one is misspelled, correct it. Otherwise name the right one with --key."
            raise Stop.at("no-style", cluster.inventory.source.path, message, remedy)
    return cluster.hosts
