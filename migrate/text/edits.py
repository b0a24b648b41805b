"""An edit is a range and its replacement; a change is a file and its edits."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from migrate.text.source import Source


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Change:
    """`created` marks a file that does not exist yet, whose `before` is empty."""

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
    """Edits of whole lines, for a small file that was rewritten as a whole."""
    from difflib import SequenceMatcher

    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, old_lines))]
    return [
        Edit(starts[i], starts[j], "".join(new_lines[k:m]))
        for verb, i, j, k, m in SequenceMatcher(None, old_lines, new_lines).get_opcodes()
        if verb != "equal"
    ]
