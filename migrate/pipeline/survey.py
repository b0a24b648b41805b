"""The repository as it was read, which every later stage starts from. `surveying` makes it."""

from typing import TYPE_CHECKING, NamedTuple

from migrate.allow_list.script import AllowList
from migrate.cluster.resources_file import ResourcesFile
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.ratchet import Present
from migrate.drift.recorded import with_recorded
from migrate.findings import Finding
from migrate.options import Options
from migrate.repository.discovery import Found
from migrate.repository.files import Repository
from migrate.repository.other_maps import OtherMap, maps_out_of_reach
from migrate.repository.schema import Schema, live_fields

if TYPE_CHECKING:  # A check that finds nothing new never imports the code that reads hosts.
    from migrate.pipeline.cluster_reading import Cluster


class Survey(NamedTuple):
    """The repository as it was read. Whatever could not be read is left out."""

    repository: Repository
    given: Options  # from the command line and pyproject.toml
    options: Options  # `given`, plus the options that the baseline records for every cluster
    baseline: BaselineFile
    found: Found  # the paths of the files that matter
    schema: Schema | None
    scripts: list[AllowList]  # the build scripts that define the allow-list
    resources_files: list[ResourcesFile]  # those in scope that had to be parsed
    clusters: list["Cluster"]  # those whose hosts had to be read too
    unread_maps: list[OtherMap]  # maps in clusters that are out of scope, or only in templates
    findings: list[Finding]

    @property
    def reads_messages(self) -> bool:
        """Whether this run decodes the messages that the --verify command writes."""
        if not (self.options.verify and self.schema):
            return False
        return bool(self.options.built) or not self.options.no_wire

    def options_for(self, resources_path: str) -> Options:
        """The `given` options, plus those that the baseline records for one cluster."""
        options = with_recorded(self.given, self.baseline.lines, resources_path)
        skipped = self.baseline.resources("skip", resources_path)
        return options._replace(skip=(*options.skip, *skipped))

    def snapshot_paths(self) -> list[str]:
        """The snapshots of the clusters in scope, which usually share one or have none."""
        paths = set()
        for cluster in self.found.clusters:
            snapshot = self.options_for(cluster.resources).snapshot
            if cluster.in_scope and snapshot:
                paths.add(snapshot)
        return sorted(paths)


def other_maps(survey: Survey) -> list[OtherMap]:
    """The maps that this run does not migrate, for which the allow-list must keep the key."""
    maps = list(survey.unread_maps)
    # The search reads every file, so it runs only if an allow-list has the key.
    if any(script.offsets for script in survey.scripts):
        for other in maps_out_of_reach(survey.repository, survey.options, survey.found):
            if other.place != survey.baseline.source.path:
                maps.append(other)
    return maps


def present_in(survey: Survey) -> Present:
    """What this run saw, so that baseline lines about anything else are not taken for stale."""
    read = {paths.resources for paths in survey.found.clusters if paths.in_scope}
    with_lines = {line.file for line in survey.baseline.lines if line.file}
    wire_fields = live_fields(survey.schema).keys() if survey.schema else None
    return Present(wire_fields, with_lines - read - survey.baseline.gone_files)
