"""A cluster's inventory: its hosts, their groups and the values that they have."""

from collections.abc import Callable, Iterator, Set
from functools import cached_property

from migrate.cluster.groups import outside_hosts
from migrate.cluster.host_index import HostIndex
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import HeldValue, Resource
from migrate.cluster.strays import StraySearch
from migrate.cluster.traits import find_set_apart
from migrate.cluster.value_blocks import TEMPLATE, hidden_parents
from migrate.cluster.values import read_value
from migrate.findings import Finding
from migrate.vocabulary import plain
from migrate.wording import option
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Node, resolve
from migrate.yamltext.paths import last_key


class Inventory:
    """A cluster's hosts and `maps`, and the `live` values of some resources, by resource and host.

    A host with values of its own gets the `defaults` only if the builder merges, which cannot be
    known, so they are not live for it. `unread` says where more hosts may stand, and `unsure`
    works out why it is not evident which records are hosts.
    """

    def __init__(
        self,
        file: HostsFile,
        index: HostIndex,
        maps: list[Resource],
        resources: Set[str],
        unsure: Callable[[], list[Finding]],
    ) -> None:
        self.file = file
        self.source = file.document
        self.index = index
        self.maps = maps
        self.unsure = unsure
        self.unread = list(_unread(file))
        self.live: dict[str, dict[str, HeldValue]] = {name: {} for name in resources}
        self.defaults: dict[str, HeldValue] = {}
        for column in file.columns.values():
            given = column.default.values if column.default else {}
            self.defaults |= {name: self._held(name, node) for name, node in given.items()}
            for names, block in zip(file.roster.names, column.blocks, strict=True):
                values = block.values if block else {}
                for resource in resources & values.keys():
                    live, held = self.live[resource], self._held(resource, values[resource])
                    live |= {n: held for n in names if values is not given or n not in live}

    def _held(self, resource: str, node: Node) -> HeldValue:
        return HeldValue(resource, read_value(self.source, node), node.start)

    @cached_property
    def strays(self) -> list[HeldValue]:
        return StraySearch(self.file).find()

    @cached_property
    def set_apart(self) -> dict[str, str]:
        return find_set_apart(self.file, self.index, self.maps)


def _unread(file: HostsFile) -> Iterator[Finding]:
    """A finding for each place that stands for hosts which are not in this file."""
    roster, document, ignored = file.roster, file.document, file.layout.ignored
    top, passed = mappings.peek(document.root), ignored | {last_key(w[:1]) for w in roster.ways()}
    keys = {n: k for k, n in top.items() if k not in passed and file.reader.is_reference(k, n)}
    places = list(keys)
    for section in roster.sections:
        rest = (node for name, node in section.rest.items() if plain(name) not in ignored)
        places += [node for node in rest if node.value and node.has_local_tag()]
        places += hidden_parents(section.node) if section.node else []
    # An include beside a rack or a group is likely another one.
    above = {s.path[:end] for s in roster.sections for end in range(len(s.path) - 1)}
    for path, node in outside_hosts(roster, ignored) if above and "!" in document.text else ():
        if path[:-1] in above and node.value and "include" in (resolve(node).tag or "").lower():
            places.append(node)
    if TEMPLATE.search(document.text):
        places += [record.name_node for record in roster.records if TEMPLATE.search(record.name)]
    for node in dict.fromkeys(places):
        remedy = "Write those hosts into this file, or name each host in the map, or use --skip."
        if node in keys:
            ignoring = option("--ignore-key", keys[node])
            remedy = f"If it brings no hosts, say so with `{ignoring}`. Otherwise: {remedy}"
        message = "this may stand for hosts that cannot be seen from here"
        yield document.finding("layout", node.start, message, remedy)
