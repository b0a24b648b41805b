"""Reading a single struct, token or field of a message as an item. `splitting` lists the forms."""

import re
from functools import cache
from typing import Any

from migrate.builder.expected_output import Names
from migrate.builder.items import VALUE, Form, Item
from migrate.builder.message_tree import Struct, Tag, as_text, last_name
from migrate.builder.naming import naming_field, numbering_field
from migrate.cluster.tokens import separator_in, split_token
from migrate.vocabulary import PROSE, plain

Found = tuple[str, Item]  # an item with its resource
_Fields = tuple[tuple[str, Any], ...]
_TOKEN = re.compile(r"!?\w[\w.+/-]*(?:[=:].*)?")


class ItemReader:
    """Hosts have much the same items, so each distinct one is read only once."""

    def __init__(self, names: Names, resources_by_number: dict[int, str]) -> None:
        self._names = names
        self._resources_by_number = resources_by_number
        self._fields = cache(self._read_fields)
        self._token = cache(self._read_token)
        self.text = cache(self._read_text)
        self.resource_in_field = cache(self._find_resource_in_field)

    def element(self, element: Any, path: str) -> Found | None:
        """An element of the list at this path."""
        if type(element) is dict:
            return self.struct(element, path)
        if isinstance(element, str):
            return self._token(element, path, Form.TOKEN_IN_LIST)
        return None

    def struct(self, struct: Struct, path: str) -> Found | None:
        try:
            return self._fields(tuple(struct.items()), path)
        except TypeError:  # it has a list, which few do; looking for one in each would be slow
            return self._fields(_without_lists(struct), path)

    def pair(self, path: str, name: tuple[str, str], value: tuple[str, Any]) -> Found | None:
        """One position of two parallel lists. Each is given as its field and its element."""
        name_field, text = name
        value_field, element = value
        resource = self._names.resource(text)
        if not resource:
            return None
        fields = _without_lists(element if type(element) is dict else {value_field: element})
        label = f"{name_field} = {as_text(text)}"
        return resource, Item(path, fields, Form.STRUCT, label, _is_respelled(text, resource))

    def _read_fields(self, fields: _Fields, path: str) -> Found | None:
        struct = dict(fields)
        field = naming_field(struct, self._names.resource)
        field = field or numbering_field(struct, self._resources_by_number)
        if not field:
            return None
        name = struct.pop(field)
        label = f"{field} = {as_text(name)}"
        others = tuple(struct.items())
        if type(name) is int:
            return self._resources_by_number[name], Item(path, others, Form.NUMBERED, label)
        resource = self._names.resource(name)
        assert resource
        return resource, Item(path, others, Form.STRUCT, label, _is_respelled(name, resource))

    def _read_token(self, token: str, path: str, form: Form) -> Found | None:
        name, value = split_token(token, self._names.resource)
        resource = self._names.resource(name)
        if not resource:
            return None
        fields: Struct = {}
        if token.startswith("!"):
            fields["exclusive"] = Tag("!")
        if value is not None:
            fields["mark"] = Tag(token.removesuffix(value).partition(name)[2])
            fields[VALUE] = value
        is_respelled = type(token) is str and name != resource
        return resource, Item(path, tuple(fields.items()), form, token, is_respelled)

    def _read_text(self, path: str, text: str) -> tuple[list[Found], str]:
        """The items in a Text, and what is left of it."""
        tokens = _tokens_of(text, self._names)
        read = [self._token(token, path, Form.TOKEN_IN_TEXT) for token in tokens]
        if not any(read) or plain(last_name(path)) in PROSE:
            return [], text
        others = [token for token, found in zip(tokens, read, strict=True) if not found]
        items = []
        for resource, item in filter(None, read):
            if VALUE not in item.field_names and (others or item.label == text):
                item = item._replace(form=Form.WORD_IN_TEXT)
            if text.lstrip().startswith("("):
                item = item._replace(fields=(*item.fields, ("brackets", Tag("()"))))
            items.append((resource, item))
        return items, " ".join(others)

    def _find_resource_in_field(self, field: str) -> tuple[str, str, str] | None:
        """`capacity.gpus.total` gives what stands before the resource, its name, and the rest."""
        words = field.split(".")
        for position, word in enumerate(words):
            if resource := self._names.resource(word):
                outer = "".join(f"{each}." for each in words[:position])
                return outer, resource, ".".join(words[position + 1 :]) or VALUE
        return None


def _is_respelled(name: str, resource: str) -> bool:
    """An enum cannot have `_` or start with a capital, but a Text could have the very name."""
    return type(name) is str and name != resource


def _tokens_of(text: str, names: Names) -> list[str]:
    """The tokens of a Text, perhaps in parentheses. Empty if it has anything else as well."""
    inside = text.strip()
    if inside.startswith("(") and inside.endswith(")"):
        inside = inside[1:-1]
    mark = (separator_in(inside, names.types.get) or "").strip()
    parts = [part.strip() for part in inside.split(mark or None)]
    tokens = list(filter(None, parts))
    return tokens if all(map(_TOKEN.fullmatch, tokens)) else []


def _without_lists(struct: Struct) -> _Fields:
    """The struct's fields, with each element of a list as a field of its own."""
    fields: list[tuple[str, Any]] = []
    for field, value in struct.items():
        if type(value) is list:
            fields += _without_lists({f"{field}[{at}]": each for at, each in enumerate(value)})
        elif type(value) is dict:
            fields += _without_lists({f"{field}.{name}": each for name, each in value.items()})
        else:
            fields.append((field, value))
    return tuple(fields)
