"""Reading a `resourcemap` into entries."""

import re
from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.declarations import is_dynamic, is_empty, is_pool, type_of, unknown_fields
from migrate.cluster.fields import count_hosts, read_value
from migrate.cluster.model import Entry, Resource
from migrate.cluster.records import Record
from migrate.cluster.values import Value
from migrate.findings import Finding, attempt_each
from migrate.text.source import skip
from migrate.vocabulary import MAP_KEY, TYPES, UNTYPED, plain
from migrate.wording import names_listed, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import CONDITION, comments_in
from migrate.yamltext.nodes import (
    NULL_WORDS,
    TRIVIA,
    Alias,
    Document,
    Mapping,
    Node,
    Scalar,
    Sequence,
    is_null,
    resolve,
)
from migrate.yamltext.paths import walk

_ONE_NAME = re.compile(r"[^\s,\[\]]+")
_ENTRY_FORM = "Write each entry like `- {value: 4, location: [node01]}`."
# The words that version 1 of the baseline took for a type.
_BASELINE_TYPES = TYPES.keys() - {"num", "uint", "double", "real", "flag"}


class MapReader:
    """Reads maps. Values, host names and aliased maps recur, and each is read once."""

    def __init__(self, document: Document, defaults: dict[str, Node], has_sections: bool) -> None:
        self.document = document
        self.defaults = defaults
        self.has_sections = has_sections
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
        elif not is_empty(items):
            message = f"the resourcemap of {shown(record.name)} is not a list"
            faults.append(document.source.finding("layout", written.start, message, _ENTRY_FORM))
        word = fields["type"].value.lower() if "type" in fields else ""
        offset = _map_offset(record)
        return Resource(
            name=record.name,
            type=type_of(record, self.defaults),
            own_type=TYPES[word] if word in _BASELINE_TYPES else UNTYPED,
            dynamic=is_dynamic(record, self.defaults),
            is_pool=is_pool(self.defaults | fields),
            unknown_fields=unknown_fields(record, self.defaults, self.has_sections),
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
            raise self.document.stop("layout", written.start, message, _ENTRY_FORM)
        fields = mappings.fields(self.document, node)
        value, where = fields.pop("value", None), fields.pop("location", None)
        location = self.location(where) if where else ()
        if not (where and location):
            instead = f", only the key {names_listed(_keys(node, fields))}" if fields else ""
            message = f"this entry has no location{instead}"
            raise self.document.stop("layout", written.start, message, _ENTRY_FORM)
        read = self.value(value) if value else None
        unsplit = _unsplit(where) if len(location) > 1 else ()
        return Entry(read, location, written.start, _keys(node, fields) if fields else (), unsplit)

    def value(self, node: Node) -> Value | None:
        if type(node) is Scalar and node.value not in NULL_WORDS:
            if node.value not in self.values:
                self.values[node.value] = read_value(self.document, node)
            return self.values[node.value]
        is_blank = isinstance(resolve(node), Scalar) and is_empty(resolve(node))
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
        for _, node in walk(written):
            if type(resolve(node)) is Mapping:
                message = "a location is a list of host names, not a mapping"
                raise self.document.stop("layout", node.start, message, _ENTRY_FORM)
            names += _names(node.value)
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


def _map_offset(record: Record) -> int:
    if index := mappings.own_index(record.node, MAP_KEY):
        return record.node.children[index - 1].start
    return record.name_node.start
