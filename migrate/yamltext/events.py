"""ruamel.yaml's two parsers as streams of events whose marks agree."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import ScalarEvent

# The C parser refuses `[gpu:a100:4]` and `{url: http://x}`, and the pure one is 25 times slower.
# Such a colon is only ever text, so it is hidden behind one other character while C parses.
_INNER_COLON = re.compile(r""":(?=[^\s,\[\]{}])(?<=[^\s"'\[\]{},]:)""")
_MASK = "\ue03a"
_ONLY_C_OBJECTS_TO = re.compile("anchor|alias|tag|flow|plain|quoted|directive|a node")


def fast_events(text: str) -> Iterator[Any]:
    masked, count = (text, 0) if _MASK in text else _INNER_COLON.subn(_MASK, text)
    events = iter(CParser(masked).get_event, None)
    return _unmasked(events) if count else events


def _unmasked(events: Iterator[Any]) -> Iterator[Any]:
    for event in events:
        if type(event) is ScalarEvent:
            event.value = event.value.replace(_MASK, ":")
        yield event


def may_be_valid(error: MarkedYAMLError) -> bool:
    """Whether this complaint of the C parser is worth the pure parser's time."""
    about = f"{error.context} {error.problem}"
    return bool(_ONLY_C_OBJECTS_TO.search(about)) and "tab character" not in about


def thorough_events(text: str) -> Iterator[Any]:
    for event in YAML(typ="safe", pure=True).parse(text):
        if type(event) is ScalarEvent:
            event.style = event.style or ""
        yield event
