"""Finding the collections of resources."""

from collections.abc import Set

from migrate import vocabulary
from migrate.cluster.declarations import type_in
from migrate.cluster.model import Evidence, Located
from migrate.cluster.records import has_fields, is_template, name_field, records_in
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.text.source import Source
from migrate.vocabulary import MAP_KEY, plain, says_resource
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Collection, Document, Node, Sequence, resolve
from migrate.yamltext.parser import parse
from migrate.yamltext.paths import Path, children_of, last_key, walk


def read_declarations(source: Source, known: Set[str]) -> ResourcesFile:
    document = parse(source)
    return read_resources(document, find_resources(document, known))


def find_resources(document: Document, known: Set[str]) -> Located:
    """The collections whose records have a map, a type or a `known` name, else the usual ones."""
    evident: dict[Path, Node] = {}
    usual: list[Path] = []

    def is_closed(path: Path, node: Node) -> bool:
        key = last_key(path)
        is_aside = key in vocabulary.DEFAULTS | vocabulary.TEMPLATE_BLOCKS or key == MAP_KEY
        return path in evident or is_aside or bool(path and is_template(str(path[-1]), node, False))

    for path, written in walk(document.root, is_closed):
        if isinstance(node := resolve(written), Collection) and not is_closed(path, written):
            is_section = last_key(path) in vocabulary.RESOURCE_SECTIONS
            has_known = known and known & records_in(node, True, "resources").keys()
            if is_section or has_known or _holds_resources(path, node):
                evident[path] = written
            elif _is_named(path) or _is_usually_placed(path, node):
                usual.append(path)
    # A collection that is defined elsewhere and aliased under the usual key counts there alone.
    has_name = any(map(_is_named, evident))
    anchored = {path for path, node in evident.items() if node.anchor and (usual or has_name)}
    if paths := [path for path in evident if _is_named(path) or path not in anchored]:
        return Located(paths, Evidence.NAME if has_name else Evidence.RECORDS)
    return Located(list(filter(_is_named, usual))[:1] or usual or [()], Evidence.NAME)


def _is_named(path: Path) -> bool:
    return last_key(path) in vocabulary.RESOURCE_LISTS


def _is_resource(node: Node) -> bool:
    fields = mappings.peek(node)
    return MAP_KEY in fields or bool(type_in(fields))


def _is_usually_placed(path: Path, node: Node) -> bool:
    """Whether this collection stands where only resources would."""
    is_named = last_key(path) == "items" or says_resource(last_key(path))
    if type(node) is Sequence:
        return is_named or not path
    return is_named and all(has_fields(entry) for _, entry in children_of(node))


def _holds_resources(path: Path, node: Node) -> bool:
    if type(node) is Sequence:
        return any(map(_is_resource, node.children))
    entries = {str(name): entry for name, entry in children_of(node)}
    if not _is_named(path):
        words = [plain(name) for name, entry in entries.items() if entry.value]
        is_record = path and name_field(words, "resources")
        if is_record or any(_leads_to_resources(name, entry) for name, entry in entries.items()):
            return False
        if path and not all(map(has_fields, entries.values())):
            return False
    return any(
        _is_resource(entry)
        for name, entry in entries.items()
        if not (plain(name) in vocabulary.DEFAULTS or is_template(name, entry, not path))
    )


def _leads_to_resources(name: str, written: Node) -> bool:
    """Whether this entry makes its mapping a wrapper, which is no collection itself."""
    node = resolve(written)
    if plain(name) in vocabulary.RESOURCE_LISTS:
        return not node.value and not _is_resource(node)
    return type(node) is Sequence and any(map(_is_resource, node.children))
