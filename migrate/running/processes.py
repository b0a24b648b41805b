"""Ending every process of a build.

A build runs in a session of its own. Signalling its process group would not be enough, because
Ninja and `timeout` put each command in a new group:

    pid   group  session
    200   200    200      sh -c ninja
    201   200    200        ninja
    202   202    200          python build.py

So the build's processes are those of its session, and their descendants.

This file also runs as a script, `python processes.py SESSION`, after the migrator was killed.
It must therefore import nothing from the package.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

GRACE_SECONDS = 5.0
_POLL_SECONDS = 0.02


class Process(NamedTuple):
    pid: int
    parent: int
    session: int


class BuildProcesses:
    """The processes of one build. `session` is the pid of its shell."""

    def __init__(self, session: int) -> None:
        # A descendant may start a session of its own. That one is remembered, so that its
        # processes are still found once their parents have gone.
        self._sessions = {session}

    def running(self) -> list[int]:
        processes = list_processes()
        while True:
            pids = {each.pid for each in processes if each.session in self._sessions}
            sessions_of_children = {each.session for each in processes if each.parent in pids}
            if sessions_of_children <= self._sessions:
                return sorted(pids)
            self._sessions |= sessions_of_children

    def end(self) -> list[int]:
        """Send SIGTERM, wait, then send SIGKILL. Returns the processes that outlive even that."""
        pids = self.running()
        _send(pids, signal.SIGTERM)
        _send(pids, signal.SIGCONT)  # a stopped process cannot act on SIGTERM

        deadline = time.monotonic() + GRACE_SECONDS
        while pids and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            pids = self.running()

        deadline = time.monotonic() + GRACE_SECONDS
        while pids and time.monotonic() < deadline:
            _send(pids, signal.SIGKILL)
            time.sleep(_POLL_SECONDS)
            pids = self.running()
        return pids

    def wait(self) -> None:
        while self.running():
            time.sleep(10 * _POLL_SECONDS)


def _send(pids: list[int], number: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError, PermissionError):  # it has ended, or runs under sudo
            os.kill(pid, number)


def list_processes() -> list[Process]:
    """Every process of the system, apart from zombies, which can do nothing more."""
    if sys.platform == "linux":  # where a small container may have no `ps`
        return processes_from_proc()
    return processes_from_ps()


def processes_from_proc() -> list[Process]:
    processes = []
    for name in os.listdir("/proc"):
        if not name.isdigit():
            continue
        try:
            with open(f"/proc/{name}/stat", "rb") as file:
                # The line is "pid (program) state parent group session ...".
                after_program = file.read().rpartition(b")")[2]
            state, parent, _group, session = after_program.split()[:4]
        except (OSError, ValueError):  # it has just ended
            continue
        if state not in (b"Z", b"X"):
            processes.append(Process(int(name), int(parent), int(session)))
    return processes


def processes_from_ps() -> list[Process]:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="])
    processes = []
    for row in table.splitlines():
        pid, parent, state = row.split()
        if not state.startswith(b"Z"):
            with suppress(OSError):  # it has just ended
                processes.append(Process(int(pid), int(parent), os.getsid(int(pid))))
    return processes


if __name__ == "__main__":
    BuildProcesses(int(sys.argv[1])).end()
