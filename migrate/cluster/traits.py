"""What could set a host apart from the servers: its flags, roles, states, groups and section."""

import re
from collections.abc import Iterator

from migrate import vocabulary
from migrate.cluster.clients import MarkReader, mark_kind
from migrate.cluster.groups import group_label, names_in, outside_hosts
from migrate.cluster.host_index import HostIndex
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Resource
from migrate.cluster.ranges import hosts_if_range, stem
from migrate.cluster.records import Record
from migrate.cluster.values import flag
from migrate.grouping import grouped
from migrate.vocabulary import plain, says_hardware
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Node
from migrate.yamltext.paths import last_key

# What starts with a digit, an address, or a code such as `a100` that has no word in it.
_NUMBER_OR_ADDRESS = re.compile(r"\A\W?\d|[./@]|\A(?!.*[a-zA-Z]{4}).*\d")


def find_set_apart(file: HostsFile, index: HostIndex, maps: list[Resource]) -> dict[str, str]:
    """The servers that have something which no evident server has, each with what that is.

    A server is evident if it has a value, is marked as one, or is named by a map.
    """
    roster, reader = file.roster, MarkReader(file, index)
    outside = list(outside_hosts(roster, ()))
    with_values = {group_label(p, node) for p, node in outside if _has_values(file, node)} - {""}
    places = {group_label(p, node) for p, node in outside if says_hardware(last_key(p[:-1]))}
    # Where every host has values, none needs comparing with another.
    words = None if all(map(file.has_own_values, range(len(roster.records)))) else _Words(file)
    member_of = grouped(_memberships(index))
    traits: dict[str, dict[str, str]] = {host: {} for host in index.servers}
    evident, questioned = _named(maps, index), {}
    for number, (record, names) in enumerate(zip(roster.records, roster.names, strict=True)):
        marks, own = reader.own(number), dict(words.of(record) if words else ())
        if section := last_key(record.path):
            own[stem(section)] = f"the section {record.path[-1]}"
        fields = (record.fields[key] for key in vocabulary.GROUP_FIELDS & record.fields.keys())
        named = [name.lower() for field in fields for name in names_in(field)]
        refers = {node.value.lower() for node in record.fields.values()}
        for host in traits.keys() & names:
            joined = sorted({*named, *member_of.get(host, ())})
            groups = {stem(plain(g)): f"the group {g}" for g in joined if g not in places}
            traits[host] |= own | groups
            said = marks or reader.inherited(record, host)
            if not all(said.values()):
                questioned[host] = " and ".join(said)
            elif marks or file.has_own_values(number) or with_values & {*joined, *refers}:
                evident.add(host)
            elif clients := [g for g in joined if re.fullmatch(vocabulary.CLIENT_GROUP, plain(g))]:
                questioned[host] = f"the group {clients[0]}"
    usual = set().union(*(traits[host] for host in evident))
    if traits and not evident:  # then only what all have in common is usual
        usual = set.intersection(*map(set, traits.values()))
    odd = {host: [own[key] for key in own if key not in usual] for host, own in traits.items()}
    reasons = {host: own[0] for host, own in odd.items() if own} | questioned
    return {host: reason for host, reason in reasons.items() if host not in evident}


def _named(maps: list[Resource], index: HostIndex) -> set[str]:
    names = {name for each in maps for entry in each.entries for name in entry.location}
    matches = (index.match(host) for name in names for host in index.listed(name))
    return {match[0] for match in matches if len(match) == 1 and match[0] in index.servers}


def _memberships(index: HostIndex) -> Iterator[tuple[str, str]]:
    """Each host with a group that lists it, also through other groups."""
    for group in index.defined:
        reached = [group]
        for member in (name.lower() for each in reached for name in index.defined[each]):
            reached += [member] * (member in index.defined and member not in reached)
            yield from ((host, group) for n in hosts_if_range(member) for host in index.match(n))


def _has_values(file: HostsFile, node: Node) -> bool:
    """Whether this group or profile has values under a key where hosts do."""
    blocks = (mappings.peek_at(node, path) for path in file.columns if path)
    return node not in file.roster.defaults and any(file.reader.peek(b).values for b in blocks)


class _Words:
    """A record's flags and words. Numbers, addresses, hardware and prose are none."""

    def __init__(self, file: HostsFile) -> None:
        self._declared = file.reader.declared
        self._silent, self._heads = file.silent_keys, file.heads
        # Under these keys some host has another number, so a 0 or a 1 is no flag there.
        self._amounts = {
            key
            for record in file.roster.records
            for key, node in record.fields.items()
            if flag(node.value) is None and node.value.isdigit()
        }

    def of(self, record: Record) -> Iterator[tuple[str, str]]:
        for written, node, _ in record.scalars(self._heads):
            keys = list(map(plain, written))
            if self._silent.isdisjoint(keys) and self._tells(keys, node):
                known = flag(node.value)
                word = stem(node.value.lower()) if known is None else known
                yield f"{keys}: {word}", f"{'.'.join(written)}: {node.value}"

    def _tells(self, keys: list[str], node: Node) -> bool:
        text = node.value
        if node.is_null() or text in self._declared or keys[-1] in self._declared:
            return False
        is_role = mark_kind(keys[-1]) == "role"
        if says_hardware(keys[-1]):
            return is_role and text.isalpha()  # as in LSF, `type` may give the architecture
        if is_role or re.search(vocabulary.NOT_IN_SERVICE, keys[-1]):
            return True
        if text in ("0", "1"):
            return keys[-1] not in self._amounts
        return not _NUMBER_OR_ADDRESS.search(text)
