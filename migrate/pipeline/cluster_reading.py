"""Reading one cluster: its layout is decided first, and its hosts are then read by it."""

from collections.abc import Iterable, Sequence, Set
from functools import cache, partial
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile, read_hosts
from migrate.cluster.inventory import take_inventory
from migrate.cluster.layout import Evidence, Layout
from migrate.cluster.model import Inventory, Resource
from migrate.cluster.ranges import split_names
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.roster import read_roster
from migrate.cluster.value_blocks import BlockReader
from migrate.findings import Stop
from migrate.layout.host_clues import Clues
from migrate.layout.host_search import find_hosts
from migrate.layout.key_choice import KeyChoice
from migrate.layout.key_search import KeyFinder
from migrate.layout.non_hosts import unsure_of_hosts
from migrate.layout.resource_search import Declarations
from migrate.options import Options
from migrate.plan.decide import decide
from migrate.plan.decision import Choices, Decision
from migrate.plan.host_index import HostIndex
from migrate.repository.schema import SchemaField
from migrate.vocabulary import plain
from migrate.wording import names_listed
from migrate.yamltext.nodes import Document


class Cluster(NamedTuple):
    """A cluster as read. `finder` can lay out its keys anew, for another choice.

    `copies` give hosts values that they inherit today, and that their first own would hide.
    """

    resources: ResourcesFile
    hosts: HostsFile
    inventory: Inventory
    choices: Choices
    finder: KeyFinder
    surroundings: "Surroundings"
    options: Options
    copies: Sequence[Decision] = ()

    @property
    def path(self) -> str:
        return self.resources.document.source.path

    def decide(self, resources: Iterable[Resource] | None = None) -> list[Decision]:
        chosen = self.resources.mapped.values() if resources is None else resources
        return decide(chosen, self.inventory, self.choices)

    def with_settled_keys(self) -> "Cluster":
        """The cluster, unless hosts' values could be under either of two keys."""
        keys = self.hosts.layout.keys.values()
        for key in keys:
            if (
                key.shown
                and key.evidence is Evidence.VALUES
                and not set(map(str, keys)).issuperset(key.rivals)
            ):
                message = (
                    f"hosts hold values under several keys: {names_listed([str(key), *key.rivals])}"
                )
                remedy = "Name the one that the builder reads with --key."
                raise Stop.at("no-style", self.inventory.source.path, message, remedy)
        return self

    @property
    def given(self) -> KeyChoice:
        return _key_choice(self.options)

    def laid_out(self, layout: Layout) -> "Cluster":
        hosts, old = read_hosts(self.hosts.roster, layout, self.hosts.reader), self.inventory
        inventory = take_inventory(hosts, old.maps, old.live.keys(), old.unsure)
        return self._replace(hosts=hosts, inventory=inventory._replace(hosts=old.hosts))

    def named_as_clients(self, text: str) -> set[str]:
        index = HostIndex(
            [host._replace(server=True) for host in self.inventory.hosts], self.inventory.groups
        )
        return {host for name in split_names(text) for host in index.hosts_of(name)[0]}


class Surroundings(NamedTuple):
    """What the schema and the allow-list say about hosts' keys. Either may be missing."""

    schema: list[SchemaField]
    tolerated: Set[str] | None


def _key_choice(options: Options) -> KeyChoice:
    return KeyChoice(options.key, options.style, options.separator, options.wire_field)


def read_cluster(
    declarations: Declarations,
    document: Document,
    surroundings: Surroundings,
    options: Options,
    choices: Choices,
    watched: Set[str] = frozenset(),
) -> Cluster:
    """The cluster, with the live values of its maps' resources and of the `watched` ones."""
    resources, ignored = declarations.file, frozenset(map(plain, options.ignore_key))
    reader, maps = BlockReader(document, resources.types), list(resources.mapped.values())
    clues = Clues(reader, maps, ignored)
    located = find_hosts(clues, options.hosts_at)
    roster = read_roster(document, located.paths, ignored)
    schema, tolerated = surroundings
    finder = KeyFinder(roster, reader, resources.dynamic, schema, ignored, tolerated)
    keys = finder.keys(_key_choice(options))
    hosts = read_hosts(roster, Layout(declarations.located, located, keys, ignored), reader)
    unsure = cache(partial(unsure_of_hosts, roster, located, clues))
    names = resources.mapped.keys() | (watched & resources.types.keys())
    inventory = take_inventory(hosts, maps, names, unsure)
    cluster = Cluster(resources, hosts, inventory, choices, finder, surroundings, options)
    if clients := cluster.named_as_clients(" ".join(options.client)) if options.client else ():
        marked = [h._replace(server=False) if h.name in clients else h for h in inventory.hosts]
        return cluster._replace(inventory=inventory._replace(hosts=marked))
    return cluster
