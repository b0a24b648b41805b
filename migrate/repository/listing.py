"""Which files the repository has: what git lists in a checkout, or else what a walk finds."""

import os
import re
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from typing import NamedTuple

from migrate.findings import Stop
from migrate.repository.files import Repository
from migrate.repository.git import GitCall, git

PathTest = Callable[[str], bool]

# Each row is a tag, a space and a path: `H` if tracked, `?` if not, `S` if sparse.
_LIST_FILES = ("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
_SUBMODULE_PATH = r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$'
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")  # of a virtual or a conda environment

# By folder, the listings that `listing_ahead` has started and `list_checkout` has yet to read.
_started: dict[str, GitCall] = {}


class Listing(NamedTuple):
    """The files of a folder, by their paths from it."""

    files: list[str]
    absent: list[str]  # tracked files that a sparse checkout leaves out
    nested: list[str]  # submodules and other checkouts inside, each with a closing slash
    prefix: str | None  # from the checkout's top to the folder, as in `src/`; None if no checkout
    untracked: Set[str] = frozenset()  # those of `files` that git does not track
    excluded: Sequence[str] = ()  # what --exclude has taken out of `files`

    @property
    def top(self) -> str:
        """The way from the folder up to the checkout's top, such as `../../`."""
        return "../" * (self.prefix or "").count("/")

    def nested_files(self, repository: Repository) -> Iterator[str]:
        for folder in self.nested:
            yield from files_in(repository, folder)


@contextmanager
def listing_ahead(root: str) -> Iterator[None]:
    """Have git start now on the listing that `list_checkout` will need in this block."""
    if checkout_top(root):
        with suppress(Stop):  # `list_checkout` will try again, and report it
            _started[root] = git(root, *_LIST_FILES)
    try:
        yield
    finally:
        if root in _started:
            _started.pop(root).cancel()


def list_checkout(root: str) -> Listing | None:
    """What git tracks or does not ignore. None outside a checkout, or in an ignored folder."""
    top = checkout_top(root)
    if top is None:
        return None
    call = _started.pop(root, None) or git(root, *_LIST_FILES)
    rows = call.rows()
    if not rows:
        return None

    paths = set()
    untracked = set()
    absent = set()
    nested = set()
    for row in rows:
        tag, _, path = row.partition(" ")
        if tag == "?":
            untracked.add(path)
        if tag == "S" and not os.path.lexists(os.path.join(root, path)):
            absent.add(path)
        elif path.endswith("/"):  # git does not look inside another checkout
            nested.add(path)
        else:
            paths.add(path)

    prefix = os.path.join(root, "").removeprefix(os.path.join(top, "")).replace(os.sep, "/")
    for module in _submodules(top, prefix):  # git lists each as if it were a file
        if module in paths or module in absent:
            paths.discard(module)
            nested.add(module + "/")
    return Listing(sorted(paths), sorted(absent), sorted(nested), prefix, untracked)


def _submodules(top: str, prefix: str) -> list[str]:
    """The submodules under a folder of the checkout, by their paths from that folder."""
    try:
        with open(os.path.join(top, ".gitmodules"), errors="surrogateescape") as file:
            paths = re.findall(_SUBMODULE_PATH, file.read())
    except OSError:
        return []
    return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]


def checkout_top(folder: str) -> str | None:
    """The nearest folder with a `.git`, from this one upwards."""
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def list_files(
    root: str, checkout: Listing | None, exclude: Sequence[str], with_hidden: bool = False
) -> Listing:
    """The files, less what --exclude matches. With no `checkout`, the folder is walked."""
    is_excluded = matcher(exclude)
    listing = checkout
    if listing is None:
        files = sorted(walk_folder(root, may_be_unreadable=is_excluded, with_hidden=with_hidden))
        listing = Listing(files, absent=[], nested=[], prefix=None)
    if not exclude:
        return listing

    def kept(paths: list[str]) -> list[str]:
        return [path for path in paths if not is_excluded(path)]

    files = kept(listing.files)
    return listing._replace(
        files=files,
        absent=kept(listing.absent),
        nested=kept(listing.nested),
        excluded=sorted(set(listing.files).difference(files)),
    )


def matcher(globs: Sequence[str]) -> PathTest:
    """A test of paths against globs, which mean what they would in .gitignore."""
    if not globs:
        return lambda _: False
    from pathspec import GitIgnoreSpec  # Imported late: most runs have no --exclude.

    # .gitignore spells `./attic` as `/attic`.
    lines = [glob[1:] if glob.startswith("./") else glob for glob in globs]
    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except ValueError as error:
        remedy = "Write it as in .gitignore, such as attic/**."
        raise Stop.at("usage", None, f"--exclude: {error}", remedy) from None


def files_in(repository: Repository, folder: str) -> list[str]:
    """The files under a folder, whatever git says of them. `folder` ends with a slash."""
    location = repository.locate(folder)
    if not os.path.isdir(location):
        return []
    return [folder + path for path in sorted(walk_folder(location))]


def walk_folder(
    root: str, may_be_unreadable: PathTest | None = None, with_hidden: bool = False
) -> Iterator[str]:
    """The files under a folder, apart from those of Python environments.

    A folder that cannot be read could hide a map, so it stops the run unless it
    `may_be_unreadable`. Hidden folders are entered only `with_hidden`.
    """
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        entries = _entries_of(root, folder, may_be_unreadable)
        if folder and any(entry.name in _ENVIRONMENT_MARKS for entry in entries):
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield folder + entry.name
            elif with_hidden or not entry.name.startswith("."):
                waiting.append(f"{folder}{entry.name}/")


def _entries_of(
    root: str, folder: str, may_be_unreadable: PathTest | None
) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(os.path.join(root, folder)) as entries:
            return list(entries)
    except OSError as error:
        if folder == "lost+found/" or (may_be_unreadable and may_be_unreadable(folder)):
            return []
        message = f"cannot look into this folder: {error.strerror}"
        remedy = "Check its permissions, or leave it out with --exclude."
        raise Stop.at("unreadable", folder or ".", message, remedy) from None
