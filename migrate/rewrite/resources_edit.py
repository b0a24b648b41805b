"""Taking maps out of resources.yaml. Comment lines remain where a map stood:

    - name: scratch
      # see the asset list
      # 900 on default:  # bought in 2024
      # The old map had 900 on default. Set it on each new host in hosts.yaml.

The first is the map's own comment, the second could not follow its value, and the third is a note
for whoever adds a host.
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
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.rewrite.entry_comments import CommentsByMap, MovedComments, map_comments
from migrate.rewrite.file_draft import FileDraft, set_field, write_out_merge
from migrate.text.edits import Change
from migrate.vocabulary import MAP_KEY, plain
from migrate.wording import names_listed, printable, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import Comment
from migrate.yamltext.drafts import Draft, DraftItem, revise
from migrate.yamltext.emitter import Emitter
from migrate.yamltext.formatting import learn_formatting
from migrate.yamltext.nodes import Alias, Node, resolve, start_of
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
        going = {decision.resource.name: decision for decision in decisions if decision.map_goes}
        for record in self._file.records:
            if record.name in going:
                draft = self._draft_without_map(record)
                draft.remarks += tuple(self._remarks(record, going[record.name]))
                self._without_map.add(record.node)
                self._draft.replace(record, draft)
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

    def _remarks(self, record: Record, decision: Decision) -> list[str]:
        """The comment lines that take the map's place."""
        if decision.outcome is Outcome.PARKED:
            return [_WHY_PARKED[decision.kind], *self._parked_map(record)]
        remarks = self._staying_comments(record, decision.fold)
        if not self._document.is_json:
            remarks += dict.fromkeys(map(_rule_note, decision.fold.rules))  # each note once
        return remarks + _parked_entries(decision.fold)

    def _staying_comments(self, record: Record, fold: Fold) -> list[str]:
        """The map's own comments, then those of entries, each saying which entry it was about."""
        of_entries: set[Comment] = set()
        labelled = []
        dropped = grouped((each.entry.offset, host) for host, each in fold.dropped.items())
        for own in self._comments.get(record.name, {}).values():
            comments = own.above + own.beside
            of_entries.update(comments)
            arrived = self._moved_comments.claim(record.name, own)
            staying = [comment.text for comment in comments if comment not in arrived]
            if staying:
                label = _label(own.entry, dropped.get(own.entry.offset, []), fold)
                labelled += [printable(label), *staying]
        every = map_comments(self._file, record)
        return [comment.text for comment in every if comment not in of_entries] + labelled

    def _parked_map(self, record: Record) -> list[str]:
        """The map as comment lines: as it was typed, unless it depends on an anchor elsewhere."""
        index = self._file.own_map_index(record)
        if index:
            start, end = pair_extent(self._document, record.node, index)
            if not self._has_alias_between(start, end):
                return _commented(self._dedented_lines(start, end))

        emitter = Emitter(self._document, self._formatting, None)
        emitter.offset = record.name_node.start
        pair = DraftItem(mappings.key_of(record.node, MAP_KEY), record.fields[MAP_KEY])
        text = emitter.block([pair], 0).removeprefix("\n")
        comments = [comment.text for comment in map_comments(self._file, record)]
        return comments + _commented(re.split(_LINE_BREAK, text))

    def _has_alias_between(self, start: int, end: int) -> bool:
        aliases = self._document.aliases
        return bisect_left(aliases, start, key=start_of) < bisect_left(aliases, end, key=start_of)

    def _dedented_lines(self, start: int, end: int) -> list[str]:
        """These lines, moved left by as much as the first one is indented."""
        first, *others = re.split(_LINE_BREAK, self._document.text[start:end])
        margin = re.compile(f" {{0,{self._document.column(start)}}}")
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


def _rule_note(entry: Entry) -> str:
    history = f"The old map had {entry.value} on {_where(entry)}."
    return printable(f"# {history} Set it on each new host in hosts.yaml.")
