"""Pairing the values that the files give with the cells that should hold them.

If hosts.yaml gives 9,000 hosts `slots: 64`, and all of them have the item (number = 64) in
`hosts[*].resources[*]`, that is one Sighting with 9,000 places. Whatever is decided about it is
decided once.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from migrate.builder.cells import Cell, CellGroup, Item, changed_fields, is_blank, is_flag_or_enum
from migrate.builder.expected_output import ExpectedOutput, ExpectedValue, Owner, is_zero
from migrate.builder.item_forms import shows_value
from migrate.proofs.wire_values import Sample


class Sighting(NamedTuple):
    """Cells of one group that look alike, and whose owners should all have the same value."""

    group: CellGroup
    sample: Sample
    cell: Cell
    is_new: bool  # the plan adds this value
    earlier_cell: Cell  # what these places had in the first build
    places: list[str]
    owners: list[Owner]  # one for each place

    @property
    def shows_value(self) -> bool:
        """Whether some field has the value as it is written."""
        return shows_value(self.sample, self.cell[0], self.group.scope.has_fixed_positions)

    @property
    def has_item(self) -> bool:
        """Whether the cell has something that could be the value, even with another number."""
        if self.is_new and _are_alike(self.cell, self.earlier_cell):
            return False
        if is_zero(self.sample):
            # In a fixed position, a 0 cannot be told from a field that is not set.
            return not self.group.scope.has_fixed_positions or not self.shows_value
        return self.shows_value or any(_says_something(self.sample, item) for item in self.cell)


def _are_alike(one: Cell, other: Cell) -> bool:
    """Unlike `==`, this takes NaN to equal NaN."""
    return len(one) == len(other) and not any(map(changed_fields, one, other))


def _says_something(sample: Sample, item: Item) -> bool:
    for value in item.values():
        if isinstance(value, bool):
            continue
        if is_flag_or_enum(value):
            if sample.number is None:  # a String or a Boolean may be sent as an enum
                return True
        elif not is_blank(value):
            return True
    return False


def sightings_after(
    groups: Iterable[CellGroup], values: Mapping[Owner, ExpectedValue], has_edit: bool
) -> list[Sighting]:
    """What the last build has for these values. Without an edit, none of them counts as new."""
    sightings = []
    for group in groups:
        alike: dict[tuple[Sample, Cell, bool, Cell], list[str]] = {}
        before, owners = group.before, group.owners
        for place, cell in group.after.items():
            if value := values.get(owners[place]):
                key = (value.sample, cell, value.is_new and has_edit, before.get(place, ()))
                alike.setdefault(key, []).append(place)
        for (sample, cell, is_new, earlier_cell), places in alike.items():
            own = group.owners_of(places)
            sightings.append(Sighting(group, sample, cell, is_new, earlier_cell, places, own))
    return sightings


def live_sightings(groups: Iterable[CellGroup], expected: ExpectedOutput) -> list[Sighting]:
    """What the first build has for the values that hosts have already."""
    sightings = []
    for group in groups:
        alike: dict[tuple[Sample, Cell], list[str]] = {}
        for place, cell in group.before.items():
            if sample := live_sample(expected, group.owners[place], cell[0]):
                alike.setdefault((sample, cell), []).append(place)
        for (sample, cell), places in alike.items():
            sighting = Sighting(
                group,
                sample,
                cell,
                is_new=False,
                earlier_cell=cell,
                places=places,
                owners=group.owners_of(places),
            )
            sightings.append(sighting)
    return sightings


def live_sample(expected: ExpectedOutput, owner: Owner, item: Item) -> Sample | None:
    """A host's own value. Failing that, a value from the defaults or a group that the item has."""
    if own := expected.live.get(owner):
        return own.sample
    _, resource = owner
    for sample in expected.inherited.get(resource, ()):
        if not is_zero(sample) and shows_value(sample, item, has_fixed_positions=False):
            return sample
    return None
