"""A small tree that remembers where each node stands. Aliases are links, never copies."""

import json
import re
from bisect import bisect_left
from functools import cached_property
from operator import attrgetter

from migrate.text.source import Source, skip

MAX_DEPTH = 100
_KEEP_HEADER = re.compile(r"[^|>]*[|>]\d?\+")
NULL_WORDS = frozenset({"", "~", "null", "Null", "NULL"})
_TRIVIA = re.compile(r"(?:[ \t\r\n]+|#[^\r\n]*)*")
_PROPERTY = re.compile(r"!<[^>]*>|[&!][^\s,\[\]{}]*")
_CORE_TAG = re.compile(r"!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq)")
start_of = attrgetter("start")


class Node:
    """A piece of a document. `start` includes its anchor and tag; `end` is just past it.

    `value` is a scalar's content, also through an alias; on a collection it is empty.
    `children` are a collection's. `style` is empty unless it is a scalar's quote, `|` or `>`.
    """

    __slots__ = ("start",)
    start: int
    end: int
    value: str = ""
    anchor: str | None = None
    tag: str | None = None
    children: list["Node"] = []  # noqa: RUF012
    style = ""
    flow = False

    def is_block_text(self) -> bool:
        return self.style in ("|", ">")

    def has_local_tag(self) -> bool:
        """Whether it has a tag such as `!include`, whose meaning only the builder knows."""
        tag = resolve(self).tag
        return tag is not None and not _CORE_TAG.fullmatch(tag)

    def is_null(self) -> bool:
        node = resolve(self)
        if not isinstance(node, Scalar):
            return False
        if node.tag:
            return node.tag.endswith(":null")
        return not node.style and node.value in NULL_WORDS


class Scalar(Node):
    """A scalar. Most are one plain word, and this class itself holds those in half the memory."""

    __slots__ = ("value",)
    end = property(lambda self: self.start + len(self.value))


class FullScalar(Scalar):
    __slots__ = ("anchor", "end", "style", "tag")

    def __init__(self, start: int, end: int, value: str, style: str = "") -> None:
        self.start = start
        self.end = end
        self.value = value
        self.style = style
        self.anchor = self.tag = None


# What stands where a file has nothing: a null with no children.
NOTHING: Node = FullScalar(0, 0, "")


class Alias(Node):
    __slots__ = ("end", "index", "name", "parent", "target", "value")

    def __init__(self, start: int, end: int, target: Node, parent: Node) -> None:
        self.start = start
        self.end = end
        self.value = target.value
        self.name = target.anchor
        self.target = target
        self.parent = parent
        self.index = len(parent.children)


class Collection(Node):
    __slots__ = ("anchor", "children", "end", "flow", "tag")


class Sequence(Collection):
    __slots__ = ()


class Mapping(Collection):
    """A mapping: `children` are keys and values by turns. `merged` caches its merge keys."""

    __slots__ = ("merged",)
    merged: dict[str, tuple[Node, Node]]


def resolve(node: Node) -> Node:
    return node.target if type(node) is Alias else node


class Document(Source):
    """A parsed file. In its `scalars_with_hash`, a `#` starts no comment."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.path, source.bom + source.text)
        self.root = NOTHING
        self.aliases: list[Alias] = []
        self.anchors: dict[str, list[Node]] = {}
        self.scalars_with_hash: list[Scalar] = []
        self.has_merge_keys = False

    @cached_property
    def is_json(self) -> bool:
        if not self.root.flow:
            return False
        try:
            json.loads(self.text)
        except ValueError:
            return False
        return True

    def next_token(self, offset: int) -> int:
        """Past any spaces, line breaks and comments."""
        return skip(_TRIVIA, self.text, offset)

    def keeps_blank_lines(self, block_text: Node) -> bool:
        return _KEEP_HEADER.match(self.text, block_text.start, block_text.end) is not None

    def properties(self, node: Node) -> list[re.Match[str]]:
        """Where the node's anchor and tag stand."""
        found: list[re.Match[str]] = []
        offset = node.start
        for _ in range(bool(node.anchor) + bool(node.tag)):
            if match := _PROPERTY.match(self.text, self.next_token(offset)):
                found.append(match)
                offset = match.end()
        return found

    def content_start(self, node: Node) -> int:
        """Past the anchor and tag: at a block collection's first key or dash."""
        if not (node.anchor or node.tag):
            return node.start
        return min(self.next_token(self.properties(node)[-1].end()), node.end)

    def indent(self, block: Node) -> int:
        return self.column(self.content_start(block))

    def item_start(self, collection: Node, index: int) -> int:
        """Where a child begins, counting its dash in a block sequence, or a key's `?`."""
        if collection.flow or type(collection) is Mapping:
            start = collection.children[index].start
            return start - 2 if self.text.endswith("? ", 0, start) else start
        if index == 0:
            return self.content_start(collection)
        return self.next_token(collection.children[index - 1].end)

    def leaf_before(self, offset: int) -> Node:
        """The innermost of the last nodes that begin before `offset`."""
        node = self.root
        while index := bisect_left(node.children, offset, key=start_of):
            node = node.children[index - 1]
        return node
