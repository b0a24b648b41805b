"""Looking into a mapping as a YAML loader would: merge keys resolved, duplicates refused.

A "plain" key has no letter case, `_` or `-`, so that `Host_Name` is found as `hostname`.
"""

from collections.abc import Iterable

from migrate.findings import Stop
from migrate.vocabulary import plain
from migrate.wording import shown
from migrate.yamltext.nodes import NOTHING, Document, Mapping, Node, Sequence, resolve

MERGE = "<<"
Fields = dict[str, Node]
Pairs = dict[str, tuple[Node, Node]]  # the nodes of a key and of its value, by the key's text


def values_by_key(document: Document, mapping: Mapping) -> Fields:
    """Values by their key as written, inherited ones too. A key that stands twice stops the run."""
    children = iter(mapping.children)
    found = {}
    for key in children:  # each turn takes a key, and then its value
        found[key.value] = next(children)
    if 2 * len(found) < len(mapping.children):
        refuse_duplicates(document, mapping.children[::2])
    if MERGE in found:
        return {name: value for name, (_, value) in pairs(mapping).items()}
    return found


def fields(document: Document, mapping: Mapping) -> Fields:
    """Values by plain key, inherited ones too. A key that stands twice stops the run."""
    children = iter(mapping.children)
    found = {}
    for key in children:  # for so few keys, a loop is quicker than a comprehension
        found[plain(key.value)] = next(children)
    if 2 * len(found) < len(mapping.children):
        refuse_duplicates(document, mapping.children[::2], any_case=True)
    return peek(mapping) if MERGE in found else found


def peek(node: Node) -> Fields:
    """Like `fields`, for data that is not ours to judge: it takes any node, and never stops."""
    node = resolve(node)
    if type(node) is not Mapping:
        return {}
    children = iter(node.children)
    own = {plain(key.value): next(children) for key in children}
    if own.pop(MERGE, None) is None:
        return own
    with_inherited = {plain(name): value for name, (_, value) in pairs(node).items()}
    return with_inherited | own


def peek_at(node: Node, keys: Iterable[str]) -> Node:
    """The node under these nested plain keys, or NOTHING."""
    for key in keys:
        node = peek(node).get(key, NOTHING)
    return node


def refuse_duplicates(document: Document, keys: list[Node], any_case: bool = False) -> None:
    seen: Fields = {}
    for key in keys:
        name = plain(key.value) if any_case else key.value
        first = seen.setdefault(name, key)
        if first is not key:
            what = f"the key {shown(key.value)}"
            raise Stop(
                document.duplicate_finding(what, first.start, key.start, "Keep one of the two.")
            )


def own_index(node: Node, field: str) -> int | None:
    """The index of a field's value in `node.children`, or None if it is absent or inherited."""
    if type(node) is not Mapping:
        return None
    children = node.children
    for index in range(len(children) - 2, -1, -2):
        if plain(children[index].value) == field:
            return index + 1
    return None


def own_at(node: Node, path: Iterable[str | int]) -> Node | None:
    """The node at a path, if no alias or merge key is on the way."""
    for step in path:
        index = step if isinstance(step, int) else own_index(node, plain(step))
        if index is None or not node.children:
            return None
        node = node.children[index]
    return node


def key_of(node: Node, field: str) -> Node:
    """A field's key as the mapping, or one that it merges, spells it."""
    node = resolve(node)
    if index := own_index(node, field):
        return node.children[index - 1]
    return next(key for name, (key, _) in pairs(node).items() if plain(name) == field)


def merge_sources(mapping: Node) -> list[Node]:
    """What the mapping's `<<` names, as written. An earlier one overrides a later one."""
    index = own_index(mapping, MERGE)
    if index is None:
        return []
    written = mapping.children[index]
    named = resolve(written)
    return named.children if type(named) is Sequence else [written]


def pairs(node: Node) -> Pairs:
    """A mapping's pairs, the inherited ones first. The result is kept on the node."""
    if type(node) is not Mapping:
        return {}
    if not hasattr(node, "merged"):
        written = zip(node.children[::2], node.children[1::2], strict=True)
        # A mapping that merges itself finds its own pairs there, as in PyYAML.
        node.merged = {key.value: (key, value) for key, value in written if key.value != MERGE}
        for source in merge_sources(node):
            node.merged = pairs(resolve(source)) | node.merged
    return node.merged
