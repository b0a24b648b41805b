"""Reading a collection of records. Both files have them, in one of two forms:

hosts:                              hosts:
  - name: node01                      node01:
    model: epyc                         model: epyc
  - node02                            node02:
"""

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


class FieldScalar(NamedTuple):
    """A scalar somewhere in a record."""

    keys: list[str]  # those that lead to it from the record
    node: Node
    is_in_list: bool


class Record(NamedTuple):
    """A host, a range of hosts, or a resource."""

    name: str
    name_node: Node
    name_field: str | None  # the plain key of its name; None if the name is a key or stands alone
    node: Node  # as written: a mapping, an alias, nothing, or a bare name in a list
    fields: Fields  # including those that it merges with `<<`
    path: Path  # of its collection
    position: int | None  # among the collection's children; None if the collection merges it in

    @property
    def parents(self) -> list[Node]:
        """The aliases that it inherits fields from, strongest first."""
        if type(self.node) is Alias:
            return [self.node]
        return mappings.merge_sources(self.node)

    def scalars(self) -> Iterator[FieldScalar]:
        """Every non-empty scalar in the record, at any depth, apart from its name."""
        for key, field in children_of(self.node):
            if plain(str(key)) == self.name_field:
                continue
            for path, node in walk(field, start=(key,)):
                if node.value:
                    keys = [step for step in path if isinstance(step, str)]
                    yield FieldScalar(keys, node, is_in_list=isinstance(path[-1], int))


class Section(NamedTuple):
    """One list or mapping of records. A file may have several, such as one for each rack."""

    path: Path
    node: Collection | None  # None if the key is there with nothing under it
    records: list[Record]
    rest: Fields  # the entries that are not records: templates, includes and settings
    faults: list[Finding]  # one for each record that could not be read


def read_section(
    document: Document, path: Path, what: str, ignored: Container[str] = ()
) -> Section:
    """The records at a path. `what` is "hosts" or "resources"; an `ignored` key is no record."""
    body = follow(document.root, path)
    if body.is_null():
        return Section(path, node=None, records=[], rest={}, faults=[])
    if type(body) is Mapping:
        return _read_mapping(document, path, body, ignored)
    if type(body) is Sequence:
        return _read_list(document, path, body, what)
    message = f"expected a list of {what} or a mapping by name, but found text"
    remedy = f"Give each of the {what} a line like `- name: ...`."
    raise document.stop("layout", body.start, message, remedy)


def _read_list(document: Document, path: Path, body: Sequence, what: str) -> Section:
    rest: Fields = {}
    positions = []
    for position, item in enumerate(body.children):
        if type(item) is not Mapping and _is_include(item):
            rest[str(position)] = item
        else:
            positions.append(position)

    def read_item(position: int) -> Record:
        written = body.children[position]  # may be an alias
        node = resolve(written)
        if type(node) is Mapping:
            fields = mappings.fields(document, node)
            # This runs for every host, so the usual key is tried without a call.
            key = "name" if "name" in fields else name_field(fields, what)
            if key and fields[key].value:  # - name: node01
                name_node = fields[key]
                return Record(name_node.value, name_node, key, written, fields, path, position)
        elif node.value and not node.is_null():  # - node01
            return Record(node.value, written, None, written, {}, path, position)
        message = f"this item in the list of {what} has no name"
        raise document.stop("layout", written.start, message, "Add `name: ...` to it.")

    records, faults = attempt_each(read_item, positions)
    return Section(path, body, records, rest, faults)


def _read_mapping(
    document: Document, path: Path, body: Mapping, ignored: Container[str]
) -> Section:
    own_keys = body.children[::2]
    mappings.refuse_duplicates(document, own_keys)
    positions = {key: 2 * number + 1 for number, key in enumerate(own_keys)}
    pairs = mappings.pairs(body)
    rest: Fields = {}
    for name, (_, node) in pairs.items():
        if _is_no_record(name, node, is_top_level=not path) or plain(name) in ignored:
            rest[name] = node

    def read_entry(name: str) -> Record:
        key, written = pairs[name]
        if not name:
            raise document.stop("layout", key.start, "this name is empty", "Fill it in.")
        if not has_fields(written):
            message = f"expected the fields of {shown(name)}, as a mapping"
            raise document.stop("layout", key.start, message, "Check the indentation of this line.")
        node = resolve(written)
        fields = mappings.fields(document, node) if type(node) is Mapping else {}
        return Record(name, key, None, written, fields, path, positions.get(key))

    records, faults = attempt_each(read_entry, [name for name in pairs if name not in rest])
    return Section(path, body, records, rest, faults)


def _is_no_record(name: str, node: Node, is_top_level: bool) -> bool:
    if is_template(name, node, is_top_level):
        return True
    if has_fields(node):
        return False
    # At the top of a file, this is a setting such as `version: 2`. Anywhere else it is a mistake.
    return is_top_level or _is_include(node)


def _is_include(node: Node) -> bool:
    """Whether this stands for records that are elsewhere, as `!include rack2.yaml` does."""
    return isinstance(resolve(node), Scalar) and node.has_local_tag()


def name_field(fields: Container[str], what: str) -> str | None:
    """The key that gives a record's name. `what` is "hosts" or "resources"."""
    for key in _NAME_FIELDS[what]:
        if key in fields:
            return key
    return None


def has_fields(node: Node) -> bool:
    """Whether this can be a record in a mapping by name: a mapping, or nothing at all."""
    return type(resolve(node)) is Mapping or node.is_null()


def is_template(name: str, node: Node, top_level: bool) -> bool:
    """Whether this stands among records only to be aliased, as `.base: &base` or `profiles:` do."""
    if top_level and plain(name) in TEMPLATE_BLOCKS and type(node) is Mapping:
        return True
    return bool(node.anchor) and name.startswith((".", "x-"))


def defaults_around(document: Document, paths: list[Path], ignored: Container[str]) -> list[Node]:
    """The `defaults` blocks that stand beside or above all of these collections."""
    blocks = []
    for depth in range(min(map(len, paths), default=0)):
        parents = {path[:depth] for path in paths}
        if len(parents) > 1:
            break
        parent = follow(document.root, parents.pop())
        for key, node in mappings.peek(parent).items():
            if key in DEFAULTS and key not in ignored and type(resolve(node)) is Mapping:
                blocks.append(resolve(node))
    return blocks


def records_in(written: Node, among_others: bool = False, what: str = "hosts") -> Fields:
    """The records in any node, by name, for use while the layout is still being sought.

    Bare names in a list do not count. A mapping that also has other entries has no records, unless
    `among_others` allows that.
    """
    node = resolve(written)
    records: Fields = {}
    if type(node) is Sequence:
        for item in node.children:
            fields = mappings.peek(item)
            if key := name_field(fields, what):
                records[fields[key].value] = item
        return records
    for name, entry in children_of(node):
        if has_fields(entry):
            records[str(name)] = entry
        elif not (among_others or entry.tag):
            return {}
    return records
