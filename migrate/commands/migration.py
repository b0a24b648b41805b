"""The migration and its dry run: survey, plan, describe, and then perhaps write."""

from contextlib import nullcontext

from migrate.commands.planning import Plan, plan_migration
from migrate.commands.survey import Survey
from migrate.drift.baseline import Baseline
from migrate.drift.findings import is_settled
from migrate.findings import collecting
from migrate.options import Options
from migrate.progress import Progress
from migrate.proofs.builder import confirm_built, run_builder
from migrate.proofs.wire import wire_request
from migrate.reports import summary
from migrate.reports.report import Proof, Report
from migrate.repository.files import Repository
from migrate.repository.listing import checkout_top
from migrate.repository.mentions import find_mentions, mentions_map
from migrate.repository.writer import Writer, locked
from migrate.wording import names_listed


def migrate(repository: Repository, options: Options, report: Report, progress: Progress) -> None:
    writes = options.mode == "migrate"
    with locked(repository) if writes else nullcontext():
        survey = Survey(repository, options, report.findings)
        plan = plan_migration(survey, progress)
        report.clusters = [
            summary.summarize(
                each.cluster.hosts,
                each.cluster.inventory,
                each.decisions,
                each.hosts,
                each.findings,
            )
            for each in plan.clusters
        ]
        if report.exit_code:
            return
        progress.step = "looking for other mentions"
        _describe(survey, plan, report)
        if writes:
            progress.stop()
            _write(survey, plan, report)


def _describe(survey: Survey, plan: Plan, report: Report) -> None:
    options, root = survey.options, survey.repository.root
    report.changes = plan.changes
    report.count_baseline(survey.baseline_path, survey.baseline or Baseline(), plan.baseline)
    report.build = summary.build_lines(
        survey.scripts, plan.scripts, plan.staying, survey.maps_elsewhere, bool(survey.live_fields)
    )
    edits_yaml = any(each.resources for each in plan.clusters)
    fields = sorted({each.wire_field for each in plan.clusters if each.wire_field})
    report.proofs = summary.proofs_before_writing(edits_yaml, fields, survey.schema, options)
    report.mentions = _mentions(survey, plan)
    if new := [d.resource.name for d in plan.staying if not is_settled(d.resource, plan.baseline)]:
        report.notes.append(
            f"--check will fail on what is not in the baseline: {names_listed(new)}. "
            f"Accept it with `{options.command('--update-baseline')}`."
        )
    if not survey.scripts and checkout_top(root) not in (None, root):
        report.notes.append("This is a subfolder of a git checkout, and nothing above it was read.")
    is_preview = options.mode == "dry-run" and plan.changes
    report.next_command = options.command("" if is_preview else "--check")


def _mentions(survey: Survey, plan: Plan) -> list[str]:
    """Files where the word is expected are left out, but not what remains in an edited script."""
    expected = {paths.resources for paths in survey.cluster_paths} | {survey.baseline_path}
    expected.update(script.source.path for script in survey.scripts if script.listings)
    expected.update(source.path for source in (survey.schema.sources if survey.schema else ()))
    others = (path for path in survey.found.files if path not in expected)
    scripts = [change.before.path for change in plan.scripts if mentions_map(change.after.encode())]
    return sorted(find_mentions(survey.repository, others) + scripts)


def _write(survey: Survey, plan: Plan, report: Report) -> None:
    command = survey.options.verify
    writer = Writer(survey.repository)
    report.written = writer.written
    try:
        writer.write(plan.changes)
        if command:
            report.proofs["builder"] = _verify(survey, plan, command)
    except BaseException:
        if command:  # without one, what is written so far is a safe place to stop
            report.restored = True
            with collecting(report.findings):
                writer.restore()
        raise


def _verify(survey: Survey, plan: Plan, command: str) -> Proof:
    options, schema = survey.options, survey.schema
    run_builder(command, survey.repository)
    confirmed = None
    if options.built and schema:
        clusters = [
            (wire_request(schema, each.cluster.hosts.key, options.wire_field), each.decisions)
            for each in plan.clusters
        ]
        confirmed = confirm_built(options.built, survey.repository, schema, clusters)
    return summary.builder_proof(options.built, confirmed)
