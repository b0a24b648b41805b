"""Keeping the inherited values that a host's first own values would hide.

Some builders let a host's `resources` replace those of its group, and do not merge the two:

    groups: {big: {resources: {slots: 64}}}
    hosts:  [{name: cn01, group: big}]

If cn01 gets `resources: {gpus: 4}`, it loses its slots. When a trial build shows that, `slots: 64`
is planned as one more gain of cn01.
"""

from collections.abc import Iterable

from migrate.builder.differences import Difference
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry, HeldValue, Resource
from migrate.cluster.values import meaning
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.proofs.wire import sample_of
from migrate.proofs.wire_values import matches
from migrate.vocabulary import UNTYPED


def plan_copies(inventory: Inventory, losses: Iterable[Difference]) -> list[Decision]:
    """A decision for each lost resource, spelled and ordered as the file has them."""
    shared = _shared_values(inventory)
    copies: dict[str, Decision] = {}
    for loss in losses:
        type = inventory.file.reader.declared.get(loss.resource, UNTYPED)
        origin = _origin_of(loss, shared.get(loss.resource, []), type)
        if not origin:
            continue
        if loss.resource not in copies:
            copies[loss.resource] = _empty_decision(inventory, loss.resource, type)
        copies[loss.resource].fold.gains[loss.host] = Entry(origin.value, (), origin.offset)
    return sorted(copies.values(), key=_first_offset)


def _shared_values(inventory: Inventory) -> dict[str, list[HeldValue]]:
    """By resource, the values in groups, profiles and the defaults."""
    shared: dict[str, list[HeldValue]] = {}
    for held in (*inventory.strays, *inventory.defaults.values()):
        if held.value.single and not held.hosts:
            shared.setdefault(held.resource, []).append(held)
    return shared


def _origin_of(loss: Difference, shared: list[HeldValue], type: str) -> HeldValue | None:
    """The shared value that the host had in the message."""
    if len({meaning(held.value, type) for held in shared}) == 1:
        return shared[0]  # there is no other, even if the builder converts it
    for held in shared:
        sample = sample_of(loss.resource, type, held.value)
        if any(matches(sample, value) for value in loss.old_values):
            return held
    return None


def _empty_decision(inventory: Inventory, name: str, type: str) -> Decision:
    """A decision to fold a map that has no entries, to which gains can be added."""
    resource = Resource(
        name,
        type,
        own_type=type,
        dynamic=False,
        is_pool=False,
        unknown_fields=(),
        entries=[],
        source=inventory.source,
        offset=0,
    )
    return Decision(resource, Kind.PER_HOST, [], Outcome.FOLDS, Fold(), [])


def _first_offset(decision: Decision) -> int:
    return min(entry.offset for entry in decision.fold.gains.values())
