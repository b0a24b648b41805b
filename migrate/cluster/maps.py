"""Reading a `resourcemap` into entries."""

import re
from functools import cache, partial

from migrate.cluster import ranges
from migrate.cluster.declarations import is_dynamic, is_empty, is_pool, type_of, unknown_fields
from migrate.cluster.model import Entry, Resource
from migrate.cluster.records import Record
from migrate.cluster.values import NO_VALUE, Value, read_value
from migrate.findings import attempt_each
from migrate.vocabulary import MAP_KEY, TYPES, UNTYPED, plain
from migrate.wording import names_listed, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import conditions_in
from migrate.yamltext.nodes import NOTHING, Document, Mapping, Node, Scalar, Sequence, resolve
from migrate.yamltext.paths import walk

_ONE_NAME = re.compile(r"[^\s,\[\]]+")
_ENTRY_FORM = "Write each entry like `- {value: 4, location: [node01]}`."
# The words that version 1 of the baseline took for a type.
_BASELINE_TYPES = TYPES.keys() - {"num", "uint", "double", "real", "flag"}


class MapReader:
    """Reads maps. Values, host names and aliased maps recur, and each is read once."""

    def __init__(self, document: Document, defaults: mappings.Fields, has_sections: bool) -> None:
        self.document = document
        self.defaults = defaults
        self.has_sections = has_sections
        self.values: dict[str | Node, Value] = {}
        self.locations: dict[str, tuple[str, ...]] = {}
        self.entries, self.names = cache(partial(attempt_each, self.entry)), cache(self._names)

    def resource(self, record: Record) -> Resource:
        document, fields = self.document, record.fields
        items = resolve(fields[MAP_KEY])
        entries, faults = self.entries(tuple(items.children) if type(items) is Sequence else ())
        if not (type(items) is Sequence or is_empty(items)):
            message = f"the resourcemap of {shown(record.name)} is not a list"
            faults = [document.finding("layout", fields[MAP_KEY].start, message, _ENTRY_FORM)]
        word = fields.get("type", NOTHING).value.lower()
        own = mappings.own_index(record.node, MAP_KEY)
        return Resource(
            name=record.name,
            type=type_of(record, self.defaults),
            own_type=TYPES[word] if word in _BASELINE_TYPES else UNTYPED,
            dynamic=is_dynamic(record, self.defaults),
            is_pool=is_pool(record, self.defaults),
            unknown_fields=unknown_fields(record, self.defaults, self.has_sections),
            entries=entries,
            source=document,
            offset=(record.node.children[own - 1] if own else record.name_node).start,
            faults=[fault._replace(resource=record.name) for fault in faults],
            conditions=conditions_in(document, document.leaf_before(items.start).end, items.end),
        )

    def entry(self, written: Node) -> Entry:
        node = resolve(written)
        if type(node) is not Mapping:
            message = "this entry is not a mapping"
            raise self.document.stop("layout", written.start, message, _ENTRY_FORM)
        fields = mappings.fields(self.document, node)
        value, where = fields.pop("value", NOTHING), resolve(fields.pop("location", NOTHING))
        others = tuple(k for k in mappings.pairs(node) if plain(k) in fields) if fields else ()
        if not (location := self.location(where)):
            instead = f", only the key {names_listed(others)}" if others else ""
            message = f"this entry has no location{instead}"
            raise self.document.stop("layout", written.start, message, _ENTRY_FORM)
        unsplit = _unsplit(where) if len(location) > 1 else ()
        return Entry(self.value(value), location, written.start, others, unsplit)

    def value(self, node: Node) -> Value:
        key = node.value if type(node) is Scalar else node
        if key not in self.values:
            is_blank = isinstance(resolve(node), Scalar) and is_empty(resolve(node))
            self.values[key] = NO_VALUE if is_blank else read_value(self.document, node)
        return self.values[key]

    def location(self, node: Node) -> tuple[str, ...]:
        name = node.children[0].value if type(node) is Sequence and len(node.children) == 1 else ""
        if name not in self.locations and _ONE_NAME.fullmatch(name):
            self.locations[name] = (name,)
        return self.locations.get(name) or self.names(node)

    def _names(self, location: Node) -> tuple[str, ...]:
        names: list[str] = []
        for _, node in () if location.is_null() else walk(location):
            if type(resolve(node)) is Mapping:
                message = "a location is a list of host names, not a mapping"
                raise self.document.stop("layout", node.start, message, _ENTRY_FORM)
            is_bracketed = node.value.startswith("[") and node.value.endswith("]")  # as in LSF
            names += ranges.split_names(node.value[1:-1] if is_bracketed else node.value)
        count = 0
        for name in filter(ranges.has_brackets, names):
            count = ranges.count_hosts(self.document, name, location.start, count)
        return tuple(names)


def _unsplit(node: Node) -> tuple[str, ...]:
    items = tuple(item.value for item in (node.children if type(node) is Sequence else [node]))
    return items if all(items) and any(" " in item for item in items) else ()
