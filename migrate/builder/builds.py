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
from migrate.builder.control_build import with_extra_line
from migrate.builder.expected_output import ExpectedOutput, Names
from migrate.builder.message_diff import MessageDiff, diff_messages
from migrate.builder.message_tree import Messages
from migrate.child import Child
from migrate.findings import Stop, attempt
from migrate.repository.schema import Schema
from migrate.running.copy_command import IN_PLACE
from migrate.running.process_runner import Build, Meanwhile
from migrate.running.workspace import Workspace
from migrate.text.edits import Change
from migrate.wording import listed

_LINES_SHOWN = 12
_BEFORE = "before any change"
_AFTER = "after the change"
_DECODING = "migrate.builder.decoding"

# The messages of one build, by the path of their file.
Built = dict[str, Messages]


class Decoder(NamedTuple):
    """Reads files as messages of one schema. `names` has those of each cluster."""

    child: Child
    schema: Schema
    names: list[Names]

    def read(self, data: bytes, copy_folder: str = "") -> Messages:
        """The decoding that names a host, or else the fullest. Empty if the data is no message."""
        self.child.call(_DECODING, "decode", self.schema.files, data, copy_folder)
        decodings: list[Messages] = self.child.result(self.schema.paths)
        for messages in decodings:
            if self.names_a_host(messages):
                return messages
        return decodings[0] if decodings else []

    def names_a_host(self, messages: Messages) -> bool:
        return any(names.any_host_in(messages) for names in self.names)

    def is_message(self, data: bytes) -> bool:
        return self.names_a_host(self.read(data))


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
        self._first_search: Build | None = None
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
        """The messages before any change. Without --built, each that the command writes."""
        if self._first_messages is not None:
            return self._first_messages
        if not self._decoder:
            return {}
        self._decoder.child.call(_DECODING)  # so that it is imported while the build runs
        self.workspace.refuse_messages_outside(self._decoder.is_message)
        if self._paths:
            self._first_messages = self.build(_BEFORE, meanwhile)
        else:
            self._first_search, self._first_messages = self._search(_BEFORE, meanwhile)
        return self._first_messages

    def require_first_success(self) -> None:
        """Stop if the command failed while `first_messages` was searching for its messages."""
        if self._first_search:
            self._require_success(self._first_search, _BEFORE)

    def retry_on_changed_files(self, changes: Sequence[Change]) -> bool:
        """Make the changes, run a command that has written no message yet, and say if it did now.

        It may, if its first build had nothing to do. The changes are then taken back, so that the
        proof can start again. Otherwise they stay. A failure of the command stops the run.
        """
        first = self._first_search  # None if there is no schema, and so nothing has run yet
        if first and not changes:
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
            unchanged = self._first_search or self._run(_BEFORE)
        if unchanged.returncode:
            return _failure(unchanged, is_first=True, workspace=self.workspace)
        return _failure(failed, is_first=False, workspace=self.workspace)

    def _search(self, when: str, meanwhile: Meanwhile = None) -> tuple[Build, Built]:
        """Build, and take each written file that names a host of ours for a message."""
        if not self._decoder:
            return self._run(when), {}
        build, written = self.workspace.watch(lambda: self._run(when, meanwhile))
        built = {}
        if not build.returncode:
            for path in written:
                messages = self._decode(path, self.workspace.read(path) or b"")
                if self._decoder.names_a_host(messages):
                    built[path] = messages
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
        return build

    def _require_success(self, build: Build, when: str) -> None:
        if build.returncode:
            raise _failure(build, when == _BEFORE, self.workspace)

    def _decode(self, path: str, data: bytes) -> Messages:
        assert self._decoder
        progress.step(f"decoding {path}")
        copy = self.workspace.copy
        return self._decoder.read(data, copy.root if copy else "")

    def _read_messages(self) -> Built:
        return {path: self._read_message(path) for path in self._paths}

    def _read_message(self, path: str) -> Messages:
        assert self._decoder
        data = self.workspace.read(path)
        if data is None:
            raise _not_written(path, bool(self.workspace.copy))
        messages = self._decode(path, data)
        if not messages:
            raise _unreadable(path)
        if not self._is_narrowed and not self._decoder.names_a_host(messages):
            problem = "this message names no host of any hosts.yaml"
            remedy = "Give --built the message that the controller receives."
            raise Stop.at("verify-failed", path, problem, remedy)
        return messages

    # Comparing.

    def diff(self, path: str, before: Built, after: Built, expected: ExpectedOutput) -> MessageDiff:
        """How one message changed. `after` must be from the files as they are now."""
        progress.step("comparing the messages")
        diff = diff_messages(before[path], after[path], expected, self._control_pair(path))
        has_own_control = self._control is not None and self._control.original is after
        if has_own_control or not (diff.harmed or diff.unexplained):
            # In a trial, an earlier control build is enough if it explains everything.
            return diff
        self._control = _Control(after, self._control_build())
        return diff_messages(before[path], after[path], expected, self._control_pair(path))

    def forget_control(self) -> None:
        """Have the next comparison make its own control build, if it needs one."""
        self._control = None

    def _control_pair(self, path: str) -> list[Messages]:
        if self._control is None or self._control.control is None:
            return []
        return [self._control.original[path], self._control.control[path]]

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


def _failure(build: Build, is_first: bool, workspace: Workspace) -> Stop:
    status, copy = build.returncode, workspace.copy
    how = f"exited with {status}" if status > 0 else f"got signal {-status}"
    if not is_first:
        when = "on the migrated files"
        advice = [
            "It passed before the change. If it rejects a value, --skip leaves that resource's map "
            'alone. If a test expects "resourcemap" in the allow-list, update that test.'
        ]
    elif copy:
        when = f"in a copy of the repository, {_BEFORE}"
        advice = ["Fix the build first.", IN_PLACE]
    else:
        when = _BEFORE
        advice = ["Fix the build first."]
    if copy and copy.left_out:
        links = listed(copy.left_out)
        advice.append(f"The copy lacks what these links lead to, because of its size: {links}.")
    remedy = " ".join(advice)
    if lines := build.stdout.splitlines()[-_LINES_SHOWN:]:
        remedy += " The command's output ends:" + "".join(f"\n| {line}" for line in lines)
    return Stop.at("verify-failed", None, f"the --verify command {how} {when}", remedy)


def _not_written(path: str, is_in_copy: bool) -> Stop:
    problem = "the --verify command did not write this file, and an old one proves nothing"
    remedy = "Give --built the file that the command writes, relative to the repository."
    if is_in_copy:
        remedy += f" {IN_PLACE}"
    return Stop.at("verify-failed", path, problem, remedy)


def _unreadable(path: str) -> Stop:
    problem = "this is not a serialized ClusterConfig, or it ends in the middle of one"
    remedy = (
        "Give --built the binary message that the controller receives. It may be packed, inside "
        "another struct, or one of several in the file. Text, JSON, a compressed file and a file "
        "with a header of its own cannot be read."
    )
    return Stop.at("verify-failed", path, problem, remedy)
