"""Finding the fields that depend on the clock or on the files' text, and not on their meaning.

The control build has the same files as the build after the edit, but for a comment line at the
top, and it is made a second later. So whatever differs between those two is noise:

                            before   after   control
    hosts[gpu02].line       7        8       9          noise
    builtAt                 1000     1001    1003       noise
    hosts[gpu02].maxJobs    64       0       0          a real difference
"""

from collections.abc import Mapping, Set
from types import MappingProxyType
from typing import NamedTuple

from migrate.builder.differences import compare_trees
from migrate.builder.examples import Items
from migrate.builder.expected_output import HostResource, Names
from migrate.builder.items import Item, changed_fields
from migrate.builder.splitting import SplitMessage

_ItemFields = set[tuple[str, str]]  # each with the path of its item


class Noise(NamedTuple):
    places: Set[str] = frozenset()  # in the rest of the message
    item_fields: Mapping[HostResource, _ItemFields] = MappingProxyType({})

    def without_noise(self, items: Items) -> Items:
        """The items, less their noisy fields."""
        if not self.item_fields:
            return items
        quiet = dict(items)
        for key, fields in self.item_fields.items():
            if key in items:
                quiet[key] = [_without(item, fields) for item in items[key]]
        return quiet

    def names_of_item_fields(self) -> list[str]:
        every: _ItemFields = set().union(*self.item_fields.values())
        return sorted(f"{path}[*].{field}" for path, field in every)


def find_noise(after: SplitMessage, control: SplitMessage, names: Names) -> Noise:
    places = {each.place for each in compare_trees(control.rest, after.rest, names)}
    item_fields: dict[HostResource, _ItemFields] = {}
    for key, items in after.items.items():
        repeated = control.items.get(key, [])
        if len(items) != len(repeated) or set(items) == set(repeated):
            continue
        for item, again in zip(items, repeated, strict=True):
            fields = item_fields.setdefault(key, set())
            fields.update((item.path, field) for field in changed_fields(item, again))
    return Noise(places, item_fields)


def _without(item: Item, noisy: _ItemFields) -> Item:
    fields = [(field, value) for field, value in item.fields if (item.path, field) not in noisy]
    return item._replace(fields=tuple(fields))
