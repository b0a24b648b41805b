"""The ways in which a host holds its values, and how each one takes a new value.

    mapping   resources: {ssd: true, gpus: 4}
    records   resources: [{name: gpus, value: 4}]
    nested    resources: {gpus: {value: 4}}
    pairs     resources: [ssd, {gpus: 4}]
    tokens    resources: [ssd, gpus=4]
    string    resources: "(ssd gpus=4)"

What stands under the key is a "block". `value_blocks.py` tells which style a block has.
"""

import re
from typing import NamedTuple

from migrate.cluster.spelling import number_text
from migrate.cluster.tokens import TOKEN, end_of_last_token, with_tokens
from migrate.cluster.values import Value, as_boolean, is_number
from migrate.yamltext.drafts import Content, Draft, DraftItem, ExtendedString, Form, form_of, revise
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Collection, Document, Mapping, Node, Scalar, Sequence, resolve
from migrate.yamltext.scalars import Spelling, spell_text

_MAY_NEED_ESCAPE = r"""['"\\#:\[\]{}]"""


class RecordFields(NamedTuple):
    """The keys of a new record, such as `{name: gpus, type: Numeric, value: 4}`."""

    name: Spelling
    value: Spelling
    constant: tuple[DraftItem, ...] = ()  # fields that are the same in every record of the type


class Gain(NamedTuple):
    """A value that a host gets."""

    resource: str
    type: str
    value: Value
    pair: DraftItem  # the resource's name and the value as they are to be spelled, with comments
    fields: RecordFields | None  # for the styles that have records
    boolean_in_token: str  # `yes` for `ssd=yes`, if this is a Boolean and the hosts write it so


class Appearance(NamedTuple):
    """The details of an existing block that new text copies."""

    form: Form = Form.BLOCK
    item_form: Form = Form.BLOCK  # of each record or pair in it
    bare_names: bool = False  # whether a list of pairs has `ssd` for `{ssd: true}`
    quote: str | None = None  # around a token or a string; None stands for `needed_quote`
    needed_quote: str = '"'  # the file's mark for text that cannot be plain
    parentheses: bool = True  # around the tokens of a string
    separator: str | None = " "  # between the tokens of a string
    equals: str = "="  # between a token's name and its value

    def spell(self, text: str) -> Spelling:
        """A token or a string of tokens, in the block's quotes."""
        quote = self.needed_quote if self.quote is None else self.quote
        return spell_text(text, quote, self.needed_quote)


_APPEARANCE_BY_FORM = {form: Appearance(form) for form in Form}  # saves one for each host


class Unclear(NamedTuple):
    """A part of a block that may hide values."""

    node: Node
    reason: str  # completes the sentence "its values ..."


class ValueBlock(NamedTuple):
    """What stands under a host's key for values."""

    node: Node
    style: "Style | None"  # None if it is null, or has only bare names such as `[ssd]`
    values: Fields  # each value's node by resource; for a token, a made-up TokenValue
    unclear: Unclear | None = None
    separator: str | None = None  # what a string has between its tokens, if it shows that

    @property
    def shape(self) -> type[Node]:
        """Mapping, Sequence or Scalar."""
        return Scalar if isinstance(self.node, Scalar) else type(self.node)

    def mapping_items(self) -> list[Mapping]:
        """The records or pairs in it."""
        return [item for item in map(resolve, self.node.children) if type(item) is Mapping]


class Style:
    """A way to hold values. A subclass says how a new value is written."""

    name: str  # as in --style
    example: str
    shape: type[Node]
    has_records = False
    has_tokens = False
    usual = Appearance()

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        return _APPEARANCE_BY_FORM[form_of(document, block.node)]

    def plain_appearance(self, document: Document) -> Appearance:
        """The appearance for a file that has no block to follow."""
        return Appearance(Form.FLOW, Form.FLOW) if document.is_json else self.usual

    def why_unspellable(self, gain: Gain) -> str | None:
        """Why this style cannot hold the value, or None if it can."""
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
        return [self.item(gain, appearance) for gain in gains]

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        raise NotImplementedError


class MappingStyle(Style):
    name = "mapping"
    example = "{ssd: true, gpus: 4}"
    shape = Mapping

    def items(self, gains: list[Gain], appearance: Appearance) -> list[DraftItem]:
        return [gain.pair for gain in gains]


class _StyleWithMappings(Style):
    """A style in which each value stands in a small mapping of its own."""

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        items = block.mapping_items()
        return Appearance(
            form=form_of(document, block.node),
            item_form=form_of(document, items[-1]) if items else Form.BLOCK,
            bare_names=len(items) < len(block.node.children),
        )


class RecordsStyle(_StyleWithMappings):
    name = "records"
    example = "[{name: gpus, value: 4}]"
    shape = Sequence
    has_records = True

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        assert gain.pair.key and gain.fields
        fields = [
            DraftItem(gain.fields.name, gain.pair.key),
            *gain.fields.constant,
            DraftItem(gain.fields.value, gain.pair.value),
        ]
        return _list_item(Draft(True, appearance.item_form, fields), gain)


class NestedStyle(_StyleWithMappings):
    name = "nested"
    example = "{gpus: {value: 4}}"
    shape = Mapping
    has_records = True

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        assert gain.fields
        fields = [*gain.fields.constant, DraftItem(gain.fields.value, gain.pair.value)]
        return gain.pair._replace(value=Draft(True, appearance.item_form, fields))


class PairsStyle(_StyleWithMappings):
    name = "pairs"
    example = "[ssd, {gpus: 4}]"
    shape = Sequence

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        name = gain.pair.key
        assert name
        can_be_bare = appearance.bare_names and "=" not in gain.resource
        if can_be_bare and as_boolean(gain.value, gain.type):
            return _list_item(name, gain)
        pair = DraftItem(name, gain.pair.value)
        return _list_item(Draft(True, appearance.item_form, [pair]), gain)


class TokensStyle(Style):
    name = "tokens"
    example = "[ssd, gpus=4]"
    shape: type[Node] = Sequence
    has_tokens = True
    usual = Appearance(Form.FLOW, quote="")
    # A line break, a space at either end, or the start of a template. Compiled when it is needed.
    unspellable = r"[\r\n]|\A\s|\s\Z|\{\{|\{%|\$[{(]|<%|%\("

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        tokens = [item for item in block.node.children if isinstance(item, Scalar)]
        marks = {token.style for token in tokens}
        quote = '"' if document.is_json else ""
        if marks in ({"'"}, {'"'}):
            quote = marks.pop()
        equals = _equals_sign(block, " ".join(token.value for token in tokens))
        return Appearance(form_of(document, block.node), quote=quote, equals=equals)

    def why_unspellable(self, gain: Gain) -> str | None:
        if as_boolean(gain.value, gain.type) is False and not gain.boolean_in_token:
            return "a token makes a Boolean true by naming it, so false has no spelling"
        for text in (gain.resource, gain.value.text):
            if found := re.search(self.unspellable, text):
                return f'"{found[0]}" would break the token apart'
        if "=" in gain.resource:
            return '"=" would break the token apart'
        return None

    def token(self, gain: Gain, appearance: Appearance) -> str:
        if gain.boolean_in_token:
            return gain.resource + appearance.equals + gain.boolean_in_token
        if as_boolean(gain.value, gain.type):
            return gain.resource
        text = number_text(gain.value) if is_number(gain.value, gain.type) else gain.value.text
        return gain.resource + appearance.equals + text

    def item(self, gain: Gain, appearance: Appearance) -> DraftItem:
        return _list_item(appearance.spell(self.token(gain, appearance)), gain)


class StringStyle(TokensStyle):
    name = "string"
    example = '"(ssd gpus=4)"'
    shape = Scalar
    usual = Appearance()
    # Anything that could end a token, or the start of a template.
    unspellable = r"[\s,;()=]|\{\{|\{%|\$\{|<%"

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        text = block.node.value.strip()
        return Appearance(
            quote=_quote_of(block.node),
            parentheses=text.startswith("("),
            separator=block.separator,
            equals=_equals_sign(block, text),
        )

    def why_unspellable(self, gain: Gain) -> str | None:
        if reason := super().why_unspellable(gain):
            return reason
        if not TOKEN.fullmatch(gain.resource):
            return "a token's name may have only letters, digits and the signs _ . + / - :"
        return None

    def extend(
        self, document: Document, base: Node | None, gains: list[Gain], appearance: Appearance
    ) -> Content:
        assert appearance.separator or len(gains) < 2
        separator = appearance.separator or ""
        tokens = [self.token(gain, appearance) for gain in gains]
        if base is None:
            text = separator.join(tokens)
            return appearance.spell(f"({text})" if appearance.parentheses else text)

        text = with_tokens(base.value, tokens, separator)
        whole = appearance._replace(quote=_quote_of(base)).spell(text)
        addition = separator + separator.join(tokens)
        written = _wrapped_text(document, base)
        if written is None or re.search(_MAY_NEED_ESCAPE, addition + written[-2:]):
            return whole
        offset = base.start + end_of_last_token(written, separator)
        return ExtendedString(base, offset, addition, whole)


def _list_item(content: Content, gain: Gain) -> DraftItem:
    """An item of a list, with the gain's comments."""
    return DraftItem(None, content, gain.pair.above, gain.pair.beside)


def _equals_sign(block: ValueBlock, text: str) -> str:
    """`:` for a block whose tokens are like `gpu:4`, and otherwise `=`."""
    if block.style and ":" in text and "=" not in text:
        return ":"
    return "="


def _quote_of(string: Node) -> str | None:
    """The string's own quotes. Block text has to get quotes when it is written on one line."""
    return None if string.is_block_text() else string.style


def _wrapped_text(document: Document, string: Node) -> str | None:
    """A string of several lines as written, up to its closing quote. It can grow in place."""
    if string.anchor:
        return None  # its aliases keep the old text
    written = document.text[string.start : string.end]
    if "\n" not in written:
        return None
    return written[:-1] if string.style in ("'", '"') else written


MAPPING = MappingStyle()
RECORDS = RecordsStyle()
PAIRS = PairsStyle()
TOKENS = TokensStyle()
ONE_STRING = StringStyle()
NESTED = NestedStyle()
STYLES: dict[str, Style] = {
    style.name: style for style in (MAPPING, RECORDS, PAIRS, TOKENS, ONE_STRING, NESTED)
}
