"""How hosts hold the values under one key: the style, the fields of a record, and the spellings.

From these two hosts,

    - {name: node01, resources: [{res: slots, amount: "8"}, {res: ssd, amount: yes}]}
    - {name: node02, resources: [{res: slots, amount: "16"}]}

`describe_key` learns that a new value is a record, that it has the fields `res` and `amount`, that
numbers are quoted, and that Booleans are `yes` and `no`. Which key it is, `key_search` decides.
"""

from collections import Counter
from collections.abc import Iterable, Set
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from migrate import vocabulary
from migrate.cluster.hosts_file import Key, StyleChoice, StylesByShape
from migrate.cluster.model import Evidence
from migrate.cluster.spelling import Conventions, spell_name
from migrate.cluster.styles import (
    ONE_STRING,
    STYLES,
    TOKENS,
    Appearance,
    RecordFields,
    Style,
    ValueBlock,
)
from migrate.cluster.value_blocks import BlockReader, RecordItem
from migrate.cluster.values import (
    BareName,
    TokenValue,
    Value,
    agreed_number,
    as_boolean,
    read_value,
)
from migrate.options import Options
from migrate.vocabulary import BOOLEAN, NUMERIC, UNTYPED, type_of_field
from migrate.yamltext import mappings
from migrate.yamltext.drafts import DraftItem
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Document, Mapping, Node, Scalar, resolve
from migrate.yamltext.scalars import Spelling, spell_copy

_SAMPLE_SIZE = 100


class KeyChoice(NamedTuple):
    """What an option, or a trial of the builder, says about the key and the style."""

    key: str | None = None
    style: str | None = None
    separator: str | None = None
    wire_field: str | None = None
    fields: tuple[str, str] | None = None  # a record's keys for the name and for the value
    number_quote: str | None = None  # applies only if the hosts show no number
    evidence: Evidence = Evidence.OPTION  # who made this choice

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
    """How a value of this type is written beside these blocks. The caller fills in the path."""
    styled = _with_style(blocks)
    bare = _with_only_bare_names(blocks)
    bare_names_suffice = type == BOOLEAN and bool(bare)

    styles = _styles_in_use(reader.document, blocks, styled, choice)
    if bare_names_suffice and not styles and not choice.style:
        styles = _styles_for_bare_names(reader.document, bare[0])
    if styles:
        style_evidence = Evidence.VALUES
        # A host with a string of bare names keeps it: `"(ssd)"` becomes `"(ssd gpus=4)"`.
        styles.setdefault(Scalar, StyleChoice(ONE_STRING, Appearance()))
    else:
        style_evidence = choice.evidence if choice.style else Evidence.NONE
    if choice.style:
        _add_chosen_style(styles, reader.document, bare, STYLES[choice.style], choice.separator)

    conventions = _learn_conventions(reader, styled)
    if _writes_tokens(styles):
        conventions = _with_boolean_tokens(conventions, reader, styled + bare)
    shows_numbers = conventions.number_quote is not None or _writes_tokens(styles)
    if not shows_numbers:
        conventions = conventions._replace(number_quote=choice.number_quote)
    return Key(
        shown=bare_names_suffice or _has_values(styled),
        shows_numbers=shows_numbers,
        styles=styles,
        style_evidence=style_evidence,
        fields=_record_fields(reader, styled, type, choice, schema_names),
        conventions=conventions,
        separator=_separator(blocks) or choice.separator,
    )


def _with_style(blocks: list[ValueBlock]) -> list[ValueBlock]:
    styled = [block for block in blocks if block.style]
    return [block for block in styled if block.values]


def _with_only_bare_names(blocks: list[ValueBlock]) -> list[ValueBlock]:
    """The blocks such as `[ssd]`, which name resources but show no style."""
    unstyled = [block for block in blocks if not block.style]
    return [block for block in unstyled if block.values]


def _has_values(blocks: list[ValueBlock]) -> bool:
    """Whether any block gives a resource a value, and does more than name it."""
    for block in blocks:
        for node in block.values.values():
            if type(node) is not BareName:
                return True
    return False


def _writes_tokens(styles: StylesByShape) -> bool:
    """Whether a new block gets tokens such as `gpus=4`, in which a number is never quoted."""
    return None in styles and styles[None].style.has_tokens


def _separator(blocks: list[ValueBlock]) -> str | None:
    """What the hosts' strings have between two tokens. LSF's parentheses imply a space."""
    strings = [block for block in blocks if block.node.value]
    strings = [block for block in strings if block.values]
    for block in strings:
        if block.separator:
            return block.separator
    if any(block.node.value.lstrip().startswith("(") for block in strings):
        return " "
    return None


# The style


def _styles_in_use(
    document: Document, blocks: list[ValueBlock], styled: list[ValueBlock], choice: KeyChoice
) -> StylesByShape:
    """The most common style overall and for each shape, each in its most common appearance."""
    is_builders_trial = choice.style and choice.evidence is Evidence.BUILDER
    if not styled and not is_builders_trial:
        styled = [block for block in blocks if block.style]  # an empty `{}` shows a mapping
    styles: StylesByShape = {}
    for style, _ in Counter(map(attrgetter("style"), styled)).most_common():
        sample = islice((block for block in styled if block.style is style), _SAMPLE_SIZE)
        appearances = Counter(
            style.appearance(document, block) for block in _blocks_to_imitate(document, sample)
        )
        usual_appearance = max(appearances, key=appearances.__getitem__)
        _add_style(styles, StyleChoice(style, usual_appearance))
    return styles


def _blocks_to_imitate(document: Document, blocks: Iterable[ValueBlock]) -> list[ValueBlock]:
    """The blocks of multi-line hosts, if any. A one-line host's braces show no preference."""
    every = list(blocks)
    outside_flow = [block for block in every if not document.is_inside_flow(block.node)]
    return outside_flow or every


def _styles_for_bare_names(document: Document, block: ValueBlock) -> StylesByShape:
    """Beside `[ssd]`, a Boolean needs only to be named, whatever the style of other values is."""
    style = ONE_STRING if block.shape is Scalar else TOKENS
    styles: StylesByShape = {}
    _add_style(styles, StyleChoice(style, style.appearance(document, block)))
    return styles


def _add_chosen_style(
    styles: StylesByShape,
    document: Document,
    bare: list[ValueBlock],
    style: Style,
    separator: str | None,
) -> None:
    """Use the style of --style, or of a trial, for whatever the hosts leave open."""
    model = next((block for block in bare if block.shape is style.shape), None)
    appearance = style.appearance(document, model) if model else style.plain_appearance(document)
    if separator:
        appearance = appearance._replace(parentheses=False)
    _add_style(styles, StyleChoice(style, appearance))


def _add_style(styles: StylesByShape, chosen: StyleChoice) -> None:
    """Use this style for new blocks and for blocks of its shape, unless they have one already."""
    styles.setdefault(None, chosen)
    styles.setdefault(chosen.style.shape, chosen)


# The spelling of numbers and Booleans


def _learn_conventions(reader: BlockReader, blocks: list[ValueBlock]) -> Conventions:
    number_quotes: Counter[str] = Counter()
    booleans: Counter[Value] = Counter()
    for block in blocks[:: len(blocks) // _SAMPLE_SIZE + 1]:
        for name, written in block.values.items():
            node = resolve(written)
            if isinstance(node, TokenValue) or not isinstance(node, Scalar) or node.tag:
                continue
            type = reader.declared.get(name, UNTYPED)
            if type in (NUMERIC, UNTYPED) and agreed_number(node.value) is not None:
                number_quotes[node.style] += 1
                continue
            value = read_value(reader.document, node)
            if as_boolean(value, type) is not None:
                booleans[value] += 1

    conventions = Conventions(max(number_quotes, key=number_quotes.__getitem__, default=None))
    if booleans:
        return conventions.with_boolean(max(booleans, key=booleans.__getitem__))
    return conventions


def _with_boolean_tokens(
    conventions: Conventions, reader: BlockReader, blocks: list[ValueBlock]
) -> Conventions:
    """Follow hosts that write `ssd=true`, since their builder may not accept a name alone."""
    first_values: Fields = {}
    for block in blocks:
        for name in block.values.keys() - first_values.keys():
            first_values[name] = block.values[name]
    spelled_out = None
    for name, node in sorted(first_values.items()):
        if type(node) is TokenValue:
            value = read_value(reader.document, node)
            if as_boolean(value, reader.declared.get(name, UNTYPED)) is not None:
                spelled_out = Conventions().with_boolean(value)
    if spelled_out is None:
        return conventions
    has_bare_names = any(type(node) is BareName for node in first_values.values())
    true = "" if has_bare_names else spelled_out.true
    return conventions._replace(true_in_token=true, false_in_token=spelled_out.false)


# The fields of a record


def _record_fields(
    reader: BlockReader,
    blocks: list[ValueBlock],
    type: str,
    choice: KeyChoice,
    schema_names: Set[str],
) -> RecordFields | None:
    """The fields of a new record, or None if the hosts' records do not show them."""
    if choice.fields:
        return _spelled_fields(reader.document, *choice.fields)
    records = _sample_of_records(reader, blocks)
    with_value = [record for record in records if record.value_field]
    if not with_value:
        return _usual_fields(reader.document, records) if choice.style else None

    model = _model_record(reader, with_value, type)
    if model is None or not model.value_field:
        return None
    if not _is_surely_for_values(model.value_field, with_value, schema_names):
        return None
    constant = _constant_fields(reader.document, model, with_value, type)
    if constant is None:
        return None
    # The nested style has no field for the name, and does not use the one given here.
    name_key = mappings.key_of(model.node, model.name_field or model.value_field)
    value_key = mappings.key_of(model.node, model.value_field)
    document = reader.document
    return RecordFields(_copy(document, name_key), _copy(document, value_key), constant)


def _sample_of_records(reader: BlockReader, blocks: list[ValueBlock]) -> list[RecordItem]:
    """Enough records to show every resource. A block with no new resource is skipped."""
    records = []
    seen: set[str] = set()
    for block in blocks:
        if not (block.style and block.style.has_records) or seen.issuperset(block.values):
            continue
        seen.update(block.values)
        if type(block.node) is Mapping:
            for name, (_, node) in mappings.pairs(block.node).items():
                records.append(reader.nested_record(name, node))
        else:
            records += filter(None, map(reader.list_record, block.mapping_items()))
    return records


def _usual_fields(document: Document, records: list[RecordItem]) -> RecordFields | None:
    """`name` and `value`, for --style records where the hosts have at most `{name: ssd}`."""
    if any(type(record.value) is not BareName for record in records):
        return None
    for record in records:
        if record.name_field:
            name_key = mappings.key_of(record.node, record.name_field)
            return _spelled_fields(document, name_key.value, "value")
    return _spelled_fields(document, "name", "value")


def _model_record(reader: BlockReader, records: list[RecordItem], type: str) -> RecordItem | None:
    """A record to copy for a resource of this type. None if the records disagree on the field."""
    models = [record for record in records if reader.declared.get(record.resource) == type]
    if not models:
        # A field such as `value` suits any type, but one such as `number` does not.
        for record in records:
            if type_of_field(record.value_field or "") in (None, type):
                models.append(record)
    value_fields = {record.value_field for record in models}
    return models[0] if len(value_fields) == 1 else None


def _is_surely_for_values(field: str, records: list[RecordItem], schema_names: Set[str]) -> bool:
    """Whether this field would hold any resource's value, so that a new record may use it.

    In a lone `{name: gpu, model: A100}`, the field `model` may suit only that resource.
    """
    if field in vocabulary.VALUE_FIELDS or field in schema_names or type_of_field(field):
        return True
    return sum(record.value_field == field for record in records) >= 2


def _constant_fields(
    document: Document, model: RecordItem, records: list[RecordItem], type: str
) -> tuple[DraftItem, ...] | None:
    """Further fields that a new record needs, such as `type: Numeric`.

    The builder may require any field that every record has. If nothing says what a new record
    should have in such a field, the result is None.
    """
    constant = []
    for field, value in mappings.peek(model.node).items():
        if field in (model.name_field, model.value_field):
            continue
        if not all(field in mappings.peek(record.node) for record in records):
            continue
        named_type = vocabulary.TYPES.get(value.value.lower())
        if named_type == type:
            key = mappings.key_of(model.node, field)
            constant.append(DraftItem(_copy(document, key), _copy(document, value)))
        elif named_type or field not in vocabulary.ANNOTATIONS:
            return None
    return tuple(constant)


def _spelled_fields(document: Document, name_key: str, value_key: str) -> RecordFields:
    as_json = document.is_json
    return RecordFields(spell_name(name_key, as_json), spell_name(value_key, as_json))


def _copy(document: Document, scalar: Node) -> Spelling:
    """A scalar's spelling. The node itself will not do, as it may be from a commented example."""
    value = read_value(document, scalar)
    return spell_copy(value.text, value.spelling)
