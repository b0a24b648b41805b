"""A resource's total over a cluster, before and after its map folds."""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Resource
from migrate.cluster.values import Value, possible_numbers
from migrate.plan.decision import Fold
from migrate.vocabulary import BOOLEAN, STRING

_MOST_DIGITS = 28  # Decimal's precision. A larger total is shown with an exponent.


class Totals(NamedTuple):
    before: str
    after: str
    counts_hosts: bool  # the values cannot be added, so these count the hosts that have one


def totals(resource: Resource, inventory: Inventory, gains: Counter[Value]) -> Totals:
    """`gains` has the number of hosts that gain each value."""
    before = Counter([held.value for held in inventory.live[resource.name].values()])
    after = before + gains
    are_numbers = all(possible_numbers(value.text) for value in after)
    if are_numbers and resource.type not in (STRING, BOOLEAN):
        return Totals(_sum(before), _sum(after), counts_hosts=False)
    return Totals(str(before.total()), str(after.total()), counts_hosts=True)


def total_after(resource: Resource, inventory: Inventory, fold: Fold) -> str | None:
    """The sum over all hosts after this fold, for a sentence. None if there is nothing to add."""
    total = totals(resource, inventory, Counter(entry.value for entry in fold.gains.values()))
    if total.counts_hosts or not fold.gains:
        return None
    return f"{int(total.after):,}" if total.after.isdigit() else total.after


def _sum(values: Counter[Value]) -> str:
    total = Decimal(0)
    for value, count in values.items():
        number = possible_numbers(value.text)[0]
        if number.is_infinite():
            return str(number)  # adding the opposite infinity would raise
        total += number * count
    if total.adjusted() < _MOST_DIGITS:
        return f"{total.normalize():f}"
    return str(total)
