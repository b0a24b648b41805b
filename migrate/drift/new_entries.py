"""A finding for each entry that the baseline lacks, with advice that suits its map."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import KEYWORDS, Entry
from migrate.cluster.values import NO_VALUE
from migrate.drift.accepting import is_accepted_pool, is_returned_map
from migrate.drift.baseline import Accepted, Baseline
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.map_drift import value_in_words
from migrate.drift.ratchet import Match, entry_line
from migrate.findings import Finding
from migrate.options import Options
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.plan.pools import is_an_amount, may_be_per_host, pool_question
from migrate.plan.split import can_split
from migrate.wording import listed, names_listed, option, shown

_NEVER_SENT = "The controller does not receive this map"


class Advice(NamedTuple):
    """What to tell the user about the new entries of one map."""

    code: str
    problem: str  # the sentence after "an entry gives 4 to node01."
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
        remedy = f"Remove the entry, or correct what `{self._preview(decision)}` reports: {cause}."
        return Advice("blocked-entry", f"{_NEVER_SENT}, and it cannot be folded as it is", remedy)

    def _for_returned_map(self, decision: Decision) -> Advice:
        name = decision.resource.name
        hosts_file = self._inventory.source.path
        problem = f"{_NEVER_SENT}, and hosts get their {shown(name)} from {hosts_file}"
        skip = self._command(decision, "update-baseline", skip=[name])
        keep = f"keep the map with `{skip}`"
        if may_be_per_host(decision):
            return Advice("unfolded-entry", problem, self._per_host_or(keep, decision))
        remedy = f"Write the values into hosts.yaml and remove the map, or else {keep}."
        return Advice("unfolded-entry", problem, remedy)

    def _for_leftover(self, decision: Decision) -> Advice:
        accept = f"accept it with `{self._options.command('update-baseline')}`"
        remedy = f"If this is intended, {accept}."
        if decision.outcome is Outcome.STAYS and may_be_per_host(decision):
            # Whoever accepted a pool has said that it is one. Folding it would multiply its value.
            is_settled = is_accepted_pool(decision, self._baseline)
            if not (is_settled and is_an_amount(decision.resource)):
                remedy = self._per_host_or(accept, decision)
        if can_split(decision, self._inventory.index):
            preview = self._preview(decision, split=[decision.resource.name])
            remedy += f" To fold only its entries for single hosts, see `{preview}`."
        if self._scripts_without_key:
            scripts = listed(self._scripts_without_key)
            remedy += f' To keep the map, also add "resourcemap" to the allow-list in {scripts}.'
        return Advice("new-leftover", _NEVER_SENT, remedy)

    def _per_host_or(self, keep: str, decision: Decision) -> str:
        """The advice for a map that reads as a pool. No command in it multiplies an amount."""
        resource = decision.resource
        if not is_an_amount(resource):
            preview = self._preview(decision, per_host=[resource.name])
            return (
                f"Give each of these hosts the value. `{preview}` shows the edit. "
                f"Only if the map should have no effect, {keep}."
            )
        preview = self._preview(decision, per_host=[])
        if_each = f"add `{option('--per-host', resource.name)}` to `{preview}`"
        return pool_question(decision, self._inventory, self._options, keep, if_each)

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
        problem = f"{_what_happened(decision, entry, former.get(entry))}. {advice.problem}"
        yield resource.finding(advice.code, entry.offset, problem, advice.remedy)


def _what_happened(decision: Decision, entry: Entry, old: Accepted | None) -> str:
    """The start of the message, such as "the value on all has changed from 25 to 30"."""
    value = "no value" if entry.value is NO_VALUE else str(entry.value)
    hosts = names_listed(entry.location, 3)
    if old is None and entry.value is NO_VALUE:
        return f"an entry for {hosts} was added"
    if old is None:
        return f"an entry gives {value} to {hosts}"
    new = entry_line(decision.resource, entry, "entry")
    if old.location == new.location:
        return f"the value on {hosts} has changed from {value_in_words(old)} to {value}"
    what = f"the pool of {value}" if decision.kind is Kind.SHARED else f"the entry with {value}"
    if changes := _joined_and_left(old, new):
        return f"{changes} {what}"
    return f"{what} has moved from {names_listed(old.location, 3)} to {hosts}"


def _joined_and_left(old: Accepted, new: Accepted) -> str:
    """As in "cn005 has joined and cn002 has left". Empty if a keyword hides who they are."""
    if not KEYWORDS.isdisjoint(old.location + new.location):
        return ""
    before = {host for name in old.location for host in ranges.hosts_if_range(name)}
    after = {host for name in new.location for host in ranges.hosts_if_range(name)}
    changes = []
    for hosts, change in ((after - before, "joined"), (before - after, "left")):
        if hosts:
            verb = "has" if len(hosts) == 1 else "have"
            changes.append(f"{ranges.hosts_listed(hosts, 3)} {verb} {change}")
    return " and ".join(changes)
