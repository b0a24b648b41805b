"""One line that says what a long run is doing."""

import os
import time
from typing import TYPE_CHECKING, TextIO

from migrate.wording import printable

if TYPE_CHECKING:
    import threading

_QUIET_SECONDS = 1.0
_QUIET_SECONDS_IN_A_LOG = 5.0
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    """Shows `step` on a terminal. A log gets only the announced steps that turn out to be slow."""

    def __init__(self, stream: TextIO) -> None:
        self.step = "finding the files"
        self._stream = stream
        self._is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._announced = "", 0.0
        self._watcher: threading.Thread | None = None
        if self._is_terminal:
            self._start()

    def announce(self, step: str) -> None:
        """Begin a step whose length is not ours to decide."""
        self.step = step
        self._announced = step, time.monotonic()
        if not self._watcher:
            self._start()

    def _start(self) -> None:
        import threading

        self._done = threading.Event()
        watch = self._animate if self._is_terminal else self._log
        self._watcher = threading.Thread(target=watch, daemon=True)
        self._watcher.start()

    def _animate(self) -> None:
        started = time.monotonic()
        if self._done.wait(_QUIET_SECONDS):
            return
        while True:
            self._show(
                f"{_CLEAR_LINE}{printable(self.step)[:68]}... {time.monotonic() - started:.0f} s"
            )
            if self._done.wait(0.2):
                self._show(_CLEAR_LINE)
                return

    def _log(self) -> None:
        logged = None
        while not self._done.wait(0.2):
            step, since = announced = self._announced
            is_slow = step == self.step and time.monotonic() - since > _QUIET_SECONDS_IN_A_LOG
            if is_slow and announced is not logged:
                self._show(f"{printable(step)}...\n")
                logged = announced

    def _show(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._watcher:
            self._done.set()
            self._watcher.join()
