"""Folded rules: a `default`, `all`, `others`, model or group still covers hosts that come later."""

from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry, Inventory
from migrate.cluster.strays import find_strays
from migrate.drift.baseline import Accepted
from migrate.drift.map_drift import described_line
from migrate.findings import Finding
from migrate.plan.classify import parse_location
from migrate.plan.host_index import HostIndex
from migrate.wording import names_listed, shown


def rule_drift(
    rules: list[Accepted], inventory: Inventory, file: HostsFile, baseline: str
) -> Iterator[Finding]:
    """A finding for each record with servers that a rule reaches and that have no value."""
    index, roster = HostIndex(inventory.hosts, inventory.groups), file.roster
    for rule in rules:
        if rule.resource not in inventory.live or rule.resource in inventory.defaults:
            continue
        lacking = _reached(rule, index) - inventory.live[rule.resource].keys()
        for stray in find_strays(file) if lacking else ():  # under whatever key of the host
            lacking.difference_update(stray.hosts if stray.resource == rule.resource else ())
        if lacking and inventory.unsure():
            yield from inventory.unsure()
            return
        remedy = f"Give it any value, or end the rule by deleting its line in {baseline}."
        for record, names in zip(roster.records, roster.names, strict=True) if lacking else ():
            if hosts := [name for name in names if name in lacking]:
                lacking.difference_update(hosts)
                listed = names_listed(ranges.folded(hosts))
                message = (
                    f"{shown(rule.resource)}: there is no value for {listed}, "
                    f"which the folded rule of {described_line(rule)} reaches"
                )
                place = inventory.source.place(record.name_node.start)
                yield Finding("missing-value", place, message, remedy, rule.resource)


def _reached(rule: Accepted, index: HostIndex) -> set[str]:
    location = parse_location(Entry(None, rule.location, 0), index)
    hosts = set(index.servers if location.keywords else ())
    hosts.update(host for group in location.groups for host in index.members(group)[0])
    return hosts.difference(host for name in location.excluded for host in index.hosts_of(name)[0])
