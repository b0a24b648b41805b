"""Taking one pair out of a mapping, and leaving comment lines where it stood."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from migrate.text.edits import Edit
from migrate.text.source import skip
from migrate.yamltext.comments import LINE_TAIL, comment_texts, comments_in, end_with_comment
from migrate.yamltext.nodes import Document, Node, Scalar

_BLANK_LINES = re.compile(r"(?:(?:\r\n?|\n)[ \t]*(?=[\r\n]))*")


def pair_extent(document: Document, mapping: Node, index: int) -> tuple[int, int]:
    """The text that goes with the pair whose value is child `index`, comments included."""
    start, end = document.item_start(mapping, index - 1), mapping.children[index].end
    if not mapping.flow or document.starts_line(start):
        end = end_with_comment(document, end)
    return start, end


def remove_pair(
    document: Document, mapping: Node, index: int, remarks: Sequence[str]
) -> tuple[list[Edit], Sequence[str]]:
    """The edits, and the remarks that found no lines of their own to take over."""
    start, end = pair_extent(document, mapping, index)
    if document.starts_line(start) and end == document.line_end(end):
        edits = _remove_lines(document, start, end, remarks)
        return edits + _last_comma(document, mapping, index), ()
    if mapping.flow:
        return _remove_inline(document, mapping, index), remarks
    # The pair shares its line with a dash, so the next pair moves up there.
    following = document.item_start(mapping, index + 1)
    return [Edit(start, following, "")], [*remarks, *comment_texts(document, end, following)]


def place_remarks(
    document: Document, remarks: list[tuple[int, Sequence[str]]], edits: list[Edit]
) -> list[Edit]:
    """Comment lines over the nearest line whose start is in no scalar and survives the edits."""
    cuts = sorted(edit for edit in edits if edit.end > edit.start) if remarks else []
    placed = []
    for offset, lines in remarks:
        while True:
            offset = line = document.line_start(offset)
            leaf = document.leaf_before(line)
            if isinstance(leaf, Scalar) and leaf.start < line < leaf.end:
                offset = leaf.start
            elif (index := bisect_left(cuts, (line,))) and cuts[index - 1].end >= line:
                cut = cuts[index - 1]
                is_whole_lines = cut.end == line and document.column(cut.start) == 0
                offset = line if is_whole_lines else cut.start
            if offset == line:
                break
        margin = document.text[line : document.past_spaces(line)]
        placed.append(Edit(line, line, "".join(f"{margin}{each}\n" for each in lines)))
    return placed


def _remove_lines(document: Document, start: int, end: int, remarks: Sequence[str]) -> list[Edit]:
    text = document.text
    line = document.line_start(start)
    margin = text[line:start]
    previous = document.leaf_before(line)
    after_text = previous.is_block_text()
    if after_text and not remarks and not comments_in(document, previous.end, line):
        # What follows the pair must not become part of the block scalar above it.
        following = comments_in(document, end, document.next_token(end))
        if following and document.column(following[0].start) > len(margin):
            remarks, end = [following[0].text], document.line_end(following[0].start)
        elif document.keeps_blank_lines(previous):
            end = skip(_BLANK_LINES, text, end)
    if remarks:
        return [Edit(line, end, "\n".join(margin + remark for remark in remarks))]
    if end < len(text) or (after_text and previous.value.endswith("\n")):
        return [Edit(line, document.next_line(end), "")]
    # The file had no final newline, so the line above gives up its own.
    return [Edit(len(text[:line].rstrip("\r\n")), end, "")]


def _last_comma(document: Document, mapping: Node, index: int) -> list[Edit]:
    """The removal of a comma that would follow the last pair, which JSON forbids."""
    if not document.is_json or index == 1 or index + 1 < len(mapping.children):
        return []
    comma = document.next_token(mapping.children[index - 2].end)
    return [Edit(comma, comma + 1, "")]


def _remove_inline(document: Document, mapping: Node, index: int) -> list[Edit]:
    text, children = document.text, mapping.children
    start, end = document.item_start(mapping, index - 1), children[index].end
    following = document.next_token(end)
    if index > 1:
        previous = children[index - 2].end
        is_last = index + 1 == len(children)
        ends_line = LINE_TAIL.match(text, end) is not None
        if (is_last or ends_line) and "#" not in text[previous:start] and text[previous - 1] != ":":
            return [Edit(previous, end, "")]
    if text[following] != ",":
        return [Edit(start, end, "")]
    comma = Edit(following, document.past_spaces(following + 1), "")
    if text.startswith("#", comma.end):
        comma = Edit(following, following + 1, "")
    return [Edit(start, end, ""), comma]
