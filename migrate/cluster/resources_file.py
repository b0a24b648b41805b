"""Reading resources.yaml."""

from collections.abc import Iterator
from typing import NamedTuple

from migrate.cluster.declarations import is_dynamic, type_of
from migrate.cluster.maps import MapReader
from migrate.cluster.model import Located, Resource
from migrate.cluster.records import Record, Section, defaults_around, read_section
from migrate.findings import Finding, Stop
from migrate.vocabulary import DEFAULTS, MAP_KEY, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Collection, Document, Mapping, Node, resolve
from migrate.yamltext.paths import Path, has_key, last_key, walk


class ResourcesFile(NamedTuple):
    """One resources.yaml."""

    document: Document
    located: Located
    sections: list[Section]
    records: list[Record]
    types: dict[str, str]  # of every resource, by name
    dynamic: set[str]  # the resources that are reported at run time
    mapped: dict[str, Resource]  # the resources that have a map, by name
    template_maps: list[int]  # the offsets of the maps in anchored templates

    def is_in_place(self, record: Record) -> bool:
        """Whether the record can be edited where it stands, with no alias on the way to it."""
        collection = mappings.own_at(self.document.root, record.path)
        if not isinstance(collection, Collection):
            return False
        return type(record.node) is Mapping and record.position is not None

    def own_map_index(self, record: Record) -> int | None:
        """The map's position among the record's children, or None if it comes through an alias."""
        if not self.is_in_place(record):
            return None
        return mappings.own_index(record.node, MAP_KEY)


def read_resources(document: Document, located: Located) -> ResourcesFile:
    """The resources and their maps.

    A fault inside a map stays with its resource, since --skip can pass it by. Any other stops.
    """
    sections = [read_section(document, path, "resources") for path in located.paths]
    records: list[Record] = []
    faults: list[Finding] = []
    for section in sections:
        records += section.records
        faults += section.faults
    faults += _duplicates(document, records)
    defaults = _default_fields(document, located, records)
    mapped = _read_maps(records, MapReader(document, defaults, has_sections=len(sections) > 1))
    loose_maps = [] if faults else list(_loose_maps(document, sections, records))
    faults += [_no_owner(document, each) for each in loose_maps if not each.is_in_template]
    if faults:
        for resource in mapped.values():
            faults += resource.faults
        raise Stop(*faults)
    return ResourcesFile(
        document,
        located,
        sections,
        records,
        types={record.name: type_of(record, defaults) for record in records},
        dynamic=_dynamic_resources(records, defaults),
        mapped=mapped,
        template_maps=[each.offset for each in loose_maps],
    )


def _duplicates(document: Document, records: list[Record]) -> Iterator[Finding]:
    first_by_name: dict[str, Record] = {}
    for record in records:
        first = first_by_name.setdefault(record.name, record)
        if first is not record:
            what = f"the resource {shown(record.name)}"
            starts = first.name_node.start, record.name_node.start
            yield document.duplicate_finding(what, *starts, "Join the two.")


def _default_fields(document: Document, located: Located, records: list[Record]) -> Fields:
    """The fields of the `defaults` blocks, and of any record of that name which has no map."""
    fields: Fields = {}
    for block in defaults_around(document, located.paths, ()):
        fields |= mappings.peek(block)
    for record in records:
        if plain(record.name) in DEFAULTS and MAP_KEY not in record.fields:
            fields |= mappings.peek(record.node)
    return fields


def _read_maps(records: list[Record], reader: MapReader) -> dict[str, Resource]:
    mapped: dict[str, Resource] = {}
    for record in records:
        if MAP_KEY in record.fields and record.name not in mapped:
            mapped[record.name] = reader.resource(record)
    return mapped


def _dynamic_resources(records: list[Record], defaults: Fields) -> set[str]:
    return {record.name for record in records if is_dynamic(record, defaults)}


class _LooseMap(NamedTuple):
    """A `resourcemap` that is not a field of a resource's own record."""

    offset: int
    is_in_template: bool  # it is under an anchor, from which resources may inherit it


class _Surroundings(NamedTuple):
    """What a collection is part of."""

    in_resource: bool = False
    in_template: bool = False


def _loose_maps(
    document: Document, sections: list[Section], records: list[Record]
) -> Iterator[_LooseMap]:
    resources = {resolve(record.node) for record in records}
    never_templates = resources | {section.node for section in sections}
    merged = _merged_into(records)
    surroundings: dict[Path, _Surroundings] = {}
    for path, written in walk(document.root, _is_map):
        node = resolve(written)
        if not isinstance(node, Collection):
            continue
        outer = surroundings.get(path[:-1], _Surroundings())
        is_anchored_outside = bool(node.anchor) and not outer.in_resource
        in_template = outer.in_template or is_anchored_outside or node in merged
        here = surroundings[path] = _Surroundings(
            in_resource=outer.in_resource or node in resources,
            in_template=in_template and node not in never_templates,
        )
        if node is written and node not in resources:
            yield from _own_map(node, here, is_merged=node in merged)


def _own_map(node: Node, surroundings: _Surroundings, is_merged: bool) -> Iterator[_LooseMap]:
    """The node's own map, if it has one.

    A `resourcemap` with no `location` in it may be unrelated data. It counts only if a resource
    merges this node.
    """
    index = mappings.own_index(node, MAP_KEY)
    if index and (is_merged or has_key(node.children[index], "location")):
        yield _LooseMap(node.children[index - 1].start, surroundings.in_template)


def _merged_into(records: list[Record]) -> set[Node]:
    return {resolve(parent) for record in records for parent in record.parents}


def _is_map(path: Path, _: Node) -> bool:
    return last_key(path) == MAP_KEY


def _no_owner(document: Document, loose_map: _LooseMap) -> Finding:
    message = "this resourcemap belongs to no resource"
    remedy = "Indent it as a field of its resource, or remove it."
    return document.finding("layout", loose_map.offset, message, remedy)
