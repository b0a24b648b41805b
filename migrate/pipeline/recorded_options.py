"""Recording the typed options in the baseline, each for the clusters that it applied to."""

import posixpath
from collections.abc import Iterator

from migrate.drift.baseline import Accepted, Baseline
from migrate.drift.recorded import option_line, takes_one_value, with_decisions
from migrate.pipeline.survey import Survey
from migrate.repository.discovery import ClusterPaths, role_of

# These get one line for the whole repository, unless the run covers only some of its clusters.
_FOR_EVERY_CLUSTER = {"build", "schema", "snapshot", "exclude", "schema_include", "wire_field"}
# Each site of a checkout may have its own of these, so a subfolder's run speaks for its own alone.
_FOR_EACH_SITE = {"snapshot", "wire_field"}


def with_typed_options(survey: Survey, lines: Baseline) -> Baseline:
    """The lines, with a line for each typed option. A typed value replaces the recorded one."""
    typed: list[Accepted] = []
    for name, value in survey.given.told:
        typed += _lines_for(survey, name, value)

    lines = with_decisions(lines, typed)
    for line in typed:
        if not line.file and takes_one_value(line):
            lines -= _lines_that_would_override(survey, line, lines)
        elif line.option == "hosts" and _is_usual_hosts_file(survey, line):
            del lines[line]  # It has replaced the recorded one, and is found without a line.
    return lines


def _lines_for(survey: Survey, name: str, value: str) -> Iterator[Accepted]:
    for_every_cluster = option_line("", name, value)
    if _is_for_every_cluster(survey, for_every_cluster):
        yield for_every_cluster
        return
    for paths in survey.found.clusters:
        if paths.in_scope and _applies_to(survey, paths, name, value):
            yield option_line(paths.resources, name, value)


def _is_for_every_cluster(survey: Survey, line: Accepted) -> bool:
    if line.option == "exclude":
        return True
    if survey.found.is_narrowed:
        return False
    if survey.baseline.prefix and line.option_field in _FOR_EACH_SITE:
        return line in survey.baseline.lines
    return line.option_field in _FOR_EVERY_CLUSTER


def _applies_to(survey: Survey, paths: ClusterPaths, name: str, value: str) -> bool:
    if name == "resources":
        return paths.is_named
    if name == "hosts":
        return paths.hosts == (survey.repository.real(value),)
    clusters = [each for each in survey.clusters if each.path == paths.resources]
    if name == "client":
        return any(each.inventory.index.hosts_in(value) for each in clusters)
    if name == "per_host":
        return any(value in each.resources.types for each in clusters)
    return True


def _lines_that_would_override(survey: Survey, typed: Accepted, lines: Baseline) -> Baseline:
    """The clusters' own lines for an option that was just typed for all of them."""
    covered = {paths.resources for paths in survey.found.clusters}
    same_option = [line for line in lines.elements() if line.option == typed.option]
    return Baseline(line for line in same_option if line.file in covered)


def _is_usual_hosts_file(survey: Survey, line: Accepted) -> bool:
    """Whether a `hosts` line names the one hosts.yaml beside its resources file."""
    folder = posixpath.dirname(line.file)
    in_folder = [path for path in survey.found.listing.files if posixpath.dirname(path) == folder]
    return [path for path in in_folder if role_of(path) == "hosts"] == [line.value]
