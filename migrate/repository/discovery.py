"""Finding the clusters, the build scripts and the schema among the repository's files."""

import os
import posixpath
import re
from collections import defaultdict
from typing import NamedTuple

from migrate.findings import Stop
from migrate.options import DEFAULT_BASELINE, Options
from migrate.repository.files import Repository
from migrate.repository.listing import Listing, list_files
from migrate.vocabulary import ALLOW_LIST, MAP_WORD
from migrate.wording import listed

MAP_FIELD = re.compile(rf"""(?im)^[^#\n]*{MAP_WORD}["']?\s*:""".encode())
YAML = (".yaml", ".yml")
_TEST_FOLDER = re.compile(r"(?i)(?:\A|/)(?:tests?|fixtures|testdata)/")
_ROLES = {
    "resources.yaml": "resources",
    "resources.yml": "resources",
    "hosts.yaml": "hosts",
    "hosts.yml": "hosts",
    "controller.capnp": "schema",
}
_DEFINITION = re.compile(rf"{ALLOW_LIST}\s*(?:=(?!=)|:[^\n]*=|[|+]=)".encode())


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
    """The files that matter. `yaml` has every YAML file, of whatever name or folder."""

    listing: Listing
    clusters: list[ClusterPaths]
    scripts: list[str]
    schemas: list[str]
    baseline: str
    yaml: list[str]


def discover(repository: Repository, options: Options) -> Found:
    listing = list_files(repository.root, options.exclude)
    by_ending: dict[str, list[str]] = {ending: [] for ending in ("yaml", "yml", "py", "capnp")}
    for path in listing.files:
        if (ending := path.rpartition(".")[2].lower()) in by_ending:
            by_ending[ending].append(path)
    yaml = sorted(by_ending["yaml"] + by_ending["yml"])
    by_role: dict[str, list[str]] = defaultdict(list)
    for path in (*yaml, *by_ending["capnp"]):
        if (role := role_of(path)) and not is_for_tests(path) and repository.exists(path):
            by_role[role].append(path)

    def named_or_found(named: str | None, found: list[str]) -> list[str]:
        return list(dict.fromkeys(map(repository.real, [named] if named else found)))

    def holding(ending: str, word: bytes, pattern: re.Pattern[bytes]) -> list[str]:
        read = ((p, repository.peek(p)) for p in by_ending[ending] if not is_for_tests(p))
        return [path for path, data in read if word in data and pattern.search(data)]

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
    scripts = [] if options.build else holding("py", ALLOW_LIST.encode(), _DEFINITION)
    root_struct = re.compile(rb"struct\s+ClusterConfig\b")
    schemas = by_role["schema"] or holding("capnp", b"ClusterConfig", root_struct)
    # In a subfolder the checkout's baseline counts, unless the subfolder has one of its own.
    is_own = options.baseline != DEFAULT_BASELINE or repository.exists(options.baseline)
    baseline = options.baseline if is_own else listing.top + options.baseline
    scripts, schemas = (
        named_or_found(options.build, scripts),
        named_or_found(options.schema, schemas),
    )
    return Found(listing, clusters, scripts, schemas, baseline, yaml)


def role_of(path: str) -> str | None:
    return _ROLES.get(path.rpartition("/")[2].lower())


def is_for_tests(path: str) -> bool:
    return _TEST_FOLDER.search(path) is not None


def says_map(data: bytes) -> bool:
    lower = data.lower()
    return any(word in lower for word in (b"resourcemap", b"resource_map", b"resource-map"))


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
    if len(pairs) == 1 and not pairs[0][1] and len(only := {*map(repository.real, hosts)}) == 1:
        pairs = [(pairs[0][0], tuple(only))]  # the only two belong together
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
    chosen = [each for each in clusters if MAP_FIELD.search(repository.peek(each.resources))]
    chosen = chosen or clusters[:1] * (len(clusters) == 1)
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
