"""The snapshot: each host's effective values as sorted text, which only their meaning affects.

It has a section for each hosts file, whose path counts from the snapshot's own folder:

    [etc/hosts.yaml]
    gpus on gpu[01-08] = 4
    slots on (defaults) = 8
"""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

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
_LINE = re.compile(r'(?P<resource>".*?"|\S+) on (?P<hosts>.+?) = (?P<value>.*)')

# The lines of each section, by its title: "[etc/hosts.yaml]".
Sections = dict[str, list[str]]
# The hosts that have each resource and value. All three are spelled as in a line.
_HostsByValue = dict[tuple[str, str], set[str]]


class Snapshot(NamedTuple):
    """A snapshot file as it is. One that does not exist yet has no sections."""

    source: Source
    exists: bool
    sections: Sections

    def title_of(self, repository: Repository, hosts_path: str) -> str:
        folder = repository.locate(posixpath.dirname(self.source.path))
        return f"[{printable(os.path.relpath(repository.locate(hosts_path), folder))}]"

    def hosts_path_of(self, title: str) -> str:
        folder = posixpath.dirname(self.source.path)
        return posixpath.normpath(posixpath.join(folder, title[1:-1]))

    def changes(self, sections: Sections) -> list[Change]:
        """The change that gives the file these sections, or none if it has their lines already."""
        if self.exists and _unordered(sections) == _unordered(self.sections):
            return []
        paragraphs = [_HEADER]
        for title in sorted(sections):
            paragraphs.append("\n".join([title, *sections[title]]))
        text = "\n\n".join(paragraphs) + "\n"
        edits = edits_between(self.source.text, text.replace("\n", self.source.newline_at(0)))
        return [Change(self.source, edits, created=not self.exists)]


def read_snapshot(repository: Repository, path: str) -> Snapshot:
    if not repository.exists(path):
        return Snapshot(Source(repository.real(path), ""), False, {})
    source = repository.read(repository.real(path))
    if source.text.strip() and not source.text.startswith(_HEADER):
        message = "--snapshot names this file, but it is no snapshot and would be overwritten"
        raise Stop.at("usage", source.path, message, "Name another file with --snapshot.")

    sections: Sections = {}
    lines: list[str] = []
    for line in map(str.rstrip, source.text.splitlines()):
        if line.startswith("["):
            lines = sections.setdefault(line, [])
        elif line:
            lines.append(line)
    return Snapshot(source, True, sections)


def _unordered(sections: Sections) -> dict[str, set[str]]:
    return {title: set(lines) for title, lines in sections.items()}


def snapshot_diff(change: Change) -> str:
    return unified_diff(change).replace("\r\n", "\n").rstrip("\n")


def snapshot_drift(change: Change, options: Options) -> Finding:
    update = f"`{options.command('update-baseline')}`"
    place = change.before.place(change.edits[0].start if change.edits else 0)
    if change.created:
        remedy = (
            f"Restore it from version control, or record today's values with {update}. "
            "If it has only moved, add --snapshot and its new path to that command."
        )
        return Finding("changed-values", place, "this snapshot file does not exist", remedy)
    remedy = f"If this change is intended, accept it with {update}.\n{snapshot_diff(change)}"
    return Finding("changed-values", place, "hosts' values differ from the snapshot", remedy)


def section_lines(file: HostsFile) -> list[str]:
    """The section for a hosts file."""
    return _as_lines(_hosts_by_value(file))


def with_migrated_values(lines: list[str], before: HostsFile, after: HostsFile) -> list[str]:
    """A section with only the values added that a migration gives. Other drift stays drift."""
    had = _hosts_by_value(before)
    gained: _HostsByValue = {}
    gainers: dict[str, set[str]] = {}  # by resource
    for (resource, value), hosts in _hosts_by_value(after).items():
        new_hosts = hosts - had.get((resource, value), set())
        if new_hosts:
            gained[resource, value] = new_hosts
            gainers.setdefault(resource, set()).update(new_hosts)
    if not gained:
        return lines

    for (resource, value), hosts in _parse_lines(lines).items():
        kept = hosts - gainers.get(resource, set())
        gained.setdefault((resource, value), set()).update(kept)
    return _as_lines(gained)


def _parse_lines(lines: list[str]) -> _HostsByValue:
    found: _HostsByValue = {}
    for line in filter(None, map(_LINE.fullmatch, lines)):
        hosts = ranges.hosts_if_range(line["hosts"])
        found.setdefault((line["resource"], line["value"]), set()).update(hosts)
    return found


def _as_lines(hosts_by_value: _HostsByValue) -> list[str]:
    """A line for each resource and run of hosts with one value, by resource and then by host."""
    ordered = []
    for (resource, value), hosts in hosts_by_value.items():
        for run in ranges.sorted_runs(hosts):
            # Shorter names come first, so that node9 stands before node10.
            length = 0 if run.text == _DEFAULTS else len(run.hosts[0])
            order = (resource.strip('"'), length, run.hosts[0])
            ordered.append((order, f"{resource} on {run.text} = {value}"))
    return [line for _order, line in sorted(ordered)]


def _hosts_by_value(file: HostsFile) -> _HostsByValue:
    found: _HostsByValue = {}
    # Many hosts may share one block through an anchor or the defaults, and it is read only once.
    blocks = {}
    sharing = []
    for block, names in _blocks_with_hosts(file):
        blocks[block.node] = block
        sharing.append((block.node, names))
    for node, records in grouped(sharing).items():
        hosts = [printable(name) for names in records for name in names]
        for resource_and_value in _values(file, blocks[node]):
            found.setdefault(resource_and_value, set()).update(hosts)
    return found


def _blocks_with_hosts(file: HostsFile) -> Iterator[tuple[ValueBlock, Iterable[str]]]:
    for column in file.columns.values():
        if column.default:
            yield column.default, [_DEFAULTS]
        for block, names in zip(column.blocks, file.roster.names, strict=True):
            if block:
                yield block, names


def _values(file: HostsFile, block: ValueBlock) -> Iterator[tuple[str, str]]:
    """Each resource of a block with its value, as a line spells them."""
    for name, node in block.values.items():
        type = file.reader.declared.get(name, UNTYPED)
        yield _spelled(name, read_value(file.document, node), type)
    if block.unclear:
        text = read_value(file.document, block.unclear.node).text
        yield shown("unknown values"), printable(double_quoted(text))


@lru_cache(maxsize=65536)
def _spelled(name: str, value: Value, type: str) -> tuple[str, str]:
    return printable(shown(name)), printable(_canonical_spelling(value, type))


def _canonical_spelling(value: Value, type: str) -> str:
    """One spelling for all that a builder reads alike. Unquoted `12.10` is not the text "12.10"."""
    meant = meaning(value, type)
    if isinstance(meant, bool):
        return str(meant).lower()
    if is_number(value, type):
        return meant
    is_typed = value.plain and not value.respelled and may_be_typed(value.text)
    text = value.text if is_typed else double_quoted(value.text)
    return f"{value.tag} {text}".lstrip()
