"""Judging the new values of a resource that cannot be seen in the message, as in a bitmap.

The user may approve such a message, unless it shows that a value cannot have been sent. Suppose
that the plan gives `ib: true` to cn04 and cn05:

    what changed                                    ib is
    hosts[cn04].bits and hosts[cn05].bits           left to the user
    hosts[cn04].bits alone                          lost on cn05
    hosts[cn04].bits and hosts[cn05].weight         lost on one: a value is sent in one way
"""

import re
from collections.abc import Mapping, Sequence, Set

from migrate.builder.cells import per_value
from migrate.builder.differences import Difference
from migrate.builder.expected_output import ExpectedOutput, Owner, is_zero, type_of
from migrate.builder.flatten import flatten
from migrate.builder.homes import LiveValues
from migrate.builder.lookalikes import evidence_in
from migrate.builder.message_tree import Messages
from migrate.builder.sightings import live_sightings
from migrate.grouping import grouped
from migrate.proofs.wire_values import Sample


def without_a_trace(
    expected: ExpectedOutput, unfound: Sequence[str], unexplained: Sequence[Difference]
) -> dict[Owner, str | None]:
    """The new values of unfound resources for which nothing in the message has changed.

    If a flag went into a bitmap, then something changed on its host, on its resource, or in a part
    of the message that belongs to neither. If nothing did, the flag was not sent.
    """
    if not unfound:
        return {}
    traces = {resource: _traces_of(resource, unexplained) for resource in unfound}
    lost: dict[Owner, str | None] = {}
    for sample, hosts in _gaining_hosts(expected, unfound).items():
        fields = traces[sample.resource]
        if fields is None:
            continue
        reached = max((each.intersection(hosts) for each in fields), key=len, default=set())
        for host in hosts:
            if host not in reached:
                lost[host, sample.resource] = None
    return lost


def _gaining_hosts(expected: ExpectedOutput, resources: Sequence[str]) -> dict[Sample, list[str]]:
    """Each new value of these resources, other than 0, with the hosts that gain it."""
    gains = []
    for (host, resource), value in expected.values.items():
        if resource in resources and value.is_new and value.sample.number != 0:
            gains.append((value.sample, host))
    return grouped(gains)


def _traces_of(resource: str, differences: Sequence[Difference]) -> list[set[str]] | None:
    """For each field of a host, the hosts on which it changed. The smallest set comes first.

    None if a change belongs to no host, because that change may carry any host's value.
    """
    related = [each for each in differences if each.resource in ("", resource)]
    if any(not each.host for each in related):
        return None
    by_field = grouped((_field_of_host(each), each.host) for each in related)
    as_a_whole = set(by_field.get("", ()))  # a new item for a host has all of its fields
    return sorted((as_a_whole.union(hosts) for hosts in by_field.values()), key=len)


def _field_of_host(difference: Difference) -> str:
    """Such as "words" for hosts[cn04].words[0].bits, or "" for hosts[cn04] itself."""
    _, _, inside = difference.place.partition(f"[{difference.host}].")
    field, *_ = re.split(r"[.\[]", inside)
    return field


def no_longer_readable(
    before: Messages, expected: ExpectedOutput, unfound: Sequence[str], live: LiveValues
) -> Mapping[Owner, str]:
    """The new values of a type that can be found in the first build, but not after the edit.

    For example, `names` and `amounts` were parallel lists, and one of them has lost an item.
    """
    if not unfound:
        return {}
    samples = _gaining_hosts(expected, unfound)
    types = {type for type in map(type_of, samples) if not live.has_type(type)}
    if not types:
        return {}
    paths = _homes_in_first_build(before, expected, types)
    lost: dict[Owner, str] = {}
    for sample, hosts in samples.items():
        if path := paths.get(type_of(sample)):
            problem = f"{path} in another form than before, in which no value can be read"
            lost |= {(host, sample.resource): problem for host in hosts}
    return lost


def _homes_in_first_build(
    before: Messages, expected: ExpectedOutput, types: Set[str]
) -> dict[str, str]:
    """By type, the path of a list that had every live value. Equal values could be chance."""
    groups = per_value(flatten([before], expected._replace(values={})).groups)
    evidence = evidence_in(live_sightings(groups, expected))
    paths = {}
    for type in types:
        values = {}
        for owner, value in expected.live.items():
            if type_of(value.sample) == type and not is_zero(value.sample):
                values[owner] = value.sample
        if len({sample.text for sample in values.values()}) < 2:
            continue
        for group, shown in evidence.items():
            if values.keys() <= shown:
                paths[type] = group.scope.path
    return paths
