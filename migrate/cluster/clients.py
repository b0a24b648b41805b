"""Reading the marks that make a host a server, which runs jobs, or a client, which runs none.

    hosts:
      - {name: node01, role: compute}       # a server
      - {name: desk01, server: false}       # a client
      - {name: desk02, profile: desk}       # a client, by its profile
      - {name: desk03}                      # a client, by its group
      - {name: node02}                      # unmarked: see plan/servers.py
    profiles:
      desk: {submit_only: true}
    hostgroups:
      office: {members: [desk03], server: false}

A host's own marks come first, then its profile's, then its groups', then those of the defaults.
"""

import re
from collections.abc import Iterable
from functools import cache

from migrate import vocabulary
from migrate.cluster.groups import groups_named, names_in, read_groups
from migrate.cluster.host_index import Host, HostIndex
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.roster import Roster
from migrate.cluster.values import parse_boolean
from migrate.vocabulary import plain
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import NULL_WORDS, Mapping, Node, resolve
from migrate.yamltext.paths import Path, follow

# Each mark, such as `server: false`, with what it says: True for a server, False for a client,
# and None if it is unclear, as `server: maybe` is.
Marks = dict[str, bool | None]


def index_hosts(file: HostsFile, client_options: Iterable[str]) -> HostIndex:
    """The file's hosts and groups, with the clients and the marked servers picked out."""
    index = HostIndex(_hosts_by_name(file.roster), read_groups(file.roster, file.layout.ignored))
    with_own_marks = _apply_own_marks(file, index)
    _apply_inherited_marks(file.roster, index, with_own_marks)
    for host in index.hosts_in(" ".join(client_options)):
        index.set_client(host, "--client")
    index.marked_servers -= index.clients.keys()
    return index


def _hosts_by_name(roster: Roster) -> dict[str, Host]:
    hosts: dict[str, Host] = {}
    for record, names in zip(roster.records, roster.names, strict=True):
        groups = groups_named(roster.default_fields | record.fields)
        for name in names:
            earlier_groups = hosts[name].groups if name in hosts else ()
            hosts[name] = Host(earlier_groups + groups, record.name_node.start)
    return hosts


def _apply_own_marks(file: HostsFile, index: HostIndex) -> set[str]:
    """Apply the marks in each host's record or profile, and return the hosts that have any."""
    roster = file.roster
    profiles = read_profiles(roster)
    marked: set[str] = set()
    unclear: set[str] = set()
    for number, record in enumerate(roster.records):
        marks = _marks_in(record.fields)
        if profiles and not marks:
            for profile in profiles_named(record.fields, profiles):
                marks |= _marks_in(mappings.peek(profile))
        if not marks:
            continue
        hosts = roster.names[number]
        marked.update(hosts)
        if all(marks.values()):
            index.marked_servers.update(hosts)
        elif _say_client(marks) and not (_are_roles(marks) and file.has_own_values(number)):
            for host in hosts:
                index.set_client(host, " and ".join(marks))
        else:
            # The marks disagree, or a host with `role: submit` has values, and so may run jobs too.
            unclear.update(hosts)
    index.marked_servers -= unclear
    return marked


def _apply_inherited_marks(roster: Roster, index: HostIndex, with_own_marks: set[str]) -> None:
    """Apply the marks of sections, groups and the defaults to the hosts that have none."""
    by_section = {each.path: _enclosing_marks(roster, each.path) for each in roster.sections}
    by_default = _marks_in(roster.default_fields)
    by_host: dict[str, Marks] = {}
    for group, marks in _group_marks(index).items():
        members = index.members(group).hosts
        if len(members) == len(index.by_name):
            by_default |= marks
            continue
        for host in members:
            by_host.setdefault(host, {}).update(marks)
    if not (by_host or by_default or any(by_section.values())):
        return
    for record, hosts in zip(roster.records, roster.names, strict=True):
        for host in set(hosts) - with_own_marks:
            _inherit(index, host, by_section[record.path], by_host.get(host, {}), by_default)


def _inherit(
    index: HostIndex, host: str, of_section: Marks, of_groups: Marks, by_default: Marks
) -> None:
    marks = of_section or by_default
    if of_groups and not _say_client(of_section):
        marks = of_groups
    if _say_client(marks):
        index.set_client(host, " and ".join(marks))
    elif of_groups and all(marks.values()):
        # Only a group counts here. A `server: true` that every host inherits singles out none.
        index.marked_servers.add(host)


def _group_marks(index: HostIndex) -> dict[str, Marks]:
    by_group: dict[str, Marks] = {}
    for group, definitions in index.defined.fields.items():
        for fields in definitions:
            if marks := _marks_in(fields):
                by_group.setdefault(group, {}).update(marks)
    return by_group


def _enclosing_marks(roster: Roster, path: Path) -> Marks:
    """The marks of the innermost record around a collection of hosts that has any."""
    for depth in reversed(range(1, len(path))):
        enclosing = follow(roster.document.root, path[:depth])
        if marks := _marks_in(mappings.peek(enclosing)):
            return marks
    return {}


def read_profiles(roster: Roster) -> Fields:
    """What stands under `profiles` or `templates`, by plain name."""
    profiles: Fields = {}
    for key, block in mappings.peek(roster.document.root).items():
        if key in vocabulary.TEMPLATE_BLOCKS:
            profiles |= mappings.peek(block)
    return profiles


def profiles_named(host_fields: Fields, profiles: Fields) -> list[Node]:
    """The profiles that a host names, as it does with `profile: desk`."""
    names = [plain(node.value) for node in host_fields.values()]
    return [profiles[name] for name in names if name in profiles]


def _say_client(marks: Marks) -> bool:
    """Whether there are marks, and all of them say that the host is a client."""
    return set(marks.values()) == {False}


def _are_roles(marks: Marks) -> bool:
    keys = [mark.partition(":")[0] for mark in marks]
    return all(mark_kind(key) == "role" for key in keys)


@cache
def mark_kind(key: str) -> str | None:
    """Whether a key is a flag for a "server", a flag for a "client", a "role", or no mark."""
    found = re.fullmatch(vocabulary.MARK_KEYS, key)
    return found.lastgroup if found else None


def _marks_in(fields: Fields) -> Marks:
    for key in vocabulary.AROUND_MARKS.intersection(fields):
        fields = mappings.peek(fields[key]) | fields
    marks: Marks = {}
    for key in filter(mark_kind, fields):
        if mark_kind(key) == "role":
            marks |= _role_mark(key, fields[key])
        else:
            marks |= _flag_mark(key, fields[key].value)
    return marks


def _role_mark(key: str, node: Node) -> Marks:
    """The mark in a field such as `role: client`. A role such as `master` is none."""
    if type(resolve(node)) is Mapping:
        return {}
    written = names_in(node)
    roles = set(map(plain, written))
    text = f"{key}: {', '.join(written)}"
    if roles & vocabulary.SERVER_ROLES:
        return {text: True}
    if not roles & vocabulary.CLIENT_ROLES:
        return {}
    # With another role beside it, as in `[master, submit]`, the host may run jobs as well.
    return {text: False if roles <= vocabulary.CLIENT_ROLES else None}


@cache
def _flag_mark(key: str, value: str) -> Marks:
    """The mark in a field such as `server: false` or `submit_only: true`."""
    if value in NULL_WORDS:
        return {}
    text = f"{key}: {value}"
    is_set = parse_boolean(value)
    if is_set is None or mark_kind(key) == "server":
        return {text: is_set}
    # `submit_only: false` does not make a server: the host may be retired, or a master.
    return {text: False} if is_set else {}
