"""Working out which entry of a map each host gets its value from.

- {value: 900, location: [default]}        node01: the first entry
- {value: 200, location: [NODE02]}         node02: the second entry, since a name beats `default`
- {value: 100, location: [node99]}         unknown: hosts.yaml has no node99
"""

from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.cluster.model import Entry, Resource
from migrate.cluster.values import equal
from migrate.findings import Finding
from migrate.plan.classify import ParsedLocation, parse_location
from migrate.wording import listed, names_listed, shown


class Assignment(NamedTuple):
    """A map's entries, shared out among the hosts."""

    entries: dict[str, Entry]  # by host
    by_default: set[str]  # the hosts that only `default` reaches
    rules: dict[Entry, list[str]]  # the entries with keywords or groups, and those words
    unknown: dict[Entry, list[str]]  # the entries with names that are no host, and those names
    findings: list[Finding]


def assign(resource: Resource, index: HostIndex) -> Assignment:
    return _Assigner(resource, index).run()


class _CatchAll(NamedTuple):
    """An entry with `default` or `others`, which waits until the other entries have their hosts."""

    entry: Entry
    keywords: set[str]
    excluded: set[str]


class _Assigner:
    def __init__(self, resource: Resource, index: HostIndex) -> None:
        self._resource = resource
        self._index = index
        self._result = Assignment(entries={}, by_default=set(), rules={}, unknown={}, findings=[])
        self._catch_alls: list[_CatchAll] = []
        self._full_names: dict[str, str] = {}  # by host, the first dotted name that matched it

    def run(self) -> Assignment:
        assigned = self._result.entries
        plain_servers = self._index.plain_servers
        for entry in self._resource.entries:
            # A large map has thousands of entries that each name one host, so those take no call.
            if entry.location in plain_servers and entry.location[0] not in assigned:
                assigned[entry.location[0]] = entry
            else:
                self._assign_named(entry)
        if self._catch_alls:
            unnamed = [host for host in self._index.servers if host not in assigned]
            for catch_all in self._catch_alls:
                self._assign_unnamed(catch_all, unnamed)
        return self._result

    def _block(self, entry: Entry, problem: str, way_out: str) -> None:
        self._result.findings.append(
            self._resource.blocker("unknown-host", entry, problem, way_out)
        )

    def _assign_named(self, entry: Entry) -> None:
        """Give the entry to the hosts that it names: by name, by group, or by `all`."""
        location = parse_location(entry, self._index)
        if not (location.named or location.keywords or location.groups):
            self._block(
                entry, "the location only excludes hosts", "Put `all` before the exclusions"
            )
        excluded = self._excluded_hosts(entry, location)
        hosts = self._named_hosts(entry, location) + self._pooled_hosts(entry, location)
        self._give(entry, [host for host in hosts if host not in excluded])
        if location.keywords or location.groups:
            exclusions = [f"~{name.lower()}" for name in location.excluded]
            self._result.rules[entry] = [*location.keywords, *location.groups, *exclusions]
        if keywords := location.keywords - {"all"}:
            self._catch_alls.append(_CatchAll(entry, keywords, excluded))

    def _assign_unnamed(self, catch_all: _CatchAll, unnamed: list[str]) -> None:
        hosts = [host for host in unnamed if host not in catch_all.excluded]
        keyword = min(catch_all.keywords)
        if not self._index.servers:
            reasons = listed([f"`{each}`" for each in sorted(set(self._index.clients.values()))])
            problem = f"`{keyword}` reaches no host, because every host is a client ({reasons})"
            self._block(catch_all.entry, problem, "Make clients only of the hosts that run no jobs")
        elif not hosts:
            problem = f"`{keyword}` reaches no host, because other entries name every server"
            self._block(catch_all.entry, problem, "Remove this entry")
        if "default" in catch_all.keywords:
            self._result.by_default.update(hosts)
        self._give(catch_all.entry, hosts)

    def _named_hosts(self, entry: Entry, location: ParsedLocation) -> list[str]:
        hosts = []
        for name in ranges.expand_all(location.named):
            host = self._match(entry, name)
            if host in self._index.clients:
                reason = self._index.clients[host]
                problem = f"{shown(host)} is a client (`{reason}`), so it runs no jobs to use this"
                self._block(entry, problem, "Either remove this entry, make the host a server")
            elif host:
                hosts.append(host)
        return hosts

    def _pooled_hosts(self, entry: Entry, location: ParsedLocation) -> list[str]:
        """The servers of the location's groups, and of `all`."""
        pools = {group: self._servers_in(entry, group) for group in location.groups}
        if "all" in location.keywords:
            pools["all"] = list(self._index.servers)
        hosts = []
        for name, servers in pools.items():
            if not servers:
                problem = f"{shown(name)} has no host that runs jobs"
                self._block(entry, problem, "Remove it from the location")
            hosts += servers
        return hosts

    def _excluded_hosts(self, entry: Entry, location: ParsedLocation) -> set[str]:
        hosts = set()
        for name in ranges.expand_all(location.excluded):
            if self._index.is_group(name):
                hosts.update(self._servers_in(entry, name.lower()))
            elif host := self._match(entry, name):
                hosts.add(host)
        return hosts

    def _servers_in(self, entry: Entry, group: str) -> list[str]:
        if unknown := self._index.members(group).unknown:
            problem = f"the group {shown(group)} lists unknown hosts: {names_listed(unknown)}"
            self._block(entry, problem, "Either correct the group, name its hosts in this entry")
        return self._index.servers_in(group)

    def _match(self, entry: Entry, name: str) -> str | None:
        """The one host that a name in the entry means. If there is none, the reason is noted."""
        matches = self._index.match(name)
        if not matches:
            self._result.unknown.setdefault(entry, []).append(name)
            return None
        if len(matches) > 1:
            problem = f"{shown(name)} could be any of {names_listed(matches)}"
            self._block(entry, problem, "Write the host's full name")
            return None
        host = matches[0]
        if name.lower() in self._index.groups and self._index.servers_in(name.lower()) != [host]:
            problem = f"{shown(name)} is both a host and a group or model"
            self._block(entry, problem, "Rename one of the two in hosts.yaml")
            return None
        if "." in name:
            first = self._full_names.setdefault(host, name)
            if first.casefold() != name.casefold():
                problem = f"{shown(name)} and {shown(first)} cannot both be the host {shown(host)}"
                self._block(entry, problem, "Write the names as hosts.yaml has them")
                return None
        return host

    def _give(self, entry: Entry, hosts: list[str]) -> None:
        resource = self._resource
        for host in hosts:
            first = self._result.entries.setdefault(host, entry)
            if first is not entry and not equal(first.value, entry.value, resource.type):
                line = resource.source.place(first.offset).line
                problem = f"{shown(host)} gets {entry.value} here but {first.value} on line {line}"
                finding = resource.blocker("duplicate-host", entry, problem, "Keep one of the two")
                self._result.findings.append(finding)
