"""One cluster's resources as an aligned table, with the reasons under it."""

from migrate.cluster import ranges
from migrate.reports.report import ClusterSummary, ResourceSummary
from migrate.reports.terminal import BOLD, DIM, GREEN, RED, WIDTH, YELLOW, Page
from migrate.wording import counted, names_listed, printable, shown

_HEADINGS = ("Resource", "Kind", "Outcome", "Total")
_OUTCOME_COLOURS = {"folds": GREEN, "blocked": RED, "parked": YELLOW}
_MOST_VALUES = 6
_MOST_RANGES = 6
_NARROWEST_HOSTS = 24


def cluster_table(page: Page, cluster: ClusterSummary) -> None:
    page.paragraph("", f"{cluster.resources_file} -> {cluster.hosts_file}", colour=BOLD)
    if cluster.styles:
        page.line(
            f"Values go under {shown(cluster.key)}, in the {' and '.join(cluster.styles)} style."
        )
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
                placement, " " * margin, indent=min(margin + 2, WIDTH - _NARROWEST_HOSTS)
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
    folds = resource.outcome == "folds"
    placements = resource.placements
    shown_whole = placements if len(placements) <= _MOST_VALUES else placements[: _MOST_VALUES - 1]
    lines = [
        f"{value or 'no value'} on {_names(ranges.folded(hosts) if folds else hosts)}"
        for value, hosts in shown_whole
    ]
    if rest := placements[len(shown_whole) :]:
        hosts = counted(sum(len(placement.hosts) for placement in rest), "host")
        lines.append(f"and {len(rest):,} more " + (f"values on {hosts}" if folds else "entries"))
    return lines or ["-"]


def _names(names: list[str]) -> str:
    shortened = [name if len(name) < 60 else name[:56] + "..." for name in names[:_MOST_RANGES]]
    return names_listed(shortened + names[_MOST_RANGES:], _MOST_RANGES)
