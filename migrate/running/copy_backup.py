"""The real files as they were before a preview, in case a build in the copy overwrites one."""

import os
import stat
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from migrate.repository.files import MAX_BYTES


class _Saved(NamedTuple):
    """A file or a link in the backup."""

    offset: int  # of its content, or a link's target, in the archive
    length: int
    status: os.stat_result


class Backup:
    """Files by their absolute path. They share one archive, which is far quicker than a copy."""

    def __init__(self, archive: BinaryIO) -> None:
        self._archive = archive  # an empty file, open for appending and reading
        self._length = 0
        self._saved: dict[str, _Saved] = {}

    def add(self, location: str, status: os.stat_result, content: bytes) -> None:
        """Save a file that the caller has just read."""
        self._saved[location] = _Saved(self._length, len(content), status)
        self._length += self._archive.write(content)

    def save(self, location: str) -> None:
        """Read a file and save it. If it cannot be read, an older version is forgotten too."""
        self._saved.pop(location, None)
        try:
            status = os.lstat(location)
        except OSError:  # it has gone
            return
        content = bytes_or_link_target(location)
        if content is not None:
            self.add(location, status, content)

    def flush(self) -> None:
        """Write out what is buffered, so that a full disk shows now and not during a restore."""
        self._archive.flush()

    def status_of(self, location: str) -> os.stat_result | None:
        """The file's status when it was saved, or None if the backup lacks it."""
        if location not in self._saved:
            return None
        return self._saved[location].status

    def content_of(self, location: str) -> bytes:
        """The saved bytes, which are empty if the backup lacks the file."""
        if location not in self._saved:
            return b""
        saved = self._saved[location]
        self._archive.seek(saved.offset)
        return self._archive.read(saved.length)

    def extract(self, location: str, destination: str) -> None:
        """Write the saved version of `location` at `destination`, with its mode and dates."""
        status = self._saved[location].status
        content = self.content_of(location)
        was_link = stat.S_ISLNK(status.st_mode)
        with suppress(FileNotFoundError):
            if was_link or os.path.islink(destination):
                os.unlink(destination)
            elif not os.access(destination, os.W_OK):
                os.chmod(destination, stat.S_IRUSR | stat.S_IWUSR)
        if was_link:
            os.symlink(content, destination)
            return
        with open(destination, "wb") as file:  # in place, so that its hard links are mended too
            file.write(content)
        os.chmod(destination, stat.S_IMODE(status.st_mode))
        os.utime(destination, ns=(status.st_atime_ns, status.st_mtime_ns))


def bytes_or_link_target(location: str) -> bytes | None:
    """What a file or a link holds. None if it is very large, special, unreadable or missing."""
    try:
        status = os.lstat(location)
        if stat.S_ISLNK(status.st_mode):
            return os.fsencode(os.readlink(location))
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
            return None
        with open(location, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return None
