"""A report's tables: the maps that stay, the effects on a message, and what goes live."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from migrate.cluster import ranges
from migrate.grouping import grouped
from migrate.reports.blocks import Block, Heading, Remark, Section, Sentence, Table, Verbatim
from migrate.reports.report import ClusterSummary, MessageSummary, ResourceSummary
from migrate.repository.other_maps import Mention
from migrate.wording import counted, listed, names_listed, shown

_MOST_VALUES = 8
_MOST_PARTS = 24
_MOST_RANGES = 6
_MOST_DIFFERENCES = 50
_MOST_MENTIONS = 12


def staying(cluster: ClusterSummary) -> Section:
    """The cluster's layout, and its maps that do not fold."""
    folder = posixpath.dirname(cluster.resources_file) + "/"
    title = f"{cluster.resources_file} -> {cluster.hosts_file.removeprefix(folder)}"
    section: Section = [Heading(title + ", in the usual layout" * cluster.is_usual)]
    section += [Sentence(cluster.layout)] * (not cluster.is_usual)
    others = [each for each in cluster.resources if each.outcome != "folds"]
    if news := [each for each in others if each.news]:
        rows = [((shown(r.name), r.kind, r.outcome), _entries(r)) for r in news]
        section += [Table(("Resource", "Kind", "Outcome", "Entries"), list(rows)), *_remarks(news)]
    for lead, is_pending in (("Waiting to be folded", True), ("Left as they are", False)):
        names = [r.name for r in others if not r.news and (r.outcome == "pending") == is_pending]
        section += [Remark(f"{lead}: {names_listed(names)}.")] * bool(names)
    return section


def going_live(cluster: ClusterSummary, is_blocked: bool) -> Section:
    folding = [each for each in cluster.resources if each.outcome == "folds"]
    if not folding:
        return []
    hosts = [names for resource in folding for _, names in resource.placements]
    values, having = sum(map(len, hosts)), len(set().union(*hosts))
    count = f"{counted(values, 'value')} on {counted(having, 'host')}"
    verb = "Would go" if is_blocked else "Goes"
    heading = Heading(f"{verb} live in {cluster.hosts_file}: {count}")
    rows = [((shown(each.name), _total(each)), _values(each)) for each in folding]
    table = Table(("Resource", "Total", "Value on hosts"), list(rows))
    return [heading, table, *_remarks(folding), *map(Remark, cluster.notes)]


def effects(message: MessageSummary) -> Section:
    """How the message changes. Where that is the plan, what goes live has said it."""
    other = f"Also differs in {message.file}, and is no host's value: {listed(message.other, 4)}."
    remarks: Section = [Remark(other)] * bool(message.other)
    lines = [f"{host}: + {name} = {value}" for host, name, _, value in message.changes]
    lines = message.unexplained + lines
    if more := len(lines[_MOST_DIFFERENCES:]):
        remarks.append(Remark(f"And {more:,} more; --format json lists them all."))
    heading = Heading(f"What changes for the controller, in {message.file}")
    return [heading, Verbatim(lines[:_MOST_DIFFERENCES]), *remarks] if lines else remarks


def mentions(found: Sequence[Mention]) -> Section:
    """The lines to look at by hand. Excluded files get theirs unless they are many."""
    has_room = len({each.path for each in found if each.is_excluded}) <= _MOST_MENTIONS
    chosen = [each for each in found if has_room or not each.is_excluded]
    # One line of every file comes before a second line of any.
    first = {each.path: each for each in reversed(chosen)}
    chosen = sorted(sorted(chosen, key=lambda m: first[m.path] is not m)[:_MOST_MENTIONS])
    section: Section = []
    if chosen:
        lines = [f"{each.path}:{each.line}: {each.text}" for each in chosen]
        lead = "These still say resourcemap. Code that reads a folded map will find nothing:"
        section += [Sentence(lead, "Mentions"), Verbatim(lines)]
    if rest := set(found) - set(chosen):
        kind = "excluded file" if all(each.is_excluded for each in rest) else "file"
        files = counted(len({each.path for each in rest}), kind)
        such_as = f"{min(rest).path}:{min(rest).line}"
        text = f"{'More in' if chosen else 'In'} {files}, such as {such_as}; see --format json."
        section.append(Remark(text) if chosen else Sentence(text, "Mentions"))
    return section


def _remarks(resources: list[ResourceSummary]) -> Iterator[Block]:
    """Each note once, with the resources that it is about."""
    about = grouped((note, resource.name) for resource in resources for note in resource.notes)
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
        hosts = ranges.folded([host for _, names in placements for host in names])
        return [f"{len(placements):,} different values on {_names(hosts)}"]
    lines = [f"{value} on {_names(ranges.folded(hosts))}" for value, hosts in placements]
    return lines or ["nothing new"]


def _names(names: Sequence[str]) -> str:
    """Host names for a cell. A range with many parts is cut short, and may wrap at its commas."""
    parts = names_listed(names[:_MOST_RANGES]).split(",")
    is_cut = len(parts) > _MOST_PARTS or len(names) > _MOST_RANGES
    text = re.sub(r"(\S{16,}?,)(?=\d)", r"\1 ", ",".join(parts[:_MOST_PARTS]))
    return text + f", ... ({sum(map(ranges.size_if_range, names)):,} in all)" * is_cut
