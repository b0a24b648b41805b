"""The Cap'n Proto schema as text: its files, and where its imports may be."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import pairwise, takewhile
from typing import NamedTuple

from migrate import vocabulary
from migrate.findings import Place, Stop
from migrate.grouping import grouped
from migrate.options import MIGRATING, Options
from migrate.repository.discovery import Found
from migrate.repository.files import Repository
from migrate.repository.listing import Listing
from migrate.text.source import Source
from migrate.vocabulary import ROOT_STRUCT, is_host_list, plain, says_limit, says_resource
from migrate.wording import listed

_SCOPES = ("struct", "enum", "interface")
_NUMBER = re.compile(r"(?:U?Int|Float)\d+")
_TOKEN = re.compile(r'#[^\n]*|"(?:[^"\\\n]|\\.)*"|\w+|\S')


class SchemaField(NamedTuple):
    """A field of a struct, as the text declares it. `type` has the words of its type."""

    struct: str
    name: str
    type: tuple[str, ...]
    source: Source
    offset: int


class Schema(NamedTuple):
    """controller.capnp, then the files that it imports.

    `files` has those to compile, then the folders of imports before and after pycapnp's own.
    """

    paths: list[str]
    files: tuple[tuple[str, ...], ...]
    fields: list[SchemaField]


def read_schema(repository: Repository, found: Found, options: Options) -> Schema | None:
    if options.built and not found.schemas:
        message = "--built needs controller.capnp, and none was found"
        raise Stop.at("not-found", None, message, "Name it with --schema.")
    if not (paths := found.schemas):
        return None
    copies = [repository.read(path) for path in paths]
    differing = [copy for copy in copies if _code(copy) != _code(copies[0])]
    is_compiled = options.verify or options.mode in MIGRATING
    if differing and is_compiled and not options.no_wire:
        message = f"this schema differs from {listed([copy.path for copy in differing])}"
        remedy = "Name the one that the builder uses with --schema."
        raise Stop.at("bad-schema", paths[0], message, remedy)
    sources = [copies[0], *differing]
    every = cache(partial(_schema_files, repository, found.listing))
    folders: dict[str, None] = {}
    for source in sources:  # grows as imports are found
        for name in _imports(source):
            path = posixpath.join(posixpath.dirname(source.path), name)
            if name.startswith("/"):
                named = (posixpath.join(folder, name[1:]) for folder in options.schema_include)
                ending = sorted((each[1:] for each in every() if each.endswith(name)), key=len)
                folders |= dict.fromkeys(each.removesuffix(name[1:]) for each in ending[:1])
                path = next((each for each in (*named, *ending) if repository.exists(each)), "")
            if path and repository.exists(path):
                imported = repository.read(repository.real(path))
                if imported not in sources:
                    sources.append(imported)
    fields = [field for source in sources for field in _fields(source)]
    roots = [f.source.path for f in fields if f.struct == ROOT_STRUCT][:1]

    def located(paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(repository.locate(path) for path in dict.fromkeys(paths))

    files = located([paths[0], *roots]), located(options.schema_include), located([*folders, ""])
    return Schema([source.path for source in sources], files, fields)


def _schema_files(repository: Repository, listing: Listing) -> list[str]:
    """Every schema that could be imported, each with a slash before its path."""
    paths = (*listing.files, *listing.excluded, *listing.nested_files(repository))
    return ["/" + path for path in paths if path.endswith(".capnp")]


def _imports(source: Source) -> list[str]:
    tokens = _TOKEN.findall(source.text) if "import" in source.text else []
    return [name[1:-1] for word, name in pairwise(tokens) if word == "import" and name[0] == '"']


def _code(source: Source) -> list[str]:
    return [token for token in _TOKEN.findall(source.text) if token[0] != "#"]


def _fields(source: Source) -> Iterator[SchemaField]:
    """The fields of every struct, without compiling. A union or group is part of its struct."""
    tokens = [token for token in _TOKEN.finditer(source.text) if token[0][0] != "#"]
    words = [token[0] for token in tokens]
    scopes, opening = [""], None
    for index, word in enumerate(words[:-1]):
        if word in _SCOPES and words[index + 1].isidentifier():
            opening = words[index + 1] if word == "struct" else ""
        elif word == "{":
            scopes.append(scopes[-1] if opening is None else opening)
            opening = None
        elif word == "}" and len(scopes) > 1:
            scopes.pop()
        elif scopes[-1] and word.isidentifier() and words[index + 1] in "@:":
            rest = takewhile(lambda each: each not in ";={$", words[index + 1 : index + 40])
            type = tuple(each for each in rest if each.isidentifier())
            yield SchemaField(scopes[-1], word, type, source, tokens[index].start())


def _host_lists(fields: list[SchemaField]) -> list[SchemaField]:
    return [each for each in fields if is_host_list(plain(each.name)) and "List" in each.type[:1]]


def value_lists(fields: list[SchemaField]) -> list[SchemaField]:
    """The fields that could be a host's values: by their name, or as lists of named values."""
    structs = grouped((field.struct, plain(field.name)) for field in fields)
    pairs = {
        struct
        for struct, keys in structs.items()
        if any(key in vocabulary.NAME_FIELDS for key in keys)
        and any(key in vocabulary.VALUE_FIELDS or vocabulary.type_of_field(key) for key in keys)
    }
    roots = {field.struct for field in _host_lists(fields)}
    return [
        field
        for field in fields
        if field.type[:1] in (("List",), ("Map",))
        and field.struct not in roots
        and not (says_limit(key := plain(field.name)) or key in vocabulary.LABELS)
        and (says_resource(key) or field.type[0] == "Map" or not pairs.isdisjoint(field.type))
    ]


def host_fields(fields: list[SchemaField]) -> list[SchemaField]:
    """The fields of a host's struct, and of the structs in it that stand in no list."""
    structs = {field.type[-1] for field in _host_lists(fields)}
    own = [field for field in fields if field.struct in structs]
    nested = {field.type[-1] for field in own if field.type and field.type[0] != "List"}
    return own + [field for field in fields if field.struct in nested - structs]


def typed_places(fields: list[SchemaField], path: str) -> list[bool]:
    """For each list of structs that could serve for the text at a path, whether it has numbers."""
    types = grouped((field.struct, word) for field in fields for word in field.type)
    beside = {field.struct for field in fields if field.name in re.split(r"[.+]", path)[-1:]}
    places = []
    for field in fields:
        key = plain(field.name)
        is_table = field.struct == ROOT_STRUCT and says_resource(key) and key != "resources"
        is_near = is_table or (field.struct in beside and field.struct != ROOT_STRUCT)
        inside = {word for name in field.type for word in types.get(name, ())}
        if is_near and inside and field.type[0] in ("List", "Map") and not says_limit(key):
            places.append(any(map(_NUMBER.fullmatch, (*inside, *field.type))))
    return places


def live_fields(schema: Schema | None) -> dict[str, Place]:
    """Those dead fields of `Resource` that have come alive."""
    return {
        f"Resource.{field.name}": field.source.place(field.offset)
        for field in (schema.fields if schema else ())
        if field.struct == "Resource" and field.name in ("distributions", "hostBased")
    }
