"""What a preview leaves to decide about the maps that stay, and the line that previews it.

That line has only the options that cannot give a host a wrong value. --per-host for an amount
could, because it multiplies a pool, so a sentence asks about each of those instead.
"""

from typing import NamedTuple

from migrate.cluster.model import Resource
from migrate.drift.accepting import is_accepted_pool
from migrate.drift.ratchet import match
from migrate.findings import Finding, worst
from migrate.grouping import grouped
from migrate.options import Options
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.planning import Plan, keeping_the_key
from migrate.pipeline.survey import Survey
from migrate.plan import pools
from migrate.plan.classify import Kind
from migrate.plan.decide import is_for_this_run
from migrate.plan.decision import Decision, Outcome
from migrate.plan.split import can_split, decide_maps
from migrate.reports.report import Choices
from migrate.repository.schema import live_fields
from migrate.wording import listed, names_listed, option, shown

_MOST_NAMES = 4  # in a sentence of the last screen, which has few lines to spare
_MOST_QUESTIONS = 2  # further amounts share a sentence, unless they need other options


class _Offer(NamedTuple):
    """An option that would fold some or all of one map."""

    field: str  # of `Options`
    resource: Resource
    cluster: Cluster


def is_news(survey: Survey, decision: Decision) -> bool:
    """Whether the user asked about this map, or has not been told of it before."""
    if survey.options.only:
        return decision.resource.name in survey.options.only
    if decision.map_goes or decision.is_part:
        return True
    return not match(decision.resource, survey.baseline.lines).is_settled


def open_choices(survey: Survey, plan: Plan) -> Choices:
    questions: list[str] = []
    totals = []
    offers = []
    for cluster, decision in _unfolded_maps(survey, plan):
        if decision.is_part and decision.kind is Kind.SHARED:
            questions.append(_question_about_the_rest(decision.resource))
        may_be_per_host = _is_open_to_per_host(survey, decision)
        if may_be_per_host and not pools.is_an_amount(decision.resource):
            offers.append(_Offer("per_host", decision.resource, cluster))
            continue
        splits = can_split(decision, cluster.inventory.index)
        if splits:
            offers.append(_Offer("split", decision.resource, cluster))
        if not may_be_per_host:
            continue
        if len(questions) < _MOST_QUESTIONS or splits or decision.resource.has_namesake:
            questions.append(_question(cluster, decision, splits))
        else:
            totals.append(_total_if_per_host(cluster, decision.resource))
    if totals:
        lead = "Decide the same for these. In brackets is the total that --per-host would make:"
        questions.append(f"{lead} {', '.join(totals)}.")

    parks = _can_park(survey, plan, offers)
    sentences = _explanations(offers) + _warnings(offers)
    if parks:
        sentences += _about_parking(plan)
    return Choices(questions, sentences, _previews(survey.options, offers, parks))


def _unfolded_maps(survey: Survey, plan: Plan) -> list[tuple[Cluster, Decision]]:
    maps = []
    for each in plan.clusters:
        for decision in each.decisions:
            if decision.outcome in (Outcome.STAYS, Outcome.PARKED) and is_news(survey, decision):
                maps.append((each.cluster, decision))
    return maps


def _is_open_to_per_host(survey: Survey, decision: Decision) -> bool:
    is_asked_about = survey.options.only or decision.outcome is Outcome.PARKED  # the last chance
    if not is_asked_about and is_accepted_pool(decision, survey.baseline):
        return False  # whoever accepted the pool has answered this
    return pools.may_be_per_host(decision)


def _question(cluster: Cluster, decision: Decision, splits: bool) -> str:
    resource = decision.resource
    per_host = option("--per-host", resource.name)
    if resource.has_namesake:  # The option would also reach the other cluster's map.
        per_host += " " + option("--resources", resource.source.path)
    if_each = f"add `{per_host}`"
    if splits:
        if_each += f", and leave `{option('--split', resource.name)}` out of the line below"
    return pools.pool_question(decision, cluster.inventory, cluster.options, "do nothing", if_each)


def _question_about_the_rest(resource: Resource) -> str:
    """--split may have been pasted from a suggestion, without a thought for the other entries."""
    per_host = option("--per-host", resource.name)
    return (
        f"The rest of {shown(resource.name)} is taken for a pool. If each of its hosts has the "
        f"whole value, use `{per_host}` in place of `{option('--split', resource.name)}`."
    )


def _total_if_per_host(cluster: Cluster, resource: Resource) -> str:
    total = pools.total_if_per_host(resource, cluster.inventory, cluster.options)
    if total is None:
        return shown(resource.name)
    return f"{shown(resource.name)} ({total})"


def _names(offers: list[_Offer], field: str) -> list[str]:
    return list(dict.fromkeys(offer.resource.name for offer in offers if offer.field == field))


def _explanations(offers: list[_Offer]) -> list[str]:
    sentences = []
    if names := names_listed(_names(offers, "per_host"), _MOST_NAMES):
        sentences.append(f"Text or a flag cannot be a pool, so add --per-host to fold {names}.")
    if names := names_listed(_names(offers, "split"), _MOST_NAMES):
        sentences.append(f"Add --split to fold the entries for single hosts in {names}.")
    return sentences


def _warnings(offers: list[_Offer]) -> list[str]:
    """What the suggested preview would stop on, so that the user can settle it in the same run."""
    findings: list[Finding] = []
    for field, resource, cluster in offers:
        if pools.has_huge_range(resource, cluster.inventory):
            continue
        options = cluster.options._replace(split=(resource.name,), per_host=())
        if field == "per_host":
            options = options._replace(split=(), per_host=(resource.name,))
        for decision in decide_maps([resource], cluster.inventory, options):
            findings += decision.findings
    by_code = grouped((finding.code, finding) for finding in findings if finding.level)
    return list(map(_warning, by_code.values()))


def _warning(findings: list[Finding]) -> str:
    """The first of these findings, which all have one code, and the other maps that have one."""
    first = findings[0]
    names = list(dict.fromkeys(finding.resource or "" for finding in findings))
    if first.code == "unconfirmed" and first.details:  # its table would not fit here
        maps = names_listed(names, _MOST_NAMES)
        return f"For {maps}, also name the hosts that run jobs, with `--server HOSTS`."
    text = f"That would stop on {first.message}. {first.remedy}"
    if len(names) > 1:
        text += f" The same goes for {names_listed(names[1:], _MOST_NAMES)}."
    return text


def _can_park(survey: Survey, plan: Plan, offers: list[_Offer]) -> bool:
    """Whether to offer --park: it would run, and is all that the edit of build.py still needs."""
    if survey.options.park or live_fields(survey.schema) or not _key_can_go(survey, plan):
        return False
    leftovers = [each for each in plan.staying if each.outcome is not Outcome.BLOCKED]
    if not all(_can_be_parked(survey, each) for each in leftovers):
        return False
    if leftovers and not any(is_news(survey, each) for each in leftovers):
        return False  # whoever accepted these maps has chosen to keep them
    to_fold = [offer for offer in offers if offer.field == "per_host"]
    return len(leftovers) > len(to_fold) or bool(plan.other_maps)


def _key_can_go(survey: Survey, plan: Plan) -> bool:
    """Whether the codemod can take the key out, and only tests have maps outside the clusters."""
    if any(script.computed for script in survey.scripts):
        return False
    has_key = any(script.listings for script in survey.scripts)
    return has_key and not keeping_the_key(plan.other_maps, parks=True)


def _can_be_parked(survey: Survey, decision: Decision) -> bool:
    resource = decision.resource
    for cluster in survey.clusters:
        if cluster.path == resource.source.path and cluster.resources.document.is_json:
            return False  # JSON has no comments
    return decision.outcome is Outcome.STAYS and is_for_this_run(resource, survey.options)


def _about_parking(plan: Plan) -> list[str]:
    sentences = ["--park edits build.py although tests still have maps."]
    if any(each.outcome is Outcome.STAYS for each in plan.staying):
        sentences = ["--park turns the maps that stay into comments, and edits build.py."]
    if tests := listed(_tests_with_maps(plan), _MOST_NAMES):
        sentences.append(f"Tests that use a map may then fail: {tests}.")
    return sentences


def tests_to_update(survey: Survey, plan: Plan) -> list[str]:
    """The tests that have a map, if the key goes. A blocked run names them too, to save a run."""
    is_going = plan.scripts or (survey.options.park and worst(plan.findings))
    return _tests_with_maps(plan) if is_going and _key_can_go(survey, plan) else []


def _tests_with_maps(plan: Plan) -> list[str]:
    places = [other.in_test for other in plan.other_maps if other.in_test]
    return [f"{place.path}:{place.line}" for place in places]


def _previews(options: Options, offers: list[_Offer], parks: bool) -> list[str]:
    """One command for everything, unless clusters have maps of one name.

    An option would reach all of those maps, so then each cluster gets a command of its own.
    """
    parking = options._replace(typed={**options.typed, "park": True})
    parking.typed.pop("approve", None)  # a code covers the differences of one exact change
    if not any(offer.resource.has_namesake for offer in offers):
        if not (offers or parks):
            return []
        return [_preview(parking if parks else options, offers)]
    commands = []
    for path, own in grouped((offer.cluster.path, offer) for offer in offers).items():
        commands.append(_preview(options, own, resources=path))
    if parks:
        commands.append(_preview(parking, []))
    return commands


def _preview(options: Options, offers: list[_Offer], **added: str) -> str:
    per_host = _names(offers, "per_host")
    return options.command("dry-run", per_host=per_host, split=_names(offers, "split"), **added)
