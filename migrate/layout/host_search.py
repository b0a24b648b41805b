"""Finding where in hosts.yaml the hosts are.

    cluster:
      name: east
      compute:                  # no usual key leads here, but a map names node01
        - name: node01
        - name: node02

Here `find_hosts` gives the path `cluster.compute`, with "the maps" as its evidence.
"""

import re
from functools import cached_property

from migrate import vocabulary
from migrate.cluster.groups import names_in
from migrate.cluster.model import Evidence, Located
from migrate.cluster.records import records_in
from migrate.findings import Stop
from migrate.layout.clues import Clues
from migrate.layout.host_collections import (
    cannot_hold_hosts,
    has_member_list,
    host_collections_in,
    under_host_keys,
)
from migrate.vocabulary import plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Collection, Document, Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, children_of, follow, last_key, matching, walk

USE_HOSTS_AT = "Say where the hosts are with --hosts-at, as in `--hosts-at 'racks.*.machines'`"


def find_hosts(clues: Clues, hosts_at: str | None) -> Located:
    """Try each kind of evidence, strongest first. The first that finds anything decides."""
    if hosts_at:
        return _named_by_option(clues.document, hosts_at)
    search = _HostSearch(clues)
    return (
        search.top_level_hosts_key()
        or search.records_under_host_keys()
        or search.records_that_maps_name()
        or search.only_records_that_look_like_hosts()
        or search.bare_names_that_maps_name()
        or search.bare_names_under_host_keys()
        or search.whole_file()
    )


def _named_by_option(document: Document, hosts_at: str) -> Located:
    paths = matching(document.root, hosts_at)
    if not paths:
        message = f"--hosts-at {shown(hosts_at)} does not match any list or mapping in this file"
        remedy = (
            "Join the keys that lead to the hosts with dots, starting at the top of the file. "
            "Use * for any key or list item, as in `--hosts-at 'racks.*.machines'`."
        )
        raise document.stop("usage", 0, message, remedy)
    return Located(paths, Evidence.OPTION)


class _CollectionsByContent:
    """The file's collections, sorted by what their entries show, whatever their keys are."""

    def __init__(self) -> None:
        self.records_in_maps: list[Path] = []  # a map names one of the records
        self.records_like_hosts: list[Path] = []  # no map does, but a record looks like a host
        self.bare_names_in_maps: list[Path] = []  # a list of bare names, of which a map has one


class _HostSearch:
    """One method for each kind of evidence. Each returns None if its evidence is absent."""

    def __init__(self, clues: Clues) -> None:
        self.clues = clues
        self.root = clues.document.root

    def top_level_hosts_key(self) -> Located | None:
        """`hosts:` at the top of the file. No other collection is then read as hosts."""
        if type(self.root) is not Mapping or "hosts" in self.clues.ignored:
            return None
        keys = self.root.children[::2]
        must_be_unique = [key for key in keys if plain(key.value) in ("hosts", "defaults")]
        mappings.refuse_duplicates(self.clues.document, must_be_unique, any_case=True)
        for key, node in children_of(self.root):
            if plain(str(key)) == "hosts":
                return Located(host_collections_in(self.clues, (key,), node), Evidence.NAME)
        return None

    def records_under_host_keys(self) -> Located | None:
        """Records under keys such as `nodes` or `gpu_hosts`, at any depth.

        A list of bare names elsewhere in the file is taken for a group's members. It counts as
        hosts only if it has the same key and depth as a collection of records.
        """
        places = set()
        for path in self._under_host_keys:
            if records_in(follow(self.root, path)):
                places.add(_depth_and_key(path))
        if not places:
            return None
        paths = [path for path in self._under_host_keys if _depth_and_key(path) in places]
        return Located(paths, Evidence.NAME)

    def records_that_maps_name(self) -> Located | None:
        """Every collection, under any key, with a record that a map names."""
        if not self._by_content.records_in_maps:
            return None
        paths = []
        for path in self._by_content.records_in_maps:
            paths += host_collections_in(self.clues, path, follow(self.root, path))
        return Located(paths, Evidence.MAPS)

    def only_records_that_look_like_hosts(self) -> Located | None:
        """The collection whose records hold values or host names, if there is just one."""
        paths = self._by_content.records_like_hosts
        if len(paths) != 1 or self._has_host_at_top_level():
            return None
        return Located(paths, Evidence.RECORDS)

    def bare_names_that_maps_name(self) -> Located | None:
        """Lists such as `compute: [node01, node02]`, unless one of them is a group's members."""
        paths = self._by_content.bare_names_in_maps
        if not paths or self._has_host_at_top_level():
            return None
        if any(last_key(path) in vocabulary.MEMBER_LISTS for path in paths):
            return None
        return Located(paths, Evidence.MAPS)

    def bare_names_under_host_keys(self) -> Located | None:
        """Lists such as `nodes: [node01]`. A key like `nodes` beats one like `gpu_nodes`."""
        paths = self._under_host_keys
        if not paths:
            return None
        under_usual_keys = [path for path in paths if last_key(path) in vocabulary.HOST_LISTS]
        chosen = under_usual_keys or paths
        lists = [path for path in chosen if not _is_in_a_group(path)]
        # A list such as `nodes: {small: [node01]}` has as good a claim as `nodes: [node01]`.
        rivals = [path for path in set(paths) - set(chosen) if _is_below_usual_key(path)]
        if rivals or not lists:
            raise self._may_be_members(chosen[0])
        return Located(lists, Evidence.NAME)

    def _may_be_members(self, path: Path) -> Stop:
        message = "cannot tell whether this list defines the hosts, or only names a group's members"
        offset = follow(self.root, path).start
        return self.clues.document.stop("layout", offset, message, f"{USE_HOSTS_AT}.")

    def whole_file(self) -> Located:
        """The last resort: the file itself is the list of hosts, or the mapping by name."""
        root = self.root
        if type(root) is Mapping and root.children and not records_in(root, among_others=True):
            message = "cannot find the hosts in this file"
            raise self.clues.document.stop("layout", root.start, message, f"{USE_HOSTS_AT}.")
        return Located(host_collections_in(self.clues, (), root), Evidence.RECORDS)

    @cached_property
    def _under_host_keys(self) -> list[Path]:
        return list(dict.fromkeys(under_host_keys(self.clues, (), self.root)))

    @cached_property
    def _by_content(self) -> _CollectionsByContent:
        return _sort_by_content(self.clues)

    def _has_host_at_top_level(self) -> bool:
        """Whether a top-level entry looks like a host. The whole file may then be the hosts."""
        for name, record in records_in(self.root, among_others=True).items():
            if cannot_hold_hosts(self.clues, (name,), record) or records_in(record):
                continue
            if self.clues.looks_like_host(record):
                return True
        return False


def _depth_and_key(path: Path) -> tuple[int, str]:
    return len(path), last_key(path)


def _keys_of(path: Path) -> list[str]:
    return [plain(step) for step in path if isinstance(step, str)]


def _is_in_a_group(path: Path) -> bool:
    return any(re.search(vocabulary.MEMBERSHIP_SECTION, key) for key in _keys_of(path))


def _is_below_usual_key(path: Path) -> bool:
    return not vocabulary.HOST_LISTS.isdisjoint(_keys_of(path))


def _sort_by_content(clues: Clues) -> _CollectionsByContent:
    found = _CollectionsByContent()

    def is_not_entered(path: Path, node: Node) -> bool:
        was_just_found = path in found.records_in_maps[-1:]
        return was_just_found or _is_about_groups(path) or cannot_hold_hosts(clues, path, node)

    for path, node in walk(clues.document.root, is_not_entered):
        if not isinstance(resolve(node), Collection) or cannot_hold_hosts(clues, path, node):
            continue
        records = _records_without_members(path, node)
        if any(map(clues.is_in_a_map, records)):
            found.records_in_maps.append(path)
        elif type(resolve(node)) is Sequence and not records:
            if any(map(clues.is_in_a_map, names_in(node))):
                found.bare_names_in_maps.append(path)
        elif not path or _is_about_groups(path):
            continue  # Looks alone are not enough for these. `whole_file` covers the top level.
        elif any(map(clues.looks_like_host, records.values())):
            found.records_like_hosts.append(path)
    return found


def _is_about_groups(path: Path) -> bool:
    return "group" in last_key(path)


def _records_without_members(path: Path, node: Node) -> Fields:
    """The collection's records by name, without the groups among them."""
    # At the top of the file, settings such as `version: 2` may be mixed in with the records.
    records = records_in(node, among_others=not path)
    return {name: record for name, record in records.items() if not has_member_list(record)}
