"""Asking git about a checkout. No command here changes anything."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from migrate.findings import Stop

if TYPE_CHECKING:
    import subprocess

# A hook sets these, and git would then take the current folder for the checkout's top.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitCall:
    """A git command that is running, so that this process can do other work meanwhile."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process

    def text(self, passing: Sequence[int] = (0,)) -> str:
        """Wait for its output. Stops the run unless its exit code is among `passing`."""
        output, errors = self._process.communicate()
        if self._process.returncode not in passing:
            raise _failure(" ".join(errors.decode(errors="replace").split()))
        return output.decode(errors="surrogateescape")

    def rows(self, passing: Sequence[int] = (0,)) -> list[str]:
        """The same for a command with -z, which ends each row with a NUL."""
        return self.text(passing).split("\0")[:-1]

    def cancel(self) -> None:
        self._process.kill()
        self._process.communicate()


def git(folder: str, *arguments: str) -> GitCall:
    import subprocess  # Imported late: it takes 3 ms, and only a git checkout needs it.

    # The repository's own settings could name a monitor program, which git would run.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment_for_git(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise _failure(error.strerror or "git did not start") from None
    return GitCall(process)


def _failure(cause: str) -> Stop:
    message = f"this is a git checkout, but git cannot list its files: {cause}"
    return Stop.at("unreadable", None, message, "Make `git status` work here, then run again.")


def environment_for_git() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
