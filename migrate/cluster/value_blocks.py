"""Reading what a host holds under its key, and telling which style that is."""

import re
from collections.abc import Container

from migrate.cluster.styles import (
    COMMA_SEPARATES,
    MAPPING,
    ONE_STRING,
    PAIRS,
    RECORDS,
    TOKENS,
    Style,
    ValueBlock,
)
from migrate.vocabulary import NAME_FIELDS, VALUE_FIELDS, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import (
    Document,
    FullScalar,
    Mapping,
    Node,
    Scalar,
    Sequence,
    is_null,
    resolve,
)

_BETWEEN_COMMAS = re.compile(r"[^\s,()]+")
_BETWEEN_SPACES = re.compile(r"[^\s()]+")

_NamedValue = tuple[str, Node]


class TokenValue(FullScalar):
    """What follows the `=`. It is no node of the file, and stands where its token does."""

    __slots__ = ()


class BareName(TokenValue):
    """The value that a resource has by being named."""

    __slots__ = ()


def read_block(document: Document, node: Node, declared: Container[str]) -> ValueBlock:
    if type(node) is Mapping:
        return ValueBlock(node, MAPPING, mappings.values_by_key(document, node))
    style: Style | None = None
    found: list[_NamedValue] = []
    if type(node) is Sequence:
        for item in node.children:
            shows, values = _read_item(document, resolve(item), declared)
            style = style or shows
            found += values
    elif not is_null(node):
        pattern = _BETWEEN_COMMAS if COMMA_SEPARATES.search(node.value) else _BETWEEN_SPACES
        found = [_read_token(token, node) for token in pattern.findall(node.value)]
        style = ONE_STRING if "=" in node.value else None
        if any(not name for name, _ in found):
            message = "a token has nothing before its `=`"
            raise document.source.stop(
                "layout", node.start, message, "Write gpus=4, with no spaces."
            )
    by_name = dict(found)
    if len(by_name) < len(found):
        for name, value_node in found:
            last = by_name[name]
            if value_node is not last and not (type(value_node) is type(last) is BareName):
                message = f"this host has the resource {shown(name)} twice"
                raise document.source.stop("duplicate", last.start, message, "Keep one of the two.")
    return ValueBlock(node, style, by_name)


def _read_item(
    document: Document, item: Node, declared: Container[str]
) -> tuple[Style | None, list[_NamedValue]]:
    if isinstance(item, Scalar) and item.value:
        return (TOKENS if "=" in item.value else None), [_read_token(item.value, item)]
    if type(item) is not Mapping or not item.children:
        message = "expected a resource: a name, name=value or a mapping"
        raise document.source.stop("layout", item.start, message, "Fill in this item or remove it.")
    fields = mappings.fields(document, item)
    name_field = next((key for word in NAME_FIELDS for key in fields if plain(key) == word), None)
    if name_field and len(fields) == 1 and item.children[0].value in declared:
        name_field = None  # `- id: 7`, for a resource that is called id
    if name_field is None and len(fields) > 1 and not any(key in declared for key in fields):
        named = (key for key, node in fields.items() if node.value in declared)
        has_value = any(field in fields for field in VALUE_FIELDS)
        others = (key for key in fields if has_value and key not in VALUE_FIELDS)
        name_field = next(named, None) or next(others, None)
    if name_field is None:
        return PAIRS, list(mappings.values_by_key(document, item).items())
    name = fields.pop(name_field)
    value_field = next((field for field in (*VALUE_FIELDS, *fields) if field in fields), None)
    value = fields[value_field] if value_field else BareName(name.start, name.end, "true")
    return RECORDS, [(name.value, value)]


def _read_token(token: str, node: Node) -> _NamedValue:
    name, equals, value = token.partition("=")
    if not equals:
        return name, BareName(node.start, node.end, "true")
    return name.strip(), TokenValue(node.start, node.end, value.strip())
