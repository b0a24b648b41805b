"""Naming what a person did to a file, where the parser only names the symptom."""

import re

from ruamel.yaml.error import MarkedYAMLError, YAMLError

from migrate.findings import Stop
from migrate.text.source import Source
from migrate.yamltext.nodes import Document, Scalar

# Patterns stay uncompiled here: every run imports this module, and few need it.
_ODD = "\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff"
_ODD_SPACE = f"[{_ODD}]"
_ODD_SPACE_AS_SYNTAX = rf"\A(?:[\w.-]+:|-)?[{_ODD}]|\A[^ ]*[{_ODD}]\Z|[{_ODD}]#"
_ODD_SPACE_ADVICE = (
    "a no-break or invisible space stands where YAML needs an ordinary space",
    "Retype it. It usually comes from text pasted from a web page or a chat.",
)
_ODD_BREAK = "[\x85\u2028\u2029]"
_ODD_BREAK_ADVICE = (
    "an invisible line separator, which ends a line for some YAML loaders and not for others",
    "Delete it, or replace it with an ordinary line break.",
)
_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]"

# Sought in the whole file, since the parser may stumble far from them.
_ANYWHERE = (
    (r"(?m)^(?:<{7}|>{7})(?: |\r?$)", "an unresolved merge conflict", "Finish the merge first."),
    (r"(?m)^(?:```|~~~)", "a Markdown code fence was pasted in", "Delete the fence lines."),
)
# Sought on the lines that the parser names.
_NEARBY = (
    (
        r"(?m)(?<![^\n :-])\t",
        "a tab, where YAML allows only spaces",
        "Replace the tab with spaces.",
    ),
    (_ODD_SPACE, *_ODD_SPACE_ADVICE),
    (_ODD_BREAK, *_ODD_BREAK_ADVICE),
    (r"\{\{|\{%", "this is a template, not YAML", "Leave the file out with --exclude."),
    (
        r"(?<=[\[, ])[\w.-]+\[\d[\d,-]*\](?=[^\n]*[\]}])",
        "a host range inside [...] or {...} needs quotes",
        'Write it like "node[01-04]".',
    ),
    (
        "[\u2018\u2019\u201c\u201d]",
        "curly quotes are not YAML quotes",
        "Retype them as plain quotes.",
    ),
)


def explain(source: Source, error: YAMLError) -> Stop:
    text = source.text
    if not isinstance(error, MarkedYAMLError):
        control = re.search(_CONTROL, text)
        message = "a control character, which YAML does not allow"
        return source.stop("syntax", control.start() if control else 0, message, "Delete it.")
    offset = min(error.problem_mark.index, len(text))
    context = min(error.context_mark.index, len(text)) if error.context_mark else offset
    nearby = offset, context, max(source.line_start(offset) - 1, 0)
    lines = [(_NEARBY, source.line_start(at), source.line_end(at)) for at in nearby]
    for mistakes, start, end in ((_ANYWHERE, 0, len(text)), *lines):
        for pattern, message, remedy in mistakes:
            if found := re.compile(pattern).search(text, start, end):
                return source.stop("syntax", found.start(), message, remedy)
    message = f"not valid YAML: {error.problem}"
    if error.context:
        message += f" ({error.context} from line {source.place(context).line})"
    remedy = "Check the indentation, colons, brackets and quotes here and just above."
    return source.stop("syntax", offset, message, remedy)


def refuse_odd_spaces(document: Document) -> None:
    """Stop at an odd space or break used as syntax, with which a file can still parse."""
    if document.text.isascii():
        return
    for found in re.finditer(_ODD_BREAK, document.text):
        node = document.leaf_before(found.end())
        if not (node.style in ("'", '"') and found.start() < node.end):
            raise document.stop("syntax", found.start(), *_ODD_BREAK_ADVICE)
    checked = None
    for found in re.finditer(_ODD_SPACE, document.text):
        node = document.leaf_before(found.end())
        is_in_plain = isinstance(node, Scalar) and not node.style and found.start() < node.end
        if node is checked or not is_in_plain:
            continue
        checked = node
        if re.search(_ODD_SPACE_AS_SYNTAX, node.value):
            raise document.stop("syntax", found.start(), *_ODD_SPACE_ADVICE)
