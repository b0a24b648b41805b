"""What is known of the hosts before they are found."""

from collections.abc import Iterable, Set
from functools import cached_property

from migrate.cluster.fields import BareName
from migrate.cluster.model import KEYWORDS, Resource
from migrate.cluster.ranges import first_label, stem
from migrate.cluster.value_blocks import BlockReader
from migrate.vocabulary import (
    says_limit,
)
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Node


class Clues:
    """What is known of the hosts from elsewhere: those that the maps name, and the resources."""

    def __init__(self, reader: BlockReader, maps: Iterable[Resource], ignored: Set[str]) -> None:
        self.reader = reader
        self.document = reader.document
        self.ignored = ignored
        self._maps = list(maps)

    @cached_property
    def _named(self) -> set[str]:
        names = {name for each in self._maps for entry in each.entries for name in entry.location}
        return {first_label(name) for name in names if "[" not in name} - KEYWORDS

    @cached_property
    def _named_stems(self) -> set[str]:
        return set(map(stem, self._named))

    def is_named(self, name: str) -> bool:
        """Whether a map names this host, or for a range one that is named like its hosts."""
        return stem(name) in self._named_stems if "[" in name else first_label(name) in self._named

    def is_like_host(self, record: Node) -> bool:
        """Whether a record shows by its content that it is a host."""
        return not {"hostname", "fqdn"}.isdisjoint(mappings.peek(record)) or self.holds_values(
            record
        )

    def holds_values(self, record: Node) -> bool:
        """Whether one of this record's fields gives a value to a declared resource."""
        return any(
            name in self.reader.declared and type(value) is not BareName
            for key, field in mappings.peek(record).items()
            if not says_limit(key) and (not field.value or "=" in field.value)
            for name, value in self.reader.peek(field).values.items()
        )
