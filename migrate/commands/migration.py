"""The migration and its dry run: survey, plan, describe, and then prove and perhaps write."""

from contextlib import nullcontext

from migrate.child import Child
from migrate.options import Options
from migrate.pipeline.closing import with_closing_advice, write_changes
from migrate.pipeline.planning import plan_cluster, plan_migration
from migrate.pipeline.reporting import describe
from migrate.pipeline.survey import locate, read_files
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.writer import locked


def migrate(repository: Repository, options: Options, child: Child) -> Report:
    is_preview = options.mode == "dry-run"
    with nullcontext() if is_preview else locked(repository):
        survey = read_files(locate(repository, options))
        clusters = [plan_cluster(survey, child, cluster) for cluster in survey.clusters]
        plan = plan_migration(survey, child, clusters)
        if options.verify:
            from migrate.pipeline.verification import verified_migration  # a tenth of a small run

            report = verified_migration(survey, child, plan)
        else:
            report = describe(survey, plan)
            if not (report.exit_code or is_preview):
                report = write_changes(repository, report)
        return with_closing_advice(options, report)
