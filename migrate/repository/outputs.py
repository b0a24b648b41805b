"""A build's old outputs, moved aside so that any build has to write them anew.

They wait in the repository's top folder under their own path, so a later run can put them back.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress

from migrate.findings import failing_as

_REMEDY = "Check the permissions of its folder, and of the repository's."
_ENDING = ".resourcemap-migrate.old"


def move_aside(root: str, location: str) -> None:
    """Clear the place of an output. The first file that stood there is the one that is kept."""
    location = os.path.realpath(location)
    name = os.path.relpath(location, root).replace("%", "%25").replace("/", "%2F")
    aside = os.path.join(root, f".{name}{_ENDING}")
    if os.path.isfile(location):
        with failing_as("unwritable", None, f"move {location} aside", _REMEDY):
            if os.path.exists(aside):
                os.unlink(location)
            else:
                shutil.move(location, aside)


def put_back(root: str) -> None:
    for aside, location in _waiting(root):
        with failing_as("unwritable", None, f"put {location} back", _REMEDY):
            os.makedirs(os.path.dirname(location), exist_ok=True)
            shutil.move(aside, location)


def discard(root: str) -> None:
    """Let the new outputs stand, with the modes of the old."""
    for aside, location in _waiting(root):
        with suppress(OSError):
            shutil.copymode(aside, location)
        os.unlink(aside)


def _waiting(root: str) -> Iterator[tuple[str, str]]:
    for name in os.listdir(root):
        if name.startswith(".") and name.endswith(_ENDING):
            path = name[1:].removesuffix(_ENDING).replace("%2F", "/").replace("%25", "%")
            yield os.path.join(root, name), os.path.join(root, path)
