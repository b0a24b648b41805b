"""The keys and styles that a builder might read, for when the files do not show them."""

import re
from collections.abc import Iterator

from migrate.cluster.hosts_file import Key
from migrate.cluster.model import Evidence
from migrate.cluster.styles import ONE_STRING, STYLES
from migrate.cluster.tokens import SEPARATORS
from migrate.grouping import grouped
from migrate.layout.key_search import KeyFinder
from migrate.layout.value_format import KeyChoice
from migrate.repository.schema import value_lists
from migrate.vocabulary import NAME_FIELDS, is_host_list, plain, value_fields
from migrate.yamltext import mappings
from migrate.yamltext.nodes import Sequence
from migrate.yamltext.paths import WHOLE


def candidates(finder: KeyFinder, open_key: Key, given: KeyChoice) -> Iterator[KeyChoice]:
    """Each way to hold a value, the likeliest first. Numbers get other quotes only at the end."""
    keys = [given.key] if given.key else list(dict.fromkeys(_keys(finder, open_key)))
    fields = [None, *dict.fromkeys(_record_fields(finder, open_key))]
    for quote in (None, "", '"'):
        for key in keys:
            for style in [given.style] if given.style else _styles(open_key, key):
                is_string = STYLES[style] is ONE_STRING and not given.separator
                for separator in (None, *SEPARATORS) if is_string else [given.separator]:
                    for names in fields if STYLES[style].has_records else [None]:
                        yield KeyChoice(
                            key, style, separator, given.wire_field, names, quote, Evidence.BUILDER
                        )


def _styles(open_key: Key, key: str) -> list[str]:
    """Every style, unless the hosts show theirs under this key."""
    is_shown = open_key.shown and key == str(open_key) and None in open_key.styles
    return [open_key.styles[None][0].name] if is_shown else list(STYLES)


def _keys(finder: KeyFinder, open_key: Key) -> Iterator[str]:
    if open_key.evidence is not Evidence.NONE:
        yield from (str(open_key), *open_key.rivals)
    if open_key.evidence is Evidence.VALUES:
        return
    for candidate in finder.open_candidates():
        if candidate.says_resource or not candidate.values:
            yield ".".join(finder.spelled(candidate.path))
    for field in value_lists(finder.schema):
        # A struct that a host has, and that is no host itself, may be a key around this one.
        outer = [
            f.name
            for f in finder.schema
            if f.type == (field.struct,) and not is_host_list(plain(f.name))
        ]
        for name in (field.name, *(f"{each}.{field.name}" for each in outer)):
            yield from _spellings(name)
    yield from ("resources", WHOLE)


def _spellings(name: str) -> tuple[str, ...]:
    snake = re.sub(r"(?<=[a-z0-9])[A-Z]", lambda found: "_" + found[0].lower(), name)
    return snake, name, snake.replace("_", "-")


def _record_fields(finder: KeyFinder, open_key: Key) -> Iterator[tuple[str, str]]:
    """The name and value fields of hosts' records, then of the schema's items."""
    candidate = finder.candidates.get(open_key.plain_path)
    for block in candidate.blocks if candidate else ():
        for item in block.mapping_items() if type(block.node) is Sequence else ():
            yield from _pairs(list(mappings.pairs(item)))
    items = {name for field in value_lists(finder.schema) for name in field.type}
    by_struct = grouped((field.struct, field.name) for field in finder.schema)
    for struct in sorted(items & by_struct.keys()):
        for name, value in _pairs(by_struct[struct]):
            yield from zip(_spellings(name), _spellings(value), strict=True)
    yield "name", "value"


def _pairs(keys: list[str]) -> Iterator[tuple[str, str]]:
    for name in [key for key in keys if plain(key) in NAME_FIELDS][:1]:
        others = [key for key in keys if key != name]
        yield from ((name, value) for value in value_fields(others) or others)
