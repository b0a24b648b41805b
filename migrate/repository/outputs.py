"""A build's old outputs, moved aside so that any build has to write them anew.

out/c.bin waits in the repository's top folder as `.out%2Fc.bin.resourcemap-migrate.old`. The name
holds the path, so that after a killed run the next one can put the file back.
"""

import os
import shutil
from contextlib import suppress

from migrate.findings import failing_as

_REMEDY = "Check the permissions of its folder, and of the repository's."
_ENDING = ".resourcemap-migrate.old"


def move_aside(root: str, location: str) -> None:
    """Clear the place of an output. Only the first file that stood there is kept."""
    location = os.path.realpath(location)
    if not os.path.isfile(location):
        return
    escaped = os.path.relpath(location, root).replace("%", "%25").replace("/", "%2F")
    aside = os.path.join(root, f".{escaped}{_ENDING}")
    with failing_as("unwritable", None, f"move {location} aside", _REMEDY):
        if os.path.exists(aside):
            os.unlink(location)
        else:
            shutil.move(location, aside)


def put_back(root: str) -> None:
    """Return each old output to its place."""
    for aside, location in _moved_aside(root).items():
        with failing_as("unwritable", None, f"put {location} back", _REMEDY):
            os.makedirs(os.path.dirname(location), exist_ok=True)
            shutil.move(aside, location)


def discard(root: str) -> None:
    """Delete the old outputs, and give the new ones their modes."""
    for aside, location in _moved_aside(root).items():
        with suppress(OSError):
            shutil.copymode(aside, location)
        os.unlink(aside)


def _moved_aside(root: str) -> dict[str, str]:
    """For each file that was moved aside, the place that it came from."""
    places = {}
    for name in os.listdir(root):
        if name.startswith(".") and name.endswith(_ENDING):
            escaped = name.removeprefix(".").removesuffix(_ENDING)
            path = escaped.replace("%2F", "/").replace("%25", "%")
            places[os.path.join(root, name)] = os.path.join(root, path)
    return places
