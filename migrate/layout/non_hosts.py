"""Whether every record is evidently a host, and every host among the records.

`default`, `all` and `others` reach records that nobody named, so they need both.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse

from migrate import vocabulary
from migrate.cluster import ranges
from migrate.cluster.groups import names_in, outside_hosts
from migrate.cluster.model import Evidence, Located
from migrate.cluster.ranges import stem
from migrate.cluster.records import Record, Section, records_in
from migrate.cluster.roster import Roster
from migrate.findings import Finding
from migrate.layout.host_search import WAYS_OUT, Clues
from migrate.vocabulary import is_host_list, plain, says_resource
from migrate.wording import names_listed, option, shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, last_key


def unsure_of_hosts(roster: Roster, located: Located, clues: Clues) -> list[Finding]:
    if located.evidence is Evidence.OPTION and all(section.path for section in roster.sections):
        return []
    hosts = set(map(id, roster.records))
    by_name = [r for s in roster.sections if type(s.node) is Mapping for r in s.records]
    likeness = _Likeness([record for record in by_name if id(record) in hosts], clues)
    findings = []
    for record in filterfalse(likeness.is_host, roster.records):
        problem = f"{shown(record.name)} is not evidently a host"
        key = "" if record.name_field else record.name
        findings.append(_finding(roster, record.name_node, problem, key))
    if located.evidence is not Evidence.OPTION:
        findings += _out_of_service(roster)
        findings += _left_out(roster, located, clues)
    return findings


def _finding(roster: Roster, node: Node, problem: str, key: str | None) -> Finding:
    message = f"{problem}, so it is not known which hosts `default`, `all` or `others` reaches"
    remedy = f"{WAYS_OUT}; or name each host in the map."
    if key and not all(key in section.path for section in roster.sections):
        remedy = f"If it is none, say so with `{option('--ignore-key', key)}`. {remedy}"
    return roster.document.finding("layout", node.start, message, remedy)


class _Likeness:
    """Compares the entries of a mapping by name, where nothing but content marks a host."""

    def __init__(self, records: list[Record], clues: Clues) -> None:
        self.clues = clues
        self.count = len(records)
        self.uses = Counter(key for record in records for key in record.fields)
        self.stems = Counter(stem(record.name) for record in records if not record.path)
        self.usual = {key for key, uses in self.uses.items() if 2 * uses > max(self.count, 2)}

    def is_host(self, record: Record) -> bool:
        fields = record.fields
        members = (names_in(fields[key]) for key in vocabulary.MEMBER_LISTS.intersection(fields))
        if any(not name.isdigit() for names in members for name in names):
            return False
        kinds = (plain(fields[key].value) for key in ("kind", "type") if key in fields)
        if any(re.search(vocabulary.NOT_IN_SERVICE, kind) for kind in kinds):
            return False
        is_item = record.name_field or record.node is record.name_node
        may_be_settings = record.node.anchor or not is_item
        if may_be_settings and re.fullmatch(vocabulary.SETTINGS_NAME, plain(record.name)):
            return self.clues.is_named(record.name)
        if is_item:
            return True
        if record.path:
            could_be_rack = fields and all(type(resolve(v)) is Mapping for v in fields.values())
            if not could_be_rack or any(says_resource(k) or self.uses[k] > 1 for k in fields):
                return True
        elif (
            not self.uses
            or (self.usual and self.usual <= fields.keys())
            or self.stems[stem(record.name)] > 1
        ):
            return True
        return self.clues.is_named(record.name) or self.clues.is_like_host(record.node)


def _out_of_service(roster: Roster) -> Iterator[Finding]:
    """The collections whose key speaks against them, which not even --per-host confirms."""
    for section in roster.sections if len(roster.sections) > 1 else ():
        for key in section.path if section.records else ():
            if isinstance(key, str) and re.search(vocabulary.NOT_IN_SERVICE, plain(key)):
                problem = f"what stands under {shown(key)} is not evidently a server"
                yield _finding(roster, section.records[0].name_node, problem, key)


def _left_out(roster: Roster, located: Located, clues: Clues) -> Iterator[Finding]:
    """The places around the hosts that seem to have more of them."""
    known = {name for names in roster.names for name in names} | {r.name for r in roster.records}
    sections = {section.node for section in roster.sections}
    ways = roster.ways()
    is_alone = located.paths == [located.paths[0][:1]] and last_key(located.paths[0]) == "hosts"
    stems = {stem(record.name) for record in roster.records if not record.path}
    for path, node in outside_hosts(roster, clues.ignored):
        if path in ways or resolve(node) in sections:
            continue
        if is_host_list(last_key(path)) and last_key(path) not in ("host", "node"):
            names = list(records_in(node)) if is_alone else names_in(node)
        elif located.evidence is not Evidence.NAME and _is_sibling(roster.sections[0], path, node):
            names = names_in(node)
        else:
            names = [str(path[0])] if len(path) == 1 and stem(str(path[0])) in stems else []
        unknown = [
            name
            for name in names
            if not name.isdigit() and not known.issuperset(ranges.hosts_if_range(name))
        ]
        if unknown:
            problem = f"{names_listed(unknown, 3)} may be among the hosts, but is not read as one"
            key = next(step for step in path if isinstance(step, str)) if is_alone else path[-1]
            yield _finding(roster, node, problem, str(key))


def _is_sibling(section: Section, path: Path, node: Node) -> bool:
    """Whether this stands as the hosts do, and its entries have what theirs have."""
    if len(path) != len(section.path) or type(resolve(node)) is not type(section.node):
        return False
    theirs = {key for each in section.records for key in each.fields if key != each.name_field}
    fields = {key for record in records_in(node).values() for key in mappings.peek(record)}
    are_bare = type(section.node) is Sequence and not records_in(node)
    return not theirs.isdisjoint(fields) or (not theirs and are_bare)
