"""Following the imports of Cap'n Proto files through the repository.

`import "types.capnp"` counts from the importing file's folder. `import "/c.capnp"` counts from an
include folder. Only the build knows those folders, so unless --schema-include has the file, the
shortest path in the repository that ends in `/c.capnp` is taken.
"""

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from migrate.repository.files import Repository
from migrate.repository.listing import Listing
from migrate.text.source import Source

# Comments and strings are matched too, so that the word `import` inside them is passed over.
_IMPORT = r'#[^\n]*|\bimport\s*"([^"\n]*)"|"(?:[^"\\\n]|\\.)*"'


class SchemaImports:
    """Finds the files that schemas import, and remembers the include folders that it assumed."""

    def __init__(self, repository: Repository, listing: Listing, include: Sequence[str]) -> None:
        self._repository = repository
        self._listing = listing
        self._include = include
        self.assumed_folders: list[str] = []

    def with_imports(self, path: str) -> list[Source]:
        """A file, then each file that it imports, directly or through others."""
        sources = [self._repository.read(path)]
        for source in sources:  # grows as imports are found
            for name in _imported_names(source):
                found = self._find(source, name)
                if found is None:
                    continue
                imported = self._repository.read(self._repository.real(found))
                if imported not in sources:
                    sources.append(imported)
        return sources

    def are_all_found(self, sources: Sequence[Source]) -> bool:
        """Whether each import of these files is in reach. Those under /capnp come with pycapnp."""
        for source in sources:
            for name in _imported_names(source):
                if not name.startswith("/capnp/") and self._find(source, name) is None:
                    return False
        return True

    def _find(self, importer: Source, name: str) -> str | None:
        if name.startswith("/"):
            folders = [*self._include, *self._assume_folder(name)]
        else:
            folders = [posixpath.dirname(importer.path)]
        for folder in folders:
            path = posixpath.join(folder, name.removeprefix("/"))
            if self._repository.exists(path):
                return path
        return None

    def _assume_folder(self, name: str) -> list[str]:
        """The folders of the repository from which this import leads to a file, shortest first."""
        paths = [path for path in self._every_schema if f"/{path}".endswith(name)]
        folders = [path.removesuffix(name[1:]) for path in sorted(paths, key=len)]
        if folders and folders[0] not in self.assumed_folders:
            self.assumed_folders.append(folders[0])
        return folders

    @cached_property
    def _every_schema(self) -> list[str]:
        """Every file that could be imported, which includes excluded ones and submodules'."""
        listing = self._listing
        paths = (*listing.files, *listing.excluded, *listing.nested_files(self._repository))
        return [path for path in paths if path.endswith(".capnp")]


def _imported_names(source: Source) -> list[str]:
    if "import" not in source.text:
        return []
    return [name for name in re.findall(_IMPORT, source.text) if name]
