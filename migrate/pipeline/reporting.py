"""From a plan to its report, before anything is built or written."""

from migrate import progress
from migrate.cluster.model import Evidence
from migrate.drift.ratchet import match
from migrate.pipeline.planning import ClusterPlan, Plan
from migrate.pipeline.survey import Survey
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.proofs.wire_values import NotUnderstood
from migrate.reports import summary
from migrate.reports.report import BaselineSummary, ClusterSummary, Proof, Report
from migrate.repository.other_maps import Mention, mentions_in
from migrate.repository.schema import live_fields
from migrate.repository.undo import uncommitted
from migrate.text.patch import patch_of
from migrate.vocabulary import ROOT_STRUCT
from migrate.wording import listed


def describe(survey: Survey, plan: Plan) -> Report:
    """The plan's report. It has changes only if nothing stops them and their meaning is proved."""
    baseline = survey.baseline
    mapped = [each for each in plan.clusters if each.decisions]
    clusters = [_summary(survey, plan, each) for each in mapped]
    report = Report(plan.findings, clusters)
    if report.exit_code:
        return report
    progress.step("looking for other mentions")
    is_from_top = bool(baseline.prefix) and any(c.before.path[:3] == "../" for c in plan.changes)
    pools = (each for each in plan.staying if each.outcome is Outcome.STAYS)
    can_park = not live_fields(survey.schema) and any(_is_news(survey, each) for each in pools)
    shows_patch = survey.options.mode == "dry-run" or survey.options.format != "text"
    edited = [change.before.path for change in plan.changes if not change.created]
    is_checkout = survey.found.listing.prefix is not None
    weak = (Evidence.OPTION, Evidence.COMMENT)
    return report._replace(
        changes=plan.changes,
        patch=patch_of(plan.changes, baseline.prefix * is_from_top) if shows_patch else "",
        baseline=BaselineSummary.between(baseline.source.path, baseline.lines, plan.baseline),
        build=summary.build_lines(
            survey.scripts, plan.scripts, plan.staying, plan.other_maps, can_park
        ),
        proofs=_proofs(survey, plan),
        unproved=[
            each.cluster.inventory.source.path
            for each in mapped
            if any(key.style_evidence in weak for key in each.written_keys)
        ],
        mentions=_mentions(survey, plan),
        notes=_notes(survey, plan, is_from_top),
        uncommitted=uncommitted(survey.repository, edited) if is_checkout else (),
    )


def _summary(survey: Survey, plan: Plan, each: ClusterPlan) -> ClusterSummary:
    cluster = each.cluster
    others = [other.resources.mapped for other in survey.clusters if other.path != cluster.path]

    def advice(decision: Decision) -> summary.Advice:
        resource, outcome = decision.resource, decision.outcome
        is_news = outcome is Outcome.BLOCKED or _is_news(survey, decision)
        names = (name for entry in resource.entries for name in entry.location if "[" in name)
        as_per_host = None
        is_pool = decision.kind is Kind.SHARED and outcome in (Outcome.STAYS, Outcome.PARKED)
        if is_news and is_pool and all(cluster.host_index.listed(n) != [n] for n in names):
            asking = cluster.options._replace(per_host=(resource.name,), park_unknown=True)
            as_per_host = cluster._replace(options=asking).decide(resource)
        return summary.Advice(is_news, as_per_host, any(resource.name in own for own in others))

    rewrite = each.rewrite.hosts if each.rewrite else None
    advised = [(decision, advice(decision)) for decision in each.decisions]
    places = cluster.resources.located, cluster.hosts.layout
    return summary.summarize(*places, cluster.inventory, advised, rewrite, plan.findings)


def _is_news(survey: Survey, decision: Decision) -> bool:
    """Whether the user asked about this map, or has not been told of it before."""
    if survey.options.only:
        return decision.resource.name in survey.options.only
    return decision.map_goes or not match(decision.resource, survey.baseline.lines).is_settled


def _proofs(survey: Survey, plan: Plan) -> dict[str, Proof]:
    edits_yaml = any(each.rewrite and each.rewrite.resources for each in plan.clusters)
    meaning = "hosts gain exactly these values; all other data is equal"
    proofs = {
        "meaning": Proof(edits_yaml, edits_yaml, meaning if edits_yaml else "no YAML changes")
    }
    if plan.scripts:
        proofs["allow-list"] = Proof(True, True, "only that element and its own comments are gone")
    builder = Proof(False, False, "--verify shows what the controller will receive")
    return proofs | {"wire": _wire_proof(survey, plan), "builder": builder}


def _wire_proof(survey: Survey, plan: Plan) -> Proof:
    trials, fields = [trial for each in plan.clusters for trial in each.wire], set()
    if not (survey.schema and trials):
        why = "no host gains a value" if survey.schema else "no controller.capnp was found"
        return Proof(False, False, "skipped by --no-wire" if survey.options.no_wire else why)
    for trial in trials:
        if isinstance(trial, NotUnderstood):
            return Proof(True, False, trial.reason)
        if trial.misfits:
            return Proof(True, False, f"not every value fits {trial.field}")
        fields.add(trial.field.removeprefix(ROOT_STRUCT + "."))
    schema = survey.schema.paths[0].rpartition("/")[2]
    return Proof(True, True, f"each value fits {listed(sorted(fields))} in {schema}")


def _notes(survey: Survey, plan: Plan, is_from_top: bool) -> list[str]:
    notes = []
    if not survey.scripts and survey.found.listing.prefix:
        notes.append("This is a subfolder of a git checkout: no allow-list was sought above it.")
    if is_from_top and survey.options.mode == "dry-run":
        notes.append("The baseline is at the checkout's top, so apply the patch there.")
    return notes


def _mentions(survey: Survey, plan: Plan) -> list[Mention]:
    """The lines that say the word unexpectedly, counting what remains in an edited script."""
    found = survey.found
    expected = {*(each.resources for each in found.clusters), *found.backups, found.baseline}
    expected.update(script.source.path for script in survey.scripts if script.listings)
    expected.update(survey.schema.paths if survey.schema else ())
    mentions = [m for c in plan.scripts for m in mentions_in(c.before.path, c.after.encode())]
    for paths, is_excluded in ((found.listing.files, False), (found.listing.excluded, True)):
        for path in paths:
            if path not in expected and (data := survey.repository.if_it_says_map(path)):
                is_link = survey.repository.real(path) in expected
                mentions += () if is_link else mentions_in(path, data, is_excluded)
    return sorted(mentions)
