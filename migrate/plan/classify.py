"""An entry's kind, by the meaning of LSF's ResourceMap section."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.cluster.model import KEYWORDS, Entry, Resource
from migrate.cluster.tokens import NO_VALUES
from migrate.cluster.values import NO_VALUE, Value
from migrate.vocabulary import NUMERIC, SENSED_VALUES

# A smaller range is listed, as it may name one host several times.
_SURELY_SEVERAL = 100


class Kind(StrEnum):
    DYNAMIC = "dynamic"
    SHARED = "shared"
    PER_HOST = "per-host"
    EMPTY = "empty"
    MALFORMED = "malformed"


class ParsedLocation(NamedTuple):
    """A location, sorted into its parts. `named` and `excluded` may be ranges."""

    named: list[str]
    excluded: list[str]
    keywords: set[str]
    groups: list[str]


def parse_location(entry: Entry, index: HostIndex) -> ParsedLocation:
    """The entry's location. A name that is both a host and a group counts as the host."""
    location = ParsedLocation([], [], set(), [])
    names = [
        name
        for item in entry.unsplit
        for name in ([item] if item in index.by_name else ranges.split_names(item))
    ]
    for name in names if any(item in index.by_name for item in entry.unsplit) else entry.location:
        word = name.lower()
        if word in KEYWORDS:
            location.keywords.add(word)
        elif index.is_group(name):
            location.groups.append(word)
        elif name.startswith("~"):
            location.excluded.append(name[1:])
        else:
            location.named.append(name)
    return location


def kind_of(entry: Entry, resource: Resource, index: HostIndex) -> Kind:
    """The entry's kind. The first test that matches decides."""
    if resource.dynamic or entry.value is NO_VALUE or _says_no_value(entry.value, resource.type):
        return Kind.DYNAMIC
    if entry.location in index.plain_servers:
        return Kind.PER_HOST
    location = parse_location(entry, index)
    is_pool = location.keywords and (resource.is_pool or location.keywords != {"default"})
    if is_pool or location.groups or location.excluded:
        return Kind.SHARED
    return Kind.SHARED if _are_different_hosts(location.named, index) else Kind.PER_HOST


@lru_cache(maxsize=65536)
def _says_no_value(value: Value, type: str) -> bool:
    """A word or anything in quotes may be a text's value, but no number's."""
    word = value.text.lower()
    if type == NUMERIC:
        return word in NO_VALUES or word in SENSED_VALUES
    return word in NO_VALUES and value.plain and not word.isalpha()


def _are_different_hosts(names: list[str], index: HostIndex) -> bool:
    if any(ranges.size(name) > _SURELY_SEVERAL for name in names if "[" in name):
        return True
    hosts, full_names = set(), set()
    for name in (host for each in names for host in ranges.expand(each)):
        matches = index.match(name)
        hosts.add(matches[0] if len(matches) == 1 else name.casefold())
        if "." in name:  # a.east and a.west are two hosts, even if hosts.yaml has only `a`
            full_names.add(name.casefold())
        if len(hosts) > 1 or len(full_names) > 1:
            return True
    return False
