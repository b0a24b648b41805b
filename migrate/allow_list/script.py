"""Finding `resourcemap` in the allow-list of build.py. The script is parsed, and never run.

    OLD_KEYS = "legacy resourcemap".split()
    _UNMAPPED_BUT_VALID_ITEM_KEYS = {"owner", "resourcemap"} | set(OLD_KEYS)

The word reaches this allow-list twice. On the second line it is an element of a literal, which the
codemod can remove. On the first it is part of a computation, which only a person can edit.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from migrate.grouping import grouped
from migrate.text.source import Source
from migrate.vocabulary import ALLOW_LIST, MAP_KEY, MAP_WORD, is_host_list, plain, says_resource

CONSTRUCTORS = frozenset({"set", "frozenset", "list", "tuple", "dict"})
WORD = re.compile(rf"\b{MAP_WORD}\b", re.IGNORECASE)
# Calls whose result has the same elements as their one argument.
_WRAPPERS = CONSTRUCTORS | {"sorted", "MappingProxyType"}
_METHODS_THAT_ADD = ("add", "append", "update", "extend")
# The word alone or after its section, as in "resources.resourcemap".
_ELEMENT = re.compile(rf"(?:[\w*.\[\]-]+[./:])?{MAP_WORD}", re.IGNORECASE)

_Literal = ast.Set | ast.List | ast.Tuple | ast.Dict
# A part of the allow-list whose value shows only when the script runs.
_Computed = ast.expr | ast.keyword


class LiteralElement(NamedTuple):
    """The word as an element of a literal, or as a key of a dict, where it can be removed."""

    node: ast.expr
    literal: _Literal
    outermost: ast.expr  # the call around the literal, as in `frozenset({...})`, or the literal
    position: int  # among the literal's elements


class _Key(NamedTuple):
    """A key in the allow-list. Both names are plain."""

    section: str  # empty if the key is for no section in particular
    name: str

    @property
    def is_for_hosts(self) -> bool:
        return not self.section or is_host_list(self.section)


class AllowList(NamedTuple):
    """What one script says about the allow-list."""

    source: Source
    tree: ast.Module
    defined: bool  # whether the script assigns to the allow-list at all
    listings: list[LiteralElement]  # each place where a literal lists the word
    computed: list[int]  # the offsets at which the word gets in by some other way
    offsets: list[int]  # the offsets of both kinds
    other_keys: set[str]  # the plain keys that it lists besides the word, in any section
    tolerated: set[str]  # the plain keys that a host may have although the builder ignores them


def read_allow_list(source: Source) -> AllowList:
    tree = parse_python(source)
    values_by_variable = grouped(_assignments(tree))
    values = values_by_variable.pop(ALLOW_LIST, [])

    listings = []
    computed_parts = []
    keys: list[_Key] = []
    for value in values:
        keys += _keys(value, section="")
        for part in _parts(value):
            if isinstance(part, LiteralElement):
                listings.append(part)
            else:
                computed_parts.append(part)

    computed_words = _words_in(computed_parts, values_by_variable)
    computed = sorted({_start_of(source, word) for word in computed_words})
    listed = [_start_of(source, element.node) for element in listings]
    offsets = sorted(listed + computed)
    other_keys = {key.name for key in keys} - {MAP_KEY, ""}
    tolerated = {key.name for key in keys if key.is_for_hosts}
    return AllowList(source, tree, bool(values), listings, computed, offsets, other_keys, tolerated)


def parse_python(source: Source) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.text)
    except SyntaxError as error:
        line = min(error.lineno or 1, len(source.line_starts))
        column = max(error.offset or 1, 1)
        offset = source.line_starts[line - 1] + column - 1
        remedy = "Correct it, or run the migrator with the Python version that runs this script."
        raise source.stop("syntax", offset, f"not valid Python: {error.msg}", remedy) from None


def span_of(source: Source, node: ast.expr | ast.keyword) -> tuple[int, int]:
    """The offsets at which the node's text starts and ends."""
    assert node.end_lineno is not None and node.end_col_offset is not None
    start = _offset(source, node.lineno, node.col_offset)
    end = _offset(source, node.end_lineno, node.end_col_offset)
    return start, end


def _offset(source: Source, line: int, byte_column: int) -> int:
    """`ast` counts columns in UTF-8 bytes, and a Source counts characters."""
    line_start = source.line_starts[line - 1]
    encoded = source.text[line_start : line_start + byte_column].encode()
    return line_start + len(encoded[:byte_column].decode())


def _start_of(source: Source, node: _Computed) -> int:
    return _offset(source, node.lineno, node.col_offset)


def _assignments(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """The name of a variable and a value, for everything that puts a value into a variable."""
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    yield from _assigned_to(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                yield from _assigned_to(target, value)
            case ast.AugAssign(target=target, value=value):
                yield from _assigned_to(target, value)
            case ast.Call(ast.Attribute(owner, method), arguments) if method in _METHODS_THAT_ADD:
                for argument in arguments:
                    yield _name_of(owner), argument


def _assigned_to(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    yield _name_of(target), value
    if isinstance(target, ast.Subscript):  # `KEYS["owner"] = "why"` adds the key as well
        yield _name_of(target), target.slice


def _name_of(node: ast.expr) -> str:
    """`KEYS` for each of `KEYS`, `self.KEYS` and `KEYS["hosts"]`. Empty if there is no name."""
    while isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return node.attr
    return ""


def _parts(node: ast.expr, wrapper: ast.Call | None = None) -> Iterator[LiteralElement | _Computed]:
    """Take an allow-list apart into the word's literal elements and the parts that are computed."""
    match node:
        case ast.Set() | ast.List() | ast.Tuple() | ast.Dict():
            yield from _parts_of_literal(node, wrapper or node)
        case ast.BinOp(left, ast.BitOr() | ast.Add(), right):
            yield from _parts(left)
            yield from _parts(right)
        case ast.Call(function, [], keywords) if _name_of(function) == "dict":
            for keyword in keywords:
                if plain(keyword.arg or "") == MAP_KEY:
                    yield keyword
                else:
                    yield from _parts_of_dict_value(keyword.value)
        case ast.Call(function, [argument], []) if _name_of(function) in _WRAPPERS:
            yield from _parts(argument, node)
        case ast.Call(ast.Attribute(owner, "union" | "update" | "extend"), arguments, []):
            for operand in (owner, *arguments):
                yield from _parts(operand)
        case _:
            yield node


def _parts_of_literal(
    literal: _Literal, outermost: ast.expr
) -> Iterator[LiteralElement | _Computed]:
    # The key of a `**other` in a dict is None.
    elements = literal.keys if isinstance(literal, ast.Dict) else literal.elts
    for position, element in enumerate(elements):
        if element and _is_word_element(element):
            yield LiteralElement(element, literal, outermost, position)
            continue
        if isinstance(literal, ast.Dict):
            yield from _parts_of_dict_value(literal.values[position])
        if isinstance(element, ast.Starred):
            yield from _parts(element.value)
        elif element and not _is_text(element):
            yield element


def _parts_of_dict_value(node: ast.expr) -> Iterator[LiteralElement | _Computed]:
    """A dict's value is the keys of a section, or else text that says why a key is allowed."""
    is_reason = _is_text(node) and not _is_word(node)
    if not is_reason:
        yield from _parts(node)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _is_word(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and _ELEMENT.fullmatch(str(node.value)) is not None


def _is_word_element(node: ast.expr) -> bool:
    """Whether this is the word, or a pair such as `("resources", "resourcemap")`."""
    match node:
        case ast.Tuple([ast.Constant(section), key]):
            return _is_word(key) and says_resource(plain(str(section)))
    return _is_word(node)


def _words_in(parts: list[_Computed], variables: dict[str, list[ast.expr]]) -> Iterator[_Computed]:
    """Each place where the word stands in these parts, or in a variable that they read."""
    unread = dict(variables)
    waiting = list(parts)
    while waiting:
        for node in ast.walk(waiting.pop()):
            match node:
                case ast.Name(name):
                    waiting += unread.pop(name, [])
                case ast.Constant(str(text)) | ast.keyword(str(text)) if WORD.search(text):
                    yield node


def _keys(node: ast.AST, section: str) -> Iterator[_Key]:
    """The keys that the allow-list has, each with its section.

    A section is written as in "hosts.owner", `("hosts", "owner")` or `{"hosts": {"owner"}}`.
    """
    match node:
        case ast.Constant(str(text)):
            yield _key(text, section)
        case ast.Dict(keys, values):
            for key, value in zip(keys, values, strict=True):
                if key and isinstance(value, ast.Constant):  # as in {"owner": "why it is allowed"}
                    yield from _keys(key, section)
                else:
                    yield from _keys(value, _section_name(key, section))
        case ast.Set(elements) | ast.List(elements) | ast.Tuple(elements):
            for element in elements:
                yield from _keys_of_element(element, section)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _keys(child, section)


def _keys_of_element(element: ast.expr, section: str) -> Iterator[_Key]:
    match element:
        case ast.Tuple([own_section, keys]):
            return _keys(keys, _section_name(own_section, ""))
    return _keys(element, section)


def _section_name(node: ast.expr | None, fallback: str) -> str:
    """A constant's text. For `Section.HOSTS` this names no known section, so its keys are left."""
    return str(getattr(node, "value", fallback))


def _key(text: str, section: str) -> _Key:
    *prefixes, name = re.split(r"[./:]", text)
    if prefixes:
        section = prefixes[0]
    return _Key(plain(section).strip("[]*"), plain(name))
