"""Where the --verify command runs: in the repository itself, or in a throwaway copy of it."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from migrate.builder.tree_copy import TreeCopy
from migrate.findings import Stop
from migrate.repository.files import Repository, to_system
from migrate.repository.writer import Writer
from migrate.text.edits import Change

# It outlives this process even after SIGKILL: then it ends a running build, and removes the copy.
_JANITOR = """
while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
chmod -R u+rwX "$1"
rm -rf "$1" || { sleep 1; rm -rf "$1"; }
"""
_MOST_OUTPUT = 4096


class Build(NamedTuple):
    """One run of the command: its status, the end of its output, and the files that it wrote."""

    status: int
    output: str
    written: set[str]


class Workspace:
    """A tree to write changes to and build in. `outputs` are what a build should write."""

    def __init__(
        self,
        repository: Repository,
        command: str,
        outputs: Sequence[str],
        janitor: IO[bytes],
        copy: TreeCopy | None = None,
    ) -> None:
        self.writer = Writer(repository)
        self.is_copy = copy is not None
        self._repository = repository
        self._janitor = janitor
        self._copy = copy
        self._command = to_system(command)
        self._outputs = {path: repository.locate(path) for path in outputs}
        self._environment = os.environ | {"PWD": repository.root}
        if copy:
            self._command = copy.redirected(self._command)
            self._outputs = {path: copy.redirected(at) for path, at in self._outputs.items()}
            for location in self._outputs.values():
                copy.cut_links_to(location)
            self._environment = {
                name: copy.redirected(value)
                for name, value in self._environment.items()
                if name not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
            } | {"PYTHONDONTWRITEBYTECODE": "1"}

    def can_write(self, changes: Sequence[Change]) -> bool:
        locations = (self._repository.locate(change.before.path) for change in changes)
        return self._copy is None or all(map(self._copy.holds, locations))

    def read(self, path: str) -> bytes:
        try:
            with open(self._outputs[path], "rb") as file:
                return file.read()
        except OSError as error:
            remedy = "Give --built the file that the command writes, relative to the repository."
            raise Stop.at(
                "verify-failed", path, f"cannot read it: {error.strerror}", remedy
            ) from None

    def build(self) -> Build:
        """Run the command. An earlier output is made to look old, or in a copy is removed."""
        times = {at: self._make_stale(at) for at in self._outputs.values()}
        stale = {at: _version(at) for at in times}
        try:
            status, output = self._run()
        finally:
            unwritten = {at for at in times if _version(at) == stale[at]}
            for at in unwritten:
                if was := times[at]:
                    with suppress(OSError):
                        os.utime(at, ns=was)
        return Build(status, output, {p for p, at in self._outputs.items() if at not in unwritten})

    def _make_stale(self, location: str) -> tuple[int, int] | None:
        """The times that the file had, if it stays."""
        with suppress(OSError):
            if self._copy and self._copy.holds(location):
                os.unlink(os.path.realpath(location))
            status = os.stat(location)
            os.utime(location, ns=(status.st_atime_ns, 0))
            return status.st_atime_ns, status.st_mtime_ns
        return None

    def _run(self) -> tuple[int, str]:
        with (
            tempfile.TemporaryFile() as log,
            subprocess.Popen(
                self._command,
                shell=True,
                cwd=self._repository.root,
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
            return status, log.read().decode(errors="replace")


def _version(location: str) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = os.stat(location)
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return None


@contextmanager
def open_workspace(
    repository: Repository, command: str, outputs: Sequence[str], copy_from: str | None
) -> Iterator[Workspace]:
    """The repository, or with `copy_from` a copy of it and of that much around it."""
    if os.name != "posix":
        raise Stop.at("usage", None, "--verify needs a POSIX system", "Preview without it here.")
    scratch = os.path.realpath(tempfile.mkdtemp(prefix="resourcemap-migrate-"))
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "janitor", scratch],
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        bufsize=0,
        start_new_session=True,
    ) as janitor:
        assert janitor.stdin
        copy = None
        if copy_from is not None:
            copy, repository = _copied(repository, copy_from, scratch)
        yield Workspace(repository, command, outputs, janitor.stdin, copy)


def _copied(repository: Repository, top: str, scratch: str) -> tuple[TreeCopy, Repository]:
    original = os.path.realpath(repository.locate(top))
    read = {repository.locate(path) for path in repository.seen if not path.endswith(".py")}
    copy = TreeCopy(original, os.path.join(scratch, os.path.basename(original) or "root"), read)
    try:
        copy.make()
        for location in map(copy.redirected, read):
            if copy.holds(location) and os.path.exists(location):
                os.utime(location)  # so that a build which goes by times starts from them
    except OSError as error:
        remedy = "Set TMPDIR to a folder with more room, or let the migration prove it in place."
        message = f"cannot copy the repository to {scratch}: {error.strerror}"
        raise Stop.at("unwritable", None, message, remedy) from None
    return copy, Repository(copy.redirected(repository.root))
