"""Single differences between two builds, and showing thousands of them in a few lines.

    hosts[*].weight: 82 changes, such as
      node01: 1296 -> 1444
      node10: 1296 -> 1370
    hosts[node70].maxJobs: 64 -> 0

Every field that differs gets its own entry, so one change cannot hide among many of another kind.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from migrate.builder.cells import Cell, CellGroup, Item, changed_fields, shown_value
from migrate.builder.struct_table import dotted
from migrate.grouping import grouped
from migrate.proofs.wire_values import Received
from migrate.wording import counted

_EXAMPLES = 3
_LONGEST_VALUE = 120  # characters; the JSON report has every value whole


class Difference(NamedTuple):
    """One field that changed, or one item that appeared or went."""

    place: str  # such as "hosts[node10].weight"
    field: str  # the same for every host, such as "hosts[*].weight"
    host: str  # "" if it belongs to no host
    resource: str  # "" if it belongs to no resource
    before: str | None  # as it is shown; None if there was nothing
    after: str | None
    old_values: tuple[Received, ...] = ()  # what the first build had here

    def __str__(self) -> str:
        return f"{self.place}: {self.before or 'nothing'} -> {self.after or 'nothing'}"


class CellChange(NamedTuple):
    """How one cell differs. Items that both builds have are left out."""

    group: CellGroup
    place: str
    gone: list[Item]
    come: list[Item]

    @property
    def is_one_item(self) -> bool:
        """Whether one item changed some of its fields."""
        return len(self.gone) == len(self.come) == 1

    def differences(self) -> Iterator[Difference]:
        host, resource = self.group.owners[self.place]
        path = self.group.scope.path
        if self.is_one_item:
            old, new = self.gone[0], self.come[0]
            for field in changed_fields(old, new):
                yield Difference(
                    place=dotted(self.place, field),
                    field=dotted(path, field),
                    host=host,
                    resource=resource,
                    before=_shown_field(old, field),
                    after=_shown_field(new, field),
                    old_values=(old.get(field),),
                )
            return
        for item in self.gone:
            old_values = tuple(item.values()) or (True,)  # a name alone is a true Boolean
            yield Difference(self.place, path, host, resource, str(item), None, old_values)
        for item in self.come:
            yield Difference(self.place, path, host, resource, None, str(item))


def _shown_field(item: Item, field: str) -> str | None:
    return shown_value(item[field]) if field in item else None


def cell_change(group: CellGroup, place: str, old: Cell, new: Cell) -> CellChange:
    if len(old) == len(new) == 1 and changed_fields(old[0], new[0]):  # the usual case
        return CellChange(group, place, list(old), list(new))
    return CellChange(group, place, _unpaired(old, new), _unpaired(new, old))


def _unpaired(these: Cell, those: Cell) -> list[Item]:
    """The items of one cell that have no equal partner in the other."""
    if not those:
        return list(these)
    partners = Counter(map(str, those))  # as text, in which NaN equals NaN
    unpaired = []
    for item in these:
        if partners[str(item)]:
            partners[str(item)] -= 1
        else:
            unpaired.append(item)
    return unpaired


def grouped_by_field(differences: Iterable[Difference]) -> list[str]:
    """The lines that show these differences. No field is left out, however many there are."""
    lines = []
    groups = grouped(((each.field, each.resource), each) for each in differences)
    for (field, resource), group in groups.items():
        if len(group) == 1:
            lines.append(f"{group[0].place}: {_change(group[0])}")
            continue
        subject = f"{field} of {resource}" if resource else field
        examples = _examples(group)
        ending = ", such as" if len(examples) < len(group) else ""
        lines.append(f"{subject}: {counted(len(group), 'change')}{ending}")
        for example in examples:
            lines.append(f"  {example.host or example.place}: {_change(example)}")
    return lines


def _examples(group: list[Difference]) -> list[Difference]:
    """The most common change, and the rarest ones, which are the likeliest to be faults."""
    if len(group) <= _EXAMPLES:
        return group
    alike = grouped(((each.before, each.after), each) for each in group)
    commonest, *others = sorted(alike.values(), key=len, reverse=True)
    rarest = sorted(others, key=len)[: _EXAMPLES - 1]
    return [changes[0] for changes in (commonest, *rarest)]


def _change(difference: Difference) -> str:
    return f"{shortened(difference.before)} -> {shortened(difference.after)}"


def shortened(value: str | None) -> str:
    if value is None:
        return "nothing"
    if len(value) > _LONGEST_VALUE:
        return value[:_LONGEST_VALUE] + "..."
    return value
