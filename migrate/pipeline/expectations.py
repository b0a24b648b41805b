"""From a cluster and its plan to what the builder's message must hold."""

from migrate.builder.expected_output import ExpectedOutput, HostResource, LiveValue, Names
from migrate.cluster.model import KEYWORDS
from migrate.cluster.values import read_value
from migrate.pipeline.cluster_plan import ClusterPlan
from migrate.pipeline.cluster_reading import Cluster
from migrate.plan.decision import Decision
from migrate.proofs.wire import sample_of
from migrate.proofs.wire_values import Sample
from migrate.vocabulary import UNTYPED
from migrate.yamltext.nodes import Node


def names_of(cluster: Cluster) -> Names:
    """Its hosts, its declared resources, and whatever else its hosts have a value for."""
    in_hosts_file = dict.fromkeys(_resources_in_hosts_file(cluster), UNTYPED)
    return Names(cluster.inventory.index, in_hosts_file | cluster.resources.types)


def expected_now(cluster: Cluster, names: Names) -> ExpectedOutput:
    """What the message must hold without any edit: the values that hosts.yaml has."""
    path = cluster.hosts.document.path
    return ExpectedOutput(path, names, _live_values(cluster), _inherited_values(cluster))


def expected_after(plan: ClusterPlan, names: Names) -> ExpectedOutput:
    """What the message must hold after the plan: the values that it folds, if it folds any."""
    now = expected_now(plan.cluster, names)._replace(doubts=plan.doubts)
    if not plan.rewrite.change:
        return now
    planned = {}
    for decision in plan.decisions:
        resource = decision.resource
        for host, entry in decision.fold.gains.items():
            planned[host, resource.name] = sample_of(resource.name, resource.type, entry.value)
    valued = _resources_in_hosts_file(plan.cluster) | plan.cluster.resources.mapped.keys()
    return now._replace(
        planned=planned,
        change=plan.rewrite.change,
        unvalued=plan.cluster.resources.types.keys() - valued,
        reaches_all=any(map(_reaches_all, plan.decisions)),
    )


def _reaches_all(decision: Decision) -> bool:
    return any(not KEYWORDS.isdisjoint(location) for location in decision.fold.rules.values())


def _resources_in_hosts_file(cluster: Cluster) -> set[str]:
    resources = {stray.resource for stray in cluster.inventory.strays}
    for column in cluster.hosts.columns.values():
        for block in (column.default, *column.blocks):
            if block:
                resources.update(block.values)
    return resources


def _live_values(cluster: Cluster) -> dict[HostResource, LiveValue]:
    """Hosts' own values. Whether they also get the defaults is up to the builder."""
    live = {}
    for column in cluster.hosts.columns.values():
        for index, block in enumerate(column.blocks):
            if not block or not column.has_own_values(index):
                continue
            for resource, node in block.values.items():
                if value := _live_value(cluster, resource, node):
                    for host in cluster.hosts.roster.names[index]:
                        live[host, resource] = value
    return live


def _live_value(cluster: Cluster, resource: str, node: Node) -> LiveValue | None:
    """None unless it is a plain value of a declared, static resource, which a builder must send."""
    types, document = cluster.resources.types, cluster.hosts.document
    if resource not in types or resource in cluster.resources.dynamic:
        return None
    value = read_value(document, node)
    if not value.single or value.tag or node.is_null():
        return None
    sample = sample_of(resource, types[resource], value)
    return LiveValue(sample, document, node.start)


def _inherited_values(cluster: Cluster) -> dict[str, list[Sample]]:
    """By resource, each distinct value that stands in the defaults, a group or a profile."""
    samples: dict[str, dict[Sample, None]] = {}
    for held in (*cluster.inventory.strays, *cluster.inventory.defaults.values()):
        type = cluster.resources.types.get(held.resource, UNTYPED)
        samples.setdefault(held.resource, {})[sample_of(held.resource, type, held.value)] = None
    return {resource: list(own) for resource, own in samples.items()}
