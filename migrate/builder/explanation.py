"""Showing what a message has in place of a value, and thousands of differences in a few lines.

    scratch: 2 values were not recognised
      cn01 should have 2T, but cluster.bin has (name = "scratch", value = 2097152)
    hosts[*].weight: 82 changes, such as
      node01: 1296 -> 1444
    hosts[node70].maxJobs: 64 -> 0

Every field that differs gets its own entry, so one change cannot hide among many of another kind.
"""

from collections.abc import Iterable, Sequence

from migrate.builder.differences import Difference
from migrate.builder.examples import Examples
from migrate.builder.expected_output import HostResource, is_zero, type_of
from migrate.builder.items import VALUE, Item, holds
from migrate.builder.matching import MatchedOutput
from migrate.grouping import grouped
from migrate.proofs.wire_values import Sample
from migrate.wording import counted, listed, shown

_EXAMPLES = 3
_LONGEST_VALUE = 160  # characters; the JSON report has every value whole


def differences_in_full(output: MatchedOutput) -> list[str]:
    """Everything that an approval of this message covers, with nothing shortened or left out."""
    lines = []
    for (host, resource), items in output.diff.unrecognised.items():
        sample = output.expected.planned[host, resource]
        found = " and ".join(f"{item} in {item.path}" for item in items) or "no item"
        lines.append(f"{resource}: {host} should have {sample}, and has {found}")
    return lines + list(map(str, output.diff.other))


def differences_in_brief(output: MatchedOutput) -> list[str]:
    """The same for a person: the values that were not recognised, and then each changed field."""
    lines = []
    for resource, keys in grouped((key[1], key) for key in output.diff.unrecognised).items():
        verb = "was" if len(keys) == 1 else "were"
        lines.append(f"{shown(resource)}: {counted(len(keys), 'value')} {verb} not recognised")
        lines += [f"  {line}" for line in _unrecognised_values(output, keys)]
    return lines + _by_field(output.diff.other)


def _unrecognised_values(output: MatchedOutput, keys: list[HostResource]) -> list[str]:
    """A few of one resource's values. Those with no item come first, since they may be lost."""
    items = output.diff.unrecognised
    planned = output.expected.planned
    alike = grouped(((planned[key], *items[key]), key) for key in keys)
    ranked = sorted(alike.values(), key=lambda same: (bool(items[same[0]]), len(same)))
    lines = []
    for key, *same in ranked[:_EXAMPLES]:
        host, _resource = key
        line = in_place_of(host, planned[key], items[key], output.path)
        if same:
            line += f" (and so for {counted(len(same), 'more host')})"
        lines.append(line)
    if len(ranked) > _EXAMPLES:
        lines.append(f"and {sum(map(len, ranked[_EXAMPLES:])):,} more")
    shown_key = ranked[0][0]
    if output.diff.examples and len(items[shown_key]) == 1:
        lines += _why_unlike(planned[shown_key], items[shown_key][0], output.diff.examples)
    return lines


def in_place_of(host: str, sample: Sample, items: Sequence[Item], file: str) -> str:
    """What a message has for a host's value, as part of a sentence."""
    wanted = f"{shown(host)} should have {shortened(str(sample))}"
    if not items:
        return f"{wanted}, but {file} has no item for it"
    if len(items) > 1:
        times = "twice" if len(items) == 2 else f"{len(items)} times"
        each = [f"{shortened(str(item))} in {item.path}" for item in items]
        return (
            f"{wanted}, but {file} has {shown(sample.resource)} {times}: {listed(each, _EXAMPLES)}"
        )
    [item] = items
    found = shortened(str(item))
    if item.is_token and VALUE not in item.field_names:
        found += " with no value"
    joint = "and" if holds(sample, item) else "but"
    return f"{wanted}, {joint} {file} has {found} in {item.path}"


def _why_unlike(sample: Sample, item: Item, examples: Examples) -> list[str]:
    """For an item that has its value, how the live items differ from it."""
    if not holds(sample, item):
        return []
    type = type_of(sample)
    if other_lists := examples.other_lists(sample, item):
        return [f"Every live {type} value is also in {listed(other_lists)}."]
    live = [pattern.example for pattern in examples.patterns.get(type, ())]
    if not live and is_zero(sample):
        return [f"The other {type} items have their value in another field."]
    if not live:
        return ["The live items of other types have that too, so it need not be this value."]
    nearest = next((each for each in live if each.path == item.path), live[0])
    return [f"That is unlike the live {type} values, such as {nearest} in {nearest.path}."]


def _by_field(differences: Iterable[Difference]) -> list[str]:
    lines = []
    for field, group in grouped((each.field, each) for each in differences).items():
        if len(group) == 1:
            lines.append(f"{group[0].place}: {change_in_brief(group[0])}")
            continue
        examples = _examples(group)
        ending = ", such as" if len(examples) < len(group) else ""
        lines.append(f"{field}: {counted(len(group), 'change')}{ending}")
        for example in examples:
            lines.append(f"  {example.host or example.place}: {change_in_brief(example)}")
    return lines


def _examples(group: list[Difference]) -> list[Difference]:
    """The most common change, and the rarest ones, which are the likeliest to be faults."""
    if len(group) <= _EXAMPLES:
        return group
    alike = grouped(((each.before, each.after), each) for each in group)
    commonest, *others = sorted(alike.values(), key=len, reverse=True)
    rarest = sorted(others, key=len)[: _EXAMPLES - 1]
    return [changes[0] for changes in (commonest, *rarest)]


def change_in_brief(difference: Difference) -> str:
    return f"{shortened(difference.before)} -> {shortened(difference.after)}"


def shortened(value: str | None) -> str:
    if value is None:
        return "nothing"
    if len(value) > _LONGEST_VALUE:
        return value[:_LONGEST_VALUE] + "..."
    return value
