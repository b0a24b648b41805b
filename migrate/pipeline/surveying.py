"""The first stage of every mode: find the repository's files and read them.

A file that cannot be read does not end the survey. Its problem goes into `Survey.findings`, so
that one run can name every problem. A problem in the baseline does end it, because the baseline
says how the other files are to be read.

This module reads the baseline, the schema and the build scripts. `survey_clusters` reads the YAML.
"""

from migrate import progress
from migrate.allow_list.script import AllowList, read_allow_list
from migrate.drift.baseline_file import BaselineFile, absent_baseline
from migrate.drift.baseline_opening import open_baseline
from migrate.drift.broken_decisions import find_broken_decisions
from migrate.drift.recorded import named_clusters, with_recorded
from migrate.findings import Finding, Place, Stop, attempt, attempt_each
from migrate.options import PROVING, Options
from migrate.pipeline.survey import Survey
from migrate.pipeline.survey_clusters import with_clusters
from migrate.repository.discovery import Found, discover
from migrate.repository.files import Repository
from migrate.repository.listing import Listing, list_checkout, matcher
from migrate.repository.other_maps import excluding, orphan_maps
from migrate.repository.schema import read_schema
from migrate.vocabulary import ALLOW_LIST


def survey_repository(repository: Repository, given: Options) -> Survey:
    checkout = list_checkout(repository.root)
    baseline, faults = attempt(open_baseline, repository, given, checkout)
    if not baseline:
        raise Stop(*faults, *_syntax_errors(repository, given, checkout))
    _require_sound_baseline(baseline, repository, given)
    return _read_files(repository, given, checkout, baseline)


def _syntax_errors(
    repository: Repository, given: Options, checkout: Listing | None
) -> list[Finding]:
    """The other files' syntax errors, which are reported together with a damaged baseline.

    Any other problem is left out, because an option in the baseline might have settled it.
    """
    survey, _faults = attempt(
        _read_files, repository, given, checkout, absent_baseline(given.baseline)
    )
    if not survey:
        return []
    return [finding for finding in survey.findings if finding.code == "syntax"]


def _read_files(
    repository: Repository, given: Options, checkout: Listing | None, baseline: BaselineFile
) -> Survey:
    chosen_cluster = repository.real(given.resources) if given.resources else None
    options = with_recorded(given, baseline.lines, chosen_cluster)
    found = _find_files(repository, options, checkout, baseline)

    schema, schema_faults = attempt(read_schema, repository, found, options)
    scripts, script_faults = _read_scripts(repository, found, options)
    findings = schema_faults + script_faults
    findings += map(_untracked_cluster_notice, found.backups)
    findings += orphan_maps(repository, options, found)

    survey = Survey(
        repository,
        given,
        options,
        baseline,
        found,
        schema,
        scripts,
        resources_files=[],
        clusters=[],
        unread_maps=[],
        findings=findings,
    )
    progress.step("reading the files")
    return with_clusters(survey)


def _require_sound_baseline(baseline: BaselineFile, repository: Repository, given: Options) -> None:
    if baseline.repairs and given.mode in PROVING:  # The other modes write the repairs.
        raise Stop(*(repair.finding for repair in baseline.repairs))
    broken = list(find_broken_decisions(baseline, repository, given))
    if broken:
        raise Stop(*broken)


def _find_files(
    repository: Repository, options: Options, checkout: Listing | None, baseline: BaselineFile
) -> Found:
    """Discover the files, and add each resources file for which the baseline has a decision.

    That keeps the decisions in force after a move to a new name, or to a folder not yet in git.
    """
    named = named_clusters(baseline.lines)
    found, faults = attempt(discover, repository, options, checkout, named)
    missed = {line.file for line in baseline.lines if line.is_decision} - {""}
    if found:
        missed -= {cluster.resources for cluster in found.clusters}
    for path in sorted(missed):
        if path.startswith("../") or matcher(options.exclude)(path):
            missed.remove(path)
    if missed:
        return discover(repository, options, checkout, dict.fromkeys(sorted(missed)) | named)
    if not found:
        raise Stop(*faults)
    return found


def _read_scripts(
    repository: Repository, found: Found, options: Options
) -> tuple[list[AllowList], list[Finding]]:
    """The scripts that define the allow-list, and the faults of those that cannot be read."""

    def read_script(path: str) -> AllowList | None:
        # Without its NULs, a UTF-16 script shows the name too, and is then refused as unreadable.
        if ALLOW_LIST.encode() in repository.read_bytes(path).replace(b"\0", b""):
            script = read_allow_list(repository.read(path))
            if script.defined:
                return script
        if options.build:
            message = f"--build names this file, but it does not define {ALLOW_LIST}"
            raise Stop.at("not-found", path, message, "Name the script that does with --build.")
        return None

    scripts, faults = attempt_each(read_script, found.scripts)
    return [script for script in scripts if script], faults


def _untracked_cluster_notice(path: str) -> Finding:
    message = "git does not track this file, so its cluster is taken for a backup and left alone"
    remedy = (
        "If it is a real cluster, add it to git. "
        f"If it is a backup, `{excluding(path)}` ends this notice."
    )
    return Finding("untracked-cluster", Place(path), message, remedy)
