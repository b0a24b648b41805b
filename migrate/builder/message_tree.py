"""A decoded message as plain Python data.

    (hosts = [(name = "gpu01", state = open, limits = (jobs = 4))])

becomes

    {"hosts": [{"name": "gpu01", "state": Tag("open"), "limits.jobs": 4}]}

A struct is a dict with every field, except the members of a union that are not active. The fields
of a nested struct stand in the same dict, under dotted names, so only lists add depth. Void and a
struct with no fields are None, and Data is bytes.
"""

from collections.abc import Iterator
from typing import Any

from migrate.proofs.wire_values import spelled

Struct = dict[str, Any]
# The messages in one built file. Most files have one.
Messages = list[Struct]


class Tag(str):
    """The value of an enum. It compares as its name does, but can be told from a Text."""

    __slots__ = ()


# A float's NaN is decoded as this, because a real NaN would differ from itself.
NAN = Tag("nan")


def dotted(path: str, field: str) -> str:
    return f"{path}.{field}" if path else field


def last_name(path: str) -> str:
    """`resources` for `hosts[*].resources`."""
    return path.rpartition(".")[2]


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


def as_text(node: Any) -> str:
    """A part of a message, much as `capnp decode` prints it."""
    if isinstance(node, dict):
        fields = [f"{name} = {as_text(value)}" for name, value in node.items()]
        return f"({', '.join(fields)})"
    if isinstance(node, list):
        return f"[{', '.join(map(as_text, node))}]"
    if isinstance(node, bytes):
        return f"0x{node.hex()}"
    if type(node) is str:
        escaped = node.replace("\\", "\\\\").replace('"', '\\"')
        return f'"{escaped}"'
    if node is None:
        return "void"
    return spelled(node)
