"""Finding the per-host field in a compiled schema. It must be evident, or is not taken."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import capnp

from migrate import vocabulary
from migrate.proofs.wire_values import SchemaFiles
from migrate.vocabulary import ROOT_STRUCT, is_host_list, plain, says_limit, says_resource

_DEEPEST = 5
_FAMILIES = ("uint", "int", "float", "text", "bool", "void")


class NotUnderstood(Exception):
    """No field is evidently for the values. Its arguments are a trial's last two fields."""


class Member(NamedTuple):
    """A place for a value in an item's struct."""

    path: tuple[str, ...]
    type: str

    @property
    def family(self) -> str:
        return self.type.rstrip("0123456789")

    def __str__(self) -> str:
        return self.type.capitalize().replace("Ui", "UI")


class Step(NamedTuple):
    """A field on the way from the root. `schema` is that of its struct, or of its items."""

    name: str
    type: str
    schema: Any


class Shape(NamedTuple):
    """The way to a list of values. Its items are Text if there is no `name` field."""

    root: Any
    steps: tuple[Step, ...]
    name: str | None
    members: list[Member]

    def __str__(self) -> str:
        return _spelled(self.root, self.steps)


def _spelled(root: Any, steps: tuple[Step, ...]) -> str:
    return ".".join([title_of(root.schema), *(step.name for step in steps)])


def title_of(schema: Any) -> str:
    return str(schema.node.displayName).rpartition(":")[2]


def load_structs(files: SchemaFiles) -> list[Any]:
    """Every struct of the schema, nested ones too, with ClusterConfig first."""
    found = [_compiled(schema, files)[1] for schema in files[0]]
    for scope in found:  # grows as structs are found
        # An annotation is a node of the schema, but no attribute.
        inside = (getattr(scope, node.name, None) for node in scope.schema.node.nestedNodes)
        found += [each for each in inside if hasattr(each, "new_message")]
    structs = found[len(files[0]) :]
    return sorted(structs, key=lambda each: title_of(each.schema).rpartition(".")[2] != ROOT_STRUCT)


@cache
def _compiled(schema: str, files: SchemaFiles) -> tuple[Any, Any]:
    """The parser, which must outlive the schema's module, and that module."""
    own = os.path.dirname(os.path.dirname(capnp.__file__))
    folders = (*files[1], own, *files[2])
    parser = capnp.SchemaParser()
    return parser, parser.load(schema, imports=[os.fsencode(folder) for folder in folders])


def _steps_in(schema: Any) -> Iterator[Step]:
    for name in schema.fieldnames:
        field = schema.fields[name]
        type = "group" if field.proto.which() == "group" else str(field.proto.slot.type.which())
        if type == "list":
            type = f"list of {field.proto.slot.type.list.elementType.which()}"
        has_items = type == "list of struct"
        inner = field.schema if has_items or type in ("struct", "group") else None
        yield Step(name, type, inner.elementType if inner and has_items else inner)


def ways_from(schema: Any, through_lists: bool = False) -> Iterator[tuple[Step, ...]]:
    """The way to every field in a struct or nested in it, the shortest first."""
    level: list[tuple[Step, ...]] = [(step,) for step in _steps_in(schema)]
    for _ in range(_DEEPEST):
        yield from level
        level = [
            (*way, step)
            for way in level
            if way[-1].schema and (through_lists or not way[-1].type.startswith("list"))
            for step in _steps_in(way[-1].schema)
        ]


def find_shape(structs: list[Any], key: str, field: str | None) -> Shape:
    """The field that is named, else the one that matches the hosts' key."""
    if field:
        return _named(structs, field)
    root, to_hosts = _hosts(structs)
    inside = list(ways_from(to_hosts[-1].schema))
    word = plain(key.rpartition(".")[2])
    for way in inside:
        if plain(way[-1].name) == word:
            return _shape(root, (*to_hosts, *way))
    tables = [way for way in ways_from(root.schema) if _is_side_table(way[-1])]
    if len(tables) == 1:
        return _shape(root, tables[0])
    has_room = any(way[-1].schema or way[-1].type.startswith("list") for way in inside)
    fields = ", ".join(way[0].name for way in inside if len(way) == 1)
    reason = f"{_spelled(root, to_hosts)} has no field that matches `{key}`, only: {fields}"
    rows = (w[-1].schema for w in ways_from(root.schema) if w[-1].type == "list of struct")
    by_number = any(
        step.type.startswith("uint") and plain(step.name).startswith(("host", "node"))
        for schema in rows
        for step in _steps_in(schema)
    )
    raise NotUnderstood(reason, has_room or by_number or bool(tables))


def _hosts(structs: list[Any]) -> tuple[Any, tuple[Step, ...]]:
    for root in structs:
        ways = [w for w in ways_from(root.schema, True) if w[-1].type == "list of struct"]
        found = [way for way in ways if plain(way[-1].name) == "hosts"]
        found += [way for way in ways if title_of(way[-1].schema).rpartition(".")[2] == "Host"]
        found += [way for way in ways if is_host_list(plain(way[-1].name))]
        if found:
            return root, found[0]
    raise NotUnderstood("no struct has a list of hosts")


def _is_side_table(step: Step) -> bool:
    if step.type != "list of struct" or says_limit(key := plain(step.name)):
        return False
    fields = [plain(name) for name in step.schema.fieldnames]
    has_host = any(
        field in vocabulary.HOST_NAME_FIELDS and field not in vocabulary.NAME_FIELDS
        for field in fields
    )
    return has_host and (says_resource(key) or any(map(says_resource, fields)))


def _named(structs: list[Any], field: str) -> Shape:
    ways = [(root, way) for root in structs for way in ways_from(root.schema, True)]
    for root, way in ways:
        if plain(_spelled(root, way)) == plain(field):
            return _shape(root, way)
    outer = field.rpartition(".")[0]
    fields = ", ".join(way[-1].name for root, way in ways if _spelled(root, way[:-1]) == outer)
    raise NotUnderstood(f"the schema has no {field}, only: {fields or 'nothing there'}", False)


def _shape(root: Any, way: tuple[Step, ...]) -> Shape:
    inside = list(_steps_in(way[-1].schema)) if way[-1].type == "struct" else []
    if len(inside) == 1:  # a generic map, whose one field has the entries
        way += (inside[0],)
    if way[-1].type == "list of text":
        return Shape(root, way, None, [Member((), "text")])
    if way[-1].type != "list of struct":
        is_single = not (way[-1].schema or way[-1].type.startswith("list"))
        reason = f"{_spelled(root, way)} is a {way[-1].type}, with no names"
        raise NotUnderstood(reason, not is_single)
    item = open_list(root.new_message(), way, 1)[0]
    texts = [name for name in item.schema.non_union_fields if _type(item, name) == "text"]
    name = next(
        (text for word in vocabulary.NAME_FIELDS for text in texts if plain(text) == word), None
    )
    members = _members(item, (), name) if name else []
    if not members:
        raise NotUnderstood(f"the items of {_spelled(root, way)} have no evident name and value")
    return Shape(root, way, name, members)


def open_list(message: Any, way: tuple[Step, ...], length: int) -> Any:
    """A new list at the end of the way. Each list before it gets one item."""
    for step in way[:-1]:
        is_list = step.type.startswith("list")
        message = message.init(step.name, 1)[0] if is_list else message.init(step.name)
    return message.init(way[-1].name, length)


def _type(item: Any, name: str) -> str:
    """A field's type. That of a generic's parameter shows only in a message."""
    type = next(step.type for step in _steps_in(item.schema) if step.name == name)
    if type != "anyPointer" or name in item.schema.union_fields:
        return type
    value = getattr(item, name)
    return "text" if isinstance(value, str) else "struct" if hasattr(value, "to_dict") else type


def _members(item: Any, path: tuple[str, ...], name_field: str | None = None) -> list[Member]:
    union = [name for name in item.schema.union_fields if plain(name) not in vocabulary.ANNOTATIONS]
    others = [
        name
        for name in item.schema.non_union_fields
        if name != name_field and plain(name) not in vocabulary.HOST_NAME_FIELDS
    ]
    members = []
    for name in [*vocabulary.value_fields(others, by_elimination=not union), *union]:
        member = Member((*path, name), _type(item, name))
        if member.family in _FAMILIES:
            members.append(member)
        elif member.type in ("group", "struct") and len(path) < _DEEPEST:
            members += _members(item.init(name), member.path)
    return members
