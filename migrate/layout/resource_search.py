"""Finding where in resources.yaml the resources are.

    version: 2
    spec:
      definitions:              # no usual key leads here, but a record has a type or a map
        - name: gpus
          type: Numeric

Here `find_resources` gives the path `spec.definitions`, with "its records" as its evidence.
"""

from collections.abc import Set

from migrate import vocabulary
from migrate.cluster.declarations import type_in
from migrate.cluster.encryption import refuse_if_signed
from migrate.cluster.model import Evidence, Located
from migrate.cluster.records import has_fields, is_template, name_field, records_in
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.text.source import Source
from migrate.vocabulary import MAP_KEY, plain, says_resource
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Collection, Document, Node, Sequence, resolve
from migrate.yamltext.parser import parse
from migrate.yamltext.paths import Path, children_of, last_key, walk


def read_declarations(source: Source, known: Set[str]) -> ResourcesFile:
    """Parse a resources.yaml, find its resources, and read them."""
    document = parse(source)
    refuse_if_signed(document)
    return read_resources(document, find_resources(document, known))


def find_resources(document: Document, known: Set[str]) -> Located:
    """Find the resources by their content, else by their key, else at the top of the file.

    `known` names the resources that have a rule in the baseline. Their maps are gone, so the
    name may be all that is left to recognize them by.
    """
    by_content: dict[Path, Node] = {}
    by_key: list[Path] = []

    def is_skipped(path: Path, node: Node) -> bool:
        return path in by_content or _cannot_hold_resources(path, node)

    for path, written in walk(document.root, is_skipped):
        node = resolve(written)
        if not isinstance(node, Collection) or is_skipped(path, written):
            continue
        if _shows_resources(path, node, known):
            by_content[path] = written
        elif _key_suggests_resources(path, node):
            by_key.append(path)
    return _choose_by_content(by_content, by_key) or _choose_by_key(by_key)


def _choose_by_content(by_content: dict[Path, Node], by_key: list[Path]) -> Located | None:
    """Every collection whose records show that they are resources.

    Given `base: &all [...]` and `resources: *all`, the list counts once, under `resources`.
    """
    has_usual_key = any(map(_has_usual_key, by_content))
    may_be_aliased = has_usual_key or bool(by_key)
    paths = []
    for path, node in by_content.items():
        is_only_a_definition = node.anchor and may_be_aliased and not _has_usual_key(path)
        if not is_only_a_definition:
            paths.append(path)
    if not paths:
        return None
    return Located(paths, Evidence.NAME if has_usual_key else Evidence.RECORDS)


def _choose_by_key(by_key: list[Path]) -> Located:
    """The first `resources`, else everything under a similar key, else the whole file."""
    for path in by_key:
        if _has_usual_key(path):
            return Located([path], Evidence.NAME)
    whole_file: Path = ()
    return Located(by_key or [whole_file], Evidence.NAME)


def _cannot_hold_resources(path: Path, node: Node) -> bool:
    """Whether this is a block of defaults, a template, or a resourcemap."""
    key = last_key(path)
    if key in vocabulary.DEFAULTS or key in vocabulary.TEMPLATE_BLOCKS or key == MAP_KEY:
        return True
    return bool(path) and is_template(str(path[-1]), node, top_level=False)


def _has_usual_key(path: Path) -> bool:
    return last_key(path) in vocabulary.RESOURCE_LISTS


def _key_suggests_resources(path: Path, node: Node) -> bool:
    """Whether this is under a key like `resources` or `items`, or is a list that fills the file."""
    if _has_usual_key(path):
        return True
    key = last_key(path)
    has_similar_key = key == "items" or says_resource(key)
    if type(node) is Sequence:
        return has_similar_key or not path
    return has_similar_key and all(has_fields(entry) for _, entry in children_of(node))


def _shows_resources(path: Path, node: Node, known: Set[str]) -> bool:
    """Whether this is a section such as `numeric:`, or one of its entries is surely a resource."""
    if last_key(path) in vocabulary.RESOURCE_SECTIONS:
        return True
    if known and not known.isdisjoint(records_in(node, among_others=True, what="resources")):
        return True
    if type(node) is Sequence:
        return any(map(_has_map_or_type, node.children))
    return _is_mapping_of_resources(path, node)


def _has_map_or_type(record: Node) -> bool:
    fields = mappings.peek(record)
    return MAP_KEY in fields or bool(type_in(fields))


def _is_mapping_of_resources(path: Path, node: Node) -> bool:
    """Whether the mapping is like `{gpus: {type: Numeric}, ssd: {}}`."""
    entries = {str(name): entry for name, entry in children_of(node)}
    if not _has_usual_key(path) and _is_record_or_wrapper(path, entries):
        return False
    for name, entry in entries.items():
        if plain(name) in vocabulary.DEFAULTS or is_template(name, entry, top_level=not path):
            continue
        if _has_map_or_type(entry):
            return True
    return False


def _is_record_or_wrapper(path: Path, entries: Fields) -> bool:
    """Whether the mapping's keys are its own fields, and not the names of resources."""
    if any(_leads_to_resources(key, entry) for key, entry in entries.items()):
        return True
    if not path:
        return False  # At the top, settings such as `version: 2` may be mixed in with resources.
    keys_with_text = [plain(key) for key, entry in entries.items() if entry.value]
    if name_field(keys_with_text, "resources"):
        return True
    return not all(map(has_fields, entries.values()))


def _leads_to_resources(key: str, written: Node) -> bool:
    """Whether this entry is a whole collection of resources, and not a single resource."""
    node = resolve(written)
    if plain(key) in vocabulary.RESOURCE_LISTS:
        return not node.value and not _has_map_or_type(node)
    return type(node) is Sequence and any(map(_has_map_or_type, node.children))
