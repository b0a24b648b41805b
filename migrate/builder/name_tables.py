"""A message's own lists of hosts and resources, to which numbers and positions refer."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from migrate.vocabulary import (
    HOST_NAME_FIELDS,
    NAME_FIELDS,
    plain,
)

HOST_NUMBER = re.compile(r"(?:host|node)(?:index|idx|id|no)?")
RESOURCE_NUMBER = re.compile(
    r"(?:res|resource)(?:index|idx|id|no)?e?s?|(?:index|idx|id|key)e?s?|indices"
)


class Table(NamedTuple):
    """The message's list of hosts or resources: each name by position, and by its own number."""

    names: list[str]
    numbered: dict[int, str]


def _lists(node: Any) -> Iterator[list[Any]]:
    """The lists that stand in no other list."""
    if isinstance(node, list):
        yield node
    elif isinstance(node, dict):
        for value in node.values():
            yield from _lists(value)


def find_table(tree: dict[str, Any], is_known: Callable[[str], object]) -> Table:
    """The list whose items each have a name of their own, with the most known ones."""
    best, most = Table([], {}), 0
    for items in _lists(tree):
        first = items[0] if items and isinstance(items[0], dict) else {}
        texts = [key for key, value in first.items() if isinstance(value, str) and is_name(key)]
        for key in texts or [None] * (not first):
            names = [item.get(key, "") if key else item for item in items]
            if all(isinstance(name, str) for name in names) and len(set(names)) == len(names):
                count = sum(1 for name in names if is_known(name))
                ids = [k for k, v in first.items() if type(v) is int and _is_own_number(k)]
                if count > most:
                    numbers = [item[ids[0]] for item in items] if ids else range(len(items))
                    best, most = Table(names, dict(zip(numbers, names, strict=True))), count
    return best


@cache
def is_name(key: str) -> bool:
    return plain(key) in NAME_FIELDS + HOST_NAME_FIELDS or plain(key).endswith("name")


def _is_own_number(key: str) -> bool:
    return bool(RESOURCE_NUMBER.fullmatch(plain(key)) or HOST_NUMBER.fullmatch(plain(key)))
