"""Finding comments, which the parser's events leave out."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import islice
from typing import NamedTuple

from migrate.text.source import skip
from migrate.yamltext.nodes import Document, Node, start_of

_COMMENT = re.compile("#[^\r\n\x85\u2028\u2029]*(?<![ \t])")
_CLOSERS = re.compile(r"[ \t,\]}]*")
_GAP_BEFORE_COMMENT = r"(?<=\S)(?P<gap>  ?)#"
# A line break, then a line with only a comment.
_COMMENT_LINE = re.compile(r"(?:\r\n?|\n)(?P<indent>[ \t]*)#[^\r\n]*")
# The rest of a line that has at most a comma and a comment.
LINE_TAIL = re.compile(r"[ \t]*,?[ \t]*(?P<comment>#[^\r\n]*)?(?![^\r\n])")
# A template's condition in a comment: Jinja, Go, ERB, ytt or the C preprocessor.
CONDITION = re.compile(
    r"#.*(?:\{%|\{\{-?\s*(?:if|else|end|range|with)\b|<%[^=])|#@ |#(?:ifn?def|if |else$|endif)",
    re.M,
)


class Comment(NamedTuple):
    start: int
    text: str  # from the `#` to the end of the line


def comments_in(document: Document, start: int, end: int) -> list[Comment]:
    comments = []
    while found := _COMMENT.search(document.text, start, end):
        if scalar := _scalar_around(document, found.start()):
            start = scalar.end
        else:
            comments.append(Comment(found.start(), found[0]))
            start = found.end()
    return comments


def comment_texts(document: Document, start: int, end: int) -> list[str]:
    if not document.scalars_with_hash:
        return _COMMENT.findall(document.text, start, end)
    return [comment.text for comment in comments_in(document, start, end)]


def usual_gap(document: Document) -> str | None:
    """The spaces between a value and its comment, if the file shows a habit."""
    sample = islice(re.finditer(_GAP_BEFORE_COMMENT, document.text), 200)
    gaps = Counter(found["gap"] for found in sample)
    return max(gaps, key=gaps.__getitem__, default=None)


def comment_parts(comment: str) -> list[str]:
    """The parts of a comment, without their marks: `# new  # on loan` has two."""
    return [part.strip() for part in comment.split("#")[1:]]


def _scalar_around(document: Document, offset: int) -> Node | None:
    """The scalar whose text holds the `#` at this offset, or None if that starts a comment."""
    index = bisect_right(document.scalars_with_hash, offset, key=start_of)
    if index == 0:
        return None
    scalar = document.scalars_with_hash[index - 1]
    if offset >= scalar.end:
        return None
    text_start = document.content_start(scalar)
    if scalar.is_block_text():
        text_start = document.line_end(text_start)  # the line with `|` may have a comment
    return scalar if offset >= text_start else None


def comments_above(document: Document, offset: int) -> list[Comment]:
    """The unbroken block of comment lines over an item, if the item starts its line."""
    if not document.starts_line(offset):
        return []
    block: list[Comment] = []
    end = document.line_start(offset)
    while end > 0:
        line_start = document.line_start(end - 1)
        found = comments_in(document, line_start, end)
        if not found or not document.starts_line(found[0].start):
            break
        block += found
        end = line_start
    block.reverse()
    return block


def conditions_in(document: Document, start: int, end: int) -> list[int]:
    """Where a template's condition stands in these comments, or in those just after them."""
    comments = comments_in(document, start, document.next_token(end))
    return [comment.start for comment in comments if CONDITION.match(comment.text)]


def end_with_comment(document: Document, offset: int) -> int:
    """The end of the line, if only a comment follows `offset`. Otherwise `offset` itself.

    Comment lines below that start in the same column continue the comment, and are included.
    """
    tail = LINE_TAIL.match(document.text, offset)
    if not tail:
        return offset
    end = tail.end()
    if tail["comment"]:
        column = document.column(tail.start("comment"))
        while line := _COMMENT_LINE.match(document.text, end):
            if len(line["indent"]) != column:
                break
            end = line.end()
    return end


def end_of_item(document: Document, end: int) -> int:
    """Past the brackets that close with an item, and past its comment."""
    return end_with_comment(document, skip(_CLOSERS, document.text, end))


def end_with_deeper_comments(document: Document, offset: int, indent: int) -> int:
    """The end of the line, or of the comments under it that are indented beyond `indent`."""
    end = document.line_end(offset)
    while line := _COMMENT_LINE.match(document.text, end):
        if len(line["indent"]) <= indent:
            break
        end = line.end()
    return end
