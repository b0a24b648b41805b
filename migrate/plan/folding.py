"""Giving the values of a map that would fold to their hosts, and naming whatever blocks it."""

from migrate.cluster import ranges
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import KEYWORDS, Entry, HeldValue, Resource
from migrate.cluster.ranges import hosts_listed
from migrate.cluster.values import NO_VALUE, Value, equal
from migrate.findings import Finding
from migrate.grouping import grouped
from migrate.options import Options
from migrate.plan.classify import ParsedLocation, parse_location
from migrate.plan.decision import Fold
from migrate.plan.value_faults import find_value_faults
from migrate.wording import listed, names_listed, option, shown

_MOST_SUGGESTED = 6


def plan_fold(
    resource: Resource, inventory: Inventory, options: Options
) -> tuple[Fold, list[Finding]]:
    folding = _Folding(resource, inventory)
    folding.assign()
    folding.check_entries(options.park_unknown and not inventory.unread)
    folding.compare_with_hosts(options.prefer_hosts)
    if rules := [entry for entry, names in folding.fold.rules.items() if KEYWORDS & {*names}]:
        folding.check_reach(rules, is_confirmed=resource.name in options.per_host)
    return folding.fold, folding.findings


class _Folding:
    def __init__(self, resource: Resource, inventory: Inventory) -> None:
        self.resource = resource
        self.inventory = inventory
        self.index = inventory.index
        self.fold = Fold()
        self.findings: list[Finding] = []
        self.assigned: dict[str, Entry] = {}
        self.by_default: set[str] = set()
        self.full_names: dict[str, str] = {}
        self.unknown: dict[Entry, list[str]] = {}

    def block(self, entry: Entry, code: str, message: str, remedy: str) -> None:
        self.findings.append(self.resource.blocker(code, entry, message, remedy))

    def assign(self) -> None:
        """Give each host its entry: named hosts first, so that `default` yields to them."""
        resource, index = self.resource, self.index
        the_rest: list[tuple[Entry, ParsedLocation, set[str]]] = []
        for entry in resource.entries:
            if entry.location in index.plain_servers:
                if self.assigned.setdefault(entry.location[0], entry) is not entry:
                    self.give(entry, [entry.location[0]])
                continue
            location = parse_location(entry, index)
            excluded = self.excluded(entry, location)
            self.give(entry, [host for host in self.hosts(entry, location) if host not in excluded])
            if location.keywords or location.groups:
                excluding = [f"~{name.lower()}" for name in location.excluded]
                self.fold.rules[entry] = [*location.keywords, *location.groups, *excluding]
            if location.keywords - {"all"}:
                the_rest.append((entry, location, excluded))
        unnamed = [host for host in index.servers if host not in self.assigned] if the_rest else []
        for entry, location, excluded in the_rest:
            hosts = [host for host in unnamed if host not in excluded]
            if not hosts:
                keyword = min(location.keywords - {"all"})
                message = f"`{keyword}` reaches no host: every server is named by another entry"
                self.block(entry, "unknown-host", message, "Remove this entry")
            if "default" in location.keywords:
                self.by_default.update(hosts)
            self.give(entry, hosts)

    def check_entries(self, park_unknown: bool) -> None:
        entries = self.resource.entries
        faults = find_value_faults(self.resource, self.inventory)
        for offset in self.resource.conditions[:1]:
            problem = "a template's condition stands in this map"
            self.block(Entry(NO_VALUE, (), offset), "layout", problem, "Move these values by hand")
        used = set(self.assigned.values()) if park_unknown and self.unknown else ()
        for entry in entries:
            if fault := faults[entry.value]:
                is_parked = park_unknown and entry in self.unknown and entry not in used
                if not (is_parked and entry.value.single):
                    self.block(entry, "bad-value", *fault)
            if entry.unknown_keys:
                message = f"folding would lose the key {names_listed(entry.unknown_keys)}"
                self.block(entry, "unknown-key", message, "Move it to a comment")
        if park_unknown:
            self.fold.parked.update(self.unknown)
            return
        remedy = "Correct the name, turn the entry into a comment with `--park-unknown`"
        for entry, names in self.unknown.items():
            nearest = self.index.nearest(names[0])
            hint = f"; the nearest name is {shown(nearest)}" if nearest else ""
            hosts = names_listed(ranges.in_brief(names))
            message = f"{self.inventory.source.path} has no host {hosts}{hint}"
            self.block(entry, "unknown-host", message, remedy)
        self.findings += self.inventory.unread if self.unknown else ()

    def check_reach(self, rules: list[Entry], is_confirmed: bool) -> None:
        """Stop unless the value is evidently each host's own, and each host evidently a server."""
        resource, offsets = self.resource, {rule.offset for rule in rules}
        self.findings += self.inventory.unread + self.inventory.unsure()
        reached = (host for host, entry in self.fold.gains.items() if entry.offset in offsets)
        reasons = self.inventory.set_apart
        apart = grouped((reasons[host], host) for host in reached if host in reasons)
        if is_confirmed:
            self.fold.confirmed.update(apart)
            return
        confirm = f"`{option('--per-host', resource.name)}`"
        if resource.unknown_fields:
            message = f"it has {listed(resource.unknown_fields)}, so `default` may mean one pool"
            remedy = f"If each host has that much, use {confirm}"
            self.block(rules[0], "unconfirmed", message, remedy)
        names = ranges.folded([host for hosts in apart.values() for host in hosts])
        passing = " ".join(option("--client", name) for name in names[:_MOST_SUGGESTED])
        remedy = f"Pass by those that run no jobs with `{passing}`, confirm them all with {confirm}"
        for reason, hosts in apart.items():
            which = hosts_listed(hosts)
            message = f"`default` may not be meant for {which}, set apart by {reason}"
            message += f" at {self.inventory.source.place(self.index.by_name[hosts[0]].offset)}"
            self.block(rules[0], "unconfirmed", message, remedy)

    def hosts(self, entry: Entry, location: ParsedLocation) -> list[str]:
        hosts = []
        for name in (host for each in location.named for host in ranges.expand(each)):
            host = self.match(entry, name)
            if host and host not in self.index.servers:
                message = f"{shown(host)} is a client, which offers no resources"
                self.block(entry, "unknown-host", message, "Remove this entry, make it a server")
            elif host:
                hosts.append(host)
        pools = {group: self.members(entry, group) for group in location.groups}
        if "all" in location.keywords:
            pools["all"] = list(self.index.servers)
        for name, members in pools.items():
            if not members:
                self.block(entry, "unknown-host", f"{shown(name)} reaches no server", "Remove it")
            hosts += members
        if not (location.named or location.keywords or location.groups):
            self.block(entry, "unknown-host", "the location only excludes hosts", "Put `all` first")
        return hosts

    def members(self, entry: Entry, group: str) -> list[str]:
        if unknown := self.index.members(group)[1]:
            message = f"these members of {shown(group)} are no host: {names_listed(unknown)}"
            self.block(entry, "unknown-host", message, "Name its hosts in the entry")
        return self.index.servers_in(group)

    def excluded(self, entry: Entry, location: ParsedLocation) -> set[str]:
        hosts = set()
        for name in (host for each in location.excluded for host in ranges.expand(each)):
            if self.index.is_group(name):
                hosts.update(self.members(entry, name.lower()))
            elif host := self.match(entry, name):
                hosts.add(host)
        return hosts

    def match(self, entry: Entry, name: str) -> str | None:
        matches = self.index.match(name)
        if len(matches) > 1:
            message = f"{shown(name)} could be any of {names_listed(matches)}"
            self.block(entry, "unknown-host", message, "Write the full name")
            return None
        if not matches:
            self.unknown.setdefault(entry, []).append(name)
            return None
        host = matches[0]
        if name.lower() in self.index.groups and self.index.servers_in(name.lower()) != [host]:
            message = f"{shown(name)} is both a host and a group or model"
            self.block(entry, "unknown-host", message, "Rename one of them, name the hosts")
            return None
        other = self.full_names.setdefault(host, name) if "." in name else name
        if other.casefold() != name.casefold():
            message = f"{shown(name)} and {shown(other)} cannot both be the host {shown(host)}"
            self.block(entry, "unknown-host", message, "Write the names as hosts.yaml has them")
            return None
        return host

    def give(self, entry: Entry, hosts: list[str]) -> None:
        for host in hosts:
            first = self.assigned.setdefault(host, entry)
            if first is not entry and not equal(first.value, entry.value, self.resource.type):
                line = self.resource.source.place(first.offset).line
                message = f"{shown(host)} gets {entry.value} here but {first.value} on line {line}"
                self.block(entry, "duplicate-host", message, "Keep one of the two")

    def compare_with_hosts(self, prefer_hosts: bool) -> None:
        live = self.inventory.live[self.resource.name]
        # Whether a host with own values also gets this is a doubt, unless the user prefers it.
        default = self.inventory.defaults.get(self.resource.name) if prefer_hosts else None
        fold = self.fold
        if not live and not default:
            fold.gains.update(self.assigned)
            return
        conflicts: dict[tuple[Entry, Value], tuple[HeldValue, list[str]]] = {}
        for host, entry in self.assigned.items():
            held = live.get(host)
            other = held or default
            if other is None or equal(other.value, entry.value, self.resource.type):
                (fold.present if held else fold.gains)[host] = entry
            elif held and host in self.by_default:
                fold.kept[host] = held
            elif prefer_hosts:
                fold.dropped[host] = entry, other
            else:
                conflicts.setdefault((entry, other.value), (other, []))[1].append(host)
        remedy = "Make the two agree, keep the live value with `--prefer-hosts`"
        for (entry, _), (other, hosts) in conflicts.items():
            has = "it has" if len(hosts) == 1 else "they have"
            message = f"the map gives {hosts_listed(hosts)} {entry.value}, but {has} {other.value}"
            place = self.inventory.source.place(other.offset)
            self.block(entry, "conflict", f"{message} at {place}", remedy)
