"""Decoding a built file into plain data. Runs in the pycapnp child."""

import copyreg
import pickle
from typing import Any

import capnp

from migrate.proofs.wire_shape import load_structs, title_of, ways_from
from migrate.proofs.wire_values import SchemaFiles
from migrate.vocabulary import ROOT_STRUCT

_UNREADABLE = (capnp.KjException, ValueError, RecursionError)


def _as_bytes(pointer: Any) -> tuple[type, tuple[bytes]]:
    """Untyped data as its bytes in a message of its own, where its position does not count."""
    message = capnp._MallocMessageBuilder()
    message.get_root_as_any().set(pointer)
    return bytes, (b"".join(message.get_segments_for_output()),)


copyreg.pickle(capnp.lib.capnp._DynamicObjectReader, _as_bytes)


def decode(files: SchemaFiles, data: bytes) -> list[list[Any]]:
    """Each way to read the file as a series of messages, the one that finds the most first."""
    structs = load_structs(files)
    roots = [each for each in structs if _may_be_root(each, structs[0])]
    readings = [messages for root in roots if (messages := _read(root, data))]
    if len(roots) == 1:
        return readings
    for message in (message for messages in readings for message in messages):
        # An envelope may carry the message as bytes.
        for field, value in message.items():
            if isinstance(value, bytes) and len(inside := _read(structs[0], value)) == 1:
                message[field] = inside[0]
    return sorted(readings, key=lambda messages: -len(pickle.dumps(messages)))


def _may_be_root(struct: Any, first: Any) -> bool:
    """Whether it is ClusterConfig or could stand around one. With none, any struct may be."""
    if struct is first or not title_of(first.schema).endswith(ROOT_STRUCT):
        return True
    return any(
        (len(way) == 1 and way[0].type == "data")
        or (way[-1].schema and way[-1].schema.node.id == first.schema.node.id)
        for way in ways_from(struct.schema, True)
    )


def _read(root: Any, data: bytes) -> list[Any]:
    limit = 64 * len(data) + 2**20  # bytes read as the wrong struct can claim any size
    for read in (root.read_multiple_bytes, root.read_multiple_bytes_packed):
        try:
            return [each.to_dict() for each in read(data, traversal_limit_in_words=limit)]
        except _UNREADABLE:
            continue
    return []
