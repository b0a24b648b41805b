"""Which host a name in a location means."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from migrate.cluster import ranges
from migrate.cluster.model import KEYWORDS, Host

_SEARCH_ALL_UP_TO = 500
_NEIGHBOURS = 10


class HostIndex:
    """The hosts by name, and the groups by name in lower case: types, models and `defined` ones."""

    def __init__(self, hosts: list[Host], defined: dict[str, list[str]]) -> None:
        self.by_name = {host.name: host for host in hosts}
        self.servers = [host.name for host in hosts if host.server]
        self._defined = defined
        self._joined: dict[str, list[str]] = defaultdict(list)
        for host in hosts:
            for group in host.groups:
                self._joined[group].append(host.name)
        self.groups = self._joined.keys() | defined.keys()
        self._members: dict[str, tuple[list[str], list[str]]] = {}
        # Locations that can only mean one server: the common case, settled by a single look-up.
        special = KEYWORDS | self.groups
        self.plain_servers = {
            (name,) for name in self.servers if name.lower() not in special and name[0] != "~"
        }

    def members(self, group: str) -> tuple[list[str], list[str]]:
        """A group's servers, and its members that are no host or group of this file."""
        if group not in self._members:
            self._members[group] = [], []  # for a group that holds itself
            hosts = dict.fromkeys(self._joined.get(group, ()))
            excluded, unknown = set(), []
            for written in self._defined.get(group, ()):
                found, missing = self.hosts_of(written.removeprefix("~"))
                unknown += missing
                if written.startswith("~"):
                    excluded.update(found)
                else:
                    hosts |= dict.fromkeys(found)
            servers = [h for h in hosts if h not in excluded and self.by_name[h].server]
            self._members[group] = servers, unknown
        return self._members[group]

    def hosts_of(self, name: str) -> tuple[list[str], list[str]]:
        """The hosts of a name, range or group, and the names in it that are no host."""
        if name.lower() == "all":
            return self.servers, []
        if name not in self.by_name and name.lower() in self.groups:
            return self.members(name.lower())
        matches = {host: self.match(host) for host in ranges.hosts_if_range(name)}
        found = [each[0] for each in matches.values() if len(each) == 1]
        return found, [host for host, each in matches.items() if len(each) != 1]

    def match(self, name: str) -> list[str]:
        """The hosts that a name may mean. More than one makes it ambiguous."""
        if name in self.by_name:
            return [name]
        folded = name.casefold()
        if folded in self._by_folded:
            return self._by_folded[folded]
        if "." in name:
            return self._by_folded.get(ranges.first_label(name), [])
        return self._by_short.get(folded, [])

    def listed(self, name: str) -> list[str]:
        """The names in a range, unless they are far more than there are hosts."""
        return ranges.hosts_if_range(name, min(2 * len(self.by_name) + 1000, ranges.MAX_HOSTS))

    def is_host(self, name: str) -> bool:
        """Whether a host has this whole name, in any case."""
        return name in self.by_name or name.casefold() in self._by_folded

    def nearest(self, name: str) -> str | None:
        from rapidfuzz import distance, process

        candidates: Iterable[str] = self.by_name
        if len(self.by_name) > _SEARCH_ALL_UP_TO:
            # A typo spares the start or the end of a name, so sorting puts the right one close by.
            forwards, backwards = self._sorted
            candidates = _around(forwards, name) + [n[::-1] for n in _around(backwards, name[::-1])]
        normal: Callable[[str], str] = str.casefold if "." in name else ranges.first_label
        found = process.extractOne(
            name,
            list(candidates),
            scorer=distance.OSA.normalized_similarity,
            processor=normal,
            score_cutoff=0.3,
        )
        return found[0] if found else None

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        return self._index(str.casefold)

    @cached_property
    def _by_short(self) -> dict[str, list[str]]:
        return self._index(ranges.first_label)

    @cached_property
    def _sorted(self) -> tuple[list[str], list[str]]:
        return sorted(self.by_name), sorted(name[::-1] for name in self.by_name)

    def _index(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self.by_name:
            index.setdefault(key(name), []).append(name)
        return index


def _around(names: list[str], name: str) -> list[str]:
    index = bisect_left(names, name)
    return names[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
