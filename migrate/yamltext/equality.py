"""Whether two trees hold the same data for any YAML loader."""

from collections.abc import Container, Set

from migrate.grouping import grouped
from migrate.yamltext.mappings import Fields, peek
from migrate.yamltext.nodes import NOTHING, NULL_WORDS, Node, Scalar, resolve
from migrate.yamltext.paths import Keys, Path, children_of
from migrate.yamltext.scalars import may_be_typed


def same_reading(text: str, one_is_plain: bool, other_is_plain: bool) -> bool:
    """Whether the quoting makes no difference, as when plain text can be nothing but text."""
    return one_is_plain == other_is_plain or not may_be_typed(text)


class Comparison:
    """Compares trees. It remembers the pairs that it has met, so aliases are never expanded.

    A pair counts as equal once met, so one difference ends the use of a comparison.
    """

    def __init__(self) -> None:
        self._met: set[tuple[Node, Node]] = set()

    def fields(self, old: Fields, new: Fields, ignored: Container[str | None] = ()) -> bool:
        is_subset = old.keys() == new.keys() or all(key in old or key in ignored for key in new)
        return is_subset and self.within(old, new, ignored)

    def within(self, old: Fields, new: Fields, ignored: Container[str | None] = ()) -> bool:
        """Whether `new` has everything that `old` has."""
        for key, node in old.items():
            other = new.get(key)
            if type(node) is Scalar and type(other) is Scalar and node.value == other.value:
                continue
            if key not in ignored and not (other and self.nodes(node, other)):
                return False
        return True

    def beside(self, old: Fields, new: Fields, paths: list[Keys], ignored: Set[str | None]) -> bool:
        """Whether two records are equal apart from what they have, if anything, at these paths."""
        for head, *tail in paths:
            ignored = ignored | {head}
            if tail and (head,) not in paths:
                was, now = peek(old.get(head, NOTHING)), peek(new.get(head, NOTHING))
                if not self.beside(was, now, [p[1:] for p in paths if p[0] == head], set()):
                    return False
        return self.fields(old, new, ignored)

    def outside(self, old: Node, new: Node, paths: list[Path], depth: int = 0) -> bool:
        """Whether two trees are equal apart from what stands at the ends of these paths."""
        if any(len(path) == depth for path in paths):
            return True
        by_step = grouped((path[depth], path) for path in paths)
        before, after = dict(children_of(old)), dict(children_of(new))
        return before.keys() == after.keys() and all(
            self.outside(node, after[step], by_step[step], depth + 1)
            if step in by_step
            else self.nodes(node, after[step])
            for step, node in before.items()
        )

    def nodes(self, old: Node, new: Node) -> bool:
        waiting = [(old, new)]
        while waiting:
            old, new = map(resolve, waiting.pop())
            if isinstance(old, Scalar) and isinstance(new, Scalar):
                if not _same_scalar(old, new):
                    return False
            elif (old, new) not in self._met:
                self._met.add((old, new))
                is_alike = type(old) is type(new) and old.tag == new.tag
                if not is_alike or len(old.children) != len(new.children):
                    return False
                waiting += zip(old.children, new.children, strict=True)
        return True


def _same_scalar(old: Scalar, new: Scalar) -> bool:
    if old.tag != new.tag:
        return False
    if old.value != new.value:
        return not (old.style or new.style) and {old.value, new.value} <= NULL_WORDS
    return (
        old.style == new.style
        or bool(old.tag)
        or same_reading(old.value, not old.style, not new.style)
    )
