"""Building the tree from a parser's events. A large run spends more time here than anywhere."""

import re
from collections.abc import Callable
from typing import Any

from migrate.text.source import Source, skip
from migrate.yamltext import nodes
from migrate.yamltext.nodes import Alias, Collection, Document, FullScalar, Mapping, Node, Scalar

_COLON = re.compile(r"(?:[ \t\r\n]|#[^\r\n]*+)*+:")
_SIMPLE_WORD = re.compile(r"[\w.=+-]+")


class TreeBuilder:
    """Builds a document. Each method takes the arguments of the event class of its name.

    `unmask` restores what was hidden from the parser.
    """

    def __init__(self, source: Source, unmask: Callable[[str], str] | None = None) -> None:
        self._document = Document(source)
        self._unmask = unmask
        self._open = [Collection()]
        self._siblings: list[Node] = []
        self._open[0].children = self._siblings
        self._words: dict[str, str] = {}  # keys and values repeat, so each is kept once

    def document(self) -> Document:
        for root in self._open[0].children:
            self._document.root = root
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
            word = self._words[value] = value
        if word and not (style or anchor or tag):
            node = Scalar()
            node.start = start.index
            node.value = word
            self._siblings.append(node)
            return
        full = FullScalar(start.index, end.index, word or value, style or "")
        if anchor or tag:
            self._name(full, anchor, tag)
        if word is None or full.is_block_text():
            self._settle(full)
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
        node = shape()
        node.start = node.end = start.index
        node.flow = flow_style
        node.anchor = node.tag = None
        if anchor or tag:
            self._name(node, anchor, tag)
        if len(self._open) > nodes.MAX_DEPTH:
            message = f"the nesting is deeper than the limit of {nodes.MAX_DEPTH} levels"
            raise self._document.stop("limit", node.start, message, "Flatten this part.")
        self._siblings.append(node)
        self._siblings = node.children = []
        self._open.append(node)

    def collection_end(self, start: Any, end: Any) -> None:
        node = self._open.pop()
        # Without a closing bracket the mark is at the next token, past any comments.
        node.end = end.index if node.flow and end.index > start.index else self._siblings[-1].end
        self._siblings = self._open[-1].children

    def alias(self, name: str, start: Any, end: Any) -> None:
        document, name = self._document, self._anchor(name)
        if name not in document.anchors:
            message = f"the alias *{name} has no anchor &{name} above it"
            remedy = "Define the anchor earlier in this file, or quote the text."
            raise document.stop("syntax", start.index, message, remedy)
        alias = Alias(start.index, end.index, document.anchors[name][-1], self._open[-1])
        self._siblings.append(alias)
        document.aliases.append(alias)

    def document_start(self, start: Any, *_: Any, **__: Any) -> None:
        if self._siblings:
            offset = self._document.next_token(start.index)
            message = "a second YAML document starts here, and the file must hold only one"
            raise self._document.stop("syntax", offset, message, "Join them, or remove the `---`.")

    def _name(self, node: FullScalar | Collection, anchor: str | None, tag: str | None) -> None:
        node.anchor, node.tag = anchor and self._anchor(anchor), tag
        if node.anchor:
            self._document.anchors.setdefault(node.anchor, []).append(node)

    def _anchor(self, name: str) -> str:
        return self._unmask("&" + name)[1:] if self._unmask else name

    def _settle(self, node: FullScalar) -> None:
        """Give empty and block scalars exact positions, and note a `#` that is no comment."""
        text = self._document.text
        if self._unmask:
            node.value = self._unmask(node.value)
        if node.value == "<<":
            self._document.has_merge_keys = True
        if "#" in node.value:
            self._document.scalars_with_hash.append(node)
        if node.is_block_text():
            written = text[node.start : node.end]
            if self._document.keeps_blank_lines(node):
                written = written.removesuffix("\n").removesuffix("\r")
            else:
                written = written.rstrip("\r\n")
            node.end = node.start + len(written)
        elif node.start == node.end and type(self._open[-1]) is Mapping and len(self._siblings) % 2:
            node.start = node.end = skip(_COLON, text, self._siblings[-1].end)
