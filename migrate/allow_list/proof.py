"""The allow-list proof: the new script is the old one less the word and the word's own comments.

The codemod edits text with libcst. This proof takes another route to the same result: it deletes
the element from Python's own syntax tree, and compares that with the tree of the new text.
"""

import ast
import io
import tokenize
from collections import Counter
from collections.abc import Set

from migrate.allow_list.own_comments import may_go, own_comments_above
from migrate.allow_list.script import (
    CONSTRUCTORS,
    AllowList,
    LiteralElement,
    parse_python,
    read_allow_list,
)
from migrate.findings import Stop
from migrate.proofs.failure import proof_failure
from migrate.text.source import Source

_CommentsByLine = dict[int, tokenize.TokenInfo]


def prove_allow_list(old: AllowList, new: Source) -> None:
    source = old.source
    expected = read_allow_list(source)  # a second tree, which this proof may change
    # Later elements go first, so that the positions of earlier ones stay true.
    elements = sorted(expected.listings, key=lambda element: element.position, reverse=True)
    element_lines = [_delete(element) for element in elements]
    if not _has_tree(new, expected.tree):
        problem = "more would change in the script than that element"
        raise proof_failure(source, old.offsets[0], problem)

    comments = _comments_by_line(source)
    own: set[int] = set()
    for lines in element_lines:
        own |= _own_lines_above(lines, comments, old.other_keys)
        own |= _own_lines_beside(lines, comments, old.other_keys)
    must_stay = Counter(token.string for line, token in comments.items() if line not in own)
    remaining = Counter(token.string for token in _comments_by_line(new).values())
    lost = list(must_stay - remaining)
    if lost:
        problem = f'the comment "{lost[0]}" would be lost'
        raise proof_failure(source, source.text.find(lost[0]), problem)


def _delete(element: LiteralElement) -> range:
    """Take the element out of its literal's tree, and return the lines that it stood on."""
    literal = element.literal
    if isinstance(literal, ast.Dict):
        del literal.keys[element.position]
        last_node = literal.values.pop(element.position)
    else:
        last_node = literal.elts.pop(element.position)
    assert last_node.end_lineno
    return range(element.node.lineno, last_node.end_lineno + 1)


def _has_tree(script: Source, expected: ast.Module) -> bool:
    try:
        tree = parse_python(script)
    except Stop:
        return False
    normalizer = _EmptyCallNormalizer()
    return ast.dump(normalizer.visit(tree)) == ast.dump(normalizer.visit(expected))


class _EmptyCallNormalizer(ast.NodeTransformer):
    """Gives all the spellings of an empty collection one tree.

    Python has no literal for an empty set, so the codemod writes `set()`. It also writes
    `frozenset()` where deleting the element would leave `frozenset([])`.
    """

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Name) or node.func.id not in CONSTRUCTORS:
            return node
        if node.keywords or not all(map(_is_empty_literal, node.args)):
            return node
        if node.func.id == "set":
            return ast.Set([])
        return ast.Call(node.func, [], [])


def _is_empty_literal(node: ast.AST) -> bool:
    if isinstance(node, ast.Dict):
        return not node.keys
    return isinstance(node, ast.Set | ast.List | ast.Tuple) and not node.elts


def _comments_by_line(source: Source) -> _CommentsByLine:
    tokens = tokenize.generate_tokens(io.StringIO(source.text, newline=None).readline)
    comments = {}
    for token in tokens:
        if token.type == tokenize.COMMENT:
            line, _ = token.start
            comments[line] = token
    return comments


def _own_lines_above(lines: range, comments: _CommentsByLine, other_keys: Set[str]) -> set[int]:
    """The lines above an element whose comments may be deleted with it."""
    first = lines[0]
    while _is_comment_line(first - 1, comments):
        first -= 1
    own: set[int] = set()
    # The block's first lines may continue the comment beside the code above, so it has two starts.
    for start in (first, _end_of_comment(first - 1, comments) + 1):
        block = [comments[line].string for line in range(start, lines[0])]
        own.update(start + position for position in own_comments_above(block, other_keys))
    return own


def _own_lines_beside(lines: range, comments: _CommentsByLine, other_keys: Set[str]) -> set[int]:
    """The element's own lines and those onto which their comment is wrapped, if that may go."""
    last = _end_of_comment(lines[-1], comments)
    beside = {line for line in range(lines[0], last + 1) if line in comments}
    if may_go([comments[line].string for line in beside], other_keys):
        return beside
    return set()


def _end_of_comment(line: int, comments: _CommentsByLine) -> int:
    """The last of the more deeply indented lines that continue the comment beside this line."""
    if line not in comments:
        return line
    indent = _indent(comments[line])
    while _is_comment_line(line + 1, comments) and _indent(comments[line + 1]) > indent:
        line += 1
    return line


def _is_comment_line(line: int, comments: _CommentsByLine) -> bool:
    """Whether the line has a comment and no code."""
    return line in comments and comments[line].line.lstrip().startswith("#")


def _indent(token: tokenize.TokenInfo) -> int:
    """The indentation of the line that the token is on."""
    return len(token.line) - len(token.line.lstrip())
