"""The host groups that hosts.yaml defines, and its data outside the hosts' records."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator

from migrate import vocabulary
from migrate.cluster import ranges
from migrate.cluster.records import name_field
from migrate.cluster.roster import Roster
from migrate.vocabulary import is_host_list
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, last_key, walk


def names_in(written: Node) -> list[str]:
    """The names in a string, in a list of names or records, or of a mapping by name."""
    node = resolve(written)
    if type(node) is Mapping:
        return list(mappings.pairs(node))
    names = []
    for item in node.children if type(node) is Sequence else [node]:
        fields = mappings.peek(item)
        named = fields.get(name_field(fields, "hosts") or "", item)
        names += [] if named.is_null() else ranges.split_names(named.value.strip("()"))
    return names


def outside_hosts(
    roster: Roster, ignored: Container[str], is_closed: Callable[[Path, Node], bool] | None = None
) -> Iterator[tuple[Path, Node]]:
    """Each node around the hosts. Collections of hosts are met, and not entered."""
    sections = {section.node for section in roster.sections}

    def stops_at(path: Path, node: Node) -> bool:
        is_hosts = resolve(node) in sections
        return is_hosts or last_key(path) in ignored or bool(is_closed and is_closed(path, node))

    starts: list[tuple[Path, Node]] = [((), roster.document.root)]
    starts += [((*s.path, name), node) for s in roster.sections for name, node in s.rest.items()]
    for start, root in starts:
        for path, node in walk(root, stops_at, start):
            if last_key(path) not in ignored:
                yield path, node


def group_label(path: Path, node: Node) -> str:
    """What a group at this path would be called: its name, else its key, in lower case."""
    fields = mappings.peek(node)
    named = next((fields[key].value for key in vocabulary.GROUP_NAME_FIELDS if key in fields), "")
    return (named or (path[-1] if path and isinstance(path[-1], str) else "")).lower()


def _lists_hosts(path: Path) -> bool:
    """Whether the key is in a section of groups, or at the top and like `gpu_hosts`."""
    key = last_key(path)
    if len(path) > 1:
        return bool(key and re.search(vocabulary.GROUP_SECTION, last_key(path[:-1])))
    return key not in vocabulary.HOST_LISTS and (is_host_list(key) or key == "clients")


def read_groups(roster: Roster, ignored: Container[str]) -> dict[str, list[str]]:
    """Each group's members as written: hosts, ranges and other groups. Names are in lower case."""
    groups: dict[str, list[str]] = defaultdict(list)
    labels: dict[Path, str] = {}
    for path, node in outside_hosts(roster, ignored):
        fields = mappings.peek(node)
        label = labels[path] = group_label(path, node)
        if label and (lists := vocabulary.MEMBER_LISTS & fields.keys()):
            groups[label] += [name for each in sorted(lists) for name in names_in(fields[each])]
        elif not fields and _lists_hosts(path):
            groups[label] += names_in(node)
    for section in roster.sections:
        around = {labels.get(section.path[:end], "") for end in range(1, len(section.path) + 1)}
        for label in around - vocabulary.HOST_LISTS - {""}:
            groups[label] += [record.name for record in section.records]
    return dict(groups)


def groups_named(fields: mappings.Fields) -> tuple[str, ...]:
    """A host's type, its model and the groups that it names, in lower case."""
    names = [fields[key].value for key in ("type", "model") if key in fields]
    for key in vocabulary.GROUP_FIELDS.intersection(fields):
        names += names_in(fields[key])
    return tuple(map(str.lower, filter(None, names)))
