"""The baseline as a file of the repository: opening it, and the change that updates it."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from migrate.drift.baseline import RULE, SKIP, Accepted, Baseline, read_baseline, write_baseline
from migrate.findings import Finding, Stop
from migrate.options import DECLARED, Options
from migrate.repository.discovery import baseline_path
from migrate.repository.files import Repository
from migrate.repository.listing import Listing
from migrate.text.edits import Change, edits_between
from migrate.text.source import Source


class BaselineFile(NamedTuple):
    """A baseline with its text. One that does not exist yet is empty.

    `lines` name files from the repository. The text of a checkout's baseline names them from the
    checkout's top, from which `prefix` leads to the repository. `spellings` has each as written.
    """

    source: Source
    lines: Baseline
    exists: bool
    prefix: str
    spellings: dict[Accepted, Accepted]

    def files(self) -> set[str]:
        return {line.file for line in self.lines if line.file}

    def skips(self, file: str) -> set[str]:
        return {line.resource for line in self.lines if line.kind == SKIP and line.file == file}

    def rules(self, file: str) -> list[Accepted]:
        return [line for line in self.lines if line.kind == RULE and line.file == file]

    def ruled(self, file: str) -> set[str]:
        """The resources that have a rule."""
        return {rule.resource for rule in self.rules(file)}

    def as_written(self, line: Accepted) -> Accepted:
        if line in self.spellings or not self.prefix:
            return self.spellings.get(line, line)
        return _moved(line, lambda path: posixpath.normpath(self.prefix + path), self._anchored)

    def _anchored(self, glob: str) -> str:
        """A subfolder's glob as the checkout's top would write it."""
        anywhere = "**/" * ("/" not in glob.rstrip("/"))
        return f"/{self.prefix}{anywhere}{glob.removeprefix('./').lstrip('/')}"

    def changes(self, lines: Baseline) -> list[Change]:
        if self.exists and lines == self.lines:
            return []
        text = write_baseline(Baseline({self.as_written(k): n for k, n in lines.items()}))
        text = text.replace("\n", self.source.newline_at(0))
        return [Change(self.source, edits_between(self.source.text, text), not self.exists)]


def _moved(line: Accepted, path: Callable[[str], str], glob: Callable[[str], str]) -> Accepted:
    """The line with its paths named from another folder."""
    line = line._replace(file=line.file and path(line.file))
    if line.option == "exclude":
        return line._replace(value=glob(str(line.value)))
    is_path = line.option and DECLARED[line.option.replace("-", "_")].is_path
    return line._replace(value=path(str(line.value))) if is_path else line


def open_baseline(
    repository: Repository, options: Options, checkout: Listing | None
) -> tuple[BaselineFile, list[Finding]]:
    path = baseline_path(repository, options, checkout)
    prefix = checkout.prefix or "" if checkout and path != options.baseline else ""
    absent = BaselineFile(Source(repository.real(path), ""), Baseline(), False, prefix, {})
    if not repository.exists(path):
        return absent, []
    try:
        source = repository.read(absent.source.path)
        written = read_baseline(source)
    except Stop as stop:
        return absent, list(stop.findings)

    def from_here(path: str) -> str:
        return posixpath.relpath("/" + path, "/" + prefix)

    def within(glob: str) -> str:
        inside = glob.removeprefix("/").removeprefix(prefix)
        return "/" + inside if glob.removeprefix("/").startswith(prefix) else glob

    lines, spellings = Baseline(), {}
    for line, count in written.items():
        here = _moved(line, from_here, within) if prefix else line
        lines[here] += count
        spellings[here] = line
    return BaselineFile(source, lines, True, prefix, spellings), []
