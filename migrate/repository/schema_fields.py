"""The fields that a Cap'n Proto schema declares, read from its text without compiling it.

    struct Host { name @0 :Text; values @1 :List(C.Value); }

has the fields Host.name, of type ("Text",), and Host.values, of type ("List", "C", "Value").
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from migrate import vocabulary
from migrate.grouping import grouped
from migrate.text.source import Source
from migrate.vocabulary import ROOT_STRUCT, is_host_list, plain, says_limit, says_resource

_TOKEN = re.compile(r'#[^\n]*|"(?:[^"\\\n]|\\.)*"|\w+|\S')
_NUMBER_TYPE = r"(?:U?Int|Float)\d+"
_MOST_TOKENS_IN_A_TYPE = 40


class SchemaField(NamedTuple):
    """A field of a struct. The members of a union or a group count as fields of their struct."""

    struct: str
    name: str
    type: tuple[str, ...]  # the words of its type, without the punctuation; empty for none
    source: Source
    offset: int  # of its name

    @property
    def outer_type(self) -> str:
        """`List` for `List(Host)`."""
        return self.type[0] if self.type else ""

    @property
    def is_collection(self) -> bool:
        return self.outer_type in ("List", "Map")


def tokens_of(text: str) -> list[re.Match[str]]:
    """The words, quoted strings and punctuation marks of a schema, without its comments."""
    return [token for token in _TOKEN.finditer(text) if token[0][0] != "#"]


def fields_of(source: Source) -> Iterator[SchemaField]:
    tokens = tokens_of(source.text)
    words = [token[0] for token in tokens]
    structs = [""]  # for each open brace, the struct that its fields belong to, or "" for none
    declared = None  # the same for the next brace, if it opens a struct, an enum or an interface
    for index, word in enumerate(words[:-1]):
        following = words[index + 1]
        if word in ("struct", "enum", "interface") and following.isidentifier():
            declared = following if word == "struct" else ""
        elif word == "{":
            structs.append(structs[-1] if declared is None else declared)
            declared = None
        elif word == "}" and len(structs) > 1:
            structs.pop()
        elif following in ("@", ":") and structs[-1] and word.isidentifier():
            type = _type_words(words[index + 1 : index + _MOST_TOKENS_IN_A_TYPE])
            yield SchemaField(structs[-1], word, type, source, tokens[index].start())


def _type_words(after_name: Sequence[str]) -> tuple[str, ...]:
    """The words between a field's name and its default value, annotation, body or end."""
    words = []
    for token in after_name:
        if token in ("=", "$", "{", ";"):
            break
        if token.isidentifier():
            words.append(token)
    return tuple(words)


def host_fields(fields: list[SchemaField]) -> list[SchemaField]:
    """The fields of a host's struct, and of the structs that it holds directly, not in a list."""
    host_structs = {field.type[-1] for field in fields if _is_list_of_hosts(field)}
    own = [field for field in fields if field.struct in host_structs]
    inner_structs = set()
    for field in own:
        if field.type and field.outer_type != "List":
            inner_structs.add(field.type[-1])
    inner_structs -= host_structs
    return own + [field for field in fields if field.struct in inner_structs]


def _is_list_of_hosts(field: SchemaField) -> bool:
    return field.outer_type == "List" and is_host_list(plain(field.name))


def value_lists(fields: list[SchemaField]) -> list[SchemaField]:
    """The lists and maps that could carry a host's values.

    A map always could. A list could if its name says so, as `resources` does, or if its items
    have a name and a value. One that stands beside the list of hosts belongs to no single host.
    """
    pair_structs = _structs_with_name_and_value(fields)
    top_structs = {field.struct for field in fields if _is_list_of_hosts(field)}
    found = []
    for field in fields:
        if not field.is_collection or field.struct in top_structs:
            continue
        name = plain(field.name)
        if says_limit(name) or name in vocabulary.LABELS:
            continue
        if says_resource(name) or field.outer_type == "Map" or pair_structs & set(field.type):
            found.append(field)
    return found


def _structs_with_name_and_value(fields: list[SchemaField]) -> set[str]:
    with_name = set()
    with_value = set()
    for field in fields:
        name = plain(field.name)
        if name in vocabulary.NAME_FIELDS:
            with_name.add(field.struct)
        if name in vocabulary.VALUE_FIELDS or vocabulary.type_of_field(name):
            with_value.add(field.struct)
    return with_name & with_value


def typed_places(fields: list[SchemaField], path: str) -> list[bool]:
    """Where else a value could go that a message carries as text at `path`, such as `hosts.notes`.

    Those places are the lists of structs beside that field, and the tables of values at the top
    of the message. The result has one item for each, which tells whether it can hold a number.
    """
    types_in = grouped((field.struct, word) for field in fields for word in field.type)
    text_field = re.split(r"[.+]", path)[-1]
    structs_of_text = {field.struct for field in fields if field.name == text_field}
    places = []
    for field in fields:
        if not _is_alternative_to_text(field, structs_of_text):
            continue
        item_types = [word for name in field.type for word in types_in.get(name, ())]
        if item_types:
            types = (*item_types, *field.type)
            places.append(any(re.fullmatch(_NUMBER_TYPE, word) for word in types))
    return places


def _is_alternative_to_text(field: SchemaField, structs_of_text: set[str]) -> bool:
    name = plain(field.name)
    if not field.is_collection or says_limit(name):
        return False
    if field.struct == ROOT_STRUCT:
        return says_resource(name) and name != "resources"  # that one has the declarations
    return field.struct in structs_of_text
