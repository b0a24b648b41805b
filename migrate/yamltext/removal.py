"""Taking one pair out of a mapping, and leaving comment lines ("remarks") where it stood."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from migrate.text.edits import Edit
from migrate.text.source import skip
from migrate.yamltext.comments import LINE_TAIL, comment_texts, comments_in, end_with_comment
from migrate.yamltext.nodes import Document, Node, Scalar

_BLANK_LINES = re.compile(r"(?:(?:\r\n?|\n)[ \t]*(?=[\r\n]))*")


class Remarks(NamedTuple):
    """Comment lines that should stand above the line with this offset."""

    offset: int
    lines: Sequence[str]


class Removal(NamedTuple):
    edits: list[Edit]
    unplaced_remarks: Sequence[str]  # if the pair had no lines of its own for them to take over


def pair_extent(document: Document, mapping: Node, index: int) -> tuple[int, int]:
    """The start and end of the pair whose value is child `index`, with the comment beside it."""
    start = document.item_start(mapping, index - 1)
    end = mapping.children[index].end
    if not mapping.flow or document.starts_line(start):
        end = end_with_comment(document, end)
    return start, end


def remove_pair(document: Document, mapping: Node, index: int, remarks: Sequence[str]) -> Removal:
    """Remove the pair whose value is child `index`, and put the remarks on its lines."""
    start, end = pair_extent(document, mapping, index)
    if document.starts_line(start) and end == document.line_end(end):
        edit = _replace_lines(document, start, end, remarks)
        return Removal([edit, *_remove_last_comma(document, mapping, index)], ())
    if mapping.flow:
        return Removal(_remove_within_line(document, mapping, index), remarks)
    # The pair shares its line with a dash, so the next pair moves up there.
    following = document.item_start(mapping, index + 1)
    comments_between = comment_texts(document, end, following)
    return Removal([Edit(start, following, "")], [*remarks, *comments_between])


def place_remarks(document: Document, remarks: list[Remarks], edits: list[Edit]) -> list[Edit]:
    """The insertions that put each set of remarks in place, given the other edits."""
    if not remarks:
        return []
    cuts = sorted(edit for edit in edits if edit.end > edit.start)
    insertions = []
    for offset, lines in remarks:
        line_start = _safe_line_start(document, offset, cuts)
        margin = document.text[line_start : document.past_spaces(line_start)]
        text = "".join(f"{margin}{line}\n" for line in lines)
        insertions.append(Edit(line_start, line_start, text))
    return insertions


def _safe_line_start(document: Document, offset: int, cuts: list[Edit]) -> int:
    """The nearest start of a line, going up, that is in no scalar and that no edit removes."""
    while True:
        line_start = document.line_start(offset)
        leaf = document.leaf_before(line_start)
        if isinstance(leaf, Scalar) and leaf.start < line_start < leaf.end:
            offset = leaf.start
            continue
        cuts_before = bisect_left(cuts, (line_start,))
        if not cuts_before:
            return line_start
        cut = cuts[cuts_before - 1]
        is_whole_lines = cut.end == line_start and document.column(cut.start) == 0
        if cut.end < line_start or is_whole_lines:
            return line_start
        offset = cut.start


def _replace_lines(document: Document, start: int, end: int, remarks: Sequence[str]) -> Edit:
    """Replace the whole lines of a pair by the remarks, or remove them if there are none."""
    text = document.text
    line_start = document.line_start(start)
    margin = text[line_start:start]
    if remarks:
        return Edit(line_start, end, "\n".join(margin + remark for remark in remarks))

    previous = document.leaf_before(line_start)
    if previous.is_block_text() and not comments_in(document, previous.end, line_start):
        # What follows the pair must not become part of the block text above it.
        following = comments_in(document, end, document.next_token(end))
        if following and document.column(following[0].start) > len(margin):
            comment = following[0]
            return Edit(line_start, document.line_end(comment.start), margin + comment.text)
        if document.keeps_blank_lines(previous):
            end = skip(_BLANK_LINES, text, end)

    previous_needs_break = previous.is_block_text() and previous.value.endswith("\n")
    if end < len(text) or previous_needs_break:
        return Edit(line_start, document.next_line(end), "")
    # The file had no final newline, so the line above gives up its own.
    return Edit(len(text[:line_start].rstrip("\r\n")), end, "")


def _remove_last_comma(document: Document, mapping: Node, index: int) -> list[Edit]:
    """Remove the comma that would be left after the last pair, which JSON forbids."""
    is_first = index == 1
    is_last = index + 1 == len(mapping.children)
    if not document.is_json or is_first or not is_last:
        return []
    comma = document.next_token(mapping.children[index - 2].end)
    return [Edit(comma, comma + 1, "")]


def _remove_within_line(document: Document, mapping: Node, index: int) -> list[Edit]:
    """Remove a pair of a flow mapping, with the comma before it or else the one after it."""
    text = document.text
    start = document.item_start(mapping, index - 1)
    end = mapping.children[index].end
    if index > 1:
        previous_end = mapping.children[index - 2].end
        is_last = index + 1 == len(mapping.children)
        ends_line = LINE_TAIL.match(text, end) is not None
        has_comment_before = "#" in text[previous_end:start]
        follows_empty_value = text[previous_end - 1] == ":"
        can_lose_comma = not has_comment_before and not follows_empty_value
        if can_lose_comma and (is_last or ends_line):
            return [Edit(previous_end, end, "")]

    comma = document.next_token(end)
    if text[comma] != ",":
        return [Edit(start, end, "")]
    after_comma = document.past_spaces(comma + 1)
    if text.startswith("#", after_comma):
        after_comma = comma + 1  # a comment needs the space before it
    return [Edit(start, end, ""), Edit(comma, after_comma, "")]
