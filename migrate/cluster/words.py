"""Spelling names and values for their new place in hosts.yaml."""

import re
from functools import lru_cache

from migrate.cluster.values import NUMERIC, STRING, Value, agreed_number, readings, truth
from migrate.yamltext.scalars import Word, bare_word, copied_word, text_word

_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


def name_word(name: str, as_json: bool) -> Word:
    return text_word(name, '"' if as_json else "")


@lru_cache(maxsize=65536)
def value_word(value: Value, type: str, as_json: bool) -> Word | None:
    """The value as it was spelled. In JSON, the nearest spelling, or None if it is in doubt."""
    if not as_json:
        return copied_word(value.text, value.spelling)
    if value.spelling.startswith("!") and not value.spelling.startswith("!!str"):
        return None
    if value.plain and (_JSON_NUMBER.fullmatch(value.text) or value.text in ("true", "false")):
        return bare_word(value.text)
    if value.plain and (known := truth(value, type)) is not None:
        return bare_word("true" if known else "false")
    if value.plain and type != STRING and (type == NUMERIC or readings(value.text)):
        number = agreed_number(value.text)
        return bare_word(f"{number:f}") if number is not None and number.is_finite() else None
    return text_word(value.text, '"')
