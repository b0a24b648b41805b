"""Finding each expected value in a message.

Suppose that the live Numeric values are in `hosts[*].resources`, and the plan is `gpus: 4`:

    the host has                        the value
    resources[gpus] = 4                 has arrived, and that explains the new item
    resources[gpus] = 4096              is altered: the user may approve that
    resources[gpus] = (text = "4")      is lost, if the live ones are in the member `number`
    nothing, or only loadStop[gpus]     is lost: nobody can approve that

If no Numeric value is found anywhere in the message, then the resource is "unfound", and nothing is
said about its single values.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from migrate.builder.cells import CellGroup, Item, changed_fields, is_blank, shown_value
from migrate.builder.expected_output import ExpectedOutput, Owner, by_resource, is_zero, type_of
from migrate.builder.homes import Homes, LiveValues, homes_of, mirrors_in
from migrate.builder.inner_lists import TOKEN_PREFIX
from migrate.builder.item_forms import Form, GuessedForm, fields_holding
from migrate.builder.message_tree import Tag
from migrate.builder.sightings import Sighting
from migrate.grouping import grouped
from migrate.proofs.wire_values import Sample
from migrate.vocabulary import plain, says_resource

# Flags that tell the controller to ignore an item.
_VALIDITY_FLAGS = frozenset({"defined", "isdefined", "valid", "isvalid", "isset", "present"})


class Arrivals:
    """What became of the expected values."""

    def __init__(self) -> None:
        self.arrived: dict[Owner, str] = {}  # each new value that is as planned, with its place
        self.explained: dict[CellGroup, set[str]] = {}  # the places that those values account for
        self.altered: dict[Owner, str] = {}  # with what the message has instead
        self.lost: dict[Owner, str | None] = {}  # with the item that stands in its place, if any
        self.unfound: list[str] = []  # resources
        self.homes: dict[str, Homes] = {}  # by resource, the groups in which it was looked for
        self.proper: list[Sighting] = []  # those that hold their value as they should


class _Destination(NamedTuple):
    """Where one resource's values are looked for."""

    homes: Homes  # a value must be in one of these
    mirrors: list[CellGroup]  # live values are in each of these, so a new one should be too
    is_unusual: bool = False  # the live values of its type are in another list


class ValueFinder:
    """Looks for a cluster's expected values in the cells of one message."""

    def __init__(
        self,
        groups: list[CellGroup],
        expected: ExpectedOutput,
        live: LiveValues,
        sightings: list[Sighting],
        learns_forms: bool,
    ) -> None:
        """`sightings` are those of the expected values.

        A check does not learn forms, since there the live values are the ones in doubt.
        """
        self._groups = groups
        self._expected = expected
        self._live = live
        self._sightings = sightings
        self._learns_forms = learns_forms
        self._guessed_forms: dict[CellGroup, GuessedForm] = {}
        self._validity_flags: dict[CellGroup, set[str]] = {}
        self._dense_resources: dict[tuple[CellGroup, str], bool] = {}
        self._arrivals = Arrivals()

    def find_values(self) -> Arrivals:
        values = self._expected.values
        owners_of = by_resource(values)
        sightings_of = grouped((each.sample.resource, each) for each in self._sightings)
        types = {name: type_of(values[owners[0]].sample) for name, owners in owners_of.items()}
        destinations = {}
        for resource, type in types.items():
            sightings = sightings_of.get(resource, [])
            destinations[resource] = self._destination(resource, type, sightings)
        for resource, owners in owners_of.items():
            destination = destinations[resource]
            if not destination.homes:
                destination = self._last_resort(resource, types, destinations)
            self._arrivals.homes[resource] = destination.homes
            if destination.homes:
                self._look_in(destination, owners, sightings_of.get(resource, []))
            else:
                self._arrivals.unfound.append(resource)
        return self._arrivals

    # Where should a resource's values be?

    def _destination(self, resource: str, type: str, sightings: list[Sighting]) -> _Destination:
        if own := self._live.homes.get(resource):
            return _Destination(own, mirrors_in(own))
        usual = self._live.homes_for_type(type, resource)
        in_usual = [each for each in sightings if each.group in usual]
        if any(each.has_item for each in in_usual):
            return _Destination(usual, mirrors_in(usual))
        new = list(filter(_may_be_a_new_value, sightings))
        if not usual:
            return _Destination(homes_of(new), [])
        if elsewhere := homes_of(filter(_may_be_a_second_home, new)):
            return _Destination(elsewhere, [], is_unusual=True)
        return _Destination(usual, [])

    def _last_resort(
        self, resource: str, types: Mapping[str, str], destinations: Mapping[str, _Destination]
    ) -> _Destination:
        """Where to look for a resource that has no item anywhere, so that it is reported as lost.

        That is where other resources of its type have arrived, or a field that is named after it.
        """
        homes: Homes = {}
        for other, destination in destinations.items():
            if types[other] == types[resource]:
                homes |= {group: set() for group in destination.homes if not group.scope.field_for}
        for group in self._groups:
            if group.scope.field_for == resource and not group.sounds_like_limits:
                homes[group] = set()
        for sighting in self._sightings:
            # A false Boolean needs no item, but the host must not keep one that says true.
            is_false = sighting.sample.resource == resource and sighting.sample.boolean is False
            if is_false and sighting.group.may_carry_values:
                homes[sighting.group] = set()
        return _Destination(homes, [])

    # Are they there?

    def _look_in(
        self, destination: _Destination, owners: list[Owner], sightings: list[Sighting]
    ) -> None:
        """Record what became of one resource's values, which these owners should have."""
        proper = []
        held: set[Owner] = set()
        altered: dict[Owner, str] = {}
        useless: dict[Owner, str] = {}
        carried: Homes = {group: set() for group in destination.homes}  # held or altered there
        for sighting in sightings:
            if sighting.group not in carried:
                continue
            if self._is_proper(sighting) and not destination.is_unusual:
                proper.append(sighting)
                held.update(sighting.owners)
                carried[sighting.group].update(sighting.owners)
                self._accept(sighting, destination)
            elif self._may_be_converted(sighting):
                altered |= dict.fromkeys(sighting.owners, _described(sighting, destination))
                carried[sighting.group].update(sighting.owners)
            elif not _is_blank_position(sighting):
                useless |= dict.fromkeys(sighting.owners, _described(sighting, destination))
        for owner in owners:
            if owner in held:
                continue
            if owner in altered:
                self._arrivals.altered[owner] = altered[owner]
            else:
                self._arrivals.lost[owner] = useless.get(owner)
        self._arrivals.altered |= _apart_from_the_rest(proper)
        for mirror in destination.mirrors:
            self._note_gaps(mirror, held.union(altered), carried[mirror])

    def _note_gaps(self, mirror: CellGroup, sent: set[Owner], in_mirror: set[Owner]) -> None:
        """Record values of one resource that are in one of their lists, but not in this one."""
        owners = sorted(sent - in_mirror)
        if not owners:
            return
        # Items that were there all along do not show that the list takes this resource.
        has_others = bool(in_mirror) and mirror.before != mirror.after
        gap = f"nothing in {mirror.scope.path}"
        may_be_chance = self._live.count_in(mirror) == 1
        for owner in owners:
            _, resource = owner
            if self._expected.values[owner].sample.boolean is False:
                continue
            if has_others or (self._live.homes.get(resource) and not may_be_chance):
                self._arrivals.lost[owner] = gap
            else:  # the list may not be meant for this resource
                self._arrivals.altered.setdefault(owner, gap)

    def _is_proper(self, sighting: Sighting) -> bool:
        if sighting.is_new and TOKEN_PREFIX in sighting.cell[0]:
            return False  # a fold never writes `!gpus`, which means something else than `gpus`
        form = self._form(sighting.group, sighting.sample)
        holds = all(form.holds(sighting.sample, item) for item in sighting.cell)
        return holds and not self._is_switched_off(sighting)

    def _may_be_converted(self, sighting: Sighting) -> bool:
        """Whether an item that is not proper could still be the builder's way to send the value."""
        if not sighting.has_item or self._is_switched_off(sighting):
            return False
        sample, item = sighting.sample, sighting.cell[0]
        form = self._live.form_for(sighting.group, sample)
        if not form:
            return not self._form(sighting.group, sample).is_misplaced(sample, item)
        return not (form.says_opposite(sample, item) or form.is_misplaced(sample, item))

    def _form(self, group: CellGroup, sample: Sample) -> Form:
        if self._learns_forms and (learned := self._live.form_for(group, sample)):
            return learned
        if group not in self._guessed_forms:
            examples: Counter[tuple[Sample, Item]] = Counter()
            for sighting in (*self._live.sightings, *self._sightings):
                if sighting.group is group:
                    examples[sighting.sample, sighting.cell[0]] += len(sighting.places)
            self._guessed_forms[group] = GuessedForm(examples, group.scope.has_fixed_positions)
        return self._guessed_forms[group]

    def _is_switched_off(self, sighting: Sighting) -> bool:
        """Whether an item has `defined = false` or the like, where others have it true."""
        group = sighting.group
        if group not in self._validity_flags:
            self._validity_flags[group] = _validity_flags_in(group)
        if sighting.sample.boolean is False:
            return False
        flags = self._validity_flags[group]
        return any(sighting.cell[0].get(flag) is False for flag in flags)

    def _accept(self, sighting: Sighting, destination: _Destination) -> None:
        """Let a proper item count as its new value, if the value explains all of the change."""
        self._arrivals.proper.append(sighting)
        if not sighting.is_new or len(sighting.cell) != 1:
            return
        if sighting.earlier_cell and not self._fills_a_blank(sighting):
            return
        arrived = self._arrivals.arrived
        explained = self._arrivals.explained.setdefault(sighting.group, set())
        is_mirror = sighting.group in destination.mirrors
        for owner, place in zip(sighting.owners, sighting.places, strict=True):
            # A value explains only one item, unless live values stand in several lists too.
            if is_mirror or owner not in arrived:
                arrived.setdefault(owner, place)
                explained.add(place)

    def _fills_a_blank(self, sighting: Sighting) -> bool:
        """Whether the value replaces a blank that only says "this host has none"."""
        sample = sighting.sample
        if len(sighting.earlier_cell) != 1 or not self._is_dense(sighting.group, sample.resource):
            return False
        if any(map(is_zero, self._expected.inherited.get(sample.resource, ()))):
            return False  # the 0 may be a value that the defaults or a group give
        old, new = sighting.earlier_cell[0], sighting.cell[0]
        changed = changed_fields(old, new)
        if not changed:
            return False
        if not is_zero(sample) and fields_holding(sample, new).isdisjoint(changed):
            return False
        # An enum such as `kind` may go from `unset` to `numeric`.
        others = [field for field in changed if not isinstance(old.get(field), Tag)]
        return all(is_blank(old.get(field)) for field in others)

    def _is_dense(self, group: CellGroup, resource: str) -> bool:
        """Whether every host in the group had a cell for this resource in the first build."""
        if (group, resource) not in self._dense_resources:
            owners = group.owners_of(group.before)
            having = {host for host, name in owners if name == resource}
            self._dense_resources[group, resource] = all(host in having for host, _ in owners)
        return self._dense_resources[group, resource]


def _may_be_a_new_value(sighting: Sighting) -> bool:
    return sighting.is_new and not sighting.group.sounds_like_limits


def _may_be_a_second_home(sighting: Sighting) -> bool:
    """Whether the schema has made this place for the value, although live ones are elsewhere.

    The name must say so, as `hosts[*].gpus` and `hosts[*].extraResources` do. Even then only the
    user can know. A value in any other list is lost.
    """
    scope = sighting.group.scope
    if scope.field_for == sighting.sample.resource:
        return True
    _, _, list_name = scope.path.removesuffix("[*]").rpartition(".")
    is_recognizable = sighting.shows_value or sighting.sample.has_unit
    return is_recognizable and says_resource(plain(list_name))


def _apart_from_the_rest(sightings: list[Sighting]) -> dict[Owner, str]:
    """One resource's new values that are in another of their host's lists than most of them are.

    Whole numbers and fractions may each have a list, and so may different kinds of host.
    """
    new = [each for each in sightings if each.is_new]
    apart: dict[Owner, str] = {}
    for alike in grouped(
        ((each.sample.kind, each.group.outer_path), each) for each in new
    ).values():
        homes = homes_of(alike)
        usual = max(homes.values(), key=len, default=set())
        for group, owners in homes.items():
            place = f"it in {group.scope.path}, apart from the other hosts' values"
            apart |= dict.fromkeys(sorted(owners - usual), place)
    return apart


def _validity_flags_in(group: CellGroup) -> set[str]:
    flags = set()
    for cell in set(group.after.values()):
        for field, value in cell[0].items():
            if value is True and plain(field) in _VALIDITY_FLAGS:
                flags.add(field)
    return flags


def _is_blank_position(sighting: Sighting) -> bool:
    return sighting.group.scope.has_fixed_positions and all(
        map(is_blank, sighting.cell[0].values())
    )


def _described(sighting: Sighting, destination: _Destination) -> str:
    """What the message has where the value should be."""
    items = ", ".join(map(str, sighting.cell))
    if destination.is_unusual:
        return f"{items} in {sighting.group.scope.path}, apart from the live values"
    if list(map(len, sighting.cell)) == [1] and TOKEN_PREFIX not in sighting.cell[0]:
        (value,) = sighting.cell[0].values()
        return shown_value(value)
    return items
