"""Everything that a run reads, as one value, with every problem met on the way."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from migrate.cluster.allow_list import AllowList, read_allow_list
from migrate.cluster.resources_file import ResourcesFile
from migrate.commands.other_maps import OtherMap, maps_out_of_reach, orphan_maps, template_maps
from migrate.drift.baseline_file import BaselineFile, open_baseline
from migrate.drift.matching import match
from migrate.drift.ratchet import Present
from migrate.drift.wire_fields import LiveField, live_fields
from migrate.findings import Finding, Stop, attempt, attempt_each
from migrate.layout.resources import Declarations, read_declarations
from migrate.options import Options, flag
from migrate.plan.decision import Choices
from migrate.progress import Progress
from migrate.repository.discovery import ClusterPaths, Found, says_map
from migrate.repository.files import Repository
from migrate.repository.schema import Schema, read_schema
from migrate.text.edits import Change
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import shown
from migrate.yamltext.parser import parse

if TYPE_CHECKING:  # a check that finds nothing new does not import the reading of hosts
    from migrate.commands.clusters import Cluster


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

    # The hosts of these matter even when no map is left.
    needs_all = options.built or options.snapshot
    watched = [
        p
        for p in found.clusters
        if p.in_scope and ((needs_all and p.hosts) or baseline.rules(p.resources))
    ]
    progress.step = "reading resources.yaml"
    read = {
        paths: attempt(_declarations, repository, options, paths, paths in watched)
        for paths in found.clusters
    }
    unreadable = [f for paths, (_, faults) in read.items() if paths.in_scope for f in faults]
    findings += unreadable or _unknown_names(options, [each for each, _ in read.values() if each])
    mapped = [p for p, (each, faults) in read.items() if faults or (each and each.file.mapped)]
    settled = {
        paths: each.file
        for paths, (each, _) in read.items()
        if each and paths.in_scope and paths not in watched and options.mode == "check"
        if all(match(resource, baseline.lines).is_settled for resource in each.file.mapped.values())
    }
    wanted = [p for p in read if p.in_scope and (p in mapped or p in watched) and p not in settled]
    unread_maps = [OtherMap(p.resources, "migrate it too") for p in mapped if not p.in_scope]
    for paths, (each, _) in read.items():
        unread_maps += (
            template_maps(each.file) if each and not (each.file.mapped and paths.in_scope) else []
        )

    progress.step = "reading hosts.yaml"
    clusters, cluster_faults = attempt_each(
        lambda paths: _cluster(repository, options, baseline, schema, paths, read[paths][0]), wanted
    )
    contents = schema, live_fields(schema), [*filter(None, scripts)], [*filter(None, clusters)]
    findings += cluster_faults
    return Survey(
        repository, options, found, baseline, *contents, [*settled.values()], unread_maps, findings
    )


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
    repository: Repository, options: Options, paths: ClusterPaths, is_watched: bool
) -> Declarations | None:
    source = repository.read(paths.resources)
    if is_watched or says_map(source.encode()):
        return read_declarations(source)
    # It may be a template. Only the names in it could matter, and only to an option.
    is_asked = options.skip or options.per_host or options.only
    return attempt(read_declarations, source)[0] if is_asked else None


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
    paths: ClusterPaths,
    declarations: Declarations | None,
) -> "Cluster | None":
    from migrate.commands.clusters import read_cluster

    skip = frozenset(options.skip) | baseline.skips(paths.resources)
    only = frozenset(options.only) if options.only or options.mode == "freeze" else None
    flags = options.prefer_hosts, options.park, options.park_unknown
    choices = Choices(frozenset(options.per_host), skip, *flags, only)
    ruled = {rule.resource for rule in baseline.rules(paths.resources)}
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
