"""What a report says to people, and in which order. It ends with what matters most."""

from collections.abc import Iterator

from migrate.findings import FAILURE, FATAL, Finding
from migrate.options import MIGRATING, Options
from migrate.reports.blocks import Command, Fact, Heading, Problems, Section, Sentence
from migrate.reports.report import Report
from migrate.wording import counted, listed, shown

_MOST_PER_RESOURCE = 10
_MOST_PER_CODE = 50


def outline(report: Report, options: Options) -> list[Section]:
    if options.mode == "check":
        sections = [*_problems(report), _proofs(report) + _check_verdict(report)]
    elif report.exit_code:
        sections = _failure(report)
    elif options.mode in MIGRATING:
        sections = _migration(report, options)
    else:
        sections = [_facts(report), _next(report, "Next:")]
    return [section for section in sections if section]


def _problems(report: Report) -> Iterator[Section]:
    """The findings. Those with one remedy stand together, so that it is said once."""
    groups: dict[tuple[str, str | None, str], list[Finding]] = {}
    for finding in report.sorted_findings():
        groups.setdefault((finding.code, finding.resource, finding.remedy), []).append(finding)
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


def _failure(report: Report) -> list[Section]:
    sections: list[Section] = []
    if report.exit_code == FAILURE and report.clusters and not report.proofs:
        from migrate.reports import tables

        for cluster in report.clusters:
            sections += [tables.staying(cluster), tables.going_live(cluster, is_blocked=True)]
    if report.written:
        written = listed([change.before.path for change in report.written])
        ending = f"Stopped after writing {written}. Nothing is lost: run again to finish."
    elif report.restored:
        ending = (
            "The migration's files are restored. Whatever the --verify command itself wrote is not."
        )
    else:
        verdict = "Blocked by" if report.exit_code == FAILURE else "Could not run:"
        ending = f"{verdict} {_how_many(report)}. Nothing was written."
    return [*sections, *_problems(report), [Heading(ending)]]


def _migration(report: Report, options: Options) -> list[Section]:
    from migrate.reports import tables

    files = counted(len(report.changes), "file")
    if not report.changes:
        ending = _next(report, "Nothing to do. To keep it so, run this in CI:")
    elif options.mode == "dry-run":
        ending = _next(
            report, f"Dry run: {files} would change, and nothing was written. To migrate:"
        )
    elif report.unproved:
        text = (
            f"Written, but unproved: only an option or a comment says how {listed(report.unproved)}"
            " holds values. Before you commit, prove that the builder sends them:"
        )
        ending = [Sentence(text), Command(options.command("check", verify="COMMAND", built="FILE"))]
    else:
        these = "it" if len(report.changes) == 1 else "these"
        ending = _next(report, f"Done. Commit {these}, and run this in CI:")
    return [
        *map(tables.staying, report.clusters),
        *_problems(report),
        _facts(report),
        *map(tables.effects, report.messages),
        *(tables.going_live(cluster, is_blocked=False) for cluster in report.clusters),
        tables.count(list(report.clusters)) + _proofs(report),
        ending,
    ]


def _facts(report: Report) -> Section:
    facts: Section = [Fact("build.py", line) for line in report.build]
    if baseline := report.baseline:
        counts = {"added": baseline.added, "pruned": baseline.pruned}
        moved = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count)
        text = f"{counted(baseline.accepted, 'line')} in {baseline.file}"
        facts.append(Fact("Baseline", f"{text} ({moved})." if moved else f"{text}."))
    if report.mentions:
        text = f"Check by hand, as they still say resourcemap: {listed(report.mentions, 20)}"
        facts.append(Fact("Mentions", text))
    facts += [Fact("Note", note) for note in report.notes]
    if report.written:
        facts.append(Fact("Wrote", listed([change.before.path for change in report.written], 12)))
    return facts


def _proofs(report: Report) -> Section:
    return [Fact(name.capitalize(), str(proof)) for name, proof in report.proofs.items()]


def _next(report: Report, lead: str) -> Section:
    return [Sentence(lead), Command(report.next_command)] if report.next_command else []
