"""The C parser is borrowed, and must be given back as it was."""

import contextlib

import pytest
from ruamel.yaml import events
from ruamel.yaml.cyaml import CParser
from support.trees import outline

from migrate.findings import Stop
from migrate.text.source import Source
from migrate.yamltext.parser import parse, parse_in_python, parse_with_c


@pytest.mark.parametrize("text", ["a: [1]\n", "a: [\n", "a: *nowhere\n"])
def test_the_event_classes_are_restored(text):
    with contextlib.suppress(Stop):
        parse(Source("a.yaml", text))
    parser = CParser("- b\n")
    received = [type(parser.get_event()) for _ in range(4)]
    assert received[2:] == [events.SequenceStartEvent, events.ScalarEvent]


@pytest.mark.parametrize(
    "text",
    [
        "a: &site.east {b: 1}\nc: [*site.east, &é 2, *é]\n",
        "a: &x.y 1\nb: &aaa 2\nc: [*x.y, *aaa, '*x.y &x.y *aab']  # &x.y\nd: R &x.y D\n",
    ],
)
def test_the_c_parser_takes_odd_anchor_names_as_the_pure_one_does(text):
    source = Source("a.yaml", text)
    assert outline(parse_with_c(source).root) == outline(parse_in_python(source).root)
