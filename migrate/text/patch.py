"""A unified diff, made from the edits. They say which lines change, so nothing is searched for.

An edit that inserts ", gpus: 4" is first widened to its whole line. Edits of lines that are near
each other then share a hunk, with three lines of context on either side:

    @@ -1,2 +1,2 @@
     - name: node01
    -  resources: {slots: 8}
    +  resources: {slots: 8, gpus: 4}

For git and patch only LF ends a line, so `str.splitlines` must not be used here.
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
    """One file's patch. `prefix` leads from where it will be applied to the repository's folder."""
    text = change.before.bom + change.before.text
    edits = change.edits
    if change.before.bom:  # the edits' offsets do not count the BOM, but a patch must show it
        edits = [Edit(edit.start + 1, edit.end + 1, edit.text) for edit in edits]

    pieces = [_file_header(change, prefix)]
    old_lines_before = 0
    new_lines_before = 0
    previous_end = 0
    for hunk in _group_into_hunks(text, _whole_line_edits(text, edits)):
        start = _context_start(text, hunk[0].start)
        end = skip(_CONTEXT_AFTER, text, hunk[-1].end)
        body = "\n" + _hunk_body(text, hunk, start, end)
        kept = body.count("\n ")
        old_count = kept + body.count("\n-")
        new_count = kept + body.count("\n+")

        skipped = text.count("\n", previous_end, start)
        old_range = _line_range(old_lines_before + skipped, old_count)
        new_range = _line_range(new_lines_before + skipped, new_count)
        pieces.append(f"@@ -{old_range} +{new_range} @@{body}")
        old_lines_before += skipped + old_count
        new_lines_before += skipped + new_count
        previous_end = end
    return "".join(pieces)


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


def _line_range(lines_before: int, count: int) -> str:
    """A hunk's first line and its length. An empty range is named by the line before it."""
    if count == 0:
        return f"{lines_before},0"
    return f"{lines_before + 1},{count}"


def _whole_line_edits(text: str, edits: list[Edit]) -> Iterator[Edit]:
    """The edits widened to whole lines. Those that share a line become one."""
    # An insertion at the very end belongs to the last line, unless that line is complete.
    unfinished_end = None if text.endswith("\n") else len(text)
    group: list[Edit] = []
    start = 0
    end = 0
    for edit in edits:
        if group and edit.start >= end and end != unfinished_end:
            yield _changed_lines(text, start, end, splice(text, group, start, end))
            group = []
        if not group:
            start = text.rfind("\n", 0, edit.start) + 1
        if edit.end >= end:
            line_break = text.find("\n", edit.end)
            end = len(text) if line_break < 0 else line_break + 1
        group.append(edit)
    if group:
        yield _changed_lines(text, start, end, splice(text, group, start, end))


def _changed_lines(text: str, start: int, end: int, new: str) -> Edit:
    """The edit that puts `new` in place of these lines, less equal lines at the top and bottom."""
    old = text[start:end]
    if old.endswith("\n") and new.startswith(old):  # the usual case: lines are only added
        return Edit(end, end, new[len(old) :])
    top = _length_of_equal_top_lines(old, new)
    bottom = _length_of_equal_bottom_lines(old[top:], new[top:])
    return Edit(start + top, end - bottom, new[top : len(new) - bottom])


def _length_of_equal_top_lines(old: str, new: str) -> int:
    length = 0
    while True:
        line_break = old.find("\n", length)
        if line_break < 0 or not new.startswith(old[length : line_break + 1], length):
            return length
        length = line_break + 1


def _length_of_equal_bottom_lines(old: str, new: str) -> int:
    old_end = len(old)
    new_end = len(new)
    while old_end > 0 and new_end > 0:
        old_start = old.rfind("\n", 0, old_end - 1) + 1
        new_start = new.rfind("\n", 0, new_end - 1) + 1
        if old[old_start:old_end] != new[new_start:new_end]:
            break
        old_end = old_start
        new_end = new_start
    return len(old) - old_end


def _group_into_hunks(text: str, edits: Iterable[Edit]) -> Iterator[list[Edit]]:
    """Edits share a hunk if their lines of context would touch."""
    hunk: list[Edit] = []
    for edit in edits:
        if hunk and text.count("\n", hunk[-1].end, edit.start) > 2 * CONTEXT:
            yield hunk
            hunk = []
        hunk.append(edit)
    if hunk:
        yield hunk


def _context_start(text: str, line_start: int) -> int:
    for _ in range(CONTEXT):
        if line_start > 0:
            line_start = text.rfind("\n", 0, line_start - 1) + 1
    return line_start


def _hunk_body(text: str, hunk: list[Edit], start: int, end: int) -> str:
    pieces = []
    shown_to = start
    for edit in hunk:
        pieces.append(_marked(" ", text[shown_to : edit.start]))
        pieces.append(_marked("-", text[edit.start : edit.end]))
        pieces.append(_marked("+", edit.text))
        shown_to = edit.end
    pieces.append(_marked(" ", text[shown_to:end]))
    return "".join(pieces)


def _marked(mark: str, lines: str) -> str:
    """The lines, each with the mark in front of it."""
    if not lines:
        return ""
    if lines[-1] != "\n":
        return _marked(mark, lines + "\n") + "\\ No newline at end of file\n"
    return mark + lines[:-1].replace("\n", "\n" + mark) + "\n"
