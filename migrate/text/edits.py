"""Edits as plain data, from which both the new text and the patch are made."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from migrate.text.source import Source


class Edit(NamedTuple):
    """Replace the old text from `start` to `end` with `text`. An insertion has `start == end`."""

    start: int
    end: int
    text: str


class Change:
    """A file and its edits. A `created` file does not exist yet, and its `before` is empty."""

    def __init__(self, before: Source, edits: Iterable[Edit], created: bool = False) -> None:
        self.before = before
        # The sort is stable: insertions at one offset keep the order they were made in.
        self.edits = sorted(edits, key=attrgetter("start", "end"))
        self.created = created

    @cached_property
    def after(self) -> Source:
        text = splice(self.before.text, self.edits, 0, len(self.before.text))
        return Source(self.before.path, self.before.bom + text)


def splice(text: str, edits: Sequence[Edit], start: int, end: int) -> str:
    """`text[start:end]` with these edits made. They must be sorted, and must not overlap."""
    pieces = []
    copied_to = start
    for edit in edits:
        if edit.start < copied_to:
            raise ValueError(f"edits overlap at offset {edit.start}")
        pieces.append(text[copied_to : edit.start])
        pieces.append(edit.text)
        copied_to = edit.end
    pieces.append(text[copied_to:end])
    return "".join(pieces)


def edits_between(old: str, new: str) -> list[Edit]:
    """Edits of whole lines that turn one text into the other.

    This takes one pass, where difflib can take quadratic time. The edits are always right, and
    they are also few as long as the lines that both texts have stand in the same order.
    """
    old_lines = old.splitlines(keepends=True)
    old_lines_ahead = Counter(old_lines)
    wanted = deque(new.splitlines(keepends=True))
    edits = []
    offset = 0
    for line in old_lines:
        added = []
        while wanted and not old_lines_ahead[wanted[0]]:
            added.append(wanted.popleft())
        if wanted and wanted[0] == line:  # the old line stays
            wanted.popleft()
            if added:
                edits.append(Edit(offset, offset, "".join(added)))
        else:
            edits.append(Edit(offset, offset + len(line), "".join(added)))
        old_lines_ahead[line] -= 1
        offset += len(line)
    if wanted:
        edits.append(Edit(offset, offset, "".join(wanted)))
    return edits
