"""One line on a terminal that says what a long run is doing."""

import os
import sys
from contextlib import suppress

from migrate.wording import printable

_CLEAR_LINE = "\r\x1b[K"
_LONGEST_TEXT = 76  # a line that wraps could not be cleared


def step(text: str = "") -> None:
    """Show this step in place of the one before. With no text, clear the line."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return
    line = printable(text)[:_LONGEST_TEXT]
    if line:
        line += "..."
    with suppress(OSError):  # the terminal may have gone
        sys.stderr.write(_CLEAR_LINE + line)
        sys.stderr.flush()
