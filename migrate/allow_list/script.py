"""Finding `resourcemap` in build.py's allow-list. The script is parsed, never run."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from migrate.grouping import grouped
from migrate.text.source import Source
from migrate.vocabulary import ALLOW_LIST, MAP_KEY, MAP_WORD, is_host_list, plain, says_resource

CONSTRUCTORS = frozenset({"set", "frozenset", "list", "tuple", "dict"})
_WRAPPERS = CONSTRUCTORS | {"sorted", "MappingProxyType"}
_Computed = ast.expr | ast.keyword
WORD = re.compile(rf"\b{MAP_WORD}\b", re.IGNORECASE)
_ELEMENT = re.compile(rf"(?:[\w*.\[\]-]+[./:])?{MAP_WORD}", re.IGNORECASE)


class Listing(NamedTuple):
    """The word as an element of a `literal`. `whole` is the call around that, or the literal."""

    element: ast.expr
    literal: ast.Set | ast.List | ast.Tuple | ast.Dict
    whole: ast.expr
    position: int


class AllowList(NamedTuple):
    """A script's allow-list. Of the word's `offsets`, the `computed` are no literal's element.

    `tolerated` has the plain keys that a host may have although the builder ignores them.
    """

    source: Source
    tree: ast.Module
    defined: bool
    listings: list[Listing]
    computed: list[int]
    offsets: list[int]
    tolerated: set[str]


def parse_python(source: Source) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.text)
    except SyntaxError as error:
        line = min(error.lineno or 1, len(source.line_starts))
        offset = source.line_starts[line - 1] + max((error.offset or 1) - 1, 0)
        remedy = "Correct it, or run the migrator with the Python version that runs this script."
        raise source.stop("syntax", offset, f"not valid Python: {error.msg}", remedy) from None


def span(source: Source, node: _Computed) -> tuple[int, int]:
    """The node's offsets in the text. `ast` counts columns in bytes."""

    def offset(line: int, column: int) -> int:
        start = source.line_starts[line - 1]
        return start + len(source.text[start : start + column].encode()[:column].decode())

    assert node.end_lineno and node.end_col_offset is not None
    return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)


def read_allow_list(source: Source) -> AllowList:
    tree = parse_python(source)
    assigned = grouped(_assignments(tree))
    values = assigned.pop(ALLOW_LIST, [])
    parts = [part for value in values for part in _parts(value)]
    listings = [part for part in parts if isinstance(part, Listing)]
    words = _words_in([part for part in parts if not isinstance(part, Listing)], assigned)
    computed = sorted({span(source, word)[0] for word in words})
    offsets = sorted([span(source, each.element)[0] for each in listings] + computed)
    tolerated = {key for value in values for key in _host_keys(value)}
    return AllowList(source, tree, bool(values), listings, computed, offsets, tolerated)


def _host_keys(node: ast.AST, section: str = "") -> Iterator[str]:
    """The keys that a literal lists for hosts, or for no section in particular."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        *outer, key = re.split(r"[./:]", node.value)
        section = plain(outer[0] if outer else section).strip("[]*")
        if not section or is_host_list(section):
            yield plain(key)
    elif isinstance(node, ast.Dict):
        for name, value in zip(node.keys, node.values, strict=True):
            if name and isinstance(value, ast.Constant):  # which is a reason
                yield from _host_keys(name, section)
            else:
                yield from _host_keys(value, str(getattr(name, "value", section)))
    elif isinstance(node, ast.Set | ast.List | ast.Tuple):
        for each in node.elts:
            if isinstance(each, ast.Tuple) and len(each.elts) == 2:
                yield from _host_keys(each.elts[1], str(getattr(each.elts[0], "value", "")))
            else:
                yield from _host_keys(each, section)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _host_keys(child, section)


def _assignments(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """Everything that puts a value into a variable."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield _variable(target), node.value
                if isinstance(target, ast.Subscript):
                    yield _variable(target), target.slice
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            added = node.args if node.func.attr in ("add", "append", "update", "extend") else ()
            yield from ((_variable(node.func.value), argument) for argument in added)


def _variable(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _is_text(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _is_word(node: ast.expr | None) -> bool:
    """Whether this is the word, perhaps after its section, as in "resources.resourcemap"."""
    return isinstance(node, ast.Constant) and _ELEMENT.fullmatch(str(node.value)) is not None


def _is_element(node: ast.expr | None) -> bool:
    """Whether this is the word, or a pair of its section and the word."""
    if isinstance(node, ast.Tuple) and len(node.elts) == 2 and _is_word(node.elts[1]):
        section = node.elts[0]
        return isinstance(section, ast.Constant) and says_resource(plain(str(section.value)))
    return _is_word(node)


def _parts(node: ast.expr, call: ast.Call | None = None) -> Iterator[Listing | _Computed]:
    """The word where it is an element of a literal, and the parts that are computed."""
    match node:
        case ast.Set(keys) | ast.List(keys) | ast.Tuple(keys) | ast.Dict(keys):
            for index, key in enumerate(keys):
                if key and _is_element(key):
                    yield Listing(key, node, call or node, index)
                    continue
                if isinstance(node, ast.Dict):
                    yield from _value_parts(node.values[index])
                if key and not _is_text(key):
                    yield from _parts(key.value) if isinstance(key, ast.Starred) else [key]
        case ast.BinOp(left, ast.BitOr() | ast.Add(), right):
            yield from (*_parts(left), *_parts(right))
        case ast.Call(function, [], keywords) if _variable(function) == "dict":
            for each in keywords:
                yield from [each] if plain(each.arg or "") == MAP_KEY else _value_parts(each.value)
        case ast.Call(function, [inside], []) if _variable(function) in _WRAPPERS:
            yield from _parts(inside, node)
        case ast.Call(ast.Attribute(owner, "union" | "update" | "extend"), arguments, []):
            for each_set in (owner, *arguments):
                yield from _parts(each_set)
        case _:
            yield node


def _value_parts(node: ast.expr) -> Iterable[Listing | _Computed]:
    return _parts(node) if _is_word(node) or not _is_text(node) else ()  # other text is a reason


def _words_in(roots: list[_Computed], unread: dict[str, list[ast.expr]]) -> Iterator[_Computed]:
    """The word in these parts, and in the variables that they read."""
    for root in roots:  # grows as variables are met
        for node in ast.walk(root):
            if isinstance(node, ast.Name):
                roots += unread.pop(node.id, ())
            elif isinstance(node, ast.Constant | ast.keyword):
                text = node.value if isinstance(node, ast.Constant) else node.arg
                if isinstance(text, str) and WORD.search(text):
                    yield node
