"""Values that may be live already, in places where only the builder could say."""

from collections.abc import Iterator, Set

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import HeldValue
from migrate.cluster.ranges import hosts_listed
from migrate.cluster.strays import related_by_name, unclear_heirs, without_values
from migrate.cluster.values import equal
from migrate.findings import Finding
from migrate.plan.decision import Decision
from migrate.wording import option, shown

_ASK = "Let the builder settle it with `--verify COMMAND`"


def find_doubts(inventory: Inventory, decisions: list[Decision]) -> Iterator[Finding]:
    """What blocks a fold unless the builder settles it."""
    gaining = [each for each in decisions if each.fold.gains]
    hosts = set().union(*(each.fold.gains for each in gaining))
    related = related_by_name(inventory.file, hosts) if gaining else {}
    for decision in gaining:
        resource, gains = decision.resource, decision.fold.gains
        yield from (others := list(_other_values(inventory, decision)))
        for doubted, problem, way_out in _heirs(inventory, decision, related, bool(others)):
            if own := [host for host in gains if host in doubted]:
                problem = f"{hosts_listed(own, 3)} {problem}"
                yield resource.blocker("doubt", gains[own[0]], problem, f"{_ASK}, {way_out}")


def _other_values(inventory: Inventory, decision: Decision) -> Iterator[Finding]:
    """A doubt for each key under which the resource has a value that the map does not give."""
    resource, given = decision.resource, decision.fold.gains
    planned = {entry.value for entry in given.values()}
    reported = set()
    for stray in inventory.strays:
        if stray.resource != resource.name or stray.key in reported:
            continue
        entries = [given.get(host) for host in stray.hosts]
        values = {entry and entry.value for entry in entries} if entries else planned
        if not all(value and equal(value, stray.value, resource.type) for value in values):
            reported.add(stray.key)
            entry = next(filter(None, entries), None) or next(iter(given.values()))
            owner = f" on {hosts_listed(stray.hosts, 3)}" if stray.hosts else ""
            place = inventory.source.place(stray.offset)
            problem = f"it is also {stray.value}{owner} at {place}, which may be live"
            yield resource.blocker("doubt", entry, problem, f"{_ASK}, {_ignoring(stray)}")


def _heirs(
    inventory: Inventory, decision: Decision, related: dict[str, int], has_other_values: bool
) -> Iterator[tuple[Set[str], str, str]]:
    """Hosts that may inherit something, with words that follow their names, and the way out."""
    (resource, *_, fold, _), place = decision, inventory.source.place
    roster, column = inventory.file.roster, inventory.file.column_for(resource.type)
    shared = next((stray for stray in inventory.strays if not stray.hosts), None)
    if shared and not has_other_values:
        hidden = f"{shown(shared.resource)}, which is {shared.value} at {place(shared.offset)}"
        problem = f"would get first own values, which might hide {hidden}"
        yield without_values(roster, column), problem, _ignoring(shared)
    if held := inventory.defaults.get(resource.name):
        hosts = {h for h, e in fold.gains.items() if not equal(e.value, held.value, resource.type)}
        problem = f"may inherit the default {held.value} at {place(held.offset)}"
        yield hosts, f"{problem}, if the builder merges", "keep that with `--prefer-hosts`"
    if column.default and column.default.values:
        problem = f"may or may not get the defaults at {place(column.default.node.start)}"
        yield unclear_heirs(roster, column), problem, "write out the values inherited today"
    if offsets := [related[host] for host in related if host in fold.gains]:
        problem = f"may inherit values, or pass them on, by the reference at {place(min(offsets))}"
        yield related.keys(), problem, "say with --ignore-key that this key passes no values on"


def _ignoring(stray: HeldValue) -> str:
    if stray.key is None:
        return "move those values to their hosts"
    return f"say that the key holds no values with `{option('--ignore-key', stray.key)}`"
