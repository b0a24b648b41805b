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

A host's own marks come first, then its profile's, its groups', its section's and the defaults'.
The one exception is that a section's client mark beats the groups'.
"""

import re
from collections.abc import Iterable
from functools import cache

from migrate import vocabulary
from migrate.cluster.groups import groups_named, name_of_item, names_in, read_groups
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
    profiles = _read_profiles(roster)
    marks_by_record = [_own_marks(record.fields, profiles) for record in roster.records]
    vague = _inherited_by_all(roster, profiles) | _server_without_client(marks_by_record)
    marked: set[str] = set()
    unclear: set[str] = set()
    for number, written in enumerate(marks_by_record):
        if not written:
            continue
        hosts = roster.names[number]
        marked.update(hosts)
        marks = {mark: is_server for mark, is_server in written.items() if mark not in vague}
        if not marks:
            continue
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


def _own_marks(host_fields: Fields, profiles: Fields) -> Marks:
    marks = _marks_in(host_fields)
    if profiles and not marks:
        for profile in _profiles_named(host_fields, profiles):
            marks |= _marks_in(mappings.peek(profile))
    return marks


def _inherited_by_all(roster: Roster, profiles: Fields) -> set[str]:
    """The server marks that every record has from one anchor or profile, as a login host would."""
    if len(roster.records) < 2:
        return set()
    first, *others = roster.records
    shared = _mark_fields(first.fields, profiles)
    for record in others:
        if not shared:
            break
        fields = _mark_fields(record.fields, profiles)
        shared = {key: node for key, node in shared.items() if fields.get(key) is node}
    return {mark for mark, is_server in _marks_in(shared).items() if is_server}


def _mark_fields(host_fields: Fields, profiles: Fields) -> Fields:
    """The fields of a host and of its profiles that may hold a mark."""
    fields: Fields = {}
    for profile in _profiles_named(host_fields, profiles):
        fields |= _with_nested_marks(mappings.peek(profile))
    fields |= _with_nested_marks(host_fields)
    return {key: node for key, node in fields.items() if mark_kind(key)}


def _server_without_client(marks_by_record: list[Marks]) -> set[str]:
    """Marks such as `type: server`, where no host is a client by that same field.

    The word then says what sort of machine this is, and a file server has it too.
    """
    marks: Marks = {}
    for each in marks_by_record:
        marks |= each
    keys_of_clients = {_key_of(mark) for mark, is_server in marks.items() if is_server is False}
    vague = set()
    for mark in marks:
        if mark.lower().endswith(": server") and _key_of(mark) not in keys_of_clients:
            vague.add(mark)
    return vague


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


def _read_profiles(roster: Roster) -> Fields:
    """What stands under `profiles` or `templates`, by plain name."""
    profiles: Fields = {}
    for key, block in mappings.peek(roster.document.root).items():
        if key in vocabulary.TEMPLATE_BLOCKS:
            profiles |= mappings.peek(block)
    return profiles


def _profiles_named(host_fields: Fields, profiles: Fields) -> list[Node]:
    """The profiles that a host names, as it does with `profile: desk`."""
    names = [plain(node.value) for node in host_fields.values()]
    return [profiles[name] for name in names if name in profiles]


def _say_client(marks: Marks) -> bool:
    """Whether there are marks, and all of them say that the host is a client."""
    return set(marks.values()) == {False}


def _are_roles(marks: Marks) -> bool:
    return all(mark_kind(_key_of(mark)) == "role" for mark in marks)


def _key_of(mark: str) -> str:
    return mark.partition(":")[0]


@cache
def mark_kind(key: str) -> str | None:
    """Whether a key is a flag for a "server", a flag for a "client", a "role", or no mark."""
    found = re.fullmatch(vocabulary.MARK_KEYS, key)
    return found.lastgroup if found else None


def _with_nested_marks(fields: Fields) -> Fields:
    """The fields, and those one level down under a key such as `lsf`."""
    for key in vocabulary.AROUND_MARKS.intersection(fields):
        fields = mappings.peek(fields[key]) | fields
    return fields


def _marks_in(fields: Fields) -> Marks:
    fields = _with_nested_marks(fields)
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
        return {text: True} if _names_a_server_role(node) else {}
    if not roles & vocabulary.CLIENT_ROLES:
        return {}
    # With another role beside it, as in `[master, submit]`, the host may run jobs as well.
    return {text: False if roles <= vocabulary.CLIENT_ROLES else None}


def _names_a_server_role(node: Node) -> bool:
    """Whether a whole role is a server's, as `compute node` is and `NFS server` is not."""
    for item in resolve(node).children or [node]:
        for role in name_of_item(item).value.strip("()").split(","):
            words = set(map(plain, role.split()))
            others = words - vocabulary.SERVER_ROLES
            if others != words and others <= vocabulary.BESIDE_SERVER_ROLE:
                return True
    return False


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
