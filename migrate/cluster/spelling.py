"""Spelling names and values for their new place in hosts.yaml."""

import re
from functools import lru_cache

from migrate.cluster.values import (
    NUMERIC,
    STRING,
    Value,
    agreed_number,
    as_boolean,
    possible_numbers,
)
from migrate.yamltext.scalars import Spelling, spell_copy, spell_text, verbatim

_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


def spell_name(name: str, as_json: bool) -> Spelling:
    return spell_text(name, '"' if as_json else "")


@lru_cache(maxsize=65536)
def spell_value(value: Value, type: str, as_json: bool) -> Spelling | None:
    """The value as it was spelled. In JSON, the nearest spelling, or None if it is in doubt."""
    if not as_json:
        return spell_copy(value.text, value.spelling)
    if value.spelling.startswith("!") and not value.spelling.startswith("!!str"):
        return None
    if value.plain and (_JSON_NUMBER.fullmatch(value.text) or value.text in ("true", "false")):
        return verbatim(value.text)
    if value.plain and (known := as_boolean(value, type)) is not None:
        return verbatim("true" if known else "false")
    if value.plain and type != STRING and (type == NUMERIC or possible_numbers(value.text)):
        number = agreed_number(value.text)
        return verbatim(f"{number:f}") if number is not None and number.is_finite() else None
    return spell_text(value.text, '"')
