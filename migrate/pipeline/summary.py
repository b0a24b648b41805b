"""From decisions to the facts that a reviewer approves."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from decimal import Decimal
from functools import partial

from migrate.cluster.hosts_file import Key, Layout
from migrate.cluster.model import Evidence, Located, Resource
from migrate.cluster.ranges import hosts_listed
from migrate.cluster.values import NO_VALUE, Value, possible_numbers
from migrate.drift.ratchet import match
from migrate.grouping import grouped
from migrate.pipeline.cluster_plan import ClusterPlan
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.planning import Plan
from migrate.pipeline.survey import Survey
from migrate.plan.classify import Kind
from migrate.plan.decide import decide
from migrate.plan.decision import Decision, Outcome
from migrate.reports.report import ClusterSummary, ResourceSummary
from migrate.vocabulary import BOOLEAN, NUMERIC, STRING
from migrate.wording import listed, names_listed, option, shown
from migrate.yamltext.paths import WHOLE, patterns
from migrate.yamltext.scalars import may_be_typed

_Gains = dict[Value, list[str]]
_GIVEN_DEFAULTS = "Also given a copy of the default values, in case the builder replaces them"
_GIVEN_PROFILE = "Given a copy of inherited values, and so not reached by later edits to those"


def summarize(survey: Survey, whole: Plan, plan: ClusterPlan) -> ClusterSummary:
    cluster, rewrite = plan.cluster, plan.rewrite
    layout, index, path = cluster.hosts.layout, cluster.inventory.index, cluster.path
    blocked = {f.resource for f in whole.findings if f.level and f.place and f.place.path == path}
    about: dict[str, Iterable[str]] = {}
    if any(decision.fold.rules for decision in plan.decisions):
        about["Taken for clients, which no rule reaches"] = index.by_name.keys() - index.servers
    about[_GIVEN_DEFAULTS] = rewrite.given_defaults
    about[_GIVEN_PROFILE] = {*rewrite.given_profile}.union(*(c.fold.gains for c in cluster.copies))
    notes = [f"{note}: {hosts_listed(hosts, 12)}." for note, hosts in about.items() if hosts]
    if rewrite.split:
        notes.append(f"Split, as their hosts gain different values: {names_listed(rewrite.split)}.")
    keys = [layout.keys[type] for type in rewrite.styles]
    places = [*cluster.resources.located.paths, *layout.hosts.paths]
    is_shown = all(key.evidence is key.style_evidence is Evidence.VALUES for key in keys)
    return ClusterSummary(
        resources_file=path,
        hosts_file=cluster.hosts.document.path,
        key=str((*keys, layout.keys[NUMERIC])[0]),
        layout=_layout_in_words(cluster.resources.located, layout, rewrite.styles),
        is_usual=is_shown and places == [("resources",), ("hosts",)],
        styles=list(dict.fromkeys(name for names in rewrite.styles.values() for name in names)),
        style_from_option=any(key.style_evidence is Evidence.OPTION for key in keys),
        resources=[_resource(survey, cluster, each, blocked) for each in plan.decisions],
        notes=notes,
    )


def is_news(survey: Survey, decision: Decision) -> bool:
    """Whether the user asked about this map, or has not been told of it before."""
    if survey.options.only:
        return decision.resource.name in survey.options.only
    return decision.map_goes or not match(decision.resource, survey.baseline.lines).is_settled


def _layout_in_words(resources: Located, layout: Layout, styles: dict[str, list[str]]) -> str:
    """Where things stand, and what shows it if that is not their own name or the hosts' values."""
    places = []
    for what, located in (("Resources", resources), ("hosts", layout.hosts)):
        paths = ["the top" if each == WHOLE else each for each in patterns(located.paths)]
        word = "at" if paths == ["the top"] else "under"
        places.append(f"{what} stand {word} {listed(paths, 3)}{_because(located.evidence)}")
    sentences = [", and ".join(places) + "."]
    by_key: dict[str, tuple[Key, dict[str, None]]] = {}
    for type, names in styles.items():
        key = layout.keys[type]
        by_key.setdefault(str(key), (key, {}))[1].update(dict.fromkeys(names))
    for key, used in by_key.values():
        where = f"under {shown(str(key))}" if key.path else "among a host's own fields"
        where += _because(key.evidence) * (key.evidence is not key.style_evidence)
        how = f"in the {' and '.join(used)} style{_because(key.style_evidence)}"
        sentences.append(f"Values go {where}, {how}.")
    return " ".join(sentences)


def _because(evidence: Evidence) -> str:
    is_plain = evidence in (Evidence.NAME, Evidence.VALUES, Evidence.RECORDS)
    return "" if is_plain else f" (going by {evidence})"


def _resource(
    survey: Survey, cluster: Cluster, decision: Decision, blocked: Set[str | None]
) -> ResourceSummary:
    resource = decision.resource
    news = decision.outcome is Outcome.BLOCKED or is_news(survey, decision)
    if resource.name in blocked:
        decision = decision._replace(outcome=Outcome.BLOCKED)
    rows: list[tuple[str | None, Sequence[str]]]
    if decision.outcome is Outcome.FOLDS:
        by_value, notes = _by_value(decision), list(_fold_notes(decision))
        rows = [(_as_its_type(value, resource.type), hosts) for value, hosts in by_value.items()]
    else:
        by_value, notes = {}, _why_not(survey, cluster, decision) if news else []
        rows = [(None if v is NO_VALUE else str(v), hosts) for v, hosts, *_ in resource.entries]
    what = resource.name, decision.kind, decision.outcome
    return ResourceSummary(*what, *_totals(resource, cluster, by_value), rows, notes, news)


def _as_its_type(value: Value, type: str) -> str:
    is_text = type == STRING and value.plain and may_be_typed(value.text)
    return f'"{value}"' if is_text else str(value)


def _by_value(decision: Decision) -> _Gains:
    return grouped((entry.value, host) for host, entry in decision.fold.gains.items())


def _totals(resource: Resource, cluster: Cluster, gains: _Gains) -> tuple[str, str, bool]:
    """The cluster's total before and after, and whether those count hosts."""
    before = Counter([held.value for held in cluster.inventory.live[resource.name].values()])
    after = before + Counter({value: len(names) for value, names in gains.items()})
    is_sum = resource.type not in (STRING, BOOLEAN) and all(possible_numbers(v.text) for v in after)
    was, now = (_sum(values) if is_sum else str(values.total()) for values in (before, after))
    return was, now, not is_sum


def _sum(values: Counter[Value]) -> str:
    numbers = [possible_numbers(value.text)[0] * count for value, count in values.items()]
    total = next((n for n in numbers if n.is_infinite()), None) or sum(numbers, Decimal(0))
    return f"{total.normalize():f}" if total.adjusted() < 28 else str(total)


def _fold_notes(decision: Decision) -> Iterator[str]:
    fold, few = decision.fold, partial(hosts_listed, most=12)
    if Kind.SHARED in decision.entry_kinds:
        yield "By --per-host, each host gets the whole value."
    for reason, hosts in fold.confirmed.items():
        yield f"Reached by --per-host, though set apart by {reason}: {few(hosts)}."
    if fold.present:
        yield f"Already in hosts.yaml, with an equal value: {few(fold.present)}."
    if fold.kept:
        yield f"Keeping their own value, in place of `default`: {few(fold.kept)}."
    dropped = grouped(((e.value, held.value), host) for host, (e, held) in fold.dropped.items())
    for (lost, kept), hosts in dropped.items():
        every = hosts_listed(hosts, len(hosts))
        yield f"Dropped by --prefer-hosts: {lost} on {every}, where {kept} is live."
    if fold.rules:
        yield "--check will ask for a value on each host added later."
    if parked := [name for names in fold.parked.values() for name in names]:
        yield f"Parked, as hosts.yaml has no such hosts: {hosts_listed(parked, len(parked))}."


def _why_not(survey: Survey, cluster: Cluster, decision: Decision) -> list[str]:
    """A reason that other maps may share, then what is particular to this one."""
    resource, kinds, outcome = decision.resource, decision.entry_kinds, decision.outcome
    if outcome is Outcome.SKIPPED:
        return ["Left as it is, until its `skip` line is deleted from the baseline."]
    if outcome is Outcome.PENDING:
        return ["Waits for a later run."]
    if outcome not in (Outcome.STAYS, Outcome.PARKED):
        return []
    if resource.dynamic:
        return ["Reported at run time, so there is no static value to move."]
    whole = ["A map folds whole or stays whole."] * (Kind.PER_HOST in kinds)
    if decision.kind is Kind.DYNAMIC:
        moving = " To move it, give it `value: true`." * (resource.type == BOOLEAN)
        return [f"An entry has no value to move.{moving}", *whole]
    command = option("--per-host", resource.name)
    if any(resource.name in c.resources.mapped for c in survey.clusters if c.path != cluster.path):
        command += " " + option("--resources", resource.source.path)
    hint = f"If it is on each host, use `{command}`"
    names = (name for entry in resource.entries for name in entry.location if "[" in name)
    is_listable = all(cluster.inventory.index.listed(name) != [name] for name in names)
    asking = cluster.options._replace(per_host=(resource.name,), park_unknown=True)
    if is_listable and (folded := decide(resource, cluster.inventory, asking)).fold.gains:
        _, total, counts_hosts = _totals(resource, cluster, _by_value(folded))
        total = f"{int(total):,}" if total.isdigit() else total
        hint += f" ({total} hosts)" if counts_hosts else f" ({total} in all)"
        apart = [host for hosts in folded.fold.confirmed.values() for host in hosts]
        hint += f", and reaches {hosts_listed(apart, 3)} too" if apart else ""
    return [f"One pool. {hint}.", *whole]
