"""The hosts that may get values from elsewhere in the file, as only the builder can tell."""

from collections.abc import Set

from migrate.cluster.hosts_file import Column, HostsFile
from migrate.cluster.roster import Roster
from migrate.vocabulary import GROUP_FIELDS, INCLUDES, PROSE, says_hardware


def related_by_name(file: HostsFile, gaining: Set[str]) -> dict[str, int]:
    """The hosts that name a file, or another host with values, and those that they name."""
    roster, silent = file.roster, PROSE | GROUP_FIELDS | file.layout.ignored
    indexes = {name: index for index, names in enumerate(roster.names) for name in names}
    related: dict[str, int] = {}
    for index, record in enumerate(roster.records):
        for key, node in record.fields.items():
            other = indexes.get(node.value, index)
            if (other == index and key not in INCLUDES) or key in silent or says_hardware(key):
                continue
            if other == index or node.value in gaining or file.has_own_values(other):
                related |= dict.fromkeys([*roster.names[index], node.value], node.start)
    return related


def without_values(roster: Roster, column: Column) -> set[str]:
    rows = list(enumerate(roster.names))
    having = {name for index, names in rows if column.has_own_values(index) for name in names}
    return {name for _, names in rows for name in names} - having


def unclear_heirs(roster: Roster, column: Column) -> set[str]:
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
