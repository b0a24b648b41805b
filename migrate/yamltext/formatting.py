"""How a file indents and spaces its collections, so that new text can do the same."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from migrate.yamltext.drafts import Form, form_of
from migrate.yamltext.nodes import Collection, Document, Mapping, Node

_SAMPLE = 300


class Formatting(NamedTuple):
    """`indents` has that of a sequence, then that of a mapping. `paddings` are by the bracket."""

    indents: tuple[int, int]
    dash_width: int
    spread_indent: str
    paddings: dict[str, str]


def learn_formatting(document: Document, models: Sequence[Node]) -> Formatting:
    """The formatting of the first examples in `models`, else in the rest of the file."""
    text = document.text
    widths: dict[str, int] = {}
    spaces: dict[str, str] = {}
    for model in (*models, document.root):
        for parent, node in islice(_nested(model), _SAMPLE):
            is_mapping, start = type(node) is Mapping, document.content_start(node)
            form = form_of(document, node)
            if form is Form.BLOCK:
                measure = "mapping" if is_mapping else "sequence"
                measure = measure if type(parent) is Mapping else "dash"
                if measure not in widths:
                    widths[measure] = document.indent(node) - document.indent(parent)
            elif form is Form.SPREAD and "spread" not in spaces:
                outer, inner = document.margin(start), document.margin(node.children[0].start)
                spaces["spread"] = inner[len(outer) - len(outer.lstrip()) :] or "  "
            elif node.children:
                spaces.setdefault(text[start], " " if text[start + 1] == " " else "")
    mapping = widths.get("mapping") or widths.get("sequence") or 2
    return Formatting(
        indents=(widths.get("sequence", mapping), mapping),
        dash_width=widths.get("dash", 2),
        spread_indent=spaces.get("spread", " " * mapping),
        paddings={bracket: spaces.get(bracket, "") for bracket in "{["},
    )


def _nested(parent: Node) -> Iterator[tuple[Node, Node]]:
    """Each collection with its parent, last first: those are nearest to what is appended."""
    for child in reversed(parent.children):
        if isinstance(child, Collection):
            yield parent, child
            yield from _nested(child)
