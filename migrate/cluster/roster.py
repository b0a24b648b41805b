"""Who the hosts are: their records, their names with ranges expanded, and their defaults."""

from collections.abc import Container
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.records import Record, Section, defaults_around, read_section
from migrate.findings import Finding, Stop, attempt, attempt_each
from migrate.grouping import grouped
from migrate.vocabulary import DEFAULTS, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Document, Mapping, Node, resolve
from migrate.yamltext.paths import Path


class Roster(NamedTuple):
    """The hosts of a file. `names` has each record's hosts.

    `indexes` has each host's records, of which a `repeated` one has several.
    `default_fields` joins the fields of the `defaults`, which are blocks or records.
    """

    document: Document
    sections: list[Section]
    records: list[Record]
    names: list[list[str]]
    indexes: dict[str, list[int]]
    repeated: dict[str, list[int]]
    defaults: list[Node]
    default_fields: Fields

    def all_fields(self) -> list[Fields]:
        """The defaults' fields, then each record's."""
        return [self.default_fields, *(record.fields for record in self.records)]

    def ways(self) -> set[Path]:
        """The paths from the top to the collections of hosts, and every part of the way."""
        return {each.path[:end] for each in self.sections for end in range(len(each.path) + 1)}


def read_roster(document: Document, paths: list[Path], ignored: Container[str]) -> Roster:
    sections = [read_section(document, path, "hosts", ignored) for path in paths]
    faults = [fault for section in sections for fault in section.faults]
    records = [record for section in sections for record in section.records]
    defaults = defaults_around(document, paths, ignored)
    defaults += [resolve(record.node) for record in records if _is_defaults(record)]
    records = [record for record in records if not _is_defaults(record)] if defaults else records
    if not records and not faults:
        remedy = "List them under `hosts:`, or name the right file with --hosts."
        raise document.stop("layout", 0, "this file has no hosts", remedy)
    names, range_faults = attempt(_names, document, records)
    indexes = grouped((name, index) for index, own in enumerate(names or ()) for name in own)
    repeated = {name: own for name, own in indexes.items() if len(own) > 1}
    if faults := [*faults, *range_faults, *_duplicates(document, records, repeated)]:
        raise Stop(*faults)
    fields: Fields = {}
    for block in defaults:
        fields |= mappings.fields(document, block) if type(block) is Mapping else {}
    return Roster(document, sections, records, names or [], indexes, repeated, defaults, fields)


def _is_defaults(record: Record) -> bool:
    return plain(record.name) in (("default", "defaults") if record.path else DEFAULTS)


def _names(document: Document, records: list[Record]) -> list[list[str]]:
    """Each record's hosts. All are counted before any range is expanded."""
    expanded = [[record.name] for record in records]
    with_ranges = [i for i, each in enumerate(records) if ranges.has_brackets(each.name)]
    count = len(records) - len(with_ranges)
    if count > ranges.MAX_HOSTS:
        ranges.count_hosts(document, records[-1].name, records[-1].name_node.start, count)

    def add_up(index: int) -> None:
        nonlocal count
        for name in ranges.split_names(records[index].name):
            count = ranges.count_hosts(document, name, records[index].name_node.start, count)

    if faults := attempt_each(add_up, with_ranges)[1]:
        raise Stop(*faults)
    for index in with_ranges:
        names = ranges.split_names(records[index].name)
        expanded[index] = [host for name in names for host in ranges.expand(name)]
    return expanded


def _duplicates(
    document: Document, records: list[Record], repeated: dict[str, list[int]]
) -> list[Finding]:
    """A fault for each record that has a host which its own collection has already."""
    faults: dict[int, Finding] = {}
    for name, indexes in repeated.items():
        for first, *others in grouped((records[index].path, index) for index in indexes).values():
            for other in set(others).difference(faults):
                starts = records[first].name_node.start, records[other].name_node.start
                remedy = "Join the two, or rename one."
                faults[other] = document.twice(f"the host {shown(name)}", *starts, remedy)
    return list(faults.values())
