"""Cutting the builds of a message into cells. `cells.py` shows what a cell is.

Each of these messages gives a cell that belongs to gpu01 and gpus, and holds 4:

    hosts = [(name = "gpu01", resources = [(name = "gpus", value = 4)])]
    hosts = [(name = "gpu01", gpus = 4)]
    rows = [(host = "gpu01", resource = "gpus", value = 4)]
    resources = [(name = "gpus", instances = [(value = 4, hosts = ["gpu01", "gpu02"])])]

The walk goes down the schema, and takes one list at a time for all hosts and builds together.
`_list` works out whose its items are, and `_structs` makes their cells and goes on to the lists
inside them. Only the order of items is dropped, and numbers that repeat a position or a length.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from migrate.builder.cells import Cell, CellGroup, Item, Scope
from migrate.builder.counters import without_counters
from migrate.builder.expected_output import ExpectedOutput
from migrate.builder.identify import BOTH, HOST, RESOURCE, Identifier
from migrate.builder.inner_lists import (
    InnerList,
    ListFinder,
    join_parallel_lists,
)
from migrate.builder.message_tree import Messages
from migrate.builder.owned_rows import Rows, identified
from migrate.builder.readings import Reading, readings_of, score
from migrate.builder.struct_table import (
    ABSENT,
    PLAIN_VALUE,
    Columns,
    StructTable,
    dotted,
    number_of_after,
    table_of,
    with_lists_spread,
)
from migrate.grouping import grouped


class Flattened(NamedTuple):
    groups: list[CellGroup]  # the one for the top of the message comes first
    host_names: list[str]  # the message's own list of hosts, after the edit

    @property
    def top(self) -> CellGroup:
        """The fields that stand in no list."""
        return self.groups[0]


def flatten(builds: list[Messages], expected: ExpectedOutput) -> Flattened:
    """The cells of these builds. The second build, if there is one, is the one after the edit."""
    identifier = Identifier(builds, expected.names)
    groups = _Flattener(identifier, expected, len(builds)).top(builds)
    host_names = []
    if identifier.directories[HOST]:
        main_list, *_ = identifier.directories[HOST]
        names_by_position = main_list.by_position[number_of_after(len(builds))]
        host_names = list(names_by_position.values())
    return Flattened(groups, host_names)


class _Flattener:
    """The walk through one message. It holds what every step of it needs."""

    def __init__(self, identifier: Identifier, expected: ExpectedOutput, build_count: int) -> None:
        self._identifier = identifier
        self._expected = expected
        self._build_count = build_count

    def top(self, builds: list[Messages]) -> list[CellGroup]:
        table = table_of(builds, range(len(builds)))
        nobody = [""] * len(table)
        return self._structs(Scope("", ""), Rows(table, nobody, nobody, nobody))

    # Making cells of structs.

    def _structs(self, scope: Scope, rows: Rows) -> list[CellGroup]:
        """The cells of these structs, and after them the cells of everything inside them."""
        if scope.known == BOTH:
            table = without_counters(rows.table, [])
            return [self._group(scope, rows, with_lists_spread(table.columns))]
        finder = ListFinder(self._identifier, rows.table, scope.known)
        inner_lists = list(finder.inner_lists(rows.places))
        table = rows.table.without([inner.field for inner in inner_lists])
        inside = []
        if HOST in scope.known:
            for prefix, fields in self._fields_named_after_resources(table).items():
                inside.append(self._named_field(scope, rows, prefix, fields))
                table = table.without(fields)
        for inner in join_parallel_lists(self._identifier, inner_lists):
            inside += self._inner_list(scope, rows, inner)
        own_columns = without_counters(table, inner_lists).columns
        return [self._group(scope, rows, own_columns), *inside]

    def _group(self, scope: Scope, rows: Rows, columns: Columns) -> CellGroup:
        cells = _cells_of(columns, len(rows.table))
        builds = []
        start = 0
        for build in range(self._build_count):
            end = start + rows.table.builds.count(build)
            builds.append(_by_place(rows.places[start:end], cells[start:end]))
            start = end
        owners = zip(rows.hosts, rows.resources, strict=True)
        return CellGroup(scope, builds, dict(zip(rows.places, owners, strict=True)))

    def _fields_named_after_resources(self, table: StructTable) -> dict[str, list[str]]:
        """Such as {"capacity.gpus": ["capacity.gpus.total", "capacity.gpus.free"]}."""
        by_prefix: dict[str, list[str]] = {}
        for field in table.columns:
            steps = field.split(".")
            for depth, step in enumerate(steps, 1):
                if self._expected.names.resources(step):
                    by_prefix.setdefault(".".join(steps[:depth]), []).append(field)
                    break
        return by_prefix

    def _named_field(self, scope: Scope, rows: Rows, prefix: str, fields: list[str]) -> CellGroup:
        """The cells of a host's field that is named after a resource."""
        outer, _, name = prefix.rpartition(".")
        (resource,) = self._expected.names.resources(name)
        pattern = dotted(scope.pattern, dotted(outer, "*"))
        inner = Scope(dotted(scope.path, prefix), pattern, BOTH, resource, has_fixed_positions=True)
        columns = {}
        for field in fields:
            columns[field.removeprefix(prefix).lstrip(".")] = rows.table.columns[field]
        owned = rows.in_field(prefix).for_resource(resource)
        return self._group(inner, owned, columns)

    def _inner_list(self, scope: Scope, rows: Rows, inner: InnerList) -> list[CellGroup]:
        inner_scope = Scope(
            path=dotted(scope.path, inner.field) + "[*]",
            pattern=dotted(scope.pattern, inner.field) + "[*]",
            known=scope.known,
            field_for=scope.field_for,
            encoding=inner.encoding,
            may_be_chance=scope.may_be_chance or inner.is_one_word,
            follows_numbers=scope.follows_numbers,
        )
        rows = rows.in_field(inner.field)
        named_after = self._expected.names.resources(inner.field)
        if named_after and RESOURCE not in scope.known:
            inner_scope = inner_scope._replace(
                pattern=dotted(scope.pattern, "*[*]"),
                known=scope.known | {RESOURCE},
                field_for=named_after[0],
            )
            rows = rows.for_resource(named_after[0])
        table = table_of(inner.lists, rows.table.builds)
        return self._list(inner_scope, rows.passed_on(table, table.lists))

    # Working out whose the items of a list are.

    def _list(self, scope: Scope, rows: Rows) -> list[CellGroup]:
        """The cells of a list's items, by the reading that finds the most of the known values."""
        if not len(rows.table):
            return [self._group(scope, rows, {})]
        readings = readings_of(self._identifier, scope, rows)
        results = [self._read(scope, reading) for reading in readings]
        if len(results) == 1:
            return results[0]
        scores = []
        for reading, groups in zip(readings, results, strict=True):
            scores.append(score(reading, groups, self._expected))
        return results[scores.index(max(scores))]

    def _read(self, scope: Scope, reading: Reading) -> list[CellGroup]:
        rows, naming = reading
        if not naming:
            return self._structs(scope, rows.with_labels(self._labels(rows.table)))
        for source in naming:
            rows = identified(rows, source, self._identifier.lookups[source.kind])
        kinds = {source.kind for source in naming}
        known = scope.known | kinds
        # In a list of host groups, say, one or two may have the name of a resource.
        is_mostly_other_names = 2 * rows.resources.count("") >= len(rows.resources)
        if known == {RESOURCE} and is_mostly_other_names:
            scope = scope._replace(may_be_chance=True)
        name_fields = [source.field for source in naming if source.field is not None]
        if len(name_fields) < len(naming):  # an item's position identifies it
            scope = scope._replace(has_fixed_positions=True)
        if reading.follows_numbers:
            scope = scope._replace(follows_numbers=True)
        scope = scope._replace(known=known)
        return self._structs(scope, rows._replace(table=rows.table.without(name_fields)))

    def _labels(self, table: StructTable) -> Sequence[object]:
        """What tells items apart that name no host or resource, such as queues or source files."""
        usable = []
        for field in table.fields_of_type(str):
            if table.is_unique(field) and not table.is_noisy(table.values(field)):
                usable.append(table.values(field))
        if usable:
            # A file's path is the same in every build, and so a better label than its digest.
            steadiest = min(usable, key=lambda texts: len(set(texts)))
            is_in_several_builds = len(set(steadiest)) < len(table)
            if is_in_several_builds or self._build_count == 1:
                return steadiest
        if PLAIN_VALUE in table.types or table.fields_of_type(list):
            return table.positions
        return [""] * len(table)  # simple structs are compared as a set


def _cells_of(columns: Columns, row_count: int) -> list[Cell]:
    """A cell of one item for each row. Equal rows share their cell."""
    if not columns:
        return [(Item(),)] * row_count
    rows = list(zip(*columns.values(), strict=True))
    cells: dict[tuple[Any, ...], Cell] = {}
    for row in set(rows):
        fields = zip(columns, row, strict=True)
        cells[row] = (Item((field, value) for field, value in fields if value is not ABSENT),)
    return list(map(cells.__getitem__, rows))


def _by_place(places: list[str], cells: list[Cell]) -> dict[str, Cell]:
    by_place = dict(zip(places, cells, strict=True))
    if len(by_place) == len(places):
        return by_place
    shared = grouped((place, cell[0]) for place, cell in zip(places, cells, strict=True))
    return {place: tuple(items) for place, items in shared.items()}
