"""Telling servers from clients, which submit jobs and run none, by what the file says of them."""

import re
from functools import cache

from migrate import vocabulary
from migrate.cluster import ranges
from migrate.cluster.groups import group_label, names_in, outside_hosts
from migrate.cluster.records import Record
from migrate.cluster.roster import Roster
from migrate.cluster.values import flag
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import NULL_WORDS, Mapping, Node, resolve
from migrate.yamltext.paths import Path, follow

# By a field as written: whether it makes a server, or None if it leaves that open.
Marks = dict[str, bool | None]


@cache
def mark_kind(key: str) -> str | None:
    """Whether a key is a flag for a "server" or a "client", or gives a "role"."""
    found = re.fullmatch(vocabulary.MARK_KEYS, key)
    return found.lastgroup if found else None


def is_client(marks: Marks) -> bool:
    """Whether a mark says so, and none says otherwise."""
    return False in marks.values() and all(mark is False for mark in marks.values())


class MarkReader:
    """Asks a host's own fields and its profile by name, else its groups, else the defaults."""

    def __init__(self, roster: Roster, groups: dict[str, list[str]]) -> None:
        self._roster = roster
        top = mappings.peek(roster.document.root)
        blocks = (mappings.peek(top[key]) for key in vocabulary.TEMPLATE_BLOCKS & top.keys())
        self._profiles = {name: node for block in blocks for name, node in block.items()}
        self._around = cache(self._marks_around)
        self._defaults = _marks(roster.default_fields)
        self._by_group: dict[str, Marks] = {}
        self._by_member: dict[str, Marks] = {}
        for path, node in outside_hosts(roster, ()) if groups else ():
            label, marks = group_label(path, node), _marks(mappings.peek(node))
            if marks and label in groups:
                self._by_group[label] = marks
                for member in groups[label]:
                    for host in ranges.hosts_if_range(member):
                        self._by_member.setdefault(host, {}).update(marks)

    def own(self, record: Record, has_values: bool) -> Marks:
        marks = _marks(record.fields, has_values)
        for node in record.fields.values() if self._profiles and not marks else ():
            if profile := self._profiles.get(plain(node.value)):
                marks |= _marks(mappings.peek(profile), has_values)
        return marks

    def inherited(self, record: Record, host: str, groups: tuple[str, ...]) -> Marks:
        marks = self._around(record.path) or self._by_member.get(host, {})
        for group in groups if self._by_group else ():
            marks = marks | self._by_group.get(group, {})
        return marks or self._defaults

    def _marks_around(self, path: Path) -> Marks:
        root = self._roster.document.root
        outer = (follow(root, path[:depth]) or Node() for depth in reversed(range(1, len(path))))
        return next(filter(None, (_marks(mappings.peek(node)) for node in outer)), {})


def _marks(fields: dict[str, Node], has_values: bool = False) -> Marks:
    marks: Marks = {}
    for key in vocabulary.AROUND_MARKS.intersection(fields):
        fields = mappings.peek(fields[key]) | fields
    for key in filter(mark_kind, fields):
        kind, node = mark_kind(key), fields[key]
        if kind == "role":
            roles = set(map(plain, names_in(node) if type(resolve(node)) is not Mapping else ()))
            # A host may submit and run jobs both, and values are a sign that it does.
            is_clear = roles <= vocabulary.CLIENT_ROLES and not has_values
            if roles & (vocabulary.SERVER_ROLES | vocabulary.CLIENT_ROLES):
                is_server = bool(roles & vocabulary.SERVER_ROLES)
                text = f"{key}: {', '.join(names_in(node))}"
                marks[text] = is_server if is_server or is_clear else None
        elif node.value not in NULL_WORDS:
            said = flag(node.value)
            if kind == "server" or said is not False:
                marks[f"{key}: {node.value}"] = None if said is None else said and kind == "server"
    return marks
