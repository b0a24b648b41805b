"""Values that may be live already, in places where only the builder could say."""

from collections.abc import Iterator, Set

from migrate.cluster import ranges
from migrate.cluster.model import LiveValue, StrayValue
from migrate.cluster.values import equal
from migrate.findings import Finding
from migrate.plan.decision import Decision
from migrate.text.source import Source
from migrate.wording import names_listed, option, shown


def other_values(decision: Decision, strays: list[StrayValue], hosts: Source) -> Iterator[Finding]:
    """A doubt for each key under which the resource has a value that the map does not give."""
    resource, given = decision.resource, decision.fold.gains
    planned = {entry.value for entry in given.values()}
    reported = set()
    for stray in strays:
        if stray.resource != resource.name or stray.key in reported:
            continue
        entries = [given.get(host) for host in stray.hosts]
        values = {entry and entry.value for entry in entries} if entries else planned
        if not all(value and equal(value, stray.value, resource.type) for value in values):
            reported.add(stray.key)
            entry = next(filter(None, entries), None) or next(iter(given.values()))
            owner = f" on {names_listed(ranges.folded(stray.hosts), 3)}" if stray.hosts else ""
            problem = (
                f"it is also {stray.value}{owner} at {hosts.place(stray.offset)}, which may be live"
            )
            yield _doubt(decision, entry.offset, problem, _ignoring(stray))


def hidden_values(
    decision: Decision, stray: StrayValue, without_values: Set[str], hosts: Source
) -> Iterator[Finding]:
    """A doubt if hosts get their first own values, which might hide a shared one."""
    if first := [host for host in decision.fold.gains if host in without_values]:
        problem = (
            f"the first own values of {names_listed(ranges.folded(first), 3)} might hide "
            f"{shown(stray.resource)}, which is {stray.value} at {hosts.place(stray.offset)}"
        )
        yield _doubt(decision, decision.fold.gains[first[0]].offset, problem, _ignoring(stray))


def merged_default(decision: Decision, default: LiveValue, hosts: Source) -> Iterator[Finding]:
    """A doubt if hosts with values of their own may get another one from the defaults."""
    resource, gains = decision.resource, decision.fold.gains
    differing = [
        h for h, e in gains.items() if e.value and not equal(e.value, default.value, resource.type)
    ]
    if differing:
        problem = (
            f"{names_listed(ranges.folded(differing), 3)} may inherit the default {default.value} "
            f"at {hosts.place(default.offset)}, if the builder merges"
        )
        yield _doubt(
            decision, gains[differing[0]].offset, problem, "keep that with `--prefer-hosts`"
        )


def unclear_inheritance(decision: Decision, hosts: Set[str], problem: str) -> Iterator[Finding]:
    """A doubt if any of these hosts gains. `problem` follows their names."""
    if unclear := [host for host in decision.fold.gains if host in hosts]:
        problem = f"{names_listed(ranges.folded(unclear), 3)} {problem}"
        way_out = "write out the values that are inherited today"
        yield _doubt(decision, decision.fold.gains[unclear[0]].offset, problem, way_out)


def _ignoring(stray: StrayValue) -> str:
    if stray.key is None:
        return "move those values to their hosts"
    return f"say that the key holds no values with `{option('--ignore-key', stray.key)}`"


def _doubt(decision: Decision, offset: int, problem: str, way_out: str) -> Finding:
    name = decision.resource.name
    remedy = (
        f"Let the builder settle it with `--verify COMMAND --built FILE`, {way_out}, "
        f"or leave this map alone with `{option('--skip', name)}`."
    )
    place = decision.resource.source.place(offset)
    return Finding("doubt", place, f"{shown(name)}: {problem}", remedy, name)
