"""The ways in which the items of a list may say whose they are. No field's name is used."""

from collections.abc import Callable, Iterator
from itertools import chain, product, repeat
from typing import Any, NamedTuple

from migrate.builder.claim import Names

HOST, RESOURCE = "host", "resource"

# A struct, with those nested in it joined by dots. A list's plain item is a struct of one field.
Item = dict[str, Any]
# The messages in one built file.
Messages = list[Item]
Lookup = Callable[[str], tuple[str, ...]]


class Items(NamedTuple):
    """All items at one path of the schema, in every build that is compared.

    Item by item, `builds` has its build, `lists` the list that it is in and `positions` its place
    there. `types` has each field's type, and `lengths` each build with a length that a list has.
    """

    items: list[Item]
    types: dict[str, type]
    builds: list[int]
    lists: list[int]
    positions: list[int]
    lengths: set[tuple[int, int]]
    columns: dict[str, list[Any]]

    def column(self, field: str) -> list[Any]:
        absent = self.types[field]()  # as the wire has it: 0, no text, or an empty list
        if field not in self.columns:
            self.columns[field] = list(map(dict.get, self.items, repeat(field), repeat(absent)))
        return self.columns[field]

    def fields(self, wanted: type) -> list[str]:
        return [field for field, type in self.types.items() if type is wanted]

    def repeated(self, counts: list[int]) -> "Items":
        parts = self.items, self.builds, self.lists, self.positions
        items, builds, lists, positions = (repeated(part, counts) for part in parts)
        return Items(items, self.types, builds, lists, positions, self.lengths, {})

    def is_unique(self, field: str) -> bool:
        return len(set(zip(self.lists, self.column(field), strict=True))) == len(self.items)


class Naming(NamedTuple):
    """A field, or with None the position, that names a host or a resource.

    A number is looked up in `numbering`, which has a table for each build.
    """

    kind: str
    field: str | None
    numbering: list[dict[int, str]] | None = None

    def texts(self, items: Items) -> list[str]:
        keys = items.positions if self.field is None else items.column(self.field)
        if self.numbering is None:
            return keys  # type: ignore[return-value]
        return [self.numbering[b].get(key, "") for b, key in zip(items.builds, keys, strict=True)]


class NameList(NamedTuple):
    """One of the message's own lists of hosts or resources, by position and by its own numbers."""

    path: str
    positions: list[dict[int, str]]
    numbers: list[list[dict[int, str]]]


def repeated(items: list[Any], counts: list[int]) -> list[Any]:
    return list(chain.from_iterable(map(repeat, items, counts)))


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
    return Items(items, types, [builds[n] for n in numbers], numbers, positions, lengths, {})


class Namer:
    """Proposes how the items at a path may be named, from the values in these builds."""

    def __init__(self, builds: list[Messages], names: Names) -> None:
        self.lookups: dict[str, Lookup] = {HOST: names.hosts, RESOURCE: names.resources}
        roots = [list(map(joined, messages)) for messages in builds]
        self.name_lists: dict[str, list[NameList]] = {HOST: [], RESOURCE: []}
        for path, type in types_of(list(chain.from_iterable(roots))).items():
            if type is list:
                lists = [[each for root in own for each in root.get(path, ())] for own in roots]
                self._note(path, items_of(lists, list(range(len(roots)))), len(roots))
        for kind, own in self.name_lists.items():
            known = self.lookups[kind]
            own.sort(key=lambda each: -min(_count(t, known) for t in each.positions))

    def _note(self, path: str, items: Items, builds: int) -> None:
        def tables(keys: list[int], names: list[str]) -> list[dict[int, str]]:
            found: list[dict[int, str]] = [{} for _ in range(builds)]
            for build, key, name in zip(items.builds, keys, names, strict=True):
                found[build][key] = name
            return found

        for kind, lists in self.name_lists.items():
            for field in filter(items.is_unique, self.name_fields(items, kind)[:1]):
                names = items.column(field)
                own = filter(items.is_unique, items.fields(int))
                numbers = [tables(items.column(each), names) for each in own]
                lists.append(NameList(path, tables(items.positions, names), numbers))

    def name_fields(self, items: Items, kind: str) -> list[str]:
        """The fields that hold names of this kind, the one with the most first."""
        lookup, counts = self.lookups[kind], {}
        for field in items.fields(str):
            counts[field] = len(set(map(lookup, set(items.column(field)))) - {()})
        return sorted(filter(counts.__getitem__, counts), key=lambda field: -counts[field])

    def namings(self, path: str, items: Items, known: frozenset[str]) -> list[list[Naming]]:
        """The likeliest first. The `known` kinds are named by what stands around the list."""
        by_text = {
            kind: [Naming(kind, field) for field in self.name_fields(items, kind)[:2]]
            for kind in self.lookups
        }
        is_main = any(each.path == path for own in self.name_lists.values() for each in own[:1])
        options: list[list[Naming | None]] = [
            [*texts, None]
            if texts or kind in known or is_main
            else [None, *self._by_number(items, kind)]
            for kind, texts in by_text.items()
        ]
        found = [list(filter(None, pair)) for pair in product(*options)]
        found = [each for each in found if len({n.field for n in each}) == len(each)]
        if not any(by_text.values()):
            return found
        texts = [[n for n in each if not n.numbering] for each in found]
        has_rows = any(len(each) == 2 for each in texts) and list not in items.types.values()
        # A name among a host's other fields, as in `os: linux`, makes no row of a side table.
        ranked = sorted(zip(texts, found, strict=True), key=lambda pair: len(pair[0]))
        return [
            each
            for own, each in ranked
            if len(own) == 2 or (own and (not has_rows or items.is_unique(own[0].field or "")))
        ]

    def _by_number(self, items: Items, kind: str) -> Iterator[Naming]:
        for name_list in self.name_lists[kind]:
            for field in items.fields(int):
                used = set(zip(items.builds, items.column(field), strict=True))
                for tables in (name_list.positions, *name_list.numbers):
                    if all(number in tables[build] for build, number in used):
                        yield Naming(kind, field, tables)
            if all(len(name_list.positions[build]) == size for build, size in items.lengths):
                yield Naming(kind, None, name_list.positions)


def _count(table: dict[int, str], lookup: Lookup) -> int:
    return sum(map(bool, map(lookup, table.values())))
