"""What the other YAML files in a cluster's folder say about its resources and hosts.

A queue in queues.yaml may select on a resource that is about to go live, and a name that is no host
may be a group in hostgroups.yaml. Those files are only searched, and never parsed.
"""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from migrate.findings import Finding, Place
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.survey import Survey
from migrate.plan.decide import missing_hosts
from migrate.repository.discovery import YAML, is_for_tests, role_of
from migrate.repository.mentions import Mention, mentions_in
from migrate.wording import option

_ABOUT_UNKNOWN_HOSTS = ("unknown-host", "leftover-host")
_MOST_LINES = 5


def lines_naming(survey: Survey, cluster: Cluster, names: Collection[str]) -> list[Mention]:
    """The lines that have any of these names as a whole word, apart from comments."""
    lines: list[Mention] = []
    if not names:
        return lines
    for path in _other_yaml_files(survey, cluster):
        data = survey.repository.text_to_search(path)
        lower = data.lower()
        present = [name for name in map(str.encode, names) if name.lower() in lower]
        if present:
            lines += mentions_in(path, data, _any_of(present))
    return [line for line in lines if not line.is_prose]


def _any_of(names: Iterable[bytes]) -> bytes:
    return rb"(?i)(?<![\w-])(?:%b)(?![\w-])" % b"|".join(map(re.escape, names))


def _other_yaml_files(survey: Survey, cluster: Cluster) -> Iterator[str]:
    """Those in the folder or below it, but not in a hidden folder, a test or another cluster."""
    folder = _folder_of(cluster.path)
    clusters_files = set()
    for paths in survey.found.clusters:
        clusters_files.update([paths.resources, *paths.hosts])
    folders = {_folder_of(paths.resources) for paths in survey.found.clusters}
    inner_clusters = tuple(each for each in folders if not folder.startswith(each))
    for path in survey.found.listing.files:
        if not (path.startswith(folder) and path.lower().endswith(YAML)):
            continue
        inside = path.removeprefix(folder)
        if inside.startswith(".") or is_for_tests(inside) or path.startswith(inner_clusters):
            continue
        if not role_of(path) and survey.repository.real(path) not in clusters_files:
            yield path


def _folder_of(path: str) -> str:
    """With its closing slash, or empty at the top."""
    return posixpath.join(posixpath.dirname(path), "")


def with_names_found_elsewhere(
    survey: Survey, cluster: Cluster, findings: Sequence[Finding]
) -> list[Finding]:
    """The findings, with other advice where an unknown host may be a group of another file."""
    about_hosts = [each for each in findings if each.code in _ABOUT_UNKNOWN_HOSTS]
    missing = _missing_hosts_by_entry(cluster, {each.resource for each in about_hosts})
    lines = lines_naming(survey, cluster, set().union(*missing.values()))
    if not lines:
        return list(findings)
    revised = {}
    for finding in about_hosts:
        if names := missing.get(finding.place):
            word = re.compile(_any_of(map(str.encode, names)))
            own = [line for line in lines if word.search(line.text.encode())]
            if own:
                revised[finding] = _pointing_to(own, finding)
    return [revised.get(finding, finding) for finding in findings]


def _missing_hosts_by_entry(
    cluster: Cluster, resources: Collection[str | None]
) -> dict[Place | None, list[str]]:
    missing: dict[Place | None, list[str]] = {}
    for resource in cluster.inventory.maps:
        if resource.name in resources:
            for entry in resource.entries:
                if names := missing_hosts(entry, cluster.inventory.index):
                    missing[resource.source.place(entry.offset)] = names
    return missing


def _pointing_to(lines: list[Mention], finding: Finding) -> Finding:
    remedy = (
        "Another file has that name, as shown. If it is a group, write its hosts in this entry. "
        "If it is a host that is gone, remove it from the entry."
    )
    if finding.level:
        remedy += f" Or leave this map alone with `{option('--skip', str(finding.resource))}`."
    return finding._replace(details=tuple(map(str, lines[:_MOST_LINES])), remedy=remedy)
