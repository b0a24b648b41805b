"""Inherited values that a host's first own ones would hide, planned as gains of that host."""

from collections.abc import Iterable

from migrate.builder.difference import Difference
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry, Resource
from migrate.cluster.values import meaning
from migrate.grouping import grouped
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.proofs.wire import sample_of
from migrate.proofs.wire_values import matches
from migrate.vocabulary import UNTYPED


def plan_copies(inventory: Inventory, losses: Iterable[Difference]) -> list[Decision]:
    """Each lost value as a group, a profile or the defaults spell it, in the file's order."""
    held = (*inventory.strays, *inventory.defaults.values())
    shared = grouped((each.resource, each) for each in held if each.value.single and not each.hosts)
    copies: dict[str, Decision] = {}
    for _, host, name, *_, lost in losses:
        type = inventory.file.reader.declared.get(name, UNTYPED)
        values = {each.value: Entry(each.value, (), each.offset) for each in shared.get(name, ())}
        # The builder may convert a value, and then only a lone one can be told.
        is_lone = len({meaning(value, type) for value in values}) == 1
        samples = {sample_of(name, type, value): entry for value, entry in values.items()}
        if found := [e for s, e in samples.items() if is_lone or any(matches(s, v) for v in lost)]:
            resource = Resource(name, type, type, False, False, (), [], inventory.source, 0)
            decision = Decision(resource, Kind.PER_HOST, [], Outcome.FOLDS, Fold(), [])
            copies.setdefault(name, decision).fold.gains[host] = found[0]
    return sorted(copies.values(), key=lambda d: min(e.offset for e in d.fold.gains.values()))
