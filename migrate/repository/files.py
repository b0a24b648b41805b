"""Reading files, which are told apart and named by their real paths."""

import codecs
import os
import stat
from contextlib import suppress

from migrate.findings import Stop, failing_as
from migrate.text.source import Source

MAX_BYTES = 64 * 1024 * 1024
_UTF_16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


def says_map(data: bytes) -> bool:
    lower = data.lower()
    return any(word in lower for word in (b"resourcemap", b"resource_map", b"resource-map"))


class Repository:
    """A folder of files, named from its root with forward slashes. `seen` has those read."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self.seen: dict[str, Source] = {}
        self._searched: dict[str, bytes] = {}
        if not os.path.isdir(self.root):
            remedy = "Give the repository's folder, or run from inside it."
            raise Stop.at("not-found", None, f"{root} is not a folder", remedy)

    def locate(self, path: str) -> str:
        return os.path.join(self.root, path)

    def real(self, path: str) -> str:
        """The path with every link followed."""
        relative = os.path.relpath(os.path.realpath(self.locate(path)), self.root)
        return relative.replace(os.sep, "/")

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.locate(path))

    def read_bytes(self, path: str) -> bytes:
        remedy = "Check its name, its permissions and any link that leads to it."
        with failing_as("unreadable", path, "read it", remedy):
            status = os.stat(self.locate(path))
            if not stat.S_ISREG(status.st_mode):
                raise Stop.at("unreadable", path, "not a regular file", "Name a file.")
            if status.st_size > MAX_BYTES:
                remedy = "Split it, or leave it out with --exclude."
                raise Stop.at("limit", path, "the file is over the limit of 64 MiB", remedy)
            with open(self.locate(path), "rb") as file:
                return file.read()

    def peek(self, path: str) -> bytes:
        """The file's bytes, or none if it is gone or is no file."""
        if path in self.seen:
            return self.seen[path].encode()
        return self.read_bytes(path) if os.path.isfile(self.locate(path)) else b""

    def if_it_says_map(self, path: str) -> bytes:
        """A text file's bytes if they have the word for a map, else none. Each is searched once."""
        if path not in self._searched:
            self._searched[path] = b""
            if os.path.isfile(location := self.locate(path)):
                with suppress(OSError), open(location, "rb") as file:
                    data = file.read(8192)
                    # Asking for the most costs a large buffer, even where nothing is left.
                    if (data.startswith(_UTF_16) or b"\0" not in data) and file.peek(1):
                        data += file.read(MAX_BYTES)
                    if data.startswith(_UTF_16):
                        data = data.decode("utf-16", "replace").encode()
                    self._searched[path] = data if says_map(data) and b"\0" not in data else b""
        return self._searched[path]

    def read(self, path: str) -> Source:
        if path not in self.seen:
            self.seen[path] = _decode(path, self.read_bytes(path))
        return self.seen[path]


def _decode(path: str, data: bytes) -> Source:
    try:
        source = Source(path, data.decode())
        offset = source.text.find("\0")  # UTF-16 without a BOM decodes, and is full of these
        if offset < 0:
            return source
    except UnicodeDecodeError as error:
        source = Source(path, data[: error.start].decode())
        offset = len(source.text)
    raise source.stop("unreadable", offset, "the file is not UTF-8 text", "Save it as UTF-8.")
