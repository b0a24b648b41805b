"""Noticing when a build in the copy writes a real file, and taking new values back out of it.

A script can always reach the real checkout by a path that was not rewritten:

    cmp -s out/c.bin /home/kim/xce/live.bin || cp out/c.bin /home/kim/xce/live.bin

So the real files are compared after every build. Most such scripts show themselves in the first
build, which has no new values. This one writes only once the values change. For that case the real
files are backed up before any build with new values, and live.bin is put back.

The comparison cannot tell who wrote a file, and the user may be editing during a long build. So a
text file is put back only if it has gained a word that hosts.yaml gained, such as `gpus`. Whatever
is replaced is first saved in a temporary folder.
"""

import os
import re
import shutil
import stat
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from migrate.repository.files import MAX_BYTES
from migrate.text.edits import Change

# git and Python write in these by themselves, as when the migrator is installed in the checkout.
_UNWATCHED_FOLDERS = (".git", "__pycache__")
_WORD = rb"\w+"
_YAML_COMMENT = r"(?<!\S)#.*"

# By a file's absolute path, a value that changes whenever the file is written.
Versions = dict[str, tuple[int, int, int]]


def versions_under(tops: Iterable[str], passing_over: str = "") -> Versions:
    """The version of each file and link at or under these paths."""
    versions: Versions = {}
    folders = []
    for top in tops:
        if os.path.isdir(top):
            folders.append(top)
        else:
            with suppress(OSError, ValueError):
                versions[top] = _version(os.lstat(top))
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    try:
                        versions[entry.path] = _version(entry.stat(follow_symlinks=False))
                    except FileNotFoundError:  # it was removed just now
                        continue
                elif entry.name not in _UNWATCHED_FOLDERS and entry.path != passing_over:
                    folders.append(entry.path)
    return versions


def _version(status: os.stat_result) -> tuple[int, int, int]:
    # Nothing can set ctime back, but it also moves when a package cache adds another hard link.
    written_at = status.st_ctime_ns if status.st_nlink == 1 else status.st_mtime_ns
    return status.st_ino, status.st_size, written_at


def changed_between(before: Versions, after: Versions) -> list[str]:
    """The files that were written, created or removed."""
    if before == after:
        return []
    return sorted({location for location, _ in before.items() ^ after.items()})


class _Saved(NamedTuple):
    """A file or a link in the backup."""

    offset: int  # of its content, or a link's target, in the archive
    length: int
    status: os.stat_result


class _Backup:
    """Files as they were. They share one archive, which is far quicker than a second copy."""

    def __init__(self, archive: str) -> None:
        self._archive = archive
        self.saved: dict[str, _Saved] = {}

    def save(self, locations: Iterable[str]) -> None:
        with open(self._archive, "ab") as archive:
            for location in locations:
                try:
                    status = os.lstat(location)
                    content = _content(location, status)
                except OSError:  # it has gone, or may not be read
                    continue
                if content is not None:
                    self.saved[location] = _Saved(archive.tell(), len(content), status)
                    archive.write(content)

    def content_of(self, location: str) -> bytes:
        if location not in self.saved:
            return b""
        with open(self._archive, "rb") as archive:
            archive.seek(self.saved[location].offset)
            return archive.read(self.saved[location].length)

    def restore(self, location: str) -> None:
        status = self.saved[location].status
        content = self.content_of(location)
        if os.path.islink(location) or stat.S_ISLNK(status.st_mode):
            os.unlink(location)
        else:
            os.chmod(location, stat.S_IRUSR | stat.S_IWUSR | stat.S_IMODE(status.st_mode))
        if stat.S_ISLNK(status.st_mode):
            os.symlink(content, location)
            return
        with open(location, "wb") as file:  # in place, so that its hard links are mended too
            file.write(content)
        os.chmod(location, stat.S_IMODE(status.st_mode))
        os.utime(location, ns=(status.st_atime_ns, status.st_mtime_ns))


def _content(location: str, status: os.stat_result) -> bytes | None:
    """A file's bytes or a link's target. None for a very large file, a socket or a device."""
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(location))
    if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
        return None
    with open(location, "rb", buffering=0) as file:
        return file.read()


class RealWrite(NamedTuple):
    """A real file that changed during a build in the copy."""

    location: str
    may_have_new_values: bool = False
    was_put_back: bool = False


class RealFiles:
    """The files that a build in the copy must leave alone.

    Any change counts in the `protected` files and folders. The `nearby` ones are those that a
    script names or a link leads to. A log may be among them, so a change to their text counts only
    if it could be the new values.
    """

    def __init__(self, protected: Sequence[str], nearby: Sequence[str], scratch: str) -> None:
        self._protected = protected
        self._nearby = nearby
        self._scratch = scratch
        self._versions: Versions = {}
        self._backup: _Backup | None = None
        self.replaced_in: str | None = None  # the folder that has the files that were replaced

    def start_watching(self) -> None:
        self._versions = self._look()

    def back_up(self) -> None:
        """Save the files, unless that was done. Call this before a build with new values."""
        if self._backup is None:
            self._backup = _Backup(os.path.join(self._scratch, ".resourcemap-migrate.backup"))
            self._backup.save(self._versions)

    def check(self, hosts_changes: Sequence[Change]) -> list[RealWrite]:
        """The writes since the last look. Those that may be these changes' values are undone."""
        before = self._versions
        self._versions = self._look()
        changed = changed_between(before, self._versions)
        if not changed:
            return []
        new_words = _words_added(hosts_changes)
        writes = []
        for location in changed:
            if new_words and self._could_hold(location, new_words):
                was_put_back = self._put_back(location, is_new=location not in before)
                writes.append(RealWrite(location, True, was_put_back))
            elif self._is_protected(location) or self._could_hold(location, set()):
                writes.append(RealWrite(location))
        return writes

    def _look(self) -> Versions:
        return versions_under([*self._protected, *self._nearby], passing_over=self._scratch)

    def _is_protected(self, location: str) -> bool:
        return any(f"{location}/".startswith(os.path.join(top, "")) for top in self._protected)

    def _could_hold(self, location: str, words: Set[bytes]) -> bool:
        """Whether a file is a link, is binary, or has gained one of these words."""
        try:
            content = _content(location, os.lstat(location))
        except OSError:
            return False
        if content is None:
            return os.path.isfile(location)  # too large to tell
        if os.path.islink(location) or not _is_text(content):
            return True
        old_content = self._backup.content_of(location) if self._backup else b""
        return not words.isdisjoint(_count_words(content) - _count_words(old_content))

    def _put_back(self, location: str, is_new: bool) -> bool:
        if self._backup is None or not (is_new or location in self._backup.saved):
            return False
        try:
            if self.replaced_in is None:
                self.replaced_in = tempfile.mkdtemp(prefix="resourcemap-migrate-replaced-")
            os.makedirs(os.path.dirname(self.replaced_in + location), exist_ok=True)
            shutil.copy(location, self.replaced_in + location, follow_symlinks=False)
            if is_new:
                os.unlink(location)
            else:
                self._backup.restore(location)
        except OSError:
            return False
        return True


def _is_text(content: bytes) -> bool:
    """A packed message has few NULs or none, but many other control characters."""
    return re.search(rb"[\x00-\x06\x0e-\x1a]", content) is None


def _count_words(text: bytes) -> Counter[bytes]:
    return Counter(re.findall(_WORD, text.lower()))


def _words_added(changes: Sequence[Change]) -> set[bytes]:
    """The words that these YAML files have more often than before, outside comments."""
    added: set[bytes] = set()
    for change in changes:
        before = re.sub(_YAML_COMMENT, "", change.before.text).encode()
        after = re.sub(_YAML_COMMENT, "", change.after.text).encode()
        added.update(_count_words(after) - _count_words(before))
    return added
