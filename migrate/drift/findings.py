"""Each kind of drift as a finding, with the one action that fixes it."""

from collections.abc import Iterator

from migrate.cluster.allow_list import AllowList
from migrate.cluster.model import Entry, Resource
from migrate.drift.baseline import (
    SKIP,
    WIRE_FIELD,
    Accepted,
    Baseline,
    entry_lines,
    skip_line,
)
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.wire_fields import LiveField
from migrate.findings import Finding
from migrate.options import Options
from migrate.plan.decision import Decision, Outcome
from migrate.vocabulary import ALLOW_LIST
from migrate.wording import names_listed, shown


def unaccepted(resource: Resource, baseline: Baseline) -> list[Entry]:
    if not baseline:
        return resource.entries
    used = Baseline()
    entries = []
    lines = entry_lines(resource, skip_line(resource) in baseline)
    for entry, line in zip(resource.entries, lines, strict=True):
        used[line] += 1
        if used[line] > baseline[line]:
            entries.append(entry)
    return entries


def is_settled(resource: Resource, baseline: Baseline) -> bool:
    """Whether the baseline covers the whole map, so that it needs no classifying."""
    is_whole = bool(resource.entries) and not resource.faults
    return (is_whole or skip_line(resource) in baseline) and not unaccepted(resource, baseline)


def map_drift(decision: Decision, baseline: Baseline, options: Options) -> list[Finding]:
    resource = decision.resource
    name, place = shown(resource.name), resource.source.place
    accept = f"accept it with `{options.command('update-baseline')}`"
    if resource.faults and decision.outcome is Outcome.BLOCKED:
        return list(resource.faults)
    if not resource.entries:
        is_skipped = decision.outcome is Outcome.SKIPPED
        remedy = f"It is skipped: {accept}." if is_skipped else "Remove it."
        message = f"{name}: the resourcemap is empty"
        return [Finding("empty-map", place(resource.offset), message, remedy, resource.name)]
    if decision.outcome is Outcome.FOLDS:
        code, why = "unfolded-entry", "belongs in hosts.yaml"
        remedy = f"Fold it with `{options.command()}`."
    elif decision.outcome is Outcome.BLOCKED:
        code, why = "blocked-entry", "is in a map that cannot fold"
        cause = decision.findings[0].message.removeprefix(f"{name}: ")
        remedy = f"Remove it, or resolve what `{options.command('dry-run')}` shows: {cause}."
    else:
        code = "new-leftover"
        why = (
            f"is new in a {'skipped' if decision.outcome is Outcome.SKIPPED else decision.kind} map"
        )
        remedy = f"Remove it, or {accept}."
    return [
        Finding(
            code,
            place(entry.offset),
            f"{name}: {_described(entry)} has no effect, and {why}",
            remedy,
            resource.name,
        )
        for entry in unaccepted(resource, baseline)
    ]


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


def wire_drift(fields: list[LiveField], baseline: Baseline, options: Options) -> Iterator[Finding]:
    remedy = f"Comment it out again, or accept it with `{options.command('update-baseline')}`."
    for name, place in fields:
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
            message = f"{shown(line.resource or line.field)}: this line is doubled"
        elif line.kind == WIRE_FIELD:
            message = f"{shown(line.field)} is accepted, but is no longer in the schema"
        elif line.kind == SKIP:
            message = f"{shown(line.resource)} is skipped, but no longer has a map in {line.file}"
        else:
            where = names_listed(line.location, 3)
            message = f"{shown(line.resource)}: the line for {where} matches nothing in {line.file}"
        place = source.place(offsets.get(file.as_written(line).line(), 0))
        yield Finding("stale-baseline", place, message, remedy, line.resource or None)
