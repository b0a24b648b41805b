"""Taking maps out of resources.yaml. Comment lines remain where a map stood:

    - name: scratch
      # see the asset list
      # 900 on default:  # bought in 2024
      # The old map had 900 on default. Set it on each new host in hosts.yaml.

The first is the map's own comment, the second could not follow its value, and the third is a note
for whoever adds a host. Of a split map only the folded entries go, and such lines stand above it.
"""

import re
from bisect import bisect_left

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry
from migrate.cluster.records import Record
from migrate.cluster.resources_file import ResourcesFile
from migrate.grouping import grouped
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Fold, Outcome, groups_of_rule
from migrate.rewrite.entry_comments import CommentsByMap, MovedComments, map_comments
from migrate.rewrite.entry_removal import cut_entries
from migrate.rewrite.file_draft import FileDraft, set_field, write_out_merge
from migrate.text.edits import Change, splice
from migrate.vocabulary import MAP_KEY, plain
from migrate.wording import names_listed, printable, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import Comment, comments_in
from migrate.yamltext.drafts import Draft, DraftItem, revise
from migrate.yamltext.emitter import Emitter
from migrate.yamltext.formatting import learn_formatting
from migrate.yamltext.nodes import Alias, Node, Sequence, resolve, start_of
from migrate.yamltext.removal import pair_extent
from migrate.yamltext.scalars import spell_copy, spell_text

_LINE_BREAK = "\r\n|[\r\n\x85\u2028\u2029]"
_WHY_PARKED = {
    Kind.DYNAMIC: "# Parked: there is no static value to move.",
    Kind.SHARED: "# Parked: hosts.yaml cannot hold one value that several hosts share.",
}


def rewrite_resources(
    file: ResourcesFile, decisions: list[Decision], comments: CommentsByMap, new_hosts: HostsFile
) -> Change | None:
    """The edit, or None if every map stays. A comment leaves only if `new_hosts` has it."""
    return _ResourcesEditor(file, comments, new_hosts).make_change(decisions)


class _ResourcesEditor:
    def __init__(self, file: ResourcesFile, comments: CommentsByMap, new_hosts: HostsFile) -> None:
        self._file = file
        self._document = file.document
        self._comments = comments
        self._moved_comments = MovedComments(new_hosts)
        self._draft = FileDraft(file.document, file.records)
        self._formatting = learn_formatting(file.document, [])
        self._without_map: set[Node] = set()  # the records that have lost theirs so far

    def make_change(self, decisions: list[Decision]) -> Change | None:
        by_resource = grouped((decision.resource.name, decision) for decision in decisions)
        for record in self._file.records:
            parts = by_resource.get(record.name, [])
            if parts and all(part.map_goes for part in parts):
                draft = self._draft_without_map(record)
                draft.remarks += tuple(self._remarks(record, parts))
                self._without_map.add(record.node)
                self._draft.replace(record, draft)
            elif parts and parts[0].map_goes:
                self._draft.replace(record, self._draft_with_shorter_map(record, parts[0]))
            elif self._draft.changed_parents(record):
                self._draft.replace(record, self._draft_with_own_map(record))
        return self._draft.change(self._formatting)

    def _draft_without_map(self, record: Record) -> Draft:
        inherits_map = any(self._still_has_map(parent) for parent in record.parents)
        if type(record.node) is Alias and not inherits_map and self._document.has_merge_keys:
            return self._draft.open(record)  # it goes on naming a record that has lost its map

        mapping = resolve(record.node)
        draft = revise(self._document, mapping)
        draft.removed = mappings.own_index(mapping, MAP_KEY)
        if inherits_map and mappings.merge_sources(mapping):
            map_keys = [name for name in mappings.pairs(mapping) if plain(name) == MAP_KEY]
            dropped: dict[str, list[DraftItem]] = {name: [] for name in map_keys}
            write_out_merge(self._document, draft, dropped, self._file.is_in_place(record))
        return draft

    def _still_has_map(self, parent: Node) -> bool:
        return resolve(parent) not in self._without_map and MAP_KEY in mappings.peek(parent)

    def _draft_with_own_map(self, record: Record) -> Draft:
        """A resource whose map stays gets a copy, if it inherits that from one whose map goes."""
        draft = self._draft.open(record)
        if MAP_KEY in record.fields and not mappings.own_index(record.node, MAP_KEY):
            set_field(draft, MAP_KEY, mappings.key_of(record.node, MAP_KEY), record.fields[MAP_KEY])
        return draft

    def _draft_with_shorter_map(self, record: Record, folded: Decision) -> Draft:
        entries = self._entries_without(record, folded)
        remarks = tuple(self._fold_remarks(folded, self._comments_cut(entries)))
        draft = self._draft.open(record)
        if entries.cuts:
            entries.remarks = remarks
        else:
            draft.remarks += remarks
        set_field(draft, MAP_KEY, mappings.key_of(record.node, MAP_KEY), entries)
        return draft

    def _entries_without(self, record: Record, folded: Decision | None) -> Draft:
        """The map less the part that folds. If it is another record's too, it is copied."""
        written = record.fields[MAP_KEY]
        draft = revise(self._document, resolve(written))
        if not folded:
            return draft
        offsets = {entry.offset for entry in folded.resource.entries}
        children = draft.origin.children
        draft.dropped = {index for index, node in enumerate(children) if node.start in offsets}
        if self._file.own_map_index(record) and type(written) is Sequence:
            own = self._comments.get(record.name, {})
            draft.cuts = cut_entries(self._document, written, draft.dropped, own)
        return draft

    def _comments_cut(self, entries: Draft) -> list[Comment]:
        comments = []
        for cut in entries.cuts:
            comments += comments_in(self._document, cut.start, cut.end)
        return comments

    def _remarks(self, record: Record, parts: list[Decision]) -> list[str]:
        """The comment lines that take the map's place. Of a split map, the folded part is first."""
        every = map_comments(self._file, record)
        if parts[-1].outcome is not Outcome.PARKED:
            return self._fold_remarks(parts[0], every)
        folded = parts[0] if parts[0].is_part else None
        entries = self._entries_without(record, folded)
        cut = set(self._comments_cut(entries))
        remarks = []
        if folded:
            remarks = self._fold_remarks(folded, [each for each in every if each in cut])
        others = [each.text for each in every if each not in cut]
        return [*remarks, _WHY_PARKED[parts[-1].kind], *self._parked_map(record, entries, others)]

    def _fold_remarks(self, decision: Decision, removed: list[Comment]) -> list[str]:
        """What is left of the entries that go. `removed` has the comments in their text."""
        remarks = self._staying_comments(decision.resource.name, decision.fold, removed)
        if not self._document.is_json:
            notes = [_rule_note(entry, words) for entry, words in decision.fold.rules.items()]
            remarks += dict.fromkeys(notes)  # each note once
        return remarks + _parked_entries(decision.fold)

    def _staying_comments(self, resource: str, fold: Fold, removed: list[Comment]) -> list[str]:
        """The map's own comments, then those of entries, each saying which entry it was about."""
        of_entries: set[Comment] = set()
        labelled = []
        dropped = grouped((each.entry.offset, host) for host, each in fold.dropped.items())
        for own in self._comments.get(resource, {}).values():
            comments = own.above + own.beside
            of_entries.update(comments)
            arrived = self._moved_comments.claim(resource, own)
            staying = [comment.text for comment in comments if comment not in arrived]
            if staying:
                label = _label(own.entry, dropped.get(own.entry.offset, []), fold)
                labelled += [printable(label), *staying]
        return [comment.text for comment in removed if comment not in of_entries] + labelled

    def _parked_map(self, record: Record, entries: Draft, comments: list[str]) -> list[str]:
        """The map as comment lines: as it was typed, unless it depends on an anchor elsewhere."""
        index = self._file.own_map_index(record)
        if index:
            start, end = pair_extent(self._document, record.node, index)
            if not self._has_alias_between(start, end):
                end = max([end, *(cut.end for cut in entries.cuts)])
                text = splice(self._document.text, entries.cuts, start, end)
                return _commented(_dedented_lines(text, self._document.column(start)))

        emitter = Emitter(self._document, self._formatting, None)
        emitter.offset = record.name_node.start
        pair = DraftItem(mappings.key_of(record.node, MAP_KEY), entries)
        text = emitter.block([pair], 0).removeprefix("\n")
        return comments + _commented(re.split(_LINE_BREAK, text))

    def _has_alias_between(self, start: int, end: int) -> bool:
        aliases = self._document.aliases
        return bisect_left(aliases, start, key=start_of) < bisect_left(aliases, end, key=start_of)


def _dedented_lines(text: str, column: int) -> list[str]:
    """The lines of a text that started in this column, moved left by that much."""
    first, *others = re.split(_LINE_BREAK, text)
    margin = re.compile(f" {{0,{column}}}")
    return [first, *(margin.sub("", line, count=1) for line in others)]


def _label(entry: Entry, dropped_on: list[str], fold: Fold) -> str:
    """The line above an entry's comments. It says where --prefer-hosts dropped the value."""
    said = f"{entry.value} on {_where(entry)}"
    if not dropped_on:
        return f"# About the old entry for {said}:"
    live_values = {str(fold.dropped[host].held.value) for host in dropped_on}
    live = live_values.pop() if len(live_values) == 1 else "other values"
    hosts = ranges.in_brief(dropped_on)
    if hosts == ranges.in_brief(entry.location):
        return f"# Dropped {said}, because hosts.yaml has {live}:"
    fate = f"dropped on {names_listed(hosts)}, because hosts.yaml has {live}"
    return f"# About the old entry for {said} ({fate}):"


def _commented(lines: list[str]) -> list[str]:
    return [f"# {line}".rstrip() for line in lines]


def _parked_entries(fold: Fold) -> list[str]:
    """The entries that --park-unknown turns into comments."""
    if not fold.parked:
        return []
    lines = ["# Parked, because hosts.yaml has no such hosts:"]
    for entry, hosts in fold.parked.items():
        value = spell_copy(entry.value.text, entry.value.spelling).flow
        location = ", ".join(spell_text(name).flow for name in ranges.in_brief(hosts))
        lines.append(f"# - {{value: {value}, location: [{location}]}}")
    return lines


def _where(entry: Entry) -> str:
    return " ".join(map(shown, entry.location))


def _rule_note(entry: Entry, words: list[str]) -> str:
    history = f"The old map had {entry.value} on {_where(entry)}."
    hosts = "each new host"
    if groups := groups_of_rule(words):
        hosts += f" of {names_listed(groups, len(groups))}"
    return printable(f"# {history} Set it on {hosts} in hosts.yaml.")
