"""Finding the clusters, the build scripts and the schema among the repository's files."""

import os
import posixpath
import re
from collections import defaultdict
from itertools import filterfalse
from typing import NamedTuple

from migrate.findings import Stop
from migrate.options import Options
from migrate.repository.files import Repository
from migrate.repository.listing import Listing, list_files
from migrate.vocabulary import ALLOW_LIST, MAP_WORD, ROOT_STRUCT, TEST_FOLDER
from migrate.wording import listed

_MAP_FIELD = re.compile(rf"""(?im)^[^#\n]*{MAP_WORD}["']?\s*:""".encode())
YAML = (".yaml", ".yml")

_ROLE = re.compile(r"(?i)(?:\A|/)(?:(resources|hosts)\.ya?ml|(controller)\.capnp)\Z")
_DEFINITION = rf"{ALLOW_LIST}\s*(?:=(?!=)|:[^\n]*=|[|+]=)"


class ClusterPaths(NamedTuple):
    """A cluster's real paths. `hosts` has every candidate. One not `in_scope` is only counted.

    One that `is_named` would not be found without an option or its record in the baseline.
    """

    resources: str
    hosts: tuple[str, ...]
    in_scope: bool
    is_named: bool = False

    def hosts_file(self) -> str:
        if len(self.hosts) == 1:
            return self.hosts[0]
        message = f"both {' and '.join(self.hosts)} stand" if self.hosts else "no hosts.yaml stands"
        remedy = "Name the hosts file with --hosts, or leave this file out with --exclude."
        raise Stop.at("not-found", self.resources, f"{message} beside this file", remedy)


class Found(NamedTuple):
    """The files that matter.

    `backups` are the resources files that git does not track, beside one that it does.
    """

    listing: Listing
    clusters: list[ClusterPaths]
    scripts: list[str]
    schemas: list[str]
    backups: list[str]

    @property
    def is_narrowed(self) -> bool:
        return not all(each.in_scope for each in self.clusters)


def discover(
    repository: Repository, options: Options, checkout: Listing | None, named: dict[str, str | None]
) -> Found:
    """The files. `named` has the resources files that the baseline records, with their hosts."""
    listing = list_files(repository.root, checkout, options.exclude)
    suffixed = [path for path in listing.files if path.lower().endswith((*YAML, ".py", ".capnp"))]
    by_role: dict[str | None, list[str]] = defaultdict(list)
    for path in filterfalse(is_for_tests, suffixed):
        if not role_of(path) or repository.exists(path):
            by_role[role_of(path) or path.rpartition(".")[2]].append(path)

    def tracked(found: list[str]) -> list[str]:
        return [path for path in found if path not in listing.untracked] or found

    def named_or_found(named: str | None, found: list[str]) -> list[str]:
        return list(dict.fromkeys(map(repository.real, [named] if named else tracked(found))))

    def holding(ending: str, word: str, pattern: str) -> list[str]:
        read = ((p, repository.peek(p)) for p in by_role[ending])
        return [
            p for p, data in read if word.encode() in data and re.search(pattern.encode(), data)
        ]

    resources = tracked(by_role["resources"])
    clusters = _paired(repository, resources, by_role["hosts"])
    for path, hosts in named.items():
        if repository.exists(path) and not path.startswith("../"):
            clusters = _with_named(repository, clusters, path, hosts)
    if options.resources:
        *others, chosen = _with_named(repository, clusters, options.resources, options.hosts)
        clusters = [chosen, *(each._replace(in_scope=False) for each in others)]
    elif options.hosts:
        mapped = [c.resources for c in clusters if _MAP_FIELD.search(repository.peek(c.resources))]
        if len(mapped) > 1:
            message = f"--hosts could go with any of {listed(mapped)}"
            raise Stop.at("usage", None, message, "Name one of them with --resources.")
        for path in mapped or [each.resources for each in clusters if len(clusters) == 1]:
            clusters = _with_named(repository, clusters, path, options.hosts)
    if not clusters:
        message = f"found no resources.yaml in {options.repo}"
        remedy = (
            "Run in the repository, give its folder, or name the file with --resources. "
            "Files that git ignores, and those in test folders, are used only when named."
        )
        raise Stop.at("not-found", None, message, remedy)

    scripts = [] if options.build else holding("py", ALLOW_LIST, _DEFINITION)
    schemas = by_role["controller"] or holding("capnp", ROOT_STRUCT, rf"struct\s+{ROOT_STRUCT}\b")
    taken = {each.resources for each in clusters}
    backups = [path for path in by_role["resources"] if repository.real(path) not in taken]
    scripts = named_or_found(options.build, scripts)
    return Found(listing, clusters, scripts, named_or_found(options.schema, schemas), backups)


def role_of(path: str) -> str | None:
    found = _ROLE.search(path)
    return (found[1] or found[2]).lower() if found else None


def is_for_tests(path: str) -> bool:
    return re.search(TEST_FOLDER, path) is not None


def _paired(repository: Repository, resources: list[str], hosts: list[str]) -> list[ClusterPaths]:
    beside: dict[str, dict[str, None]] = defaultdict(dict)
    for path in hosts:
        beside[posixpath.dirname(path)][repository.real(path)] = None
    pairs = [(repository.real(path), tuple(beside[posixpath.dirname(path)])) for path in resources]
    # A link's target with no hosts beside it is the linked cluster's file, not another cluster.
    paired = {path for path, candidates in pairs if candidates}
    pairs = [pair for pair in dict.fromkeys(pairs) if pair[1] or pair[0] not in paired]
    if len(pairs) == 1 and not pairs[0][1] and len(only := {*map(repository.real, hosts)}) == 1:
        pairs = [(pairs[0][0], tuple(only))]  # the only two belong together
    return [ClusterPaths(path, candidates, True) for path, candidates in pairs]


def _with_named(
    repository: Repository, clusters: list[ClusterPaths], resources: str, hosts: str | None
) -> list[ClusterPaths]:
    """The clusters, with this one last, in place of what was found for the same file."""
    path, beside = repository.real(resources), _hosts_beside(repository, resources)
    same = [each for each in clusters if each.resources == path]
    same = same if len(same) == 1 else [each for each in same if each.hosts in (beside, ())]
    candidates = (repository.real(hosts),) if hosts else same[0].hosts if same else beside
    named = ClusterPaths(path, candidates, True, not same or same[0].is_named)
    return [*(each for each in clusters if each not in same), named]


def _hosts_beside(repository: Repository, resources: str) -> tuple[str, ...]:
    folder = posixpath.dirname(resources)
    _, _, names = next(os.walk(repository.locate(folder)), (folder, [], []))  # if there is one
    found = (posixpath.join(folder, name) for name in sorted(names) if role_of(name) == "hosts")
    return tuple(dict.fromkeys(map(repository.real, found)))
