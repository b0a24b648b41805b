"""Which comments of a map belong to one entry, and so travel with its value."""

import re
from bisect import bisect_left
from itertools import dropwhile
from operator import attrgetter
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry
from migrate.cluster.records import Record
from migrate.cluster.resources_file import ResourcesFile
from migrate.grouping import grouped
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.vocabulary import MAP_KEY
from migrate.yamltext.comments import Comment, comments_above, comments_in, end_of_item, remarks_in
from migrate.yamltext.nodes import Document, Mapping, Sequence, start_of
from migrate.yamltext.removal import pair_extent

_DISABLED_ENTRY = re.compile(r"#+\s*(?:-\s*\{?|\{)\s*(?:value|location)\s*:", re.IGNORECASE)
_DIRECTIVE = re.compile(r"#+\s*(?:yamllint |prettier-ignore|yaml-language-server|noqa|fmt: ?o)")


class EntryComments(NamedTuple):
    """An entry's comments. They travel if it has just one `host`. `gap` is before `beside`."""

    entry: Entry
    host: str | None
    above: list[Comment]
    beside: list[Comment]
    gap: str


# By resource, then by the entry's offset.
CommentsByMap = dict[str, dict[int, EntryComments]]


def map_comments(file: ResourcesFile, record: Record) -> list[Comment]:
    """The comments that would go if the map were simply deleted."""
    document, index = file.document, file.own_map_index(record)
    return comments_in(document, *pair_extent(document, record.node, index)) if index else []


def find_entry_comments(file: ResourcesFile, decisions: list[Decision]) -> CommentsByMap:
    """The comments of the entries that fold."""
    folding = {d.resource.name: d for d in decisions if d.outcome is Outcome.FOLDS}
    by_entry = {}
    for record in file.records:
        decision, items = folding.get(record.name), record.fields.get(MAP_KEY)
        if decision and type(items) is Sequence and (comments := map_comments(file, record)):
            by_entry[record.name] = _of_map(file.document, items, comments, decision)
    return by_entry


def _only_hosts(fold: Fold) -> dict[int, str]:
    hosts = grouped((entry.offset, host) for host, entry in (fold.gains | fold.present).items())
    wider = {entry.offset for entry in (*fold.rules, *(each for each, _ in fold.dropped.values()))}
    return {at: names[0] for at, names in hosts.items() if len(names) == 1 and at not in wider}


def _of_map(
    document: Document, items: Sequence, comments: list[Comment], decision: Decision
) -> dict[int, EntryComments]:
    hosts, by_entry = _only_hosts(decision.fold), {}
    for index, item in enumerate(items.children):
        start = document.item_start(items, index)
        above = _heading(document, items, index)
        end = item.end
        if not index or document.starts_line(start):
            end = end_of_item(document, end)
        first, last = (bisect_left(comments, at, key=attrgetter("start")) for at in (start, end))
        beside: list[Comment] = []
        for comment in comments[first:last]:
            stands_alone = document.starts_line(comment.start) and comment.start < item.end
            (above if stands_alone else beside).append(comment)
        if any(_DISABLED_ENTRY.match(comment.text) for comment in above):
            above = []  # an entry that was commented out means nothing in hosts.yaml
        above, beside = (
            [c for c in each if not _DIRECTIVE.match(c.text)] for each in (above, beside)
        )
        if above or beside:
            entry = decision.resource.entries[index]
            gap = "  " if not beside or document.text.endswith("  ", 0, beside[0].start) else " "
            by_entry[item.start] = EntryComments(entry, hosts.get(item.start), above, beside, gap)
    return by_entry


def _heading(document: Document, items: Sequence, index: int) -> list[Comment]:
    """The comments over an entry. Deeper ones that follow the entry before it are not its own."""
    start = document.item_start(items, index)
    above = comments_above(document, start)
    if index and above:
        # Where the first entry's comments stand deeper than its dash, that is the file's way.
        column = document.column
        deepest = max(
            column(c.start) for c in (Comment(start, ""), *_heading(document, items, 0)[-1:])
        )
        above = list(dropwhile(lambda comment: column(comment.start) > deepest, above))
    if index and above and above[0].start < end_of_item(document, items.children[index - 1].end):
        return []
    return above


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
        value, holder = block.values[resource], block.node
        if not (holder.children and holder.start <= value.start <= holder.end):
            return ValuePlace(record_index, value.start, value.end)  # in a string, or inherited
        last = bisect_left(holder.children, value.start + 1, key=start_of) - 1
        first = max(last - 1, 0) if type(holder) is Mapping else last
        start = file.document.item_start(holder, first)
        return ValuePlace(record_index, start, holder.children[last].end)
    return None


def _remarks_at(document: Document, place: ValuePlace) -> list[tuple[int, str]]:
    """The remarks above and beside a value's lines, each with the offset of its comment."""
    start = document.past_spaces(document.line_start(place.start))
    end = max(end_of_item(document, place.end), document.line_end(place.end))
    remarks = []
    for comment in comments_above(document, start) + comments_in(document, start, end):
        remarks += [(comment.start, remark) for remark in remarks_in(comment.text)]
    return remarks


def is_with_value(document: Document, place: ValuePlace, own: EntryComments) -> bool:
    """Whether any of an entry's comments stands with the value at this place."""
    there = {remark for _, remark in _remarks_at(document, place)}
    return any(there.issuperset(remarks_in(each.text)) for each in own.above + own.beside)


class Arrivals:
    """Tells which comments of resources.yaml now stand with their values in hosts.yaml.

    It reads the new text, not the edits, so that an interrupted run ends in the same bytes.
    """

    def __init__(self, new_file: HostsFile) -> None:
        self._file = new_file
        # Values can share a line, but each remark there stands for the comments of one entry.
        self._claimed: set[tuple[int, str]] = set()

    def claim(self, resource: str, own: EntryComments) -> list[Comment]:
        """Those of an entry's comments that have arrived, and so can leave resources.yaml."""
        place = find_value(self._file, resource, own.host) if own.host else None
        if place is None:
            return []
        unclaimed = set(_remarks_at(self._file.document, place)) - self._claimed
        there = {remark for _, remark in unclaimed}
        arrived = []
        found: set[str] = set()
        for comment in own.above + own.beside:
            remarks = remarks_in(comment.text)
            if there.issuperset(remarks):
                arrived.append(comment)
                found.update(remarks)
        self._claimed.update((offset, remark) for offset, remark in unclaimed if remark in found)
        return arrived
