"""Taking one pair out of a mapping, and leaving comment lines where it stood."""

import re
from collections.abc import Sequence

from migrate.text.edits import Edit
from migrate.text.source import skip
from migrate.yamltext.comments import LINE_TAIL, comments_in, end_with_comment
from migrate.yamltext.nodes import KEEP_HEADER, TRIVIA, Collection, Document, Scalar

_SPACES = re.compile(r"[ \t]*")
_BLANK_LINES = re.compile(r"(?:(?:\r\n?|\n)[ \t]*(?=[\r\n]))*")


def pair_extent(document: Document, mapping: Collection, index: int) -> tuple[int, int]:
    """The text that goes with the pair whose value is child `index`, comments included."""
    start, end = mapping.children[index - 1].start, mapping.children[index].end
    if not mapping.flow or document.source.starts_line(start):
        end = end_with_comment(document, end)
    return start, end


def remove_pair(
    document: Document, mapping: Collection, index: int, remarks: Sequence[str]
) -> list[Edit]:
    source = document.source
    start, end = pair_extent(document, mapping, index)
    if source.starts_line(start) and end == source.line_end(end):
        return _remove_lines(document, start, end, remarks) + _last_comma(document, mapping, index)
    if mapping.flow:
        edits = _remove_inline(document, mapping, index)
    else:
        # The pair shares its line with a dash, so the next pair moves up there.
        following = mapping.children[index + 1].start
        remarks = [*remarks, *(comment.text for comment in comments_in(document, end, following))]
        edits = [Edit(start, following, "")]
    return [remark_above(document, start, remarks), *edits] if remarks else edits


def remark_above(document: Document, offset: int, remarks: Sequence[str]) -> Edit:
    """Comment lines over the nearest line that does not begin inside a scalar."""
    line = document.source.line_start(offset)
    while isinstance(leaf := document.leaf_before(line), Scalar) and leaf.start < line < leaf.end:
        line = document.source.line_start(leaf.start)
    margin = document.text[line : skip(_SPACES, document.text, line)]
    return Edit(line, line, "".join(f"{margin}{remark}\n" for remark in remarks))


def _remove_lines(document: Document, start: int, end: int, remarks: Sequence[str]) -> list[Edit]:
    source, text = document.source, document.text
    line = source.line_start(start)
    margin = text[line:start]
    previous = document.leaf_before(line)
    after_text = isinstance(previous, Scalar) and previous.style in ("|", ">")
    if after_text and not remarks and not comments_in(document, previous.end, line):
        # What follows the pair must not become part of the block scalar above it.
        following = comments_in(document, end, skip(TRIVIA, text, end))
        if following and source.column(following[0].start) > len(margin):
            remarks, end = [following[0].text], source.line_end(following[0].start)
        elif KEEP_HEADER.search(text[previous.start : previous.end]):
            end = skip(_BLANK_LINES, text, end)
    if remarks:
        return [Edit(line, end, "\n".join(margin + remark for remark in remarks))]
    if end < len(text) or (after_text and previous.value.endswith("\n")):
        return [Edit(line, source.next_line(end), "")]
    # The file had no final newline, so the line above gives up its own.
    return [Edit(len(text[:line].rstrip("\r\n")), end, "")]


def _last_comma(document: Document, mapping: Collection, index: int) -> list[Edit]:
    """JSON allows no comma after the last pair."""
    if not document.is_json or index == 1 or index + 1 < len(mapping.children):
        return []
    comma = skip(TRIVIA, document.text, mapping.children[index - 2].end)
    return [Edit(comma, comma + 1, "")]


def _remove_inline(document: Document, mapping: Collection, index: int) -> list[Edit]:
    text, children = document.text, mapping.children
    start, end = children[index - 1].start, children[index].end
    following = skip(TRIVIA, text, end)
    if index > 1:
        previous = children[index - 2].end
        is_last = index + 1 == len(children)
        ends_line = LINE_TAIL.match(text, end) is not None
        if (is_last or ends_line) and "#" not in text[previous:start] and text[previous - 1] != ":":
            return [Edit(previous, end, "")]
    if text[following] != ",":
        return [Edit(start, end, "")]
    comma = Edit(following, skip(_SPACES, text, following + 1), "")
    if text.startswith("#", comma.end):
        comma = Edit(following, following + 1, "")
    return [Edit(start, end, ""), comma]
