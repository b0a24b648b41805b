"""A cluster's inventory: its hosts, their groups and the values that they have."""

from collections.abc import Callable, Set
from functools import cached_property

from migrate.cluster.host_index import HostIndex
from migrate.cluster.hosts_file import HostsFile, ValueColumn
from migrate.cluster.includes import find_includes
from migrate.cluster.model import HeldValue, Resource
from migrate.cluster.strays import find_strays
from migrate.cluster.styles import ONE_STRING, ValueBlock
from migrate.cluster.tokens import longest_value
from migrate.cluster.values import TokenValue, read_value
from migrate.findings import Finding


class Inventory:
    """What the rules in plan/ need to know about one cluster.

    Only the live values of the given `resources` are read, since hosts may have many others.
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
        # Returns a finding for each record that may be no host, and each host that may be missed.
        self.unsure = unsure
        # By resource and then by host. A host with values of its own gets the defaults only if the
        # builder merges the two, which is not known, so the defaults are not live for that host.
        self.live: dict[str, dict[str, HeldValue]] = {name: {} for name in resources}
        # The values in the file's defaults, by resource.
        self.defaults: dict[str, HeldValue] = {}
        for column in file.columns.values():
            self._read_values(column, resources)

    def _read_values(self, column: ValueColumn, resources: Set[str]) -> None:
        default_values = column.default.values if column.default else {}
        if column.default:
            for resource in default_values:
                self.defaults[resource] = self._held(resource, column.default)
        for hosts, block in zip(self.file.roster.names, column.blocks, strict=True):
            if block is None:
                continue
            is_own = block.values is not default_values
            for resource in resources & block.values.keys():
                live = self.live[resource]
                held = self._held(resource, block)
                for host in hosts:
                    # A host may have two records, and its own value beats the default.
                    if is_own or host not in live:
                        live[host] = held

    def _held(self, resource: str, block: ValueBlock) -> HeldValue:
        node = block.values[resource]
        if block.style is ONE_STRING:
            type_of = self.file.reader.declared.get
            if longer := longest_value(block.node.value, resource, type_of):
                node = TokenValue(node.start, node.end, longer)
        return HeldValue(resource, read_value(self.source, node), node.start)

    @cached_property
    def unread(self) -> list[Finding]:
        """A finding for each include or template, behind which more hosts may stand."""
        return find_includes(self.file)

    @cached_property
    def strays(self) -> list[HeldValue]:
        """The values that stand anywhere but under the hosts' key for values."""
        return find_strays(self.file)
