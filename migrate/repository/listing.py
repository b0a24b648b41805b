"""Which files the repository has."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse
from typing import NamedTuple

from migrate.findings import Stop
from migrate.repository.files import from_system, to_system


class Listing(NamedTuple):
    """A folder's files, less those that are excluded.

    `absent` are those that a sparse checkout leaves out, and `nested` the submodules and other
    checkouts inside. `prefix` leads from the checkout's top to the folder, and is None in none.
    """

    files: list[str]
    absent: list[str]
    nested: list[str]
    prefix: str | None

    @property
    def top(self) -> str:
        """The way from the folder up to the checkout's top."""
        return "../" * (self.prefix or "").count("/")


def list_files(root: str, exclude: Sequence[str], with_hidden: bool = False) -> Listing:
    """The files. Outside a checkout, hidden folders are entered only `with_hidden`."""
    is_excluded = _matcher(exclude) if exclude else None

    def kept(paths: Iterator[str] | set[str]) -> list[str]:
        return sorted(filterfalse(is_excluded, paths) if is_excluded else paths)

    top = checkout_top(root)
    rows = git(root, "ls-files", "-z", "-t", "-co", "--exclude-standard") if top else []
    if not (top and rows):  # no checkout, or a folder that it ignores
        return Listing(kept(walk_folder(root, is_excluded, with_hidden)), [], [], None)
    paths = {row[2:] for row in rows}
    absent = {row[2:] for row in rows if row[0] == "S" and not os.path.lexists(_at(root, row[2:]))}
    prefix = (
        "" if top == root else from_system(os.path.relpath(root, top)).replace(os.sep, "/") + "/"
    )
    modules = {path.removeprefix(prefix) for path in _submodules(top) if path.startswith(prefix)}
    nested = {row[2:] for row in rows if row[-1] == "/"} | {path + "/" for path in modules & paths}
    return Listing(kept(paths - absent - nested - modules), kept(absent), kept(nested), prefix)


def _at(root: str, path: str) -> str:
    return os.path.join(root, to_system(path))


def _submodules(top: str) -> list[str]:
    try:
        with open(os.path.join(top, ".gitmodules"), errors="surrogateescape") as file:
            return re.findall(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$', file.read())
    except OSError:
        return []


def git(root: str, *arguments: str, passing: Sequence[int] = (0,)) -> list[str]:
    """The NUL-separated output of a git command that only reads."""
    import subprocess

    # A repository's own config could name a monitor program, which git would run.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, stdin=subprocess.DEVNULL)
        if done.returncode in passing:
            return done.stdout.decode(errors="surrogateescape").split("\0")[:-1]
        cause = " ".join(done.stderr.decode(errors="replace").split())
    except OSError as error:
        cause = error.strerror or "no message"
    message = f"this is a git checkout, and git cannot list its files: {cause}"
    raise Stop.at("unreadable", None, message, "Make `git status` work here, then run again.")


def _matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """A test of paths against globs, which mean what they do in .gitignore."""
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
            if prefix == "lost+found/":
                continue
            message = f"cannot look into this folder: {error.strerror}"
            remedy = "Check its permissions, or leave it out with --exclude."
            raise Stop.at("unreadable", prefix or ".", message, remedy) from None
        if prefix and any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
            continue
        for entry in entries:
            name = entry.name if entry.name.isascii() else from_system(entry.name)
            if not entry.is_dir(follow_symlinks=False):
                yield prefix + name
            elif not (
                (name.startswith(".") and not with_hidden)
                or (is_excluded and is_excluded(f"{prefix}{name}/"))
            ):
                waiting.append((entry.path, f"{prefix}{name}/"))
