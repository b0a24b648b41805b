"""From one cluster's plan to the facts that a reviewer approves."""

from collections import Counter

from migrate.cluster.hosts_file import Key, Layout
from migrate.cluster.model import Evidence, Located
from migrate.cluster.ranges import hosts_listed
from migrate.cluster.values import NO_VALUE, Value, as_boolean, is_number
from migrate.grouping import grouped
from migrate.pipeline.cluster_plan import ClusterPlan
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.planning import Plan
from migrate.pipeline.survey import Survey
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.plan.totals import totals
from migrate.reports.map_notes import MOST_HOSTS_IN_A_NOTE, fold_notes, reasons_to_stay
from migrate.reports.open_choices import is_news
from migrate.reports.report import ClusterSummary, Placement, ResourceSummary
from migrate.vocabulary import NUMERIC, STRING
from migrate.wording import listed, names_listed, shown
from migrate.yamltext.paths import WHOLE, patterns
from migrate.yamltext.scalars import may_be_typed

# The evidence that a reader would expect, and that therefore goes without saying.
_USUAL_EVIDENCE = (Evidence.NAME, Evidence.VALUES, Evidence.RECORDS)


def summarize(survey: Survey, whole_plan: Plan, plan: ClusterPlan) -> ClusterSummary:
    cluster = plan.cluster
    layout = cluster.hosts.layout
    styles_by_type = plan.rewrite.styles
    written_keys = [layout.keys[type] for type in styles_by_type]
    main_key = written_keys[0] if written_keys else layout.keys[NUMERIC]
    styles = [name for names in styles_by_type.values() for name in names]
    decisions = _with_late_blockers(plan.decisions, whole_plan, cluster)
    return ClusterSummary(
        resources_file=cluster.path,
        hosts_file=cluster.hosts.document.path,
        key=str(main_key),
        layout=_layout_in_words(cluster.resources.located, layout, styles_by_type),
        has_usual_layout=_has_usual_layout(cluster, written_keys),
        styles=list(dict.fromkeys(styles)),
        style_from_option=any(key.style_evidence is Evidence.OPTION for key in written_keys),
        resources=[_resource_summary(survey, cluster, decision) for decision in decisions],
        notes=_cluster_notes(plan),
    )


def _with_late_blockers(decisions: list[Decision], plan: Plan, cluster: Cluster) -> list[Decision]:
    """The decisions, marked as blocked where a later stage, such as the wire proof, objects."""
    blocked = set()
    for finding in plan.findings:
        if finding.level and finding.place and finding.place.path == cluster.path:
            blocked.add(finding.resource)
    return [
        each._replace(outcome=Outcome.BLOCKED) if each.resource.name in blocked else each
        for each in decisions
    ]


def _cluster_notes(plan: ClusterPlan) -> list[str]:
    rewrite = plan.rewrite
    notes = []
    if any(decision.fold.rules for decision in plan.decisions):
        notes += _clients_left_out(plan.cluster)
    if rewrite.given_defaults:
        hosts = hosts_listed(rewrite.given_defaults, MOST_HOSTS_IN_A_NOTE)
        notes.append(
            "These hosts also get a copy of the default values, "
            f"which their first own value might otherwise hide: {hosts}."
        )
    given_copies = set(rewrite.given_profile)
    for copy in plan.cluster.copies:
        given_copies.update(copy.fold.gains)
    if given_copies:
        hosts = hosts_listed(given_copies, MOST_HOSTS_IN_A_NOTE)
        notes.append(
            "These hosts get a copy of the values that they inherit, "
            f"so a later edit to the original will not reach them: {hosts}."
        )
    if rewrite.split:
        ranges = names_listed(rewrite.split)
        notes.append(
            f"These ranges are split, because their hosts gain different values: {ranges}."
        )
    return notes


def _clients_left_out(cluster: Cluster) -> list[str]:
    clients = cluster.inventory.index.clients
    by_reason = grouped((reason, host) for host, reason in clients.items())
    return [
        f"Left out because of `{reason}`: {hosts_listed(hosts, MOST_HOSTS_IN_A_NOTE)}."
        for reason, hosts in by_reason.items()
    ]


def _has_usual_layout(cluster: Cluster, written_keys: list[Key]) -> bool:
    """Whether both files have their usual top key, and hosts' values show how to write new ones."""
    if cluster.resources.located.paths != [("resources",)]:
        return False
    if cluster.hosts.layout.hosts.paths != [("hosts",)]:
        return False
    return all(key.evidence is key.style_evidence is Evidence.VALUES for key in written_keys)


def _layout_in_words(resources: Located, layout: Layout, styles: dict[str, list[str]]) -> str:
    sentences = [f"Resources are {_where(resources)}, and hosts are {_where(layout.hosts)}."]
    # Several types of value usually share one key.
    for types in grouped((str(layout.keys[type]), type) for type in styles).values():
        names = dict.fromkeys(name for type in types for name in styles[type])
        sentences.append(_where_values_go(layout.keys[types[0]], list(names)))
    return " ".join(sentences)


def _where(located: Located) -> str:
    paths = patterns(located.paths)
    if paths == [WHOLE]:
        return f"at the top of the file{_judging_by(located.evidence)}"
    names = ["the top" if path == WHOLE else path for path in paths]
    return f"under {listed(names, 3)}{_judging_by(located.evidence)}"


def _where_values_go(key: Key, styles: list[str]) -> str:
    where = f"under {shown(str(key))}" if key.path else "among a host's own fields"
    if key.evidence is not key.style_evidence:
        where += _judging_by(key.evidence)
    how = f"in the {' and '.join(styles)} style{_judging_by(key.style_evidence)}"
    return f"Values go {where}, {how}."


def _judging_by(evidence: Evidence) -> str:
    return "" if evidence in _USUAL_EVIDENCE else f" (going by {evidence})"


def _resource_summary(survey: Survey, cluster: Cluster, decision: Decision) -> ResourceSummary:
    resource = decision.resource
    needs_explaining = decision.outcome is Outcome.BLOCKED or is_news(survey, decision)
    gains: Counter[Value] = Counter()
    placements = []
    notes = []
    if decision.outcome is Outcome.FOLDS:
        hosts_by_value = grouped((entry.value, host) for host, entry in decision.fold.gains.items())
        for value, hosts in hosts_by_value.items():
            gains[value] = len(hosts)
            placements.append(Placement(_as_it_will_be_read(value, resource.type), hosts))
        notes = fold_notes(decision)
    else:
        for entry in resource.entries:
            text = None if entry.value is NO_VALUE else str(entry.value)
            placements.append(Placement(text, entry.location))
        if needs_explaining:
            notes = reasons_to_stay(decision, cluster.inventory, cluster.options)
    total = totals(resource, cluster.inventory, gains)
    return ResourceSummary(
        name=resource.name,
        kind=decision.kind,
        outcome=decision.outcome,
        total_before=total.before,
        total_after=total.after,
        total_counts_hosts=total.counts_hosts,
        placements=placements,
        notes=notes,
        is_news=needs_explaining,
        is_split=decision.is_part,
        is_multiplied=Kind.SHARED in decision.entry_kinds and not total.counts_hosts,
        dropped=len(decision.fold.dropped),
    )


def _as_it_will_be_read(value: Value, type: str) -> str:
    """The value as its type has it. Text is quoted if it looks like something else, as `12.10`."""
    boolean = as_boolean(value, type)
    if boolean is not None:
        return "true" if boolean else "false"
    if is_number(value, type):
        return shown(value.text)
    if type == STRING and value.plain and may_be_typed(value.text):
        return f'"{value}"'
    return str(value)
