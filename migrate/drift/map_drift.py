"""Each kind of drift as a finding, with the one action that fixes it."""

from collections.abc import Iterable, Iterator

from migrate.allow_list.script import AllowList
from migrate.cluster.model import Entry
from migrate.drift.baseline import (
    OPTION,
    PENDING,
    RULE,
    SKIP,
    WIRE_FIELD,
    Accepted,
    Baseline,
    BaselineFile,
    canonical,
    entry_line,
)
from migrate.drift.ratchet import Match
from migrate.findings import Finding, Place
from migrate.options import Options
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import names_listed, option, shown


def changed_entries(matches: Iterable[Match], stale: Baseline) -> dict[tuple[str, Entry], Accepted]:
    """For a new entry, by resource, the stale line that it was: with its hosts, or its value."""
    by_hosts = {line._replace(kind="", value=None): line for line in stale if line.location}
    by_value = {line._replace(kind="", location=()): line for line in stale if line.location}
    changed, taken = {}, set()
    for each in matches if by_hosts else ():
        for entry in each.new:
            new = entry_line(each.resource, entry, "", canonical(entry.location))
            old = by_hosts.get(new._replace(value=None)) or by_value.get(new._replace(location=()))
            if old and old.kind != RULE and old not in taken:
                changed[each.resource.name, entry] = old
                taken.add(old)
    return changed


def map_drift(
    decision: Decision,
    new: list[Entry],
    changed: dict[tuple[str, Entry], Accepted],
    baseline: Baseline,
    options: Options,
) -> list[Finding]:
    resource = decision.resource
    name, place = shown(resource.name), resource.source.place
    accept = f"accept it with `{options.command('update-baseline')}`"
    if resource.faults and decision.outcome is Outcome.BLOCKED:
        return list(resource.faults)
    if not resource.entries:
        remedy = (
            f"It is skipped: {accept}." if decision.outcome is Outcome.SKIPPED else "Remove it."
        )
        message = f"{name}: the resourcemap is empty"
        return [Finding("empty-map", place(resource.offset), message, remedy, resource.name)]
    # The suggested command must not fold the maps that wait for their turn.
    only = [resource.name] if any(line.kind == PENDING for line in baseline) else []
    if decision.outcome is Outcome.FOLDS:
        code, why = "unfolded-entry", "belongs in hosts.yaml"
        remedy = f"Fold it with `{options.command(only=only)}`."
    elif decision.outcome is Outcome.BLOCKED:
        code, why = "blocked-entry", "is in a map that cannot fold"
        cause = decision.findings[0].message.removeprefix(f"{name}: ")
        remedy = (
            f"Remove it, or resolve what `{options.command('dry-run', only=only)}` shows: {cause}."
        )
    else:
        kind = "skipped" if decision.outcome is Outcome.SKIPPED else decision.kind
        code, why, remedy = "new-leftover", f"is new in a {kind} map", f"Undo it, or {accept}."
        if kind is Kind.SHARED:
            each = options.command(only=only, per_host=[resource.name])
            remedy = (
                f"If each host has that much, fold it with `{each}`. If not, undo it, or {accept}."
            )
    findings = []
    for entry in new:
        message = f"{name}: {_described(entry)} has no effect, and {why}"
        if old := changed.get((resource.name, entry)):
            was = f"{described_line(old)} was changed to {_described(entry)}"
            message = f"{name}: {was}, which has no effect and {why}"
        findings.append(Finding(code, place(entry.offset), message, remedy, resource.name))
    return findings


def described_line(line: Accepted, most: int = 3) -> str:
    value = str(line.value).lower() if isinstance(line.value, bool) else line.value
    return f"{shown(value) if value else 'the entry'} on {names_listed(line.location, most)}"


def accepted_line(line: Accepted) -> str:
    """What a line of the baseline accepts, in words."""
    if line.kind == OPTION:
        return option(f"--{line.option}", str(line.value)) + f" for {line.file}" * bool(line.file)
    if line.kind == WIRE_FIELD:
        return f"{line.field} is live in the schema"
    what = described_line(line, len(line.location)) if line.location else "its map"
    return f"{shown(line.resource)}: {what} ({line.kind}, in {line.file})"


def _described(entry: Entry) -> str:
    return f"{entry.value or 'the entry'} on {names_listed(entry.location, 3)}"


def allow_list_drift(script: AllowList, options: Options) -> Iterator[Finding]:
    message = f'no resourcemap is left, but {ALLOW_LIST} still allows "resourcemap"'
    remedy = "Remove it by hand." if script.computed else f"Remove it with `{options.command()}`."
    for offset in script.offsets:
        yield Finding("stale-allow-list", script.source.place(offset), message, remedy)


def missing_key_notice(script: AllowList) -> Iterator[Finding]:
    if not script.offsets:
        message = f'a resourcemap is left, but {ALLOW_LIST} does not list "resourcemap"'
        remedy = "If the build rejects the map, remove or park it, or list the key again."
        offset = script.source.text.find(ALLOW_LIST)
        yield Finding("key-not-allowed", script.source.place(offset), message, remedy)


def wire_drift(fields: dict[str, Place], baseline: Baseline, options: Options) -> Iterator[Finding]:
    remedy = f"Comment it out again, or accept it with `{options.command('update-baseline')}`."
    for name, place in fields.items():
        if Accepted(WIRE_FIELD, field=name) not in baseline:
            message = f"{name} is live in the schema, so a resourcemap may reach the controller"
            yield Finding("live-wire-field", place, message, remedy)


def stale_notices(stale: Baseline, file: BaselineFile, options: Options) -> Iterator[Finding]:
    source = file.source
    starts = source.line_starts if stale else ()
    offsets = {source.text[at : source.line_end(at)].strip(" ,"): at for at in starts}
    remedy = f"Delete the line, or prune with `{options.command('update-baseline')}`."
    for line in stale:
        if stale[line] < file.lines[line]:
            message = f"{shown(line.resource or line.field or line.option)}: this line is doubled"
        elif line.kind == WIRE_FIELD:
            message = f"{shown(line.field)} is accepted, but is no longer in the schema"
        elif line.kind == OPTION:
            message = f"--{line.option} is recorded for {line.file}, which is no longer a cluster's"
        elif line.kind == SKIP:
            message = f"{shown(line.resource)} is skipped, but no longer has a map in {line.file}"
        elif line.kind == RULE:
            message = (
                f"{shown(line.resource)} has a rule, but is no longer a resource in {line.file}"
            )
        else:
            where = names_listed(line.location, 3) or "its map"
            message = f"{shown(line.resource)}: the line for {where} matches nothing in {line.file}"
        place = source.place(offsets.get(file.as_written(line).line(), 0))
        yield Finding("stale-baseline", place, message, remedy, line.resource or None)
