"""The first stage of every mode: find the repository's files and read them.

A file that cannot be read does not end the survey. Its problem goes into `Survey.findings`, so
that one run can name every problem. A problem in the baseline does end it, because the baseline
says how the other files are to be read.
"""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from migrate import progress
from migrate.allow_list.script import AllowList, read_allow_list
from migrate.cluster.resources_file import ResourcesFile
from migrate.drift.baseline_file import BaselineFile, absent_baseline, open_baseline
from migrate.drift.broken_decisions import (
    baselines_passed_over,
    find_broken_decisions,
    resources_are_gone,
)
from migrate.drift.ratchet import Present, match
from migrate.drift.recorded import named_clusters, with_recorded
from migrate.findings import Finding, Place, Stop, attempt, attempt_each
from migrate.layout.resource_search import read_declarations
from migrate.options import PROVING, Options
from migrate.repository.discovery import ClusterPaths, Found, discover
from migrate.repository.files import Repository, says_map
from migrate.repository.listing import Listing, list_checkout, matcher
from migrate.repository.other_maps import OtherMap, excluding, maps_out_of_reach, orphan_maps
from migrate.repository.schema import Schema, live_fields, read_schema
from migrate.vocabulary import ALLOW_LIST
from migrate.yamltext.nodes import Document
from migrate.yamltext.parser import parse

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


class _ResourcesRead(NamedTuple):
    """The outcome of reading one cluster's resources file."""

    paths: ClusterPaths
    file: ResourcesFile | None  # None if it has faults, or if nothing in it matters to this run
    faults: list[Finding]

    @property
    def may_have_maps(self) -> bool:
        return bool(self.faults or (self.file and self.file.mapped))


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
    """What is worth telling beside a damaged baseline. Its options may settle any other problem."""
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
    return _with_clusters(survey)


def _require_sound_baseline(baseline: BaselineFile, repository: Repository, given: Options) -> None:
    if baseline.repairs and given.mode in PROVING:  # The other modes write the repairs.
        raise Stop(*(repair.finding for repair in baseline.repairs))
    broken = list(find_broken_decisions(baseline, repository, given))
    if broken:
        raise Stop(*broken)


def _find_files(
    repository: Repository, options: Options, checkout: Listing | None, baseline: BaselineFile
) -> Found:
    """Discover the files. One that has decisions is a cluster even where discovery passes it by.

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


def _with_clusters(survey: Survey) -> Survey:
    """The survey with each resources file read, and the hosts that this run needs."""
    every = [_read_resources(survey, paths) for paths in survey.found.clusters]
    in_scope = [each for each in every if each.paths.in_scope]
    resources_faults = [fault for each in in_scope for fault in each.faults]
    broken = _decisions_without_resource(survey.baseline, in_scope)
    broken += _excludes_left_behind(survey, in_scope)
    paths = [each.paths.resources for each in in_scope]
    broken += baselines_passed_over(survey.baseline, survey.repository, survey.given, paths)
    if broken:
        raise Stop(*broken, *survey.findings, *resources_faults)

    clusters, hosts_faults = _read_needed_hosts(survey, in_scope)

    findings = [*survey.findings, *resources_faults, *hosts_faults]
    if _has_names_to_check(survey.given):
        from migrate.pipeline import option_names  # Imported late: a bare --check has none.

        # A name can be called unknown only if every file that may have it was read.
        if not resources_faults:
            files = [each.file for each in every if each.file]
            findings += option_names.unknown_resources(survey.given, files)
        if not hosts_faults:
            findings += option_names.unknown_hosts(survey.given, clusters)
        findings += option_names.unused_hosts_file(survey.given, survey.found, survey.repository)
    return survey._replace(
        resources_files=[each.file for each in in_scope if each.file],
        clusters=clusters,
        unread_maps=_unread_maps(every),
        findings=findings,
    )


def _has_names_to_check(given: Options) -> bool:
    """Whether anything was typed, or a setting names a resource."""
    return bool(given.typed or given.skip or given.per_host)


def _read_resources(survey: Survey, paths: ClusterPaths) -> _ResourcesRead:
    file, faults = attempt(_parse_resources_if_needed, survey, paths)
    return _ResourcesRead(paths, file, faults)


def _parse_resources_if_needed(survey: Survey, paths: ClusterPaths) -> ResourcesFile | None:
    source = survey.repository.read(paths.resources)
    with_rules = survey.baseline.resources("rule", paths.resources)
    has_decisions = paths.in_scope and survey.baseline.decided_resources(paths.resources)
    if has_decisions or says_map(source.encode()) or _is_watched(survey, paths):
        return read_declarations(source, with_rules)

    # A file with no map may be a template that is not YAML at all, so its faults are ignored.
    # Only its resources' names could matter, and only to an option that names one.
    given = survey.given
    if given.skip or given.per_host or given.only:
        file, _faults = attempt(read_declarations, source, with_rules)
        return file
    return None


def _decisions_without_resource(
    baseline: BaselineFile, in_scope: list[_ResourcesRead]
) -> list[Finding]:
    findings = []
    for resources in in_scope:
        if not resources.file:
            continue
        path = resources.paths.resources
        missing = baseline.decided_resources(path) - resources.file.types.keys()
        if missing:
            # In an unusual layout, only the folded maps showed where the resources stand.
            searched, _faults = attempt(read_declarations, resources.file.document, missing)
            if searched:
                missing -= searched.types.keys()
        findings += resources_are_gone(baseline, path, missing)
    return findings


def _excludes_left_behind(survey: Survey, in_scope: list[_ResourcesRead]) -> list[Finding]:
    """A finding for each recorded --exclude whose cluster may have moved out of its reach."""
    baseline = survey.baseline
    mapped = [each.paths.resources for each in in_scope if each.may_have_maps]
    unknown = [path for path in mapped if not baseline.lines_of(path)]
    has_excludes = any(line.option == "exclude" for line in baseline.lines)
    if not (unknown and has_excludes and len(survey.found.clusters) > 1):
        return []
    from migrate.drift.moves import excludes_left_behind

    return excludes_left_behind(baseline, unknown, survey.repository, survey.found.listing)


def _is_watched(survey: Survey, paths: ClusterPaths) -> bool:
    """Whether this run needs the cluster's hosts even if the cluster has no map."""
    if not paths.in_scope:
        return False
    if survey.baseline.rules(paths.resources):
        return True
    if not paths.hosts:
        return False
    options = survey.options_for(paths.resources)
    verifies_values = options.verify and survey.found.schemas
    names_hosts = survey.given.client or survey.given.server
    return bool(verifies_values or options.snapshot or names_hosts)


def _read_needed_hosts(
    survey: Survey, in_scope: list[_ResourcesRead]
) -> tuple[list["Cluster"], list[Finding]]:
    """The clusters whose hosts this run needs, and the faults of those that cannot be read."""
    needed = [each for each in in_scope if _needs_hosts(survey, each)]
    outcomes, faults = attempt_each(partial(_read_hosts, survey), needed)
    clusters = [cluster for cluster in outcomes if cluster]
    if len(clusters) > 1:
        from migrate.pipeline.cluster_reading import note_namesakes

        note_namesakes(clusters)
    return clusters, faults


def _needs_hosts(survey: Survey, resources: _ResourcesRead) -> bool:
    if _is_watched(survey, resources.paths):
        return True
    if resources.file and survey.options.mode == "check":
        # A check has nothing to ask about the maps that the baseline covers.
        maps = resources.file.mapped.values()
        return not all(match(each, survey.baseline.lines).is_settled for each in maps)
    return resources.may_have_maps


def _read_hosts(survey: Survey, resources: _ResourcesRead) -> "Cluster | None":
    file = resources.file
    options = survey.options_for(resources.paths.resources)
    try:
        if not resources.paths.hosts and survey.baseline.lines_of(resources.paths.resources):
            raise hosts_file_is_gone(survey, resources.paths)
        # Parse hosts.yaml even if resources.yaml had faults, so that one run shows both files'.
        hosts = parse(survey.repository.read(resources.paths.hosts_file()))
        return cluster_of(survey, file, hosts, options) if file else None
    except Stop as stop:
        raise Stop(*stop.findings, *_map_faults(file, options)) from None


def hosts_file_is_gone(survey: Survey, paths: ClusterPaths) -> Stop:
    """The stop for a cluster that had a hosts file when the baseline or snapshot was written."""
    naming = survey.options.command("update-baseline", resources=paths.resources, hosts="PATH")
    message = "this cluster's hosts.yaml is gone"
    remedy = f"If it was renamed, record its new path with `{naming}`. Otherwise restore it."
    return Stop.at("not-found", paths.resources, message, remedy)


def _map_faults(file: ResourcesFile | None, options: Options) -> list[Finding]:
    """The faults in the maps that are not skipped, which planning would have reported."""
    faults: list[Finding] = []
    if file:
        for resource in file.mapped.values():
            if resource.name not in options.skip:
                faults += resource.faults
    return faults


def cluster_of(survey: Survey, file: ResourcesFile, hosts: Document, options: Options) -> "Cluster":
    """The cluster that these two parsed files describe."""
    # Imported late: most checks read no hosts.
    from migrate.layout.clues import Clues
    from migrate.pipeline.cluster_reading import read_cluster

    tolerated = None
    if survey.scripts:
        tolerated = set().union(*(script.tolerated for script in survey.scripts))
    schema_fields = survey.schema.fields if survey.schema else []
    clues = Clues(hosts, file, options.ignore_key, schema_fields, tolerated)
    return read_cluster(clues, options, survey.baseline.resources("rule", file.document.path))


def _unread_maps(every: list[_ResourcesRead]) -> list[OtherMap]:
    unread = []
    for resources in every:
        if resources.may_have_maps:
            if not resources.paths.in_scope:
                unread.append(OtherMap(resources.paths.resources, "migrate it too"))
        elif resources.file:
            unread += template_maps(resources.file)
    return unread


def template_maps(file: ResourcesFile) -> list[OtherMap]:
    """The maps that stand in a YAML template, and so belong to no one resource."""
    places = map(file.document.place, file.template_maps)
    return [OtherMap(f"the template at {at.path}:{at.line}", "remove its map") for at in places]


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
    read = {paths.resources for paths in survey.found.clusters if paths.in_scope}
    with_lines = {line.file for line in survey.baseline.lines if line.file}
    wire_fields = live_fields(survey.schema).keys() if survey.schema else None
    return Present(wire_fields, with_lines - read - survey.baseline.gone_files)
