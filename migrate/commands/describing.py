"""From a plan to its report, before anything is built or written."""

from migrate.commands.planning import ClusterPlan, Plan
from migrate.commands.survey import Survey
from migrate.drift.findings import is_settled
from migrate.layout.model import Evidence, Key
from migrate.progress import Progress
from migrate.reports import summary, verdicts
from migrate.reports.report import BaselineSummary, Proof, Report
from migrate.repository.mentions import find_mentions, mentions_map
from migrate.wording import names_listed


def describe(survey: Survey, plan: Plan, progress: Progress) -> Report:
    baseline = survey.baseline
    mapped = [each for each in plan.clusters if each.decisions]
    clusters = [
        summary.summarize(
            c.cluster.hosts,
            c.cluster.inventory,
            c.decisions,
            c.rewrite and c.rewrite.hosts,
            plan.findings,
        )
        for c in mapped
    ]
    report = Report(plan.findings, clusters)
    if report.exit_code:
        return report
    progress.step = "looking for other mentions"
    is_from_top = bool(baseline.prefix) and any(c.before is baseline.source for c in plan.changes)
    weak = (Evidence.OPTION, Evidence.COMMENT)
    return report._replace(
        changes=plan.changes,
        patch_prefix=baseline.prefix if is_from_top else "",
        baseline=BaselineSummary.between(baseline.source.path, baseline.lines, plan.baseline),
        build=summary.build_lines(
            survey.scripts, plan.scripts, plan.staying, plan.other_maps, bool(survey.live_fields)
        ),
        proofs=_proofs(survey, plan),
        unproved=[
            each.cluster.inventory.source.path
            for each in mapped
            if any(key.style_evidence in weak for key in _written_keys(each))
        ],
        mentions=_mentions(survey, plan),
        notes=_notes(survey, plan, is_from_top),
        next_command=_next_command(survey, plan),
    )


def _written_keys(plan: ClusterPlan) -> list[Key]:
    return [plan.cluster.hosts.layout.keys[d.resource.type] for d in plan.decisions if d.fold.gains]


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
    if new := [d.resource.name for d in plan.staying if not is_settled(d.resource, plan.baseline)]:
        notes.append(
            f"--check will fail on what is not in the baseline: {names_listed(new)}. "
            f"Accept it with `{survey.options.command('update-baseline')}`."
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
    # A check cannot try keys, so it is told one that the hosts' values will not single out.
    for before, after in zip(survey.clusters, plan.clusters, strict=True):
        has_rivals = any(key.rivals for key in before.hosts.layout.keys.values())
        for key in _written_keys(after):
            if key.evidence is Evidence.BUILDER and (has_rivals or not key.path):
                options = options._replace(typed=options.typed | {"key": str(key)})
    return options.command("check")


def _mentions(survey: Survey, plan: Plan) -> list[str]:
    """The files that say the word unexpectedly, counting what remains in an edited script."""
    expected = {paths.resources for paths in survey.found.clusters} | {survey.baseline.source.path}
    expected.update(script.source.path for script in survey.scripts if script.listings)
    expected.update(source.path for source in (survey.schema.sources if survey.schema else ()))
    others = (path for path in survey.found.listing.files if path not in expected)
    scripts = [change.before.path for change in plan.scripts if mentions_map(change.after.encode())]
    return sorted(find_mentions(survey.repository, others) + scripts)
