"""What the builder's message must hold for a cluster."""

from collections.abc import Iterator

from migrate.builder.comparison import Expected
from migrate.builder.proof import Claim
from migrate.cluster.fields import read_value
from migrate.cluster.model import KEYWORDS
from migrate.cluster.strays import find_strays
from migrate.cluster.values import Value, meaning
from migrate.pipeline.cluster_reading import Cluster
from migrate.plan.decision import Decision
from migrate.proofs.wire import sample_of
from migrate.proofs.wire_values import Sample
from migrate.text.edits import Change
from migrate.vocabulary import UNTYPED
from migrate.yamltext.nodes import is_null


def claim_of(cluster: Cluster, decisions: list[Decision], change: Change | None) -> Claim:
    """The folded values, or with no edit of hosts.yaml, the values that it has."""
    hosts = [host.name for host in cluster.inventory.hosts]
    expected = _folded(decisions, _with_zero(cluster)) if change else _standing(cluster)
    rules = (name.lower() for d in decisions for rule in d.fold.rules for name in rule.location)
    return Claim(
        cluster.hosts.document.source.path,
        hosts,
        list(expected),
        change,
        not KEYWORDS.isdisjoint(rules),
    )


def _with_zero(cluster: Cluster) -> set[str]:
    """The resources that a group, a profile or the defaults set to zero or false."""
    values = [(stray.resource, stray.value) for stray in find_strays(cluster.hosts)]
    values += [(name, live.value) for name, live in cluster.inventory.defaults.items()]
    return {name for name, value in values if meaning(value, UNTYPED) in ("0", False)}


def _folded(decisions: list[Decision], with_zero: set[str]) -> Iterator[Expected]:
    for decision in decisions:
        resource, samples = decision.resource, dict[Value, Sample]()
        for hosts, is_new in ((decision.fold.gains, True), (decision.fold.present, False)):
            for host, entry in hosts.items():
                assert entry.value
                if entry.value not in samples:
                    samples[entry.value] = sample_of(resource.name, resource.type, entry.value)
                place = resource.source.place(entry.offset)
                yield Expected(
                    host, samples[entry.value], place, is_new, resource.name in with_zero
                )


def _standing(cluster: Cluster) -> Iterator[Expected]:
    """Hosts' own values for declared resources. What they get from defaults is the builder's."""
    file, types = cluster.hosts, cluster.resources.types
    for column in file.columns.values():
        for index, block in enumerate(column.blocks):
            for name, node in (
                block.values.items() if block and column.has_own_values(index) else ()
            ):
                value = read_value(file.document, node)
                if (
                    name in types
                    and name not in cluster.resources.dynamic
                    and value.single
                    and not value.tag
                    and not is_null(node)
                ):
                    sample, place = (
                        sample_of(name, types[name], value),
                        file.document.source.place(node.start),
                    )
                    yield from (
                        Expected(host, sample, place, False) for host in file.roster.names[index]
                    )
