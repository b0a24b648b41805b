"""Running one function in another Python process.

A slow import then overlaps other work, and a library that aborts takes only the child with it.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any

# -P keeps the current folder, which is the repository, off the child's path.
_CHILD = """\
import importlib, os, pickle, sys
sys.path.insert(0, sys.argv[1])
import migrate
del sys.path[0]
function = getattr(importlib.import_module(sys.argv[2]), sys.argv[3])
pickle.dump(function(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
sys.stdout.flush()
os._exit(0)
"""


class ChildDied(Exception):
    """Its message is what the child wrote on stderr."""


class Child:
    """Starts importing `module` at once, and calls `function` when it gets its arguments."""

    def __init__(self, module: str, function: str) -> None:
        home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _CHILD, home, module, function],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Cap'n Proto warns about a $PWD that is out of date.
            env={name: value for name, value in os.environ.items() if name != "PWD"},
        )

    def call(self, *arguments: object) -> "Child":
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `result` says why it died
            pickle.dump(arguments, self._process.stdin)
            self._process.stdin.flush()
        return self

    def result(self) -> Any:
        output, errors = self._process.communicate()
        if self._process.returncode:
            raise ChildDied(errors.decode(errors="replace").strip())
        return pickle.loads(output)

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()
