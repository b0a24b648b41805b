"""Folded rules: a `default`, `all`, `others`, model or group still covers hosts that come later."""

from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry
from migrate.cluster.values import NO_VALUE
from migrate.drift.baseline import Accepted
from migrate.drift.map_drift import described_line
from migrate.findings import Finding
from migrate.grouping import grouped
from migrate.options import Options
from migrate.plan.classify import parse_location
from migrate.wording import names_listed, shown


def rule_drift(
    rules: list[Accepted], inventory: Inventory, baseline: str, options: Options
) -> Iterator[Finding]:
    """A finding for each rule whose group is gone, and each record that lacks a rule's value."""
    source, index = inventory.source, inventory.index
    ending = f"end the rule by deleting its line in {baseline}."
    for rule in (each for each in rules if each.resource in inventory.live):
        name, which = rule.resource, f"the folded rule of {described_line(rule)}"
        location = parse_location(Entry(NO_VALUE, rule.location, 0), index)
        if gone := [each for each in location.named if not index.hosts_of(each)[0]]:
            message = f"{shown(name)}: {which} names {names_listed(gone)}, which is gone"
            remedy = f"Give the rule the new name, or {ending}"
            yield Finding("broken-rule", source.place(0), message, remedy, name)

        lacking = set(index.servers if location.keywords else ())
        lacking.update(*(index.servers_in(group) for group in location.groups))
        excluded = (index.hosts_of(each)[0] for each in location.excluded)
        lacking.difference_update(inventory.live[name], *excluded)
        for stray in inventory.strays if lacking else ():  # under whatever key of the host
            lacking.difference_update(stray.hosts if stray.resource == name else ())
        if not lacking or name in inventory.defaults:
            continue
        yield from inventory.unsure()
        hosts = () if inventory.unsure() else lacking
        for offset, own in grouped((index.by_name[host].offset, host) for host in hosts).items():
            names = ranges.folded(own)
            message = f"{shown(name)}: {names_listed(names)} has no value, and {which} reaches it"
            passing = options.command("update-baseline", client=names[:6])
            remedy = f"Give it any value; if it runs no jobs, say so with `{passing}`; or {ending}"
            yield Finding("missing-value", source.place(offset), message, remedy, name)
