"""Step 1: split a message into its items and the rest.

A host's record is an element of a list that names the host. These forms are read as items:

    (name = "gpus", value = 4)                       a struct in one of the record's lists
    (resIdx = 2, value = 4)                          the same, by the message's list of resources
    ["gpus=4"] or "(ssd gpus=4)"                     a token, in a list or in one Text
    names = ["gpus"], amounts = [4]                  a list of names, with the next list
    gpus = 4                                         a field that has a resource's name
    (host = "cn01", resource = "gpus", value = 4)    a row that names both, outside any record

Anything else stays in the rest, such as a bitmap, a row of numbers or LSF's instances.
"""

from itertools import pairwise
from typing import Any, NamedTuple

from migrate.builder.expected_output import HostResource, Names
from migrate.builder.item_reader import Found, ItemReader
from migrate.builder.items import Form, Item
from migrate.builder.message_tree import Messages, Struct, dotted, last_name
from migrate.builder.naming import host_field, lists_hosts, naming_field, number_resources
from migrate.vocabulary import HOST_LISTS, plain


class Record(NamedTuple):
    """A host's struct in a message."""

    host: str
    name_field: str
    whole: Struct  # as it was decoded
    rest: Struct  # less its items


class SplitMessage(NamedTuple):
    """The messages of one built file, taken apart."""

    items: dict[HostResource, list[Item]]
    rest: Messages
    records: dict[str, list[Record]]  # by the path of their list, such as `hosts`
    unknown_hosts: list[str]  # the names in the longest list of hosts that the cluster lacks
    whole: Messages

    def hosts(self) -> set[str]:
        """The hosts that have a record or an item."""
        hosts = {host for host, _ in self.items}
        for records in self.records.values():
            hosts.update(record.host for record in records)
        return hosts


def split_message(messages: Messages, names: Names) -> SplitMessage:
    return _Splitter(messages, names).split()


class _Splitter:
    def __init__(self, messages: Messages, names: Names) -> None:
        self._messages = messages
        self._names = names
        self._reader = ItemReader(names, number_resources(messages, names))
        self._items: dict[HostResource, list[Item]] = {}
        self._records: dict[str, list[Record]] = {}
        self._without_host: dict[str, list[Struct]] = {}  # by path, the structs that name none

    def split(self) -> SplitMessage:
        rest = [self._search_struct(message, "") for message in self._messages]
        for path, records in self._records.items():
            parallel = self._parallel_lists(records)
            for record in records:
                self._take_items(record, f"{path}[*]", parallel)
        return SplitMessage(self._items, rest, self._records, self._unknown_hosts(), self._messages)

    def _add(self, host: str, found: Found) -> None:
        resource, item = found
        self._items.setdefault((host, resource), []).append(item)

    # Finding the hosts' records, and the rows.

    def _search_struct(self, struct: Struct, path: str) -> Struct:
        rest = dict(struct)
        for field, value in struct.items():
            if _is_list_of_structs(value):
                rest[field] = self._search_list(value, dotted(path, field))
        return rest

    def _search_list(self, structs: list[Struct], path: str) -> list[Struct]:
        rest = []
        for struct in structs:
            name_field = host_field(struct, self._names)
            # A rack or a cluster may name its master, and have the hosts in a list of its own.
            if name_field is None or _has_list_of_hosts(struct):
                self._without_host.setdefault(path, []).append(struct)
                rest.append(self._search_struct(struct, f"{path}[*]"))
                continue
            hosts = self._names.hosts(struct[name_field])
            row = self._as_row(struct, name_field, path)
            for host in hosts:
                if row:
                    self._add(host, row)
                    continue
                record = Record(host, name_field, struct, dict(struct))
                if len(hosts) > 1:  # the edit may split a range, so each host gets its own record
                    record.rest[name_field] = host
                self._records.setdefault(path, []).append(record)
                rest.append(record.rest)
        return rest

    def _as_row(self, struct: Struct, name_field: str, path: str) -> Found | None:
        # In a host's record, `os = "linux"` may name a resource too.
        if lists_hosts(path) or list in map(type, struct.values()):
            return None
        others = {field: value for field, value in struct.items() if field != name_field}
        if not naming_field(others, self._names.resource):
            return None
        found = self._reader.struct(others, path)
        assert found
        resource, item = found
        name = struct[name_field]
        hosts = self._names.hosts(name)
        if len(hosts) == 1 and name not in hosts:  # as `cn01` for cn01.example.org
            item = item._replace(is_respelled=True)
        return resource, item

    def _unknown_hosts(self) -> list[str]:
        names = []
        if self._records:
            path = max(self._records, key=lambda path: len(self._records[path]))
            name_field = self._records[path][0].name_field
            names = [struct.get(name_field) for struct in self._without_host.get(path, ())]
        for message in self._messages:
            for field, value in message.items():
                word = plain(last_name(field)).removesuffix("names")
                if type(value) is list and word in HOST_LISTS:
                    names += value  # hosts that have no record may be listed by name alone
        texts = [name for name in names if type(name) is str]
        return [name for name in filter(None, texts) if not self._names.hosts(name)]

    # Taking the items out of a record.

    def _parallel_lists(self, records: list[Record]) -> dict[str, str]:
        """For each list of names, the next list, if that has the same length on every host."""
        lists = [field for field, value in records[0].whole.items() if type(value) is list]
        parallel: dict[str, str] = {}
        for first, second in pairwise(lists):
            is_free = first not in parallel.values()
            if is_free and all(self._are_parallel(each.whole, first, second) for each in records):
                parallel[first] = second
        return parallel

    def _are_parallel(self, struct: Struct, first: str, second: str) -> bool:
        names = struct.get(first, ())
        values = struct.get(second, ())
        if len(names) != len(values):
            return False
        if not names:
            return True
        if not isinstance(names[0], str) or self._reader.element(values[0], second):
            return False  # the second list has items of its own
        return any(map(self._names.resource, names))

    def _take_items(self, record: Record, path: str, parallel: dict[str, str]) -> None:
        resource_fields: dict[tuple[str, str], Struct] = {}
        for field, value in record.whole.items():
            if field == record.name_field or field in parallel.values():
                continue
            if field in parallel:
                self._take_from_parallel_lists(record, path, field, parallel[field])
            elif type(value) is list:
                record.rest[field] = self._take_from_list(record.host, f"{path}.{field}", value)
            elif found := self._reader.resource_in_field(field):
                outer, resource, inner = found
                resource_fields.setdefault((outer, resource), {})[inner] = record.rest.pop(field)
            elif type(value) is str:
                tokens, record.rest[field] = self._reader.text(f"{path}.{field}", value)
                for token in tokens:
                    self._add(record.host, token)
        for (outer, resource), fields in resource_fields.items():
            place = f"{path}.{outer}<resource>"
            item = Item(place, tuple(fields.items()), Form.FIELD, outer + resource)
            self._add(record.host, (resource, item))

    def _take_from_list(self, host: str, path: str, elements: list[Any]) -> list[Any]:
        rest = []
        for element in elements:
            if found := self._reader.element(element, path):
                self._add(host, found)
            else:
                rest.append(element)
        return rest

    def _take_from_parallel_lists(self, record: Record, path: str, first: str, second: str) -> None:
        names = record.rest[first] = []
        values = record.rest[second] = []
        for name, value in zip(
            record.whole.get(first, ()), record.whole.get(second, ()), strict=True
        ):
            if found := self._reader.pair(f"{path}.{first}", (first, name), (second, value)):
                self._add(record.host, found)
            else:
                names.append(name)
                values.append(value)


def _is_list_of_structs(value: Any) -> bool:
    return type(value) is list and bool(value) and type(value[0]) is dict


def _has_list_of_hosts(struct: Struct) -> bool:
    return any(_is_list_of_structs(struct[field]) for field in filter(lists_hosts, struct))
