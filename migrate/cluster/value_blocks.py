"""Reading a block of values, such as what a host has under its key, and telling its style.

[ssd, gpus=4]              the tokens style, with ssd = true and gpus = 4
[{name: gpus, count: 4}]   the records style, with gpus = 4
[ssd]                      ssd = true, but no style: it does not show how a number is written
!include gpu.yaml          unclear: it may have any values, so it is never edited
"""

import re
from collections import Counter
from collections.abc import Mapping as MappingOf
from functools import cache, lru_cache, partial
from typing import NamedTuple

from migrate.cluster import styles
from migrate.cluster.styles import Style, Unclear, ValueBlock
from migrate.cluster.tokens import NO_VALUES, TOKEN, separator_in, split_token, split_tokens
from migrate.cluster.values import BareName, TokenValue
from migrate.findings import Stop
from migrate.vocabulary import INCLUDES, NAME_FIELDS, PROSE, type_of_field, value_fields
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Document, Mapping, Node, Scalar, Sequence, resolve
from migrate.yamltext.paths import Path, last_key, walk

# The start of an expression in Jinja, Go, the shell, ERB or Python.
TEMPLATE = re.compile(r"\{\{|\{%|\$\{|\$\(|<%|%\(")

# Each resource's name with the node of its value, in the order written. A name may repeat.
_NamedValues = list[tuple[str, Node]]


class RecordItem(NamedTuple):
    """A record such as `{name: gpus, value: 4}`."""

    resource: str
    name_field: str | None  # a plain key; None in the nested style, where the name is outside
    value_field: str | None  # a plain key; None if no field is evidently for the value
    value: Node  # with no value field: a BareName for a flag, and otherwise the whole record
    node: Node


class _ListContent:
    """What the items of a list have shown so far."""

    def __init__(self) -> None:
        self.named: _NamedValues = []
        self.style: Style | None = None
        self.unclear: Unclear | None = None


class _TokenString(NamedTuple):
    """What a string of tokens says, wherever it stands."""

    tokens: list[tuple[str, str | None]]  # each name, with its value unless it is bare
    has_values: bool
    is_evident: bool  # False for text that may be a sentence, or the name of a profile
    separator: str | None


class BlockReader:
    """Reads each block once, however many hosts share it. `declared` has each resource's type."""

    def __init__(self, document: Document, declared: MappingOf[str, str]) -> None:
        self.document = document
        self.declared = declared
        self._blocks: dict[Node, ValueBlock] = {}
        # Hosts repeat a few texts and sets of keys, so each is worked out once.
        self._split_token = cache(partial(split_token, is_name=declared.__contains__))
        self._strings: dict[str, _TokenString] = {}
        self._names_files = ".yaml" in document.text or ".yml" in document.text

    def is_reference(self, key: str, node: Node) -> bool:
        """Whether a field may bring in another file, going by its key or by what it names."""
        if key in INCLUDES:
            return True
        return self._names_files and _names_yaml_file(node)

    def read(self, node: Node) -> ValueBlock:
        node = resolve(node)
        block = self._blocks.get(node)
        if block is not None:
            return block
        if type(node) is Mapping:
            block = self._read_mapping(node)
        elif type(node) is Sequence:
            block = self._read_list(node)
        else:
            block = self._read_string(node)
        if node.tag and node.has_local_tag():
            reason = f"come from the tag {node.tag}, which only the builder can read"
            block = block._replace(unclear=Unclear(node, reason))
        self._blocks[node] = block
        return block

    def peek(self, node: Node) -> ValueBlock:
        """Like `read`, for a node that may be other data. What cannot be read has no values."""
        try:
            return self.read(node)
        except Stop:
            return ValueBlock(resolve(node), None, {})

    def _read_mapping(self, node: Mapping) -> ValueBlock:
        values = mappings.values_by_key(self.document, node)
        unclear = None
        # This runs for every host, so the rare search for references is skipped where it can be.
        if self._names_files or self.document.has_merge_keys or not INCLUDES.isdisjoint(values):
            unclear = self._reference_in(node, values)
        records = []
        for name, value in values.items():
            if not value.value and name in self.declared and type(resolve(value)) is Mapping:
                records.append(self.nested_record(name, value))
        if not records:
            return ValueBlock(node, styles.MAPPING, values, unclear)

        is_nested = all(type(resolve(value)) is Mapping for value in values.values())
        style = styles.NESTED if is_nested else styles.MAPPING
        for record in records:
            values[record.resource] = record.value
            unclear = unclear or _unclear_value(record)
        return ValueBlock(node, style, values, unclear)

    def _reference_in(self, node: Mapping, values: Fields) -> Unclear | None:
        undeclared = sorted(values.keys() - self.declared.keys())
        references = [values[key] for key in undeclared if self.is_reference(key, values[key])]
        references += hidden_parents(node)
        if not references:
            return None
        return Unclear(references[0], "stand behind a reference to another file")

    def _read_list(self, node: Sequence) -> ValueBlock:
        """The list's style is that of its first item that shows one."""
        found = _ListContent()
        for item in map(resolve, node.children):
            if item.tag and item.has_local_tag():
                found.unclear = Unclear(item, "come in part from a tag")
            elif item.value:
                self._read_token_item(item, found)
            elif type(item) is Mapping and item.children:
                self._read_mapping_item(item, found)
            else:
                message = "expected a resource here: a name, name=value, or a mapping"
                remedy = "Fill in this item or remove it."
                raise self.document.stop("layout", item.start, message, remedy)
        return ValueBlock(node, found.style, self._by_name(found.named), found.unclear)

    def _read_token_item(self, item: Node, found: _ListContent) -> None:
        if TEMPLATE.search(item.value):
            found.unclear = Unclear(item, "come in part from a template")
            return
        name, value = self._split_token(item.value)
        found.named.append((name, _token_node(value, item)))
        if value is not None:
            found.style = found.style or styles.TOKENS
        elif " " in name and name not in self.declared:
            reason = f"include {shown(name)}, which is neither a name nor name=value"
            found.unclear = Unclear(item, reason)

    def _read_mapping_item(self, item: Mapping, found: _ListContent) -> None:
        if record := self.list_record(item):
            found.named.append((record.resource, record.value))
            found.style = found.style or styles.RECORDS
            found.unclear = found.unclear or _unclear_value(record)
            return
        pairs = self._read_mapping(item)
        found.named += pairs.values.items()
        found.style = found.style or styles.PAIRS
        found.unclear = found.unclear or pairs.unclear
        has_other_fields = len(pairs.values) > 1 and pairs.values.keys() - self.declared.keys()
        if pairs.style is styles.NESTED or has_other_fields:
            found.unclear = Unclear(item, "include a record whose name and value are not evident")

    def _read_string(self, node: Node) -> ValueBlock:
        text = node.value.strip()
        if node.is_null() or (text.lower() in NO_VALUES and text not in self.declared):
            return ValueBlock(node, None, {})
        if TEMPLATE.search(text):
            return _unclear_block(node, "come from a template")
        if text not in self._strings:
            self._strings[text] = self._parse_string(text, node)
        string = self._strings[text]
        if not string.is_evident:
            return _unclear_block(node, 'are not evidently a string of tokens like "gpus=4"')
        named = [(name, _token_node(value, node)) for name, value in string.tokens]
        style = styles.ONE_STRING if string.has_values else None
        return ValueBlock(node, style, self._by_name(named), None, string.separator)

    def _parse_string(self, text: str, node: Node) -> _TokenString:
        words = split_tokens(text, self.declared.get)
        if any(word.startswith("=") for word in words):
            message = "a token in this string has nothing before its `=`"
            remedy = "Write each token like gpus=4, with no spaces."
            raise self.document.stop("layout", node.start, message, remedy)
        tokens = list(map(self._split_token, words))
        has_values = any(value is not None for _, value in tokens)
        all_declared = all(name in self.declared for name, _ in tokens)
        has_sign_of_tokens = has_values or all_declared or text.startswith("(")
        is_evident = has_sign_of_tokens and all(map(TOKEN.fullmatch, words))
        return _TokenString(tokens, has_values, is_evident, separator_in(text, self.declared.get))

    def _by_name(self, named: _NamedValues) -> Fields:
        """The values by resource. Only a bare name may stand twice, since that does no harm."""
        by_name = dict(named)
        if len(by_name) == len(named):
            return by_name
        named = _with_kinds_in_names(named)
        by_name = dict(named)
        for name, value in named:
            last = by_name[name]
            both_are_bare = type(value) is BareName and type(last) is BareName
            if value is not last and not both_are_bare:
                message = f"this host has the resource {shown(name)} twice"
                remedy = "Write it once, with the whole value that the host has."
                raise self.document.stop("duplicate", last.start, message, remedy)
        return by_name

    def list_record(self, item: Mapping) -> RecordItem | None:
        """A list's item as a record, or None if it has no field for a resource's name."""
        if len(item.children) == 2 and item.children[0].value in self.declared:
            return None  # the pair `- id: 7`, for a resource that is called id
        fields = mappings.fields(self.document, item)
        name_field = self._name_field(item, fields)
        if name_field is None:
            return None
        return self._record(fields[name_field].value, name_field, item, fields)

    def _name_field(self, item: Mapping, fields: Fields) -> str | None:
        """A usual field such as `name`, or else the only one that names a declared resource."""
        if "name" in fields:
            return "name"
        usual = next((key for key in NAME_FIELDS if key in fields), None)
        if len(fields) < 2:
            return usual
        if usual and fields[usual].value in self.declared:
            return usual
        if any(key.value in self.declared for key in item.children[::2]):
            return usual  # these are pairs, as in `{gpus: 4, ssd: true}`
        naming = [key for key in fields if fields[key].value in self.declared]
        naming = [key for key in naming if key not in PROSE]
        return naming[0] if len(naming) == 1 else usual

    def nested_record(self, resource: str, item: Node) -> RecordItem:
        """The record that stands under a resource's name, as in `gpus: {value: 4}`."""
        return self._record(resource, None, item, mappings.peek(item))

    def _record(
        self, resource: str, name_field: str | None, item: Node, fields: Fields
    ) -> RecordItem:
        others = [key for key in fields if key != name_field]
        filled = tuple([key for key in others if not fields[key].is_null()])
        value_field = _value_field(filled, self.declared.get(resource))
        if value_field and isinstance(resolve(fields[value_field]), Scalar):
            return RecordItem(resource, name_field, value_field, fields[value_field], item)
        only_describe = all(key in PROSE or key == "type" for key in others)
        if name_field and only_describe:  # `{name: ssd}`
            value = _token_node(None, fields[name_field])
            return RecordItem(resource, name_field, None, value, item)
        return RecordItem(resource, name_field, None, resolve(item), item)


def _with_kinds_in_names(named: _NamedValues) -> _NamedValues:
    """In Slurm's `gpu:a100:2,gpu:t4:2`, the names are `gpu:a100` and `gpu:t4`, not `gpu` twice."""
    uses = Counter(name for name, _ in named)
    renamed: _NamedValues = []
    for name, node in named:
        if uses[name] > 1 and type(node) is TokenValue and ":" in node.value:
            kind, _, count = node.value.rpartition(":")
            renamed.append((f"{name}:{kind}", _token_node(count, node)))
        else:
            renamed.append((name, node))
    return renamed


def _token_node(value: str | None, holder: Node) -> Node:
    """A made-up node for the value of a token that stands in `holder`."""
    if value is None:
        return BareName(holder.start, holder.end, "true")
    return TokenValue(holder.start, holder.end, value)


@lru_cache(maxsize=1024)
def _value_field(keys: tuple[str, ...], type: str | None) -> str | None:
    """Which of a record's keys holds its value. Between `number` and `text`, the type decides."""
    candidates = value_fields(list(keys))
    if len(candidates) > 1:
        candidates = [key for key in candidates if type_of_field(key) in (None, type)]
    return candidates[0] if candidates else None


def _unclear_block(node: Node, reason: str) -> ValueBlock:
    return ValueBlock(node, None, {}, Unclear(node, reason))


def _unclear_value(record: RecordItem) -> Unclear | None:
    if type(record.value) is not Mapping:
        return None
    reason = f"include {shown(record.resource)}, whose value field is not evident"
    return Unclear(record.value, reason)


def _names_yaml_file(block: Node) -> bool:
    """Whether any key or value in the block is a YAML file's name. Prose does not count."""
    if not resolve(block).children:
        return _is_file_name(block.value)
    for path, node in walk(block, _is_prose):
        if _is_prose(path, node):
            continue
        if any(map(_is_file_name, [node.value, *mappings.pairs(resolve(node))])):
            return True
    return False


def _is_prose(path: Path, _: Node) -> bool:
    return last_key(path) in PROSE


def _is_file_name(text: str) -> bool:
    """`gpu.yaml` is one, and so is `a.yaml b.yaml`. `see gpu.yaml` is a sentence."""
    suffixes = (".yaml", ".yml")
    if not text.endswith(suffixes):
        return False
    return all(word.rstrip(",").endswith(suffixes) for word in text.split())


def hidden_parents(node: Node) -> list[Node]:
    """What a mapping merges that is not in this file, as in `<<: !include base.yaml`."""
    sources = mappings.merge_sources(node)
    return [source for source in sources if type(resolve(source)) is not Mapping]
