"""Whether two trees hold the same data for any YAML loader.

`a: east` and `a: "east"` hold the same data. `a: 007` and `a: "007"` do not, because a loader reads
the first as a number.
"""

from collections.abc import Container, Set

from migrate.grouping import grouped
from migrate.yamltext.mappings import Fields, peek
from migrate.yamltext.nodes import NOTHING, NULL_WORDS, Node, Scalar, resolve
from migrate.yamltext.paths import Keys, Path, children_of
from migrate.yamltext.scalars import may_be_typed


def same_reading(text: str, one_is_plain: bool, other_is_plain: bool) -> bool:
    """Whether two scalars with this text load as the same value.

    `east` and `"east"` do, but `12` and `"12"` do not. A plain scalar is one without quotes.
    """
    return one_is_plain == other_is_plain or not may_be_typed(text)


class Comparison:
    """Compares trees, visiting each pair of collections once however many aliases lead to it.

    A pair is assumed to be equal from its first visit. So once a method has returned False, the
    comparison must not be used again.
    """

    def __init__(self) -> None:
        self._visited: set[tuple[Node, Node]] = set()

    def same_nodes(self, old: Node, new: Node) -> bool:
        waiting = [(old, new)]
        while waiting:
            old, new = waiting.pop()
            old = resolve(old)
            new = resolve(new)
            if isinstance(old, Scalar) and isinstance(new, Scalar):
                if not _same_scalar(old, new):
                    return False
            elif (old, new) not in self._visited:
                self._visited.add((old, new))
                if type(old) is not type(new) or old.tag != new.tag:
                    return False
                if len(old.children) != len(new.children):
                    return False
                waiting += zip(old.children, new.children, strict=True)
        return True

    def same_lists(self, old: list[Node], new: list[Node]) -> bool:
        return len(old) == len(new) and all(map(self.same_nodes, old, new))

    def keeps_fields(self, old: Fields, new: Fields, ignored: Container[str | None] = ()) -> bool:
        """Whether `new` has each field of `old`, with the same data."""
        for key, node in old.items():
            other = new.get(key)
            # Most fields are one unquoted word, and those need no further call.
            if type(node) is Scalar and type(other) is Scalar and node.value == other.value:
                continue
            if key in ignored:
                continue
            if other is None or not self.same_nodes(node, other):
                return False
        return True

    def same_fields(self, old: Fields, new: Fields, ignored: Container[str | None] = ()) -> bool:
        for key in new:
            if key not in old and key not in ignored:
                return False
        return self.keeps_fields(old, new, ignored)

    def same_fields_except_at(
        self, old: Fields, new: Fields, paths: list[Keys], ignored: Set[str | None]
    ) -> bool:
        """Whether two records are equal apart from these paths, which either of them may lack."""
        for path in paths:
            outer_key = path[0]
            ignored = ignored | {outer_key}
            if len(path) > 1 and (outer_key,) not in paths:
                old_inner = peek(old.get(outer_key, NOTHING))
                new_inner = peek(new.get(outer_key, NOTHING))
                inner_paths = [other[1:] for other in paths if other[0] == outer_key]
                if not self.same_fields_except_at(old_inner, new_inner, inner_paths, set()):
                    return False
        return self.same_fields(old, new, ignored)

    def same_trees_except_at(self, old: Node, new: Node, paths: list[Path]) -> bool:
        """Whether two trees are equal apart from what stands at the ends of these paths."""
        if () in paths:
            return True
        old_children = dict(children_of(old))
        new_children = dict(children_of(new))
        if old_children.keys() != new_children.keys():
            return False
        paths_below = grouped((path[0], path[1:]) for path in paths)
        for step, child in old_children.items():
            if step in paths_below:
                is_same = self.same_trees_except_at(child, new_children[step], paths_below[step])
            else:
                is_same = self.same_nodes(child, new_children[step])
            if not is_same:
                return False
        return True


def _same_scalar(old: Scalar, new: Scalar) -> bool:
    if old.tag != new.tag:
        return False
    if old.value != new.value:  # only null has several spellings that count as one
        both_are_plain = not old.style and not new.style
        return both_are_plain and old.value in NULL_WORDS and new.value in NULL_WORDS
    if old.style == new.style or old.tag:  # a tag settles the type, whatever the quotes
        return True
    return same_reading(old.value, not old.style, not new.style)
