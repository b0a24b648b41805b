"""The ways in which the items of a list may say whose they are. No field's name is used."""

from collections.abc import Callable, Iterator
from itertools import chain, product
from typing import NamedTuple

from migrate.builder.claim import Names
from migrate.builder.items import Items, Messages, items_of, joined, types_of

HOST, RESOURCE = "host", "resource"

Lookup = Callable[[str], tuple[str, ...]]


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
