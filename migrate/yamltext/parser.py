"""From text to a tree of positions, through ruamel.yaml's C parser or else its pure one."""

import re
from collections import deque
from functools import partial

import _ruamel_yaml
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from migrate.text.source import Source
from migrate.yamltext import mistakes
from migrate.yamltext.mappings import pairs
from migrate.yamltext.masking import masked
from migrate.yamltext.nodes import Document, Mapping, Sequence
from migrate.yamltext.tree_builder import TreeBuilder

_END = object()
# The complaints that the C parser also makes about valid YAML.
_MAY_BE_VALID = re.compile("anchor|alias|tag|flow|quoted|directive|a node|block scalar|unexpected")


def parse(source: Source) -> Document:
    try:
        try:
            document = parse_with_c(source)
        except MarkedYAMLError as error:
            if not _MAY_BE_VALID.search(f"{error.context} {error.problem}"):
                raise
            document = parse_in_python(source)
    except YAMLError as error:
        raise mistakes.explain(source, error) from None
    mistakes.refuse_odd_spaces(document)
    for alias in document.aliases if document.has_merge_keys else ():
        pairs(alias.target)  # in order, so that a long chain of merges needs no deep recursion
    return document


def parse_with_c(source: Source) -> Document:
    """The tree, from the C parser, which makes an event by calling a class in its own module.

    Making those objects would take a third of the parse, so the builder's methods stand in for the
    classes meanwhile. A test holds the result equal to that of the pure parser.
    """
    text, unmask = masked(source.text)
    builder = TreeBuilder(source, unmask)
    stand_ins = {
        "ScalarEvent": builder.scalar,
        "MappingStartEvent": partial(builder.collection_start, Mapping),
        "SequenceStartEvent": partial(builder.collection_start, Sequence),
        "MappingEndEvent": builder.collection_end,
        "SequenceEndEvent": builder.collection_end,
        "AliasEvent": builder.alias,
        "DocumentStartEvent": builder.document_start,
        "StreamEndEvent": lambda *_: _END,
    }
    names = vars(_ruamel_yaml)
    classes = {name: names[name] for name in stand_ins}
    names.update(stand_ins)
    try:
        deque(iter(_ruamel_yaml.CParser(text).get_event, _END), maxlen=0)
    finally:
        names.update(classes)
    return builder.document()


def parse_in_python(source: Source) -> Document:
    builder = TreeBuilder(source)
    for event in YAML(typ="safe", pure=True).parse(source.text):
        marks = event.start_mark, event.end_mark
        match event:
            case events.ScalarEvent():
                builder.scalar(event.anchor, event.tag, None, event.value, *marks, event.style)
            case events.CollectionStartEvent():
                shape = Mapping if isinstance(event, events.MappingStartEvent) else Sequence
                flow = bool(event.flow_style)
                builder.collection_start(shape, event.anchor, event.tag, None, *marks, flow)
            case events.CollectionEndEvent():
                builder.collection_end(*marks)
            case events.AliasEvent():
                builder.alias(event.anchor, *marks)
            case events.DocumentStartEvent():
                builder.document_start(*marks)
    return builder.document()
