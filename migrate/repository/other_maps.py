"""Maps outside the clusters that are migrated. They are found by content, so none is overlooked."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from migrate.cluster.resources_file import ResourcesFile, has_locations
from migrate.findings import Finding, Stop
from migrate.options import Options
from migrate.repository.discovery import MAP_FIELD, YAML, Found, is_for_tests, role_of, says_map
from migrate.repository.files import Repository
from migrate.repository.listing import git, list_files, walk_folder
from migrate.text.source import Source
from migrate.vocabulary import MAP_KEY, MAP_WORD
from migrate.wording import option
from migrate.yamltext.parser import parse
from migrate.yamltext.paths import last_key, walk

# What a builder may read. JSON of another name is usually its output, which repeats the old maps.
_MAY_BE_INPUT = re.compile(
    r"(?i)\.(?:ya?ml(?:\.[^/]*)?|toml|j2|jinja2?|inc?|tm?pl)\Z|(?:\A|/)resources.*\.json\Z"
)
_TOML_FIELD = re.compile(rf"""(?im)^[^#\n]*{MAP_WORD}["']?\s*(?:=|]])""".encode())


class OtherMap(NamedTuple):
    """A place that keeps the key in the allow-list, and the way to release it."""

    place: str
    release: str


def orphan_maps(repository: Repository, options: Options, found: Found) -> Iterator[Finding]:
    """A fault for each file that has a map and is no cluster's."""
    for path, source, offset in () if options.resources else _maps(repository, found, False):
        remedy = (
            f"Move it to the cluster's resources.yaml, name the file with "
            f"`{option('--resources', path)}`, or leave it out with `{_excluding(path)}`."
        )
        yield Finding(
            "layout", source.place(offset), "this resourcemap belongs to no cluster", remedy
        )


def template_maps(file: ResourcesFile) -> list[OtherMap]:
    source = file.document.source
    places = (f"the template at {source.path}:{source.place(at).line}" for at in file.template_maps)
    return [OtherMap(place, "remove its map") for place in places]


def maps_out_of_reach(repository: Repository, options: Options, found: Found) -> Iterator[OtherMap]:
    """Maps that this run does not migrate, and places that it cannot look into."""
    for in_tests in (True, False) if options.resources else (True,):
        for path, _, _ in _maps(repository, found, in_tests):
            yield OtherMap(path, f"remove that map, or use `{_excluding(path)}`")
    listing, root = found.listing, repository.root
    every = (
        listing.files
        if listing.prefix is not None
        else list_files(root, options.exclude, True).files
    )
    for path in sorted(set(filter(_MAY_BE_INPUT.search, every)).difference(found.yaml)):
        if _has_map(repository, path) and repository.real(path) not in (
            c.resources for c in found.clusters
        ):
            yield OtherMap(path, f"remove that map, or use `{_excluding(path)}`")
    if listing.prefix:
        root = os.path.realpath(repository.locate(listing.top))
        listing = list_files(root, options.exclude)
        for path in listing.files:
            if not path.startswith(found.listing.prefix or "") and _has_map(
                repository, found.listing.top + path
            ):
                release = f"run at the checkout's top, or use `{_excluding(path)}`"
                yield OtherMap(found.listing.top + path, release)
    if any(path.lower().endswith(YAML) for path in listing.absent):
        pattern = f"^[^#]*{MAP_WORD}[\"']?[[:space:]]*:"
        hits = git(
            root, "grep", "--cached", "-lziE", pattern, "--", "*.yaml", "*.yml", passing=(0, 1)
        )
        for path in sorted(set(hits) & set(listing.absent)):
            release = f"check it out, or use `{_excluding(path)}`"
            yield OtherMap(f"{path}, outside the sparse checkout", release)
    for folder in listing.nested:
        location = repository.locate(found.listing.top + folder)
        inside = list(walk_folder(location)) if os.path.isdir(location) else []
        if not inside:
            release = f"check it out, or use `{_excluding(folder)}`"
            yield OtherMap(f"the submodule {folder}, which cannot be searched", release)
        for path in sorted(folder + name for name in inside):
            if _has_map(repository, found.listing.top + path):
                yield OtherMap(path, f"migrate that checkout, or use `{_excluding(folder)}`")


def _excluding(path: str) -> str:
    anchored = path if "/" in path.rstrip("/") else "/" + path
    return option("--exclude", re.sub(r"[][*?\\]|\A[!#]", r"\\\g<0>", anchored))


def _maps(
    repository: Repository, found: Found, in_tests: bool
) -> Iterator[tuple[str, Source, int]]:
    """The first map of each YAML file that is no cluster's resources file."""
    clusters = {each.resources for each in found.clusters}
    for path in found.yaml:
        if path not in clusters and is_for_tests(path) == in_tests:
            first = _first_map(repository, path)
            if first and repository.real(path) not in clusters:
                yield path, *first


def _has_map(repository: Repository, path: str) -> bool:
    if path.lower().endswith(".toml"):
        data = repository.peek(path)
        return b"location" in data.lower() and _TOML_FIELD.search(data) is not None
    return _MAY_BE_INPUT.search(path) is not None and _first_map(repository, path) is not None


def _first_map(repository: Repository, path: str) -> tuple[Source, int] | None:
    """Where the file's first map is. In a resources.yaml, an empty one counts too."""
    data, is_resources = repository.peek(path), role_of(path) == "resources"
    if not (says_map(data) and (is_resources or b"location" in data.lower())):
        return None
    source = Source(path, data.decode(errors="replace"))
    try:
        document = parse(source)
    except Stop:  # a template, or several documents: only the text can tell
        found = MAP_FIELD.search(data)
        return (source, len(data[: found.start()].decode(errors="replace"))) if found else None
    for steps, node in walk(document.root, lambda steps, _: last_key(steps) == MAP_KEY):
        if last_key(steps) == MAP_KEY and (is_resources or has_locations(node)):
            return source, document.leaf_before(node.start).start
    return None
