"""Finding the clusters, the build scripts and the schema among the repository's files.

A cluster is a resources.yaml with the hosts.yaml beside it. A build script is a Python file that
defines the allow-list. A file in a test folder counts only if an option names it, and so does an
untracked file if git tracks another of its kind.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from migrate.findings import Stop
from migrate.options import Options
from migrate.repository.files import Repository
from migrate.repository.listing import Listing, list_files, matcher
from migrate.vocabulary import ALLOW_LIST, MAP_WORD, ROOT_STRUCT, TEST_FOLDER
from migrate.wording import listed

YAML = (".yaml", ".yml")

_ROLES = {
    "resources.yaml": "resources",
    "resources.yml": "resources",
    "hosts.yaml": "hosts",
    "hosts.yml": "hosts",
    "controller.capnp": "controller",
}
_MAP_FIELD = rf"""(?im)^[^#\n]*{MAP_WORD}["']?\s*:""".encode()
_ALLOW_LIST_DEFINITION = rf"{ALLOW_LIST}\s*(?:=(?!=)|:[^\n]*=|[|+]=)".encode()
_ROOT_DEFINITION = rf"(?m)^[^#\n]*\bstruct\s+{ROOT_STRUCT}\b".encode()


class ClusterPaths(NamedTuple):
    """The real paths of a cluster's files."""

    resources: str
    hosts: tuple[str, ...]  # every file that could be its hosts file; usually one
    in_scope: bool  # False if --resources names another cluster
    is_named: bool = False  # True if only an option, typed or recorded, leads to it

    def hosts_file(self) -> str:
        """The one hosts file. Stops if there is none, or more than one."""
        if len(self.hosts) == 1:
            return self.hosts[0]
        if self.hosts:
            message = f"both {' and '.join(self.hosts)} could be the hosts file for this file"
        else:
            message = "there is no hosts.yaml beside this file"
        remedy = "Name the hosts file with --hosts, or leave this file out with --exclude."
        raise Stop.at("not-found", self.resources, message, remedy)


class Found(NamedTuple):
    """The files that matter to a run."""

    listing: Listing
    clusters: list[ClusterPaths]
    scripts: list[str]
    schemas: list[str]  # the files that the schema could start at; `read_schema` chooses
    backups: list[str]  # resources files that git does not track, while it tracks another

    @property
    def is_narrowed(self) -> bool:
        """Whether --resources leaves some clusters out."""
        return not all(cluster.in_scope for cluster in self.clusters)


def discover(
    repository: Repository, options: Options, checkout: Listing | None, named: dict[str, str | None]
) -> Found:
    """Find the files. `named` maps each resources file in the baseline to its recorded --hosts."""
    listing = list_files(repository.root, checkout, options.exclude)
    by_kind = _files_by_kind(repository, listing)

    resources_files = _prefer_tracked(by_kind["resources"], listing)
    clusters = _pair_with_hosts(repository, resources_files, by_kind["hosts"])
    for resources, hosts in named.items():
        if repository.exists(resources) and not resources.startswith("../"):
            clusters = _with_named(repository, clusters, resources, hosts)
    clusters = _apply_options(repository, clusters, options)
    if not clusters:
        message = f"found no resources.yaml in {options.repo}"
        remedy = (
            "Run in the repository, give its folder, or name the file with --resources. "
            "Files that git ignores, and those in test folders, are used only when named."
        )
        raise Stop.at("not-found", None, message, remedy)

    in_use = {cluster.resources for cluster in clusters}
    backups = [path for path in by_kind["resources"] if repository.real(path) not in in_use]
    scripts = _find_scripts(repository, listing, by_kind["py"], options.build)
    schemas = _find_schemas(repository, listing, by_kind, options.schema)
    # A submodule may be large, and a check with no --verify can do without the schema.
    if not schemas and (options.verify or options.mode != "check"):
        schemas = _schemas_in_submodules(repository, listing, options.exclude)
    return Found(listing, clusters, scripts, schemas, backups)


def role_of(path: str) -> str | None:
    """`resources`, `hosts` or `controller` for a file with one of the usual names."""
    return _ROLES.get(path.rpartition("/")[2].lower())


def is_for_tests(path: str) -> bool:
    return re.search(TEST_FOLDER, path) is not None


def defines_root(schema: bytes) -> bool:
    """Whether a schema file has `struct ClusterConfig`."""
    return ROOT_STRUCT.encode() in schema and re.search(_ROOT_DEFINITION, schema) is not None


def _defines_allow_list(script: bytes) -> bool:
    return ALLOW_LIST.encode() in script and re.search(_ALLOW_LIST_DEFINITION, script) is not None


def _files_by_kind(repository: Repository, listing: Listing) -> dict[str, list[str]]:
    """The files outside test folders, by their role, or else by their suffix, such as `py`."""
    suffixes = (*YAML, ".py", ".capnp")
    by_kind = defaultdict(list)
    for path in listing.files:
        if not path.lower().endswith(suffixes) or is_for_tests(path):
            continue
        role = role_of(path)
        if role is None:
            by_kind[path.rpartition(".")[2]].append(path)
        elif repository.exists(path):  # git also lists a tracked file that was deleted
            by_kind[role].append(path)
    return by_kind


def _prefer_tracked(paths: list[str], listing: Listing) -> list[str]:
    """The paths that git tracks, or all of them if it tracks none."""
    tracked = [path for path in paths if path not in listing.untracked]
    return tracked or paths


def _real_paths(repository: Repository, paths: Iterable[str]) -> list[str]:
    """The files that these paths lead to, each once."""
    return list(dict.fromkeys(repository.real(path) for path in paths))


def _find_scripts(
    repository: Repository, listing: Listing, python_files: list[str], named: str | None
) -> list[str]:
    if named:
        return [repository.real(named)]
    scripts = [path for path in python_files if _defines_allow_list(repository.peek(path))]
    return _real_paths(repository, _prefer_tracked(scripts, listing))


def _find_schemas(
    repository: Repository, listing: Listing, by_kind: dict[str, list[str]], named: str | None
) -> list[str]:
    """The named file or each controller.capnp, then the other files that define ClusterConfig."""
    first = [named] if named else _prefer_tracked(by_kind["controller"], listing)
    others = by_kind["capnp"]
    if named:
        others = by_kind["controller"] + others
    defining = [path for path in others if defines_root(repository.peek(path))]
    return _real_paths(repository, first + _prefer_tracked(defining, listing))


def _schemas_in_submodules(
    repository: Repository, listing: Listing, exclude: Sequence[str]
) -> list[str]:
    is_excluded = matcher(exclude)
    files = [path for path in listing.nested_files(repository) if not is_excluded(path)]
    by_kind = _files_by_kind(repository, listing._replace(files=files))
    return _find_schemas(repository, listing, by_kind, named=None)


def _pair_with_hosts(
    repository: Repository, resources_files: list[str], hosts_files: list[str]
) -> list[ClusterPaths]:
    """A cluster for each resources file, with the hosts files in the same folder."""
    hosts_by_folder = defaultdict(list)
    for path in hosts_files:
        hosts_by_folder[posixpath.dirname(path)].append(path)
    pairs = []
    for path in resources_files:
        beside = _real_paths(repository, hosts_by_folder[posixpath.dirname(path)])
        pairs.append(ClusterPaths(repository.real(path), tuple(beside), in_scope=True))

    # If site/resources.yaml links to common/resources.yaml, and only site/ has a hosts file,
    # then common/ is no cluster of its own.
    with_hosts = {pair.resources for pair in pairs if pair.hosts}
    clusters = []
    for pair in dict.fromkeys(pairs):
        if pair.hosts or pair.resources not in with_hosts:
            clusters.append(pair)

    # The only resources file and the only hosts file belong together, wherever they are.
    if len(clusters) == 1 and not clusters[0].hosts:
        anywhere = _real_paths(repository, hosts_files)
        if len(anywhere) == 1:
            return [clusters[0]._replace(hosts=tuple(anywhere))]
    return clusters


def _apply_options(
    repository: Repository, clusters: list[ClusterPaths], options: Options
) -> list[ClusterPaths]:
    """The clusters, as --resources and --hosts change them."""
    if options.resources:
        *others, chosen = _with_named(repository, clusters, options.resources, options.hosts)
        return [chosen, *(cluster._replace(in_scope=False) for cluster in others)]
    if options.hosts:
        resources = _resources_for_named_hosts(repository, clusters)
        if resources:
            return _with_named(repository, clusters, resources, options.hosts)
    return clusters


def _resources_for_named_hosts(repository: Repository, clusters: list[ClusterPaths]) -> str | None:
    """The file that --hosts goes with: the only resources file, or the only one with a map."""
    paths = [cluster.resources for cluster in clusters]
    if len(paths) == 1:
        return paths[0]
    with_maps = [path for path in paths if re.search(_MAP_FIELD, repository.peek(path))]
    if len(with_maps) > 1:
        message = f"--hosts could go with any of {listed(with_maps)}"
        raise Stop.at("usage", None, message, "Name one of them with --resources.")
    return with_maps[0] if with_maps else None


def _with_named(
    repository: Repository, clusters: list[ClusterPaths], resources: str, hosts: str | None
) -> list[ClusterPaths]:
    """The clusters with this named one last, in place of what was found for the same file."""
    path = repository.real(resources)
    beside = _hosts_beside(repository, resources)
    replaced = [cluster for cluster in clusters if cluster.resources == path]
    if len(replaced) > 1:
        # Several clusters link to this file. The folder in the name tells which one is meant.
        replaced = [cluster for cluster in replaced if cluster.hosts in (beside, ())]

    if replaced:
        named = replaced[0]._replace(in_scope=True)
    else:
        named = ClusterPaths(path, beside, in_scope=True, is_named=True)
    if hosts:
        named = named._replace(hosts=(repository.real(hosts),))
    kept = [cluster for cluster in clusters if cluster not in replaced]
    return [*kept, named]


def _hosts_beside(repository: Repository, resources: str) -> tuple[str, ...]:
    """The hosts files in a resources file's folder, even those that git ignores."""
    folder = posixpath.dirname(resources)
    try:
        names = sorted(os.listdir(repository.locate(folder)))
    except OSError:
        return ()
    paths = [posixpath.join(folder, name) for name in names if role_of(name) == "hosts"]
    files = [path for path in paths if not os.path.isdir(repository.locate(path))]
    return tuple(_real_paths(repository, files))
