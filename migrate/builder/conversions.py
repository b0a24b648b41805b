"""Recognizing a resource that a builder sends in another unit, or under another name.

Such a builder differs from one that loses values only if all of a resource's values are looked at
together:

    hosts.yaml, on three hosts      the message                     it is
    mem: 64, 128, 64                mem = 96, 192, 96               converted, by one factor
    mem: 64, 128, 64                mem = 96, 192, 192              wrong
    slots: 8, 16, 8                 maxJobs = 8, 16, 8              renamed
    slots: 8, 16, 8                 maxJobs = 8, 8, 8               lost

Neither a converted nor a renamed resource is called proved.
"""

import math
from collections.abc import Iterable, Mapping, Set
from itertools import product

from migrate.builder.cells import CellGroup, Item, is_blank
from migrate.builder.expected_output import ExpectedOutput, is_zero
from migrate.proofs.wire_values import Received, Sample, matches
from migrate.vocabulary import plain

# From one unit to another, as from GB to MB or from hours to seconds, is a power of one of these.
_UNIT_STEPS = (10, 60, 1000, 1024)
_UNIT_POWERS = (-4, -3, -2, -1, 1, 2, 3, 4)
_ROUNDING = 0.02  # how far the factors of two rounded values may differ, as a share of them

# A value from hosts.yaml, and what one field of the message has for it.
_Pair = tuple[Sample, Received]


def has_converting_field(items: list[tuple[Sample, Item]]) -> bool:
    """Whether one field of these items has every value of a resource, converted in one way."""
    fields = {field for _, item in items for field in item}
    for field in fields:
        pairs = {(sample, item.get(field)) for sample, item in items}
        if _is_respelled(pairs) or _is_in_another_unit(pairs):
            return True
        # Some factor leads from a single number to any other, so that shows nothing.
        if _common_factor(pairs) and _has_several_values(pairs):
            return True
    return False


def renamed_resources(
    missing: Set[str], expected: ExpectedOutput, groups: list[CellGroup]
) -> set[str]:
    """Those of the missing resources whose values all stand in some other field of their hosts."""
    if not missing:
        return set()
    fields = _other_fields_of_hosts(groups)
    samples: dict[str, dict[str, Sample]] = {resource: {} for resource in missing}
    for (host, resource), value in {**expected.live, **expected.values}.items():
        # A builder need not send the hosts that run no jobs.
        is_optional = host in expected.names.index.clients and not value.is_new
        if resource in missing and not is_optional:
            samples[resource][host] = value.sample
    renamed = set()
    for resource, by_host in samples.items():
        if by_host and any(_carries(field, by_host) for field in fields):
            renamed.add(resource)
    return renamed


def _other_fields_of_hosts(groups: list[CellGroup]) -> list[dict[str, Received]]:
    """For each field that belongs to hosts but to no resource, its value by host."""
    fields: dict[tuple[str, str], dict[str, Received]] = {}
    for group in groups:
        for place, cell in group.after.items():
            host, resource = group.owners[place]
            if not host or resource:
                continue
            place_in_any_host = place.replace(f"[{host}]", "[*]")
            for field, value in cell[0].items():
                fields.setdefault((place_in_any_host, field), {})[host] = value
    return list(fields.values())


def _carries(field: Mapping[str, Received], samples: Mapping[str, Sample]) -> bool:
    """Whether a field follows one resource's values too closely for chance. Both are by host."""
    if any(host not in field and not is_zero(sample) for host, sample in samples.items()):
        return False
    pairs = {(sample, field[host]) for host, sample in samples.items() if host in field}
    is_as_written = _all_match(pairs) or _is_respelled(pairs)
    # No other factor will do here: memory is often in proportion to the number of cores.
    if not (is_as_written or _is_in_another_unit(pairs)):
        return False
    if _has_several_values(pairs):
        return True
    # One value is weak evidence: `server = true` would pass for any flag that every host has.
    on_other_hosts = {value for host, value in field.items() if host not in samples}
    if on_other_hosts:
        return on_other_hosts.isdisjoint(value for _, value in pairs)
    return is_as_written and all(sample.boolean is None for sample, _ in pairs)


def _all_match(pairs: Iterable[_Pair]) -> bool:
    return all(matches(sample, value) for sample, value in pairs)


def _has_several_values(pairs: Iterable[_Pair]) -> bool:
    return len({sample.text for sample, _ in pairs if sample.number != 0}) > 1


def _is_respelled(pairs: Iterable[_Pair]) -> bool:
    """Whether texts differ only in case and punctuation, as X86_64 and an enum's `x8664` do."""
    for sample, value in pairs:
        if sample.number is not None or not isinstance(value, str):
            return False
        if plain(value) != plain(sample.text):
            return False
    return True


def _is_in_another_unit(pairs: Iterable[_Pair]) -> bool:
    factor = _common_factor(pairs)
    if factor is None:
        return False
    units = [step**power for step, power in product(_UNIT_STEPS, _UNIT_POWERS)]
    return any(_are_close(factor, unit) for unit in units)


def _common_factor(pairs: Iterable[_Pair]) -> float | None:
    """The factor that leads from every number to what is sent, if there is one and it is not 1."""
    factors = []
    for sample, value in pairs:
        sent = _as_number(value)
        if sample.number is None or sent is None:
            return None
        if float(sample.number):
            factors.append(sent / float(sample.number))
        elif not is_blank(value):
            return None  # no factor turns 0 into another number
    if not factors or min(factors) <= 0 or _are_close(factors[0], 1):
        return None
    if not all(_are_close(factor, factors[0]) for factor in factors):
        return None
    return factors[0]


def _are_close(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=_ROUNDING)


def _as_number(value: Received) -> float | None:
    if value is None or isinstance(value, bool):
        return None
    try:
        return float(value)
    except ValueError:
        return None
