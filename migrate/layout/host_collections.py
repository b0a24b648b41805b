"""Telling a collection of hosts from a collection of racks or groups that hold hosts.

    nodes:                      # the key suggests hosts, but the entries are racks
      rack1:
        hosts:                  # hosts: nodes.rack1.hosts
          - name: node01
      rack2:
        hosts:                  # hosts: nodes.rack2.hosts
          - name: node02

`under_host_keys` finds `nodes` by its name, and `host_collections_in` goes down from there to the
two lists. A collection is a list of records, or a mapping from names to records.
"""

from migrate import vocabulary
from migrate.cluster.groups import names_in
from migrate.cluster.records import has_fields, is_template, name_field, records_in
from migrate.layout.clues import Clues
from migrate.vocabulary import MEMBER_LISTS, is_host_list, plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Collection, Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, children_of, follow, last_key, walk


def cannot_hold_hosts(clues: Clues, path: Path, node: Node) -> bool:
    """Whether this is a block of defaults, queues or templates, or is named by --ignore-key."""
    key = last_key(path)
    if key in vocabulary.NO_HOST_LISTS or key in clues.ignored:
        return True
    return bool(path) and is_template(str(path[-1]), node, top_level=False)


def has_member_list(record: Node) -> bool:
    """Whether the record has a field such as `hosts` or `members`, as a group does."""
    return not MEMBER_LISTS.isdisjoint(mappings.peek(record))


def under_host_keys(clues: Clues, start: Path, root: Node) -> list[Path]:
    """The collections of hosts under keys such as `hosts` or `gpu_nodes`, at any depth.

    `root` is the node to search, and `start` is its path in the file.
    """
    collections: list[Path] = []
    matched: set[Path] = set()

    def is_skipped(path: Path, node: Node) -> bool:
        return path in matched or cannot_hold_hosts(clues, path, node)

    for path, node in walk(root, is_skipped, start):
        if path == start or not isinstance(resolve(node), Collection) or is_skipped(path, node):
            continue
        if _has_host_key(clues, path) and _could_list_hosts(clues, node):
            matched.add(path)
            collections += host_collections_in(clues, path, node)
    return collections


def _has_host_key(clues: Clues, path: Path) -> bool:
    """Whether the last key is like `hosts`. For `items`, the `kind: HostList` beside it tells."""
    key = last_key(path)
    if key != "items":
        return is_host_list(key)
    parent = follow(clues.document.root, path[:-1])
    kind = mappings.peek_at(parent, ["kind"])
    return is_host_list(plain(kind.value))


def _could_list_hosts(clues: Clues, node: Node) -> bool:
    if has_member_list(node):
        return False  # It is one group with a name like `gpu_nodes`. Its members are further down.
    if type(resolve(node)) is Sequence or records_in(node):
        return True
    return _entries_are_collections_of_hosts(clues, node)


def host_collections_in(clues: Clues, path: Path, node: Node) -> list[Path]:
    """The path itself if its entries are hosts, or else the paths of the collections inside it."""
    if _ends_with_a_host_record(node):
        return [path]  # the usual case, told without reading every host
    entries = _entries(clues, path, node)
    if entries and all(_is_group_record(clues, entry) for entry in entries.values()):
        return _member_lists(clues, entries) or [path]
    if not _entries_are_collections_of_hosts(clues, node):
        return [path]
    collections = []
    for entry_path, entry in entries.items():
        collections += host_collections_in(clues, entry_path, entry)
    return collections


def _entries(clues: Clues, path: Path, node: Node) -> dict[Path, Node]:
    """The collection's entries by their paths, without those that cannot hold hosts."""
    entries = {}
    for step, entry in children_of(node):
        entry_path = (*path, step)
        if not cannot_hold_hosts(clues, entry_path, entry):
            entries[entry_path] = entry
    return entries


def _ends_with_a_host_record(written: Node) -> bool:
    """Whether this is a list whose last item has a name and no members."""
    node = resolve(written)
    if type(node) is not Sequence or not node.children:
        return False
    last = node.children[-1]
    return bool(name_field(mappings.peek(last), "hosts")) and not has_member_list(last)


def _is_group_record(clues: Clues, record: Node) -> bool:
    """Whether the record is a rack or a group, such as `{name: rack1, hosts: [node01]}`."""
    fields = mappings.peek(record)
    for key in MEMBER_LISTS.intersection(fields):
        members = fields[key]
        if not isinstance(resolve(members), Collection):
            continue
        if any(name.isdigit() for name in names_in(members)):
            continue  # a host's NUMA nodes, as in `nodes: [0, 1]`
        # A record that has values of its own, and only lists names, may well be a host.
        if records_in(members) or not clues.holds_values(record):
            return True
    return False


def _member_lists(clues: Clues, groups: dict[Path, Node]) -> list[Path]:
    """The collections in which these groups keep their hosts."""
    collections = []
    for path, group in groups.items():
        collections += under_host_keys(clues, path, group)
    # `members` could list anything, so it means hosts only here, directly inside a group.
    for path, group in groups.items():
        for step, members in children_of(group):
            if plain(str(step)) == "members" and isinstance(resolve(members), Collection):
                collections.append((*path, step))
    return collections


def _entries_are_collections_of_hosts(clues: Clues, written: Node) -> bool:
    """Whether the hosts are one level further down, in one of three shapes.

    A list of one-host mappings:   [{node01: {...}}, {node02: {...}}]
    A list for each group:         {gpu: [node01, node02], cpu: [node03]}
    A mapping for each group:      {gpu: {node01: {...}}, cpu: {node03: {...}}}
    """
    node = resolve(written)
    if type(node) is Sequence:
        return bool(node.children) and all(map(_is_one_host_mapping, node.children))
    entries = [resolve(entry) for entry in _entries(clues, (), node).values()]
    if not entries or not all(isinstance(entry, Collection) for entry in entries):
        return False
    if all(type(entry) is Sequence for entry in entries):
        return _are_lists_of_hosts(clues, entries)
    return _are_mappings_of_hosts(clues, entries)


def _is_one_host_mapping(item: Node) -> bool:
    """Whether a list item is like `node01: {...}`: a single key, with fields under it."""
    node = resolve(item)
    if type(node) is not Mapping or len(node.children) != 2:
        return False
    key, value = node.children
    word = plain(key.value)
    if word in vocabulary.HOST_NAME_FIELDS or word in MEMBER_LISTS or key.value == mappings.MERGE:
        return False
    return has_fields(value)


def _are_lists_of_hosts(clues: Clues, lists: list[Node]) -> bool:
    """Tell `gpu: [node01]`, a group with its hosts, from `node01: [gpus=4]`, a host's values."""
    names = [name for each in lists for name in names_in(each)]
    for name in names:
        resource, _, _ = name.partition("=")
        if resource in clues.reader.declared:
            return False
    return any(map(records_in, lists)) or any(map(clues.is_in_a_map, names))


def _are_mappings_of_hosts(clues: Clues, entries: list[Node]) -> bool:
    """Tell `gpu: {node01: {...}}`, a group with its hosts, from `node01: {resources: {...}}`."""
    names: list[str] = []
    records: list[Node] = []
    for entry in entries:
        inside = records_in(entry)
        if not inside:
            return False
        names += inside.keys()
        records += inside.values()
    for name in names:
        if clues.is_in_a_map(name) and name not in clues.reader.declared:
            return True
    return all(map(has_digit, names)) and any(map(clues.holds_values, records))


def has_digit(name: str) -> bool:
    """Whether the name has a digit, as most host names do and few keys do."""
    return any(map(str.isdigit, name))
