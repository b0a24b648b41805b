"""Comparing two messages, host by host, with what a migration means to do."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from typing import NamedTuple

from migrate.builder.message import Message
from migrate.cluster.model import Host
from migrate.findings import Finding, Place
from migrate.plan.host_index import HostIndex
from migrate.proofs.wire_values import Received, Sample, matches, spelled
from migrate.wording import shown

_BLANKS = (0, -1, "", "-", "nan")
# A host's fields that follow from its values: those that only grow with them, and any others.
_TALLY = re.compile(r"(?i)count|num|len|size|total|sum|offset|first|start|index|idx|line|id\b")
_COUNT = re.compile(r"(?i)^(?:count|len)|res|val|offset|first|start|index|idx|line|id\b")
_STAMP = re.compile(r"(?i)hash|checksum|crc|digest|time|stamp|version|generation|range")
_REMEDY = "Check that the builder reads this key and style, and how it joins a host's values."


class Expected(NamedTuple):
    """A value that must be in the message. It `is_new` if the migration brings it.

    `zero_is_live` says that hosts.yaml gives the resource a zero somewhere, so none is a blank.
    """

    host: str
    sample: Sample
    place: Place
    is_new: bool
    zero_is_live: bool = False


class Effect(NamedTuple):
    """A value of one host before and after, with None for no value."""

    host: str
    resource: str
    before: str | None
    after: str | None


class Difference(NamedTuple):
    """How one message changed. `other` never fails; `found` counts the expected values in it."""

    effects: list[Effect]
    other: list[str]
    findings: list[Finding]
    found: int


def compare(
    path: str,
    before: Message,
    after: Message,
    expected: list[Expected],
    others: Set[str] = frozenset(),
) -> Difference:
    """The difference, which must be the new values alone. `others` are other clusters' hosts."""
    index = HostIndex([Host(name, True, ()) for name in after.values], {})
    dense = _dense(before)
    arrived = {
        host: own - before.unnamed.get(host, Counter()) for host, own in after.unnamed.items()
    }
    standing = {host: own.copy() for host, own in after.unnamed.items()}
    by_name = {resource for own in after.values.values() for resource in own}
    effects, findings, found = [], [], 0
    planned: dict[str, dict[str, Sample]] = {}
    for host, sample, place, is_new, zero_is_live in expected:
        name = names[0] if len(names := index.match(host)) == 1 else ""
        had, has = (each.values.get(name, {}).get(sample.resource) for each in (before, after))
        if has is not None:
            is_there = _has(sample, has)
        else:
            is_there = _take(sample, (arrived if is_new else standing).get(name, Counter()))
            # The builder may send a resource under another name, as `slots` in `maxJobs`.
            fields = () if sample.resource in by_name else _fields(before, after, name, is_new)
            is_there = is_there or any(matches(sample, value) for value in fields)
        was_blank = had and sample.resource in dense and _is_blank(had) and not zero_is_live
        if is_new and (had is None or was_blank or not is_there):
            planned.setdefault(name, {})[sample.resource] = sample
            effects += [Effect(host, sample.resource, None, _as_written(sample))] * is_there
        found += is_there
        # A builder may send only what is true.
        if not is_there and not (name and has is None and sample.boolean is False):
            problem = f"has {_shown(has)}" if has else "lacks it" if name else "has no such host"
            message = f"{shown(host)} should have {shown(sample.text)}, but {path} {problem}"
            findings.append(_finding(place, sample.resource, message))
    other = [
        f"{field}: {old} -> {new}" for field, old, new in _differing(before.other, after.other)
    ]
    unplanned = list(_changes(before, after, planned, arrived))
    for host in after.fields if before.fields != after.fields else ():
        old_fields, new_fields = before.fields.get(host, {}), after.fields[host]
        for field, old, new in _differing(old_fields, new_fields):
            if _follows(field, old_fields.get(field), new_fields.get(field), planned.get(host)):
                other.append(f"{field} of {shown(host)}: {old} -> {new}")
            else:
                unplanned.append(Effect(host, field, old, new))
    for effect in unplanned:
        if effect.host not in others:
            effects.append(effect)
            findings.append(_finding(Place(path), effect.resource, _unplanned(effect)))
    return Difference(effects, other, findings, found)


def has_changed(before: Message, after: Message) -> bool:
    """Whether anything about a host differs, apart from a stamp that every build changes."""
    if (before.values, before.unnamed) != (after.values, after.unnamed):
        return True
    fields = ((before.fields.get(host, {}), own) for host, own in after.fields.items())
    return any(not _STAMP.search(field) for pair in fields for field, _, _ in _differing(*pair))


def _fields(before: Message, after: Message, host: str, only_new: bool) -> list[Received]:
    """The values of a host's own fields, or only of those that changed. A tally is no value."""
    old = before.fields.get(host, {}) if only_new else {}
    fields = after.fields.get(host, {}).items()
    return [v for field, v in fields if old.get(field) != v and not _COUNT.search(field)]


def _follows(field: str, old: Received, new: Received, gains: dict[str, Sample] | None) -> bool:
    """Whether a field of a host changed only as bookkeeping, or to a value that the host gains."""
    if _STAMP.search(field):
        return True
    if (
        _TALLY.search(field)
        and isinstance(old, int | float)
        and isinstance(new, int | float)
        and new > old
    ):
        return True
    was_blank = old is None or old in _BLANKS
    return bool(gains) and (was_blank or any(matches(each, new) for each in (gains or {}).values()))


def _dense(message: Message) -> set[str]:
    """The resources that every host has a place for, in which a zero or a blank is no value."""
    counts = Counter(resource for own in message.values.values() for resource in own)
    return {resource for resource, count in counts.items() if count == len(message.values)}


def _is_blank(values: tuple[Received, ...]) -> bool:
    return all(value in _BLANKS for value in values)


def _has(sample: Sample, values: tuple[Received, ...]) -> bool:
    """Whether the fields hold this value. Beside one that is set, an unused one's zero is none."""
    if sample.boolean and values == ("",):
        return True
    return any(matches(sample, value) for value in _telling(values) or values)


def _telling(values: tuple[Received, ...]) -> list[Received]:
    return [value for value in values if value not in _BLANKS]


def _take(sample: Sample, unnamed: Counter[tuple[str, Received]]) -> bool:
    """Whether an item with no name has this value. It then stands for no other."""
    found = next(
        (item for item, count in unnamed.items() if count and matches(sample, item[1])), None
    )
    unnamed.subtract([found] if found else ())
    return found is not None


def _changes(
    before: Message,
    after: Message,
    planned: dict[str, dict[str, Sample]],
    arrived: dict[str, Counter[tuple[str, Received]]],
) -> Iterator[Effect]:
    """Whatever else happened to hosts' values."""
    for host in before.values | after.values:
        had, has = before.values.get(host, {}), after.values.get(host, {})
        if host not in after.values:
            yield Effect(host, "its record", "everything", None)
        for resource in had | has if had != has else ():
            old, new = had.get(resource), has.get(resource)
            if old != new and resource not in planned.get(host, ()):
                yield Effect(
                    host, resource, *(_shown(each) if each else None for each in (old, new))
                )
        lost = before.unnamed.get(host, Counter()) - after.unnamed.get(host, Counter())
        for field, value in lost:
            if value not in _BLANKS:
                yield Effect(host, field, shown(spelled(value)), None)
        # Beside a planned value there may be its index or unit, but not on any other host.
        for field, value in arrived.get(host, ()) if host not in planned else ():
            if value not in _BLANKS:
                yield Effect(host, field, None, shown(spelled(value)))


def _differing(
    old: dict[str, Received], new: dict[str, Received]
) -> Iterator[tuple[str, str, str]]:
    for field in old | new if old != new else ():
        was, now = (_shown((each[field],)) if field in each else "nothing" for each in (old, new))
        if was != now:
            yield field, was, now


def _shown(values: tuple[Received, ...]) -> str:
    return ", ".join(shown(spelled(value)) for value in _telling(values) or values[:1])


def _as_written(sample: Sample) -> str:
    if sample.boolean is not None:
        return spelled(sample.boolean)
    return sample.text if sample.number is not None else f'"{sample.text}"'


def _unplanned(effect: Effect) -> str:
    host = shown(effect.host)
    if effect.before is None:
        return f"{host} would gain {effect.after}, which no map gives it"
    if effect.after is None:
        return f"{host} would lose {effect.before}, which is live"
    return f"{host} would go from {effect.before}, which is live, to {effect.after}"


def _finding(place: Place, resource: str, message: str) -> Finding:
    return Finding("verify-failed", place, f"{shown(resource)}: {message}", _REMEDY, resource)
