"""Which hosts a name means, whether it is a host's name, a range, a group or `all`."""

from functools import cached_property
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.groups import Groups
from migrate.cluster.model import KEYWORDS
from migrate.grouping import grouped

# Each search for a nearest name reads every name, so a flood of typos gets only some hints.
_MOST_COMPARISONS = 10_000_000


class Host(NamedTuple):
    groups: tuple[str, ...]  # its type, its model and the groups that it names, in lower case
    offset: int  # of its name in hosts.yaml


class Members(NamedTuple):
    """What a group, a range or a name stands for."""

    hosts: list[str]
    unknown: list[str]  # the names in it that match no host or group, or several hosts
    has_all: bool = False  # it takes in `all`, itself or through another group


class HostIndex:
    """The hosts and groups of one file. Group membership is worked out here and nowhere else.

    Group names are in lower case. Every host is among the `servers` until `set_client` moves it.
    """

    def __init__(self, hosts: dict[str, Host], defined: Groups) -> None:
        self.by_name = hosts
        self.defined = defined
        self.servers = dict.fromkeys(hosts)  # the hosts that are not known to be clients, in order
        self.clients: dict[str, str] = {}  # each client with its reason, such as `server: false`
        self.marked_servers: set[str] = set()  # the servers of which the file says so
        self._named_by: dict[str, list[str]] = {}  # by group, the hosts whose own fields name it
        for name, host in hosts.items():
            for group in host.groups:
                self._named_by.setdefault(group, []).append(name)
        self.groups = self._named_by.keys() | defined.members.keys()
        self._members: dict[str, Members] = {}
        self._comparisons = 0

    def set_client(self, host: str, reason: str) -> None:
        self.servers.pop(host, None)
        self.clients.setdefault(host, reason)

    @cached_property
    def plain_servers(self) -> set[tuple[str]]:
        """The locations that can only mean one server. Most are, and need just this look-up."""
        special = KEYWORDS | self.groups
        names = [name for name in self.servers if name.lower() not in special]
        return {(name,) for name in names if name[0] != "~"}

    def members(self, group: str) -> Members:
        """A group's hosts, through any groups in it, and less those that it excludes with `~`."""
        if group not in self._members:
            # If the group contains itself through another, that one sees it as an unknown member.
            self._members[group] = Members([], [group])
            self._members[group] = self._resolve_members(group)
        return self._members[group]

    def _resolve_members(self, group: str) -> Members:
        included = dict.fromkeys(self._named_by.get(group, ()))
        excluded: set[str] = set()
        unknown: list[str] = []
        has_all = False
        for written in self.defined.members.get(group, ()):
            found = self.hosts_of(written.removeprefix("~"))
            unknown += found.unknown
            if written.startswith("~"):
                excluded.update(found.hosts)
            else:
                included |= dict.fromkeys(found.hosts)
                has_all = has_all or found.has_all
        hosts = [host for host in included if host not in excluded]
        return Members(hosts, [name for name in unknown if name != group], has_all)

    def servers_in(self, group: str) -> list[str]:
        return [host for host in self.members(group).hosts if host in self.servers]

    def hosts_of(self, name: str) -> Members:
        """The hosts of one name, range or group, or of `all`."""
        if name.lower() == "all":
            return Members(list(self.by_name), [], has_all=True)
        if name in self.by_name:
            return Members([name], [])
        if name.lower() in self.groups:
            return self.members(name.lower())
        found = Members([], [])
        for each in ranges.hosts_if_range(name):
            matches = self.match(each)
            if len(matches) == 1:
                found.hosts.append(matches[0])
            else:
                found.unknown.append(each)
        return found

    def hosts_in(self, text: str) -> list[str]:
        """The hosts of several names with spaces or commas between them, as in an option."""
        hosts = []
        for name in ranges.split_names(text):
            hosts += self.hosts_of(name).hosts
        return hosts

    def match(self, name: str) -> list[str]:
        """The hosts that a name may mean: exactly, else in any case, else short against full."""
        if name in self.by_name:
            return [name]
        folded = name.casefold()
        if folded in self._by_folded_name:
            return self._by_folded_name[folded]
        if "." in name:
            return self._by_folded_name.get(ranges.first_label(name), [])
        return self._by_short_name.get(folded, [])

    def listed(self, name: str) -> list[str]:
        """The names in a range. One with far more names than the file has hosts is left whole."""
        most = min(2 * len(self.by_name) + 1000, ranges.MAX_HOSTS)
        return ranges.hosts_if_range(name, most)

    def is_group(self, name: str) -> bool:
        """Whether a group has this name in any case, and no host does."""
        return name.lower() in self.groups and name.casefold() not in self._by_folded_name

    def nearest(self, name: str) -> str | None:
        """The host whose name is most like this misspelled one."""
        from rapidfuzz import distance, process  # Imported late: only a misspelling needs it.

        names = self._by_folded_name if "." in name else self._by_short_name
        self._comparisons += len(names)
        if self._comparisons > _MOST_COMPARISONS:
            return None
        scorer = distance.OSA.normalized_similarity
        found = process.extractOne(name.casefold(), names.keys(), scorer=scorer, score_cutoff=0.3)
        if found is None:
            return None
        spelling, _score, _position = found
        return names[spelling][0]

    @cached_property
    def _by_folded_name(self) -> dict[str, list[str]]:
        return grouped((name.casefold(), name) for name in self.by_name)

    @cached_property
    def _by_short_name(self) -> dict[str, list[str]]:
        return grouped((ranges.first_label(name), name) for name in self.by_name)
