"""The text format."""

import sys
from itertools import chain

from migrate.findings import FAILURE
from migrate.options import Options
from migrate.reports.blocks import Block, Command, Fact, Heading, Problems, Remark, Table, Verbatim
from migrate.reports.outline import outline
from migrate.reports.report import Report
from migrate.reports.terminal import BOLD, CYAN, DIM, GREEN, RED, YELLOW, Page
from migrate.wording import printable

_PATCH_COLOURS = {"+": GREEN, "-": RED, "@": CYAN}
_LABEL_WIDTH = 12
_NARROWEST_COLUMN = 24
_MOST_LINES_OF_HELP = 200


def render_text(report: Report, options: Options) -> tuple[str, str]:
    """Stdout and stderr. A dry run keeps stdout for the patch; a failure keeps it empty."""
    is_result = report.exit_code <= (FAILURE if options.mode == "check" else 0)
    to_stdout = is_result and options.mode != "dry-run"
    page = Page(sys.stdout if to_stdout else sys.stderr)
    for section in chain(*outline(report, options)):
        page.gap()
        for block in section:
            _block(page, block)
    if to_stdout:
        return page.text(), ""
    patch = _patch(report.patch)
    return patch, "\n" * (bool(patch) and sys.stdout.isatty()) + page.text()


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
        case Verbatim():
            _verbatim(page, block.lines, "  ")
        case Command():
            page.line(f"  {block.text}", BOLD)
        case Fact():
            page.paragraph(block.text, block.label.ljust(_LABEL_WIDTH), colour=BOLD)
        case Remark():
            page.paragraph(block.text, "  ", indent=4)
        case _:
            first = len(page.lines)
            page.paragraph(block.text)
            if isinstance(block, Heading):
                page.lines[first:] = [page.paint(line, BOLD) for line in page.lines[first:]]


def _verbatim(page: Page, lines: list[str], margin: str) -> None:
    for line in lines:
        # A CI log would take a line that starts with `::` for a command.
        page.line(
            margin + "./" * line.lstrip().startswith("::") + line, _PATCH_COLOURS.get(line[:1], "")
        )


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
        place = "./" * place.lstrip().startswith("::") + place
        heading = f"{page.paint(place, BOLD)}{tag}:"
        if page.is_terminal:
            page.lines.append(heading)
            page.paragraph(finding.message, "  ")
        else:  # one line each, as editors and grep expect
            page.lines.append(f"{heading} {printable(finding.message)}")
    if problems.more:
        page.line(f"  {problems.more}")
    remedy, *verbatim = first.remedy.split("\n")
    page.paragraph(remedy, "  help: ", colour=CYAN)
    _verbatim(page, verbatim[:_MOST_LINES_OF_HELP], "      ")
    if len(verbatim) > _MOST_LINES_OF_HELP:
        page.line("      ... and more; --format json has it all.")
