"""The five ways in which a host holds its values, and how each one takes a new value."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from migrate.cluster.spelling import spell_name, spell_value
from migrate.cluster.values import Value, as_boolean
from migrate.yamltext import mappings
from migrate.yamltext.drafts import Content, Draft, ExtendedString, Form, Item, form_of, revise
from migrate.yamltext.nodes import (
    Collection,
    Document,
    Mapping,
    Node,
    Scalar,
    Sequence,
    resolve,
)
from migrate.yamltext.scalars import spell_text

COMMA_SEPARATES = re.compile(r",\s|,[\w.-]+=|\A[^=]*,")


class Gain(NamedTuple):
    """A value for a host, with the comments that travel with it."""

    resource: str
    type: str
    value: Value
    above: tuple[str, ...] = ()
    beside: str = ""


class Appearance(NamedTuple):
    """The particulars of a block that a new one copies."""

    form: Form = Form.BLOCK
    item_form: Form = Form.BLOCK
    name_field: str = "name"
    value_field: str = "value"
    bare_names: bool = False
    quote: str = '"'
    parentheses: bool = True
    separator: str = " "


_APPEARANCE_OF_FORM = {form: Appearance(form) for form in Form}


class ValueBlock(NamedTuple):
    """What stands under a host's key. Bare names alone, or no values at all, show no style.

    `values` has each value's node by resource; a token's is made up, and stands where it does.
    """

    node: Node
    style: "Style | None"
    values: dict[str, Node]

    @property
    def shape(self) -> type[Node]:
        return Scalar if isinstance(self.node, Scalar) else type(self.node)


class Style(ABC):
    name: str
    example: str
    shape: type[Node]

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        assert isinstance(block.node, Collection)
        return _APPEARANCE_OF_FORM[form_of(document, block.node)]

    def plain_appearance(self, document: Document) -> Appearance:
        """The appearance for a file that has no block to follow."""
        return Appearance(Form.FLOW, Form.FLOW) if document.is_json else Appearance()

    def why_unspellable(self, document: Document, gain: Gain) -> str | None:
        """Why this style cannot spell the value."""
        if document.is_json and not spell_value(gain.value, gain.type, as_json=True):
            return "JSON has no spelling with the same meaning"
        return None

    def extend(
        self, document: Document, base: Node | None, gains: list[Gain], appearance: Appearance
    ) -> Content:
        """`base`, or a new block, with these values added."""
        items = [self.item(document, gain, appearance) for gain in gains]
        if isinstance(base, Collection):
            return revise(document, base, items)
        return Draft(self.shape is Mapping, appearance.form, items)

    @abstractmethod
    def item(self, document: Document, gain: Gain, appearance: Appearance) -> Item: ...


@lru_cache(maxsize=4096)
def _pair(gain: Gain, as_json: bool) -> Item:
    word = spell_value(gain.value, gain.type, as_json)
    assert word
    return Item(spell_name(gain.resource, as_json), word, gain.above, gain.beside)


class MappingStyle(Style):
    name, example, shape = "mapping", "{ssd: true, gpus: 4}", Mapping

    def item(self, document: Document, gain: Gain, appearance: Appearance) -> Item:
        return _pair(gain, document.is_json)


class RecordsStyle(Style):
    name, example, shape = "records", "[{name: gpus, value: 4}]", Sequence

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        appearance = super().appearance(document, block)
        for item in _mapping_items(block):
            appearance = appearance._replace(item_form=form_of(document, item))
            for key, value in mappings.pairs(item).values():
                value_node = block.values.get(value.value)
                for other, candidate in mappings.pairs(item).values():
                    if candidate is value_node:
                        return appearance._replace(name_field=key.value, value_field=other.value)
        return appearance

    def item(self, document: Document, gain: Gain, appearance: Appearance) -> Item:
        name, value, above, beside = _pair(gain, document.is_json)
        assert name
        fields = [
            Item(spell_name(appearance.name_field, document.is_json), name),
            Item(spell_name(appearance.value_field, document.is_json), value),
        ]
        return Item(None, Draft(True, appearance.item_form, fields), above, beside)


class PairsStyle(Style):
    name, example, shape = "pairs", "[ssd, {gpus: 4}]", Sequence

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        assert isinstance(block.node, Collection)
        items = list(_mapping_items(block))
        return (
            super()
            .appearance(document, block)
            ._replace(
                item_form=form_of(document, items[-1]) if items else Form.BLOCK,
                bare_names=len(items) < len(block.node.children),
            )
        )

    def item(self, document: Document, gain: Gain, appearance: Appearance) -> Item:
        name, value, above, beside = _pair(gain, document.is_json)
        assert name
        is_bare = (
            appearance.bare_names and gain.value.spelling == "true" and "=" not in gain.resource
        )
        if is_bare and as_boolean(gain.value, gain.type):
            return Item(None, name, above, beside)
        return Item(None, Draft(True, appearance.item_form, [Item(name, value)]), above, beside)


class TokensStyle(Style):
    name, example = "tokens", "[ssd, gpus=4]"
    shape: type[Node] = Sequence
    unspellable = re.compile(r"[\r\n]|\A\s|\s\Z")

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        assert isinstance(block.node, Collection)
        quotes = {item.style for item in block.node.children if isinstance(item, Scalar)}
        quote = quotes.pop() if quotes in ({"'"}, {'"'}) else '"' * document.is_json
        return super().appearance(document, block)._replace(quote=quote)

    def plain_appearance(self, document: Document) -> Appearance:
        return Appearance(Form.FLOW, quote='"' if document.is_json else "")

    def why_unspellable(self, document: Document, gain: Gain) -> str | None:
        if as_boolean(gain.value, gain.type) is False:
            return "a Boolean is true by being named, so false has no spelling"
        if gain.value.spelling.startswith("!") and not gain.value.spelling.startswith("!!"):
            return "a token cannot carry a YAML tag"
        odd = self.unspellable.search(gain.resource) or self.unspellable.search(gain.value.text)
        if odd or "=" in gain.resource:
            return f'"{odd[0] if odd else "="}" would break the token apart'
        return None

    def token(self, gain: Gain) -> str:
        return (
            gain.resource
            if as_boolean(gain.value, gain.type)
            else f"{gain.resource}={gain.value.text}"
        )

    def item(self, document: Document, gain: Gain, appearance: Appearance) -> Item:
        return Item(None, spell_text(self.token(gain), appearance.quote), gain.above, gain.beside)


class StringStyle(TokensStyle):
    name, example, shape = "string", '"(ssd gpus=4)"', Scalar
    unspellable = re.compile(r"[\s,()]")

    def appearance(self, document: Document, block: ValueBlock) -> Appearance:
        node, text = block.node, block.node.value.strip()
        assert isinstance(node, Scalar)
        separator = " "
        if COMMA_SEPARATES.search(text):
            separator = ", " if ", " in text else ","
        quote = node.style if node.style in "'\"" else '"'
        return Appearance(quote=quote, parentheses=text.startswith("("), separator=separator)

    def plain_appearance(self, document: Document) -> Appearance:
        return Appearance()

    def extend(
        self, document: Document, base: Node | None, gains: list[Gain], appearance: Appearance
    ) -> Content:
        old = base.value if base else "()" if appearance.parentheses else ""
        if base:
            appearance = self.appearance(document, ValueBlock(base, self, {}))
        cut = _closing_at(old)
        lead = [""] if old[:cut].strip("( ") else []
        addition = appearance.separator.join(lead + [self.token(gain) for gain in gains])
        whole = spell_text(old[:cut] + addition + old[cut:], appearance.quote)
        if not isinstance(base, Scalar) or base.anchor:
            return whole
        # A string that is wrapped over several lines stays so, if the addition needs no escape.
        written = document.text[base.start : base.end - (base.style in ("'", '"'))]
        if "\n" in written and not re.search(r"""['"\\#:\[\]{}]""", addition + written[-2:]):
            return ExtendedString(base, base.start + _closing_at(written), addition, whole)
        return whole


def _closing_at(text: str) -> int:
    return len(text.rstrip().removesuffix(")").rstrip())


MAPPING, RECORDS, PAIRS = MappingStyle(), RecordsStyle(), PairsStyle()
TOKENS, ONE_STRING = TokensStyle(), StringStyle()
STYLES: dict[str, Style] = {
    each.name: each for each in (MAPPING, RECORDS, PAIRS, TOKENS, ONE_STRING)
}


def _mapping_items(block: ValueBlock) -> Iterator[Mapping]:
    assert isinstance(block.node, Collection)
    return (item for item in map(resolve, block.node.children) if type(item) is Mapping)
