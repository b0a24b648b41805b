"""Telling servers from clients, which submit jobs and run none."""

import re
from functools import cache, cached_property

from migrate.cluster import ranges
from migrate.cluster.fields import read_flag
from migrate.cluster.groups import group_label, names_in, outside_hosts
from migrate.cluster.records import Record
from migrate.cluster.roster import Roster
from migrate.findings import attempt
from migrate.vocabulary import TEMPLATE_BLOCKS, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Mapping, Node, resolve
from migrate.yamltext.paths import Path, follow

# A prefix must be the scheduler's: `nfs_server: false` makes no client.
_OURS = "(?:is|xce|lsf|batch|host|node)?"
_KEYS = re.compile(
    rf"(?P<server>{_OURS}(?:server|exec|execute|exechost|executionhost|schedulable)"
    r"|(?:accepts?|runs?|canrun|allow)jobs)"
    rf"|(?P<client>{_OURS}(?:client|clientonly|submitonly|loginonly))"
    rf"|(?P<role>{_OURS}(?:roles?|mode|kind|class|type))"
)
_CLIENT_WORDS = frozenset(
    {"client", "floatclient", "submit", "submitonly", "submithost", "submission"}
)
_SERVER_WORDS = frozenset({"server", "exec", "execute", "execution", "compute", "worker"})
_CLIENT_GROUP = re.compile(rf"{_OURS}(?:clients?|submitonly)(?:hosts|nodes)?")
# Keys around the fields of a host or a group.
_INNER = frozenset({"xce", "lsf", "scheduler", "scheduling", "spec", "vars", "defaults"})


@cache
def _meaning(key: str) -> str | None:
    found = _KEYS.fullmatch(key)
    return found.lastgroup if found else None


class Servers:
    """Asks a host's own fields, then its profile by name, its groups and the defaults."""

    def __init__(self, roster: Roster, groups: dict[str, list[str]]) -> None:
        self._roster = roster
        top = mappings.peek(roster.document.root)
        blocks = (mappings.peek(top[key]) for key in TEMPLATE_BLOCKS & top.keys())
        self._profiles = {name: node for block in blocks for name, node in block.items()}
        self._around = cache(self._said_around)
        self._client_groups = {name for name in groups if _CLIENT_GROUP.fullmatch(plain(name))}
        for path, node in outside_hosts(roster, ()) if groups else ():
            if (name := group_label(path, node)) in groups and attempt(
                self._said, mappings.peek(node)
            )[0] is False:
                self._client_groups.add(name)
        self._members: set[str] = set()
        waiting = list(self._client_groups)
        for group in waiting:
            for member in groups[group]:
                self._members.update(ranges.hosts_if_range(member))
                if member.lower() in groups and member.lower() not in self._client_groups:
                    self._client_groups.add(member.lower())
                    waiting.append(member.lower())

    def said_of(self, record: Record) -> bool | None:
        """Whether the record or its profile makes a server, or None if neither says."""
        said = self._said(record.fields)
        for node in record.fields.values() if said is None and self._profiles else ():
            if said is None and (profile := self._profiles.get(plain(node.value))):
                said = self._said(mappings.peek(profile))
        return said

    def by_groups(self, record: Record, host: str, named: tuple[str, ...]) -> bool:
        """Whether a host is a server, by the groups that it is in or has `named`, or by default."""
        said = self._around(record.path)
        if said is not None:
            return said
        in_group = any(g in self._client_groups or _CLIENT_GROUP.fullmatch(plain(g)) for g in named)
        return not (in_group or host in self._members) and self._by_default

    @cached_property
    def _by_default(self) -> bool:
        return self._said(self._roster.default_fields) is not False

    def _said_around(self, path: Path) -> bool | None:
        for depth in reversed(range(1, len(path))):
            fields = mappings.peek(follow(self._roster.document.root, path[:depth]) or Node())
            if (said := self._said(fields)) is not None:
                return said
        return None

    def _said(self, fields: dict[str, Node]) -> bool | None:
        """Whether these fields make a server, or None if they do not say. Any denial counts."""
        said = None
        for key in _INNER.intersection(fields):
            fields = mappings.peek(fields[key]) | fields
        for key, node in fields.items():
            meaning = _meaning(key)
            if meaning is None or type(resolve(node)) is Mapping:
                continue
            if meaning == "role":
                is_server = self._by_roles(key, node)
            else:
                is_for_servers = meaning == "server"
                flag = read_flag(self._roster.document, node, key, default=is_for_servers)
                is_server = flag == is_for_servers
            if is_server is False:
                return False
            said = said or is_server
        return said

    def _by_roles(self, key: str, node: Node) -> bool | None:
        words = set(map(plain, names_in(node)))
        if words & _SERVER_WORDS or not words & _CLIENT_WORDS:
            return bool(words & _SERVER_WORDS) or None
        if words - _CLIENT_WORDS:
            message = f"{shown(key)} does not show whether this host runs jobs"
            remedy = "Name each host in the map, or leave it alone with --skip."
            raise self._roster.document.source.stop("layout", node.start, message, remedy)
        return False
