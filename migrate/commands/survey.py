"""Everything that a run reads, as one value, with every problem met on the way."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from migrate.cluster.allow_list import AllowList, read_allow_list
from migrate.cluster.hosts_file import HostsFile, read_hosts, take_inventory
from migrate.cluster.model import MAP_KEY, Inventory, Resource
from migrate.cluster.resources_file import ResourcesFile, read_resources
from migrate.drift.baseline_file import BaselineFile, open_baseline
from migrate.drift.ratchet import Present
from migrate.drift.wire_fields import LiveField, live_fields
from migrate.findings import Finding, Stop, attempt, attempt_each
from migrate.options import Options, flag
from migrate.plan.decision import Choices, Decision
from migrate.progress import Progress
from migrate.repository.discovery import ClusterPaths, Found
from migrate.repository.files import Repository
from migrate.repository.schema import Schema, read_schema
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import shown
from migrate.yamltext.parser import parse


class Cluster(NamedTuple):
    """A cluster in scope that has at least one map."""

    resources: ResourcesFile
    hosts: HostsFile
    inventory: Inventory
    choices: Choices

    def decide(self, resources: Iterable[Resource] | None = None) -> list[Decision]:
        from migrate.plan.decide import decide  # a check that finds no drift classifies nothing

        chosen = self.resources.mapped.values() if resources is None else resources
        return decide(chosen, self.inventory, self.choices)


class Survey(NamedTuple):
    """The repository as it was read. What could not be read is left out, and is in `findings`."""

    repository: Repository
    options: Options
    found: Found
    baseline: BaselineFile
    schema: Schema | None
    live_fields: list[LiveField]
    scripts: list[AllowList]
    clusters: list[Cluster]
    maps_elsewhere: list[str]
    findings: list[Finding]

    def present(self, maps: Iterable[Resource]) -> Present:
        """What baseline lines can match, if these are the maps."""
        read = {paths.resources for paths in self.found.clusters if paths.in_scope}
        unread = {file for file in self.baseline.files() - read if self.repository.exists(file)}
        return Present(list(maps), self.live_fields if self.schema else None, unread)


def survey_repository(
    repository: Repository, options: Options, found: Found, progress: Progress
) -> Survey:
    baseline, findings = open_baseline(repository, options.baseline)
    schema, schema_faults = attempt(read_schema, repository, found.schemas, found.files, options)
    scripts, script_faults = attempt_each(partial(_script, repository, options), found.builds)
    findings += schema_faults + script_faults

    progress.step = "reading resources.yaml"
    read = {paths: attempt(_resources, repository, options, paths) for paths in found.clusters}
    unreadable = [f for paths, (_, faults) in read.items() if paths.in_scope for f in faults]
    findings += unreadable or _unknown_names(options, [file for file, _ in read.values() if file])
    mapped = {p: file for p, (file, faults) in read.items() if faults or (file and file.mapped)}

    progress.step = "reading hosts.yaml"
    clusters, cluster_faults = attempt_each(
        lambda paths: _cluster(repository, options, baseline, paths, mapped[paths]),
        [paths for paths in mapped if paths.in_scope],
    )
    elsewhere = [paths.resources for paths in mapped if not paths.in_scope]
    contents = schema, live_fields(schema), [*filter(None, scripts)], [*filter(None, clusters)]
    findings += cluster_faults
    return Survey(repository, options, found, baseline, *contents, elsewhere, findings)


def _script(repository: Repository, options: Options, path: str) -> AllowList | None:
    if ALLOW_LIST.encode() in repository.read_bytes(path).replace(b"\0", b""):
        script = read_allow_list(repository.read(path))
        if script.defined:
            return script
    if options.build:
        remedy = "Name the script that does, or leave out --build."
        raise Stop.at("not-found", path, f"it does not define {ALLOW_LIST}", remedy)
    return None


def _resources(
    repository: Repository, options: Options, paths: ClusterPaths
) -> ResourcesFile | None:
    source = repository.read(paths.resources)
    if MAP_KEY in source.text.lower():
        return read_resources(parse(source))
    # It may be a template. Only the names in it could matter, and only to an option.
    wanted = options.skip or options.per_host
    return attempt(lambda: read_resources(parse(source)))[0] if wanted else None


def _unknown_names(options: Options, files: list[ResourcesFile]) -> Iterator[Finding]:
    known = {name for file in files for name in file.names}
    for option in ("per_host", "skip"):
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
    paths: ClusterPaths,
    file: ResourcesFile | None,
) -> Cluster | None:
    skip = frozenset(options.skip) | baseline.skips(paths.resources)
    choices = Choices(frozenset(options.per_host), skip, options.prefer_hosts, options.park)
    try:
        # Parsed even if resources.yaml was not, so that both files' faults show in one run.
        document = parse(repository.read(paths.hosts_file()))
        hosts = read_hosts(document, file.names if file else set(), options.key)
        return file and Cluster(file, hosts, take_inventory(hosts, file.mapped), choices)
    except Stop as stop:
        maps = [each for each in file.mapped.values() if each.name not in skip] if file else []
        raise Stop(*stop.findings, *(fault for each in maps for fault in each.faults)) from None
