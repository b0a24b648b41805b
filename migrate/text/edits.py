"""An edit is a range and its replacement; a change is a file and its edits."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from migrate.text.source import Source


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Change:
    """A file and its edits. One that is `created` does not exist yet, and `before` is empty."""

    def __init__(self, before: Source, edits: Iterable[Edit], created: bool = False) -> None:
        self.before = before
        # The sort is stable: insertions at one offset keep the order they were made in.
        self.edits = sorted(edits, key=itemgetter(0, 1))
        self.created = created

    @cached_property
    def after(self) -> Source:
        text = splice(self.before.text, self.edits, 0, len(self.before.text))
        return Source(self.before.path, self.before.bom + text)


def splice(text: str, edits: Sequence[Edit], start: int, end: int) -> str:
    """`text[start:end]` with these sorted edits made."""
    pieces: list[str] = []
    for edit_start, edit_end, replacement in edits:
        if edit_start < start:
            raise ValueError(f"edits overlap at offset {edit_start}")
        pieces += (text[start:edit_start], replacement)
        start = edit_end
    pieces.append(text[start:end])
    return "".join(pieces)


def edits_between(old: str, new: str) -> list[Edit]:
    """Edits of whole lines, for a text that was rewritten as a whole.

    One pass, where difflib can be quadratic. It suits texts whose lines keep their order.
    """
    old_lines, wanted = old.splitlines(keepends=True), deque(new.splitlines(keepends=True))
    to_come = Counter(old_lines)
    edits, offset = [], 0
    for line in [*old_lines, ""]:
        added = []
        while wanted and not to_come[wanted[0]]:
            added.append(wanted.popleft())
        stays = bool(wanted) and wanted[0] == line
        if stays:
            wanted.popleft()
        if added or (line and not stays):
            edits.append(Edit(offset, offset if stays else offset + len(line), "".join(added)))
        to_come[line] -= bool(line)
        offset += len(line)
    return edits
