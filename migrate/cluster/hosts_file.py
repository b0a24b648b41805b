"""A cluster's layout, and the hosts' values as that layout reads them.

`layout/` works out a Layout from the evidence. Reading and rewriting then take it as given.
"""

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


class StyleChoice(NamedTuple):
    style: Style
    appearance: Appearance


# The style for a block of each shape (Mapping, Sequence or Scalar), and under None for a new block.
StylesByShape = dict[type[Node] | None, StyleChoice]


class Key(NamedTuple):
    """Where and how a host holds the values of one type of resource."""

    shown: bool  # whether any host has a value here
    shows_numbers: bool  # whether the hosts' values show if a number is quoted
    styles: StylesByShape  # empty if nothing shows a style
    style_evidence: Evidence
    fields: RecordFields | None  # None if nothing shows the fields of a new record
    conventions: Conventions
    separator: str | None  # for a string of tokens that shows none itself
    path: tuple[str, ...] = ()  # nested keys as spelled; empty for the host's own fields
    evidence: Evidence = Evidence.NONE  # for the path
    # Either of the next two stops a run that must write under this key, as empty `styles` do.
    rivals: tuple[str, ...] = ()  # other keys with as good a claim
    objection: str = ""  # why the builder may not read this key

    @property
    def plain_path(self) -> tuple[str, ...]:
        return tuple(map(plain, self.path))

    def __str__(self) -> str:
        return ".".join(self.path) or WHOLE


class Layout(NamedTuple):
    hosts: Located
    keys: dict[str, Key]  # by the type of resource
    ignored: frozenset[str]  # the plain keys of --ignore-key
    inherits_defaults: bool = True  # False once the builder has shown that it ignores them


class ValueColumn(NamedTuple):
    """What every host has under one key."""

    path: tuple[str, ...]  # plain keys
    blocks: list[ValueBlock | None]  # for each record: its own, an inherited one, or `default`
    default: ValueBlock | None  # what the file's defaults have under the key

    def has_own_values(self, index: int) -> bool:
        block = self.blocks[index]
        return bool(block and block.values and block is not self.default)


class HostsFile(NamedTuple):
    """A hosts.yaml, as its layout reads it."""

    roster: Roster
    layout: Layout
    reader: BlockReader
    columns: dict[tuple[str, ...], ValueColumn]  # one for each key of the layout, by plain path

    @property
    def document(self) -> Document:
        return self.roster.document

    @property
    def heads(self) -> set[str]:
        """The fields of a host that hold its values: `resources` for `resources.custom`."""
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
    columns: dict[tuple[str, ...], ValueColumn] = {}
    for key in layout.keys.values():
        path = key.plain_path
        if path in columns:
            continue
        if path:
            columns[path] = _read_column(roster, path, reader, layout.inherits_defaults)
        else:
            columns[path] = _read_own_fields(roster, reader)
    return HostsFile(roster, layout, reader, columns)


def _read_column(
    roster: Roster, path: tuple[str, ...], reader: BlockReader, inherits_defaults: bool
) -> ValueColumn:
    head, *inner_keys = path

    def read_block(fields: mappings.Fields) -> ValueBlock | None:
        node = fields.get(head)
        if node is None:
            return None
        if inner_keys:
            return _read_nested_block(node, inner_keys, reader)
        return reader.read(node)

    default_fields, *host_fields = roster.all_fields()
    read, faults = attempt_each(read_block, [default_fields, *host_fields])
    if faults:
        raise Stop(*faults)
    default, *blocks = read
    if default is None or not inherits_defaults:
        return ValueColumn(path, blocks, None)

    # `is` tells who has the defaults. A host that aliases their block has it as its own, so the
    # defaults get a copy.
    default = default._replace()
    for index, fields in enumerate(host_fields):
        if head not in fields:
            blocks[index] = default
    return ValueColumn(path, blocks, default)


def _read_nested_block(node: Node, keys: list[str], reader: BlockReader) -> ValueBlock | None:
    for key in keys:
        if type(resolve(node)) is not Mapping and not node.is_null():
            reason = f"should be under `{key}` in a mapping here, and this is no mapping"
            return ValueBlock(node, None, {}, Unclear(node, reason))
        inner = mappings.peek(node).get(key)
        if inner is None:
            return None
        node = inner
    return reader.read(node)


def _read_own_fields(roster: Roster, reader: BlockReader) -> ValueColumn:
    """The values of hosts that hold them as fields of their own record, as with `--key .`."""
    blocks = [_declared_fields(record.node, reader) for record in roster.records]
    defaults = [_declared_fields(node, reader) for node in roster.defaults]
    return ValueColumn((), blocks, defaults[-1] if defaults else None)


def _declared_fields(record: Node, reader: BlockReader) -> ValueBlock | None:
    if type(resolve(record)) is not Mapping:
        return None
    fields = reader.read(record).values
    values = {name: node for name, node in fields.items() if name in reader.declared}
    return ValueBlock(resolve(record), MAPPING, values)
