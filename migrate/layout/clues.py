"""What the rest of the repository tells us about hosts.yaml.

Given this resource,

    - name: gpus
      resourcemap:
        - {value: 4, location: [gpu01]}

a record called `gpu01` in hosts.yaml is a host, because a map names it. So is a record with
`attrs: {gpus: 2}`, because it gives a value to a declared resource.
"""

from collections.abc import Iterable, Set
from functools import cached_property

from migrate.cluster.model import KEYWORDS
from migrate.cluster.ranges import first_label, stem
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.value_blocks import BlockReader
from migrate.cluster.values import BareName
from migrate.repository.schema_fields import SchemaField
from migrate.vocabulary import GROUP_FIELDS, PROSE, plain, says_limit
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Document, Node


class Clues:
    """One cluster's hosts.yaml, with everything that helps to find its layout."""

    def __init__(
        self,
        document: Document,
        resources: ResourcesFile,
        ignored: Iterable[str],
        schema: list[SchemaField],
        tolerated: Set[str] | None,
    ) -> None:
        self.document = document
        self.resources = resources
        self.reader = BlockReader(document, resources.types)
        # The resources that have a resourcemap.
        self.maps = list(resources.mapped.values())
        # The keys named by --ignore-key.
        self.ignored = frozenset(map(plain, ignored))
        # The fields of every struct. Empty if the repository has no schema.
        self.schema = schema
        # The host keys in build.py's allow-list, which the builder accepts but does not read.
        # None if the repository has no allow-list.
        self.tolerated = tolerated

    def is_in_a_map(self, name: str) -> bool:
        """Whether a map names this host.

        Ranges are not expanded. So `gpu[01-08]` matches any `gpu` with a number, whether the range
        is in hosts.yaml or in the map.
        """
        if "[" in name:
            return stem(name) in self._stems_in_maps
        return first_label(name) in self._hosts_in_maps or stem(name) in self._stems_of_ranges

    def rules_out_values(self, key: str) -> bool:
        """Whether this plain key is for prose, groups or limits, or is named by --ignore-key."""
        return key in PROSE or key in GROUP_FIELDS or key in self.ignored or says_limit(key)

    def looks_like_host(self, record: Node) -> bool:
        """Whether the record has a host name field, or a value for a declared resource."""
        fields = mappings.peek(record)
        return "hostname" in fields or "fqdn" in fields or self.holds_values(record)

    def holds_values(self, record: Node) -> bool:
        """Whether one of the record's fields gives a value to a declared resource."""
        for key, field in mappings.peek(record).items():
            is_plain_text = field.value and "=" not in field.value
            if is_plain_text or says_limit(key):
                continue
            for name, value in self.reader.peek(field).values.items():
                if name in self.reader.declared and type(value) is not BareName:
                    return True
        return False

    @cached_property
    def schema_names(self) -> set[str]:
        """The name of every field in the schema, in plain form."""
        return {plain(field.name) for field in self.schema}

    @cached_property
    def _names_in_maps(self) -> set[str]:
        names: set[str] = set()
        for resource in self.maps:
            for entry in resource.entries:
                names.update(entry.location)
        return names

    @cached_property
    def _hosts_in_maps(self) -> set[str]:
        """The short names in the maps' locations, without ranges and keywords."""
        return {first_label(name) for name in self._names_in_maps if "[" not in name} - KEYWORDS

    @cached_property
    def _stems_of_ranges(self) -> set[str]:
        return {stem(name) for name in self._names_in_maps if "[" in name}

    @cached_property
    def _stems_in_maps(self) -> set[str]:
        return set(map(stem, self._hosts_in_maps)) | self._stems_of_ranges
