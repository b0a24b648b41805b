"""The summary for a pull request. Users' text goes into code spans, where nothing acts on it."""

import re
from typing import Any

from migrate.options import Options
from migrate.reports.blocks import (
    WORD,
    Block,
    Command,
    Fact,
    Heading,
    Problems,
    Remark,
    Section,
    Table,
    Verbatim,
)
from migrate.reports.outline import outline
from migrate.reports.report import Report
from migrate.wording import counted, printable

# GitHub takes 65,536 characters in a comment. Bytes are never fewer.
_MOST_BYTES = 65_000
_MOST_BYTES_OF_SUMMARY = 45_000
_LONGEST_TEXT = 1000
# No mention, link, emoji, reference or markup can hide in one of these.
_HARMLESS = re.compile(
    r"(?!.*(?:www\.|GH-))\(?[^\W_](?:[^\W_]|[,'/-])*[),.;:]*|->|=|\.\.\.[,;]?", re.IGNORECASE
)


def render_markdown(report: Report, options: Options) -> str:
    background, headline, ending = outline(report, options)
    sections = [*ending, *headline] if report.exit_code else [*headline, *ending]
    for most in (1000, 100, 10, 2):
        text = _sections(sections, most)
        if background:
            title = f"What stays, the layout{', and other mentions' * bool(report.mentions)}"
            text += _folded(title, _sections(background, most))
        if _size(text) <= _MOST_BYTES_OF_SUMMARY:
            break
    patch = report.patch
    room = _MOST_BYTES - _size(text)
    return text + (_folded_patch(patch, len(report.changes), room) if patch else "")


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _sections(sections: list[Section], most: int) -> str:
    shown = _shortened(sections, most, [Remark("More is left out here.")])
    return "\n\n".join(_section(each, most) for each in shown) + "\n"


def _folded(title: str, body: str) -> str:
    return f"\n<details>\n<summary>{title}</summary>\n\n{body}\n</details>\n"


def _shortened(items: list[Any], most: int, gap: Any) -> list[Any]:
    """The items, less those in the middle if there are too many."""
    return items if len(items) <= 2 * most + 1 else [*items[:most], gap, *items[-most:]]


def _section(section: Section, most: int) -> str:
    shown = _shortened(section, most + 2, Remark("And more."))
    parts = [_block(block, most) for block in shown]
    return re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", "\n\n".join(parts))


def _block(block: Block, most: int) -> str:
    match block:
        case Heading():
            return f"**{_text(block.text)}**"
        case Fact():
            return f"- **{block.label}**: {_text(block.text)}"
        case Remark():
            return f"- {_text(block.text)}"
        case Command():
            return _fenced([block.text[: 4 * _LONGEST_TEXT]], "sh")
        case Verbatim():
            return _verbatim(block.lines, most, "text")
        case Table():
            return _table(block, most)
        case Problems():
            return _problems(block, most)
    return _text(block.text)


def _table(table: Table, most: int) -> str:
    rows = [
        [*map(_text, cells), "<br>".join(map(_text, lines[:most]))]
        for cells, lines in table.rows[:most]
    ]
    lines = [table.headings, ["---"] * len(table.headings), *rows]
    text = "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )
    more = len(table.rows) - most
    return text + f"\n\nAnd {counted(more, 'more row')}." * (more > 0)


def _problems(problems: Problems, most: int) -> str:
    lines = [
        f"- **{code}** {_code(str(place)) + ' ' if place else ''}{_text(message)}"
        for code, place, message, _, _ in problems.findings[:most]
    ]
    if problems.more or len(problems.findings) > most:
        lines.append(f"- {_text(problems.more or 'And more.')}")
    remedy, *verbatim = problems.findings[0].remedy.split("\n")
    parts = ["\n".join(lines), _text(remedy)]
    return "\n\n".join(parts + [_verbatim(verbatim, most, "diff")] * bool(verbatim))


def _verbatim(lines: list[str], most: int, language: str) -> str:
    shown = [line[:_LONGEST_TEXT] for line in lines[:most]] + ["..."] * (len(lines) > most)
    return _fenced(shown, language)


def _text(text: str) -> str:
    words = WORD.findall(printable(text[:_LONGEST_TEXT]))
    shown = " ".join(word if _HARMLESS.fullmatch(word) else _quoted(word) for word in words)
    return re.sub(r"\A(\d+)([.)] )", r"\1\\\2", shown) + " ..." * (len(text) > _LONGEST_TEXT)


def _quoted(word: str) -> str:
    """The word as code, with the sentence's punctuation left outside."""
    found = re.fullmatch(r"(\(?)(.+?)([),.;:]*)", word)
    assert found
    opening, inside, closing = found.groups()
    is_quoted = inside.count("`") == 2 and inside[0] == inside[-1] == "`" and len(inside) > 2
    return opening + _code(inside[1:-1] if is_quoted else inside) + closing


def _ticks(text: str, fewest: int) -> str:
    """More backticks than any run of them in the text."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks, padding = _ticks(text, 1), " " * ("`" in text)
    return ticks + padding + printable(text) + padding + ticks


def _fenced(lines: list[str], language: str) -> str:
    body = "\n".join(printable(line.removesuffix("\r").expandtabs()) for line in lines)
    fence = _ticks(body, 3)
    return f"{fence}{language}\n{body}\n{fence}"


def _folded_patch(patch: str, files: int, room: int) -> str:
    every = patch[: 2 * _MOST_BYTES].split("\n")[:-1]
    count, total = len(every), patch.count("\n")
    while True:
        cut = f"\nThe first {count:,} of {total:,} lines; `--dry-run` prints them all.\n"
        body = f"{_fenced(every[:count], 'diff')}\n{cut * (count < total)}"
        text = _folded(f"The patch: {counted(files, 'file')}", body)
        if _size(text) <= room or not count:
            return text
        count = min(count - 1, count * room // _size(text))
