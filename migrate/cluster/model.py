"""What the two files say, free of how they say it. Offsets are into the `source` at hand."""

from typing import NamedTuple

from migrate.cluster.values import Value
from migrate.findings import Finding
from migrate.text.source import Source

MAP_KEY = "resourcemap"
KEYWORDS = frozenset({"all", "others", "default"})


class Entry(NamedTuple):
    """One item of a `resourcemap`. `location` holds names and keywords as written."""

    value: Value | None
    location: tuple[str, ...]
    offset: int
    unknown_keys: tuple[str, ...] = ()


class Resource(NamedTuple):
    """A resource with a `resourcemap`. `faults` say what in the map could not be understood."""

    name: str
    type: str
    dynamic: bool
    entries: list[Entry]
    source: Source
    offset: int
    faults: tuple[Finding, ...] = ()


class Host(NamedTuple):
    """One host. `groups` are its type and model, in lower case."""

    name: str
    server: bool
    groups: tuple[str, ...]


class LiveValue(NamedTuple):
    """A value that hosts.yaml gives."""

    value: Value
    offset: int


class Inventory(NamedTuple):
    """A cluster's hosts and their values. `live` is by resource, then host.

    `defaults` holds the default values. A host with values of its own gets them only if the
    builder merges, which cannot be known, so they are not in `live` for that host.
    """

    hosts: list[Host]
    live: dict[str, dict[str, LiveValue]]
    defaults: dict[str, LiveValue]
    source: Source
