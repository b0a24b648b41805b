"""What a run found and did, as plain data for the renderers."""

from collections import Counter
from typing import Any, NamedTuple

from migrate.findings import Finding, worst
from migrate.text.edits import Change


class Placement(NamedTuple):
    """A value, or None for an entry that has none, and where it applies."""

    value: str | None
    hosts: list[str]


class ResourceSummary(NamedTuple):
    """Totals are sums of numbers, or for other values the number of hosts that have one."""

    name: str
    kind: str
    outcome: str
    total_before: str
    total_after: str
    total_counts_hosts: bool
    placements: list[Placement]
    notes: list[str]


class ClusterSummary(NamedTuple):
    resources_file: str
    hosts_file: str
    key: str
    styles: list[str]
    style_from_option: bool
    resources: list[ResourceSummary]
    notes: list[str]


class Proof(NamedTuple):
    ran: bool
    detail: str


class BaselineSummary(NamedTuple):
    file: str
    accepted: int
    added: int
    pruned: int


class Report:
    """Filled in as a run goes, so that one that stops still says what it found and wrote."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.clusters: list[ClusterSummary] = []
        self.changes: list[Change] = []
        self.written: list[Change] = []
        self.restored = False
        self.baseline: BaselineSummary | None = None
        self.build: list[str] = []
        self.proofs: dict[str, Proof] = {}
        self.mentions: list[str] = []
        self.notes: list[str] = []
        self.next_command: str | None = None

    @property
    def exit_code(self) -> int:
        return worst(self.findings)

    def count_baseline(self, file: str, old: Counter[Any], new: Counter[Any]) -> None:
        self.baseline = BaselineSummary(file, new.total(), (new - old).total(), (old - new).total())

    def sorted_findings(self) -> list[Finding]:
        """In file order, each once: two clusters may stumble on the same thing."""
        return sorted(dict.fromkeys(self.findings), key=lambda finding: finding.place or ())

    def patch(self) -> str:
        if self.exit_code or not self.changes:
            return ""
        from migrate.text.patch import unified_diff

        return "".join(map(unified_diff, self.changes))
