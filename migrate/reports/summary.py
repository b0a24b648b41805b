"""From decisions to the facts that a reviewer approves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from migrate.allow_list.script import AllowList
from migrate.cluster import ranges
from migrate.cluster.layout import Key, Layout
from migrate.cluster.model import Evidence, Inventory, Located, Resource
from migrate.cluster.values import NO_VALUE, Value, possible_numbers
from migrate.findings import Finding
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Outcome
from migrate.reports.report import ClusterSummary, Placement, ResourceSummary
from migrate.rewrite.hosts_edit import HostsRewrite
from migrate.text.edits import Change
from migrate.vocabulary import ALLOW_LIST, BOOLEAN, NUMERIC, STRING
from migrate.wording import counted, listed, names_listed, option, shown
from migrate.yamltext.paths import WHOLE, patterns
from migrate.yamltext.scalars import may_be_typed

_GIVEN_DEFAULTS = "Also given a copy of the default values, in case the builder replaces them"
_GIVEN_PROFILE = "Given a copy of inherited values, and so not reached by later edits to those"


class Advice(NamedTuple):
    """Whether a map is news, what --per-host would make of it, and if another cluster has one."""

    is_news: bool
    as_per_host: Decision | None
    is_elsewhere: bool


def summarize(
    resources: Located,
    layout: Layout,
    inventory: Inventory,
    advised: list[tuple[Decision, Advice]],
    rewrite: HostsRewrite | None,
    findings: list[Finding],
) -> ClusterSummary:
    path = advised[0][0].resource.source.path
    blocked = {f.resource for f in findings if f.level and f.place and f.place.path == path}
    has_rules = any(decision.fold.rules for decision, _ in advised)
    clients = [host.name for host in inventory.hosts if not host.server] if has_rules else []
    about = {"Taken for clients, which no rule reaches": clients}
    if rewrite:
        about |= {_GIVEN_DEFAULTS: rewrite.given_defaults, _GIVEN_PROFILE: rewrite.given_profile}
    notes = [f"{note}: {_hosts(set(hosts))}." for note, hosts in about.items() if hosts]
    if rewrite and rewrite.split:
        notes.append(f"Split, as their hosts gain different values: {names_listed(rewrite.split)}.")
    styles = rewrite.styles if rewrite else {}
    keys = [layout.keys[type] for type in styles]
    places = [*resources.paths, *layout.hosts.paths]
    is_shown = all(key.evidence is key.style_evidence is Evidence.VALUES for key in keys)
    return ClusterSummary(
        resources_file=path,
        hosts_file=inventory.source.path,
        key=str((*keys, layout.keys[NUMERIC])[0]),
        layout=_layout_in_words(resources, layout, styles),
        is_usual=is_shown and places == [("resources",), ("hosts",)],
        styles=list(dict.fromkeys(name for names in styles.values() for name in names)),
        style_from_option=any(key.style_evidence is Evidence.OPTION for key in keys),
        resources=[_resource(d, inventory, d.resource.name in blocked, own) for d, own in advised],
        notes=notes,
    )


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
    decision: Decision, inventory: Inventory, is_blocked: bool, advice: Advice
) -> ResourceSummary:
    resource = decision.resource
    outcome = Outcome.BLOCKED if is_blocked else decision.outcome
    by_value = _by_value(decision) if outcome is Outcome.FOLDS else {}
    if outcome is Outcome.FOLDS:
        placements = [
            Placement(_as_its_type(value, resource.type), names)
            for value, names in by_value.items()
        ]
        notes = _fold_notes(decision)
    else:
        placements = [
            Placement(None if e.value is NO_VALUE else str(e.value), list(e.location))
            for e in resource.entries
        ]
        notes = _why_not(decision, outcome, inventory, advice) if advice.is_news else []
    totals = _totals(resource, inventory, by_value)
    return ResourceSummary(
        resource.name, decision.kind, outcome, *totals, placements, notes, advice.is_news
    )


def _as_its_type(value: Value, type: str) -> str:
    is_text = type == STRING and value.plain and may_be_typed(value.text)
    return f'"{value}"' if is_text else str(value)


def _by_value(decision: Decision) -> dict[Value, list[str]]:
    by_value: dict[Value, list[str]] = {}
    for host, entry in decision.fold.gains.items():
        by_value.setdefault(entry.value, []).append(host)
    return by_value


def _totals(
    resource: Resource, inventory: Inventory, gains: dict[Value, list[str]]
) -> tuple[str, str, bool]:
    """The cluster's total before and after, and whether those count hosts."""
    before = Counter([held.value for held in inventory.live[resource.name].values()])
    after = before + Counter({value: len(names) for value, names in gains.items()})
    is_sum = resource.type not in (STRING, BOOLEAN) and all(possible_numbers(v.text) for v in after)
    was, now = (_sum(values) if is_sum else str(values.total()) for values in (before, after))
    return was, now, not is_sum


def _sum(values: Counter[Value]) -> str:
    numbers = [possible_numbers(value.text)[0] * count for value, count in values.items()]
    total = next((n for n in numbers if n.is_infinite()), None) or sum(numbers, Decimal(0))
    return f"{total.normalize():f}" if total.adjusted() < 28 else str(total)


def _fold_notes(decision: Decision) -> list[str]:
    fold, notes = decision.fold, []
    if Kind.SHARED in decision.entry_kinds:
        notes.append("By --per-host, each host gets the whole value.")
    for reason, hosts in fold.confirmed.items():
        notes.append(f"Reached by --per-host, though set apart by {reason}: {_hosts(hosts)}.")
    if fold.present:
        notes.append(f"Already in hosts.yaml, with an equal value: {_hosts(fold.present)}.")
    if fold.kept:
        notes.append(f"Keeping their own value, in place of `default`: {_hosts(fold.kept)}.")
    dropped: dict[tuple[Value, Value], list[str]] = {}
    for host, (entry, held) in fold.dropped.items():
        dropped.setdefault((entry.value, held.value), []).append(host)
    for (lost, kept), names in dropped.items():
        every = _hosts(names, most=len(names))
        notes.append(f"Dropped by --prefer-hosts: {lost} on {every}, where {kept} is live.")
    if fold.rules:
        notes.append("--check will ask for a value on each host added later.")
    if parked := [name for names in fold.parked.values() for name in names]:
        notes.append(f"Parked, as hosts.yaml has no such hosts: {_hosts(parked, len(parked))}.")
    return notes


def _why_not(
    decision: Decision, outcome: Outcome, inventory: Inventory, advice: Advice
) -> list[str]:
    """A reason that other maps may share, then what is particular to this one."""
    resource, kinds = decision.resource, decision.entry_kinds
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
    if advice.is_elsewhere:
        command += " " + option("--resources", resource.source.path)
    hint = f"If it is on each host, use `{command}`"
    if (folded := advice.as_per_host) and folded.fold.gains:
        _, total, counts_hosts = _totals(resource, inventory, _by_value(folded))
        total = f"{int(total):,}" if total.isdigit() else total
        hint += f" ({total} hosts)" if counts_hosts else f" ({total} in all)"
        apart = [host for hosts in folded.fold.confirmed.values() for host in hosts]
        hint += f", and reaches {_hosts(apart, 3)} too" if apart else ""
    return [f"One pool. {hint}.", *whole]


def _hosts(names: Iterable[str], most: int = 12) -> str:
    return names_listed(ranges.folded(names), most)


def build_lines(
    scripts: Sequence[AllowList],
    changes: list[Change],
    staying: list[Decision],
    other_maps: Sequence[tuple[str, str]],
    can_park: bool,
) -> list[str]:
    if not scripts:
        return [f"Not found: no Python file defines {ALLOW_LIST}."]
    reasons = [f"{counted(len(staying), 'map')} left"] if staying else []
    reasons += [listed([place for place, _ in other_maps], 3)] if other_maps else []
    offer = " --park makes them comments." if can_park else ""
    offer += "".join(f" For {place}, {release}." for place, release in other_maps[:3])
    edited = {change.before.path for change in changes}
    lines = []
    for script in scripts:
        path = script.source.path
        if path in edited:
            lines.append(f'"resourcemap" leaves the allow-list in {path}.')
        elif script.offsets:
            where = f" in {path}" * (len(scripts) > 1)
            lines.append(f"The key stays{where}, for {' and '.join(reasons)}.{offer}")
        else:
            rest = "so it may reject the maps that are left" if reasons else "and needs no edit"
            lines.append(f'{path} does not list "resourcemap", {rest}.')
    return lines
