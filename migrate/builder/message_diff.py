"""Accounting for every difference between the message before an edit and the one after it.

With the plan `gpus: 4` for gpu01, each change is sorted like this:

    hosts[gpu01].resources[gpus]: nothing -> 4      arrived: it is the plan
    hosts[gpu01].resources[slots]: 8 -> nothing     harmed: nobody can approve that
    hosts[gpu01].weight: 1296 -> 1444               unexplained: the user may approve it
    builtAt: 1000 -> 1001                           noise, if the control build shows it to be

A planned value that did not arrive is `altered` or `lost`. `arrival.py` says which.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from migrate.builder.arrival import Arrivals, ValueFinder
from migrate.builder.cells import CellGroup, changed_fields, is_empty, is_flag_or_enum, per_value
from migrate.builder.conversions import renamed_resources
from migrate.builder.differences import CellChange, Difference, cell_change
from migrate.builder.expected_output import ExpectedOutput, Owner
from migrate.builder.flatten import flatten
from migrate.builder.homes import LiveValues
from migrate.builder.inner_lists import ListEncoding
from migrate.builder.item_forms import fields_holding
from migrate.builder.message_tree import Messages
from migrate.builder.noise import may_be_bitmap, remove_digests, remove_noise
from migrate.builder.sightings import live_sample, live_sightings, sightings_after
from migrate.builder.string_tables import StringTables
from migrate.builder.unfound import no_longer_readable, without_a_trace


class TextArrival(NamedTuple):
    """A list in which new values arrived as text that a builder may just have passed along."""

    path: str
    encoding: ListEncoding
    had_values: bool  # live values, and not only names, travelled in it before the edit


class MessageDiff(NamedTuple):
    """How one message differs from what was expected of it."""

    arrived: Mapping[Owner, str] = MappingProxyType({})  # the new values, with their places
    # Values whose item is there but is not as expected, with what the message has instead.
    altered: Mapping[Owner, str] = MappingProxyType({})
    # Values that are not in the message, with the item that stands in their place, if any.
    lost: Mapping[Owner, str | None] = MappingProxyType({})
    unfound: Sequence[str] = ()  # resources that cannot be seen in it, as when sent in a bitmap
    harmed: Sequence[Difference] = ()  # values that hosts lose, change or gain without a plan
    unexplained: Sequence[Difference] = ()
    noise: Sequence[Difference] = ()
    as_text: Sequence[TextArrival] = ()
    has_strings: bool = False  # new values arrived in a string of tokens, such as "(ssd gpus=4)"
    strangers: Sequence[str] = ()  # names in its list of hosts that the cluster does not have

    @property
    def has_changed(self) -> bool:
        return bool(self.arrived or self.harmed or self.unexplained)

    @property
    def is_harmful(self) -> bool:
        """Whether there is something that no approval can cover."""
        return bool(self.lost or self.harmed)

    @property
    def is_exact(self) -> bool:
        """Whether the message changed by the plan and nothing else."""
        return not (self.is_harmful or self.altered or self.unfound or self.unexplained)


def diff_messages(
    before: Messages, after: Messages, expected: ExpectedOutput, control: Sequence[Messages] = ()
) -> MessageDiff:
    """Compare two builds.

    `control` is empty until a control build has been made. It then has two messages: the one that
    the control build repeats, and the control build's own.
    """
    flattened = flatten([before, after, *control], expected)
    groups = flattened.groups
    noise = []
    if control:
        for group in groups:
            noise += remove_noise(group)
    digests = remove_digests(flattened.top)

    value_groups = per_value(groups)
    live = LiveValues(value_groups, live_sightings(value_groups, expected), expected)
    sightings = sightings_after(value_groups, expected.values, has_edit=True)
    arrivals = ValueFinder(value_groups, expected, live, sightings, learns_forms=True).find_values()
    _excuse_renamed(arrivals, expected, live, groups)

    strings = StringTables(before, after)
    harmed, unexplained = _other_differences(groups, expected, live, arrivals, strings)
    for digest in digests:
        if arrivals.unfound and may_be_bitmap(digest):
            unexplained.append(digest)
        else:
            noise.append(digest)
    lost = arrivals.lost | without_a_trace(expected, arrivals.unfound, unexplained)
    lost |= no_longer_readable(before, expected, arrivals.unfound, live)
    strangers = [name for name in flattened.host_names if not expected.names.hosts(name)]
    return MessageDiff(
        arrived=arrivals.arrived,
        altered=arrivals.altered,
        lost=without_absent_falses(lost, expected, live, groups),
        unfound=_worth_naming(arrivals.unfound, expected, lost),
        harmed=harmed,
        unexplained=unexplained,
        noise=noise,
        as_text=_text_arrivals(arrivals),
        has_strings=any(
            group.scope.encoding is ListEncoding.STRING for group in arrivals.explained
        ),
        strangers=strangers,
    )


def _excuse_renamed(
    arrivals: Arrivals, expected: ExpectedOutput, live: LiveValues, groups: list[CellGroup]
) -> None:
    """Call a resource unfound, and not lost, if its new values joined its live ones in a field.

    For example, the builder may always have sent `slots` as a host's `maxJobs`.
    """
    if not arrivals.lost:
        return
    with_live_values = {resource for _, resource in expected.live}
    missing = {resource for _, resource in arrivals.lost if not live.homes.get(resource)}
    renamed = renamed_resources(missing & with_live_values, expected, groups)
    for host, resource in list(arrivals.lost):
        if resource in renamed:
            del arrivals.lost[host, resource]
    arrivals.unfound += sorted(renamed)


def _other_differences(
    groups: list[CellGroup],
    expected: ExpectedOutput,
    live: LiveValues,
    arrivals: Arrivals,
    strings: StringTables,
) -> tuple[list[Difference], list[Difference]]:
    """The differences that are no planned value: those that harm a value, and the rest."""
    harmed: list[Difference] = []
    unexplained: list[Difference] = []
    wrappers = None
    for group in groups:
        for change in _changes(group, arrivals.explained.get(group, set())):
            is_harmful = _harms_a_value(change, expected, live, arrivals)
            if is_harmful and not _is_renumbered(change, expected, strings):
                harmed += change.differences()
                continue
            if _is_new_and_empty(change):
                wrappers = wrappers or _places_around(arrivals)
                if change.place in wrappers:
                    continue
            unexplained += change.differences()
    return harmed, unexplained


def _changes(group: CellGroup, explained: set[str]) -> Iterator[CellChange]:
    before, after = group.before, group.after
    for place in before | after:
        if place in explained:
            continue
        old = before.get(place, ())
        new = after.get(place, ())
        if old == new:
            continue
        # A position that is blank says the same as one that is not there.
        is_in_one_build = group.scope.has_fixed_positions and not (old and new)
        if is_in_one_build and all(map(is_empty, old + new)):
            continue
        change = cell_change(group, place, old, new)
        if change.gone or change.come:
            yield change


def _harms_a_value(
    change: CellChange, expected: ExpectedOutput, live: LiveValues, arrivals: Arrivals
) -> bool:
    """Whether a host loses, changes or gains a value that the plan does not touch."""
    group = change.group
    host, resource = group.owners[change.place]
    planned = expected.values.get((host, resource))
    if not host or not resource or (planned and planned.is_new):
        return False
    homes = live.homes.get(resource) or arrivals.homes.get(resource)
    if homes:
        carries_values = group in homes and not live.may_be_chance(group, homes)
    else:
        carries_values = group.may_carry_values or group in arrivals.explained
    if not carries_values:
        return False
    if not change.gone:
        # A builder may work out a resource from the others, or list one as unset.
        is_unset = all(item and is_empty(item) for item in change.come)
        return resource not in expected.unvalued and not is_unset
    return not (change.is_one_item and _keeps_its_value(change, expected, live))


def _keeps_its_value(change: CellChange, expected: ExpectedOutput, live: LiveValues) -> bool:
    """Whether a live item kept its value and qualifiers, and changed only in, say, `offset`."""
    old, new = change.gone[0], change.come[0]
    sample = live_sample(expected, change.group.owners[change.place], old)
    if not sample:
        return False
    holders = fields_holding(sample, old)
    form = live.form_for(change.group, sample)
    if form and form.required:
        holders &= form.required  # `share = 1` holds `gpus: 1` only by chance
    for field in changed_fields(old, new):
        if field in holders or is_flag_or_enum(old.get(field)):
            return False
    return bool(holders)


def _is_renumbered(change: CellChange, expected: ExpectedOutput, strings: StringTables) -> bool:
    """Whether a live item only has another position for its text in a table of strings."""
    value = expected.live.get(change.group.owners[change.place])
    if not value or not change.is_one_item:
        return False
    old, new = change.gone[0], change.come[0]
    fields = changed_fields(old, new)
    return all(strings.lead_to(value.sample.text, old.get(each), new.get(each)) for each in fields)


def _is_new_and_empty(change: CellChange) -> bool:
    return not change.gone and all(map(is_empty, change.come))


def _places_around(arrivals: Arrivals) -> set[str]:
    """The items that new values stand in: `rows[gpus]` for `rows[gpus].hosts[gpu01]`.

    Such an item may be new too. If it has only a name, the value explains it.
    """
    places: set[str] = set()
    for explained in arrivals.explained.values():
        for place in explained:
            places.update(place[: bracket.end()] for bracket in re.finditer(r"\](?=.)", place))
    return places


def _worth_naming(
    unfound: list[str], expected: ExpectedOutput, lost: Mapping[Owner, str | None]
) -> list[str]:
    """The unfound resources, less those whose every value is false or is reported as lost."""
    if not unfound:
        return []
    in_doubt = set()
    for owner, value in expected.values.items():
        if owner not in lost and value.sample.boolean is not False:
            in_doubt.add(value.sample.resource)
    return [resource for resource in unfound if resource in in_doubt]


def without_absent_falses(
    lost: Mapping[Owner, str | None],
    expected: ExpectedOutput,
    live: LiveValues,
    groups: list[CellGroup],
) -> dict[Owner, str | None]:
    """The lost values, less the false Booleans: a host that has no such flag says the same.

    That holds only if the builder gives no item to a live false of the same resource.
    """
    if not lost:
        return {}
    hosts_sent = hosts_with_cells(groups)
    sent_as_false = live.resources_with_false_items()
    really_lost = {}
    for owner, instead in lost.items():
        host, resource = owner
        is_false = expected.values[owner].sample.boolean is False
        needs_item = not is_false or resource in sent_as_false
        if instead or needs_item or host not in hosts_sent:
            really_lost[owner] = instead
    return really_lost


def hosts_with_cells(groups: list[CellGroup]) -> set[str]:
    """The hosts that the message has after the edit."""
    hosts: set[str] = set()
    for group in groups:
        hosts.update(host for host, _ in group.owners_of(group.after))
    return hosts


def _text_arrivals(arrivals: Arrivals) -> list[TextArrival]:
    """The lists in which a number came as text, or any value came as a token."""
    groups: dict[CellGroup, None] = {}
    for sighting in arrivals.proper:
        sample, item, group = sighting.sample, sighting.cell[0], sighting.group
        is_token = group.scope.encoding is not ListEncoding.ITEMS
        if sample.boolean is not None or (sample.number is None and not is_token):
            continue
        if all(isinstance(item[field], str) for field in fields_holding(sample, item)):
            groups[group] = None
    return [TextArrival(g.scope.path, g.scope.encoding, _had_values(g)) for g in groups]


def _had_values(group: CellGroup) -> bool:
    for place, cell in group.before.items():
        _, resource = group.owners[place]
        if resource and any(cell):
            return True
    return False
