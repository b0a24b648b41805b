"""What a resource's fields declare: its type, and whether it is dynamic or a pool."""

import re
from collections.abc import Iterator

from migrate import vocabulary
from migrate.cluster.records import Record
from migrate.cluster.tokens import NO_VALUES
from migrate.cluster.values import parse_boolean, possible_numbers
from migrate.vocabulary import UNTYPED, plain
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import FullScalar, Mapping, Node, resolve
from migrate.yamltext.paths import last_key, walk

_TRUE = FullScalar(0, 0, "true")


def type_in(fields: Fields) -> str:
    """The type that a resource's fields give it, under a key such as `type` or `valueType`."""
    for key, node in fields.items():
        word = node.value.lower()
        if word in vocabulary.TYPES and ("type" in key or key == "kind"):
            return vocabulary.TYPES[word]
    return UNTYPED


def type_of(record: Record, defaults: Fields) -> str:
    """The resource's own type, else that of a section such as `numeric`, else the default."""
    of_section = vocabulary.TYPES.get(_section_word(record))
    return type_in(record.fields) or of_section or type_in(defaults)


def _section_word(record: Record) -> str:
    """What the key above a resource says of it: `numeric`, for `numeric_resources`."""
    key = last_key(record.path)
    if key in vocabulary.RESOURCE_LISTS or key == "items":
        return ""
    return key.removesuffix("resources").removesuffix("s")


def _declared_fields(record: Record, defaults: Fields) -> Fields:
    """The resource's fields and the defaults, with `flags: [shared]` read as `shared: true`."""
    fields = defaults | record.fields
    if "flags" in fields:
        return dict(_flags_in(fields.pop("flags"))) | fields
    return fields


def _flags_in(flags: Node) -> Iterator[tuple[str, Node]]:
    """Each flag with its value, from a list of words, a string of words, or a mapping."""
    for _, node in walk(flags, lambda _, node: type(resolve(node)) is Mapping):
        yield from mappings.peek(node).items()
        if node.is_null() or node.value.lower() in NO_VALUES:
            continue
        for word in re.findall(r"[^\s,|()]+", node.value):
            yield plain(word), _TRUE


def _words(fields: Fields) -> dict[str, str]:
    """The fields that are not empty, with their values in lower case."""
    return {key: node.value.lower() for key, node in fields.items() if not is_empty(node)}


def is_dynamic(record: Record, defaults: Fields) -> bool:
    """Whether the resource is reported at run time, and so has no static value to move.

    An unclear flag, such as `dynamic: maybe`, counts as dynamic, which leaves the map alone.
    """
    fields = _declared_fields(record, defaults)
    words = _words(fields)
    for key, word in words.items():
        if key in vocabulary.DYNAMIC_FLAGS and parse_boolean(word) is not False:
            return True
        if key in vocabulary.STATIC_FLAGS and not parse_boolean(word):
            return True
        if key in vocabulary.NATURE_FIELDS and word == "dynamic":
            return True
    return _section_word(record) == "dynamic" or _has_interval(fields)


def _has_interval(fields: Fields) -> bool:
    """Whether it has an update interval, as a field or in a block such as `elim`."""
    for block in (fields, *map(mappings.peek, fields.values())):
        for key, node in block.items():
            if "interval" in key and _is_interval(node):
                return True
    return False


def _is_interval(node: Node) -> bool:
    if is_empty(resolve(node)) or node.value.lower() in NO_VALUES:
        return False
    return 0 not in possible_numbers(node.value.removesuffix("s"))


def is_pool(record: Record, defaults: Fields) -> bool:
    """Whether the resource is declared as shared by hosts, and not as each one's own."""
    for key, word in _words(_declared_fields(record, defaults)).items():
        if key == "shared" and parse_boolean(word):
            return True
        if key in vocabulary.PER_HOST_FLAGS and parse_boolean(word) is False:
            return True
        if key in vocabulary.NATURE_FIELDS and word in vocabulary.POOL_NATURES:
            return True
    return False


def unknown_fields(record: Record, defaults: Fields, has_sections: bool) -> tuple[str, ...]:
    """The fields and section that the tool does not understand. Any of them might mean a pool."""
    unknown = []
    for key, node in _declared_fields(record, defaults).items():
        if not _is_understood(key, node):
            unknown.append(_as_written(record, defaults, key, node))
    section = _section_word(record)
    if section and has_sections and section not in vocabulary.HOST_NATURES:
        unknown.append(f"the section {record.path[-1]}")
    return tuple(unknown)


def _is_understood(key: str, node: Node) -> bool:
    word = node.value.lower()
    if key in vocabulary.NATURE_FIELDS or key in vocabulary.SHARING_FLAGS:
        return is_empty(node) or word in vocabulary.HOST_NATURES or parse_boolean(word) is not None
    if key in vocabulary.PROSE or key == vocabulary.MAP_KEY or "interval" in key:
        return True
    if resolve(node).children:
        return False  # A list or mapping may hold anything, whatever its key.
    if node is _TRUE and key in vocabulary.HOST_NATURES:
        return True  # As in `flags: [numeric]`.
    return key in vocabulary.RESOURCE_FIELDS or type_in({key: node}) != UNTYPED


def _as_written(record: Record, defaults: Fields, key: str, node: Node) -> str:
    """A field as a message names it: `scope: site`, or `the flag floating`."""
    if key in record.fields:
        key = mappings.key_of(record.node, key).value
    elif key not in defaults:
        return f"the flag {key}"
    return f"`{key}: {node.value}`" if node.value else f"`{key}`"


def is_empty(node: Node) -> bool:
    return not (node.children or node.value) or node.is_null()
