"""Giving hosts their values, so that each edit changes that host alone.

Most hosts only get a line under their key. Three kinds of host need more:

    resources: *common   The block is shared, so the host gets a copy of it with the new value.
    <<: *node01          If node01 gains, this host gets a copy of node01's old values.
    name: node[01-04]    If only node02 gains, it becomes node01, node02 and node[03-04].
"""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile, ValueColumn
from migrate.cluster.records import Record
from migrate.cluster.styles import Appearance, Gain, Style, ValueBlock
from migrate.findings import Finding, Stop, attempt
from migrate.plan.decision import Decision
from migrate.rewrite.entry_comments import CommentsByMap
from migrate.rewrite.file_draft import FileDraft, RecordDraft, merging, set_field
from migrate.rewrite.gains import StyleChooser, gains_by_host
from migrate.rewrite.obstacles import Obstacles
from migrate.rewrite.quoting import learn_quotes
from migrate.text.edits import Change
from migrate.vocabulary import BOOLEAN
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.drafts import Content, DraftItem
from migrate.yamltext.formatting import learn_formatting
from migrate.yamltext.nodes import Mapping, Node, Scalar, resolve
from migrate.yamltext.scalars import spell_text

# How many hosts with values are studied for their indentation and spacing.
_MODEL_COUNT = 20


class HostsRewrite(NamedTuple):
    """The edit of hosts.yaml, and what the summary tells about it."""

    change: Change | None  # None if no host gains a value, or if there are blockers
    blockers: Sequence[Finding]
    styles: dict[str, list[str]]  # the names of the styles written, by the type of resource
    given_defaults: Sequence[str] = ()  # hosts that got a copy of the default values
    given_profile: Sequence[str] = ()  # hosts that got a copy of other inherited values
    split: Sequence[str] = ()  # ranges whose hosts gain different values


def rewrite_hosts(
    file: HostsFile, decisions: list[Decision], comments: CommentsByMap
) -> HostsRewrite:
    if not any(decision.fold.gains for decision in decisions):
        return HostsRewrite(None, (), {})
    editor = _HostsEditor(file, decisions)
    change, stops = attempt(editor.make_change, comments)
    return HostsRewrite(
        change=change,
        blockers=[*stops, *editor.blockers.values()],
        styles={} if stops else editor.styles_written(),
        given_defaults=editor.given_defaults,
        given_profile=editor.given_profile,
        split=editor.split,
    )


class _Part(NamedTuple):
    """Hosts that stand next to each other in one record, and that gain the same values."""

    hosts: list[str]
    gains: list[Gain]


class _HostsEditor:
    """Drafts each record in turn. An `index` is a record's position in the roster."""

    def __init__(self, file: HostsFile, decisions: list[Decision]) -> None:
        self._file = file
        self._roster = file.roster
        self._document = file.document
        self._decisions = decisions
        self._quotes = learn_quotes(file)
        self._obstacles = Obstacles(file)
        self._draft = FileDraft(file.document, file.roster.records)
        # These three are by the type of resource.
        self._keys = file.layout.keys
        self._columns = {type: file.column_for(type) for type in self._keys}
        self._choosers = {type: StyleChooser(file.document, k) for type, k in self._keys.items()}

        self._extended_anchors: set[Node] = set()  # anchored blocks that gained in place
        self._changed_types: dict[Node, set[str]] = {}  # of each anchored record
        self.blockers: dict[object, Finding] = {}  # by their cause, so that each is told once
        self.given_defaults: list[str] = []
        self.given_profile: list[str] = []
        self.split: list[str] = []

    def make_change(self, comments: CommentsByMap) -> Change | None:
        gains = gains_by_host(self._file, self._decisions, comments, self._quotes)
        for index in range(len(self._roster.records)):
            try:
                self._edit_record(index, gains)
            except Stop as stop:
                # An obstacle concerns one host, so go on and find the others in the same run.
                finding = stop.findings[0]
                if finding.code != "layout":
                    raise
                self.blockers.setdefault(finding.place, finding)
        if self.blockers:
            return None
        return self._draft.change(learn_formatting(self._document, self._model_records()))

    def styles_written(self) -> dict[str, list[str]]:
        choosers = self._choosers.items()
        return {type: list(chooser.used) for type, chooser in choosers if chooser.used}

    def _model_records(self) -> list[Node]:
        """The first hosts whose values show a style."""
        records = enumerate(self._roster.records)
        models = (record.node for index, record in records if self._shows_style(index))
        return list(islice(models, _MODEL_COUNT))

    def _shows_style(self, index: int) -> bool:
        blocks = [column.blocks[index] for column in self._file.columns.values()]
        return any(block and block.style for block in blocks)

    def _edit_record(self, index: int, gains: dict[str, list[Gain]]) -> None:
        record = self._roster.records[index]
        hosts = self._roster.names[index]
        if self._roster.repeated:
            gains = self._gains_in_record(index, gains)
        if len(hosts) == 1:
            own = gains.get(hosts[0], [])
        else:
            parts = _parts_of_range(hosts, gains)
            if len(parts) > 1:
                self._split(index, parts)
                return
            own = parts[0].gains
        if own or self._draft.changed_parents(record):
            self._draft.replace(record, self._revised(index, hosts, own).draft)

    def _gains_in_record(self, index: int, gains: dict[str, list[Gain]]) -> dict[str, list[Gain]]:
        """A host may have a record in each of its groups. Only one of them takes its gains."""
        own = {}
        for host in self._roster.names[index]:
            if host in gains and self._obstacles.record_to_edit(host) == index:
                own[host] = gains[host]
        return own

    # Ranges

    def _split(self, index: int, parts: list[_Part]) -> None:
        record = self._roster.records[index]
        self._obstacles.check_split(index)
        self.split.append(record.name)
        pieces = []
        for part in parts:
            for run in ranges.runs(part.hosts):
                pieces.append(self._piece_of_range(index, run, part.gains))
        self._draft.replace_by_several(record, pieces)

    def _piece_of_range(self, index: int, run: ranges.Run, gains: list[Gain]) -> DraftItem:
        """A copy of the range's record for some of its hosts, with their gains."""
        record = self._roster.records[index]
        old_name = resolve(record.name_node)
        quote = "" if old_name.is_block_text() else old_name.style
        name = spell_text(ranges.spelled_like(run.text, record.name), quote, self._quotes.needed)

        if self._draft.collection(record.path).is_mapping:  # the name is the record's key
            if record.node.is_null() and not gains:
                return DraftItem(name, record.node)
            return DraftItem(name, self._revised(index, run.hosts, gains).draft)

        if not record.name_field and not gains:  # a bare name in a list stays bare
            return DraftItem(None, name)
        draft = self._revised(index, run.hosts, gains).draft
        if record.name_field:
            name_key = mappings.key_of(record.node, record.name_field)
            set_field(draft, record.name_field, name_key, name)
        else:  # the bare name has just become the first field of a mapping
            draft.added[0] = draft.added[0]._replace(value=name)
        return DraftItem(None, draft)

    # One record

    def _revised(self, index: int, hosts: list[str], gains: list[Gain]) -> RecordDraft:
        """The record with its own gains, and without those of any host that it merges."""
        record = self._roster.records[index]
        revised = RecordDraft(self._draft, record, self._roster.default_fields, self._quotes)
        changed_types = set()
        for type, own in self._by_key(gains).items():
            self._add_values(index, revised, hosts, type, own)
            changed_types.add(type)
        for parent in self._draft.changed_parents(record):
            for type in sorted(self._changed_types.get(parent.target, ())):
                if self._inherits_key(record, type, changed_types):
                    self._keep_old_values(revised, type)
                    changed_types.add(type)
                    self.given_profile += hosts
        if record.node.anchor:
            self._changed_types.setdefault(record.node, set()).update(changed_types)
        return revised

    def _by_key(self, gains: list[Gain]) -> dict[str, list[Gain]]:
        """The gains that share a key, each list under the type that chooses its style."""
        if gains and len(self._file.columns) == 1:
            return {_leading_type(gains): gains}
        by_type = {}
        for path in self._file.columns:
            own = [gain for gain in gains if self._columns[gain.type].path == path]
            if own:
                by_type[_leading_type(own)] = own
        return by_type

    def _add_values(
        self, index: int, revised: RecordDraft, hosts: list[str], type: str, gains: list[Gain]
    ) -> None:
        record = revised.record
        column = self._columns[type]
        chooser = self._choosers[type]
        block = column.blocks[index]
        self._obstacles.check_gain(index, block)
        if not column.path:  # the values are fields of the record itself
            style, appearance = chooser.choose(record, None)
            revised.draft.added += style.items(gains, appearance)
            return

        style, appearance = chooser.choose(record, block)
        if style.has_records:
            for gain in gains:
                self._choosers[gain.type].choose(record, block)  # stops if it lacks its fields
        if style.has_tokens:
            if not self._can_spell(style, hosts[0], gains):
                return
            appearance = self._with_files_quote(appearance)
        if style.shape is Scalar:
            appearance = self._string_appearance(index, type, gains, appearance)

        content: Content
        if block is None or not block.values:
            content = style.extend(self._document, None, gains, appearance)
        elif self._can_merge(record, column, block):
            content = merging(self._document, block.node, style.items(gains, appearance))
        else:
            content = style.extend(self._document, block.node, gains, appearance)
            self._note_extension(record, column, block, hosts)
        revised.set_block(self._keys[type].path, column.path, content)

    def _string_appearance(
        self, index: int, type: str, gains: list[Gain], appearance: Appearance
    ) -> Appearance:
        """The appearance with the separator for this record's string of tokens."""
        record = self._roster.records[index]
        block = self._columns[type].blocks[index]
        appearance = self._choosers[type].with_separator(record, appearance, block, len(gains))
        if block and block.values:
            self._obstacles.check_tokens(index, block, gains, appearance)
        return appearance

    def _with_files_quote(self, appearance: Appearance) -> Appearance:
        if appearance.needed_quote == self._quotes.needed:
            return appearance
        return appearance._replace(needed_quote=self._quotes.needed)

    def _can_merge(self, record: Record, column: ValueColumn, block: ValueBlock) -> bool:
        """Whether `<<: *anchor` can stand for a copy. No `<<` enters a file that has none."""
        node = block.node
        if not (node.anchor and isinstance(node, Mapping) and self._document.has_merge_keys):
            return False
        if block is column.default or node in self._extended_anchors:
            return False
        return mappings.own_at(record.node, column.path) is not node

    def _note_extension(
        self, record: Record, column: ValueColumn, block: ValueBlock, hosts: list[str]
    ) -> None:
        """Record which anchored blocks grow, and which hosts get a copy of inherited values."""
        if mappings.own_at(record.node, column.path) is block.node:
            if block.node.anchor:
                self._extended_anchors.add(block.node)
        elif block is column.default:
            self.given_defaults += hosts
        else:
            self.given_profile += hosts

    def _can_spell(self, style: Style, host: str, gains: list[Gain]) -> bool:
        """Whether tokens can hold these values. Each one that they cannot becomes a blocker."""
        reasons = {}
        for gain in gains:
            if reason := style.why_unspellable(gain):
                reasons[gain.resource] = reason
        if not reasons:
            return True
        for decision in self._decisions:
            resource = decision.resource
            entry = decision.fold.gains.get(host)
            if entry and resource.name in reasons:
                message = (
                    f"{entry.value} cannot be written on {shown(host)} as {style.name}: "
                    f"{reasons[resource.name]}"
                )
                finding = resource.blocker("bad-value", entry, message, "Change or remove it")
                self.blockers.setdefault((resource.name, entry.offset), finding)
        return False

    # Hosts that merge a host which gains

    def _inherits_key(self, record: Record, type: str, changed_types: set[str]) -> bool:
        """Whether the record gets this type's key through `<<`, having none of its own."""
        path = self._columns[type].path
        if not path:
            message = (
                f"{shown(record.name)} merges a host that gains a value, "
                "and so would get that value too"
            )
            remedy = (
                "Move the fields that they share to a template which both merge, "
                "or leave the map alone with --skip."
            )
            raise self._document.stop("layout", record.name_node.start, message, remedy)
        if mappings.own_index(record.node, path[0]):
            return False
        return all(self._columns[changed].path[:1] != path[:1] for changed in changed_types)

    def _keep_old_values(self, revised: RecordDraft, type: str) -> None:
        """Give the record a key of its own, with the values that it has today."""
        record = revised.record
        path = self._columns[type].path
        head = path[0]
        defaults = self._roster.default_fields
        if head in record.fields:
            key = mappings.key_of(record.node, head)
            revised.draft.added.append(DraftItem(key, record.fields[head]))
        elif head in defaults:
            name = self._quotes.spell_key(self._keys[type].path[0])
            revised.draft.added.append(DraftItem(name, defaults[head]))
        else:
            style, appearance = self._choosers[type].choose(record, None)
            empty = style.extend(self._document, None, [], self._with_files_quote(appearance))
            revised.set_block(self._keys[type].path, path, empty)


def _leading_type(gains: list[Gain]) -> str:
    """The type whose style is used for all of these gains: the first that is not Boolean.

    A Boolean can be written as a bare name, so its style may have no place for other values.
    """
    for gain in gains:
        if gain.type != BOOLEAN:
            return gain.type
    return BOOLEAN


def _parts_of_range(hosts: list[str], gains: dict[str, list[Gain]]) -> list[_Part]:
    def values_of(host: str) -> list[object]:
        return [(gain.resource, gain.value) for gain in gains.get(host, ())]

    parts = []
    for _, group in groupby(hosts, values_of):
        neighbours = list(group)
        shared = gains.get(neighbours[0], [])
        if len(neighbours) > 1:  # the first host's comments are not about the others
            shared = [_without_comments(gain) for gain in shared]
        parts.append(_Part(neighbours, shared))
    return parts


def _without_comments(gain: Gain) -> Gain:
    return gain._replace(pair=DraftItem(gain.pair.key, gain.pair.value))
