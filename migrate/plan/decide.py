"""A resource folds whole or stays whole."""

from collections.abc import Iterable

from migrate.cluster.model import Inventory, Resource
from migrate.findings import Finding
from migrate.plan.classify import Kind, kind_of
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
    return Decision(resource, kind, kinds, outcome, fold, findings)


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
