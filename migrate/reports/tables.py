"""A summary's long parts: the maps that stay, what goes live, the message, and other mentions."""

from collections.abc import Sequence

from migrate.cluster import ranges
from migrate.grouping import grouped
from migrate.reports.blocks import Heading, Passage, Remark, Row, Sentence, Table, Verbatim
from migrate.reports.report import ClusterSummary, MessageSummary, ResourceSummary
from migrate.repository.mentions import Mention
from migrate.wording import counted, listed, names_listed, shown

_MOST_VALUES = 8
_MOST_RANGES = 6
_MOST_PARTS = 24  # between the brackets of all the ranges in a cell
_MOST_MENTIONS = 12


def staying(cluster: ClusterSummary) -> Passage:
    """The maps that do not fold. Those that an earlier run has explained are only named."""
    others = [each for each in cluster.resources if each.outcome != "folds"]
    if not others:
        return []
    passage: Passage = [Heading(f"Not folded, in {cluster.resources_file}")]
    news = [each for each in others if each.is_news]
    if news:
        rows = [Row((shown(r.name), r.kind, r.outcome), _entries(r)) for r in news]
        passage.append(Table(("Resource", "Kind", "Outcome", "Entries"), rows))
        passage += _remarks(news)
    return passage + _only_named([each for each in others if not each.is_news])


def _only_named(resources: list[ResourceSummary]) -> Passage:
    waiting = [each.name for each in resources if each.outcome == "pending"]
    left = [each.name for each in resources if each.outcome != "pending"]
    passage: Passage = []
    if waiting:
        passage.append(Remark(f"Waiting to be folded: {names_listed(waiting)}."))
    if left:
        passage.append(Remark(f"Left as they are, and still without effect: {names_listed(left)}."))
    return passage


def going_live(cluster: ClusterSummary, is_blocked: bool) -> Passage:
    if not cluster.folding:
        return []
    verb = "Would go" if is_blocked else "Goes"
    passage: Passage = [
        Heading(f"{verb} live in {cluster.hosts_file}: {values_on_hosts([cluster])}")
    ]
    rows = [Row((shown(each.name), total_change(each)), _values(each)) for each in cluster.folding]
    passage.append(Table(("Resource", "Total", "Value on hosts"), rows))
    passage += _remarks(cluster.folding)
    passage += map(Remark, cluster.notes)
    if not cluster.has_usual_layout:
        passage.append(Remark(cluster.layout))
    return passage


def values_on_hosts(clusters: Sequence[ClusterSummary]) -> str:
    """How much goes live, as in `43 values on 12 hosts`."""
    value_count = host_count = 0
    for cluster in clusters:
        hosts: set[str] = set()
        for resource in cluster.folding:
            for placement in resource.placements:
                value_count += len(placement.hosts)
                hosts.update(placement.hosts)
        host_count += len(hosts)
    return f"{counted(value_count, 'value')} on {counted(host_count, 'host')}"


def effects(message: MessageSummary) -> Passage:
    """How the built message changes, where that is more than the values that go live."""
    passage: Passage = []
    if message.unexplained:
        passage.append(Heading(f"What else changes for the controller, in {message.file}"))
        passage.append(Verbatim(message.unexplained))
    if message.other:
        reason = "because they depend on the clock or on the text of the files"
        passage.append(Sentence(f"Ignored in {message.file}, {reason}: {listed(message.other)}."))
    return passage


def uses(found: Sequence[Mention]) -> Passage:
    if not found:
        return []
    lead = "These lines name a resource that goes live. Check whether they change where jobs run:"
    return [Sentence(lead, "Used by"), *_some_lines(found)]


def mentions(found: Sequence[Mention]) -> Passage:
    """The lines that say `resourcemap`, to look at by hand. Excluded files are only counted."""
    passage: Passage = []
    included = [each for each in found if not each.is_excluded]
    if included:
        lead = "These lines also say resourcemap. Update any that read a map, or expect that key:"
        passage += [Sentence(lead, "Mentions"), *_some_lines(included)]
    excluded = {each.path for each in found if each.is_excluded}
    if excluded:
        text = f"The word resourcemap is in {counted(len(excluded), 'excluded file')}."
        passage.append(Remark(text) if included else Sentence(text, "Mentions"))
    return passage


def _some_lines(found: Sequence[Mention]) -> Passage:
    chosen = _mentions_to_show(found)
    passage: Passage = [Verbatim(list(map(str, chosen)))]
    if len(found) > len(chosen):
        more = counted(len(found) - len(chosen), "more line")
        passage.append(Remark(f"And {more}; --format json lists them all."))
    return passage


def _mentions_to_show(found: Sequence[Mention]) -> list[Mention]:
    """The first few mentions. One line of every file comes before a second line of any."""
    firsts: dict[str, Mention] = {}
    others = []
    for mention in found:
        if mention.path in firsts:
            others.append(mention)
        else:
            firsts[mention.path] = mention
    return sorted([*firsts.values(), *others][:_MOST_MENTIONS])


def _remarks(resources: list[ResourceSummary]) -> Passage:
    """Each note once, with the resources that it is about."""
    about = grouped((note, resource.name) for resource in resources for note in resource.notes)
    return [Remark(f"{names_listed(names)}: {note}") for note, names in about.items()]


def total_change(resource: ResourceSummary) -> str:
    change = f"{resource.total_before} -> {resource.total_after}"
    if not resource.total_counts_hosts:
        return change
    return f"{change} host" if resource.total_after == "1" else f"{change} hosts"


def _entries(resource: ResourceSummary) -> list[str]:
    """The entries of a map that stays, with their locations as written."""
    lines = [
        f"{placement.value or 'no value'} on {names_listed(placement.hosts, _MOST_RANGES)}"
        for placement in resource.placements[:_MOST_VALUES]
    ]
    if len(resource.placements) > _MOST_VALUES:
        lines.append(f"and {len(resource.placements) - _MOST_VALUES:,} more")
    return lines or ["none"]


def _values(resource: ResourceSummary) -> list[str]:
    """The values of a map that folds, with the hosts that gain each."""
    placements = resource.placements
    if len(placements) > _MOST_VALUES:
        hosts = [host for placement in placements for host in placement.hosts]
        return [f"{len(placements):,} different values on {_hosts_in_brief(hosts)}"]
    lines = [f"{placement.value} on {_hosts_in_brief(placement.hosts)}" for placement in placements]
    return lines or ["nothing new"]


def _hosts_in_brief(hosts: Sequence[str]) -> str:
    """The hosts as ranges. If those are too long, the first few and a count; none is ever cut."""
    names = ranges.folded(hosts)
    parts = sum(name.count(",") + 1 for name in names)
    if len(names) <= _MOST_RANGES and parts <= _MOST_PARTS:
        return names_listed(names, _MOST_RANGES)
    first = ranges.in_brief(hosts)[:_MOST_RANGES]
    return f"{names_listed(first, _MOST_RANGES)}, ... ({len(hosts):,} in all)"
