"""Decisions in the baseline that can no longer be applied, each as a `broken-rule` finding.

Pruning such a line would switch a guard off in silence: with its `skip` line gone, a renamed
resource would be folded. So every mode stops until someone corrects or deletes the line.
"""

import posixpath
from collections.abc import Iterable, Iterator

from migrate.drift.baseline import Accepted
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.map_drift import accepted_line
from migrate.drift.recorded import takes_one_value
from migrate.findings import Finding, Place
from migrate.grouping import grouped
from migrate.options import DEFAULT_BASELINE, Options
from migrate.repository.files import Repository
from migrate.repository.other_maps import excluding
from migrate.wording import shown

# The options that name a file to read. A snapshot that is gone is `changed-values` instead.
_INPUT_FILE_OPTIONS = ("hosts", "build", "schema")


def find_broken_decisions(
    baseline: BaselineFile, repository: Repository, given: Options
) -> Iterator[Finding]:
    """The broken decisions that can be found without reading any cluster's files.

    A recorded option is not checked if `given` has a value that replaces it.
    """
    for file in sorted(baseline.gone_files):
        lines = baseline.lines_of(file)
        if any(line.is_decision for line in lines):
            yield _file_is_gone(baseline, file, lines)

    in_use = []  # the lines of the options that take one value
    for line in baseline.lines:
        if not line.option or line.file in baseline.gone_files:
            continue
        if takes_one_value(line) and not getattr(given, line.option_field):
            in_use.append(line)
    for lines in grouped(((line.file, line.option), line) for line in in_use).values():
        if len(lines) > 1:
            yield _option_has_two_values(baseline, lines)
        elif _names_missing_input(lines[0], repository):
            yield _input_is_gone(baseline, lines[0], given)


def resources_are_gone(baseline: BaselineFile, file: str, names: Iterable[str]) -> list[Finding]:
    findings = []
    for name in sorted(names):
        lines = [line for line in baseline.lines_of(file) if line.subject == name]
        message = (
            f"the baseline has a decision about {shown(name)}, but {file} has no such resource"
        )
        remedy = (
            "If the resource was renamed, write its new name in the lines listed above. "
            "If it is in another file now, write that file's path there. "
            "If it is gone for good, delete them."
        )
        findings.append(_finding(baseline, lines, message, remedy)._replace(resource=name))
    return findings


def baselines_passed_over(
    baseline: BaselineFile, repository: Repository, given: Options, clusters: Iterable[str]
) -> list[Finding]:
    """A finding for each subfolder whose own baseline covers a cluster that this one does not.

    After `git mv` of a whole project into `site/`, a run at the top would not see its skips.
    """
    if given.baseline != DEFAULT_BASELINE:
        return []
    findings = []
    for cluster in clusters:
        if baseline.lines_of(cluster):
            continue
        path = _nearest_baseline(cluster, repository)
        if path and repository.real(path) != baseline.source.path:
            findings.append(_baseline_is_not_read(path, cluster))
    return findings


def _nearest_baseline(cluster: str, repository: Repository) -> str | None:
    """The baseline in the cluster's folder, or in one between that folder and REPO."""
    folder = posixpath.dirname(cluster)
    while folder.strip("./"):
        path = posixpath.join(folder, DEFAULT_BASELINE)
        if repository.exists(path):
            return path
        folder = posixpath.dirname(folder)
    return None


def _baseline_is_not_read(path: str, cluster: str) -> Finding:
    folder = posixpath.dirname(path)
    message = f"this baseline covers {cluster}, but only a run in {folder} reads it"
    remedy = (
        f"Run the command in {folder}, in CI too. To cover other clusters from here, "
        f"leave this one out with `{excluding(cluster)}`."
    )
    return Finding("broken-rule", Place(path), message, remedy)


def _file_is_gone(baseline: BaselineFile, file: str, lines: list[Accepted]) -> Finding:
    message = f"the baseline has decisions about {file}, which is gone"
    remedy = (
        "If the file has moved, write its new path in the lines listed above. "
        "If its cluster is gone for good, delete them."
    )
    return _finding(baseline, lines, message, remedy)


def _option_has_two_values(baseline: BaselineFile, lines: list[Accepted]) -> Finding:
    message = f"--{lines[0].option} takes one value, but the baseline records {len(lines)}"
    return _finding(baseline, lines, message, "Keep the line that is right, and delete the others.")


def _names_missing_input(line: Accepted, repository: Repository) -> bool:
    if line.option not in _INPUT_FILE_OPTIONS:
        return False
    # Another cluster's files do not matter to a run that cannot reach that cluster.
    if line.file.startswith("../") or not repository.exists(line.file):
        return False
    return not repository.exists(str(line.value))


def _input_is_gone(baseline: BaselineFile, line: Accepted, given: Options) -> Finding:
    added = {"resources": line.file} if line.file else {}
    command = given.command("update-baseline", **added, **{line.option: "PATH"})
    message = (
        f"the baseline records --{line.option} {shown(str(line.value))}, but that file is gone"
    )
    remedy = (
        f"If the file has moved, record its new path with `{command}`. "
        f"If --{line.option} is no longer needed, delete this line."
    )
    return _finding(baseline, [line], message, remedy)


def _finding(baseline: BaselineFile, lines: list[Accepted], message: str, remedy: str) -> Finding:
    """A finding at the first of these lines, which lists them all."""
    places = baseline.places(lines)
    details = []
    for line in sorted(lines, key=places.__getitem__):
        details.append(f"line {places[line].line}: {accepted_line(line)}")
    return Finding("broken-rule", min(places.values()), message, remedy, details=tuple(details))
