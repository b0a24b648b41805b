"""What a cluster's message must hold, and the names by which a message may refer to things.

If hosts.yaml gives gpu01 `slots: 8`, and the plan adds `gpus: 4`, then the ExpectedOutput has

    live      {("gpu01", "slots"): 8}    in the message already, and an example of an item
    planned   {("gpu01", "gpus"): 4}     to be found in the message after the edit
"""

from collections.abc import Iterator, Mapping, Sequence, Set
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

# A host and a resource. It is a plain tuple because there is one for each value in each build, and
# a NamedTuple is slower to make.
HostResource = tuple[str, str]


class Names:
    """Says which hosts, or which resource, of a cluster a text in a message names."""

    def __init__(self, hosts: HostIndex, types: Mapping[str, str]) -> None:
        self.index = hosts
        self.types = types  # by resource
        self._by_plain_name = {plain(name): name for name in sorted(types)}
        self.hosts = cache(self._find_hosts)
        self.resource = cache(self._find_resource)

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

    def _find_resource(self, text: str) -> str | None:
        """A schema's field or enum cannot have `_` or `-`, so those are ignored, as is the case."""
        if text in self.types:
            return text
        return self._by_plain_name.get(plain(text))

    def hosts_in(self, messages: Messages) -> Iterator[str]:
        """Each host that any text in these messages names, as a whole or in one of its words."""
        for text in texts_in(messages):
            if self.hosts(text):
                yield from self.hosts(text)
                continue
            for token in split_tokens(text):
                name, _ = split_token(token, self.hosts)
                yield from self.hosts(name)

    def any_host_in(self, messages: Messages) -> bool:
        return any(self.hosts_in(messages))


class LiveValue(NamedTuple):
    """A value that hosts.yaml gives a host, and where it does."""

    sample: Sample
    source: Source
    offset: int


class ExpectedOutput(NamedTuple):
    """What the message of one cluster must hold."""

    hosts_path: str  # the path of its hosts.yaml, which identifies the cluster
    names: Names
    live: Mapping[HostResource, LiveValue]  # hosts' own values, before the edit
    # By resource, the values in defaults, groups and profiles. The builder may pass them on.
    inherited: Mapping[str, Sequence[Sample]] = MappingProxyType({})
    planned: Mapping[HostResource, Sample] = MappingProxyType({})  # the values that hosts gain
    change: Change | None = None  # the edit of hosts.yaml
    # Declared resources for which no file gives any value. Only the builder could work one out.
    unvalued: Set[str] = frozenset()
    reaches_all: bool = False  # a map for every host folds, such as one on `default`
    doubts: Sequence[Finding] = ()  # they stop the run unless this cluster's message is checked

    def possible_values(self, key: HostResource) -> Sequence[Sample]:
        """The host's own value before the edit, or else those that it may inherit."""
        if key in self.live:
            return [self.live[key].sample]
        _host, resource = key
        return self.inherited.get(resource, ())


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
