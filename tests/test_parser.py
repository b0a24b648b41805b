"""The C parser is borrowed, and must be given back as it was."""

import contextlib

import pytest
from ruamel.yaml import events
from ruamel.yaml.cyaml import CParser

from migrate.findings import Stop
from migrate.text.source import Source
from migrate.yamltext.parser import parse


@pytest.mark.parametrize("text", ["a: [1]\n", "a: [\n", "a: *nowhere\n"])
def test_the_event_classes_are_restored(text):
    with contextlib.suppress(Stop):
        parse(Source("a.yaml", text))
    parser = CParser("- b\n")
    received = [type(parser.get_event()) for _ in range(4)]
    assert received[2:] == [events.SequenceStartEvent, events.ScalarEvent]
