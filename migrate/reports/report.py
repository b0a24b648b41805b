"""What a run found and did, as plain data for the renderers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from migrate.findings import Finding, Stop, worst
from migrate.repository.mentions import Mention
from migrate.text.edits import Change

_SIGINT = 2


class Placement(NamedTuple):
    """A value and where it applies."""

    value: str | None  # None for an entry that has no value
    hosts: Sequence[str]  # those that gain it; or, in a map that stays, the location as written


class ResourceSummary(NamedTuple):
    """One map's row in the summary."""

    name: str
    kind: str
    outcome: str
    total_before: str  # the sum of the hosts' values
    total_after: str
    total_counts_hosts: bool  # the values cannot be added, so the totals count the hosts with one
    placements: list[Placement]
    notes: list[str]
    is_news: bool  # False if an earlier run has explained this map, or --only leaves it out
    is_split: bool  # the row is about one of the two parts that --split makes of a map
    is_multiplied: bool  # an amount on a set of hosts, so folding it counts it once for each
    dropped: int  # how many of the map's values --prefer-hosts drops


class ClusterSummary(NamedTuple):
    resources_file: str
    hosts_file: str
    key: str  # under which hosts hold their values
    layout: str  # where the resources, hosts and values were found, in sentences
    has_usual_layout: bool  # then the layout is not worth the reader's time
    styles: list[str]
    style_from_option: bool
    resources: list[ResourceSummary]
    notes: list[str]

    @property
    def folding(self) -> list[ResourceSummary]:
        return [each for each in self.resources if each.outcome == "folds"]


class Choices(NamedTuple):
    """What the user may still want to decide about the maps that stay."""

    questions: Sequence[str] = ()  # one for each amount that may be a pool, or be per host
    suggestions: Sequence[str] = ()  # what the options that `previews` add would do
    previews: Sequence[str] = ()  # commands; usually there is one


class CheckFailure(NamedTuple):
    """Something on which a bare --check fails."""

    code: str
    reason: str  # completes "--check fails, because ..."


class MessageSummary(NamedTuple):
    """How a built message changes."""

    file: str
    hosts_file: str  # of the cluster that the message is for
    # Each host, resource, old value and new value. Only the JSON report has these.
    changes: list[tuple[str, str, str | None, str | None]]
    unexplained: list[str]  # differences that the plan does not explain; for people, by field
    other: list[str]  # fields that were ignored, such as time stamps


class Proof(NamedTuple):
    ran: bool
    proved: bool
    detail: str  # what was shown, or why it was not
    approved: bool = False  # the user let differences through with --approve
    had_something_to_prove: bool = True  # if not, only the JSON report has this proof

    def __str__(self) -> str:
        return f"{self._verdict()}: {self.detail}."

    def _verdict(self) -> str:
        if self.approved:
            return "Approved, not proved"
        if self.proved:
            return "Proved"
        return "Not proved" if self.ran else "Not run"


class BaselineSummary(NamedTuple):
    """Counts of the baseline's lines."""

    file: str
    accepted: int  # all that it has after the run
    added: int
    pruned: int

    @classmethod
    def between(cls, file: str, old: Counter[Any], new: Counter[Any]) -> "BaselineSummary":
        return cls(file, new.total(), (new - old).total(), (old - new).total())


class Report(NamedTuple):
    """What a run found and did. Each mode fills in the fields that concern it."""

    findings: Sequence[Finding] = ()
    clusters: Sequence[ClusterSummary] = ()
    changes: Sequence[Change] = ()  # planned, whether or not they were written
    patch: str = ""
    written: Sequence[Change] = ()  # the changes that the run left in place
    restored: bool = False  # files were written, and then put back
    baseline: BaselineSummary | None = None
    build: Sequence[str] = ()  # a sentence on each script that has the allow-list
    proofs: Mapping[str, Proof] = MappingProxyType({})
    messages: Sequence[MessageSummary] = ()
    unproved: Sequence[str] = ()  # hosts files whose style only an option or a comment shows
    mentions: Sequence[Mention] = ()
    uses: Sequence[Mention] = ()  # other YAML files' lines that name a resource which goes live
    tests_to_update: Sequence[str] = ()  # the maps in tests, if the allow-list loses the key
    choices: Choices = Choices()
    recorded: Sequence[str] = ()  # the options that a migration adds to the baseline
    accepted: Sequence[str] = ()  # the lines that --update-baseline adds or removes, in words
    diffs: Sequence[str] = ()  # what --update-baseline accepts into each snapshot
    uncommitted: Sequence[str] = ()  # edited files that had uncommitted changes already
    undo_command: str | None = None  # undoes this run alone, and keeps those changes
    add_command: str | None = None  # stages the written files
    ignored: Sequence[str] = ()  # those of them that git ignores
    also_modified: Sequence[str] = ()  # other unstaged files, with which --verify has passed
    check_failures: Sequence[CheckFailure] = ()  # after this run
    notes: Sequence[str] = ()
    next_command: str | None = None
    signal: int = 0  # the one that interrupted the run

    @property
    def written_paths(self) -> list[str]:
        return [change.before.path for change in self.written]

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
