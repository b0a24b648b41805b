"""Reading resources.yaml."""

from collections.abc import Iterator
from typing import NamedTuple

from migrate.cluster.declarations import is_dynamic, type_of
from migrate.cluster.maps import MapReader
from migrate.cluster.model import Located, Resource
from migrate.cluster.records import Record, Section, defaults_around, read_section
from migrate.findings import Stop
from migrate.vocabulary import DEFAULTS, MAP_KEY, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Collection, Document, Mapping, resolve
from migrate.yamltext.paths import Path, has_key, last_key, walk


class ResourcesFile(NamedTuple):
    """A resources.yaml. `types` has every resource by name, and `mapped` those with a map.

    `template_maps` are the offsets of maps under an anchor that are no resource's own.
    """

    document: Document
    located: Located
    sections: list[Section]
    records: list[Record]
    types: dict[str, str]
    dynamic: set[str]
    mapped: dict[str, Resource]
    template_maps: list[int]

    def is_in_place(self, record: Record) -> bool:
        """Whether the record's text is its own to edit, and not reached through an alias."""
        is_own = isinstance(mappings.own_at(self.document.root, record.path), Collection)
        return is_own and type(record.node) is Mapping and record.position is not None

    def own_map_index(self, record: Record) -> int | None:
        """Where the map stands in its record, unless the record has it through an alias."""
        return mappings.own_index(record.node, MAP_KEY) if self.is_in_place(record) else None


def read_resources(document: Document, located: Located) -> ResourcesFile:
    paths = located.paths
    sections = [read_section(document, path, "resources") for path in paths]
    records = [record for section in sections for record in section.records]
    blocks = defaults_around(document, paths, ())
    blocks += [r.node for r in records if plain(r.name) in DEFAULTS and MAP_KEY not in r.fields]
    defaults = {key: node for block in blocks for key, node in mappings.peek(block).items()}
    reader = MapReader(document, defaults, len(sections) > 1)
    faults = [fault for section in sections for fault in section.faults]
    first: dict[str, Record] = {}
    for record in records:
        if first.setdefault(record.name, record) is not record:
            starts = first[record.name].name_node.start, record.name_node.start
            what = f"the resource {shown(record.name)}"
            faults.append(document.twice(what, *starts, "Join the two."))
    mapped = {name: reader.resource(r) for name, r in first.items() if MAP_KEY in r.fields}
    loose = [] if faults else list(_loose_maps(document, sections, records))
    remedy = "Make it a field of a resource, or remove it."
    message = "this resourcemap belongs to no resource"
    strays = [at for at, is_template in loose if not is_template]
    faults += [document.finding("layout", at, message, remedy) for at in strays]
    if faults:
        raise Stop(*faults, *(fault for resource in mapped.values() for fault in resource.faults))
    types = {record.name: type_of(record, defaults) for record in records}
    dynamic = {r.name for r in records if is_dynamic(r, defaults)}
    templates = [at for at, _ in loose]
    return ResourcesFile(document, located, sections, records, types, dynamic, mapped, templates)


def _loose_maps(
    document: Document, sections: list[Section], records: list[Record]
) -> Iterator[tuple[int, bool]]:
    """The offset of each map that is not a resource's own, and whether it is in a template."""
    nodes = {resolve(record.node) for record in records}
    merged = {resolve(parent) for record in records for parent in record.parents}
    collections = {section.node for section in sections}
    # By path: whether it is inside a resource, and whether inside an anchor that is not.
    within: dict[Path, tuple[bool, bool]] = {}
    for path, written in walk(document.root, lambda path, _: last_key(path) == MAP_KEY):
        node = resolve(written)
        if not isinstance(node, Collection):
            continue
        in_record, in_template = within.get(path[:-1], (False, False))
        is_template = node in merged or bool(node.anchor and not in_record)
        in_template = (in_template or is_template) and node not in collections and node not in nodes
        within[path] = in_record or node in nodes, in_template
        index = mappings.own_index(node, MAP_KEY)
        is_loose = index and node is written and node not in nodes
        if index and is_loose and (node in merged or has_key(node.children[index], "location")):
            yield node.children[index - 1].start, in_template
