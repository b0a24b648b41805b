"""Reading a block of values, such as what a host has under its key, and telling its style."""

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
from migrate.yamltext.nodes import Document, Mapping, Node, Scalar, Sequence, resolve
from migrate.yamltext.paths import Path, last_key, walk

TEMPLATE = re.compile(r"\{\{|\{%|\$\{|\$\(|<%|%\(")


class RecordItem(NamedTuple):
    """A record such as `{name: gpus, value: 4}`, with the plain keys of its name and value."""

    resource: str
    name_field: str | None
    value_field: str | None
    value: Node


class BlockReader:
    """Reads each block once. `declared` has each resource's type."""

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
        if block is None:
            if type(node) is Mapping:
                block = self._mapping(node)
            else:
                block = self._list(node) if type(node) is Sequence else self._string(node)
            if node.tag and node.has_local_tag():
                block = block._replace(unclear=Unclear(node, f"stand behind the tag {node.tag}"))
            self._blocks[node] = block
        return block

    def peek(self, node: Node) -> ValueBlock:
        """As `read`, for a node that may be anything else: that has no values."""
        try:
            return self.read(node)
        except Stop:
            return ValueBlock(resolve(node), None, {})

    def _mapping(self, node: Mapping) -> ValueBlock:
        values = mappings.values_by_key(self.document, node)
        unclear = None
        if self._names_files or self.document.has_merge_keys or not INCLUDES.isdisjoint(values):
            others = sorted(values.keys() - self.declared.keys())
            references = [values[key] for key in others if self.is_reference(key, values[key])]
            if references := references + hidden_parents(node):
                unclear = Unclear(references[0], "stand behind a reference")
        items = []
        for name, value in values.items():
            if not value.value and name in self.declared and type(resolve(value)) is Mapping:
                items.append(self.record(name, None, value))
        if not items:
            return ValueBlock(node, styles.MAPPING, values, unclear)
        is_nested = all(type(resolve(value)) is Mapping for value in values.values())
        values = values | {item.resource: item.value for item in items}
        style = styles.NESTED if is_nested else styles.MAPPING
        return ValueBlock(node, style, values, unclear or _unclear(items))

    def _list(self, node: Sequence) -> ValueBlock:
        style: Style | None = None
        found: list[tuple[str, Node]] = []
        unclear = None
        for item in map(resolve, node.children):
            if item.has_local_tag() or TEMPLATE.search(item.value):
                unclear = Unclear(item, "come in part from a tag or a template")
            elif item.value:
                name, value = self._token(item.value, item)
                found.append((name, value))
                style = style or (None if type(value) is BareName else styles.TOKENS)
                if type(value) is BareName and name not in self.declared and " " in name:
                    unclear = Unclear(
                        item, f"include {shown(name)}, which is neither a name nor name=value"
                    )
            elif type(item) is not Mapping or not item.children:
                message = "expected a resource: a name, name=value or a mapping"
                remedy = "Fill in this item or remove it."
                raise self.document.stop("layout", item.start, message, remedy)
            elif record := self.list_record(item):
                found.append((record.resource, record.value))
                style, unclear = style or styles.RECORDS, unclear or _unclear([record])
            else:
                pairs = self._mapping(item)
                found += pairs.values.items()
                style, unclear = style or styles.PAIRS, unclear or pairs.unclear
                is_mixed = len(pairs.values) > 1 and pairs.values.keys() - self.declared.keys()
                if pairs.style is styles.NESTED or is_mixed:
                    unclear = Unclear(item, "include a record whose name and value are not evident")
        return ValueBlock(node, style, self._by_name(found), unclear)

    def _string(self, node: Node) -> ValueBlock:
        text = node.value.strip()
        if node.is_null() or (text.lower() in NO_VALUES and text not in self.declared):
            return ValueBlock(node, None, {})
        if TEMPLATE.search(text):
            return ValueBlock(node, None, {}, Unclear(node, "come from a template"))
        tokens = split_tokens(text, self.declared.get)
        if any(token.startswith("=") for token in tokens):
            message, remedy = "a token has nothing before its `=`", "Write gpus=4, with no spaces."
            raise self.document.stop("layout", node.start, message, remedy)
        found = [self._token(token, node) for token in tokens]
        has_values = any(type(value) is not BareName for _, value in found)
        is_evident = has_values or text[:1] == "(" or all(n in self.declared for n, _ in found)
        if not (is_evident and all(map(TOKEN.fullmatch, tokens))):
            return ValueBlock(node, None, {}, Unclear(node, "are not evidently a string of tokens"))
        style = styles.ONE_STRING if has_values else None
        separator = separator_in(text, self.declared.get)
        return ValueBlock(node, style, self._by_name(found), separator=separator)

    def _token(self, token: str, node: Node) -> tuple[str, Node]:
        name, value = split_token(token, self.declared.__contains__)
        if value is None:
            return name, BareName(node.start, node.end, "true")
        return name, TokenValue(node.start, node.end, value)

    def _by_name(self, found: list[tuple[str, Node]]) -> mappings.Fields:
        by_name = dict(found)
        for name, value in found if len(by_name) < len(found) else ():
            last = by_name[name]
            if value is not last and not (type(value) is type(last) is BareName):
                message = f"this host has the resource {shown(name)} twice"
                remedy = "Keep one of the two."
                raise self.document.stop("duplicate", last.start, message, remedy)
        return by_name

    def list_record(self, item: Mapping) -> RecordItem | None:
        """The item as a record, or None if it has no field for a resource's name."""
        if len(item.children) == 2 and item.children[0].value in self.declared:
            return None  # `- id: 7`, for a resource that is called id
        fields = mappings.fields(self.document, item)
        field = next((key for key in NAME_FIELDS if key in fields), None)
        if len(fields) > 1 and not (field and fields[field].value in self.declared):
            naming = [k for k, v in fields.items() if v.value in self.declared and k not in PROSE]
            is_pairs = any(key.value in self.declared for key in item.children[::2])
            field = naming[0] if len(naming) == 1 and field != "name" and not is_pairs else field
        return self.record(fields[field].value, field, item) if field else None

    def record(self, resource: str, name_field: str | None, item: Node) -> RecordItem:
        """A resource's record. If its value is not evident, the whole record stands for it."""
        fields = mappings.peek(item)
        others = [key for key in fields if key != name_field]
        candidates = value_fields([key for key in others if not fields[key].is_null()])
        if len(candidates) > 1:
            wanted = self.declared.get(resource)
            candidates = [key for key in candidates if type_of_field(key) in (None, wanted)]
        if candidates and isinstance(resolve(fields[candidates[0]]), Scalar):
            return RecordItem(resource, name_field, candidates[0], fields[candidates[0]])
        if name_field and all(key in PROSE or key == "type" for key in others):
            name = fields[name_field]
            return RecordItem(resource, name_field, None, BareName(name.start, name.end, "true"))
        return RecordItem(resource, name_field, None, resolve(item))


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


def _unclear(items: list[RecordItem]) -> Unclear | None:
    for item in items:
        if type(item.value) is Mapping:
            return Unclear(
                item.value, f"include {shown(item.resource)}, whose value field is not evident"
            )
    return None


def hidden_parents(node: Node) -> list[Node]:
    """What a mapping merges that is not in this file, as in `<<: !include base.yaml`."""
    sources = mappings.merge_sources(node)
    return [source for source in sources if type(resolve(source)) is not Mapping]
