"""Which hosts run jobs, and so get a value from `default`, `all` or `others`.

The tool does not infer this. A host is reached if the file or `--server` says that it is a server,
if it is described exactly as such a server is, or if all hosts are described alike. For any other
host the user is asked, and is shown how the hosts differ:

      max_jobs: 0        master[01-02]
      state: retired     cn[003,017]
      in group main      cn[001-120]
      not in group main  master[01-02], web01
"""

import posixpath
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from migrate.cluster import ranges
from migrate.cluster.facts import Fact
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry, Resource
from migrate.findings import Finding
from migrate.grouping import grouped
from migrate.wording import counted, printable, shown

# This many facts that differ only in their digits, such as `in group rack1`, share one row.
_FEWEST_IN_A_SERIES = 7
# One field's values, or the groups, share one row if there are more of them than this. Words get
# more room than codes such as `a3f9`, because any word may be one that matters, as `login` is.
_MOST_ROWS_OF_CODES = 30
_MOST_ROWS_OF_WORDS = 200
# A row's hosts are what the user copies into --client, so only a very long list is shortened.
_MOST_RANGES_IN_FULL = 100
_RANGES_OF_A_LONGER_LIST = 16
_WIDEST_FIRST_COLUMN = 40

# The tool never fills in HOSTS: it does not know them, and a wrong guess would be pasted.
_REMEDY = (
    "Name the hosts that run no jobs, and confirm the rest: `--client HOSTS --server all`. "
    "If every host runs jobs, use just `--server all`. "
    "Preview the result with `--dry-run`."
)


def unconfirmed_hosts(
    inventory: Inventory, hosts: list[str], confirmed: Sequence[str]
) -> list[str]:
    """Those of `hosts` that the user must be asked about. `confirmed` is what `--server` names."""
    index = inventory.index
    settled = index.marked_servers.union(index.hosts_in(" ".join(confirmed)))
    unsettled = [host for host in hosts if host not in settled]
    if not unsettled:
        return []
    descriptions = inventory.descriptions
    if len(set(descriptions.values())) == 1:
        return []
    of_servers = {descriptions[host] for host in settled if host in descriptions}
    return [host for host in unsettled if descriptions[host] not in of_servers]


def ask_which_hosts(
    resource: Resource, entry: Entry, keyword: str, inventory: Inventory
) -> Finding:
    file_name = posixpath.basename(inventory.source.path)
    problem = (
        f"`{keyword}` gives {entry.value} to every host that runs jobs, "
        f"but {file_name} does not say which do. The hosts differ in these ways:"
    )
    finding = resource.finding("unconfirmed", entry.offset, problem, _REMEDY)
    return finding._replace(details=differences(inventory.descriptions))


class _Row(NamedTuple):
    """One fact, or several that would be too many to read, and the hosts that have any of them."""

    facts: list[Fact]
    hosts: set[str]


def differences(descriptions: dict[str, frozenset[Fact]]) -> tuple[str, ...]:
    """A table of the facts that some hosts have and others lack."""
    holders: dict[Fact, set[str]] = {}
    for host, facts in descriptions.items():
        for fact in facts:
            holders.setdefault(fact, set()).add(host)
    differing = [fact for fact, hosts in holders.items() if len(hosts) < len(descriptions)]
    rows = [_Row([fact], holders[fact]) for fact in sorted(differing, key=_fields_first)]
    cells = []
    for row in _join_crowded_topics(_join_series(rows), len(descriptions)):
        cells.append((_label(row), _hosts_in_brief(row.hosts)))
        if 0 < len(descriptions) - len(row.hosts) < len(row.hosts):
            cells.append((_opposite_label(row), _hosts_in_brief(descriptions.keys() - row.hosts)))
    widths = [len(label) for label, _ in cells]
    width = min(max(widths, default=0), _WIDEST_FIRST_COLUMN)
    return tuple(f"{label.ljust(width)}  {hosts}" for label, hosts in cells)


def _fields_first(fact: Fact) -> tuple[bool, str, str]:
    return not fact.is_field, fact.topic, fact.text


def _join_series(rows: list[_Row]) -> list[_Row]:
    """Give `in group rack1` to `in group rack900` one row. `in group login` keeps its own."""
    by_pattern = grouped((ranges.without_numbers(row.facts[0].text), row) for row in rows)
    joined = []
    for series in by_pattern.values():
        if len(series) >= _FEWEST_IN_A_SERIES:
            joined.append(_join(series))
        else:
            joined += series
    return joined


class _Sort(NamedTuple):
    """What rows must have in common to be joined."""

    topic: str
    is_code: bool  # it has a digit, as `a3f9` has and `login` has not
    is_shared: bool  # several hosts have the same fact


def _sort_of(row: _Row) -> _Sort:
    first = row.facts[0]
    is_shared = len(row.hosts) > len(row.facts)
    if _has_digit(first.topic):  # The keys themselves may differ on each host.
        return _Sort("", True, is_shared)
    _key, _colon, value = first.text.rpartition(": ")
    return _Sort(first.topic, _has_digit(value), is_shared)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _join_crowded_topics(rows: list[_Row], host_count: int) -> list[_Row]:
    """Give the values of a field that differs on each host, such as an id, one row.

    Only rows of one sort are joined, so thousands of tags such as `a3f9` do not hide `login`.
    """
    joined = []
    for sort, alike in grouped((_sort_of(row), row) for row in rows).items():
        differs_on_most_hosts = not sort.is_shared and len(alike) > host_count / 2
        most_rows = _MOST_ROWS_OF_WORDS
        if sort.is_code or differs_on_most_hosts:
            most_rows = _MOST_ROWS_OF_CODES
        if len(alike) > most_rows:
            joined.append(_join(alike))
        else:
            joined += alike
    return sorted(joined, key=lambda row: _fields_first(row.facts[0]))


def _join(rows: list[_Row]) -> _Row:
    joined = _Row([], set())
    for row in rows:
        joined.facts.extend(row.facts)
        joined.hosts.update(row.hosts)
    return joined


def _label(row: _Row) -> str:
    label = printable(row.facts[0].text)
    if len(row.facts) > 1:
        label += f" or {counted(len(row.facts) - 1, 'other')}"
    return label


def _opposite_label(row: _Row) -> str:
    word = "without" if row.facts[0].is_field else "not"
    return f"{word} {_label(row)}"


def _hosts_in_brief(hosts: set[str]) -> str:
    """Hosts as ranges. Of a long list, the first ones and a count of the rest."""
    runs = list(islice(ranges.sorted_runs(hosts), _MOST_RANGES_IN_FULL + 1))
    if len(runs) > _MOST_RANGES_IN_FULL:
        runs = runs[:_RANGES_OF_A_LONGER_LIST]
    listed = [host for run in runs for host in run.hosts]
    text = ", ".join(map(shown, ranges.folded(listed)))
    if len(listed) < len(hosts):
        text += f" and {counted(len(hosts) - len(listed), 'more host')}"
    return printable(text)
