"""The signals that ask a run to stop: Ctrl-C, SIGTERM and SIGHUP."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

# By name, because Windows has no SIGHUP.
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def interruptible() -> Iterator[None]:
    """In this block, SIGTERM and SIGHUP unwind the run as Ctrl-C does, so that it can clean up."""
    previous = []
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            previous.append((number, signal.signal(number, _raise_interrupt)))
    try:
        yield
    finally:
        while previous:
            number, handler = previous.pop()
            signal.signal(number, handler)


def _raise_interrupt(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold these signals back until the block is done."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
