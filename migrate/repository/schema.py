"""The Cap'n Proto schema as text: its files, and where its imports may be."""

import posixpath
import re
from itertools import pairwise
from typing import NamedTuple

from migrate.findings import Stop
from migrate.options import Options
from migrate.repository.files import Repository
from migrate.text.source import Source
from migrate.wording import listed

TOKEN = re.compile(r'#[^\n]*|"(?:[^"\\\n]|\\.)*"|\w+|\S')


class Schema(NamedTuple):
    """The schema's text: controller.capnp, then the repository's files that it imports."""

    location: str
    sources: list[Source]
    includes: list[str]
    repository_includes: list[str]


def read_schema(
    repository: Repository, paths: list[str], files: list[str], options: Options
) -> Schema | None:
    if not paths:
        return None
    copies = [repository.read(path) for path in paths]
    differing = [copy for copy in copies if copy.text.split() != copies[0].text.split()]
    if differing and not options.no_wire:
        message = f"this schema differs from {listed([copy.path for copy in differing])}"
        remedy = "Name the one that the builder uses with --schema."
        raise Stop.at("bad-schema", paths[0], message, remedy)
    sources = [copies[0], *differing]
    candidates = ["/" + path for path in files if path.endswith(".capnp")]
    folders: dict[str, None] = {}
    for source in sources:  # grows as imports are found
        for name in _imports(source):
            path = posixpath.join(posixpath.dirname(source.path), name)
            if name.startswith("/"):
                named = (posixpath.join(folder, name[1:]) for folder in options.schema_include)
                found = sorted((each[1:] for each in candidates if each.endswith(name)), key=len)
                folders |= dict.fromkeys(each.removesuffix(name[1:]) for each in found[:1])
                path = next((each for each in (*named, *found) if repository.exists(each)), "")
            if path and repository.exists(path):
                imported = repository.read(repository.real(path))
                if imported not in sources:
                    sources.append(imported)
    return Schema(
        repository.locate(paths[0]),
        sources,
        [repository.locate(folder) for folder in options.schema_include],
        [repository.locate(folder) for folder in (*folders, "")],
    )


def _imports(source: Source) -> list[str]:
    tokens = TOKEN.findall(source.text) if "import" in source.text else []
    return [name[1:-1] for word, name in pairwise(tokens) if word == "import" and name[0] == '"']
