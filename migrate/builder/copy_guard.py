"""Noticing when a build in the copy writes a real file, and taking new values back out of it.

A script can always reach the real checkout by a path that was not rewritten:

    cmp -s out/c.bin /home/kim/xce/live.bin || cp out/c.bin /home/kim/xce/live.bin

So the real files are compared after every build. Most such scripts show themselves in the first
build, which has no new values. This one writes only once the values change. For that case the real
files are backed up before any build with new values, and live.bin is put back.

The comparison cannot tell who wrote a file, and the user may be editing during a long build. So a
file is put back only if it looks like the build's work: it has gained a word that hosts.yaml
gained, such as `gpus`, or it equals a file in the copy, or it is a binary file that the checkout
has or the command names. Whatever is replaced is first saved in a temporary folder.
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

from migrate.grouping import grouped
from migrate.repository.files import MAX_BYTES
from migrate.text.edits import Change

# git and Python write in these by themselves, as when the migrator is installed in the checkout.
_UNWATCHED_FOLDERS = (".git", "__pycache__")
_WORD = rb"[a-z]\w*"  # no numbers, which any log with dates would gain
_CONTROL_CHARACTER = rb"[\x00-\x06\x0e-\x1a]"  # but none that a terminal log has
_YAML_COMMENT = r"(?<!\S)#.*"

# By a file's absolute path: its inode, its size and when it was written. These are plain tuples,
# because a checkout may have 50,000 files and is compared after every build.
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
                except OSError:  # it has gone
                    continue
                content = _content(location)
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


def _content(location: str) -> bytes | None:
    """A file's bytes or a link's target. None if it is very large, special or unreadable."""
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


class RealWrite(NamedTuple):
    """A real file that changed during a build in the copy."""

    location: str
    may_have_new_values: bool = False
    was_put_back: bool = False


class RealFiles:
    """The files that a build in the copy must leave alone.

    Any change counts in the `protected` files and folders. The `nearby` ones are those that a
    script names or a link leads to. A log may be among them, so a change to their text counts only
    if it looks like the build's output.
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
        copy_by_size = _files_by_size(self._scratch)
        writes = []
        for location in changed:
            is_binary = _is_binary(location)
            is_protected = self._is_protected(location)
            is_from_build = self._is_from_build(location, new_words, copy_by_size)
            if not (is_protected or is_binary or is_from_build):
                continue  # such as a script's log
            if not new_words:
                writes.append(RealWrite(location))
            elif is_from_build or (is_protected and is_binary):
                was_put_back = self._put_back(location, is_new=location not in before)
                writes.append(RealWrite(location, True, was_put_back))
            else:
                writes.append(RealWrite(location, may_have_new_values=is_binary))
        return writes

    def _look(self) -> Versions:
        return versions_under([*self._protected, *self._nearby], passing_over=self._scratch)

    def _is_protected(self, location: str) -> bool:
        return any(f"{location}/".startswith(os.path.join(top, "")) for top in self._protected)

    def _is_from_build(
        self, location: str, new_words: Set[bytes], copy_by_size: dict[int, list[str]]
    ) -> bool:
        """Whether a file has gained one of these words, or is the same as a file in the copy."""
        content = _content(location)
        if not content:
            return False
        old_content = self._backup.content_of(location) if self._backup else b""
        if not new_words.isdisjoint(_count_words(content) - _count_words(old_content)):
            return True
        return any(_content(twin) == content for twin in copy_by_size.get(len(content), ()))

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


def _files_by_size(top: str) -> dict[int, list[str]]:
    versions = versions_under([top])
    return grouped((size, location) for location, (_inode, size, _time) in versions.items())


def _is_binary(location: str) -> bool:
    """Whether a file is not text. A link counts too, and so does a file too large to read."""
    content = _content(location)
    if content is None:
        return os.path.isfile(location)
    # A packed message may have no NUL, but it has other control characters.
    return os.path.islink(location) or re.search(_CONTROL_CHARACTER, content) is not None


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
