"""A unified diff, made from the edits. They say which lines change, so nothing is searched for.

An edit that inserts ", gpus: 4" is first widened to its whole line. Edits of lines that are near
each other then share a hunk, with three lines of context on either side:

    @@ -1,2 +1,2 @@
     - name: node01
    -  resources: {slots: 8}
    +  resources: {slots: 8, gpus: 4}

For git and patch only LF ends a line.
"""

import io
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from migrate.text.edits import Change, Edit, splice

CONTEXT = 3
_NEEDS_QUOTES = re.compile('["\\\\\x00-\x1f\x7f\udc80-\udcff]')


class _LineEdit(NamedTuple):
    """Replace `old_lines[start:end]` with `new_lines`."""

    start: int
    end: int
    new_lines: list[str]


def patch_of(changes: Iterable[Change], prefix: str = "") -> str:
    return "".join(unified_diff(change, prefix) for change in changes)


def unified_diff(change: Change, prefix: str = "") -> str:
    """One file's patch. `prefix` leads from where it will be applied to the repository's folder."""
    text = change.before.bom + change.before.text
    edits = change.edits
    if change.before.bom:  # the edits' offsets do not count the BOM, but a patch must show it
        edits = [Edit(edit.start + 1, edit.end + 1, edit.text) for edit in edits]

    old_lines = _split_lines(text)
    pieces = [_file_header(change, prefix)]
    growth = 0  # how many lines the hunks so far have added
    for hunk in _group_into_hunks(_line_edits(text, edits)):
        start = max(hunk[0].start - CONTEXT, 0)
        end = min(hunk[-1].end + CONTEXT, len(old_lines))
        new_start = start + growth
        for edit in hunk:
            growth += len(edit.new_lines) - (edit.end - edit.start)
        pieces.append(f"@@ -{_line_range(start, end)} +{_line_range(new_start, end + growth)} @@\n")
        pieces.append(_hunk_body(old_lines, hunk, start, end))
    return "".join(pieces)


def _split_lines(text: str) -> list[str]:
    """The lines with their ends. `str.splitlines` would also split at CR and at form feeds."""
    return io.StringIO(text, newline="\n").readlines()


def _file_header(change: Change, prefix: str) -> str:
    # There is no `diff --git` line: with one, `git apply` in a subfolder succeeds and does nothing.
    path = posixpath.normpath(prefix + change.before.path)
    old_path = "/dev/null" if change.created else _header_path(f"a/{path}")
    new_path = _header_path(f"b/{path}")
    return f"--- {old_path}\n+++ {new_path}\n"


def _header_path(path: str) -> str:
    """The path as git spells it, which `patch` reads too."""
    if _NEEDS_QUOTES.search(path):
        return '"' + _NEEDS_QUOTES.sub(_octal_escape, path) + '"'
    if " " in path:
        return path + "\t"  # without the tab, `patch` ends the name at its first space
    return path


def _octal_escape(character: re.Match[str]) -> str:
    byte = ord(character[0]) & 0xFF  # a surrogate stands for a byte that is not UTF-8
    return f"\\{byte:03o}"


def _line_range(start: int, end: int) -> str:
    """A hunk's first line and its length. An empty range is named by the line before it."""
    if start == end:
        return f"{start},0"
    return f"{start + 1},{end - start}"


def _line_edits(text: str, edits: list[Edit]) -> Iterator[_LineEdit]:
    """The edits widened to whole lines. Those that share a line become one."""
    # An insertion at the very end belongs to the last line, unless that line is complete.
    unfinished_end = None if text.endswith("\n") else len(text)
    group: list[Edit] = []
    start = 0  # the offsets of the group's lines
    end = 0
    line_number = 0  # of the group's first line
    for edit in edits:
        if group and edit.start >= end and end != unfinished_end:
            yield _changed_lines(line_number, text[start:end], splice(text, group, start, end))
            group = []
        if not group:
            line_number += text.count("\n", start, edit.start)
            start = text.rfind("\n", 0, edit.start) + 1
        if edit.end >= end:
            line_break = text.find("\n", edit.end)
            end = len(text) if line_break < 0 else line_break + 1
        group.append(edit)
    if group:
        yield _changed_lines(line_number, text[start:end], splice(text, group, start, end))


def _changed_lines(line_number: int, old: str, new: str) -> _LineEdit:
    """The edit that puts `new` in place of `old`, less the equal lines at their top and bottom."""
    if old.endswith("\n") and new.startswith(old):  # a quick way for lines that are only added
        start = line_number + old.count("\n")
        return _LineEdit(start, start, _split_lines(new[len(old) :]))

    old_lines = _split_lines(old)
    new_lines = _split_lines(new)
    top = 0
    for old_line, new_line in zip(old_lines, new_lines, strict=False):
        if old_line != new_line:
            break
        top += 1
    del old_lines[:top]
    del new_lines[:top]
    while old_lines and new_lines and old_lines[-1] == new_lines[-1]:
        old_lines.pop()
        new_lines.pop()
    start = line_number + top
    return _LineEdit(start, start + len(old_lines), new_lines)


def _group_into_hunks(edits: Iterable[_LineEdit]) -> Iterator[list[_LineEdit]]:
    """Edits share a hunk if their lines of context would touch."""
    hunk: list[_LineEdit] = []
    for edit in edits:
        if edit.start == edit.end and not edit.new_lines:
            continue  # it changes nothing, and git refuses a hunk with no change
        if hunk and edit.start - hunk[-1].end > 2 * CONTEXT:
            yield hunk
            hunk = []
        hunk.append(edit)
    if hunk:
        yield hunk


def _hunk_body(old_lines: list[str], hunk: list[_LineEdit], start: int, end: int) -> str:
    pieces = []
    shown_to = start
    for edit in hunk:
        pieces.append(_marked(" ", old_lines[shown_to : edit.start]))
        pieces.append(_marked("-", old_lines[edit.start : edit.end]))
        pieces.append(_marked("+", edit.new_lines))
        shown_to = edit.end
    pieces.append(_marked(" ", old_lines[shown_to:end]))
    return "".join(pieces)


def _marked(mark: str, lines: list[str]) -> str:
    """The lines, each with the mark in front of it."""
    if not lines:
        return ""
    text = mark + mark.join(lines)
    if text[-1] != "\n":
        return text + "\n\\ No newline at end of file\n"
    return text
