"""Lines for people: wrapped, safe to print, and coloured only on a terminal."""

import os
from typing import TextIO

from migrate.reports.blocks import WORD
from migrate.wording import printable

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"


class Page:
    def __init__(self, stream: TextIO) -> None:
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.is_terminal = stream.isatty()
        self.coloured = wanted and self.is_terminal
        self.width = _width(stream)
        self.lines: list[str] = []

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self.coloured and colour and text else text

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def line(self, text: str, colour: str = "") -> None:
        self.lines.append(self.paint(printable(text), colour))

    def paragraph(
        self, text: str, label: str = "", indent: int | None = None, colour: str = ""
    ) -> None:
        """`text` after a `label`, wrapped to `indent`. The label alone gets the colour."""
        label = printable(label)
        margin = " " * (len(label) if indent is None else indent)
        # A CI log would take a line that starts with `::` for a command.
        text = "./" * (not label.strip() and text.startswith("::")) + text
        line, used, words = self.paint(label, colour), len(label), 0
        for word in WORD.findall(printable(text)):
            if words and used + 1 + len(word) > self.width and not word.startswith("::"):
                self.lines.append(line)
                line, used, words = margin, len(margin), 0
            line += " " * bool(words) + word
            used += bool(words) + len(word)
            words += 1
        self.lines.append(line)

    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)


def _width(stream: TextIO) -> int:
    """The stream's columns. `shutil` would ask stdout, which in a dry run is often a file."""
    columns = os.environ.get("COLUMNS", "")
    if columns.isdecimal():
        return int(columns) or 80
    return (stream.isatty() and os.get_terminal_size(stream.fileno()).columns) or 80
