"""Resolving the ways in which a compact message points to its own parts."""

import re
from collections.abc import Iterator
from typing import Any

from migrate.vocabulary import plain

_STRING_TABLE = re.compile(r"strings|stringtable|stringpool|symbols|strtab")
_INTERNED = re.compile(r".*name(?:id|index|idx|ref)?")
_OFFSET = re.compile(r"offset|first|start|begin")
_COUNT = re.compile(r"count|num|len")


def resolve_references(node: Any) -> None:
    """Put interned names, and slices of shared lists, where they are referred to."""
    if not isinstance(node, dict):
        return
    lists = {key: value for key, value in node.items() if isinstance(value, list) and value}
    for key, strings in lists.items():
        if _STRING_TABLE.fullmatch(plain(key)) and isinstance(strings[0], str):
            _spell_names(node, node.pop(key))
    for owners in lists.values():
        if isinstance(owners[0], dict):
            _take_slices(node, owners)
    for value in node.values():
        resolve_references(value)


def _structs(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        yield from _structs(child)


def _spell_names(root: dict[str, Any], strings: list[str]) -> None:
    for struct in list(_structs(root)):
        for key, value in list(struct.items()):
            if type(value) is int and 0 <= value < len(strings) and _INTERNED.fullmatch(plain(key)):
                del struct[key]
                struct[key[: key.lower().rindex("name") + 4]] = strings[value]


def _take_slices(parent: dict[str, Any], owners: list[dict[str, Any]]) -> None:
    """Give each struct its slice of the one list that their offsets and counts cover exactly."""
    numbers = [key for key, value in owners[0].items() if type(value) is int]
    for offset in (key for key in numbers if _OFFSET.search(plain(key))):
        for count in (key for key in numbers if _COUNT.search(plain(key))):
            total = sum(owner.get(count, 0) for owner in owners)
            end = max(owner.get(offset, 0) + owner.get(count, 0) for owner in owners)
            shared = [
                key
                for key, items in parent.items()
                if isinstance(items, list) and items is not owners and len(items) == total == end
                if plain(key) != "resources"
            ]
            if len(shared) == 1:
                items = parent.pop(shared[0])
                for owner in owners:
                    start = owner.pop(offset)
                    owner[shared[0]] = items[start : start + owner.pop(count)]
                return
