"""Finding the key and the style by trying each in a copy, where the files do not show them."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from migrate.builder.proof import Builder
from migrate.cluster.layout import Evidence, Key, KeyChoice
from migrate.findings import Finding, Place
from migrate.layout.key_candidates import candidates
from migrate.options import Options
from migrate.pipeline.claims import claim_of
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.planning import ClusterPlan, Plan
from migrate.vocabulary import NUMERIC
from migrate.wording import counted, option, shown

_MOST_BUILDS = 60


class Trials(NamedTuple):
    """Every cluster's plan, and a finding for each whose values have nowhere to go."""

    clusters: list[ClusterPlan]
    findings: list[Finding]


def needs_trials(plan: Plan) -> bool:
    """Whether a key or style is open, and nothing else stands in the way."""
    is_clear = all(finding.code == "no-style" for finding in plan.findings if finding.level)
    return is_clear and any(map(_open_key, plan.clusters))


def _open_key(plan: ClusterPlan) -> Key | None:
    """The key that the files leave open: whether in its place, its style or only its quotes."""
    keys = plan.written_keys
    if _lacks_style(plan):
        unsettled = (key for key in keys if key.rivals or not (key.styles and key.shown))
        return next(unsettled, keys[0])
    numbers = plan.cluster.hosts.layout.keys[NUMERIC]
    is_written = any(key is numbers for key in keys)
    return numbers if is_written and numbers.shown and not numbers.shows_numbers else None


def _lacks_style(plan: ClusterPlan) -> bool:
    is_stopped = any(finding.code == "no-style" for finding in plan.findings)
    return is_stopped or any(key.style_evidence is Evidence.COMMENT for key in plan.written_keys)


def run_trials(
    plan: Plan, options: Options, builder: Builder, replan: Callable[[Cluster], ClusterPlan]
) -> Trials:
    claims = [claim_of(each.cluster, [], None) for each in plan.clusters]
    messages = builder.candidates(claims)
    clusters, findings = [], []
    for each, claim in zip(plan.clusters, claims, strict=True):
        key = _open_key(each)
        paths = [path for path, tied in messages.items() if any(c is claim for c in tied)]
        trials = _plans(each, key, options, replan) if key and paths else iter(())
        found, count = _first_to_pass(islice(trials, _MOST_BUILDS), builder, paths)
        clusters.append(found or each)
        if count and not found and _lacks_style(each):
            builder.refuse_other_files(each.cluster.hosts.document.source)
            findings.append(_nowhere(each, count))
    return Trials(clusters, findings)


def _first_to_pass(
    trials: Iterator[tuple[str, ClusterPlan]], builder: Builder, paths: list[str]
) -> tuple[ClusterPlan | None, int]:
    """The first plan that one of these messages bears out, and how many were built."""
    count = 0
    for count, (label, plan) in enumerate(trials, 1):
        if builder.passes(claim_of(plan.cluster, plan.decisions, plan.hosts_change), paths, label):
            return plan, count
    return None, count


def _plans(
    plan: ClusterPlan, key: Key, options: Options, replan: Callable[[Cluster], ClusterPlan]
) -> Iterator[tuple[str, ClusterPlan]]:
    """The plan as it is, then each candidate that gives another hosts.yaml, with its label."""
    given = KeyChoice(options.key, options.style, options.wire_field)
    others = (
        (
            f"{shown(choice.key or '')} in the {choice.style} style",
            replan(plan.cluster.laid_out(choice)),
        )
        for choice in candidates(plan.cluster.finder, key, given)
    )
    seen = set()
    for label, trial in chain([("the style that the files suggest", plan)], others):
        change = trial.hosts_change
        if change and change.after.text not in seen:
            seen.add(change.after.text)
            yield label, trial


def _nowhere(plan: ClusterPlan, count: int) -> Finding:
    names = [decision.resource.name for decision in plan.decisions if decision.fold.gains]
    message = (
        f"the values have nowhere to go: the builder sent them in none of {counted(count, 'way')} "
        "that a host could hold them"
    )
    skips = " ".join(option("--skip", name) for name in names)
    remedy = f"Leave those maps alone with `{skips}`, or name a key that it reads with --key."
    return Finding("verify-failed", Place(plan.cluster.inventory.source.path), message, remedy)
