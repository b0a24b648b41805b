"""The items of a message's lists, a path of the schema at a time."""

from collections.abc import Iterable
from itertools import chain, repeat
from typing import Any, NamedTuple

# A struct, with those nested in it joined by dots. A list's plain item is a struct of one field.
Item = dict[str, Any]
# The messages in one built file.
Messages = list[Item]
# A cell's place in the message's own words, its host and its resource. The last two may be empty.
Owner = tuple[str, str, str]


class Items(NamedTuple):
    """All items at one path of the schema, in every build that is compared.

    Item by item, `builds` has its build, `lists` the list that it is in, `positions` its place
    there, and `owners` whose it is, once that is known. `types` has each field's type, and
    `lengths` each build with a length that a list has.
    """

    items: list[Item]
    types: dict[str, type]
    builds: list[int]
    lists: list[int]
    positions: list[int]
    lengths: set[tuple[int, int]]
    columns: dict[str, list[Any]]
    owners: list[Owner]

    def column(self, field: str) -> list[Any]:
        absent = self.types[field]()  # as the wire has it: 0, no text, or an empty list
        if field not in self.columns:
            self.columns[field] = list(map(dict.get, self.items, repeat(field), repeat(absent)))
        return self.columns[field]

    def fields(self, wanted: type) -> list[str]:
        return [field for field, type in self.types.items() if type is wanted]

    def repeated(self, counts: list[int]) -> "Items":
        parts: Iterable[list[Any]] = (
            self.items,
            self.builds,
            self.lists,
            self.positions,
            self.owners,
        )
        every = (list(chain.from_iterable(map(repeat, part, counts))) for part in parts)
        items, builds, lists, positions, owners = every
        return Items(items, self.types, builds, lists, positions, self.lengths, {}, owners)

    def is_unique(self, field: str) -> bool:
        return len(set(zip(self.lists, self.column(field), strict=True))) == len(self.items)


def types_of(items: list[Item]) -> dict[str, type]:
    fields = dict.fromkeys(chain.from_iterable(items))
    return {field: type(next(item[field] for item in items if field in item)) for field in fields}


def joined(item: Item, through_lists: bool = False) -> Item:
    """The struct with the fields of those nested in it, and if wanted of its lists too."""
    flat: Item = {}
    for field, value in item.items():
        if through_lists and type(value) is list:
            value = {str(index): each for index, each in enumerate(value)}
        if type(value) is dict:
            inside = joined(value, through_lists).items()
            flat |= {f"{field}.{name}": each for name, each in inside}
        else:
            flat[field] = value
    return flat


def items_of(lists: list[list[Any]], builds: list[int]) -> Items:
    """The items of these lists, each of which is from the build at its index."""
    items = list(chain.from_iterable(lists))
    if items and type(items[0]) is not dict:
        items = [{"": item} for item in items]
    if dict in (types := types_of(items)).values():
        items = list(map(joined, items))
        types = types_of(items)
    numbers = [number for number, each in enumerate(lists) for _ in each]
    positions = list(chain.from_iterable(map(range, map(len, lists))))
    lengths = {pair for pair in zip(builds, map(len, lists), strict=True) if pair[1]}
    return Items(items, types, [builds[n] for n in numbers], numbers, positions, lengths, {}, [])
