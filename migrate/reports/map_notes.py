"""The sentences below the summary's tables: what is special about a fold, and why a map stays.

Each follows the names of the resources that it is about, as in `scratch, tmp: Hosts report ...`.
"""

from collections import Counter

from migrate.cluster.ranges import hosts_listed
from migrate.grouping import grouped
from migrate.pipeline.cluster_reading import Cluster
from migrate.plan.classify import Kind
from migrate.plan.decide import decide
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.reports.totals import totals
from migrate.vocabulary import BOOLEAN

MOST_HOSTS_IN_A_NOTE = 12


def fold_notes(decision: Decision) -> list[str]:
    fold = decision.fold
    notes = []
    if Kind.SHARED in decision.entry_kinds:
        notes.append("Each host gets the whole value, because of --per-host.")
    if fold.present:
        hosts = hosts_listed(fold.present, MOST_HOSTS_IN_A_NOTE)
        notes.append(f"Already in hosts.yaml, with an equal value: {hosts}.")
    if fold.kept:
        hosts = hosts_listed(fold.kept, MOST_HOSTS_IN_A_NOTE)
        notes.append(f"These keep their own value, in place of the default: {hosts}.")
    notes += _dropped_values(fold)
    if fold.rules:
        notes.append("--check will require a value on each host that is added later.")
    parked = [name for names in fold.parked.values() for name in names]
    if parked:
        hosts = hosts_listed(parked, len(parked))
        notes.append(f"Turned into comments, because hosts.yaml has no such hosts: {hosts}.")
    return notes


def _dropped_values(fold: Fold) -> list[str]:
    """Every host is named, since this is the only record of what was dropped."""
    by_values = grouped(
        ((each.entry.value, each.held.value), host) for host, each in fold.dropped.items()
    )
    return [
        f"Because of --prefer-hosts, the live value {live} stays on "
        f"{hosts_listed(hosts, len(hosts))}, and the map's {dropped} is dropped."
        for (dropped, live), hosts in by_values.items()
    ]


def reasons_to_stay(cluster: Cluster, decision: Decision) -> list[str]:
    if decision.outcome is Outcome.SKIPPED:
        return ["Skipped. To fold it later, delete its `skip` line from the baseline."]
    if decision.outcome is Outcome.PENDING:
        return ["Waits for a later run."]
    if decision.outcome not in (Outcome.STAYS, Outcome.PARKED):
        return []
    if decision.resource.dynamic:
        return ["Hosts report it at run time, so there is no static value to move."]
    if decision.kind is Kind.DYNAMIC:
        reasons = [_no_value(decision)]
    else:
        reasons = [_pool(cluster, decision)]
    if Kind.PER_HOST in decision.entry_kinds:
        reasons.append(
            "Its entries for single hosts stay too, because a map moves only as a whole."
        )
    return reasons


def _no_value(decision: Decision) -> str:
    if decision.resource.type == BOOLEAN:
        return "An entry has no value. If its hosts have this flag, give it `value: true`."
    return "An entry has no value, so there is nothing to move."


def _pool(cluster: Cluster, decision: Decision) -> str:
    if decision.resource.is_pool:
        return "The resource is declared as shared, so its value is one pool for all of its hosts."
    reason = "In LSF, a set of hosts shares one value as a pool."
    if total := _total_if_per_host(cluster, decision):
        reason += f" If each host had the whole value, the total would be {total}."
    return reason


def _total_if_per_host(cluster: Cluster, decision: Decision) -> str | None:
    """What --per-host would add up to, which is how a reader tells a pool of licences."""
    resource = decision.resource
    inventory = cluster.inventory
    for entry in resource.entries:
        for name in entry.location:
            if "[" in name and inventory.index.listed(name) == [name]:
                return None  # the range is too large to list
    options = cluster.options._replace(
        per_host=(resource.name,), server=("all",), park_unknown=True
    )
    gains = decide(resource, inventory, options).fold.gains
    total = totals(resource, inventory, Counter(entry.value for entry in gains.values()))
    if not gains or total.counts_hosts:
        return None
    return f"{int(total.after):,}" if total.after.isdigit() else total.after
