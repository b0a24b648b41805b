"""What the builder's message must hold for a cluster."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from migrate.builder.claim import Claim, Expected, Names
from migrate.cluster.model import KEYWORDS
from migrate.cluster.values import meaning, read_value
from migrate.pipeline.cluster_plan import ClusterPlan
from migrate.pipeline.cluster_reading import Cluster
from migrate.plan.decision import Decision
from migrate.proofs.wire import sample_of
from migrate.vocabulary import UNTYPED

_Expectations = Iterator[tuple[tuple[str, str], Expected]]


def names_of(cluster: Cluster) -> Names:
    """Its hosts, its declared resources, and whatever else its hosts may have a value for."""
    resources = {*cluster.resources.types, *(each.resource for each in cluster.inventory.strays)}
    for column in cluster.hosts.columns.values():
        resources.update(*(each.values for each in (column.default, *column.blocks) if each))
    return Names(cluster.inventory.index, resources)


def standing_claim(cluster: Cluster, names: Names) -> Claim:
    """The values that hosts.yaml has."""
    return Claim(cluster.hosts.document.path, names, dict(_standing(cluster)))


def claim_of(plan: ClusterPlan, names: Names) -> Claim:
    """The folded values, or with no edit of hosts.yaml, the values that it has."""
    cluster, change = plan.cluster, plan.rewrite.change
    if not change:
        return replace(standing_claim(cluster, names), doubts=plan.doubts)
    rules = (name for d in plan.decisions for rule in d.fold.rules.values() for name in rule)
    reaches_all = not KEYWORDS.isdisjoint(rules)
    others = (*cluster.inventory.strays, *cluster.inventory.defaults.values())
    zeros = {each.resource for each in others if meaning(each.value, UNTYPED) in ("0", False)}
    folded, live = dict(_folded(plan.decisions)), cache(lambda: dict(_standing(cluster)))
    return Claim(change.before.path, names, folded, change, plan.doubts, reaches_all, zeros, live)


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
