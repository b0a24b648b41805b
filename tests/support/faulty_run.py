"""faulty_run.py N kill|full ARGUMENT...: migrate, but fail the Nth file operation of the writer.

A full disk stays full. Exits with 99 if the run has fewer than N operations.
"""

import builtins
import errno
import os
import signal
import sys
from types import SimpleNamespace

from migrate import cli
from migrate.repository import writer

remaining, fault = int(sys.argv[1]), sys.argv[2]


def failing(operation, needs_space=True, first=None):
    def wrapper(*arguments):
        global remaining
        remaining -= needs_space or fault == "kill"
        if remaining <= 0 and (needs_space or fault == "kill"):
            if first:
                first(*arguments)
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return operation(*arguments)

    return wrapper


class HalfWritten:
    """A file whose failing write gets half of its bytes out."""

    def __init__(self, *arguments):
        self.file = builtins.open(*arguments, buffering=0)  # noqa: SIM115
        self.flush, self.fileno = self.file.flush, self.file.fileno
        self.write = failing(
            self.file.write, first=lambda data: self.file.write(data[: len(data) // 2])
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()


def faulty_open(path, flags, *mode):
    return (failing(os.open) if flags & os.O_CREAT else os.open)(path, flags, *mode)


operations = {name: failing(getattr(os, name)) for name in ("fchmod", "fsync", "replace")}
operations |= {"open": faulty_open, "unlink": failing(os.unlink, needs_space=False)}
writer.os = SimpleNamespace(**vars(os) | operations)
writer.open = HalfWritten
status = cli.run("python -m migrate", sys.argv[3:])
sys.exit(99 if remaining > 0 else status)
