"""Telling which files of a tree were written, without reading them."""

import os
from collections.abc import Iterable
from contextlib import suppress

# Tools and editors write in these folders by themselves, and no build puts its output there.
_UNWATCHED_FOLDERS = {".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}

# A file's inode, its size and when it was written. This is a plain tuple, because a checkout may
# have 50,000 files and is compared after every build.
Version = tuple[int, int, int]
Versions = dict[str, Version]  # by absolute path


def versions_under(tops: Iterable[str], except_folder: str = "") -> Versions:
    """The version of each file and link at or under these paths."""
    versions: Versions = {}
    folders = []
    for top in tops:
        if os.path.isdir(top):
            folders.append(top)
        else:
            with suppress(OSError, ValueError):
                versions[top] = _version_of(os.lstat(top))
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    try:
                        versions[entry.path] = _version_of(entry.stat(follow_symlinks=False))
                    except FileNotFoundError:  # it was removed just now
                        continue
                elif entry.name not in _UNWATCHED_FOLDERS and entry.path != except_folder:
                    folders.append(entry.path)
    return versions


def _version_of(status: os.stat_result) -> Version:
    # Nothing can set ctime back, but it also moves when a package cache adds another hard link.
    written_at = status.st_ctime_ns if status.st_nlink == 1 else status.st_mtime_ns
    return status.st_ino, status.st_size, written_at


def changed_between(before: Versions, after: Versions) -> list[str]:
    """The files that were written, created or removed."""
    if before == after:
        return []
    return sorted({location for location, _ in before.items() ^ after.items()})
