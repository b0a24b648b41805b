"""A cluster's doubts: what blocks a fold unless the builder settles it."""

from collections.abc import Iterator

from migrate.cluster.fields import read_value
from migrate.cluster.hosts_file import Column, HostsFile
from migrate.cluster.model import StrayValue
from migrate.cluster.strays import find_strays
from migrate.findings import Finding
from migrate.plan.decision import Decision
from migrate.plan.doubts import hidden_values, other_values


def find_doubts(file: HostsFile, decisions: list[Decision]) -> Iterator[Finding]:
    gaining = [decision for decision in decisions if decision.fold.gains]
    strays = find_strays(file) if gaining else []
    shared = next((stray for stray in strays if not stray.hosts), None)
    source = file.document.source
    for decision in gaining:
        column = file.column_for(decision.resource.type)
        doubts = list(other_values(decision, strays, source))
        if shared and not doubts:
            doubts += hidden_values(decision, shared, _without_values(file, column), source)
        for name, node in list(column.default.values.items())[:1] if column.default else ():
            # A builder may take an empty key for none, and give such a host the defaults.
            default = StrayValue(name, read_value(file.document, node), node.start, "defaults")
            doubts += hidden_values(decision, default, _without_values(file, column, True), source)
        yield from doubts


def _without_values(file: HostsFile, column: Column, by_choice: bool = False) -> set[str]:
    """The hosts that have no values of their own, or `by_choice` only those with an empty key."""
    rows = list(enumerate(file.roster.names))
    having = {name for index, names in rows if column.has_own_values(index) for name in names}
    others = (names for i, names in rows if not (by_choice and column.blocks[i] is column.default))
    return {name for names in others for name in names} - having
