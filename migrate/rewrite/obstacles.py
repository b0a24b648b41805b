"""What stops an edit of a host: whatever would make its effect a guess."""

import re
from collections import Counter
from functools import cached_property

from migrate.cluster import ranges
from migrate.cluster.clients import mark_kind
from migrate.cluster.hosts_file import Column, HostsFile
from migrate.cluster.value_blocks import hidden_parents
from migrate.findings import Stop
from migrate.vocabulary import plain, says_hardware, says_limit
from migrate.wording import option, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import CONDITION, conditions_in
from migrate.yamltext.nodes import Mapping, Node, resolve
from migrate.yamltext.paths import follow

_FRACTION = r"\d+\.\d+"
_WORD = r"(?i)(?![\da-f]*:[\da-f:]*\Z)[a-z][\w+=:-]*"  # and no MAC or IPv6 address
_BY_HAND = "Move its values by hand, or leave their maps alone with --skip."


class Obstacles:
    """Each method raises Stop if the record at `index` cannot be edited as asked."""

    def __init__(self, file: HostsFile) -> None:
        self._file = file
        self._roster = file.roster
        self._has_conditions = CONDITION.search(file.document.text) is not None

    def _stop(self, at: int, index: int, problem: str, remedy: str = _BY_HAND) -> Stop:
        message = f"{shown(self._roster.records[index].name)} must gain a value, but {problem}"
        return self._file.document.stop("layout", at, message, remedy)

    def before_gain(self, index: int, column: Column) -> None:
        record, block = self._roster.records[index], column.blocks[index]
        if block and block.unclear:
            raise self._stop(block.unclear[0].start, index, f"its values {block.unclear[1]}")
        document = self._file.document
        if document.has_merge_keys and (hidden := hidden_parents(resolve(record.node))):
            raise self._stop(hidden[0].start, index, "it merges fields that are not in this file")
        if self._second_defaults:
            remedy = "Join them into one, or leave the maps alone with --skip."
            problem = "the file has two sets of defaults, and it is not known which apply"
            raise self._stop(self._second_defaults.start, index, problem, remedy)
        if self._has_conditions:
            for at in conditions_in(document, record.node.start, record.node.end):
                raise self._stop(at, index, "a template's condition stands in it")

    @cached_property
    def _second_defaults(self) -> Node | None:
        defaults = self._roster.defaults
        have_values = any(self._file.heads & mappings.peek(block).keys() for block in defaults)
        return defaults[1] if len(defaults) > 1 and have_values else None

    def before_split(self, index: int) -> None:
        record = self._roster.records[index]
        remedy = "Split the range by hand, or leave the maps alone with --skip."
        silent = self._file.silent_keys | self._file.heads
        for keys, node, is_item in record.scalars():
            key = "" if any(k in silent or says_limit(k) for k in map(plain, keys)) else keys[-1]
            if ranges.RANGE.search(node.value):
                problem = "only for some of its hosts, and this field counts along with the range"
                raise self._stop(node.start, index, problem, remedy)
            has_number = key and re.search(r"\d", node.value)
            if has_number and not self._can_be_shared(key, node.value, is_item):
                problem = f"only for some of its hosts, and {shown(key)} may differ among them"
                remedy = f"If it is the same on each, use `{option('--ignore-key', key)}`. {remedy}"
                raise self._stop(node.start, index, problem, remedy)
        collection = follow(self._file.document.root, record.path)
        if type(collection) is Mapping and record.path and isinstance(record.path[-1], int):
            raise self._stop(record.name_node.start, index, "only for some of its hosts", remedy)

    def _can_be_shared(self, key: str, text: str, is_item: bool) -> bool:
        """Whether a field with a number in it is evidently no address or first position."""
        if says_hardware(plain(key)) or mark_kind(plain(key)) or re.fullmatch(_FRACTION, text):
            return True
        is_tag = re.fullmatch(_WORD, text) and (is_item or self._uses[plain(key), text] > 1)
        return bool(is_tag) or not self._file.reader.declared.keys().isdisjoint((key, text))

    @cached_property
    def _uses(self) -> Counter[tuple[str, str]]:
        fields = (record.fields.items() for record in self._roster.records)
        return Counter((key, node.value) for own in fields for key, node in own)

    def record_to_edit(self, host: str) -> int:
        """The one record to edit, though a host may stand in several collections."""
        indexes, records = self._roster.indexes[host], self._roster.records
        columns = self._file.columns.values()
        depth = min(len(records[index].path) for index in indexes)
        for chosen in (
            [i for i in indexes if any(c.blocks[i] not in (None, c.default) for c in columns)],
            [i for i in indexes if records[i].fields.keys() - {records[i].name_field}],
            [i for i in indexes if len(records[i].path) == depth],
        ):
            if len(chosen) == 1:
                return chosen[0]
            if chosen:
                break
        line = self._file.document.place(records[chosen[0]].name_node.start).line
        problem = f"it also stands on line {line}, and it is not evident which record to edit"
        remedy = "Give one of them the key for values, or name its collection with --hosts-at."
        raise self._stop(records[chosen[1]].name_node.start, chosen[1], problem, remedy)
