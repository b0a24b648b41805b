"""Everything that a run reads, as one value, with every problem met on the way."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from migrate.allow_list.script import AllowList, read_allow_list
from migrate.cluster.resources_file import ResourcesFile
from migrate.drift.baseline_file import BaselineFile, open_baseline
from migrate.drift.coverage import match
from migrate.drift.ratchet import Present
from migrate.drift.wire_fields import LiveField, live_fields
from migrate.findings import Finding, Stop, attempt, attempt_each
from migrate.layout.resource_search import Declarations, read_declarations
from migrate.options import Options, flag
from migrate.plan.decision import Choices
from migrate.progress import Progress
from migrate.repository.discovery import ClusterPaths, Found, says_map
from migrate.repository.files import Repository
from migrate.repository.other_maps import OtherMap, maps_out_of_reach, orphan_maps, template_maps
from migrate.repository.schema import Schema, read_schema
from migrate.text.edits import Change
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import shown
from migrate.yamltext.parser import parse

if TYPE_CHECKING:  # a check that finds nothing new does not import the reading of hosts
    from migrate.pipeline.cluster_reading import Cluster


class Survey(NamedTuple):
    """The repository as it was read. What could not be read is left out, and is in `findings`.

    `settled` files have only maps that the baseline covers, so a check does not read their hosts.
    `unread_maps` are in resources files that are out of scope, or have them only in templates.
    """

    repository: Repository
    options: Options
    found: Found
    baseline: BaselineFile
    schema: Schema | None
    live_fields: list[LiveField]
    scripts: list[AllowList]
    clusters: list["Cluster"]
    settled: list[ResourcesFile]
    unread_maps: list[OtherMap]
    findings: list[Finding]

    def present(self) -> Present:
        read = {paths.resources for paths in self.found.clusters if paths.in_scope}
        unread = {file for file in self.baseline.files() - read if self.repository.exists(file)}
        declared = {(each.path, name) for each in self.clusters for name in each.resources.types}
        return Present(declared, self.live_fields if self.schema else None, unread)

    def snapshot_changes(self, clusters: list["Cluster"]) -> list[Change]:
        """What makes the snapshot, if there is one, agree with these clusters."""
        if not self.options.snapshot:
            return []
        from migrate.drift.snapshot import snapshot_changes

        unread = [path for each in self.found.clusters if not each.in_scope for path in each.hosts]
        files = [cluster.with_settled_keys().hosts for cluster in clusters]
        return snapshot_changes(self.repository, self.options.snapshot, files, unread)

    def other_maps(self) -> list[OtherMap]:
        """The maps outside `clusters`, which matter only to an allow-list that has the key."""
        if not any(script.offsets for script in self.scripts):
            return self.unread_maps
        return [*self.unread_maps, *maps_out_of_reach(self.repository, self.options, self.found)]


def survey_repository(
    repository: Repository, options: Options, found: Found, progress: Progress
) -> Survey:
    baseline, findings = open_baseline(repository, found, options)
    files = found.listing.files
    schema, schema_faults = attempt(read_schema, repository, found.schemas, files, options)
    scripts, script_faults = attempt_each(partial(_script, repository, options), found.scripts)
    if options.built and not found.schemas:
        message = "--built needs controller.capnp, and none was found"
        findings.append(Finding("not-found", None, message, "Name it with --schema."))
    findings += [*schema_faults, *script_faults, *orphan_maps(repository, options, found)]

    progress.step = "reading resources.yaml"
    read = [_read_resources(repository, options, baseline, paths) for paths in found.clusters]
    in_scope = [each for each in read if each.paths.in_scope]
    unreadable = [fault for each in in_scope for fault in each.faults]
    findings += unreadable or _unknown_names(
        options, [r.declarations for r in read if r.declarations]
    )

    progress.step = "reading hosts.yaml"
    settled = {
        each.paths: file for each in in_scope if (file := _if_settled(each, options, baseline))
    }
    wanted = [r for r in in_scope if (r.may_have_maps or r.is_watched) and r.paths not in settled]
    clusters, faults = attempt_each(
        partial(_cluster, repository, options, baseline, schema), wanted
    )
    return Survey(
        repository=repository,
        options=options,
        found=found,
        baseline=baseline,
        schema=schema,
        live_fields=live_fields(schema),
        scripts=list(filter(None, scripts)),
        clusters=list(filter(None, clusters)),
        settled=list(settled.values()),
        unread_maps=[other for each in read for other in _unread_maps(each)],
        findings=findings + faults,
    )


class _Resources(NamedTuple):
    """One cluster's resources.yaml. The hosts of one that `is_watched` matter even with no map."""

    paths: ClusterPaths
    declarations: Declarations | None
    faults: list[Finding]
    is_watched: bool

    @property
    def may_have_maps(self) -> bool:
        return bool(self.faults or (self.declarations and self.declarations.file.mapped))


def _read_resources(
    repository: Repository, options: Options, baseline: BaselineFile, paths: ClusterPaths
) -> _Resources:
    needs_hosts = ((options.built or options.snapshot) and paths.hosts) or baseline.rules(
        paths.resources
    )
    is_watched = paths.in_scope and bool(needs_hosts)
    ruled = baseline.ruled(paths.resources)
    declarations, faults = attempt(_declarations, repository, options, paths, is_watched, ruled)
    return _Resources(paths, declarations, faults, is_watched)


def _if_settled(read: _Resources, options: Options, baseline: BaselineFile) -> ResourcesFile | None:
    if options.mode != "check" or read.is_watched or not read.declarations:
        return None
    file = read.declarations.file
    return file if all(match(r, baseline.lines).is_settled for r in file.mapped.values()) else None


def _unread_maps(read: _Resources) -> list[OtherMap]:
    if read.may_have_maps:
        return [] if read.paths.in_scope else [OtherMap(read.paths.resources, "migrate it too")]
    return template_maps(read.declarations.file) if read.declarations else []


def _script(repository: Repository, options: Options, path: str) -> AllowList | None:
    if ALLOW_LIST.encode() in repository.read_bytes(path).replace(b"\0", b""):
        script = read_allow_list(repository.read(path))
        if script.defined:
            return script
    if options.build:
        remedy = "Name the script that does, or leave out --build."
        raise Stop.at("not-found", path, f"it does not define {ALLOW_LIST}", remedy)
    return None


def _declarations(
    repository: Repository, options: Options, paths: ClusterPaths, is_watched: bool, ruled: set[str]
) -> Declarations | None:
    source = repository.read(paths.resources)
    if is_watched or says_map(source.encode()):
        return read_declarations(source, ruled)
    # It may be a template. Only the names in it could matter, and only to an option.
    is_asked = options.skip or options.per_host or options.only
    return attempt(read_declarations, source, ruled)[0] if is_asked else None


def _unknown_names(options: Options, read: list[Declarations]) -> Iterator[Finding]:
    known = {name for each in read for name in each.file.types}
    for option in ("per_host", "skip", "only"):
        for name in sorted(set(getattr(options, option)) - known):
            from difflib import get_close_matches

            close = get_close_matches(name, known, 1)
            remedy = f"Did you mean {shown(close[0])}?" if close else "Check its spelling and case."
            message = f"{flag(option)}: no resource is called {shown(name)}"
            yield Finding("usage", None, message, remedy)


def _cluster(
    repository: Repository,
    options: Options,
    baseline: BaselineFile,
    schema: Schema | None,
    read: _Resources,
) -> "Cluster | None":
    from migrate.pipeline.cluster_reading import read_cluster

    paths, declarations = read.paths, read.declarations
    skip = frozenset(options.skip) | baseline.skips(paths.resources)
    only = frozenset(options.only) if options.only or options.mode == "freeze" else None
    flags = options.prefer_hosts, options.park, options.park_unknown
    choices = Choices(frozenset(options.per_host), skip, *flags, only)
    ruled = baseline.ruled(paths.resources)
    try:
        # Parsed even if resources.yaml was not, so that both files' faults show in one run.
        document = parse(repository.read(paths.hosts_file()))
        fields = schema.fields if schema else []
        return declarations and read_cluster(
            declarations, document, fields, options, choices, ruled
        )
    except Stop as stop:
        maps = declarations.file.mapped.values() if declarations else ()
        faults = (fault for each in maps if each.name not in skip for fault in each.faults)
        raise Stop(*stop.findings, *faults) from None
