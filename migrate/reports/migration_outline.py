"""The summary of a migration or a dry run: for a terminal, and for a pull request."""

from migrate.options import Options
from migrate.reports import passages, tables
from migrate.reports.blocks import Command, Heading, Outline, Passage, Sentence
from migrate.reports.report import Report, ResourceSummary
from migrate.wording import counted, listed, shown

_MOST_NAMES = 4  # in a sentence of the last screen, which has few lines to spare
_MOST_MULTIPLIED = 6


def migration_outline(report: Report, options: Options) -> Outline:
    """The ending has the verdict, the open choices and the next command, and fits a screen."""
    ending = [
        _verdict(report) + _parked(report),
        open_choices(report),
        _undoing(report),
        _next_step(report, options),
    ]
    return Outline(_background(report), _headline(report), ending, _recap(report))


def pull_request_outline(report: Report, options: Options) -> Outline:
    """The same text for a dry run and for the migration. It offers no choices."""
    reproducing: Passage = [Sentence("This command makes the change:"), Command(options.command())]
    ending = [_verdict(report), reproducing, passages.ci_advice(report, options)]
    if report.unproved:
        ending.insert(1, [Sentence(_unproved_style(report))])
    return Outline(_background(report), [*_headline(report), _not_moved(report)], ending)


def _not_moved(report: Report) -> Passage:
    resources = [resource for cluster in report.clusters for resource in cluster.resources]
    names = [_leftover(each) for each in resources if each.outcome not in ("folds", "removed")]
    if not names:
        return []
    return [Sentence(f"Not moved, and still without effect: {listed(names, most=12)}.")]


def _leftover(resource: ResourceSummary) -> str:
    name = shown(resource.name)
    return f"the rest of {name}" if resource.is_split else name


def blocked_plan(report: Report) -> list[Passage]:
    """What a blocked run would have done."""
    plan: list[Passage] = []
    for cluster in report.clusters:
        plan.append(tables.staying(cluster))
        plan.append(tables.going_live(cluster, is_blocked=True))
    return plan


def code_to_update(report: Report) -> Passage:
    """The mentions that may fail the next run's build, such as a test of the allow-list."""
    included = [mention for mention in report.mentions if not mention.is_excluded]
    return tables.mentions([mention for mention in included if not mention.is_prose])


def _background(report: Report) -> list[Passage]:
    staying = [tables.staying(cluster) for cluster in report.clusters]
    facts = passages.bookkeeping(report) + tables.mentions(report.mentions)
    return [*passages.notices(report), *staying, facts]


def _headline(report: Report) -> list[Passage]:
    live = [tables.going_live(cluster, is_blocked=False) for cluster in report.clusters]
    return [*live, tables.uses(report.uses), *map(tables.effects, report.messages)]


def _recap(report: Report) -> Passage:
    clusters = [cluster for cluster in report.clusters if cluster.folding]
    if not clusters:
        return []
    folding = [resource for cluster in clusters for resource in cluster.folding]
    text = f"Goes live, in short: {tables.values_on_hosts(clusters)}."
    # A pool of licences that was multiplied by mistake passes every proof, and shows only here.
    multiplied = [resource for resource in folding if resource.is_multiplied]
    if multiplied:
        totals = _totals(multiplied, _MOST_MULTIPLIED)
        text += f" --per-host multiplies these, so make sure that none is a pool: {totals}."
    else:
        text += f" Totals: {_totals(folding, _MOST_NAMES)}."
    if dropped := sum(resource.dropped for resource in folding):
        text += f" --prefer-hosts drops {counted(dropped, 'value')}."
    if report.uses:
        text += ' Also check the lines under "Used by".'
    return [Heading(text)]


def _totals(resources: list[ResourceSummary], most: int) -> str:
    return listed(list(map(_total, resources)), most, "resource")


def _total(resource: ResourceSummary) -> str:
    if resource.total_counts_hosts:
        return f"{shown(resource.name)} on {counted(int(resource.total_after), 'host')}"
    return f"{shown(resource.name)} {tables.total_change(resource)}"


def _verdict(report: Report) -> Passage:
    build: Passage = [Sentence(line, "build.py") for line in report.build]
    return passages.proofs(report) + build + passages.tests_to_update(report)


def _parked(report: Report) -> Passage:
    resources = [resource for cluster in report.clusters for resource in cluster.resources]
    names = [_leftover(resource) for resource in resources if resource.outcome == "parked"]
    if not names:
        return []
    return [Sentence(f"These maps become comments, and do not go live: {listed(names)}.", "Parked")]


def open_choices(report: Report) -> Passage:
    choices = report.choices
    passage: Passage = list(map(Sentence, choices.questions))
    if choices.previews:
        lead = "To preview these options, run:"
        if report.exit_code:
            lead = "Settle the errors above, add any options for them to this line, and run it:"
        passage += map(Sentence, [*choices.suggestions, lead])
        passage += map(Command, choices.previews)
    if not passage:
        return []
    return [Heading("Still to decide"), *passage]


def _undoing(report: Report) -> Passage:
    if not report.uncommitted:
        return []
    files = listed(report.uncommitted, most=3)
    if report.undo_command:
        text = f"`git restore` would also discard your uncommitted changes in {files}."
        return [Sentence(f"{text} To undo only this run:"), Command(report.undo_command)]
    if report.written:
        return [
            Sentence(f"There were uncommitted changes in {files}; `git restore` would lose them.")
        ]
    advice = "Commit them first, so that git can undo the migration alone."
    return [Sentence(f"There are uncommitted changes in {files}. {advice}")]


def _next_step(report: Report, options: Options) -> Passage:
    if not report.changes:
        return _after_no_change(report, options)
    if options.mode == "dry-run":
        return _after_dry_run(report, options)
    written = passages.files_written(report)
    if not report.unproved:
        lead = "This stage is done" if options.only else "The migration is done"
        return written + passages.ci_advice(report, options, lead)
    warning = (
        f"Written, but unproved. {_unproved_style(report)} "
        "Before you commit, check that your build command sends them:"
    )
    proving = Command(options.bare_check().command("check", verify="COMMAND"))
    return [Sentence(warning), proving, *written, *passages.ci_advice(report, options)]


def _after_no_change(report: Report, options: Options) -> Passage:
    is_preview = options.mode == "dry-run"
    if report.check_failures:
        lead = "Nothing would change" if is_preview else "Nothing was changed"
        return passages.ci_advice(report, options, lead)
    if is_preview:
        return [Sentence("Nothing to do.")]
    return passages.ci_advice(report, options, "Nothing to do")


def _after_dry_run(report: Report, options: Options) -> Passage:
    text = f"Dry run: {counted(len(report.changes), 'file')} would change."
    if report.check_failures:
        text += f" `--check` would still fail, because {passages.why_check_fails(report)}."
    text += (
        " To get the pull request's text, add `--format markdown > ../pr.md` to the command below."
        " To make this change, run:"
    )
    return [Sentence(text), Command(options.command())]


def _unproved_style(report: Report) -> str:
    return f"Only an option or a comment says how {listed(report.unproved)} holds its values."
