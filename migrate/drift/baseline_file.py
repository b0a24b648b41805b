"""The baseline as a file of the repository: opening it, and the change that updates it."""

import posixpath
from typing import NamedTuple

from migrate.drift.baseline import RULE, SKIP, Accepted, Baseline, read_baseline, write_baseline
from migrate.findings import Finding, Stop
from migrate.options import Options
from migrate.repository.discovery import Found
from migrate.repository.files import Repository
from migrate.text.edits import Change, edits_between
from migrate.text.source import Source


class BaselineFile(NamedTuple):
    """A baseline with its text. One that does not exist yet is empty.

    `lines` name files from the repository. The text of a checkout's baseline names them from the
    checkout's top, from which `prefix` leads to the repository.
    """

    source: Source
    lines: Baseline
    exists: bool
    prefix: str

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
        is_moved = self.prefix and line.file
        return line._replace(file=posixpath.normpath(self.prefix + line.file)) if is_moved else line

    def changes(self, lines: Baseline) -> list[Change]:
        if self.exists and lines == self.lines:
            return []
        text = write_baseline(Baseline({self.as_written(k): n for k, n in lines.items()}))
        text = text.replace("\n", self.source.newline_at(0))
        return [Change(self.source, edits_between(self.source.text, text), not self.exists)]


def open_baseline(
    repository: Repository, found: Found, options: Options
) -> tuple[BaselineFile, list[Finding]]:
    prefix = "" if found.baseline == options.baseline else found.listing.prefix or ""
    absent = BaselineFile(Source(repository.real(found.baseline), ""), Baseline(), False, prefix)
    if not repository.exists(found.baseline):
        return absent, []
    try:
        source = repository.read(absent.source.path)
        written = read_baseline(source)
    except Stop as stop:
        return absent, list(stop.findings)
    lines = Baseline()
    for line, count in written.items():
        file = (
            posixpath.relpath("/" + line.file, "/" + prefix) if prefix and line.file else line.file
        )
        lines[line._replace(file=file)] += count
    return BaselineFile(source, lines, True, prefix), []
