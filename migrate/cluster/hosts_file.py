"""Reading hosts.yaml: the hosts, the key that holds their values, and the values."""

from collections import Counter
from collections.abc import Set
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.fields import count_hosts, read_flag, read_value
from migrate.cluster.model import KEYWORDS, Host, Inventory, LiveValue, Resource
from migrate.cluster.records import Record, Section, read_section
from migrate.cluster.styles import ValueBlock
from migrate.cluster.value_blocks import BareName, read_block
from migrate.findings import Finding, Stop, attempt, attempt_each
from migrate.wording import names_listed, shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Collection, Document, Mapping, Node, Sequence, resolve

USUAL_KEY = "resources"
_ABSENT = Node()
_DEFAULTS = ("defaults", "default")
_PROSE = frozenset(
    {"comment", "comments", "description", "desc", "note", "notes", "remark", "motd"}
)


class HostRecord(NamedTuple):
    """One record of hosts.yaml. `block` is its own, an inherited one or that of the defaults."""

    record: Record
    names: list[str]
    block: ValueBlock | None


class HostsFile(NamedTuple):
    """A hosts.yaml. `key` is as the file spells it; `rival_keys` also give values."""

    document: Document
    section: Section
    records: list[HostRecord]
    key: str
    rival_keys: list[str]
    defaults: dict[str, Node]
    default_block: ValueBlock | None


def read_hosts(document: Document, declared: Set[str], key: str | None) -> HostsFile:
    section = read_section(document, "hosts")
    hosts, defaults = _set_defaults_apart(document, section)
    if not hosts and not section.faults:
        remedy = "List them under `hosts:`, or name the right file with --hosts."
        raise document.source.stop("layout", 0, "this file has no hosts", remedy)
    every = [defaults, *(record.fields for record in hosts)]
    field, *rivals = [key.lower()] if key else _keys_in_use(document, every, declared)
    nodes = dict.fromkeys(resolve(fields[field]) for fields in every if field in fields)
    read, faults = attempt_each(lambda node: read_block(document, node, declared), nodes)
    names, name_faults = attempt(_names, document, hosts)
    if names is None or section.faults or faults:
        raise Stop(*section.faults, *name_faults, *faults)
    blocks = dict(zip(nodes, read, strict=True))
    default_block = blocks[resolve(defaults[field])] if field in defaults else None
    records = [
        HostRecord(r, its, blocks[resolve(r.fields[field])] if field in r.fields else default_block)
        for r, its in zip(hosts, names, strict=True)
    ]
    spelled = _spelling(section, field) or key or field
    return HostsFile(document, section, records, spelled, rivals, defaults, default_block)


def take_inventory(file: HostsFile, mapped: dict[str, Resource]) -> Inventory:
    """The hosts, with the values that they have for these resources."""
    document, resources = file.document, mapped.keys()
    faults: list[Finding] = []
    hosts: list[Host] = []
    live: dict[str, dict[str, LiveValue]] = {name: {} for name in resources}

    def held(block: ValueBlock | None) -> dict[str, LiveValue]:
        values = block.values.items() if block else ()
        return {
            name: LiveValue(read_value(document, value_node), value_node.start)
            for name, value_node in values
            if name in live
        }

    for record, names, block in file.records:
        fields = file.defaults | record.fields if file.defaults else record.fields
        try:
            server = read_flag(document, fields.get("server"), "server", default=True)
        except Stop as stop:
            faults += stop.findings
            server = True
        groups = _groups(fields.get("type", _ABSENT).value, fields.get("model", _ABSENT).value)
        for name in names:
            hosts.append(Host(name, server, groups))
        if block and not resources.isdisjoint(block.values):
            for resource, value in held(block).items():
                live[resource].update(dict.fromkeys(names, value))
    # A `server` that is neither true nor false matters only to a location that covers all servers.
    places = (name for each in mapped.values() for entry in each.entries for name in entry.location)
    if faults and not KEYWORDS.isdisjoint(map(str.lower, places)):
        raise Stop(*faults)
    return Inventory(hosts, live, held(file.default_block), document.source)


@cache
def _groups(*names: str) -> tuple[str, ...]:
    return tuple(name.lower() for name in names if name)


def refuse_rival_keys(file: HostsFile) -> None:
    if file.rival_keys:
        keys = names_listed([file.key, *file.rival_keys])
        raise file.document.source.stop(
            "no-style",
            file.records[0].record.name_node.start,
            f"hosts give values to resources under several keys: {keys}",
            "Name the one that the scheduler reads with --key.",
        )


def _set_defaults_apart(
    document: Document, section: Section
) -> tuple[list[Record], dict[str, Node]]:
    hosts = []
    defaults: dict[str, Node] = {}
    for record in section.records:
        if record.name.lower() in _DEFAULTS:
            defaults |= record.fields
        elif section.key is None and isinstance(record.fields.get("hosts"), Collection):
            message = f"the hosts are nested under {shown(record.name)}"
            remedy = "They must stand under a top-level `hosts:`, or at the top level."
            raise document.source.stop("layout", record.name_node.start, message, remedy)
        else:
            hosts.append(record)
    for name, node in section.rest.items():
        if name.lower() in _DEFAULTS and type(block := resolve(node)) is Mapping:
            defaults |= mappings.fields(document, block)
    return hosts, defaults


def _names(document: Document, hosts: list[Record]) -> list[list[str]]:
    """Each record's hosts. All are counted before any range is expanded."""
    expanded = [[record.name] for record in hosts]
    with_ranges = [i for i, record in enumerate(hosts) if "[" in record.name or "]" in record.name]
    count = len(hosts) - len(with_ranges)
    if count > ranges.MAX_HOSTS:
        count_hosts(document, hosts[-1].name, hosts[-1].name_node.start, count)

    def add_up(index: int) -> None:
        nonlocal count
        for name in ranges.split_names(hosts[index].name):
            count = count_hosts(document, name, hosts[index].name_node.start, count)

    _, faults = attempt_each(add_up, with_ranges)
    for index in () if faults else with_ranges:
        names = ranges.split_names(hosts[index].name)
        expanded[index] = [host for name in names for host in ranges.expand(name)]
    first: dict[str, Record] = {}
    for record, names in zip(hosts, expanded, strict=True):
        for name in names:
            if name in first:
                line = document.source.place(first[name].name_node.start).line
                message = f"the host {shown(name)} stands twice (first on line {line})"
                place = document.source.place(record.name_node.start)
                faults.append(Finding("duplicate", place, message, "Join the two, or rename one."))
                break
            first[name] = record
    if faults:
        raise Stop(*faults)
    return expanded


def _keys_in_use(document: Document, every: list[dict[str, Node]], declared: Set[str]) -> list[str]:
    """The keys under which hosts give values to declared resources, the likeliest first."""
    with_values: Counter[str] = Counter()
    with_names: Counter[str] = Counter()
    candidates = {
        node: key
        for fields in every
        for key, written in fields.items()
        if (not written.value or "=" in written.value) and key not in _PROSE
        for node in [resolve(written)]
    }
    if set(candidates.values()) <= {USUAL_KEY}:
        return [USUAL_KEY]
    for node, key in candidates.items():
        with suppress(Stop):  # not a block at all
            values = read_block(document, node, declared).values
            for name in values.keys() & declared:
                if type(values[name]) is not BareName:
                    with_values[key] += 1
                elif type(node) is Sequence:
                    with_names[key] += 1
        if USUAL_KEY in with_values:
            return [USUAL_KEY]
    if not with_values and (not with_names or any(USUAL_KEY in fields for fields in every)):
        return [USUAL_KEY]
    return [key for key, _ in (with_values or with_names).most_common()]


def _spelling(section: Section, field: str) -> str | None:
    nodes = [record.node for record in section.records if field in record.fields][:1]
    nodes += [node for name, node in section.rest.items() if name.lower() in _DEFAULTS]
    for node in map(resolve, nodes):
        if type(node) is Mapping:
            for name in mappings.pairs(node):
                if name.lower() == field:
                    return name
    return None
