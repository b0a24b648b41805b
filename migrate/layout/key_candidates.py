"""Listing the keys and styles to try on the builder, when the files do not show them.

If no host has a value yet, and the schema has `hostAttrs :List(Attr)`, the list starts:

    host_attrs: {gpus: 4}
    host_attrs: [{name: gpus, value: 4}]
    ...                                     the other styles
    hostAttrs: {gpus: 4}
    ...                                     then host-attrs, resources, and the host's own fields

Each one costs a build, so the likeliest come first.
"""

import re
from collections.abc import Iterator
from itertools import product

from migrate.cluster.hosts_file import Key
from migrate.cluster.model import Evidence
from migrate.cluster.styles import ONE_STRING, STYLES
from migrate.cluster.tokens import SEPARATORS
from migrate.grouping import grouped
from migrate.layout.key_ranking import USUAL_KEY
from migrate.layout.key_search import KeyFinder
from migrate.layout.value_format import KeyChoice
from migrate.repository.schema_fields import SchemaField, value_lists
from migrate.vocabulary import NAME_FIELDS, is_host_list, plain, value_fields
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Sequence
from migrate.yamltext.paths import WHOLE

# What a record such as `{name: gpus, value: 4}` calls its two fields.
_FieldNames = tuple[str, str]

# A number is first written as the file suggests, then without quotes, then in double quotes.
_NUMBER_QUOTES = (None, "", '"')


def candidates(finder: KeyFinder, open_key: Key, given: KeyChoice) -> Iterator[KeyChoice]:
    """Each way in which hosts might hold a value. What the user has `given` is never varied.

    `open_key` is the best that the files alone could tell.
    """
    keys = list(dict.fromkeys(_keys_to_try(finder, open_key, given)))
    field_names = list(dict.fromkeys(_field_names_to_try(finder, open_key)))

    for quote, key in product(_NUMBER_QUOTES, keys):
        for style in _styles_to_try(open_key, key, given):
            choice = KeyChoice(
                key=key,
                style=style,
                separator=given.separator,
                wire_field=given.wire_field,
                number_quote=quote,
                evidence=Evidence.BUILDER,
            )
            yield choice
            if STYLES[style].has_records:
                for names in field_names:
                    yield choice._replace(fields=names)
            if STYLES[style] is ONE_STRING and not given.separator:
                for separator in SEPARATORS:
                    yield choice._replace(separator=separator)


def _keys_to_try(finder: KeyFinder, open_key: Key, given: KeyChoice) -> Iterator[str]:
    """Dotted keys, the likeliest first. A key may come more than once."""
    if given.key:
        yield given.key
        return
    if open_key.evidence is not Evidence.NONE:
        yield str(open_key)
        yield from open_key.rivals
    if open_key.evidence is Evidence.VALUES:
        return  # Hosts already hold values under one of those.
    for key in finder.eligible_keys:
        if key.has_resource_in_path or not key.values:
            yield finder.dotted_name(key)
    names = list(_names_in_schema(finder.schema))
    for name in names[:1]:
        yield from _spellings(name)
    yield USUAL_KEY  # This is not last, because a large schema's names could use up the trials.
    for name in names[1:]:
        yield from _spellings(name)
    yield WHOLE


def _names_in_schema(schema: list[SchemaField]) -> Iterator[str]:
    """Each list of values in the schema, alone and under the field that holds its struct.

    With `spec :Spec` in a host and `attrs :List(Attr)` in Spec, these are `attrs` and `spec.attrs`.
    """
    for field in value_lists(schema):
        yield field.name
        for outer in schema:
            if outer.type == (field.struct,) and not is_host_list(plain(outer.name)):
                yield f"{outer.name}.{field.name}"


def _spellings(name: str) -> tuple[str, ...]:
    """How YAML might spell a schema's `hostAttrs`: `host_attrs`, `hostAttrs` or `host-attrs`."""
    snake_case = re.sub(r"(?<=[a-z0-9])[A-Z]", lambda capital: "_" + capital[0].lower(), name)
    return snake_case, name, snake_case.replace("_", "-")


def _styles_to_try(open_key: Key, key: str, given: KeyChoice) -> list[str]:
    """The style from --style, else the one that hosts use under this key, else every style."""
    if given.style:
        return [given.style]
    usual = open_key.styles.get(None)
    if usual and open_key.shown and key == str(open_key):
        return [usual.style.name]
    return list(STYLES)


def _field_names_to_try(finder: KeyFinder, open_key: Key) -> Iterator[_FieldNames]:
    yield from _field_names_on_hosts(finder, open_key)
    yield from _field_names_in_schema(finder.schema)
    yield "name", "value"


def _field_names_on_hosts(finder: KeyFinder, open_key: Key) -> Iterator[_FieldNames]:
    key = finder.possible_keys.get(open_key.plain_path)
    if not key:
        return
    for block in key.blocks:
        if type(block.node) is Sequence:
            for record in block.mapping_items():
                yield from _name_and_value_fields(list(mappings.pairs(record)))


def _field_names_in_schema(schema: list[SchemaField]) -> Iterator[_FieldNames]:
    """The fields of the structs that lists of values hold, each pair in every spelling."""
    item_structs = {word for field in value_lists(schema) for word in field.type}
    fields_by_struct = grouped((field.struct, field.name) for field in schema)
    for struct in sorted(item_structs & fields_by_struct.keys()):
        for name, value in _name_and_value_fields(fields_by_struct[struct]):
            yield from zip(_spellings(name), _spellings(value), strict=True)


def _name_and_value_fields(fields: list[str]) -> list[_FieldNames]:
    """A record's name field, paired with each of its fields that could hold the value."""
    name_fields = [field for field in fields if plain(field) in NAME_FIELDS]
    if not name_fields:
        return []
    name = name_fields[0]
    others = [field for field in fields if field != name]
    likely_values = value_fields(others) or others
    return [(name, value) for value in likely_values]
