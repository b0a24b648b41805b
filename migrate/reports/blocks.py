"""The pieces that a report for people is made of, for the terminal and for Markdown alike."""

import re
from typing import NamedTuple

from migrate.findings import Finding

# A command in backticks, or text in quotes, is one word: it is never broken across lines.
WORD = re.compile(r'(?:`[^`]*`|"[^"]*"|[^ ])+')


class Heading(NamedTuple):
    text: str


class Sentence(NamedTuple):
    """One with a `label` stands in line with the labelled ones around it."""

    text: str
    label: str = ""


class Remark(NamedTuple):
    """A sentence about the table above it."""

    text: str


class Table(NamedTuple):
    """Rows of short cells, each with the lines of its last column."""

    headings: tuple[str, ...]
    rows: list[tuple[tuple[str, ...], list[str]]]


class Problems(NamedTuple):
    """Findings with one code and one remedy. `more` says how many are left out."""

    findings: list[Finding]
    more: str


class Verbatim(NamedTuple):
    """Lines that are shown as they are, such as those of a diff or a command."""

    lines: list[str]
    language: str = "text"


Block = Verbatim | Heading | Sentence | Remark | Table | Problems
Section = list[Block]


class Outline(NamedTuple):
    """A report in three parts. A terminal ends with what matters most, and a page opens with it."""

    background: list[Section]
    headline: list[Section]
    ending: list[Section]
