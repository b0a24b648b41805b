"""Writing and reading messages with pycapnp. Runs in a child: a bad schema aborts it."""

import os
from decimal import Decimal
from functools import cache
from typing import Any

import capnp

from migrate.builder.message import Message, Names, read_message
from migrate.proofs.wire_shape import (
    Member,
    Shape,
    Unclear,
    find_shape,
    open_list,
    structs_of,
    ways_from,
)
from migrate.proofs.wire_values import NotUnderstood, Received, Sample, SchemaFiles, Trial, matches

_NO_LIMIT = 2**62
_UNREADABLE = (capnp.KjException, ValueError, UnicodeError, RecursionError)


def _load(files: SchemaFiles) -> Any:
    own = os.path.dirname(os.path.dirname(capnp.__file__))
    return _compiled(files.schema, (*files.includes, own, *files.repository_includes))[1]


@cache
def _compiled(schema: str, folders: tuple[str, ...]) -> tuple[Any, Any]:
    """The schema's module, and the parser, which must outlive it."""
    parser = capnp.SchemaParser()
    return parser, parser.load(schema, imports=[os.fsencode(folder) for folder in folders])


def try_values(
    files: SchemaFiles, field: str | None, by_key: dict[str, list[Sample]]
) -> dict[str, Trial | NotUnderstood]:
    """For each key of the hosts, whether its samples come back as they went in."""
    trials: dict[str, Trial | NotUnderstood] = {}
    for key, samples in by_key.items():
        try:
            trials[key] = _try(find_shape(_load(files), key, field), samples)
        except Unclear as unclear:
            trials[key] = NotUnderstood(*unclear.args)
    return trials


def _try(shape: Shape, samples: list[Sample]) -> Trial:
    attempts = {index: _attempts(shape, sample) for index, sample in enumerate(samples)}
    turn = 0
    while trying := [index for index, members in attempts.items() if turn < len(members)]:
        sent = [(samples[index], attempts[index][turn]) for index in trying]
        for index, fits in zip(trying, _round_trip(shape, sent), strict=True):
            if fits:
                del attempts[index]
        turn += 1
    misfits = {
        index: " or ".join(dict.fromkeys(map(str, members or shape.members)))
        for index, members in attempts.items()
    }
    is_numeric = any(member.family in ("int", "uint", "float") for member in shape.members)
    return Trial(str(shape), misfits, not is_numeric)


def _attempts(shape: Shape, sample: Sample) -> list[Member]:
    """The members that may carry a value. A number goes as text only if nothing is numeric."""
    numeric, text, boolean, void = (
        [member for member in shape.members if member.family in families]
        for families in (("int", "uint", "float"), ("text",), ("bool",), ("void",))
    )
    if sample.boolean is not None:
        return boolean or (void if sample.boolean else []) or text or numeric
    return text if sample.number is None else numeric or text


def _round_trip(shape: Shape, sent: list[tuple[Sample, Member]]) -> list[bool]:
    message = shape.root.new_message()
    items = open_list(message, shape.steps, len(sent))
    written = [_write(shape, items, index, *each) for index, each in enumerate(sent)]
    with shape.root.from_bytes(message.to_bytes(), traversal_limit_in_words=_NO_LIMIT) as back:
        for step in shape.steps[:-1]:
            back = (
                getattr(back, step.name)[0]
                if step.type.startswith("list")
                else getattr(back, step.name)
            )
        items = getattr(back, shape.steps[-1].name)
        return [
            is_written and _reads_back(shape, item, *each)
            for item, is_written, each in zip(items, written, sent, strict=True)
        ]


def _write(shape: Shape, items: Any, index: int, sample: Sample, member: Member) -> bool:
    try:
        if shape.name is None:
            items[index] = sample.resource if sample.boolean else f"{sample.resource}={sample.text}"
            return True
        item = items[index]
        setattr(item, shape.name, sample.resource)
        for step in member.path[:-1]:
            item = item.init(step)
        number = Decimal(bool(sample.boolean)) if sample.number is None else sample.number
        natives = {"float": float(number), "text": sample.text, "bool": sample.boolean}
        is_whole = member.family in ("int", "uint")
        setattr(item, member.path[-1], int(number) if is_whole else natives.get(member.family))
    except (capnp.KjException, OverflowError, ValueError):
        return False
    return True


def _reads_back(shape: Shape, item: Any, sample: Sample, member: Member) -> bool:
    value: Received
    if shape.name is None:
        name, equals, text = item.partition("=")
        value = text if equals else True
    else:
        name = getattr(item, shape.name)
        for step in member.path:
            item = getattr(item, step)
        value = item
    # The controller is C, which ends text at a NUL.
    return bool(name == sample.resource and "\0" not in f"{name}{value}" and matches(sample, value))


def decode(files: SchemaFiles, data: bytes, names: Names) -> Message | None:
    """A serialized message, as whichever root and packing finds the most hosts in it."""
    structs = structs_of(_load(files))
    roots = [each for each in structs if _may_be_root(each, structs[0])]
    trees = [_tree(root, data, packed) for root in roots for packed in (False, True)]
    # An envelope may carry the message as bytes.
    payloads = [v for tree in trees if tree for v in tree.values() if isinstance(v, bytes)]
    trees += [_tree(structs[0], each, packed) for each in payloads for packed in (False, True)]
    messages = [read_message(tree, names) for tree in trees if tree is not None]
    return max(messages, key=lambda message: len(message.values), default=None)


def _may_be_root(struct: Any, first: Any) -> bool:
    """Whether it is ClusterConfig or could stand around one. With none, any struct may be."""
    if struct is first or "ClusterConfig" not in first.schema.node.displayName:
        return True
    return any(
        (len(way) == 1 and way[0].type == "data")
        or (way[-1].schema and way[-1].schema.node.id == first.schema.node.id)
        for way in ways_from(struct.schema, True)
    )


def _tree(root: Any, data: bytes, packed: bool) -> Any:
    limit = 64 * len(data) + 2**20  # bytes read as the wrong struct can claim any size
    try:
        if packed:
            return root.from_bytes_packed(data, traversal_limit_in_words=limit).to_dict()
        with root.from_bytes(data, traversal_limit_in_words=limit) as message:
            return message.to_dict()
    except _UNREADABLE:
        return None
