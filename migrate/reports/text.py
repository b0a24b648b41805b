"""The text format: wrapped, safe to print, and coloured only on a terminal."""

import os
import re
import sys
from typing import TextIO

from migrate.findings import FATAL, Finding
from migrate.options import Options
from migrate.reports.blocks import (
    WORD,
    Block,
    Command,
    Heading,
    Outline,
    Passage,
    Problems,
    Remark,
    Sentence,
    Table,
    Verbatim,
)
from migrate.reports.outline import outline
from migrate.reports.report import Report
from migrate.wording import printable

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
_PATCH_COLOURS = {"+": GREEN, "-": RED, "@": CYAN}
_USUAL_WIDTH = 80
_SCREEN_ROWS = 23  # of a 24-row terminal, whose last row has the prompt
_LABEL_WIDTH = 12
_NARROWEST_COLUMN = 24
_MOST_LINES_OF_HELP = 200


class Page:
    """The lines for one stream, fitted to its width."""

    def __init__(self, stream: TextIO) -> None:
        wants_colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.is_terminal = stream.isatty()
        self.is_coloured = wants_colour and self.is_terminal
        self.width = _width(stream)
        self.lines: list[str] = []

    def paint(self, text: str, colour: str) -> str:
        if self.is_coloured and colour and text:
            return f"\x1b[{colour}m{text}\x1b[0m"
        return text

    def line(self, text: str, colour: str = "") -> None:
        self.lines.append(self.paint(printable(text), colour))

    def diff(self, lines: list[str], margin: str) -> None:
        for line in lines:
            self.line(margin + line, _PATCH_COLOURS.get(line[:1], ""))

    def paragraph(
        self, text: str, label: str = "", indent: int | None = None, colour: str = ""
    ) -> None:
        """The label in colour, then the text. Further lines are indented as far as the label."""
        label = printable(label)
        if indent is None:
            indent = len(label)
        first, *rest = _wrap(printable(text), self.width - len(label), self.width - indent)
        self.lines.append(self.paint(label, colour) + first)
        self.lines += [" " * indent + line for line in rest]

    def rows_from(self, first_line: int) -> int:
        """The rows of the screen that these lines take. The terminal wraps a long command."""
        rows = 0
        for line in self.lines[first_line:]:
            length = len(re.sub(r"\x1b\[\d+m", "", line))
            rows += 1 + max(length - 1, 0) // self.width
        return rows

    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)


def _width(stream: TextIO) -> int:
    """The stream's columns. `shutil` would ask stdout, which in a dry run is often a file."""
    columns = 0
    if os.environ.get("COLUMNS", "").isdecimal():
        columns = int(os.environ["COLUMNS"])
    elif stream.isatty():
        columns = os.get_terminal_size(stream.fileno()).columns
    return columns or _USUAL_WIDTH


def _wrap(text: str, first_width: int, later_width: int) -> list[str]:
    """The text in lines. Unlike `textwrap`, it keeps a quoted command in one piece."""
    lines = [""]
    width = first_width
    for word in WORD.findall(text):
        if not lines[-1]:
            lines[-1] = word
        elif len(lines[-1]) + 1 + len(word) <= width or word.startswith("::"):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
            width = later_width
    return lines


def render_text(report: Report, options: Options) -> tuple[str, str]:
    """The text for stdout and the text for stderr."""
    if _belongs_on_stdout(report, options):
        return _summary(outline(report, options), Page(sys.stdout)), ""
    summary = summary_for_stderr(report, options)
    if report.patch and sys.stdout.isatty():
        return _coloured_patch(report.patch), "\n" + summary
    return report.patch, summary


def summary_for_stderr(report: Report, options: Options) -> str:
    return _summary(outline(report, options), Page(sys.stderr))


def _belongs_on_stdout(report: Report, options: Options) -> bool:
    """Drift is a check's result. A dry run keeps stdout for the patch, and a failure empty."""
    if options.mode == "check":
        return report.exit_code != FATAL
    return options.mode != "dry-run" and not report.exit_code


def _summary(parts: Outline, page: Page) -> str:
    _add_passages(page, parts.background)
    headline_start = len(page.lines)
    _add_passages(page, parts.headline)
    ending_start = len(page.lines)
    _add_passages(page, parts.ending)
    # The blank line above the headline may scroll away.
    if parts.recap and page.rows_from(headline_start + 1) > _SCREEN_ROWS:
        del page.lines[ending_start:]
        _add_passages(page, [parts.recap, *parts.ending])
    # A CI log would take a line that starts with `::` for a command.
    return re.sub(r"(?m)^( *)::", r"\1./::", page.text())


def _coloured_patch(patch: str) -> str:
    page = Page(sys.stdout)
    for line in patch.split("\n")[:-1]:
        colour = _PATCH_COLOURS.get(line[:1], "")
        if line.startswith(("--- ", "+++ ")):
            colour = BOLD
        page.line(line.removesuffix("\r").expandtabs(), colour)
    return page.text()


def _add_passages(page: Page, passages: list[Passage]) -> None:
    for passage in passages:
        if passage and page.lines:
            page.line("")
        for block in passage:
            _add_block(page, block)


def _add_block(page: Page, block: Block) -> None:
    match block:
        case Table():
            _add_table(page, block)
        case Problems():
            _add_problems(page, block)
        case Verbatim():
            page.diff(block.lines, "  ")
        case Command():
            page.line(f"  {block.text}", BOLD)
        case Remark():
            page.paragraph(block.text, "  ", indent=4)
        case Sentence(label=""):
            page.paragraph(block.text)
        case Sentence():
            page.paragraph(block.text, block.label.ljust(_LABEL_WIDTH), colour=BOLD)
        case Heading():
            for line in _wrap(printable(block.text), page.width, page.width):
                page.line(line, BOLD)


def _add_table(page: Page, table: Table) -> None:
    short_cells = [table.headings[:-1]]
    short_cells += [tuple(map(printable, row.cells)) for row in table.rows]
    widths = [max(map(len, column)) + 2 for column in zip(*short_cells, strict=True)]
    header, *row_starts = ["  " + "".join(map(str.ljust, cells, widths)) for cells in short_cells]
    page.line(header + table.headings[-1], DIM)
    indent = min(len(header) + 2, page.width - _NARROWEST_COLUMN)
    for start, row in zip(row_starts, table.rows, strict=True):
        for line in row.lines:
            page.paragraph(line, start, indent)
            start = " " * len(header)


def _add_problems(page: Page, problems: Problems) -> None:
    for finding in problems.findings:
        _add_finding(page, finding)
    if problems.left_out:
        page.line(f"  {problems.left_out}")
    remedy, *further_lines = problems.findings[0].remedy.split("\n")
    page.paragraph(remedy, "  help: ", colour=CYAN)
    page.diff(further_lines[:_MOST_LINES_OF_HELP], "      ")
    if len(further_lines) > _MOST_LINES_OF_HELP:
        page.line("      ... and more; --format json has it all.")


def _add_finding(page: Page, finding: Finding) -> None:
    if finding.level:
        heading = page.paint(f"error[{finding.code}]", RED) + ":"
    else:
        heading = page.paint(f"notice[{finding.code}]", YELLOW) + ":"
    if finding.place:
        heading = page.paint(f"{printable(str(finding.place))}: ", BOLD) + heading
    if page.is_terminal:
        page.lines.append(heading)
        page.paragraph(finding.message, "  ")
    else:  # one line for each finding, as editors and grep expect
        page.lines.append(f"{heading} {printable(finding.message)}")
    for detail in finding.details:
        page.line(f"  {detail}")
