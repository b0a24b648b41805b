"""The baseline as a file of the repository: opening it, and the change that updates it."""

from typing import NamedTuple

from migrate.drift.baseline import SKIP, Baseline, read_baseline, write_baseline
from migrate.findings import Finding, Stop
from migrate.repository.files import Repository
from migrate.text.edits import Change, edits_between
from migrate.text.source import Source


class BaselineFile(NamedTuple):
    """A baseline with its text. One that does not exist yet is empty."""

    source: Source
    lines: Baseline
    exists: bool

    def files(self) -> set[str]:
        return {line.file for line in self.lines if line.file}

    def skips(self, file: str) -> set[str]:
        return {line.resource for line in self.lines if line.kind == SKIP and line.file == file}

    def changes(self, lines: Baseline) -> list[Change]:
        if self.exists and lines == self.lines:
            return []
        text = write_baseline(lines).replace("\n", self.source.newline_at(0))
        return [Change(self.source, edits_between(self.source.text, text), not self.exists)]


def open_baseline(repository: Repository, path: str) -> tuple[BaselineFile, list[Finding]]:
    absent = BaselineFile(Source(repository.real(path), ""), Baseline(), exists=False)
    if not repository.exists(path):
        return absent, []
    try:
        source = repository.read(absent.source.path)
        return BaselineFile(source, read_baseline(source), exists=True), []
    except Stop as stop:
        return absent, list(stop.findings)
