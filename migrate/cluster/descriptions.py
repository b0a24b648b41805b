"""Describing each host by everything that hosts.yaml says of it, so that hosts can be compared.

    defaults: {state: up}
    hosts:
      - {name: cn01, model: epyc, max_jobs: 64, resources: {slots: 8}}
      - {name: head, model: xeon, max_jobs: 0}
    partitions:
      - {name: main, nodes: [cn01]}
    controller: head

    cn01 has the facts `under hosts`, `state: up` and `in group main`.
    head has the facts `under hosts`, `state: up`, `max_jobs: 0` and `named by controller`.

A description leaves out what differs among servers as a matter of course: names, values, prose,
hardware, addresses, and numbers other than zero. Nothing here judges what a fact means.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from migrate import vocabulary
from migrate.cluster.clients import profiles_named, read_profiles
from migrate.cluster.facts import Fact, FieldReader, Statement
from migrate.cluster.groups import group_label, name_of_item, names_in, outside_hosts
from migrate.cluster.host_index import HostIndex
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.ranges import hosts_if_range, split_names
from migrate.cluster.records import Record
from migrate.cluster.roster import Roster
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, follow, last_key

_WILDCARD = re.compile(r"[*?]")


def describe_hosts(file: HostsFile, index: HostIndex) -> dict[str, frozenset[Fact]]:
    """The description of each host that is not a client."""
    fields = FieldReader(file)
    _read_records(file.roster, fields)
    statements = [
        *_sections(file.roster),
        *_groups_named_by_hosts(file.roster),
        *_groups_that_list_hosts(file.roster, index),
        *_Mentions(file.roster, index, fields).find(),
    ]
    statements += fields.statements(index.servers.keys())
    descriptions: dict[str, set[Fact]] = {host: set() for host in index.by_name}
    for fact, hosts in statements:
        for host in hosts:
            descriptions[host].add(fact)
    return {host: frozenset(descriptions[host]) for host in index.servers}


def _read_records(roster: Roster, reader: FieldReader) -> None:
    """Read each host's fields, with those that it inherits from the defaults and its profile."""
    profiles = read_profiles(roster)
    records = [record for section in roster.sections for record in section.records]
    record_nodes = {resolve(record.node) for record in records}
    inherited: dict[str, Node] = {}
    for block in roster.defaults:
        if block not in record_nodes:
            inherited |= _by_written_key(block)
    hosts_of_record = dict(zip(map(id, roster.records), roster.names, strict=True))
    for record in records:
        if id(record) not in hosts_of_record:
            # This is a record called DEFAULT. As in Slurm, it applies to the hosts below it.
            inherited |= _fields_but_name(record)
            continue
        fields = dict(inherited)
        for profile in profiles_named(record.fields, profiles):
            fields |= _by_written_key(profile)
        fields |= _fields_but_name(record)
        reader.read(fields, record.name, hosts_of_record[id(record)])


def _by_written_key(node: Node) -> dict[str, Node]:
    return {key: value for key, (_, value) in mappings.pairs(resolve(node)).items()}


def _fields_but_name(record: Record) -> dict[str, Node]:
    fields = _by_written_key(record.node)
    return {key: node for key, node in fields.items() if plain(key) != record.name_field}


def _sections(roster: Roster) -> Iterator[Statement]:
    facts = {}
    for section in roster.sections:
        facts[section.path] = Fact("under", f"under {_path_in_words(roster, section.path)}")
    for record, hosts in zip(roster.records, roster.names, strict=True):
        yield Statement(facts[record.path], hosts)


def _groups_named_by_hosts(roster: Roster) -> Iterator[Statement]:
    for record, hosts in zip(roster.records, roster.names, strict=True):
        fields = roster.default_fields | record.fields
        for key in vocabulary.GROUP_FIELDS.intersection(fields):
            for group in names_in(fields[key]):
                yield Statement(_in_group(group.lower()), hosts)


def _groups_that_list_hosts(roster: Roster, index: HostIndex) -> Iterator[Statement]:
    by_section: dict[Path, set[str]] = {}
    for record, hosts in zip(roster.records, roster.names, strict=True):
        by_section.setdefault(record.path, set()).update(hosts)
    sections = set(map(frozenset, by_section.values()))
    for group in index.defined.members:
        members = index.members(group).hosts
        # A rack that holds its hosts' records is their section too, and once is enough.
        is_a_section = group in index.defined.enclosing and frozenset(members) in sections
        if not is_a_section:
            yield Statement(_in_group(group), members)


def _in_group(group: str) -> Fact:
    return Fact("in group", f"in group {group}")


def _path_in_words(roster: Roster, path: Path) -> str:
    """A path such as `racks.r1.hosts`. A list's item is shown by its name, else its position."""
    text = ""
    node = roster.document.root
    for step in path:
        node = follow(node, (step,))
        name = step if isinstance(step, str) else group_label((), mappings.peek(node))
        text += f".{name}" if name else f"[{step}]"
    return text.removeprefix(".") or "the top level"


class _Mentions:
    """Finds the hosts that the rest of the file names, in whatever way and under whatever key.

    decommissioned: [cn03, "old*"]                # a list, perhaps of patterns
    controller: head                              # a field
    states: {cn01: up, cn02: drained}             # a table by host
    repairs: [{host: cn02, part: fan}]            # a list of records
    """

    def __init__(self, roster: Roster, index: HostIndex, fields: FieldReader) -> None:
        self._roster = roster
        self._index = index
        self._fields = fields
        # What has been read already: the hosts' records, and then each entry about a host.
        self._done: set[Node | None] = {section.node for section in roster.sections}

    def find(self) -> Iterator[Statement]:
        # Keys named by --ignore-key count too. The tool suggests that option for groups that hold
        # no values, and such a group may still show which hosts are login nodes.
        for path, written in outside_hosts(self._roster, (), self._is_closed):
            node = resolve(written)
            if self._is_closed(path, node):
                continue
            if type(node) is Mapping:
                for key, (_, value) in mappings.pairs(node).items():
                    yield from self._entry(path, node, key, value)
            elif type(node) is Sequence:
                for item in node.children:
                    yield from self._item(path, node, item)
            elif last_key(path):
                for name in names_in(node):
                    yield from self._entry(path, node, name, None)

    def _is_closed(self, path: Path, node: Node) -> bool:
        return last_key(path) in vocabulary.PROSE or resolve(node) in self._done

    def _item(self, path: Path, holder: Node, item: Node) -> Iterator[Statement]:
        name_node = name_of_item(item)
        if name_node is not item:
            yield from self._entry(path, holder, name_node.value, item)
            return
        for name in split_names(item.value.strip("()")):
            yield from self._entry(path, holder, name, None)

    def _entry(self, path: Path, holder: Node, name: str, said: Node | None) -> Iterator[Statement]:
        """One name in the `holder` at `path`, and what is `said` of it there."""
        bare_name = name.lstrip("~!")
        hosts = self._hosts_called(bare_name)
        if not hosts:
            return
        place = _path_in_words(self._roster, path)
        # A group's plain members are covered by `in group`.
        is_member = holder in self._index.defined.member_lists and not _WILDCARD.search(name)
        if bare_name != name:
            yield Statement(Fact("excluded by", f"excluded by {place}"), hosts)
        elif not is_member:
            yield Statement(Fact("named by", f"named by {place}"), hosts)
        if said is not None:
            self._fields.read_entry(place, said, bare_name, hosts)
            # A queue or a group may be called like a host, and its members must still be read.
            if not any(resolve(field).children for field in mappings.peek(said).values()):
                self._done.add(resolve(said))

    def _hosts_called(self, name: str) -> list[str]:
        if wildcard := _WILDCARD.search(name):
            return self._hosts_matching(name.casefold(), name[: wildcard.start()].casefold())
        hosts = []
        for each in hosts_if_range(name):
            hosts += self._index.match(each)
        return hosts

    def _hosts_matching(self, pattern: str, prefix: str) -> list[str]:
        """The hosts of a pattern such as `login*`. Only names with its prefix are tried."""
        names = self._sorted_names
        first = bisect_left(names, prefix, key=str.casefold)
        end = bisect_left(names, prefix + "\U0010ffff", key=str.casefold)
        return [name for name in names[first:end] if fnmatchcase(name.casefold(), pattern)]

    @cached_property
    def _sorted_names(self) -> list[str]:
        return sorted(self._index.by_name, key=str.casefold)
