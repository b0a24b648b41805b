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

from collections.abc import Iterator
from typing import NamedTuple

from migrate import vocabulary
from migrate.cluster.clients import profiles_named, read_profiles
from migrate.cluster.facts import Fact, FieldReader, Statement
from migrate.cluster.groups import group_label, name_of_item, names_in, outside_hosts
from migrate.cluster.host_index import HostIndex
from migrate.cluster.host_references import HostReferences, words_in
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.records import Record
from migrate.cluster.roster import Roster
from migrate.vocabulary import plain, says_hardware
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, follow, last_key


def describe_hosts(file: HostsFile, index: HostIndex) -> dict[str, frozenset[Fact]]:
    """The description of each host that is not a client."""
    fields = FieldReader(file)
    references = HostReferences(file.roster, index)
    _read_records(file.roster, fields)
    statements = [
        *_sections(file.roster),
        *_tags(file.roster),
        *_groups_named_by_hosts(file.roster),
        *_groups_that_list_hosts(file.roster, index),
        *_named_by_other_hosts(file.roster, references),
        *_MentionSearch(file.roster, index, references, fields).find(),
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


def _tags(roster: Roster) -> Iterator[Statement]:
    """A record's own tag, as in `- !login {name: door}`."""
    for record, hosts in zip(roster.records, roster.names, strict=True):
        node = resolve(record.node)
        if node.tag and node.has_local_tag():
            yield Statement(Fact("tagged", f"tagged {node.tag}"), hosts)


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


def _named_by_other_hosts(roster: Roster, references: HostReferences) -> Iterator[Statement]:
    """A host may be set apart only by the others' fields, as `head` is by `master: head`."""
    holders: dict[tuple[str, str], set[str]] = {}  # by key and word
    for record, hosts in zip(roster.records, roster.names, strict=True):
        for key, node in _fields_but_name(record).items():
            if not _may_name_a_host(plain(key)):
                continue
            for word in _own_words(resolve(node)):
                holders.setdefault((key, word), set()).update(hosts)
    for (key, word), hosts_with_word in holders.items():
        named = references.hosts_of(word)
        if not hosts_with_word.issubset(named):
            yield Statement(Fact("named by", f"named by another host's {key}"), named)


def _may_name_a_host(key: str) -> bool:
    is_left_out = key in vocabulary.PROSE or key in vocabulary.DESCRIPTIVE_FIELDS
    return not is_left_out and not says_hardware(key)


def _own_words(field: Node) -> list[str]:
    """The words of a scalar, or of a list of scalars."""
    if type(field) is Sequence:
        return [word for item in field.children for word in words_in(item)]
    return words_in(field)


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


class _Mention(NamedTuple):
    """A word outside the hosts' records, which may be or contain a name, a range or a pattern."""

    name: str
    step: str | int | None = None  # the key or position of an entry about it, if it has one


def _mentions_in(path: Path, node: Node) -> Iterator[_Mention]:
    """A mapping's keys, a list's items or the names of its records, or a field's words."""
    if type(node) is Mapping:
        for key in mappings.pairs(node):
            yield _Mention(key, step=key)
    elif type(node) is Sequence:
        for position, item in enumerate(node.children):
            name_node = name_of_item(item)
            step = None if name_node is item else position
            for name in words_in(name_node):
                yield _Mention(name, step)
    elif last_key(path):
        yield from map(_Mention, words_in(node))


def _is_prose(path: Path, _: Node) -> bool:
    return last_key(path) in vocabulary.PROSE


class _MentionSearch:
    """Finds the hosts that the rest of the file names, in whatever way and under whatever key.

    decommissioned: [cn03, "old*"]                # a list, perhaps of patterns
    controller: head:6817                         # a field, perhaps an address
    states: {cn01: up, cn02: drained}             # a table by host
    repairs: [{host: cn02, part: fan}]            # a list of records
    """

    def __init__(
        self, roster: Roster, index: HostIndex, references: HostReferences, fields: FieldReader
    ) -> None:
        self._roster = roster
        self._index = index
        self._references = references
        self._fields = fields
        self._sections = {section.node for section in roster.sections}
        self._subjects: dict[Path, set[str]] = {}  # the hosts that each entry of a table is about

    def find(self) -> Iterator[Statement]:
        # Keys named by --ignore-key count too. The tool suggests that option for groups that hold
        # no values, and such a group may still show which hosts are login nodes.
        for path, written in outside_hosts(self._roster, (), _is_prose):
            node = resolve(written)
            if _is_prose(path, node) or node in self._sections:
                continue
            for mention in _mentions_in(path, node):
                if hosts := self._hosts_of(mention, path):
                    yield from self._statements(mention, hosts, path, node)

    def _hosts_of(self, mention: _Mention, path: Path) -> list[str]:
        hosts = self._references.hosts_of(mention.name.lstrip("~!"), last_key(path))
        # An entry about a host may repeat its name, and that says nothing more.
        for depth in range(1, len(path) + 1):
            if subjects := self._subjects.get(path[:depth]):
                hosts = [host for host in hosts if host not in subjects]
        return hosts

    def _statements(
        self, mention: _Mention, hosts: list[str], path: Path, holder: Node
    ) -> Iterator[Statement]:
        place = _path_in_words(self._roster, path)
        is_member_list = holder in self._index.defined.member_lists
        is_in_group = is_member_list and self._references.hosts_called(mention.name)
        if mention.name.startswith(("~", "!")):
            yield Statement(Fact("excluded by", f"excluded by {place}"), hosts)
        elif not is_in_group:
            yield Statement(Fact("named by", f"named by {place}"), hosts)
        if mention.step is not None:
            self._subjects[(*path, mention.step)] = set(hosts)
            self._fields.read_entry(place, follow(holder, (mention.step,)), mention.name, hosts)
