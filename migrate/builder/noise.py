"""Removing the fields that depend on the clock or on the files' text, and not on their meaning.

The control build has the same files as the build after the edit, but for a comment line at the
top, and it is made a second later. So whatever differs between those two is noise:

                            before   after   control
    hosts[gpu02].line       7        8       9          noise
    builtAt                 1000     1001    1003       noise
    hosts[gpu02].maxJobs    64       0       0          a real difference

A digest of the message's content is the same in the control build, so it is known by its looks.
"""

import re
from collections import Counter
from collections.abc import Set

from migrate.builder.cells import Cell, CellGroup, Item, changed_fields
from migrate.builder.differences import Difference, cell_change
from migrate.builder.struct_table import CONTROL, ORIGINAL
from migrate.proofs.wire_values import Received

_DIGEST_BYTES = 16  # the least, as MD5 has
_HEX = re.compile(r"[0-9a-fA-F]+")


def remove_noise(group: CellGroup) -> list[Difference]:
    """Take the noise out of the cells before and after the edit, and return how it differed."""
    original, control = group.builds[ORIGINAL], group.builds[CONTROL]
    remover = _FieldRemover(group)
    for place, cell in original.items():
        control_cell = control.get(place, ())
        if cell != control_cell and len(cell) == len(control_cell):
            # Among several items at one place, one with a time stamp must not excuse the others.
            steady = set(cell) & set(control_cell)
            remover.remove(place, _differing_fields(cell, control_cell), steady)
    return remover.differences


def remove_digests(top: CellGroup) -> list[Difference]:
    """Remove the digests from the top of the message, and return how they differed."""
    old, new = top.before[""], top.after[""]
    if len(old) != len(new):
        return []
    digests = set()
    for field in old[0]:
        lengths = {_digest_length(item.get(field)) for item in (*old, *new)}
        if len(lengths) == 1 and lengths != {0}:
            digests.add(field)
    remover = _FieldRemover(top)
    remover.remove("", digests, steady=set())
    return remover.differences


def _digest_length(value: Received) -> int:
    """The bytes in a value that could be a digest, or 0."""
    length = 0
    if isinstance(value, bytes):
        length = len(value)
    elif isinstance(value, str) and _HEX.fullmatch(value):
        length = len(value) // 2
    return length if length >= _DIGEST_BYTES else 0


def may_be_bitmap(digest: Difference) -> bool:
    """Whether most of a supposed digest stayed the same, as a real one never does."""
    pairs = list(zip(digest.before or "", digest.after or "", strict=False))
    return 2 * sum(old == new for old, new in pairs) > len(pairs)


def _differing_fields(one: Cell, other: Cell) -> set[str]:
    if len(one) == 1:
        return set(changed_fields(one[0], other[0]))
    only_in_one = _field_values(one) - _field_values(other)
    only_in_other = _field_values(other) - _field_values(one)
    return {field for field, _ in only_in_one + only_in_other}


def _field_values(cell: Cell) -> Counter[tuple[str, str]]:
    values: Counter[tuple[str, str]] = Counter()
    for item in cell:
        values.update((field, repr(value)) for field, value in item.items())
    return values


class _FieldRemover:
    """Takes fields out of a group's cells, both before and after the edit."""

    def __init__(self, group: CellGroup) -> None:
        self._group = group
        self.differences: list[Difference] = []  # in the fields that were taken out
        self._items: dict[tuple[object, ...], Item] = {}  # so that equal items are one object again

    def remove(self, place: str, fields: Set[str], steady: Set[Item]) -> None:
        """Take these fields out of the items at a place, but leave the `steady` items whole."""
        before, after = self._group.before, self._group.after
        old = before.get(place, ())
        new = after.get(place, ())
        if old:
            before[place] = self._without(old, fields, steady)
        if new:
            after[place] = self._without(new, fields, steady)
        if old != new and len(old) == len(new):
            change = cell_change(self._group, place, _only(old, fields), _only(new, fields))
            self.differences += change.differences()

    def _without(self, cell: Cell, fields: Set[str], steady: Set[Item]) -> Cell:
        items = [item if item in steady else item.without(fields) for item in cell]
        return tuple(self._items.setdefault(tuple(item.items()), item) for item in items)


def _only(cell: Cell, fields: Set[str]) -> Cell:
    return tuple(item.without(item.keys() - fields) for item in cell)
