"""The snapshot: each host's effective values as sorted text, which only their meaning affects."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from migrate.cluster import ranges
from migrate.cluster.fields import read_value
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import Value, is_number, meaning
from migrate.findings import Finding, Stop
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


def snapshot_changes(
    repository: Repository, path: str, files: list[HostsFile], unread: list[str]
) -> list[Change]:
    """The change that makes the snapshot say what these files do. `unread` ones keep their part."""
    path, exists = repository.real(path), repository.exists(path)
    old = repository.read(path) if exists else Source(path, "")
    if old.text.strip() and not old.text.startswith(_HEADER):
        remedy = "Name another file with --snapshot, or delete this one."
        raise Stop.at("usage", path, "this file is no snapshot, and would be overwritten", remedy)

    def title(hosts: str) -> str:
        return f"[{printable(posixpath.relpath('/' + hosts, '/' + posixpath.dirname(path)))}]"

    kept = set(map(title, unread))
    old_parts = re.split(r"(?m)^(?=\[)", old.text.replace("\r\n", "\n"))[1:]
    parts = {
        name: part.rstrip("\n") for part in old_parts if (name := part.partition("\n")[0]) in kept
    }
    for file in files:
        name = title(file.document.source.path)
        parts[name] = "\n".join([name, *_lines(file)])
    text = "\n\n".join([_HEADER, *(parts[name] for name in sorted(parts))]) + "\n"
    edits = edits_between(old.text, text.replace("\n", old.newline_at(0)))
    return [Change(old, edits, created=not exists)] if edits else []


def snapshot_drift(change: Change, options: Options) -> Finding:
    accept = f"`{options.command('update-baseline')}`"
    place = change.before.place(change.edits[0].start)
    if change.created:
        return Finding(
            "changed-values", place, "there is no snapshot yet", f"Write it with {accept}."
        )
    diff = unified_diff(change).replace("\r\n", "\n").rstrip("\n")
    remedy = f"If this is meant, accept it with {accept}.\n{diff}"
    return Finding("changed-values", place, "hosts' values differ from the snapshot", remedy)


def _lines(file: HostsFile) -> Iterator[str]:
    """A line for each resource and run of hosts with one value, by resource and then by host."""
    hosts: dict[tuple[str, str], set[str]] = {}
    read: dict[object, list[tuple[str, str]]] = {}
    for column in file.columns.values():
        rows = [(column.default, [_DEFAULTS]), *zip(column.blocks, file.roster.names, strict=True)]
        for block, names in rows:
            if block and block.node not in read:
                read[block.node] = list(_values(file, block))
            for value in read[block.node] if block else ():
                hosts.setdefault(value, set()).update(names)
    runs = [
        (resource, len(members[0]) * (run != _DEFAULTS), members[0], run, value)
        for (resource, value), names in hosts.items()
        for run, members in ranges.runs(sorted(sorted(names), key=len))
    ]
    for resource, _, _, run, text in sorted(runs):
        yield printable(f"{shown(resource)} on {run} = {text}")


def _values(file: HostsFile, block: ValueBlock) -> Iterator[tuple[str, str]]:
    for name, node in block.values.items():
        yield name, _meant(read_value(file.document, node), file.reader.declared.get(name, UNTYPED))
    if block.unclear:
        yield "unknown values", double_quoted(read_value(file.document, block.unclear[0]).text)


@lru_cache(maxsize=65536)
def _meant(value: Value, type: str) -> str:
    """One spelling for all that a builder reads alike. Unquoted `12.10` is not the text "12.10"."""
    meant = meaning(value, type)
    if isinstance(meant, bool):
        return str(meant).lower()
    if is_number(value, type):
        return meant
    is_typed = value.plain and not value.respelled and may_be_typed(value.text)
    return f"{value.tag} {value.text if is_typed else double_quoted(value.text)}".lstrip()
