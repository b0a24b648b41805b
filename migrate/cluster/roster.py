"""Who the hosts are: their records, their names with ranges expanded, and their defaults."""

from collections.abc import Container
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.records import Record, Section, defaults_around, read_section
from migrate.findings import Finding, Stop
from migrate.grouping import grouped
from migrate.vocabulary import DEFAULTS, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Document, Mapping, Node, resolve
from migrate.yamltext.paths import Path


class Roster(NamedTuple):
    """The hosts of one file. A record may be a range of hosts, and a host may have two records."""

    document: Document
    sections: list[Section]
    records: list[Record]  # of all sections, less any record called `default`
    names: list[list[str]]  # the hosts of each of the `records`
    indexes: dict[str, list[int]]  # by host, where its records are in `records`
    repeated: dict[str, list[int]]  # the same, for the hosts that are in more than one section
    defaults: list[Node]  # the `defaults` blocks, and the records called `default`
    default_fields: Fields  # the fields of all of those

    def all_fields(self) -> list[Fields]:
        """The defaults' fields, then each record's."""
        return [self.default_fields, *(record.fields for record in self.records)]

    def ways(self) -> set[Path]:
        """The path of each section, and of everything that encloses one."""
        paths: set[Path] = set()
        for section in self.sections:
            paths.update(section.path[:end] for end in range(len(section.path) + 1))
        return paths


def read_roster(document: Document, paths: list[Path], ignored: Container[str]) -> Roster:
    """The hosts in the collections at `paths`. Stops with every fault that it finds."""
    sections = [read_section(document, path, "hosts", ignored) for path in paths]
    defaults = defaults_around(document, paths, ignored)
    records: list[Record] = []
    faults: list[Finding] = []
    for section in sections:
        faults += section.faults
        for record in section.records:
            if _is_defaults(record):
                defaults.append(resolve(record.node))
            else:
                records.append(record)
    if not records and not faults:
        remedy = "List them under `hosts:`, or name the right file with `--hosts PATH`."
        raise document.stop("layout", 0, "this file has no hosts", remedy)
    if range_faults := _range_faults(document, records):
        raise Stop(*faults, *range_faults)
    names = [_hosts_of(record.name) for record in records]
    indexes = _records_by_host(names)
    repeated = {host: own for host, own in indexes.items() if len(own) > 1}
    faults += _duplicates(document, records, repeated)
    if faults:
        raise Stop(*faults)
    default_fields = _joined_fields(document, defaults)
    return Roster(document, sections, records, names, indexes, repeated, defaults, default_fields)


def _is_defaults(record: Record) -> bool:
    """Whether a record holds defaults. Among hosts at the top, so does `host_defaults`."""
    name = plain(record.name)
    return name in DEFAULTS and (not record.path or name in ("default", "defaults"))


def _range_faults(document: Document, records: list[Record]) -> list[Finding]:
    """Check each range, and count all hosts, before a range of a billion could be expanded."""
    with_ranges = [record for record in records if ranges.has_brackets(record.name)]
    count = len(records) - len(with_ranges)
    if count > ranges.MAX_HOSTS:
        last = records[-1]
        return list(ranges.too_many_hosts(document, last.name, last.name_node.start).findings)
    faults: list[Finding] = []
    for record in with_ranges:
        try:
            for name in ranges.split_names(record.name):
                count = ranges.count_hosts(document, name, record.name_node.start, count)
        except Stop as stop:
            faults += stop.findings
    return faults


def _hosts_of(name: str) -> list[str]:
    if "[" not in name:
        return [name]
    return list(ranges.expand_all(ranges.split_names(name)))


def _records_by_host(names: list[list[str]]) -> dict[str, list[int]]:
    indexes: dict[str, list[int]] = {}
    for index, hosts in enumerate(names):
        for host in hosts:
            indexes.setdefault(host, []).append(index)
    return indexes


def _duplicates(
    document: Document, records: list[Record], repeated: dict[str, list[int]]
) -> list[Finding]:
    """A fault for each record that repeats a host of its own section."""
    remedy = "Join the two, or rename one."
    faults: dict[int, Finding] = {}
    for host, indexes in repeated.items():
        by_section = grouped((records[index].path, index) for index in indexes)
        for first, *others in by_section.values():
            for other in set(others).difference(faults):
                starts = records[first].name_node.start, records[other].name_node.start
                faults[other] = document.duplicate_finding(
                    f"the host {shown(host)}", *starts, remedy
                )
    return list(faults.values())


def _joined_fields(document: Document, blocks: list[Node]) -> Fields:
    fields: Fields = {}
    for block in blocks:
        if type(block) is Mapping:
            fields |= mappings.fields(document, block)
    return fields
