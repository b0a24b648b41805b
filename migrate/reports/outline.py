"""What each mode's report says to people, and in which order."""

from migrate.findings import FAILURE, FATAL
from migrate.options import MIGRATING, Options
from migrate.reports import passages
from migrate.reports.blocks import Heading, Outline, Passage, Sentence, Verbatim
from migrate.reports.report import Report
from migrate.wording import counted, listed

_FATAL_WITH_A_PLAN = ("no-style", "unwritable", "computed-allow-list")


def outline(report: Report, options: Options) -> Outline:
    if options.mode == "check":
        findings = passages.notices(report) + passages.errors(report)
        return Outline([], findings, [_check_verdict(report)])
    if report.exit_code:
        return _failure(report)
    if options.mode not in MIGRATING:
        return _baseline_update(report, options)
    # Imported late: --check runs on every commit, and shows no tables.
    from migrate.reports.migration_outline import migration_outline

    return migration_outline(report, options)


def _check_verdict(report: Report) -> Passage:
    passage = passages.proofs(report)
    if report.exit_code == FATAL:
        passage.append(Heading(f"Could not check: {_problem_count(report)}."))
    elif report.exit_code:
        passage.append(Heading(f"Drift: {_problem_count(report)}."))
        passage += map(Sentence, report.notes)
    else:
        verdict = "No drift."
        if report.baseline and report.baseline.accepted:
            verdict = f"No drift ({counted(report.baseline.accepted, 'line')} in the baseline)."
        passage.append(Sentence(" ".join([verdict, *report.notes])))
    return passage


def _failure(report: Report) -> Outline:
    """The errors come after the notices, and the open choices after both, to share the next run."""
    background = passages.notices(report)
    ending: list[Passage] = [passages.tests_to_update(report), [Heading(_failure_verdict(report))]]
    if report.clusters and _can_settle_choices_too(report):
        from migrate.reports.migration_outline import blocked_plan, code_to_update, open_choices

        ending = [code_to_update(report), open_choices(report), *ending]
        background += blocked_plan(report)
    return Outline(background, passages.errors(report), ending)


def _can_settle_choices_too(report: Report) -> bool:
    """False if files are unread or half written, or other options would void an approval code."""
    if report.written:
        return False
    for finding in report.findings:
        if finding.level == FATAL and finding.code not in _FATAL_WITH_A_PLAN:
            return False
    return not any(message.unexplained for message in report.messages)


def _failure_verdict(report: Report) -> str:
    if report.written:
        written = listed(report.written_paths)
        return f"Stopped after writing {written}. Nothing is lost: run again to finish."
    if report.restored:
        return (
            "The files and the old message are restored. "
            "Anything else that the command wrote is still there."
        )
    outcome = "Nothing was written."
    if any(finding.code == "verify-failed" for finding in report.findings):
        outcome = "Nothing was migrated."  # the build may have written files of its own
    if report.exit_code == FAILURE:
        return f"Blocked by {_problem_count(report)}. {outcome}"
    return f"Could not run: {_problem_count(report)}. {outcome}"


def _problem_count(report: Report) -> str:
    problems = [finding for finding in report.sorted_findings() if finding.level]
    return counted(len(problems), "problem")


def _baseline_update(report: Report, options: Options) -> Outline:
    headline = passages.notices(report) + passages.errors(report)
    if report.accepted:
        headline.append([Heading("Changed in the baseline"), Verbatim(list(report.accepted))])
    for diff in report.diffs:
        headline.append([Heading("Accepted into the snapshot"), Verbatim(diff.split("\n"))])
    headline.append(passages.bookkeeping(report) + passages.files_written(report))
    return Outline([], headline, [passages.ci_advice(report, options)])
