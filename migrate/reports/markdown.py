"""The summary for a pull request. Users' text goes into code spans, where nothing acts on it."""

import re
from collections.abc import Iterable
from itertools import chain

from migrate.options import Options
from migrate.reports.blocks import WORD, Block, Heading, Problems, Remark, Section, Table, Verbatim
from migrate.reports.outline import outline
from migrate.reports.report import Report
from migrate.wording import counted, printable

# GitHub takes 65,536 characters in a comment. Bytes are never fewer.
_MOST_BYTES = 65_000
_MOST_BYTES_OF_PART = 20_000
_MOST_BYTES_OF_BLOCK = 15_000
_LONGEST_TEXT = 1000
_MORE = "More is left out here; `--format json` has it all."
# No mention, link, emoji, reference or markup can hide in one of these.
_HARMLESS = re.compile(
    r"(?!.*(?:www\.|GH-))\(?[^\W_](?:[^\W_]|[,'/-])*[),.;:]*|->|=|\.\.\.[,;]?", re.IGNORECASE
)


def render_markdown(report: Report, options: Options) -> str:
    background, headline, ending = map(_part, outline(report, options))
    parts = (ending, headline) if report.exit_code else (headline, ending)
    text = "\n\n".join(filter(None, parts)) + "\n"
    if background:
        title = f"What stays, the layout{', and other mentions' * bool(report.mentions)}"
        text += _folded(title, background)
    if report.patch:
        patch = _fenced(report.patch.split("\n")[:-1], "diff", _MOST_BYTES - _size(text))
        text += _folded(f"The patch: {counted(len(report.changes), 'file')}", patch)
    return text


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _fitting(pieces: Iterable[str], room: int, joint: str, closing: str = "") -> str:
    """As many of the first pieces as have room, and a remark if that is not all."""
    kept: list[str] = []
    for piece in pieces:
        room -= _size(piece + joint)
        if room < 0:
            return f"{joint.join(kept)}{closing}\n\n{_MORE}"
        kept.append(piece)
    return joint.join(kept) + closing


def _folded(title: str, body: str) -> str:
    return f"\n<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>\n"


def _part(sections: list[Section]) -> str:
    # Notices come last, so that they are cut before anything that blocks.
    blocks = sorted(chain(*sections), key=lambda b: type(b) is Problems and not b.findings[0].level)
    text = _fitting(map(_block, blocks), _MOST_BYTES_OF_PART, "\n\n")
    return re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", text)  # items of one list


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"**{_text(block.text)}**"
        case Remark():
            return f"- {_text(block.text)}"
        case Verbatim():
            return _fenced(*block)
        case Table():
            return _table(block)
        case Problems():
            return _problems(block)
    return f"- **{block.label}**: " * bool(block.label) + _text(block.text)


def _table(table: Table) -> str:
    rows = ([*map(_text, cells), "<br>".join(map(_text, lines))] for cells, lines in table.rows)
    every = chain([table.headings, ["---"] * len(table.headings)], rows)
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in every)
    return _fitting((f"| {line} |" for line in lines), _MOST_BYTES_OF_BLOCK, "\n")


def _problems(problems: Problems) -> str:
    lines = [
        f"- **{code}** {_code(str(place)) + ' ' if place else ''}{_text(message)}"
        for code, place, message, *_ in problems.findings
    ]
    lines += [f"- {_text(problems.more)}"] * bool(problems.more)
    remedy, *verbatim = problems.findings[0].remedy.split("\n")
    text = _fitting(lines, _MOST_BYTES_OF_BLOCK, "\n")
    if details := [line for finding in problems.findings for line in finding.details]:
        text += f"\n\n{_fenced(details, 'text')}"
    text += f"\n\n{_text(remedy)}"
    return f"{text}\n\n{_fenced(verbatim, 'diff')}" if verbatim else text


def _text(text: str) -> str:
    words = WORD.findall(printable(text[:_LONGEST_TEXT]))
    shown = " ".join(word if _HARMLESS.fullmatch(word) else _quoted(word) for word in words)
    return re.sub(r"\A(\d+)([.)] )", r"\1\\\2", shown) + " ..." * (len(text) > _LONGEST_TEXT)


def _quoted(word: str) -> str:
    """The word as code, with the sentence's punctuation left outside."""
    opening, inside, closing = re.findall(r"\A(\(?)(.+?)([),.;:]*)\Z", word)[0]
    is_quoted = inside.count("`") == 2 and inside[0] == inside[-1] == "`" and len(inside) > 2
    return f"{opening}{_code(inside[1:-1] if is_quoted else inside)}{closing}"


def _ticks(text: str, fewest: int) -> str:
    """More backticks than any run of them in the text."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks, padding = _ticks(text, 1), " " * ("`" in text)
    return ticks + padding + printable(text) + padding + ticks


def _fenced(lines: list[str], language: str, room: int = _MOST_BYTES_OF_BLOCK) -> str:
    fence = _ticks("\n".join(lines), 3)
    shown = (printable(line.removesuffix("\r").expandtabs()) for line in lines)
    body = _fitting(shown, room - 2 * len(fence), "\n", f"\n{fence}")
    return f"{fence}{language}\n{body}"
