"""Finding comments, which the parser's events leave out."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import islice
from typing import NamedTuple

from migrate.text.source import skip
from migrate.yamltext.nodes import Document, start_of

_COMMENT = re.compile("#[^\r\n\x85\u2028\u2029]*(?<![ \t])")
_CLOSERS = re.compile(r"[ \t,\]}]*")
_GAP = re.compile(r"(?<=\S)(  ?)#")
COMMENT_LINE = re.compile(r"(?:\r\n?|\n)([ \t]*)(#[^\r\n]*)")
LINE_TAIL = re.compile(r"[ \t]*,?[ \t]*(#[^\r\n]*)?(?![^\r\n])")
# A template's condition in a comment: Jinja, Go, ERB, ytt or the C preprocessor.
CONDITION = re.compile(
    r"#.*(?:\{%|\{\{-?\s*(?:if|else|end|range|with)\b|<%[^=])|#@ |#(?:ifn?def|if |else$|endif)",
    re.M,
)


class Comment(NamedTuple):
    start: int
    text: str


def comments_in(document: Document, start: int, end: int) -> list[Comment]:
    comments = []
    while found := _COMMENT.search(document.text, start, end):
        start = _past_scalar(document, found.start()) if document.scalars_with_hash else 0
        if not start:
            comments.append(Comment(found.start(), found[0]))
            start = found.end()
    return comments


def comment_texts(document: Document, start: int, end: int) -> list[str]:
    if not document.scalars_with_hash:
        return _COMMENT.findall(document.text, start, end)
    return [comment.text for comment in comments_in(document, start, end)]


def usual_gap(document: Document) -> str | None:
    """The spaces between a value and its comment, if the file shows a habit."""
    gaps = Counter(found[1] for found in islice(_GAP.finditer(document.text), 200))
    return max(gaps, key=gaps.__getitem__, default=None)


def remarks_in(comment: str) -> list[str]:
    """The separate remarks of comments that share a line."""
    return [remark.strip() for remark in comment.split("#")[1:]]


def _past_scalar(document: Document, offset: int) -> int:
    """The end of the scalar whose text holds this `#`, or 0 if it starts a comment."""
    index = bisect_right(document.scalars_with_hash, offset, key=start_of)
    if not index or offset >= (scalar := document.scalars_with_hash[index - 1]).end:
        return 0
    body = document.content_start(scalar)
    if scalar.is_block_text():
        body = document.line_end(body)
    return scalar.end if offset >= body else 0


def comments_above(document: Document, offset: int) -> list[Comment]:
    """The unbroken block of comment lines over an item that starts its line."""
    block: list[Comment] = []
    end = document.line_start(offset) if document.starts_line(offset) else 0
    while end:
        found = comments_in(document, line := document.line_start(end - 1), end)
        if not (found and document.starts_line(found[0].start)):
            break
        block += found
        end = line
    return block[::-1]


def conditions_in(document: Document, start: int, end: int) -> list[int]:
    """Where a template's condition stands in these comments, or in those just after them."""
    comments = comments_in(document, start, document.next_token(end))
    return [comment.start for comment in comments if CONDITION.match(comment.text)]


def end_with_comment(document: Document, offset: int) -> int:
    """The end of the line, or of the lines onto which its comment is wrapped in one column."""
    tail = LINE_TAIL.match(document.text, offset)
    if not tail:
        return offset
    end = tail.end()
    if tail[1]:
        column = document.column(tail.start(1))
        while (more := COMMENT_LINE.match(document.text, end)) and len(more[1]) == column:
            end = more.end()
    return end


def end_of_item(document: Document, end: int) -> int:
    """Past the brackets that close with an item, and past its comment."""
    return end_with_comment(document, skip(_CLOSERS, document.text, end))


def end_with_deeper_comments(document: Document, offset: int, indent: int) -> int:
    """The end of the line, or of the comments under it that are indented beyond `indent`."""
    end = document.line_end(offset)
    while (more := COMMENT_LINE.match(document.text, end)) and len(more[1]) > indent:
        end = more.end()
    return end
