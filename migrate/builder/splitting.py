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

from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from migrate.builder.expected_output import HostResource, Names
from migrate.builder.items import VALUE, Form, Item
from migrate.builder.message_tree import Messages, Struct, Tag, as_text, dotted
from migrate.builder.naming import lists_hosts, naming_field, number_resources, numbering_field
from migrate.cluster.tokens import NO_VALUES, split_token, split_tokens

_Found = tuple[str, Item]  # an item with its resource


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
        self._resources_by_number = number_resources(messages, names)
        self._items: dict[HostResource, list[Item]] = {}
        self._records: dict[str, list[Record]] = {}
        self._without_host: dict[str, list[Struct]] = {}  # by path, the structs that name none
        # Hosts have much the same items, so each distinct one is read once.
        self._read_fields = cache(self._read_fields_afresh)
        self._read_token = cache(self._read_token_afresh)
        self._read_text = cache(self._read_text_afresh)
        self._resource_in_field = cache(self._find_resource_in_field)

    def split(self) -> SplitMessage:
        rest = [self._search_struct(message, "") for message in self._messages]
        for path, records in self._records.items():
            parallel = self._parallel_lists(records)
            for record in records:
                self._take_items(record, f"{path}[*]", parallel)
        return SplitMessage(self._items, rest, self._records, self._unknown_hosts(), self._messages)

    def _add(self, host: str, found: _Found) -> None:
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
            name_field = naming_field(struct, self._names.hosts)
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

    def _as_row(self, struct: Struct, host_field: str, path: str) -> _Found | None:
        # In a host's record, `os = "linux"` may name a resource too.
        if lists_hosts(path) or list in map(type, struct.values()):
            return None
        others = {field: value for field, value in struct.items() if field != host_field}
        if not naming_field(others, self._names.resource):
            return None
        return self._read_struct(others, path)

    def _unknown_hosts(self) -> list[str]:
        if not self._records:
            return []
        path = max(self._records, key=lambda path: len(self._records[path]))
        name_field = self._records[path][0].name_field
        names = [struct.get(name_field) for struct in self._without_host.get(path, ())]
        return [name for name in filter(None, names) if not self._names.hosts(name)]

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
        if not isinstance(names[0], str) or self._read_element(values[0], second):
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
            elif found := self._resource_in_field(field):
                outer, resource, inner = found
                resource_fields.setdefault((outer, resource), {})[inner] = record.rest.pop(field)
            elif type(value) is str:
                tokens, record.rest[field] = self._read_text(f"{path}.{field}", value)
                for token in tokens:
                    self._add(record.host, token)
        for (outer, resource), fields in resource_fields.items():
            place = f"{path}.{outer}<resource>"
            item = Item(place, tuple(fields.items()), Form.FIELD, outer + resource)
            self._add(record.host, (resource, item))

    def _take_from_list(self, host: str, path: str, elements: list[Any]) -> list[Any]:
        rest = []
        for element in elements:
            if found := self._read_element(element, path):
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
            resource = self._names.resource(name)
            if not resource:
                names.append(name)
                values.append(value)
                continue
            fields = _hashable(value if isinstance(value, dict) else {second: value})
            item = Item(f"{path}.{first}", fields, Form.STRUCT, f"{first} = {as_text(name)}")
            self._add(record.host, (resource, item))

    def _find_resource_in_field(self, field: str) -> tuple[str, str, str] | None:
        """`capacity.gpus.total` gives what stands before the resource, its name, and the rest."""
        words = field.split(".")
        for position, word in enumerate(words):
            if resource := self._names.resource(word):
                outer = "".join(f"{each}." for each in words[:position])
                return outer, resource, ".".join(words[position + 1 :]) or VALUE
        return None

    # Reading one item.

    def _read_element(self, element: Any, path: str) -> _Found | None:
        if type(element) is dict:
            return self._read_struct(element, path)
        if isinstance(element, str):
            return self._read_token(element, path, Form.TOKEN_IN_LIST)
        return None

    def _read_struct(self, struct: Struct, path: str) -> _Found | None:
        try:
            return self._read_fields(tuple(struct.items()), path)
        except TypeError:  # it has a list, which few do; looking for one in each would be slow
            return self._read_fields(_hashable(struct), path)

    def _read_fields_afresh(self, fields: tuple[tuple[str, Any], ...], path: str) -> _Found | None:
        struct = dict(fields)
        resource = None
        if name_field := naming_field(struct, self._names.resource):
            resource = self._names.resource(struct[name_field])
        elif name_field := numbering_field(struct, self._resources_by_number):
            resource = self._resources_by_number[struct[name_field]]
        if not (name_field and resource):
            return None
        name = f"{name_field} = {as_text(struct.pop(name_field))}"
        return resource, Item(path, tuple(struct.items()), Form.STRUCT, name)

    def _read_token_afresh(self, token: str, path: str, form: Form) -> _Found | None:
        name, value = split_token(token, self._names.resource)
        resource = self._names.resource(name)
        if not resource:
            return None
        fields: Struct = {}
        if token.startswith("!"):
            fields["exclusive"] = Tag("!")
        if value is not None:
            fields["mark"] = Tag(token.removesuffix(value).partition(name)[2])
            fields[VALUE] = value
        return resource, Item(path, tuple(fields.items()), form, token)

    def _read_text_afresh(self, path: str, text: str) -> tuple[list[_Found], str]:
        """The items in a Text, and what is left of it."""
        if text.lower() in NO_VALUES:
            return [], ""
        form = Form.WHOLE_TEXT if self._names.resource(text) else Form.TOKEN_IN_TEXT
        found = []
        other_tokens = []
        for token in split_tokens(text, self._names.types.get):
            if item := self._read_token(token, path, form):
                found.append(item)
            else:
                other_tokens.append(token)
        return found, " ".join(other_tokens) if found else text


def _is_list_of_structs(value: Any) -> bool:
    return type(value) is list and bool(value) and type(value[0]) is dict


def _has_list_of_hosts(struct: Struct) -> bool:
    return any(_is_list_of_structs(struct[field]) for field in filter(lists_hosts, struct))


def _hashable(struct: Struct) -> tuple[tuple[str, Any], ...]:
    """The struct's fields, with each element of a list as a field of its own."""
    fields: list[tuple[str, Any]] = []
    for field, value in struct.items():
        if type(value) is list:
            fields += _hashable({f"{field}[{at}]": each for at, each in enumerate(value)})
        elif type(value) is dict:
            fields += _hashable({f"{field}.{name}": each for name, each in value.items()})
        else:
            fields.append((field, value))
    return tuple(fields)
