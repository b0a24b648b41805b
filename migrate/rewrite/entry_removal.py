"""Cutting some entries out of a map, with their own comments. At least one entry stays.

Neighbours with no comment between them go in one cut. A cut runs up to whatever follows it, so that
this takes its place. At the end of the map, it runs back to whatever is before it.
"""

import re
from collections.abc import Collection

from migrate.rewrite.entry_comments import EntryComments, end_of_entry, heading_of
from migrate.text.edits import Edit
from migrate.text.source import skip
from migrate.yamltext.comments import end_with_deeper_comments
from migrate.yamltext.nodes import Document, Sequence

_GAP = re.compile(r"[ \t\r\n,]*")
_COMMA = re.compile(r"[ \t]*,")


def cut_entries(
    document: Document, entries: Sequence, going: Collection[int], own: dict[int, EntryComments]
) -> list[Edit]:
    """The edits that remove the entries with these indexes. `own` is by an entry's offset."""
    last_kept = max(set(range(len(entries.children))).difference(going))
    kept_end = entries.children[last_kept].end
    cuts = []
    for start, end in _stretches(document, entries, going, own):
        if start < kept_end:
            cuts.append(_cut_to_next(document, start, end))
        else:
            cuts.append(_cut_from_previous(document, entries, start, end))
    last = entries.children[-1]
    if entries.flow and last.end > kept_end and not _has_comma_after(document, last.end):
        comma = document.next_token(kept_end)  # JSON forbids one after the last entry.
        cuts.append(Edit(comma, comma + 1, ""))
    return sorted(cuts)


def _stretches(
    document: Document, entries: Sequence, going: Collection[int], own: dict[int, EntryComments]
) -> list[tuple[int, int]]:
    """The start and end of each stretch of text that goes."""
    stretches: list[tuple[int, int]] = []
    for index in sorted(going):
        start = document.item_start(entries, index)
        comments = own.get(entries.children[index].start)
        if comments and comments.above:
            start = min(start, comments.above[0].start)
        if stretches and skip(_GAP, document.text, stretches[-1][1]) >= start:
            start, _ = stretches.pop()
        stretches.append((start, _end_with_comments(document, entries, index)))
    return stretches


def _end_with_comments(document: Document, entries: Sequence, index: int) -> int:
    """Past an entry's comma and comment, and any comment lines that are indented under it."""
    end = end_of_entry(document, entries, index)
    if entries.flow:
        return max(end, skip(_COMMA, document.text, entries.children[index].end))
    deeper = end_with_deeper_comments(document, end, document.indent(entries))
    if index + 1 < len(entries.children):
        next_heading = heading_of(document, entries, index + 1)
        if next_heading and next_heading[0].start < deeper:
            return end
    return deeper


def _cut_to_next(document: Document, start: int, end: int) -> Edit:
    following = skip(_GAP, document.text, end)
    if document.starts_line(start) and document.starts_line(following):
        return Edit(document.line_start(start), document.line_start(following), "")
    if document.text.startswith("#", following):  # a comment keeps the space or break before it
        return Edit(start, _before_blanks(document, following), "")
    return Edit(start, following, "")


def _cut_from_previous(document: Document, entries: Sequence, start: int, end: int) -> Edit:
    # The brackets that close on the last entry's line stand before its comment, and must stay.
    brackets = ""
    if entries.flow and end >= entries.end:
        after_entry = skip(_COMMA, document.text, entries.children[-1].end)
        brackets = document.text[after_entry:end].partition("#")[0].rstrip()
    previous_end = _before_blanks(document, start)
    line_goes_on = brackets or end < document.line_end(end)
    if line_goes_on and "#" in document.margin(previous_end):
        return Edit(start, end, brackets)  # what is left of the line must not join a comment
    return Edit(previous_end, end, brackets)


def _before_blanks(document: Document, offset: int) -> int:
    while document.text[offset - 1] in " \t\r\n":
        offset -= 1
    return offset


def _has_comma_after(document: Document, offset: int) -> bool:
    return document.text.startswith(",", document.next_token(offset))
