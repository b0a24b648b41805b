"""The summary of a migration or a dry run: for a terminal, and for a pull request."""

from migrate.options import Options
from migrate.reports import passages, tables
from migrate.reports.blocks import Command, Heading, Outline, Passage, Sentence
from migrate.reports.report import PerHostQuestion, Report, ResourceSummary
from migrate.wording import counted, listed, names_listed, shown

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
    names = [each.name for each in resources if each.outcome not in ("folds", "removed")]
    if not names:
        return []
    return [Sentence(f"Not moved, and still without effect: {names_listed(names, most=12)}.")]


def blocked_plan(report: Report) -> list[Passage]:
    """What a blocked run would have done."""
    plan: list[Passage] = []
    for cluster in report.clusters:
        plan.append(tables.staying(cluster))
        plan.append(tables.going_live(cluster, is_blocked=True))
    return plan


def _background(report: Report) -> list[Passage]:
    staying = [tables.staying(cluster) for cluster in report.clusters]
    facts = passages.bookkeeping(report) + tables.mentions(report.mentions)
    return [*passages.notices(report), *staying, facts]


def _headline(report: Report) -> list[Passage]:
    live = [tables.going_live(cluster, is_blocked=False) for cluster in report.clusters]
    return [*live, *map(tables.effects, report.messages)]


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
    return [Heading(text)]


def _totals(resources: list[ResourceSummary], most: int) -> str:
    return listed([f"{shown(each.name)} {tables.total_change(each)}" for each in resources], most)


def _verdict(report: Report) -> Passage:
    return passages.proofs(report) + [Sentence(line, "build.py") for line in report.build]


def _parked(report: Report) -> Passage:
    resources = [resource for cluster in report.clusters for resource in cluster.resources]
    names = [resource.name for resource in resources if resource.outcome == "parked"]
    if not names:
        return []
    text = f"These maps become comments, and do not go live: {names_listed(names)}."
    return [Sentence(text, "Parked")]


def open_choices(report: Report) -> Passage:
    choices: Passage = []
    if question := report.per_host_question:
        choices.append(Sentence(_question_in_words(question)))
        choices.append(Sentence(_lead_in_to_preview(question)))
        choices += map(Command, question.preview_commands)
        if report.exit_code:
            choices.append(Sentence("Add to it the options that the errors above ask for."))
    if report.can_park:
        text = "To turn the maps that stay into comments, and update build.py, add --park."
        choices.append(Sentence(text))
    if not choices:
        return []
    return [Heading("Still to decide"), *choices]


def _question_in_words(question: PerHostQuestion) -> str:
    sentences = ["Does each host have the whole value, or do the hosts share it as a pool?"]
    if question.likely:
        names = names_listed(question.likely, _MOST_NAMES)
        sentences.append(f"Text and flags are probably per host: {names}.")
    if question.possible:
        amounts = [_with_total(name, total) for name, total in question.possible.items()]
        sentences.append(f"Numbers can be either: {listed(amounts, _MOST_NAMES)}.")
    if question.would_block:
        names = names_listed(question.would_block, _MOST_NAMES)
        sentences.append(f"A conflict or an unknown host would block {names}; see further up.")
    return " ".join(sentences)


def _lead_in_to_preview(question: PerHostQuestion) -> str:
    if not question.possible:
        return "To preview the value on each host, run:"
    if len(question.likely) + len(question.possible) == 1:
        return "For a pool, do nothing. To preview the whole value on each host, run:"
    return "Delete `--per-host NAME` for each real pool from the next line, then run it:"


def _with_total(name: str, total: str | None) -> str:
    if total is None:
        return shown(name)
    return f"{shown(name)} ({total} in all if per host)"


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
        if options.mode == "dry-run" and not report.check_fails_on:
            return [Sentence("Nothing to do.")]
        return passages.ci_advice(report, options, "Nothing to do.")
    if options.mode == "dry-run":
        return _after_dry_run(report, options)
    written = passages.files_written(report)
    if not report.unproved:
        files = "this file" if len(report.written) == 1 else "these files"
        return written + passages.ci_advice(report, options, f"Done. Commit {files}.")
    warning = (
        f"Written, but unproved. {_unproved_style(report)} "
        "Before you commit, check that your build command sends them:"
    )
    proving = Command(options.bare_check().command("check", verify="COMMAND"))
    return [*written, Sentence(warning), proving, *passages.ci_advice(report, options)]


def _after_dry_run(report: Report, options: Options) -> Passage:
    text = f"Dry run: {counted(len(report.changes), 'file')} would change."
    if report.check_fails_on:
        text += f" CI will fail on {listed(report.check_fails_on)} even then."
    return [Sentence(f"{text} To make this change, run:"), Command(options.command())]


def _unproved_style(report: Report) -> str:
    return f"Only an option or a comment says how {listed(report.unproved)} holds its values."
