"""The baseline with its file, and turning new lines into an edit of its file.

A run in a subfolder of a checkout uses the baseline at the checkout's top. In the folder `east`,
the written path `east/resources.yaml` is read as `resources.yaml`, and `west/resources.yaml` as
`../west/resources.yaml`. They are turned back when the file is written.
"""

import posixpath
from collections.abc import Callable, Iterable
from typing import NamedTuple

from migrate.drift.baseline import Accepted, Baseline, LineKind, write_baseline
from migrate.findings import Finding, Place
from migrate.options import DECLARED
from migrate.text.edits import Change, edits_between
from migrate.text.source import Source


class Repair(NamedTuple):
    """Something wrong with the baseline's file that --update-baseline mends by itself."""

    finding: Finding  # what every other mode stops with
    note: str  # what --update-baseline says that it did


class BaselineFile(NamedTuple):
    """The baseline with its text. One that does not exist yet has no lines."""

    source: Source
    lines: Baseline  # with paths that count from REPO, and with the `repairs` made
    exists: bool
    prefix: str  # leads from the checkout's top to REPO, if the baseline is at the top
    spellings: dict[Accepted, Accepted]  # each of the `lines` as the file has it
    repairs: tuple[Repair, ...] = ()
    gone_files: frozenset[str] = frozenset()  # resources files that lines name, but that are gone

    def lines_of(self, file: str) -> list[Accepted]:
        return [line for line in self.lines if line.file == file]

    def rules(self, file: str) -> list[Accepted]:
        return [line for line in self.lines_of(file) if line.kind == "rule"]

    def resources(self, kind: LineKind, file: str) -> set[str]:
        """The resources of a file that have a line of this kind."""
        return {line.resource for line in self.lines_of(file) if line.kind == kind}

    def decided_resources(self, file: str) -> set[str]:
        """The resources of a file that a rule, a skip or a recorded --per-host is about."""
        return {line.subject for line in self.lines_of(file) if line.is_decision} - {""}

    def as_written(self, line: Accepted) -> Accepted:
        if line in self.spellings:
            return self.spellings[line]
        return _seen_from_top(line, self.prefix) if self.prefix else line

    def places(self, lines: Iterable[Accepted]) -> dict[Accepted, Place]:
        """Where each line stands. In a file that was reformatted, all are at the start."""
        source = self.source
        offsets = {}
        for start in source.line_starts:
            offsets[source.text[start : source.line_end(start)].strip(" ,")] = start
        return {
            line: source.place(offsets.get(self.as_written(line).as_json(), 0)) for line in lines
        }

    def changes(self, lines: Baseline) -> list[Change]:
        """The change that gives the file these lines, or none if it has them already."""
        if self.exists and not self.repairs and lines == self.lines:
            return []
        text = write_baseline(Baseline(map(self.as_written, lines.elements())))
        text = text.replace("\n", self.source.newline_at(0))
        return [Change(self.source, edits_between(self.source.text, text), not self.exists)]


def absent_baseline(path: str, prefix: str = "") -> BaselineFile:
    return BaselineFile(Source(path, ""), Baseline(), exists=False, prefix=prefix, spellings={})


def seen_from_subfolder(line: Accepted, prefix: str) -> Accepted:
    def path_from_here(path: str) -> str:
        return posixpath.relpath("/" + path, "/" + prefix)

    def glob_from_here(glob: str) -> str:
        unanchored = glob.removeprefix("/")
        if unanchored.startswith(prefix):
            return "/" + unanchored.removeprefix(prefix)
        return glob

    return with_paths_changed(line, path_from_here, glob_from_here)


def _seen_from_top(line: Accepted, prefix: str) -> Accepted:
    def path_from_top(path: str) -> str:
        return posixpath.normpath(prefix + path)

    def glob_from_top(glob: str) -> str:
        inside = glob.removeprefix("./").lstrip("/")
        if "/" in glob.rstrip("/"):
            return f"/{prefix}{inside}"
        return f"/{prefix}**/{inside}"  # As in .gitignore, a bare name matches at any depth.

    return with_paths_changed(line, path_from_top, glob_from_top)


def with_paths_changed(
    line: Accepted, change_path: Callable[[str], str], change_glob: Callable[[str], str]
) -> Accepted:
    """The line with its file, and its option's path or glob, passed through these functions."""
    if line.file:
        line = line._replace(file=change_path(line.file))
    if line.option == "exclude":
        return line._replace(value=change_glob(str(line.value)))
    if line.option and DECLARED[line.option_field].is_path:
        return line._replace(value=change_path(str(line.value)))
    return line
