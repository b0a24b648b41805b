"""Running the --verify command so that nothing of it outlasts the run.

    with open_runner() as runner:
        build = runner.run("make config", folder, environment)

When `run` returns or raises, every process of the build has gone. When the block ends, the
temporary folder `runner.scratch` has gone too. If this process is killed, a janitor does both.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO

from migrate import progress
from migrate.findings import failing_as
from migrate.repository.interrupts import interruptible, uninterrupted
from migrate.running import processes
from migrate.wording import listed

# One run of the command. Its `stdout` is the end of what it printed on both streams.
Build = subprocess.CompletedProcess[str]
# Work for this process to do while the command runs.
Meanwhile = Callable[[], object] | None

_BYTES_OF_OUTPUT_KEPT = 4096
# It reads the session of each build that starts, and an empty line when the build has ended.
# Its input closes when this process ends, however that happens.
_JANITOR = """
scratch=$1 python=$2 script=$3
while read -r line; do session=$line; done
[ -z "$session" ] || "$python" -I "$script" "$session"
rm -rf "$scratch" || { sleep 1; chmod -R u+rwX "$scratch"; rm -rf "$scratch"; }
"""


class Runner:
    def __init__(self, scratch: str, janitor: IO[bytes]) -> None:
        self.scratch = scratch
        self._janitor = janitor

    def run(
        self,
        command: str,
        folder: str,
        environment: Mapping[str, str],
        meanwhile: Meanwhile = None,
        confine: Callable[[], None] | None = None,
    ) -> Build:
        """`confine` is called in the build's process, just before the shell starts."""
        with _needing_temporary_folder():
            log = tempfile.TemporaryFile(dir=self.scratch)  # noqa: SIM115
        with log:
            # A new session has no terminal, so a prompt fails at once and does not hang.
            shell = subprocess.Popen(
                command,
                shell=True,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=confine,
            )
            try:
                self._janitor.write(b"%d\n" % shell.pid)
                if meanwhile:
                    meanwhile()
                shell.wait()
            finally:
                # Also after a normal exit: a background job could still write files.
                self._end(shell)
            return Build(command, shell.returncode, _end_of(log))

    def _end(self, shell: "subprocess.Popen[bytes]") -> None:
        build = processes.BuildProcesses(shell.pid)
        with uninterrupted():
            survivors = build.end()
            shell.poll()  # so that it leaves no zombie
            self._janitor.write(b"\n")
        if survivors:
            pids = listed([str(pid) for pid in survivors])
            progress.step(f"waiting for processes of the build that cannot be killed: {pids}")
            build.wait()


def _end_of(log: IO[bytes]) -> str:
    size = log.seek(0, os.SEEK_END)
    log.seek(max(size - _BYTES_OF_OUTPUT_KEPT, 0))
    return log.read().decode(errors="replace")


@contextmanager
def open_runner() -> Iterator[Runner]:
    with _needing_temporary_folder():
        scratch = os.path.realpath(tempfile.mkdtemp(prefix="resourcemap-migrate-"))
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "janitor", scratch, sys.executable, processes.__file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )
    with janitor, interruptible():
        assert janitor.stdin
        yield Runner(scratch, janitor.stdin)


@contextmanager
def _needing_temporary_folder() -> Iterator[None]:
    remedy = "Set TMPDIR to a folder that you can write to."
    with failing_as("unwritable", None, "create the temporary files that --verify needs", remedy):
        yield
