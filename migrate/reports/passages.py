"""The passages that the reports of several modes have."""

from migrate.findings import Finding, Place
from migrate.grouping import grouped
from migrate.options import Options
from migrate.reports.blocks import Command, Passage, Problems, Sentence
from migrate.reports.report import BaselineSummary, Report
from migrate.wording import counted, listed, shown

_MOST_PER_RESOURCE = 10
_MOST_PER_CODE = 50
_MOST_FILES = 12


def errors(report: Report) -> list[Passage]:
    return _by_remedy([each for each in _with_details_once(report) if each.level])


def notices(report: Report) -> list[Passage]:
    return _by_remedy([each for each in report.sorted_findings() if not each.level])


def _by_remedy(all_findings: list[Finding]) -> list[Passage]:
    """Findings with one remedy stand together, and a long run of them is cut."""
    groups = grouped(((each.code, each.resource, each.remedy), each) for each in all_findings)
    passages: list[Passage] = []
    for findings in groups.values():
        most, about = _MOST_PER_CODE, ""
        if resource := findings[0].resource:
            most, about = _MOST_PER_RESOURCE, f" for {shown(resource)}"
        left_out = ""
        if len(findings) > most:
            left_out = (
                f"... and {len(findings) - most:,} more{about}; --format json lists them all."
            )
        passages.append([Problems(findings[:most], left_out)])
    return passages


def _with_details_once(report: Report) -> list[Finding]:
    """The findings. Several maps often raise one question, and its table is shown only once."""
    findings = []
    first_places: dict[tuple[str, ...], Place | None] = {}
    for finding in report.sorted_findings():
        if finding.code == "unconfirmed" and finding.details:
            first_place = first_places.setdefault(finding.details, finding.place)
            if first_place != finding.place:
                finding = finding._replace(details=(f"They are listed for {first_place}.",))
        findings.append(finding)
    return findings


def proofs(report: Report) -> Passage:
    return [
        Sentence(str(proof), name.capitalize())
        for name, proof in report.proofs.items()
        if proof.had_something_to_prove
    ]


def tests_to_update(report: Report) -> Passage:
    if not report.tests_to_update:
        return []
    places = listed(report.tests_to_update, _MOST_FILES)
    text = f"Update these tests, because the edited build.py does not allow their maps: {places}."
    return [Sentence(text, "Tests")]


def bookkeeping(report: Report) -> Passage:
    """What the run does to the baseline, and its notes."""
    passage: Passage = []
    baseline = report.baseline
    if baseline and (baseline.accepted or baseline.pruned):
        passage.append(Sentence(_baseline_in_words(baseline), "Baseline"))
    if report.recorded:
        text = f"Later runs use these without being told: {', '.join(report.recorded)}."
        passage.append(Sentence(text, "Recorded"))
    passage += [Sentence(note, "Note") for note in report.notes]
    return passage


def _baseline_in_words(baseline: BaselineSummary) -> str:
    text = f"{counted(baseline.accepted, 'line')} in {baseline.file}"
    changes = []
    if baseline.added:
        changes.append(f"{baseline.added:,} added")
    if baseline.pruned:
        changes.append(f"{baseline.pruned:,} removed")
    if changes:
        text += f" ({', '.join(changes)})"
    return f"{text}."


def files_written(report: Report) -> Passage:
    """In a checkout, the files are named by the command that stages them."""
    if not report.written:
        return []
    if not report.add_command:
        return [Sentence(listed(report.written_paths, _MOST_FILES), "Wrote")]
    text = f"Wrote {counted(len(report.written), 'file')}."
    if report.ignored:
        text += f" git ignores {listed(report.ignored)}, which CI needs, so this command has -f."
    passage: Passage = [Sentence(f"{text} To stage the change, run:"), Command(report.add_command)]
    if report.also_modified:
        files = listed(report.also_modified, _MOST_FILES)
        text = f"--verify passed with changes in {files} too. Add those that belong with it."
        passage.append(Sentence(text))
    return passage


def ci_advice(report: Report, options: Options, lead: str = "") -> Passage:
    """The check that CI should run, with a warning if it is known to fail."""
    advice = f"{lead}. Run this in CI:" if lead else "Run this in CI:"
    if report.check_failures:
        failing = f"`--check` fails, because {why_check_fails(report)}. For details, run:"
        advice = f"{lead}, but {failing}" if lead else failing
    return [Sentence(advice), Command(options.bare_check().command("check"))]


def why_check_fails(report: Report) -> str:
    first, *others = dict.fromkeys(failure.reason for failure in report.check_failures)
    if others:
        return f"{first}, and for {counted(len(others), 'more reason')}"
    return first
