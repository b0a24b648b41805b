"""Finding the field of the schema that carries a host's values. Runs in the child process.

If hosts.yaml keeps the values under `resources`, and the schema is

    struct Item { name @0 :Text; union { count @1 :UInt8; label @2 :Text; } }
    struct Host { name @0 :Text; resources @1 :List(Item); }
    struct ClusterConfig { hosts @0 :List(Host); }

then the field is `ClusterConfig.hosts.resources`. Each of its items has a resource's name in
`name`, and the value in one of two slots, `count` or `label`. Nothing is guessed: where the schema
does not make this clear, `FieldNotFound` is raised.
"""

from typing import Any, NamedTuple

from migrate import vocabulary
from migrate.proofs.compiled_schema import (
    DEEPEST_FIELD,
    Field,
    FieldPath,
    field_named,
    field_paths,
    fields_of,
    has_name,
    new_list,
    title_of,
)
from migrate.proofs.wire_values import HostField
from migrate.vocabulary import ROOT_STRUCT, is_host_list, plain, says_limit, says_resource

NUMBER_FAMILIES = ("uint", "int", "float")
_VALUE_FAMILIES = (*NUMBER_FAMILIES, "text", "bool", "void")
_TEXT_TYPES = ("text", "data")


class FieldNotFound(Exception):
    """No field of the schema is clearly a list of named values."""

    def __init__(
        self, reason: str, has_room: bool = True, host_fields: tuple[HostField, ...] = ()
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        # Whether the schema has some list or struct that might carry the values all the same.
        self.has_room = has_room
        self.host_fields = host_fields


class ValueSlot(NamedTuple):
    """A field of a list's item that can hold the value."""

    path: tuple[str, ...]  # the names of the fields from the item down
    type: str  # such as "uint8"

    @property
    def family(self) -> str:
        """The type without its size, such as "uint"."""
        return self.type.rstrip("0123456789")

    @property
    def type_name(self) -> str:
        """The type as a schema spells it, such as "UInt8"."""
        return self.type.capitalize().replace("Ui", "UI")


class ValueList(NamedTuple):
    """The list in a message that carries the values."""

    root: Any  # the message's struct, usually ClusterConfig
    path: FieldPath
    name_field: str | None  # None in a List(Text), whose items are tokens such as "gpus=4"
    slots: list[ValueSlot]

    @property
    def title(self) -> str:
        return _dotted(self.root, self.path)


def find_value_list(structs: list[Any], key: str, wire_field: str | None) -> ValueList:
    """The field that --wire-field names, or else the one for this key of hosts.yaml."""
    if wire_field:
        return _named_list(structs, wire_field)
    root, hosts_path = _find_hosts(structs)
    host_paths = list(field_paths(hosts_path[-1].schema))
    _outer_keys, _dot, last_key = key.rpartition(".")
    wanted = plain(last_key)
    for path in host_paths:
        if plain(path[-1].name) == wanted:
            return _value_list(root, hosts_path + path)
    for path in host_paths:
        if path[-1].is_list and plain(path[-1].name) == vocabulary.without_resources(wanted):
            return _value_list(root, hosts_path + path)

    root_paths = list(field_paths(root.schema))
    side_tables = [path for path in root_paths if _is_side_table(path[-1])]
    if len(side_tables) == 1:
        return _value_list(root, side_tables[0])

    host_has_container = any(path[-1].is_container for path in host_paths)
    has_numbered_table = any(_refers_to_hosts_by_number(path[-1]) for path in root_paths)
    has_room = host_has_container or has_numbered_table or bool(side_tables)
    names = ", ".join(hosts_path[-1].schema.fieldnames)
    reason = f"{_dotted(root, hosts_path)} has no field that matches `{key}` (it has {names})"
    host_fields = [HostField(path[-1].name, path[-1].type in _TEXT_TYPES) for path in host_paths]
    raise FieldNotFound(reason, has_room, tuple(host_fields))


def _dotted(root: Any, path: FieldPath) -> str:
    """The path as --wire-field takes it, such as `ClusterConfig.hosts.resources`."""
    names = [field.name for field in path]
    return ".".join([title_of(root.schema), *names])


def _named_list(structs: list[Any], wire_field: str) -> ValueList:
    parent, _dot, _name = wire_field.rpartition(".")
    siblings = []
    for root in structs:
        if not plain(wire_field).startswith(plain(title_of(root.schema))):
            continue
        for path in field_paths(root.schema, through_lists=True):
            if plain(_dotted(root, path)) == plain(wire_field):
                return _value_list(root, path)
            if _dotted(root, path[:-1]) == parent:
                siblings.append(path[-1].name)
    reason = f"the schema has no field {wire_field}"
    if siblings:
        reason += f" ({parent} has {', '.join(siblings)})"
    raise FieldNotFound(reason, has_room=False)


def _find_hosts(structs: list[Any]) -> tuple[Any, FieldPath]:
    """The struct of the message, and the path from it to the list of hosts."""
    # A list of hosts in another message, such as a status reply, says nothing of the configuration.
    roots = [struct for struct in structs if has_name(struct.schema, ROOT_STRUCT)]
    for root in roots or structs:
        paths = field_paths(root.schema, through_lists=True)
        lists = [path for path in paths if _may_list_hosts(path[-1])]
        if lists:
            return root, min(lists, key=_host_list_rank)
    raise FieldNotFound("no list of hosts was found in the schema's message")


def _may_list_hosts(field: Field) -> bool:
    if field.type != "list of struct":
        return False
    return is_host_list(plain(field.name)) or has_name(field.schema, "Host")


def _host_list_rank(path: FieldPath) -> tuple[bool, int, int]:
    """The lower the rank, the likelier it is that this is the cluster's list of hosts."""
    field = path[-1]
    name = plain(field.name)
    # `masterHosts` is only some of the hosts, and so is the `hosts` inside each queue.
    is_subset = name not in vocabulary.HOST_LISTS and not has_name(field.schema, "Host")
    enclosing_lists = sum(outer.is_list for outer in path[:-1])
    return is_subset, enclosing_lists, name != "hosts"


def _is_side_table(field: Field) -> bool:
    """Whether the field lists rows such as (host, resource, value), apart from the hosts."""
    if field.type != "list of struct" or says_limit(plain(field.name)):
        return False
    columns = {plain(name) for name in field.schema.fieldnames}
    # A column called `name` or `id` could just as well be the resource's.
    host_columns = columns.intersection(vocabulary.HOST_NAME_FIELDS) - set(vocabulary.NAME_FIELDS)
    if not host_columns:
        return False
    return says_resource(plain(field.name)) or any(map(says_resource, columns))


def _refers_to_hosts_by_number(field: Field) -> bool:
    """Whether the field lists rows with a column such as `hostIndex :UInt32`."""
    if field.type != "list of struct":
        return False
    for column in fields_of(field.schema):
        if column.type.startswith("uint") and plain(column.name).startswith(("host", "node")):
            return True
    return False


def _value_list(root: Any, path: FieldPath) -> ValueList:
    """Work out how the field at this path holds names and values."""
    if path[-1].type == "struct":
        inside = fields_of(path[-1].schema)
        if len(inside) == 1:  # a generic Map, whose only field is the list of its entries
            path = (*path, inside[0])
    field = path[-1]
    title = _dotted(root, path)
    if field.type == "list of text":
        return ValueList(root, path, None, [ValueSlot((), "text")])
    if field.type in _TEXT_TYPES:
        raise FieldNotFound(f"{title} is one field, whose format only the builder knows")
    if field.type != "list of struct":
        reason = f"{title} is of type {field.type}, not a list of names and values"
        raise FieldNotFound(reason, has_room=field.is_container)

    item = new_list(root.new_message(), path, 1)[0]
    name_field = _name_field(item)
    if name_field is None:
        raise FieldNotFound(f"it is not clear which field of {title} holds a resource's name")
    slots = _value_slots(item, (), name_field)
    if not slots:
        raise FieldNotFound(f"it is not clear which field of {title} holds the value")
    return ValueList(root, path, name_field, slots)


def _name_field(item: Any) -> str | None:
    for word in vocabulary.NAME_FIELDS:
        for name in item.schema.non_union_fields:
            if plain(name) == word and _type_in(item, name) == "text":
                return str(name)
    return None


def _type_in(item: Any, name: str) -> str:
    """The type of an item's field. The type of a generic's parameter shows only in a message."""
    declared = field_named(item.schema, name).type
    # Reading a member of a union raises an error unless that member is set.
    if declared != "anyPointer" or name in item.schema.union_fields:
        return declared
    empty_value = item._get(name)
    if isinstance(empty_value, str):
        return "text"
    if hasattr(empty_value, "to_dict"):
        return "struct"
    return declared


def _value_slots(item: Any, path: tuple[str, ...], name_field: str | None) -> list[ValueSlot]:
    """The fields in or under an item that can hold its value. `path` leads to the item."""
    slots = []
    for name in _value_field_names(item.schema, name_field):
        slot = ValueSlot((*path, name), _type_in(item, name))
        if slot.family in _VALUE_FAMILIES:
            slots.append(slot)
        elif slot.type in ("group", "struct") and len(path) < DEEPEST_FIELD:
            slots += _value_slots(item.init(name), slot.path, None)
    return slots


def _value_field_names(schema: Any, name_field: str | None) -> list[str]:
    """The fields whose names say that they hold the value, then the members of the union."""
    union = [name for name in schema.union_fields if plain(name) not in vocabulary.ANNOTATIONS]
    others = []
    for name in schema.non_union_fields:
        if name != name_field and plain(name) not in vocabulary.HOST_NAME_FIELDS:
            others.append(name)
    return vocabulary.value_fields(others, by_elimination=not union) + union
