"""A report as Markdown. That of a migration is a pull request's text as it stands."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from migrate.options import MIGRATING, Options
from migrate.reports import markdown_spans as spans
from migrate.reports.blocks import (
    Block,
    Command,
    Heading,
    Passage,
    Problems,
    Remark,
    Sentence,
    Table,
    Verbatim,
)
from migrate.reports.migration_outline import pull_request_outline
from migrate.reports.outline import outline
from migrate.reports.report import Report
from migrate.wording import counted, printable

# GitHub takes 65,536 characters in a comment, and a text never has fewer bytes than characters.
_MOST_BYTES = 65_000
_MOST_BYTES_OF_PART = 20_000
_MOST_BYTES_OF_BLOCK = 15_000
_LEFT_OUT = "More is left out here; `--format json` has it all."

_FOLDING_INTRODUCTION = """\
# Move per-host values from `resourcemap` to `hosts.yaml`

A `resourcemap` never reaches the controller, so these values have had no effect; \
in `hosts.yaml` they go live, and the scheduler will act on them."""
_TIDYING_INTRODUCTION = """\
# Keep dead `resourcemap` entries out of the configuration

A `resourcemap` never reaches the controller, so this change lets CI reject new entries; \
no host's values change."""


def render_markdown(report: Report, options: Options) -> str:
    if options.mode in MIGRATING and report.changes and not report.exit_code:
        parts = pull_request_outline(report, options)
        opening = [_introduction(report), _part(parts.headline), _part(parts.ending)]
    elif report.exit_code:
        parts = outline(report, options)
        opening = [_part(parts.ending[::-1]), _part(parts.headline)]  # the verdict first
    else:
        parts = outline(report, options)
        opening = [_part(parts.headline), _part(parts.ending)]
    text = "\n\n".join(filter(None, opening)) + "\n"
    if background := _part(parts.background):
        text += _collapsed("What is not folded, and other details", background)
    if report.patch:
        patch = _fenced(report.patch.split("\n")[:-1], "diff", _MOST_BYTES - _size(text))
        text += _collapsed(f"The patch: {counted(len(report.changes), 'file')}", patch)
    return text


def _introduction(report: Report) -> str:
    folding = [resource for cluster in report.clusters for resource in cluster.folding]
    if any(resource.placements for resource in folding):
        return _FOLDING_INTRODUCTION
    return _TIDYING_INTRODUCTION


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _as_many_as_fit(pieces: Iterable[str], room: int, separator: str, closing: str = "") -> str:
    """The first pieces that fit in `room` bytes, and a remark if any are left out."""
    kept: list[str] = []
    for piece in pieces:
        room -= _size(piece + separator)
        if room < 0:
            return f"{separator.join(kept)}{closing}\n\n{_LEFT_OUT}"
        kept.append(piece)
    return separator.join(kept) + closing


def _collapsed(title: str, body: str) -> str:
    return f"\n<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>\n"


def _part(passages: list[Passage]) -> str:
    # Notices come last, so that they are cut before anything that blocks.
    blocks = sorted(chain(*passages), key=_is_notice)
    text = _as_many_as_fit(map(_block, blocks), _MOST_BYTES_OF_PART, "\n\n")
    return re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", text)  # joins the items of one list


def _is_notice(block: Block) -> bool:
    return isinstance(block, Problems) and not block.findings[0].level


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"**{spans.prose(block.text)}**"
        case Remark():
            return f"- {spans.prose(block.text)}"
        case Verbatim():
            return _fenced(block.lines, "text")
        case Command():
            return _fenced([block.text], "sh")
        case Table():
            return _table(block)
        case Problems():
            return _problems(block)
        case Sentence(label=""):
            return spans.prose(block.text)
    return f"- **{block.label}**: {spans.prose(block.text)}"


def _table(table: Table) -> str:
    lines = [_table_line(table.headings), _table_line(["---"] * len(table.headings))]
    for row in table.rows:
        last_cell = "<br>".join(map(spans.prose, row.lines))
        lines.append(_table_line([*map(spans.prose, row.cells), last_cell]))
    return _as_many_as_fit(lines, _MOST_BYTES_OF_BLOCK, "\n")


def _table_line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _problems(problems: Problems) -> str:
    items = []
    for finding in problems.findings:
        place = f"{spans.code(str(finding.place))} " if finding.place else ""
        item = f"- **{finding.code}** {place}{spans.prose(finding.message)}"
        if finding.details:
            item += "\n\n" + _fenced(finding.details, "text", _MOST_BYTES_OF_BLOCK // 2)
        items.append(item)
    if problems.left_out:
        items.append(f"- {spans.prose(problems.left_out)}")
    remedy, *further_lines = problems.findings[0].remedy.split("\n")
    paragraphs = [_as_many_as_fit(items, _MOST_BYTES_OF_BLOCK, "\n"), spans.prose(remedy)]
    if further_lines:
        paragraphs.append(_fenced(further_lines, "diff"))
    return "\n\n".join(paragraphs)


def _fenced(lines: Sequence[str], language: str, room: int = _MOST_BYTES_OF_BLOCK) -> str:
    fence = spans.backticks("\n".join(lines), at_least=3)
    safe_lines = (printable(line.removesuffix("\r").expandtabs()) for line in lines)
    body = _as_many_as_fit(safe_lines, room - 2 * len(fence), "\n", closing=f"\n{fence}")
    return f"{fence}{language}\n{body}"
