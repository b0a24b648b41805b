"""Giving hosts their values, each edit changing that host alone."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostRecord, HostsFile, refuse_rival_keys
from migrate.cluster.spelling import spell_name
from migrate.cluster.styles import Gain, Style
from migrate.cluster.values import Value
from migrate.findings import Finding
from migrate.plan.decision import Decision
from migrate.plan.folding import blocker
from migrate.rewrite.choosing import StyleChooser
from migrate.rewrite.entry_comments import EntryComments
from migrate.rewrite.records import SectionDraft, key_of, merging, set_field
from migrate.text.edits import Change
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.drafts import Content, Draft, Item
from migrate.yamltext.formatting import learn_formatting
from migrate.yamltext.nodes import Mapping, Node, Scalar, is_null, resolve
from migrate.yamltext.scalars import spell_text

_MODELS = 20


class HostsRewrite(NamedTuple):
    """The edit of hosts.yaml. The `given_` hosts got a copy of inherited values."""

    change: Change | None
    blockers: list[Finding]
    styles: list[str]
    style_from_option: bool
    given_defaults: list[str]
    given_profile: list[str]
    split: list[str]


def rewrite_hosts(
    file: HostsFile,
    decisions: list[Decision],
    entry_comments: dict[str, dict[int, EntryComments]],
    style: str | None,
) -> HostsRewrite:
    gains = _gains_by_host(decisions, entry_comments)
    if not gains:
        return HostsRewrite(None, [], [], False, [], [], [])
    refuse_rival_keys(file)
    rewriter = _Rewriter(file, decisions, StyleChooser(file, style))
    for host in file.records:
        rewriter.rewrite(host, gains)
    change = None
    if not rewriter.blockers:
        models = [host.record.node for host in file.records if host.block and host.block.style]
        change = rewriter.draft.change(learn_formatting(file.document, models[:_MODELS]))
    chooser = rewriter.chooser
    return HostsRewrite(
        change,
        list(rewriter.blockers.values()),
        list(chooser.used),
        chooser.from_option,
        rewriter.given_defaults,
        rewriter.given_profile,
        rewriter.split,
    )


def _gains_by_host(
    decisions: list[Decision], entry_comments: dict[str, dict[int, EntryComments]]
) -> dict[str, list[Gain]]:
    gains: dict[str, list[Gain]] = defaultdict(list)
    for decision in decisions:
        name, type = decision.resource.name, decision.resource.type
        by_entry = entry_comments.get(name)
        shared: dict[Value | None, Gain] = {}
        for host, entry in decision.fold.gains.items():
            gain = shared.get(entry.value)
            if gain is None:
                assert entry.value
                gain = shared[entry.value] = Gain(name, type, entry.value)
            if by_entry and (comments := by_entry.get(entry.offset)) and comments.host:
                above = tuple(comment.text for comment in comments.above)
                beside = "  ".join(comment.text for comment in comments.beside)
                gain = gain._replace(above=above, beside=beside)
            gains[host].append(gain)
    return dict(gains)


class _Rewriter:
    def __init__(self, file: HostsFile, decisions: list[Decision], chooser: StyleChooser) -> None:
        self.file = file
        self.document = file.document
        self.decisions = {decision.resource.name: decision for decision in decisions}
        self.chooser = chooser
        self.draft = SectionDraft(file.document, file.section)
        self.field = file.key.lower()
        self.key = spell_name(file.key, file.document.is_json)
        self.extended: set[Node] = set()
        self.blockers: dict[tuple[str, int], Finding] = {}
        self.given_defaults: list[str] = []
        self.given_profile: list[str] = []
        self.split: list[str] = []

    def rewrite(self, host: HostRecord, gains: dict[str, list[Gain]]) -> None:
        if len(host.names) == 1:
            parts = [(host.names, gains.get(host.names[0], []))]
        else:
            parts = _alike(host.names, gains)
        if len(parts) > 1:
            self.split.append(host.record.name)
            self.draft.put(host.record, self.split_up(host, parts))
        elif parts[0][1] or self.draft.changed_parents(host.record):
            self.draft.put(host.record, [Item(None, self.revised(host, *parts[0]))])

    def split_up(self, host: HostRecord, parts: list[tuple[list[str], list[Gain]]]) -> list[Item]:
        record, written = host.record, resolve(host.record.name_node)
        assert isinstance(written, Scalar)
        quote = written.style if written.style in "'\"" else ""
        items = []
        for names, gains in parts:
            for run, members in ranges.runs(names):
                name = spell_text(run, quote)
                if self.draft.body.is_mapping:
                    is_bare = is_null(record.node) and not gains
                    content = record.node if is_bare else self.revised(host, members, gains)
                    items.append(Item(name, content))
                elif record.name_field:
                    draft = self.revised(host, members, gains)
                    set_field(
                        draft, record.name_field, key_of(record.node, record.name_field), name
                    )
                    items.append(Item(None, draft))
                elif gains:
                    draft = self.revised(host, members, gains)
                    draft.added[0] = draft.added[0]._replace(value=name)
                    items.append(Item(None, draft))
                else:
                    items.append(Item(None, name))
        return items

    def revised(self, host: HostRecord, names: list[str], gains: list[Gain]) -> Draft:
        record = host.record
        draft = self.draft.open(record)
        index = (
            mappings.own_index(record.node, self.field) if type(record.node) is Mapping else None
        )
        if gains:
            block = self.block_with(host, names, gains, has_own_key=index is not None)
        elif index is None and self.draft.changed_parents(record):
            # It inherits from a host that gains, and must not gain with it.
            block = self.block_as_it_is(host)
            self.given_profile += names
        else:
            return draft
        if index is not None:
            draft.replaced[index] = block
        else:  # an inherited key is overridden only by the same spelling
            key = key_of(record.node, self.field) if self.field in record.fields else self.key
            draft.added.append(Item(key, block))
        return draft

    def block_with(
        self, host: HostRecord, names: list[str], gains: list[Gain], has_own_key: bool
    ) -> Content:
        style, appearance = self.chooser.choose(host)
        if not self.can_spell(style, names[0], gains):
            return self.key
        block, written = host.block, host.record.fields.get(self.field)
        base = block.node if block and block.values else None
        is_own = has_own_key and base is written
        if base and is_own and base.anchor:
            self.extended.add(base)
        elif base and written is None:
            self.given_defaults += names
        elif type(base) is Mapping and base.anchor and base not in self.extended:
            items = [style.item(self.document, gain, appearance) for gain in gains]
            return merging(self.document, base, items)
        elif base and not is_own:
            self.given_profile += names
        return style.extend(self.document, base, gains, appearance)

    def block_as_it_is(self, host: HostRecord) -> Content:
        if host.block:
            return host.record.fields.get(self.field) or host.block.node
        style, appearance = self.chooser.choose(host)
        return style.extend(self.document, None, [], appearance)

    def can_spell(self, style: Style, host: str, gains: list[Gain]) -> bool:
        spelled = True
        for gain in gains:
            if reason := style.why_unspellable(self.document, gain):
                decision = self.decisions[gain.resource]
                entry = decision.fold.gains[host]
                message = (
                    f"{gain.value} cannot be written on {shown(host)} as {style.name}: {reason}"
                )
                finding = blocker(
                    decision.resource, entry, "bad-value", message, "Change or remove it"
                )
                self.blockers.setdefault((gain.resource, entry.offset), finding)
                spelled = False
        return spelled


def _alike(names: list[str], gains: dict[str, list[Gain]]) -> list[tuple[list[str], list[Gain]]]:
    """Neighbours in a range that gain the same values. One host's comments suit no others."""
    parts = []
    for values, group in groupby(names, lambda name: [gain[:3] for gain in gains.get(name, ())]):
        hosts = list(group)
        shared = [Gain(*value) for value in values]
        parts.append((hosts, shared if len(hosts) > 1 else gains.get(hosts[0], [])))
    return parts
