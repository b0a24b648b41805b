"""Whether `default`, `all` or `others` evidently reaches a host that nobody named."""

from collections.abc import Iterable

from migrate.cluster.model import Inventory
from migrate.plan.host_index import HostIndex


def set_apart(hosts: Iterable[str], inventory: Inventory, index: HostIndex) -> dict[str, list[str]]:
    """Those of these hosts that have something which no evident server has, by what that is.

    A server is evident if it has a value, is marked as one, or is named by a map.
    """
    traits = inventory.traits()
    evident = (traits.evident | _named(inventory, index)).intersection(index.servers)
    known = [traits.by_host[host].keys() for host in evident]
    usual = set().union(*known)
    if not evident and index.servers:  # then only what all have in common is usual
        usual = set.intersection(*(set(traits.by_host[host]) for host in index.servers))
    apart: dict[str, list[str]] = {}
    for host in hosts:
        if host not in evident:
            odd = (words for trait, words in traits.by_host[host].items() if trait not in usual)
            if reason := traits.questioned.get(host) or next(odd, None):
                apart.setdefault(reason, []).append(host)
    return apart


def _named(inventory: Inventory, index: HostIndex) -> set[str]:
    names = {name for each in inventory.maps for entry in each.entries for name in entry.location}
    matches = (index.match(host) for name in names for host in index.listed(name))
    return {match[0] for match in matches if len(match) == 1}
