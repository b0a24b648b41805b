"""Leaving out the numbers that only repeat what a list shows.

before                          after                               nValues is
(nValues = 1, values = [a])     (nValues = 2, values = [a, b])      left out: it counts the list
(nValues = 1, values = [a])     (nValues = 1, values = [a, b])      a difference: "1, not 2"
"""

from migrate.builder.inner_lists import InnerList
from migrate.builder.message_tree import Tag
from migrate.builder.struct_table import BEFORE, StructTable


def without_counters(table: StructTable, inner_lists: list[InnerList]) -> StructTable:
    """The table without the numbers that are an item's position, or the length of a list in it.

    Those change with every new item, and say nothing new. But a number that was a list's length in
    the first build, and is not in a later one, is rewritten so that it shows as a difference.
    """
    lengths = {inner.field: inner.lengths for inner in inner_lists if any(inner.lists)}
    numbers = {field: table.columns[field] for field in table.fields_of_type(int)}
    counted = {name for name in lengths if lengths[name] in numbers.values()}
    columns = dict(table.columns)
    for field, column in numbers.items():
        is_length = column in lengths.values()
        is_position = column == table.positions and any(column)
        outgrown = _lists_that_outgrew(table, column, lengths)
        if is_length:
            # This field counts one list. Ignore a chance match with a list that another counts.
            outgrown = [name for name in outgrown if name not in counted]
        if outgrown:
            columns[field] = _described_as_count(column, outgrown[0], lengths[outgrown[0]])
        elif is_length or is_position:
            del columns[field]
    return table.with_columns(columns)


def _lists_that_outgrew(
    table: StructTable, column: list[int], lengths: dict[str, list[int]]
) -> list[str]:
    """The lists whose length this number was in every row of the first build, but is not always."""
    first_rows = table.builds.count(BEFORE)
    at_first = column[:first_rows]
    if not any(at_first):
        return []  # any field that is not set equals the length of an empty list
    names = [name for name in lengths if lengths[name][:first_rows] == at_first]
    return [name for name in names if lengths[name] != column]


def _described_as_count(column: list[int], name: str, lengths: list[int]) -> list[Tag]:
    described = []
    for number, length in zip(column, lengths, strict=True):
        if number == length:
            described.append(Tag(f"the length of {name}"))
        else:
            described.append(Tag(f"{number}, not {length}"))
    return described
