"""Each kind of drift as a finding, with the one action that fixes it."""

from collections.abc import Iterable, Iterator

from migrate.allow_list.script import AllowList
from migrate.cluster.model import Entry
from migrate.cluster.values import NO_VALUE
from migrate.drift.baseline import Accepted, Baseline, BaselineFile
from migrate.drift.ratchet import Match, entry_line
from migrate.findings import Finding, Place
from migrate.options import Options
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import names_listed, option, shown

_Changed = dict[tuple[str, Entry], Accepted]


def changed_entries(matches: Iterable[Match], stale: Baseline) -> _Changed:
    """For a new entry, by resource, the stale line that it was: with its hosts, or its value."""
    by_hosts = {line._replace(kind="entry", value=None): line for line in stale if line.location}
    by_value = {line._replace(kind="entry", location=()): line for line in stale if line.location}
    changed, taken = {}, set()
    for each in matches if by_hosts else ():
        for entry in each.new:
            new = entry_line(each.resource, entry, "entry")
            old = by_hosts.get(new._replace(value=None)) or by_value.get(new._replace(location=()))
            if old and old.kind != "rule" and old not in taken:
                changed[each.resource.name, entry] = old
                taken.add(old)
    return changed


def entry_drift(
    decision: Decision, new: list[Entry], changed: _Changed, baseline: Baseline, options: Options
) -> Iterator[Finding]:
    resource, outcome = decision.resource, decision.outcome
    accept = f"accept it with `{options.command('update-baseline')}`"
    if resource.faults and outcome is Outcome.BLOCKED:
        yield from resource.faults
        return
    if not resource.entries:
        remedy = f"It is skipped: {accept}." if outcome is Outcome.SKIPPED else "Remove it."
        yield resource.finding("empty-map", resource.offset, "the resourcemap is empty", remedy)

    # The suggested command must not fold the maps that wait for their turn.
    only = [resource.name] if any(line.kind == "pending" for line in baseline) else []
    kind = "skipped" if outcome is Outcome.SKIPPED else decision.kind
    code, why, remedy = "new-leftover", f"is new in a {kind} map", f"Undo it, or {accept}."
    if outcome is Outcome.FOLDS:
        code, why = "unfolded-entry", "belongs in hosts.yaml"
        remedy = f"Fold it with `{options.command(only=only)}`."
    elif outcome is Outcome.BLOCKED:
        code, why = "blocked-entry", "is in a map that cannot fold"
        cause = decision.findings[0].message.removeprefix(f"{shown(resource.name)}: ")
        preview = options.command("dry-run", only=only)
        remedy = f"Remove it, or resolve what `{preview}` shows: {cause}."
    elif kind is Kind.SHARED:
        each = options.command(only=only, per_host=[resource.name])
        remedy = f"If each host has that much, fold it with `{each}`. Else undo it, or {accept}."
    for entry in new:
        value = "the entry" if entry.value is NO_VALUE else entry.value
        what = f"{value} on {names_listed(entry.location, 3)}"
        problem = f"{what} has no effect, and {why}"
        if old := changed.get((resource.name, entry)):
            problem = f"{described_line(old)} was changed to {what}, which has no effect and {why}"
        yield resource.finding(code, entry.offset, problem, remedy)


def described_line(line: Accepted, most: int = 3) -> str:
    value = str(line.value).lower() if isinstance(line.value, bool) else line.value
    return f"{shown(value) if value else 'the entry'} on {names_listed(line.location, most)}"


def accepted_line(line: Accepted) -> str:
    """What a line of the baseline accepts, in words."""
    if line.option:
        return option(f"--{line.option}", str(line.value)) + f" for {line.file}" * bool(line.file)
    if line.field:
        return f"{line.field} is live in the schema"
    what = described_line(line, len(line.location)) if line.location else "its map"
    return f"{shown(line.resource)}: {what} ({line.kind}, in {line.file})"


def allow_list_drift(script: AllowList, options: Options) -> Iterator[Finding]:
    message = f'no resourcemap is left, but {ALLOW_LIST} still allows "resourcemap"'
    remedy = "Remove it by hand." if script.computed else f"Remove it with `{options.command()}`."
    for offset in script.offsets:
        yield script.source.finding("stale-allow-list", offset, message, remedy)


def missing_key_notice(script: AllowList) -> Iterator[Finding]:
    if not script.offsets:
        message = f'a resourcemap is left, but {ALLOW_LIST} does not list "resourcemap"'
        remedy = "If the build rejects the map, remove or park it, or list the key again."
        offset = script.source.text.find(ALLOW_LIST)
        yield script.source.finding("key-not-allowed", offset, message, remedy)


def wire_drift(fields: dict[str, Place], baseline: Baseline, options: Options) -> Iterator[Finding]:
    remedy = f"Comment it out again, or accept it with `{options.command('update-baseline')}`."
    for name, place in fields.items():
        if Accepted("wire-field", field=name) not in baseline:
            message = f"{name} is live in the schema, so a resourcemap may reach the controller"
            yield Finding("live-wire-field", place, message, remedy)


def stale_notices(
    stale: Baseline, file: BaselineFile, read: set[str], options: Options
) -> Iterator[Finding]:
    source = file.source
    starts = source.line_starts if stale else ()
    offsets = {source.text[at : source.line_end(at)].strip(" ,"): at for at in starts}
    remedy = f"Correct or delete the line, or prune with `{options.command('update-baseline')}`."
    for line in stale:
        problem = "is doubled" if stale[line] < file.lines[line] else "matches nothing"
        message = f"{accepted_line(line)}: this line {problem}"
        place = source.place(offsets.get(file.as_written(line).line(), 0))
        # Its cluster may have moved, and its hosts would then be left unwatched.
        code = "broken-rule" if line.kind == "rule" and line.file not in read else "stale-baseline"
        yield Finding(code, place, message, remedy, line.resource or None)
