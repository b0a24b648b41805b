"""What the two files say, free of how they say it. Offsets are into the `source` at hand."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from migrate.cluster.values import Value
from migrate.findings import Finding
from migrate.text.source import Source
from migrate.wording import option, shown
from migrate.yamltext.paths import Path

KEYWORDS = frozenset({"all", "others", "default"})


class Evidence(StrEnum):
    """Where a part of the layout came from, in the summary's words."""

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
    """The collections that hold the hosts, or the resources."""

    paths: list[Path]
    evidence: Evidence


class Entry(NamedTuple):
    """One item of a `resourcemap`. `location` holds names and keywords as written.

    `unsplit` has the location's items whole, if any has a space in it, as a host's name may.
    """

    value: Value
    location: tuple[str, ...]
    offset: int
    unknown_keys: tuple[str, ...] = ()
    unsplit: tuple[str, ...] = ()


class Resource(NamedTuple):
    """A resource with a `resourcemap`.

    `faults` say what in the map could not be understood. `conditions` are the offsets of a
    template's conditions in its comments, which would not travel with the values.
    `own_type` is from its own `type` field alone, which is how baselines spell its values.
    """

    name: str
    type: str
    own_type: str
    dynamic: bool
    is_pool: bool
    unknown_fields: tuple[str, ...]
    entries: list[Entry]
    source: Source
    offset: int
    faults: Sequence[Finding] = ()
    conditions: Sequence[int] = ()
    has_namesake: bool = False  # another cluster has a map for a resource of this name

    def finding(self, code: str, offset: int, problem: str, remedy: str) -> Finding:
        message = f"{shown(self.name)}: {problem}"
        return Finding(code, self.source.place(offset), message, remedy, self.name)

    def blocker(self, code: str, entry: Entry, problem: str, way_out: str) -> Finding:
        remedy = f"{way_out}, or leave this map alone with `{option('--skip', self.name)}`."
        return self.finding(code, entry.offset, problem, remedy)


class HeldValue(NamedTuple):
    """A value that hosts.yaml gives. A stray one stands under a `key` that could be ignored.

    `hosts` are those of the record that a stray stands in, or none if any host may get it.
    """

    resource: str
    value: Value
    offset: int
    key: str | None = None
    hosts: tuple[str, ...] = ()
