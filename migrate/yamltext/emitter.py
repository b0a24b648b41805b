"""Writing new content as YAML text, in a file's own formatting. Lines are joined with LF."""

from collections.abc import Iterable
from typing import NamedTuple

from migrate.yamltext.anchors import Anchors
from migrate.yamltext.drafts import Content, Draft, DraftItem, ExtendedString, Form, revise
from migrate.yamltext.formatting import Formatting
from migrate.yamltext.nodes import MAX_DEPTH, Alias, Document, Node, Scalar
from migrate.yamltext.scalars import Spelling, spell_copy, spelling_of, tag_of, verbatim

_MAX_ALIASES_WRITTEN_OUT = 100_000


class BlockValue(NamedTuple):
    """The text of a value in a block collection."""

    inline: str  # on the line of its key or dash
    below: str  # on further lines, each with a line break before it


class Emitter:
    """Writes text that will stand at `offset`. Without `anchors`, every alias is written out."""

    def __init__(self, document: Document, formatting: Formatting, anchors: Anchors | None) -> None:
        self._document = document
        self._formatting = formatting
        self._anchors = anchors
        self._aliases_written_out = 0
        self._depth = 0
        self.offset = 0  # decides which anchors are in reach
        self.remarks: list[str] = []  # of the drafts written so far, for the caller to place

    def block(self, items: Iterable[DraftItem], indent: int) -> str:
        """Items of a block collection, each line with a line break before it."""
        margin = "\n" + " " * indent
        text = ""
        for key, value, above, beside in items:
            for comment in above:
                text += margin + comment
            if type(key) is Spelling and type(value) is Spelling and value.block:
                # Nearly every new value is such a pair, so it skips the calls below.
                text += f"{margin}{key.block}: {value.block}{beside}"
                continue
            if key is None:
                lead = "-".ljust(self._formatting.dash_width)
            else:
                lead = self.key(key, in_flow=False) + ": "
            written = self.in_block(value, indent, after_dash=key is None)
            text += (margin + lead + written.inline).rstrip() + written.below + beside
        return text

    def in_block(self, content: Content, indent: int, after_dash: bool) -> BlockValue:
        """A value in a block collection whose keys or dashes stand at `indent`."""
        properties, body = self._unwrap(content)
        if isinstance(body, Spelling):
            return BlockValue((properties + body.block).rstrip(), "")
        items = list(body.items())
        if body.form is not Form.BLOCK or not items:
            return BlockValue(properties + self._bracketed(body, items, " " * indent), "")

        self._descend()
        lines = self.block(items, indent + self._indent_step(body, after_dash))
        self._depth -= 1
        if after_dash and not properties and not items[0].above:
            # The first item shares the dash's line.
            first, line_break, rest = lines.lstrip().partition("\n")
            return BlockValue(first, line_break + rest)
        return BlockValue(properties.rstrip(), lines)

    def _indent_step(self, draft: Draft, after_dash: bool) -> int:
        if after_dash:
            return self._formatting.dash_width
        if draft.is_mapping:
            return self._formatting.mapping_indent
        return self._formatting.list_indent

    def in_flow(self, content: Content, margin: str | None) -> str:
        """A value inside brackets. With no `margin` to return to, it stays on one line."""
        properties, body = self._unwrap(content)
        if isinstance(body, Spelling):
            return properties + body.flow
        return properties + self._bracketed(body, list(body.items()), margin)

    def flow_item(self, item: DraftItem, margin: str | None) -> str:
        if item.key is None:
            return self.in_flow(item.value, margin)
        return self.key(item.key, in_flow=True) + ": " + self.in_flow(item.value, margin)

    def key(self, content: Content, in_flow: bool) -> str:
        if isinstance(content, Scalar):
            content = self._spelling(content)
        if type(content) is Spelling:
            return content.flow if in_flow else content.block
        text = self.in_flow(content, None)
        if text.startswith("*"):
            return text + " "  # or the colon would be part of the alias's name
        return text

    def _bracketed(self, draft: Draft, items: list[DraftItem], margin: str | None) -> str:
        opening, closing = "{}" if draft.is_mapping else "[]"
        if not items:
            return opening + closing
        self._descend()
        if draft.form is Form.SPREAD and margin is not None:
            inner = margin + self._formatting.spread_indent
            lines = [f"\n{inner}{self.flow_item(item, inner)}" for item in items]
            inside = ",".join(lines) + "\n" + margin
        else:
            padding = self._formatting.paddings[opening]
            inside = padding + ", ".join([self.flow_item(item, None) for item in items]) + padding
        self._depth -= 1
        return opening + inside + closing

    def _unwrap(self, content: Content) -> tuple[str, Spelling | Draft]:
        """The anchor and tag to write first, and the content as a scalar or a draft."""
        if isinstance(content, Spelling):
            return "", content
        if isinstance(content, ExtendedString):
            return "", content.whole
        if isinstance(content, Scalar):
            return "", self._spelling(content)
        if isinstance(content, Alias):
            return self._unwrap_alias(content)
        if isinstance(content, Node):
            content = revise(self._document, content)
        self.remarks += content.remarks
        if content.origin.tag:
            return tag_of(self._document, content.origin) + " ", content
        return "", content

    def _unwrap_alias(self, alias: Alias) -> tuple[str, Spelling | Draft]:
        """The alias itself if it keeps its meaning here, or else a copy of what it named.

        Returns the anchor and tag that go before the body, and the body.
        """
        if self._anchors and self._anchors.can_stand(alias, self.offset):
            return "", verbatim(f"*{alias.name}")
        self._aliases_written_out += 1
        tag, body = self._unwrap(alias.target)
        if not self._anchors:
            return tag, body
        has_taken_anchor = self._anchors.take_over(alias, self.offset)
        if has_taken_anchor:
            return f"&{alias.name} {tag}", body
        return tag, body

    def _spelling(self, node: Scalar) -> Spelling:
        spelling = spell_copy(node.value, spelling_of(self._document, node))
        if self._document.is_inside_flow(node):
            return verbatim(spelling.block)  # The file shows that it needs no quotes in brackets.
        return spelling

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH or self._aliases_written_out > _MAX_ALIASES_WRITTEN_OUT:
            message = (
                "the edit must replace an alias here by a copy of what it names, "
                "but the alias is circular or expands too far"
            )
            remedy = "Replace the alias by hand with the data that it should stand for."
            raise self._document.stop("limit", self.offset, message, remedy)
