"""What a document should become, as plain data that shares its unchanged nodes.

To give node01 `gpus: 4`, a rewrite builds this, and the patcher turns it into one insertion:

    Draft of the root          replaced: the value of `hosts`
      Draft of `hosts`         replaced: the item for node01
        Draft of node01        replaced: the value of `resources`
          Draft of `resources`    added: DraftItem(gpus, 4)
"""

from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from migrate.text.edits import Edit
from migrate.yamltext.nodes import NOTHING, Document, Mapping, Node
from migrate.yamltext.scalars import Spelling


class Form(StrEnum):
    """How a collection is laid out."""

    BLOCK = "block"  # by indentation
    FLOW = "flow"  # in brackets
    SPREAD = "flow, one item a line"


class ExtendedString(NamedTuple):
    """A string that grows by an insertion, so that it keeps its line breaks."""

    origin: Node
    offset: int  # where `addition` goes in the file
    addition: str
    whole: Spelling  # the longer string, for writing it anywhere but in the origin's place


# What a draft can put in a place. An existing node stands for a copy of it, without its comments.
Content: TypeAlias = "Spelling | ExtendedString | Node | Draft"


class DraftItem(NamedTuple):
    """A pair of a mapping, or an item of a list. Its comments are written if it gets a line."""

    key: "Content | None"  # None in a list
    value: Content
    above: tuple[str, ...] = ()  # comment lines
    beside: str = ""  # a comment, with the spaces before it


class Draft:
    """A new collection, or an existing one (its `origin`) with changes.

    In its origin's place a draft becomes a few edits. Anywhere else it is written out whole.
    Each index is a position in `origin.children`, where a mapping has keys and values by turns.
    """

    __slots__ = (
        "added",
        "cuts",
        "dropped",
        "form",
        "inserted",
        "is_mapping",
        "origin",
        "remarks",
        "removed",
        "replaced",
    )

    def __init__(
        self, is_mapping: bool, form: Form, added: list[DraftItem], origin: Node = NOTHING
    ) -> None:
        self.is_mapping = is_mapping
        self.form = form
        self.origin = origin
        self.added = added  # at the end
        self.replaced: dict[int, Content] = {}
        self.inserted: dict[int, list[DraftItem]] = {}  # after the child with this index
        self.removed: int | None = None  # the index of the value whose pair goes
        self.remarks: tuple[str, ...] = ()  # comment lines to leave where that pair stood
        self.dropped: Collection[int] = ()  # the indexes of the list items that go
        self.cuts: Sequence[Edit] = ()  # the edits that take those items out of the origin

    def items(self) -> Iterator[DraftItem]:
        """Every item that the collection will have, in order."""
        count = len(self.origin.children)
        value_indexes = range(1, count, 2) if self.is_mapping else range(count)
        for index in value_indexes:
            if index != self.removed and index not in self.dropped:
                key = self._child(index - 1) if self.is_mapping else None
                yield DraftItem(key, self._child(index))
            yield from self.inserted.get(index, ())
        yield from self.added

    def _child(self, index: int) -> Content:
        return self.replaced.get(index, self.origin.children[index])


def form_of(document: Document, node: Node) -> Form:
    if not node.flow:
        return Form.BLOCK
    if not node.children:
        return Form.FLOW
    first = node.children[0]
    # The mapping in `[name: a]` has no bracket, and so starts where its key does.
    if first.start > node.start and document.starts_line(first.start):
        return Form.SPREAD
    return Form.FLOW


def revise(document: Document, node: Node, added: list[DraftItem] | None = None) -> Draft:
    """A draft of an existing collection."""
    return Draft(type(node) is Mapping, form_of(document, node), added or [], node)
