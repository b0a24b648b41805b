"""Building the tree from a parser's events.

For `gpus: [4]` the parser calls `collection_start` and `scalar`, then the same again for the list,
and then `collection_end` twice.

These methods have to stay tight. A migration of 10,000 hosts calls them 600,000 times, and spends
almost half of its time parsing. That is why the commonest nodes have no constructor, and get their
attributes assigned here.
"""

import re
from typing import Any

from migrate.text.source import Source, skip
from migrate.yamltext.masking import NO_MASK, Mask
from migrate.yamltext.nodes import (
    MAX_DEPTH,
    Alias,
    Collection,
    Document,
    FullScalar,
    Mapping,
    Node,
    Scalar,
)

_UP_TO_COLON = re.compile(r"(?:[ \t\r\n]|#[^\r\n]*+)*+:")
# A value like this is written exactly as it reads, and holds nothing that was masked.
_SIMPLE_WORD = re.compile(r"[\w.=+-]+")


class TreeBuilder:
    """Each public method takes the arguments of ruamel.yaml's event class of the same name.

    `start` and `end` are the parser's marks, whose `index` is an offset in the text.
    """

    def __init__(self, source: Source, mask: Mask = NO_MASK) -> None:
        self._document = Document(source)
        self._mask = mask
        self._top_level = Collection()  # a holder for the document's root
        self._top_level.children = []
        self._open = [self._top_level]  # the collections that have started but not ended
        self._siblings: list[Node] = self._top_level.children  # the children of the innermost one
        self._words: dict[str, str] = {}  # keys and values repeat, so each is kept only once

    def document(self) -> Document:
        if self._top_level.children:  # an empty file has no root
            self._document.root = self._top_level.children[0]
        return self._document

    def scalar(
        self,
        anchor: str | None,
        tag: str | None,
        implicit: Any,
        value: str,
        start: Any,
        end: Any,
        style: str | None = None,
    ) -> None:
        word = self._words.get(value)
        if word is None and (value.isalnum() or _SIMPLE_WORD.fullmatch(value)):
            word = value
            self._words[word] = word
        if word and not (style or anchor or tag):
            node = Scalar()
            node.start = start.index
            node.value = word
            self._siblings.append(node)
            return

        full = FullScalar(start.index, end.index, word or value, style or "")
        if anchor or tag:
            self._set_anchor_and_tag(full, anchor, tag)
        if word is None:
            self._inspect_value(full)
        if style == "|" or style == ">":
            full.end = self._block_text_end(full)
        elif not value and full.start == full.end:
            self._place_omitted_value(full)
        self._siblings.append(full)

    def collection_start(
        self,
        shape: type[Collection],
        anchor: str | None,
        tag: str | None,
        implicit: Any,
        start: Any,
        end: Any,
        flow_style: bool,
    ) -> None:
        """`shape`, which is Mapping or Sequence, comes before the event's own arguments."""
        offset = start.index
        if len(self._open) > MAX_DEPTH:
            message = f"the nesting is deeper than the limit of {MAX_DEPTH} levels"
            raise self._document.stop("limit", offset, message, "Flatten this part.")
        node = shape()
        node.start = offset
        node.end = offset  # until `collection_end` knows better
        node.flow = flow_style
        node.anchor = None
        node.tag = None
        node.children = []
        if anchor or tag:
            self._set_anchor_and_tag(node, anchor, tag)
        self._siblings.append(node)
        self._open.append(node)
        self._siblings = node.children

    def collection_end(self, start: Any, end: Any) -> None:
        node = self._open.pop()
        if node.flow and end.index > start.index:  # the marks span its closing bracket
            node.end = end.index
        else:  # the marks are at the next token, past any comments
            node.end = self._siblings[-1].end
        self._siblings = self._open[-1].children

    def alias(self, masked_name: str, start: Any, end: Any) -> None:
        name = self._mask.restore_name(masked_name)
        definitions = self._document.anchors.get(name)
        if not definitions:
            message = f"the alias *{name} has no anchor &{name} above it"
            remedy = "Define the anchor earlier in this file. If this is text, put it in quotes."
            raise self._document.stop("syntax", start.index, message, remedy)
        alias = Alias(start.index, end.index, target=definitions[-1], parent=self._open[-1])
        self._siblings.append(alias)
        self._document.aliases.append(alias)

    def document_start(self, start: Any, *_: Any, **__: Any) -> None:
        if self._top_level.children:
            offset = self._document.next_token(start.index)
            message = "a second YAML document starts here, but the file must hold only one"
            remedy = "Join the two documents, or remove the `---`."
            raise self._document.stop("syntax", offset, message, remedy)

    def _set_anchor_and_tag(
        self, node: FullScalar | Collection, anchor: str | None, tag: str | None
    ) -> None:
        node.tag = tag
        if anchor:
            node.anchor = self._mask.restore_name(anchor)
            self._document.anchors.setdefault(node.anchor, []).append(node)

    def _inspect_value(self, node: FullScalar) -> None:
        """Unmask a value that is no simple word, and note what the document must know of it."""
        node.value = self._mask.restore_value(node.value)
        if node.value == "<<":
            self._document.has_merge_keys = True
        if "#" in node.value:
            self._document.scalars_with_hash.append(node)

    def _block_text_end(self, node: FullScalar) -> int:
        """The end of a block scalar's last line. The parser's mark is past any blank lines."""
        written = self._document.text[node.start : node.end]
        if self._document.keeps_blank_lines(node):
            written = written.removesuffix("\n").removesuffix("\r")
        else:
            written = written.rstrip("\r\n")
        return node.start + len(written)

    def _place_omitted_value(self, node: FullScalar) -> None:
        """Put the missing value of `key:` just after the colon. The two parsers disagree on it."""
        follows_key = type(self._open[-1]) is Mapping and len(self._siblings) % 2 == 1
        if follows_key:
            key = self._siblings[-1]
            node.start = skip(_UP_TO_COLON, self._document.text, key.end)
            node.end = node.start
