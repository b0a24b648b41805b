"""Reading everything that a run needs, and noting every problem on the way."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from migrate.cluster.allow_list import ALLOW_LIST, AllowList, read_allow_list
from migrate.cluster.hosts_file import HostsFile, read_hosts, take_inventory
from migrate.cluster.model import MAP_KEY, Inventory, Resource
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.drift.baseline import WIRE_FIELD, Accepted, Baseline, read_baseline, write_baseline
from migrate.drift.ratchet import recorded_skips
from migrate.drift.wire_fields import live_fields
from migrate.findings import Finding, Place, Stop, collecting
from migrate.options import Options
from migrate.plan.decision import Choices, Decision
from migrate.progress import Progress
from migrate.repository.discovery import ClusterPaths, discover
from migrate.repository.files import Repository
from migrate.repository.schema import Schema, read_schema
from migrate.text.edits import Change, edits_between
from migrate.text.source import Source
from migrate.wording import listed, shown
from migrate.yamltext.parser import parse


class Cluster(NamedTuple):
    """A cluster in scope that has at least one map."""

    resources: ResourcesFile
    hosts: HostsFile
    inventory: Inventory


class Survey:
    """The small files are read at once, so that slow helpers can start before the large ones.

    Problems go to `findings`. What could not be read is left out.
    """

    def __init__(self, repository: Repository, options: Options, findings: list[Finding]) -> None:
        self.repository = repository
        self.options = options
        self.findings = findings
        self.found = discover(repository, options)
        self.baseline_path = repository.real(options.baseline)
        self.baseline: Baseline | None = None
        self.schema: Schema | None = None
        self.scripts: list[AllowList] = []
        self.clusters: list[Cluster] = []
        self.maps_elsewhere: list[str] = []
        self.cluster_paths = self.found.clusters
        self._in_scope = {paths.resources for paths in self.cluster_paths if paths.in_scope}
        with collecting(findings):
            if repository.exists(options.baseline):
                self.baseline = read_baseline(repository.read(self.baseline_path))
        with collecting(findings):
            self.schema = read_schema(repository, self.found.schemas, self.found.files, options)
        self.live_fields = live_fields(self.schema)
        for path in self.found.builds:
            with collecting(findings):
                self._read_script(path)

    def _read_script(self, path: str) -> None:
        if ALLOW_LIST.encode() in self.repository.read_bytes(path).replace(b"\0", b""):
            script = read_allow_list(self.repository.read(path))
            if script.defined:
                self.scripts.append(script)
        if self.options.build and not self.scripts:
            remedy = "Name the script that does, or leave out --build."
            raise Stop(
                Finding("not-found", Place(path), f"it does not define {ALLOW_LIST}", remedy)
            )

    def read_clusters(self, progress: Progress) -> None:
        progress.step = "reading resources.yaml"
        problems = len(self.findings)
        files = [self._read_resources(paths) for paths in self.cluster_paths]
        if len(self.findings) == problems:
            self._check_names(file for file in files if file)
        wanted = [
            (paths, file)
            for paths, file in zip(self.cluster_paths, files, strict=True)
            if paths.in_scope and (file.mapped if file else self._says_map(paths))
        ]
        if self.options.hosts and not self.options.resources:
            wanted = self._with_named_hosts(wanted, self.options.hosts)
        progress.step = "reading hosts.yaml"
        for paths, file in wanted:
            problems = len(self.findings)
            with collecting(self.findings):
                # Parsed even if resources.yaml was not, so that both files' faults show in one run.
                document = parse(self.repository.read(self._hosts_path(paths)))
                hosts = read_hosts(document, file.names if file else set(), self.options.key)
                if file:
                    self.clusters.append(Cluster(file, hosts, take_inventory(hosts, file.mapped)))
            if file and len(self.findings) > problems:
                skipped = self.choices(paths.resources).skip
                self.findings += [
                    f for r in file.mapped.values() if r.name not in skipped for f in r.faults
                ]

    def _says_map(self, paths: ClusterPaths) -> bool:
        source = self.repository.seen.get(paths.resources)
        return source is not None and MAP_KEY in source.text.lower()

    def _read_resources(self, paths: ClusterPaths) -> ResourcesFile | None:
        try:
            source = self.repository.read(paths.resources)
            if not self._says_map(paths):
                # It may be a template. Only the names in it could matter, and only to an option.
                if self.options.skip or self.options.per_host:
                    with suppress(Stop):
                        return read_resources(parse(source))
                return None
            file = read_resources(parse(source))
        except Stop as stop:
            if paths.in_scope:
                self.findings += stop.findings
            else:
                self.maps_elsewhere.append(paths.resources)  # for all that is known
            return None
        if file.mapped and not paths.in_scope:
            self.maps_elsewhere.append(paths.resources)
        return file

    def _check_names(self, files: Iterable[ResourcesFile]) -> None:
        if not (self.options.per_host or self.options.skip):
            return
        from difflib import get_close_matches

        known = {name for file in files for name in file.names}
        for flag, names in (("--per-host", self.options.per_host), ("--skip", self.options.skip)):
            for name in sorted(set(names) - known):
                close = get_close_matches(name, known, 1)
                remedy = (
                    f"Did you mean {shown(close[0])}?" if close else "Check its spelling and case."
                )
                self.findings.append(
                    Finding("usage", None, f"{flag}: no resource is called {shown(name)}", remedy)
                )

    def _with_named_hosts(
        self, wanted: list[tuple[ClusterPaths, ResourcesFile | None]], hosts: str
    ) -> list[tuple[ClusterPaths, ResourcesFile | None]]:
        named = (self.repository.real(hosts),)
        if len(wanted) > 1:
            message = (
                f"--hosts could go with any of {listed([paths.resources for paths, _ in wanted])}"
            )
            raise Stop(Finding("usage", None, message, "Name one of them with --resources."))
        chosen = [paths for paths, _ in wanted]
        self.cluster_paths = [
            paths._replace(hosts=named) if paths in chosen else paths
            for paths in self.cluster_paths
        ]
        return [(paths._replace(hosts=named), file) for paths, file in wanted]

    def _hosts_path(self, paths: ClusterPaths) -> str:
        if len(paths.hosts) == 1:
            return paths.hosts[0]
        message = (
            f"both {' and '.join(paths.hosts)} stand" if paths.hosts else "no hosts.yaml stands"
        )
        remedy = "Name the hosts file with --hosts, or leave this file out with --exclude."
        raise Stop(
            Finding("not-found", Place(paths.resources), f"{message} beside this file", remedy)
        )

    def choices(self, path: str) -> Choices:
        options = self.options
        skip = frozenset(options.skip) | recorded_skips(self.baseline, path)
        return Choices(frozenset(options.per_host), skip, options.prefer_hosts, options.park)

    def decide(
        self, cluster: Cluster, resources: Iterable[Resource] | None = None
    ) -> list[Decision]:
        from migrate.plan.decide import decide  # a check that finds no drift classifies nothing

        choices = self.choices(cluster.resources.document.source.path)
        chosen = cluster.resources.mapped.values() if resources is None else resources
        return decide(chosen, cluster.inventory, choices)

    def was_read(self, line: Accepted) -> bool:
        """Whether this run can tell that a baseline line is stale."""
        if line.kind == WIRE_FIELD:
            return self.schema is not None
        return line.file in self._in_scope or not self.repository.exists(line.file)

    def baseline_changes(self, baseline: Baseline) -> list[Change]:
        if self.baseline is not None and baseline == self.baseline:
            return []
        is_new = self.baseline is None
        old = Source(self.baseline_path, "") if is_new else self.repository.read(self.baseline_path)
        text = write_baseline(baseline).replace("\n", old.newline_at(0))
        return [Change(old, edits_between(old.text, text), created=is_new)]
