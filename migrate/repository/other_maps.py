"""Maps outside the migrated clusters, and mere mentions of the word. Both are found by content."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import NamedTuple

from migrate.findings import Finding, Stop
from migrate.options import Options
from migrate.repository.discovery import YAML, Found, is_for_tests, role_of
from migrate.repository.files import Repository, says_map
from migrate.repository.listing import git, list_checkout, list_files, matcher, walk_folder
from migrate.text.source import Source
from migrate.vocabulary import MAP_KEY, MAP_WORD, PROSE_FILE
from migrate.wording import option
from migrate.yamltext.parser import parse
from migrate.yamltext.paths import has_key, last_key, walk

# A docstring or a comment, else in the second group text in quotes, where no comment starts.
_REMARK = r"""(?xms)
    ^[ \t]*r?(\"{3}|'{3}).*?\1 | ("(?:[^"\\\n]|\\.)*"|'[^'\n]*')
    | (?<!\S)(?:\#|//)[^\n]* | (?<!\S)/\*.*?\*/ | <!--.*?--> | \{\#.*?\#\}
"""
# The key, then anything but a mapping, with the key `location` soon after. Or an alias.
_MAP = rf"""(?ixs)
    {MAP_WORD} (?: \\?["']? (?: \]? \s* (?:=>|[:=]) (?!\s*\{{\s*["'\w]) | \]\] ) | \s*[>({{] )
    .{{0,1000}}? \blocation \\?["']? \s* [:=>] | {MAP_WORD} \s* : \s* \*\w
"""
# Not this tool's own name, which stands in settings and CI files.
_MENTION = rb"(?i)(?<![a-z0-9])resourcemap(?![a-z0-9]|-migrate|-baseline)"
_COMMENT = rb"\s*(?:#|//|/\*|\*|<!--)"


class OtherMap(NamedTuple):
    """A place that keeps the key in the allow-list, and the way to release it."""

    place: str
    release: str


def orphan_maps(repository: Repository, options: Options, found: Found) -> Iterator[Finding]:
    """A fault for each YAML file that has a map and is no cluster's."""
    clusters = {each.resources for each in found.clusters}
    backups = tuple(re.sub(r"(?<=/)[^/]*\Z", "", path) for path in found.backups)
    for path in () if options.resources else found.listing.files:
        is_other_yaml = path.lower().endswith(YAML) and path not in clusters
        if not is_other_yaml or is_for_tests(path) or path.startswith(backups):
            continue
        first = _first_map(path, repository.peek(path))
        if first and repository.real(path) not in clusters:
            remedy = (
                f"Move it to the cluster's resources.yaml, name the file with "
                f"`{option('--resources', path)}`, or leave it out with `{excluding(path)}`."
            )
            place = first[0].place(first[1])
            yield Finding("layout", place, "this resourcemap belongs to no cluster", remedy)


def maps_out_of_reach(repository: Repository, options: Options, found: Found) -> Iterator[OtherMap]:
    """Maps that this run does not migrate, and places that it cannot look into."""
    root, listing, top = repository.root, found.listing, found.listing.top
    paths = [*listing.files, *filterfalse(matcher(options.exclude), _beside(repository, found))]
    if listing.prefix is None:
        paths = list_files(root, None, options.exclude, with_hidden=True).files
    if listing.prefix:
        root = os.path.realpath(repository.locate(top))
        listing = list_files(root, list_checkout(root), options.exclude)
        paths += [top + p for p in listing.files if not p.startswith(found.listing.prefix or "")]
    folders = [top + folder for folder in listing.nested]
    inside = list(listing._replace(nested=folders).nested_files(repository))

    known = {each.resources for each in found.clusters}
    for path in dict.fromkeys([*paths, *inside]):
        data = b"" if path in known else repository.if_it_says_map(path)
        if data and repository.real(path) not in known and _first_map(path, data):
            name = next((each for each in folders if path.startswith(each)), path)
            yield OtherMap(path, f"remove that map, or use `{excluding(name.removeprefix(top))}`")
    for folder in folders:
        if not any(path.startswith(folder) for path in inside):
            release = f"check it out, or use `{excluding(folder.removeprefix(top))}`"
            yield OtherMap(f"the submodule {folder}, which cannot be searched", release)
    if listing.absent:
        hits = git(root, "grep", "--cached", "-lzIiE", MAP_WORD, passing=(0, 1))
        for path in sorted(set(hits) & set(listing.absent)):
            text = git(root, "show", f":{path}", whole=True)[0]
            if _first_map(path, text.encode(errors="replace")):
                release = f"check it out, or use `{excluding(path)}`"
                yield OtherMap(f"{path}, outside the sparse checkout", release)


def _beside(repository: Repository, found: Found) -> Iterator[str]:
    """The files in the clusters' folders, even if git ignores them."""
    for folder in sorted({posixpath.dirname(each.resources) for each in found.clusters}):
        inside = walk_folder(repository.locate(folder), lambda _: True)
        yield from sorted(posixpath.join(folder, path) for path in inside)


def excluding(path: str) -> str:
    anchored = path if "/" in path.rstrip("/") else "/" + path
    return option("--exclude", re.sub(r"[][*?\\]|\A[!#]", r"\\\g<0>", anchored))


def _first_map(path: str, data: bytes) -> tuple[Source, int] | None:
    """Where the file's first map is. In a resources.yaml, an empty one counts too."""
    is_resources = role_of(path) == "resources"
    if not (says_map(data) and (is_resources or b"location" in data.lower())):
        return None
    source = Source(path, data.decode(errors="replace"))
    try:
        document = parse(source) if path.lower().endswith(YAML) else None
    except Stop:  # a template, or several documents: only the text can tell
        document = None
    if document:
        for steps, node in walk(document.root, lambda steps, _: last_key(steps) == MAP_KEY):
            if last_key(steps) == MAP_KEY and (is_resources or has_key(node, "location")):
                return source, document.leaf_before(node.start).start
        return None
    code = re.sub(_REMARK, lambda found: found[2] or " " * len(found[0]), source.text)
    found = None if re.search(PROSE_FILE, path) else re.search(_MAP, code)
    return (source, found.start()) if found else None


class Mention(NamedTuple):
    """A line that says the word. Mentions sort as they matter: code first, and prose last."""

    is_excluded: bool
    is_prose: bool
    path: str
    line: int
    text: str


def mentions_in(path: str, data: bytes, is_excluded: bool = False) -> Iterable[Mention]:
    is_prose = re.search(PROSE_FILE, path) is not None
    for number, line in enumerate(data.split(b"\n") if data else (), 1):
        if found := re.search(_MENTION, line):
            text = line[max(found.start() - 60, 0) : found.end() + 60].decode(errors="replace")
            is_comment = re.match(_COMMENT, line) is not None
            yield Mention(is_excluded, is_prose or is_comment, path, number, text.strip())
