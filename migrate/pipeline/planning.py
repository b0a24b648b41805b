"""From a survey to every change of a migration, proved but not written."""

from functools import partial
from typing import NamedTuple

from migrate.allow_list.proof import prove_allow_list
from migrate.allow_list.script import AllowList
from migrate.child import CODEMOD, Child
from migrate.drift.baseline import Baseline
from migrate.drift.ratchet import after_migration
from migrate.drift.recorded import option_line, with_lines
from migrate.findings import Finding, attempt, attempt_each, worst
from migrate.layout.resource_search import read_declarations
from migrate.options import Options
from migrate.pipeline import blockers
from migrate.pipeline.cluster_plan import ClusterPlan, plan_cluster
from migrate.pipeline.remembering import recorded_options, snapshots
from migrate.pipeline.survey import Survey, template_maps
from migrate.plan.decision import Decision
from migrate.repository.files import Repository
from migrate.repository.other_maps import OtherMap
from migrate.text.edits import Change


class Plan(NamedTuple):
    """A whole migration. `changes` are in the order of writing, and empty if the run must stop."""

    clusters: list[ClusterPlan]
    staying: list[Decision]
    other_maps: list[OtherMap]
    scripts: list[Change]
    baseline: Baseline
    changes: list[Change]
    findings: list[Finding]


def plan_repository(repository: Repository, options: Options, child: Child) -> tuple[Survey, Plan]:
    survey = Survey(repository, options)
    plan = plan_migration(survey, child, [plan_cluster(survey, child, c) for c in survey.clusters])
    # Freeing a large run's trees node by node is slow, and nothing frees a cycle before exit.
    kept: list[object] = [survey, plan]
    kept.append(kept)
    return survey, plan


def plan_migration(survey: Survey, child: Child, clusters: list[ClusterPlan]) -> Plan:
    decisions = [decision for each in clusters for decision in each.decisions]
    staying = [decision for decision in decisions if not decision.map_goes]
    findings = [*survey.findings, *(finding for each in clusters for finding in each.findings)]
    mapped = [each for each in clusters if each.decisions]
    other_maps = [other for each in mapped for other in template_maps(each.new_resources)]
    other_maps += survey.other_maps()
    scripts: list[Change] = []
    if not (staying or other_maps):
        findings += blockers.computed_allow_lists(survey)
        listing = [each for each in survey.scripts if each.listings and not worst(findings)]
        scripts, faults = attempt_each(partial(_without_key, child), listing)
        findings += faults
    hosts = [each.rewrite.change for each in mapped if each.rewrite.change]
    resources = [each.resources_change for each in mapped if each.resources_change]
    baseline = after_migration(survey.baseline, decisions, survey.present())
    found_keys = (option_line(c.cluster.path, "key", key) for c in clusters if (key := c.found_key))
    baseline = with_lines(baseline, [*recorded_options(survey), *found_keys])
    is_clear = not worst(findings)
    snapshot, faults = attempt(_snapshot, survey, clusters, baseline) if is_clear else (None, [])
    findings += faults
    changes = [*(snapshot or ()), *hosts, *survey.baseline.changes(baseline), *resources, *scripts]
    findings += [doubt for each in clusters for doubt in each.doubts if not survey.reads_messages]
    findings += blockers.shared_files(survey, hosts + resources)
    findings += blockers.writes_outside(survey, changes)
    changes = [] if worst(findings) else changes
    return Plan(clusters, staying, other_maps, scripts, baseline, changes, findings)


def _snapshot(survey: Survey, plans: list[ClusterPlan], baseline: Baseline) -> list[Change]:
    """The snapshot of the new files, laid out afresh as --check will lay them out."""
    clusters = []
    for plan in (each for each in plans if each.cluster.options.snapshot):
        old = plan.cluster
        ruled = survey.baseline._replace(lines=baseline).resources("rule", old.path)
        new = read_declarations(plan.new_resources.document, ruled)
        options = old.options._replace(key=plan.found_key or old.options.key)
        clusters.append(survey.cluster_of(new, plan.new_hosts.document, options))
    return snapshots(survey, clusters, is_migration=True)


def _without_key(child: Child, script: AllowList) -> Change:
    child.call(CODEMOD, "remove_from_allow_list", script.source)
    change = Change(script.source, child.result([script.source.path]))
    prove_allow_list(script, change.after)
    return change
