"""Having the kernel refuse a build's writes outside the copy, with Linux's Landlock.

Landlock needs no privilege, is inherited by every child and cannot be undone. So the rules are
made here, and applied in the build's own process, between fork and exec. Reading is left alone.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from migrate.findings import Stop
from migrate.running.copy_paths import is_inside

if sys.platform == "linux":
    import py_landlock as landlock
    from py_landlock.abi import get_supported_fs
    from py_landlock.prctl import set_no_new_privs

# Version 1, in Linux 5.13 to 5.18, refuses every rename between folders, which ordinary builds do.
_OLDEST_USABLE_VERSION = 2


class Confinement(NamedTuple):
    ruleset: "landlock.RulesetFd"
    places: list[str]  # where a build may write, besides the copy and the TMPDIR in it

    def apply(self) -> None:
        """Confine the calling process for good."""
        set_no_new_privs()
        landlock.restrict_self(self.ruleset, None)

    def protects(self, folder: str) -> bool:
        """Landlock has only rules that allow, so allowing /tmp also allows a checkout there."""
        return not any(is_inside(folder, place) for place in self.places)


def writable_places(root: str, paths: Sequence[str]) -> list[str]:
    """The real locations of the --writable paths, which count from the folder `root`."""
    places = [os.path.realpath(os.path.join(root, os.path.expanduser(path))) for path in paths]
    for place in places:
        if not os.path.exists(place):
            message = f"--writable names {place}, which does not exist"
            raise Stop.at("not-found", None, message, "Create it, or name the folder above it.")
    return places


@contextmanager
def open_confinement(scratch: str, writable: Sequence[str]) -> Iterator[Confinement | None]:
    """The rules for builds in the copy under `scratch`. None if the system has no Landlock."""
    version = landlock_version()
    if version < _OLDEST_USABLE_VERSION:
        yield None
        return
    access = landlock.AccessFs
    not_writing = access.EXECUTE | access.READ_FILE | access.READ_DIR | access.IOCTL_DEV
    writing = get_supported_fs(landlock.ABIVersion(version)) & ~not_writing
    writing_a_file = writing & (access.WRITE_FILE | access.TRUNCATE)

    places = ["/dev", *_cache_folder(), *writable]
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=writing))
    try:
        for place in (scratch, *places):
            _allow(ruleset, place, writing if os.path.isdir(place) else writing_a_file)
        yield Confinement(ruleset, places)
    finally:
        os.close(ruleset)


def landlock_version() -> int:
    """The version of the kernel's Landlock, or 0 if it has none, or a container hides it."""
    if sys.platform != "linux":
        return 0
    try:
        return landlock.get_abi_version()
    except landlock.LandlockError:
        return 0


def _cache_folder() -> list[str]:
    """The user's cache folder, if there can be one. A confined build could not create it."""
    folder = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    with suppress(OSError):
        os.mkdir(folder, 0o700)
    return [os.path.realpath(folder)] if os.path.isdir(folder) else []


def _allow(ruleset: "landlock.RulesetFd", place: str, rights: int) -> None:
    descriptor = os.open(place, os.O_PATH)
    try:
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights, descriptor))
    finally:
        os.close(descriptor)
