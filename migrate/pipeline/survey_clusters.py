"""The second half of the survey: read each cluster's resources.yaml, and its hosts.yaml if needed.

Parsing hosts.yaml is the slow part of a run. So a --check skips it for a cluster whose maps the
baseline covers, unless a rule, a snapshot or an option needs the hosts.
"""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from migrate.cluster.encryption import refuse_if_signed
from migrate.cluster.resources_file import ResourcesFile
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.broken_decisions import baselines_passed_over, resources_are_gone
from migrate.drift.ratchet import match
from migrate.findings import Finding, Stop, attempt, attempt_each
from migrate.layout.resource_search import read_declarations
from migrate.options import Options
from migrate.pipeline.survey import Survey
from migrate.repository.discovery import ClusterPaths
from migrate.repository.files import says_map
from migrate.repository.other_maps import OtherMap
from migrate.yamltext.nodes import Document
from migrate.yamltext.parser import parse

if TYPE_CHECKING:
    # A check that finds nothing new never imports the code that reads hosts.
    from migrate.pipeline.cluster_reading import Cluster


class _ResourcesRead(NamedTuple):
    """The outcome of reading one cluster's resources file."""

    paths: ClusterPaths
    file: ResourcesFile | None  # None if it has faults, or if nothing in it matters to this run
    faults: list[Finding]

    @property
    def may_have_maps(self) -> bool:
        return bool(self.faults or (self.file and self.file.mapped))


def with_clusters(survey: Survey) -> Survey:
    """The survey with each resources file read, and the hosts that this run needs."""
    all_read = [_read_resources(survey, paths) for paths in survey.found.clusters]
    in_scope = [each for each in all_read if each.paths.in_scope]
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
            files = [each.file for each in all_read if each.file]
            findings += option_names.unknown_resources(survey.given, files)
        if not hosts_faults:
            findings += option_names.unknown_hosts(survey.given, clusters)
        findings += option_names.unused_hosts_file(survey.given, survey.found, survey.repository)
    return survey._replace(
        resources_files=[each.file for each in in_scope if each.file],
        clusters=clusters,
        unread_maps=_unread_maps(all_read),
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
    if has_decisions or says_map(source.encode()) or _needs_hosts_without_maps(survey, paths):
        return read_declarations(source, with_rules)

    # A file with no map may be a template that is not YAML at all, so its faults are ignored.
    # Only its resources' names could matter, and only to an option that names one.
    given = survey.given
    if given.skip or given.per_host or given.split or given.only:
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


def _needs_hosts_without_maps(survey: Survey, paths: ClusterPaths) -> bool:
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
    if _needs_hosts_without_maps(survey, resources.paths):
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
        refuse_if_signed(hosts)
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


def _unread_maps(all_read: list[_ResourcesRead]) -> list[OtherMap]:
    unread = []
    for resources in all_read:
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
