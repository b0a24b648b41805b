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
from migrate.cluster.styles import ValueBlock
from migrate.plan.decision import Decision, Outcome
from migrate.vocabulary import MAP_KEY
from migrate.yamltext import mappings
from migrate.yamltext.comments import (
    Comment,
    comments_above,
    comments_in,
    end_with_comment,
    remarks_in,
)
from migrate.yamltext.nodes import Collection, Document, Mapping, Node, Sequence, start_of
from migrate.yamltext.removal import pair_extent

_DISABLED_ENTRY = re.compile(r"#+\s*(?:-\s*\{?|\{)\s*(?:value|location)\s*:", re.IGNORECASE)
_DIRECTIVE = re.compile(r"#+\s*(?:yamllint |prettier-ignore|yaml-language-server|noqa|fmt: ?o)")
_CLOSERS = re.compile(r"[ \t,\]}]*")


class EntryComments(NamedTuple):
    """An entry's comments. They travel if it has just one `host`. `gap` is before `beside`."""

    entry: Entry
    host: str | None
    above: list[Comment]
    beside: list[Comment]
    gap: str


def is_in_place(file: ResourcesFile, record: Record) -> bool:
    """Whether the record's text is its own to edit, and not reached through an alias."""
    is_own = isinstance(mappings.own_at(file.document.root, record.path), Collection)
    return is_own and type(record.node) is Mapping and record.position is not None


def own_map_index(file: ResourcesFile, record: Record) -> int | None:
    """Where the map stands in its record, unless the record has it through an alias."""
    return mappings.own_index(record.node, MAP_KEY) if is_in_place(file, record) else None


def map_comments(file: ResourcesFile, record: Record) -> list[Comment]:
    """The comments that would go if the map were simply deleted."""
    document, index = file.document, own_map_index(file, record)
    return comments_in(document, *pair_extent(document, record.node, index)) if index else []


def find_entry_comments(
    file: ResourcesFile, decisions: list[Decision]
) -> dict[str, dict[int, EntryComments]]:
    """The comments of the entries that fold, by resource and then by the entry's offset."""
    folding = {d.resource.name: d for d in decisions if d.outcome is Outcome.FOLDS}
    by_entry = {}
    for record in file.records:
        decision, items = folding.get(record.name), record.fields.get(MAP_KEY)
        if decision and type(items) is Sequence and (comments := map_comments(file, record)):
            by_entry[record.name] = _of_map(file.document, items, comments, decision)
    return by_entry


def _only_hosts(decision: Decision) -> dict[int, str]:
    fold = decision.fold
    hosts: dict[int, list[str]] = {}
    for host, entry in (fold.gains | fold.present).items():
        hosts.setdefault(entry.offset, []).append(host)
    wider = {
        entry.offset for entry in (*fold.rules, *(entry for entry, _ in fold.dropped.values()))
    }
    return {at: names[0] for at, names in hosts.items() if len(names) == 1 and at not in wider}


def _of_map(
    document: Document, items: Sequence, comments: list[Comment], decision: Decision
) -> dict[int, EntryComments]:
    hosts, by_entry = _only_hosts(decision), {}
    for index, item in enumerate(items.children):
        start = document.item_start(items, index)
        above = _heading(document, items, index)
        end = item.end
        if not index or document.starts_line(start):
            end = _end_of_entry(document, end)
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
    if index and above and above[0].start < _end_of_entry(document, items.children[index - 1].end):
        return []
    return above


def _end_of_entry(document: Document, end: int) -> int:
    closers = _CLOSERS.match(document.text, end)
    return end_with_comment(document, closers.end() if closers else end)


class MovedComments:
    """The comments that stand at each host's values in a hosts file.

    Asking the new text, not the edits, is what lets an interrupted run end in the same bytes.
    """

    def __init__(self, file: HostsFile) -> None:
        self._document = file.document
        self._file = file
        self._records: dict[str, list[int]] = {}
        for index, names in enumerate(file.roster.names):
            for name in names:
                self._records.setdefault(name, []).append(index)

    def found(self, resource: str, entry_comments: EntryComments) -> list[Comment]:
        column = self._file.column_for(self._file.reader.declared[resource])
        blocks = (column.blocks[i] for i in self._records.get(entry_comments.host or "", ()))
        block = next((each for each in blocks if each and resource in each.values), None)
        if not block:
            return []
        start, end = self._extent(block, block.values[resource])
        there = comments_above(self._document, start) + comments_in(self._document, start, end)
        parts = {part for comment in there for part in remarks_in(comment.text)}
        return [
            c
            for c in (*entry_comments.above, *entry_comments.beside)
            if parts.issuperset(remarks_in(c.text))
        ]

    def _extent(self, block: ValueBlock, value_node: Node) -> tuple[int, int]:
        start, end, node = value_node.start, value_node.end, block.node
        if node.children and node.start <= start <= node.end:
            index = bisect_left(node.children, start + 1, key=start_of) - 1
            end = node.children[index].end
            start = self._document.item_start(node, max(index - (type(node) is Mapping), 0))
        return start, _end_of_entry(self._document, end)
