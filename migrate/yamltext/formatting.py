"""How a file indents and spaces its collections, so that new text can do the same."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from migrate.yamltext.drafts import Form, form_of
from migrate.yamltext.nodes import Collection, Document, Mapping, Node

_SAMPLE_SIZE = 300


class Formatting(NamedTuple):
    mapping_indent: int  # from a key to the keys under it
    list_indent: int  # from a key to the dashes under it, which may be 0
    dash_width: int  # from a dash to its item
    spread_indent: str  # from a bracket's line to the items under it
    paddings: dict[str, str]  # by opening bracket: " " in `{ a: 1 }`, "" in `{a: 1}`


def learn_formatting(document: Document, models: Sequence[Node]) -> Formatting:
    """The formatting of the first examples in `models`, or else in the rest of the file."""
    indents: dict[str, int] = {}
    paddings: dict[str, str] = {}
    spread_indent = None
    for model in (*models, document.root):
        for parent, node in islice(_nested_collections(model), _SAMPLE_SIZE):
            form = form_of(document, node)
            if form is Form.BLOCK:
                kind = _kind_of_indent(parent, node)
                if kind not in indents:
                    indents[kind] = document.indent(node) - document.indent(parent)
            elif form is Form.SPREAD and spread_indent is None:
                spread_indent = _spread_indent(document, node)
            elif node.children:
                start = document.content_start(node)
                padding = " " if document.text[start + 1] == " " else ""
                paddings.setdefault(document.text[start], padding)

    mapping_indent = indents.get("mapping") or indents.get("list") or 2
    return Formatting(
        mapping_indent=mapping_indent,
        list_indent=indents.get("list", mapping_indent),
        dash_width=indents.get("dash", 2),
        spread_indent=spread_indent or " " * mapping_indent,
        paddings={"{": "", "[": ""} | paddings,
    )


def _kind_of_indent(parent: Node, node: Node) -> str:
    if type(parent) is not Mapping:
        return "dash"
    return "mapping" if type(node) is Mapping else "list"


def _spread_indent(document: Document, node: Node) -> str:
    before_bracket = document.margin(document.content_start(node))
    outer_width = len(before_bracket) - len(before_bracket.lstrip())
    inner = document.margin(node.children[0].start)
    return inner[outer_width:] or "  "


def _nested_collections(parent: Node) -> Iterator[tuple[Node, Node]]:
    """Each collection after its parent. The last come first, being nearest to what is appended."""
    for child in reversed(parent.children):
        if isinstance(child, Collection):
            yield parent, child
            yield from _nested_collections(child)
