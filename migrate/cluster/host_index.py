"""Which hosts a name in a location means."""

from functools import cached_property
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.model import KEYWORDS
from migrate.grouping import grouped

_MOST_COMPARISONS = 10_000_000


class Host(NamedTuple):
    """One host. `groups` are its type, its model and the groups that it names, in lower case."""

    groups: tuple[str, ...]
    offset: int


class HostIndex:
    """The hosts by name, and the groups by name in lower case: types, models and `defined` ones.

    `servers` has every host, in order, until the clients are taken out.
    """

    def __init__(self, hosts: dict[str, Host], defined: dict[str, list[str]]) -> None:
        self.by_name = hosts
        self.servers = dict.fromkeys(hosts)
        self.defined = defined
        self._joined = grouped((g, name) for name, host in hosts.items() for g in host.groups)
        self.groups = self._joined.keys() | defined.keys()
        self._members: dict[str, tuple[list[str], list[str]]] = {}
        self._comparisons = 0

    @cached_property
    def plain_servers(self) -> set[tuple[str]]:
        """Locations that can only mean one server: the common case, settled by one look-up."""
        special = KEYWORDS | self.groups
        return {(name,) for name in self.servers if name.lower() not in special and name[0] != "~"}

    def members(self, group: str) -> tuple[list[str], list[str]]:
        """A group's hosts, and its members that are no host or group of this file."""
        if group not in self._members:
            self._members[group] = [], [group]  # groups in a circle must not pass for whole
            hosts = dict.fromkeys(self._joined.get(group, ()))
            excluded, unknown = set(), []
            for written in self.defined.get(group, ()):
                found, missing = self.hosts_of(written.removeprefix("~"))
                unknown += [name for name in missing if name != group]
                if written.startswith("~"):
                    excluded.update(found)
                else:
                    hosts |= dict.fromkeys(found)
            self._members[group] = [host for host in hosts if host not in excluded], unknown
        return self._members[group]

    def servers_in(self, group: str) -> list[str]:
        return [host for host in self.members(group)[0] if host in self.servers]

    def hosts_of(self, name: str) -> tuple[list[str], list[str]]:
        """The hosts of a name, range or group, and the names in it that are no host."""
        if name.lower() == "all":
            return list(self.by_name), []
        if name not in self.by_name and name.lower() in self.groups:
            return self.members(name.lower())
        matches = {host: self.match(host) for host in ranges.hosts_if_range(name)}
        found = [each[0] for each in matches.values() if len(each) == 1]
        return found, [host for host, each in matches.items() if len(each) != 1]

    def hosts_in(self, text: str) -> list[str]:
        """The hosts of several names, as an option gives them."""
        return [host for name in ranges.split_names(text) for host in self.hosts_of(name)[0]]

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

    def is_group(self, name: str) -> bool:
        """Whether a group has this name in any case, and no host does."""
        return name.lower() in self.groups and name.casefold() not in self._by_folded

    def nearest(self, name: str) -> str | None:
        """A likely spelling. Each search reads every name, so a flood of typos gets only some."""
        from rapidfuzz import distance, process

        names = self._by_folded if "." in name else self._by_short
        self._comparisons += len(names)
        choices = names.keys() if self._comparisons <= _MOST_COMPARISONS else ()
        scorer = distance.OSA.normalized_similarity
        found = process.extractOne(name.casefold(), choices, scorer=scorer, score_cutoff=0.3)
        return names[found[0]][0] if found else None

    @cached_property
    def _by_folded(self) -> dict[str, list[str]]:
        return grouped((name.casefold(), name) for name in self.by_name)

    @cached_property
    def _by_short(self) -> dict[str, list[str]]:
        return grouped((ranges.first_label(name), name) for name in self.by_name)
