"""What a cluster's message must hold, and the names by which a message may refer to things.

If hosts.yaml gives gpu01 `slots: 8`, and the plan adds `gpus: 4`, then the ExpectedOutput has

    values   {("gpu01", "gpus"): 4}     to be found in the message after the edit
    live     {("gpu01", "slots"): 8}    already in the message, and an example of a proper item
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from migrate.builder.message_tree import Messages, texts_in
from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.cluster.tokens import split_token, split_tokens
from migrate.findings import Finding
from migrate.proofs.wire_values import Sample
from migrate.text.edits import Change
from migrate.text.source import Source
from migrate.vocabulary import BOOLEAN, NUMERIC, STRING, plain

# A host and a resource. Either is "" for a part of a message that belongs to none. It is a plain
# tuple because there is one for each value in each build, and a NamedTuple is slower to make.
Owner = tuple[str, str]


class Names:
    """Says which hosts or resources of a cluster a text in a message names."""

    def __init__(self, hosts: HostIndex, resources: Iterable[str]) -> None:
        self.index = hosts
        self._resources = set(resources)
        self._by_plain_name = {plain(name): name for name in sorted(self._resources)}
        self.hosts = cache(self._find_hosts)
        self.resources = cache(self._find_resources)

    def _find_hosts(self, text: str) -> tuple[str, ...]:
        """One host for "gpu01", two for "gpu[01-02]", and none if any is unknown or ambiguous."""
        if text in self.index.by_name:
            return (text,)
        hosts = []
        for name in ranges.hosts_if_range(text):
            matches = self.index.match(name)
            if len(matches) != 1:
                return ()
            hosts += matches
        return tuple(hosts)

    def _find_resources(self, text: str) -> tuple[str, ...]:
        """One resource or none. A schema's field cannot have `_` or `-`, so those are ignored."""
        if text in self._resources:
            return (text,)
        name = self._by_plain_name.get(plain(text))
        return (name,) if name else ()

    def hosts_in(self, messages: Messages) -> Iterator[str]:
        """Each host that any text in these messages names, as a whole or in one of its words."""
        for text in texts_in(messages):
            if self.hosts(text):
                yield from self.hosts(text)
                continue
            for token in split_tokens(text):
                name, _ = split_token(token, self.hosts)
                yield from self.hosts(name)

    def look_up_all(self, messages: Messages) -> None:
        """Look up each text of these messages now, so that the answers are ready later."""
        for text in set(texts_in(messages)):
            self.hosts(text)
            self.resources(text)

    def any_host_in(self, messages: Messages) -> bool:
        return any(self.hosts_in(messages))


class ExpectedValue(NamedTuple):
    """A value that the message must hold, and where a file gives it."""

    sample: Sample
    source: Source
    offset: int
    is_new: bool  # False if hosts.yaml has it already


class ExpectedOutput(NamedTuple):
    """What the message of one cluster must hold."""

    hosts_path: str  # the path of its hosts.yaml, which identifies the cluster
    names: Names
    # The values that the plan folds. If hosts.yaml is not edited, the values that it has.
    values: Mapping[Owner, ExpectedValue]
    change: Change | None = None  # the edit of hosts.yaml
    live: Mapping[Owner, ExpectedValue] = MappingProxyType({})  # hosts' own, before the edit
    # By resource, the values in defaults, groups and profiles. The builder may pass them on.
    inherited: Mapping[str, Sequence[Sample]] = MappingProxyType({})
    # Declared resources for which no file gives any value. Only the builder could work one out.
    unvalued: Set[str] = frozenset()
    reaches_all: bool = False  # a map for every host folds, such as one on `default`
    doubts: Sequence[Finding] = ()  # they stop the run unless this cluster's message is checked

    @property
    def new_value_count(self) -> int:
        """How many values go live."""
        return sum(value.is_new for value in self.values.values())


def by_resource(owners: Iterable[Owner]) -> dict[str, list[Owner]]:
    owners_of: dict[str, list[Owner]] = {}
    for owner in owners:
        _, resource = owner
        owners_of.setdefault(resource, []).append(owner)
    return owners_of


def type_of(sample: Sample) -> str:
    """The type of a value, in the words of resources.yaml."""
    if sample.boolean is not None:
        return BOOLEAN
    if sample.number is not None or sample.has_unit:
        return NUMERIC
    return STRING


def is_zero(sample: Sample) -> bool:
    """Whether the value is 0, false or "", which on the wire looks like a field that is not set."""
    return sample.boolean is False or sample.number == 0 or not sample.text
