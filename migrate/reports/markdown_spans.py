"""Sentences as Markdown, with users' text in code spans, where nothing acts on it.

`gpus: 4 on node[01-04], owner @ops.` becomes ``gpus: 4 on `node[01-04]`, owner `@ops`.``
"""

import re

from migrate.reports.blocks import WORD
from migrate.wording import printable

_LONGEST_SENTENCE = 1000
# A word in which no mention, link, emoji, reference or markup can hide.
_HARMLESS = re.compile(
    r"(?!.*(?:www\.|GH-))\(?[^\W_](?:[^\W_]|[,'/-])*[),.;:]*|->|=|\.\.\.[,;]?", re.IGNORECASE
)
_PUNCTUATED = re.compile(r"(?P<opening>\(?)(?P<word>.+?)(?P<closing>[),.;:]*)")


def prose(text: str) -> str:
    """The text, made safe. A very long one is cut between words, so a command stays whole."""
    words = []
    length = 0
    for word in WORD.findall(printable(text)):
        if length > _LONGEST_SENTENCE:
            words.append("...")
            break
        words.append(word if _HARMLESS.fullmatch(word) else _word_as_code(word))
        length += len(word) + 1
    # A line that opens with `1. ` would start a numbered list.
    return re.sub(r"\A(\d+)([.)] )", r"\1\\\2", " ".join(words))


def _word_as_code(word: str) -> str:
    """The word in a code span, with the sentence's punctuation left outside."""
    parts = _PUNCTUATED.fullmatch(word)
    assert parts  # the pattern matches any word
    inside = parts["word"]
    if re.fullmatch(r"`[^`]+`", inside):
        inside = inside[1:-1]
    return f"{parts['opening']}{code(inside)}{parts['closing']}"


def code(text: str) -> str:
    ticks = backticks(text, at_least=1)
    if "`" in text:
        return f"{ticks} {printable(text)} {ticks}"
    return f"{ticks}{printable(text)}{ticks}"


def backticks(text: str, at_least: int) -> str:
    """More backticks than any run of them in the text."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(at_least, longest_run + 1)
