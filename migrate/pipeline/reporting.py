"""From a plan to its report, before anything is built or written."""

from collections.abc import Iterator

from migrate import progress
from migrate.cluster.model import Evidence
from migrate.pipeline.planning import Plan
from migrate.pipeline.summary import is_news, summarize
from migrate.pipeline.survey import Survey
from migrate.plan.decision import Outcome
from migrate.reports.report import BaselineSummary, Proof, Report
from migrate.repository.other_maps import Mention, mentions_in
from migrate.repository.schema import live_fields
from migrate.repository.undo import uncommitted
from migrate.text.patch import patch_of
from migrate.vocabulary import ALLOW_LIST, ROOT_STRUCT
from migrate.wording import counted, listed


def describe(survey: Survey, plan: Plan) -> Report:
    """The plan's report. It has changes only if nothing stops them and their meaning is proved."""
    baseline = survey.baseline
    mapped = [each for each in plan.clusters if each.decisions]
    clusters = [summarize(survey, plan, each) for each in mapped]
    report = Report(plan.findings, clusters)
    if report.exit_code:
        return report
    progress.step("looking for other mentions")
    is_from_top = bool(baseline.prefix) and any(c.before.path[:3] == "../" for c in plan.changes)
    shows_patch = survey.options.mode == "dry-run" or survey.options.format != "text"
    edited = [change.before.path for change in plan.changes if not change.created]
    is_checkout = survey.found.listing.prefix is not None
    weak = (Evidence.OPTION, Evidence.COMMENT)
    return report._replace(
        changes=plan.changes,
        patch=patch_of(plan.changes, baseline.prefix * is_from_top) if shows_patch else "",
        baseline=BaselineSummary.between(baseline.source.path, baseline.lines, plan.baseline),
        build=list(_build_lines(survey, plan)),
        proofs=_proofs(survey, plan),
        unproved=[
            each.cluster.inventory.source.path
            for each in mapped
            if any(key.style_evidence in weak for key in each.written_keys)
        ],
        mentions=_mentions(survey, plan),
        notes=list(_notes(survey, is_from_top)),
        uncommitted=uncommitted(survey.repository, edited) if is_checkout else (),
    )


def _build_lines(survey: Survey, plan: Plan) -> Iterator[str]:
    if not survey.scripts:
        yield f"Not found: no Python file defines {ALLOW_LIST}."
    reasons = [f"{counted(len(plan.staying), 'map')} left"] if plan.staying else []
    reasons += [listed([place for place, _ in plan.other_maps], 3)] if plan.other_maps else []
    pools = (each for each in plan.staying if each.outcome is Outcome.STAYS)
    can_park = not live_fields(survey.schema) and any(is_news(survey, each) for each in pools)
    offer = " --park makes them comments." if can_park else ""
    offer += "".join(f" For {place}, {release}." for place, release in plan.other_maps[:3])
    for script in survey.scripts:
        path = script.source.path
        if any(change.before.path == path for change in plan.scripts):
            yield f'"resourcemap" leaves the allow-list in {path}.'
        elif script.offsets:
            where = f" in {path}" * (len(survey.scripts) > 1)
            yield f"The key stays{where}, for {' and '.join(reasons)}.{offer}"
        else:
            rest = "so it may reject the maps that are left" if reasons else "and needs no edit"
            yield f'{path} does not list "resourcemap", {rest}.'


def _proofs(survey: Survey, plan: Plan) -> dict[str, Proof]:
    edits_yaml = any(each.resources_change for each in plan.clusters)
    meaning = "hosts gain exactly these values; all other data is equal"
    proofs = {
        "meaning": Proof(edits_yaml, edits_yaml, meaning if edits_yaml else "no YAML changes")
    }
    if plan.scripts:
        proofs["allow-list"] = Proof(True, True, "only that element and its own comments are gone")
    builder = Proof(False, False, "--verify shows what the controller will receive")
    return proofs | {"wire": _wire_proof(survey, plan), "builder": builder}


def _wire_proof(survey: Survey, plan: Plan) -> Proof:
    trials, fields = [trial for each in plan.clusters for trial in each.wire], set()
    if not (survey.schema and trials):
        why = "no host gains a value" if survey.schema else "no controller.capnp was found"
        return Proof(False, False, "skipped by --no-wire" if survey.options.no_wire else why)
    for trial in trials:
        if trial.problem or trial.misfits:
            return Proof(True, False, trial.problem or f"not every value fits {trial.field}")
        fields.add(trial.field.removeprefix(ROOT_STRUCT + "."))
    schema = survey.schema.paths[0].rpartition("/")[2]
    return Proof(True, True, f"each value fits {listed(sorted(fields))} in {schema}")


def _notes(survey: Survey, is_from_top: bool) -> Iterator[str]:
    if not survey.scripts and survey.found.listing.prefix:
        yield "This is a subfolder of a git checkout: no allow-list was sought above it."
    if is_from_top and survey.options.mode == "dry-run":
        yield "The baseline is at the checkout's top, so apply the patch there."


def _mentions(survey: Survey, plan: Plan) -> list[Mention]:
    """The lines that say the word unexpectedly, counting what remains in an edited script."""
    found, baseline = survey.found, survey.baseline.source.path
    expected = {*(each.resources for each in found.clusters), *found.backups, baseline}
    expected.update(script.source.path for script in survey.scripts if script.listings)
    expected.update(survey.schema.paths if survey.schema else ())
    mentions = [m for c in plan.scripts for m in mentions_in(c.before.path, c.after.encode())]
    for paths, is_excluded in ((found.listing.files, False), (found.listing.excluded, True)):
        for path in paths:
            if path not in expected and (data := survey.repository.if_it_says_map(path)):
                is_link = survey.repository.real(path) in expected
                mentions += () if is_link else mentions_in(path, data, is_excluded)
    return sorted(mentions)
