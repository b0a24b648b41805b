"""What the builder's message must hold for a cluster."""

from collections.abc import Iterator
from functools import cache

from migrate.builder.claim import Claim, Expected, Names
from migrate.cluster.fields import read_value
from migrate.cluster.model import KEYWORDS
from migrate.cluster.values import meaning
from migrate.pipeline.cluster_reading import Cluster
from migrate.plan.decision import Decision
from migrate.proofs.wire import sample_of
from migrate.text.edits import Change
from migrate.vocabulary import UNTYPED

_Expectations = Iterator[tuple[tuple[str, str], Expected]]


def names_of(cluster: Cluster) -> Names:
    """Its hosts, its declared resources, and whatever else its hosts may have a value for."""
    resources = {*cluster.resources.types, *(each.resource for each in cluster.inventory.strays)}
    for column in cluster.hosts.columns.values():
        resources.update(*(each.values for each in (column.default, *column.blocks) if each))
    return Names(cluster.inventory.index, resources)


def claim_of(
    cluster: Cluster, names: Names, decisions: list[Decision], change: Change | None
) -> Claim:
    """The folded values, or with no edit of hosts.yaml, the values that it has."""
    path = cluster.hosts.document.path
    if not change:
        return Claim(path, names, dict(_standing(cluster)))
    rules = (name for each in decisions for rule in each.fold.rules.values() for name in rule)
    reaches_all = not KEYWORDS.isdisjoint(rules)
    others = (*cluster.inventory.strays, *cluster.inventory.defaults.values())
    zeros = {each.resource for each in others if meaning(each.value, UNTYPED) in ("0", False)}
    live = cache(lambda: dict(_standing(cluster)))
    return Claim(path, names, dict(_folded(decisions)), change, reaches_all, zeros, live)


def _folded(decisions: list[Decision]) -> _Expectations:
    for resource, *_, fold, _ in decisions:
        for hosts, is_new in ((fold.gains, True), (fold.present, False)):
            for host, entry in hosts.items():
                sample = sample_of(resource.name, resource.type, entry.value)
                yield (host, resource.name), Expected(sample, resource.source, entry.offset, is_new)


def _standing(cluster: Cluster) -> _Expectations:
    """Hosts' own values for declared, static resources. What defaults give is the builder's."""
    file, types = cluster.hosts, cluster.resources.types
    static = types.keys() - cluster.resources.dynamic
    for column in file.columns.values():
        for index, block in enumerate(column.blocks):
            own = block.values if block and column.has_own_values(index) else {}
            for name, node in own.items():
                value = read_value(file.document, node)
                if name in static and value.single and not (value.tag or node.is_null()):
                    sample = sample_of(name, types[name], value)
                    expected = Expected(sample, file.document, node.start, False)
                    yield from (((host, name), expected) for host in file.roster.names[index])
