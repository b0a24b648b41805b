"""From a survey to every change of a migration, proved but not yet written."""

from collections.abc import Iterable
from typing import NamedTuple

from migrate.allow_list.proof import prove_allow_list
from migrate.allow_list.script import AllowList
from migrate.child import CODEMOD, Child
from migrate.drift.accepting import after_migration
from migrate.drift.baseline import Baseline
from migrate.drift.recorded import option_line, with_decisions
from migrate.findings import Finding, attempt, attempt_each, worst
from migrate.layout.resource_search import read_declarations
from migrate.options import Options
from migrate.pipeline import blockers
from migrate.pipeline.cluster_plan import ClusterPlan, plan_cluster
from migrate.pipeline.other_files import with_names_found_elsewhere
from migrate.pipeline.recorded_options import with_typed_options
from migrate.pipeline.survey import Survey, other_maps, present_in
from migrate.pipeline.survey_clusters import cluster_of, template_maps
from migrate.pipeline.surveying import survey_repository
from migrate.plan.decision import Decision
from migrate.repository.files import Repository
from migrate.repository.other_maps import OtherMap
from migrate.text.edits import Change


class Plan(NamedTuple):
    """A whole migration."""

    clusters: list[ClusterPlan]
    staying: list[Decision]  # the maps that are still there afterwards
    other_maps: list[OtherMap]  # maps elsewhere, which the builder may read
    scripts: list[Change]  # the edits that take the key out of the allow-list
    baseline: Baseline  # the baseline's lines afterwards
    changes: list[Change]  # every edit in the order of writing, or none if the run must stop
    findings: list[Finding]


def plan_repository(repository: Repository, options: Options, child: Child) -> tuple[Survey, Plan]:
    survey = survey_repository(repository, options)
    clusters = [plan_cluster(survey, child, cluster) for cluster in survey.clusters]
    plan = plan_migration(survey, child, clusters)
    _keep_until_exit(survey, plan)
    return survey, plan


def _keep_until_exit(*values: object) -> None:
    """Keep Python from freeing the parsed files node by node just before the process ends.

    That takes 37 ms with 10,000 hosts, which is 3% of the run. A list that holds itself is freed
    only by the garbage collector, and `cli.main` turns that off.
    """
    cycle: list[object] = [*values]
    cycle.append(cycle)


def plan_migration(survey: Survey, child: Child, clusters: list[ClusterPlan]) -> Plan:
    """Join the clusters' plans, and add the edits of the allow-list, baseline and snapshots."""
    decisions: list[Decision] = []
    findings = list(survey.findings)
    for cluster in clusters:
        decisions += cluster.decisions
        findings += with_names_found_elsewhere(survey, cluster.cluster, cluster.findings)

    staying = [decision for decision in decisions if not decision.map_goes]
    elsewhere = _maps_elsewhere(survey, clusters)
    scripts: list[Change] = []
    if not staying and not keeping_the_key(elsewhere, survey.options.park):
        findings += blockers.computed_allow_lists(survey)
        if not worst(findings):
            scripts, faults = _allow_list_changes(survey, child)
            findings += faults

    baseline = _new_baseline(survey, clusters, decisions)
    snapshot = None
    if survey.snapshot_paths() and not worst(findings):
        snapshot, faults = attempt(_snapshot_changes, survey, clusters, baseline)
        findings += faults

    # Hosts gain their values before the maps go, and the key leaves the allow-list last. A run
    # that is cut short between two files has then lost nothing.
    hosts = _that_exist(cluster.rewrite.change for cluster in clusters)
    resources = _that_exist(cluster.resources_change for cluster in clusters)
    changes = [*(snapshot or ()), *hosts, *survey.baseline.changes(baseline), *resources, *scripts]

    findings += _doubts_that_block(survey, clusters)
    findings += blockers.shared_files(survey, hosts + resources)
    findings += blockers.writes_outside(survey, changes)
    if worst(findings):
        changes = []
    return Plan(clusters, staying, elsewhere, scripts, baseline, changes, findings)


def keeping_the_key(elsewhere: list[OtherMap], parks: bool) -> list[OtherMap]:
    """The maps that the allow-list must go on allowing. With --park, tests are to be updated."""
    if not parks:
        return elsewhere
    return [other for other in elsewhere if not other.in_test]


def _that_exist(changes: Iterable[Change | None]) -> list[Change]:
    return [change for change in changes if change]


def _maps_elsewhere(survey: Survey, clusters: list[ClusterPlan]) -> list[OtherMap]:
    in_templates = []
    for cluster in clusters:
        if cluster.decisions:  # The survey has the templates of the clusters with no maps.
            in_templates += template_maps(cluster.new_resources)
    return in_templates + other_maps(survey)


def _allow_list_changes(survey: Survey, child: Child) -> tuple[list[Change], list[Finding]]:
    """The proved edit of each script that lists the key, and why any could not be made."""

    def without_key(script: AllowList) -> Change:
        child.call(CODEMOD, "remove_from_allow_list", script.source)
        change = Change(script.source, child.result([script.source.path]))
        prove_allow_list(script, change.after)
        return change

    with_key = [script for script in survey.scripts if script.listings]
    return attempt_each(without_key, with_key)


def _new_baseline(
    survey: Survey, clusters: list[ClusterPlan], decisions: list[Decision]
) -> Baseline:
    lines = after_migration(survey.baseline, decisions, present_in(survey))
    found_keys = []
    for plan in clusters:
        if plan.found_key:
            found_keys.append(option_line(plan.cluster.path, "key", plan.found_key))
    return with_decisions(with_typed_options(survey, lines), found_keys)


def _snapshot_changes(survey: Survey, plans: list[ClusterPlan], baseline: Baseline) -> list[Change]:
    """The edits of the snapshots. The new files are read afresh, just as --check will read them."""
    # Imported late: few runs have a snapshot.
    from migrate.pipeline.snapshots import snapshots_after_migration

    new_baseline = survey.baseline._replace(lines=baseline)
    migrated = []
    for plan in plans:
        old = plan.cluster
        if old.options.snapshot:
            with_rules = new_baseline.resources("rule", old.path)
            resources = read_declarations(plan.new_resources.document, with_rules)
            options = old.options._replace(key=plan.found_key or old.options.key)
            migrated.append(cluster_of(survey, resources, plan.new_hosts.document, options))
    return snapshots_after_migration(survey, migrated)


def _doubts_that_block(survey: Survey, clusters: list[ClusterPlan]) -> list[Finding]:
    """The clusters' doubts, unless the builder's message is going to settle them."""
    if survey.reads_messages:
        return []
    return [doubt for cluster in clusters for doubt in cluster.doubts]
