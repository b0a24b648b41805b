"""Reading a `resourcemap` into entries."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.declarations import is_dynamic, is_empty, is_pool, type_of, unknown_fields
from migrate.cluster.model import Entry, Resource
from migrate.cluster.records import Record
from migrate.cluster.values import NO_VALUE, Value, read_value
from migrate.findings import Finding, Stop, attempt_each
from migrate.vocabulary import MAP_KEY, TYPES, UNTYPED, plain
from migrate.wording import names_listed, shown
from migrate.yamltext import mappings, nodes
from migrate.yamltext.comments import conditions_in
from migrate.yamltext.nodes import NOTHING, Document, Mapping, Node, Scalar, resolve
from migrate.yamltext.paths import walk

_ONE_NAME = re.compile(r"[^\s,\[\]]+")
_ENTRY_FORM = "Write each entry like `- {value: 4, location: [node01]}`."
# The words that version 1 of the baseline took for a type. Its lines must still match.
_BASELINE_TYPES = TYPES.keys() - {"num", "uint", "double", "real", "flag"}


class _Map(NamedTuple):
    entries: list[Entry]
    faults: Sequence[Finding]  # one for each item that is no entry


class MapReader:
    """Reads the maps of one file.

    The same values, host names and aliased lists recur thousands of times in a large file, so each
    is read once and remembered.
    """

    def __init__(self, document: Document, defaults: mappings.Fields, has_sections: bool) -> None:
        self._document = document
        self._defaults = defaults
        self._has_sections = has_sections
        self._maps: dict[Node, _Map] = {}
        self._values: dict[str | Node, Value] = {}
        self._locations: dict[str | Node, tuple[str, ...]] = {}

    def resource(self, record: Record) -> Resource:
        document = self._document
        items = resolve(record.fields[MAP_KEY])
        read = self._map(record)
        type_word = record.fields.get("type", NOTHING).value.lower()
        return Resource(
            name=record.name,
            type=type_of(record, self._defaults),
            own_type=TYPES[type_word] if type_word in _BASELINE_TYPES else UNTYPED,
            dynamic=is_dynamic(record, self._defaults),
            is_pool=is_pool(record, self._defaults),
            unknown_fields=unknown_fields(record, self._defaults, self._has_sections),
            entries=read.entries,
            source=document,
            offset=_map_offset(record),
            faults=[fault._replace(resource=record.name) for fault in read.faults],
            conditions=conditions_in(document, document.leaf_before(items.start).end, items.end),
        )

    def _map(self, record: Record) -> _Map:
        written = record.fields[MAP_KEY]
        items = resolve(written)
        if is_empty(items):
            return _Map([], [])
        if type(items) is not nodes.Sequence:
            message = f"the resourcemap of {shown(record.name)} is not a list"
            return _Map([], self._malformed(written, message).findings)
        if items not in self._maps:
            self._maps[items] = _Map(*attempt_each(self._entry, items.children))
        return self._maps[items]

    def _malformed(self, node: Node, message: str) -> Stop:
        return self._document.stop("layout", node.start, message, _ENTRY_FORM)

    def _entry(self, written: Node) -> Entry:
        node = resolve(written)
        if type(node) is not Mapping:
            raise self._malformed(written, "this entry is not a mapping")
        fields = mappings.fields(self._document, node)
        value_node = fields.pop("value", NOTHING)
        location_node = resolve(fields.pop("location", NOTHING))
        other_keys: tuple[str, ...] = ()
        if fields:
            other_keys = tuple(key for key in mappings.pairs(node) if plain(key) in fields)
        location = self._location(location_node)
        if not location:
            message = "this entry has no location"
            if other_keys:
                message += f", only the key {names_listed(other_keys)}"
            raise self._malformed(written, message)
        unsplit = _items_with_spaces(location_node) if len(location) > 1 else ()
        return Entry(self._value(value_node), location, written.start, other_keys, unsplit)

    def _value(self, node: Node) -> Value:
        # One plain word means the same wherever it stands. Any other value is known by its node.
        key = node.value if type(node) is Scalar else node
        if key not in self._values:
            is_blank = isinstance(resolve(node), Scalar) and is_empty(resolve(node))
            self._values[key] = NO_VALUE if is_blank else read_value(self._document, node)
        return self._values[key]

    def _location(self, node: Node) -> tuple[str, ...]:
        # Nearly every location is a list of one host's name, which needs no splitting.
        if type(node) is nodes.Sequence and len(node.children) == 1:
            name = node.children[0].value
            if name in self._locations:
                return self._locations[name]
            if _ONE_NAME.fullmatch(name):
                return self._locations.setdefault(name, (name,))
        if node not in self._locations:
            self._locations[node] = self._names(node)
        return self._locations[node]

    def _names(self, location: Node) -> tuple[str, ...]:
        """The names in a string, a list, or a list of lists."""
        if location.is_null():
            return ()
        names: list[str] = []
        for _, node in walk(location):
            if type(resolve(node)) is Mapping:
                raise self._malformed(node, "a location is a list of host names, not a mapping")
            text = node.value
            if text.startswith("[") and text.endswith("]"):  # LSF writes "[node01 node02]".
                text = text[1:-1]
            names += ranges.split_names(text)
        count = 0
        for name in filter(ranges.has_brackets, names):
            count = ranges.count_hosts(self._document, name, location.start, count)
        return tuple(names)


def _map_offset(record: Record) -> int:
    """Where the `resourcemap` key stands, or the resource's name if the map is inherited."""
    value_index = mappings.own_index(record.node, MAP_KEY)
    if value_index is None:
        return record.name_node.start
    return record.node.children[value_index - 1].start


def _items_with_spaces(location: Node) -> tuple[str, ...]:
    """All the items of a flat location as they stand, if any of them has a space in it."""
    children = location.children if type(location) is nodes.Sequence else [location]
    items = tuple(child.value for child in children)
    if all(items) and any(" " in item for item in items):
        return items
    return ()
