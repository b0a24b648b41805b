"""A throwaway copy of a checkout, in which links and generated files lead to the copy.

Everything is copied to its own absolute path under a scratch folder, so relative links still work:

    /home/kim/xce/Makefile            /tmp/s/home/kim/xce/Makefile
    /home/kim/xce/deploy -> ../site   /tmp/s/home/kim/xce/deploy -> ../site
    /home/kim/site/live.bin           /tmp/s/home/kim/site/live.bin

Where a generated text file, such as build.ninja, says /home/kim/xce, its copy says
/tmp/s/home/kim/xce.
"""

import os
import shutil
import stat
from collections.abc import Set
from contextlib import suppress
from typing import NamedTuple

from migrate.running.copy_paths import PathReplacer

# For all that links lead to outside the checkout, together.
MOST_BYTES_OUTSIDE = 256 * 1024 * 1024
MOST_FILES_OUTSIDE = 20_000

_MOST_BYTES_OF_TEXT = 8 * 1024 * 1024  # in a larger file, no path is rewritten
# How ELF files, scripts and the two kinds of Mach-O file begin.
_PROGRAM_STARTS = (b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class _Link(NamedTuple):
    """A link whose target may still have to be copied."""

    location: str
    target: str  # a real path
    is_to_git: bool = False  # a worktree's or submodule's `.git`, which is followed at any size


class TreeCopy:
    """The copy of the checkout at `original`, under the folder `root`.

    `to_copy` rewrites the checkout's path in text files, except in the `verbatim` ones.
    """

    def __init__(self, original: str, root: str, to_copy: PathReplacer, verbatim: Set[str]) -> None:
        self.original = original
        self.root = root
        self.left_out: list[str] = []  # the links that lead to too much
        self._to_copy = to_copy
        self._verbatim = verbatim
        self._copied = {root}  # TMPDIR may be inside the checkout, and must not be copied
        self._waiting_links: list[_Link] = []
        self._bytes_left = MOST_BYTES_OUTSIDE
        self._files_left = MOST_FILES_OUTSIDE

    def locate(self, location: str) -> str:
        """Where the copy has, or would have, the file at this real location."""
        return self.root + os.path.realpath(location)

    def holds(self, location: str) -> bool:
        """Whether a path leads to somewhere in the copy."""
        return os.path.realpath(location).startswith(self.root + os.sep)

    def redirected(self, text: str, location: str = "") -> str:
        """The text as the copy has it. `location` is that of the file which it is from, if any."""
        if location in self._verbatim:
            return text
        return self._to_copy.in_text(text)

    def add(self, location: str) -> None:
        """Copy what stands at a real path, and then what the links in it lead to."""
        self._copy_tree(location)
        while self._waiting_links:
            link = self._waiting_links.pop()
            if self._is_copied(link.target):
                continue
            if link.is_to_git or self._take_room_for(link.target):
                self._copy_tree(link.target)
            else:
                self.left_out.append(os.path.relpath(link.location, self.original))

    def _is_copied(self, location: str) -> bool:
        """Whether this path, or a folder above it, has been copied."""
        while location not in self._copied and location != os.path.dirname(location):
            location = os.path.dirname(location)
        return location in self._copied

    def _take_room_for(self, top: str) -> bool:
        """Count a tree against the limits. If it does not fit, nothing is counted."""
        bytes_left = self._bytes_left
        files_left = self._files_left
        waiting = [top]
        while waiting:
            location = waiting.pop()
            with suppress(OSError):
                status = os.lstat(location)
                bytes_left -= status.st_size
                files_left -= 1
                if bytes_left < 0 or files_left < 0:
                    return False
                if stat.S_ISDIR(status.st_mode):
                    inside = {os.path.join(location, name) for name in os.listdir(location)}
                    waiting += inside - self._copied
        self._bytes_left = bytes_left
        self._files_left = files_left
        return True

    def _copy_tree(self, top: str) -> None:
        if self._is_copied(top):
            return
        self._copied.add(top)
        if os.path.isdir(os.path.dirname(top)):
            os.makedirs(os.path.dirname(self.root + top), exist_ok=True)
        if os.path.isfile(top):
            self._copy_file(top)
        elif os.path.isdir(top):
            folders = [top]
            while folders:
                folders += self._copy_folder(folders.pop())

    def _copy_folder(self, folder: str) -> list[str]:
        """Copy the files and links of one folder. Returns the folders in it."""
        os.makedirs(self.root + folder, exist_ok=True)
        subfolders = []
        with suppress(PermissionError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.path in self._copied:
                    continue
                if entry.is_symlink():
                    self._copy_link(entry.path)
                elif entry.is_file():
                    self._copy_file(entry.path)
                elif entry.name == "objects" and _is_git_folder(folder):
                    self._borrow_git_objects(entry.path)
                elif entry.is_dir():
                    subfolders.append(entry.path)
        return subfolders

    def _copy_link(self, location: str) -> None:
        target = os.path.realpath(location)
        if not self._is_copied(target) and _is_program(target):
            # A program, such as .venv/bin/python, finds its libraries by where it really is.
            os.symlink(target, self.root + location)
            return
        self._waiting_links.append(_Link(location, target, location.endswith("/.git")))
        written = os.readlink(location)
        if written == os.path.relpath(target, os.path.dirname(location)):
            os.symlink(written, self.root + location)  # so that git sees no change to it
        else:
            os.symlink(self.root + target, self.root + location)

    def _copy_file(self, location: str) -> None:
        copy = self.root + location
        try:
            status, data = _read_unless_large(location)
        except (PermissionError, FileNotFoundError):
            return  # the build could not read it either
        if data is None:
            shutil.copyfile(location, copy)
            _set_mode_and_dates(copy, status)
            return
        _create_file(copy, self._content_for_copy(location, data), status)

    def _content_for_copy(self, location: str, data: bytes) -> bytes:
        if location.endswith("/.git") and data.startswith(b"gitdir:"):
            return self._redirect_git_file(location, data)
        if location in self._verbatim or b"\0" in data:
            return data
        return self._to_copy.in_bytes(data)

    def _redirect_git_file(self, location: str, data: bytes) -> bytes:
        """A worktree's or submodule's `.git` file names git's folder. Point it at a copy."""
        named = os.fsdecode(data.removeprefix(b"gitdir:").strip())
        folder = os.path.realpath(os.path.join(os.path.dirname(location), named))
        self._waiting_links.append(_Link(location, folder, is_to_git=True))
        # A worktree's folder in turn names the one that all worktrees share.
        with suppress(OSError), open(os.path.join(folder, "commondir")) as file:
            shared = os.path.realpath(os.path.join(folder, file.read().strip()))
            self._waiting_links.append(_Link(location, shared, is_to_git=True))
        return b"gitdir: %b\n" % os.fsencode(self.root + folder)

    def _borrow_git_objects(self, folder: str) -> None:
        """Let git read the original's objects, which may be huge, and write new ones here."""
        os.makedirs(f"{self.root}{folder}/info")
        with open(f"{self.root}{folder}/info/alternates", "wb") as file:
            file.write(os.fsencode(folder) + b"\n")


# The next two functions run for every file of the checkout. They use bare descriptors, because a
# file object makes several more system calls.


def _read_unless_large(location: str) -> tuple[os.stat_result, bytes | None]:
    descriptor = os.open(location, os.O_RDONLY)
    try:
        status = os.fstat(descriptor)
        if status.st_size > _MOST_BYTES_OF_TEXT:
            return status, None
        data = b""
        while len(data) < status.st_size:
            more = os.read(descriptor, status.st_size - len(data))
            if not more:  # it has just been cut short
                break
            data += more
        return status, data
    finally:
        os.close(descriptor)


def _create_file(location: str, content: bytes, original: os.stat_result) -> None:
    descriptor = os.open(location, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, stat.S_IWUSR)
    try:
        while content:
            written = os.write(descriptor, content)
            content = content[written:]
        _set_mode_and_dates(descriptor, original)
    finally:
        os.close(descriptor)


def _set_mode_and_dates(file: str | int, original: os.stat_result) -> None:
    os.chmod(file, stat.S_IMODE(original.st_mode) | stat.S_IWUSR)
    os.utime(file, ns=(original.st_atime_ns, original.st_mtime_ns))


def _is_git_folder(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "refs"))


def _is_program(location: str) -> bool:
    """Whether a file can be run. Its mode alone does not tell: some shares set it on every file."""
    if not (os.path.isfile(location) and os.access(location, os.X_OK)):
        return False
    try:
        with open(location, "rb") as file:
            return file.read(4).startswith(_PROGRAM_STARTS)
    except PermissionError:
        return True
