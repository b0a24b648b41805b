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

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from migrate.builder.cells import Cell, CellGroup, Item, Scope, is_empty, per_value
from migrate.builder.expected_output import ExpectedOutput, is_zero
from migrate.builder.identify import HOST, RESOURCE, Identifier, NameSource, Naming
from migrate.builder.inner_lists import (
    TOKEN_NAME,
    InnerList,
    ListFinder,
    Spelling,
    join_parallel_lists,
    without_counters,
)
from migrate.builder.message_tree import Messages
from migrate.builder.struct_table import (
    ABSENT,
    PLAIN_VALUE,
    Columns,
    StructTable,
    dotted,
    pick,
    table_of,
    with_lists_spread,
)
from migrate.grouping import grouped
from migrate.proofs.wire_values import Sample, matches
from migrate.vocabulary import plain, says_resource

_BOTH = frozenset({HOST, RESOURCE})


class Flattened(NamedTuple):
    groups: list[CellGroup]  # the one for the top of the message comes first
    host_names: list[str]  # the message's own list of hosts, after the edit


class _Rows(NamedTuple):
    """A table, and what is known so far about each of its rows."""

    table: StructTable
    places: list[str]
    hosts: list[str]  # "" for a row that belongs to no host
    resources: list[str]  # likewise

    def select(self, rows: Sequence[int], table: StructTable | None = None) -> "_Rows":
        """These rows. With a `table`, its rows get the places and owners of these."""
        if table is None:
            table = self.table.with_rows(rows)
        places = pick(self.places, rows)
        return _Rows(table, places, pick(self.hosts, rows), pick(self.resources, rows))

    def with_labels(self, labels: Sequence[object]) -> "_Rows":
        pairs = zip(self.places, labels, strict=True)
        return self._replace(places=[f"{place}[{label}]" for place, label in pairs])

    def in_field(self, field: str) -> "_Rows":
        return self._replace(places=list(map(dotted, self.places, repeat(field))))


class _Reading(NamedTuple):
    """One way to identify the items of a list."""

    rows: _Rows
    naming: Naming


def flatten(builds: list[Messages], expected: ExpectedOutput) -> Flattened:
    """The cells of these builds. The second build, if there is one, is the one after the edit."""
    identifier = Identifier(builds, expected.names)
    groups = _Flattener(identifier, expected, len(builds)).top(builds)
    host_names = []
    if identifier.directories[HOST]:
        after = min(1, len(builds) - 1)
        host_names = list(identifier.directories[HOST][0].by_position[after].values())
    return Flattened(groups, host_names)


class _Flattener:
    def __init__(self, identifier: Identifier, expected: ExpectedOutput, build_count: int) -> None:
        self._identifier = identifier
        self._expected = expected
        self._build_count = build_count

    def top(self, builds: list[Messages]) -> list[CellGroup]:
        table = table_of(builds, range(len(builds)))
        nobody = [""] * len(table)
        return self._structs(Scope("", ""), _Rows(table, nobody, nobody, nobody))

    # Making cells of structs.

    def _structs(self, scope: Scope, rows: _Rows) -> list[CellGroup]:
        """The cells of these structs, and after them the cells of everything inside them."""
        if scope.known == _BOTH:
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

    def _group(self, scope: Scope, rows: _Rows, columns: Columns) -> CellGroup:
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

    def _named_field(self, scope: Scope, rows: _Rows, prefix: str, fields: list[str]) -> CellGroup:
        """The cells of a host's field that is named after a resource."""
        outer, _, name = prefix.rpartition(".")
        (resource,) = self._expected.names.resources(name)
        pattern = dotted(scope.pattern, dotted(outer, "*"))
        inner = Scope(dotted(scope.path, prefix), pattern, _BOTH, resource, has_slots=True)
        columns = {}
        for field in fields:
            columns[field.removeprefix(prefix).lstrip(".")] = rows.table.columns[field]
        owned = rows.in_field(prefix)._replace(resources=[resource] * len(rows.table))
        return self._group(inner, owned, columns)

    def _inner_list(self, scope: Scope, rows: _Rows, inner: InnerList) -> list[CellGroup]:
        inner_scope = Scope(
            path=dotted(scope.path, inner.field) + "[*]",
            pattern=dotted(scope.pattern, inner.field) + "[*]",
            known=scope.known,
            field_for=scope.field_for,
            spelling=inner.spelling,
            may_be_chance=scope.may_be_chance or _is_one_word(inner),
        )
        rows = rows.in_field(inner.field)
        named_after = self._expected.names.resources(inner.field)
        if named_after and RESOURCE not in scope.known:
            inner_scope = inner_scope._replace(
                pattern=dotted(scope.pattern, "*[*]"),
                known=scope.known | {RESOURCE},
                field_for=named_after[0],
            )
            rows = rows._replace(resources=[named_after[0]] * len(rows.table))
        table = table_of(inner.lists, rows.table.builds)
        return self._list(inner_scope, rows.select(table.lists, table))

    # Working out whose the items of a list are.

    def _list(self, scope: Scope, rows: _Rows) -> list[CellGroup]:
        """The cells of a list's items, by the reading that finds the most of the known values."""
        if not len(rows.table):
            return [self._group(scope, rows, {})]
        namings = self._identifier.namings(scope.path, rows.table, scope.known)
        readings = [_Reading(rows, naming) for naming in namings]
        readings += self._instance_readings(scope, rows)
        readings.sort(key=_preference)  # of two that do equally well, the first is taken
        if len(readings) == 1:
            return self._read(scope, readings[0])
        results = [self._read(scope, reading) for reading in readings]
        scores = list(map(self._score, readings, results))
        return results[scores.index(max(scores))]

    def _score(self, reading: _Reading, groups: list[CellGroup]) -> int:
        """How many of the known values a reading finds.

        Any small number can be taken for a reference. So a reading that follows numbers also loses
        a point for each value that it finds where no file gives one.
        """
        expected = self._expected
        found = set()
        invented = set()
        for group in per_value(groups):
            for place, cell in group.after.items():
                owner = group.owners[place]
                _, resource = owner
                value = expected.values.get(owner) or expected.live.get(owner)
                if value:
                    if _shows(cell[0], value.sample):
                        found.add(owner)
                elif resource not in expected.inherited and _is_filled(cell[0]):
                    invented.add(owner)
        if _follows_numbers(reading):
            return len(found) - len(invented)
        return len(found)

    def _read(self, scope: Scope, reading: _Reading) -> list[CellGroup]:
        rows, naming = reading
        if not naming:
            return self._structs(scope, rows.with_labels(self._labels(rows.table)))
        for source in naming:
            rows = self._identified(rows, source)
        kinds = {source.kind for source in naming}
        known = scope.known | kinds
        # In a list of host groups, say, one or two may have the name of a resource.
        is_mostly_other_names = 2 * rows.resources.count("") >= len(rows.resources)
        if known == {RESOURCE} and is_mostly_other_names:
            scope = scope._replace(may_be_chance=True)
        name_fields = [source.field for source in naming if source.field is not None]
        if len(name_fields) < len(naming):  # an item's position identifies it
            scope = scope._replace(has_slots=True)
        scope = scope._replace(known=known)
        return self._structs(scope, rows._replace(table=rows.table.without(name_fields)))

    def _identified(self, rows: _Rows, source: NameSource) -> _Rows:
        """The rows, with the host or the resource that this source gives each of them."""
        lookup = self._identifier.lookups[source.kind]
        texts = source.names_in(rows.table)
        meanings = {text: lookup(text) for text in set(texts)}
        if any(len(names) > 1 for names in meanings.values()):
            rows, texts = _one_row_for_each_host(rows, texts, meanings)
            meanings = {text: lookup(text) for text in set(texts)}
        name_of = {text: names[0] for text, names in meanings.items() if names}
        names = list(map(name_of.get, texts, repeat("")))
        if source.field == TOKEN_NAME and "" in names:
            rows, texts = _with_other_words_as_content(rows, texts, names)
        if source.kind == HOST:
            return rows.with_labels(texts)._replace(hosts=names)
        return rows.with_labels(texts)._replace(resources=names)

    def _labels(self, table: StructTable) -> Sequence[object]:
        """What tells items apart that name no host or resource, such as queues or source files."""
        unique = [
            table.values(field) for field in table.fields_of_type(str) if table.is_unique(field)
        ]
        if unique:
            # A file's path is the same in every build, and so a better label than its digest.
            steadiest = min(unique, key=lambda texts: len(set(texts)))
            if self._build_count == 1 or len(set(steadiest)) < len(table):
                return steadiest
        if PLAIN_VALUE in table.types or table.fields_of_type(list):
            return table.positions
        return [""] * len(table)  # simple structs are compared as a set

    def _instance_readings(self, scope: Scope, rows: _Rows) -> Iterator[_Reading]:
        """The readings of items such as (value = 4, hosts = [a, b]) as one item for each host."""
        table = rows.table
        if HOST in scope.known:
            return
        if RESOURCE not in scope.known and self._is_list_of_hosts(table):
            return
        finder = ListFinder(self._identifier, table, known={RESOURCE})
        inner_lists = list(filter(_has_items, finder.inner_lists(rows.places)))
        if len(inner_lists) != 1:
            return
        (members,) = inner_lists
        member_table = table_of(members.lists, table.builds)
        if len(member_table.columns) != 1:
            return
        with_counters = table.without([members.field])
        # A number that equals the list's length is most likely a count, but it may be the value.
        for other_fields in (without_counters(with_counters, [members]), with_counters):
            spread = _one_row_for_each_member(rows, other_fields, members.field, member_table)
            for naming in self._identifier.namings("", spread.table, scope.known):
                fields = {source.kind: source.field for source in naming}
                if fields.get(HOST) == members.field and scope.known | fields.keys() == _BOTH:
                    yield _Reading(spread, naming)

    def _is_list_of_hosts(self, table: StructTable) -> bool:
        return any(map(table.is_unique, self._identifier.name_fields(table, HOST)))


def _follows_numbers(reading: _Reading) -> bool:
    return any(source.numbering for source in reading.naming)


def _preference(reading: _Reading) -> int:
    """Names in text come first. Numbers are followed only if that finds more than no name does."""
    if _follows_numbers(reading):
        return 2
    return 0 if reading.naming else 1


def _has_items(inner: InnerList) -> bool:
    return any(inner.lists) and not _is_one_word(inner)


def _is_one_word(inner: InnerList) -> bool:
    """Whether this is a Text that never has more than one bare name, as `os = "linux"` has."""
    if inner.spelling is not Spelling.STRING or says_resource(plain(inner.field)):
        return False
    for tokens in inner.lists:
        if len(tokens) > 1 or any(PLAIN_VALUE in token for token in tokens):
            return False
    return True


def _shows(item: Item, sample: Sample) -> bool:
    """Whether the item has this value. A 0 is found everywhere, so it does not count."""
    if is_zero(sample):
        return False
    values = item.values() or [True]  # a name alone is a true Boolean
    return any(matches(sample, value) for value in values)


def _is_filled(item: Item) -> bool:
    return not item or not is_empty(item)


def _one_row_for_each_host(
    rows: _Rows, texts: list[str], meanings: dict[str, tuple[str, ...]]
) -> tuple[_Rows, list[str]]:
    """The rows and their names, with a row for "gpu[01-02]" made into one for each host."""
    selected = []
    names: list[str] = []
    for row, text in enumerate(texts):
        hosts = meanings[text] if len(meanings[text]) > 1 else (text,)
        selected += [row] * len(hosts)
        names += hosts
    return rows.select(selected), names


def _with_other_words_as_content(
    rows: _Rows, texts: list[str], names: list[str]
) -> tuple[_Rows, list[str]]:
    """The rows and their labels, with the words that are no name all in one cell.

    Such a word may be a time stamp. As a label, it would give each build a different place.
    """
    words = []
    labels = []
    for text, name in zip(texts, names, strict=True):
        words.append(ABSENT if name else text)
        labels.append(text if name else "")
    table = rows.table.with_columns({"word": words} | rows.table.columns)
    return rows._replace(table=table), labels


def _one_row_for_each_member(
    rows: _Rows, other_fields: StructTable, list_field: str, member_table: StructTable
) -> _Rows:
    """The rows, each repeated for every member of its list, with that member in place of the list.

    A row whose list is empty stays, once and without a member.
    """
    (member_column,) = member_table.columns.values()
    members_of = grouped(zip(member_table.lists, member_column, strict=True))
    selected = []
    column = []
    for row in range(len(rows.table)):
        own = members_of.get(row, [ABSENT])
        selected += [row] * len(own)
        column += own
    table = other_fields.with_rows(selected)
    table = table.with_columns(table.columns | {list_field: column})
    return rows.select(selected, table)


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
