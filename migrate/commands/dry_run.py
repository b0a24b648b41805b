"""`--dry-run`: plan and describe the migration, and prove it in a copy if there is a builder."""

from migrate.child import Child
from migrate.options import Options
from migrate.pipeline.planning import plan_repository
from migrate.pipeline.reporting import describe
from migrate.reports.report import Report
from migrate.repository.files import Repository


def dry_run(repository: Repository, options: Options, child: Child) -> Report:
    survey, plan = plan_repository(repository, options, child)
    if options.verify:
        from migrate.pipeline.verification import verified_migration  # a tenth of a small run

        report = verified_migration(survey, child, plan)
    else:
        report = describe(survey, plan)
    return report._replace(next_command=options.command() if report.changes else None)
