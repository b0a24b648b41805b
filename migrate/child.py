"""The second process, which runs pycapnp and libcst.

Both are slow to import, and that time now overlaps this process's work. And pycapnp aborts the
process when a schema does not compile, which then takes only the child.

    child.call(WIRE, "try_values", files, field, samples)    # does not wait
    ...
    trials = child.result(schema.paths)

Several calls may be under way. Their results come in the same order.
"""

import os
import pickle
import re
import subprocess
import sys
from contextlib import suppress
from typing import Any

from migrate.findings import Finding, Place, Stop

WIRE = "migrate.proofs.wire_format"
CODEMOD = "migrate.allow_list.codemod"

# A thread reads the requests. Otherwise each process could wait for the other for ever: one to
# send a large request, and one to send a large result.
_PROGRAM = """\
import gc, pickle, queue, sys, threading
gc.disable()
sys.path.insert(0, sys.argv[1])
import migrate
del sys.path[0]
requests = queue.SimpleQueue()

def receive():
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        requests.put(None)

threading.Thread(target=receive, daemon=True).start()
for request in iter(requests.get, None):
    module, function, arguments = pickle.loads(request)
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


class Child:
    """The child process. It starts at the first `call`."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._error_output = ""  # read once the child has died

    def call(self, module: str, function: str = "", *arguments: object) -> None:
        """Have the child call a function. With no function it only imports, and gives no result."""
        if self._process is None:
            self._process = _start()
        assert self._process.stdin
        request = pickle.dumps((module, function, arguments))
        with suppress(BrokenPipeError, ValueError):  # it has died, and `result` will say why
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()

    def result(self, paths: list[str]) -> Any:
        """The next call's result. If the child has died, one of these files did not compile."""
        assert self._process
        assert self._process.stdout
        assert self._process.stderr
        try:
            answer = pickle.load(self._process.stdout)
        except (EOFError, ValueError, pickle.UnpicklingError):
            self._error_output += self._process.stderr.read().decode(errors="replace").strip()
            raise Stop(_compile_error(self._error_output, paths)) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()


def _start() -> "subprocess.Popen[bytes]":
    above_package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # -P keeps the repository off the import path. pycapnp takes every file name for UTF-8.
    command = [sys.executable, "-P", "-X", "utf8", "-c", _PROGRAM, above_package]
    environment = dict(os.environ)
    environment.pop("PWD", None)  # Cap'n Proto prints a warning if it is out of date
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment)


def _compile_error(error_output: str, paths: list[str]) -> Finding:
    found = re.search(_COMPILE_ERROR, error_output)
    if found:
        # pycapnp cuts the path short, and counts lines from zero.
        name = os.path.basename(found["path"])
        path = next((path for path in paths if path.endswith(name)), found["path"])
        place = Place(path, int(found["line"]) + 1)
        problem = found["message"]
    else:
        place = Place(paths[0])
        problem = error_output.rpartition("\n")[2]
    remedy = (
        "Correct the schema. If an import is missing, name its folder with --schema-include DIR. "
        "To go on without the schema, add --no-wire."
    )
    return Finding("bad-schema", place, f"the schema does not compile: {problem}", remedy)
