"""Finding and opening the baseline, and turning new lines into an edit of its file.

A run in a subfolder of a checkout uses the baseline at the checkout's top. In the folder `east`,
the written path `east/resources.yaml` is read as `resources.yaml`, and `west/resources.yaml` as
`../west/resources.yaml`. They are turned back when the file is written.
"""

import posixpath
from collections.abc import Callable, Iterable
from typing import NamedTuple

from migrate.drift.baseline import Accepted, Baseline, LineKind, read_baseline, write_baseline
from migrate.findings import Finding, Place
from migrate.options import DECLARED, DEFAULT_BASELINE, Options
from migrate.repository.files import Repository
from migrate.repository.listing import Listing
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


def open_baseline(
    repository: Repository, options: Options, checkout: Listing | None
) -> BaselineFile:
    """The baseline, with a merge conflict settled and a moved cluster followed in its `lines`."""
    path = options.baseline
    prefix = ""
    if checkout and path == DEFAULT_BASELINE and not repository.exists(path):
        path = checkout.top + path
        prefix = checkout.prefix or ""
    if not repository.exists(path):
        return absent_baseline(repository.real(path), prefix)

    source = repository.read(repository.real(path))
    written, repairs = _read_lines(source, options)
    lines = Baseline()
    spellings = {}
    for line, count in written.items():
        here = _seen_from_subfolder(line, prefix) if prefix else line
        if line.option == "exclude" and here in written:
            here = line  # Two globs, such as /old and /east/old, must not become one line.
        lines[here] += count
        spellings[here] = line
    baseline = BaselineFile(source, lines, True, prefix, spellings, repairs)

    files = {line.file for line in lines if line.file}
    missing = {file for file in files if not _is_in_place(repository, file)}
    if not missing:
        return baseline
    from migrate.drift.moves import with_move_followed  # Imported late: --check seldom needs it.

    return with_move_followed(baseline, missing, repository, options)


def _read_lines(source: Source, options: Options) -> tuple[Baseline, tuple[Repair, ...]]:
    if not any(line.startswith(("<", "=", ">", "|")) for line in source.text.splitlines()):
        return read_baseline(source), ()
    from migrate.drift.merge_conflict import read_both_sides  # Imported late, as above.

    lines, finding = read_both_sides(source, options)
    note = f"Settled the merge conflict in {source.path} by keeping the lines of both sides."
    return lines, (Repair(finding, note),)


def _is_in_place(repository: Repository, file: str) -> bool:
    """Lines name real paths, so a file that left a link behind has moved too."""
    return repository.exists(file) and repository.real(file) == file


def _seen_from_subfolder(line: Accepted, prefix: str) -> Accepted:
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
