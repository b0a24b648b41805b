"""From a plan to its report, before anything is built or written."""

from migrate.cluster import ranges
from migrate.cluster.layout import Evidence
from migrate.cluster.model import Resource
from migrate.drift.coverage import match
from migrate.pipeline.planning import ClusterPlan, Plan
from migrate.pipeline.survey import Survey
from migrate.plan.classify import Kind
from migrate.plan.decision import Choices, Decision, Outcome
from migrate.progress import Progress
from migrate.reports import summary, verdicts
from migrate.reports.report import BaselineSummary, ClusterSummary, Proof, Report
from migrate.repository.mentions import Mention, mentions_in
from migrate.repository.undo import uncommitted
from migrate.text.patch import patch_of
from migrate.wording import names_listed


def describe(survey: Survey, plan: Plan, progress: Progress) -> Report:
    """The plan's report. It has changes only if nothing stops them and their meaning is proved."""
    baseline = survey.site.baseline
    mapped = [each for each in plan.clusters if each.decisions]
    clusters = [_summary(survey, plan, each) for each in mapped]
    report = Report(plan.findings, clusters)
    if report.exit_code:
        return report
    progress.step = "looking for other mentions"
    is_from_top = bool(baseline.prefix) and any(c.before is baseline.source for c in plan.changes)
    pools = (each for each in plan.staying if each.outcome is Outcome.STAYS)
    can_park = not survey.live_fields and any(_is_news(survey, each) for each in pools)
    shows_patch = survey.options.mode == "dry-run" or survey.options.format != "text"
    edited = [change.before.path for change in plan.changes if not change.created]
    is_checkout = survey.site.found.listing.prefix is not None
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
        uncommitted=uncommitted(survey.site.repository, edited) if is_checkout else (),
    )


def _summary(survey: Survey, plan: Plan, each: ClusterPlan) -> ClusterSummary:
    cluster = each.cluster
    others = {
        name
        for other in survey.clusters
        if other is not cluster and other.path != cluster.path
        for name in other.resources.mapped
    }
    news = {
        d.resource.name
        for d in each.decisions
        if d.outcome is Outcome.BLOCKED or _is_news(survey, d)
    }
    pools = [
        d.resource
        for d in each.decisions
        if d.kind is Kind.SHARED
        and d.outcome in (Outcome.STAYS, Outcome.PARKED)
        and d.resource.name in news
    ]
    choices = Choices(per_host=frozenset(pool.name for pool in pools), park_unknown=True)
    small = [pool for pool in pools if _size(pool) <= 2 * len(cluster.inventory.hosts) + 1000]
    as_per_host = cluster._replace(choices=choices).decide(small) if small else []
    hints = summary.Hints({d.resource.name: d for d in as_per_host}, others, news)
    rewrite = each.rewrite.hosts if each.rewrite else None
    copied = sorted({host for decision in cluster.copies for host in decision.fold.gains})
    if rewrite and copied:
        rewrite = rewrite._replace(given_profile=[*rewrite.given_profile, *copied])
    return summary.summarize(
        cluster.hosts.layout, cluster.inventory, each.decisions, rewrite, plan.findings, hints
    )


def _is_news(survey: Survey, decision: Decision) -> bool:
    """Whether the user asked about this map, or has not been told of it before."""
    if survey.options.only:
        return decision.resource.name in survey.options.only
    return decision.map_goes or not match(decision.resource, survey.site.baseline.lines).is_settled


def _size(resource: Resource) -> int:
    return sum(ranges.size(n) for entry in resource.entries for n in entry.location if "[" in n)


def _proofs(survey: Survey, plan: Plan) -> dict[str, Proof]:
    wire = [each.wire for each in plan.clusters if each.wire]
    return {
        "meaning": verdicts.meaning_proof(
            any(c.rewrite and c.rewrite.resources for c in plan.clusters)
        ),
        **({"allow-list": verdicts.ALLOW_LIST_PROVED} if plan.scripts else {}),
        "wire": verdicts.wire_proof(wire, survey.schema, survey.options),
        "builder": verdicts.NO_BUILDER,
    }


def _notes(survey: Survey, plan: Plan, is_from_top: bool) -> list[str]:
    notes = []
    unsettled = [d for d in plan.staying if not match(d.resource, plan.baseline).is_settled]
    if unsettled and survey.options.mode == "dry-run":
        names = names_listed([decision.resource.name for decision in unsettled])
        is_pending = any(decision.outcome is Outcome.PENDING for decision in unsettled)
        accept = survey.options.command("freeze" if is_pending else "update-baseline")
        notes.append(f"--check will fail on what the baseline lacks: {names}. Run `{accept}`.")
    if not survey.scripts and survey.site.found.listing.prefix:
        notes.append("This is a subfolder of a git checkout: no allow-list was sought above it.")
    if is_from_top and survey.options.mode == "dry-run":
        notes.append("The baseline is at the checkout's top, so apply the patch there.")
    return notes


def _mentions(survey: Survey, plan: Plan) -> list[Mention]:
    """The lines that say the word unexpectedly, counting what remains in an edited script."""
    site, found = survey.site, survey.site.found
    expected = {*(each.resources for each in found.clusters), *found.backups, found.baseline}
    expected.update(script.source.path for script in survey.scripts if script.listings)
    expected.update(source.path for source in (survey.schema.sources if survey.schema else ()))
    mentions = [m for c in plan.scripts for m in mentions_in(c.before.path, c.after.encode())]
    for paths, is_excluded in ((found.listing.files, False), (found.listing.excluded, True)):
        for path in paths:
            if path not in expected and (data := site.repository.if_it_says_map(path)):
                is_link = site.repository.real(path) in expected
                mentions += () if is_link else mentions_in(path, data, is_excluded)
    return sorted(mentions)
