"""What a cluster's message must hold, and the names by which a message may speak of it."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.findings import Finding
from migrate.proofs.wire_values import Sample
from migrate.text.edits import Change
from migrate.text.source import Source
from migrate.vocabulary import plain


class Names:
    """Which hosts or resources a text names. A builder may send a range of hosts as it is."""

    def __init__(self, hosts: HostIndex, resources: Iterable[str]) -> None:
        self.index = hosts
        self._resources = set(resources)
        self._by_plain_name = {plain(name): name for name in sorted(self._resources)}
        self.hosts, self.resources = cache(self._hosts), cache(self._named)

    def _hosts(self, text: str) -> tuple[str, ...]:
        if text in self.index.by_name:
            return (text,)
        matches = map(self.index.match, ranges.hosts_if_range(text))
        hosts = tuple(match[0] if len(match) == 1 else "" for match in matches)
        return hosts if all(hosts) else ()

    def _named(self, text: str) -> tuple[str, ...]:
        # A field of a schema cannot have `_` or `-`, so those do not count either.
        name = text if text in self._resources else self._by_plain_name.get(plain(text))
        return (name,) if name else ()


class Expected(NamedTuple):
    """A value that must be in the message, and where a file gives it."""

    sample: Sample
    source: Source
    offset: int
    is_new: bool


@dataclass(eq=False)
class Claim:
    """One cluster's `expected` values, by host and resource, and the edit that brings them.

    With no `change` they are the values that its hosts have. It `reaches_all` if a `default` or
    the like folds. For the resources in `live_zeros`, hosts.yaml has a zero that is no blank.
    The `live` values show which field of an item is for its value. The `doubts` stand unless a
    message vouches for it.
    """

    cluster: str
    names: Names
    expected: dict[tuple[str, str], Expected]
    change: Change | None = None
    doubts: Sequence[Finding] = ()
    reaches_all: bool = False
    live_zeros: Set[str] = frozenset()
    live: Callable[[], dict[tuple[str, str], Expected]] = dict
