"""Working out how the items of a list say which host or resource they belong to.

Field names are not used, because every schema has its own. If `gpus` is the second of the
message's resources and has the id 11, then each of these items can be identified as `gpus`:

    (what = "gpus", much = 4)    by a field whose text is a name
    (ref = 1, much = 4)          by a position in the message's own list of resources
    (ref = 11, much = 4)         by a number that this list gives to the resource
    [0, 4, 0]                    by its own position, in a list as long as that list

This module only proposes such namings. If several are possible, `flatten` tries each.
"""

from collections.abc import Callable, Iterator, Set
from itertools import product
from typing import NamedTuple

from migrate.builder.expected_output import Names
from migrate.builder.message_tree import Messages
from migrate.builder.struct_table import StructTable, table_of

HOST = "host"
RESOURCE = "resource"
BOTH = frozenset({HOST, RESOURCE})
# A row of a side table needs a host, a resource and a value. A host's own struct has more fields.
_FIELDS_OF_A_ROW = 3

# Gives the hosts, or the resource, that a text names.
Lookup = Callable[[str], tuple[str, ...]]
# For each build, the name that each number stands for.
Numbering = list[dict[int, str]]


class NameSource(NamedTuple):
    """Where the items of a list have the name of their host, or that of their resource."""

    kind: str  # HOST or RESOURCE
    field: str | None  # None if an item's position identifies it
    numbering: Numbering | None = None  # None if the field has the name as text

    def names_in(self, table: StructTable) -> list[str]:
        """Each row's name, as the message spells it."""
        if self.numbering is None:
            assert self.field is not None
            return table.values(self.field)
        numbers = table.positions if self.field is None else table.values(self.field)
        rows = zip(table.builds, numbers, strict=True)
        return [self.numbering[build].get(number, "") for build, number in rows]


# One way to identify a list's items: by their host, their resource, both or neither.
Naming = list[NameSource]


class Directory(NamedTuple):
    """A list of hosts or resources at the top of the message, to which numbers may refer."""

    path: str
    by_position: Numbering
    by_own_number: list[Numbering]  # one for each field that could be an id
    known_count: int  # how many of its names the cluster has, in the build with the fewest


class Identifier:
    """Proposes namings for the lists of one message, from their values in all of its builds."""

    def __init__(self, builds: list[Messages], names: Names) -> None:
        self.lookups: dict[str, Lookup] = {
            HOST: names.hosts,
            RESOURCE: names.resources,
        }
        self._build_count = len(builds)
        # For each kind, the main list comes first.
        self.directories: dict[str, list[Directory]] = {HOST: [], RESOURCE: []}
        for path, table in _top_lists(builds):
            for kind, directories in self.directories.items():
                if directory := self._as_directory(path, table, kind):
                    directories.append(directory)
        for directories in self.directories.values():
            directories.sort(key=lambda directory: -directory.known_count)

    def name_fields(self, table: StructTable, kind: str) -> list[str]:
        """The text fields that hold names of this kind, the one with the most names first."""
        counts = {}
        for field in table.fields_of_type(str):
            found = set(map(self.lookups[kind], set(table.values(field))))
            found.discard(())
            if found:
                counts[field] = len(found)
        return sorted(counts, key=counts.__getitem__, reverse=True)

    def namings(self, path: str, table: StructTable, known: Set[str]) -> list[Naming]:
        """The possible namings of a list, the simplest first.

        The `known` kinds are named already, by the items that stand around this list.
        """
        for_host = self._sources(path, table, HOST, known)
        for_resource = self._sources(path, table, RESOURCE, known)
        is_mainly_resources = self._is_main_list(path, RESOURCE)
        is_wide = len(table.columns) > _FIELDS_OF_A_ROW
        if self._is_main_list(path, HOST) and is_wide and not is_mainly_resources:
            for_resource = [None]  # a host's `os = "linux"` does not make it an item of linux
        namings = []
        for pair in product(for_host, for_resource):
            naming = [source for source in pair if source]
            if len({source.field for source in naming}) == len(naming):
                namings.append(naming)
        if any(map(_text_fields, namings)):
            return _using_text(table, namings)
        return namings

    def _sources(
        self, path: str, table: StructTable, kind: str, known: Set[str]
    ) -> list[NameSource | None]:
        """Where the items may name a host, or a resource. None stands for "they do not"."""
        by_text = [NameSource(kind, field) for field in self.name_fields(table, kind)[:2]]
        is_main_list = self._is_main_list(path, HOST) or self._is_main_list(path, RESOURCE)
        if by_text or kind in known or is_main_list:
            return [*by_text, None]
        return [None, *self._by_number(table, kind)]

    def _is_main_list(self, path: str, kind: str) -> bool:
        """Whether this is the message's list of hosts, or of resources."""
        directories = self.directories[kind]
        return bool(directories) and directories[0].path == path

    def _by_number(self, table: StructTable, kind: str) -> Iterator[NameSource]:
        for directory in self.directories[kind]:
            for field in table.fields_of_type(int):
                used = set(zip(table.builds, table.values(field), strict=True))
                for numbering in (directory.by_position, *directory.by_own_number):
                    if all(number in numbering[build] for build, number in used):
                        yield NameSource(kind, field, numbering)
            sizes = list(map(len, directory.by_position))
            if all(length == sizes[build] for build, length in table.list_lengths):
                yield NameSource(kind, None, directory.by_position)

    def _as_directory(self, path: str, table: StructTable, kind: str) -> Directory | None:
        fields = self.name_fields(table, kind)
        if not fields or not table.is_unique(fields[0]):
            return None
        names = table.values(fields[0])
        by_position = self._numbering(table, table.positions, names)
        by_own_number = []
        for field in table.fields_of_type(int):
            if table.is_unique(field):
                by_own_number.append(self._numbering(table, table.values(field), names))
        known_counts = []
        for numbered in by_position:
            found = map(self.lookups[kind], numbered.values())
            known_counts.append(sum(map(bool, found)))
        return Directory(path, by_position, by_own_number, min(known_counts))

    def _numbering(self, table: StructTable, numbers: list[int], names: list[str]) -> Numbering:
        numbering: Numbering = [{} for _ in range(self._build_count)]
        for build, number, name in zip(table.builds, numbers, names, strict=True):
            numbering[build][number] = name
        return numbering


def _top_lists(builds: list[Messages]) -> Iterator[tuple[str, StructTable]]:
    """Each list that stands in no other, with its path. A file's messages count as one."""
    roots = table_of(builds, range(len(builds)))
    for field in roots.fields_of_type(list):
        joined: list[list[object]] = [[] for _ in builds]
        for build, items in zip(roots.builds, roots.values(field), strict=True):
            joined[build] += items
        yield f"{field}[*]", table_of(joined, range(len(builds)))


def _text_fields(naming: Naming) -> list[str]:
    in_text = [source for source in naming if source.numbering is None]
    return [source.field or "" for source in in_text]


def _using_text(table: StructTable, namings: list[Naming]) -> list[Naming]:
    """The namings that use a name in text, those that use only one first.

    Items with both names and no list inside look like the rows of a side table. One name is then
    enough only if it is unique, as for hosts whose `os = "linux"` happens to be a resource too.
    """
    has_both = any(len(_text_fields(naming)) == 2 for naming in namings)
    is_side_table = has_both and not table.fields_of_type(list)
    with_one = []
    with_both = []
    for naming in namings:
        fields = _text_fields(naming)
        if len(fields) == 2:
            with_both.append(naming)
        elif fields and (not is_side_table or table.is_unique(fields[0])):
            with_one.append(naming)
    return with_one + with_both
