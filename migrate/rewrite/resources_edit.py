"""Taking maps out of resources.yaml, and leaving behind the comments that stay."""

import re
from bisect import bisect_left

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry
from migrate.cluster.records import Record
from migrate.cluster.resources_file import ResourcesFile
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.rewrite.entry_comments import Arrivals, CommentsByMap, map_comments
from migrate.rewrite.file_draft import FileDraft, set_field, write_out_merge
from migrate.text.edits import Change
from migrate.vocabulary import MAP_KEY, plain
from migrate.wording import printable, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import Comment
from migrate.yamltext.drafts import Draft, DraftItem, revise
from migrate.yamltext.emitter import Emitter
from migrate.yamltext.formatting import learn_formatting
from migrate.yamltext.nodes import Alias, Node, resolve, start_of
from migrate.yamltext.removal import pair_extent
from migrate.yamltext.scalars import spell_copy, spell_text

_ANY_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_WHY_PARKED = {
    Kind.DYNAMIC: "# Parked: there is no static value to move.",
    Kind.SHARED: "# Parked: a shared pool has no per-host form.",
}


class ResourcesRewrite:
    """The edit of resources.yaml. Travelling comments are looked for in `new_hosts`."""

    def __init__(self, file: ResourcesFile, comments: CommentsByMap, new_hosts: HostsFile) -> None:
        self.file = file
        self.document = file.document
        self.entry_comments = comments
        self.arrivals = Arrivals(new_hosts)
        self.draft = FileDraft(file.document, file.records)
        self.formatting = learn_formatting(file.document, [])
        self.without_map: set[Node] = set()

    def change(self, decisions: list[Decision]) -> Change | None:
        going = {decision.resource.name: decision for decision in decisions if decision.map_goes}
        for record in self.file.records:
            if record.name in going:
                self.remove_map(record, going[record.name])
            elif self.draft.changed_parents(record):
                self.keep_map(record)
        return self.draft.change(self.formatting)

    def remove_map(self, record: Record, decision: Decision) -> None:
        mapping = resolve(record.node)
        inherits = any(self.will_give_map(parent) for parent in record.parents)
        if type(record.node) is Alias and not inherits and self.document.has_merge_keys:
            draft = self.draft.open(record)
        else:
            draft = revise(self.document, mapping)
            draft.removed = mappings.own_index(mapping, MAP_KEY)
            if inherits and mappings.merge_sources(mapping):
                maps = [name for name in mappings.pairs(mapping) if plain(name) == MAP_KEY]
                in_place = self.file.is_in_place(record)
                write_out_merge(self.document, draft, {name: [] for name in maps}, in_place)
        if decision.outcome is Outcome.PARKED:
            draft.remarks += (_WHY_PARKED[decision.kind], *self.parked(record))
        else:
            notes = [] if self.document.is_json else map(_rule_note, decision.fold.rules)
            draft.remarks += (*self.staying_comments(record), *dict.fromkeys(notes))
            if decision.fold.parked:
                parked = (_parked_entry(*each) for each in decision.fold.parked.items())
                draft.remarks += ("# Parked, as hosts.yaml has no such hosts:", *parked)
        self.without_map.add(record.node)
        self.draft.put(record, [DraftItem(None, draft)])

    def will_give_map(self, parent: Node) -> bool:
        return resolve(parent) not in self.without_map and MAP_KEY in mappings.peek(parent)

    def keep_map(self, record: Record) -> None:
        """Give a map of its own to a resource that inherits from one that loses its map."""
        draft: Draft = self.draft.open(record)
        owns = mappings.own_index(record.node, MAP_KEY)
        if MAP_KEY in record.fields and not owns:
            set_field(draft, MAP_KEY, mappings.key_of(record.node, MAP_KEY), record.fields[MAP_KEY])
        self.draft.put(record, [DraftItem(None, draft)])

    def staying_comments(self, record: Record) -> list[str]:
        """The map's own comments, then those of entries, each saying which entry it was about."""
        claimed: set[Comment] = set()
        labelled = []
        for entry_comments in self.entry_comments.get(record.name, {}).values():
            comments = [*entry_comments.above, *entry_comments.beside]
            claimed.update(comments)
            arrived = self.arrivals.claim(record.name, entry_comments)
            if texts := [comment.text for comment in comments if comment not in arrived]:
                entry = entry_comments.entry
                label = printable(f"# {entry.value} on {_where(entry)}:")
                labelled += [f"{label}  {texts[0]}"] if len(texts) == 1 else [label, *texts]
        own = [each.text for each in map_comments(self.file, record) if each not in claimed]
        return own + labelled

    def parked(self, record: Record) -> list[str]:
        """The map as comment lines: as it was typed, unless that leans on text elsewhere."""
        index, document = self.file.own_map_index(record), self.document
        if index:
            start, end = pair_extent(document, record.node, index)
            text = document.text[start:end]
            first, last = (bisect_left(document.aliases, at, key=start_of) for at in (start, end))
            if first == last:
                margin = re.compile(f" {{0,{document.column(start)}}}")
                head, *rest = _ANY_BREAK.split(text)
                return _commented([head, *(margin.sub("", line, count=1) for line in rest)])
        emitter = Emitter(document, self.formatting, None)
        emitter.offset = record.name_node.start
        pair = DraftItem(mappings.key_of(record.node, MAP_KEY), record.fields[MAP_KEY])
        text = emitter.block([pair], 0)
        comments = [comment.text for comment in map_comments(self.file, record)]
        return comments + _commented(_ANY_BREAK.split(text)[1:])


def _commented(lines: list[str]) -> list[str]:
    return [f"# {line}".rstrip() for line in lines]


def _parked_entry(entry: Entry, hosts: list[str]) -> str:
    value = spell_copy(entry.value.text, entry.value.spelling).flow
    location = ", ".join(spell_text(name).flow for name in ranges.in_brief(hosts))
    return f"# - {{value: {value}, location: [{location}]}}"


def _where(entry: Entry) -> str:
    return " ".join(map(shown, entry.location))


def _rule_note(entry: Entry) -> str:
    note = f"# Was {entry.value} for {_where(entry)}: give each new host its value in hosts.yaml."
    return printable(note)
