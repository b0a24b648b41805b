"""Which host a name in a location means."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from migrate.cluster.model import KEYWORDS, Host

_SEARCH_ALL_UP_TO = 500
_NEIGHBOURS = 10


class HostIndex:
    def __init__(self, hosts: list[Host]) -> None:
        self.by_name = {host.name: host for host in hosts}
        self.servers = [host.name for host in hosts if host.server]
        self.groups: dict[str, list[str]] = defaultdict(list)
        for host in hosts:
            for group in host.groups:
                members = self.groups[group]
                if host.server:
                    members.append(host.name)
        # Locations that can only mean one server: the common case, settled by a single look-up.
        special = KEYWORDS | self.groups.keys()
        self.plain_servers = {
            (name,) for name in self.servers if name.lower() not in special and name[0] != "~"
        }

    def match(self, name: str) -> list[str]:
        """The hosts that a name may mean. More than one makes it ambiguous."""
        if name in self.by_name:
            return [name]
        folded = name.casefold()
        if folded in self._by_folded:
            return self._by_folded[folded]
        if "." in name:
            return self._by_folded.get(_short(name), [])
        return self._by_short.get(folded, [])

    def nearest(self, name: str) -> str | None:
        from rapidfuzz import distance, process

        candidates: Iterable[str] = self.by_name
        if len(self.by_name) > _SEARCH_ALL_UP_TO:
            # A typo spares the start or the end of a name, so sorting puts the right one close by.
            forwards, backwards = self._sorted
            candidates = _around(forwards, name) + [n[::-1] for n in _around(backwards, name[::-1])]
        normal: Callable[[str], str] = str.casefold if "." in name else _first_label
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
        return self._index(_short)

    @cached_property
    def _sorted(self) -> tuple[list[str], list[str]]:
        return sorted(self.by_name), sorted(name[::-1] for name in self.by_name)

    def _index(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self.by_name:
            index.setdefault(key(name), []).append(name)
        return index


def _first_label(name: str) -> str:
    return name.partition(".")[0].casefold()


def _short(name: str) -> str:
    """An IP address has no short form."""
    return name if name.replace(".", "").isdigit() else _first_label(name)


def _around(names: list[str], name: str) -> list[str]:
    index = bisect_left(names, name)
    return names[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
