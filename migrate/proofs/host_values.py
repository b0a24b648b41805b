"""The core of the meaning proof: each host keeps its values, and gains exactly the planned ones."""

from collections import defaultdict
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Resource
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import TokenValue, Value, equal, is_number, is_size, read_value
from migrate.plan.decision import Decision
from migrate.proofs.failure import proof_failure
from migrate.vocabulary import BOOLEAN, STRING
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.equality import Comparison, same_reading
from migrate.yamltext.nodes import Mapping, Node, Scalar, Sequence
from migrate.yamltext.paths import Keys
from migrate.yamltext.scalars import may_be_typed

# What one host is to gain. These are bare pairs because there is one for every entry of every map.
_Gains = list[tuple[Resource, Value]]


class HostRecords(NamedTuple):
    """Three lists, each with one item for every host.

    A host's two indexes differ once an edit has split a range such as `node[01-16]`.
    """

    names: list[str]
    old_indexes: list[int]  # of the host's record in the old file
    new_indexes: list[int]  # of its record in the new file


def prove_values(
    old: HostsFile, new: HostsFile, path: Keys, hosts: HostRecords, decisions: list[Decision]
) -> None:
    """Stop unless what each host has under this key is what it had, plus its planned values."""
    planned = _planned_gains(old, path, decisions)
    old_blocks = old.columns[path].blocks
    new_blocks = new.columns[path].blocks
    comparison = Comparison()
    check = _GainCheck(new)
    last_compared = None
    each_host = zip(hosts.names, hosts.old_indexes, hosts.new_indexes, strict=True)
    for name, old_index, new_index in each_host:
        before = old_blocks[old_index]
        after = new_blocks[new_index]
        offset = old.roster.records[old_index].node.start
        if (old_index, new_index) != last_compared:  # the hosts of a range are compared once
            last_compared = old_index, new_index
            if not _keeps_values(before, after, comparison):
                raise proof_failure(old.document, offset, f"{shown(name)} would lose a value")
        # If a host has several records, one of them gains and the others stay as they are.
        if name in old.roster.repeated and check.gains_exactly(before, after, []):
            continue
        if not check.gains_exactly(before, after, planned.pop(name, [])):
            problem = f"{shown(name)} would not gain exactly the planned values"
            raise proof_failure(old.document, offset, problem)
    if planned:
        forgotten = next(iter(planned))
        raise proof_failure(old.document, 0, f"{shown(forgotten)} would gain nothing")


def _planned_gains(file: HostsFile, path: Keys, decisions: list[Decision]) -> dict[str, _Gains]:
    """By host, the values that are planned for this key."""
    planned: dict[str, _Gains] = defaultdict(list)
    for decision in decisions:
        resource = decision.resource
        if file.column_for(resource.type).path == path:
            for host, entry in decision.fold.gains.items():
                planned[host].append((resource, entry.value))
    return planned


def _keeps_values(old: ValueBlock | None, new: ValueBlock | None, comparison: Comparison) -> bool:
    """Whether the new block of values has everything that the old one had."""
    if old and old.unclear:  # we could not read it, so it must not change at all
        return new is not None and comparison.same_nodes(old.node, new.node)
    if not old or not old.values:
        return new is None or not new.unclear
    if new is None:
        return False
    # Asking for `shape` is slow, so the usual case of two nodes of one class is settled first.
    if type(old.node) is not type(new.node) and old.shape is not new.shape:
        return False

    # Items such as `{name: mem, value: 4, unit: GB}` are compared whole, or `unit` could be lost.
    if type(old.node) is Sequence:
        old_items = old.node.children
        return comparison.same_lists(old_items, new.node.children[: len(old_items)])
    if old.style and old.style.has_records and type(old.node) is Mapping:
        return comparison.keeps_fields(mappings.peek(old.node), mappings.peek(new.node))
    return comparison.keeps_fields(old.values, new.values)


class _GainCheck:
    """Checks the values that hosts gain in the new file."""

    def __init__(self, file: HostsFile) -> None:
        self._file = file
        # Thousands of hosts gain the same few values, so each verdict is kept.
        self._verdicts: dict[tuple[Node | str, Value, str], bool] = {}

    def gains_exactly(self, old: ValueBlock | None, new: ValueBlock | None, gains: _Gains) -> bool:
        """Whether the new block has these values, and no other name that the old one lacks."""
        old_values = old.values if old else {}
        if new is None:
            return not old_values and not gains
        for resource, value in gains:
            node = new.values.get(resource.name)
            if node is None or resource.name in old_values:
                return False
            # A node of the class Scalar is one unquoted word, so its text says all about it.
            spelling = node.value if type(node) is Scalar else node
            question = spelling, value, resource.type
            verdict = self._verdicts.get(question)
            if verdict is None:
                verdict = self._has_value(node, value, resource.type)
                self._verdicts[question] = verdict
            if not verdict:
                return False
        return len(new.values) == len(old_values) + len(gains)

    def _has_value(self, node: Node, planned: Value, type: str) -> bool:
        """Whether the node holds this value, and every loader reads it as the resource's type."""
        written = read_value(self._file.document, node)
        if not written.single or not equal(written, planned, type):
            return False
        if isinstance(node, TokenValue):
            return True  # No loader looks inside a token, so even `os=null` is text.
        if node.is_null():
            return False
        if type == BOOLEAN:
            return True
        if type == STRING or is_size(planned, type):
            # Text such as 12.10 needs quotes, or a loader would make it the number 12.1.
            return not (written.plain and may_be_typed(written.text))
        if is_number(planned, type):
            numbers_are_quoted = bool(self._file.layout.keys[type].conventions.number_quote)
            return written.plain != numbers_are_quoted
        # The resource has no type, so the value must read as it did in resources.yaml.
        if planned.tag or written.respelled:
            return True
        return same_reading(planned.text, written.plain, planned.plain)
