"""`--split` treats a map as two maps of one resource, and each gets a decision of its own.

- {value: 10, location: [host01]}              the first part, which folds
- {value: 30, location: [host03, host04]}      the second part, which stays or is parked
"""

from collections.abc import Iterator

from migrate.cluster.host_index import HostIndex
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry, Resource
from migrate.cluster.ranges import hosts_listed
from migrate.findings import Finding
from migrate.grouping import grouped
from migrate.options import Options
from migrate.plan.assignment import assign
from migrate.plan.classify import Kind, parse_location
from migrate.plan.decide import decide, is_for_this_run
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.wording import option


def decide_maps(maps: list[Resource], inventory: Inventory, options: Options) -> list[Decision]:
    """A decision for each map, or for each of its two parts."""
    decisions = []
    for resource in maps:
        whole = decide(resource, inventory, options)
        if _is_to_be_split(resource, options):
            decisions += _decide_parts(whole, inventory, options)
        else:
            decisions.append(whole)
    return decisions


def can_split(decision: Decision, index: HostIndex) -> bool:
    """Whether --split would fold a part of this map, which does not fold as a whole."""
    if decision.outcome not in (Outcome.STAYS, Outcome.PARKED):
        return False
    return Kind.PER_HOST in decision.entry_kinds and not any(_obstacles(decision, index))


def _is_to_be_split(resource: Resource, options: Options) -> bool:
    if resource.name not in options.split or resource.name in options.skip:
        return False
    return is_for_this_run(resource, options) and not resource.faults


def _decide_parts(whole: Decision, inventory: Inventory, options: Options) -> list[Decision]:
    obstacles = list(_obstacles(whole, inventory.index))
    if whole.resource.name in options.per_host and Kind.SHARED in whole.entry_kinds:
        obstacles.append(_contradiction(whole.resource))
    if obstacles:
        return [whole._replace(outcome=Outcome.BLOCKED, fold=Fold(), findings=obstacles)]
    parts = _parts(whole)
    if not all(part.entries for part in parts):
        return [whole]
    return [decide(part, inventory, options)._replace(is_part=True) for part in parts]


def _parts(whole: Decision) -> tuple[Resource, Resource]:
    """The map with only its entries for single hosts, and with only the others."""
    singles: list[Entry] = []
    others: list[Entry] = []
    for entry, kind in zip(whole.resource.entries, whole.entry_kinds, strict=True):
        if kind is Kind.PER_HOST:
            singles.append(entry)
        else:
            others.append(entry)
    return whole.resource._replace(entries=singles), whole.resource._replace(entries=others)


def _obstacles(whole: Decision, index: HostIndex) -> Iterator[Finding]:
    """Why the entries that stay would not mean the same without those for single hosts."""
    resource = whole.resource
    remedy = f"Name the hosts in this entry, or run without `{option('--split', resource.name)}`."
    has_keywords = False
    for entry in resource.entries:
        if keywords := parse_location(entry, index).keywords:
            has_keywords = True
            problem = (
                f"a map with `{min(keywords)}` cannot be split, because its meaning "
                "would change without the entries for single hosts"
            )
            yield resource.finding("split-blocked", entry.offset, problem, remedy)
    if not has_keywords:
        yield from _hosts_in_both_parts(whole, index)


def _hosts_in_both_parts(whole: Decision, index: HostIndex) -> Iterator[Finding]:
    singles, others = (assign(part, index).entries for part in _parts(whole))
    in_both = grouped((others[host], host) for host in singles if host in others)
    for entry, hosts in in_both.items():
        problem = (
            f"this map cannot be split, because this entry covers {hosts_listed(hosts)}, "
            "and so does an entry for a single host"
        )
        way_out = "Keep each host in one entry"
        yield whole.resource.blocker("duplicate-host", entry, problem, way_out)


def _contradiction(resource: Resource) -> Finding:
    problem = "--split keeps this map's pools, but --per-host gives each of their hosts the value"
    remedy = (
        "Use only one of the two. "
        "If you did not type --per-host, it stands in the baseline or in pyproject.toml."
    )
    return resource.finding("split-blocked", resource.offset, problem, remedy)
