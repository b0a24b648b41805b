"""Compiling the Cap'n Proto schema, and walking its fields. Runs in the child process.

For this schema:

    struct Host { name @0 :Text; }
    struct ClusterConfig { hosts @0 :List(Host); }

`field_paths(ClusterConfig.schema, through_lists=True)` gives the paths `hosts` and `hosts.name`.

A message's fields are read and written with pycapnp's `_get` and `_set`. As attributes, fields that
are called `schema` or `which` would be hidden by pycapnp's own.
"""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import capnp

from migrate.findings import Stop
from migrate.repository.schema_files import SchemaFiles
from migrate.vocabulary import ROOT_STRUCT

# How many levels of nested structs are searched for a field.
DEEPEST_FIELD = 5
# A compiled schema is only valid while its parser exists, so no parser is ever freed.
_parsers: list[Any] = []


class Field(NamedTuple):
    """One field of a compiled struct."""

    name: str
    type: str  # in lower case, such as "uint8", "text", "group" or "list of struct"
    schema: Any  # of the field's struct or group, or of its list's structs; otherwise None

    @property
    def is_list(self) -> bool:
        return self.type.startswith("list")

    @property
    def is_container(self) -> bool:
        """Whether the field is a list, a struct or a group, and so can hold several values."""
        return self.is_list or self.schema is not None


# The fields that lead from a struct to one field inside it, the outermost first.
FieldPath = tuple[Field, ...]


def title_of(schema: Any) -> str:
    """A struct's name with those of the structs around it, such as `Host.Value`."""
    _file, _colon, title = str(schema.node.displayName).rpartition(":")
    return title


def has_name(schema: Any, name: str) -> bool:
    """Whether the struct has this name, wherever it is nested."""
    _outer_structs, _dot, own_name = title_of(schema).rpartition(".")
    return own_name == name


def load_structs(files: SchemaFiles) -> list[Any]:
    """Every struct that the schema's files declare, nested ones too, with ClusterConfig first."""
    pycapnp_folder = os.path.dirname(os.path.dirname(capnp.__file__))
    import_folders = (*files.named_folders, pycapnp_folder, *files.assumed_folders)
    import_folders += _standard_folders()
    structs = []
    scopes = [_compile(path, import_folders) for path in files.to_compile]
    while scopes:
        declared = _structs_declared_in(scopes.pop(0))
        structs += declared
        scopes += declared
    return sorted(structs, key=lambda struct: not has_name(struct.schema, ROOT_STRUCT))


def _standard_folders() -> tuple[str, ...]:
    """Where `capnp compile` looks. pycapnp lacks some of its files, such as compat/json.capnp."""
    folders = ["/usr/local/include", "/usr/include"]
    for programs in os.get_exec_path():
        program = os.path.join(programs, "capnp")
        if os.path.isfile(program):  # it also looks under the prefix that it was installed in
            prefix = os.path.dirname(os.path.dirname(os.path.realpath(program)))
            folders.append(os.path.join(prefix, "include"))
            break
    return tuple(filter(os.path.isdir, dict.fromkeys(folders)))


@cache
def _compile(path: str, import_folders: tuple[str, ...]) -> Any:
    parser = capnp.SchemaParser()
    _parsers.append(parser)
    try:
        return parser.load(path, imports=[os.fsencode(folder) for folder in import_folders])
    except (AttributeError, ValueError) as error:
        # pycapnp makes a Python enum of each named union, and some names are not allowed in one.
        message = f"pycapnp cannot load {os.path.basename(path)}: {error}"
        remedy = "Rename that member of the union, or leave the schema out with --no-wire."
        raise Stop.at("bad-schema", None, message, remedy) from None


def _structs_declared_in(scope: Any) -> list[Any]:
    structs = []
    for node in scope.schema.node.nestedNodes:
        # An annotation is a node of the schema, but pycapnp makes no attribute for it.
        declared: Any = getattr(scope, node.name, None)
        if hasattr(declared, "new_message"):
            structs.append(declared)
    return structs


def fields_of(schema: Any) -> list[Field]:
    """A struct's own fields, in the order of their numbers."""
    return [field_named(schema, name) for name in schema.fieldnames]


def field_named(schema: Any, name: str) -> Field:
    field = schema.fields[name]
    if field.proto.which() == "group":
        return Field(name, "group", field.schema)
    declared = field.proto.slot.type
    type = str(declared.which())
    if type == "struct":
        return Field(name, type, field.schema)
    if type != "list":
        return Field(name, type, None)
    item_type = str(declared.list.elementType.which())
    if item_type == "struct":
        return Field(name, "list of struct", field.schema.elementType)
    return Field(name, f"list of {item_type}", None)


def field_paths(schema: Any, through_lists: bool = False) -> Iterator[FieldPath]:
    """The path to every field in a struct or nested in it, the shortest paths first.

    A struct that contains itself is entered only once on each path.
    """
    level: list[FieldPath] = [(field,) for field in fields_of(schema)]
    yield from level
    for _ in range(DEEPEST_FIELD - 1):
        deeper = []
        for path in level:
            last = path[-1]
            if last.schema is None or (last.is_list and not through_lists):
                continue
            if _is_recursive(path):
                continue
            deeper += [(*path, field) for field in fields_of(last.schema)]
        yield from deeper
        level = deeper


def _is_recursive(path: FieldPath) -> bool:
    return any(field.schema == path[-1].schema for field in path[:-1])


def new_list(message: Any, path: FieldPath, length: int) -> Any:
    """Create the list at the end of a path in a message. Each list on the way gets one item."""
    struct = message
    for field in path[:-1]:
        struct = struct.init(field.name, 1)[0] if field.is_list else struct.init(field.name)
    return struct.init(path[-1].name, length)


def read_list(message: Any, path: FieldPath) -> Any:
    """The list that `new_list` created."""
    struct = message
    for field in path[:-1]:
        struct = struct._get(field.name)
        if field.is_list:
            struct = struct[0]
    return struct._get(path[-1].name)
