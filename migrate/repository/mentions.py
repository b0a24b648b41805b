"""Finding the lines that have a word, for a person to look at."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from migrate.vocabulary import PROSE_FILE

# The word, but not in this tool's own names, which stand in settings and CI files.
MAP_MENTION = rb"(?i)(?<![a-z0-9])resourcemap(?![a-z0-9]|-migrate|-baseline|-check)"
_COMMENT_LINE = rb"\s*(?:#|//|/\*|\*|<!--)"
_CONTEXT_BYTES = 60


class Mention(NamedTuple):
    """A line that has the word. The fields' order sorts the important mentions first."""

    is_excluded: bool  # its file matches --exclude
    is_prose: bool  # it is a comment, or stands in documentation
    path: str
    line: int
    text: str  # the part of the line around the word

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}"


def mentions_in(
    path: str, data: bytes, word: bytes, is_excluded: bool = False
) -> Iterator[Mention]:
    """The lines that match `word`, which is a regular expression."""
    is_prose_file = re.search(PROSE_FILE, path) is not None
    search = re.compile(word).search
    for number, line in enumerate(data.split(b"\n"), 1):
        found = search(line)
        if not found:
            continue
        around = line[max(found.start() - _CONTEXT_BYTES, 0) : found.end() + _CONTEXT_BYTES]
        is_prose = is_prose_file or re.match(_COMMENT_LINE, line) is not None
        yield Mention(is_excluded, is_prose, path, number, around.decode(errors="replace").strip())
