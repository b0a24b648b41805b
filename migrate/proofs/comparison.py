"""Comparing two messages, host by host, with what a migration means to do."""

from collections import Counter
from collections.abc import Iterator, Set
from typing import NamedTuple

from migrate.cluster.model import Host
from migrate.findings import Finding, Place
from migrate.plan.matching import HostIndex
from migrate.proofs.message import Message
from migrate.proofs.wire_values import Received, Sample, matches, spelled
from migrate.wording import shown

_BLANKS = (0, -1, "", "-", "nan")
_REMEDY = "Check that the builder reads this key and style, and how it joins a host's values."


class Expected(NamedTuple):
    """A value that must be in the message. It `is_new` if the migration brings it."""

    host: str
    sample: Sample
    place: Place
    is_new: bool


class Effect(NamedTuple):
    """A value of one host before and after, with None for no value."""

    host: str
    resource: str
    before: str | None
    after: str | None


class Difference(NamedTuple):
    """How one message changed. `other` is what is no host's value, and never fails."""

    effects: list[Effect]
    other: list[str]
    findings: list[Finding]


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
    effects, findings, planned = [], [], set()
    for host, sample, place, is_new in expected:
        name = names[0] if len(names := index.match(host)) == 1 else ""
        had, has = (m.values.get(name, {}).get(sample.resource) for m in (before, after))
        unnamed = (arrived if is_new else standing).get(name, Counter())
        if not _has(sample, has) and not (has is None and _take(sample, unnamed)):
            problem = f"has {_shown(has)}" if has else "lacks it" if name else "has no such host"
            message = f"{shown(host)} should have {shown(sample.text)}, but {path} {problem}"
            findings.append(_finding(place, sample.resource, message))
            planned.add((name, sample.resource))
        elif is_new and (had is None or (sample.resource in dense and _is_blank(had))):
            planned.add((name, sample.resource))
            effects.append(Effect(host, sample.resource, None, _as_written(sample)))
    gaining = {name for name, _ in planned}
    for effect in _changes(before, after, planned, arrived, gaining):
        if effect.host not in others:
            effects.append(effect)
            findings.append(_finding(Place(path), effect.resource, _unplanned(effect)))
    return Difference(effects, list(_other(before, after)), findings)


def _dense(message: Message) -> set[str]:
    """The resources that every host has a place for, in which a zero or a blank is no value."""
    counts = Counter(resource for own in message.values.values() for resource in own)
    return {resource for resource, count in counts.items() if count == len(message.values)}


def _is_blank(values: tuple[Received, ...]) -> bool:
    return all(value in _BLANKS for value in values)


def _has(sample: Sample, values: tuple[Received, ...] | None) -> bool:
    if values is None:
        return sample.boolean is False  # a builder may send only what is true
    return any(matches(sample, value) for value in values) or bool(
        sample.boolean and values == ("",)
    )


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
    planned: set[tuple[str, str]],
    arrived: dict[str, Counter[tuple[str, Received]]],
    gaining: set[str],
) -> Iterator[Effect]:
    """Whatever else happened to hosts' values."""
    for host in before.values | after.values:
        had, has = before.values.get(host, {}), after.values.get(host, {})
        if host not in after.values:
            yield Effect(host, "its record", "everything", None)
        for resource in had | has if had != has else ():
            old, new = had.get(resource), has.get(resource)
            if old != new and (host, resource) not in planned:
                yield Effect(
                    host, resource, *(_shown(each) if each else None for each in (old, new))
                )
        lost = before.unnamed.get(host, Counter()) - after.unnamed.get(host, Counter())
        for field, value in lost:
            if value not in _BLANKS:
                yield Effect(host, field, shown(spelled(value)), None)
        # Beside a planned value there may be its index or unit, but not on any other host.
        for field, value in arrived.get(host, ()) if host not in gaining else ():
            if value not in _BLANKS:
                yield Effect(host, field, None, shown(spelled(value)))


def _other(before: Message, after: Message) -> Iterator[str]:
    for path in before.other | after.other if before.other != after.other else ():
        old, new = (
            _shown((m.other[path],)) if path in m.other else "nothing" for m in (before, after)
        )
        if old != new:
            yield f"{path}: {old} -> {new}"


def _shown(values: tuple[Received, ...]) -> str:
    telling = [value for value in values if value not in _BLANKS] or values[:1]
    return ", ".join(shown(spelled(value)) for value in telling)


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
