"""What could set a host apart from the servers: its flags, roles, states, groups and section."""

import re
from collections.abc import Iterator

from migrate import vocabulary
from migrate.cluster.clients import MarkReader, is_client, mark_kind
from migrate.cluster.groups import group_label, groups_named, names_in, outside_hosts
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Traits
from migrate.cluster.ranges import hosts_if_range, stem
from migrate.cluster.records import Record
from migrate.cluster.values import flag
from migrate.vocabulary import plain, says_hardware
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Node
from migrate.yamltext.paths import last_key, walk

# What starts with a digit, an address, or a code such as `a100` that has no word in it.
_NUMBER_OR_ADDRESS = re.compile(r"\A\W?\d|[./@]|\A(?!.*[a-zA-Z]{4}).*\d")


def read_traits(file: HostsFile, groups: dict[str, list[str]]) -> Traits:
    roster, reader = file.roster, MarkReader(file.roster, groups)
    outside = list(outside_hosts(roster, ()))
    with_values = {group_label(path, node) for path, node in outside if _has_values(file, node)}
    with_values.discard("")
    places = {group_label(p, node) for p, node in outside if says_hardware(last_key(p[:-1]))}
    member_of = _memberships(groups)
    # Where every host has values, none needs comparing with another.
    words = None if all(map(file.has_own_values, range(len(roster.records)))) else _Words(file)
    traits = Traits({}, set(), {})
    for index, (record, names) in enumerate(zip(roster.records, roster.names, strict=True)):
        has_values = file.has_own_values(index)
        marks, own = reader.own(record, has_values), dict(words.of(record) if words else ())
        if section := last_key(record.path):
            own[stem(section)] = f"the section {record.path[-1]}"
        fields = (record.fields[key] for key in vocabulary.GROUP_FIELDS & record.fields.keys())
        named = [name.lower() for field in fields for name in names_in(field)]
        refers = {node.value.lower() for node in record.fields.values()}
        for host in names:
            joined = sorted({*named, *member_of.get(host.lower(), ())})
            told = traits.by_host.setdefault(host, {})
            told |= own | {stem(plain(g)): f"the group {g}" for g in joined if g not in places}
            said = marks or reader.inherited(record, host, groups_named(record.fields))
            if len(set(said.values())) > 1 or None in said.values():
                traits.questioned[host] = " and ".join(said)
            elif is_client(said):
                continue
            elif has_values or marks or not with_values.isdisjoint((*joined, *refers)):
                traits.evident.add(host)
            elif clients := [g for g in joined if re.fullmatch(vocabulary.CLIENT_GROUP, plain(g))]:
                traits.questioned[host] = f"the group {clients[0]}"
    return traits


def _has_values(file: HostsFile, node: Node) -> bool:
    """Whether this group or profile has values under a key where hosts do."""
    for path in filter(None, file.columns):
        inside: Node | None = node
        for key in path:
            inside = inside and mappings.peek(inside).get(key)
        if inside and node not in file.roster.defaults and file.reader.peek(inside).values:
            return True
    return False


def _memberships(groups: dict[str, list[str]]) -> dict[str, set[str]]:
    """The groups of each name, also through other groups."""
    member_of: dict[str, set[str]] = {}
    for group in groups:
        reached = [group]
        for each in reached:  # grows as groups are found
            for member in map(str.lower, groups[each]):
                reached += [member] * (member in groups and member not in reached)
                for host in hosts_if_range(member):
                    member_of.setdefault(host, set()).add(group)
    return member_of


class _Words:
    """A record's flags and words. Numbers, addresses, hardware and prose are none."""

    def __init__(self, file: HostsFile) -> None:
        self._declared = file.reader.declared
        self._silent = vocabulary.PROSE | vocabulary.GROUP_FIELDS | file.layout.ignored
        self._heads = {path[0] for path in file.columns if path}
        # Under these keys some host has another number, so a 0 or a 1 is no flag there.
        self._amounts = {
            key
            for record in file.roster.records
            for key, node in record.fields.items()
            if flag(node.value) is None and node.value.isdigit()
        }

    def of(self, record: Record) -> Iterator[tuple[str, str]]:
        for head, field in record.fields.items():
            if head == record.name_field or head in self._heads:
                continue
            for path, node in walk(field, start=(head,)) if not field.value else [((head,), field)]:
                keys = [plain(step) for step in path if isinstance(step, str)]
                if node.value and self._silent.isdisjoint(keys) and self._tells(keys, node):
                    known = flag(node.value)
                    word = stem(node.value.lower()) if known is None else known
                    inner = (step for step in path[1:] if isinstance(step, str))
                    written = mappings.key_of(record.node, head).value, *inner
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
