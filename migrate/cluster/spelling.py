"""Spelling names and values as the builder will want them in hosts.yaml."""

import re
from typing import NamedTuple

from migrate.cluster.values import Value, agreed_number, as_boolean, is_number
from migrate.vocabulary import BOOLEAN, STRING
from migrate.yamltext.scalars import Spelling, may_be_typed, spell_copy, spell_text, verbatim

_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_OPPOSITES = {"true": "false", "yes": "no", "on": "off", "y": "n", "1": "0"}


class Conventions(NamedTuple):
    """How hosts spell their values. `number_quote` is None if they show no number."""

    number_quote: str | None = None
    true: str = "true"
    false: str = "false"

    def with_boolean(self, example: Value) -> "Conventions":
        """These conventions, with both Booleans spelled after one example."""
        word, spelled = example.text.lower(), example.spelling
        pair = next(pair for pair in _OPPOSITES.items() if word in pair)
        if example.text != word:
            case = str.upper if example.text.isupper() else str.capitalize
            pair = case(pair[0]), case(pair[1])
        true, false = (spelled.replace(example.text, each) for each in pair)
        return self._replace(true=true, false=false)


def spell_name(name: str, as_json: bool) -> Spelling:
    return spell_text(name, '"' if as_json else "")


def number_text(value: Value) -> str:
    """A number as text that anything can parse, which `0x10` is not."""
    number = agreed_number(value.text)
    is_usual = _JSON_NUMBER.fullmatch(value.text) or number is None or not number.is_finite()
    return value.text if is_usual else f"{number:f}"


def spell_value(value: Value, type: str, hosts: Conventions, as_json: bool) -> Spelling | None:
    """The value as its type, or None if JSON has no spelling for it."""
    known = as_boolean(value, type)
    if known is not None and (type == BOOLEAN or as_json):
        return verbatim(hosts.true if known else hosts.false)
    if is_number(value, type):
        if hosts.number_quote:
            return spell_text(number_text(value), hosts.number_quote)
        text = number_text(value) if as_json else value.text
        return verbatim(text) if not as_json or _JSON_NUMBER.fullmatch(text) else None
    if as_json or value.tag or (type == STRING and value.plain and may_be_typed(value.text)):
        is_flag = value.tag == "!!bool" and type != STRING
        return verbatim(value.text.lower()) if is_flag else spell_text(value.text, '"')
    return spell_copy(value.text, value.spelling)
