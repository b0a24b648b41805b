"""Inherited values that a host's first own ones would hide, planned as gains of that host."""

from collections.abc import Callable, Iterable

from migrate.cluster.fields import read_value
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry, Resource, StrayValue
from migrate.cluster.values import Value, meaning
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.vocabulary import UNTYPED

# A host, a resource, and a test of whether a value of a type is the one that the host would lose.
Loss = tuple[str, str, Callable[[Value, str], bool]]


def plan_copies(
    file: HostsFile, strays: list[StrayValue], losses: Iterable[Loss]
) -> list[Decision]:
    """Each lost value as a group, a profile or the defaults spell it, in the file's order."""
    document, shared = file.document, dict[str, list[Entry]]()
    for stray in strays:
        if not stray.hosts:
            shared.setdefault(stray.resource, []).append(Entry(stray.value, (), stray.offset))
    for column in file.columns.values():
        for name, node in column.default.values.items() if column.default else ():
            shared.setdefault(name, []).append(Entry(read_value(document, node), (), node.start))

    gains: dict[str, dict[str, Entry]] = {}
    for host, name, is_lost in losses:
        type = file.reader.declared.get(name, UNTYPED)
        values = {e.value: e for e in shared.get(name, ()) if e.value.single}
        # The builder may convert a value, and then only a lone one can be told.
        is_lone = len({meaning(value, type) for value in values}) == 1
        if found := [entry for value, entry in values.items() if is_lone or is_lost(value, type)]:
            gains.setdefault(name, {})[host] = found[0]

    copies = []
    for name in sorted(gains, key=lambda name: min(e.offset for e in gains[name].values())):
        type = file.reader.declared.get(name, UNTYPED)
        resource = Resource(name, type, type, False, False, (), [], document, 0)
        fold = Fold()
        fold.gains = gains[name]
        copies.append(Decision(resource, Kind.PER_HOST, [], Outcome.FOLDS, fold, []))
    return copies
