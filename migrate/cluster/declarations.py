"""What a resource's fields declare: its type, and whether it is reported at run time."""

from migrate.cluster.fields import read_flag
from migrate.cluster.records import Record
from migrate.cluster.values import flag, possible_numbers
from migrate.vocabulary import TYPES, UNTYPED
from migrate.yamltext import mappings
from migrate.yamltext.nodes import (
    Collection,
    Document,
    Node,
    is_null,
    resolve,
)
from migrate.yamltext.paths import last_key

_NO_INTERVAL = ("()", "-")
_NATURE_FIELDS = ("type", "kind", "mode", "class", "category", "update")


def type_in(fields: dict[str, Node]) -> str:
    """The type that a resource's fields give it, under a key such as `type` or `valueType`."""
    words = (node.value.lower() for key, node in fields.items() if "type" in key or key == "kind")
    return next((TYPES[word] for word in words if word in TYPES), UNTYPED)


def type_of(record: Record, defaults: dict[str, Node]) -> str:
    """The resource's own type, else that of a section such as `numeric`, else the default."""
    section = last_key(record.path).removesuffix("resources").removesuffix("s")
    return type_in(record.fields) or TYPES.get(section) or type_in(defaults)


def has_interval(fields: dict[str, Node]) -> bool:
    return any(
        not (is_empty(resolve(node)) or node.value in _NO_INTERVAL)
        and 0 not in possible_numbers(node.value.removesuffix("s"))
        for own in (fields, *(mappings.peek(node) for node in fields.values()))
        for key, node in own.items()
        if "interval" in key
    )


def is_dynamic(document: Document, fields: dict[str, Node]) -> bool:
    return (
        any(read_flag(document, fields.get(key), key, False) for key in ("dynamic", "isdynamic"))
        or not all(
            read_flag(document, fields.get(key), key, True) for key in ("static", "isstatic")
        )
        or any(fields[key].value.lower() == "dynamic" for key in _NATURE_FIELDS if key in fields)
        or has_interval(fields)
    )


def is_pool(fields: dict[str, Node]) -> bool:
    """Whether the resource is declared as shared by hosts, and not as each one's own."""
    words = {key: node.value.lower() for key, node in fields.items()}
    scopes = {words.get(key) for key in ("scope", *_NATURE_FIELDS)}
    is_per_host = (flag(words.get(key, "")) for key in ("hostbased", "perhost"))
    is_shared = flag(words.get("shared", "")) or False in is_per_host
    return is_shared or not scopes.isdisjoint(("cluster", "global", "shared"))


def is_empty(node: Node) -> bool:
    if isinstance(node, Collection):
        return not node.children
    return not node.value or is_null(node)
