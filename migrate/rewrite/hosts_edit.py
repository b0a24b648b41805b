"""Giving hosts their values, each edit changing that host alone."""

from collections.abc import Iterator
from itertools import groupby, islice

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile, Key
from migrate.cluster.styles import Gain, Style
from migrate.findings import Finding, Stop
from migrate.plan.decision import Decision
from migrate.rewrite.entry_comments import CommentsByMap
from migrate.rewrite.file_draft import FileDraft, merging, set_field
from migrate.rewrite.gains import StyleChooser, gains_by_host
from migrate.rewrite.obstacles import Obstacles
from migrate.rewrite.quoting import learn_quotes
from migrate.text.edits import Change
from migrate.vocabulary import BOOLEAN
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.drafts import Content, Draft, DraftItem, Form, revise
from migrate.yamltext.formatting import learn_formatting
from migrate.yamltext.nodes import Mapping, Node, Scalar, resolve
from migrate.yamltext.paths import Keys
from migrate.yamltext.scalars import spell_text

_MODELS = 20


class HostsRewrite:
    """The edit of hosts.yaml, after `make`. The `given_` hosts got inherited values.

    `styles` has the names of the styles that were written, by the type of resource.
    """

    def __init__(self, file: HostsFile, decisions: list[Decision]) -> None:
        self.change: Change | None = None
        self.blockers: dict[object, Finding] = {}
        self.styles: dict[str, list[str]] = {}
        self.given_defaults: list[str] = []
        self.given_profile: list[str] = []
        self.split: list[str] = []
        self.file = file
        self.roster = file.roster
        self.document = file.document
        self.decisions = decisions
        self.keys = file.layout.keys
        self.choosers = {type: StyleChooser(file.document, key) for type, key in self.keys.items()}
        self.columns = {type: file.column_for(type) for type in self.keys}
        self.quotes = learn_quotes(file)
        self.obstacles = Obstacles(file)
        self.draft = FileDraft(file.document, file.roster.records)
        self.extended: set[Node] = set()
        self.types_set: dict[Node, set[str]] = {}

    def make(self, comments: CommentsByMap) -> None:
        gains, records = (
            gains_by_host(self.file, self.decisions, comments, self.quotes),
            self.roster.records,
        )
        for index in range(len(records)) if gains else ():
            self.rewrite(index, gains)
        if gains and not self.blockers:
            blocks = zip(records, *(c.blocks for c in self.file.columns.values()), strict=True)
            models = (record.node for record, *own in blocks if any(b and b.style for b in own))
            formatting = learn_formatting(self.document, list(islice(models, _MODELS)))
            self.change = self.draft.change(formatting)
        self.styles = {type: list(each.used) for type, each in self.choosers.items() if each.used}
        del self.draft  # the parse that proves the edit can use its memory

    def rewrite(self, index: int, gains: dict[str, list[Gain]]) -> None:
        record, names = self.roster.records[index], self.roster.names[index]
        try:
            if self.roster.repeated:
                edited = self.obstacles.record_to_edit
                gains = {n: gains[n] for n in names if n in gains and edited(n) == index}
            parts = _alike(names, gains) if len(names) > 1 else [(names, gains.get(names[0], []))]
            if len(parts) > 1:
                self.obstacles.before_split(index)
                self.split.append(record.name)
                self.draft.put(record, list(self.split_up(index, parts)))
            elif parts[0][1] or self.draft.changed_parents(record):
                self.draft.put(record, [DraftItem(None, self.revised(index, *parts[0]))])
        except Stop as stop:
            if stop.findings[0].code != "layout":
                raise
            self.blockers.setdefault(stop.findings[0].place, stop.findings[0])

    def split_up(
        self, index: int, parts: list[tuple[list[str], list[Gain]]]
    ) -> Iterator[DraftItem]:
        record = self.roster.records[index]
        written = resolve(record.name_node)
        is_by_name = self.draft.collection(record.path).is_mapping
        is_bare = record.node.is_null() if is_by_name else not record.name_field
        for names, gains in parts:
            for run, members in ranges.runs(names):
                quote = written.style if written.style in "'\"" else ""
                name = spell_text(ranges.spelled_like(run, record.name), quote, self.quotes.needed)
                if is_bare and not gains:
                    yield DraftItem(name, record.node) if is_by_name else DraftItem(None, name)
                    continue
                draft = self.revised(index, members, gains)
                if field := record.name_field:
                    set_field(draft, field, mappings.key_of(record.node, field), name)
                elif not is_by_name:
                    draft.added[0] = draft.added[0]._replace(value=name)
                yield DraftItem(name if is_by_name else None, draft)

    def revised(self, index: int, names: list[str], gains: list[Gain]) -> Draft:
        """The record with its gains, and shielded from those of the hosts that it merges."""
        record = self.roster.records[index]
        drafts: dict[Keys, Draft] = {(): self.draft.open(record)}
        types = set()
        for type, own in self.by_key(gains):
            types.add(type)
            self.obstacles.before_gain(index, self.columns[type])
            if not self.keys[type].path:
                style, appearance = self.choosers[type].choose(record, None)
                drafts[()].added += style.items(own, appearance)
            else:
                self.place(index, drafts, type, self.block_with(index, names, type, own))
        for parent in self.draft.changed_parents(record):
            for type in sorted(self.types_set.get(parent.target, ())):
                if self.shield(index, drafts, type, {self.columns[t].path[:1] for t in types}):
                    types.add(type)
                    self.given_profile += names
        if record.node.anchor:
            self.types_set.setdefault(record.node, set()).update(types)
        return drafts[()]

    def by_key(self, gains: list[Gain]) -> Iterator[tuple[str, list[Gain]]]:
        """The gains for each key, under the type whose style they take."""
        for path in self.file.columns:
            is_all = len(self.file.columns) == 1
            own = gains if is_all else [g for g in gains if self.columns[g.type].path == path]
            for gain in own:
                # A Boolean needs no style beside bare names, so it does not choose for the others.
                if gain.type != BOOLEAN or gain is own[-1]:
                    yield gain.type, own
                    break

    def place(self, index: int, drafts: dict[Keys, Draft], type: str, block: Content) -> None:
        """Set the block under its key, opening each mapping on the way."""
        record, key, path = self.roster.records[index], self.keys[type], self.columns[type].path
        node, fields = record.node, record.fields
        for depth, field in enumerate(path):
            # An inherited key is overridden only by the same spelling.
            name = mappings.key_of(node, field) if field in fields else self.name(key, depth)
            parent, inside = drafts[path[:depth]], path[: depth + 1]
            if inside == path:
                set_field(parent, field, name, block)
                return
            inherited = fields.get(field) or (
                None if depth else self.roster.default_fields.get(field)
            )
            node = resolve(inherited or node)
            fields = mappings.peek(node) if inherited else {}
            if inside not in drafts:
                form = Form.BLOCK if parent.form is Form.BLOCK else Form.FLOW
                drafts[inside] = Draft(True, form, [])
                if inherited and isinstance(node, Mapping):
                    drafts[inside] = revise(self.document, node)
                set_field(parent, field, name, drafts[inside])

    def name(self, key: Key, depth: int) -> Content:
        return self.quotes.spell_key(key.path[depth])

    def shield(
        self, index: int, drafts: dict[Keys, Draft], type: str, set_already: set[Keys]
    ) -> bool:
        """Give a host its own copy of what it inherits from one that gains, unless it has one."""
        record, column = self.roster.records[index], self.columns[type]
        if not column.path:
            message = f"{shown(record.name)} merges a host that gains, and would gain with it"
            remedy = "Move the shared fields to a template, or use --skip."
            raise self.document.stop("layout", record.name_node.start, message, remedy)
        head = column.path[0]
        if (head,) in set_already or mappings.own_index(record.node, head):
            return False
        if head in record.fields:
            drafts[()].added.append(
                DraftItem(mappings.key_of(record.node, head), record.fields[head])
            )
        elif head in self.roster.default_fields:
            inherited = self.roster.default_fields[head]
            drafts[()].added.append(DraftItem(self.name(self.keys[type], 0), inherited))
        else:
            style, appearance = self.choosers[type].choose(record, None)
            self.place(index, drafts, type, style.extend(self.document, None, [], appearance))
        return True

    def block_with(self, index: int, names: list[str], type: str, gains: list[Gain]) -> Content:
        record, column = self.roster.records[index], self.columns[type]
        block = column.blocks[index]
        style, appearance = self.choosers[type].choose(record, block)
        for gain in gains if style.has_records else ():
            self.choosers[gain.type].choose(record, block)  # each type has fields of its own
        base = block.node if block and block.values else None
        if style.has_tokens and not self.can_spell(style, names[0], gains):
            return record.node
        if style.has_tokens:
            appearance = appearance._replace(needed_quote=self.quotes.needed)
        if style.shape is Scalar:
            appearance = self.choosers[type].with_separator(record, appearance, block, len(gains))
        can_merge = isinstance(base, Mapping) and self.document.has_merge_keys
        if base and mappings.own_at(record.node, column.path) is base:
            if base.anchor:
                self.extended.add(base)
        elif base and block is column.default:
            self.given_defaults += names
        elif base and base.anchor and can_merge and base not in self.extended:
            return merging(self.document, base, style.items(gains, appearance))
        elif base:
            self.given_profile += names
        return style.extend(self.document, base, gains, appearance)

    def can_spell(self, style: Style, host: str, gains: list[Gain]) -> bool:
        reasons = {gain.resource: why for gain in gains if (why := style.why_unspellable(gain))}
        for resource, *_, fold, _ in self.decisions if reasons else ():
            if resource.name in reasons and (entry := fold.gains.get(host)):
                where = f"on {shown(host)} as {style.name}"
                message = f"{entry.value} cannot be written {where}: {reasons[resource.name]}"
                finding = resource.blocker("bad-value", entry, message, "Change or remove it")
                self.blockers.setdefault((resource.name, entry.offset), finding)
        return not reasons


def _alike(names: list[str], gains: dict[str, list[Gain]]) -> list[tuple[list[str], list[Gain]]]:
    """Neighbours in a range that gain the same values. One host's comments suit no others."""
    parts = []
    for _, group in groupby(names, lambda name: [gain[:3] for gain in gains.get(name, ())]):
        hosts = list(group)
        own = gains.get(hosts[0], [])
        if len(hosts) > 1:
            own = [gain._replace(pair=DraftItem(*gain.pair[:2])) for gain in own]
        parts.append((hosts, own))
    return parts
