"""Noticing when a build in the copy writes a real file, and taking new values back out of it.

A script can always reach the real checkout by a path that was not rewritten:

    cmp -s out/c.bin /home/kim/xce/live.bin || cp out/c.bin /home/kim/xce/live.bin

So the real files are compared after every build. Most such scripts show themselves in the first
build, which has no new values. This one writes only once the values change. For that case the real
files are backed up before any build with new values, and live.bin is put back.

The comparison cannot tell who wrote a file, and the user may be at work during a long build. So a
file is put back only if it came out of the copy, as live.bin did: it has the very bytes of a file
there, and the first build did not produce those bytes. Any other file is left as it is.
"""

import os
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence, Set
from contextlib import suppress
from typing import NamedTuple

from migrate.builder.copy_backup import Backup, bytes_or_link_target
from migrate.builder.copy_versions import (
    Versions,
    changed_between,
    version_of,
    versions_under,
    written_since,
)
from migrate.text.edits import Change

_WORD = rb"[a-z]\w*"  # no numbers, which any log with dates would gain
_CONTROL_CHARACTER = rb"[\x00-\x06\x0e-\x1a]"  # but none that a terminal log has
_YAML_COMMENT = r"(?<!\S)#.*"


class RealWrite(NamedTuple):
    """A real file that changed during a build in the copy."""

    location: str
    may_have_new_values: bool = False
    was_put_back: bool = False


class WatchedPaths(NamedTuple):
    """The real files and folders that are compared after each build."""

    strictly: Sequence[str]  # where any change stops the run
    # Those that a script names or a link leads to. A log may be among them, so a change to their
    # text stops the run only if it looks like the build's output.
    leniently: Sequence[str]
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
        self.rescue_folder: str | None = None  # has the other version of each changed file

    def start_watching(self) -> None:
        """Call this when the copy is complete."""
        self._versions = self._current_versions()
        os.utime(self._scratch)  # its file system may have another clock than this machine
        self._copied_at = os.stat(self._scratch).st_ctime_ns

    def prepare_for_new_values(self) -> None:
        """Back up the real files. Call this after the first build, before each edit to the copy."""
        if self._first_outputs is None:
            self._first_outputs = self._outputs_in_copy()
        for location, version in self._versions.items():
            saved_status = self._backup.status_of(location)
            if saved_status is None or version_of(saved_status) != version:
                self._backup.save(location)
        self._backup.flush()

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
        changed = [path for path in changed if self._stops_run(path, outputs, new_words)]
        if not hosts_changes:
            return [RealWrite(location) for location in changed]

        # Someone who has edited or migrated the real configuration may have built it as well.
        may_put_back = self._watched.configuration.isdisjoint(changed)
        from_copy = {
            path for path in changed if self._is_from_copy(path, outputs, has_build_passed)
        }
        writes = []
        for location in changed:
            if location in from_copy and may_put_back:
                was_put_back = self._put_back(location, is_new=location not in before)
                writes.append(RealWrite(location, True, was_put_back))
            else:
                self._rescue_earlier_version(location)
                is_suspect = _is_binary(location) or self._has_gained(location, new_words)
                writes.append(RealWrite(location, may_have_new_values=is_suspect))
        return writes

    def _current_versions(self) -> Versions:
        tops = [*self._watched.strictly, *self._watched.leniently]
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
        """Whether a change to this file matters. One to a script's log does not."""
        if any(f"{location}/".startswith(os.path.join(top, "")) for top in self._watched.strictly):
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

    def _put_back(self, location: str, is_new: bool) -> bool:
        """Restore or remove a file, after saving what it holds now. Returns whether that worked."""
        if not is_new and self._backup.status_of(location) is None:
            return False
        try:
            shutil.copy(location, self._rescue_place("replaced", location), follow_symlinks=False)
            if is_new:
                os.unlink(location)
            else:
                self._backup.extract(location, location)
        except OSError:
            self._rescue_earlier_version(location)
            return False
        return True

    def _rescue_earlier_version(self, location: str) -> None:
        if self._backup.status_of(location) is not None:
            with suppress(OSError):  # the error still names the file
                self._backup.extract(location, self._rescue_place("earlier", location))

    def _rescue_place(self, subfolder: str, location: str) -> str:
        """Where to keep a version of this file, in a temporary folder that outlasts the run."""
        if self.rescue_folder is None:
            self.rescue_folder = tempfile.mkdtemp(prefix="resourcemap-migrate-saved-")
        place = os.path.join(self.rescue_folder, subfolder) + location
        os.makedirs(os.path.dirname(place), exist_ok=True)
        return place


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
