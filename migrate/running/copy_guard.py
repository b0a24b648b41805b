"""Noticing when a build in the copy writes a real file, and taking new values back out of it.

A script can always reach the real checkout by a path that was not rewritten:

    cmp -s out/c.bin /home/kim/xce/live.bin || cp out/c.bin /home/kim/xce/live.bin

So the real files are compared after every build. Most such scripts show themselves in the first
build, which has no new values. This one writes only once the values change. For that case the real
files are backed up, and live.bin is put back.

The comparison cannot tell who wrote a file, and the user may be at work during a long build. So a
file is put back only if it came out of the copy, as live.bin did: it has the very bytes of a file
there, and the first build did not produce those bytes. Any other file is left as it is.
"""

import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from migrate.running.copy_backup import Backup, bytes_or_link_target
from migrate.running.copy_paths import is_inside
from migrate.running.copy_versions import (
    Versions,
    changed_between,
    version_of,
    versions_under,
    written_since,
)
from migrate.text.edits import Change

_STDOUT, _STDERR = 1, 2
_WORD = rb"[a-z]\w*"  # no numbers, which any log with dates would gain
_CONTROL_CHARACTER = rb"[\x00-\x06\x0e-\x1a]"  # not bell, backspace, white space or escape
_YAML_COMMENT = r"(?<!\S)#.*"


class RealWrite(NamedTuple):
    """A real file that changed during a build in the copy."""

    location: str
    may_have_new_values: bool = False
    was_put_back: bool = False
    # Where the version that is no longer in place was saved. That is the build's version if the
    # file was put back, and otherwise the one from before the build.
    saved_as: str | None = None


class WatchedPaths(NamedTuple):
    """The real files and folders that are compared after each build."""

    checkout: str  # any change here stops the run
    named_in_command: Sequence[str]  # and here too, unless the file stays empty
    # Those that a script names or a link leads to. A log may be among them, so a change to their
    # text stops the run only if it looks like the build's output.
    nearby: Sequence[str]
    configuration: Set[str]  # the files that this run has read, such as hosts.yaml


class RealFiles:
    """The files that a build in the copy must leave alone. `scratch` is the copy's folder."""

    def __init__(self, watched: WatchedPaths, scratch: str, backup: Backup) -> None:
        self._watched = watched
        self._scratch = scratch
        self._backup = backup
        self._versions: Versions = {}
        self._copied_at = 0
        # The files that the first build wrote in the copy, by the hash of their content.
        self._first_outputs: dict[int, str] | None = None
        self._rescue_folder: str | None = None

    def start_watching(self) -> None:
        """Note and back up the real files. Call this when the copy is complete."""
        self._versions = self._current_versions()
        self._back_up(self._versions)
        os.utime(self._scratch)  # its file system may have another clock than this machine
        self._copied_at = os.stat(self._scratch).st_ctime_ns

    def note_first_outputs(self) -> None:
        """Call this after the first build and before editing the copy. Later calls do nothing."""
        if self._first_outputs is None:
            self._first_outputs = self._outputs_in_copy()

    def check(self, hosts_changes: Sequence[Change], has_build_passed: bool) -> list[RealWrite]:
        """The writes since the last check. Those that brought new values from the copy are undone.

        `hosts_changes` are the edits to hosts files that the build saw.
        """
        before = self._versions
        self._versions = self._current_versions()
        changed = changed_between(before, self._versions)
        if not changed:
            return []
        outputs = self._outputs_in_copy()
        new_words = _words_added(hosts_changes)
        forbidden = [path for path in changed if self._stops_run(path, outputs, new_words)]
        if not forbidden:
            self._back_up(changed)
            return []

        from_copy = set()
        # Someone who has edited or migrated the real configuration may have built it as well.
        if hosts_changes and self._watched.configuration.isdisjoint(changed):
            for location in forbidden:
                if self._is_from_copy(location, outputs, has_build_passed):
                    from_copy.add(location)

        writes = []
        for location in forbidden:
            if location in from_copy:
                writes.append(self._put_back(location, is_new=location not in before))
            else:
                is_suspect = _is_binary(location) or self._has_gained(location, new_words)
                writes.append(self._leave(location, bool(hosts_changes) and is_suspect))
        return writes

    def _back_up(self, locations: Iterable[str]) -> None:
        """Save each of these files, unless the backup has its current version."""
        for location in locations:
            saved_status = self._backup.status_of(location)
            if saved_status is None or version_of(saved_status) != self._versions.get(location):
                self._backup.save(location)
        self._backup.flush()

    def _current_versions(self) -> Versions:
        watched = self._watched
        tops = [watched.checkout, *watched.named_in_command, *watched.nearby]
        return versions_under(tops, except_folder=self._scratch)

    # Judging a changed file.

    def _outputs_in_copy(self) -> dict[int, str]:
        """The files written in the copy since it was made, by the hash of their content."""
        outputs = {}
        for location in written_since(self._scratch, self._copied_at):
            content = bytes_or_link_target(location)
            if content:
                outputs[hash(content)] = location
        return outputs

    def _stops_run(self, location: str, outputs: dict[int, str], new_words: Set[bytes]) -> bool:
        """Whether a change to this file matters. One to a script's log or a lock file does not."""
        if _is_our_output(location) and not _is_binary(location):
            return False
        if is_inside(location, self._watched.checkout):
            return True
        if bytes_or_link_target(location) == b"" and not self._backup.content_of(location):
            return False
        if any(is_inside(location, top) for top in self._watched.named_in_command):
            return True
        if _is_binary(location) or self._has_gained(location, new_words):
            return True
        return hash(bytes_or_link_target(location)) in outputs

    def _has_gained(self, location: str, words: Set[bytes]) -> bool:
        """Whether a file has one of these words more often than its backup does."""
        now = _count_words(bytes_or_link_target(location) or b"")
        earlier = _count_words(self._backup.content_of(location))
        return not words.isdisjoint(now - earlier)

    def _is_from_copy(self, location: str, outputs: dict[int, str], has_build_passed: bool) -> bool:
        """Whether a real file has bytes that only a build with the new values can have produced."""
        first_outputs = self._first_outputs or {}
        content = bytes_or_link_target(os.path.realpath(location))
        if not content or hash(content) in first_outputs:
            return False
        if hash(content) in outputs:
            return True
        # `mv` leaves no file to compare with. But the real file had the bytes of an output of the
        # first build, and a build that passed has not left that output in the copy.
        output = first_outputs.get(hash(self._backup.content_of(location)))
        is_output_missing = output is not None and not os.path.lexists(output)
        return has_build_passed and is_output_missing and _is_binary(location)

    # Undoing a write, and losing neither version of the file.

    def _put_back(self, location: str, is_new: bool) -> RealWrite:
        """Restore or remove a file, after saving what it holds now."""
        if not is_new and self._backup.status_of(location) is None:
            return RealWrite(location, may_have_new_values=True)
        try:
            saved_as = self._rescue_place("replaced", location)
            shutil.copy(location, saved_as, follow_symlinks=False)
            if is_new:
                os.unlink(location)
            else:
                self._backup.extract(location, location)
        except OSError:
            return self._leave(location, may_have_new_values=True)
        return RealWrite(location, may_have_new_values=True, was_put_back=True, saved_as=saved_as)

    def _leave(self, location: str, may_have_new_values: bool) -> RealWrite:
        """Leave a file as it is. If its content has changed, save the earlier version."""
        write = RealWrite(location, may_have_new_values)
        earlier = self._backup.content_of(location)
        if not earlier or earlier == bytes_or_link_target(location):
            return write
        try:
            saved_as = self._rescue_place("earlier", location)
            self._backup.extract(location, saved_as)
        except OSError:  # the error still names the file
            return write
        return write._replace(saved_as=saved_as)

    def _rescue_place(self, subfolder: str, location: str) -> str:
        """Where to keep a version of this file, in a temporary folder that outlasts the run."""
        if self._rescue_folder is None:
            self._rescue_folder = tempfile.mkdtemp(prefix="resourcemap-migrate-saved-")
        place = os.path.join(self._rescue_folder, subfolder) + location
        os.makedirs(os.path.dirname(place), exist_ok=True)
        return place


def _is_our_output(location: str) -> bool:
    """Whether this run's stdout or stderr goes to this file. Other jobs may share such a log."""
    for descriptor in (_STDOUT, _STDERR):
        with suppress(OSError):  # the stream is closed, or the file has gone
            if os.path.samestat(os.fstat(descriptor), os.lstat(location)):
                return True
    return False


def _is_binary(location: str) -> bool:
    """Whether a file is not text. A link counts too, and so does a file too large to read."""
    content = bytes_or_link_target(location)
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
