"""What a run found and did, as plain data for the renderers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from migrate.findings import Finding, Stop, worst
from migrate.text.edits import Change

if TYPE_CHECKING:  # which would import the YAML parser before the child has started
    from migrate.repository.other_maps import Mention

_SIGINT = 2


class ResourceSummary(NamedTuple):
    """One map's row. Totals are sums of numbers, else the number of hosts that have a value.

    Each of the `placements` is a value, or None for an entry that has none, and where it applies.
    A map that was reported on before, or is outside --only, is not `news`.
    """

    name: str
    kind: str
    outcome: str
    total_before: str
    total_after: str
    total_counts_hosts: bool
    placements: list[tuple[str | None, Sequence[str]]]
    notes: list[str]
    news: bool


class ClusterSummary(NamedTuple):
    resources_file: str
    hosts_file: str
    key: str
    layout: str
    is_usual: bool
    styles: list[str]
    style_from_option: bool
    resources: list[ResourceSummary]
    notes: list[str]


class MessageSummary(NamedTuple):
    """How a built message changes. `other` has the differences that are no host's value.

    Each of the `changes` is a host, a resource, and its value before and after. They are left out
    of a report for people if they are just the plan.
    """

    file: str
    hosts_file: str
    changes: list[tuple[str, str, str | None, str | None]]
    unexplained: list[str]
    other: list[str]


class Proof(NamedTuple):
    ran: bool
    proved: bool
    detail: str
    approved: bool = False

    def __str__(self) -> str:
        verdict = "Proved" if self.proved else "Not proved" if self.ran else "Not run"
        return f"{'Approved, not proved' if self.approved else verdict}: {self.detail}."


class BaselineSummary(NamedTuple):
    file: str
    accepted: int
    added: int
    pruned: int

    @classmethod
    def between(cls, file: str, old: Counter[Any], new: Counter[Any]) -> "BaselineSummary":
        return cls(file, new.total(), (new - old).total(), (old - new).total())


class Report(NamedTuple):
    """What a run found and did. `written` are the `changes` that it left in place.

    `unproved` are the hosts files whose style came from an option or a comment alone.
    `accepted` and `diffs` are what went into the baseline and the snapshots. `check_fails_on` has
    the codes that a bare --check was seen to give afterwards.
    """

    findings: Sequence[Finding] = ()
    clusters: Sequence[ClusterSummary] = ()
    changes: Sequence[Change] = ()
    patch: str = ""
    written: Sequence[Change] = ()
    restored: bool = False
    baseline: BaselineSummary | None = None
    build: Sequence[str] = ()
    proofs: Mapping[str, Proof] = MappingProxyType({})
    messages: Sequence[MessageSummary] = ()
    unproved: Sequence[str] = ()
    mentions: Sequence["Mention"] = ()
    accepted: Sequence[str] = ()
    diffs: Sequence[str] = ()
    uncommitted: Sequence[str] = ()
    undo_command: str | None = None
    check_fails_on: Sequence[str] = ()
    notes: Sequence[str] = ()
    next_command: str | None = None
    signal: int = 0

    @property
    def exit_code(self) -> int:
        return worst(self.findings)

    def plus(self, findings: Sequence[Finding]) -> "Report":
        """The report with more findings. A run that fails has no patch."""
        patch = "" if worst(findings) else self.patch
        return self._replace(findings=[*self.findings, *findings], patch=patch)

    def stopped_by(self, stop: Stop | KeyboardInterrupt) -> "Report":
        if isinstance(stop, Stop):
            return self.plus(stop.findings)
        finding = Finding("interrupted", None, "interrupted", "Run the same command again.")
        return self.plus([finding])._replace(signal=stop.args[0] if stop.args else _SIGINT)

    def sorted_findings(self) -> list[Finding]:
        """The findings in file order, each once: two clusters may stumble on the same thing."""
        return sorted(dict.fromkeys(self.findings), key=lambda finding: finding.place or ())
