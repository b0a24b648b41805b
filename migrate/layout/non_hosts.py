"""Checking that every record read as a host is one, and that no host was missed.

    node01: {model: epyc}
    node02: {model: epyc}
    ssh: {port: 22}               # read as a host, but is unlike the others
    more_nodes: [node03]          # not read as hosts, but seems to list one

Neither matters to a map that names its hosts. But `default`, `all` and `others` would give a value
to `ssh` and none to node03, so a run that folds one of them stops with these findings.
"""

import re
from collections import Counter
from collections.abc import Iterator

from migrate import vocabulary
from migrate.cluster import ranges
from migrate.cluster.groups import names_in, outside_hosts
from migrate.cluster.model import Evidence, Located
from migrate.cluster.ranges import stem
from migrate.cluster.records import Record, records_in
from migrate.cluster.roster import Roster
from migrate.findings import Finding
from migrate.layout.clues import Clues
from migrate.layout.host_search import USE_HOSTS_AT
from migrate.vocabulary import is_host_list, plain, says_resource
from migrate.wording import names_listed, option, shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Mapping, Node, Sequence, resolve
from migrate.yamltext.paths import Path, last_key


def unsure_of_hosts(roster: Roster, located: Located, clues: Clues) -> list[Finding]:
    """A finding for each reason to doubt that the roster has exactly the cluster's hosts."""
    if located.evidence is not Evidence.OPTION:
        return [
            *_records_unlike_hosts(roster, clues),
            *_collections_out_of_service(roster),
            *_hosts_not_read(roster, located, clues),
        ]
    # --hosts-at settles the matter, except at the top level, where settings may be mixed in.
    if all(section.path for section in roster.sections):
        return []
    return list(_records_unlike_hosts(roster, clues))


def _finding(roster: Roster, node: Node, problem: str, key_to_ignore: str | None) -> Finding:
    message = f"cannot tell which hosts `default`, `all` or `others` means, because {problem}"
    remedy = f"{USE_HOSTS_AT}, or list the hosts by name in the resourcemap."
    if key_to_ignore:
        would_hide_every_host = all(key_to_ignore in section.path for section in roster.sections)
        if not would_hide_every_host:
            ignoring = option("--ignore-key", key_to_ignore)
            remedy = f"If nothing there should get the value, add `{ignoring}`. {remedy}"
    return roster.document.finding("layout", node.start, message, remedy)


def _records_unlike_hosts(roster: Roster, clues: Clues) -> Iterator[Finding]:
    check = _RecordCheck(roster, clues)
    for record in roster.records:
        reason = check.why_not_a_host(record)
        if reason:
            # --ignore-key can leave out an entry of a mapping, but not an item of a list.
            key_to_ignore = None if _is_list_item(record) else record.name
            problem = f"{shown(record.name)} may not be a host: {reason}"
            yield _finding(roster, record.name_node, problem, key_to_ignore)


class _RecordCheck:
    """Looks for signs that a record is a group, a device or a block of settings."""

    def __init__(self, roster: Roster, clues: Clues) -> None:
        self.clues = clues
        self.keyed_records = _KeyedRecords(roster, clues)
        # These are gathered once. Most files have none, and then no record is searched for them.
        keys: set[str] = set().union(*roster.all_fields())
        self.member_keys = sorted(filter(_may_list_members, keys))
        self.type_keys = sorted(keys & {"kind", "type"})

    def why_not_a_host(self, record: Record) -> str | None:
        fields = record.fields
        for key in self.member_keys:
            if key in fields and _lists_hosts(key, fields[key]):
                return "it lists other hosts, as a rack or a group does"
        for key in self.type_keys:
            if key in fields and _says_out_of_service(fields[key].value):
                return f"its {key} is {shown(fields[key].value)}"

        is_list_item = _is_list_item(record)
        if is_list_item and not record.node.anchor:
            return None
        # What is left is an entry of a mapping, or a list item that others may merge.
        if re.fullmatch(vocabulary.SETTINGS_NAME, plain(record.name)):
            if self.clues.is_in_a_map(record.name):
                return None
            return "that name is usual for a block of settings"
        if is_list_item or self.keyed_records.is_host(record):
            return None
        return "it has little in common with the other hosts"


def _is_list_item(record: Record) -> bool:
    """Whether the record is `- name: node01` or `- node01`, and not `node01: {...}`."""
    return bool(record.name_field) or record.node is record.name_node


def _may_list_members(key: str) -> bool:
    return key in vocabulary.MEMBER_LISTS or is_host_list(key)


def _lists_hosts(key: str, node: Node) -> bool:
    """Whether a record's field lists member hosts. The vaguer its key, the more it must hold."""
    if key in vocabulary.MEMBER_LISTS:
        names = names_in(node)
    elif key in vocabulary.HOST_LISTS and type(resolve(node)) is Sequence:
        names = names_in(node)  # `machines: [node01]`, but not `host: node01`
    else:
        names = list(records_in(node))  # `gpu_nodes: [{name: n1}]`, but not `peer_hosts: [n1]`
    return not all(name.isdigit() for name in names)  # NUMA's `nodes: [0, 1]` are no hosts.


def _says_out_of_service(word: str) -> bool:
    """Whether the word is like `retired`, `spare`, `switch` or `template`."""
    return bool(re.search(vocabulary.NOT_IN_SERVICE, plain(word)))


class _KeyedRecords:
    """The records written as `node01: {...}`.

    A block of settings has that same shape, so each record is compared with the others.
    """

    def __init__(self, roster: Roster, clues: Clues) -> None:
        self.clues = clues
        records = [record for record in roster.records if not _is_list_item(record)]
        # How many records have each field.
        self.field_counts = Counter(key for record in records for key in record.fields)
        # The fields that more than half of the records have, and at least two.
        self.usual_fields = set()
        for key, count in self.field_counts.items():
            if count > 1 and 2 * count > len(records):
                self.usual_fields.add(key)
        # How many top-level names differ only in their numbers, as node01 and node02 do.
        self.stem_counts = Counter(stem(record.name) for record in records if not record.path)

    def is_host(self, record: Record) -> bool:
        if record.path:
            fits_in = not self._could_be_rack(record)
        else:
            fits_in = self._is_like_other_top_level_records(record)
        if fits_in:
            return True
        return self.clues.is_in_a_map(record.name) or self.clues.looks_like_host(record.node)

    def _could_be_rack(self, record: Record) -> bool:
        """Whether the record's fields could be hosts, as in `rack1: {node01: {}, node02: {}}`."""
        for key, value in record.fields.items():
            if type(resolve(value)) is not Mapping:
                return False
            if says_resource(key) or self.field_counts[key] > 1:
                return False
        return bool(record.fields)

    def _is_like_other_top_level_records(self, record: Record) -> bool:
        if not self.field_counts:
            return True  # The file has nothing but names.
        if self.usual_fields and self.usual_fields <= record.fields.keys():
            return True
        return self.stem_counts[stem(record.name)] > 1


def _collections_out_of_service(roster: Roster) -> Iterator[Finding]:
    """A finding for each collection under a key such as `retired_nodes`, if there are others."""
    if len(roster.sections) == 1:
        return
    for section in roster.sections:
        if not section.records:
            continue
        for key in section.path:
            if isinstance(key, str) and _says_out_of_service(key):
                problem = f"the hosts under {shown(key)} may not run jobs"
                yield _finding(roster, section.records[0].name_node, problem, key)


def _hosts_not_read(roster: Roster, located: Located, clues: Clues) -> Iterator[Finding]:
    """A finding for each other place in the file that seems to name more hosts."""
    known_names = {record.name for record in roster.records}.union(*roster.names)
    collections = {section.node for section in roster.sections}
    paths_to_hosts = roster.ways()
    top_level_stems = {stem(record.name) for record in roster.records if not record.path}

    for path, node in outside_hosts(roster, clues.ignored):
        if path in paths_to_hosts or resolve(node) in collections:
            continue
        names = _possible_hosts(roster, located, top_level_stems, path, node)
        unknown = [name for name in names if _is_unknown_host(name, known_names)]
        if not unknown:
            continue
        problem = f"this place may have more hosts: {names_listed(unknown, 3)}"
        key_to_ignore = path[0] if _is_top_level_hosts_key(located) else path[-1]
        yield _finding(roster, node, problem, str(key_to_ignore))


def _possible_hosts(
    roster: Roster, located: Located, top_level_stems: set[str], path: Path, node: Node
) -> list[str]:
    """The names that would be hosts, if this node outside the roster were about hosts."""
    key = last_key(path)
    # A key such as `gpu_hosts`. A singular `host:` is usually the address of some service.
    if is_host_list(key) and key not in ("host", "node"):
        if _is_top_level_hosts_key(located):
            return list(records_in(node))  # Beside a real `hosts:`, bare names define no host.
        return names_in(node)
    # The hosts were found by their content, and this collection is like theirs.
    if located.evidence is not Evidence.NAME and _is_like_first_collection(roster, path, node):
        return names_in(node)
    # `node03: big`, beside the top-level hosts node01 and node02.
    if len(path) == 1 and stem(str(path[0])) in top_level_stems:
        return [str(path[0])]
    return []


def _is_top_level_hosts_key(located: Located) -> bool:
    """Whether the hosts are all directly under the file's top-level `hosts:`."""
    if len(located.paths) != 1:
        return False
    path = located.paths[0]
    return len(path) == 1 and last_key(path) == "hosts"


def _is_like_first_collection(roster: Roster, path: Path, node: Node) -> bool:
    """Whether the node has the depth and shape of the hosts' collection, and similar entries."""
    hosts = roster.sections[0]
    if len(path) != len(hosts.path) or type(resolve(node)) is not type(hosts.node):
        return False
    host_fields: set[str] = set()
    for host in hosts.records:
        host_fields.update(host.fields.keys() - {host.name_field})
    records = records_in(node)
    if not host_fields:
        # The hosts are only names, so any list of bare names is like them.
        return type(hosts.node) is Sequence and not records
    return any(not host_fields.isdisjoint(mappings.peek(record)) for record in records.values())


def _is_unknown_host(name: str, known_names: set[str]) -> bool:
    return not name.isdigit() and not known_names.issuperset(ranges.hosts_if_range(name))
