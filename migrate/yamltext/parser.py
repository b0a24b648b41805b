"""From text to a tree of positions."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import events as ev
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from migrate.text.source import Source, skip
from migrate.yamltext import mistakes
from migrate.yamltext.events import fast_events, may_be_valid, thorough_events
from migrate.yamltext.nodes import (
    TRIVIA,
    Alias,
    Collection,
    Document,
    Mapping,
    Node,
    Scalar,
    Sequence,
)

MAX_DEPTH = 100
KEEP_HEADER = re.compile(r"\A[^|>]*[|>]\d?\+")
_COLON = re.compile(r"(?:[ \t\r\n]|#[^\r\n]*+)*+:")


def parse(source: Source) -> Document:
    try:
        try:
            document = _build(source, fast_events(source.text))
        except MarkedYAMLError as error:
            if not may_be_valid(error):
                raise
            document = _build(source, thorough_events(source.text))
    except YAMLError as error:
        raise mistakes.explain(source, error) from None
    mistakes.refuse_odd_spaces(document)
    return document


def _build(source: Source, events: Iterator[Any]) -> Document:
    """One flat loop, because a large run spends more time here than anywhere else."""
    document = Document(source)
    top = parent = Collection(0, False)
    siblings = top.children
    parents: list[Collection] = []
    shared: dict[str, str] = {}  # keys and values repeat, so equal strings are kept once
    scalar_event, mapping_start, mapping_end = (
        ev.ScalarEvent,
        ev.MappingStartEvent,
        ev.MappingEndEvent,
    )
    sequence_start, sequence_end = ev.SequenceStartEvent, ev.SequenceEndEvent
    node: Node
    for event in events:
        kind = type(event)
        if kind is scalar_event:
            value, style = event.value, event.style
            value = shared.setdefault(value, value)
            node = Scalar(event.start_mark.index, event.end_mark.index, value, style)
            if style or not value or "#" in value:
                _settle(document, node, parent)
            siblings.append(node)
        elif kind is mapping_start or kind is sequence_start:
            shape = Mapping if kind is mapping_start else Sequence
            node = shape(event.start_mark.index, event.flow_style)
            siblings.append(node)
            parents.append(parent)
            parent, siblings = node, node.children
            if len(parents) > MAX_DEPTH:
                message = f"the nesting is deeper than the limit of {MAX_DEPTH} levels"
                raise source.stop("limit", node.start, message, "Flatten this part of the file.")
        elif kind is mapping_end or kind is sequence_end:
            # Without a closing bracket the mark is at the next token, past any comments.
            closed = parent.flow and event.end_mark.index > event.start_mark.index
            parent.end = event.end_mark.index if closed else siblings[-1].end
            parent = parents.pop()
            siblings = parent.children
            continue
        else:
            _other_event(document, event, parent)
            continue
        if event.anchor or event.ctag:
            node.anchor, node.tag = event.anchor, event.tag
            if node.anchor:
                document.anchors.setdefault(node.anchor, []).append(node)
    if top.children:
        document.root = top.children[0]
    return document


def _settle(document: Document, node: Scalar, parent: Collection) -> None:
    """Give empty and block scalars exact positions, and note a `#` that is no comment."""
    text = document.text
    if "#" in node.value:
        document.hashed.append(node)
    if node.style in ("|", ">"):
        written = text[node.start : node.end]
        if KEEP_HEADER.search(written):
            written = written.removesuffix("\n").removesuffix("\r")
        else:
            written = written.rstrip("\r\n")
        node.end = node.start + len(written)
    elif node.start == node.end and type(parent) is Mapping and len(parent.children) % 2:
        node.start = node.end = skip(_COLON, text, parent.children[-1].end)


def _other_event(document: Document, event: Any, parent: Collection) -> None:
    start = event.start_mark.index
    if type(event) is ev.AliasEvent:
        if event.anchor not in document.anchors:
            message = f"the alias *{event.anchor} has no anchor &{event.anchor} above it"
            remedy = "Define the anchor earlier in this file, or quote the text."
            raise document.source.stop("syntax", start, message, remedy)
        alias = Alias(start, event.end_mark.index, document.anchors[event.anchor][-1], parent)
        parent.children.append(alias)
        document.aliases.append(alias)
    elif type(event) is ev.DocumentStartEvent and parent.children:
        raise document.source.stop(
            "syntax",
            skip(TRIVIA, document.text, start),
            "a second YAML document starts here, and the file must hold only one",
            "Join the documents, or remove this `---`.",
        )
