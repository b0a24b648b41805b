"""One cluster's resources as an aligned table, with the reasons under it."""

import re

from migrate.cluster import ranges
from migrate.reports.report import ClusterSummary, ResourceSummary
from migrate.reports.terminal import BOLD, DIM, GREEN, RED, YELLOW, Page
from migrate.wording import names_listed, printable, shown

_HEADINGS = ("Resource", "Kind", "Outcome", "Total")
_OUTCOME_COLOURS = {"folds": GREEN, "blocked": RED, "parked": YELLOW}
_MOST_VALUES = 8
_MOST_PARTS = 24
_MOST_RANGES = 6
_NARROWEST_HOSTS = 24


def cluster_table(page: Page, cluster: ClusterSummary) -> None:
    page.paragraph("", f"{cluster.resources_file} -> {cluster.hosts_file}", colour=BOLD)
    page.paragraph(cluster.layout)
    rows = [_cells(resource) for resource in cluster.resources]
    widths = [max(map(len, column)) + 2 for column in zip(_HEADINGS, *rows, strict=True)]
    page.gap()
    page.line("  " + "".join(map(str.ljust, _HEADINGS, widths)) + "Value on hosts", DIM)
    margin = 2 + sum(widths)
    for resource, row in zip(cluster.resources, rows, strict=True):
        cells = list(map(str.ljust, row, widths))
        cells[2] = page.paint(cells[2], _OUTCOME_COLOURS.get(resource.outcome, ""))
        first = len(page.lines)
        for placement in _placements(resource):
            page.paragraph(
                placement, " " * margin, indent=min(margin + 2, page.width - _NARROWEST_HOSTS)
            )
        page.lines[first] = ("  " + "".join(cells) + page.lines[first][margin:]).rstrip()
    page.gap()
    for resource in cluster.resources:
        for note in [" ".join(resource.notes)] if resource.outcome != "folds" else resource.notes:
            if note:
                page.paragraph(note, f"  {shown(resource.name)}: ", indent=4)
    for note in cluster.notes:
        page.paragraph(note, "  ", indent=4)


def _cells(resource: ResourceSummary) -> tuple[str, str, str, str]:
    goes_live = resource.outcome == "folds" and resource.placements
    total = f"{resource.total_before} -> {resource.total_after}"
    if resource.total_counts_hosts:
        total += " host" if resource.total_after == "1" else " hosts"
    return (
        printable(shown(resource.name)),
        resource.kind,
        "goes live" if goes_live else resource.outcome,
        total,
    )


def _placements(resource: ResourceSummary) -> list[str]:
    placements = resource.placements
    if resource.outcome != "folds":
        lines = [
            f"{value or 'no value'} on {_names(hosts)}"
            for value, hosts in placements[:_MOST_VALUES]
        ]
        more = len(placements) - len(lines)
        return lines + [f"and {more:,} more"] * bool(more) or ["-"]
    if len(placements) > _MOST_VALUES:
        hosts = ranges.folded([host for placement in placements for host in placement.hosts])
        return [f"{len(placements):,} different values on {_names(hosts)}"]
    return [f"{value} on {_names(ranges.folded(hosts))}" for value, hosts in placements] or ["-"]


def _names(names: list[str]) -> str:
    """Host names for a cell. A range with many parts is cut short, and may wrap at its commas."""
    parts = names_listed(names, _MOST_RANGES).split(",")
    cut = ", ..." if len(parts) > _MOST_PARTS else ""
    text = ",".join(parts[:_MOST_PARTS]) + cut
    return re.sub(r"(\S{16,}?,)(?=\d)", r"\1 ", text)
