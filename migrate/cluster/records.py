"""The layouts that both files share: a list of records or a mapping by name, under a key or not."""

from collections.abc import Iterator
from typing import NamedTuple

from migrate.findings import Finding, Stop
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

_NAME_FIELDS = {
    "hosts": (
        *("name", "hostname", "host_name", "host-name", "host"),
        *("nodename", "node_name", "node", "fqdn", "id"),
    ),
    "resources": (
        *("name", "resourcename", "resource_name", "resource-name"),
        *("resource", "id", "key"),
    ),
}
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
    """`key` is None when the records are the whole file. `rest` is the file's other data."""

    key: str | None
    node: Collection | None
    records: list[Record]
    rest: dict[str, Node]


def read_section(document: Document, key: str, faults: list[Finding]) -> Section:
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
        return Section(under, None, [], rest)
    if not isinstance(body, Collection):
        message = f"expected a list of {key} or a mapping by name, but found text"
        remedy = f"Give each of the {key} a line like `- name: ...`."
        raise document.source.stop("layout", body.start, message, remedy)
    if type(body) is Mapping:
        records = list(_by_name(document, body, under is None, rest, faults))
    else:
        records = list(_listed(document, body, key, faults))
    return Section(under, body, records, rest)


def _listed(
    document: Document, body: Collection, key: str, faults: list[Finding]
) -> Iterator[Record]:
    name_fields = _NAME_FIELDS[key]
    for index, written in enumerate(body.children):
        node = resolve(written)
        try:
            if isinstance(node, Scalar) and not is_null(node):
                yield Record(node.value, written, None, written, {}, index)
                continue
            fields = mappings.fields(document, node) if type(node) is Mapping else {}
            field = (
                "name" if "name" in fields else next((f for f in name_fields if f in fields), "")
            )
            if not field or not fields[field].value:
                message = f"this item of the {key} has no name"
                raise document.source.stop(
                    "layout", written.start, message, "Add `name: ...` to it."
                )
            yield Record(fields[field].value, fields[field], field, written, fields, index)
        except Stop as stop:
            faults += stop.findings


def _by_name(
    document: Document, body: Mapping, top_level: bool, rest: dict[str, Node], faults: list[Finding]
) -> Iterator[Record]:
    mappings.refuse_duplicates(document, body.children[::2])
    positions = {key: 2 * number + 1 for number, key in enumerate(body.children[::2])}
    for name, (name_node, written) in mappings.pairs(body).items():
        node = resolve(written)
        is_record = type(node) is Mapping or is_null(node)
        if _is_profile(name, written, top_level) or (top_level and not is_record):
            rest[name] = written
            continue
        try:
            if not is_record:
                message = f"expected the fields of {shown(name)}, as a mapping"
                remedy = "Check the indentation of this line."
                raise document.source.stop("layout", name_node.start, message, remedy)
            fields = mappings.fields(document, node) if type(node) is Mapping else {}
            yield Record(name, name_node, None, written, fields, positions.get(name_node))
        except Stop as stop:
            faults += stop.findings


def _is_profile(name: str, node: Node, top_level: bool) -> bool:
    """Data that stands among the records only to be aliased, named as such by convention."""
    if top_level and name.lower() in _PROFILE_BLOCKS and type(node) is Mapping:
        return all(value.anchor for value in node.children[1::2])
    return bool(node.anchor) and name.startswith((".", "x-"))
