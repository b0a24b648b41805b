"""The migration and its dry run: survey, plan, describe, and then prove and perhaps write."""

from contextlib import ExitStack
from functools import partial

from migrate.capnp_child import Child, wire_child
from migrate.options import Options
from migrate.progress import Progress
from migrate.reports.report import Report
from migrate.repository.discovery import Found, discover
from migrate.repository.files import Repository


def migrate(repository: Repository, options: Options, progress: Progress) -> Report:
    with ExitStack() as stack:
        if options.mode == "migrate":
            from migrate.repository.writer import locked

            stack.enter_context(locked(repository))
        found = discover(repository, options)
        # pycapnp is slow to import, so it starts now, before the rest of this program is imported.
        needs_wire = found.schemas and (options.built or not options.no_wire)
        wire = stack.enter_context(wire_child()) if needs_wire else None
        return _pipeline(repository, options, found, wire, progress)


def _pipeline(
    repository: Repository, options: Options, found: Found, wire: Child | None, progress: Progress
) -> Report:
    from migrate.pipeline.planning import plan_cluster, plan_migration
    from migrate.pipeline.reporting import describe
    from migrate.pipeline.survey import survey_repository

    survey = survey_repository(repository, options, found, progress)
    replan = partial(plan_cluster, survey, wire, progress)
    plan = plan_migration(survey, list(map(replan, survey.clusters)))
    if options.verify:
        from migrate.pipeline.verification import verified_migration

        return verified_migration(survey, plan, wire, replan, progress)
    report = describe(survey, plan, progress)
    if report.exit_code or options.mode == "dry-run":
        return report
    from migrate.pipeline.writing import write_changes

    return write_changes(repository, report)
