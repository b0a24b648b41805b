"""Whether an entry is per-host, shared or dynamic, by the meaning of LSF's ResourceMap section.

{value: 4, location: [node01]}              per-host
{value: 4, location: [default]}             per-host: each host has 4
{value: 4, location: [node01, node02]}      shared: the two hosts have 4 between them
{value: 4, location: [all]}                 shared
{location: [node01]}                        dynamic: the value is reported at run time
"""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.cluster.model import KEYWORDS, Entry, Resource
from migrate.cluster.tokens import NO_VALUES
from migrate.cluster.values import NO_VALUE, Value
from migrate.vocabulary import NUMERIC, SENSED_VALUES

# A range larger than this is a pool without being expanded. `n[1,1]` is only one host.
_SURELY_SEVERAL = 100


class Kind(StrEnum):
    """The kind of an entry, or of a whole map. Only a map can be empty or malformed."""

    DYNAMIC = "dynamic"
    SHARED = "shared"
    PER_HOST = "per-host"
    EMPTY = "empty"
    MALFORMED = "malformed"


class ParsedLocation(NamedTuple):
    """A location, sorted into its parts."""

    named: list[str]  # hosts and ranges, as written
    excluded: list[str]  # the hosts, ranges and groups that follow a `~`
    keywords: set[str]  # `all`, `others` or `default`
    groups: list[str]  # groups, types and models, in lower case


def parse_location(entry: Entry, index: HostIndex) -> ParsedLocation:
    """The entry's location. A name that is both a host and a group counts as the host."""
    location = ParsedLocation(named=[], excluded=[], keywords=set(), groups=[])
    for name in _names_in_location(entry, index):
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


def _names_in_location(entry: Entry, index: HostIndex) -> list[str]:
    """`lab pc` is two names, unless a host is called exactly that."""
    if not any(item in index.by_name for item in entry.unsplit):
        return list(entry.location)
    names = []
    for item in entry.unsplit:
        if item in index.by_name:
            names.append(item)
        else:
            names += ranges.split_names(item)
    return names


def kind_of(entry: Entry, resource: Resource, index: HostIndex) -> Kind:
    if resource.dynamic or entry.value is NO_VALUE or _is_placeholder(entry.value, resource.type):
        return Kind.DYNAMIC
    if entry.location in index.plain_servers:
        return Kind.PER_HOST
    location = parse_location(entry, index)
    if location.groups or location.excluded or location.keywords - {"default"}:
        return Kind.SHARED
    if "default" in location.keywords and resource.is_pool:
        return Kind.SHARED
    if _are_several_hosts(location.named, index):
        return Kind.SHARED
    return Kind.PER_HOST


@lru_cache(maxsize=65536)
def _is_placeholder(value: Value, type: str) -> bool:
    """Whether a value such as `-` or `auto` only says that there is none.

    On a resource that is not Numeric, a word such as `none` or anything in quotes is a real value.
    """
    word = value.text.lower()
    if type == NUMERIC:
        return word in NO_VALUES or word in SENSED_VALUES
    return word in NO_VALUES and value.plain and not word.isalpha()


def _are_several_hosts(names: list[str], index: HostIndex) -> bool:
    """Whether the names mean more than one host. `node01` and `NODE01.lan` may mean the same."""
    if any(ranges.size_if_range(name) > _SURELY_SEVERAL for name in names):
        return True
    hosts = set()
    full_names = set()
    for name in ranges.expand_all(names):
        matches = index.match(name)
        hosts.add(matches[0] if len(matches) == 1 else name.casefold())
        if "." in name:  # a.east and a.west are two hosts, even if hosts.yaml has only `a`.
            full_names.add(name.casefold())
        if len(hosts) > 1 or len(full_names) > 1:
            return True
    return False
