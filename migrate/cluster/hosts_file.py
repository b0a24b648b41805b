"""A cluster's layout, which reading and rewriting take as given, and hosts' values read by it."""

from collections import Counter
from typing import NamedTuple

from migrate.cluster.model import Evidence, Located
from migrate.cluster.roster import Roster
from migrate.cluster.sizes import Size, parse_size
from migrate.cluster.spelling import Conventions
from migrate.cluster.styles import MAPPING, Appearance, RecordFields, Style, Unclear, ValueBlock
from migrate.cluster.value_blocks import BlockReader
from migrate.findings import Stop, attempt_each
from migrate.vocabulary import GROUP_FIELDS, NUMERIC, PROSE, plain
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Document, Mapping, Node, resolve
from migrate.yamltext.paths import WHOLE


class Key(NamedTuple):
    """Where and how a host holds the values of one type. An empty `path` is its own record.

    `styles` has the usual style for each shape of block, and under None for a new block.
    `rivals` are other keys with as good a claim, and an `objection` speaks against this one.
    `shown` says that hosts have values here. `separator` is for a string that shows none itself.
    """

    shown: bool
    shows_numbers: bool
    styles: dict[type[Node] | None, tuple[Style, Appearance]]
    style_evidence: Evidence
    fields: RecordFields | None
    conventions: Conventions
    separator: str | None
    path: tuple[str, ...] = ()
    evidence: Evidence = Evidence.NONE
    rivals: tuple[str, ...] = ()
    objection: str = ""

    @property
    def plain_path(self) -> tuple[str, ...]:
        return tuple(map(plain, self.path))

    def __str__(self) -> str:
        return ".".join(self.path) or WHOLE


class Layout(NamedTuple):
    """A cluster's layout. `keys` is by the type of resource; `ignored` are plain keys."""

    hosts: Located
    keys: dict[str, Key]
    ignored: frozenset[str]
    inherits_defaults: bool = True


class ValueColumn(NamedTuple):
    """What stands under one key. Each record's block is its own, inherited, or the `default`."""

    path: tuple[str, ...]
    blocks: list[ValueBlock | None]
    default: ValueBlock | None

    def has_own_values(self, index: int) -> bool:
        block = self.blocks[index]
        return bool(block and block.values and block is not self.default)


Column = ValueColumn


class HostsFile(NamedTuple):
    """A hosts.yaml. `columns` has one for each key of the layout, by its plain path."""

    roster: Roster
    layout: Layout
    reader: BlockReader
    columns: dict[tuple[str, ...], ValueColumn]

    @property
    def document(self) -> Document:
        return self.roster.document

    @property
    def heads(self) -> set[str]:
        """The fields of a host in or under which its values stand."""
        return {path[0] for path in self.columns if path}

    @property
    def silent_keys(self) -> frozenset[str]:
        """The keys whose content says nothing about a host by itself."""
        return PROSE | GROUP_FIELDS | self.layout.ignored

    def column_for(self, type: str) -> ValueColumn:
        return self.columns[self.layout.keys[type].plain_path]

    def has_own_values(self, index: int) -> bool:
        return any(column.has_own_values(index) for column in self.columns.values())

    def live_sizes(self) -> list[Size]:
        """An example of each unit in the hosts' Numeric values, the most used unit first."""
        column = self.column_for(NUMERIC)
        texts: Counter[str] = Counter()
        for block in filter(None, (column.default, *column.blocks)):
            for name, node in block.values.items():
                if self.reader.declared.get(name) == NUMERIC and not node.has_local_tag():
                    texts[node.value] += 1

        examples: dict[str, Size] = {}
        uses: Counter[str] = Counter()
        for text, count in texts.most_common():
            if size := parse_size(text):
                examples.setdefault(size.unit, size)
                uses[size.unit] += count
        return [examples[unit] for unit, _ in uses.most_common()]


def read_hosts(roster: Roster, layout: Layout, reader: BlockReader) -> HostsFile:
    paths = dict.fromkeys(key.plain_path for key in layout.keys.values())
    columns = {path: _column(roster, path, reader, layout.inherits_defaults) for path in paths}
    return HostsFile(roster, layout, reader, columns)


def _column(
    roster: Roster, path: tuple[str, ...], reader: BlockReader, inherits_defaults: bool
) -> ValueColumn:
    if not path:
        blocks = [_own_fields(record.node, reader) for record in roster.records]
        defaults = [_own_fields(node, reader) for node in roster.defaults]
        return ValueColumn(path, blocks, defaults[-1] if defaults else None)
    head, *tail = path

    def block_in(fields: mappings.Fields) -> ValueBlock | None:
        node = fields.get(head)
        for step in tail:
            if node and type(resolve(node)) is not Mapping and not node.is_null():
                return ValueBlock(
                    node, None, {}, Unclear(node, "stand behind something not understood")
                )
            node = mappings.peek(node).get(step) if node else None
        return reader.read(node) if node else None

    every = roster.all_fields()
    read, faults = attempt_each(block_in, every)
    if faults:
        raise Stop(*faults)
    default, *blocks = read
    if default and inherits_defaults:
        # A host may alias the defaults' block, and that is then its own.
        default = default._replace()
        blocks = [b if head in f else default for b, f in zip(blocks, every[1:], strict=True)]
    return ValueColumn(path, blocks, default if inherits_defaults else None)


def _own_fields(node: Node, reader: BlockReader) -> ValueBlock | None:
    """The values of a host that holds them as fields of its record."""
    if type(resolve(node)) is not Mapping:
        return None
    values = {name: v for name, v in reader.read(node).values.items() if name in reader.declared}
    return ValueBlock(resolve(node), MAPPING, values)
