"""Which files the repository has."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse

from migrate.findings import Stop
from migrate.repository.files import Repository, from_system


def list_files(repository: Repository, exclude: Sequence[str]) -> list[str]:
    is_excluded = _matcher(exclude) if exclude else None
    paths = _from_git(repository.root) or _walk(repository.root, is_excluded)
    return sorted(filterfalse(is_excluded, paths) if is_excluded else paths)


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


def _from_git(root: str) -> set[str]:
    """Nothing if this is no checkout, or is a folder that the checkout ignores."""
    if not checkout_top(root):
        return set()
    import subprocess

    # A repository's own config could name a monitor program, which git would run.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-co", "--exclude-standard"]
    try:
        listed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return set()
    return set(listed.decode(errors="surrogateescape").split("\0")) - {""}


def _walk(root: str, is_excluded: Callable[[str], bool] | None) -> Iterator[str]:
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
            elif not (name.startswith(".") or (is_excluded and is_excluded(f"{prefix}{name}/"))):
                waiting.append((entry.path, f"{prefix}{name}/"))
