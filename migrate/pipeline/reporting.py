"""From a plan to its report, before anything is built or written."""

from migrate.cluster import ranges
from migrate.cluster.layout import Evidence
from migrate.cluster.model import Resource
from migrate.drift.coverage import match
from migrate.pipeline.planning import ClusterPlan, Plan
from migrate.pipeline.survey import Survey
from migrate.plan.classify import Kind
from migrate.plan.decision import Choices, Outcome
from migrate.progress import Progress
from migrate.reports import summary, verdicts
from migrate.reports.report import BaselineSummary, ClusterSummary, Proof, Report
from migrate.repository.mentions import find_mentions, mentions_map
from migrate.text.patch import patch_of
from migrate.wording import names_listed


def describe(survey: Survey, plan: Plan, progress: Progress) -> Report:
    """The plan's report. It has changes only if nothing stops them and their meaning is proved."""
    baseline = survey.baseline
    mapped = [each for each in plan.clusters if each.decisions]
    clusters = [_summary(survey, plan, each) for each in mapped]
    report = Report(plan.findings, clusters)
    if report.exit_code:
        return report
    progress.step = "looking for other mentions"
    is_from_top = bool(baseline.prefix) and any(c.before is baseline.source for c in plan.changes)
    shows_patch = survey.options.mode == "dry-run" or survey.options.format != "text"
    weak = (Evidence.OPTION, Evidence.COMMENT)
    return report._replace(
        changes=plan.changes,
        patch=patch_of(plan.changes, baseline.prefix * is_from_top) if shows_patch else "",
        baseline=BaselineSummary.between(baseline.source.path, baseline.lines, plan.baseline),
        build=summary.build_lines(
            survey.scripts, plan.scripts, plan.staying, plan.other_maps, bool(survey.live_fields)
        ),
        proofs=_proofs(survey, plan),
        unproved=[
            each.cluster.inventory.source.path
            for each in mapped
            if any(key.style_evidence in weak for key in each.written_keys)
        ],
        mentions=_mentions(survey, plan),
        notes=_notes(survey, plan, is_from_top),
        next_command=_next_command(survey, plan),
    )


def _summary(survey: Survey, plan: Plan, each: ClusterPlan) -> ClusterSummary:
    cluster = each.cluster
    others = {
        name
        for other in survey.clusters
        if other is not cluster and other.path != cluster.path
        for name in other.resources.mapped
    }
    pools = [
        d.resource
        for d in each.decisions
        if d.kind is Kind.SHARED and d.outcome in (Outcome.STAYS, Outcome.PARKED)
    ]
    choices = Choices(per_host=frozenset(pool.name for pool in pools), park_unknown=True)
    small = [pool for pool in pools if _size(pool) <= 2 * len(cluster.inventory.hosts) + 1000]
    as_per_host = cluster._replace(choices=choices).decide(small) if small else []
    hints = summary.Hints({d.resource.name: d for d in as_per_host}, others)
    rewrite = each.rewrite.hosts if each.rewrite else None
    return summary.summarize(
        cluster.hosts.layout, cluster.inventory, each.decisions, rewrite, plan.findings, hints
    )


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
    if unsettled:
        names = names_listed([decision.resource.name for decision in unsettled])
        is_pending = any(decision.outcome is Outcome.PENDING for decision in unsettled)
        accept = survey.options.command("freeze" if is_pending else "update-baseline")
        notes.append(f"--check will fail on what the baseline lacks: {names}. Run `{accept}`.")
    if "snapshot" in survey.options.typed:
        notes.append(
            "A plain --check reads the snapshot only if it is a setting in pyproject.toml."
        )
    if not survey.scripts and survey.found.listing.prefix:
        notes.append("This is a subfolder of a git checkout: no allow-list was sought above it.")
    if is_from_top and survey.options.mode == "dry-run":
        notes.append("The baseline is at the checkout's top, so apply the patch there.")
    return notes


def _next_command(survey: Survey, plan: Plan) -> str:
    options = survey.options
    if options.mode == "dry-run" and plan.changes:
        return options.command()
    keys = [key for each in plan.clusters if (key := each.found_key)]
    return options.command("check", key=keys[:1])


def _mentions(survey: Survey, plan: Plan) -> list[str]:
    """The files that say the word unexpectedly, counting what remains in an edited script."""
    expected = {paths.resources for paths in survey.found.clusters} | {survey.baseline.source.path}
    expected.update(script.source.path for script in survey.scripts if script.listings)
    expected.update(source.path for source in (survey.schema.sources if survey.schema else ()))
    others = (path for path in survey.found.listing.files if path not in expected)
    scripts = [change.before.path for change in plan.scripts if mentions_map(change.after.encode())]
    return sorted(find_mentions(survey.repository, others) + scripts)
