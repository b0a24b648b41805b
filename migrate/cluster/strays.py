"""Values in hosts.yaml outside the keys that are understood, and the hosts that may get them."""

from collections.abc import Iterator, Set
from functools import cache, cached_property
from itertools import chain

from migrate import vocabulary
from migrate.cluster.groups import outside_hosts
from migrate.cluster.hosts_file import HostsFile, ValueColumn
from migrate.cluster.model import HeldValue
from migrate.cluster.roster import Roster
from migrate.cluster.values import BareName, read_value
from migrate.vocabulary import BOOLEAN, UNTYPED, plain, says_hardware, says_limit
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Alias, Node, Scalar, Sequence, resolve
from migrate.yamltext.paths import Path, follow, last_key, walk


class StraySearch:
    def __init__(self, file: HostsFile) -> None:
        self.file = file
        self.declared = file.reader.declared
        self.by_plain_name = {} if () in file.columns else {plain(n): n for n in self.declared}
        self.heads = {path[0] for path in file.columns if len(path) == 1}
        self.under = cache(self._under)

    def find(self) -> list[HeldValue]:
        roster = self.file.roster
        strays = [*self.around_hosts(), *self.in_record(roster.default_fields, None, ())]
        for record, names in zip(roster.records, roster.names, strict=True):
            strays += self.in_record(record.fields, record.name_field, tuple(names))
        return strays

    def holds_none(self, key: str) -> bool:
        return key in vocabulary.PROSE or key in self.file.layout.ignored or says_limit(key)

    def in_record(
        self, fields: mappings.Fields, name_field: str | None, hosts: tuple[str, ...]
    ) -> list[HeldValue]:
        strays = []
        for key, node in fields.items():
            is_word = node.value and "=" not in node.value and key not in self.by_plain_name
            is_understood = key in self.heads or key == name_field or key in vocabulary.GROUP_FIELDS
            if is_word or is_understood or self.holds_none(key):
                continue
            if key in self.by_plain_name and not node.is_null():
                found = [(self.by_plain_name[key], node)]
            else:
                found = self.under(key, resolve(node))
            strays += [self.stray(name, value, key, hosts) for name, value in found]
        return strays

    def _under(self, key: str, root: Node) -> list[tuple[str, Node]]:
        """The values anywhere in one field of a host. Hosts may share it, so it is read once."""

        def is_closed(path: Path, _: Node) -> bool:
            whole = (key, *(plain(str(step)) for step in path))
            return whole in self.file.columns or self.holds_none(last_key(path))

        nodes = [node for path, node in walk(root, is_closed) if not is_closed(path, node)]
        return [pair for node in nodes for pair in self.values_in(node)]

    def around_hosts(self) -> Iterator[HeldValue]:
        roster = self.file.roster
        understood = {*roster.defaults, *(section.node for section in roster.sections)}
        ways = roster.ways()

        def is_closed(path: Path, node: Node) -> bool:
            if path in ways:
                return False
            is_prose = self.holds_none(last_key(path))
            return is_prose or resolve(node) in understood or self.is_template(path, node)

        for path, node in outside_hosts(roster, self.file.layout.ignored, is_closed):
            if resolve(node) not in understood and not is_closed(path, node):
                # The key to ignore is the first that does not also lead to hosts.
                keys = (k for end, k in enumerate(path, 1) if path[:end] not in ways)
                key = next((k for k in keys if isinstance(k, str)), None)
                is_in_use = any(plain(key or "") in each for each in self.file.columns)
                is_as_hosts_do = any((last_key(path),) == each[-1:] for each in self.file.columns)
                for name, value in self.values_in(node, is_as_hosts_do and len(path) > 1):
                    yield self.stray(name, value, None if is_in_use else key or name, ())

    def is_template(self, path: Path, node: Node) -> bool:
        """Whether this is there to be aliased, so that its values count where hosts alias it."""
        if len(path) > 2 or not (node.anchor or (type(node) is Alias and len(path) == 1)):
            return False
        if len(path) == 1 and (last_key(path),) in self.file.columns:
            return False
        parent = follow(self.file.document.root, path[:1])
        keys = mappings.peek(node).keys() | mappings.peek(parent).keys()
        return vocabulary.MEMBER_LISTS.isdisjoint(keys) and self.words_of_hosts.isdisjoint(path)

    @cached_property
    def words_of_hosts(self) -> set[str]:
        """Whatever hosts say that could be the name of a profile."""
        every = self.file.roster.all_fields()
        nodes = {resolve(node) for fields in every for node in fields.values()}
        lists = (node.children for node in nodes if type(node) is Sequence)
        return {node.value for node in chain(nodes, *lists)}

    def values_in(self, written: Node, with_undeclared: bool = False) -> list[tuple[str, Node]]:
        """The values that a node gives by itself, whatever its children give."""
        node = resolve(written)
        if isinstance(node, Scalar) and "=" not in node.value and not with_undeclared:
            return []
        return [
            (name, value)
            for name, value in self.file.reader.peek(node).values.items()
            if (name in self.declared or (with_undeclared and value.value))
            and self.is_value(name, value)
        ]

    def is_value(self, name: str, node: Node) -> bool:
        if type(node) is BareName:
            return self.declared.get(name, UNTYPED) in (BOOLEAN, UNTYPED)
        return not node.is_null() and vocabulary.MEMBER_LISTS.isdisjoint(mappings.peek(node))

    def stray(self, name: str, node: Node, key: str | None, hosts: tuple[str, ...]) -> HeldValue:
        return HeldValue(name, read_value(self.file.document, node), node.start, key, hosts)


def related_by_name(file: HostsFile, gaining: Set[str]) -> dict[str, int]:
    """The hosts that name a file, or another host with values, and those that they name."""
    roster, silent, heads = file.roster, file.silent_keys, file.heads
    related: dict[str, int] = {}
    for index, record in enumerate(roster.records):
        for key, node in record.fields.items():
            others = roster.indexes.get(node.value)
            if not others or index in others:  # no host, or this one
                passes_on = key not in heads and file.reader.is_reference(key, node)
            else:
                passes_on = node.value in gaining or any(map(file.has_own_values, others))
            if passes_on and not (key in silent or says_hardware(key)):
                related |= dict.fromkeys([*roster.names[index], node.value], node.start)
    return related


def without_values(roster: Roster, column: ValueColumn) -> set[str]:
    has_values = column.has_own_values
    return {host for host, own in roster.indexes.items() if not any(map(has_values, own))}


def unclear_heirs(roster: Roster, column: ValueColumn) -> set[str]:
    """The hosts with no values that may or may not get the defaults.

    A builder may take an empty key for none. Slurm's `DEFAULT` record reaches only the hosts below
    it, and LSF's `default` record only those that are not listed.
    """
    records = [
        r for section in roster.sections for r in section.records if r.node in roster.defaults
    ]
    end = len(roster.document.text)
    last = max((end if r.name == "default" else r.node.start for r in records), default=0)
    unclear = {
        name
        for record, names, block in zip(roster.records, roster.names, column.blocks, strict=True)
        if block is not column.default or record.name_node.start < last
        for name in names
    }
    return unclear & without_values(roster, column)
