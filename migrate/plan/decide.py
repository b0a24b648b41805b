"""Deciding what becomes of a map. It folds whole or stays whole, unless `split` divides it."""

from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry, Resource
from migrate.findings import Finding
from migrate.options import Options
from migrate.plan.classify import Kind, kind_of, parse_location
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.plan.folding import plan_fold
from migrate.wording import names_listed


def decide(resource: Resource, inventory: Inventory, options: Options) -> Decision:
    entry_kinds = [kind_of(entry, resource, inventory.index) for entry in resource.entries]
    kind = _kind_of_map(resource, set(entry_kinds), options)
    outcome = _intended_outcome(resource, kind, options)
    fold = Fold()
    findings: list[Finding] = []
    if outcome is Outcome.BLOCKED:
        findings = list(resource.faults)
    elif outcome is Outcome.STAYS:
        findings = list(_leftover_notices(resource, inventory))
    elif outcome is Outcome.FOLDS:
        fold, findings = plan_fold(resource, inventory, options)
        if findings:
            outcome = Outcome.BLOCKED
    return Decision(resource, kind, entry_kinds, outcome, fold, findings)


def _kind_of_map(resource: Resource, entry_kinds: set[Kind], options: Options) -> Kind:
    """One dynamic or shared entry is enough to keep the whole map from folding."""
    if resource.faults:
        return Kind.MALFORMED
    if not entry_kinds:
        return Kind.EMPTY
    if Kind.DYNAMIC in entry_kinds:
        return Kind.DYNAMIC
    if Kind.SHARED in entry_kinds and resource.name not in options.per_host:
        return Kind.SHARED
    return Kind.PER_HOST


def _intended_outcome(resource: Resource, kind: Kind, options: Options) -> Outcome:
    """The outcome by the map's kind and the options. A fold may still turn out to be blocked."""
    if resource.name in options.skip:
        return Outcome.SKIPPED
    is_due = is_for_this_run(resource, options)
    if kind in (Kind.DYNAMIC, Kind.SHARED):
        return Outcome.PARKED if options.park and is_due else Outcome.STAYS
    if not is_due:
        return Outcome.PENDING
    if kind is Kind.MALFORMED:
        return Outcome.BLOCKED
    if kind is Kind.EMPTY:
        return Outcome.REMOVED
    return Outcome.FOLDS


def is_for_this_run(resource: Resource, options: Options) -> bool:
    return resource.name in options.only if options.only else options.mode != "freeze"


def _leftover_notices(resource: Resource, inventory: Inventory) -> Iterator[Finding]:
    """Point out the mistakes in a map that stays: unknown keys, and hosts that do not exist."""
    for entry in resource.entries:
        if entry.unknown_keys:
            keys = names_listed(entry.unknown_keys)
            problem = f"besides `value` and `location`, this entry has {keys}"
            remedy = "That does no harm here. If you ever fold this map, first make it a comment."
            yield resource.finding("leftover-key", entry.offset, problem, remedy)
        missing = missing_hosts(entry, inventory.index)
        # Behind an include, the hosts may exist after all.
        if missing and not inventory.unread:
            names = names_listed(ranges.in_brief(missing))
            problem = f"{inventory.source.path} has no host {names}"
            remedy = "If the host is gone, you can remove it from this map. If not, correct it."
            yield resource.finding("leftover-host", entry.offset, problem, remedy)


def missing_hosts(entry: Entry, index: HostIndex) -> list[str]:
    missing = []
    for name in parse_location(entry, index).named:
        missing += [host for host in index.listed(name) if not index.match(host)]
    return missing
