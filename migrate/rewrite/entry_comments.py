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


def arrived_comments(file: HostsFile, resource: str, own: EntryComments) -> list[Comment]:
    """Those of an entry's comments that stand at its host's value in the new hosts file.

    Asking the new text, not the edits, is what lets an interrupted run end in the same bytes.
    """
    document, column = file.document, file.column_for(file.reader.declared[resource])
    blocks = (column.blocks[index] for index in file.roster.indexes.get(own.host or "", ()))
    block = next((each for each in blocks if each and resource in each.values), None)
    if not block:
        return []
    start, end, node = block.values[resource].start, block.values[resource].end, block.node
    if node.children and node.start <= start <= node.end:
        index = bisect_left(node.children, start + 1, key=start_of) - 1
        end = node.children[index].end
        start = document.item_start(node, max(index - (type(node) is Mapping), 0))
    end = end_of_item(document, end)
    there = comments_above(document, start) + comments_in(document, start, end)
    parts = {part for comment in there for part in remarks_in(comment.text)}
    return [each for each in (*own.above, *own.beside) if parts.issuperset(remarks_in(each.text))]
