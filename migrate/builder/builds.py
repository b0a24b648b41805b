"""Running the repository's own build, and reading the messages that it writes.

A proof uses a Builder like this:

    before = builder.first_messages()
    builder.write(changes)
    after = builder.build("after the change")
    diff = builder.diff("out/cluster.bin", before, after, expected)

The last call makes a control build if it needs one to tell noise from real differences.
"""

import time
from collections.abc import Sequence, Set
from typing import NamedTuple

from migrate import progress
from migrate.builder.build_errors import (
    failure,
    failure_without_maps,
    not_written,
    unreadable,
    was_overwritten,
)
from migrate.builder.comparison import Comparison, compare
from migrate.builder.control_build import with_extra_line
from migrate.builder.decoder import Built, BuiltFile, Decoder
from migrate.builder.expected_output import ExpectedOutput
from migrate.builder.noise import Noise, find_noise
from migrate.findings import Finding, Stop, attempt
from migrate.running.process_runner import Build, Meanwhile
from migrate.running.workspace import Workspace
from migrate.text.edits import Change

_BEFORE = "before any change"
_AFTER = "after the change"


class _Control(NamedTuple):
    """A build and its control build."""

    original: Built
    control: Built | None  # None if the command failed on the extra line


class Builder:
    """Drives the user's builder in one workspace, and remembers what its builds have shown."""

    def __init__(
        self,
        workspace: Workspace,
        decoder: Decoder | None,
        named_paths: Sequence[str],
        config_paths: Set[str],
        is_narrowed: bool,
    ) -> None:
        self.workspace = workspace
        self._decoder = decoder  # None if there is no schema
        self._paths = list(named_paths)  # of the messages: from --built, or else found
        self._config_paths = config_paths  # the files that get a control build's extra line
        # If the run is for some clusters only, a message may be about none of them.
        self._is_narrowed = is_narrowed
        # Whether every message is known to be meant for one of this run's clusters.
        self.are_messages_named = bool(named_paths) and not is_narrowed
        self._first_messages: Built | None = None
        self._first_build: Build | None = None
        # The edits without which the first build failed. Usually it needs none.
        self.first_build_edits: Sequence[Change] = ()
        self._other_failures: list[Finding] = []  # to be shown beside that of the first build
        self._changes: dict[str, Change] = {}  # those in the workspace now, by path
        self._control: _Control | None = None
        self._was_last_a_control = False
        self._last_ended = 0.0

    def write(self, changes: Sequence[Change]) -> None:
        self.workspace.write(changes)
        self._changes |= {change.before.path: change for change in changes}

    def restore(self) -> None:
        """Take back all the changes."""
        self.workspace.writer.restore()
        self._changes = {}

    # Finding the messages.

    def first_messages(self, meanwhile: Meanwhile = None) -> Built:
        """The messages before any change. Empty if the command fails, or writes none."""
        if not self._decoder:
            return {}
        if self._first_messages is None:
            self._decoder.prepare()
            self._first_build, self._first_messages = self._search(_BEFORE, meanwhile)
        return self._first_messages

    @property
    def has_first_build_failed(self) -> bool:
        return bool(self._first_build and self._first_build.returncode)

    def start_from(self, edits: Sequence[Change], in_copy: "Builder") -> None:
        """Replace a first build that failed with one that has these edits, if that passes.

        The edits take the maps away before the hosts have their values, so they go to a copy.
        """
        assert in_copy.workspace.copy
        in_copy.write(edits)
        build, built = in_copy._search("without the maps")
        in_copy.restore()
        if built:
            self._first_build, self._first_messages = build, built
            self._paths = list(built)
            self.first_build_edits = edits
        elif build.returncode and self._first_build and build.stdout != self._first_build.stdout:
            self._other_failures = [failure_without_maps(build, in_copy.workspace)]

    def require_first_success(self) -> None:
        if self._first_build:
            self._require_success(self._first_build, _BEFORE)

    def retry_on_changed_files(self, changes: Sequence[Change]) -> bool:
        """Make the changes, run a command that has written no message yet, and say if it did now.

        It may, if its first build had nothing to do. The changes are then taken back, so that the
        proof can start again. Otherwise they stay. A failure of the command stops the run.
        """
        first = self._first_build  # None if there is no schema, and so nothing has run yet
        if first and (self._paths or not changes):  # with --built, no message means a failure
            self._require_success(first, _BEFORE)
            return False
        # A command that failed at first is run too: it may be a test of the migrated files.
        self.write(changes)
        build, built = self._search(_AFTER)
        if build.returncode:
            self.restore()
            raise self._blame(build, has_changes=bool(changes))
        if not built or not first:
            return False
        self.restore()
        self._require_success(first, _BEFORE)  # or there is no message to compare with
        self._first_messages = None
        return True

    def _blame(self, failed: Build, has_changes: bool) -> Stop:
        """The error for a failed build. It blames the changes only if the old files pass."""
        unchanged = failed
        if has_changes:
            unchanged = self._first_build or self._run(_BEFORE)
        if unchanged.returncode:
            return self._failure(unchanged, is_first=True)
        return self._failure(failed, is_first=False)

    def _failure(self, build: Build, is_first: bool) -> Stop:
        return Stop(failure(build, is_first, self.workspace), *self._other_failures)

    def _search(self, when: str, meanwhile: Meanwhile = None) -> tuple[Build, Built]:
        """Build. Without --built, each written file that names a host is taken for a message."""
        if self._paths or not self._decoder:
            build = self._run(when, meanwhile)
            return build, {} if build.returncode else self._read_messages()
        build, written = self.workspace.watch(lambda: self._run(when, meanwhile))
        built = {}
        if not build.returncode:
            for path in written:
                file = self._decode(path, self.workspace.read(path) or b"")
                if self._decoder.names_a_host(file.messages):
                    built[path] = file
        self._paths = list(built)
        return build, built

    # Building.

    def build(self, when: str, meanwhile: Meanwhile = None) -> Built:
        """The messages of a new build. Stop if it fails, or does not write one of them."""
        self._require_success(self._run(when, meanwhile), when)
        return self._read_messages()

    def try_build(self, when: str) -> Built | None:
        """The messages of a new build, or None if the command rejects the files as they are now."""
        if self._run(when).returncode:
            return None
        built, _ = attempt(self._read_messages)
        return built

    def _run(self, when: str, meanwhile: Meanwhile = None) -> Build:
        what = "building a copy" if self.workspace.copy else "building"
        progress.step(f"{what} {when}")
        build = self.workspace.build(self._paths, meanwhile)
        self._last_ended = time.monotonic()
        self._was_last_a_control = False
        if not build.returncode:
            self._require_edits_intact()
        return build

    def _require_edits_intact(self) -> None:
        """A build that overwrites hosts.yaml would leave the hosts with neither maps nor values."""
        overwritten = self.workspace.writer.no_longer_as_written()
        if overwritten:
            raise Stop(*map(was_overwritten, overwritten))

    def _require_success(self, build: Build, when: str) -> None:
        if build.returncode:
            raise self._failure(build, is_first=when == _BEFORE)

    def _decode(self, path: str, data: bytes) -> BuiltFile:
        assert self._decoder
        progress.step(f"decoding {path}")
        copy = self.workspace.copy
        return self._decoder.read(data, copy.root if copy else "")

    def _read_messages(self) -> Built:
        return {path: self._read_message(path) for path in self._paths}

    def _read_message(self, path: str) -> BuiltFile:
        assert self._decoder
        data = self.workspace.read(path)
        if data is None:
            raise not_written(path, bool(self.workspace.copy))
        file = self._decode(path, data)
        if not file.messages:
            raise unreadable(path)
        if not self._is_narrowed and not self._decoder.names_a_host(file.messages):
            problem = "this message names no host of any hosts.yaml"
            remedy = "Give --built the message that the controller receives."
            raise Stop.at("verify-failed", path, problem, remedy)
        return file

    # Comparing.

    def diff(self, path: str, before: Built, after: Built, expected: ExpectedOutput) -> Comparison:
        """How one message changed. This makes a control build if it needs one.

        `after` must be from the files as they are now.
        """
        progress.step("comparing the messages")
        old = before[path].split(expected.names)
        new = after[path].split(expected.names)
        diff = compare(old, new, expected, self._noise(path, expected))
        has_own_control = self._control is not None and self._control.original is after
        if has_own_control or not (diff.harmed or diff.needs_approval):
            # In a trial, an earlier control build is enough if it explains everything.
            return diff
        self._control = _Control(after, self._control_build())
        return compare(old, new, expected, self._noise(path, expected))

    @property
    def has_control_build_failed(self) -> bool:
        return self._control is not None and self._control.control is None

    def forget_control(self) -> None:
        """Have the next comparison make its own control build, if it needs one."""
        self._control = None

    def _noise(self, path: str, expected: ExpectedOutput) -> Noise:
        if self._control is None or self._control.control is None:
            return Noise()
        original = self._control.original[path].split(expected.names)
        control = self._control.control[path].split(expected.names)
        return find_noise(original, control, expected.names)

    def _control_build(self) -> Built | None:
        """Build the same files with one more line at their top, a second later."""
        time.sleep(max(self._last_ended + 1 - time.monotonic(), 0))  # a stamp may count seconds
        paths = sorted(self._changes.keys() & self._config_paths)
        edits = [with_extra_line(self._changes[path].after) for path in paths]
        with self.workspace.temporarily(edits):
            built = self.try_build("again, to see what differs each time")
        self._was_last_a_control = True
        return built

    def replace_control_outputs(self) -> None:
        """Leave the real repository with outputs of its real files, and not of a control build."""
        if self._was_last_a_control and not self.workspace.copy:
            self._require_success(self._run("once more, to leave the real outputs"), _AFTER)
