"""An entry's kind, by the meaning of LSF's ResourceMap section."""

from enum import StrEnum
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.model import KEYWORDS, Entry, Resource
from migrate.cluster.values import NUMERIC
from migrate.plan.matching import HostIndex


class Kind(StrEnum):
    DYNAMIC = "dynamic"
    SHARED = "shared"
    PER_HOST = "per-host"
    EMPTY = "empty"
    MALFORMED = "malformed"


class Reach(NamedTuple):
    """A location, sorted into its parts, with ranges expanded."""

    named: list[str]
    excluded: list[str]
    keywords: set[str]
    groups: list[str]


def reach_of(entry: Entry, index: HostIndex) -> Reach:
    reach = Reach([], [], set(), [])
    for name in entry.location:
        word = name.lower()
        if word in KEYWORDS:
            reach.keywords.add(word)
        elif word in index.groups:
            reach.groups.append(word)
        elif name.startswith("~"):
            reach.excluded.extend(ranges.expand(name[1:]))
        else:
            reach.named.extend(ranges.expand(name))
    return reach


def kind_of(entry: Entry, resource: Resource, index: HostIndex) -> Kind:
    """The first test that matches decides."""
    if resource.dynamic or entry.value is None:
        return Kind.DYNAMIC
    if resource.type == NUMERIC and entry.value.text.lower() in ("auto", "dynamic"):
        return Kind.DYNAMIC
    if len(entry.location) == 1 and entry.location[0] in index.unmistakable:
        return Kind.PER_HOST
    reach = reach_of(entry, index)
    if reach.keywords - {"default"} or reach.groups or reach.excluded:
        return Kind.SHARED
    return Kind.SHARED if _are_different_hosts(reach.named, index) else Kind.PER_HOST


def _are_different_hosts(names: list[str], index: HostIndex) -> bool:
    hosts, full_names = set(), set()
    for name in names:
        matches = index.match(name)
        hosts.add(matches[0] if len(matches) == 1 else name.casefold())
        if "." in name:  # a.east and a.west are two hosts, even if hosts.yaml has only `a`
            full_names.add(name.casefold())
        if len(hosts) > 1 or len(full_names) > 1:
            return True
    return False
