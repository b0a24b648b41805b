"""Reading one cluster: its layout is decided first, and its hosts are then read by it."""

from collections import Counter
from collections.abc import Sequence, Set
from functools import cache, partial
from typing import NamedTuple

from migrate.cluster.clients import index_hosts
from migrate.cluster.hosts_file import HostsFile, Layout, read_hosts
from migrate.cluster.inventory import Inventory
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.roster import read_roster
from migrate.layout.clues import Clues
from migrate.layout.host_search import find_hosts
from migrate.layout.key_search import KeyFinder
from migrate.layout.non_hosts import unsure_of_hosts
from migrate.layout.value_format import KeyChoice
from migrate.options import Options
from migrate.plan.decision import Decision
from migrate.plan.split import decide_maps


class Cluster(NamedTuple):
    """One resources.yaml and its hosts.yaml, as they were read."""

    resources: ResourcesFile
    hosts: HostsFile
    inventory: Inventory
    finder: KeyFinder  # kept so that --verify can try other keys and styles
    options: Options  # the command line's, with those that the baseline records for this cluster
    # Values that hosts inherit today, and must be given because their first own would hide them.
    copies: Sequence[Decision] = ()

    @property
    def path(self) -> str:
        return self.resources.document.path

    def decisions(self) -> list[Decision]:
        return decide_maps(self.inventory.maps, self.inventory, self.options)

    def laid_out(self, layout: Layout) -> "Cluster":
        """The same cluster, with its hosts' values read by another layout."""
        hosts = read_hosts(self.hosts.roster, layout, self.hosts.reader)
        old = self.inventory
        inventory = Inventory(hosts, old.index, old.maps, old.live.keys(), old.unsure)
        return self._replace(hosts=hosts, inventory=inventory)


def read_cluster(clues: Clues, options: Options, ruled: Set[str]) -> Cluster:
    """Find the cluster's layout, and read its hosts by it.

    `ruled` are the resources with a rule in the baseline. Their live values are read, as are those
    of the resources with a map.
    """
    resources = clues.resources
    located = find_hosts(clues, options.hosts_at)
    roster = read_roster(clues.document, located.paths, clues.ignored)
    finder = KeyFinder(roster, clues)
    layout = Layout(located, finder.keys(KeyChoice.of(options)), clues.ignored)
    hosts = read_hosts(roster, layout, clues.reader)
    inventory = Inventory(
        hosts,
        index_hosts(hosts, options.client),
        clues.maps,
        resources=resources.mapped.keys() | (ruled & resources.types.keys()),
        unsure=cache(partial(unsure_of_hosts, roster, located, clues)),
    )
    return Cluster(resources, hosts, inventory, finder, options)


def note_namesakes(clusters: list[Cluster]) -> None:
    """Mark the maps whose resource has a map in another cluster too.

    An option such as `--per-host NAME` applies to every cluster, so advice must say which is meant.
    """
    uses = Counter(name for cluster in clusters for name in cluster.resources.mapped)
    for cluster in clusters:
        maps = cluster.inventory.maps
        maps[:] = [each._replace(has_namesake=uses[each.name] > 1) for each in maps]
