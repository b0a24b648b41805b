"""The text format: findings, then the summary, then what to do next."""

import sys
from collections import Counter
from collections.abc import Sequence

from migrate.findings import FAILURE, FATAL, Finding
from migrate.options import Options
from migrate.reports.report import Report
from migrate.reports.terminal import BOLD, CYAN, GREEN, RED, YELLOW, Page
from migrate.wording import counted, listed, printable, shown

_MOST_PER_RESOURCE = 10
_MOST_PER_CODE = 50
_PATCH_COLOURS = {"+": GREEN, "-": RED, "@": CYAN}
_LABEL_WIDTH = 12


def render_text(report: Report, options: Options) -> tuple[str, str]:
    """Stdout and stderr. A dry run keeps stdout for the patch; a failure keeps it empty."""
    is_result = report.exit_code <= (FAILURE if options.mode == "check" else 0)
    to_stdout = is_result and options.mode != "dry-run"
    page = Page(sys.stdout if to_stdout else sys.stderr)
    if options.mode == "check":
        _findings(page, report.sorted_findings())
        _facts(page, report._replace(baseline=None))
        _check_verdict(page, report)
    elif report.exit_code:
        _failure(page, report, options)
    elif options.mode == "update-baseline":
        _facts(page, report)
        _next(page, report, "Next:")
    else:
        _migration(page, report, options)
    if to_stdout:
        return page.text(), ""
    patch = _patch(report.patch())
    return patch, "\n" * (bool(patch) and sys.stdout.isatty()) + page.text()


def _patch(patch: str) -> str:
    if not sys.stdout.isatty():
        return patch
    page = Page(sys.stdout)
    for line in patch.split("\n")[:-1]:
        colour = BOLD if line.startswith(("--- ", "+++ ")) else _PATCH_COLOURS.get(line[:1], "")
        page.line(line.removesuffix("\r").expandtabs(), colour)
    return page.text()


def _findings(page: Page, findings: list[Finding]) -> None:
    """List the findings. Those with one remedy stand together, so that it is said once."""
    groups: dict[tuple[str, str | None, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.code, finding.resource, finding.remedy), []).append(finding)
    for (code, resource, remedy), group in groups.items():
        most = _MOST_PER_RESOURCE if resource else _MOST_PER_CODE
        label, colour = ("error", RED) if group[0].level else ("notice", YELLOW)
        tag = page.paint(f"{label}[{code}]", colour)
        page.gap()
        for finding in group[:most]:
            place = f"{printable(str(finding.place))}: " if finding.place else ""
            place = "./" * place.lstrip().startswith("::") + place
            heading = f"{page.paint(place, BOLD)}{tag}:"
            if page.is_terminal:
                page.lines.append(heading)
                page.paragraph(finding.message, "  ")
            else:  # one line each, as editors and grep expect
                page.lines.append(f"{heading} {printable(finding.message)}")
        if len(group) > most:
            about = f" for {shown(resource)}" if resource else ""
            page.line(f"  ... and {len(group) - most:,} more{about}; --format json lists them all.")
        first, *choices = remedy.split("\n")
        page.paragraph(first, "  help: ", colour=CYAN)
        for choice in choices:
            page.line("      " + choice)


def _problems(report: Report) -> str:
    levels = Counter(finding.level for finding in set(report.findings))
    return counted(levels[FAILURE] + levels[FATAL], "problem")


def _check_verdict(page: Page, report: Report) -> None:
    page.gap()
    if report.exit_code == FATAL:
        page.line(f"Could not check: {_problems(report)}.", BOLD)
    elif report.exit_code:
        page.line(f"Drift: {_problems(report)}.", BOLD)
    else:
        accepted = report.baseline.accepted if report.baseline else 0
        page.line(
            "No drift" + (f" ({counted(accepted, 'line')} in the baseline)." if accepted else ".")
        )


def _failure(page: Page, report: Report, options: Options) -> None:
    if report.exit_code == FAILURE and not report.restored:
        _clusters(page, report)
    _findings(page, report.sorted_findings())
    page.gap()
    if report.written:
        written = listed([change.before.path for change in report.written])
        page.paragraph(f"Stopped after writing {written}. Nothing is lost: run again to finish.")
    elif report.restored:
        page.paragraph(
            "The migration's files are restored. Whatever the --verify command itself wrote is not."
        )
    else:
        verdict = "Blocked by" if report.exit_code == FAILURE else "Could not run:"
        page.line(f"{verdict} {_problems(report)}. Nothing was written.", BOLD)


def _clusters(page: Page, report: Report) -> None:
    from migrate.reports.table import cluster_table

    for cluster in report.clusters:
        page.gap()
        cluster_table(page, cluster)
    for message in report.messages:
        page.gap()
        page.line(f"The controller will receive, in {message.file}:", BOLD)
        for hosts, values in message.changes:
            page.paragraph(
                "  ".join(f"+ {v.resource} = {v.after}" for v in values), f"  {listed(hosts)}: "
            )
        for other in message.other:
            page.paragraph(other, "  also ")


def _migration(page: Page, report: Report, options: Options) -> None:
    _clusters(page, report)
    _findings(page, report.sorted_findings())
    page.gap()
    _facts(page, report)
    page.gap()
    files = counted(len(report.changes), "file")
    if not report.changes:
        _next(page, report, "Nothing to do. To keep it so, run this in CI:")
    elif options.mode == "dry-run":
        _next(page, report, f"Dry run: {files} would change, and nothing was written. To migrate:")
    else:
        paths = [change.before.path for change in report.changes]
        page.paragraph(listed(paths, 12), "Wrote".ljust(_LABEL_WIDTH), colour=BOLD)
        page.gap()
        these = "it" if len(paths) == 1 else "these"
        done = (
            "Written, but unproved: try `--verify COMMAND --built FILE`. Then"
            if report.unproved
            else f"Done. Commit {these}, and"
        )
        _next(page, report, f"{done} run this in CI:")


def _facts(page: Page, report: Report) -> None:
    facts: dict[str, Sequence[str]] = {"build.py": report.build}
    if baseline := report.baseline:
        changes = [
            f"{count:,} {verb}"
            for verb in ("added", "pruned")
            if (count := getattr(baseline, verb))
        ]
        lines = counted(baseline.accepted, "line")
        moved = f" ({', '.join(changes)})" if changes else ""
        facts["Baseline"] = [f"{lines} in {baseline.file}{moved}."]
    for name, proof in report.proofs.items():
        facts[name.capitalize()] = [str(proof)]
    if report.mentions:
        facts["Mentions"] = [
            f"Check by hand, as they still say resourcemap: {listed(report.mentions, 20)}"
        ]
    facts["Note"] = report.notes
    for label, sentences in facts.items():
        for sentence in sentences:
            page.paragraph(sentence, label.ljust(_LABEL_WIDTH), colour=BOLD)


def _next(page: Page, report: Report, lead: str) -> None:
    if report.next_command:
        page.line(lead)
        page.line(f"  {report.next_command}", BOLD)
