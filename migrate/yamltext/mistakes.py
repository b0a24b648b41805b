"""Explaining a YAML syntax error by its likely cause.

The parser names only the symptom, such as "found character that cannot start any token". The cause
is usually one of a few mistakes, such as a tab, and may be some lines away.
"""

import re
from typing import NamedTuple

from ruamel.yaml.error import MarkedYAMLError, YAMLError

from migrate.findings import Stop
from migrate.text.source import Source
from migrate.yamltext.nodes import Document, Scalar


class _Mistake(NamedTuple):
    pattern: str  # left uncompiled, because every run imports this module and few need it
    message: str
    remedy: str

    def stop_at(self, source: Source, offset: int) -> Stop:
        return source.stop("syntax", offset, self.message, self.remedy)


_ODD_SPACE = _Mistake(
    "[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]",
    "there is a no-break or invisible space here, but YAML needs an ordinary space",
    "Retype it. It usually comes from text pasted from a web page or a chat.",
)
_ODD_BREAK = _Mistake(
    "[\x85\u2028\u2029]",
    "there is an invisible line separator here, which only some YAML loaders take for a line break",
    "Delete it, or replace it with an ordinary line break.",
)
_CONTROL_CHARACTER = _Mistake(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]",
    "there is a control character here, which YAML does not allow",
    "Delete it.",
)
# These are looked for in the whole file, since the parser may fail far away from them.
_ANYWHERE = (
    _Mistake(
        r"(?m)^(?:<{7}|>{7})(?: |\r?$)",
        "this file has an unresolved merge conflict",
        "Finish the merge first.",
    ),
    _Mistake(
        r"(?m)^(?:```|~~~)",
        "this line is a Markdown code fence, not YAML",
        "Delete the fence lines.",
    ),
)
# These are looked for only on the lines that the parser names, since elsewhere they can be valid.
_NEARBY = (
    _Mistake(
        r"(?m)(?<![^\n :-])\t",
        "there is a tab here, but YAML allows only spaces",
        "Replace the tab with spaces.",
    ),
    _ODD_SPACE,
    _ODD_BREAK,
    _Mistake(
        r"\{\{|\{%",
        "this file is a template, not YAML",
        "Leave the file out with --exclude.",
    ),
    _Mistake(
        r"(?<=[\[, ])[\w.-]+\[\d[\d,-]*\](?=[^\n]*[\]}])",
        "a host range inside [...] or {...} needs quotes",
        'Write it like "node[01-04]".',
    ),
    _Mistake(
        "[\u2018\u2019\u201c\u201d]",
        "curly quotes are not YAML quotes",
        "Retype them as plain quotes.",
    ),
)
# The places in an unquoted value where an odd space was surely meant as an ordinary one.
_ODD_SPACE_AS_SYNTAX = (
    rf"\A(?:[\w.-]+:|-)?{_ODD_SPACE.pattern}"  # as indentation, or after a key or a dash
    rf"|\A[^ ]*{_ODD_SPACE.pattern}\Z"  # at the end of a single word
    rf"|{_ODD_SPACE.pattern}#"  # before a comment
)


def explain(source: Source, error: YAMLError) -> Stop:
    """The parser's error as a message with a place, a cause and a remedy."""
    text = source.text
    if not isinstance(error, MarkedYAMLError):  # the only such error is for a forbidden character
        found = re.search(_CONTROL_CHARACTER.pattern, text)
        return _CONTROL_CHARACTER.stop_at(source, found.start() if found else 0)

    problem_offset = min(error.problem_mark.index, len(text))
    context_offset = problem_offset  # where the construct starts that could not be finished
    if error.context_mark:
        context_offset = min(error.context_mark.index, len(text))
    known_mistake = _likely_mistake(source, problem_offset, context_offset)
    if known_mistake:
        return known_mistake

    message = f"not valid YAML: {error.problem}"
    if error.context:
        message += f" ({error.context} from line {source.place(context_offset).line})"
    remedy = "Check the indentation, colons, brackets and quotes here and just above."
    return source.stop("syntax", problem_offset, message, remedy)


def _likely_mistake(source: Source, problem_offset: int, context_offset: int) -> Stop | None:
    stop = _first_mistake(source, _ANYWHERE, 0, len(source.text))
    if stop:
        return stop
    on_line_above = max(source.line_start(problem_offset) - 1, 0)
    for offset in (problem_offset, context_offset, on_line_above):
        stop = _first_mistake(source, _NEARBY, source.line_start(offset), source.line_end(offset))
        if stop:
            return stop
    return None


def _first_mistake(
    source: Source, mistakes: tuple[_Mistake, ...], start: int, end: int
) -> Stop | None:
    for mistake in mistakes:
        found = re.compile(mistake.pattern).search(source.text, start, end)
        if found:
            return mistake.stop_at(source, found.start())
    return None


def refuse_invisible_mistakes(document: Document) -> None:
    """Stop at an invisible character with which the file parses, but not as its author meant."""
    if not document.text.isascii():
        _refuse_odd_breaks(document)
        _refuse_odd_spaces(document)


def _refuse_odd_breaks(document: Document) -> None:
    for found in re.finditer(_ODD_BREAK.pattern, document.text):
        node = document.leaf_before(found.end())
        is_inside_quotes = node.style in ("'", '"') and found.start() < node.end
        if not is_inside_quotes:
            raise _ODD_BREAK.stop_at(document, found.start())


def _refuse_odd_spaces(document: Document) -> None:
    """With a no-break space after its colon, `slots: 8` is one piece of text and not a pair."""
    last_checked = None
    for found in re.finditer(_ODD_SPACE.pattern, document.text):
        node = document.leaf_before(found.end())
        is_unquoted = isinstance(node, Scalar) and not node.style
        if not is_unquoted or found.start() >= node.end or node is last_checked:
            continue
        last_checked = node
        if re.search(_ODD_SPACE_AS_SYNTAX, node.value):
            raise _ODD_SPACE.stop_at(document, found.start())
