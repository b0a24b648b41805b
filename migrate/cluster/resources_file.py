"""Reading resources.yaml."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.fields import count_hosts, read_flag, read_value
from migrate.cluster.model import Entry, Resource
from migrate.cluster.records import Record, Section, defaults_around, read_section
from migrate.cluster.values import Value, possible_numbers
from migrate.findings import Finding, Stop, attempt_each
from migrate.text.source import skip
from migrate.vocabulary import DEFAULTS, MAP_KEY, TYPES, UNTYPED, plain
from migrate.wording import names_listed, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import CONDITION, comments_in
from migrate.yamltext.nodes import (
    NULL_WORDS,
    TRIVIA,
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
from migrate.yamltext.paths import Path, last_key, walk

_ONE_NAME = re.compile(r"[^\s,\[\]]+")
_ENTRY_FORM = "Write each entry like `- {value: 4, location: [node01]}`."
_NO_INTERVAL = ("()", "-")
_NATURE_FIELDS = ("type", "kind", "mode", "class", "category", "update")
# The words that version 1 of the baseline took for a type.
_BASELINE_TYPES = TYPES.keys() - {"num", "uint", "double", "real", "flag"}


class ResourcesFile(NamedTuple):
    """A resources.yaml. `types` has every resource by name, and `mapped` those with a map.

    `template_maps` are the offsets of maps under an anchor that are no resource's own.
    """

    document: Document
    sections: list[Section]
    records: list[Record]
    types: dict[str, str]
    dynamic: set[str]
    mapped: dict[str, Resource]
    template_maps: list[int]

    @property
    def paths(self) -> list[Path]:
        return [section.path for section in self.sections]


def read_resources(document: Document, paths: list[Path]) -> ResourcesFile:
    sections = [read_section(document, path, "resources") for path in paths]
    records = [record for section in sections for record in section.records]
    blocks = defaults_around(document, paths, ())
    blocks += [r.node for r in records if plain(r.name) in DEFAULTS and MAP_KEY not in r.fields]
    defaults = {key: node for block in blocks for key, node in mappings.peek(block).items()}
    reader = _MapReader(document, defaults)
    first = {record.name: record for record in reversed(records)}

    def resource(record: Record) -> Resource | None:
        if first[record.name] is not record:
            line = document.source.place(first[record.name].name_node.start).line
            message = f"the resource {shown(record.name)} stands twice (first on line {line})"
            raise document.source.stop(
                "duplicate", record.name_node.start, message, "Join the two."
            )
        return reader.resource(record) if MAP_KEY in record.fields else None

    resources, faults = attempt_each(resource, records)
    mapped = {each.name: each for each in resources if each}
    faults = [fault for section in sections for fault in section.faults] + faults
    loose = [] if faults else list(_loose_maps(document, sections, records))
    remedy = "Make it a field of a resource, or remove it."
    faults += [
        Finding(
            "layout", document.source.place(at), "this resourcemap belongs to no resource", remedy
        )
        for at, in_template in loose
        if not in_template
    ]
    if faults:
        raise Stop(*faults, *(fault for resource in mapped.values() for fault in resource.faults))
    types = {record.name: _type_of(record, defaults) for record in records}
    dynamic = {r.name for r in records if _has_interval(defaults | r.fields)}
    return ResourcesFile(
        document, sections, records, types, dynamic, mapped, [at for at, _ in loose]
    )


def type_in(fields: dict[str, Node]) -> str:
    """The type that a resource's fields give it, under a key such as `type` or `valueType`."""
    words = (node.value.lower() for key, node in fields.items() if "type" in key or key == "kind")
    return next((TYPES[word] for word in words if word in TYPES), UNTYPED)


def _type_of(record: Record, defaults: dict[str, Node]) -> str:
    """The resource's own type, else that of a section such as `numeric`, else the default."""
    section = last_key(record.path).removesuffix("resources").removesuffix("s")
    return type_in(record.fields) or TYPES.get(section) or type_in(defaults)


def _has_interval(fields: dict[str, Node]) -> bool:
    return any(
        not (_is_empty(resolve(node)) or node.value in _NO_INTERVAL)
        and 0 not in possible_numbers(node.value.removesuffix("s"))
        for own in (fields, *(mappings.peek(node) for node in fields.values()))
        for key, node in own.items()
        if "interval" in key
    )


def _is_dynamic(document: Document, fields: dict[str, Node]) -> bool:
    return (
        any(read_flag(document, fields.get(key), key, False) for key in ("dynamic", "isdynamic"))
        or not all(
            read_flag(document, fields.get(key), key, True) for key in ("static", "isstatic")
        )
        or any(fields[key].value.lower() == "dynamic" for key in _NATURE_FIELDS if key in fields)
        or _has_interval(fields)
    )


class _MapReader:
    """Reads maps. Values, host names and aliased maps recur, and each is read once."""

    def __init__(self, document: Document, defaults: dict[str, Node]) -> None:
        self.document = document
        self.defaults = defaults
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
        word = fields["type"].value.lower() if "type" in fields else ""
        offset = _map_offset(record)
        return Resource(
            name=record.name,
            type=_type_of(record, self.defaults),
            own_type=TYPES[word] if word in _BASELINE_TYPES else UNTYPED,
            dynamic=_is_dynamic(document, self.defaults | fields)
            or last_key(record.path).startswith("dynamic"),
            entries=entries,
            source=document.source,
            offset=offset,
            faults=tuple(fault._replace(resource=record.name) for fault in faults),
            obstacles=tuple(self.conditions(record.name, items)),
        )

    def conditions(self, name: str, items: Node) -> Iterator[Finding]:
        """A template's condition around the entries, which would not travel with them."""
        document, text = self.document, self.document.text
        start, end = document.leaf_before(items.start).end, skip(TRIVIA, text, items.end)
        if CONDITION.search(text, start, end):
            for comment in comments_in(document, start, end):
                if CONDITION.match(comment.text):
                    message = f"{shown(name)}: a template's condition stands in this map"
                    remedy = "Move these values by hand, or leave this map alone with --skip."
                    place = document.source.place(comment.start)
                    yield Finding("layout", place, message, remedy, name)
                    return

    def entry(self, written: Node) -> Entry:
        node = resolve(written)
        if type(node) is not Mapping:
            message = "this entry is not a mapping"
            raise self.document.source.stop("layout", written.start, message, _ENTRY_FORM)
        fields = mappings.fields(self.document, node)
        value, where = fields.pop("value", None), fields.pop("location", None)
        location = self.location(where) if where else ()
        if not (where and location):
            instead = f", only the key {names_listed(_keys(node, fields))}" if fields else ""
            message = f"this entry has no location{instead}"
            raise self.document.source.stop("layout", written.start, message, _ENTRY_FORM)
        read = self.value(value) if value else None
        unsplit = _unsplit(where) if len(location) > 1 else ()
        return Entry(read, location, written.start, _keys(node, fields) if fields else (), unsplit)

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
            if known := self.locations.get(name):
                return known
            if _ONE_NAME.fullmatch(name):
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


def _keys(entry: Mapping, fields: dict[str, Node]) -> tuple[str, ...]:
    return tuple(name for name in mappings.pairs(entry) if plain(name) in fields)


def _unsplit(written: Node) -> tuple[str, ...]:
    node = resolve(written)
    items = tuple(item.value for item in (node.children if type(node) is Sequence else [node]))
    return items if all(items) and any(" " in item for item in items) else ()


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


def _loose_maps(
    document: Document, sections: list[Section], records: list[Record]
) -> Iterator[tuple[int, bool]]:
    """The offset of each map that is not a resource's own, and whether it is in a template."""
    nodes = {resolve(record.node) for record in records}
    merged = {resolve(parent) for record in records for parent in record.parents}
    collections = {section.node for section in sections}
    # Each node comes with whether it is inside a resource, and inside an anchor that is not.
    waiting = [(document.root, False, False)]
    while waiting:
        node, in_record, in_template = waiting.pop()
        if not isinstance(node, Collection):
            continue
        is_template = node in merged or bool(node.anchor and not in_record)
        in_template = (in_template or is_template) and node not in collections and node not in nodes
        index = mappings.own_index(node, MAP_KEY) if type(node) is Mapping else None
        if index and node not in nodes and (node in merged or has_locations(node.children[index])):
            yield node.children[index - 1].start, in_template
        inside = [child for at, child in enumerate(node.children) if at != index]
        waiting += [(child, in_record or node in nodes, in_template) for child in reversed(inside)]


def has_locations(root: Node) -> bool:
    """Whether this is a map by its content, and not something else under the same key."""
    return any(last_key(path) == "location" for path, _ in walk(root, lambda *_: False))
