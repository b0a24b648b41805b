"""Everything that a run reads, as one value, with every problem met on the way."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from migrate.allow_list.script import AllowList, read_allow_list
from migrate.cluster.resources_file import ResourcesFile
from migrate.drift.coverage import match
from migrate.drift.ratchet import Present
from migrate.drift.wire_fields import LiveField, live_fields
from migrate.findings import Finding, Place, Stop, attempt, attempt_each
from migrate.layout.resource_search import Declarations, read_declarations
from migrate.options import Options, flag
from migrate.pipeline.locating import Site
from migrate.plan.decision import Choices
from migrate.progress import Progress
from migrate.repository.discovery import ClusterPaths
from migrate.repository.files import says_map
from migrate.repository.other_maps import OtherMap, excluding, maps_out_of_reach, orphan_maps
from migrate.repository.schema import Schema, read_schema
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import option, shown
from migrate.yamltext.parser import parse

if TYPE_CHECKING:  # a check that finds nothing new does not import the reading of hosts
    from migrate.pipeline.cluster_reading import Cluster


class Survey(NamedTuple):
    """The repository as it was read. What could not be read is left out, and is in `findings`.

    `settled` files have only maps that the baseline covers, so a check does not read their hosts.
    `unread_maps` are in resources files that are out of scope, or have them only in templates.
    """

    site: Site
    schema: Schema | None
    live_fields: list[LiveField]
    scripts: list[AllowList]
    clusters: list["Cluster"]
    settled: list[ResourcesFile]
    unread_maps: list[OtherMap]
    findings: list[Finding]

    @property
    def options(self) -> Options:
        return self.site.options

    @property
    def reads_messages(self) -> bool:
        options = self.options
        return bool(options.verify and self.schema and (options.built or not options.no_wire))

    def present(self) -> Present:
        site = self.site
        read = {paths.resources for paths in site.found.clusters if paths.in_scope}
        unread = {file for file in site.baseline.files() - read if site.repository.exists(file)}
        declared = {(each.path, name) for each in self.clusters for name in each.resources.types}
        return Present(declared, self.live_fields if self.schema else None, read, unread)

    def other_maps(self) -> list[OtherMap]:
        """The maps outside `clusters`, which matter only to an allow-list that has the key."""
        if not any(script.offsets for script in self.scripts):
            return self.unread_maps
        site = self.site
        return [*self.unread_maps, *maps_out_of_reach(site.repository, site.options, site.found)]


def survey_repository(site: Site, progress: Progress) -> Survey:
    repository, _, options, _, found, findings = site
    schema, schema_faults = attempt(read_schema, repository, found.schemas, found.listing, options)
    scripts, script_faults = attempt_each(partial(_script, site), found.scripts)
    findings = [*findings, *schema_faults, *script_faults, *orphan_maps(repository, options, found)]
    findings += map(_backup_notice, found.backups)
    if options.built and not found.schemas:
        message = "--built needs controller.capnp, and none was found"
        findings.append(Finding("not-found", None, message, "Name it with --schema."))

    progress.step = "reading resources.yaml"
    read = [_read_resources(site, paths) for paths in found.clusters]
    in_scope = [each for each in read if each.paths.in_scope]
    unreadable = [fault for each in in_scope for fault in each.faults]
    findings += unreadable or _unknown_names(site.given, read)

    progress.step = "reading hosts.yaml"
    settled = {each.paths: file for each in in_scope if (file := _if_settled(site, each))}
    wanted = [r for r in in_scope if (r.may_have_maps or r.is_watched) and r.paths not in settled]
    listed = [script.tolerated for script in scripts if script]
    tolerated = set().union(*listed) if listed else None
    results, faults = attempt_each(partial(_cluster, site, schema, tolerated), wanted)
    clusters = list(filter(None, results))
    return Survey(
        site=site,
        schema=schema,
        live_fields=live_fields(schema),
        scripts=list(filter(None, scripts)),
        clusters=clusters,
        settled=list(settled.values()),
        unread_maps=[other for each in read for other in _unread_maps(each)],
        findings=findings + (faults or list(_unknown_clients(site.given, clusters))),
    )


def template_maps(file: ResourcesFile) -> list[OtherMap]:
    source = file.document.source
    places = (f"the template at {source.path}:{source.place(at).line}" for at in file.template_maps)
    return [OtherMap(place, "remove its map") for place in places]


def _backup_notice(path: str) -> Finding:
    message = "git does not track this cluster, so it is taken for a backup and left alone"
    remedy = (
        f"If it is real, add it to git or name it with `{option('--resources', path)}`. "
        f"`{excluding(path)}` ends this notice."
    )
    return Finding("untracked-cluster", Place(path), message, remedy)


class _Resources(NamedTuple):
    """One cluster's resources.yaml. The hosts of one that `is_watched` matter even with no map."""

    paths: ClusterPaths
    declarations: Declarations | None
    faults: list[Finding]
    is_watched: bool

    @property
    def may_have_maps(self) -> bool:
        return bool(self.faults or (self.declarations and self.declarations.file.mapped))


def _read_resources(site: Site, paths: ClusterPaths) -> _Resources:
    options, ruled = site.options_for(paths.resources), site.baseline.ruled(paths.resources)
    is_asked = (options.verify and site.found.schemas) or options.snapshot or site.given.client
    is_watched = paths.in_scope and bool(ruled or (is_asked and paths.hosts))
    source, faults = attempt(site.repository.read, paths.resources)
    declarations = None
    if source and (is_watched or says_map(source.encode())):
        declarations, faults = attempt(read_declarations, source, ruled)
    elif source and (options.skip or site.given.per_host or options.only):
        # It may be a template. Only the names in it could matter, and only to an option.
        declarations = attempt(read_declarations, source, ruled)[0]
    return _Resources(paths, declarations, faults, is_watched)


def _if_settled(site: Site, read: _Resources) -> ResourcesFile | None:
    if site.options.mode != "check" or read.is_watched or not read.declarations:
        return None
    file, lines = read.declarations.file, site.baseline.lines
    return file if all(match(each, lines).is_settled for each in file.mapped.values()) else None


def _unread_maps(read: _Resources) -> list[OtherMap]:
    if read.may_have_maps:
        return [] if read.paths.in_scope else [OtherMap(read.paths.resources, "migrate it too")]
    return template_maps(read.declarations.file) if read.declarations else []


def _script(site: Site, path: str) -> AllowList | None:
    if ALLOW_LIST.encode() in site.repository.read_bytes(path).replace(b"\0", b""):
        script = read_allow_list(site.repository.read(path))
        if script.defined:
            return script
    if site.options.build:
        remedy = "Name the script that does with --build."
        raise Stop.at("not-found", path, f"it does not define {ALLOW_LIST}", remedy)
    return None


def _unknown_names(options: Options, read: list[_Resources]) -> Iterator[Finding]:
    known = {name for each in read if each.declarations for name in each.declarations.file.types}
    for listing in ("per_host", "skip", "only"):
        for name in sorted(set(getattr(options, listing)) - known):
            from difflib import get_close_matches

            close = get_close_matches(name, known, 1)
            remedy = f"Did you mean {shown(close[0])}?" if close else "Check its spelling and case."
            message = f"{flag(listing)}: no resource is called {shown(name)}"
            yield Finding("usage", None, message, remedy)


def _unknown_clients(options: Options, clusters: list["Cluster"]) -> Iterator[Finding]:
    for name, hosts in options.told:
        if name == "client" and not any(each.named_as_clients(hosts) for each in clusters):
            message = f"--client: no host or group is called {shown(hosts)}"
            yield Finding("usage", None, message, "Write it as hosts.yaml does.")


def _cluster(
    site: Site, schema: Schema | None, tolerated: set[str] | None, read: _Resources
) -> "Cluster | None":
    from migrate.pipeline.cluster_reading import Surroundings, read_cluster

    paths, declarations = read.paths, read.declarations
    options, ruled = site.options_for(paths.resources), site.baseline.ruled(paths.resources)
    skip = frozenset(options.skip) | site.baseline.skips(paths.resources)
    only = frozenset(options.only) if options.only or options.mode == "freeze" else None
    flags = options.prefer_hosts, options.park, options.park_unknown
    choices = Choices(frozenset(options.per_host), skip, *flags, only)
    surroundings = Surroundings(schema.fields if schema else [], tolerated)
    try:
        # Parsed even if resources.yaml was not, so that both files' faults show in one run.
        document = parse(site.repository.read(paths.hosts_file()))
        return declarations and read_cluster(
            declarations, document, surroundings, options, choices, ruled
        )
    except Stop as stop:
        maps = declarations.file.mapped.values() if declarations else ()
        faults = (fault for each in maps if each.name not in skip for fault in each.faults)
        raise Stop(*stop.findings, *faults) from None
