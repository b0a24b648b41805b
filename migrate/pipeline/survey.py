"""The first stages: finding the files, then reading them, with every problem met on the way."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from migrate import progress
from migrate.allow_list.script import AllowList, read_allow_list
from migrate.cluster.resources_file import ResourcesFile
from migrate.drift.baseline import open_baseline
from migrate.drift.ratchet import Present, match
from migrate.drift.recorded import named_clusters, with_recorded
from migrate.findings import Finding, Place, Stop, attempt, attempt_each
from migrate.layout.resource_search import read_declarations
from migrate.options import Options, flag
from migrate.repository.discovery import ClusterPaths, discover
from migrate.repository.files import Repository, says_map
from migrate.repository.listing import list_checkout
from migrate.repository.other_maps import OtherMap, excluding, maps_out_of_reach, orphan_maps
from migrate.repository.schema import live_fields, read_schema
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import did_you_mean, option, shown
from migrate.yamltext.nodes import Document
from migrate.yamltext.parser import parse

if TYPE_CHECKING:  # a check that finds nothing new does not import the reading of hosts
    from migrate.pipeline.cluster_reading import Cluster


class Survey:
    """The repository as it was read. What could not be read is left out, and is in `findings`.

    `options` are those that were `given`, with those that the baseline remembers.
    `settled` files have only maps that the baseline covers, so a check does not read their hosts.
    `unread_maps` are in resources files that are out of scope, or have them only in templates.
    """

    def __init__(self, repository: Repository, given: Options) -> None:
        self.repository = repository
        self.given = given
        checkout = list_checkout(repository.root)
        self.baseline, self.findings = open_baseline(repository, given, checkout)
        only = given.resources and repository.real(given.resources)
        self.options = options = with_recorded(given, self.baseline.lines, only)
        self.found = discover(repository, options, checkout, named_clusters(self.baseline.lines))
        self.schema, faults = attempt(read_schema, repository, self.found, options)
        scripts, script_faults = attempt_each(self._script, self.found.scripts)
        self.scripts = list(filter(None, scripts))
        self.findings += [*faults, *script_faults, *map(_backup, self.found.backups)]
        self.findings += orphan_maps(repository, options, self.found)
        self.settled: list[ResourcesFile] = []
        self.unread_maps: list[OtherMap] = []
        self.clusters = self._read_clusters()

    def _script(self, path: str) -> AllowList | None:
        if ALLOW_LIST.encode() in self.repository.read_bytes(path).replace(b"\0", b""):
            script = read_allow_list(self.repository.read(path))
            if script.defined:
                return script
        if self.options.build:
            remedy = "Name the script that does with --build."
            raise Stop.at("not-found", path, f"it does not define {ALLOW_LIST}", remedy)
        return None

    def _read_clusters(self) -> list["Cluster"]:
        progress.step("reading the files")
        wanted, known, unreadable = [], set[str](), list[Finding]()
        for paths in self.found.clusters:
            is_watched = self._is_watched(paths)
            file, faults = attempt(self._resources, paths.resources, is_watched)
            known.update(file.types if file else ())
            unreadable += faults if paths.in_scope else ()
            may_have_maps = faults or (file and file.mapped)
            if not may_have_maps:
                self.unread_maps += template_maps(file) if file else ()
            elif not paths.in_scope:
                self.unread_maps.append(OtherMap(paths.resources, "migrate it too"))
            if paths.in_scope and file and not is_watched and self._is_settled(file):
                self.settled.append(file)
            elif paths.in_scope and (may_have_maps or is_watched):
                wanted.append((paths, file))
        outcomes, faults = attempt_each(lambda pair: self._cluster(*pair), wanted)
        clusters = list(filter(None, outcomes))
        self.findings += unreadable or _unknown_names(self.given, known)
        self.findings += faults or _unknown_clients(self.given, clusters)
        return clusters

    def _is_watched(self, paths: ClusterPaths) -> bool:
        """Whether the cluster's hosts matter even if it has no map."""
        options, ruled = self.options_for(paths.resources), self.baseline.rules(paths.resources)
        is_asked = (options.verify and self.found.schemas) or options.snapshot or self.given.client
        return paths.in_scope and bool(ruled or (is_asked and paths.hosts))

    def _resources(self, path: str, is_watched: bool) -> ResourcesFile | None:
        source, ruled = self.repository.read(path), self.baseline.resources("rule", path)
        if is_watched or says_map(source.encode()):
            return read_declarations(source, ruled)
        # It may be a template. Only the names in it could matter, and only to an option.
        is_named = self.given.skip or self.given.per_host or self.given.only
        return attempt(read_declarations, source, ruled)[0] if is_named else None

    def _is_settled(self, file: ResourcesFile) -> bool:
        is_covered = (match(each, self.baseline.lines).is_settled for each in file.mapped.values())
        return self.options.mode == "check" and all(is_covered)

    def _cluster(self, paths: ClusterPaths, file: ResourcesFile | None) -> "Cluster | None":
        options = self.options_for(paths.resources)
        try:
            # Parsed even if resources.yaml was not, so that both files' faults show in one run.
            document = parse(self.repository.read(paths.hosts_file()))
            return file and self.cluster_of(file, document, options)
        except Stop as stop:
            maps = [file.mapped[name] for name in file.mapped.keys() - options.skip] if file else []
            raise Stop(*stop.findings, *(fault for each in maps for fault in each.faults)) from None

    def cluster_of(self, file: ResourcesFile, hosts: Document, options: Options) -> "Cluster":
        from migrate.layout.host_search import Clues
        from migrate.pipeline.cluster_reading import read_cluster

        tolerated = set().union(*(s.tolerated for s in self.scripts)) if self.scripts else None
        schema = self.schema.fields if self.schema else []
        clues = Clues(hosts, file, options.ignore_key, schema, tolerated)
        return read_cluster(clues, options, self.baseline.resources("rule", file.document.path))

    @property
    def reads_messages(self) -> bool:
        options = self.options
        return bool(options.verify and self.schema and (options.built or not options.no_wire))

    def options_for(self, resources: str) -> Options:
        """The options that were `given`, with those recorded for one cluster."""
        options = with_recorded(self.given, self.baseline.lines, resources)
        return options._replace(skip=(*options.skip, *self.baseline.resources("skip", resources)))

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
        return [*self.unread_maps, *(o for o in others if o.place != self.baseline.source.path)]


def template_maps(file: ResourcesFile) -> list[OtherMap]:
    places = map(file.document.place, file.template_maps)
    return [OtherMap(f"the template at {at.path}:{at.line}", "remove its map") for at in places]


def _backup(path: str) -> Finding:
    message = "git does not track this cluster, so it is taken for a backup and left alone"
    remedy = (
        f"If it is real, add it to git or name it with `{option('--resources', path)}`. "
        f"`{excluding(path)}` ends this notice."
    )
    return Finding("untracked-cluster", Place(path), message, remedy)


def _unknown_names(options: Options, known: set[str]) -> Iterator[Finding]:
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
