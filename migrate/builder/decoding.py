"""Decoding a built file into the plain data of `message_tree`. Runs in the child process.

A file does not say which struct it holds, so each likely one is tried. With this schema:

    struct ClusterConfig { hosts @0 :List(Host); }
    struct Update { serial @0 :UInt32; config @1 :ClusterConfig; }
    struct Frame { payload @0 :Data; }
    struct JobSubmit { script @0 :Text; }

a file is read as a ClusterConfig, as an Update, and as a Frame whose payload is a ClusterConfig.
Each of these that works is one "decoding".
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from math import isnan
from typing import Any, NamedTuple

import capnp

from migrate.builder.message_tree import NAN, Messages, Struct, Tag, texts_in
from migrate.grouping import grouped
from migrate.proofs.compiled_schema import (
    field_named,
    field_paths,
    fields_of,
    has_name,
    load_structs,
)
from migrate.repository.schema_files import SchemaFiles
from migrate.vocabulary import ROOT_STRUCT

# What pycapnp raises for bytes that are not the struct that they are read as. RuntimeError is for
# an enum value that the schema lacks, and ValueError for a Text that is not UTF-8.
_UNREADABLE = (capnp.KjException, RuntimeError, ValueError)
# A packed message with nothing in it: the header of one segment, and a null pointer.
_EMPTY_PACKED_MESSAGE = b"\x10\x01\x00\x00"
_pycapnp = capnp.lib.capnp


class _Roots(NamedTuple):
    """The structs that a built file may hold."""

    config: Any  # ClusterConfig
    around_config: list[Any]  # those that have a ClusterConfig somewhere inside them
    with_data: list[Any]  # those with a Data field, which may hold a serialized one


def decode(files: SchemaFiles, data: bytes, copy_folder: str) -> list[Messages]:
    """Each decoding of a file, the one that finds the most first. Junk has none.

    `copy_folder` is removed from every Text, so that a path reads the same in a preview's copy as
    it does in the repository itself.
    """
    roots = _roots_of(files)
    if roots is None:
        return []
    converter = _Converter(copy_folder)
    decodings = [_read(roots.config, data, converter)]
    for struct in roots.with_data:
        decodings.append(_read_envelope(struct, roots.config, data, converter))
    for struct in roots.around_config:
        decodings.append(_read(struct, data, converter))
    decodings = [messages for messages in decodings if messages]
    if len(decodings) > 1:
        decodings.sort(key=_distinct_texts, reverse=True)
    return decodings


@cache  # a build may write thousands of files
def _roots_of(files: SchemaFiles) -> _Roots | None:
    structs = load_structs(files)
    if not structs:
        return None
    config, *others = structs
    with_data = list(filter(_data_fields, others))
    if not has_name(config.schema, ROOT_STRUCT):
        return _Roots(config, others, with_data)  # any struct may be the message
    around_config = [struct for struct in others if _contains(struct, config)]
    return _Roots(config, around_config, with_data)


def _distinct_texts(messages: Messages) -> int:
    return len({text for text in texts_in(messages) if type(text) is str})


def _contains(struct: Any, config: Any) -> bool:
    for path in field_paths(struct.schema, through_lists=True):
        inner = path[-1].schema
        if inner is not None and inner.node.id == config.schema.node.id:
            return True
    return False


def _data_fields(struct: Any) -> list[str]:
    return [field.name for field in fields_of(struct.schema) if field.type == "data"]


def _read_envelope(struct: Any, config: Any, data: bytes, converter: "_Converter") -> Messages:
    """The file as structs that carry a serialized ClusterConfig as Data, if any of them does."""
    messages = _read(struct, data, converter)
    has_config = False
    for message in messages:
        for field in _data_fields(struct):
            inside = _read(config, message.get(field, b""), converter)
            if len(inside) == 1:
                del message[field]
                message.update((f"{field}.{name}", value) for name, value in inside[0].items())
                has_config = True
    return messages if has_config else []


def _read(struct: Any, data: bytes, converter: "_Converter") -> Messages:
    """The file as a series of this struct, plain or packed. Empty if it is neither."""
    # Bytes that are read as the wrong struct can claim a list of any length.
    limit = 64 * len(data) + 2**20
    for read in (_read_unpacked, _read_packed):
        try:
            return [converter.struct(reader) for reader in read(struct, data, limit)]
        except _UNREADABLE:
            continue
    return []


def _read_unpacked(struct: Any, data: bytes, limit: int) -> Iterator[Any]:
    yield from struct.read_multiple_bytes(data, traversal_limit_in_words=limit)


def _read_packed(struct: Any, data: bytes, limit: int) -> Iterator[Any]:
    """Each packed message. Raises ValueError if the file ends inside one.

    pycapnp takes a message that is cut short for the end of the file. So an empty message is added
    to the data. If the file is whole, that one is read last. If not, it is swallowed.
    """
    marked = data + _EMPTY_PACKED_MESSAGE
    is_last_empty = False
    for reader in struct.read_multiple_bytes_packed(marked, traversal_limit_in_words=limit):
        is_last_empty = reader.total_size.word_count == 0
        if not is_last_empty:
            yield reader
    if not is_last_empty:
        raise ValueError("the file ends inside a message")


class _Converter:
    """Turns pycapnp's readers into plain data.

    pycapnp's own `to_dict` leaves out null pointers, which stand for a field's default, and makes
    an enum look like a Text. This class converts one field of all the items of a list at a time,
    which also takes half as long.
    """

    def __init__(self, copy_folder: str) -> None:
        self._copy_folder = copy_folder
        self._entered: list[int] = []  # the ids of the structs around the one being converted

    def struct(self, reader: Any) -> Struct:
        self._entered = []
        return self._structs([reader])[0]

    def _values(self, values: list[Any]) -> list[Any]:
        """Convert values that are all of one type."""
        if not values:
            return []
        first = values[0]
        if isinstance(first, _pycapnp._DynamicStructReader):
            return self._structs(values)
        if isinstance(first, _pycapnp._DynamicListReader):
            return self._lists(values)
        if isinstance(first, _pycapnp._DynamicEnum):
            return _tags(values)
        if isinstance(first, _pycapnp._DynamicObjectReader):
            return list(map(_untyped_bytes, values))
        if isinstance(first, str):
            return self._texts(values)
        if isinstance(first, float):
            return [NAN if isnan(number) else number for number in values]
        return values

    def _texts(self, texts: list[str]) -> list[str]:
        # Equal texts become one object, which is then sent to the parent process only once.
        cleaned = {text: text.replace(self._copy_folder, "") for text in set(texts)}
        return list(map(cleaned.__getitem__, texts))

    def _lists(self, readers: list[Any]) -> list[list[Any]]:
        items = iter(self._values(list(chain.from_iterable(readers))))
        return [list(islice(items, len(reader))) for reader in readers]

    def _structs(self, readers: list[Any]) -> list[Struct]:
        structs: list[Struct] = [{} for _ in readers]
        self._fill(readers, structs, prefix="")
        return structs

    def _fill(self, readers: list[Any], structs: list[Struct], prefix: str) -> None:
        """Copy all the fields of each reader into its struct, with this before their names."""
        schema = readers[0].schema
        self._entered.append(schema.node.id)
        for name in schema.non_union_fields:
            self._fill_field(name, readers, structs, prefix)
        if schema.union_fields:
            active = grouped((reader._which_str(), row) for row, reader in enumerate(readers))
            for name, rows in active.items():
                self._fill_field(name, _picked(readers, rows), _picked(structs, rows), prefix)
        self._entered.pop()

    def _fill_field(
        self, name: str, readers: list[Any], structs: list[Struct], prefix: str
    ) -> None:
        schema = readers[0].schema
        declared = field_named(schema, name)
        if declared.type == "interface":
            return  # a file cannot hold a capability
        if declared.type == "struct" and declared.schema.node.id in self._entered:
            # The default of a struct that contains itself has no end, so a null stays out.
            rows = [row for row, reader in enumerate(readers) if reader._has(name)]
            if not rows:
                return
            readers = _picked(readers, rows)
            structs = _picked(structs, rows)
        field = schema.fields[name]
        values = [reader._get_by_field(field) for reader in readers]
        key = prefix + name
        if not isinstance(values[0], _pycapnp._DynamicStructReader):
            for struct, value in zip(structs, self._values(values), strict=True):
                struct[key] = value
        elif values[0].schema.fieldnames:
            self._fill(values, structs, prefix=f"{key}.")
        else:
            for struct in structs:
                struct[key] = None


def _picked(values: list[Any], rows: list[int]) -> list[Any]:
    return [values[row] for row in rows]


def _tags(enums: list[Any]) -> list[Tag]:
    distinct = {enum.raw: enum for enum in enums}
    tags = {number: Tag(enum) for number, enum in distinct.items()}
    return [tags[enum.raw] for enum in enums]


def _untyped_bytes(pointer: Any) -> bytes:
    """An AnyPointer's content, copied to a message of its own so that its position is left out."""
    message = capnp._MallocMessageBuilder()
    message.get_root_as_any().set(pointer)
    return b"".join(message.get_segments_for_output())
