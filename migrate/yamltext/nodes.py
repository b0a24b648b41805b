"""A YAML file as a tree in which each node knows its offsets in the text.

`gpus: [4, *spare]` becomes:

    Mapping, 0 to 17
        Scalar "gpus", 0 to 4
        Sequence, 6 to 17
            Scalar "4", 7 to 8
            Alias, 10 to 16, which links to the node with the anchor `&spare`

A scalar's value is always text: nothing here decides that "4" is a number. A large file has several
hundred thousand nodes, so the classes use slots, and share defaults as class attributes.
"""

import json
import re
from bisect import bisect_left
from functools import cached_property
from operator import attrgetter

from migrate.text.source import Source, skip

MAX_DEPTH = 100
NULL_WORDS = frozenset({"", "~", "null", "Null", "NULL"})
_KEEP_HEADER = re.compile(r"[^|>]*[|>]\d?\+")  # `|+` or `>+`, perhaps after an anchor or a tag
_SPACES_AND_COMMENTS = re.compile(r"(?:[ \t\r\n]+|#[^\r\n]*)*")
_ANCHOR_OR_TAG = re.compile(r"!<[^>]*>|[&!][^\s,\[\]{}]*")
_CORE_TAG = re.compile(r"!|tag:yaml\.org,2002:(?:str|int|float|bool|null|map|seq)")
start_of = attrgetter("start")


class Node:
    """A piece of a document. Every kind of node has all of these attributes."""

    __slots__ = ("start",)
    start: int  # where its anchor or tag starts, if it has one
    end: int  # just past its last character
    value: str = ""  # the text of a scalar, or of the scalar that an alias names
    anchor: str | None = None
    tag: str | None = None
    children: list["Node"] = []  # noqa: RUF012 (only a collection has any, in a list of its own)
    style = ""  # a scalar's quote, or the `|` or `>` of a block scalar
    flow = False  # whether a collection is written in brackets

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
    """A scalar. A node of exactly this class is one unquoted word, with no anchor or tag.

    Most scalars are such words, and this class holds them in half the memory of a FullScalar.
    """

    __slots__ = ("value",)
    end = property(lambda self: self.start + len(self.value))


class FullScalar(Scalar):
    """Any other scalar: quoted, empty, of several words, or with an anchor or a tag."""

    __slots__ = ("anchor", "end", "style", "tag")

    def __init__(self, start: int, end: int, value: str, style: str = "") -> None:
        self.start = start
        self.end = end
        self.value = value
        self.style = style
        self.anchor = None
        self.tag = None


# The result of looking up something that the file does not have. It reads as null.
NOTHING: Node = FullScalar(0, 0, "")


class Alias(Node):
    """`*name`, as a link to its `target`. It is child number `index` of its `parent`."""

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
    """A mapping: its `children` are a key, its value, the next key, and so on."""

    __slots__ = ("merged",)
    merged: dict[str, tuple[Node, Node]]  # unset until `mappings.pairs` keeps its result here


def resolve(node: Node) -> Node:
    """The node that an alias names. Any other node is returned as it is."""
    return node.target if type(node) is Alias else node


class Document(Source):
    """A parsed file: its text and its tree. Each list is in the order of the text."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.path, source.bom + source.text)
        self.root = NOTHING
        self.aliases: list[Alias] = []
        self.anchors: dict[str, list[Node]] = {}  # by name, which may be defined more than once
        self.scalars_with_hash: list[Scalar] = []  # in these, a `#` starts no comment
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
        """The first offset from here that is not in a space, a line break or a comment."""
        return skip(_SPACES_AND_COMMENTS, self.text, offset)

    def is_inside_flow(self, node: Node) -> bool:
        """Whether the node is an item or a value of a collection in brackets."""
        return self.text.startswith((",", "}", "]"), self.next_token(node.end))

    def keeps_blank_lines(self, block_text: Node) -> bool:
        """Whether the blank lines after a block scalar are part of its value, as with `|+`."""
        return _KEEP_HEADER.match(self.text, block_text.start, block_text.end) is not None

    def properties(self, node: Node) -> list[re.Match[str]]:
        """The node's anchor and tag, as matches in the text and in the order that it has them."""
        found: list[re.Match[str]] = []
        offset = node.start
        for expected in (node.anchor, node.tag):
            if not expected:
                continue
            match = _ANCHOR_OR_TAG.match(self.text, self.next_token(offset))
            if match:
                found.append(match)
                offset = match.end()
        return found

    def content_start(self, node: Node) -> int:
        """Where the node starts without its anchor and tag, such as at its first key or dash."""
        if not (node.anchor or node.tag):
            return node.start
        last_property = self.properties(node)[-1]
        return min(self.next_token(last_property.end()), node.end)

    def indent(self, block: Node) -> int:
        """The column of a block collection's keys or dashes."""
        return self.column(self.content_start(block))

    def item_start(self, collection: Node, index: int) -> int:
        """Where a child begins, counting its dash in a block sequence, or a key's `?`."""
        if collection.flow or type(collection) is Mapping:
            start = collection.children[index].start
            if self.text.endswith("? ", 0, start):
                return start - len("? ")
            return start
        if index == 0:
            return self.content_start(collection)
        return self.next_token(collection.children[index - 1].end)

    def leaf_before(self, offset: int) -> Node:
        """The last node that starts before `offset`. That is a scalar or an alias, as a rule."""
        node = self.root
        while True:
            count_before = bisect_left(node.children, offset, key=start_of)
            if count_before == 0:
                return node
            node = node.children[count_before - 1]
