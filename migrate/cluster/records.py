"""The layouts that both files share: a list of records or a mapping by name, under a key or not."""

from typing import NamedTuple

from migrate.findings import Finding, attempt_each
from migrate.vocabulary import HOST_NAME_FIELDS, NAME_FIELDS, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import (
    Alias,
    Collection,
    Document,
    Mapping,
    Node,
    Scalar,
    is_null,
    resolve,
)

_NAME_FIELDS = {"hosts": HOST_NAME_FIELDS, "resources": NAME_FIELDS}
_PROFILE_BLOCKS = frozenset({"profiles", "templates", "anchors"})


class Record(NamedTuple):
    """A host, a range of hosts or a resource.

    `node` is as written: a mapping, an alias, nothing, or in a list a bare name. `position` is its
    index among the section's children, or None if the section has it through a merge key.
    """

    name: str
    name_node: Node
    name_field: str | None
    node: Node
    fields: dict[str, Node]
    position: int | None

    @property
    def parents(self) -> list[Node]:
        """Where it inherits from, strongest first."""
        if type(self.node) is Mapping:
            return mappings.merge_sources(self.node)
        return [self.node] if type(self.node) is Alias else []


class Section(NamedTuple):
    """A file's records, under `key` or as the whole file. `rest` is its other data."""

    key: str | None
    node: Collection | None
    records: list[Record]
    rest: dict[str, Node]
    faults: list[Finding]


def read_section(document: Document, key: str) -> Section:
    root = body = document.root
    rest: dict[str, Node] = {}
    if type(root) is Mapping:
        found = mappings.pairs(root).items()
        if any(name.lower() == key for name, _ in found):
            read = [name for name in root.children[::2] if name.value.lower() in (key, "defaults")]
            mappings.refuse_duplicates(document, read, any_case=True)
            body = next(resolve(value) for name, (_, value) in found if name.lower() == key)
            rest = {name: value for name, (_, value) in found if name.lower() != key}
    under = None if body is root else key
    if is_null(body):
        return Section(under, None, [], rest, [])
    if not isinstance(body, Collection):
        message = f"expected a list of {key} or a mapping by name, but found text"
        remedy = f"Give each of the {key} a line like `- name: ...`."
        raise document.source.stop("layout", body.start, message, remedy)
    if type(body) is not Mapping:
        records, faults = attempt_each(
            lambda item: _listed(document, key, *item), enumerate(body.children)
        )
        return Section(under, body, records, rest, faults)
    mappings.refuse_duplicates(document, body.children[::2])
    positions = {key: 2 * number + 1 for number, key in enumerate(body.children[::2])}
    pairs = mappings.pairs(body)
    rest |= {
        name: node
        for name, (_, node) in pairs.items()
        if _is_profile(name, node, under is None) or (under is None and not _has_fields(node))
    }
    records, faults = attempt_each(
        lambda pair: _by_name(document, *pair, positions.get(pair[0])),
        [pair for name, pair in pairs.items() if rest.get(name) is not pair[1]],
    )
    return Section(under, body, records, rest, faults)


def _listed(document: Document, key: str, index: int, written: Node) -> Record:
    node = resolve(written)
    if isinstance(node, Scalar) and not is_null(node):
        return Record(node.value, written, None, written, {}, index)
    fields = mappings.fields(document, node) if type(node) is Mapping else {}
    named = (field for word in _NAME_FIELDS[key] for field in fields if plain(field) == word)
    field = "name" if "name" in fields else next(named, "")
    if not field or not fields[field].value:
        message = f"this item of the {key} has no name"
        raise document.source.stop("layout", written.start, message, "Add `name: ...` to it.")
    return Record(fields[field].value, fields[field], field, written, fields, index)


def _by_name(document: Document, name: Node, written: Node, position: int | None) -> Record:
    if not _has_fields(written):
        message = f"expected the fields of {shown(name.value)}, as a mapping"
        remedy = "Check the indentation of this line."
        raise document.source.stop("layout", name.start, message, remedy)
    node = resolve(written)
    fields = mappings.fields(document, node) if type(node) is Mapping else {}
    return Record(name.value, name, None, written, fields, position)


def _has_fields(node: Node) -> bool:
    return type(resolve(node)) is Mapping or is_null(node)


def _is_profile(name: str, node: Node, top_level: bool) -> bool:
    """Whether this stands among the records only to be aliased, and is named so by convention."""
    if top_level and name.lower() in _PROFILE_BLOCKS and type(node) is Mapping:
        return all(value.anchor for value in node.children[1::2])
    return bool(node.anchor) and name.startswith((".", "x-"))
