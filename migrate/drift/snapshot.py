"""The snapshot: each host's effective values as sorted text, which only their meaning affects."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import Value, is_number, meaning, read_value
from migrate.findings import Finding, Stop
from migrate.grouping import grouped
from migrate.options import Options
from migrate.repository.files import Repository
from migrate.text.edits import Change, edits_between
from migrate.text.patch import unified_diff
from migrate.text.source import Source
from migrate.vocabulary import UNTYPED
from migrate.wording import printable, shown
from migrate.yamltext.scalars import double_quoted, may_be_typed

_HEADER = "# Each host's effective values, written by resourcemap-migrate."
_DEFAULTS = "(defaults)"
_LINE = re.compile(r'(".*?"|\S+) on (.+?) = (.*)')

# A resource, a host and a value, each as a line spells it.
_Fact = tuple[str, str, str]
# A hosts file, and what it was if only the difference is to go in.
Part = tuple[HostsFile, HostsFile | None]


def snapshot_changes(repository: Repository, path: str, parts: list[Part]) -> list[Change]:
    """The change that brings these parts into the snapshot. Other files that exist keep theirs."""
    path, exists = repository.real(path), repository.exists(path)
    old = repository.read(path) if exists else Source(path, "")
    if old.text.strip() and not old.text.startswith(_HEADER):
        remedy = "Name another file with --snapshot, or delete this one."
        raise Stop.at("usage", path, "this file is no snapshot, and would be overwritten", remedy)

    folder, had = posixpath.dirname(path), _by_title(old.text)
    has = {n: had[n] for n in had if repository.exists(posixpath.join(folder, n[1:-1]))}
    for file, was in parts:
        hosts = os.path.relpath(*map(repository.locate, (file.document.path, folder)))
        name, facts = f"[{printable(hosts)}]", _facts(file)
        if was and name in had:
            own = facts - _facts(was)
            replaced = {fact[:2] for fact in own}
            facts = own | {fact for fact in _parsed(had[name]) if fact[:2] not in replaced}
        has[name] = had[name] if was and name in had and not own else list(_lines(facts))
    was_there, is_there = ({name: set(own[name]) for name in own} for own in (had, has))
    if exists and was_there == is_there:
        return []
    text = "\n\n".join([_HEADER, *("\n".join([name, *has[name]]) for name in sorted(has))]) + "\n"
    edits = edits_between(old.text, text.replace("\n", old.newline_at(0)))
    return [Change(old, edits, created=not exists)]


def snapshot_diff(change: Change) -> str:
    return unified_diff(change).replace("\r\n", "\n").rstrip("\n")


def snapshot_drift(change: Change, options: Options) -> Finding:
    accept = f"`{options.command('update-baseline')}`"
    place = change.before.place(change.edits[0].start)
    if change.created:
        return Finding("changed-values", place, "there is no snapshot", f"Write it with {accept}.")
    remedy = f"If this is meant, accept it with {accept}.\n{snapshot_diff(change)}"
    return Finding("changed-values", place, "hosts' values differ from the snapshot", remedy)


def _by_title(text: str) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in filter(None, map(str.rstrip, text.splitlines())):
        if line.startswith("["):
            lines = parts.setdefault(line, [])
        else:
            lines.append(line)
    return parts


def _parsed(lines: list[str]) -> Iterator[_Fact]:
    for found in filter(None, map(_LINE.fullmatch, lines)):
        yield from ((found[1], host, found[3]) for host in ranges.hosts_if_range(found[2]))


def _facts(file: HostsFile) -> set[_Fact]:
    facts: set[_Fact] = set()
    read: dict[object, list[tuple[str, str]]] = {}
    for column in file.columns.values():
        rows = [(column.default, [_DEFAULTS]), *zip(column.blocks, file.roster.names, strict=True)]
        for block, names in rows:
            if block:
                if block.node not in read:
                    read[block.node] = list(_values(file, block))
                facts.update(
                    [(r, h, v) for h in map(printable, names) for r, v in read[block.node]]
                )
    return facts


def _lines(facts: set[_Fact]) -> Iterator[str]:
    """A line for each resource and run of hosts with one value, by resource and then by host."""
    hosts = grouped(((resource, value), host) for resource, host, value in facts)
    lines = []
    for (resource, value), names in hosts.items():
        for run, (first, *_) in ranges.runs(sorted(sorted(names), key=len)):
            order = resource.strip('"'), len(first) * (run != _DEFAULTS), first
            lines.append((order, f"{resource} on {run} = {value}"))
    return (line for _, line in sorted(lines))


def _values(file: HostsFile, block: ValueBlock) -> Iterator[tuple[str, str]]:
    for name, node in block.values.items():
        type = file.reader.declared.get(name, UNTYPED)
        yield _spelled(name, read_value(file.document, node), type)
    if block.unclear:
        text = read_value(file.document, block.unclear[0]).text
        yield shown("unknown values"), printable(double_quoted(text))


@lru_cache(maxsize=65536)
def _spelled(name: str, value: Value, type: str) -> tuple[str, str]:
    return printable(shown(name)), printable(_meant(value, type))


def _meant(value: Value, type: str) -> str:
    """One spelling for all that a builder reads alike. Unquoted `12.10` is not the text "12.10"."""
    meant = meaning(value, type)
    if isinstance(meant, bool):
        return str(meant).lower()
    if is_number(value, type):
        return meant
    is_typed = value.plain and not value.respelled and may_be_typed(value.text)
    return f"{value.tag} {value.text if is_typed else double_quoted(value.text)}".lstrip()
