"""The question that only the user can answer: do an entry's hosts share its value, or not?"""

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Resource
from migrate.cluster.values import possible_numbers
from migrate.findings import Finding
from migrate.options import Options
from migrate.plan.classify import Kind
from migrate.plan.decide import decide
from migrate.plan.decision import Decision, Fold
from migrate.plan.totals import total_after
from migrate.vocabulary import NUMERIC, UNTYPED
from migrate.wording import counted, names_listed, shown


def may_be_per_host(decision: Decision) -> bool:
    """Whether the map reads as a pool, but neither its resource nor --split says that it is one."""
    return decision.kind is Kind.SHARED and not decision.resource.is_pool and not decision.is_part


def is_an_amount(resource: Resource) -> bool:
    """Only an amount can be shared, and be multiplied by mistake. Text and flags cannot."""
    if resource.type == UNTYPED:
        return any(possible_numbers(entry.value.text) for entry in resource.entries)
    return resource.type == NUMERIC


def has_huge_range(resource: Resource, inventory: Inventory) -> bool:
    """Whether trying out a fold would have to list far more hosts than the cluster has."""
    for entry in resource.entries:
        for name in entry.location:
            if "[" in name and inventory.index.listed(name) == [name]:
                return True
    return False


def fold_if_per_host(resource: Resource, inventory: Inventory, options: Options) -> Fold:
    """How a pool would fold with --per-host, taking every unmarked host for a server."""
    return _decide_as_per_host(resource, inventory, options)[0]


def total_if_per_host(resource: Resource, inventory: Inventory, options: Options) -> str | None:
    """None if the fold would be blocked, as by a host with two values, or has nothing to add."""
    fold, findings = _decide_as_per_host(resource, inventory, options)
    return None if findings else total_after(resource, inventory, fold)


def _decide_as_per_host(
    resource: Resource, inventory: Inventory, options: Options
) -> tuple[Fold, list[Finding]]:
    if has_huge_range(resource, inventory):
        return Fold(), []
    options = options._replace(
        per_host=(resource.name,), server=("all",), park_unknown=True, prefer_hosts=True
    )
    decision = decide(resource, inventory, options)
    return decision.fold, decision.findings


def pool_question(
    decision: Decision, inventory: Inventory, options: Options, if_pool: str, if_each: str
) -> str:
    """Both readings of an amount, with the total. The last two arguments say what to do then."""
    resource = decision.resource
    entry = resource.entries[decision.entry_kinds.index(Kind.SHARED)]
    fold = fold_if_per_host(resource, inventory, options)
    count = list((fold.gains | fold.present).values()).count(entry)
    hosts = counted(count, "host")
    if count < 2 or fold.dropped or fold.parked:
        hosts = names_listed(entry.location, 3)
    name = shown(resource.name)
    if resource.has_namesake:
        name += f" in {resource.source.path}"
    each = f"If each has {entry.value}"
    if total := total_if_per_host(resource, inventory, options):
        each += f", which makes {total} in the cluster"
        if len(resource.entries) > 1 or inventory.live[resource.name]:
            each += ", counting what other hosts have or gain"
    return (
        f"{name} is {entry.value} on {hosts}. "
        f"If they share the {entry.value}, it is a pool: {if_pool}. {each}, {if_each}."
    )
