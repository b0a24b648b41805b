"""Reading the hosts' values by a given layout, and taking the cluster's inventory."""

from collections.abc import Callable, Iterator, Set
from functools import cache
from typing import NamedTuple

from migrate.cluster.clients import Servers
from migrate.cluster.fields import read_value
from migrate.cluster.groups import names_in, outside_hosts, read_groups
from migrate.cluster.layout import Layout
from migrate.cluster.model import Host, Inventory, LiveValue
from migrate.cluster.roster import Roster
from migrate.cluster.styles import MAPPING, ValueBlock
from migrate.cluster.value_blocks import TEMPLATE, BlockReader, hidden_parents
from migrate.findings import Finding, Stop, attempt_each
from migrate.vocabulary import GROUP_FIELDS, INCLUDES, plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Document, Mapping, Node, has_local_tag, is_null, resolve

_ABSENT = Node()


class Column(NamedTuple):
    """What stands under one key. Each record's block is its own, inherited, or the `default`."""

    path: tuple[str, ...]
    blocks: list[ValueBlock | None]
    default: ValueBlock | None

    def has_own_values(self, index: int) -> bool:
        block = self.blocks[index]
        return bool(block and block.values and block is not self.default)


class HostsFile(NamedTuple):
    """A hosts.yaml. `columns` has one for each key of the layout, by its plain path."""

    roster: Roster
    layout: Layout
    reader: BlockReader
    columns: dict[tuple[str, ...], Column]

    @property
    def document(self) -> Document:
        return self.roster.document

    def column_for(self, type: str) -> Column:
        return self.columns[self.layout.keys[type].plain_path]


def read_hosts(roster: Roster, layout: Layout, reader: BlockReader) -> HostsFile:
    paths = dict.fromkeys(key.plain_path for key in layout.keys.values())
    return HostsFile(roster, layout, reader, {p: _column(roster, p, reader) for p in paths})


def _column(roster: Roster, path: tuple[str, ...], reader: BlockReader) -> Column:
    if not path:
        blocks = [_own_fields(record.node, reader) for record in roster.records]
        defaults = [_own_fields(node, reader) for node in roster.defaults]
        return Column(path, blocks, defaults[-1] if defaults else None)
    head, *tail = path

    def block_in(fields: dict[str, Node]) -> ValueBlock | None:
        node = fields.get(head)
        for step in tail:
            if node and type(resolve(node)) is not Mapping and not is_null(node):
                return ValueBlock(node, None, {}, (node, "stand behind something not understood"))
            node = mappings.peek(node).get(step) if node else None
        return reader.read(node) if node else None

    every = [roster.default_fields, *(record.fields for record in roster.records)]
    read, faults = attempt_each(block_in, every)
    if faults:
        raise Stop(*faults)
    default, *blocks = read
    if default:
        # A host may alias the defaults' block, and that is then its own.
        default = default._replace()
        blocks = [b if head in f else default for b, f in zip(blocks, every[1:], strict=True)]
    return Column(path, blocks, default)


def _own_fields(node: Node, reader: BlockReader) -> ValueBlock | None:
    """The values of a host that holds them as fields of its record."""
    if type(resolve(node)) is not Mapping:
        return None
    values = {name: v for name, v in reader.read(node).values.items() if name in reader.declared}
    return ValueBlock(resolve(node), MAPPING, values)


def take_inventory(
    file: HostsFile, resources: Set[str], unsure: Callable[[], list[Finding]]
) -> Inventory:
    """The hosts, with the values that they have for these resources."""
    roster, document = file.roster, file.document
    live: dict[str, dict[str, LiveValue]] = {name: {} for name in resources}
    defaults: dict[str, LiveValue] = {}
    for column in file.columns.values():
        defaults |= _live(document, column.default, resources) if column.default else {}
        for names, block in zip(roster.names, column.blocks, strict=True):
            if block and not resources.isdisjoint(block.values):
                for resource, value in _live(document, block, resources).items():
                    for name in names:
                        if block is not column.default or name not in live[resource]:
                            live[resource][name] = value
    groups = read_groups(roster, file.layout.ignored)
    hosts, faults = _hosts(roster, Servers(roster, groups))
    unread = list(_unread(roster, file.layout.ignored))
    return Inventory(
        hosts, live, defaults, document.source, groups, unread, cache(lambda: unsure() + faults)
    )


def _live(document: Document, block: ValueBlock, resources: Set[str]) -> dict[str, LiveValue]:
    return {
        name: LiveValue(read_value(document, node), node.start)
        for name, node in block.values.items()
        if name in resources
    }


def _hosts(roster: Roster, servers: Servers) -> tuple[list[Host], list[Finding]]:
    """Each host once, and why it is not evident of some that they are servers."""
    hosts: dict[str, Host] = {}
    faults: list[Finding] = []
    for record, names in zip(roster.records, roster.names, strict=True):
        fields = roster.default_fields | record.fields if roster.default_fields else record.fields
        try:
            said = servers.said_of(record)
        except Stop as stop:
            faults += stop.findings
            said = True
        groups = _lower(fields.get("type", _ABSENT).value, fields.get("model", _ABSENT).value)
        if not GROUP_FIELDS.isdisjoint(fields):
            groups += _lower(
                *(n for k in GROUP_FIELDS & fields.keys() for n in names_in(fields[k]))
            )
        for name in names:
            server = servers.by_groups(record, name, groups) if said is None else said
            if other := hosts.get(name):
                hosts[name] = Host(name, server and other.server, other.groups + groups)
            else:
                hosts[name] = Host(name, server, groups)
    return list(hosts.values()), faults


@cache
def _lower(*names: str) -> tuple[str, ...]:
    return tuple(name.lower() for name in names if name)


def _unread(roster: Roster, ignored: Set[str]) -> Iterator[Finding]:
    """A finding for each place that stands for hosts which are not in this file."""
    document = roster.document
    places = [
        node for key, node in mappings.peek(document.root).items() if key in INCLUDES - ignored
    ]
    for section in roster.sections:
        rest = (node for name, node in section.rest.items() if plain(name) not in ignored)
        places += [node for node in rest if node.value and has_local_tag(node)]
        places += hidden_parents(section.node) if section.node else []
    # An include beside a rack or a group is likely another one.
    above = {s.path[:end] for s in roster.sections for end in range(len(s.path) - 1)}
    for path, node in outside_hosts(roster, ignored) if above and "!" in document.text else ():
        if path[:-1] in above and node.value and "include" in (resolve(node).tag or "").lower():
            places.append(node)
    if TEMPLATE.search(document.text):
        places += [record.name_node for record in roster.records if TEMPLATE.search(record.name)]
    remedy = "Write those hosts into this file, or name each host in the map, or use --skip."
    for node in places:
        message = "this stands for hosts that cannot be seen from here"
        yield Finding("layout", document.source.place(node.start), message, remedy)
