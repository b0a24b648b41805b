"""What stops the edit of a host: anything that would leave the edit's effect to a guess."""

import re
from collections import Counter
from functools import cached_property

from migrate.cluster import ranges
from migrate.cluster.clients import mark_kind
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.styles import ONE_STRING, Appearance, Gain, ValueBlock
from migrate.cluster.tokens import can_take_tokens
from migrate.cluster.value_blocks import hidden_parents
from migrate.findings import Stop
from migrate.vocabulary import plain, says_hardware, says_limit
from migrate.wording import option, shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import CONDITION, conditions_in
from migrate.yamltext.nodes import Mapping, Node, resolve
from migrate.yamltext.paths import follow

_FRACTION = r"\d+\.\d+"
# A word such as `rhel9` or `gpu:4`, but no MAC or IPv6 address.
_WORD = r"(?i)(?![\da-f]*:[\da-f:]*\Z)[a-z][\w+=:-]*"
_ADD_BY_HAND = "Give this host its values by hand and run again, or use --skip for their maps."
_SPLIT_BY_HAND = "Split the range by hand, or leave the maps alone with --skip."
_FOR_SOME_HOSTS = "only for some of its hosts"


class Obstacles:
    """Each check raises Stop if the record at `index` in the roster cannot be edited as asked."""

    def __init__(self, file: HostsFile) -> None:
        self._file = file
        self._roster = file.roster
        self._document = file.document
        self._has_conditions = CONDITION.search(file.document.text) is not None
        self._second_defaults = _second_defaults(file)

    def _stop(self, offset: int, index: int, problem: str, remedy: str = _ADD_BY_HAND) -> Stop:
        message = f"{shown(self._roster.records[index].name)} must gain a value, but {problem}"
        return self._document.stop("layout", offset, message, remedy)

    def check_gain(self, index: int, block: ValueBlock | None) -> None:
        """Stop unless all the values that the record has today are known."""
        node = self._roster.records[index].node
        if block and block.unclear:
            raise self._stop(block.unclear.node.start, index, f"its values {block.unclear.reason}")
        if self._document.has_merge_keys and (hidden := hidden_parents(resolve(node))):
            raise self._stop(hidden[0].start, index, "it merges fields that are not in this file")
        if self._second_defaults:
            problem = "the file has two sets of defaults, and does not show which of them apply"
            remedy = "Join them into one, or leave the maps alone with --skip."
            raise self._stop(self._second_defaults.start, index, problem, remedy)
        if self._has_conditions and (found := conditions_in(self._document, node.start, node.end)):
            problem = "a template's condition stands in it, and the value could fall under that"
            raise self._stop(found[0], index, problem)

    def check_tokens(
        self, index: int, block: ValueBlock, gains: list[Gain], appearance: Appearance
    ) -> None:
        """Stop if adding to the record's string would change where its old tokens end."""
        text = block.node.value
        tokens = tuple(ONE_STRING.token(gain, appearance) for gain in gains)
        separator = appearance.separator or ""
        if can_take_tokens(text, tokens, separator, self._file.reader.declared.get):
            return
        problem = f"it is not clear which comma or semicolon in {shown(text)} starts a new token"
        remedy = (
            "If the word after one is a flag, declare that as a Boolean in resources.yaml. "
            "Otherwise add this host's value by hand, and run again."
        )
        raise self._stop(block.node.start, index, problem, remedy)

    def check_split(self, index: int) -> None:
        """Stop unless each piece of a range can have a copy of all the range's fields.

        `ip: 10.0.0.1` on `node[01-04]` is probably the first of four addresses. A copy of it on
        `node[03-04]` would change theirs.
        """
        record = self._roster.records[index]
        for keys, node, is_in_list in record.scalars():
            if ranges.RANGE.search(node.value):
                problem = f"{_FOR_SOME_HOSTS}, and this field counts along with the range"
                raise self._stop(node.start, index, problem, _SPLIT_BY_HAND)
            if self._may_differ(keys, node.value, is_in_list):
                problem = f"{_FOR_SOME_HOSTS}, and {shown(keys[-1])} may differ among them"
                ignoring = option("--ignore-key", keys[-1])
                remedy = f"If it is the same on each, use `{ignoring}`. {_SPLIT_BY_HAND}"
                raise self._stop(node.start, index, problem, remedy)

        collection = follow(self._document.root, record.path)
        is_list_item = bool(record.path) and isinstance(record.path[-1], int)
        if type(collection) is Mapping and is_list_item:  # `- node[01-04]: {...}`
            problem = f"{_FOR_SOME_HOSTS}, and its list item has room for only one name"
            raise self._stop(record.name_node.start, index, problem, _SPLIT_BY_HAND)

    def _may_differ(self, keys: list[str], text: str, is_in_list: bool) -> bool:
        """Whether a range's field could be an address or a first position."""
        if not keys[-1] or not re.search(r"\d", text):
            return False
        if any(key in self._harmless_keys or says_limit(key) for key in map(plain, keys)):
            return False
        key = plain(keys[-1])
        if says_hardware(key) or mark_kind(key) or re.fullmatch(_FRACTION, text):
            return False
        # A word is a label if it stands in a list, or if another record has it too.
        if re.fullmatch(_WORD, text) and (is_in_list or self._field_counts[key, text] > 1):
            return False
        declared = self._file.reader.declared
        return keys[-1] not in declared and text not in declared

    @cached_property
    def _harmless_keys(self) -> frozenset[str]:
        return self._file.silent_keys | self._file.heads

    @cached_property
    def _field_counts(self) -> Counter[tuple[str, str]]:
        """How many records have each plain key with each text."""
        counts: Counter[tuple[str, str]] = Counter()
        for record in self._roster.records:
            counts.update((key, node.value) for key, node in record.fields.items())
        return counts

    def record_to_edit(self, host: str) -> int:
        """The index in the roster of the record to edit, for a host that has several.

        A host may stand in more than one group. The record that has values is chosen, or else the
        one that has any fields, or else the outermost. A tie stops the run.
        """
        indexes = self._roster.indexes[host]
        candidates = list(filter(self._has_block, indexes))
        if not candidates:
            candidates = list(filter(self._has_fields, indexes))
        if not candidates:
            candidates = self._outermost(indexes)
        if len(candidates) == 1:
            return candidates[0]

        first_index, second_index = candidates[:2]
        first = self._roster.records[first_index]
        second = self._roster.records[second_index]
        line = self._document.place(first.name_node.start).line
        problem = f"it also stands on line {line}, and it is not evident which record to edit"
        remedy = "Give one of them the key for values, or name its collection with --hosts-at."
        raise self._stop(second.name_node.start, second_index, problem, remedy)

    def _has_block(self, index: int) -> bool:
        columns = self._file.columns.values()
        return any(column.blocks[index] not in (None, column.default) for column in columns)

    def _has_fields(self, index: int) -> bool:
        record = self._roster.records[index]
        return any(field != record.name_field for field in record.fields)

    def _outermost(self, indexes: list[int]) -> list[int]:
        depths = {index: len(self._roster.records[index].path) for index in indexes}
        least = min(depths.values())
        return [index for index in indexes if depths[index] == least]


def _second_defaults(file: HostsFile) -> Node | None:
    """The second block of defaults, if there are several and any of them has values."""
    defaults = file.roster.defaults
    if len(defaults) < 2:
        return None
    if any(file.heads & mappings.peek(block).keys() for block in defaults):
        return defaults[1]
    return None
