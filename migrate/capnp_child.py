"""The process that runs pycapnp, whose slow import then overlaps other work.

A schema that does not compile aborts it, and takes only this child with it.
"""

import os
import pickle
import re
import subprocess
import sys
from contextlib import suppress
from typing import Any

from migrate.findings import Finding, Place, Stop

_CHILD = """\
import gc, pickle, sys
gc.disable()
sys.path.insert(0, sys.argv[1])
import migrate
del sys.path[0]
import migrate.proofs.wire_format
while True:
    module, function, arguments = pickle.load(sys.stdin.buffer)
    __import__(module)
    pickle.dump(getattr(sys.modules[module], function)(*arguments), sys.stdout.buffer)
    sys.stdout.flush()
"""


_COMPILE_ERROR = r"(?m)(?:^|: )(?P<path>[^:\n]+\.capnp):(?P<line>\d+): \w+: (?P<message>.*)"


class Child:
    """Starts importing pycapnp at once, and runs a function for each `call` and `result`."""

    def __init__(self) -> None:
        self._last_words: str | None = None
        home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        self._process = subprocess.Popen(
            # -P keeps the repository off its path, and pycapnp takes every path for UTF-8.
            [sys.executable, "-P", "-X", "utf8", "-c", _CHILD, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # Cap'n Proto warns about a $PWD that is out of date.
            env={name: value for name, value in os.environ.items() if name != "PWD"},
        )

    def call(self, module: str, function: str, *arguments: object) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError, ValueError):  # it has died, and `result` says why
            pickle.dump((module, function, arguments), self._process.stdin)
            self._process.stdin.flush()

    def result(self, paths: list[str]) -> Any:
        """What the function returned. If the child died, one of these files does not compile."""
        assert self._process.stdout
        with suppress(EOFError, ValueError, pickle.UnpicklingError):
            return pickle.load(self._process.stdout)
        place, problem = Place(paths[0]), self._end().rpartition("\n")[2]
        if found := re.search(_COMPILE_ERROR, self._end()):
            # pycapnp cuts the path short, and counts lines from zero.
            own = (path for path in paths if path.endswith(os.path.basename(found["path"])))
            place = Place(next(own, found["path"]), int(found["line"]) + 1)
            problem = found["message"]
        remedy = "Correct it, give its imports with --schema-include DIR, or use --no-wire."
        raise Stop(Finding("bad-schema", place, f"the schema does not compile: {problem}", remedy))

    def _end(self) -> str:
        if self._last_words is None:
            self._process.kill()
            self._last_words = self._process.communicate()[1].decode(errors="replace").strip()
        return self._last_words

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self._end()
