"""Choosing and reading the Cap'n Proto schema of the controller's message.

The schema starts at the file that defines `ClusterConfig`, or at one that imports it:

    controller.capnp   struct Host {...}
    config.capnp       using C = import "controller.capnp";  struct ClusterConfig {...}
    rpc.capnp          struct Request { config @0 :import "config.capnp".ClusterConfig; }

Here it is config.capnp with controller.capnp. A builder may write a whole `Request`, so with
--verify, rpc.capnp is compiled too.
"""

from collections.abc import Iterable
from typing import NamedTuple

from migrate.findings import Place, Stop
from migrate.options import MIGRATING, Options
from migrate.repository.discovery import Found, defines_root, is_for_tests, role_of
from migrate.repository.files import Repository
from migrate.repository.schema_fields import SchemaField, fields_of, tokens_of
from migrate.repository.schema_files import SchemaFiles
from migrate.repository.schema_imports import SchemaImports
from migrate.text.source import Source
from migrate.vocabulary import ROOT_STRUCT
from migrate.wording import listed


class Schema(NamedTuple):
    """The schema, as text. Only the child process compiles it."""

    paths: list[str]  # the file that it starts at, then its other files
    files: SchemaFiles
    fields: list[SchemaField]


def read_schema(repository: Repository, found: Found, options: Options) -> Schema | None:
    if not found.schemas:
        if options.built:
            message = f"--built needs a schema, but no .capnp file defines {ROOT_STRUCT}"
            raise Stop.at("not-found", None, message, "Name the schema with --schema.")
        return None

    imports = SchemaImports(repository, found.listing, options.schema_include)
    chosen, *copies = _choose(repository, imports, found.schemas, options)
    differing = [copy for copy in copies if _code(copy) != _code(chosen)]
    if differing and _will_be_compiled(options):
        others = listed([copy[0].path for copy in differing])
        message = f"the repository has more than one schema, and this one differs from {others}"
        remedy = "Name the one that the builder uses with --schema."
        raise Stop.at("bad-schema", chosen[0].path, message, remedy)

    sources = _each_once([chosen, *differing])
    fields = [field for source in sources for field in fields_of(source)]
    compiled = [chosen[0], *(field.source for field in fields)]
    if options.verify:
        envelopes = _envelopes(repository, imports, found, _each_once([chosen, *copies]))
        compiled += envelopes
        sources += envelopes
    files = SchemaFiles(
        to_compile=_located(repository, (source.path for source in compiled)),
        named_folders=_located(repository, options.schema_include),
        assumed_folders=_located(repository, [*imports.assumed_folders, ""]),
    )
    return Schema([source.path for source in sources], files, fields)


def _choose(
    repository: Repository, imports: SchemaImports, candidates: list[str], options: Options
) -> list[list[Source]]:
    """Each copy of the schema, as its first file and then the files that this imports.

    The file that --schema names, or else controller.capnp, tells which `ClusterConfig` is meant
    if there are several: the one that it defines or imports, or else the one that imports it.
    """
    if options.schema:
        preferred = [repository.real(options.schema)]
    else:
        preferred = [path for path in candidates if role_of(path) == "controller"]
    from_preferred = [imports.with_imports(path) for path in preferred]
    complete = [sources for sources in from_preferred if _has_root(sources)]
    if complete:
        return complete

    others = [imports.with_imports(path) for path in candidates if path not in preferred]
    importing = [sources for sources in others if _has_any_of(sources, preferred)]
    if importing:
        return importing
    if options.schema or not others:
        return from_preferred
    return others


def _has_root(sources: list[Source]) -> bool:
    return any(defines_root(source.encode()) for source in sources)


def _has_any_of(sources: list[Source], paths: list[str]) -> bool:
    return any(source.path in paths for source in sources)


def _code(sources: list[Source]) -> list[str]:
    """What two copies of a schema must agree in: everything but comments and spacing."""
    return [token[0] for source in sources for token in tokens_of(source.text)]


def _will_be_compiled(options: Options) -> bool:
    if options.no_wire:
        return False
    return bool(options.verify) or options.mode in MIGRATING


def _envelopes(
    repository: Repository, imports: SchemaImports, found: Found, own: list[Source]
) -> list[Source]:
    """The other files that import the schema's `ClusterConfig`, and put it in a struct."""
    roots = [source.path for source in own if defines_root(source.encode())]
    envelopes = []
    for path in found.listing.files:
        if not path.endswith(".capnp") or is_for_tests(path):
            continue
        text = repository.peek(path).decode(errors="replace")
        if not any(ROOT_STRUCT in field.type for field in fields_of(Source(path, text))):
            continue
        sources = imports.with_imports(repository.real(path))
        if sources[0] in own or not _has_any_of(sources, roots):
            continue
        # A missing import would abort the compiler, and the message may not need this file.
        if imports.are_all_found(sources):
            envelopes.append(sources[0])
    return envelopes


def _each_once(groups: list[list[Source]]) -> list[Source]:
    return list(dict.fromkeys(source for group in groups for source in group))


def _located(repository: Repository, paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(repository.locate(path) for path in dict.fromkeys(paths))


def live_fields(schema: Schema | None) -> dict[str, Place]:
    """The fields of `Resource` that would carry a resourcemap, if the schema has them after all."""
    if schema is None:
        return {}
    places = {}
    for field in schema.fields:
        if field.struct == "Resource" and field.name in ("distributions", "hostBased"):
            places[f"Resource.{field.name}"] = field.source.place(field.offset)
    return places
