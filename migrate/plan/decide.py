"""A resource folds whole or stays whole."""

from collections.abc import Iterable, Iterator

from migrate.cluster import ranges
from migrate.cluster.model import Inventory, Resource
from migrate.findings import Finding
from migrate.plan.classify import Kind, kind_of, parse_location
from migrate.plan.decision import Choices, Decision, Fold, Outcome
from migrate.plan.folding import plan_fold
from migrate.plan.host_index import HostIndex
from migrate.wording import names_listed, shown


def decide(resources: Iterable[Resource], inventory: Inventory, choices: Choices) -> list[Decision]:
    index = HostIndex(inventory.hosts, inventory.groups)
    return [_decide(resource, inventory, index, choices) for resource in resources]


def _decide(
    resource: Resource, inventory: Inventory, index: HostIndex, choices: Choices
) -> Decision:
    kinds = [kind_of(entry, resource, index) for entry in resource.entries]
    present = set(kinds)
    if resource.name in choices.per_host and Kind.SHARED in present:
        present = present - {Kind.SHARED} | {Kind.PER_HOST}
    kind = next((kind for kind in Kind if kind in present), Kind.EMPTY)
    kind = Kind.MALFORMED if resource.faults else kind
    fold, findings = Fold.nothing(), []
    is_chosen = choices.only is None or resource.name in choices.only
    if resource.name in choices.skip:
        outcome = Outcome.SKIPPED
    elif not is_chosen and kind not in (Kind.DYNAMIC, Kind.SHARED):
        outcome = Outcome.PENDING
    elif resource.faults:
        outcome, findings = Outcome.BLOCKED, list(resource.faults)
    elif kind is Kind.EMPTY:
        outcome = Outcome.REMOVED
    elif kind is Kind.PER_HOST:
        fold, findings = plan_fold(resource, inventory, index, choices)
        outcome = Outcome.BLOCKED if findings else Outcome.FOLDS
    else:
        outcome = Outcome.PARKED if choices.park and is_chosen else Outcome.STAYS
        findings = _unknown_keys(resource)
        findings += gone_hosts(resource, inventory, index) if outcome is Outcome.STAYS else ()
    return Decision(resource, kind, kinds, outcome, fold, findings)


def gone_hosts(resource: Resource, inventory: Inventory, index: HostIndex) -> Iterator[Finding]:
    """A notice for each entry of a leftover that names what is no host or group."""
    for entry in () if inventory.unread else resource.entries:
        gone = []
        for name in parse_location(entry, index).named:
            is_too_many = ranges.size_if_range(name) > 2 * len(index.by_name) + 1000
            hosts = [name] if is_too_many else ranges.hosts_if_range(name)
            gone += [host for host in hosts if not index.match(host)]
        if gone:
            names = names_listed(ranges.in_brief(gone))
            message = f"{shown(resource.name)}: {inventory.source.path} has no host {names}"
            remedy = "This map has no effect either way. Correct the entry, or remove it."
            place = resource.source.place(entry.offset)
            yield Finding("leftover-host", place, message, remedy, resource.name)


def _unknown_keys(resource: Resource) -> list[Finding]:
    return [
        Finding(
            "leftover-key",
            resource.source.place(entry.offset),
            f"{shown(resource.name)}: the entry also has {names_listed(entry.unknown_keys)}",
            "Nothing is lost, since this map does not fold. Check for a misspelled key.",
            resource.name,
        )
        for entry in resource.entries
        if entry.unknown_keys
    ]
