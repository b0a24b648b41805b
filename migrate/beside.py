"""Running a function beside the caller, in a fork that shares what it has read."""

import os
import pickle
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

_T = TypeVar("_T")


def beside(work: Callable[[], _T], is_long: bool) -> Callable[[], _T]:
    """A way to get the result of the work, which starts now if it is long and the system forks."""
    if not (is_long and hasattr(os, "fork")):
        return cache(work)
    reader, writer = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = -1
    if child == 0:
        try:
            os.close(reader)
            with open(writer, "wb") as pipe:
                pipe.write(pickle.dumps(work()))
        finally:
            os._exit(0)
    os.close(writer)
    return cache(partial(_result, work, reader, child))


def _result(work: Callable[[], _T], reader: int, child: int) -> _T:
    """The child's result. If it gave none, the work is done here, where its fault shows."""
    with open(reader, "rb") as pipe:
        data = pipe.read()
    try:
        result: _T = pickle.loads(data)
    except (EOFError, pickle.UnpicklingError):
        return work()
    finally:
        if child > 0:
            os.waitpid(child, 0)
    return result
