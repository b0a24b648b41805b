"""`--dry-run`: plan and describe the migration, and prove it in a copy if there is a builder."""

from migrate.child import Child
from migrate.commands.next_steps import failures_of_bare_check, new_map_failure
from migrate.drift.accepting import is_returned_map
from migrate.drift.baseline import Accepted
from migrate.drift.ratchet import match
from migrate.options import Options
from migrate.pipeline.planning import Plan, plan_repository
from migrate.pipeline.survey import Survey
from migrate.plan.decision import Outcome
from migrate.reports.plan_report import describe
from migrate.reports.report import CheckFailure, Report
from migrate.repository.files import Repository
from migrate.repository.schema import live_fields


def dry_run(repository: Repository, options: Options, child: Child) -> Report:
    survey, plan = plan_repository(repository, options, child)
    if options.verify:
        # Imported late: it costs 10% of a small run.
        from migrate.commands.verification import verified_migration

        report = verified_migration(survey, child, plan)
    else:
        report = describe(survey, plan)

    if report.changes:
        failing = _drift_that_remains(survey, plan)
        return report._replace(next_command=options.command(), check_failures=failing)
    if report.exit_code:
        return report
    # There is nothing to migrate, so the files are final and a real check can be run on them.
    failing = failures_of_bare_check(options)
    check = options.bare_check().command("check") if failing else None
    return report._replace(next_command=check, check_failures=failing)


def _drift_that_remains(survey: Survey, plan: Plan) -> list[CheckFailure]:
    """What --check will fail on after this migration, as far as the plan shows it."""
    failures = []
    for name in live_fields(survey.schema):
        if Accepted("wire-field", field=name) not in plan.baseline:
            failures.append(CheckFailure("live-wire-field", f"{name} is live in the schema"))
    if not survey.baseline.exists:  # The first migration accepts every map that stays.
        return failures

    for each in plan.clusters:
        for decision in each.decisions:
            is_leftover = decision.outcome in (Outcome.STAYS, Outcome.SKIPPED)
            if is_leftover and match(decision.resource, plan.baseline).new:
                is_returned = is_returned_map(decision, each.cluster.inventory, survey.baseline)
                code = "unfolded-entry" if is_returned else "new-leftover"
                failures.append(new_map_failure(code, decision.resource.name))
    return failures
