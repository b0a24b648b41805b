"""Step 3: compare two messages, less their items, as plain trees.

    hosts[cn01].maxJobs: 64 -> 0
    queues[normal].hosts[cn02]: "cn02" -> nothing

The elements of a list are paired by their first text, so their order does not matter. Those that
have no such partner are paired by position.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from migrate.builder.expected_output import Names
from migrate.builder.message_tree import Messages, as_text, dotted
from migrate.builder.naming import host_field
from migrate.proofs.wire_values import Received

_ABSENT = object()


class Difference(NamedTuple):
    """A field or an item that changed, appeared or went."""

    place: str  # such as "hosts[node10].weight"
    field: str  # the same for every host, such as "hosts[*].weight"
    host: str  # "" if it belongs to no host
    before: str | None  # as it is shown; None if there was nothing
    after: str | None
    resource: str = ""  # if this is an item
    old_values: tuple[Received, ...] = ()  # the fields that the item had

    def __str__(self) -> str:
        return f"{self.place}: {self.before or 'nothing'} -> {self.after or 'nothing'}"


class _Where(NamedTuple):
    place: str = ""
    field: str = ""
    host: str = ""


def compare_trees(old: Messages, new: Messages, names: Names) -> list[Difference]:
    """The differences. Their places are named as in the `new` tree, where it has them."""
    differences: list[Difference] = []
    for label, one, other in _paired(old, new, names):
        place = "" if len(old) == len(new) == 1 else f"message[{label}]"
        differences += _compare(one, other, _Where(place), names)
    return differences


def _compare(old: Any, new: Any, where: _Where, names: Names) -> Iterator[Difference]:
    if old == new:
        return
    if old is _ABSENT and type(new) in (dict, list):
        old = type(new)()  # field by field, so that a time stamp in it can still be ignored
    if type(old) is type(new) is dict:
        for name in old | new:
            inner = _Where(dotted(where.place, name), dotted(where.field, name), where.host)
            yield from _compare(old.get(name, _ABSENT), new.get(name, _ABSENT), inner, names)
    elif type(old) is type(new) is list:
        for label, one, other in _paired(old, new, names):
            if one != other:
                host = where.host or _host_of(one if other is _ABSENT else other, names)
                inner = _Where(f"{where.place}[{label}]", f"{where.field}[*]", host)
                yield from _compare(one, other, inner, names)
    else:
        yield Difference(where.place, where.field, where.host, _shown(old), _shown(new))


def _shown(node: Any) -> str | None:
    return None if node is _ABSENT else as_text(node)


def _paired(old: list[Any], new: list[Any], names: Names) -> Iterator[tuple[str, Any, Any]]:
    """Each element with its partner, or with `_ABSENT`, under a label for both."""
    old_texts = _by_first_text(old, names)
    new_texts = _by_first_text(new, names)
    if old_texts is None or new_texts is None:
        new_labels = list(new_texts or ())
        for position, (one, other) in enumerate(zip_longest(old, new, fillvalue=_ABSENT)):
            yield new_labels[position] if position < len(new_labels) else str(position), one, other
        return
    for text, element in new_texts.items():
        if text in old_texts:
            yield text, old_texts[text], element
    gone = [text for text in old_texts if text not in new_texts]
    come = [text for text in new_texts if text not in old_texts]
    for old_text, new_text in zip_longest(gone, come):
        label = old_text if new_text is None else new_text
        yield label, old_texts.get(old_text, _ABSENT), new_texts.get(new_text, _ABSENT)


def _by_first_text(elements: list[Any], names: Names) -> dict[str, Any] | None:
    """None unless each element has a first text of its own."""
    by_text = {}
    for element in elements:
        text = _host_of(element, names) or _first_text(element)
        if text is None or text in by_text:
            return None
        by_text[text] = element
    return by_text


def _first_text(element: Any) -> str | None:
    values = element.values() if type(element) is dict else [element]
    return next((value for value in values if type(value) is str), None)


def _host_of(element: Any, names: Names) -> str:
    """The host whose record this is, if any."""
    if type(element) is not dict:
        return ""
    field = host_field(element, names)
    return names.hosts(element[field])[0] if field else ""
