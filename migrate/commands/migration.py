"""The migration and its dry run: survey, plan, describe, and then perhaps write."""

from contextlib import nullcontext
from functools import partial

from migrate.commands.planning import Plan, plan_migration
from migrate.commands.survey import Survey, survey_repository
from migrate.commands.writing import write_changes
from migrate.drift.findings import is_settled
from migrate.options import Options
from migrate.progress import Progress
from migrate.proofs.builder import confirm_built, run_builder
from migrate.proofs.wire import wire_child, wire_request
from migrate.reports import summary
from migrate.reports.report import BaselineSummary, Proof, Report
from migrate.repository.discovery import discover
from migrate.repository.files import Repository
from migrate.repository.mentions import find_mentions, mentions_map
from migrate.repository.writer import locked
from migrate.wording import names_listed


def migrate(repository: Repository, options: Options, progress: Progress) -> Report:
    writes = options.mode == "migrate"
    with locked(repository) if writes else nullcontext():
        found = discover(repository, options)
        # pycapnp is slow to import, so it starts now, beside the parsing.
        needs_wire = found.schemas and not options.no_wire
        with wire_child("try_values") if needs_wire else nullcontext() as wire:
            survey = survey_repository(repository, options, found, progress)
            plan = plan_migration(survey, wire, progress)
        progress.step = "looking for other mentions"
        report = _describe(survey, plan)
        if report.exit_code or not writes:
            return report
        progress.stop()
        verify = partial(_verify, survey, plan, options.verify) if options.verify else None
        return write_changes(repository, report, verify)


def _describe(survey: Survey, plan: Plan) -> Report:
    options, baseline = survey.options, survey.baseline
    clusters = [
        summary.summarize(
            c.cluster.hosts,
            c.cluster.inventory,
            c.decisions,
            c.rewrite and c.rewrite.hosts,
            c.findings,
        )
        for c in plan.clusters
    ]
    report = Report(plan.findings, clusters)
    if report.exit_code:
        return report
    notes = []
    if new := [d.resource.name for d in plan.staying if not is_settled(d.resource, plan.baseline)]:
        notes.append(
            f"--check will fail on what is not in the baseline: {names_listed(new)}. "
            f"Accept it with `{options.command('update-baseline')}`."
        )
    if not survey.scripts and survey.found.listing.prefix:
        notes.append("This is a subfolder of a git checkout: no allow-list was sought above it.")
    is_from_top = survey.baseline.prefix and any(c.before is baseline.source for c in plan.changes)
    if is_from_top and options.mode == "dry-run":
        notes.append("The baseline is at the checkout's top, so apply the patch there.")
    edits_yaml = any(each.rewrite and each.rewrite.resources for each in plan.clusters)
    fields = sorted({each.wire_field for each in plan.clusters if each.wire_field})
    is_preview = options.mode == "dry-run" and plan.changes
    return report._replace(
        changes=plan.changes,
        patch_prefix=baseline.prefix if is_from_top else "",
        baseline=BaselineSummary.between(baseline.source.path, baseline.lines, plan.baseline),
        build=summary.build_lines(
            survey.scripts,
            plan.scripts,
            plan.staying,
            plan.other_maps,
            bool(survey.live_fields),
        ),
        proofs=summary.proofs_before_writing(edits_yaml, fields, survey.schema, options),
        mentions=_mentions(survey, plan),
        notes=notes,
        next_command=options.command("migrate" if is_preview else "check"),
    )


def _mentions(survey: Survey, plan: Plan) -> list[str]:
    """The files that say the word unexpectedly, counting what remains in an edited script."""
    expected = {paths.resources for paths in survey.found.clusters} | {survey.baseline.source.path}
    expected.update(script.source.path for script in survey.scripts if script.listings)
    expected.update(source.path for source in (survey.schema.sources if survey.schema else ()))
    others = (path for path in survey.found.listing.files if path not in expected)
    scripts = [change.before.path for change in plan.scripts if mentions_map(change.after.encode())]
    return sorted(find_mentions(survey.repository, others) + scripts)


def _verify(survey: Survey, plan: Plan, command: str) -> Proof:
    options, schema = survey.options, survey.schema
    run_builder(command, survey.repository)
    confirmed = None
    if options.built and schema:
        clusters = [
            (
                wire_request(
                    schema, str(each.cluster.hosts.layout.keys["Numeric"]), options.wire_field
                ),
                each.decisions,
            )
            for each in plan.clusters
        ]
        confirmed = confirm_built(options.built, survey.repository, schema, clusters)
    return summary.builder_proof(options.built, confirmed)
