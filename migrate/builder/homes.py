"""Learning which lists of a message carry hosts' values.

    (name = "gpu01", resources = [(name = "slots", value = 8), (name = "mem", value = 64)],
                     loadStop  = [(name = "mem", value = 2)])

Both lists have an item for gpu01 and mem. But hosts.yaml says `mem: 64`, so `resources` is the home
of mem. It is also the home of the type Numeric, where a new Numeric resource has to arrive.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from migrate.builder.cells import CellGroup, Item
from migrate.builder.conversions import has_converting_field
from migrate.builder.expected_output import ExpectedOutput, Owner, is_zero, type_of
from migrate.builder.item_forms import LearnedForm
from migrate.builder.lookalikes import evidence_in, lookalikes
from migrate.builder.sightings import Sighting
from migrate.grouping import grouped
from migrate.proofs.wire_values import Sample

# Each group that carries some values, with the owners of those values.
Homes = dict[CellGroup, set[Owner]]


def homes_of(sightings: Iterable[Sighting]) -> Homes:
    """The groups that carry one resource, going by these sightings of its values."""
    with_item: Homes = {}
    items: dict[CellGroup, list[tuple[Sample, Item]]] = {}
    shown: dict[CellGroup, int] = {}
    for sighting in sightings:
        group = sighting.group
        if not sighting.has_item:
            continue
        with_item.setdefault(group, set()).update(sighting.owners)
        items.setdefault(group, []).append((sighting.sample, sighting.cell[0]))
        if sighting.shows_value and not is_zero(sighting.sample):
            shown[group] = shown.get(group, 0) + len(sighting.places)
    most_shown = max(shown.values(), default=0)
    groups = _not_limits(with_item)  # if nothing is shown, the builder converts the values
    if shown:
        # It may do that although a few of them match in a shorter list by chance.
        fuller = [group for group in groups if len(with_item[group]) >= 2 * most_shown]
        groups = [group for group in fuller if has_converting_field(items[group])]
        groups = groups or _most_reliable(shown, with_item)
    return {group: with_item[group] for group in groups}


def _most_reliable(shown: dict[CellGroup, int], with_item: Homes) -> list[CellGroup]:
    """The best of the groups that show values. A threshold may equal the value on a host or two."""
    reliable = [group for group in shown if 2 * shown[group] >= len(with_item[group])]
    groups = reliable or list(shown)
    return _not_limits(groups) or groups


def _not_limits(groups: Iterable[CellGroup]) -> list[CellGroup]:
    return [group for group in groups if not group.sounds_like_limits]


def mirrors_in(homes: Homes) -> list[CellGroup]:
    """If there are several homes, those that carry every one of the values."""
    if len(homes) < 2:
        return []
    every_owner = set().union(*homes.values())
    return [group for group, owners in homes.items() if owners == every_owner]


class _FormKey(NamedTuple):
    pattern: str  # of the group's scope
    type: str
    has_unit: bool  # `64G` may travel in another field than `64`


def _form_key(group: CellGroup, sample: Sample) -> _FormKey:
    return _FormKey(group.scope.pattern, type_of(sample), sample.has_unit)


class LiveValues:
    """Where the values that hosts already have stand in the message, and what they look like."""

    def __init__(
        self, groups: list[CellGroup], sightings: list[Sighting], expected: ExpectedOutput
    ) -> None:
        self._groups = groups
        sightings = [each for each in sightings if not each.group.scope.may_be_chance]
        self._evidence = evidence_in(sightings)
        ignored = lookalikes(self._evidence, expected)
        self.sightings = [each for each in sightings if each.group not in ignored]
        self.homes: dict[str, Homes] = {}  # by resource
        self._resources_of_type: dict[str, set[str]] = {}
        for resource, own in grouped((s.sample.resource, s) for s in self.sightings).items():
            self.homes[resource] = homes_of(own)
            for sighting in own:
                self._resources_of_type.setdefault(type_of(sighting.sample), set()).add(resource)
        self._forms: dict[_FormKey, LearnedForm | None] = {}

    def homes_for_type(self, type: str, resource: str) -> Homes:
        """Where a resource with no live value belongs, going by the others of its type."""
        homes: Homes = {}
        field_patterns = set()
        for other in sorted(self._resources_of_type.get(type, ())):
            for group, owners in self.homes[other].items():
                if group.scope.field_for:  # hosts[*].slots can never carry gpus
                    field_patterns.add(group.scope.pattern)
                else:
                    homes.setdefault(group, set()).update(owners)
        for group in self._groups:
            if group.scope.field_for == resource and group.scope.pattern in field_patterns:
                homes[group] = set()
        return homes

    def has_type(self, type: str) -> bool:
        """Whether any value of this type was found."""
        return any(self.homes[resource] for resource in self._resources_of_type.get(type, ()))

    def resources_with_false_items(self) -> set[str]:
        """The Boolean resources for which a live false has an item of its own."""
        resources = set()
        for sighting in self._in_their_homes():
            if sighting.sample.boolean is False and sighting.has_item:
                resources.add(sighting.sample.resource)
        return resources

    def _in_their_homes(self) -> Iterator[Sighting]:
        """The live values that stand as written in a group that carries their resource."""
        for sighting in self.sightings:
            if sighting.group in self.homes[sighting.sample.resource] and sighting.shows_value:
                yield sighting

    def count_in(self, group: CellGroup) -> int:
        """How many live values this group has as they are written."""
        return len(self._evidence.get(group, ()))

    def may_be_chance(self, group: CellGroup, homes: Homes) -> bool:
        """Whether a list at the top has just one live value, and another home has more."""
        is_outweighed = any(self.count_in(home) > 1 for home in homes)
        return group.is_at_top and self.count_in(group) == 1 and is_outweighed

    def form_for(self, group: CellGroup, sample: Sample) -> LearnedForm | None:
        """What the live values of the sample's type look like in this group, if it has any."""
        key = _form_key(group, sample)
        if key not in self._forms:
            self._forms[key] = self._learn(key, group.scope.has_fixed_positions)
        return self._forms[key]

    def _learn(self, key: _FormKey, has_fixed_positions: bool) -> LearnedForm | None:
        examples = []
        neighbours = []
        for sighting in self._in_their_homes():
            example = (sighting.sample, sighting.cell[0])
            if sighting.group.scope.pattern == key.pattern:
                neighbours.append(example)
            if _form_key(sighting.group, sighting.sample) == key:
                examples.append(example)
        # A 0 is in every field that is not set, so zeros alone show nothing.
        if all(is_zero(sample) for sample, _ in examples):
            return None
        return LearnedForm(examples, neighbours, has_fixed_positions)
