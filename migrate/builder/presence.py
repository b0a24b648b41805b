"""Looking for hosts.yaml's values in a single message, as `--check --verify` does.

There is no earlier message to compare with, and so there is nothing for the user to approve. Each
value must be there, except where the message cannot show it:

    hosts.yaml      the message                     result
    slots: 8        resources[slots] = 8            found
    gpus: 4         no item, or resources[gpus] = 2 lost
    scratch: 2T     resources[scratch] = 2097152    unfound: it is there, but cannot be compared
    cores: 32       only maxJobs = 32               unfound: that may be the value, or chance
    ssd: true       only a bitmap has the flags     unfound
"""

from collections.abc import Iterator
from itertools import chain

from migrate.builder.arrival import Arrivals, ValueFinder
from migrate.builder.cells import CellGroup, is_empty, per_value
from migrate.builder.conversions import has_converting_field, renamed_resources
from migrate.builder.expected_output import ExpectedOutput, Owner, is_zero, type_of
from migrate.builder.flatten import flatten
from migrate.builder.homes import LiveValues
from migrate.builder.item_forms import fields_holding
from migrate.builder.message_diff import MessageDiff, hosts_with_cells, without_absent_falses
from migrate.builder.message_tree import Messages
from migrate.builder.sightings import Sighting, live_sightings, sightings_after
from migrate.cluster.sizes import parse_size
from migrate.grouping import grouped
from migrate.proofs.wire_values import Received, Sample, matches
from migrate.vocabulary import NUMERIC, plain, says_resource


def look_for_values(messages: Messages, expected: ExpectedOutput) -> MessageDiff:
    """The expected values that the message lacks, alters, or cannot show."""
    groups = flatten([messages], expected).groups
    value_groups = per_value(groups)
    sightings = sightings_after(value_groups, expected.values, has_edit=False)
    examples = sightings
    if expected.change:  # the message ignored an edit, so the hosts' older values show its layout
        examples = sightings + live_sightings(value_groups, expected)
    live = LiveValues(value_groups, _without_limits(examples), expected)
    finder = ValueFinder(value_groups, expected, live, sightings, learns_forms=False)
    arrivals = finder.find_values()

    lost = arrivals.lost | _should_be_visible(expected, arrivals, live, groups)
    renamed = renamed_resources(_wholly_missing(lost, sightings, arrivals), expected, groups)
    lost = {(host, name): item for (host, name), item in lost.items() if name not in renamed}
    converted = set(_converted_values(sightings, arrivals))
    altered = {owner: text for owner, text in arrivals.altered.items() if owner not in converted}
    unseen = renamed | set(arrivals.unfound) | {resource for _, resource in converted}
    unfound = set()
    for owner, value in expected.values.items():
        if value.sample.resource in unseen and owner not in lost:
            unfound.add(value.sample.resource)
    lost = without_absent_falses(lost, expected, live, groups)
    # A builder need not send the hosts that run no jobs.
    unsent_clients = expected.names.index.clients.keys() - hosts_with_cells(groups)
    lost = {(host, name): item for (host, name), item in lost.items() if host not in unsent_clients}
    return MessageDiff(altered=altered, lost=lost, unfound=sorted(unfound))


def _without_limits(sightings: list[Sighting]) -> list[Sighting]:
    """The sightings, less those in a list such as loadStop if their type is found in another."""
    types = set()
    for sighting in sightings:
        is_shown = sighting.shows_value and not is_zero(sighting.sample)
        if is_shown and sighting.group.may_carry_values:
            types.add(type_of(sighting.sample))
    kept = []
    for sighting in sightings:
        scope = sighting.group.scope
        is_limit = sighting.group.sounds_like_limits and not scope.field_for
        if not is_limit or type_of(sighting.sample) not in types:
            kept.append(sighting)
    return kept


def _should_be_visible(
    expected: ExpectedOutput, arrivals: Arrivals, live: LiveValues, groups: list[CellGroup]
) -> dict[Owner, str | None]:
    """The values of unfound resources that the message could have shown, and so lacks.

    That is so if other values of their type are found. It is also so if the builder sent no value
    at all, in any form, and left a place empty that could have had them.
    """
    if not arrivals.unfound:
        return {}
    has_only_flags = all(each.sample.boolean is not None for each in expected.values.values())
    is_silent = not any(arrivals.homes.values()) and _leaves_a_place_empty(groups, expected)
    lost: dict[Owner, str | None] = {}
    for owner, value in expected.values.items():
        if value.sample.resource not in arrivals.unfound:
            continue
        if live.has_type(type_of(value.sample)) or (is_silent and not has_only_flags):
            lost[owner] = None
    return lost


def _leaves_a_place_empty(groups: list[CellGroup], expected: ExpectedOutput) -> bool:
    """Whether the values could have been in some empty place, and are not sent in another form."""
    return any(map(_has_empty_place, groups)) and not _mentions_most_values(groups, expected)


def _mentions_most_values(groups: list[CellGroup], expected: ExpectedOutput) -> bool:
    """Whether most values are sent in some form that cannot be read, such as JSON in a Text."""
    fields = _fields_by_owner(groups)
    # An item of a host's list may name its resource by a number that cannot be followed.
    inner_lists = [group for group in groups if not group.is_at_top]
    in_lists = _fields_by_owner([group for group in inner_lists if group.may_carry_values])
    verdicts = []
    for (host, resource), value in expected.values.items():
        sample = value.sample
        if sample.boolean is not None or is_zero(sample):
            continue
        half_named = chain(fields.get(("", resource), ()), in_lists.get((host, ""), ()))
        is_half_named = any(matches(sample, each) for each in half_named)
        is_in_text = any(_mentions(each, sample) for each in fields.get((host, ""), ()))
        verdicts.append(is_half_named or is_in_text)
    return 2 * sum(verdicts) > len(verdicts)


def _fields_by_owner(groups: list[CellGroup]) -> dict[Owner, set[Received]]:
    fields: dict[Owner, set[Received]] = {}
    for group in groups:
        for place, cell in group.after.items():
            for item in cell:
                fields.setdefault(group.owners[place], set()).update(item.values())
    return fields


def _mentions(value: Received, sample: Sample) -> bool:
    """Whether a Text or Data has both the resource's name and the value."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return isinstance(value, str) and sample.resource in value and sample.text in value


def _wholly_missing(
    lost: dict[Owner, str | None], sightings: list[Sighting], arrivals: Arrivals
) -> set[str]:
    """The resources with lost values for which no host has an item."""
    missing = {resource for _, resource in lost}
    for sighting in sightings:
        resource = sighting.sample.resource
        if sighting.has_item and sighting.group in arrivals.homes[resource]:
            missing.discard(resource)
    return missing


def _has_empty_place(group: CellGroup) -> bool:
    """Whether this is a list that is empty everywhere, or has a Text for resources that is."""
    if group.sounds_like_limits:
        return False
    items = [cell[0] for cell in set(group.after.values())]
    if not items:
        return True
    if group.is_per_value:
        return all(map(is_empty, items))
    for field in items[0]:
        if says_resource(plain(field)) and all(item.get(field) in ("", "()") for item in items):
            return True
    return False


def _converted_values(sightings: list[Sighting], arrivals: Arrivals) -> Iterator[Owner]:
    """The altered values that the builder evidently converts, so that they cannot be compared."""
    as_written = [each for each in arrivals.proper if not is_zero(each.sample)]
    types_as_written = {type_of(each.sample) for each in as_written}
    as_written_of = grouped((each.sample.resource, each) for each in as_written)
    altered = [each for each in sightings if each.owners[0] in arrivals.altered]
    for resource, own in grouped((each.sample.resource, each) for each in altered).items():
        own = [each for each in own if each.group in arrivals.homes[resource]]
        is_converted = _are_converted(own, as_written_of.get(resource, []))
        for sighting in own:
            if is_converted or _has_no_known_form(sighting.sample, types_as_written):
                yield from sighting.owners


def _are_converted(altered: list[Sighting], unchanged: list[Sighting]) -> bool:
    """Whether the builder sends all of one resource's values in the same other form."""
    if not unchanged and all(map(_cannot_be_compared, altered)):
        return True
    # A conversion must fit the unchanged too. Upper case leaves "12.10" as it is; no factor does.
    return has_converting_field([(each.sample, each.cell[0]) for each in altered + unchanged])


def _cannot_be_compared(sighting: Sighting) -> bool:
    """Whether the value is a size, even if not a Numeric one, or one of several items has it.

    PBS lists a resource twice on a host: what is available, and what is assigned.
    """
    sample, cell = sighting.sample, sighting.cell
    is_one_of_several = len(cell) > 1 and any(fields_holding(sample, item) for item in cell)
    return is_one_of_several or parse_size(sample.text) is not None


def _has_no_known_form(sample: Sample, types_as_written: set[str]) -> bool:
    """Whether it is a size, or a String or Boolean of a type that is never sent as written."""
    type = type_of(sample)
    is_recoded = type != NUMERIC and type not in types_as_written
    return sample.has_unit or is_recoded
