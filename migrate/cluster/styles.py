"""The ways in which a host holds its values, and how each one takes a new value."""

import re
from typing import NamedTuple

from migrate.cluster.spelling import number_text
from migrate.cluster.values import Value, as_boolean, is_number
from migrate.yamltext.drafts import Content, Draft, DraftItem, ExtendedString, Form, form_of, revise
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Collection, Document, Mapping, Node, Scalar, Sequence, resolve
from migrate.yamltext.scalars import Spelling, spell_text


class RecordFields(NamedTuple):
    """The keys of a new record. `constant` are fields that every record of its type has."""

    name: Spelling
    value: Spelling
    constant: tuple[DraftItem, ...] = ()


class Gain(NamedTuple):
    """A value for a host. `pair` has its name and value as spelled, and its comments."""

    resource: str
    type: str
    value: Value
    pair: DraftItem
    fields: RecordFields | None


class Appearance(NamedTuple):
    """The particulars of a block that a new one copies."""

    form: Form = Form.BLOCK
    item_form: Form = Form.BLOCK
    bare_names: bool = False
    quote: str | None = None  # around a token or a string; None for `needed_quote`
    needed_quote: str = '"'
    parentheses: bool = True
    separator: str | None = " "
    equals: str = "="

    def spell(self, text: str) -> Spelling:
        """A token or a string of tokens, in the block's quotes."""
        quote = self.needed_quote if self.quote is None else self.quote
        return spell_text(text, quote, self.needed_quote)


class Unclear(NamedTuple):
    """A part of a block that may hide values."""

    node: Node
    reason: str  # completes the sentence "its values ..."


class ValueBlock(NamedTuple):
    """What stands under a host's key. Bare names alone, or no values at all, show no style.

    `values` has each value's node by resource; a token's is made up, and stands where it does.
    `unclear` is a part that may hide values, with words that complete "its values ...".
    """

    node: Node
    style: "Style | None"
    values: Fields
    unclear: Unclear | None = None
    separator: str | None = None  # what a string has between its tokens, if it shows that

    @property
    def shape(self) -> type[Node]:
        return Scalar if isinstance(self.node, Scalar) else type(self.node)

    def mapping_items(self) -> list[Mapping]:
        return [item for item in map(resolve, self.node.children) if type(item) is Mapping]


class Style:
    """The mapping style, from which the others differ."""

    name, example, usual = "mapping", "{ssd: true, gpus: 4}", Appearance()
    shape: type[Node] = Mapping
    has_records = False
    has_tokens = False

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        return Appearance(form_of(document, block.node))

    def plain_appearance(self, document: Document) -> Appearance:
        """The appearance for a file that has no block to follow."""
        return Appearance(Form.FLOW, Form.FLOW) if document.is_json else self.usual

    def why_unspellable(self, gain: Gain) -> str | None:
        return None

    def extend(
        self, document: Document, base: Node | None, gains: list[Gain], appearance: Appearance
    ) -> Content:
        """`base`, or a new block, with these values added."""
        items = self.items(gains, appearance)
        if isinstance(base, Collection):
            return revise(document, base, items)
        return Draft(self.shape is Mapping, appearance.form, items)

    def items(self, gains: list[Gain], appearance: Appearance) -> list[DraftItem]:
        return [gain.pair for gain in gains]


class RecordsStyle(Style):
    name, example, has_records = "records", "[{name: gpus, value: 4}]", True
    shape: type[Node] = Sequence

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        items = block.mapping_items()
        return Appearance(
            form_of(document, block.node),
            form_of(document, items[-1]) if items else Form.BLOCK,
            bare_names=len(items) < len(block.node.children),
        )

    def items(self, gains: list[Gain], appearance: Appearance) -> list[DraftItem]:
        return [self.item(gain, appearance) for gain in gains]

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        name, value, above, beside = gain.pair
        assert name and gain.fields
        key, value_key, constant = gain.fields
        fields = [DraftItem(key, name), *constant, DraftItem(value_key, value)]
        return DraftItem(None, Draft(True, appearance.item_form, fields), above, beside)


class NestedStyle(RecordsStyle):
    name, example, shape = "nested", "{gpus: {value: 4}}", Mapping

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        assert gain.fields
        fields = [*gain.fields.constant, DraftItem(gain.fields.value, gain.pair.value)]
        return gain.pair._replace(value=Draft(True, appearance.item_form, fields))


class PairsStyle(RecordsStyle):
    name, example, has_records = "pairs", "[ssd, {gpus: 4}]", False

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        name, value, above, beside = gain.pair
        assert name
        if appearance.bare_names and "=" not in gain.resource and as_boolean(gain.value, gain.type):
            return DraftItem(None, name, above, beside)
        return DraftItem(
            None, Draft(True, appearance.item_form, [DraftItem(name, value)]), above, beside
        )


class TokensStyle(Style):
    name, example, has_tokens = "tokens", "[ssd, gpus=4]", True
    shape: type[Node] = Sequence
    usual = Appearance(Form.FLOW, quote="")
    unspellable = re.compile(r"[\r\n]|\A\s|\s\Z|\{\{|\{%|\$[{(]|<%|%\(")

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        tokens = [item for item in block.node.children if isinstance(item, Scalar)]
        quotes = {item.style for item in tokens}
        quote = quotes.pop() if quotes in ({"'"}, {'"'}) else '"' * document.is_json
        equals = _equals(block, " ".join(item.value for item in tokens))
        return Appearance(form_of(document, block.node), quote=quote, equals=equals)

    def why_unspellable(self, gain: Gain) -> str | None:
        if as_boolean(gain.value, gain.type) is False:
            return "a Boolean is true by being named, so false has no spelling"
        odd = self.unspellable.search(gain.resource) or self.unspellable.search(gain.value.text)
        if odd or "=" in gain.resource:
            return f'"{odd[0] if odd else "="}" would break the token apart'
        return None

    def token(self, gain: Gain, appearance: Appearance) -> str:
        if as_boolean(gain.value, gain.type):
            return gain.resource
        text = number_text(gain.value) if is_number(gain.value, gain.type) else gain.value.text
        return gain.resource + appearance.equals + text

    def items(self, gains: list[Gain], appearance: Appearance) -> list[DraftItem]:
        return [
            DraftItem(None, appearance.spell(self.token(gain, appearance)), *gain.pair[2:])
            for gain in gains
        ]


class StringStyle(TokensStyle):
    name, example, shape = "string", '"(ssd gpus=4)"', Scalar
    usual = Appearance()
    unspellable = re.compile(r"[\s,;()=]|\{\{|\{%|\$\{|<%")

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        node, text = block.node, block.node.value.strip()
        return Appearance(
            quote=None if node.is_block_text() else node.style,
            parentheses=text.startswith("("),
            separator=block.separator,
            equals=_equals(block, text),
        )

    def extend(
        self, document: Document, base: Node | None, gains: list[Gain], appearance: Appearance
    ) -> Content:
        old = base.value if base else "()" if appearance.parentheses else ""
        if base:
            own = self.appearance(document, ValueBlock(base, None, {}))
            appearance = appearance._replace(quote=own.quote)
        cut = _closing_at(old)
        lead = [""] if old[:cut].strip("( ") else []
        tokens = lead + [self.token(gain, appearance) for gain in gains]
        assert appearance.separator or len(tokens) < 2
        addition = (appearance.separator or "").join(tokens)
        whole = appearance.spell(old[:cut] + addition + old[cut:])
        if not isinstance(base, Scalar) or base.anchor:
            return whole
        # A string that is wrapped over several lines stays so, if the addition needs no escape.
        written = document.text[base.start : base.end - (base.style in ("'", '"'))]
        if "\n" in written and not re.search(r"""['"\\#:\[\]{}]""", addition + written[-2:]):
            return ExtendedString(base, base.start + _closing_at(written), addition, whole)
        return whole


def _equals(block: ValueBlock, text: str) -> str:
    return ":" if block.style and ":" in text and "=" not in text else "="


def _closing_at(text: str) -> int:
    """Where the last token ends: before a closing parenthesis, and before a trailing `;`."""
    inside = text.rstrip().removesuffix(")").rstrip()
    return len(inside.rstrip(",;").rstrip())


MAPPING, RECORDS, PAIRS, NESTED = Style(), RecordsStyle(), PairsStyle(), NestedStyle()
TOKENS, ONE_STRING = TokensStyle(), StringStyle()
STYLES = {each.name: each for each in (MAPPING, RECORDS, PAIRS, TOKENS, ONE_STRING, NESTED)}
