"""Reading a node as a value, a flag or a name."""

import zlib

from migrate.cluster import ranges
from migrate.cluster.values import Value
from migrate.wording import shown
from migrate.yamltext.nodes import Document, FullScalar, Mapping, Node, Scalar, resolve
from migrate.yamltext.scalars import spelling_of


class TokenValue(FullScalar):
    """What follows the `=`. It is no node of the file, and stands where its token does."""


class BareName(TokenValue):
    """The value that a resource has by being named."""


def read_value(document: Document, node: Node) -> Value:
    node = resolve(node)
    if isinstance(node, Scalar):
        respelled = isinstance(node, TokenValue) or document.is_json
        return Value(node.value, spelling_of(document, node) or "null", respelled=respelled)
    kind = "mapping" if type(node) is Mapping else "list"
    return Value(f"{kind} {_checksum(node):08x}", f"a {kind}", single=False)


def _checksum(root: Node) -> int:
    """A checksum of the content alone, visiting what aliases share only once."""
    checksum, seen, waiting = 0, set(), [root]
    while waiting:
        node = resolve(waiting.pop())
        checksum = zlib.crc32(ascii(node.value).encode(), checksum)
        if node not in seen:
            seen.add(node)
            waiting += node.children
    return checksum


def count_hosts(document: Document, name: str, offset: int, so_far: int) -> int:
    """Add a name's hosts to a count, before any of them is listed."""
    try:
        count = so_far + ranges.size(name)
    except ValueError as fault:
        message = f"{shown(name)} is not a host range: {fault}"
        raise document.stop("layout", offset, message, "Write it like node[01-16,20].") from None
    if count > ranges.MAX_HOSTS:
        message = f"{shown(name)} takes the hosts past the limit of {ranges.MAX_HOSTS:,}"
        raise document.stop("limit", offset, message, "Check the range for a stray digit.")
    return count
