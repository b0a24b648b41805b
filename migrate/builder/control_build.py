"""The edits for a control build, which move every line of a file down and change no meaning.

    hosts:                  # resourcemap-migrate added this line for one build. Delete it.
      - name: gpu01   ->    hosts:
                              - name: gpu01

That build is made a second after the one before it. So a field that differs between the two depends
on the clock or on the text of the files, as a time stamp or a line number does, and is ignored.
"""

import re

from migrate.text.edits import Change, Edit
from migrate.text.source import Source

_COMMENT = "# resourcemap-migrate added this line for one build. Delete it."


def with_extra_line(source: Source) -> Change:
    """The file with a comment line at its top, or a blank line if it may be read as JSON."""
    text = source.text
    newline = "\r\n" if "\r\n" in text else "\n"
    if text.lstrip().startswith(("{", "[")):
        return Change(source, [Edit(0, 0, newline)])
    offset = 0
    if text.startswith("#!"):  # only the first line can name a script's interpreter
        offset = text.find("\n") + 1
    return Change(source, [Edit(offset, offset, _COMMENT + newline)])


def without_extra_line(source: Source) -> Change | None:
    """The removal of the comment line, if a run that was killed has left it in this file."""
    found = re.match(rf"(?:#!.*\n)?({re.escape(_COMMENT)}\r?\n)", source.text)
    if not found:
        return None
    return Change(source, [Edit(found.start(1), found.end(1), "")])
