"""A cluster's doubts: what blocks a fold unless the builder settles it."""

from collections.abc import Iterator

from migrate.cluster.groups import names_in
from migrate.cluster.hosts_file import Column
from migrate.cluster.roster import Roster
from migrate.cluster.strays import find_strays
from migrate.findings import Finding
from migrate.pipeline.cluster_reading import Cluster
from migrate.plan.decision import Decision
from migrate.plan.doubts import hidden_values, merged_default, other_values, unclear_inheritance
from migrate.vocabulary import INCLUDES

_INHERITING = INCLUDES | {
    "inherit",
    "inherits",
    "inheritfrom",
    "like",
    "base",
    "template",
    "sameas",
}


def find_doubts(cluster: Cluster, decisions: list[Decision]) -> Iterator[Finding]:
    file, source = cluster.hosts, cluster.inventory.source
    gaining = [decision for decision in decisions if decision.fold.gains]
    strays = find_strays(file) if gaining else []
    shared = next((stray for stray in strays if not stray.hosts), None)
    related = _related_by_name(file.roster, _INHERITING - file.layout.ignored) if gaining else {}
    for decision in gaining:
        column = file.column_for(decision.resource.type)
        doubts = list(other_values(decision, strays, source))
        if shared and not doubts:
            doubts += hidden_values(decision, shared, _without_values(file.roster, column), source)
        if default := cluster.inventory.defaults.get(decision.resource.name):
            doubts += merged_default(decision, default, source)
        if column.default and column.default.values:
            problem = (
                f"may or may not get the defaults at {source.place(column.default.node.start)}"
            )
            doubts += unclear_inheritance(decision, _unclear_heirs(file.roster, column), problem)
        if related:
            place = source.place(
                min(related.get(host, len(source.text)) for host in decision.fold.gains)
            )
            problem = f"may inherit values, or pass them on, by the reference at {place}"
            doubts += unclear_inheritance(decision, related.keys(), problem)
        yield from doubts


def _related_by_name(roster: Roster, keys: frozenset[str]) -> dict[str, int]:
    """The hosts that name another host or a file to inherit from, and those that they name."""
    related: dict[str, int] = {}
    rows = [
        row
        for row in zip(roster.records, roster.names, strict=True)
        if not keys.isdisjoint(row[0].fields)
    ]
    hosts = {name for names in roster.names for name in names} if rows else set()
    for record, names in rows:
        for key in sorted(keys.intersection(record.fields)):
            parents = hosts.intersection(names_in(record.fields[key]))
            if parents or key in INCLUDES:
                related |= dict.fromkeys([*names, *parents], record.fields[key].start)
    return related


def _without_values(roster: Roster, column: Column) -> set[str]:
    rows = list(enumerate(roster.names))
    having = {name for index, names in rows if column.has_own_values(index) for name in names}
    return {name for _, names in rows for name in names} - having


def _unclear_heirs(roster: Roster, column: Column) -> set[str]:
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
    return unclear & _without_values(roster, column)
