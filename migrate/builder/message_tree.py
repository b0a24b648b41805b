"""A decoded message as plain Python data.

    (hosts = [(name = "gpu01", state = open, resources = [(name = "gpus", number = 4)])])

becomes

    {"hosts": [{"name": "gpu01", "state": Tag("open"),
                "resources": [{"name": "gpus", "number": 4.0}]}]}

A struct is a dict with every field, except the members of a union that are not active.
Void is None, and Data is bytes.
"""

from collections.abc import Iterator
from typing import Any

Struct = dict[str, Any]
# The messages in one built file. Most files have one.
Messages = list[Struct]


class Tag(str):
    """The value of an enum. It compares as its name does, but can be told from a Text."""

    __slots__ = ()


def texts_in(node: Any) -> Iterator[str]:
    """Every Text and enum value in a tree."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict):
        for child in node.values():
            yield from texts_in(child)
    elif isinstance(node, list):
        for child in node:
            yield from texts_in(child)
