"""Reading and writing per-host values with pycapnp. Runs in a child: a bad schema aborts it."""

import os
import re
import struct
from decimal import Decimal
from typing import Any, NamedTuple

import capnp

from migrate.proofs.wire_values import Received, Request, Sample, SchemaFault, matches
from migrate.vocabulary import HOST_NAME_FIELDS, NAME_FIELDS, VALUE_FIELDS, plain

_NO_LIMIT = 2**62
# What the steps of a path must be: the values, the hosts, and anything on the way to them.
_FROM_THE_END = (("list of struct", "list of text"), ("list of struct",), ("struct", "group"))
_NAMED_FOR_A_TYPE = re.compile(
    r".+value|value.+|num(ber|eric)?|int|float|text|str(ing)?|bool(ean)?|flag"
)
_SPELLED = {
    "uint": "UInt",
    "int": "Int",
    "float": "Float",
    "text": "Text",
    "bool": "Bool",
    "void": "Void",
}


class _Member(NamedTuple):
    """A place for a value in the element's struct."""

    path: tuple[str, ...]
    type: str

    @property
    def family(self) -> str:
        return self.type.rstrip("0123456789")

    def __str__(self) -> str:
        return _SPELLED[self.family] + self.type.removeprefix(self.family)


class _Unusable(Exception):
    pass


def try_values(request: Request, samples: list[Sample]) -> tuple[str, dict[int, str]] | SchemaFault:
    """The field's path, and by position the samples that do not come back as they went in."""
    try:
        wire = _Wire(request)
    except _Unusable as fault:
        return SchemaFault(str(fault))
    misfits = dict.fromkeys(range(len(samples)), "")
    attempts = [wire.attempts(sample) for sample in samples]
    turn = 0
    while trying := [index for index in misfits if turn < len(attempts[index])]:
        sent = [(samples[index], attempts[index][turn]) for index in trying]
        for index, received in zip(trying, wire.round_trip(sent), strict=True):
            if (
                received
                and received[0] == samples[index].resource
                and matches(samples[index], received[1])
            ):
                del misfits[index]
        turn += 1
    for index in misfits:
        members = attempts[index] or wire.members
        misfits[index] = " or ".join(dict.fromkeys(map(str, members)))
    return wire.path, misfits


def decode(request: Request, data: bytes) -> dict[str, dict[str, Received]] | SchemaFault | None:
    """Each host's values in a serialized message, or None if it is no such message."""
    try:
        wire = _Wire(request)
        name = _name_field(wire.host)
    except _Unusable as fault:
        return SchemaFault(str(fault))
    try:
        with wire.root.from_bytes(data, traversal_limit_in_words=_NO_LIMIT) as message:
            return wire.hosts_of(message, name)
    except (capnp.KjException, ValueError, UnicodeError):
        pass
    try:
        return wire.hosts_of(
            wire.root.from_bytes_packed(data, traversal_limit_in_words=_NO_LIMIT), name
        )
    except (capnp.KjException, ValueError, UnicodeError):
        return None


class _Wire:
    """The per-host field, found by introspection."""

    def __init__(self, request: Request) -> None:
        own = os.path.dirname(os.path.dirname(capnp.__file__))
        folders = [*request.includes, own, *request.repository_includes]
        self.parser = capnp.SchemaParser()
        module = self.parser.load(request.schema, imports=[os.fsencode(f) for f in folders])
        root, *steps = (request.field or f"ClusterConfig.hosts.{request.key}").split(".")
        if len(steps) < 2 or not hasattr(getattr(module, root, None), "new_message"):
            raise _Unusable(f"the schema has no struct {root} with a list of hosts in it")
        self.root = getattr(module, root)
        self.steps: list[str] = []
        schema, self.path = self.root.schema, root
        for number, step in enumerate(steps, 1):
            name = next((name for name in schema.fieldnames if plain(name) == plain(step)), None)
            if name is None:
                fields = ", ".join(schema.fieldnames)
                raise _Unusable(f"{self.path} has no field `{step}`, only: {fields}")
            self.steps.append(name)
            self.path += f".{name}"
            field, self.host = schema.fields[name], schema
            wanted = _FROM_THE_END[min(len(steps) - number, 2)]
            if _type(field) not in wanted:
                raise _Unusable(f"{self.path} is a {_type(field)}, not a {' or a '.join(wanted)}")
            self.is_text = _type(field) == "list of text"
            if not self.is_text:
                schema = field.schema if number < len(steps) - 1 else field.schema.elementType
        self.members = [_Member((), "text")]
        if not self.is_text:
            self.name = _name_field(schema)
            self.members = _members(schema, (), self.name)
            if not self.members:
                raise _Unusable(f"the items of {self.path} have no Text or number for a value")

    def attempts(self, sample: Sample) -> list[_Member]:
        """The members that may carry a value. A number goes as text only if nothing is numeric."""
        numeric, text, boolean, void = (
            [member for member in self.members if member.family in families]
            for families in (("int", "uint", "float"), ("text",), ("bool",), ("void",))
        )
        if sample.boolean is not None:
            return boolean or (void if sample.boolean else []) or text or numeric
        if sample.numbers:
            return (text or numeric) if sample.prefers_text else (numeric or text)
        return text

    def round_trip(self, sent: list[tuple[Sample, _Member]]) -> list[tuple[str, Received] | None]:
        message = self.root.new_message()
        holder = message
        for step in self.steps[:-2]:
            holder = holder.init(step)
        items = holder.init(self.steps[-2], 1)[0].init(self.steps[-1], len(sent))
        written = [self._write(items, index, *each) for index, each in enumerate(sent)]
        with self.root.from_bytes(message.to_bytes(), traversal_limit_in_words=_NO_LIMIT) as back:
            items = getattr(self._hosts(back)[0], self.steps[-1])
            return [
                self._read(item, [member]) if ok else None
                for item, ok, (_, member) in zip(items, written, sent, strict=True)
            ]

    def hosts_of(self, message: Any, name: str) -> dict[str, dict[str, Received]]:
        return {
            getattr(host, name): dict(
                self._read(item, self.members) for item in getattr(host, self.steps[-1])
            )
            for host in self._hosts(message)
        }

    def _hosts(self, message: Any) -> Any:
        for step in self.steps[:-1]:
            message = getattr(message, step)
        return message

    def _write(self, items: Any, index: int, sample: Sample, member: _Member) -> bool:
        try:
            if self.is_text:
                items[index] = (
                    sample.resource if sample.boolean else f"{sample.resource}={sample.text}"
                )
                return True
            item = items[index]
            setattr(item, self.name, sample.resource)
            for step in member.path[:-1]:
                item = item.init(step)
            # `010` is 8 or 10, by the builder's YAML version, so both must be accepted.
            for number in reversed(sample.numbers or (Decimal(bool(sample.boolean)),)):
                setattr(item, member.path[-1], _native(sample, number, member))
        except (capnp.KjException, OverflowError, ValueError):
            return False
        return True

    def _read(self, item: Any, members: list[_Member]) -> tuple[str, Received]:
        if self.is_text:
            name, equals, text = _c_string(item).partition("=")
            return name, [text if equals else True]
        received: Received = []
        for member in members:
            value = item
            for step in member.path:
                if step in value.schema.union_fields and value.which() != step:
                    break
                value = getattr(value, step)
            else:
                received += _as_received(value, member)
        return _c_string(getattr(item, self.name)), received


def _type(field: Any) -> str:
    if field.proto.which() == "group":
        return "group"
    slot = field.proto.slot.type
    return (
        f"list of {slot.list.elementType.which()}" if slot.which() == "list" else str(slot.which())
    )


def _name_field(schema: Any) -> str:
    texts = [name for name in schema.non_union_fields if _type(schema.fields[name]) == "text"]
    known = [
        name for wanted in NAME_FIELDS + HOST_NAME_FIELDS for name in texts if plain(name) == wanted
    ]
    for name in known or [name for name in texts if plain(name) not in VALUE_FIELDS]:
        return str(name)
    raise _Unusable(f"{schema.node.displayName.partition(':')[2]} has no Text field for a name")


def _members(schema: Any, path: tuple[str, ...], name_field: str = "") -> list[_Member]:
    members = []
    for name in _value_fields(schema, name_field):
        field = schema.fields[name]
        member = _Member((*path, name), _type(field))
        if member.family in _SPELLED:
            members.append(member)
        elif member.type in ("group", "struct") and len(path) < 3:
            members += _members(field.schema, member.path)
    return members


def _value_fields(schema: Any, name_field: str) -> list[str]:
    """The fields that are alternatives for the value. A `flags` or `unit` beside it is none."""
    others = [name for name in schema.non_union_fields if name != name_field]
    named = [name for wanted in VALUE_FIELDS for name in others if plain(name) == wanted]
    by_type = [name for name in others if _NAMED_FOR_A_TYPE.fullmatch(plain(name))]
    return named[:1] or list(schema.union_fields) or by_type or others[:1]


def _native(sample: Sample, number: Decimal, member: _Member) -> object:
    if member.family in ("int", "uint"):
        return int(number)
    return {"float": float(number), "text": sample.text, "bool": sample.boolean}.get(member.family)


def _as_received(value: Any, member: _Member) -> Received:
    if member.family == "text":
        return [_c_string(value)]
    if member.family in ("bool", "void"):
        return [value is not False]
    if member.family != "float":
        return [Decimal(value)]
    # A float stands for its exact value, and for the shortest spelling that reads back as it.
    return [
        Decimal(value),
        Decimal(_shortest32(value) if member.type == "float32" else repr(value)),
    ]


def _shortest32(value: float) -> str:
    bits = struct.pack("f", value)
    spellings = (f"{value:.{digits}g}" for digits in range(1, 10))
    return next((text for text in spellings if struct.pack("f", float(text)) == bits), repr(value))


def _c_string(text: str) -> str:
    """As the controller reads it."""
    return text.partition("\0")[0]
