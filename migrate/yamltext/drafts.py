"""What a document should become, as plain data that shares its unchanged nodes."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from migrate.yamltext.nodes import NOTHING, Document, Mapping, Node
from migrate.yamltext.scalars import Spelling


class Form(StrEnum):
    BLOCK = "block"
    FLOW = "flow"
    SPREAD = "flow, one item a line"


class ExtendedString(NamedTuple):
    """A string with `addition` put in at `offset`, where it stands; elsewhere it is `whole`."""

    origin: Node
    offset: int
    addition: str
    whole: Spelling


# An existing node, anywhere but in its own place, stands for a copy of it without comments.
Content: TypeAlias = "Spelling | ExtendedString | Node | Draft"


class Item(NamedTuple):
    """A new pair, or with no key a new list item. Comments are written where there is room.

    `beside` starts with its gap.
    """

    key: "Content | None"
    value: Content
    above: tuple[str, ...] = ()
    beside: str = ""


class Draft:
    """A collection: `origin` with changes, or a new one.

    In its origin's place it becomes edits; anywhere else it is written out. Indexes are positions
    in `origin.children`. `remarks` are comment lines, left where the removed pair stood.
    """

    def __init__(
        self, is_mapping: bool, form: Form, added: list[Item], origin: Node = NOTHING
    ) -> None:
        self.is_mapping = is_mapping
        self.form = form
        self.origin = origin
        self.added = added
        self.replaced: dict[int, Content] = {}
        self.inserted: dict[int, list[Item]] = {}
        self.removed: int | None = None
        self.remarks: tuple[str, ...] = ()

    def items(self) -> Iterator[Item]:
        children = self.origin.children
        for index in range(self.is_mapping, len(children), 1 + self.is_mapping):
            if index != self.removed:
                key = self.replaced.get(index - 1, children[index - 1]) if self.is_mapping else None
                yield Item(key, self.replaced.get(index, children[index]))
            yield from self.inserted.get(index, ())
        yield from self.added


def form_of(document: Document, node: Node) -> Form:
    if not node.flow:
        return Form.BLOCK
    spread = node.children and document.starts_line(node.children[0].start)
    return Form.SPREAD if spread and node.children[0].start > node.start else Form.FLOW


def revise(document: Document, node: Node, added: list[Item] | None = None) -> Draft:
    return Draft(type(node) is Mapping, form_of(document, node), added or [], node)
