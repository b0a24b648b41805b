"""Parsing YAML into a Document, with ruamel.yaml's C parser or else its slower, pure one."""

import gc
import re
from collections import deque
from contextlib import suppress
from functools import partial

import _ruamel_yaml
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from migrate.text.source import Source
from migrate.yamltext import mappings, mistakes
from migrate.yamltext.masking import Mask
from migrate.yamltext.nodes import Document, Mapping, Sequence
from migrate.yamltext.tree_builder import TreeBuilder

_END_OF_STREAM = object()
# Words of those errors that the C parser also reports for valid YAML.
_MAY_BE_VALID = "anchor|alias|tag|flow|quoted|directive|a node|block scalar|unexpected"


def parse(source: Source) -> Document:
    try:
        document = _parse_or_free_memory(source)
    except YAMLError as error:
        raise mistakes.explain(source, error) from None
    mistakes.refuse_invisible_mistakes(document)
    if document.has_merge_keys:
        # `pairs` is recursive and keeps its results. Calling it from the top of the file down means
        # that a long chain of merges never needs a deep recursion later.
        for alias in document.aliases:
            mappings.pairs(alias.target)
    return document


def _parse_or_free_memory(source: Source) -> Document:
    """If memory runs out, drop the half-built tree before the error goes any further.

    Unwinding each frame needs memory too, and CPython 3.11 crashes if that fails many times.
    """
    with suppress(MemoryError):
        return _parse_with_either(source)
    gc.collect()
    raise MemoryError


def _parse_with_either(source: Source) -> Document:
    try:
        return parse_with_c(source)
    except MarkedYAMLError as error:
        if not re.search(_MAY_BE_VALID, f"{error.context} {error.problem}"):
            raise
    return parse_in_python(source)


def parse_with_c(source: Source) -> Document:
    """Parse with the C parser, which calls the tree builder directly.

    That parser makes each event by calling a class such as `ScalarEvent`, which it looks up in its
    own module. Making those objects would take a third of the parse, so during the parse the
    builder's methods stand in for the classes. A test compares the result with the pure parser's.
    """
    mask = Mask(source.text)
    builder = TreeBuilder(source, mask)
    stand_ins = {
        "ScalarEvent": builder.scalar,
        "MappingStartEvent": partial(builder.collection_start, Mapping),
        "SequenceStartEvent": partial(builder.collection_start, Sequence),
        "MappingEndEvent": builder.collection_end,
        "SequenceEndEvent": builder.collection_end,
        "AliasEvent": builder.alias,
        "DocumentStartEvent": builder.document_start,
        "StreamEndEvent": lambda *_: _END_OF_STREAM,
    }
    _run_c_parser(mask.text, stand_ins)
    return builder.document()


def _run_c_parser(text: str, stand_ins: dict[str, object]) -> None:
    # Keep this function short. When memory has run out, CPython 3.11 spins for ever in a `finally`
    # that stands past a function's 256th instruction: it must allocate that number.
    module_globals = vars(_ruamel_yaml)
    event_classes = {name: module_globals[name] for name in stand_ins}
    module_globals.update(stand_ins)
    try:
        all_events = iter(_ruamel_yaml.CParser(text).get_event, _END_OF_STREAM)
        deque(all_events, maxlen=0)  # runs through the events in C, and keeps none
    finally:
        module_globals.update(event_classes)


def parse_in_python(source: Source) -> Document:
    builder = TreeBuilder(source)
    for event in YAML(typ="safe", pure=True).parse(source.text):
        start = event.start_mark
        end = event.end_mark
        match event:
            case events.ScalarEvent(anchor=anchor, tag=tag):
                builder.scalar(anchor, tag, None, event.value, start, end, event.style)
            case events.CollectionStartEvent(anchor=anchor, tag=tag):
                shape = Mapping if isinstance(event, events.MappingStartEvent) else Sequence
                is_flow = bool(event.flow_style)
                builder.collection_start(shape, anchor, tag, None, start, end, is_flow)
            case events.CollectionEndEvent():
                builder.collection_end(start, end)
            case events.AliasEvent():
                builder.alias(event.anchor, start, end)
            case events.DocumentStartEvent():
                builder.document_start(start, end)
    return builder.document()
