"""Paths through a document. `("racks", 0, "hosts")` is `hosts` in the first item of `racks`."""

from collections.abc import Callable, Iterable, Iterator

from migrate.grouping import grouped
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import MAX_DEPTH, NOTHING, Collection, Mapping, Node, resolve

Path = tuple[str | int, ...]
Keys = tuple[str, ...]  # a path that leads through mappings only
WHOLE = "."  # how the empty path is written in options and messages


def children_of(node: Node) -> Iterable[tuple[str | int, Node]]:
    """Each key or list position of a node, with its value. Merged keys are included."""
    node = resolve(node)
    if type(node) is Mapping:
        return [(name, value) for name, (_, value) in mappings.pairs(node).items()]
    return enumerate(node.children)


def follow(node: Node, path: Path) -> Node:
    """The node at the end of a path, or NOTHING. Aliases are followed."""
    for step in path:
        node = resolve(node)
        if isinstance(step, str):
            _, node = mappings.pairs(node).get(step, (NOTHING, NOTHING))
        elif step < len(node.children):
            node = node.children[step]
        else:
            node = NOTHING
    return resolve(node)


def last_key(path: Path) -> str:
    """The path's last step as a plain key. It is empty for a list item and for the root."""
    if path and isinstance(path[-1], str):
        return plain(path[-1])
    return ""


def walk(
    root: Node, is_closed: Callable[[Path, Node], bool] = lambda *_: False, start: Path = ()
) -> Iterator[tuple[Path, Node]]:
    """Each node with its path, in the order of the text. The paths begin with `start`.

    An alias is yielded as it is, and what it names is entered unless that has happened already.
    A collection for which `is_closed` is true is not entered. That is asked only after the
    collection has been yielded, so the caller may decide then.
    """
    entered: set[Node] = set()
    waiting = [(start, root)]
    while waiting:
        path, written = waiting.pop()
        yield path, written
        node = resolve(written)
        if not node.children or node in entered or len(path) > MAX_DEPTH:
            continue
        if not is_closed(path, written):
            entered.add(node)
            waiting += reversed(_written_children(node, path))


def _written_children(collection: Node, path: Path) -> list[tuple[Path, Node]]:
    """The values in a collection, with their paths. What `<<` names gets the collection's path."""
    if type(collection) is not Mapping:
        return [((*path, index), item) for index, item in enumerate(collection.children)]
    children = []
    for key, value in zip(collection.children[::2], collection.children[1::2], strict=True):
        if key.value == mappings.MERGE:
            children += [(path, source) for source in mappings.merge_sources(collection)]
        else:
            children.append(((*path, key.value), value))
    return children


def has_key(root: Node, key: str) -> bool:
    """Whether this plain key stands anywhere in a node."""
    return any(last_key(path) == key for path, _ in walk(root))


def matching(root: Node, pattern: str) -> list[Path]:
    """The paths of the collections that a pattern such as `racks.*.hosts` names."""
    words = [] if pattern == WHOLE else pattern.split(".")
    found: dict[Node, Path] = {root: ()}
    for word in words:
        deeper = {}
        for node, path in found.items():
            for step, child in children_of(node):
                if word == "*" or plain(word) == plain(str(step)):
                    deeper[child] = (*path, step)
        found = deeper
    return [path for node, path in found.items() if isinstance(resolve(node), Collection)]


def patterns(paths: Iterable[Path]) -> list[str]:
    """A few patterns that cover these paths, for people to read.

    Paths of one length and with one first step share a pattern, which has `*` where they differ.
    """
    alike = grouped(((len(path), path[:1]), path) for path in paths)
    return [_common_pattern(group) for group in alike.values()]


def _common_pattern(paths: list[Path]) -> str:
    words = []
    for steps in zip(*paths, strict=True):
        first = steps[0]
        if isinstance(first, str) and len(set(steps)) == 1:
            words.append(first)
        else:
            words.append("*")
    return ".".join(words) or WHOLE
