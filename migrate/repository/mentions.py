"""The other files that still speak of `resourcemap`: code, tests and docs to look at by hand."""

import os
import re
import stat
from collections.abc import Iterable

from migrate.repository.files import Repository

# Not this tool's own name, which stands in settings and CI files.
_MENTION = re.compile(rb"(?<![a-z0-9])resourcemap(?![a-z0-9]|-migrate|-baseline)")
_MOST_BYTES = 4 * 1024 * 1024
_READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)


def mentions_map(data: bytes) -> bool:
    lower = data.lower()
    return b"resourcemap" in lower and b"\0" not in data and _MENTION.search(lower) is not None


def find_mentions(repository: Repository, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if mentions_map(_head(repository.locate(path)))]


def _head(location: str) -> bytes:
    """The file's first bytes, or none if it cannot be read: no result depends on them."""
    try:
        descriptor = os.open(location, _READ)
        try:
            status = os.fstat(descriptor)
            is_file = stat.S_ISREG(status.st_mode)
            return os.read(descriptor, min(status.st_size, _MOST_BYTES)) if is_file else b""
        finally:
            os.close(descriptor)
    except OSError:
        return b""
