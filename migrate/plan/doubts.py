"""Values that may be live already, in places where only the builder could say."""

from collections.abc import Iterator, Set

from migrate.cluster import ranges
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry, Inventory, LiveValue, StrayValue
from migrate.cluster.strays import related_by_name, unclear_heirs, without_values
from migrate.cluster.values import equal
from migrate.findings import Finding
from migrate.plan.decision import Decision
from migrate.text.source import Source
from migrate.wording import names_listed, option, shown


def find_doubts(
    file: HostsFile, inventory: Inventory, decisions: list[Decision]
) -> Iterator[Finding]:
    """What blocks a fold unless the builder settles it."""
    source, gaining = inventory.source, [each for each in decisions if each.fold.gains]
    if not gaining:
        return
    strays = inventory.strays()
    shared = next((stray for stray in strays if not stray.hosts), None)
    related = related_by_name(file, set().union(*(each.fold.gains for each in gaining)))
    for decision in gaining:
        column = file.column_for(decision.resource.type)
        doubts = list(_other_values(decision, strays, source))
        if shared and not doubts:
            doubts += _hidden_values(decision, shared, without_values(file.roster, column), source)
        yield from doubts
        if default := inventory.defaults.get(decision.resource.name):
            yield from _merged_default(decision, default, source)
        if column.default and column.default.values:
            problem = (
                f"may or may not get the defaults at {source.place(column.default.node.start)}"
            )
            way_out = "write out the values that are inherited today"
            yield from _unclear(decision, unclear_heirs(file.roster, column), problem, way_out)
        if offsets := [related[host] for host in related if host in decision.fold.gains]:
            place = source.place(min(offsets))
            problem = f"may inherit values, or pass them on, by the reference at {place}"
            way_out = "say with --ignore-key that this key passes no values on"
            yield from _unclear(decision, related.keys(), problem, way_out)


def _other_values(decision: Decision, strays: list[StrayValue], hosts: Source) -> Iterator[Finding]:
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
            yield _doubt(decision, entry, problem, _ignoring(stray))


def _hidden_values(
    decision: Decision, stray: StrayValue, valueless: Set[str], hosts: Source
) -> Iterator[Finding]:
    """A doubt if hosts get their first own values, which might hide a shared one."""
    if first := [host for host in decision.fold.gains if host in valueless]:
        problem = (
            f"the first own values of {names_listed(ranges.folded(first), 3)} might hide "
            f"{shown(stray.resource)}, which is {stray.value} at {hosts.place(stray.offset)}"
        )
        yield _doubt(decision, decision.fold.gains[first[0]], problem, _ignoring(stray))


def _merged_default(decision: Decision, default: LiveValue, hosts: Source) -> Iterator[Finding]:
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
        yield _doubt(decision, gains[differing[0]], problem, "keep that with `--prefer-hosts`")


def _unclear(decision: Decision, hosts: Set[str], problem: str, way_out: str) -> Iterator[Finding]:
    """A doubt if any of these hosts gains. `problem` follows their names."""
    if unclear := [host for host in decision.fold.gains if host in hosts]:
        problem = f"{names_listed(ranges.folded(unclear), 3)} {problem}"
        yield _doubt(decision, decision.fold.gains[unclear[0]], problem, way_out)


def _ignoring(stray: StrayValue) -> str:
    if stray.key is None:
        return "move those values to their hosts"
    return f"say that the key holds no values with `{option('--ignore-key', stray.key)}`"


def _doubt(decision: Decision, entry: Entry, problem: str, way_out: str) -> Finding:
    remedy = f"Let the builder settle it with `--verify COMMAND`, {way_out}"
    return decision.resource.blocker("doubt", entry, problem, remedy)
