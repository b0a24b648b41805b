"""Paths of keys and list positions through a document."""

from collections.abc import Callable, Iterable, Iterator

from migrate.grouping import grouped
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import MAX_DEPTH, NOTHING, Collection, Mapping, Node, resolve

Path = tuple[str | int, ...]
Keys = tuple[str, ...]
WHOLE = "."


def children_of(node: Node) -> Iterable[tuple[str | int, Node]]:
    """Each step from a node with where it leads, as a loader sees them."""
    node = resolve(node)
    if type(node) is Mapping:
        return [(name, value) for name, (_, value) in mappings.pairs(node).items()]
    return enumerate(node.children)


def follow(node: Node, path: Path) -> Node:
    """The node at the end of a path, past any alias."""
    for step in path:
        node = resolve(node)
        if isinstance(step, str):
            _, node = mappings.pairs(node).get(step, (NOTHING, NOTHING))
        else:
            node = node.children[step] if step < len(node.children) else NOTHING
    return resolve(node)


def last_key(path: Path) -> str:
    """The path's last step as a plain key, or nothing for a list item or the root."""
    return plain(path[-1]) if path and isinstance(path[-1], str) else ""


def walk(
    root: Node, is_closed: Callable[[Path, Node], bool] = lambda *_: False, start: Path = ()
) -> Iterator[tuple[Path, Node]]:
    """Each node as written, in order. A collection is entered once, unless it `is_closed`.

    `is_closed` is asked after the node has been yielded. What `<<` names has its heir's path.
    """
    entered: set[Node] = set()
    waiting = [(start, root)]
    while waiting:
        path, written = waiting.pop()
        yield path, written
        node = resolve(written)
        has_more = node.children and node not in entered and len(path) <= MAX_DEPTH
        if not has_more or is_closed(path, written):
            continue
        entered.add(node)
        inside: list[tuple[Path, Node]] = []
        if type(node) is Mapping:
            for key, value in zip(node.children[::2], node.children[1::2], strict=True):
                if key.value == mappings.MERGE:
                    inside += [(path, source) for source in mappings.merge_sources(node)]
                else:
                    inside.append(((*path, key.value), value))
        else:
            inside = [((*path, index), item) for index, item in enumerate(node.children)]
        waiting += reversed(inside)


def has_key(root: Node, key: str) -> bool:
    """Whether this plain key stands anywhere in a node."""
    return any(last_key(path) == key for path, _ in walk(root))


def matching(root: Node, pattern: str) -> list[Path]:
    """The paths that a dotted pattern names, in which `*` is any key or item."""
    found: list[tuple[Path, Node]] = [((), root)]
    for word in () if pattern == WHOLE else pattern.split("."):
        steps = {
            child: (*path, step)
            for path, node in found
            for step, child in children_of(node)
            if word == "*" or plain(word) == plain(str(step))
        }
        found = [(path, child) for child, path in steps.items()]
    return [path for path, node in found if isinstance(resolve(node), Collection)]


def patterns(paths: Iterable[Path]) -> list[str]:
    """The paths as few dotted patterns, for people to read."""
    alike = grouped(((len(path), *path[:1]), path) for path in paths)
    return [
        ".".join(
            step if isinstance(step := steps[0], str) and len(set(steps)) == 1 else "*"
            for steps in zip(*group, strict=True)
        )
        or WHOLE
        for group in alike.values()
    ]
