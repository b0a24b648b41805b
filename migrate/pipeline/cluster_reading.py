"""Reading one cluster: its layout is decided first, and its hosts are then read by it."""

from collections.abc import Iterable, Set
from functools import partial
from typing import NamedTuple

from migrate.cluster.hosts_file import HostsFile, read_hosts, take_inventory
from migrate.cluster.layout import Evidence, KeyChoice, Layout
from migrate.cluster.model import Inventory, Resource
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.roster import read_roster
from migrate.cluster.value_blocks import BlockReader
from migrate.findings import Stop
from migrate.layout.host_clues import Clues
from migrate.layout.host_search import find_hosts
from migrate.layout.key_search import KeyFinder
from migrate.layout.non_hosts import unsure_of_hosts
from migrate.layout.resource_search import Declarations
from migrate.options import Options
from migrate.plan.decision import Choices, Decision
from migrate.repository.schema import SchemaField
from migrate.vocabulary import plain
from migrate.wording import names_listed
from migrate.yamltext.nodes import Document


class Cluster(NamedTuple):
    """A cluster as read. `finder` can lay out its keys anew, for other choice."""

    resources: ResourcesFile
    hosts: HostsFile
    inventory: Inventory
    choices: Choices
    finder: KeyFinder

    @property
    def path(self) -> str:
        return self.resources.document.source.path

    def decide(self, resources: Iterable[Resource] | None = None) -> list[Decision]:
        from migrate.plan.decide import decide  # a check that finds no drift classifies nothing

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

    def laid_out(self, choice: KeyChoice) -> "Cluster":
        layout = self.hosts.layout._replace(keys=self.finder.keys(choice))
        hosts = read_hosts(self.hosts.roster, layout, self.hosts.reader)
        inventory = take_inventory(hosts, self.inventory.live.keys(), self.inventory.unsure)
        return self._replace(hosts=hosts, inventory=inventory)


def read_cluster(
    declarations: Declarations,
    document: Document,
    schema: list[SchemaField],
    options: Options,
    choices: Choices,
    watched: Set[str] = frozenset(),
) -> Cluster:
    """The cluster, with the live values of its maps' resources and of the `watched` ones."""
    resources, ignored = declarations.file, frozenset(map(plain, options.ignore_key))
    reader = BlockReader(document, resources.types)
    clues = Clues(reader, resources.mapped.values(), ignored)
    located = find_hosts(clues, options.hosts_at)
    roster = read_roster(document, located.paths, ignored)
    finder = KeyFinder(roster, reader, resources.dynamic, schema, ignored)
    keys = finder.keys(KeyChoice(options.key, options.style, options.wire_field))
    hosts = read_hosts(roster, Layout(declarations.located, located, keys, ignored), reader)
    unsure = partial(unsure_of_hosts, roster, located, clues)
    inventory = take_inventory(
        hosts, resources.mapped.keys() | (watched & resources.types.keys()), unsure
    )
    return Cluster(resources, hosts, inventory, choices, finder)
