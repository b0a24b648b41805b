"""Which files the repository has."""

import os
import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import filterfalse
from typing import NamedTuple

from migrate.findings import Stop
from migrate.repository.files import Repository

# A hook sets these, and git would then take the current folder for the checkout's top.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class Listing(NamedTuple):
    """A folder's files, apart from those that are `excluded`. Some may be `untracked`.

    `absent` are those that a sparse checkout leaves out, and `nested` the submodules and other
    checkouts inside. `prefix` leads from the checkout's top to the folder, and is None in none.
    """

    files: list[str]
    absent: list[str]
    nested: list[str]
    prefix: str | None
    untracked: Set[str] = frozenset()
    excluded: Sequence[str] = ()

    @property
    def top(self) -> str:
        """The way from the folder up to the checkout's top."""
        return "../" * (self.prefix or "").count("/")

    def nested_files(self, repository: Repository) -> Iterator[str]:
        for folder in self.nested:
            if os.path.isdir(location := repository.locate(folder)):
                yield from (folder + name for name in sorted(walk_folder(location)))


def list_checkout(root: str) -> Listing | None:
    """What git tracks or does not ignore, unless this is no checkout or an ignored folder."""
    top = checkout_top(root)
    rows = git(root, "ls-files", "-z", "-t", "-co", "--exclude-standard") if top else []
    if not (top and rows):
        return None
    paths = {row[2:] for row in rows}
    absent = {row[2:] for row in rows if row[0] == "S" and not os.path.lexists(f"{root}/{row[2:]}")}
    prefix = os.path.join(root, "").removeprefix(os.path.join(top, ""))
    prefix = prefix.replace(os.sep, "/")
    modules = {path.removeprefix(prefix) for path in _submodules(top) if path.startswith(prefix)}
    nested = {row[2:] for row in rows if row[-1] == "/"} | {path + "/" for path in modules & paths}
    untracked = {row[2:] for row in rows if row[0] == "?"}
    files = sorted(paths - absent - nested - modules)
    return Listing(files, sorted(absent), sorted(nested), prefix, untracked)


def list_files(
    root: str, checkout: Listing | None, exclude: Sequence[str], with_hidden: bool = False
) -> Listing:
    """The files. Outside a checkout, hidden folders are entered only `with_hidden`."""
    is_excluded = matcher(exclude)
    listing = checkout or Listing(sorted(walk_folder(root, is_excluded, with_hidden)), [], [], None)
    files, absent, nested = (list(filterfalse(is_excluded, paths)) for paths in listing[:3])
    excluded = sorted(set(listing.files).difference(files)) if exclude else []
    return listing._replace(files=files, absent=absent, nested=nested, excluded=excluded)


def environment_for_git() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}


def _submodules(top: str) -> list[str]:
    try:
        with open(os.path.join(top, ".gitmodules"), errors="surrogateescape") as file:
            return re.findall(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$', file.read())
    except OSError:
        return []


def git(
    root: str, *arguments: str, passing: Sequence[int] = (0,), whole: bool = False
) -> list[str]:
    """The output of a git command that only reads: its NUL-separated parts, or the `whole`."""
    import subprocess

    # A repository's own config could name a monitor program, which git would run.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command,
            cwd=root,
            env=environment_for_git(),
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        if done.returncode in passing:
            output = done.stdout.decode(errors="surrogateescape")
            return [output] if whole else output.split("\0")[:-1]
        cause = " ".join(done.stderr.decode(errors="replace").split())
    except OSError as error:
        cause = error.strerror or "no message"
    message = f"this is a git checkout, and git cannot list its files: {cause}"
    raise Stop.at("unreadable", None, message, "Make `git status` work here, then run again.")


def matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """A test of paths against globs, which mean what they do in .gitignore."""
    if not globs:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    lines = [glob[1:] if glob.startswith("./") else glob for glob in globs]
    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except ValueError as error:
        remedy = "Write it as in .gitignore, such as attic/**."
        raise Stop.at("usage", None, f"--exclude: {error}", remedy) from None


def checkout_top(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def walk_folder(
    root: str, is_excluded: Callable[[str], bool] | None = None, with_hidden: bool = False
) -> Iterator[str]:
    waiting = [(root, "")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            with os.scandir(folder) as found:
                entries = list(found)
        except OSError as error:
            if prefix == "lost+found/" or (is_excluded and is_excluded(prefix)):
                continue
            message = f"cannot look into this folder: {error.strerror}"
            remedy = "Check its permissions, or leave it out with --exclude."
            raise Stop.at("unreadable", prefix or ".", message, remedy) from None
        if prefix and any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield prefix + entry.name
            elif with_hidden or not entry.name.startswith("."):
                waiting.append((entry.path, f"{prefix}{entry.name}/"))
