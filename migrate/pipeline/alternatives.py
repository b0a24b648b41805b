"""The edits that the builder is asked to choose among, where the files leave a question open."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from migrate.builder.builds import Builder, hosts_in
from migrate.builder.claim import Names
from migrate.builder.difference import Account
from migrate.builder.trials import Candidate, Choice, choose
from migrate.cluster.hosts_file import Key
from migrate.cluster.model import Evidence
from migrate.cluster.strays import without_values
from migrate.findings import Finding, Place
from migrate.layout.key_candidates import candidates
from migrate.layout.value_format import KeyChoice
from migrate.pipeline.claims import claim_of
from migrate.pipeline.cluster_plan import ClusterPlan
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.copies import plan_copies
from migrate.pipeline.planning import Plan
from migrate.vocabulary import NUMERIC
from migrate.wording import counted, option, shown

_Candidate = Candidate[ClusterPlan]
Replan = Callable[[Cluster], ClusterPlan]


def needs_trials(plan: Plan) -> bool:
    """Whether a question is open, and nothing else stands in the way."""
    is_clear = all(finding.code == "no-style" for finding in plan.findings if finding.level)
    return is_clear and any(map(_is_open, plan.clusters))


def _is_open(plan: ClusterPlan) -> bool:
    return bool(_open_key(plan) or (plan.doubts and _first_values(plan)))


def _open_key(plan: ClusterPlan) -> Key | None:
    """The key that the files leave open: whether in its place, its style or only its quotes."""
    keys = plan.written_keys
    if _lacks_style(plan):
        unsettled = (k for k in keys if k.rivals or k.objection or not (k.styles and k.shown))
        return next(unsettled, keys[0])
    numbers = plan.cluster.hosts.layout.keys[NUMERIC]
    is_written = any(key is numbers for key in keys)
    return numbers if is_written and numbers.shown and not numbers.shows_numbers else None


def _lacks_style(plan: ClusterPlan) -> bool:
    is_stopped = any(finding.code == "no-style" for finding in plan.findings)
    return is_stopped or any(key.style_evidence is Evidence.COMMENT for key in plan.written_keys)


def _first_values(plan: ClusterPlan) -> set[str]:
    """The hosts that get their first own values."""
    file, hosts = plan.cluster.hosts, set()
    for decision in plan.decisions:
        column = file.column_for(decision.resource.type)
        hosts |= without_values(file.roster, column) & decision.fold.gains.keys()
    return hosts


def run_trials(
    plan: Plan, names: list[Names], builder: Builder, replan: Replan
) -> tuple[list[ClusterPlan], list[Finding]]:
    """Every cluster's plan, and a finding for each whose values have nowhere to go."""
    clusters, findings = [], []
    for each, own in zip(plan.clusters, names, strict=True):
        paths = [path for path, built in builder.first().items() if any(hosts_in(built, own))]
        edits = _candidates(each, own, replan) if paths and _is_open(each) else ()
        choice = choose(builder, paths, edits, partial(_mended, replan), each.cluster.finder.schema)
        clusters.append(choice.plan or each)
        if choice.tried and not choice.plan and _lacks_style(each):
            findings.append(_nowhere(each, choice))
    return clusters, findings


def _candidates(plan: ClusterPlan, names: Names, replan: Replan) -> Iterator[_Candidate]:
    """The plan as it is, then each way to hold a value that gives another hosts.yaml."""
    cluster, key = plan.cluster, _open_key(plan)
    choices = candidates(cluster.finder, key, KeyChoice.of(cluster.options)) if key else ()
    layouts = ((c, cluster.hosts.layout._replace(keys=cluster.finder.keys(c))) for c in choices)
    others = ((choice, replan(cluster.laid_out(layout))) for choice, layout in layouts)
    labels: dict[str, str] = {}
    by_layout: dict[object, str] = {}
    for choice, trial in chain([(None, plan)], others):
        if not (change := trial.rewrite.change):
            continue
        label, separator = "the style that the files suggest", None
        if choice:
            separator = None if cluster.options.separator else choice.separator
            fields = f" with {' and '.join(choice.fields)}" if choice.fields else ""
            label = f"{shown(choice.key or '')} in the {choice.style} style{fields}"
            label += f", parted by {shown(separator)}" if separator else ""
            # The same layout with other quotes is a variant of whichever edit first had its text.
            label = by_layout.setdefault(label, labels.get(change.after.text, label))
        if change.after.text not in labels:
            labels[change.after.text] = label
            yield Candidate(label, trial, claim_of(trial, names), separator)


def _mended(replan: Replan, candidate: _Candidate, account: Account) -> _Candidate | None:
    """The edit with no copy of the defaults, and after that with copies of what hosts lose."""
    plan, cluster = candidate.plan, candidate.plan.cluster
    layout, first = cluster.hosts.layout, _first_values(plan)
    harmed = [each for each in account.unplanned if each.host in first]
    if not harmed or cluster.copies:
        return None
    other = cluster.laid_out(layout._replace(inherits_defaults=not plan.rewrite.given_defaults))
    if not plan.rewrite.given_defaults:
        copies = plan_copies(other.inventory, [each for each in harmed if each.before])
        if not copies:
            return None
        other = cluster._replace(copies=copies)
    claim = claim_of(plan := replan(other), candidate.claim.names)
    return candidate._replace(plan=plan, claim=claim) if claim.change else None


def _nowhere(plan: ClusterPlan, choice: Choice[ClusterPlan]) -> Finding:
    names = [decision.resource.name for decision in plan.decisions if decision.fold.gains]
    skips = " ".join(option("--skip", name) for name in names)
    if choice.passed_along:
        message = "the builder only passes these values along as text, which shows nothing"
        way_out = "Say how the controller reads them with --key, --style or --separator"
    else:
        ways = counted(choice.tried, "way")
        message = f"the values have nowhere to go: the builder sent them in none of {ways} tried"
        way_out = "Name a key that it reads with --key and --style"
    remedy = f"{way_out}, or leave those maps alone with `{skips}`."
    return Finding("verify-failed", Place(plan.cluster.inventory.source.path), message, remedy)
