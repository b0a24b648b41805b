"""The one diagnostic type, which feeds every output format and the exit code."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

NOTICE, FAILURE, FATAL = 0, 1, 2

# Each code with the exit code it leads to. Codes are a public interface: add, never rename.
CODES = {
    "usage": FATAL,
    "not-found": FATAL,
    "unreadable": FATAL,
    "syntax": FATAL,
    "layout": FATAL,
    "duplicate": FATAL,
    "limit": FATAL,
    "no-style": FATAL,
    "computed-allow-list": FATAL,
    "bad-schema": FATAL,
    "bad-baseline": FATAL,
    "unwritable": FATAL,
    "interrupted": FATAL,
    "proof-failed": FATAL,
    "internal": FATAL,
    "conflict": FAILURE,
    "unknown-host": FAILURE,
    "duplicate-host": FAILURE,
    "bad-value": FAILURE,
    "unknown-key": FAILURE,
    "wire-misfit": FAILURE,
    "shared-file": FAILURE,
    "park-blocked": FAILURE,
    "verify-failed": FAILURE,
    "unfolded-entry": FAILURE,
    "blocked-entry": FAILURE,
    "new-leftover": FAILURE,
    "empty-map": FAILURE,
    "stale-allow-list": FAILURE,
    "live-wire-field": FAILURE,
    "stale-baseline": NOTICE,
    "leftover-key": NOTICE,
    "key-not-allowed": NOTICE,
}


class Place(NamedTuple):
    path: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Finding(NamedTuple):
    code: str
    place: Place | None
    message: str
    remedy: str
    resource: str | None = None

    @property
    def level(self) -> int:
        return CODES[self.code]


class Stop(Exception):
    """The run cannot go on, for these reasons."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings


def worst(findings: Iterable[Finding]) -> int:
    return max((finding.level for finding in findings), default=NOTICE)


@contextmanager
def collecting(findings: list[Finding]) -> Iterator[None]:
    """Note why a step stopped and carry on, so that one run names every problem."""
    try:
        yield
    except Stop as stop:
        findings.extend(stop.findings)
