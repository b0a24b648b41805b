"""A throwaway copy of a tree, in which a build cannot reach the original by accident."""

import os
import re
import shutil
import stat
from collections.abc import Set
from contextlib import suppress

_MOST_BYTES_OF_TEXT = 8 * 1024 * 1024


class TreeCopy:
    """Copies `original` to `copy`, ignored files included.

    Every mention of the original's path then leads to the copy: in links, and in text files such
    as a generated Makefile. The files in `verbatim` are left as they are.
    """

    def __init__(self, original: str, copy: str, verbatim: Set[str]) -> None:
        self.original = original
        self.copy = copy
        self._verbatim = verbatim
        # The shell may know the folder by a path through a link.
        here = os.environ.get("PWD", original)
        while os.path.realpath(here) != original and here != os.path.dirname(here):
            here = os.path.dirname(here)
        names = {original, here} if os.path.realpath(here) == original else {original}
        self._names = [os.fsencode(name) for name in names]
        choices = b"|".join(map(re.escape, self._names))
        self._mention = re.compile(rb"(?:(?<![\w.~-])|(?<=-\w))(?:%b)(?![\w.-])" % choices)

    def redirected(self, text: str) -> str:
        return os.fsdecode(self._redirected(os.fsencode(text)))

    def _redirected(self, data: bytes) -> bytes:
        if not any(name in data for name in self._names):
            return data
        return self._mention.sub(lambda _: os.fsencode(self.copy), data)

    def make(self) -> None:
        waiting = [(self.original, self.copy)]
        while waiting:
            source, target = waiting.pop()
            os.mkdir(target)
            with suppress(PermissionError), os.scandir(source) as entries:
                for entry in entries:
                    to = os.path.join(target, entry.name)
                    if entry.is_symlink():
                        self._link(entry.path, to)
                    elif not entry.is_dir():
                        self._file(entry, to)
                    elif _is_object_store(entry.path):
                        _borrow_objects(entry.path, to)
                    elif entry.path != os.path.dirname(self.copy):  # if that is in the tree
                        waiting.append((entry.path, to))

    def _link(self, path: str, to: str) -> None:
        target = os.path.realpath(path)
        if _contains(self.original, target):
            os.symlink(self.copy + target.removeprefix(self.original), to)
        elif not _contains(target, self.original):  # which would be a way back in
            os.symlink(target, to)

    def _file(self, entry: os.DirEntry[str], to: str) -> None:
        status = entry.stat()
        if not stat.S_ISREG(status.st_mode):
            return
        try:
            if status.st_size > _MOST_BYTES_OF_TEXT or entry.path in self._verbatim:
                shutil.copyfile(entry.path, to)
            else:
                with open(entry.path, "rb") as file:
                    data = file.read()
                if entry.name == ".git" and not self._has_gitdir_inside(entry.path, data):
                    return  # a work tree's link to its real repository
                with open(to, "wb") as file:
                    file.write(data if b"\0" in data else self._redirected(data))
        except PermissionError:
            return  # nor could the build read it
        os.chmod(to, stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
        os.utime(to, ns=(status.st_atime_ns, status.st_mtime_ns))

    def _has_gitdir_inside(self, path: str, data: bytes) -> bool:
        gitdir = os.fsdecode(data).removeprefix("gitdir:").strip()
        return _contains(
            self.original, os.path.realpath(os.path.join(os.path.dirname(path), gitdir))
        )

    def holds(self, path: str) -> bool:
        """Whether a path leads to somewhere in the copy."""
        return _contains(self.copy, os.path.realpath(path))

    def cut_links_to(self, path: str) -> None:
        """Replace each link out of the copy on the way to a file that the build will write."""
        steps = os.path.relpath(path, self.copy).split(os.sep)
        for depth in range(1, len(steps) + 1) if steps[0] != os.pardir else ():
            step = os.path.join(self.copy, *steps[:depth])
            if os.path.islink(step) and not self.holds(step):
                os.unlink(step)
                os.makedirs(os.path.dirname(path), exist_ok=True)


def _contains(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def _is_object_store(path: str) -> bool:
    folder, name = os.path.split(path)
    return name == "objects" and ".git" in path and os.path.exists(os.path.join(folder, "HEAD"))


def _borrow_objects(path: str, to: str) -> None:
    """Let git read the original's objects, which may be huge, and write new ones in the copy."""
    os.makedirs(os.path.join(to, "info"))
    with open(os.path.join(to, "info", "alternates"), "wb") as file:
        file.write(os.fsencode(path) + b"\n")
