"""How hosts hold the values under one key: the style, the fields of a record, the spellings."""

from collections import Counter
from collections.abc import Iterator, Set
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from migrate import vocabulary
from migrate.cluster.hosts_file import Key
from migrate.cluster.model import Evidence
from migrate.cluster.spelling import Conventions, spell_name
from migrate.cluster.styles import ONE_STRING, STYLES, Appearance, RecordFields, Style, ValueBlock
from migrate.cluster.value_blocks import BlockReader, RecordItem
from migrate.cluster.values import BareName, TokenValue, agreed_number, as_boolean, read_value
from migrate.options import Options
from migrate.vocabulary import BOOLEAN, NUMERIC, UNTYPED, type_of_field
from migrate.yamltext import mappings
from migrate.yamltext.drafts import DraftItem
from migrate.yamltext.nodes import Mapping, Node, Scalar, resolve
from migrate.yamltext.scalars import Spelling, spell_copy

_SAMPLE = 100
_Styles = dict[type[Node] | None, tuple[Style, Appearance]]


class KeyChoice(NamedTuple):
    """What an option, or a trial of the builder, says about the key and the style."""

    key: str | None = None
    style: str | None = None
    separator: str | None = None
    wire_field: str | None = None
    fields: tuple[str, str] | None = None
    number_quote: str | None = None
    evidence: Evidence = Evidence.OPTION

    @classmethod
    def of(cls, options: Options) -> "KeyChoice":
        return cls(options.key, options.style, options.separator, options.wire_field)


def describe_key(
    reader: BlockReader,
    blocks: list[ValueBlock],
    type: str,
    choice: KeyChoice,
    schema_names: Set[str],
) -> Key:
    """A key with these blocks under it. Its path and the evidence for that are left open."""
    document = reader.document
    styled = [block for block in blocks if block.style and block.values]
    shown = any(_is_value(node) for block in styled for node in block.values.values())
    bare = [block for block in blocks if block.values and not block.style]
    shown = shown or (type == BOOLEAN and bool(bare))
    styles, evidence = _usual_styles(reader, styled), Evidence.VALUES
    if not styles and not (choice.style and choice.evidence is Evidence.BUILDER):
        styles = _usual_styles(reader, [block for block in blocks if block.style])  # `{}`
    for block in bare[:1] if type == BOOLEAN and not (styles or choice.style) else ():
        # Naming it is all that is needed.
        style: Style = ONE_STRING if block.shape is Scalar else STYLES["tokens"]
        styles = dict.fromkeys((None, style.shape), (style, style.appearance(document, block)))
    if styles and Scalar not in styles:  # the builder reads values, and a string has one way
        styles[Scalar] = ONE_STRING, Appearance()
    if choice.style and (style := STYLES[choice.style]).shape not in styles:
        model = next((block for block in bare if block.shape is style.shape), None)
        look = style.appearance(document, model) if model else style.plain_appearance(document)
        chosen = style, look._replace(parentheses=look.parentheses and not choice.separator)
        evidence = evidence if styles else choice.evidence
        styles = {None: chosen, style.shape: chosen} | styles
    conventions = _conventions(reader, styled[:: len(styled) // _SAMPLE + 1])
    usual = styles.get(None)
    # A token is text whatever it holds, so it leaves no question of quotes.
    shows_numbers = conventions.number_quote is not None or bool(usual and usual[0].has_tokens)
    if choice.number_quote is not None and not shows_numbers:
        conventions = conventions._replace(number_quote=choice.number_quote)
    fields = _record_fields(reader, styled, type, choice, schema_names)
    evidence = evidence if styles else Evidence.NONE
    separator = _separator(blocks) or choice.separator
    return Key(shown, shows_numbers, styles, evidence, fields, conventions, separator)


def _separator(blocks: list[ValueBlock]) -> str | None:
    """What the hosts' strings have between two tokens. LSF's parentheses imply a space."""
    implied = None
    for block in blocks:
        if block.separator:
            return block.separator
        if block.node.value.lstrip().startswith("(") and block.values:
            implied = " "
    return implied


def _is_value(node: Node) -> bool:
    return type(node) is not BareName


def _usual_styles(reader: BlockReader, blocks: list[ValueBlock]) -> _Styles:
    """The most common style overall and for each shape, each in its most common appearance."""
    styles: _Styles = {}
    for style, _ in Counter(map(attrgetter("style"), blocks)).most_common():
        assert style
        sample = islice((block for block in blocks if block.style is style), _SAMPLE)
        looks = Counter(style.appearance(reader.document, block) for block in sample)
        chosen = style, looks.most_common(1)[0][0]
        styles = {None: chosen, style.shape: chosen} | styles
    return styles


def _conventions(reader: BlockReader, blocks: list[ValueBlock]) -> Conventions:
    quotes, booleans = [], []
    for block in blocks:
        for name, written in block.values.items():
            node, type = resolve(written), reader.declared.get(name, UNTYPED)
            if isinstance(node, TokenValue) or not isinstance(node, Scalar) or node.tag:
                continue
            if type in (NUMERIC, UNTYPED) and agreed_number(node.value) is not None:
                quotes.append(node.style)
            elif as_boolean(value := read_value(reader.document, node), type) is not None:
                booleans.append(value)
    conventions = Conventions(Counter(quotes).most_common(1)[0][0] if quotes else None)
    for example, _ in Counter(booleans).most_common(1):
        conventions = conventions.with_boolean(example)
    return conventions


def _record_fields(
    reader: BlockReader,
    blocks: list[ValueBlock],
    type: str,
    choice: KeyChoice,
    schema_names: Set[str],
) -> RecordFields | None:
    """The fields of a new record, or None if those that hosts have do not show them."""
    as_json = reader.document.is_json
    if choice.fields:
        name, value_key = (spell_name(key, as_json) for key in choice.fields)
        return RecordFields(name, value_key)
    records = list(_records(reader, blocks))
    valued = [(item, node) for item, node in records if item.value_field]
    if not valued:
        names = [
            mappings.key_of(node, item.name_field).value
            for item, node in records
            if item.name_field
        ]
        is_asked = choice.style and not any(_is_value(item.value) for item, _ in records)
        usual = spell_name((*names, "name")[0], as_json), spell_name("value", as_json)
        return RecordFields(*usual) if is_asked else None
    own = [pair for pair in valued if reader.declared.get(pair[0].resource) == type]
    general = [pair for pair in valued if type_of_field(pair[0].value_field or "") in (None, type)]
    uses = Counter(item.value_field for item, _ in own or general)
    if len(uses) != 1:
        return None
    item, node = (own or general)[0]
    field = item.value_field or ""
    is_known = field in vocabulary.VALUE_FIELDS or field in schema_names or type_of_field(field)
    if not is_known and sum(other.value_field == field for other, _ in valued) < 2:
        return None
    constant = []
    for key, value in mappings.peek(node).items():
        if key in (item.name_field, field) or not all(key in mappings.peek(n) for _, n in valued):
            continue
        if vocabulary.TYPES.get(value.value.lower()) == type:
            constant.append(
                DraftItem(_copied(reader, mappings.key_of(node, key)), _copied(reader, value))
            )
        elif value.value.lower() in vocabulary.TYPES or key not in vocabulary.ANNOTATIONS:
            return None  # the builder may need it, and nothing says what it should be
    keys = (mappings.key_of(node, key) for key in (item.name_field or field, field))
    name, value_key = (_copied(reader, key) for key in keys)
    return RecordFields(name, value_key, tuple(constant))


def _copied(reader: BlockReader, node: Node) -> Spelling:
    """A scalar as it is spelled. Its node may be from a commented example, not from the file."""
    value = read_value(reader.document, node)
    return spell_copy(value.text, value.spelling)


def _records(reader: BlockReader, blocks: list[ValueBlock]) -> Iterator[tuple[RecordItem, Node]]:
    """The records of each block that has a resource which no block before it had."""
    seen: set[str] = set()
    for block in blocks:
        if block.style and block.style.has_records and not seen.issuperset(block.values):
            seen.update(block.values)
            if type(block.node) is Mapping:
                for name, (_, node) in mappings.pairs(block.node).items():
                    yield reader.record(name, None, node), node
            else:
                items = ((reader.list_record(node), node) for node in block.mapping_items())
                yield from ((item, node) for item, node in items if item)
