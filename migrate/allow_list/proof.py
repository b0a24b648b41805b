"""The allow-list proof: the new script is the old one less that element and its own comments."""

import ast
import io
import tokenize
from collections import Counter

from migrate.allow_list.script import CONSTRUCTORS, WORD, AllowList, parse_python, read_allow_list
from migrate.findings import attempt
from migrate.proofs.meaning import proof_failure
from migrate.text.source import Source


def prove_allow_list(old: AllowList, new: Source) -> None:
    source, offset = old.source, old.offsets[0]
    tree = attempt(parse_python, new)[0]
    expected, own_lines = _without_elements(source)
    if tree is None or _outline(tree) != _outline(expected):
        raise proof_failure(source, offset, "more would change in the script than that element")
    comments = _comments(source)
    own = {line for first, last in own_lines for line in _own_comments(comments, first, last)}
    others = Counter(token.string for line, token in comments.items() if line not in own)
    for lost in others - Counter(token.string for token in _comments(new).values()):
        raise proof_failure(source, source.text.find(lost), f'the comment "{lost}" would be lost')


def _without_elements(source: Source) -> tuple[ast.AST, list[tuple[int, int]]]:
    """The script's tree less the elements, and the first and last line of each."""
    script = read_allow_list(source)
    lines = []
    for listing in sorted(script.listings, key=lambda each: -each.position):
        literal = listing.literal
        if isinstance(literal, ast.Dict):
            first, last = literal.keys.pop(listing.position), literal.values.pop(listing.position)
        else:
            first = last = literal.elts.pop(listing.position)
        assert first and last.end_lineno
        lines.append((first.lineno, last.end_lineno))
    return script.tree, lines


def _outline(tree: ast.AST) -> str:
    """The tree as text, in which `set()` equals an empty set and `frozenset()` one around it."""

    class Empties(ast.NodeTransformer):
        def visit_Call(self, node: ast.Call) -> ast.AST:
            self.generic_visit(node)
            name = node.func.id if isinstance(node.func, ast.Name) else ""
            if name in CONSTRUCTORS and not node.keywords and all(map(_is_empty, node.args)):
                return ast.Set([]) if name == "set" else ast.Call(node.func, [], [])
            return node

    return ast.dump(Empties().visit(tree))


def _is_empty(node: ast.AST) -> bool:
    return getattr(node, "elts", None) == [] or getattr(node, "keys", None) == []


def _comments(source: Source) -> dict[int, tokenize.TokenInfo]:
    tokens = tokenize.generate_tokens(io.StringIO(source.text, newline=None).readline)
    return {token.start[0]: token for token in tokens if token.type == tokenize.COMMENT}


def _own_comments(comments: dict[int, tokenize.TokenInfo], first: int, last: int) -> list[int]:
    """The lines of the comments that may go with an element: beside it, or above and about it."""

    def stands_alone(line: int) -> bool:
        return line in comments and comments[line].line.lstrip().startswith("#")

    start, end = first, last
    while stands_alone(start - 1):
        start -= 1
    if not any(WORD.search(comments[line].string) for line in range(start, first)):
        start = first
    if last in comments:  # a comment beside it may be wrapped onto deeper lines
        indent = len(comments[last].line) - len(comments[last].line.lstrip())
        while stands_alone(end + 1) and comments[end + 1].start[1] > indent:
            end += 1
    return list(range(start, end + 1))
