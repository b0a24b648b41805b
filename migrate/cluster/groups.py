"""Reading the host groups that hosts.yaml defines, with their members as they are written.

Each of these defines a group called `gpu`:

    hostgroups:                  # a name and a list, in a section of groups
      gpu: [node01, node02]
    partitions:                  # a record with a list of members
      - {name: gpu, nodes: [all, ~node03]}
    racks:                       # a record that holds the hosts' own records
      - name: gpu
        hosts: [{name: node01}, {name: node02}]

`HostIndex.members` turns the written members into hosts.
"""

import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from migrate import vocabulary
from migrate.cluster import ranges
from migrate.cluster.records import name_field
from migrate.cluster.roster import Roster
from migrate.vocabulary import is_host_list
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, last_key, walk


class Groups(NamedTuple):
    """The groups of one file, by name in lower case."""

    members: dict[str, list[str]]  # hosts, ranges, other groups, `all` and `~host`, as written
    fields: dict[str, list[Fields]]  # of each record that defines the group


def read_groups(roster: Roster, ignored: Container[str]) -> Groups:
    groups = Groups(members={}, fields={})
    labels: dict[Path, str] = {}
    records: list[tuple[Path, Fields]] = []
    for path, node in outside_hosts(roster, ignored):
        fields = mappings.peek(node)
        label = labels[path] = _group_label(path, fields)
        if not label:
            continue
        for member_list in _member_lists(path, node, fields):
            groups.members.setdefault(label, []).extend(names_in(member_list))
        if fields:
            records.append((path, fields))
    _add_enclosed_hosts(groups, roster, labels)
    for path, fields in records:
        # A group may list no members, and leave it to its hosts to name it.
        if labels[path] in groups.members or _is_in_group_section(path):
            groups.fields.setdefault(labels[path], []).append(fields)
    return groups


def _member_lists(path: Path, node: Node, fields: Fields) -> list[Node]:
    """The lists of members that this node is or has. Most nodes are no group, and have none."""
    if fields:
        return [fields[key] for key in sorted(vocabulary.MEMBER_LISTS & fields.keys())]
    key = last_key(path)
    if len(path) > 1:
        is_group = bool(key) and _is_in_group_section(path)
    else:
        is_group = key == "clients" or (is_host_list(key) and key not in vocabulary.HOST_LISTS)
    return [node] if is_group else []


def _is_in_group_section(path: Path) -> bool:
    return re.search(vocabulary.GROUP_SECTION, last_key(path[:-1])) is not None


def _add_enclosed_hosts(groups: Groups, roster: Roster, labels: dict[Path, str]) -> None:
    """Make each host a member of whatever its record stands in, such as a rack."""
    enclosing: dict[Path, set[str]] = {}
    for section in roster.sections:
        on_the_way = {labels.get(section.path[: end + 1], "") for end in range(len(section.path))}
        enclosing[section.path] = on_the_way - vocabulary.HOST_LISTS - {""}
        for label in sorted(enclosing[section.path]):
            groups.members.setdefault(label, [])
    for record, hosts in zip(roster.records, roster.names, strict=True):
        for label in enclosing[record.path]:
            groups.members[label] += hosts


def _group_label(path: Path, fields: Fields) -> str:
    """What a group with these fields would be called, in lower case: its name, else its key."""
    for key in vocabulary.GROUP_NAME_FIELDS:
        if key in fields and fields[key].value:
            return fields[key].value.lower()
    if path and isinstance(path[-1], str):
        return path[-1].lower()
    return ""


def groups_named(fields: Fields) -> tuple[str, ...]:
    """A host's type, its model and the groups that it names, in lower case.

    A location may name a type or a model just as it names a group.
    """
    names = [fields[key].value for key in ("type", "model") if key in fields]
    for key in vocabulary.GROUP_FIELDS.intersection(fields):
        names += names_in(fields[key])
    return tuple([name.lower() for name in names if name])


def names_in(written: Node) -> list[str]:
    """The names in a string, in a list of names or records, or in the keys of a mapping."""
    node = resolve(written)
    if type(node) is Mapping:
        return list(mappings.pairs(node))
    items = node.children if type(node) is Sequence else [node]
    names = []
    for item in items:
        name = name_of_item(item)
        if not name.is_null():
            names += ranges.split_names(name.value.strip("()"))
    return names


def name_of_item(item: Node) -> Node:
    """The node that names a list's item: a record's name field, or else the item itself."""
    fields = mappings.peek(item)
    key = name_field(fields, "hosts") if fields else None
    return fields[key] if key else item


def outside_hosts(
    roster: Roster, ignored: Container[str], is_closed: Callable[[Path, Node], bool] | None = None
) -> Iterator[tuple[Path, Node]]:
    """Each node of the file that is not part of a host's record, with its path.

    A collection of hosts is yielded but not entered, and so is any node that `is_closed`.
    """
    host_collections = {section.node for section in roster.sections}

    def stops_at(path: Path, node: Node) -> bool:
        if resolve(node) in host_collections or last_key(path) in ignored:
            return True
        return is_closed is not None and is_closed(path, node)

    starts: list[tuple[Path, Node]] = [((), roster.document.root)]
    for section in roster.sections:
        for name, node in section.rest.items():
            starts.append(((*section.path, name), node))
    for start, root in starts:
        for path, node in walk(root, stops_at, start):
            if last_key(path) not in ignored:
                yield path, node
