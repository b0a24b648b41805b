"""Which field of a struct names its host or its resource.

(name = "gpu01", parent = "master01")      `name` names the host
(key = "os", value = "linux")              `key` names the resource, even if linux is one too
(resIdx = 2, value = 4)                    `resIdx` is looked up in the message's resources
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from migrate import vocabulary
from migrate.builder.expected_output import Names
from migrate.builder.message_tree import Messages, Struct, last_name
from migrate.vocabulary import plain

_NAME_WORDS = {*vocabulary.NAME_FIELDS, *vocabulary.HOST_NAME_FIELDS}
_NUMBER_ENDINGS = ("id", "idx", "index", "ref")


def naming_field(struct: Struct, look_up: Callable[[str], object]) -> str | None:
    """The field whose text is a name that `look_up` knows."""
    for field in _fields_that_may_name(tuple(struct)):
        value = struct[field]
        if isinstance(value, str) and look_up(value):
            return field
    return None


def host_field(struct: Struct, names: Names) -> str | None:
    """The field that names the struct's host. `(name = "other", master = "cn01")` has none."""
    field = naming_field(struct, names.hosts)
    if field is None or _is_for_a_name(field):
        return field
    own_names = [struct[each] for each in struct if _is_for_a_name(each)]
    own_texts = [name for name in own_names if type(name) is str]
    is_row = any(map(names.resource, own_texts))
    return field if is_row or not any(own_texts) else None


@cache
def _is_for_a_name(field: str) -> bool:
    return plain(last_name(field)) in _NAME_WORDS


@cache
def _fields_that_may_name(fields: tuple[str, ...]) -> list[str]:
    """The fields that are called `name` or the like, then the others, but none for a value."""
    named = []
    others = []
    for field in fields:
        word = plain(last_name(field))
        if _is_for_a_name(field):
            named.append(field)
        elif word not in vocabulary.VALUE_FIELDS and not vocabulary.type_of_field(word):
            others.append(field)
    return named + others


def numbering_field(struct: Struct, resources_by_number: dict[int, str]) -> str | None:
    """The field, such as `resIdx`, whose number stands for one of these resources."""
    for field, value in struct.items():
        is_reference = type(value) is int and plain(field).endswith(_NUMBER_ENDINGS)
        if is_reference and value in resources_by_number:
            return field
    return None


def number_resources(messages: Messages, names: Names) -> dict[int, str]:
    """The message's own list of resources, by `id` or else by position.

    That is the list at the top of the message which names the most resources, and each just once.
    """
    best: dict[int, str] = {}
    for message in messages:
        for field, value in message.items():
            if type(value) is list and not lists_hosts(field):
                best = max(best, _numbered(value, names), key=len)
    return best


def _numbered(elements: list[Any], names: Names) -> dict[int, str]:
    resources: dict[int, str] = {}
    for position, element in enumerate(elements):
        struct = element if isinstance(element, dict) else {"name": element}
        field = naming_field(struct, names.resource)
        resource = field and names.resource(struct[field])
        if resource in resources.values():
            return {}
        if resource:
            number = struct.get("id")
            resources[number if type(number) is int else position] = resource
    return resources


@cache
def lists_hosts(path: str) -> bool:
    """Whether a list is called `hosts`, `gpuNodes` or the like."""
    return vocabulary.is_host_list(plain(last_name(path)))
