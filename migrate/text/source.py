"""A file's text, with the line arithmetic that edits and messages need."""

import re
from bisect import bisect_right
from functools import cached_property

from migrate.findings import Finding, Place, Stop

BOM = "\ufeff"
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_SPACES = re.compile(r"[ \t]*")
_LINE_BREAK = re.compile(r"\r\n?|\n")


class Source:
    """A file's text. Offsets count characters, and leave out the BOM as the parsers do.

    Lines may end in LF, CRLF or CR, and one file may mix them.
    """

    def __init__(self, path: str, content: str) -> None:
        self.path = path
        self.bom = BOM if content.startswith(BOM) else ""
        self.text = content.removeprefix(BOM)
        self._has_cr = "\r" in content
        has_only_cr = self._has_cr and "\n" not in content
        self._break = "\r" if has_only_cr else "\n"  # the last character of a line break
        self._last_break = self.text.rfind(self._break)
        first_break = _LINE_BREAK.search(content)
        self._usual_newline = first_break[0] if first_break else "\n"

    def encode(self) -> bytes:
        return (self.bom + self.text).encode()

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_BREAK.finditer(self.text))]

    def place(self, offset: int) -> Place:
        """The path, line and column of an offset, for a message."""
        line = bisect_right(self.line_starts, offset)
        return Place(self.path, line, offset - self.line_starts[line - 1] + 1)

    def finding(self, code: str, offset: int, message: str, remedy: str) -> Finding:
        return Finding(code, self.place(offset), message, remedy)

    def stop(self, code: str, offset: int, message: str, remedy: str) -> Stop:
        return Stop(self.finding(code, offset, message, remedy))

    def duplicate_finding(self, what: str, first: int, second: int, remedy: str) -> Finding:
        """The error for something that is at both of these offsets, but may occur only once."""
        message = f"{what} appears twice (first on line {self.place(first).line})"
        return self.finding("duplicate", second, message, remedy)

    def line_start(self, offset: int) -> int:
        return self.text.rfind(self._break, 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """Where the line's break begins, or the end of the text."""
        return skip(_REST_OF_LINE, self.text, offset)

    def next_line(self, offset: int) -> int:
        """Where the next line starts, or the end of the text."""
        end = self.line_end(offset)
        if self.text.startswith("\r\n", end):
            return end + 2
        return min(end + 1, len(self.text))

    def past_spaces(self, offset: int) -> int:
        return skip(_SPACES, self.text, offset)

    def margin(self, offset: int) -> str:
        """The text from the start of the line up to this offset."""
        return self.text[self.line_start(offset) : offset]

    def column(self, offset: int) -> int:
        """How many characters stand before this offset on its line."""
        return offset - self.line_start(offset)

    def starts_line(self, offset: int) -> bool:
        """Whether only indentation stands before this offset on its line."""
        while offset > 0 and self.text[offset - 1] in " \t":
            offset -= 1
        return offset == 0 or self.text[offset - 1] in "\r\n"

    def newline_at(self, offset: int) -> str:
        """The line break to use for text that is inserted here: the one that ends this line."""
        if not self._has_cr:
            return "\n"
        if offset > self._last_break:  # the last line has no break of its own
            return self._usual_newline
        return self.text[self.line_end(offset) : self.next_line(offset)]


def skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    """The end of what `pattern` matches at this offset. With no match, the offset itself."""
    found = pattern.match(text, offset)
    return found.end() if found else offset
