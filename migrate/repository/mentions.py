"""The other files that still speak of `resourcemap`: code, tests and docs to look at by hand."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from migrate.vocabulary import PROSE_FILE

# Not this tool's own name, which stands in settings and CI files.
_MENTION = rb"(?i)(?<![a-z0-9])resourcemap(?![a-z0-9]|-migrate|-baseline)"
_COMMENT = rb"\s*(?:#|//|/\*|\*|<!--)"


class Mention(NamedTuple):
    """A line that says the word. Mentions sort as they matter: code first, and prose last."""

    is_excluded: bool
    is_prose: bool
    path: str
    line: int
    text: str


def mentions_in(path: str, data: bytes, is_excluded: bool = False) -> Iterable[Mention]:
    is_prose = re.search(PROSE_FILE, path) is not None
    for number, line in enumerate(data.split(b"\n") if data else (), 1):
        if found := re.search(_MENTION, line):
            text = line[max(found.start() - 60, 0) : found.end() + 60].decode(errors="replace")
            is_comment = re.match(_COMMENT, line) is not None
            yield Mention(is_excluded, is_prose or is_comment, path, number, text.strip())
