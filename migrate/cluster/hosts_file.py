"""Reading hosts.yaml: the hosts, the key that holds their values, and the values."""

from collections import Counter
from collections.abc import Set
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.cells import count_hosts, read_flag, read_value
from migrate.cluster.holders import BareName, read_holder
from migrate.cluster.model import KEYWORDS, Held, Host, Inventory, Resource
from migrate.cluster.records import Record, Section, read_section
from migrate.cluster.styles import Holder
from migrate.findings import Finding, Stop, collecting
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
    """One record of hosts.yaml. `holder` is its own, an inherited one or that of the defaults."""

    record: Record
    names: list[str]
    holder: Holder | None


class HostsFile(NamedTuple):
    """`key` is as the file spells it. `rival_keys` also give values, so the choice is in doubt."""

    document: Document
    section: Section
    records: list[HostRecord]
    key: str
    rival_keys: list[str]
    defaults: dict[str, Node]
    default_holder: Holder | None


def read_hosts(document: Document, declared: Set[str], key: str | None) -> HostsFile:
    faults: list[Finding] = []
    section = read_section(document, "hosts", faults)
    hosts, defaults = _set_defaults_apart(document, section)
    if not hosts and not faults:
        remedy = "List them under `hosts:`, or name the right file with --hosts."
        raise document.source.stop("layout", 0, "this file has no hosts", remedy)
    every = [defaults, *(record.fields for record in hosts)]
    field, *rivals = [key.lower()] if key else _keys_in_use(document, every, declared)
    holders: dict[Node, Holder | None] = {}

    def holder_of(fields: dict[str, Node]) -> Holder | None:
        node = resolve(fields[field])
        if node not in holders:
            try:
                holders[node] = read_holder(document, node, declared)
            except Stop as stop:
                holders[node] = None
                faults.extend(stop.findings)
        return holders[node]

    default_holder = holder_of(defaults) if field in defaults else None
    records = [
        HostRecord(
            record, names, holder_of(record.fields) if field in record.fields else default_holder
        )
        for record, names in zip(hosts, _names(document, hosts, faults), strict=True)
    ]
    if faults:
        raise Stop(*faults)
    spelled = _spelling(section, field) or key or field
    return HostsFile(document, section, records, spelled, rivals, defaults, default_holder)


def take_inventory(file: HostsFile, mapped: dict[str, Resource]) -> Inventory:
    """The hosts, with the values that they have for these resources."""
    document, resources = file.document, mapped.keys()
    faults: list[Finding] = []
    hosts: list[Host] = []
    live: dict[str, dict[str, Held]] = {name: {} for name in resources}

    def held(holder: Holder | None) -> dict[str, Held]:
        cells = holder.cells.items() if holder else ()
        return {
            name: Held(read_value(document, cell), cell.start)
            for name, cell in cells
            if name in live
        }

    for record, names, holder in file.records:
        fields = file.defaults | record.fields if file.defaults else record.fields
        try:
            server = read_flag(document, fields.get("server"), "server", default=True)
        except Stop as stop:
            faults += stop.findings
            server = True
        groups = _groups(fields.get("type", _ABSENT).value, fields.get("model", _ABSENT).value)
        for name in names:
            hosts.append(Host(name, server, groups))
        if holder and not resources.isdisjoint(holder.cells):
            for resource, value in held(holder).items():
                live[resource].update(dict.fromkeys(names, value))
    # A `server` that is neither true nor false matters only to a location that covers all servers.
    places = (name for each in mapped.values() for entry in each.entries for name in entry.location)
    if faults and not KEYWORDS.isdisjoint(map(str.lower, places)):
        raise Stop(*faults)
    return Inventory(hosts, live, held(file.default_holder), document.source)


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


def _names(document: Document, hosts: list[Record], faults: list[Finding]) -> list[list[str]]:
    """Each record's hosts. All are counted before any range is expanded."""
    expanded = [[record.name] for record in hosts]
    with_ranges = [i for i, record in enumerate(hosts) if "[" in record.name or "]" in record.name]
    count = len(hosts) - len(with_ranges)
    if count > ranges.MAX_HOSTS:
        count_hosts(document, hosts[-1].name, hosts[-1].name_node.start, count)
    problems = len(faults)
    for index in with_ranges:
        with collecting(faults):
            for name in ranges.split_names(hosts[index].name):
                count = count_hosts(document, name, hosts[index].name_node.start, count)
    for index in with_ranges if len(faults) == problems else ():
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
        with suppress(Stop):  # not a holder at all
            cells = read_holder(document, node, declared).cells
            for name in cells.keys() & declared:
                if type(cells[name]) is not BareName:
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
