"""A cluster's layout: one value, which reading and rewriting take as given."""

from typing import NamedTuple

from migrate.cluster.model import Evidence, Located
from migrate.cluster.spelling import Conventions
from migrate.cluster.styles import Appearance, RecordFields, Style
from migrate.vocabulary import plain
from migrate.yamltext.nodes import Node
from migrate.yamltext.paths import WHOLE


class Key(NamedTuple):
    """Where and how a host holds the values of one type. An empty `path` is its own record.

    `styles` has the usual style for each shape of block, and under None for a new block.
    `rivals` are other keys with as good a claim, and an `objection` speaks against this one.
    `shown` says that hosts have values here. `separator` is for a string that shows none itself.
    """

    shown: bool
    shows_numbers: bool
    styles: dict[type[Node] | None, tuple[Style, Appearance]]
    style_evidence: Evidence
    fields: RecordFields | None
    conventions: Conventions
    separator: str | None
    path: tuple[str, ...] = ()
    evidence: Evidence = Evidence.NONE
    rivals: tuple[str, ...] = ()
    objection: str = ""

    @property
    def plain_path(self) -> tuple[str, ...]:
        return tuple(map(plain, self.path))

    def __str__(self) -> str:
        return ".".join(self.path) or WHOLE


class Layout(NamedTuple):
    """A cluster's layout. `keys` is by the type of resource; `ignored` are plain keys."""

    hosts: Located
    keys: dict[str, Key]
    ignored: frozenset[str]
    inherits_defaults: bool = True
