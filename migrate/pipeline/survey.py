"""The first stages: finding the files, then reading them, with every problem met on the way."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from migrate import progress
from migrate.allow_list.script import AllowList, read_allow_list
from migrate.cluster.resources_file import ResourcesFile
from migrate.drift.baseline import RULE, SKIP, BaselineFile, open_baseline
from migrate.drift.ratchet import Present, match
from migrate.drift.recorded import named_clusters, with_recorded
from migrate.findings import Finding, Place, Stop, attempt, attempt_each
from migrate.layout.resource_search import read_declarations
from migrate.options import Options, flag
from migrate.repository.discovery import ClusterPaths, Found, discover
from migrate.repository.files import Repository, says_map
from migrate.repository.listing import list_checkout
from migrate.repository.other_maps import OtherMap, excluding, maps_out_of_reach, orphan_maps
from migrate.repository.schema import Schema, live_fields, read_schema
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import did_you_mean, option, shown
from migrate.yamltext.parser import parse

if TYPE_CHECKING:  # a check that finds nothing new does not import the reading of hosts
    from migrate.pipeline.cluster_reading import Cluster


class Survey(NamedTuple):
    """The repository as it was read. What could not be read is left out, and is in `findings`.

    `settled` files have only maps that the baseline covers, so a check does not read their hosts.
    `unread_maps` are in resources files that are out of scope, or have them only in templates.
    """

    repository: Repository
    given: Options
    options: Options
    baseline: BaselineFile
    found: Found
    findings: list[Finding]
    schema: Schema | None = None
    scripts: Sequence[AllowList] = ()
    clusters: Sequence["Cluster"] = ()
    settled: Sequence[ResourcesFile] = ()
    unread_maps: Sequence[OtherMap] = ()

    @property
    def reads_messages(self) -> bool:
        options = self.options
        return bool(options.verify and self.schema and (options.built or not options.no_wire))

    def options_for(self, resources: str) -> Options:
        """The options that were `given`, with those recorded for one cluster."""
        options = with_recorded(self.given, self.baseline.lines, resources)
        return options._replace(skip=(*options.skip, *self.baseline.resources(SKIP, resources)))

    def present(self) -> Present:
        read = {paths.resources for paths in self.found.clusters if paths.in_scope}
        files = {line.file for line in self.baseline.lines if line.file}
        declared = {(each.path, name) for each in self.clusters for name in each.resources.types}
        fields = live_fields(self.schema) if self.schema else None
        return Present(declared, fields, read, set(filter(self.repository.exists, files - read)))

    def other_maps(self) -> list[OtherMap]:
        """The maps outside `clusters`, which matter only to an allow-list that has the key."""
        has_key = any(script.offsets for script in self.scripts)
        others = maps_out_of_reach(self.repository, self.options, self.found) if has_key else ()
        return [*self.unread_maps, *others]


def locate(repository: Repository, given: Options) -> Survey:
    """The baseline, the options that it remembers, and the files that they lead to, unread."""
    checkout = list_checkout(repository.root)
    baseline, findings = open_baseline(repository, given, checkout)
    only = given.resources and repository.real(given.resources)
    options = with_recorded(given, baseline.lines, only)
    found = discover(repository, options, checkout, named_clusters(baseline.lines))
    return Survey(repository, given, options, baseline, found, findings)


def read_files(site: Survey) -> Survey:
    repository, options, found = site.repository, site.options, site.found
    schema, schema_faults = attempt(read_schema, repository, found.schemas, found.listing, options)
    results, script_faults = attempt_each(partial(_script, site), found.scripts)
    site = site._replace(schema=schema, scripts=list(filter(None, results)))
    findings = [*site.findings, *schema_faults, *script_faults, *map(_backup, found.backups)]
    findings += orphan_maps(repository, options, found)
    if options.built and not found.schemas:
        message = "--built needs controller.capnp, and none was found"
        findings.append(Finding("not-found", None, message, "Name it with --schema."))

    progress.step("reading the files")
    read = [_read_resources(site, paths) for paths in found.clusters]
    in_scope = [each for each in read if each.paths.in_scope]
    unreadable = [fault for each in in_scope for fault in each.faults]
    findings += unreadable or _unknown_names(site.given, read)
    settled = {each.paths: each.file for each in in_scope if each.file and _is_settled(site, each)}
    wanted = [r for r in in_scope if (r.may_have_maps or r.is_watched) and r.paths not in settled]
    outcomes, faults = attempt_each(partial(_cluster, site), wanted)
    clusters = list(filter(None, outcomes))
    return site._replace(
        clusters=clusters,
        settled=list(settled.values()),
        unread_maps=[other for each in read for other in _unread_maps(each)],
        findings=findings + (faults or list(_unknown_clients(site.given, clusters))),
    )


def template_maps(file: ResourcesFile) -> list[OtherMap]:
    source = file.document
    places = (f"the template at {source.path}:{source.place(at).line}" for at in file.template_maps)
    return [OtherMap(place, "remove its map") for place in places]


def _backup(path: str) -> Finding:
    message = "git does not track this cluster, so it is taken for a backup and left alone"
    remedy = (
        f"If it is real, add it to git or name it with `{option('--resources', path)}`. "
        f"`{excluding(path)}` ends this notice."
    )
    return Finding("untracked-cluster", Place(path), message, remedy)


class _Resources(NamedTuple):
    """One cluster's resources.yaml. The hosts of one that `is_watched` matter even with no map."""

    paths: ClusterPaths
    file: ResourcesFile | None
    faults: list[Finding]
    is_watched: bool

    @property
    def may_have_maps(self) -> bool:
        return bool(self.faults or (self.file and self.file.mapped))


def _read_resources(site: Survey, paths: ClusterPaths) -> _Resources:
    options = site.options_for(paths.resources)
    ruled = site.baseline.resources(RULE, paths.resources)
    is_asked = (options.verify and site.found.schemas) or options.snapshot or site.given.client
    is_watched = paths.in_scope and bool(ruled or (is_asked and paths.hosts))
    source, faults = attempt(site.repository.read, paths.resources)
    declarations = None
    if source and (is_watched or says_map(source.encode())):
        declarations, faults = attempt(read_declarations, source, ruled)
    elif source and (site.given.skip or site.given.per_host or options.only):
        # It may be a template. Only the names in it could matter, and only to an option.
        declarations = attempt(read_declarations, source, ruled)[0]
    return _Resources(paths, declarations, faults, is_watched)


def _is_settled(site: Survey, read: _Resources) -> bool:
    maps = read.file.mapped.values() if read.file else ()
    is_covered = (match(each, site.baseline.lines).is_settled for each in maps)
    return site.options.mode == "check" and not read.is_watched and all(is_covered)


def _unread_maps(read: _Resources) -> list[OtherMap]:
    if read.may_have_maps:
        return [] if read.paths.in_scope else [OtherMap(read.paths.resources, "migrate it too")]
    return template_maps(read.file) if read.file else []


def _script(site: Survey, path: str) -> AllowList | None:
    if ALLOW_LIST.encode() in site.repository.read_bytes(path).replace(b"\0", b""):
        script = read_allow_list(site.repository.read(path))
        if script.defined:
            return script
    if site.options.build:
        remedy = "Name the script that does with --build."
        raise Stop.at("not-found", path, f"it does not define {ALLOW_LIST}", remedy)
    return None


def _unknown_names(options: Options, read: list[_Resources]) -> Iterator[Finding]:
    known = {name for each in read if each.file for name in each.file.types}
    for listing in ("per_host", "skip", "only"):
        for name in sorted(set(getattr(options, listing)) - known):
            remedy = did_you_mean(name, known) or "Check its spelling and case."
            message = f"{flag(listing)}: no resource is called {shown(name)}"
            yield Finding("usage", None, message, remedy)


def _unknown_clients(options: Options, clusters: list["Cluster"]) -> Iterator[Finding]:
    for name, hosts in options.told:
        if name == "client" and not any(each.inventory.index.hosts_in(hosts) for each in clusters):
            message = f"--client: no host or group is called {shown(hosts)}"
            yield Finding("usage", None, message, "Write it as hosts.yaml does.")


def _cluster(site: Survey, read: _Resources) -> "Cluster | None":
    from migrate.layout.key_search import Surroundings
    from migrate.pipeline.cluster_reading import read_cluster

    path, file = read.paths.resources, read.file
    options, ruled = site.options_for(path), site.baseline.resources(RULE, path)
    tolerated = set().union(*(each.tolerated for each in site.scripts)) if site.scripts else None
    around = Surroundings(site.schema.fields if site.schema else [], tolerated)
    try:
        # Parsed even if resources.yaml was not, so that both files' faults show in one run.
        document = parse(site.repository.read(read.paths.hosts_file()))
        return file and read_cluster(file, document, around, options, ruled)
    except Stop as stop:
        maps = [file.mapped[name] for name in file.mapped.keys() - options.skip] if file else []
        raise Stop(*stop.findings, *(fault for each in maps for fault in each.faults)) from None
