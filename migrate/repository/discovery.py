"""Finding the clusters, the build scripts and the schema among the repository's files."""

import os
import posixpath
import re
from collections import defaultdict
from typing import NamedTuple

from migrate.findings import Stop
from migrate.options import Options
from migrate.repository.files import Repository
from migrate.repository.listing import list_files
from migrate.wording import listed

MAP_FIELD = re.compile(rb"(?im)^[^#\n]*resourcemap")
_TEST_FOLDERS = frozenset({"test", "tests", "fixtures", "testdata"})
_ROLES = {
    "resources.yaml": "resources",
    "resources.yml": "resources",
    "hosts.yaml": "hosts",
    "hosts.yml": "hosts",
    "build.py": "build",
    "controller.capnp": "schema",
}


class ClusterPaths(NamedTuple):
    """A cluster's real paths. `hosts` has every candidate. One not `in_scope` is only counted."""

    resources: str
    hosts: tuple[str, ...]
    in_scope: bool

    def hosts_file(self) -> str:
        if len(self.hosts) == 1:
            return self.hosts[0]
        message = f"both {' and '.join(self.hosts)} stand" if self.hosts else "no hosts.yaml stands"
        remedy = "Name the hosts file with --hosts, or leave this file out with --exclude."
        raise Stop.at("not-found", self.resources, f"{message} beside this file", remedy)


class Found(NamedTuple):
    files: list[str]
    clusters: list[ClusterPaths]
    builds: list[str]
    schemas: list[str]


def discover(repository: Repository, options: Options) -> Found:
    files = list_files(repository, options.exclude)
    by_role: dict[str, list[str]] = defaultdict(list)
    for path in files:
        folder, _, name = path.lower().rpartition("/")
        if (
            name in _ROLES
            and _TEST_FOLDERS.isdisjoint(folder.split("/"))
            and repository.exists(path)
        ):
            by_role[_ROLES[name]].append(path)

    def named_or_found(named: str | None, role: str) -> list[str]:
        return list(dict.fromkeys(map(repository.real, [named] if named else by_role[role])))

    clusters = _clusters(repository, options, by_role["resources"], by_role["hosts"])
    if not clusters:
        message = f"found no resources.yaml in {options.repo}"
        remedy = (
            "Run in the repository, give its folder, or name the file with --resources. "
            "Files that git ignores, and those in test folders, are used only when named."
        )
        raise Stop.at("not-found", None, message, remedy)
    if options.hosts and not options.resources:
        clusters = _with_named_hosts(repository, clusters, options.hosts)
    return Found(
        files,
        clusters,
        named_or_found(options.build, "build"),
        named_or_found(options.schema, "schema"),
    )


def _clusters(
    repository: Repository, options: Options, resources: list[str], hosts: list[str]
) -> list[ClusterPaths]:
    beside: dict[str, dict[str, None]] = defaultdict(dict)
    for path in hosts:
        beside[posixpath.dirname(path)][repository.real(path)] = None
    pairs = [(repository.real(path), tuple(beside[posixpath.dirname(path)])) for path in resources]
    # A link's target with no hosts beside it is the linked cluster's file, not another cluster.
    paired = {path for path, candidates in pairs if candidates}
    pairs = [pair for pair in dict.fromkeys(pairs) if pair[1] or pair[0] not in paired]
    if not options.resources:
        return [ClusterPaths(path, candidates, True) for path, candidates in pairs]
    named = repository.real(options.resources)
    candidates = (
        (repository.real(options.hosts),)
        if options.hosts
        else _hosts_beside(repository, options.resources)
    )
    # With --hosts, the pairing that discovery made for the same file is replaced, not added to.
    folder = posixpath.dirname(options.resources)
    replaced = {(named, candidates), (named, ()), (named, tuple(beside[folder]))}
    others = [ClusterPaths(*pair, in_scope=False) for pair in pairs if pair not in replaced]
    return [ClusterPaths(named, candidates, True), *others]


def _with_named_hosts(
    repository: Repository, clusters: list[ClusterPaths], hosts: str
) -> list[ClusterPaths]:
    """The clusters, with these hosts given to the one that has a map."""
    chosen = [each for each in clusters if MAP_FIELD.search(repository.read_bytes(each.resources))]
    if len(chosen) > 1:
        message = f"--hosts could go with any of {listed([each.resources for each in chosen])}"
        raise Stop.at("usage", None, message, "Name one of them with --resources.")
    named = (repository.real(hosts),)
    return [each._replace(hosts=named) if each in chosen else each for each in clusters]


def _hosts_beside(repository: Repository, resources: str) -> tuple[str, ...]:
    folder = posixpath.dirname(resources)
    try:
        names = sorted(os.listdir(repository.locate(folder)))
    except OSError:
        return ()  # reading the named file will say why
    found = (posixpath.join(folder, name) for name in names if _ROLES.get(name.lower()) == "hosts")
    return tuple(dict.fromkeys(map(repository.real, found)))
