"""Which hosts may inherit values in a way that only the builder could confirm."""

from collections.abc import Set

from migrate.cluster.hosts_file import HostsFile, ValueColumn
from migrate.cluster.roster import Roster
from migrate.vocabulary import says_hardware


def without_values(roster: Roster, column: ValueColumn) -> set[str]:
    """The hosts that have no values of their own under one key."""
    has_values = column.has_own_values
    return {host for host, own in roster.indexes.items() if not any(map(has_values, own))}


def unclear_heirs(roster: Roster, column: ValueColumn) -> set[str]:
    """The hosts with no values of their own that may or may not get the defaults.

    One kind has an empty key, as in `resources: {}`, which a builder may treat as absent or as
    "no values". The other kind stands where a record of defaults may not reach it.
    """
    first_sure_offset = _where_defaults_surely_apply(roster)
    unclear = set()
    for record, hosts, block in zip(roster.records, roster.names, column.blocks, strict=True):
        has_the_key = block is not column.default
        if has_the_key or record.name_node.start < first_sure_offset:
            unclear.update(hosts)
    return unclear & without_values(roster, column)


def _where_defaults_surely_apply(roster: Roster) -> int:
    """The offset from which on the file's hosts get the defaults, whichever builder reads it.

    A `defaults` block reaches every host. Slurm's `DEFAULT` record reaches the hosts below it.
    LSF's `default` record reaches only the hosts that are not listed.
    """
    offset = 0
    for section in roster.sections:
        for record in section.records:
            if record.node not in roster.defaults:
                continue
            if record.name == "default":
                return len(roster.document.text)
            offset = max(offset, record.node.start)
    return offset


def linked_hosts(file: HostsFile, gaining: Set[str]) -> dict[str, int]:
    """The hosts that a field links to values elsewhere, each with the offset of that field.

    `like: node01` links its host and node01, if node01 has values or is `gaining` some.
    `load: gpu.yaml` links its host to a file.
    """
    roster = file.roster
    silent_keys = file.silent_keys
    value_keys = file.heads
    linked: dict[str, int] = {}
    for index, record in enumerate(roster.records):
        for key, node in record.fields.items():
            named_records = roster.indexes.get(node.value)
            if named_records and index not in named_records:
                is_link = node.value in gaining or any(map(file.has_own_values, named_records))
            else:
                is_link = key not in value_keys and file.reader.is_reference(key, node)
            if is_link and key not in silent_keys and not says_hardware(key):
                linked |= dict.fromkeys([*roster.names[index], node.value], node.start)
    return linked
