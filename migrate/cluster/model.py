"""The records that the two files are read into, whatever their layout.

An offset counts characters from the start of the file that the record came from.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from migrate.cluster.values import Value
from migrate.findings import Finding
from migrate.text.source import Source
from migrate.wording import option, shown
from migrate.yamltext.paths import Path

# The words in a location that stand for hosts without naming them.
KEYWORDS = frozenset({"all", "others", "default"})


class Evidence(StrEnum):
    """How a part of the layout was found. The values are the words that the summary uses."""

    OPTION = "an option"
    NAME = "its name"
    MAPS = "the maps"
    RECORDS = "its records"
    VALUES = "hosts' values"
    SCHEMA = "the schema"
    COMMENT = "a comment"
    BUILDER = "the builder"
    NONE = "nothing"


class Located(NamedTuple):
    """Where a file keeps its hosts, or its resources."""

    paths: list[Path]  # of each list or mapping of them
    evidence: Evidence


class Entry(NamedTuple):
    """One item of a `resourcemap`, such as `{value: 4, location: [node01]}`."""

    value: Value
    location: tuple[str, ...]  # names and keywords as written, split at spaces and commas
    offset: int
    unknown_keys: tuple[str, ...] = ()  # its keys besides `value` and `location`
    # The location's items as they stand, if one has a space in it, as a host's name may.
    unsplit: tuple[str, ...] = ()


class Resource(NamedTuple):
    """A resource that has a `resourcemap`."""

    name: str
    type: str  # from its own fields, its section or the defaults
    own_type: str  # from its own `type` field alone, by which the baseline spells its values
    dynamic: bool  # it is reported at run time
    is_pool: bool  # its fields say that hosts share it
    unknown_fields: tuple[str, ...]  # those that might say so, as a message names them
    entries: list[Entry]
    source: Source  # resources.yaml
    offset: int  # of the `resourcemap` key
    faults: Sequence[Finding] = ()  # the parts of the map that could not be read
    conditions: Sequence[int] = ()  # the offsets of a template's conditions in the map's comments
    has_namesake: bool = False  # another cluster has a map for a resource of this name

    def finding(self, code: str, offset: int, problem: str, remedy: str) -> Finding:
        message = f"{shown(self.name)}: {problem}"
        return Finding(code, self.source.place(offset), message, remedy, self.name)

    def blocker(self, code: str, entry: Entry, problem: str, way_out: str) -> Finding:
        """A finding that stops the fold. `--skip` is added as its last way out."""
        remedy = f"{way_out}, or leave this map alone with `{option('--skip', self.name)}`."
        return self.finding(code, entry.offset, problem, remedy)


class HeldValue(NamedTuple):
    """A value in hosts.yaml. The last two fields are only for strays: see strays.py."""

    resource: str
    value: Value
    offset: int
    key: str | None = None  # the key by which --ignore-key could dismiss it
    hosts: tuple[str, ...] = ()  # those in whose record it stands; none if it is outside them all
