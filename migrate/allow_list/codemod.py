"""Removing `resourcemap` from the allow-list of build.py with libcst. Runs in the child process.

    KEYS = {                                   KEYS = {
        "owner",  # for billing                    "owner",  # for billing
        # resourcemap is not sent yet     ->       "notes",
        "resourcemap",  # dead                 }
        "notes",
    }

Only the literal that holds the word goes through libcst, because its round trip of a whole file is
not always exact. The inside of any literal is also valid between braces, so libcst is given `{...}`
each time, and one piece of code serves sets, dicts, lists and tuples.
"""

import ast
from collections.abc import Set
from typing import TypeAlias

import libcst as cst

from migrate.allow_list import gaps
from migrate.allow_list.gaps import NO_GAP, LineBreak
from migrate.allow_list.script import CONSTRUCTORS, LiteralElement, read_allow_list, span_of
from migrate.text.edits import Change, Edit, edits_between
from migrate.text.source import Source

_Braced: TypeAlias = cst.Set | cst.Dict
_Element: TypeAlias = cst.BaseElement | cst.BaseDictElement
_NO_COMMA = cst.MaybeSentinel.DEFAULT


def remove_from_allow_list(source: Source) -> list[Edit]:
    """The edits that take the word out of each literal. The child process calls this by name."""
    current = source
    # Each removal moves the text after it, so the script is read again for the next one.
    while (script := read_allow_list(current)).listings:
        removal = _removal(current, script.listings[0], script.other_keys)
        current = Change(current, [removal]).after
    return edits_between(source.text, current.text)


def _removal(source: Source, element: LiteralElement, other_keys: Set[str]) -> Edit:
    start, end = span_of(source, element.literal)
    code = source.text[start:end]
    opening = closing = ""
    inside = code
    if _has_brackets(code, element.literal):
        opening = code[0]
        inside = code[1:-1]
        closing = code[-1]

    module = cst.parse_module(f"{{{inside}}}".encode())
    statement = cst.ensure_type(module.body[0], cst.SimpleStatementLine)
    braced = cst.ensure_type(statement.body[0], cst.Expr).value
    assert isinstance(braced, cst.Set | cst.Dict)
    shorter = _without(braced, element.position, isinstance(element.literal, ast.Tuple), other_keys)
    new_inside = module.code_for_node(shorter)[1:-1]

    if len(braced.elements) > 1:
        return Edit(start, end, opening + new_inside + closing)
    empty_call = _emptied_call(source, element, new_inside)
    if empty_call:
        return empty_call
    if isinstance(element.literal, ast.Set):  # `{}` would be a dict
        return Edit(start, end, f"set({new_inside})")
    if not opening:
        return Edit(start, end, f"({new_inside})")
    return Edit(start, end, opening + new_inside + closing)


def _has_brackets(code: str, literal: ast.expr) -> bool:
    """False for a bare tuple such as `("a"), ("b")`, whatever its first and last character."""
    # In a list, a literal with brackets is one item, and a bare tuple falls apart into several.
    return ast.unparse(ast.parse(f"[{code}]")) == f"[{ast.unparse(literal)}]"


def _emptied_call(source: Source, element: LiteralElement, new_inside: str) -> Edit | None:
    """`frozenset()` for `frozenset({"resourcemap"})`, unless that would lose a comment."""
    call = element.outermost
    if not isinstance(call, ast.Call):
        return None
    constructor = ast.unparse(call.func)
    call_start, call_end = span_of(source, call)
    start, end = span_of(source, element.literal)
    remaining = source.text[call_start:start] + new_inside + source.text[end:call_end]
    if constructor not in CONSTRUCTORS or "#" in remaining:
        return None
    return Edit(call_start, call_end, f"{constructor}()")


def _without(braced: _Braced, index: int, is_tuple: bool, other_keys: Set[str]) -> _Braced:
    """The literal less one element."""
    if len(braced.elements) == 1:
        return _without_only(braced, other_keys)
    if index == 0:
        shorter = _without_first(braced, other_keys)
    elif index == len(braced.elements) - 1:
        shorter = _without_last(braced, is_tuple, other_keys)
    else:
        shorter = _without_middle(braced, index, other_keys)
    first = shorter.elements[0]
    if is_tuple and len(shorter.elements) == 1 and first.comma is _NO_COMMA:
        # Without its comma, `("a",)` would be a string.
        return shorter.with_changes(elements=[first.with_changes(comma=cst.Comma())])
    return shorter


def _without_only(braced: _Braced, other_keys: Set[str]) -> _Braced:
    before = braced.lbrace.whitespace_after
    after = braced.rbrace.whitespace_before
    gap = gaps.join(before, after, other_keys, is_first=True, is_last=True)
    if not gaps.has_comments(gap):
        gap = NO_GAP
    return cst.Dict([], cst.LeftCurlyBrace(gap))  # libcst has no empty Set


def _without_first(braced: _Braced, other_keys: Set[str]) -> _Braced:
    removed, *others = braced.elements
    comma = _comma_of(removed)
    before = braced.lbrace.whitespace_after
    gap = gaps.join(before, gaps.around(comma), other_keys, is_first=True, is_last=False)
    if _starts_its_line(comma) and isinstance(before, LineBreak):
        # The new first element is indented as the old one was, and not as its own comma was.
        gap = gap.with_changes(last_line=before.last_line)
    return braced.with_changes(elements=others, lbrace=cst.LeftCurlyBrace(gap))


def _without_middle(braced: _Braced, index: int, other_keys: Set[str]) -> _Braced:
    elements: list[_Element] = list(braced.elements)
    removed = elements.pop(index)
    previous = elements[index - 1]
    comma = _comma_of(previous)
    after = gaps.around(_comma_of(removed))
    gap = gaps.join(gaps.around(comma), after, other_keys, is_first=False, is_last=False)
    if _starts_its_line(comma):
        comma = cst.Comma(whitespace_before=gap, whitespace_after=cst.SimpleWhitespace(" "))
    else:
        comma = comma.with_changes(whitespace_after=gap)
    elements[index - 1] = previous.with_changes(comma=comma)
    return braced.with_changes(elements=elements)


def _without_last(braced: _Braced, is_tuple: bool, other_keys: Set[str]) -> _Braced:
    *others, previous, removed = braced.elements
    comma = _comma_of(previous)
    before = gaps.around(comma)
    after = braced.rbrace.whitespace_before
    gap = gaps.join(before, after, other_keys, is_first=False, is_last=True)

    had_trailing_comma = isinstance(removed.comma, cst.Comma)
    had_own_line = isinstance(before, LineBreak) and isinstance(after, LineBreak)
    leaves_tuple_of_one = is_tuple and not others
    keeps_comma = had_trailing_comma or had_own_line or gaps.has_comments(before)
    if (keeps_comma or leaves_tuple_of_one) and not _starts_its_line(comma):
        previous = previous.with_changes(comma=comma.with_changes(whitespace_after=NO_GAP))
    else:
        previous = previous.with_changes(comma=_NO_COMMA)
    return braced.with_changes(elements=[*others, previous], rbrace=cst.RightCurlyBrace(gap))


def _comma_of(element: _Element) -> cst.Comma:
    return cst.ensure_type(element.comma, cst.Comma)


def _starts_its_line(comma: cst.Comma) -> bool:
    """Whether the literal is written in the comma-first style."""
    return isinstance(comma.whitespace_before, LineBreak)
