"""Each host's values in a decoded message, found by names alone and not by the schema's shape.

Whatever stands in a struct that names a host belongs to that host, and likewise for a resource.
A number or a position stands for a name in the message's own list of hosts or of resources.
"""

import re
from collections import Counter
from functools import cache
from typing import Any, NamedTuple

from migrate.builder.name_tables import HOST_NUMBER, RESOURCE_NUMBER, find_table, is_name
from migrate.builder.references import resolve_references
from migrate.cluster import ranges
from migrate.proofs.wire_values import Received
from migrate.vocabulary import (
    ANNOTATIONS,
    LABELS,
    plain,
    says_limit,
    value_fields,
)

_BITS = re.compile(r"(?i)(?:bit|mask)[^.]*\Z")
_BESIDE_NAMES = re.compile(r"(?i)val|amount|count|total")
_TOKEN = re.compile(r"!?([^\s=:,;()]+)(?:[=:]([^\s,;()]*))?")
_Hosts = tuple[str, ...]


class Names(NamedTuple):
    """The names to look for. `hosts` are first labels, in lower case."""

    hosts: set[str]
    resources: set[str]


class Message(NamedTuple):
    """What a message says.

    `values` has, by host and resource, each field that may be the value. `unnamed` has the items
    of a host's lists that belong to no known resource, `fields` its other fields, and `other` all
    the rest, by path. `strangers` are the names in the list of hosts that no cluster has.
    """

    values: dict[str, dict[str, tuple[Received, ...]]]
    unnamed: dict[str, Counter[tuple[str, Received]]]
    fields: dict[str, dict[str, Received]]
    other: dict[str, Received]
    strangers: list[str]


def read_message(tree: dict[str, Any], names: Names) -> Message:
    resolve_references(tree)
    reader = _Reader(tree, names)
    reader.walk(tree, (), None, "", False)
    return reader.message


@cache
def _value_keys(keys: tuple[str, ...]) -> list[str]:
    return value_fields(list(keys)) or [key for key in keys if plain(key) not in ANNOTATIONS]


def _leaves(node: Any) -> list[Received]:
    """Whatever could be the value, in the part of a message that is about one."""
    if isinstance(node, dict):
        return [leaf for key in _value_keys(tuple(node)) for leaf in _leaves(node[key])]
    if isinstance(node, list):
        return [leaf for item in node for leaf in _leaves(item)]
    return [_scalar(node)]


def _scalar(node: Any) -> Received:
    if isinstance(node, float) and node != node:
        return "nan"  # which equals itself
    if isinstance(node, bytes):
        return node.hex()
    return node if node is None or isinstance(node, str | int | float) else "(untyped data)"


class _Reader:
    def __init__(self, tree: dict[str, Any], names: Names) -> None:
        self.names = names
        self.by_plain_name = {plain(name): name for name in names.resources}
        self.hosts_named = cache(self._hosts_named)
        self.hosts = find_table(tree, self.hosts_named)
        self.resources = find_table(tree, names.resources.__contains__)
        self.message = Message(
            {}, {}, {}, {}, [n for n in self.hosts.names if not self.hosts_named(n)]
        )

    def _hosts_named(self, name: str) -> _Hosts:
        """The hosts that a name stands for. A builder may send a range as it is."""
        hosts = ranges.hosts_if_range(name)
        return tuple(hosts) if hosts and ranges.first_label(hosts[0]) in self.names.hosts else ()

    def note(self, hosts: _Hosts, resource: str, leaves: list[Received]) -> None:
        for host in hosts:
            own = self.message.values.setdefault(host, {})
            own[resource] = (*own.get(resource, ()), *(leaves or [True]))

    def note_unnamed(self, hosts: _Hosts, path: str, value: Received) -> None:
        for host in hosts:
            self.message.unnamed.setdefault(host, Counter())[_inside_host(path, hosts), value] += 1

    def note_field(self, hosts: _Hosts, path: str, value: Received) -> None:
        for host in hosts:
            self.message.fields.setdefault(host, {})[_inside_host(path, hosts)] = value
        if not hosts:
            self.message.other[path] = value

    def walk(self, node: Any, hosts: _Hosts, resource: str | None, path: str, listed: bool) -> None:
        """Sort out a node. It is `listed` if it is in a list inside its host."""
        if hosts and resource:
            self.note(hosts, resource, _leaves(node))
        elif isinstance(node, dict):
            self.struct(node, hosts, resource, path, listed)
        elif isinstance(node, list):
            self.items(node, hosts, resource, path)
        elif hosts and isinstance(node, str) and self.tokens(node, hosts, path, listed):
            return
        elif hosts and type(node) is int and _BITS.search(path):
            for bit in range(node.bit_length()):
                if node >> bit & 1:
                    self.note_unnamed(hosts, f"{path} bit {bit}", True)
        elif listed:
            self.note_unnamed(hosts, path, _scalar(node))
        else:
            self.note_field(hosts, path, _scalar(node))

    def struct(
        self, node: dict[str, Any], hosts: _Hosts, resource: str | None, path: str, listed: bool
    ) -> None:
        for key, value in self.without_parallels(node, hosts, resource).items():
            inside = f"{path}.{key}" if path else key
            if hosts and (says_limit(plain(key)) or plain(key) in LABELS):
                self.note_field(hosts, inside, repr(value))
            else:
                named = self.by_plain_name.get(plain(key)) if hosts and not listed else None
                self.walk(value, hosts, resource or named, inside, listed)

    def without_parallels(
        self, node: dict[str, Any], hosts: _Hosts, resource: str | None
    ) -> dict[str, Any]:
        """The struct, after any list of names has been read with the lists that run beside it."""
        lists = {key: value for key, value in node.items() if isinstance(value, list) and value}
        for key, items in lists.items() if len(lists) > 1 and (hosts or resource) else ():
            says_names = re.search("names$|keys$", plain(key)) or RESOURCE_NUMBER.fullmatch(
                plain(key)
            )
            beside = [
                k
                for k, v in lists.items()
                if len(v) == len(items) and _BESIDE_NAMES.search(k) and k != key
            ]
            if (
                beside
                and (says_names or plain(key) == "hosts")
                and not isinstance(items[0], dict | list)
            ):
                for index, item in enumerate(items):
                    leaves = [leaf for k in beside for leaf in _leaves(lists[k][index])]
                    table = self.resources if hosts else self.hosts
                    name = table.numbered.get(item, str(item))
                    self.note(hosts or self.hosts_named(name), resource or name, leaves)
                rest = {k: v for k, v in node.items() if k != key and k not in beside}
                return self.without_parallels(rest, hosts, resource)
        return node

    def items(self, items: list[Any], hosts: _Hosts, resource: str | None, path: str) -> None:
        table = self.resources if hosts else self.hosts
        is_bits = bool(hosts and _BITS.search(path))
        is_parallel = not is_bits and len(items) == len(table.names) and self.lacks_names(items)
        for index, item in enumerate(items):
            own_hosts, own_resource, rest = self.named_by(item, hosts, resource)
            if is_parallel and rest is item and hosts:
                own_resource = table.names[index]
            elif is_parallel and rest is item:
                own_hosts = self.hosts_named(table.names[index])
            for host in own_hosts if own_hosts is not hosts else ():
                self.message.values.setdefault(host, {})
            label = own_hosts[0] if own_hosts and not hosts else own_resource or index
            inside = path if hosts and not is_bits else f"{path}[{label}]"
            self.walk(rest, own_hosts, own_resource, inside, bool(hosts) and own_hosts is hosts)

    def lacks_names(self, items: list[Any]) -> bool:
        """Whether only their position can say what these items are about."""
        if all(isinstance(item, str) for item in items):  # then a blank shows that it is dense
            return (
                "" in items
                or "-" in items
                or all(item.replace(".", "").isdigit() for item in items)
            )
        structs = (item for item in items if isinstance(item, dict))
        return not any(isinstance(v, str) and is_name(k) for s in structs for k, v in s.items())

    def named_by(
        self, item: Any, hosts: _Hosts, resource: str | None
    ) -> tuple[_Hosts, str | None, Any]:
        """The hosts and the resource that a list's item is about, and the rest of the item."""
        if not isinstance(item, dict):
            return hosts, resource, item
        rest, in_host = item, bool(hosts)
        for key, value in item.items():
            found = self.hosts_in(key, value, resource) if rest is item or not hosts else ()
            if found and not (in_host and value in self.names.resources):
                hosts, rest = found, _without(rest, key)
            elif not resource and (name := self.resource_in(key, value, in_host)):
                resource, rest = name, _without(rest, key)
        return hosts, resource, rest

    def hosts_in(self, key: str, value: Any, resource: str | None) -> _Hosts:
        if isinstance(value, str):
            return self.hosts_named(value) if is_name(key) else ()
        if type(value) is int and HOST_NUMBER.fullmatch(plain(key)):
            return self.hosts_named(self.hosts.numbered.get(value, ""))
        return ()

    def resource_in(self, key: str, value: Any, in_host: bool) -> str | None:
        if isinstance(value, str):
            is_declared = value in self.names.resources
            return value if is_name(key) and (is_declared or in_host) else None
        if type(value) is int and RESOURCE_NUMBER.fullmatch(plain(key)):
            return self.resources.numbered.get(value) if in_host or "res" in plain(key) else None
        return None

    def tokens(self, text: str, hosts: _Hosts, path: str, listed: bool) -> bool:
        """Note a token such as `gpus=4`, or a string of them. False if the text is neither."""
        name, equals, value = text.removeprefix("!").partition("=")
        if listed and (name in self.names.resources or (equals and " " not in name)):
            self.note(hosts, name, [value] if equals else [])
            return True
        found = _TOKEN.findall(text)
        is_for_them = listed or "=" in text or "res" in path.rpartition(".")[2].lower()
        if not (is_for_them and any(name in self.names.resources for name, _ in found)):
            return False
        for name, value in found:
            self.note(hosts, name, [value] if value else [])
        return True


def _without(item: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in item.items() if name != key}


def _inside_host(path: str, hosts: _Hosts) -> str:
    return path.rpartition(f"[{hosts[0]}]")[2].lstrip(".")
