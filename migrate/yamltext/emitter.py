"""Writing new content as YAML text, in a file's own formatting. Lines are joined with LF."""

from collections.abc import Iterable

from migrate.yamltext.anchors import Anchors
from migrate.yamltext.drafts import Content, Draft, ExtendedString, Form, Item, revise
from migrate.yamltext.formatting import Formatting
from migrate.yamltext.nodes import MAX_DEPTH, Alias, Document, Node, Scalar
from migrate.yamltext.scalars import Spelling, spell_copy, spelling_of

_MAX_ALIASES_WRITTEN_OUT = 100_000


class Emitter:
    """Writes text that will stand at `offset`. Without `anchors`, every alias is written out."""

    def __init__(self, document: Document, formatting: Formatting, anchors: Anchors | None) -> None:
        self._document = document
        self._formatting = formatting
        self._anchors = anchors
        self._written_out = 0
        self._depth = 0
        self.offset = 0
        self.remarks: list[str] = []

    def block(self, items: Iterable[Item], indent: int) -> str:
        """Items of a block collection, each line with a break before it."""
        margin = "\n" + " " * indent
        text = ""
        for key, value, above, beside in items:
            for comment in above:
                text += margin + comment
            if type(key) is Spelling and type(value) is Spelling and value.block:
                text += f"{margin}{key.block}: {value.block}"
            elif key is None:
                gap = " " * (self._formatting.dash_width - 1)
                inline, below = self.in_block(value, indent, after_dash=True)
                text += f"{margin}-{gap}{inline}".rstrip() + below
            else:
                name = self.key(key, in_flow=False)
                inline, below = self.in_block(value, indent, after_dash=False)
                text += f"{margin}{name}: {inline}".rstrip() + below
            if beside:
                text += beside
        return text

    def in_block(self, content: Content, indent: int, after_dash: bool) -> tuple[str, str]:
        """A value in a block collection: what follows its colon or dash, and the lines below."""
        properties, shape = self._open(content)
        if isinstance(shape, Spelling):
            return (properties + shape.block).rstrip(), ""
        items = list(shape.items())
        if shape.form is not Form.BLOCK or not items:
            return properties + self._bracketed(shape, items, " " * indent), ""
        if after_dash:
            step = self._formatting.dash_width
        else:
            step = self._formatting.indents[shape.is_mapping]
        self._descend()
        below = self.block(items, indent + step)
        self._depth -= 1
        if after_dash and not properties and not items[0].above:
            first, *rest = below.lstrip().split("\n", 1)
            return first, "".join("\n" + lines for lines in rest)
        return properties.rstrip(), below

    def in_flow(self, content: Content, margin: str | None) -> str:
        """A value inside brackets. With no `margin` to return to, it stays on one line."""
        properties, shape = self._open(content)
        if isinstance(shape, Spelling):
            return properties + shape.flow
        return properties + self._bracketed(shape, list(shape.items()), margin)

    def flow_item(self, item: Item, margin: str | None) -> str:
        key = "" if item.key is None else self.key(item.key, in_flow=True) + ": "
        return key + self.in_flow(item.value, margin)

    def key(self, content: Content, in_flow: bool) -> str:
        if isinstance(content, Scalar):
            content = self._spelling(content)
        if type(content) is Spelling:
            return content.flow if in_flow else content.block
        text = self.in_flow(content, None)
        return text + " " if text.startswith("*") else text

    def _bracketed(self, draft: Draft, items: list[Item], margin: str | None) -> str:
        opening, closing = "{}" if draft.is_mapping else "[]"
        if not items:
            return opening + closing
        self._descend()
        if draft.form is Form.SPREAD and margin is not None:
            inner = margin + self._formatting.spread_indent
            body = ",".join(f"\n{inner}{self.flow_item(item, inner)}" for item in items)
            body += "\n" + margin
        else:
            gap = self._formatting.paddings[opening]
            body = gap + ", ".join([self.flow_item(item, None) for item in items]) + gap
        self._depth -= 1
        return opening + body + closing

    def _open(self, content: Content) -> tuple[str, Spelling | Draft]:
        """The content as a word or a draft, and the anchor and tag to write before it."""
        if isinstance(content, Spelling):
            return "", content
        if isinstance(content, ExtendedString):
            return "", content.whole
        if isinstance(content, Scalar):
            return "", self._spelling(content)
        if isinstance(content, Alias):
            return self._open_alias(content)
        if isinstance(content, Node):
            content = revise(self._document, content)
        self.remarks += content.remarks
        if content.origin.tag:
            found = self._document.properties(content.origin)
            return "".join(tag[0] + " " for tag in found if tag[0][0] == "!"), content
        return "", content

    def _open_alias(self, alias: Alias) -> tuple[str, Spelling | Draft]:
        if self._anchors and self._anchors.can_stand(alias, self.offset):
            return "", Spelling(f"*{alias.name}", f"*{alias.name}")
        self._written_out += 1
        tag, shape = self._open(alias.target)
        if self._anchors and self._anchors.take_over(alias, self.offset):
            return f"&{alias.name} {tag}", shape
        return tag, shape

    def _spelling(self, node: Scalar) -> Spelling:
        return spell_copy(node.value, spelling_of(self._document, node))

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH or self._written_out > _MAX_ALIASES_WRITTEN_OUT:
            message = "an alias here must be written out, but is circular or expands too far"
            remedy = "Replace the alias with what it should mean."
            raise self._document.stop("limit", self.offset, message, remedy)
