"""What a resource's fields declare: its type, and whether it is dynamic or a pool."""

from migrate import vocabulary
from migrate.cluster.records import Record
from migrate.cluster.tokens import NO_VALUES
from migrate.cluster.values import flag, possible_numbers
from migrate.vocabulary import UNTYPED
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Node, resolve
from migrate.yamltext.paths import last_key


def type_in(fields: Fields) -> str:
    """The type that a resource's fields give it, under a key such as `type` or `valueType`."""
    words = (node.value.lower() for key, node in fields.items() if "type" in key or key == "kind")
    return next((vocabulary.TYPES[word] for word in words if word in vocabulary.TYPES), UNTYPED)


def _section_word(record: Record) -> str:
    """What the key over a resource says of it, as `numeric_resources` does."""
    key = last_key(record.path)
    is_silent = key in vocabulary.RESOURCE_LISTS or key == "items"
    return "" if is_silent else key.removesuffix("resources").removesuffix("s")


def type_of(record: Record, defaults: Fields) -> str:
    """The resource's own type, else that of a section such as `numeric`, else the default."""
    return (
        type_in(record.fields) or vocabulary.TYPES.get(_section_word(record)) or type_in(defaults)
    )


def _has_interval(fields: Fields) -> bool:
    return any(
        not (is_empty(resolve(node)) or node.value.lower() in NO_VALUES)
        and 0 not in possible_numbers(node.value.removesuffix("s"))
        for own in (fields, *(mappings.peek(node) for node in fields.values()))
        for key, node in own.items()
        if "interval" in key
    )


def is_dynamic(record: Record, defaults: Fields) -> bool:
    """Whether it is reported at run time. A flag that is neither true nor false may say so."""
    fields = defaults | record.fields
    words = {key: node.value.lower() for key, node in fields.items() if not is_empty(node)}
    return (
        any(flag(words.get(key, "no")) is not False for key in ("dynamic", "isdynamic"))
        or any(not flag(words.get(key, "yes")) for key in ("static", "isstatic"))
        or "dynamic" in (_section_word(record), *map(words.get, vocabulary.NATURE_FIELDS))
        or _has_interval(fields)
    )


def is_pool(fields: Fields) -> bool:
    """Whether the resource is declared as shared by hosts, and not as each one's own."""
    words = {key: node.value.lower() for key, node in fields.items()}
    is_per_host = (flag(words.get(key, "")) for key in ("hostbased", "perhost"))
    is_shared = flag(words.get("shared", "")) or False in is_per_host
    return is_shared or not vocabulary.POOL_NATURES.isdisjoint(
        map(words.get, vocabulary.NATURE_FIELDS)
    )


def unknown_fields(record: Record, defaults: Fields, has_sections: bool) -> tuple[str, ...]:
    """What stands in or over the resource, and might make it a pool for all that is known."""
    unknown = []
    for key, node in (defaults | record.fields).items():
        word = node.value.lower()
        is_plain = is_empty(node) or word in vocabulary.HOST_NATURES or flag(word) is not None
        is_known = key in vocabulary.RESOURCE_FIELDS or "interval" in key or type_in({key: node})
        if key in (*vocabulary.NATURE_FIELDS, *vocabulary.SHARING_FLAGS) and not is_plain:
            unknown.append(f"{key}: {node.value}")
        elif not is_known:
            unknown.append(mappings.key_of(record.node, key).value if key in record.fields else key)
    section = _section_word(record)
    if section and has_sections and section not in vocabulary.HOST_NATURES:
        unknown.append(f"the section {record.path[-1]}")
    return tuple(unknown)


def is_empty(node: Node) -> bool:
    return not (node.children or node.value) or node.is_null()
