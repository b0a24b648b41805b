"""Pointing the --verify command at the copy.

For a checkout at /home/kim/xce, a copy under /tmp/s, and `--built /srv/a.bin`:

    make -C ~/xce OUT=/srv/a.bin >/var/log/make && cp /srv/a.bin /srv/b.bin

    ~/xce           is the checkout, and becomes /tmp/s/home/kim/xce
    /srv/a.bin      is a --built file, and becomes /tmp/s/srv/a.bin
    /var/log/make   follows a `>`, and becomes /tmp/s/var/log/make
    /srv/b.bin      may be something that the build reads, so it stays, and cannot be written
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from migrate.findings import Stop
from migrate.repository.git import environment_for_git
from migrate.running.copy_paths import (
    PathReplacer,
    is_inside,
    is_ordinary_file,
    paths_named,
)
from migrate.running.tree_copy import TreeCopy

IN_PLACE = (
    "If the build works only in the checkout itself, and deploys nothing, migrate without "
    "--dry-run. That builds in place, and restores the files if the proof fails."
)


class CopyCommand(NamedTuple):
    """The --verify command, as it runs in the copy."""

    text: str
    environment: dict[str, str]
    moved_outputs: list[str]  # the real files outside the checkout that it now writes in the copy


def command_for_copy(
    copy: TreeCopy, root: str, command: str, built: Sequence[str], writable: Sequence[str]
) -> CopyCommand:
    """`root` is the real repository's folder, from which the `built` paths count.

    Output that is sent to one of the `writable` places stays there, as the user has asked.
    """
    environment = {name: copy.redirected(value) for name, value in environment_for_git().items()}
    environment["TMPDIR"] = os.path.join(copy.root, ".tmp")
    os.mkdir(environment["TMPDIR"])
    environment["PWD"] = copy.locate(root)
    environment["GIT_CEILING_DIRECTORIES"] = copy.root
    # Python goes by size and whole seconds, and could take a quickly edited build.py for unchanged.
    environment["PYTHONDONTWRITEBYTECODE"] = "1"

    built_locations = {os.path.realpath(os.path.join(root, path)) for path in built}
    command = copy.redirected(command)
    moved_outputs = []
    for named in paths_named(command, environment):
        location = os.path.realpath(named.location)
        if copy.holds(location):
            continue
        is_writable = any(is_inside(location, place) for place in writable)
        is_output = named.is_output and is_ordinary_file(named.location) and not is_writable
        if is_output or location in built_locations:
            moved_outputs.append(location)
        elif not is_inside(location, copy.original):
            continue
        command = PathReplacer([named.spelling], copy.locate(location)).in_text(command)

    for path in built:
        if os.path.realpath(os.path.join(root, path)) not in moved_outputs:
            _refuse_if_outside(copy, root, path)
    for location in (*built_locations, *moved_outputs):
        if location in moved_outputs or os.path.isdir(os.path.dirname(location)):
            os.makedirs(os.path.dirname(copy.locate(location)), exist_ok=True)
    return CopyCommand(command, environment, moved_outputs)


def _refuse_if_outside(copy: TreeCopy, root: str, built: str) -> None:
    """Stop at a --built file that a build in the copy would write in its real place."""
    if not copy.holds(os.path.join(copy.locate(root), copy.redirected(built))):
        message = "this file is outside the checkout, and a preview must not write it"
        remedy = f"Have the command write its message to a file in the checkout. {IN_PLACE}"
        raise Stop.at("verify-failed", built, message, remedy)
