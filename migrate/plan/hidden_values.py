"""Values that a host may have already, although the tool reads them under another name.

Each of these may give `gpus` a value, depending on the builder:

    resources: {GPUS: 2}               # if it ignores letter case
    resources: ["slots=8,gpus=2"]      # if it splits a list's items at commas
    resources: gpus:a100:2,gpus:t4:2   # if it adds up the kinds of a resource
"""

import re
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import TokenValue
from migrate.vocabulary import plain

# The `gpus` of `slots=8,gpus=2`.
_INNER_NAME = r"[\s,;]!?([^\s,;=:]+)[=:]"


class HiddenValue(NamedTuple):
    resource: str  # the plain name of the resource that it may be a value of
    name: str  # under which the tool reads it
    offset: int
    hosts: Iterable[str]


def find_hidden_values(file: HostsFile, resources: Set[str]) -> Iterator[HiddenValue]:
    wanted = set(map(plain, resources))
    for block, hosts in _blocks_with_hosts(file):
        for name, node in block.values.items():
            is_declared = name in file.reader.declared
            token_value = node.value if type(node) is TokenValue else ""
            for resource in _other_names(name, token_value, is_declared):
                if resource in wanted:
                    yield HiddenValue(resource, name, node.start, hosts)


def _blocks_with_hosts(file: HostsFile) -> Iterator[tuple[ValueBlock, Iterable[str]]]:
    for column in file.columns.values():
        if column.default:
            yield column.default, file.roster.indexes.keys()
        for block, hosts in zip(column.blocks, file.roster.names, strict=True):
            if block and block is not column.default:
                yield block, hosts


@lru_cache(maxsize=4096)
def _other_names(name: str, token_value: str, is_declared: bool) -> tuple[str, ...]:
    """The plain names that a builder may find in one name and its value."""
    names = re.findall(_INNER_NAME, f"{name}={token_value}")
    if not is_declared:
        names += [name, name.partition(":")[0]]
    return tuple(dict.fromkeys(map(plain, names)))
