"""From a plan to its report, before anything is built or written."""

from migrate import progress
from migrate.allow_list.script import AllowList
from migrate.cluster.model import Evidence
from migrate.findings import worst
from migrate.pipeline.other_files import lines_naming
from migrate.pipeline.planning import Plan, keeping_the_key
from migrate.pipeline.survey import Survey
from migrate.reports.cluster_summary import summarize
from migrate.reports.open_choices import open_choices, tests_to_update
from migrate.reports.report import BaselineSummary, Proof, Report
from migrate.repository.mentions import MAP_MENTION, Mention, mentions_in
from migrate.repository.undo import uncommitted
from migrate.text.edits import Change
from migrate.text.patch import patch_of
from migrate.vocabulary import ALLOW_LIST, ROOT_STRUCT
from migrate.wording import counted, listed, names_listed, option

_MOST_OTHER_MAPS = 3


def describe(survey: Survey, plan: Plan) -> Report:
    """The plan's report. It has changes only if nothing stops them and their meaning is proved."""
    clusters = [summarize(survey, plan, each) for each in plan.clusters if each.decisions]
    report = Report(plan.findings, clusters, tests_to_update=tests_to_update(survey, plan))
    if report.exit_code or survey.options.mode == "dry-run":  # Afterwards it is too late to choose.
        report = report._replace(choices=open_choices(survey, plan))
    if report.exit_code:
        return report._replace(mentions=_mentions(survey, plan) if survey.options.park else [])
    baseline = survey.baseline
    return report._replace(
        changes=plan.changes,
        patch=_patch(survey, plan),
        baseline=BaselineSummary.between(baseline.source.path, baseline.lines, plan.baseline),
        recorded=_recorded_options(survey, plan),
        build=_allow_list_sentences(survey, plan),
        proofs=_proofs(survey, plan),
        unproved=_files_with_unproved_style(plan),
        mentions=_mentions(survey, plan),
        uses=_uses(survey, plan),
        notes=_notes(survey, plan),
        uncommitted=_uncommitted_files(survey, plan),
    )


def _patch(survey: Survey, plan: Plan) -> str:
    if survey.options.mode != "dry-run" and survey.options.format == "text":
        return ""  # it would not be shown
    if _reaches_checkout_top(survey, plan):
        return patch_of(plan.changes, survey.baseline.prefix)
    return patch_of(plan.changes)


def _reaches_checkout_top(survey: Survey, plan: Plan) -> bool:
    """Whether a run in a subfolder changes the checkout's baseline, above that folder."""
    if not survey.baseline.prefix:
        return False
    return any(change.before.path.startswith("../") for change in plan.changes)


def _recorded_options(survey: Survey, plan: Plan) -> list[str]:
    """The options that are new in the baseline, as they would be typed."""
    options = set()
    for line in plan.baseline - survey.baseline.lines:
        if line.kind == "option":
            options.add(option(f"--{line.option}", str(line.value)))
        elif line.kind == "skip":
            options.add(option("--skip", line.resource))
    return [f"`{text}`" for text in sorted(options)]


def _allow_list_sentences(survey: Survey, plan: Plan) -> list[str]:
    if not survey.scripts:
        return [f"Not found: no Python file defines {ALLOW_LIST}."]
    return [_allow_list_sentence(survey, plan, script) for script in survey.scripts]


def _allow_list_sentence(survey: Survey, plan: Plan, script: AllowList) -> str:
    path = script.source.path
    for change in plan.scripts:
        if change.before.path == path:
            return f'"resourcemap" leaves the allow-list in {path}.' + _comment_left(script, change)
    if script.offsets:
        subject = "Unchanged" if len(survey.scripts) == 1 else f"{path} is unchanged"
        return f"{subject}, because {_why_the_key_stays(survey, plan)}"
    if plan.staying or plan.other_maps:
        return f'{path} does not list "resourcemap", so it may reject the maps that are left.'
    return f'{path} does not list "resourcemap", and needs no edit.'


def _comment_left(script: AllowList, change: Change) -> str:
    """A comment that does not name the key may still have been about it, and now heads another."""
    source = script.source
    for offset in script.offsets:
        above = source.text[: source.line_start(offset)].rstrip("\r\n").rpartition("\n")[2].strip()
        if source.starts_line(offset) and above.startswith("#") and above in change.after.text:
            line = source.place(offset).line - 1
            return f" The comment on line {line} stays, so check that it still fits."
    return ""


def _why_the_key_stays(survey: Survey, plan: Plan) -> str:
    reasons = []
    elsewhere = keeping_the_key(plan.other_maps, survey.options.park)
    if plan.staying:
        verb = "has" if len(plan.staying) == 1 else "have"
        reasons.append(f"{counted(len(plan.staying), 'resource')} still {verb} a resourcemap")
        # Tests are named where --park is offered, which sets them aside too.
        elsewhere = keeping_the_key(elsewhere, parks=True)
    if elsewhere:
        places = listed([other.place for other in elsewhere], _MOST_OTHER_MAPS)
        reasons.append(f"there may be a resourcemap in {places}")
    text = ", and ".join(reasons) + "."
    for other in elsewhere[:_MOST_OTHER_MAPS]:
        text += f" For {other.place}, {other.release}."
    return text


def _proofs(survey: Survey, plan: Plan) -> dict[str, Proof]:
    """The proofs that have run so far. --verify replaces the builder's afterwards."""
    has_gains = any(cluster.written_keys for cluster in plan.clusters)
    proofs = {"meaning": _nothing_to_prove("no YAML changes")}
    if has_gains:
        proofs["meaning"] = _proved("hosts gain exactly these values; all other data is equal")
    elif _edits_resources(plan):
        proofs["meaning"] = _proved("only maps are removed; no host's values change")
    if plan.scripts:
        proofs["allow-list"] = _proved('build.py loses only "resourcemap" and its comments')
    if has_gains:
        proofs["wire"] = _wire_proof(survey, plan)
        proofs["builder"] = _not_run("add --verify to see what the controller will receive")
    else:
        proofs["wire"] = proofs["builder"] = _nothing_to_prove("no host gains a value")
    return proofs


def _wire_proof(survey: Survey, plan: Plan) -> Proof:
    if survey.options.no_wire:
        return _not_run("skipped by --no-wire")
    if not survey.schema:
        return _not_run(f"no schema that defines {ROOT_STRUCT} was found")
    trials = [trial for cluster in plan.clusters for trial in cluster.wire]
    if not trials:
        return _not_run("no value could be tried")
    for trial in trials:
        if trial.problem or trial.misfits:
            detail = trial.problem or f"not every value fits {trial.field}"
            return Proof(ran=True, proved=False, detail=detail)
    fields = {trial.field.removeprefix(f"{ROOT_STRUCT}.") for trial in trials}
    schema = survey.schema.paths[0].rpartition("/")[2]
    return _proved(f"each value fits {listed(sorted(fields))} in {schema}")


def _proved(detail: str) -> Proof:
    return Proof(ran=True, proved=True, detail=detail)


def _not_run(reason: str) -> Proof:
    return Proof(ran=False, proved=False, detail=reason)


def _nothing_to_prove(reason: str) -> Proof:
    return Proof(ran=False, proved=False, detail=reason, had_something_to_prove=False)


def _edits_resources(plan: Plan) -> bool:
    return any(cluster.resources_change for cluster in plan.clusters)


def _files_with_unproved_style(plan: Plan) -> list[str]:
    paths = []
    for cluster in plan.clusters:
        evidence = {key.style_evidence for key in cluster.written_keys}
        if evidence & {Evidence.OPTION, Evidence.COMMENT}:
            paths.append(cluster.cluster.inventory.source.path)
    return paths


def _notes(survey: Survey, plan: Plan) -> list[str]:
    notes = []
    if not survey.scripts and survey.found.listing.prefix:
        notes.append("This is a subfolder of a git checkout. No build.py was sought above it.")
    if survey.options.mode == "dry-run" and _reaches_checkout_top(survey, plan):
        notes.append("The baseline is at the top of the checkout, so apply the patch there.")
    if names := _per_host_without_a_map(survey):
        notes.append(
            f"--per-host folds nothing for {names_listed(names)}, because there is no map. "
            'If it was parked, uncomment it first, and allow "resourcemap" in build.py again.'
        )
    return notes


def _per_host_without_a_map(survey: Survey) -> list[str]:
    """The names in --per-host that have no map, other than those that an earlier run folded."""
    recorded = {line.value for line in survey.baseline.lines if line.option == "per-host"}
    typed = {value for name, value in survey.options.told if name == "per_host"}
    names = typed - recorded
    for file in survey.resources_files:
        names.difference_update(file.mapped)
    return sorted(names)


def _uncommitted_files(survey: Survey, plan: Plan) -> list[str]:
    is_checkout = survey.found.listing.prefix is not None
    if not is_checkout:
        return []
    edited = [change.before.path for change in plan.changes if not change.created]
    return list(uncommitted(survey.repository, edited))


def _uses(survey: Survey, plan: Plan) -> list[Mention]:
    """The lines that may select hosts by a resource that goes live, as `select[!bigmem]` does."""
    uses = set()
    for each in plan.clusters:
        names = [decision.resource.name for decision in each.decisions if decision.fold.gains]
        uses.update(lines_naming(survey, each.cluster, names))
    return sorted(uses)


def _mentions(survey: Survey, plan: Plan) -> list[Mention]:
    """The lines that say `resourcemap` unexpectedly, and those left in an edited script."""
    is_affected = _edits_resources(plan) or plan.scripts or worst(plan.findings)
    if not is_affected and survey.options.format != "json":
        return []
    progress.step("looking for other mentions")
    mentions: list[Mention] = []
    for change in plan.scripts:
        mentions += mentions_in(change.before.path, change.after.encode(), MAP_MENTION)
    expected = _files_expected_to_say_it(survey)
    listing = survey.found.listing
    for paths, is_excluded in ((listing.files, False), (listing.excluded, True)):
        for path in paths:
            if path in expected:
                continue
            data = survey.repository.if_it_says_map(path)
            if data and survey.repository.real(path) not in expected:  # it may be a link to one
                mentions += mentions_in(path, data, MAP_MENTION, is_excluded)
    return sorted(mentions)


def _files_expected_to_say_it(survey: Survey) -> set[str]:
    paths = {cluster.resources for cluster in survey.found.clusters}
    paths.update(survey.found.backups)
    paths.add(survey.baseline.source.path)
    paths.update(script.source.path for script in survey.scripts if script.listings)
    if survey.schema:
        paths.update(survey.schema.paths)
    return paths
