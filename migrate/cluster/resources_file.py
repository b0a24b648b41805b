"""Reading resources.yaml."""

import re
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.fields import count_hosts, read_flag, read_value
from migrate.cluster.model import MAP_KEY, Entry, Resource
from migrate.cluster.records import Record, Section, read_section
from migrate.cluster.values import BOOLEAN, NUMERIC, STRING, UNTYPED, Value, possible_numbers
from migrate.findings import Finding, Stop, attempt_each
from migrate.wording import names_listed, shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import (
    NULL_WORDS,
    Alias,
    Collection,
    Document,
    Mapping,
    Node,
    Scalar,
    Sequence,
    is_null,
    resolve,
)

_TYPES = {
    **dict.fromkeys(("numeric", "number", "integer", "int", "float"), NUMERIC),
    **dict.fromkeys(("string", "str", "text"), STRING),
    **dict.fromkeys(("boolean", "bool"), BOOLEAN),
}
_ONE_NAME = re.compile(r"[^\s,\[\]]+")
_ENTRY_FORM = "Write each entry like `- {value: 4, location: [node01]}`."


class ResourcesFile(NamedTuple):
    """A resources.yaml. `mapped` holds the resources that have a `resourcemap`, by name."""

    document: Document
    section: Section
    mapped: dict[str, Resource]

    @property
    def names(self) -> set[str]:
        return {record.name for record in self.section.records}


def read_resources(document: Document) -> ResourcesFile:
    section = read_section(document, "resources")
    reader = _MapReader(document)
    first = {record.name: record for record in reversed(section.records)}

    def resource(record: Record) -> Resource | None:
        if first[record.name] is not record:
            line = document.source.place(first[record.name].name_node.start).line
            message = f"the resource {shown(record.name)} stands twice (first on line {line})"
            raise document.source.stop(
                "duplicate", record.name_node.start, message, "Join the two."
            )
        return reader.resource(record) if MAP_KEY in record.fields else None

    resources, faults = attempt_each(resource, section.records)
    mapped = {each.name: each for each in resources if each}
    faults = section.faults + faults or _stray_maps(document, section)
    if faults:
        raise Stop(*faults, *(fault for resource in mapped.values() for fault in resource.faults))
    return ResourcesFile(document, section, mapped)


class _MapReader:
    """Reads maps. Values, host names and aliased maps recur, and each is read once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.values: dict[str, Value] = {}
        self.maps: dict[Node, tuple[list[Entry], list[Finding]]] = {}
        self.aliased: dict[Node, tuple[str, ...]] = {}
        self.locations: dict[str, tuple[str, ...]] = {}

    def resource(self, record: Record) -> Resource:
        document, fields = self.document, record.fields
        written = fields[MAP_KEY]
        items = resolve(written)
        entries: list[Entry] = []
        faults: list[Finding] = []
        if type(items) is Sequence:
            if items not in self.maps:
                self.maps[items] = attempt_each(self.entry, items.children)
            entries, faults = self.maps[items]
        elif not _is_empty(items):
            message = f"the resourcemap of {shown(record.name)} is not a list"
            faults.append(
                Finding("layout", document.source.place(written.start), message, _ENTRY_FORM)
            )
        dynamic = read_flag(document, fields.get("dynamic"), "dynamic", default=False)
        interval = fields.get("interval")
        if interval and not _is_empty(resolve(interval)):
            dynamic = dynamic or 0 not in possible_numbers(interval.value)
        return Resource(
            name=record.name,
            type=_TYPES.get(fields["type"].value.lower(), UNTYPED) if "type" in fields else UNTYPED,
            dynamic=dynamic,
            entries=entries,
            source=document.source,
            offset=_map_offset(record),
            faults=tuple(fault._replace(resource=record.name) for fault in faults),
        )

    def entry(self, written: Node) -> Entry:
        node, stop = resolve(written), self.document.source.stop
        if type(node) is not Mapping:
            raise stop("layout", written.start, "this entry is not a mapping", _ENTRY_FORM)
        fields = mappings.fields(self.document, node)
        value, where = fields.pop("value", None), fields.pop("location", None)
        location = self.location(where) if where else ()
        if not location:
            instead = f", only the key {names_listed(list(fields))}" if fields else ""
            raise stop("layout", written.start, f"this entry has no location{instead}", _ENTRY_FORM)
        return Entry(self.value(value) if value else None, location, written.start, tuple(fields))

    def value(self, node: Node) -> Value | None:
        if type(node) is Scalar and node.value not in NULL_WORDS:
            if node.value not in self.values:
                self.values[node.value] = read_value(self.document, node)
            return self.values[node.value]
        is_blank = isinstance(resolve(node), Scalar) and _is_empty(resolve(node))
        return None if is_blank else read_value(self.document, node)

    def location(self, written: Node) -> tuple[str, ...]:
        if type(written) is Sequence and len(written.children) == 1:
            name = written.children[0].value
            if name in self.locations or _ONE_NAME.fullmatch(name):
                return self.locations.setdefault(name, (name,))
        if is_null(written):
            return ()
        if type(written) is Alias:
            if written.target not in self.aliased:
                self.aliased[written.target] = self.location(written.target)
            return self.aliased[written.target]
        names: list[str] = []
        seen: set[Node] = set()
        waiting = [written]
        while waiting:
            node = resolve(waiting.pop())
            if isinstance(node, Scalar):
                names += _names(node.value)
            elif type(node) is not Sequence:
                message = "a location is a list of host names, not a mapping"
                raise self.document.source.stop("layout", node.start, message, _ENTRY_FORM)
            elif node not in seen:
                seen.add(node)
                waiting += reversed(node.children)
        count = 0
        for name in names:
            if "[" in name or "]" in name:
                count = count_hosts(self.document, name, written.start, count)
        return tuple(names)


def _names(text: str) -> list[str]:
    is_bracketed = text.startswith("[") and text.endswith("]")  # as LSF writes a location
    return ranges.split_names(text[1:-1] if is_bracketed else text)


def _is_empty(node: Node) -> bool:
    if isinstance(node, Collection):
        return not node.children
    return not node.value or is_null(node)


def _map_offset(record: Record) -> int:
    if type(record.node) is Mapping and (index := mappings.own_index(record.node, MAP_KEY)):
        return record.node.children[index - 1].start
    return record.name_node.start


def _stray_maps(document: Document, section: Section) -> list[Finding]:
    """Maps that no resource has, which a wrong indent or an unknown layout would hide."""
    known = {record.fields.get(MAP_KEY) for record in section.records}
    # A template keeps its map, which no longer counts once no resource inherits it.
    in_records = {record.node for record in section.records}
    merged = {parent for record in section.records for parent in record.parents}
    faults = []
    waiting = [document.root]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, Collection) or node in known or node in merged:
            continue
        if node in in_records:
            in_records.update(node.children)
        elif node.anchor and node is not section.node:
            continue
        waiting += reversed(node.children)
        index = mappings.own_index(node, MAP_KEY) if type(node) is Mapping else None
        if index and node.children[index] not in known and _has_locations(node.children[index]):
            place = document.source.place(node.children[index - 1].start)
            remedy = (
                "Make it a field of a resource that stands under `resources:` or at the top level."
            )
            faults.append(
                Finding("layout", place, "this resourcemap belongs to no resource", remedy)
            )
    return faults


def _has_locations(node: Node) -> bool:
    node = resolve(node)
    items = map(resolve, node.children) if type(node) is Sequence else ()
    return any(type(item) is Mapping and mappings.own_index(item, "location") for item in items)
