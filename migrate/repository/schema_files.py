"""What the child process needs to compile a schema. It is apart so that the child loads little."""

from typing import NamedTuple


class SchemaFiles(NamedTuple):
    """Absolute paths.

    Imports are looked for in the named folders, in pycapnp, in the assumed folders, and last where
    `capnp compile` looks.
    """

    to_compile: tuple[str, ...]  # the schema's first file, then each other one that has structs
    named_folders: tuple[str, ...]  # from --schema-include
    assumed_folders: tuple[str, ...]  # where the repository has files that the schema imports
