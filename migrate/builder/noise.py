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

from migrate.builder.cells import Cell, CellGroup
from migrate.builder.differences import Difference, cell_change
from migrate.proofs.wire_values import Received

_DIGEST_BYTES = 16  # the least, as MD5 has
_HEX = re.compile(r"[0-9a-fA-F]+")


def remove_noise(group: CellGroup) -> list[Difference]:
    """Remove the fields in which the group's third and fourth build differ from its first two.

    Returns what differed between the first two in those fields.
    """
    before, after, original, control = group.builds
    removed = []
    for place, cell in original.items():
        control_cell = control.get(place, ())
        if cell == control_cell or len(cell) != len(control_cell):
            continue
        if before.get(place) != after.get(place):
            removed += _remove_fields(group, place, _differing_fields(cell, control_cell))
    return removed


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
    return _remove_fields(top, "", digests)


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
    only_in_one = _field_values(one) - _field_values(other)
    only_in_other = _field_values(other) - _field_values(one)
    return {field for field, _ in only_in_one + only_in_other}


def _field_values(cell: Cell) -> Counter[tuple[str, str]]:
    values: Counter[tuple[str, str]] = Counter()
    for item in cell:
        values.update((field, repr(value)) for field, value in item.items())
    return values


def _remove_fields(group: CellGroup, place: str, fields: Set[str]) -> list[Difference]:
    """Take these fields out of a cell before and after the edit. Returns how they differed."""
    old = group.before.get(place, ())
    new = group.after.get(place, ())
    for cells, cell in ((group.before, old), (group.after, new)):
        if cell:
            cells[place] = tuple(item.without(fields) for item in cell)
    if len(old) != len(new):
        return []
    old_noise = tuple(item.without(item.keys() - fields) for item in old)
    new_noise = tuple(item.without(item.keys() - fields) for item in new)
    return list(cell_change(group, place, old_noise, new_noise).differences())
