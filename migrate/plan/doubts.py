"""Doubts: values that may be live already, in places where only the builder could say.

A doubt stops a fold unless a build with --verify shows that the fold does just what was planned.
Each rule is one method of `_Doubts`.
"""

from collections.abc import Container, Iterator
from itertools import chain

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry, HeldValue
from migrate.cluster.ranges import hosts_listed
from migrate.cluster.values import equal
from migrate.findings import Finding
from migrate.plan.decision import Decision
from migrate.plan.hidden_values import HiddenValue, find_hidden_values
from migrate.plan.inheritance import linked_hosts, unclear_heirs, without_values
from migrate.vocabulary import plain
from migrate.wording import option, shown


def find_doubts(inventory: Inventory, decisions: list[Decision]) -> Iterator[Finding]:
    gaining = [decision for decision in decisions if decision.fold.gains]
    if not gaining:
        return
    gaining_hosts = set().union(*(decision.fold.gains for decision in gaining))
    links = linked_hosts(inventory.file, gaining_hosts)
    resources = {decision.resource.name for decision in gaining}
    hidden = list(find_hidden_values(inventory.file, resources))
    for decision in gaining:
        doubts = _Doubts(inventory, decision)
        # Both of these rules would point at the same stray value, so the second waits.
        yield from list(doubts.another_value_elsewhere()) or doubts.first_values_may_hide_shared()
        yield from doubts.value_may_be_hidden(hidden)
        yield from doubts.default_may_be_merged()
        yield from doubts.defaults_may_not_apply()
        yield from doubts.values_may_pass_by_reference(links)


class _Doubts:
    """The doubts about one fold."""

    def __init__(self, inventory: Inventory, decision: Decision) -> None:
        self._inventory = inventory
        self._place = inventory.source.place
        self._resource = decision.resource
        self._gains = decision.fold.gains
        self._roster = inventory.file.roster
        self._column = inventory.file.column_for(decision.resource.type)

    def another_value_elsewhere(self) -> Iterator[Finding]:
        """The resource has a stray value that differs from the map's. One doubt for each key."""
        by_value = {entry.value: entry for entry in self._gains.values()}
        reported_keys = set()
        for stray in self._inventory.strays:
            if stray.resource != self._resource.name or stray.key in reported_keys:
                continue
            # A stray outside the hosts' records may reach any of them.
            entries = [self._gains.get(host) for host in stray.hosts] or list(by_value.values())
            if not all(self._agrees(entry, stray) for entry in entries):
                reported_keys.add(stray.key)
                yield self._other_value(stray)

    def _agrees(self, entry: Entry | None, held: HeldValue) -> bool:
        return entry is not None and equal(entry.value, held.value, self._resource.type)

    def _other_value(self, stray: HeldValue) -> Finding:
        owners = f" for {hosts_listed(stray.hosts, 3)}" if stray.hosts else ""
        problem = (
            f"{self._place(stray.offset)} also gives it a value, {stray.value}{owners}, "
            "which the builder may already send"
        )
        # The doubt is shown at the entry for the stray's own host, or else at the first entry.
        host = next(each for each in chain(stray.hosts, self._gains) if each in self._gains)
        return self._doubt(self._gains[host], problem, _how_to_dismiss(stray))

    def first_values_may_hide_shared(self) -> Iterator[Finding]:
        """A host gets its first own values, and a builder may then drop those of its group."""
        shared = [stray for stray in self._inventory.strays if not stray.hosts]
        if not shared:
            return
        stray = shared[0]
        problem = (
            "would get a first value of its own, and the builder may then stop "
            f"giving it {shown(stray.resource)}: {stray.value} from {self._place(stray.offset)}"
        )
        hosts = without_values(self._roster, self._column)
        yield from self._about(hosts, problem, _how_to_dismiss(stray))

    def value_may_be_hidden(self, hidden: list[HiddenValue]) -> Iterator[Finding]:
        """A host has something that the builder may read as this resource, such as `GPUS: 2`."""
        resource = self._resource.name
        own = [each for each in hidden if each.resource == plain(resource)]
        concerned = [each for each in own if not self._gains.keys().isdisjoint(each.hosts)]
        if not concerned:
            return
        first = concerned[0]
        problem = f"may have it already, under {shown(first.name)} at {self._place(first.offset)}"
        way_out = f"give the host a plain {shown(resource)} in its place"
        hosts = {host for each in concerned for host in each.hosts}
        yield from self._about(hosts, problem, way_out)

    def default_may_be_merged(self) -> Iterator[Finding]:
        """The defaults have another value, which is live if the builder merges them into hosts."""
        default = self._inventory.defaults.get(self._resource.name)
        if default is None:
            return
        hosts = {host for host, entry in self._gains.items() if not self._agrees(entry, default)}
        problem = (
            f"may inherit {default.value} from {self._place(default.offset)} today, "
            "if the builder merges the defaults with a host's own values"
        )
        yield from self._about(hosts, problem, "keep the default with `--prefer-hosts`")

    def defaults_may_not_apply(self) -> Iterator[Finding]:
        """A host's first values come with a copy of the defaults, which it may never have had."""
        defaults = self._column.default
        if not defaults or not defaults.values:
            return
        problem = f"may or may not get the defaults at {self._place(defaults.node.start)} today"
        way_out = "write the values that each host has today into its own record"
        yield from self._about(unclear_heirs(self._roster, self._column), problem, way_out)

    def values_may_pass_by_reference(self, links: dict[str, int]) -> Iterator[Finding]:
        """A field links the host to another host or a file, and may carry values along."""
        offsets = [offset for host, offset in links.items() if host in self._gains]
        if not offsets:
            return
        place = self._place(min(offsets))
        problem = f"may inherit values, or pass them on, through the field at {place}"
        way_out = "say that this field passes no values on with `--ignore-key KEY`"
        yield from self._about(links, problem, way_out)

    def _about(self, hosts: Container[str], problem: str, way_out: str) -> Iterator[Finding]:
        """A doubt about those of the hosts that would gain, if any. Their names open `problem`."""
        concerned = [host for host in self._gains if host in hosts]
        if concerned:
            entry = self._gains[concerned[0]]
            yield self._doubt(entry, f"{hosts_listed(concerned, 3)} {problem}", way_out)

    def _doubt(self, entry: Entry, problem: str, way_out: str) -> Finding:
        ways_out = f"Either see what the builder does with `--dry-run --verify COMMAND`, {way_out}"
        return self._resource.blocker("doubt", entry, problem, ways_out)


def _how_to_dismiss(stray: HeldValue) -> str:
    if stray.key is None:
        return "move those values into the records of their hosts"
    ignoring = option("--ignore-key", stray.key)
    return f"say that the builder takes no values from that key with `{ignoring}`"
