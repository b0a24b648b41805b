"""Removing `resourcemap` from build.py's allow-list with libcst.

Only the literal that holds the word goes through libcst, whose round trip of a whole file is not
always exact.
"""

import ast
from itertools import takewhile
from typing import TypeAlias, cast

import libcst as cst

from migrate.allow_list.script import CONSTRUCTORS, WORD, Listing, read_allow_list, span
from migrate.text.edits import Change, Edit, edits_between
from migrate.text.source import Source

_Braced: TypeAlias = cst.Set | cst.Dict
_Element: TypeAlias = cst.BaseElement | cst.BaseDictElement
_Gap: TypeAlias = cst.BaseParenthesizableWhitespace
_Lines: TypeAlias = cst.ParenthesizedWhitespace
_NO_COMMA = cst.MaybeSentinel.DEFAULT
_NO_GAP = cst.SimpleWhitespace("")


def remove_from_allow_list(source: Source) -> list[Edit]:
    current = source
    while listings := read_allow_list(current).listings:
        current = Change(current, [_removal(current, listings[0])]).after
    return edits_between(source.text, current.text)


def _removal(source: Source, listing: Listing) -> Edit:
    literal, whole = listing.literal, listing.whole
    (start, end), around = span(source, literal), span(source, whole)
    code = source.text[start:end]
    is_bare = ast.unparse(ast.parse(f"[{code}]")) != f"[{ast.unparse(literal)}]"  # a tuple may be
    opening, inside, closing = ("", code, "") if is_bare else (code[0], code[1:-1], code[-1])
    # Between braces, the inside of any literal is that of a set or a dict.
    module = cst.parse_module(f"{{{inside}}}".encode())
    line = cst.ensure_type(module.body[0], cst.SimpleStatementLine)
    braced = cast(_Braced, cst.ensure_type(line.body[0], cst.Expr).value)
    shorter = _without(braced, listing.position, type(literal) is ast.Tuple)
    inside = module.code_for_node(shorter)[1:-1]
    if len(braced.elements) == 1:
        name = ast.unparse(whole.func) if isinstance(whole, ast.Call) else ""
        rest = source.text[around[0] : start] + inside + source.text[end : around[1]]
        if name in CONSTRUCTORS and "#" not in rest:
            return Edit(*around, f"{name}()")
        if is_bare or type(literal) is ast.Set:
            opening, closing = "(" if is_bare else "set(", ")"
    return Edit(start, end, opening + inside + closing)


def _without(braced: _Braced, index: int, is_tuple: bool) -> _Braced:
    """The literal less one element. A comma's gap holds the comments of both its neighbours."""
    elements: list[_Element] = [*braced.elements]
    opening, closing = braced.lbrace.whitespace_after, braced.rbrace.whitespace_before
    removed, is_last = elements.pop(index), index == len(elements)
    before = opening if index == 0 else _gap_after(elements[index - 1])
    after = closing if is_last else _gap_after(removed)
    gap = _join(before, after, is_first=index == 0, is_last=is_last)
    if not elements:
        return cst.Dict([], cst.LeftCurlyBrace(gap if _has_comments(gap) else _NO_GAP))
    if index == 0:
        if is_tuple and len(elements) == 1 and elements[0].comma is _NO_COMMA:
            elements[0] = elements[0].with_changes(comma=cst.Comma())
        opening = gap
        if isinstance(_comma(removed).whitespace_before, _Lines) and isinstance(before, _Lines):
            # In line with the first element, not with its comma.
            opening = gap.with_changes(last_line=before.last_line)
    else:
        comma = _comma(previous := elements[index - 1])
        is_wanted = isinstance(removed.comma, cst.Comma) or _has_comments(before)
        is_wanted |= isinstance(before, _Lines) and isinstance(after, _Lines)
        if isinstance(comma.whitespace_before, _Lines):  # commas start their lines
            comma = cst.Comma() if is_last else cst.Comma(gap, cst.SimpleWhitespace(" "))
            is_wanted = False
        else:
            comma = comma.with_changes(whitespace_after=_NO_GAP if is_last else gap)
        is_wanted |= not is_last or (is_tuple and index == 1)
        elements[index - 1] = previous.with_changes(comma=comma if is_wanted else _NO_COMMA)
        closing = gap if is_last else closing
    braces = cst.LeftCurlyBrace(opening), cst.RightCurlyBrace(closing)
    return braced.with_changes(elements=elements, lbrace=braces[0], rbrace=braces[1])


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
    return after if is_last or isinstance(after, _Lines) else before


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


def _comma(element: _Element) -> cst.Comma:
    return cst.ensure_type(element.comma, cst.Comma)


def _gap_after(element: _Element) -> _Gap:
    """The gap between this element and the next, on whichever side of the comma breaks the line."""
    first, second = _comma(element).whitespace_before, _comma(element).whitespace_after
    if not isinstance(first, _Lines):
        return second
    if not isinstance(second, _Lines):
        return first
    own = [cst.EmptyLine(whitespace=first.last_line, comment=second.first_line.comment)]
    lines = [*first.empty_lines, *own * bool(second.first_line.comment), *second.empty_lines]
    return second.with_changes(first_line=first.first_line, empty_lines=lines)


def _has_comments(gap: _Gap) -> bool:
    return "#" in cst.Module([]).code_for_node(gap)
