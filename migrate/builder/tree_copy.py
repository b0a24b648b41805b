"""A throwaway copy of a tree, from which no path that can be seen leads back out."""

import os
import re
import shutil
import stat
from collections.abc import Set
from contextlib import suppress

MOST_BYTES_OUTSIDE = 256 * 1024 * 1024
MOST_FILES_OUTSIDE = 20_000
_MOST_BYTES_OF_TEXT = 8 * 1024 * 1024
_PROGRAM_STARTS = (b"\x7fELF", b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class TreeCopy:
    """Copies `original`, and what its links lead to, each to its own absolute path under `root`.

    Where a text file such as a generated Makefile names the original, it then names the copy,
    unless it is `verbatim`. `left_out` has the links that lead to too much.
    """

    def __init__(self, original: str, root: str, verbatim: Set[str]) -> None:
        self.original = original
        self.root = root
        self.left_out: list[str] = []
        self.still_names_original = False
        self._verbatim = verbatim
        self._copied = {root}  # which may be inside the original
        self._links: list[tuple[str, str]] = []
        self._room = MOST_BYTES_OUTSIDE, MOST_FILES_OUTSIDE
        # The shell may know the folder by a path through a link.
        here = os.environ.get("PWD", original)
        while os.path.realpath(here) != original and here != os.path.dirname(here):
            here = os.path.dirname(here)
        names = {original, here} if os.path.realpath(here) == original else {original}
        self._names = [os.fsencode(name) for name in names]
        choices = b"|".join(map(re.escape, self._names))
        self._mention = re.compile(rb"(?:(?<![\w.~)}*-])|(?<=-\w))(?:%b)(?![\w.-])" % choices)

    def holds(self, path: str) -> bool:
        """Whether a path leads to somewhere in the copy."""
        return os.path.realpath(path).startswith(self.root + os.sep)

    def redirected(self, text: str, path: str = "") -> str:
        """The text as the copy has it, if need be in the file at this path."""
        return text if path in self._verbatim else os.fsdecode(self._redirected(os.fsencode(text)))

    def _redirected(self, data: bytes) -> bytes:
        if not any(name in data for name in self._names):
            return data
        return self._mention.sub(lambda _: os.fsencode(self.root + self.original), data)

    def add(self, path: str) -> None:
        """Copy what stands at a real path, and then what the links in it lead to."""
        self._tree(path)
        while self._links:
            link, target = self._links.pop()
            if self._has(target) or link.endswith("/.git") or self._has_room(target):
                self._tree(target)
            else:
                self.left_out.append(os.path.relpath(link, self.original))

    def _has(self, path: str) -> bool:
        while path not in self._copied and path != os.path.dirname(path):
            path = os.path.dirname(path)
        return path in self._copied

    def _has_room(self, path: str) -> bool:
        (size, files), waiting = self._room, [path]
        while waiting:
            with suppress(OSError):
                status = os.lstat(path := waiting.pop())
                size, files = size - status.st_size, files - 1
                if min(size, files) < 0:
                    return False
                names = os.listdir(path) if stat.S_ISDIR(status.st_mode) else ()
                waiting += {os.path.join(path, name) for name in names} - self._copied
        self._room = size, files
        return True

    def _tree(self, top: str) -> None:
        if self._has(top):
            return
        self._copied.add(top)
        if os.path.isdir(os.path.dirname(top)):
            os.makedirs(os.path.dirname(self.root + top), exist_ok=True)
        if os.path.isfile(top):
            self._file(top)
        waiting = [top] if os.path.isdir(top) else []
        while waiting:
            folder = waiting.pop()
            os.makedirs(self.root + folder, exist_ok=True)
            with suppress(PermissionError), os.scandir(folder) as entries:
                for entry in entries:
                    if entry.path in self._copied:
                        continue
                    if entry.is_symlink():
                        self._link(entry.path)
                    elif entry.is_file():
                        self._file(entry.path)
                    elif entry.name == "objects" and _is_git_folder(folder):
                        self._borrow_objects(entry.path)
                    elif entry.is_dir():
                        waiting.append(entry.path)

    def _link(self, path: str) -> None:
        target, written = os.path.realpath(path), os.readlink(path)
        if not self._has(target) and _is_program(target):
            os.symlink(target, self.root + path)
            return
        self._links.append((path, target))
        # A link that git tracks should not look edited.
        is_direct = written == os.path.relpath(target, os.path.dirname(path))
        os.symlink(written if is_direct else self.root + target, self.root + path)

    def _file(self, path: str) -> None:
        to = self.root + path
        try:
            with open(path, "rb", buffering=0) as file:
                status = os.fstat(file.fileno())
                data = file.read() if status.st_size <= _MOST_BYTES_OF_TEXT else None
        except PermissionError:
            return  # nor could the build read it
        if data is None:
            shutil.copyfile(path, to)
        else:
            with open(to, "wb") as file:
                file.write(self._content(path, data))
        os.chmod(to, stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
        os.utime(to, ns=(status.st_atime_ns, status.st_mtime_ns))

    def _content(self, path: str, data: bytes) -> bytes:
        if path.endswith("/.git") and data.startswith(b"gitdir:"):
            return self._git_link(path, data)
        redirected = self._redirected(data)
        if redirected == data or b"\0" in data:
            return data
        self.still_names_original |= path in self._verbatim
        return data if path in self._verbatim else redirected

    def _git_link(self, path: str, data: bytes) -> bytes:
        """A worktree's or a submodule's link to its repository, turned to a copy of that."""
        named = os.fsdecode(data.removeprefix(b"gitdir:").strip())
        folder = os.path.realpath(os.path.join(os.path.dirname(path), named))
        self._links.append((path, folder))
        with suppress(OSError), open(os.path.join(folder, "commondir")) as file:
            self._links.append((path, os.path.realpath(os.path.join(folder, file.read().strip()))))
        return b"gitdir: %b\n" % os.fsencode(self.root + folder)

    def _borrow_objects(self, path: str) -> None:
        """Let git read the original's objects, which may be huge, and write new ones here."""
        os.makedirs(f"{self.root}{path}/info")
        with open(f"{self.root}{path}/info/alternates", "wb") as file:
            file.write(os.fsencode(path) + b"\n")


def _is_git_folder(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "refs"))


def _is_program(path: str) -> bool:
    if not (os.path.isfile(path) and os.access(path, os.X_OK)):
        return False
    with suppress(PermissionError), open(path, "rb") as file:
        return file.read(4).startswith(_PROGRAM_STARTS)
    return True
