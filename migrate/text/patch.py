"""A unified diff made from the edits, which already say which lines changed.

Only LF ends a line for git and patch, so `str.splitlines` is of no use here.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator

from migrate.text.edits import Change, Edit, splice
from migrate.text.source import skip

CONTEXT = 3
_CONTEXT_AFTER = re.compile(rf"(?:.*\n|.+){{0,{CONTEXT}}}")
_NEEDS_QUOTES = re.compile('["\\\\\x00-\x1f\x7f\udc80-\udcff]')


def patch_of(changes: Iterable[Change], prefix: str = "") -> str:
    return "".join(unified_diff(change, prefix) for change in changes)


def unified_diff(change: Change, prefix: str = "") -> str:
    """The change as a patch for the folder from which `prefix` leads to its path."""
    text, edits = change.before.bom + change.before.text, change.edits
    if change.before.bom:
        edits = [Edit(start + 1, end + 1, new) for start, end, new in edits]
    path = posixpath.normpath(prefix + change.before.path)
    # No `diff --git` line: with one, `git apply` in a subfolder succeeds and does nothing.
    out = [
        f"--- {'/dev/null' if change.created else _header_path('a/' + path)}\n",
        f"+++ {_header_path('b/' + path)}\n",
    ]
    line = counted_to = growth = 0
    for hunk in _hunks(text, edits):
        first = done = _context_before(text, hunk[0][0])
        last = skip(_CONTEXT_AFTER, text, hunk[-1][1])
        body: list[str] = []
        for start, end, new in hunk:
            body += (
                _marked(" ", text[done:start]),
                _marked("-", text[start:end]),
                _marked("+", new),
            )
            done = end
        lines = "\n" + "".join(body) + _marked(" ", text[done:last])
        line += text.count("\n", counted_to, first)
        counted_to = first
        kept = lines.count("\n ")
        old, now = kept + lines.count("\n-"), kept + lines.count("\n+")
        out += (f"@@ -{line + bool(old)},{old} +{line + growth + bool(now)},{now} @@", lines)
        growth += now - old
    return "".join(out)


def _hunks(text: str, edits: list[Edit]) -> Iterator[list[tuple[int, int, str]]]:
    hunk: list[tuple[int, int, str]] = []
    for block in _whole_lines(text, edits):
        if hunk and text.count("\n", hunk[-1][1], block[0]) > 2 * CONTEXT:
            yield hunk
            hunk = []
        hunk.append(block)
    if hunk:
        yield hunk


def _whole_lines(text: str, edits: list[Edit]) -> Iterator[tuple[int, int, str]]:
    """The edits widened to whole lines, and joined where they share one."""
    group: list[Edit] = []
    start = end = 0
    for edit in edits:
        if group and end <= edit.start and (end < len(text) or text.endswith("\n")):
            yield _trimmed(text, start, end, splice(text, group, start, end))
            group = []
        if not group:
            start = text.rfind("\n", 0, edit.start) + 1
        if edit.end >= end:
            end = text.find("\n", edit.end) + 1 or len(text)
        group.append(edit)
    if group:
        yield _trimmed(text, start, end, splice(text, group, start, end))


def _trimmed(text: str, start: int, end: int, new: str) -> tuple[int, int, str]:
    """The replacement, without the lines at either end that stay as they are."""
    if text[end - 1 : end] == "\n" and new.startswith(text[start:end]):
        return end, end, new[end - start :]  # as when lines are only added
    low, high = 0, len(new)
    while (stop := text.find("\n", start, end) + 1) and new.startswith(text[start:stop], low):
        start, low = stop, low + stop - start
    while start < end and low < high:
        old_line = text.rfind("\n", start, end - 1) + 1 or start
        new_line = new.rfind("\n", low, high - 1) + 1 or low
        if text[old_line:end] != new[new_line:high]:
            break
        end, high = old_line, new_line
    return start, end, new[low:high]


def _context_before(text: str, offset: int) -> int:
    for _ in range(CONTEXT):
        offset = offset and text.rfind("\n", 0, offset - 1) + 1
    return offset


def _marked(mark: str, lines: str) -> str:
    if not lines:
        return ""
    marked = mark + lines.replace("\n", "\n" + mark)
    return marked[:-1] if lines[-1] == "\n" else marked + "\n\\ No newline at end of file\n"


def _header_path(path: str) -> str:
    """The path as git spells it, which `patch` reads too."""
    if _NEEDS_QUOTES.search(path):
        return '"' + _NEEDS_QUOTES.sub(lambda odd: f"\\{ord(odd[0]) & 0xFF:03o}", path) + '"'
    return path + "\t" if " " in path else path
