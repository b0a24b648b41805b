"""A report's tables: the maps that stay, the effects on a message, and what goes live."""

import re
from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.reports.blocks import Block, Heading, Remark, Section, Sentence, Table
from migrate.reports.report import ClusterSummary, MessageSummary, ResourceSummary, ValueChange
from migrate.wording import counted, listed, names_listed, shown

_MOST_VALUES = 8
_MOST_PARTS = 24
_MOST_RANGES = 6
_MOST_EFFECTS = 8
_WIDEST_HOSTS = 36


def staying(cluster: ClusterSummary) -> Section:
    """The cluster's layout, and its maps that do not fold."""
    heading = Heading(f"{cluster.resources_file} -> {cluster.hosts_file}")
    others = [each for each in cluster.resources if each.outcome != "folds"]
    rows = [((shown(r.name), r.kind, r.outcome), _entries(r)) for r in others]
    table: Section = [Table(("Resource", "Kind", "Outcome", "Entries"), list(rows))] * bool(rows)
    return [heading, Sentence(cluster.layout), *table, *_remarks(others)]


def going_live(cluster: ClusterSummary, is_blocked: bool) -> Section:
    folding = [each for each in cluster.resources if each.outcome == "folds"]
    if not folding:
        return []
    heading = Heading(f"{'Would go' if is_blocked else 'Goes'} live in {cluster.hosts_file}")
    rows = [((shown(each.name), _total(each)), _values(each)) for each in folding]
    table = Table(("Resource", "Total", "Value on hosts"), list(rows))
    return [heading, table, *_remarks(folding), *map(Remark, cluster.notes)]


def count(clusters: list[ClusterSummary]) -> Section:
    live = [
        (cluster.hosts_file, resource.name, placement.hosts)
        for cluster in clusters
        for resource in cluster.resources
        for placement in resource.placements
        if resource.outcome == "folds"
    ]
    values = sum(len(hosts) for _, _, hosts in live)
    hosts = len({(file, host) for file, _, names in live for host in names})
    resources = len({name for _, name, _ in live})
    text = f"In all: {counted(values, 'value')} on {counted(hosts, 'host')}"
    return [Heading(f"{text}, for {counted(resources, 'resource')}.")] if values else []


def effects(message: MessageSummary) -> Section:
    if not (message.changes or message.other):
        return []
    rows = [
        ((_hosts_in_brief(hosts),), list(map(_effect, values)))
        for hosts, values in message.changes[:_MOST_EFFECTS]
    ]
    section: Section = [Heading(f"What changes for the controller, in {message.file}")]
    section += [Table(("Host", "Change"), list(rows))] * bool(rows)
    if more := sum(len(hosts) for hosts, _ in message.changes[_MOST_EFFECTS:]):
        section.append(Remark(f"And {counted(more, 'more host')}; --format json lists them all."))
    return section + [Remark(f"Also, and no host's value: {listed(message.other, 4)}.")] * bool(
        message.other
    )


def _hosts_in_brief(hosts: list[str]) -> str:
    names = ranges.folded(hosts)
    whole = names_listed(names, len(names))
    return (
        whole
        if len(whole) <= _WIDEST_HOSTS
        else f"{shown(hosts[0])} and {counted(len(hosts) - 1, 'other host')}"
        if hosts[1:]
        else whole
    )


def _effect(change: ValueChange) -> str:
    name = shown(change.resource)
    if change.before is None or change.after is None:
        return f"{'-' if change.before else '+'} {name} = {change.before or change.after}"
    return f"~ {name} = {change.before} -> {change.after}"


def _remarks(resources: list[ResourceSummary]) -> Iterator[Block]:
    """Each note once, with the resources that it is about."""
    about: dict[str, list[str]] = {}
    for resource in resources:
        for note in resource.notes:
            about.setdefault(note, []).append(resource.name)
    return (Remark(f"{names_listed(names)}: {note}") for note, names in about.items())


def _total(resource: ResourceSummary) -> str:
    unit = " host" if resource.total_after == "1" else " hosts"
    return f"{resource.total_before} -> {resource.total_after}" + unit * resource.total_counts_hosts


def _entries(resource: ResourceSummary) -> list[str]:
    first = resource.placements[:_MOST_VALUES]
    more = len(resource.placements) - len(first)
    lines = [f"{value or 'no value'} on {_names(hosts)}" for value, hosts in first]
    return lines + [f"and {more:,} more"] * bool(more) or ["none"]


def _values(resource: ResourceSummary) -> list[str]:
    placements = resource.placements
    if len(placements) > _MOST_VALUES:
        hosts = ranges.folded([host for placement in placements for host in placement.hosts])
        return [f"{len(placements):,} different values on {_names(hosts)}"]
    lines = [f"{value} on {_names(ranges.folded(hosts))}" for value, hosts in placements]
    return lines or ["nothing new"]


def _names(names: list[str]) -> str:
    """Host names for a cell. A range with many parts is cut short, and may wrap at its commas."""
    parts = names_listed(names[:_MOST_RANGES]).split(",")
    is_cut = len(parts) > _MOST_PARTS or len(names) > _MOST_RANGES
    text = re.sub(r"(\S{16,}?,)(?=\d)", r"\1 ", ",".join(parts[:_MOST_PARTS]))
    return text + f", ... ({sum(map(ranges.size_if_range, names)):,} in all)" * is_cut
