"""Reading the repository's files."""

import codecs
import os
import stat

from migrate.findings import Stop, failing_as
from migrate.text.source import Source

MAX_BYTES = 64 * 1024 * 1024
_BYTES_THAT_SHOW_BINARY = 8192
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def says_map(data: bytes) -> bool:
    """Whether the word `resourcemap` occurs, in any spelling."""
    lower = data.lower()
    return b"resourcemap" in lower or b"resource_map" in lower or b"resource-map" in lower


class Repository:
    """A folder of files. Paths count from its root, and have forward slashes."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        # The files that `read` has returned. They must be unchanged when anything is written.
        self.seen: dict[str, Source] = {}
        self._searched: dict[str, bytes] = {}

    def locate(self, path: str) -> str:
        """The absolute path."""
        return os.path.join(self.root, path)

    def real(self, path: str) -> str:
        """The path with every link followed. Two names for one file have the same real path."""
        relative = os.path.relpath(os.path.realpath(self.locate(path)), self.root)
        return relative.replace(os.sep, "/")

    def exists(self, path: str) -> bool:
        """True also for a broken link, so that reading it reports the problem."""
        return os.path.lexists(self.locate(path))

    def read(self, path: str) -> Source:
        """The text of a file that the run depends on."""
        if path not in self.seen:
            self.seen[path] = _decode(path, self.read_bytes(path))
        return self.seen[path]

    def read_bytes(self, path: str) -> bytes:
        """What is on disk now."""
        remedy = "Check its name, its permissions and any link that leads to it."
        with failing_as("unreadable", path, "read it", remedy):
            status = os.stat(self.locate(path))
            if not stat.S_ISREG(status.st_mode):
                raise Stop.at("unreadable", path, "this is not a regular file", "Name a file.")
            if status.st_size > MAX_BYTES:
                remedy = "Split it, or leave it out with --exclude."
                raise Stop.at("limit", path, "the file is over the limit of 64 MiB", remedy)
            with open(self.locate(path), "rb") as file:
                return file.read()

    def peek(self, path: str) -> bytes:
        """The bytes of a file that may turn out not to matter. Empty if there is no such file."""
        if path in self.seen:
            return self.seen[path].encode()
        if not os.path.isfile(self.locate(path)):
            return b""
        return self.read_bytes(path)

    def if_it_says_map(self, path: str) -> bytes:
        """The bytes of a text file that mentions `resourcemap`. Empty for any other file."""
        if path not in self._searched:
            data = self.text_to_search(path)
            self._searched[path] = data if says_map(data) else b""
        return self._searched[path]

    def text_to_search(self, path: str) -> bytes:
        """A file's text, with UTF-16 turned into UTF-8. Empty if it is binary or cannot be read."""
        if not os.path.isfile(self.locate(path)):
            return b""
        try:
            with open(self.locate(path), "rb") as file:
                data = file.read(_BYTES_THAT_SHOW_BINARY)
                is_utf_16 = data.startswith(_UTF_16_MARKS)
                if b"\0" in data and not is_utf_16:
                    return b""
                if file.peek(1):  # the next read allocates 64 MiB, even if nothing is left
                    data += file.read(MAX_BYTES)
        except OSError:
            return b""
        if is_utf_16:
            data = data.decode("utf-16", "replace").encode()
        return b"" if b"\0" in data else data


def open_repository(folder: str) -> Repository:
    remedy = "Give the repository's folder, or run from inside it."
    if not os.path.isdir(folder):
        # In `--verify make config`, the word `config` is read as the folder.
        quoting = "If this word belongs to an option, quote its whole value, or repeat the option."
        raise Stop.at("not-found", None, f"{folder} is not a folder", f"{remedy} {quoting}")
    with failing_as("not-found", None, "find the current folder", remedy):
        return Repository(folder)


def _decode(path: str, data: bytes) -> Source:
    try:
        source = Source(path, data.decode())
    except UnicodeDecodeError as error:
        valid_part = Source(path, data[: error.start].decode())
        raise _not_utf_8(valid_part, len(valid_part.text)) from None
    if "\0" in source.text:  # UTF-16 without a BOM decodes as UTF-8, but is full of NULs
        raise _not_utf_8(source, source.text.index("\0"))
    return source


def _not_utf_8(source: Source, offset: int) -> Stop:
    return source.stop("unreadable", offset, "the file is not UTF-8 text", "Save it as UTF-8.")
