"""One line on a terminal that says what a long run is doing."""

import os
import time
from typing import TextIO

_QUIET_SECONDS = 1.0
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, stream: TextIO) -> None:
        self.step = "finding the files"
        self._stream = stream
        self._watcher = None
        if stream.isatty() and os.environ.get("TERM") != "dumb":
            import threading

            self._done = threading.Event()
            self._watcher = threading.Thread(target=self._watch, daemon=True)
            self._watcher.start()

    def _watch(self) -> None:
        started = time.monotonic()
        if self._done.wait(_QUIET_SECONDS):
            return
        while True:
            self._show(f"{self.step}... {time.monotonic() - started:.0f} s")
            if self._done.wait(0.2):
                self._show("")
                return

    def _show(self, line: str) -> None:
        self._stream.write(_CLEAR_LINE + line)
        self._stream.flush()

    def stop(self) -> None:
        if self._watcher:
            self._done.set()
            self._watcher.join()

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
