"""What a report says to people, and in which order."""

from collections.abc import Iterator

from migrate.findings import FAILURE, FATAL
from migrate.grouping import grouped
from migrate.options import MIGRATING, Options
from migrate.reports import tables
from migrate.reports.blocks import Heading, Outline, Problems, Section, Sentence, Verbatim
from migrate.reports.report import Report
from migrate.wording import counted, listed, shown

_MOST_PER_RESOURCE = 10
_MOST_PER_CODE = 50


def outline(report: Report, options: Options) -> Outline:
    if options.mode == "check":
        parts = Outline([], list(_problems(report)), [_proofs(report) + _check_verdict(report)])
    elif report.exit_code:
        parts = _failure(report)
    elif options.mode in MIGRATING:
        parts = _migration(report, options)
    else:
        sections = [*_problems(report), *_accepted(report), _facts(report)]
        parts = Outline([], sections, [_ci(report, "")])
    return Outline(*([section for section in part if section] for part in parts))


def _problems(report: Report) -> Iterator[Section]:
    """The findings. Those with one remedy stand together, so that it is said once."""
    groups = grouped(((f.code, f.resource, f.remedy), f) for f in report.sorted_findings())
    for (_, resource, _), group in groups.items():
        most = _MOST_PER_RESOURCE if resource else _MOST_PER_CODE
        about = f" for {shown(resource)}" if resource else ""
        more = f"... and {len(group) - most:,} more{about}; --format json lists them all."
        yield [Problems(group[:most], more if len(group) > most else "")]


def _how_many(report: Report) -> str:
    return counted(sum(1 for finding in set(report.findings) if finding.level), "problem")


def _check_verdict(report: Report) -> Section:
    if report.exit_code:
        verdict = "Could not check" if report.exit_code == FATAL else "Drift"
        return [Heading(f"{verdict}: {_how_many(report)}.")]
    accepted = report.baseline.accepted if report.baseline else 0
    lines = f" ({counted(accepted, 'line')} in the baseline)" if accepted else ""
    return [Sentence(" ".join([f"No drift{lines}.", *report.notes]))]


def _failure(report: Report) -> Outline:
    sections: list[Section] = []
    if report.exit_code == FAILURE and report.clusters and not report.proofs:
        for cluster in report.clusters:
            sections += [tables.staying(cluster), tables.going_live(cluster, is_blocked=True)]
    if report.written:
        written = listed([change.before.path for change in report.written])
        ending = f"Stopped after writing {written}. Nothing is lost: run again to finish."
    elif report.restored:
        ending = "The files and the old message are restored. What else the command wrote is not."
    else:
        verdict = "Blocked by" if report.exit_code == FAILURE else "Could not run:"
        has_built = any(finding.code == "verify-failed" for finding in report.findings)
        outcome = "Nothing was migrated." if has_built else "Nothing was written."
        ending = f"{verdict} {_how_many(report)}. {outcome}"
    return Outline(sections, list(_problems(report)), [[Heading(ending)]])


def _migration(report: Report, options: Options) -> Outline:
    ending: Section = []
    if not report.changes:
        ending = _ci(report, "Nothing to do.")
    elif options.mode == "dry-run":
        files = counted(len(report.changes), "file")
        lead = f"Dry run: {files} would change, and nothing was written. To migrate:"
        ending = [Sentence(lead), Verbatim([report.next_command or ""], "sh")]
    elif report.unproved:
        proving = options.bare_check().command("check", verify="COMMAND")
        text = (
            f"Written, but unproved: only an option or a comment says how {listed(report.unproved)}"
            f" holds values. Before you commit, prove that the builder sends them: `{proving}`."
        )
        ending = _ci(report, text)
    else:
        ending = _ci(report, f"Done. Commit {'it' if len(report.changes) == 1 else 'these'}.")
    staying = list(map(tables.staying, report.clusters))
    facts = _facts(report) + tables.mentions(report.mentions)
    # The facts of a single cluster follow it closely, so that a small report fits a screen.
    background = [staying[0] + facts] if len(staying) == 1 else [*staying, facts]
    live = [tables.going_live(cluster, is_blocked=False) for cluster in report.clusters]
    headline = [*live, *map(tables.effects, report.messages)]
    verdict = [_proofs(report), _undoing(report), ending]
    return Outline([*_problems(report), *background], headline, verdict)


def _undoing(report: Report) -> Section:
    if not report.uncommitted:
        return []
    had = "had" if report.written else "has" if len(report.uncommitted) == 1 else "have"
    files = listed(report.uncommitted)
    text = f"{files} {had} uncommitted changes, which `git restore` would lose."
    if not report.undo_command:
        return [Sentence(text)]
    return [Sentence(f"{text} To undo just this run:"), Verbatim([report.undo_command], "sh")]


def _ci(report: Report, lead: str) -> Section:
    if not report.next_command:
        return [Sentence(lead)]
    advice = "Run this in CI:"
    if report.check_fails_on:
        advice = f"CI will fail on {listed(report.check_fails_on)} until you settle this:"
    return [Sentence(f"{lead} {advice}".strip()), Verbatim([report.next_command], "sh")]


def _accepted(report: Report) -> Iterator[Section]:
    if report.accepted:
        yield [Heading("Changed in the baseline"), Verbatim(list(report.accepted))]
    for diff in report.diffs:
        yield [Heading("Accepted into the snapshot"), Verbatim(diff.split("\n"))]


def _facts(report: Report) -> Section:
    facts: Section = [Sentence(line, "build.py") for line in report.build]
    if (baseline := report.baseline) and (baseline.accepted or baseline.pruned):
        counts = {"added": baseline.added, "pruned": baseline.pruned}
        moved = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count)
        text = f"{counted(baseline.accepted, 'line')} in {baseline.file}"
        facts.append(Sentence(f"{text} ({moved})." if moved else f"{text}.", "Baseline"))
    facts += [Sentence(note, "Note") for note in report.notes]
    if report.written:
        facts.append(
            Sentence(listed([change.before.path for change in report.written], 12), "Wrote")
        )
    return facts


def _proofs(report: Report) -> Section:
    return [Sentence(str(proof), name.capitalize()) for name, proof in report.proofs.items()]
