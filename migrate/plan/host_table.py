"""Showing a set of hosts, with the fields and groups that divide it into a few smaller sets.

    cn[001-120], master[01-02], web01
      max_jobs: 0        master[01-02]
      state: retired     cn[003,017]
      in group main      cn[001-120]
      not in group main  master[01-02], web01

The table only helps the user to say which hosts run jobs. It decides nothing, so it may be short.
"""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.inventory import Inventory
from migrate.grouping import grouped
from migrate.vocabulary import plain
from migrate.wording import counted, printable, shown
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Node, Sequence, resolve

_MOST_SETS = 6  # A field with more values than this is left out.
_MOST_DIVISIONS = 6  # of fields, and as many again of groups
_MOST_RANGES_IN_THE_LIST = 60
_MOST_RANGES_IN_A_ROW = 12
_RANGES_OF_A_LONGER_ROW = 3  # It cannot be copied into --client anyway, so examples are enough.
_WIDEST_LABEL = 40
_LINE_WIDTH = 96


class _Division(NamedTuple):
    """How one field or one group divides the hosts."""

    sets: dict[str, set[str]]  # by label, such as `role: login`
    label_of_rest: str  # for the hosts in none of those, such as `without role`

    def sizes(self, host_count: int) -> list[int]:
        """How many hosts each set has, counting the rest as a set."""
        sizes = [len(hosts) for hosts in self.sets.values()]
        sizes.append(host_count - sum(sizes))
        return [size for size in sizes if size > 0]


def host_table(inventory: Inventory, hosts: set[str]) -> tuple[str, ...]:
    listing = _in_brief(_runs_of(hosts, _MOST_RANGES_IN_THE_LIST), len(hosts))
    lines = textwrap.wrap(listing, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
    divisions = [
        *_worth_showing(_by_field(inventory.file, hosts), len(hosts)),
        *_worth_showing(_by_group(inventory.index, hosts), len(hosts)),
    ]
    rows = [row for division in divisions for row in _rows(division, hosts)]
    width = max((len(label) for label, _ in rows), default=0)
    for label, own in rows:
        lines.append(f"  {label.ljust(width)}  {_in_a_row(own)}")
    return tuple(lines)


def _by_field(file: HostsFile, hosts: set[str]) -> Iterator[_Division]:
    holders: dict[str, dict[str, set[str]]] = {}  # by key, and then by label
    value_keys = file.heads
    for record, names in zip(file.roster.records, file.roster.names, strict=True):
        own = hosts.intersection(names)
        if not own:
            continue
        for key, (_, node) in mappings.pairs(resolve(record.node)).items():
            text = _text_of(node)
            if text and plain(key) != record.name_field and plain(key) not in value_keys:
                holders.setdefault(key, {}).setdefault(f"{key}: {text}", set()).update(own)
    for key, sets in holders.items():
        yield _Division(sets, f"without {key}")


def _text_of(field: Node) -> str:
    """A scalar, or the scalars of a list. It is empty for anything else."""
    node = resolve(field)
    if type(node) is Sequence:
        return ", ".join(item.value for item in node.children if item.value)
    return node.value


def _by_group(index: HostIndex, hosts: set[str]) -> Iterator[_Division]:
    series = grouped((ranges.without_numbers(group), group) for group in index.defined.members)
    for groups in series.values():
        if len(groups) > _MOST_SETS:
            continue  # Together, rack1 to rack90 divide the hosts into many sets.
        for group in groups:
            members = hosts.intersection(index.members(group).hosts)
            yield _Division({f"in group {group}": members}, f"not in group {group}")


def _worth_showing(divisions: Iterable[_Division], host_count: int) -> list[_Division]:
    """The divisions into a few sets. Those that single out the fewest hosts come first."""
    # Among three hosts or more, a field that differs on each, such as an address, shows nothing.
    most_sets = min(_MOST_SETS, max(host_count - 1, 2))
    few = [each for each in divisions if 1 < len(each.sizes(host_count)) <= most_sets]
    few.sort(key=lambda division: min(division.sizes(host_count)))
    return few[:_MOST_DIVISIONS]


def _rows(division: _Division, hosts: set[str]) -> Iterator[tuple[str, set[str]]]:
    for label, own in sorted(division.sets.items(), key=lambda row: len(row[1])):
        yield _shortened(label), own
    rest = hosts.difference(*division.sets.values())
    if 0 < len(rest) < len(hosts) / 2:
        yield _shortened(division.label_of_rest), rest


def _shortened(label: str) -> str:
    text = printable(label)
    if len(text) > _WIDEST_LABEL:
        return text[: _WIDEST_LABEL - 3] + "..."
    return text


def _in_a_row(hosts: set[str]) -> str:
    runs = _runs_of(hosts, _MOST_RANGES_IN_A_ROW + 1)
    if len(runs) > _MOST_RANGES_IN_A_ROW:
        runs = runs[:_RANGES_OF_A_LONGER_ROW]
    return _in_brief(runs, len(hosts))


def _runs_of(hosts: set[str], most: int) -> list[ranges.Run]:
    """Some of the hosts' ranges. Unusual names come first, as `master01` does among `cn*`."""
    series = grouped((ranges.without_numbers(host), host) for host in hosts)
    patterns = sorted(series, key=lambda pattern: (len(series[pattern]), pattern))
    runs = chain.from_iterable(ranges.sorted_runs(series[pattern]) for pattern in patterns)
    return list(islice(runs, most))


def _in_brief(runs: list[ranges.Run], host_count: int) -> str:
    listed = [host for run in runs for host in run.hosts]
    text = ", ".join(map(shown, ranges.folded(listed)))
    if len(listed) < host_count:
        text += f" and {counted(host_count - len(listed), 'more host')}"
    return printable(text)
