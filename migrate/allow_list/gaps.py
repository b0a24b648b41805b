"""The gaps between the elements of a literal, which hold its spaces, line breaks and comments.

libcst keeps everything between two elements in one node. For a gap with a line break, that is:

    "owner",  # for billing        <- first_line: the rest of the line of the element before
    # not sent yet                 <- empty_lines: whole lines with no code
    "resourcemap",                 <- last_line: the indentation of the element after

So one gap holds the comments of two elements. Removing an element joins the gaps on either side of
it, and must drop only that element's comments.
"""

from collections.abc import Sequence, Set
from typing import TypeAlias

import libcst as cst

from migrate.allow_list.own_comments import may_go, own_comments_above

Gap: TypeAlias = cst.BaseParenthesizableWhitespace
LineBreak: TypeAlias = cst.ParenthesizedWhitespace  # a gap that has a line break in it
NO_GAP = cst.SimpleWhitespace("")


def has_comments(gap: Gap) -> bool:
    return "#" in cst.Module([]).code_for_node(gap)


def around(comma: cst.Comma) -> Gap:
    """The gap between two elements, on whichever side of their comma the line breaks."""
    before = comma.whitespace_before
    after = comma.whitespace_after
    if not isinstance(before, LineBreak):
        return after
    if not isinstance(after, LineBreak):
        return before
    # The comma has a line to itself. A comment on that line becomes a line of the gap.
    lines = list(before.empty_lines)
    if after.first_line.comment:
        lines.append(cst.EmptyLine(whitespace=before.last_line, comment=after.first_line.comment))
    lines += after.empty_lines
    return after.with_changes(first_line=before.first_line, empty_lines=lines)


def join(before: Gap, after: Gap, other_keys: Set[str], is_first: bool, is_last: bool) -> Gap:
    """The gap that is left when the element between these two is removed."""
    if isinstance(before, LineBreak):
        return _join_at_line_start(before, after, other_keys, is_last)
    if not isinstance(after, LineBreak):  # the element stood in the middle of a line
        return after if is_last else before
    if not is_first:  # it ended a line, whose comment may be about the elements before it
        return after
    # It had the opening bracket's line to itself, so the comment beside it may be its own.
    if may_go(_texts([after.first_line]), other_keys):
        after = after.with_changes(first_line=cst.TrailingWhitespace())
    return after if has_comments(after) else before


def _join_at_line_start(before: LineBreak, after: Gap, other_keys: Set[str], is_last: bool) -> Gap:
    lines_above = _lines_above_less_own_comments(before, other_keys)
    if isinstance(after, LineBreak):  # the element had its line to itself
        lines_below = _lines_below_less_own_comment(after, before.last_line, other_keys)
        lines = [*lines_above, *lines_below]
        return after.with_changes(first_line=before.first_line, empty_lines=lines)
    before = before.with_changes(empty_lines=lines_above)
    if is_last and not has_comments(before):  # the closing bracket moves up a line
        return after
    return before


def _count_wrapped_lines(gap: LineBreak, indent: int) -> int:
    """How many of the gap's lines continue its first line's comment, going by a deeper indent."""
    if not gap.first_line.comment:
        return 0
    count = 0
    for line in gap.empty_lines:
        if not line.comment or len(line.whitespace.value) <= indent:
            break
        count += 1
    return count


def _lines_above_less_own_comments(gap: LineBreak, other_keys: Set[str]) -> list[cst.EmptyLine]:
    lines = list(gap.empty_lines)
    wrapped = _count_wrapped_lines(gap, len(gap.last_line.value))  # those of the element before
    block_start = len(lines)
    while block_start > wrapped and lines[block_start - 1].comment:
        block_start -= 1
    block = lines[block_start:]
    own = own_comments_above(_texts(block), other_keys)
    return lines[:block_start] + [line for at, line in enumerate(block) if at not in own]


def _lines_below_less_own_comment(
    gap: LineBreak, margin: cst.SimpleWhitespace, other_keys: Set[str]
) -> list[cst.EmptyLine]:
    """If the comment beside the element must stay, it takes the element's place."""
    wrapped = _count_wrapped_lines(gap, len(margin.value))
    beside = _texts([gap.first_line, *gap.empty_lines[:wrapped]])
    below = list(gap.empty_lines[wrapped:])
    if may_go(beside, other_keys):
        return below
    return [cst.EmptyLine(whitespace=margin, comment=cst.Comment(text)) for text in beside] + below


def _texts(lines: Sequence[cst.EmptyLine | cst.TrailingWhitespace]) -> list[str]:
    return [line.comment.value for line in lines if line.comment]
