"""A resource folds whole or stays whole."""

from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Resource
from migrate.findings import Finding
from migrate.options import Options
from migrate.plan.classify import Kind, kind_of, parse_location
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.plan.folding import plan_fold
from migrate.wording import names_listed


def decide(resource: Resource, inventory: Inventory, options: Options) -> Decision:
    kinds = [kind_of(entry, resource, inventory.index) for entry in resource.entries]
    present = set(kinds)
    if resource.name in options.per_host and Kind.SHARED in present:
        present = present - {Kind.SHARED} | {Kind.PER_HOST}
    kind = next((kind for kind in Kind if kind in present), Kind.EMPTY)
    kind = Kind.MALFORMED if resource.faults else kind

    fold, findings = Fold(), []
    is_chosen = resource.name in options.only if options.only else options.mode != "freeze"
    if resource.name in options.skip:
        outcome = Outcome.SKIPPED
    elif not is_chosen and kind not in (Kind.DYNAMIC, Kind.SHARED):
        outcome = Outcome.PENDING
    elif resource.faults:
        outcome, findings = Outcome.BLOCKED, list(resource.faults)
    elif kind is Kind.EMPTY:
        outcome = Outcome.REMOVED
    elif kind is Kind.PER_HOST:
        fold, findings = plan_fold(resource, inventory, options)
        outcome = Outcome.BLOCKED if findings else Outcome.FOLDS
    elif options.park and is_chosen:
        outcome = Outcome.PARKED
    else:
        outcome, findings = Outcome.STAYS, list(leftover_notices(resource, inventory))
    return Decision(resource, kind, kinds, outcome, fold, findings)


def leftover_notices(resource: Resource, inventory: Inventory) -> Iterator[Finding]:
    """A notice for each entry with a key that means nothing, or a name that is no host or group."""
    index = inventory.index
    remedy = "This map has no effect either way. Correct the entry, or remove it."
    for entry in resource.entries:
        if entry.unknown_keys:
            problem = f"the entry also has {names_listed(entry.unknown_keys)}"
            yield resource.finding("leftover-key", entry.offset, problem, remedy)
        names = [host for name in parse_location(entry, index).named for host in index.listed(name)]
        if not inventory.unread and (gone := [name for name in names if not index.match(name)]):
            problem = f"{inventory.source.path} has no host {names_listed(ranges.in_brief(gone))}"
            yield resource.finding("leftover-host", entry.offset, problem, remedy)
