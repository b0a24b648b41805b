"""The migration: plan and describe it, then write it, with the builder's proof if there is one."""

from migrate.child import Child
from migrate.commands.next_steps import with_next_steps
from migrate.commands.write import write_changes
from migrate.options import Options
from migrate.pipeline.planning import plan_repository
from migrate.reports.plan_report import describe
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.writer import locked


def migrate(repository: Repository, options: Options, child: Child) -> Report:
    with locked(repository):
        survey, plan = plan_repository(repository, options, child)
        if options.verify:
            # Imported late: it costs 10% of a small run.
            from migrate.commands.verification import verified_migration

            report = verified_migration(survey, child, plan)
        else:
            report = describe(survey, plan)
            if not report.exit_code:
                report = write_changes(repository, plan.changes, report)
        return with_next_steps(options, survey.found.listing, report)
