"""Taking a cluster's inventory: its hosts, their groups and the values that they have."""

from collections.abc import Callable, Iterator, Set
from functools import cache, partial

from migrate.cluster.clients import MarkReader, is_client
from migrate.cluster.fields import read_value
from migrate.cluster.groups import groups_named, outside_hosts, read_groups
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Host, Inventory, LiveValue, Resource
from migrate.cluster.roster import Roster
from migrate.cluster.strays import find_strays
from migrate.cluster.traits import read_traits
from migrate.cluster.value_blocks import TEMPLATE, hidden_parents
from migrate.findings import Finding
from migrate.vocabulary import INCLUDES, plain
from migrate.wording import option
from migrate.yamltext import mappings
from migrate.yamltext.nodes import resolve


def take_inventory(
    file: HostsFile, maps: list[Resource], resources: Set[str], unsure: Callable[[], list[Finding]]
) -> Inventory:
    """The hosts, with the values that they have for these resources."""
    roster, document = file.roster, file.document
    live: dict[str, dict[str, LiveValue]] = {name: {} for name in resources}
    defaults: dict[str, LiveValue] = {}
    for column in file.columns.values():
        rows = zip(roster.names, column.blocks, strict=True)
        for names, block in ((None, column.default), *rows):
            for resource in resources & block.values.keys() if block else ():
                assert block
                node = block.values[resource]
                value = LiveValue(read_value(document, node), node.start)
                defaults |= {resource: value} if names is None else {}
                for name in names or ():
                    if block is not column.default or name not in live[resource]:
                        live[resource][name] = value
    groups = read_groups(roster, file.layout.ignored)
    hosts = _hosts(file, MarkReader(roster, groups))
    unread = list(_unread(roster, file.layout.ignored))
    lazy = unsure, cache(partial(read_traits, file, groups)), cache(partial(find_strays, file))
    return Inventory(hosts, live, defaults, document, groups, unread, *lazy, maps)


def _hosts(file: HostsFile, reader: MarkReader) -> list[Host]:
    """Each host once."""
    hosts: dict[str, Host] = {}
    roster = file.roster
    for index, (record, names) in enumerate(zip(roster.records, roster.names, strict=True)):
        fields = roster.default_fields | record.fields if roster.default_fields else record.fields
        marks, groups = reader.own(record, False), groups_named(fields)
        if is_client(marks):
            marks = reader.own(record, file.has_own_values(index))
        offset = record.name_node.start
        for name in names:
            server = not is_client(marks or reader.inherited(record, name, groups))
            if other := hosts.get(name):
                hosts[name] = Host(name, server and other.server, other.groups + groups, offset)
            else:
                hosts[name] = Host(name, server, groups, offset)
    return list(hosts.values())


def _unread(roster: Roster, ignored: Set[str]) -> Iterator[Finding]:
    """A finding for each place that stands for hosts which are not in this file."""
    document = roster.document
    top = mappings.peek(document.root)
    keys = {top[key]: key for key in sorted(INCLUDES - ignored) if key in top}
    places = list(keys)
    for section in roster.sections:
        rest = (node for name, node in section.rest.items() if plain(name) not in ignored)
        places += [node for node in rest if node.value and node.has_local_tag()]
        places += hidden_parents(section.node) if section.node else []
    # An include beside a rack or a group is likely another one.
    above = {s.path[:end] for s in roster.sections for end in range(len(s.path) - 1)}
    for path, node in outside_hosts(roster, ignored) if above and "!" in document.text else ():
        if path[:-1] in above and node.value and "include" in (resolve(node).tag or "").lower():
            places.append(node)
    if TEMPLATE.search(document.text):
        places += [record.name_node for record in roster.records if TEMPLATE.search(record.name)]
    for node in places:
        remedy = "Write those hosts into this file, or name each host in the map, or use --skip."
        if node in keys:
            ignoring = option("--ignore-key", keys[node])
            remedy = f"If it brings no hosts, say so with `{ignoring}`. Otherwise: {remedy}"
        message = "this may stand for hosts that cannot be seen from here"
        yield document.finding("layout", node.start, message, remedy)
