"""Removing `resourcemap` from build.py's allow-list with libcst.

Only the literal that holds the word goes through libcst, whose round trip of a whole file is not
always exact.
"""

import ast
from itertools import takewhile
from typing import TypeAlias

import libcst as cst

from migrate.allow_list.script import CONSTRUCTORS, WORD, read_allow_list, span
from migrate.text.edits import Edit, edits_between, splice
from migrate.text.source import Source

_Literal: TypeAlias = cst.Set | cst.List | cst.Tuple | cst.Dict
_Gap: TypeAlias = cst.BaseParenthesizableWhitespace
_Lines: TypeAlias = cst.ParenthesizedWhitespace
_NO_COMMA = cst.MaybeSentinel.DEFAULT
_NO_GAP = cst.SimpleWhitespace("")


def remove_from_allow_list(source: Source) -> list[Edit]:
    current = source
    while listings := read_allow_list(current).listings:
        start, end = span(current, listings[0].whole)
        code = _without(current.text[start:end], listings[0].position)
        text = splice(current.text, [Edit(start, end, code)], 0, len(current.text))
        current = Source(source.path, text)
    return edits_between(source.text, current.text)


def _without(code: str, index: int) -> str:
    # In a list the code may run over several lines, as it may inside the script's own brackets.
    parsed = ast.parse(f"({code}\n)", mode="eval").body
    is_bare_tuple = code[0] != "(" and isinstance(parsed, ast.Tuple)
    opening, closing = "()" if is_bare_tuple else "[]"
    module = cst.parse_module((opening + code + closing).encode())
    line = cst.ensure_type(module.body[0], cst.SimpleStatementLine)
    wrapped = cst.ensure_type(line.body[0], cst.Expr).value
    if isinstance(wrapped, cst.List):
        whole = wrapped.elements[0].value
    else:
        whole = wrapped.with_changes(lpar=[], rpar=[])
    literal = whole.args[0].value if isinstance(whole, cst.Call) else whole
    assert isinstance(literal, _Literal)
    shorter = _remove_element(literal, index)
    if not isinstance(whole, cst.Call):
        return module.code_for_node(shorter)
    result = whole.with_changes(args=[whole.args[0].with_changes(value=shorter)])
    is_empty = len(literal.elements) == 1 and "#" not in module.code_for_node(result)
    if is_empty and module.code_for_node(whole.func) in CONSTRUCTORS:
        result = whole.with_changes(args=[], whitespace_before_args=_NO_GAP)
    return module.code_for_node(result)


def _remove_element(literal: _Literal, index: int) -> cst.BaseExpression:
    """The literal less one element. A comma's gap holds the comments of both its neighbours."""
    elements = list(literal.elements)
    opening, closing = _edges(literal)
    removed, is_last = elements.pop(index), index == len(elements)
    before = opening if index == 0 else _gap_after(elements[index - 1])
    after = closing if is_last else _gap_after(removed)
    commas_first = index > 0 and _breaks_line(_comma(elements[index - 1]).whitespace_before)
    gap = _join(before, after, is_first=index == 0, is_last=is_last)
    if not elements:
        return _emptied(literal, gap if _has_comments(gap) else _NO_GAP)
    if index == 0:
        opening = gap
        if _breaks_line(_comma(removed).whitespace_before) and isinstance(before, _Lines):
            # In line with the first element, not with its comma.
            opening = gap.with_changes(last_line=before.last_line)
    elif commas_first:
        comma = cst.Comma(whitespace_before=gap, whitespace_after=cst.SimpleWhitespace(" "))
        is_lone_in_tuple = len(elements) == 1 and isinstance(literal, cst.Tuple)
        ending = cst.Comma() if is_lone_in_tuple else _NO_COMMA
        elements[index - 1] = elements[index - 1].with_changes(comma=ending if is_last else comma)
        closing = gap if is_last else closing
    elif not is_last:
        comma = _comma(elements[index - 1]).with_changes(whitespace_after=gap)
        elements[index - 1] = elements[index - 1].with_changes(comma=comma)
    else:
        closing = gap
        stood_alone = _breaks_line(before) and _breaks_line(after)
        comma = _comma(elements[-1]).with_changes(whitespace_after=_NO_GAP)
        keeps_comma = stood_alone or _has_comments(before) or isinstance(removed.comma, cst.Comma)
        elements[-1] = elements[-1].with_changes(comma=comma if keeps_comma else _NO_COMMA)
    return _with_edges(literal.with_changes(elements=elements), opening, closing)


def _join(before: _Gap, after: _Gap, is_first: bool, is_last: bool) -> _Gap:
    """One gap from the two around the element, less the element's own comments."""
    if isinstance(before, _Lines):
        indent = len(before.last_line.value)
        above = _without_own_block(before, indent)
        if isinstance(after, _Lines):
            lines = [*above, *after.empty_lines[_wrapped_lines(after, indent) :]]
            return after.with_changes(first_line=before.first_line, empty_lines=lines)
        before = before.with_changes(empty_lines=above)
        return after if is_last and not _has_comments(before) else before
    if isinstance(after, _Lines) and is_first:
        after = after.with_changes(first_line=cst.TrailingWhitespace())
        return after if _has_comments(after) else before
    return after if is_last or _breaks_line(after) else before


def _wrapped_lines(gap: _Lines, indent: int) -> int:
    """Onto how many more lines the comment beside an element runs."""
    deeper = takewhile(
        lambda line: line.comment and len(line.whitespace.value) > indent, gap.empty_lines
    )
    return len(list(deeper)) if gap.first_line.comment else 0


def _without_own_block(gap: _Lines, indent: int) -> list[cst.EmptyLine]:
    lines = list(gap.empty_lines)
    start = len(lines)
    while start > _wrapped_lines(gap, indent) and lines[start - 1].comment:
        start -= 1
    mentions = any(line.comment and WORD.search(line.comment.value) for line in lines[start:])
    return lines[:start] if mentions else lines


def _emptied(literal: _Literal, gap: _Gap) -> cst.BaseExpression:
    if isinstance(literal, cst.Set):
        return cst.Call(
            cst.Name("set"), whitespace_before_args=gap, lpar=literal.lpar, rpar=literal.rpar
        )
    if isinstance(literal, cst.Tuple):
        return cst.Tuple([], lpar=[cst.LeftParen(gap)])
    return _with_edges(literal.with_changes(elements=[]), gap, _NO_GAP)


def _edges(literal: _Literal) -> tuple[_Gap, _Gap]:
    if isinstance(literal, cst.List):
        return literal.lbracket.whitespace_after, literal.rbracket.whitespace_before
    if not isinstance(literal, cst.Tuple):
        return literal.lbrace.whitespace_after, literal.rbrace.whitespace_before
    if literal.lpar:
        return literal.lpar[-1].whitespace_after, literal.rpar[0].whitespace_before
    return _NO_GAP, _NO_GAP


def _with_edges(literal: _Literal, opening: _Gap, closing: _Gap) -> _Literal:
    if isinstance(literal, cst.List):
        left, right = cst.LeftSquareBracket(opening), cst.RightSquareBracket(closing)
        return literal.with_changes(lbracket=left, rbracket=right)
    if not isinstance(literal, cst.Tuple):
        braces = cst.LeftCurlyBrace(opening), cst.RightCurlyBrace(closing)
        return literal.with_changes(lbrace=braces[0], rbrace=braces[1])
    if literal.lpar:
        return literal.with_changes(
            lpar=[*literal.lpar[:-1], cst.LeftParen(opening)],
            rpar=[cst.RightParen(closing), *literal.rpar[1:]],
        )
    return literal


def _comma(element: cst.CSTNode) -> cst.Comma:
    assert isinstance(element, cst.BaseElement | cst.BaseDictElement)
    return cst.ensure_type(element.comma, cst.Comma)


def _gap_after(element: cst.CSTNode) -> _Gap:
    """The gap between this element and the next, on whichever side of the comma breaks the line."""
    first, second = _comma(element).whitespace_before, _comma(element).whitespace_after
    if not isinstance(first, _Lines):
        return second
    if not isinstance(second, _Lines):
        return first
    own = [cst.EmptyLine(whitespace=first.last_line, comment=second.first_line.comment)]
    lines = [*first.empty_lines, *own * bool(second.first_line.comment), *second.empty_lines]
    return second.with_changes(first_line=first.first_line, empty_lines=lines)


def _breaks_line(gap: _Gap) -> bool:
    return isinstance(gap, _Lines)


def _has_comments(gap: _Gap) -> bool:
    return "#" in cst.Module([]).code_for_node(gap)
