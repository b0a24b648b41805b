"""The text format: wrapped, safe to print, and coloured only on a terminal."""

import os
import re
import sys
from itertools import chain
from typing import TextIO

from migrate.findings import FAILURE
from migrate.options import Options
from migrate.reports.blocks import WORD, Block, Heading, Problems, Remark, Sentence, Table, Verbatim
from migrate.reports.outline import outline
from migrate.reports.report import Report
from migrate.wording import printable

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
_PATCH_COLOURS = {"+": GREEN, "-": RED, "@": CYAN}
_LABEL_WIDTH = 12
_NARROWEST_COLUMN = 24
_MOST_LINES_OF_HELP = 200


class Page:
    def __init__(self, stream: TextIO) -> None:
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.is_terminal = stream.isatty()
        self.coloured = wanted and self.is_terminal
        self.width = _width(stream)
        self.lines: list[str] = []

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self.coloured and colour and text else text

    def verbatim(self, lines: list[str], margin: str, colour: str = "") -> None:
        for line in lines:
            self.line(margin + line, colour or _PATCH_COLOURS.get(line[:1], ""))

    def line(self, text: str, colour: str = "") -> None:
        self.lines.append(self.paint(printable(text), colour))

    def paragraph(
        self, text: str, label: str = "", indent: int | None = None, colour: str = ""
    ) -> None:
        """`text` after a `label`, wrapped to `indent`. The label alone gets the colour."""
        label = printable(label)
        margin = " " * (len(label) if indent is None else indent)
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


def render_text(report: Report, options: Options) -> tuple[str, str]:
    """Stdout and stderr. A dry run keeps stdout for the patch; a failure keeps it empty."""
    is_result = report.exit_code <= (FAILURE if options.mode == "check" else 0)
    to_stdout = is_result and options.mode != "dry-run"
    page = Page(sys.stdout if to_stdout else sys.stderr)
    for section in chain(*outline(report, options)):
        page.lines += [""] * bool(page.lines)
        for block in section:
            _block(page, block)
    # A CI log would take a line that starts with `::` for a command.
    text = re.sub(r"(?m)^( *)::", r"\1./::", page.text())
    if to_stdout:
        return text, ""
    patch = _patch(report.patch)
    return patch, "\n" * (bool(patch) and sys.stdout.isatty()) + text


def _patch(patch: str) -> str:
    if not sys.stdout.isatty():
        return patch
    page = Page(sys.stdout)
    for line in patch.split("\n")[:-1]:
        colour = BOLD if line.startswith(("--- ", "+++ ")) else _PATCH_COLOURS.get(line[:1], "")
        page.line(line.removesuffix("\r").expandtabs(), colour)
    return page.text()


def _block(page: Page, block: Block) -> None:
    match block:
        case Table():
            _table(page, block)
        case Problems():
            _problems(page, block)
        case Verbatim(lines, language):
            page.verbatim(lines, "  ", BOLD * (language == "sh"))
        case Remark(text):
            page.paragraph(text, "  ", indent=4)
        case Sentence(text, label):
            page.paragraph(text, label and label.ljust(_LABEL_WIDTH), colour=BOLD)
        case Heading(text):
            first = len(page.lines)
            page.paragraph(text)
            page.lines[first:] = [page.paint(line, BOLD) for line in page.lines[first:]]


def _table(page: Page, table: Table) -> None:
    cells = [table.headings[:-1], *(tuple(map(printable, row)) for row, _ in table.rows)]
    widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    starts = ["  " + "".join(map(str.ljust, row, widths)) for row in cells]
    margin = len(starts[0])
    page.line(starts[0] + table.headings[-1], DIM)
    for start, (_, lines) in zip(starts[1:], table.rows, strict=True):
        for number, line in enumerate(lines):
            indent = min(margin + 2, page.width - _NARROWEST_COLUMN)
            page.paragraph(line, " " * margin if number else start, indent)


def _problems(page: Page, problems: Problems) -> None:
    first = problems.findings[0]
    label, colour = ("error", RED) if first.level else ("notice", YELLOW)
    tag = page.paint(f"{label}[{first.code}]", colour)
    for finding in problems.findings:
        place = f"{printable(str(finding.place))}: " if finding.place else ""
        heading = f"{page.paint(place, BOLD)}{tag}:"
        if page.is_terminal:
            page.lines.append(heading)
            page.paragraph(finding.message, "  ")
        else:  # one line each, as editors and grep expect
            page.lines.append(f"{heading} {printable(finding.message)}")
        for detail in finding.details:
            page.line(f"  {detail}")
    if problems.more:
        page.line(f"  {problems.more}")
    remedy, *verbatim = first.remedy.split("\n")
    page.paragraph(remedy, "  help: ", colour=CYAN)
    page.verbatim(verbatim[:_MOST_LINES_OF_HELP], "      ")
    if len(verbatim) > _MOST_LINES_OF_HELP:
        page.line("      ... and more; --format json has it all.")
