"""A unified diff made from the edits, which already say which lines changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from migrate.text.edits import Change, Edit, splice

CONTEXT = 3
# Only LF ends a line for git and patch; `str.splitlines` also breaks at CR and form feeds.
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NEEDS_QUOTES = re.compile('["\\\\\x00-\x1f\x7f\udc80-\udcff]')


class _Block(NamedTuple):
    """Old lines `first` up to `stop`, and the lines that take their place."""

    first: int
    stop: int
    lines: list[str]


def unified_diff(change: Change) -> str:
    bom = change.before.bom
    text = bom + change.before.text
    edits = change.edits
    if bom:
        edits = [Edit(start + 1, end + 1, new) for start, end, new in edits]
    old: list[str] = _LINE.findall(text)
    path = change.before.path
    # No `diff --git` line: with one, `git apply` in a subfolder succeeds and does nothing.
    out = [
        f"--- {'/dev/null' if change.created else _header_path('a/' + path)}\n",
        f"+++ {_header_path('b/' + path)}\n",
    ]
    growth = 0
    for blocks in _hunks(_blocks(text, old, edits)):
        first = done = max(blocks[0].first - CONTEXT, 0)
        stop = min(blocks[-1].stop + CONTEXT, len(old))
        body: list[str] = []
        grown = 0
        for block in blocks:
            body += (
                _marked(" ", old[done : block.first]),
                _marked("-", old[block.first : block.stop]),
                _marked("+", block.lines),
            )
            grown += len(block.lines) - (block.stop - block.first)
            done = block.stop
        size = stop - first
        out.append(f"@@ -{_span(first, size)} +{_span(first + growth, size + grown)} @@\n")
        out += (*body, _marked(" ", old[done:stop]))
        growth += grown
    return "".join(out)


def _blocks(text: str, old: list[str], edits: list[Edit]) -> Iterator[_Block]:
    line = counted_to = index = 0
    while index < len(edits):
        start = text.rfind("\n", 0, edits[index].start) + 1
        end, group = -1, index
        while index < len(edits) and (end < 0 or edits[index].start < end or end == len(text)):
            if edits[index].end >= end:
                end = text.find("\n", edits[index].end) + 1 or len(text)
            index += 1
        line += text.count("\n", counted_to, start)
        counted_to = start
        stop = len(old) if end == len(text) else line + text.count("\n", start, end)
        new = _LINE.findall(splice(text, edits[group:index], start, end))
        yield _trimmed(old, line, stop, new)


def _trimmed(old: list[str], first: int, stop: int, new: list[str]) -> _Block:
    low, high = 0, len(new)
    while first < stop and low < high and old[first] == new[low]:
        first, low = first + 1, low + 1
    while first < stop and low < high and old[stop - 1] == new[high - 1]:
        stop, high = stop - 1, high - 1
    return _Block(first, stop, new[low:high])


def _hunks(blocks: Iterator[_Block]) -> list[list[_Block]]:
    hunks: list[list[_Block]] = []
    for block in blocks:
        if hunks and block.first - hunks[-1][-1].stop <= 2 * CONTEXT:
            hunks[-1].append(block)
        else:
            hunks.append([block])
    return hunks


def _marked(mark: str, lines: list[str]) -> str:
    if not lines:
        return ""
    text = mark + mark.join(lines)
    return text if text[-1] == "\n" else text + "\n\\ No newline at end of file\n"


def _span(first: int, size: int) -> str:
    return f"{first + 1 if size else first},{size}"


def _header_path(path: str) -> str:
    """Spelled as git spells it, which `patch` reads too."""
    if _NEEDS_QUOTES.search(path):
        return '"' + _NEEDS_QUOTES.sub(lambda odd: f"\\{ord(odd[0]) & 0xFF:03o}", path) + '"'
    return path + "\t" if " " in path else path
