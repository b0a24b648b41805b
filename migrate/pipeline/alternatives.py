"""The edits among which the builder is asked to choose, where the files leave a question open.

A question is open if hosts.yaml does not show the key, the style or the quotes for a value, or if a
host's first own values may hide inherited ones. `builder/trials.py` builds the edits and picks one.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from migrate.builder.builds import Builder
from migrate.builder.comparison import Comparison
from migrate.builder.expected_output import Names
from migrate.builder.trials import TrialEdit, TrialResult, choose_edit
from migrate.cluster.hosts_file import Key
from migrate.cluster.model import Evidence
from migrate.cluster.styles import ONE_STRING
from migrate.findings import Finding, Place
from migrate.layout.key_candidates import candidates
from migrate.layout.value_format import KeyChoice
from migrate.pipeline.cluster_plan import ClusterPlan
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.copies import plan_copies
from migrate.pipeline.expectations import expected_after
from migrate.pipeline.planning import Plan
from migrate.plan.inheritance import without_values
from migrate.vocabulary import NUMERIC
from migrate.wording import counted, option, shown

_Edit = TrialEdit[ClusterPlan]
# Plans a cluster again, after its layout has been changed.
Replan = Callable[[Cluster], ClusterPlan]


class TrialsOutcome(NamedTuple):
    plans: list[ClusterPlan]  # one for each cluster: the builder's choice, or else the old plan
    findings: list[Finding]  # one for each cluster that still has no way to write its values


def needs_trials(plan: Plan) -> bool:
    """Whether a question is open, and nothing else stops the run."""
    is_blocked = any(finding.level and finding.code != "no-style" for finding in plan.findings)
    return not is_blocked and any(map(_has_open_question, plan.clusters))


def run_trials(plan: Plan, names: list[Names], builder: Builder, replan: Replan) -> TrialsOutcome:
    """Let the builder settle each cluster's open question. `names` has one entry for each."""
    outcome = TrialsOutcome([], [])
    built = builder.first_messages()
    for old, own_names in zip(plan.clusters, names, strict=True):
        paths = [path for path, file in built.items() if own_names.any_host_in(file.messages)]
        if not paths or not _has_open_question(old):
            outcome.plans.append(old)
            continue
        edits = _edits_to_try(old, own_names, replan)
        schema = old.cluster.finder.schema
        result = choose_edit(builder, paths, edits, partial(_mended, replan), schema)
        outcome.plans.append(result.plan or old)
        if result.tried and not result.plan and _lacks_style(old):
            outcome.findings.append(_unsettled(old, result))
    return outcome


def with_any_edits(plan: Plan, names: list[Names], replan: Replan) -> list[ClusterPlan]:
    """For each cluster, the first plan that would be tried. It shows the edits of its maps."""
    plans = []
    for old, own_names in zip(plan.clusters, names, strict=True):
        first = next(_edits_to_try(old, own_names, replan), None)
        plans.append(first.plan if first else old)
    return plans


def _has_open_question(plan: ClusterPlan) -> bool:
    if _open_key(plan):
        return True
    return bool(plan.doubts and _hosts_with_first_values(plan))


def _open_key(plan: ClusterPlan) -> Key | None:
    """The key whose name, style or quotes the files leave open."""
    if _lacks_style(plan):
        for key in plan.written_keys:
            if key.rivals or key.objection or not key.styles or not key.shown:
                return key
        return plan.written_keys[0]
    numbers = plan.cluster.hosts.layout.keys[NUMERIC]
    writes_numbers = any(key is numbers for key in plan.written_keys)
    if writes_numbers and numbers.shown and not numbers.shows_numbers:
        return numbers  # no host shows whether a number gets quotes
    return None


def _lacks_style(plan: ClusterPlan) -> bool:
    """Whether nothing shows the style, or only an example in a comment does."""
    if any(finding.code == "no-style" for finding in plan.findings):
        return True
    return any(key.style_evidence is Evidence.COMMENT for key in plan.written_keys)


def _hosts_with_first_values(plan: ClusterPlan) -> set[str]:
    """The hosts that have no values of their own today, and gain some."""
    file = plan.cluster.hosts
    hosts = set()
    for decision in plan.decisions:
        column = file.column_for(decision.resource.type)
        hosts |= without_values(file.roster, column) & decision.fold.gains.keys()
    return hosts


def _edits_to_try(plan: ClusterPlan, names: Names, replan: Replan) -> Iterator[_Edit]:
    """The plan as it is, and then each way to write the values that gives another hosts.yaml."""
    cluster = plan.cluster
    label_of_text: dict[str, str] = {}
    if change := plan.rewrite.change:
        label = "the style that the files suggest"
        label_of_text[change.after.text] = label
        yield TrialEdit(label, plan, expected_after(plan, names), guesses_punctuation=False)
    open_key = _open_key(plan)
    if not open_key:
        return
    label_of_layout: dict[str, str] = {}
    for choice in candidates(cluster.finder, open_key, KeyChoice.of(cluster.options)):
        layout = cluster.hosts.layout._replace(keys=cluster.finder.keys(choice))
        trial = replan(cluster.laid_out(layout))
        if not trial.rewrite.change:
            continue
        text = trial.rewrite.change.after.text
        # A layout comes up again with other quotes. It keeps the label under which it was built.
        description = _describe(choice, cluster)
        label = label_of_layout.setdefault(description, label_of_text.get(text, description))
        if text not in label_of_text:
            label_of_text[text] = label
            guesses = _guesses_punctuation(choice, trial)
            yield TrialEdit(label, trial, expected_after(trial, names), guesses)


def _describe(choice: KeyChoice, cluster: Cluster) -> str:
    description = f"{shown(choice.key or '')} in the {choice.style} style"
    if choice.fields:
        description += f" with {' and '.join(choice.fields)}"
    if choice.separator and not cluster.options.separator:
        description += f", separated by {shown(choice.separator)}"
    return description


def _guesses_punctuation(choice: KeyChoice, trial: ClusterPlan) -> bool:
    """Whether the edit writes strings with a separator or parentheses that nothing asked for."""
    options = trial.cluster.options
    if choice.style != ONE_STRING.name or options.separator:
        return False
    if choice.separator:
        return True
    # With no separator, the string style has LSF's parentheses, unless hosts' strings lack them.
    has_example = any(key.shown or key.separator for key in trial.written_keys)
    return not has_example and not options.style


def _mended(replan: Replan, edit: _Edit, diff: Comparison) -> _Edit | None:
    """A variant of an edit that harmed the inherited values of hosts, or None if there is none.

    An edit that copies the defaults to such hosts is tried without them, since the builder may not
    give them to these hosts. An edit that does not is tried with copies of what they lost.
    """
    plan, cluster = edit.plan, edit.plan.cluster
    newcomers = _hosts_with_first_values(plan)
    harms = [difference for difference in diff.harmed if difference.host in newcomers]
    # If the map itself overrides an inherited value, no copy can mend that.
    harms = [harm for harm in harms if (harm.host, harm.resource) not in edit.expected.planned]
    if not harms or cluster.copies:
        return None
    layout = cluster.hosts.layout
    if plan.rewrite.given_defaults:
        variant = cluster.laid_out(layout._replace(inherits_defaults=False))
    else:
        inventory = cluster.laid_out(layout._replace(inherits_defaults=True)).inventory
        copies = plan_copies(inventory, [harm for harm in harms if harm.before])
        if not copies:
            return None
        variant = cluster._replace(copies=copies)
    new_plan = replan(variant)
    if not new_plan.rewrite.change:
        return None
    return edit._replace(plan=new_plan, expected=expected_after(new_plan, edit.expected.names))


def _unsettled(plan: ClusterPlan, result: TrialResult[ClusterPlan]) -> Finding:
    if result.only_passed_along:
        message = "the builder only passes these values along as text, so it cannot show their form"
        way_out = (
            "Say how the controller reads them, with --key and --style. For one string, "
            '`--style string` writes "(a=1 b=2)", and `--style string --separator ,` "a=1,b=2". '
            "Or leave"
        )
    elif result.rivals:
        message = "each of these edits changes the message, but none exactly as planned"
        way_out = "Name the right one with --key and --style to see its differences. Or leave"
    else:
        ways = counted(result.tried, "way")
        message = f"the values have nowhere to go: the builder sent them in none of {ways} tried"
        way_out = "Name a key that it reads, with --key and --style. Or leave"
    skips = []
    for decision in plan.decisions:
        if decision.fold.gains:
            skips.append(option("--skip", decision.resource.name))
    remedy = f"{way_out} those maps alone with `{' '.join(skips)}`."
    place = Place(plan.cluster.inventory.source.path)
    return Finding("verify-failed", place, message, remedy, details=result.rivals)
