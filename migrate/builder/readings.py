"""The ways to read a list whose items could belong to hosts and resources, and choosing among them.

In a host's list, the item (a = 1, b = 2) has three readings: resource number 1 has the value 2,
resource number 2 has the value 1, or it is about no resource. `flatten` makes the cells of each
reading, and keeps those in which `score` finds the most values that the files give.

LSF's resource instances get a reading of their own, with one row for each host:

    (value = 4, hosts = [a, b])   ->   (value = 4, hosts = a), (value = 4, hosts = b)
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from migrate.builder.cells import CellGroup, Item, Scope, is_empty, per_value
from migrate.builder.counters import without_counters
from migrate.builder.expected_output import ExpectedOutput, Owner, is_zero
from migrate.builder.identify import BOTH, HOST, RESOURCE, Identifier, Naming
from migrate.builder.inner_lists import InnerList, ListFinder
from migrate.builder.item_forms import fields_holding
from migrate.builder.owned_rows import Rows
from migrate.builder.struct_table import ABSENT, StructTable, table_of
from migrate.grouping import grouped
from migrate.proofs.wire_values import Sample, matches


class Reading(NamedTuple):
    rows: Rows
    naming: Naming  # empty if the items belong to no host or resource of their own

    @property
    def follows_numbers(self) -> bool:
        return any(source.numbering for source in self.naming)


def readings_of(identifier: Identifier, scope: Scope, rows: Rows) -> list[Reading]:
    """Every reading of a list. If two have the same score, the earlier one is the better."""
    namings = identifier.namings(scope.path, rows.table, scope.known)
    readings = [Reading(rows, naming) for naming in namings]
    readings += _as_instances(identifier, scope, rows)
    return sorted(readings, key=_preference)


def _preference(reading: Reading) -> int:
    """Names in text come first. Numbers are followed only if that finds more than no name does."""
    if reading.follows_numbers:
        return 2
    return 0 if reading.naming else 1


def score(reading: Reading, groups: list[CellGroup], expected: ExpectedOutput) -> int:
    """How many of the known values are in the cells that a reading gave.

    Any small number can be taken for a reference. So a reading that follows numbers also loses a
    point for each value that it finds where no file gives one.
    """
    found = set()
    invented = set()
    for group in per_value(groups):
        showing = set()
        unasked = {}
        for place, cell in group.after.items():
            owner = group.owners[place]
            _, resource = owner
            value = expected.values.get(owner) or expected.live.get(owner)
            if value:
                if _shows(cell[0], value.sample):
                    found.add(owner)
                    showing.add((value.sample, cell[0]))
            elif resource not in expected.inherited:
                unasked[owner] = cell[0]
        invented |= _with_a_value(unasked, showing, group.scope.has_fixed_positions)
    if reading.follows_numbers:
        return len(found) - len(invented)
    return len(found)


def _shows(item: Item, sample: Sample) -> bool:
    """Whether the item has this value. A 0 is found everywhere, so it does not count."""
    if is_zero(sample):
        return False
    values = item.values() or [True]  # a name alone is a true Boolean
    return any(matches(sample, value) for value in values)


def _with_a_value(
    items: dict[Owner, Item], showing: set[tuple[Sample, Item]], has_fixed_positions: bool
) -> set[Owner]:
    """The owners whose item gives them a value. `showing` has the items with known values.

    A fixed position that has no value may still have a threshold or a scale. So only the fields
    that hold the known values count there.
    """
    holders = [fields_holding(sample, item) for sample, item in showing]
    counts = Counter(chain.from_iterable(holders))
    value_fields = {max(sorted(fields), key=counts.__getitem__) for fields in holders if fields}
    filled = set()
    for item in set(items.values()):
        relevant = item
        if has_fixed_positions and value_fields:
            relevant = item.without(item.keys() - value_fields)
        if not item or not is_empty(relevant):
            filled.add(item)
    return {owner for owner, item in items.items() if item in filled}


def _as_instances(identifier: Identifier, scope: Scope, rows: Rows) -> Iterator[Reading]:
    """The readings in which each item stands for every host in the one list that it has."""
    table = rows.table
    if HOST in scope.known:
        return
    if RESOURCE not in scope.known and _is_list_of_hosts(identifier, table):
        return
    finder = ListFinder(identifier, table, known={RESOURCE})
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
        for naming in identifier.namings("", spread.table, scope.known):
            fields = {source.kind: source.field for source in naming}
            if fields.get(HOST) == members.field and scope.known | fields.keys() == BOTH:
                yield Reading(spread, naming)


def _is_list_of_hosts(identifier: Identifier, table: StructTable) -> bool:
    return any(map(table.is_unique, identifier.name_fields(table, HOST)))


def _has_items(inner: InnerList) -> bool:
    return any(inner.lists) and not inner.is_one_word


def _one_row_for_each_member(
    rows: Rows, other_fields: StructTable, list_field: str, member_table: StructTable
) -> Rows:
    """The rows, each repeated for every member of its list, with that member in place of the list.

    A row whose list is empty stays, once and without a member.
    """
    (member_column,) = member_table.columns.values()
    members_of = grouped(zip(member_table.lists, member_column, strict=True))
    origins = []
    column = []
    for row in range(len(rows.table)):
        members = members_of.get(row, [ABSENT])
        origins += [row] * len(members)
        column += members
    table = other_fields.with_rows(origins)
    return rows.passed_on(table.with_columns(table.columns | {list_field: column}), origins)
