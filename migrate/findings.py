"""The one diagnostic type, which feeds every output format and the exit code."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, ParamSpec, TypeVar

_P = ParamSpec("_P")
_I = TypeVar("_I")
_T = TypeVar("_T")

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
    "doubt": FAILURE,
    "unconfirmed": FAILURE,
    "unknown-host": FAILURE,
    "duplicate-host": FAILURE,
    "bad-value": FAILURE,
    "unknown-key": FAILURE,
    "wire-misfit": FAILURE,
    "shared-file": FAILURE,
    "park-blocked": FAILURE,
    "split-blocked": FAILURE,
    "verify-failed": FAILURE,
    "unfolded-entry": FAILURE,
    "blocked-entry": FAILURE,
    "new-leftover": FAILURE,
    "empty-map": FAILURE,
    "stale-allow-list": FAILURE,
    "live-wire-field": FAILURE,
    "missing-value": FAILURE,
    "broken-rule": FAILURE,
    "changed-values": FAILURE,
    "stale-baseline": NOTICE,
    "leftover-key": NOTICE,
    "leftover-host": NOTICE,
    "untracked-cluster": NOTICE,
    "excluded-cluster": NOTICE,
    "key-not-allowed": NOTICE,
    "no-schema": NOTICE,
}


class Place(NamedTuple):
    path: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Finding(NamedTuple):
    """A problem and its way out."""

    code: str  # a key of CODES
    place: Place | None
    message: str  # one line, with no full stop
    remedy: str  # a sentence; any further lines, such as a diff, are shown as they are
    resource: str | None = None
    details: tuple[str, ...] = ()  # lines of evidence, shown as they are below the message

    @property
    def level(self) -> int:
        return CODES[self.code]


class Stop(Exception):
    """The run cannot go on, for these reasons."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    @classmethod
    def at(cls, code: str, path: str | None, message: str, remedy: str) -> "Stop":
        """A stop for one reason, which concerns a whole file or none."""
        return cls(Finding(code, Place(path) if path else None, message, remedy))


@contextmanager
def failing_as(code: str, path: str | None, action: str, remedy: str) -> Iterator[None]:
    """Stop if a system call fails in this block."""
    try:
        yield
    except OSError as error:
        raise Stop.at(code, path, f"cannot {action}: {error.strerror}", remedy) from None


def worst(findings: Iterable[Finding]) -> int:
    return max((finding.level for finding in findings), default=NOTICE)


def attempt(
    step: Callable[_P, _T], *arguments: _P.args, **named: _P.kwargs
) -> tuple[_T | None, list[Finding]]:
    """The step's result, or else why it stopped, so that one run can name every problem."""
    try:
        return step(*arguments, **named), []
    except Stop as stop:
        return None, list(stop.findings)


def attempt_each(step: Callable[[_I], _T], items: Iterable[_I]) -> tuple[list[_T], list[Finding]]:
    """The results for the items that went through, and why the others stopped."""
    results: list[_T] = []
    findings: list[Finding] = []
    for item in items:
        try:
            results.append(step(item))
        except Stop as stop:
            findings += stop.findings
    return results, findings
