"""Bringing comments to values that have no line of their own.

A value on its own line is written together with its comments. A value in a one-line mapping, list
or string is not, because which line it ends up on is known only from the new text. So this step
reads the new text, and adds the comment to the value's line:

    resources: {slots: 8, gpus: 3}  # licensed  # slot 2 is dead

The comment stays in resources.yaml if a reader could not tell which host or value it is about.
"""

from bisect import bisect_left
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile
from migrate.grouping import grouped
from migrate.plan.decision import Decision
from migrate.rewrite.entry_comments import (
    CommentsByMap,
    EntryComments,
    ValuePlace,
    find_value,
    is_directive,
    is_with_value,
)
from migrate.text.edits import Change, Edit
from migrate.yamltext.comments import comments_above, comments_in, end_with_comment, usual_gap
from migrate.yamltext.nodes import Document, Scalar


class _Waiting(NamedTuple):
    """An entry's comments, and the new value that does not have them yet."""

    comments: EntryComments
    place: ValuePlace


def with_line_comments(
    change: Change, new_file: HostsFile, decisions: list[Decision], comments: CommentsByMap
) -> Change | None:
    """The change that gave `new_file`, with comments added. None if there are none to add."""
    document = new_file.document
    waiting = _find_waiting(new_file, decisions, comments)
    if not waiting or document.is_json:
        return None

    gap = usual_gap(document)
    insertions: list[Edit] = []
    by_line = grouped((document.line_end(each.place.end), each) for each in waiting)
    for first, *others in by_line.values():
        if not others and _has_room(new_file, first):
            insertions += _insertions(document, first, gap or first.comments.gap)
    if not insertions:
        return None
    return _with_insertions(change, insertions)


def _find_waiting(
    file: HostsFile, decisions: list[Decision], comments: CommentsByMap
) -> list[_Waiting]:
    waiting = []
    for decision in decisions:
        resource = decision.resource.name
        for own in comments.get(resource, {}).values():
            if own.host not in decision.fold.gains:
                continue
            place = find_value(file, resource, own.host)
            if place and not is_with_value(file.document, place, own):
                waiting.append(_Waiting(own, place))
    return waiting


def _has_room(file: HostsFile, waiting: _Waiting) -> bool:
    """Whether the value's line is about one host, and can take the comments without harm."""
    document = file.document
    place = waiting.place
    start = document.line_start(place.start)
    end = document.line_end(place.end)
    if not _holds_one_host(file, place.record_index, start, end):
        return False
    if document.leaf_before(end).is_block_text():
        return False
    if waiting.comments.above and not _has_room_above(document, start):
        return False
    return not waiting.comments.beside or _has_room_beside(document, place.end)


def _holds_one_host(file: HostsFile, index: int, start: int, end: int) -> bool:
    """Whether the lines from `start` to `end` have no host but the one record at `index`."""
    if len(file.roster.names[index]) > 1:
        return False
    records = file.roster.records
    for neighbour in records[max(index - 1, 0) : index] + records[index + 1 : index + 2]:
        neighbour_start = min(neighbour.node.start, neighbour.name_node.start)
        if neighbour_start < end and neighbour.node.end > start:
            return False
    return True


def _has_room_above(document: Document, line_start: int) -> bool:
    if _is_inside_scalar(document, line_start):
        return False
    # An instruction such as `# prettier-ignore` must stay directly above its line.
    above = comments_above(document, document.past_spaces(line_start))
    return not (above and is_directive(above[-1]))


def _has_room_beside(document: Document, value_end: int) -> bool:
    line_end = document.line_end(value_end)
    if _is_inside_scalar(document, line_end):
        return False
    existing = comments_in(document, value_end, line_end)
    if not existing:
        return True
    goes_on_below = end_with_comment(document, existing[0].start) > line_end
    return not goes_on_below and not is_directive(existing[0])


def _is_inside_scalar(document: Document, offset: int) -> bool:
    leaf = document.leaf_before(offset)
    return isinstance(leaf, Scalar) and leaf.start < offset < leaf.end


def _insertions(document: Document, waiting: _Waiting, gap: str) -> list[Edit]:
    """The comments as edits of the new text."""
    start = document.past_spaces(document.line_start(waiting.place.start))
    end = document.line_end(waiting.place.end)
    new_line = document.newline_at(start) + document.margin(start)
    above = "".join(comment.text + new_line for comment in waiting.comments.above)
    beside = "".join(gap + comment.text for comment in waiting.comments.beside)
    return [edit for edit in (Edit(start, start, above), Edit(end, end, beside)) if edit.text]


def _with_insertions(change: Change, insertions: list[Edit]) -> Change:
    """One change of the old text that has the effect of `change`, and then of the insertions."""
    edits = list(change.edits)
    new_ends = []  # where each edit's text ends in the new text
    growth = 0
    for edit in edits:
        growth += len(edit.text) - (edit.end - edit.start)
        new_ends.append(edit.end + growth)

    separate = []
    for insertion in sorted(insertions, reverse=True):  # so that earlier offsets stay right
        index = bisect_left(new_ends, insertion.start)
        if index == len(edits):
            old_offset = insertion.start - growth
            separate.append(Edit(old_offset, old_offset, insertion.text))
            continue
        # `edits[index]` is the first edit that ends at or after the insertion.
        edit = edits[index]
        position = insertion.start - (new_ends[index] - len(change.edits[index].text))
        if position < 0:
            separate.append(Edit(edit.start + position, edit.start + position, insertion.text))
        else:
            text = edit.text[:position] + insertion.text + edit.text[position:]
            edits[index] = edit._replace(text=text)
    return Change(change.before, edits + separate)
