"""Finding stray values: those that stand anywhere but under the hosts' key for values.

    hosts:
      - name: node01
        resources: {slots: 8}           # the hosts' key: not a stray
        gpus: 8                         # a stray of node01
        extra: {scratch: 100}           # a stray of node01
    groups:
      big: {resources: {gpus: 4}}       # a stray that any host may get

Only the builder knows whether a stray is live. plan/doubts.py decides what that means for a fold.
"""

from collections.abc import Iterator
from functools import cached_property

from migrate import vocabulary
from migrate.cluster.groups import outside_hosts
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import HeldValue
from migrate.cluster.values import BareName, read_value
from migrate.vocabulary import BOOLEAN, UNTYPED, plain, says_limit
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Alias, Node, Scalar, Sequence, resolve
from migrate.yamltext.paths import Path, follow, last_key, walk


def find_strays(file: HostsFile) -> list[HeldValue]:
    roster = file.roster
    in_records = _RecordSearch(file)
    strays = list(_OutsideSearch(file).find())
    strays += in_records.find(roster.default_fields, None, ())
    for record, hosts in zip(roster.records, roster.names, strict=True):
        strays += in_records.find(record.fields, record.name_field, tuple(hosts))
    return strays


class _RecordSearch:
    """Finds the strays among the fields of a host, or of the defaults."""

    def __init__(self, file: HostsFile) -> None:
        self._file = file
        # A field that is called like a resource is a stray, unless that is where hosts hold values.
        self._resource_of_field = {plain(name): name for name in file.reader.declared}
        if () in file.columns:
            self._resource_of_field = {}
        self._understood = vocabulary.GROUP_FIELDS | {p[0] for p in file.columns if len(p) == 1}
        # Many hosts may alias one block, which is searched once.
        self._searched: dict[tuple[str, Node], list[tuple[str, Node]]] = {}

    def find(
        self, fields: mappings.Fields, name_field: str | None, hosts: tuple[str, ...]
    ) -> list[HeldValue]:
        strays = []
        for key, node in fields.items():
            resource = self._resource_of_field.get(key)
            if resource is None and node.value and "=" not in node.value:
                continue  # Most fields are one word, which can hold no value.
            if key in self._understood or key == name_field or _holds_no_values(self._file, key):
                continue
            if resource is not None and not node.is_null():
                found = [(resource, node)]
            else:
                found = self._values_under(key, resolve(node))
            for name, value in found:
                strays.append(_stray(self._file, name, value, key, hosts))
        return strays

    def _values_under(self, key: str, field: Node) -> list[tuple[str, Node]]:
        """The values at any depth in one field."""
        if (key, field) in self._searched:
            return self._searched[key, field]

        def is_closed(path: Path, _: Node) -> bool:
            from_record = (key, *(plain(str(step)) for step in path))
            return from_record in self._file.columns or _holds_no_values(self._file, last_key(path))

        found = self._searched[key, field] = []
        for path, node in walk(field, is_closed):
            if not is_closed(path, node):
                found += _values_in(self._file, node).items()
        return found


class _OutsideSearch:
    """Finds the strays outside the hosts' records, such as in groups and profiles."""

    def __init__(self, file: HostsFile) -> None:
        roster = file.roster
        self._file = file
        self._ways = roster.ways()
        self._read_elsewhere = {*roster.defaults, *(section.node for section in roster.sections)}
        self._value_keys = {path[-1] for path in file.columns if path}

    def find(self) -> Iterator[HeldValue]:
        file = self._file
        for path, node in outside_hosts(file.roster, file.layout.ignored, self._is_closed):
            if resolve(node) in self._read_elsewhere or self._is_closed(path, node):
                continue
            # Under a group's own `resources`, even an undeclared name is likely to be a resource.
            is_like_hosts_key = len(path) > 1 and last_key(path) in self._value_keys
            for name, value in _values_in(file, node, is_like_hosts_key).items():
                yield _stray(file, name, value, self._key_to_ignore(path, name), ())

    def _is_closed(self, path: Path, node: Node) -> bool:
        if path in self._ways:
            return False
        if _holds_no_values(self._file, last_key(path)) or resolve(node) in self._read_elsewhere:
            return True
        return self._is_only_aliased(path, node)

    def _key_to_ignore(self, path: Path, resource: str) -> str | None:
        """The key for --ignore-key: the outermost that hides neither hosts nor their values."""
        for depth, step in enumerate(path, start=1):
            if isinstance(step, str) and path[:depth] not in self._ways:
                hides_values = any(plain(step) in each for each in self._file.columns)
                return None if hides_values else step
        return resource

    def _is_only_aliased(self, path: Path, node: Node) -> bool:
        """Whether this is a template, whose values count where hosts alias it and not here."""
        is_top_level = len(path) == 1
        is_anchored = bool(node.anchor) or (is_top_level and type(node) is Alias)
        if len(path) > 2 or not is_anchored:
            return False
        if is_top_level and (last_key(path),) in self._file.columns:
            return False
        # A group that lists members, or a profile that a host names, needs no alias to apply.
        outermost = follow(self._file.document.root, path[:1])
        keys = mappings.peek(node).keys() | mappings.peek(outermost).keys()
        return vocabulary.MEMBER_LISTS.isdisjoint(keys) and self._words_of_hosts.isdisjoint(path)

    @cached_property
    def _words_of_hosts(self) -> set[str]:
        """The values of all hosts' fields, any of which could be the name of a profile."""
        nodes: set[Node] = set()
        for fields in self._file.roster.all_fields():
            nodes.update(map(resolve, fields.values()))
        words = {node.value for node in nodes}
        for node in nodes:
            if type(node) is Sequence:
                words.update(item.value for item in node.children)
        return words


def _holds_no_values(file: HostsFile, key: str) -> bool:
    return key in vocabulary.PROSE or key in file.layout.ignored or says_limit(key)


def _values_in(file: HostsFile, written: Node, with_undeclared: bool = False) -> mappings.Fields:
    """The values that a node gives when it is read as a host's values would be, by resource."""
    node = resolve(written)
    if isinstance(node, Scalar) and "=" not in node.value and not with_undeclared:
        return {}
    values = {}
    for name, value in file.reader.peek(node).values.items():
        is_resource = name in file.reader.declared or (with_undeclared and bool(value.value))
        if is_resource and _is_value(file, name, value):
            values[name] = value
    return values


def _is_value(file: HostsFile, resource: str, node: Node) -> bool:
    """A bare name is a value only of a Boolean. A group that is called like a resource is none."""
    if type(node) is BareName:
        return file.reader.declared.get(resource, UNTYPED) in (BOOLEAN, UNTYPED)
    return not node.is_null() and vocabulary.MEMBER_LISTS.isdisjoint(mappings.peek(node))


def _stray(
    file: HostsFile, resource: str, node: Node, key: str | None, hosts: tuple[str, ...]
) -> HeldValue:
    return HeldValue(resource, read_value(file.document, node), node.start, key, hosts)
