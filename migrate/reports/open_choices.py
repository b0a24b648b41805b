"""What the user may still want to decide about the maps that stay."""

from migrate.cluster.model import Resource
from migrate.cluster.values import possible_numbers
from migrate.drift.accepting import is_accepted_pool
from migrate.drift.ratchet import match
from migrate.findings import worst
from migrate.grouping import grouped
from migrate.options import Options
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.planning import Plan
from migrate.pipeline.survey import Survey
from migrate.plan.classify import Kind
from migrate.plan.decide import decide
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.reports.report import ClusterSummary, PerHostQuestion, ResourceSummary
from migrate.repository.schema import live_fields
from migrate.vocabulary import NUMERIC, UNTYPED


def is_news(survey: Survey, decision: Decision) -> bool:
    """Whether the user asked about this map, or has not been told of it before."""
    if survey.options.only:
        return decision.resource.name in survey.options.only
    return decision.map_goes or not match(decision.resource, survey.baseline.lines).is_settled


def can_park(survey: Survey, plan: Plan) -> bool:
    """Whether to offer --park: it would run, and would let the key leave the allow-list."""
    has_key = any(script.offsets for script in survey.scripts)
    if not has_key or plan.other_maps or live_fields(survey.schema):
        return False
    if any(decision.outcome is not Outcome.STAYS for decision in plan.staying):
        return False
    return any(is_news(survey, decision) for decision in plan.staying)


def per_host_question(
    survey: Survey, plan: Plan, clusters: list[ClusterSummary]
) -> PerHostQuestion | None:
    pools = _possible_pools(survey, plan)
    if not pools:
        return None
    amounts = [pool for pool in pools if _is_an_amount(pool)]
    others = [pool for pool in pools if not _is_an_amount(pool)]
    rows = [row for cluster in clusters for row in cluster.resources]
    blocking = {row.name for row in rows if row.blocks_if_per_host}
    blocked = [pool for pool in pools if pool.name in blocking]
    return PerHostQuestion(
        likely=_names(others),
        possible={name: _total_if_per_host(name, rows) for name in _names(amounts)},
        would_block=_names(blocked),
        preview_commands=_preview_commands(survey.options, others + amounts),
    )


def _possible_pools(survey: Survey, plan: Plan) -> list[Resource]:
    """The maps that do not fold, but would with --per-host."""
    decisions = [decision for cluster in plan.clusters for decision in cluster.decisions]
    # Once a map has been parked, it is a comment, and --per-host can no longer fold it.
    is_written = survey.options.mode != "dry-run" and not worst(plan.findings)
    outcomes = {Outcome.STAYS} if is_written else {Outcome.STAYS, Outcome.PARKED}
    unfolded = [decision for decision in decisions if decision.outcome in outcomes]
    return [decision.resource for decision in unfolded if _may_be_per_host(survey, decision)]


def fold_if_per_host(cluster: Cluster, decision: Decision) -> Fold | None:
    """How a pool would fold with --per-host, taking every unmarked host for a server."""
    resource = decision.resource
    if decision.kind is not Kind.SHARED or resource.is_pool:
        return None
    for entry in resource.entries:
        for name in entry.location:
            if "[" in name and cluster.inventory.index.listed(name) == [name]:
                return None  # the range is too large to list
    options = cluster.options._replace(
        per_host=(resource.name,), server=("all",), park_unknown=True, prefer_hosts=True
    )
    return decide(resource, cluster.inventory, options).fold


def _total_if_per_host(name: str, rows: list[ResourceSummary]) -> str | None:
    """The resource's total. There is no single one if several clusters have it."""
    namesakes = [row for row in rows if row.name == name]
    return namesakes[0].total_if_per_host if len(namesakes) == 1 else None


def _may_be_per_host(survey: Survey, decision: Decision) -> bool:
    if not survey.options.only and is_accepted_pool(decision, survey.baseline):
        return False  # whoever accepted the pool has answered this
    is_pool = decision.kind is Kind.SHARED
    return is_pool and not decision.resource.is_pool and is_news(survey, decision)


def _names(pools: list[Resource]) -> list[str]:
    return list(dict.fromkeys(pool.name for pool in pools))


def _preview_commands(options: Options, pools: list[Resource]) -> list[str]:
    """One command for all the pools, unless clusters have maps of one name.

    --per-host would reach all of those maps, so then each cluster gets a command of its own.
    """
    if not any(pool.has_namesake for pool in pools):
        return [options.command("dry-run", per_host=_names(pools))]
    by_file = grouped((pool.source.path, pool) for pool in pools)
    return [
        options.command("dry-run", per_host=_names(own), resources=path)
        for path, own in by_file.items()
    ]


def _is_an_amount(resource: Resource) -> bool:
    if resource.type == UNTYPED:
        return any(possible_numbers(entry.value.text) for entry in resource.entries)
    return resource.type == NUMERIC
