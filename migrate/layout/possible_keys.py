"""Listing the keys under which hosts might hold their values.

    - name: node01
      model: epyc                     # one word: cannot hold values
      location: {rack: r1, room: 2}   # possible key `location`
      resources:                      # possible key `resources`
        custom: {gpus: 4}             # possible key `resources.custom`

This module only describes each key, over all hosts. `key_ranking` chooses among them.
"""

import re
from collections.abc import Iterator

from migrate import vocabulary
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import BareName
from migrate.layout.clues import Clues
from migrate.vocabulary import BOOLEAN, plain, says_resource
from migrate.yamltext import mappings
from migrate.yamltext.mappings import Fields
from migrate.yamltext.nodes import Mapping, Node, resolve
from migrate.yamltext.paths import Keys

_MOST_KEYS_IN_A_PATH = 3


class PossibleKey:
    """A key that some hosts have, with what all of them together hold under it."""

    def __init__(self, clues: Clues, path: Keys, blocks: list[ValueBlock]) -> None:
        self._clues = clues
        # The keys from a host's record down to this one, in plain form.
        self.path = path
        # What each host has under the key. A block that hosts share by an alias is listed once.
        self.blocks = blocks
        # Every name under the key on any host, each with one of its values as a sample.
        self.values = _sample_values(blocks)

    @property
    def has_resource_in_path(self) -> bool:
        """Whether the word `resource` is anywhere in the path."""
        return any(map(says_resource, self.path))

    @property
    def type_in_name(self) -> str | None:
        """The one type that a key such as `stringResources` is meant for."""
        rest = re.sub(r"resources?|values|attributes", "", self.path[-1])
        return vocabulary.type_of_field(rest)

    @property
    def has_any_value(self) -> bool:
        """Whether any name here has a value, even a name that resources.yaml does not declare."""
        return any(node.value and type(node) is not BareName for node in self.values.values())

    @property
    def declared_names(self) -> set[str]:
        """The names here that resources.yaml declares."""
        return self.values.keys() & self._clues.resources.types.keys()

    @property
    def other_names(self) -> set[str]:
        """The names here that are neither a resource nor, as `gpu:a100` is, a kind of one."""
        declared = self._clues.resources.types.keys()
        undeclared = self.values.keys() - declared
        return {name for name in undeclared if name.partition(":")[0] not in declared}

    @property
    def has_only_declared_names(self) -> bool:
        return not self.other_names

    @property
    def is_fixed_struct(self) -> bool:
        """Whether every name here is a field of the schema, so that a new name would not fit."""
        return bool(self.values) and self._clues.schema_names.issuperset(map(plain, self.values))

    @property
    def is_ruled_out(self) -> bool:
        """Whether the key is for prose, groups, limits or labels, or is named by --ignore-key."""
        if any(map(self._clues.rules_out_values, self.path)):
            return True
        return self.path[-1] in vocabulary.LABELS and not self.has_only_declared_names

    def types_held(self, *, count_bare_names: bool) -> set[str]:
        """The types of the declared resources that have a value here.

        A bare name is one without a value, as `ssd` is in `[ssd, gpus=4]`.
        """
        resources = self._clues.resources
        types = set()
        for name in self.declared_names:
            value = self.values[name]
            if name in resources.dynamic and not self.has_resource_in_path:
                # A dynamic resource is measured at run time. So under a key with a name such as
                # `alerts`, its number is likely a threshold and not the resource's value.
                continue
            if type(value) is BareName:
                if count_bare_names:
                    types.add(resources.types[name])
            elif not value.is_null():
                types.add(resources.types[name])
        return types

    def types_shown_for(self, resource_type: str) -> set[str]:
        """The types held here, as evidence for where a value of `resource_type` goes.

        A bare name counts as evidence only when that value is a Boolean.
        """
        return self.types_held(count_bare_names=resource_type == BOOLEAN)


def _sample_values(blocks: list[ValueBlock]) -> Fields:
    """One node for each name. A real value is preferred to a bare name, and that to a null."""
    samples: Fields = {}
    for block in blocks:
        samples.update(block.values)
    without_value = {name for name, node in samples.items() if not _is_a_value(node)}
    for block in blocks:
        for name in without_value.intersection(block.values):
            node = block.values[name]
            if _is_a_value(node) or samples[name].is_null():
                samples[name] = node
    return samples


def _is_a_value(node: Node) -> bool:
    return type(node) is not BareName and not node.is_null()


def find_possible_keys(
    clues: Clues, records: list[Fields], parent: Keys = ()
) -> Iterator[PossibleKey]:
    """The keys of these records that could hold values, each followed by those nested in it."""
    for key, nodes in _nodes_by_key(clues, records).items():
        blocks = list(map(clues.reader.peek, nodes))
        possible = PossibleKey(clues, (*parent, key), blocks)
        yield possible
        if len(possible.path) < _MOST_KEYS_IN_A_PATH and _may_have_nested_keys(clues, possible):
            inside = [mappings.peek(node) for node in nodes if type(node) is Mapping]
            yield from find_possible_keys(clues, inside, possible.path)


def _nodes_by_key(clues: Clues, records: list[Fields]) -> dict[str, dict[Node, None]]:
    """For each key that could hold values, the distinct nodes under it, in the file's order."""
    nodes: dict[str, dict[Node, None]] = {}
    for fields in records:
        for key, node in fields.items():
            # This runs for every field of every host, so the two usual cases make no call.
            text = node.value
            if text.isalnum() and "resource" not in key:
                continue
            if not text or says_resource(key) or _looks_like_tokens(clues, text):
                nodes.setdefault(key, {})[resolve(node)] = None
    return nodes


def _looks_like_tokens(clues: Clues, text: str) -> bool:
    """Whether the text is like `gpus=4`, `(ssd ib)` or `gpus:4`."""
    if "=" in text or text.startswith("("):
        return True
    name, colon, _ = text.partition(":")
    return bool(colon) and name in clues.resources.types


def _may_have_nested_keys(clues: Clues, key: PossibleKey) -> bool:
    """Whether a name under the key is no resource, and could have values under it in turn."""
    for name, node in key.values.items():
        could_be_block = not node.value or "=" in node.value
        if could_be_block and name not in clues.resources.types:
            return True
    return False
