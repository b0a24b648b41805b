"""A finding for each entry that the baseline lacks, with advice that suits its map."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry
from migrate.cluster.values import NO_VALUE
from migrate.drift.accepting import is_accepted_pool, is_returned_map
from migrate.drift.baseline import Accepted, Baseline
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.map_drift import entry_in_words, value_in_words
from migrate.drift.ratchet import Match, entry_line
from migrate.findings import Finding
from migrate.options import Options
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.wording import listed, names_listed, shown

_NEVER_SENT = "the controller never receives this map"


class Advice(NamedTuple):
    """What to tell the user about the new entries of one map."""

    code: str
    problem: str  # completes "an entry gives 4 to node01, but ..."
    remedy: str


class Adviser:
    """Chooses the advice for the maps of one cluster."""

    def __init__(
        self,
        inventory: Inventory,
        baseline: BaselineFile,
        options: Options,
        namesakes: Set[str],
        scripts_without_key: Sequence[str],
    ) -> None:
        self._inventory = inventory
        self._baseline = baseline
        self._options = options
        self._namesakes = namesakes  # resources that have a map in several clusters
        self._scripts_without_key = scripts_without_key
        self._has_pending_maps = any(line.kind == "pending" for line in baseline.lines)

    def advise(self, decision: Decision) -> Advice:
        if decision.outcome is Outcome.FOLDS:
            remedy = f"Move it to hosts.yaml. `{self._preview(decision)}` shows the edit."
            return Advice("unfolded-entry", _NEVER_SENT, remedy)
        if decision.outcome is Outcome.BLOCKED:
            return self._for_blocked_map(decision)
        if is_returned_map(decision, self._inventory, self._baseline):
            return self._for_returned_map(decision)
        return self._for_leftover(decision)

    def _for_blocked_map(self, decision: Decision) -> Advice:
        blocker = decision.findings[0]
        cause = blocker.message.removeprefix(f"{shown(decision.resource.name)}: ")
        if cause.endswith(":"):  # Its last sentence introduces details that only the preview shows.
            cause = cause.rsplit(". ", 1)[0].removesuffix(":")
        remedy = f"Remove the entry, or correct what `{self._preview(decision)}` reports: {cause}."
        return Advice("blocked-entry", f"{_NEVER_SENT}, and it cannot be folded as it is", remedy)

    def _for_returned_map(self, decision: Decision) -> Advice:
        name = decision.resource.name
        problem = f"{_NEVER_SENT}; hosts get their {shown(name)} from {self._inventory.source.path}"
        fold = "Write the values into hosts.yaml, and remove the map."
        if decision.kind is Kind.SHARED:
            preview = self._preview(decision, per_host=[name])
            fold = f"If each of these hosts has that value, `{preview}` shows the edit."
        skip = self._command(decision, "update-baseline", skip=[name])
        remedy = f"{fold} To keep the map although it has no effect, use `{skip}`."
        return Advice("unfolded-entry", problem, remedy)

    def _for_leftover(self, decision: Decision) -> Advice:
        accept = f"accept it with `{self._options.command('update-baseline')}`"
        remedy = f"If this is intended, {accept}."
        is_pool = decision.outcome is Outcome.STAYS and decision.kind is Kind.SHARED
        # Whoever accepted a pool has said that it is one. Folding it would multiply its value.
        if is_pool and not is_accepted_pool(decision, self._baseline):
            preview = self._preview(decision, per_host=[decision.resource.name])
            remedy = (
                f"If these hosts share one pool, {accept}. "
                f"If each of them has that value, `{preview}` shows the edit."
            )
        if self._scripts_without_key:
            scripts = listed(self._scripts_without_key)
            remedy += f' To keep the map, also add "resourcemap" to the allow-list in {scripts}.'
        return Advice("new-leftover", _NEVER_SENT, remedy)

    def _preview(self, decision: Decision, **added: str | list[str]) -> str:
        if self._has_pending_maps:  # The command must not fold the maps that wait for their turn.
            added["only"] = [decision.resource.name]
        return self._command(decision, "dry-run", **added)

    def _command(self, decision: Decision, mode: str, **added: str | list[str]) -> str:
        """A command whose options cannot reach a map of the same name in another cluster."""
        if added and decision.resource.name in self._namesakes:
            added["resources"] = decision.resource.source.path
        return self._options.command(mode, **added)


def former_lines(match: Match, stale: Baseline) -> dict[Entry, Accepted]:
    """For each new entry that is an edit of an accepted one, the line that it had.

    That is a stale line of the same map with the same hosts, or else with the same value.
    """
    resource = match.resource
    by_location = {}
    by_value = {}
    for line in stale:
        is_own = line.file == resource.source.path and line.resource == resource.name
        if is_own and line.location and not line.is_decision:
            by_location[line.location] = line
            by_value[line.value] = line
    if not by_location:
        return {}

    entries: dict[Accepted, Entry] = {}
    for entry in match.new:
        new = entry_line(resource, entry, "entry")
        old = by_location.get(new.location) or by_value.get(new.value)
        if old:
            entries.setdefault(old, entry)
    return {entry: line for line, entry in entries.items()}


def entry_drift(
    decision: Decision,
    match: Match,
    former: dict[Entry, Accepted],
    adviser: Adviser,
    options: Options,
) -> Iterator[Finding]:
    """The findings for a map that the baseline does not cover."""
    resource = decision.resource
    if resource.faults and decision.outcome is Outcome.BLOCKED:
        yield from resource.faults
        return
    if not resource.entries:
        remedy = "Remove its `resourcemap` key."
        if decision.outcome is Outcome.SKIPPED:
            remedy = f"Record that it is skipped with `{options.command('update-baseline')}`."
        yield resource.finding("empty-map", resource.offset, "the resourcemap is empty", remedy)
        return

    advice = adviser.advise(decision)
    for entry in match.new:
        problem = f"{_what_happened(match, entry, former.get(entry))}, but {advice.problem}"
        yield resource.finding(advice.code, entry.offset, problem, advice.remedy)


def _what_happened(match: Match, entry: Entry, old: Accepted | None) -> str:
    """The start of the message, such as "changed from 25 to 30 on all"."""
    value = "no value" if entry.value is NO_VALUE else str(entry.value)
    hosts = names_listed(entry.location, 3)
    if old is None and entry.value is NO_VALUE:
        return f"an entry for {hosts} was added"
    if old is None:
        return f"an entry gives {value} to {hosts}"
    if old.location == entry_line(match.resource, entry, "entry").location:
        return f"changed from {value_in_words(old)} to {value} on {hosts}"
    return f"changed from {entry_in_words(old)} to {value} on {hosts}"
