"""The pieces that a report for people is made of, for the terminal and for Markdown alike."""

import re
from typing import NamedTuple

from migrate.findings import Finding

# A command in backticks, or text in quotes, is one word: it is never broken across lines.
WORD = re.compile(r'(?:`[^`]*`|"[^"]*"|[^ ])+')


class Heading(NamedTuple):
    text: str


class Sentence(NamedTuple):
    """Running text. A label such as `Wire` stands to its left, in a column with other labels."""

    text: str
    label: str = ""


class Remark(NamedTuple):
    """An indented sentence about the heading or table above it."""

    text: str


class Row(NamedTuple):
    cells: tuple[str, ...]  # every column but the last; these are short, and never wrap
    lines: list[str]  # the last column


class Table(NamedTuple):
    headings: tuple[str, ...]
    rows: list[Row]


class Problems(NamedTuple):
    """Findings that share a code and a remedy, so that the remedy is said once."""

    findings: list[Finding]
    left_out: str  # a sentence that counts the findings not shown, or nothing


class Verbatim(NamedTuple):
    """Lines that are shown as they are, such as those of a diff."""

    lines: list[str]


class Command(NamedTuple):
    """A command for the user to paste. It stands on one line, however long it is."""

    text: str


Block = Heading | Sentence | Remark | Table | Problems | Verbatim | Command
# Blocks that belong together. A blank line parts one passage from the next.
Passage = list[Block]


class Outline(NamedTuple):
    """A report in order of growing importance, since a terminal shows only its end."""

    background: list[Passage]
    headline: list[Passage]
    ending: list[Passage]
    recap: Passage | None = None  # stands in for a headline that has scrolled off the screen
