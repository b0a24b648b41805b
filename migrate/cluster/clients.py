"""Telling servers from clients, which submit jobs and run none, by what the file says of them."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

from migrate import vocabulary
from migrate.cluster.groups import group_label, groups_named, names_in, outside_hosts, read_groups
from migrate.cluster.host_index import Host, HostIndex
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.ranges import hosts_if_range
from migrate.cluster.records import Record
from migrate.cluster.values import flag
from migrate.grouping import grouped
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import NULL_WORDS, Mapping, resolve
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


def index_hosts(file: HostsFile, clients: Iterable[str]) -> HostIndex:
    """The hosts and groups, of which those that are marked or named as `clients` are no servers."""
    roster, defaults = file.roster, file.roster.default_fields
    each = [Host(groups_named(defaults | r.fields), r.name_node.start) for r in roster.records]
    hosts = {name: each[numbers[-1]] for name, numbers in roster.indexes.items()}
    for name, numbers in roster.repeated.items():
        hosts[name] = hosts[name]._replace(groups=sum((each[n].groups for n in numbers), ()))
    index = HostIndex(hosts, read_groups(roster, file.layout.ignored))
    reader, passed = MarkReader(file, index), index.hosts_in(" ".join(clients))
    for number, (record, names) in enumerate(zip(roster.records, roster.names, strict=True)):
        if own := reader.own(number):
            passed += names * is_client(own)
        else:
            passed += [name for name in names if is_client(reader.inherited(record, name))]
    for name in passed:
        index.servers.pop(name, None)
    return index


class MarkReader:
    """Asks a host's own fields and its profile by name, else its groups, else the defaults."""

    def __init__(self, file: HostsFile, index: HostIndex) -> None:
        self._file = file
        top = mappings.peek(file.document.root)
        blocks = (mappings.peek(top[key]) for key in vocabulary.TEMPLATE_BLOCKS & top.keys())
        self._profiles = {name: node for block in blocks for name, node in block.items()}
        self._around = cache(self._marks_around)
        self._defaults = _marks(file.roster.default_fields)
        self._by_group: dict[str, Marks] = {}
        for path, node in outside_hosts(file.roster, ()) if index.defined else ():
            if (marks := _marks(mappings.peek(node))) and group_label(path, node) in index.defined:
                self._by_group.setdefault(group_label(path, node), {}).update(marks)
        # Whether a mark passes on through a group of groups is for the builder to say.
        members = ((name, group) for group in self._by_group for name in index.defined[group])
        self._listing = grouped((h, group) for name, group in members for h in hosts_if_range(name))

    def own(self, number: int) -> Marks:
        """The marks of the record at this index."""
        fields = self._file.roster.records[number].fields
        has_values = partial(self._file.has_own_values, number)
        marks = _marks(fields, has_values)
        for node in fields.values() if self._profiles and not marks else ():
            if profile := self._profiles.get(plain(node.value)):
                marks |= _marks(mappings.peek(profile), has_values)
        return marks

    def inherited(self, record: Record, host: str) -> Marks:
        marks = self._around(record.path)
        if self._by_group:
            listing = () if marks else self._listing.get(host, ())
            named = groups_named(self._file.roster.default_fields | record.fields)
            for group in (*listing, *named):
                marks = marks | self._by_group.get(group, {})
        return marks or self._defaults

    def _marks_around(self, path: Path) -> Marks:
        root = self._file.document.root
        outer = (follow(root, path[:depth]) for depth in reversed(range(1, len(path))))
        return next(filter(None, (_marks(mappings.peek(node)) for node in outer)), {})


def _marks(fields: mappings.Fields, has_values: Callable[[], bool] = bool) -> Marks:
    marks: Marks = {}
    for key in vocabulary.AROUND_MARKS.intersection(fields):
        fields = mappings.peek(fields[key]) | fields
    for key in filter(mark_kind, fields):
        kind, node = mark_kind(key), fields[key]
        if kind == "role":
            roles = set(map(plain, names_in(node) if type(resolve(node)) is not Mapping else ()))
            # A host may submit and run jobs both, and values are a sign that it does.
            is_clear = roles <= vocabulary.CLIENT_ROLES and not has_values()
            if roles & (vocabulary.SERVER_ROLES | vocabulary.CLIENT_ROLES):
                is_server = bool(roles & vocabulary.SERVER_ROLES)
                text = f"{key}: {', '.join(names_in(node))}"
                marks[text] = is_server if is_server or is_clear else None
        elif node.value not in NULL_WORDS:
            said = flag(node.value)
            if kind == "server" or said is not False:
                marks[f"{key}: {node.value}"] = None if said is None else said and kind == "server"
    return marks
