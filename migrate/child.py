"""The process that runs pycapnp and libcst, whose slow imports then overlap other work.

A schema that does not compile aborts it, and takes only this child with it.
"""

import os
import pickle
import re
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from typing import Any

from migrate.findings import Finding, Place, Stop

_PROGRAM = """\
import gc, pickle, sys
gc.disable()
sys.path.insert(0, sys.argv[1])
import migrate
del sys.path[0]
while True:
    module, function, arguments = pickle.load(sys.stdin.buffer)
    __import__(module)
    if function:
        try:
            answer = getattr(sys.modules[module], function)(*arguments)
        except Exception as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.flush()
"""
_COMPILE_ERROR = r"(?m)(?:^|: )(?P<path>[^:\n]+\.capnp):(?P<line>\d+): \w+: (?P<message>.*)"
WIRE, CODEMOD = "migrate.proofs.wire_format", "migrate.allow_list.codemod"


class Child:
    """Starts at the first `call`. One with no function only imports, and has no `result`."""

    _last_words = ""

    @cached_property
    def _process(self) -> "subprocess.Popen[bytes]":
        home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        # -P keeps the repository off its path, and pycapnp takes every path for UTF-8.
        command = [sys.executable, "-P", "-X", "utf8", "-c", _PROGRAM, home]
        # Cap'n Proto warns about a $PWD that is out of date.
        environment = {name: value for name, value in os.environ.items() if name != "PWD"}
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment)

    def call(self, module: str, function: str = "", *arguments: object) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError, ValueError):  # it has died, and `result` says why
            pickle.dump((module, function, arguments), self._process.stdin)
            self._process.stdin.flush()

    def result(self, paths: list[str]) -> Any:
        """What the function returned. If the child died, one of these files does not compile."""
        assert self._process.stdout
        try:
            answer = pickle.load(self._process.stdout)
        except (EOFError, ValueError, pickle.UnpicklingError):
            raise Stop(self._compile_error(paths)) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _compile_error(self, paths: list[str]) -> Finding:
        assert self._process.stderr
        self._last_words += self._process.stderr.read().decode(errors="replace").strip()
        place, problem = Place(paths[0]), self._last_words.rpartition("\n")[2]
        if found := re.search(_COMPILE_ERROR, self._last_words):
            # pycapnp cuts the path short, and counts lines from zero.
            own = (path for path in paths if path.endswith(os.path.basename(found["path"])))
            place = Place(next(own, found["path"]), int(found["line"]) + 1)
            problem = found["message"]
        remedy = "Correct it, give its imports with --schema-include DIR, or use --no-wire."
        return Finding("bad-schema", place, f"it does not compile: {problem}", remedy)

    def close(self) -> None:
        if "_process" in vars(self):
            self._process.kill()
            self._process.communicate()
