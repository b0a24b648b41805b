"""One line on a terminal that says what a long run is doing."""

import os
import sys

from migrate.wording import printable


def step(text: str = "") -> None:
    """Show this step in place of the one before. With no text, clear the line."""
    if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        sys.stderr.write(f"\r\x1b[K{printable(text)[:76]}{'...' * bool(text)}")
        sys.stderr.flush()
