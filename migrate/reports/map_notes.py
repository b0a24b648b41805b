"""The sentences below the summary's tables: what is special about a fold, and why a map stays.

Each follows the names of the resources that it is about, as in `scratch, tmp: Hosts report ...`.
"""

from itertools import chain

from migrate.cluster.inventory import Inventory
from migrate.cluster.ranges import hosts_listed
from migrate.cluster.values import Value
from migrate.grouping import grouped
from migrate.options import Options
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Fold, Outcome, groups_of_rule
from migrate.plan.pools import fold_if_per_host, may_be_per_host
from migrate.plan.split import can_split
from migrate.vocabulary import BOOLEAN
from migrate.wording import listed, names_listed

MOST_HOSTS_IN_A_NOTE = 12


def fold_notes(decision: Decision) -> list[str]:
    fold = decision.fold
    notes = []
    if decision.is_part:
        notes.append("Only the entries for single hosts fold, because of --split.")
    if Kind.SHARED in decision.entry_kinds:
        notes.append("Each host gets the whole value, because of --per-host.")
    if fold.present:
        hosts = hosts_listed(fold.present, MOST_HOSTS_IN_A_NOTE)
        notes.append(f"Already in hosts.yaml, with an equal value: {hosts}.")
    if fold.kept:
        hosts = hosts_listed(fold.kept, MOST_HOSTS_IN_A_NOTE)
        notes.append(f"The default does not replace the live value on {hosts}.")
    notes += _dropped_values(fold)
    if fold.rules:
        notes.append(_rule_note(fold))
    parked = [name for names in fold.parked.values() for name in names]
    if parked:
        hosts = hosts_listed(parked, len(parked))
        notes.append(f"hosts.yaml has no {hosts}, so that part of the map becomes a comment.")
    return notes


def _rule_note(fold: Fold) -> str:
    by_rule = list(map(groups_of_rule, fold.rules.values()))
    if not all(by_rule):
        return "--check will fail if a new host that runs jobs has no value."
    groups = list(dict.fromkeys(chain(*by_rule)))
    return f"--check will fail if a new host of {names_listed(groups)} has no value."


def _dropped_values(fold: Fold) -> list[str]:
    """Every host is named, since this is the only record of what was dropped."""
    return [
        f"Because of --prefer-hosts, the live value {live} stays on "
        f"{hosts_listed(hosts, len(hosts))}, and the map's {dropped} is dropped."
        for (dropped, live), hosts in _hosts_by_conflict(fold).items()
    ]


def reasons_to_stay(decision: Decision, inventory: Inventory, options: Options) -> list[str]:
    if decision.outcome is Outcome.SKIPPED:
        return ["Skipped. To fold it later, delete its `skip` line from the baseline."]
    if decision.outcome is Outcome.PENDING:
        return ["Waits for a later run."]
    if decision.outcome not in (Outcome.STAYS, Outcome.PARKED):
        return []
    resource = decision.resource
    reasons = [_why_not_per_host(decision)]
    if can_split(decision, inventory.index):
        reasons.append("--split would fold its entries for single hosts.")
    elif Kind.PER_HOST in decision.entry_kinds:
        reasons.append("The entries for single hosts cannot fold without the others.")
    if resource.name in options.per_host:
        reasons.append("--per-host makes no difference to it.")
    if resource.name in options.split and not decision.is_part:
        reasons.append("--split makes no difference, since no entry has a value for one host.")
    if may_be_per_host(decision):
        reasons += _conflicts_if_per_host(fold_if_per_host(resource, inventory, options))
    return reasons


def _why_not_per_host(decision: Decision) -> str:
    if decision.resource.dynamic:
        return "Hosts report it at run time, so there is no static value to move."
    if decision.kind is Kind.DYNAMIC:
        return _no_value(decision)
    if decision.resource.is_pool:
        return "The resource is declared as shared, so all of its hosts share one value."
    return "One entry covers a set of hosts, which LSF reads as one value that they share."


def _conflicts_if_per_host(fold: Fold) -> list[str]:
    conflicts = [
        f"{hosts_listed(hosts, MOST_HOSTS_IN_A_NOTE)} (the map says {in_map}, hosts.yaml {live})"
        for (in_map, live), hosts in _hosts_by_conflict(fold).items()
    ]
    if not conflicts:
        return []
    return [
        f"With --per-host, it would conflict on {listed(conflicts, most=3)}. "
        "Correct one of the two, or keep the live value with --prefer-hosts."
    ]


def _hosts_by_conflict(fold: Fold) -> dict[tuple[Value, Value], list[str]]:
    """The hosts that keep a live value, by the map's value and the live one."""
    return grouped(
        ((each.entry.value, each.held.value), host) for host, each in fold.dropped.items()
    )


def _no_value(decision: Decision) -> str:
    if decision.resource.type == BOOLEAN:
        return "An entry has no value. If its hosts have this flag, give it `value: true`."
    return "An entry has no value, so there is nothing to move."
