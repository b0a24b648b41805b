"""All the items of one list in the schema, from every host and every build, as one table.

For `hosts[*].resources`, where a host has one item in build 0 and two in build 1:

    builds  lists  positions | name     amount.total
    0       0      0         | "slots"  8
    1       1      0         | "slots"  8
    1       1      1         | "gpus"   4

Nested structs become dotted fields. In a list of plain values, the one field is called "".

Questions such as "does this field name a resource?" are asked of a whole column, so all builds get
the same answer. It is also fast: Python's built-ins do the loop over the rows.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any, TypeVar

from migrate.builder.message_tree import Struct

_T = TypeVar("_T")

# Stands in a column where an item lacks the field, as it lacks the inactive members of a union.
ABSENT: Any = object()
PLAIN_VALUE = ""
# The builds' numbers. A check has only the first. The last two are there if a control build was
# made: ORIGINAL is the build that it repeats, which is usually AFTER.
BEFORE, AFTER, ORIGINAL, CONTROL = range(4)

Columns = dict[str, list[Any]]


def number_of_after(build_count: int) -> int:
    """The number of the build after the edit. A check's one build stands in for it."""
    return min(AFTER, build_count - 1)


class StructTable:
    """Every list in this class has one entry for each row."""

    def __init__(
        self, columns: Columns, builds: list[int], lists: list[int], positions: list[int]
    ) -> None:
        self.columns = columns
        self.builds = builds  # which build the item is from, in rising order
        self.lists = lists  # which of the lists it stood in
        self.positions = positions  # its index in that list
        self.types = {field: _type_in(column) for field, column in columns.items()}

    def __len__(self) -> int:
        return len(self.builds)

    def fields_of_type(self, wanted: type) -> list[str]:
        """The fields of one type. Enums count as `str`, but Bool does not count as `int`."""
        if wanted is str:
            return [field for field, type in self.types.items() if issubclass(type, str)]
        return [field for field, type in self.types.items() if type is wanted]

    def values(self, field: str) -> list[Any]:
        """A column, with 0, "" or an empty list where an item lacks the field."""
        column = self.columns[field]
        if ABSENT not in column:
            return column
        empty = self.types[field]()
        return [empty if value is ABSENT else value for value in column]

    def is_unique(self, field: str) -> bool:
        """Whether no two items of one list have the same value in this field."""
        return len(set(zip(self.lists, self.columns[field], strict=True))) == len(self)

    def is_noisy(self, column: list[Any]) -> bool:
        """Whether the control build has other values in this column than its original has."""
        if not self.builds or self.builds[-1] != CONTROL:
            return False
        values: dict[int, set[Any]] = {ORIGINAL: set(), CONTROL: set()}
        for build, value in zip(self.builds, column, strict=True):
            if build in values:
                values[build].add(value)
        return values[ORIGINAL] != values[CONTROL]

    @cached_property
    def list_lengths(self) -> set[tuple[int, int]]:
        """Each (build, length) that a list with any items has."""
        last_rows = dict(zip(self.lists, range(len(self)), strict=True))
        return {(self.builds[row], self.positions[row] + 1) for row in last_rows.values()}

    def with_rows(self, rows: Sequence[int]) -> "StructTable":
        """A table of these rows. A row may be given several times."""
        columns = {field: pick(column, rows) for field, column in self.columns.items()}
        builds = pick(self.builds, rows)
        return StructTable(columns, builds, pick(self.lists, rows), pick(self.positions, rows))

    def with_columns(self, columns: Columns) -> "StructTable":
        return StructTable(columns, self.builds, self.lists, self.positions)

    def without(self, fields: Sequence[str]) -> "StructTable":
        kept = {field: column for field, column in self.columns.items() if field not in fields}
        return self.with_columns(kept)


def table_of(lists: Sequence[list[Any]], builds: Sequence[int]) -> StructTable:
    """The items of these lists. `builds` says which build each list is from."""
    items = list(chain.from_iterable(lists))
    lengths = list(map(len, lists))
    list_numbers = list(chain.from_iterable(map(repeat, range(len(lists)), lengths)))
    positions = list(chain.from_iterable(map(range, lengths)))
    if items and not isinstance(items[0], dict):
        columns = {PLAIN_VALUE: items}
    else:
        columns = _columns_of(items)
    return StructTable(columns, pick(builds, list_numbers), list_numbers, positions)


def pick(values: Sequence[_T], rows: Sequence[int]) -> list[_T]:
    return list(map(values.__getitem__, rows))


def dotted(outer: str, inner: str) -> str:
    """`outer.inner`, or just one of them if the other is empty."""
    if outer and inner:
        return f"{outer}.{inner}"
    return outer or inner


def with_lists_spread(columns: Columns) -> Columns:
    """The columns, with a list such as `ids` spread over the fields `ids.0`, `ids.1` and so on."""
    spread: Columns = {}
    for field, column in columns.items():
        if _type_in(column) is not list:
            spread[field] = column
            continue
        by_index = list(map(_by_index, column))
        for inner, values in with_lists_spread(_columns_of(by_index)).items():
            spread[dotted(field, inner)] = values
    return spread


def _by_index(items: Any) -> Struct:
    if items is ABSENT:
        return {}
    return {str(index): item for index, item in enumerate(items)}


def _columns_of(structs: list[Struct]) -> Columns:
    columns: Columns = {}
    for field in dict.fromkeys(chain.from_iterable(structs)):
        column = list(map(dict.get, structs, repeat(field), repeat(ABSENT)))
        if _type_in(column) is dict:
            columns.update(_nested_columns(field, column))
        else:
            columns[field] = column
    return columns


def _nested_columns(field: str, column: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    inner = _columns_of([{} if struct is ABSENT else struct for struct in column])
    for name, values in inner.items():
        yield dotted(field, name), values
    # Which member of a union is active must show, even if that member is a struct with no fields.
    if not inner:
        yield field, [ABSENT if struct is ABSENT else None for struct in column]


def _type_in(column: list[Any]) -> type:
    for value in column:
        if value is not ABSENT:
            return type(value)
    return type(None)
