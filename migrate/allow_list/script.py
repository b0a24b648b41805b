"""Finding `resourcemap` in build.py's allow-list. The script is parsed, never run."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from migrate.text.source import Source
from migrate.vocabulary import ALLOW_LIST, MAP_KEY, MAP_WORD, is_host_list, plain, says_resource

CONSTRUCTORS = frozenset({"set", "frozenset", "list", "tuple", "dict"})
_WRAPPERS = CONSTRUCTORS | {"sorted", "MappingProxyType"}
_COMBINERS = frozenset({"union", "update", "extend"})
WORD = re.compile(rf"\b{MAP_WORD}\b", re.IGNORECASE)
_ELEMENT = re.compile(rf"(?:[\w*.\[\]-]+[./:])?{MAP_WORD}", re.IGNORECASE)


class Listing(NamedTuple):
    """The word as an element of a `literal`. `whole` is the call around that, or the literal."""

    offset: int
    literal: ast.Set | ast.List | ast.Tuple | ast.Dict
    whole: ast.expr
    position: int


class AllowList(NamedTuple):
    """A script's allow-list. `computed` is where the word stands but is no literal's element.

    `tolerated` has the plain keys that a host may have although the builder ignores them.
    """

    source: Source
    tree: ast.Module
    defined: bool
    listings: list[Listing]
    computed: list[int]
    tolerated: set[str]

    @property
    def offsets(self) -> list[int]:
        return sorted([listing.offset for listing in self.listings] + self.computed)


def parse_python(source: Source) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.text)
    except SyntaxError as error:
        line = min(error.lineno or 1, len(source.line_starts))
        offset = source.line_starts[line - 1] + max((error.offset or 1) - 1, 0)
        remedy = "Correct it, or run the migrator with the Python version that runs this script."
        raise source.stop("syntax", offset, f"not valid Python: {error.msg}", remedy) from None


def span(source: Source, node: ast.expr | ast.keyword) -> tuple[int, int]:
    """The node's offsets in the text. `ast` counts columns in bytes."""

    def offset(line: int, column: int) -> int:
        start = source.line_starts[line - 1]
        return start + len(source.text[start : start + column].encode()[:column].decode())

    assert node.end_lineno and node.end_col_offset is not None
    return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)


def read_allow_list(source: Source) -> AllowList:
    assigned: dict[str, list[ast.expr]] = {}
    tree = parse_python(source)
    for name, value in _assignments(tree):
        assigned.setdefault(name, []).append(value)
    search = _Search(source, assigned)
    for value in assigned.get(ALLOW_LIST, ()):
        search.literal(value)
    tolerated = {key for value in assigned.get(ALLOW_LIST, ()) for key in _host_keys(value)}
    computed = sorted(search.computed)
    return AllowList(source, tree, ALLOW_LIST in assigned, search.listings, computed, tolerated)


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


class _Search:
    def __init__(self, source: Source, assigned: dict[str, list[ast.expr]]) -> None:
        self.source = source
        self.assigned = assigned
        self.followed = {ALLOW_LIST}
        self.listings: list[Listing] = []
        self.computed: set[int] = set()

    def literal(self, node: ast.expr, call: ast.Call | None = None) -> None:
        if isinstance(node, ast.Set | ast.List | ast.Tuple | ast.Dict):
            keys = node.keys if isinstance(node, ast.Dict) else node.elts
            for index, key in enumerate(keys):
                if key and _is_element(key):
                    offset = span(self.source, key)[0]
                    self.listings.append(Listing(offset, node, call or node, index))
                    continue
                if isinstance(node, ast.Dict):
                    self.value(node.values[index])
                if isinstance(key, ast.Starred):
                    self.literal(key.value)
                elif key and not _is_text(key):
                    self.anywhere(key)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr | ast.Add):
            self.literal(node.left)
            self.literal(node.right)
        elif isinstance(node, ast.Call):
            self.call(node)
        else:
            self.anywhere(node)

    def value(self, node: ast.expr) -> None:
        if _is_word(node) or not _is_text(node):  # other text is a reason
            self.literal(node)

    def call(self, node: ast.Call) -> None:
        if node.keywords and (node.args or _variable(node.func) != "dict"):
            self.anywhere(node)
        elif node.keywords:
            for keyword in node.keywords:
                if plain(keyword.arg or "") == MAP_KEY:
                    self.computed.add(span(self.source, keyword)[0])
                else:
                    self.value(keyword.value)
        elif _variable(node.func) in _WRAPPERS and len(node.args) == 1:
            self.literal(node.args[0], node)
        elif isinstance(node.func, ast.Attribute) and node.func.attr in _COMBINERS:
            for part in (node.func.value, *node.args):
                self.literal(part)
        else:
            self.anywhere(node)

    def anywhere(self, root: ast.expr) -> None:
        """Look for the word in a computed part, and in the variables that it reads."""
        for node in ast.walk(root):
            if isinstance(node, ast.Name) and node.id not in self.followed:
                self.followed.add(node.id)
                for value in self.assigned.get(node.id, ()):
                    self.anywhere(value)
            elif isinstance(node, ast.Constant | ast.keyword):
                text = node.value if isinstance(node, ast.Constant) else node.arg
                if isinstance(text, str) and WORD.search(text):
                    self.computed.add(span(self.source, node)[0])
