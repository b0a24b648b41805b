"""The summary of a migration or a dry run: for a terminal, and for a pull request."""

from migrate.options import Options
from migrate.reports import passages, tables
from migrate.reports.blocks import Command, Heading, Outline, Passage, Sentence
from migrate.reports.report import PerHostQuestion, Report
from migrate.wording import counted, listed, names_listed

_MOST_NAMES = 4  # in a sentence of the last screen, which has few lines to spare


def migration_outline(report: Report, options: Options) -> Outline:
    """The ending has the verdict, the open choices and the next command, and fits a screen."""
    ending = [
        _verdict(report),
        _open_choices(report),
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
    return Outline(_background(report), _headline(report), ending)


def blocked_plan(report: Report) -> list[Passage]:
    """What a blocked run would have done, so that every choice can be made before the next run."""
    plan: list[Passage] = []
    for cluster in report.clusters:
        plan.append(tables.staying(cluster))
        plan.append(tables.going_live(cluster, is_blocked=True))
    return [*plan, _open_choices(report)]


def _background(report: Report) -> list[Passage]:
    staying = [tables.staying(cluster) for cluster in report.clusters]
    facts = passages.bookkeeping(report) + tables.mentions(report.mentions)
    return [*passages.problems(report), *staying, facts]


def _headline(report: Report) -> list[Passage]:
    live = [tables.going_live(cluster, is_blocked=False) for cluster in report.clusters]
    return [*live, *map(tables.effects, report.messages)]


def _recap(report: Report) -> Passage:
    clusters = [cluster for cluster in report.clusters if cluster.folding]
    if not clusters:
        return []
    names = [resource.name for cluster in clusters for resource in cluster.folding]
    resources = names_listed(list(dict.fromkeys(names)), most=8)
    return [Heading(f"Goes live: {tables.values_on_hosts(clusters)}, for {resources}.")]


def _verdict(report: Report) -> Passage:
    return passages.proofs(report) + [Sentence(line, "build.py") for line in report.build]


def _open_choices(report: Report) -> Passage:
    choices: Passage = []
    if question := report.per_host_question:
        choices.append(Sentence(_question_in_words(question)))
        choices += map(Command, question.preview_commands)
    if report.can_park:
        text = "To turn the maps that stay into comments, and update build.py, add --park."
        choices.append(Sentence(text))
    if not choices:
        return []
    return [Heading("Still to decide"), *choices]


def _question_in_words(question: PerHostQuestion) -> str:
    sentences = []
    if question.likely:
        names = names_listed(question.likely, _MOST_NAMES)
        sentences.append(f"Only a number can be a pool, so {names} may be meant for each host.")
    if question.possible:
        names = names_listed(question.possible, _MOST_NAMES)
        sentences.append(f"For {names}, the hosts may share the value, or each have all of it.")
    if question.possible and len(question.likely + question.possible) > 1:
        sentences.append("To preview a value on each host, take out the real pools and run:")
    else:
        sentences.append("To preview a value on each host, run:")
    return " ".join(sentences)


def _undoing(report: Report) -> Passage:
    if not report.uncommitted:
        return []
    files = listed(report.uncommitted, most=3)
    text = f"`git restore` would also discard your uncommitted changes in {files}."
    if not report.undo_command:
        return [Sentence(text)]
    return [Sentence(f"{text} To undo only this run:"), Command(report.undo_command)]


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
