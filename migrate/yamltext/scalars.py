"""What a scalar means to the YAML versions, and how to write one so that it keeps its meaning."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

from migrate.yamltext.nodes import NULL_WORDS, Document, Node, Scalar

TRUE_WORDS = frozenset({"true", "yes", "on", "y"})
FALSE_WORDS = frozenset({"false", "no", "off", "n"})

# The patterns are compiled on first use, and so are not paid for by a clean --check.
# Plain scalars that YAML 1.1 or 1.2 may read as a number or a date.
_NUMBER_LIKE = (
    r"[-+]?(?:0[xob][0-9a-fA-F_]+|\.?[0-9_][0-9_.:]*(?:[eE][-+]?[0-9]+)?|\.(?i:inf|nan))"
    r"|[0-9]{4}-[0-9][0-9]?-[0-9][0-9]?(?:[Tt ][ 0-9:.Z+-]*)?"
)
# Text that needs no quotes outside brackets: it starts with no YAML sign, and has no `: ` or ` #`.
_PLAIN_IN_BLOCK = r"(?!.*(?:: | #))[\w(/.$+].*(?<![ :])"
_UNSAFE_IN_FLOW = r"[,\[\]{}:?]"
# Characters that JSON leaves as they are, but that a YAML parser refuses or changes.
_NEEDS_ESCAPE = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]"


class Spelling(NamedTuple):
    """A scalar to be written. Text such as `a, b` needs quotes only inside brackets."""

    block: str  # outside brackets
    flow: str  # inside brackets


def may_be_typed(text: str) -> bool:
    """Whether some loader reads this plain scalar as anything but text."""
    word = text.lower()
    return (
        word in TRUE_WORDS
        or word in FALSE_WORDS
        or text in NULL_WORDS
        or text in ("<<", "=")
        or re.fullmatch(_NUMBER_LIKE, text) is not None
    )


def double_quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub(_NEEDS_ESCAPE, lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _quoted(text: str, mark: str) -> str:
    """Text in these quotes. Only double quotes can hold an escape, such as a line break."""
    if mark == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return double_quoted(text)


@lru_cache(maxsize=4096)
def spell_text(text: str, quote: str = "", needed_quote: str = '"') -> Spelling:
    """Text that stays text: in `quote`, or else plain where that is safe, or in `needed_quote`."""
    if quote:
        return verbatim(_quoted(text, quote))
    if may_be_typed(text) or not text.isprintable() or not re.fullmatch(_PLAIN_IN_BLOCK, text):
        return verbatim(_quoted(text, needed_quote))
    return spell_copy(text, text, needed_quote)


def verbatim(spelling: str) -> Spelling:
    """A spelling that is safe both outside and inside brackets."""
    return Spelling(spelling, spelling)


def spell_copy(text: str, spelling: str, needed_quote: str = '"') -> Spelling:
    """A scalar as it was spelled, quoted only where its new place would break it up."""
    if spelling in ("-", "?") or (spelling == text and text.endswith(":")):
        # These were text only because a comma or a bracket followed them.
        return verbatim(_quoted(text, needed_quote))
    if spelling.endswith(text) and re.search(_UNSAFE_IN_FLOW, text):
        tag = spelling.removesuffix(text)
        is_plain = not tag or tag.endswith(" ")
        if is_plain and not may_be_typed(text):
            return Spelling(spelling, tag + _quoted(text, needed_quote))
    return Spelling(spelling, spelling or "null")


def spelling_of(document: Document, node: Scalar) -> str:
    """The scalar as written, on one line, with its tag but not its anchor."""
    if not (node.style or node.tag):
        # A plain scalar's text is its spelling, unless a blank line put a break in it.
        return node.value if _is_one_line(node.value) else double_quoted(node.value)
    written = document.text[document.content_start(node) : node.end]
    if node.is_block_text() or not _is_one_line(written):
        written = double_quoted(node.value)
    if node.tag:
        return f"{tag_of(document, node)} {written}"
    return written


def tag_of(document: Document, node: Node) -> str:
    """The node's tag as written, such as `!!str`, or "" if it has none."""
    for found in document.properties(node):
        if found[0].startswith("!"):
            return found[0]
    return ""


def _is_one_line(text: str) -> bool:
    return text.splitlines() in ([], [text])
