"""Collections of records, which both files have: a list of them, or a mapping by name."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from migrate.findings import Finding, attempt_each
from migrate.vocabulary import DEFAULTS, HOST_NAME_FIELDS, NAME_FIELDS, TEMPLATE_BLOCKS, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import (
    Alias,
    Collection,
    Document,
    Mapping,
    Node,
    Scalar,
    Sequence,
    resolve,
)
from migrate.yamltext.paths import Path, children_of, follow, walk

_NAME_FIELDS = {"hosts": HOST_NAME_FIELDS, "resources": NAME_FIELDS}


class Record(NamedTuple):
    """A host, a range of hosts or a resource, in the collection at `path`.

    `node` is as written: a mapping, an alias, nothing, or in a list a bare name. `position` is its
    index among the collection's children, or None if that has it through a merge key.
    """

    name: str
    name_node: Node
    name_field: str | None
    node: Node
    fields: Fields
    path: Path
    position: int | None

    @property
    def parents(self) -> list[Node]:
        """Where it inherits from, strongest first."""
        return [self.node] if type(self.node) is Alias else mappings.merge_sources(self.node)

    def scalars(self, passing: Container[str] = ()) -> Iterator[tuple[list[str], Node, bool]]:
        """Each one but its name, with the keys that lead to it, and whether it is in a list."""
        for head, (_, field) in mappings.pairs(resolve(self.node)).items():
            if plain(head) != self.name_field and plain(head) not in passing:
                for path, node in [((head,), field)] if field.value else walk(field, start=(head,)):
                    if node.value:
                        yield [key for key in path if type(key) is str], node, type(path[-1]) is int


class Section(NamedTuple):
    """One collection. `rest` is what stands among its records and is none."""

    path: Path
    node: Collection | None
    records: list[Record]
    rest: Fields
    faults: list[Finding]


def read_section(
    document: Document, path: Path, what: str, ignored: Container[str] = ()
) -> Section:
    """The `hosts` or `resources` at a path, less the entries with an `ignored` key."""
    body = follow(document.root, path)
    if body.is_null():
        return Section(path, None, [], {}, [])
    if not isinstance(body, Collection):
        message = f"expected a list of {what} or a mapping by name, but found text"
        remedy = f"Give each of the {what} a line like `- name: ...`."
        raise document.stop("layout", body.start, message, remedy)
    if type(body) is not Mapping:
        items = dict(enumerate(body.children))
        hidden = [i for i, item in items.items() if type(item) is not Mapping and _is_hidden(item)]
        rest = {str(index): items.pop(index) for index in hidden}
        records, faults = attempt_each(lambda i: _listed(document, what, items[i], path, i), items)
        return Section(path, body, records, rest, faults)
    mappings.refuse_duplicates(document, body.children[::2])
    positions = {key: 2 * number + 1 for number, key in enumerate(body.children[::2])}
    pairs = mappings.pairs(body)
    rest = {
        name: node
        for name, (_, node) in pairs.items()
        if is_template(name, node, not path)
        or (ignored and plain(name) in ignored)
        or (not has_fields(node) and (not path or _is_hidden(node)))
    }
    records, faults = attempt_each(
        lambda pair: _by_name(document, *pair, path, positions.get(pair[0])),
        [pair for name, pair in pairs.items() if name not in rest],
    )
    return Section(path, body, records, rest, faults)


def _is_hidden(node: Node) -> bool:
    """Whether this stands for records that are elsewhere, as `!include rack2.yaml` does."""
    return isinstance(resolve(node), Scalar) and node.has_local_tag()


def name_field(fields: Container[str], what: str) -> str | None:
    return next((field for field in _NAME_FIELDS[what] if field in fields), None)


def _listed(document: Document, what: str, written: Node, path: Path, index: int) -> Record:
    node = resolve(written)
    if type(node) is Mapping:
        fields = mappings.fields(document, node)
        field = "name" if "name" in fields else name_field(fields, what)
        if field and (name := fields[field]).value:
            return Record(name.value, name, field, written, fields, path, index)
    elif node.value and not node.is_null():
        return Record(node.value, written, None, written, {}, path, index)
    message = f"this item of the {what} has no name"
    raise document.stop("layout", written.start, message, "Add `name: ...` to it.")


def _by_name(
    document: Document, name: Node, written: Node, path: Path, position: int | None
) -> Record:
    if not name.value:
        raise document.stop("layout", name.start, "this name is empty", "Fill it in.")
    if not has_fields(written):
        message = f"expected the fields of {shown(name.value)}, as a mapping"
        remedy = "Check the indentation of this line."
        raise document.stop("layout", name.start, message, remedy)
    node = resolve(written)
    fields = mappings.fields(document, node) if type(node) is Mapping else {}
    return Record(name.value, name, None, written, fields, path, position)


def has_fields(node: Node) -> bool:
    """Whether this can follow a name in a mapping by name."""
    return type(resolve(node)) is Mapping or node.is_null()


def is_template(name: str, node: Node, top_level: bool) -> bool:
    """Whether this stands among the records only to be aliased, and is named so by convention."""
    if top_level and plain(name) in TEMPLATE_BLOCKS and type(node) is Mapping:
        return True
    return bool(node.anchor) and name.startswith((".", "x-"))


def defaults_around(document: Document, paths: list[Path], ignored: Container[str]) -> list[Node]:
    """The blocks of defaults that stand beside or above all of these collections."""
    blocks = []
    for depth in range(min(map(len, paths), default=0)):
        if len({path[:depth] for path in paths}) > 1:
            break
        parent = follow(document.root, paths[0][:depth])
        for key, node in mappings.peek(parent).items():
            if key in DEFAULTS and key not in ignored and type(resolve(node)) is Mapping:
                blocks.append(resolve(node))
    return blocks


def records_in(written: Node, among_others: bool = False, what: str = "hosts") -> Fields:
    """The records of a list of them or of a mapping by name. Bare names are none."""
    node = resolve(written)
    if type(node) is Sequence:
        named = ((mappings.peek(item), item) for item in node.children)
        return {f[key].value: item for f, item in named if (key := name_field(f, what))}
    entries = {str(name): entry for name, entry in children_of(node)}
    records = {name: entry for name, entry in entries.items() if has_fields(entry)}
    is_whole = all(name in records or entry.tag for name, entry in entries.items())
    return records if among_others or is_whole else {}
