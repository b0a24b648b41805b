"""Running the functions of one module in another Python process.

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
import gc, importlib, pickle, sys
gc.disable()
sys.path.insert(0, sys.argv[1])
import migrate
del sys.path[0]
module = importlib.import_module(sys.argv[2])
while True:
    function, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(getattr(module, function)(*arguments), sys.stdout.buffer)
    sys.stdout.flush()
"""


class ChildDied(Exception):
    def __init__(self, stderr: str) -> None:
        super().__init__(stderr.splitlines()[-1] if stderr else "no message")
        self.stderr = stderr


class Child:
    """Starts importing `module` at once, and runs a function for each `call` and `result`."""

    def __init__(self, module: str) -> None:
        self._last_words: str | None = None
        home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _CHILD, home, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Cap'n Proto warns about a $PWD that is out of date.
            env={name: value for name, value in os.environ.items() if name != "PWD"},
        )

    def call(self, function: str, *arguments: object) -> "Child":
        assert self._process.stdin
        with suppress(BrokenPipeError, ValueError):  # it has died, and `result` says why
            pickle.dump((function, arguments), self._process.stdin)
            self._process.stdin.flush()
        return self

    def result(self) -> Any:
        assert self._process.stdout
        with suppress(EOFError, ValueError, pickle.UnpicklingError):
            return pickle.load(self._process.stdout)
        raise ChildDied(self._end())

    def _end(self) -> str:
        if self._last_words is None:
            self._process.kill()
            self._last_words = self._process.communicate()[1].decode(errors="replace").strip()
        return self._last_words

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self._end()


def wire_child() -> Child:
    return Child("migrate.proofs.wire_format")
