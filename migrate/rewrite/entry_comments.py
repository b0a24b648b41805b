"""Which comments of a map belong to one entry, and so travel with its value.

resourcemap:  # the map's own, which stays in resources.yaml
  # above the entry
  - value: 4  # beside the entry
    location: [node01]
"""

import re
from bisect import bisect_left
from operator import attrgetter
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry
from migrate.cluster.records import Record
from migrate.cluster.resources_file import ResourcesFile
from migrate.grouping import grouped
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.vocabulary import MAP_KEY
from migrate.yamltext.comments import (
    Comment,
    comment_parts,
    comments_above,
    comments_in,
    end_of_item,
)
from migrate.yamltext.nodes import Document, Mapping, Sequence, start_of
from migrate.yamltext.removal import pair_extent

_DISABLED_ENTRY = re.compile(r"#+\s*(?:-\s*\{?|\{)\s*(?:value|location)\s*:", re.IGNORECASE)
_DIRECTIVE = re.compile(r"#+\s*(?:yamllint |prettier-ignore|yaml-language-server|noqa|fmt: ?o)")


class EntryComments(NamedTuple):
    entry: Entry
    host: str | None  # where they travel to; None if the entry is about more than one host
    above: list[Comment]
    beside: list[Comment]
    gap: str  # the spaces before `beside`, for a hosts file that shows no habit of its own


# By resource, then by the entry's offset.
CommentsByMap = dict[str, dict[int, EntryComments]]


def map_comments(file: ResourcesFile, record: Record) -> list[Comment]:
    """The comments that would go if the map were simply deleted."""
    index = file.own_map_index(record)
    if index is None:
        return []
    start, end = pair_extent(file.document, record.node, index)
    return comments_in(file.document, start, end)


def find_entry_comments(file: ResourcesFile, decisions: list[Decision]) -> CommentsByMap:
    """The comments of the entries that fold."""
    folding = {each.resource.name: each for each in decisions if each.outcome is Outcome.FOLDS}
    by_map = {}
    for record in file.records:
        entries = record.fields.get(MAP_KEY)
        if record.name not in folding or type(entries) is not Sequence:
            continue
        if comments := map_comments(file, record):
            by_map[record.name] = _by_entry(file.document, entries, comments, folding[record.name])
    return by_map


def _by_entry(
    document: Document, entries: Sequence, comments: list[Comment], decision: Decision
) -> dict[int, EntryComments]:
    """Share out the comments of one map among its entries."""
    hosts = _sole_hosts(decision.fold)
    folding = {entry.offset: entry for entry in decision.resource.entries}
    by_entry = {}
    for index, node in enumerate(entries.children):
        if node.start not in folding:  # it is in the part of a split map that stays
            continue
        above = heading_of(document, entries, index)
        beside = []
        for comment in _comments_within(document, entries, index, comments):
            if comment.start < node.end and document.starts_line(comment.start):
                above.append(comment)  # a line of its own between the entry's fields
            else:
                beside.append(comment)
        if any(_DISABLED_ENTRY.match(comment.text) for comment in above):
            above = []  # an entry that was commented out would mean nothing in hosts.yaml
        above = _without_directives(above)
        beside = _without_directives(beside)
        if above or beside:
            entry = folding[node.start]
            gap = _gap_before(document, beside)
            by_entry[node.start] = EntryComments(entry, hosts.get(node.start), above, beside, gap)
    return by_entry


def _sole_hosts(fold: Fold) -> dict[int, str]:
    """The host of each entry that is about exactly one, by the entry's offset."""
    entries_by_host = fold.gains | fold.present
    hosts = grouped((entry.offset, host) for host, entry in entries_by_host.items())
    about_more = {entry.offset for entry in fold.rules}
    for entry, _ in fold.dropped.values():
        about_more.add(entry.offset)
    sole_hosts = {}
    for offset, names in hosts.items():
        if len(names) == 1 and offset not in about_more:
            sole_hosts[offset] = names[0]
    return sole_hosts


def _comments_within(
    document: Document, entries: Sequence, index: int, comments: list[Comment]
) -> list[Comment]:
    """Those of the map's comments that stand inside an entry, or at the end of its last line."""
    start = document.item_start(entries, index)
    end = end_of_entry(document, entries, index)
    first = bisect_left(comments, start, key=attrgetter("start"))
    last = bisect_left(comments, end, key=attrgetter("start"))
    return comments[first:last]


def end_of_entry(document: Document, entries: Sequence, index: int) -> int:
    """Past an entry and its comment. After several on one line, the comment is no one entry's."""
    end = entries.children[index].end
    if index == 0 or document.starts_line(document.item_start(entries, index)):
        return end_of_item(document, end)
    return end


def heading_of(document: Document, entries: Sequence, index: int) -> list[Comment]:
    """The comment lines over an entry, without those that continue the entry before it."""
    start = document.item_start(entries, index)
    above = comments_above(document, start)
    if index == 0 or not above:
        return above

    # A line that is indented beyond the dash belongs to the entry before, unless the first
    # entry's heading shows that this file indents its headings so.
    deepest = document.column(start)
    if first_heading := heading_of(document, entries, 0):
        deepest = max(deepest, document.column(first_heading[-1].start))
    while above and document.column(above[0].start) > deepest:
        del above[0]

    if above and above[0].start < end_of_item(document, entries.children[index - 1].end):
        return []  # the comment beside the entry before is wrapped onto these lines
    return above


def _without_directives(comments: list[Comment]) -> list[Comment]:
    return [comment for comment in comments if not is_directive(comment)]


def _gap_before(document: Document, beside: list[Comment]) -> str:
    if beside and not document.text.endswith("  ", 0, beside[0].start):
        return " "
    return "  "


def is_directive(comment: Comment) -> bool:
    """Whether the comment is an instruction to a tool, which works only where it stands."""
    return _DIRECTIVE.match(comment.text) is not None


class ValuePlace(NamedTuple):
    """Where a host's value stands in hosts.yaml: its whole pair, list item or string."""

    record_index: int
    start: int
    end: int


def find_value(file: HostsFile, resource: str, host: str) -> ValuePlace | None:
    column = file.column_for(file.reader.declared[resource])
    for record_index in file.roster.indexes.get(host, ()):
        block = column.blocks[record_index]
        if not block or resource not in block.values:
            continue
        value = block.values[resource]
        holder = block.node
        if not (holder.children and holder.start <= value.start <= holder.end):
            return ValuePlace(record_index, value.start, value.end)  # in a string, or inherited
        last = bisect_left(holder.children, value.start + 1, key=start_of) - 1
        first = max(last - 1, 0) if type(holder) is Mapping else last
        start = file.document.item_start(holder, first)
        return ValuePlace(record_index, start, holder.children[last].end)
    return None


def _comment_parts_at(document: Document, place: ValuePlace) -> list[tuple[int, str]]:
    """The parts of the comments above and beside a value, each with its comment's offset."""
    start = document.past_spaces(document.line_start(place.start))
    end = max(end_of_item(document, place.end), document.line_end(place.end))
    parts = []
    for comment in comments_above(document, start) + comments_in(document, start, end):
        parts += [(comment.start, part) for part in comment_parts(comment.text)]
    return parts


def is_with_value(document: Document, place: ValuePlace, own: EntryComments) -> bool:
    """Whether any of an entry's comments stands with the value at this place."""
    there = {part for _, part in _comment_parts_at(document, place)}
    return any(there.issuperset(comment_parts(each.text)) for each in own.above + own.beside)


class MovedComments:
    """Tells which comments of resources.yaml now stand with their values in hosts.yaml.

    It reads the new text, not the edits, so that an interrupted run ends in the same bytes.
    """

    def __init__(self, new_file: HostsFile) -> None:
        self._file = new_file
        # Values can share a line, but each part of its comment comes from only one entry.
        self._claimed: set[tuple[int, str]] = set()

    def claim(self, resource: str, own: EntryComments) -> list[Comment]:
        """Those of an entry's comments that have arrived, and so can leave resources.yaml."""
        place = find_value(self._file, resource, own.host) if own.host else None
        if place is None:
            return []
        unclaimed = set(_comment_parts_at(self._file.document, place)) - self._claimed
        there = {part for _, part in unclaimed}
        arrived = []
        found: set[str] = set()
        for comment in own.above + own.beside:
            parts = comment_parts(comment.text)
            if there.issuperset(parts):
                arrived.append(comment)
                found.update(parts)
        self._claimed.update((offset, part) for offset, part in unclaimed if part in found)
        return arrived
