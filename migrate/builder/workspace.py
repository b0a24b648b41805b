"""Where the --verify command runs: in the repository itself, or in a throwaway copy of it."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import filterfalse
from typing import IO

from migrate.builder.tree_copy import TreeCopy
from migrate.findings import Stop, failing_as
from migrate.options import Options
from migrate.repository import outputs
from migrate.repository.files import Repository
from migrate.repository.listing import Listing, environment_for_git, git
from migrate.repository.writer import Writer
from migrate.text.edits import Change, Edit
from migrate.text.source import Source

# One run of the command, with the end of its output.
Build = subprocess.CompletedProcess[str]
IN_PLACE = "If it works only in the repository itself, the migration can still prove it there."
# It outlives this process even after SIGKILL: then it ends a running build, and removes the copy.
_JANITOR = """
while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
rm -rf "$1" || { sleep 1; chmod -R u+rwX "$1"; rm -rf "$1"; }
"""
_MOST_OUTPUT = 4096
_ABSOLUTE_PATH = r"""(?<![\w.])/[^\s'";&|<>()]+"""


@dataclass
class Workspace:
    """A tree to change and build in. Paths, such as those of hosts files, are the original's."""

    _original: Repository
    _options: Options
    _inputs: Sequence[str]
    _janitor: IO[bytes]
    copy: TreeCopy | None

    def __post_init__(self) -> None:
        copy, original = self.copy, self._original
        self._root = copy.root + original.root if copy else original.root
        self.writer = Writer(Repository(self._root) if copy else original)
        self._command = self._options.verify or ""
        self._environment = environment_for_git()
        if copy:
            self._command = copy.redirected(self._command)
            self._environment = {name: copy.redirected(v) for name, v in self._environment.items()}
            self._environment["GIT_CEILING_DIRECTORIES"] = copy.root
            self._environment["PYTHONDONTWRITEBYTECODE"] = "1"
            for path in self._options.built:
                self._turn_to_copy(copy, path)
        self._environment["PWD"] = self._root

    def locate(self, path: str) -> str:
        location = self._original.locate(path)
        return self.copy.root + os.path.realpath(location) if self.copy else location

    def _turn_to_copy(self, copy: TreeCopy, path: str) -> None:
        """Make sure that the command writes this output in the copy, or stop."""
        location = self.locate(path)
        reached = copy.redirected(path) if os.path.isabs(path) else f"{self._root}/{path}"
        if not copy.holds(reached):
            if path not in self._command:
                message = "this file is outside the checkout, and a preview must not write it"
                remedy = f"Build to a file inside it. {IN_PLACE}"
                raise Stop.at("verify-failed", path, message, remedy)
            self._command = self._command.replace(path, location)
        if os.path.isdir(os.path.dirname(location.removeprefix(copy.root))):
            os.makedirs(os.path.dirname(location), exist_ok=True)

    def write(self, changes: Sequence[Change]) -> None:
        copy = self.copy
        self.writer.write([self._as_copied(copy, each) for each in changes] if copy else changes)

    def _as_copied(self, copy: TreeCopy, change: Change) -> Change:
        path, location = change.before.path, self._original.locate(change.before.path)
        if not path.endswith(".py"):
            return change
        old, new = (copy.redirected(each.text, location) for each in (change.before, change.after))
        return Change(Source(path, change.before.bom + old), [Edit(0, len(old), new)])

    def read(self, path: str) -> bytes | None:
        return content_of(self.locate(path))

    def build(self, paths: Sequence[str]) -> Build:
        """Run the command, with these outputs out of its way and its inputs newer than all else."""
        for path in paths:
            outputs.move_aside(self._root, self.locate(path))
        for path in self._inputs:
            with suppress(OSError):
                os.utime(self.locate(path))
        if not (self.copy and self.copy.still_names_original):
            return self._run()
        before = _versions(self.copy.original, self.copy.root)
        build = self._run()
        for location, *_ in _versions(self.copy.original, self.copy.root) - before:
            message = "the build in the copy wrote this file of the checkout, by its absolute path"
            path = os.path.relpath(location, self._original.root)
            raise Stop.at("verify-failed", path, message, f"Make that path relative. {IN_PLACE}")
        return build

    def watch(self, build: Callable[[], Build]) -> tuple[Build, list[str]]:
        """A build, and the files that it wrote."""
        before = _versions(self._root)
        result = build()
        paths = {os.path.relpath(each, self._root) for each, *_ in _versions(self._root) - before}
        return result, sorted(paths.difference(self._inputs))

    def files_outside(self) -> dict[str, int]:
        """The files outside the copy that the command names, with their time of change, or 0."""
        named = re.findall(_ABSOLUTE_PATH, self._command)
        outside = [path for path in named if self.copy and not self.copy.holds(path)]
        files = (path for path in outside if os.path.isfile(path) and not os.access(path, os.X_OK))
        absent = dict.fromkeys(filterfalse(os.path.exists, outside), 0)
        return absent | {path: os.stat(path).st_ctime_ns for path in files}

    def keep(self) -> None:
        outputs.discard(self._root)

    def undo(self) -> None:
        try:
            self.writer.restore()
        finally:
            outputs.put_back(self._root)

    def _run(self) -> Build:
        with (
            tempfile.TemporaryFile() as log,
            subprocess.Popen(
                self._command,
                shell=True,
                cwd=self._root,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            ) as builder,
        ):
            try:
                self._janitor.write(b"%d\n" % builder.pid)
                status = builder.wait()
            except BaseException:
                # The whole group, so that nothing still runs while the files are restored.
                with suppress(ProcessLookupError):
                    os.killpg(builder.pid, signal.SIGKILL)
                builder.wait()
                raise
            finally:
                self._janitor.write(b"\n")
            log.seek(max(log.seek(0, os.SEEK_END) - _MOST_OUTPUT, 0))
            return Build(self._command, status, log.read().decode(errors="replace"))


def content_of(location: str) -> bytes | None:
    if os.path.isfile(location):
        with suppress(OSError), open(location, "rb") as file:
            return file.read()
    return None


def _versions(root: str, passing: str = "") -> set[tuple[str, int, int]]:
    """Each regular file, with its inode and time of last change."""
    versions, waiting = set(), [root]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    versions.add((entry.path, entry.inode(), entry.stat().st_ctime_ns))
                elif entry.is_dir(follow_symlinks=False) and entry.name != ".git":
                    waiting += [entry.path] * (entry.path != passing)
    return versions


@contextmanager
def open_workspace(
    repository: Repository, listing: Listing, options: Options, inputs: list[str], in_copy: bool
) -> Iterator[Workspace]:
    if os.name != "posix":
        raise Stop.at("usage", None, "--verify needs a POSIX system", "Preview without it here.")
    scratch = os.path.realpath(tempfile.mkdtemp(prefix="resourcemap-migrate-"))
    with subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "janitor", scratch],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    ) as janitor:
        assert janitor.stdin
        copy = _copied(repository, listing, scratch) if in_copy else None
        yield Workspace(repository, options, inputs, janitor.stdin, copy)


def _copied(repository: Repository, listing: Listing, scratch: str) -> TreeCopy:
    top = os.path.realpath(repository.locate(listing.top))
    read = {path: os.path.realpath(repository.locate(path)) for path in repository.seen}
    verbatim = {location for path, location in read.items() if not path.endswith(".py")}
    if listing.prefix is not None:
        tracked = git(top, "ls-files", "-z", "--recurse-submodules")
        verbatim.update(os.path.join(top, path) for path in tracked)
    copy = TreeCopy(top, scratch, verbatim)
    remedy = "Set TMPDIR to a folder with more room, or let the migration prove it in place."
    with failing_as("unwritable", None, f"copy the repository to {scratch}", remedy):
        for location in (top, *read.values()):
            copy.add(location)
    return copy
