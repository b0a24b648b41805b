"""Pointing the --verify command at the copy, and listing the real files that it still names.

For a checkout at /home/kim/xce, a copy under /tmp/s, and `--built /srv/a.bin`:

    make -C ~/xce OUT=/srv/a.bin >/var/log/make && cp /srv/a.bin /srv/b.bin

    ~/xce           is the checkout, and becomes /tmp/s/home/kim/xce
    /srv/a.bin      is a --built file, and becomes /tmp/s/srv/a.bin
    /var/log/make   follows a `>`, and becomes /tmp/s/var/log/make
    /srv/b.bin      could as well be something that the build reads, so it stays and is watched
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from migrate.findings import Stop
from migrate.repository.git import environment_for_git
from migrate.running.copy_paths import (
    PathReplacer,
    files_named,
    is_inside,
    is_ordinary_file,
    paths_named,
)
from migrate.running.tree_copy import TreeCopy, is_program

IN_PLACE = (
    "If the build works only in the checkout itself, migrate without --dry-run. That builds in "
    "place, and restores the files if the proof fails."
)

_USUAL_BUILD_FILES = ("Makefile", "makefile", "GNUmakefile", "build.ninja", "justfile")
_LARGEST_SCRIPT = 256 * 1024


class CopyCommand(NamedTuple):
    """The --verify command, as it runs in the copy."""

    text: str
    environment: dict[str, str]
    moved_outputs: list[str]  # the real files outside the checkout that it now writes in the copy


def command_for_copy(copy: TreeCopy, root: str, command: str, built: Sequence[str]) -> CopyCommand:
    """`root` is the real repository's folder, from which the `built` paths count."""
    environment = {name: copy.redirected(value) for name, value in environment_for_git().items()}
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
        is_output = named.is_output and is_ordinary_file(named.location)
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


def files_outside(copy: TreeCopy, text: str, environment: Mapping[str, str]) -> list[str]:
    """The files outside the copy that a command or a script names, apart from programs."""
    outside = [path for path in files_named(text, environment) if not copy.holds(path)]
    return [path for path in outside if not is_program(path)]


def without_caches(locations: Iterable[str], environment: Mapping[str, str]) -> list[str]:
    """The real paths of these files, apart from any in ~/.cache, where every build may write."""
    cache = os.path.realpath(environment.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    real_paths = map(os.path.realpath, locations)
    return [path for path in real_paths if not is_inside(path, cache)]


def files_outside_in_scripts(
    copy: TreeCopy, command: CopyCommand, scripts: Iterable[str]
) -> set[str]:
    """The files outside the copy that are named in the build's scripts.

    Besides `scripts`, those are the files that the command names, and a Makefile or the like.
    """
    words = re.findall(r"[\w./+-]+", command.text)
    outside = set()
    for path in {*scripts, *words, *_USUAL_BUILD_FILES}:
        location = os.path.join(command.environment["PWD"], path)
        if copy.holds(location):
            # The command comes first, because it may set variables for the script.
            text = f"{command.text}\n{_text_of_script(location)}"
            outside.update(files_outside(copy, text, command.environment))
    return outside


def _text_of_script(location: str) -> str:
    if not os.path.isfile(location) or os.path.getsize(location) > _LARGEST_SCRIPT:
        return ""
    with open(location, "rb") as file:
        data = file.read()
    if b"\0" in data:
        return ""
    return os.fsdecode(data)
