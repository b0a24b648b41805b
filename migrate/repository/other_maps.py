"""Searching the rest of the repository for maps.

The builder rejects a `resourcemap` key that its allow-list lacks. So the key must stay in the
allow-list while any file that the builder might read still has a map: a test fixture, a JSON file
or a template, even in a submodule.
"""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from migrate.findings import Finding, Place, Stop
from migrate.options import Options
from migrate.repository.discovery import YAML, Found, is_for_tests, role_of
from migrate.repository.files import Repository, says_map
from migrate.repository.git import git
from migrate.repository.listing import (
    Listing,
    files_in,
    list_checkout,
    list_files,
    matcher,
    walk_folder,
)
from migrate.text.source import Source
from migrate.vocabulary import MAP_KEY, MAP_WORD, PROSE_FILE
from migrate.wording import option
from migrate.yamltext.nodes import Document
from migrate.yamltext.parser import parse
from migrate.yamltext.paths import has_key, last_key, walk

_COMMENT_OR_STRING = r"""(?xms)
      ^[ \t]*r?(\"{3}|'{3}).*?\1                        # a docstring
    | (?P<string> "(?:[^"\\\n]|\\.)*" | '[^'\n]*' )     # no comment starts inside a string
    | (?<!\S)(?:\#|//)[^\n]* | (?<!\S)/\*.*?\*/         # shell, Python, C
    | <!--.*?--> | \{\#.*?\#\}                          # XML, Jinja
"""
_MAP_IN_ANY_SYNTAX = rf"""(?ixs)
    {MAP_WORD}
    (?: \\?["']? (?: \]? \s* (?:=>|[:=]) (?!\s*\{{\s*["'\w])    # it is given anything but a mapping
                   | \]\] )                                     # or is a TOML array of tables
      | \s*[>({{] )                                             # or opens an element, call or block
    .{{0,1000}}? \blocation \\?["']? \s* [:=>]                  # and `location` soon follows
    | {MAP_WORD} \s* : \s* \*\w                                 # Or it is given a YAML alias.
"""


class OtherMap(NamedTuple):
    """Something outside the migrated clusters that keeps the key in the allow-list."""

    place: str  # a path, or a phrase such as "the submodule lab/, which cannot be searched"
    release: str  # what would let the key go, such as "remove that map"
    in_test: Place | None = None  # where the map is, if that is in a test folder


def orphan_maps(repository: Repository, options: Options, found: Found) -> Iterator[Finding]:
    """An error for each YAML file that has a map but is no cluster's resources file."""
    if options.resources:
        return
    resources_files = {cluster.resources for cluster in found.clusters}
    backup_folders = tuple(_folder_or_file(path) for path in found.backups)
    for path in found.listing.files:
        if not path.lower().endswith(YAML) or path in resources_files:
            continue
        if is_for_tests(path) or path.startswith(backup_folders):
            continue
        place = _first_map(path, repository.peek(path))
        if place and repository.real(path) not in resources_files:
            message = (
                "this resourcemap belongs to no cluster, because it is not in a resources.yaml"
            )
            remedy = (
                f"Move it to the cluster's resources.yaml, name the file with "
                f"`{option('--resources', path)}`, or leave it out with `{excluding(path)}`."
            )
            yield Finding("layout", place, message, remedy)


def _folder_or_file(path: str) -> str:
    """The folder of a file, with its slash. For a file at the top, only the file itself."""
    folder = posixpath.dirname(path)
    return folder + "/" if folder else path


def maps_out_of_reach(repository: Repository, options: Options, found: Found) -> Iterator[OtherMap]:
    """The maps in the whole checkout that this run does not migrate, and what it cannot see."""
    up = found.listing.top
    top = os.path.realpath(repository.locate(up))
    checkout = found.listing
    if up:  # the repository is a folder inside the checkout
        checkout = list_files(top, list_checkout(top), options.exclude)

    paths = _files_to_search(repository, options, found, checkout)
    for first in _first_maps(repository, found, paths):
        yield _removable(first, excluded_as=first.path.removeprefix(up))
    for folder in checkout.nested:
        paths = files_in(repository, up + folder)
        if not paths:
            place = f"the submodule {up}{folder}, which cannot be searched"
            yield OtherMap(place, f"check it out, or use `{excluding(folder)}`")
        for first in _first_maps(repository, found, paths):
            yield _removable(first, excluded_as=folder)
    if checkout.absent:
        yield from _maps_outside_sparse_checkout(top, checkout.absent)


def _removable(first_map: Place, excluded_as: str) -> OtherMap:
    in_test = first_map if is_for_tests(first_map.path) else None
    return OtherMap(first_map.path, f"remove that map, or use `{excluding(excluded_as)}`", in_test)


def _files_to_search(
    repository: Repository, options: Options, found: Found, checkout: Listing
) -> list[str]:
    """The checkout's files, each once, by their paths from the repository's folder."""
    listing = found.listing
    if listing.prefix is None:
        return list_files(repository.root, None, options.exclude, with_hidden=True).files
    paths = list(listing.files)
    is_excluded = matcher(options.exclude)
    nested = tuple(listing.nested)  # those are searched by themselves
    for path in _files_beside_clusters(repository, found):
        if not is_excluded(path) and not path.startswith(nested):
            paths.append(path)
    for path in checkout.files:
        if not path.startswith(listing.prefix):
            paths.append(listing.top + path)
    return list(dict.fromkeys(paths))


def _files_beside_clusters(repository: Repository, found: Found) -> Iterator[str]:
    """The files under the clusters' folders. The builder may read even those that git ignores."""
    for folder in sorted({posixpath.dirname(cluster.resources) for cluster in found.clusters}):
        inside = walk_folder(repository.locate(folder), may_be_unreadable=lambda _: True)
        yield from sorted(posixpath.join(folder, path) for path in inside)


def _first_maps(repository: Repository, found: Found, paths: list[str]) -> Iterator[Place]:
    """The first map in each of these files, apart from the clusters' own resources files."""
    resources_files = {cluster.resources for cluster in found.clusters}
    for path in paths:
        if path in resources_files:
            continue
        data = repository.if_it_says_map(path)
        if not data or repository.real(path) in resources_files:
            continue
        if place := _first_map(path, data):
            yield place


def _maps_outside_sparse_checkout(top: str, absent: Sequence[str]) -> Iterator[OtherMap]:
    """These files are not on disk, so they are read from git's index."""
    hits = git(top, "grep", "--cached", "-lzIiE", MAP_WORD).rows(passing=(0, 1))
    for path in sorted(set(hits).intersection(absent)):
        text = git(top, "show", f":{path}").text()
        if _first_map(path, text.encode(errors="replace")):
            release = f"check it out, or use `{excluding(path)}`"
            yield OtherMap(f"{path}, outside the sparse checkout", release)


def excluding(path: str) -> str:
    """The --exclude option that matches exactly this file or folder."""
    if "/" not in path.rstrip("/"):
        path = "/" + path  # a bare name would match in every folder
    glob = re.sub(r"[][*?\\]|\A[!#]", r"\\\g<0>", path)
    return option("--exclude", glob)


def _first_map(path: str, data: bytes) -> Place | None:
    """Where a file's first map is. It must have a `location`, except in a resources.yaml."""
    needs_location = role_of(path) != "resources"
    if not says_map(data) or (needs_location and b"location" not in data.lower()):
        return None
    source = Source(path, data.decode(errors="replace"))
    if not path.lower().endswith(YAML):
        return _first_map_in_text(source)
    try:
        document = parse(source)
    except Stop:  # it is a template, or has several documents
        return _first_map_in_text(source)
    offset = _first_map_in_yaml(document, needs_location)
    return None if offset is None else source.place(offset)


def _first_map_in_yaml(document: Document, needs_location: bool) -> int | None:
    """The offset of the first map's key."""
    for steps, node in walk(document.root, lambda steps, _: last_key(steps) == MAP_KEY):
        if last_key(steps) != MAP_KEY:
            continue
        if not needs_location or has_key(node, "location"):
            return document.leaf_before(node.start).start
    return None


def _first_map_in_text(source: Source) -> Place | None:
    if re.search(PROSE_FILE, source.path):
        return None
    code = re.sub(_COMMENT_OR_STRING, _blank_if_comment, source.text)
    found = re.search(_MAP_IN_ANY_SYNTAX, code)
    return source.place(found.start()) if found else None


def _blank_if_comment(found: re.Match[str]) -> str:
    """Spaces stand in for a comment, so that offsets stay as they are."""
    return found["string"] or " " * len(found[0])
