"""Reading a block of values, such as what a host has under its key, and telling its style.

[ssd, gpus=4]              the tokens style, with ssd = true and gpus = 4
[{name: gpus, count: 4}]   the records style, with gpus = 4
[ssd]                      ssd = true, but no style: it does not show how a number is written
!include gpu.yaml          unclear: it may have any values, so it is never edited
"""

import re
from collections.abc import Mapping as MappingOf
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


class BlockReader:
    """Reads each block once, however many hosts share it. `declared` has each resource's type."""

    def __init__(self, document: Document, declared: MappingOf[str, str]) -> None:
        self.document = document
        self.declared = declared
        self._blocks: dict[Node, ValueBlock] = {}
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
                records.append(self.record(name, None, value))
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
        style: Style | None = None
        named: _NamedValues = []
        unclear = None
        for item in map(resolve, node.children):
            part = self._read_list_item(item)
            named += part.values.items()
            style = style or part.style
            unclear = unclear or part.unclear
        return ValueBlock(node, style, self._by_name(named), unclear)

    def _read_list_item(self, item: Node) -> ValueBlock:
        """One item of a list, as if it were a block of its own."""
        if item.has_local_tag() or TEMPLATE.search(item.value):
            return _unclear_block(item, "come in part from a tag or a template")
        if item.value:
            return self._read_token_item(item)
        if type(item) is not Mapping or not item.children:
            message = "expected a resource here: a name, name=value, or a mapping"
            remedy = "Fill in this item or remove it."
            raise self.document.stop("layout", item.start, message, remedy)
        if record := self.list_record(item):
            values = {record.resource: record.value}
            return ValueBlock(item, styles.RECORDS, values, _unclear_value(record))

        pairs = self._read_mapping(item)
        unclear = pairs.unclear
        has_other_fields = len(pairs.values) > 1 and pairs.values.keys() - self.declared.keys()
        if pairs.style is styles.NESTED or has_other_fields:
            unclear = Unclear(item, "include a record whose name and value are not evident")
        return ValueBlock(item, styles.PAIRS, pairs.values, unclear)

    def _read_token_item(self, item: Node) -> ValueBlock:
        name, value = self._read_token(item.value, item)
        if type(value) is not BareName:
            return ValueBlock(item, styles.TOKENS, {name: value})
        unclear = None
        if name not in self.declared and " " in name:
            reason = f"include {shown(name)}, which is neither a name nor name=value"
            unclear = Unclear(item, reason)
        return ValueBlock(item, None, {name: value}, unclear)

    def _read_string(self, node: Node) -> ValueBlock:
        text = node.value.strip()
        if node.is_null() or (text.lower() in NO_VALUES and text not in self.declared):
            return ValueBlock(node, None, {})
        if TEMPLATE.search(text):
            return _unclear_block(node, "come from a template")
        tokens = split_tokens(text, self.declared.get)
        if any(token.startswith("=") for token in tokens):
            message = "a token in this string has nothing before its `=`"
            remedy = "Write each token like gpus=4, with no spaces."
            raise self.document.stop("layout", node.start, message, remedy)

        named = [self._read_token(token, node) for token in tokens]
        has_values = any(type(value) is not BareName for _, value in named)
        all_declared = all(name in self.declared for name, _ in named)
        # Words with no `=` may be a sentence, or the name of a profile.
        is_evident = has_values or all_declared or text.startswith("(")
        if not is_evident or not all(map(TOKEN.fullmatch, tokens)):
            return _unclear_block(node, 'are not evidently a string of tokens like "gpus=4"')
        style = styles.ONE_STRING if has_values else None
        separator = separator_in(text, self.declared.get)
        return ValueBlock(node, style, self._by_name(named), separator=separator)

    def _read_token(self, token: str, node: Node) -> tuple[str, Node]:
        """The resource that a token of `node` names, and a made-up node for its value."""
        name, value = split_token(token, self.declared.__contains__)
        if value is None:
            return name, BareName(node.start, node.end, "true")
        return name, TokenValue(node.start, node.end, value)

    def _by_name(self, named: _NamedValues) -> Fields:
        """The values by resource. Only a bare name may stand twice, since that does no harm."""
        by_name = dict(named)
        if len(by_name) == len(named):
            return by_name
        for name, value in named:
            last = by_name[name]
            both_are_bare = type(value) is BareName and type(last) is BareName
            if value is not last and not both_are_bare:
                message = f"this host has the resource {shown(name)} twice"
                raise self.document.stop("duplicate", last.start, message, "Keep one of the two.")
        return by_name

    def list_record(self, item: Mapping) -> RecordItem | None:
        """A list's item as a record, or None if it has no field for a resource's name."""
        if len(item.children) == 2 and item.children[0].value in self.declared:
            return None  # the pair `- id: 7`, for a resource that is called id
        fields = mappings.fields(self.document, item)
        name_field = self._name_field(item, fields)
        if name_field is None:
            return None
        return self.record(fields[name_field].value, name_field, item)

    def _name_field(self, item: Mapping, fields: Fields) -> str | None:
        """A usual field such as `name`, or else the only one that names a declared resource."""
        usual = next((key for key in NAME_FIELDS if key in fields), None)
        if usual == "name" or len(fields) < 2:
            return usual
        if usual and fields[usual].value in self.declared:
            return usual
        if any(key.value in self.declared for key in item.children[::2]):
            return usual  # these are pairs, as in `{gpus: 4, ssd: true}`
        naming = [key for key in fields if fields[key].value in self.declared]
        naming = [key for key in naming if key not in PROSE]
        return naming[0] if len(naming) == 1 else usual

    def record(self, resource: str, name_field: str | None, item: Node) -> RecordItem:
        """Read the record of a resource whose name is already known."""
        fields = mappings.peek(item)
        others = [key for key in fields if key != name_field]
        value_field = self._value_field(resource, fields, others)
        if value_field:
            return RecordItem(resource, name_field, value_field, fields[value_field], item)
        only_describe = all(key in PROSE or key == "type" for key in others)
        if name_field and only_describe:  # `{name: ssd}`
            name = fields[name_field]
            value = BareName(name.start, name.end, "true")
            return RecordItem(resource, name_field, None, value, item)
        return RecordItem(resource, name_field, None, resolve(item), item)

    def _value_field(self, resource: str, fields: Fields, keys: list[str]) -> str | None:
        """Which key holds the value. Between `number` and `text`, the resource's type decides."""
        candidates = value_fields([key for key in keys if not fields[key].is_null()])
        if len(candidates) > 1:
            wanted = self.declared.get(resource)
            candidates = [key for key in candidates if type_of_field(key) in (None, wanted)]
        if candidates and isinstance(resolve(fields[candidates[0]]), Scalar):
            return candidates[0]
        return None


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
