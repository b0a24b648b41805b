"""Folded rules: a `default`, `all`, `others`, model or group still covers hosts that come later."""

from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry, Inventory
from migrate.cluster.strays import find_strays
from migrate.drift.baseline import Accepted
from migrate.drift.map_drift import described_line
from migrate.findings import Finding
from migrate.options import Options
from migrate.plan.classify import ParsedLocation, parse_location
from migrate.plan.host_index import HostIndex
from migrate.wording import names_listed, shown


def rule_drift(
    rules: list[Accepted],
    inventory: Inventory,
    index: HostIndex,
    file: HostsFile,
    baseline: str,
    options: Options,
) -> Iterator[Finding]:
    """A finding for each record with servers that a rule reaches and that have no value."""
    roster = file.roster
    for rule in rules:
        if rule.resource not in inventory.live:
            continue
        location = parse_location(Entry(None, rule.location, 0), index)
        if gone := [name for name in location.named if not index.hosts_of(name)[0]]:
            message = (
                f"{shown(rule.resource)}: the folded rule of {described_line(rule)} names "
                f"{names_listed(gone)}, which is no longer a group or model"
            )
            remedy = f"Give its line in {baseline} the new name, or end the rule by deleting it."
            yield Finding("broken-rule", inventory.source.place(0), message, remedy, rule.resource)
        if rule.resource in inventory.defaults:
            continue
        lacking = _reached(location, index) - inventory.live[rule.resource].keys()
        for stray in find_strays(file) if lacking else ():  # under whatever key of the host
            lacking.difference_update(stray.hosts if stray.resource == rule.resource else ())
        if lacking and inventory.unsure():
            yield from inventory.unsure()
            return
        for record, names in zip(roster.records, roster.names, strict=True) if lacking else ():
            if hosts := [name for name in names if name in lacking]:
                lacking.difference_update(hosts)
                listed = names_listed(ranges.folded(hosts))
                message = (
                    f"{shown(rule.resource)}: there is no value for {listed}, "
                    f"which the folded rule of {described_line(rule)} reaches"
                )
                passing = options.command("update-baseline", client=ranges.folded(hosts)[:6])
                remedy = (
                    f"Give it any value; if it runs no jobs, say so with `{passing}`; "
                    f"or end the rule by deleting its line in {baseline}."
                )
                place = inventory.source.place(record.name_node.start)
                yield Finding("missing-value", place, message, remedy, rule.resource)


def _reached(location: ParsedLocation, index: HostIndex) -> set[str]:
    hosts = set(index.servers if location.keywords else ())
    hosts.update(host for group in location.groups for host in index.members(group)[0])
    return hosts.difference(host for name in location.excluded for host in index.hosts_of(name)[0])
