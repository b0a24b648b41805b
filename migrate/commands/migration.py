"""The migration and its dry run: survey, plan, describe, and then prove and perhaps write."""

from contextlib import ExitStack
from functools import partial

from migrate.capnp_child import Child
from migrate.options import Options
from migrate.pipeline.closing import with_closing_advice, write_changes
from migrate.pipeline.planning import plan_cluster, plan_migration
from migrate.pipeline.reporting import describe
from migrate.pipeline.survey import locate, read_files
from migrate.pipeline.verification import verified_migration
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.writer import locked


def migrate(repository: Repository, options: Options) -> Report:
    is_preview = options.mode == "dry-run"
    with ExitStack() as stack:
        if not is_preview:
            stack.enter_context(locked(repository))
        site = locate(repository, options)
        needs_wire = site.found.schemas and (options.built or not options.no_wire)
        wire = stack.enter_context(Child()) if needs_wire else None
        survey = read_files(site)
        replan = partial(plan_cluster, survey, wire)
        plan = plan_migration(survey, list(map(replan, survey.clusters)))
        if options.verify:
            report = verified_migration(survey, plan, wire, replan)
        else:
            report = describe(survey, plan)
            if not (report.exit_code or is_preview):
                report = write_changes(repository, report)
        return with_closing_advice(options, report)
