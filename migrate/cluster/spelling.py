"""Spelling names and values as the builder will want them in hosts.yaml."""

import re
from typing import NamedTuple

from migrate.cluster.values import Value, agreed_number, as_boolean, is_number, is_size
from migrate.vocabulary import BOOLEAN, STRING
from migrate.yamltext.scalars import Spelling, may_be_typed, spell_copy, spell_text, verbatim

_JSON_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_TRUE_AND_FALSE = (("true", "false"), ("yes", "no"), ("on", "off"), ("y", "n"), ("1", "0"))


class Conventions(NamedTuple):
    """How the hosts spell the numbers and Booleans under one key."""

    number_quote: str | None = None  # "" if numbers are plain; None if no host has a number
    true: str = "true"
    false: str = "false"
    # What follows the `=` of a Boolean token, as in `ssd=yes`. Each is "" unless the hosts show it:
    # true is then the name alone, and false cannot be written.
    true_in_token: str = ""
    false_in_token: str = ""

    def with_boolean(self, example: Value) -> "Conventions":
        """These conventions, with both Booleans spelled like the example: `Yes` gives `No`."""
        word = example.text.lower()
        true, false = next(pair for pair in _TRUE_AND_FALSE if word in pair)
        if example.text != word:
            change_case = str.upper if example.text.isupper() else str.capitalize
            true = change_case(true)
            false = change_case(false)
        # The example's spelling may have quotes around its text.
        return self._replace(
            true=example.spelling.replace(example.text, true),
            false=example.spelling.replace(example.text, false),
        )


class Quotes(NamedTuple):
    """The quotes that a file puts around each kind of text: a mark, or "" for none."""

    needed: str  # around any text that cannot be plain, such as "12.10"; never empty
    text: str | None  # around a value such as east; None if the file does not show
    size: str  # around a value such as 64G
    name: str  # around the name of a resource
    key: str  # around the key of a host's field

    def spell_name(self, name: str) -> Spelling:
        return spell_text(name, self.name, self.needed)

    def spell_key(self, key: str) -> Spelling:
        return spell_text(key, self.key, self.needed)


def spell_name(name: str, as_json: bool) -> Spelling:
    return spell_text(name, '"' if as_json else "")


def number_text(value: Value) -> str:
    """A number as text that anything can parse, which `0x10` is not."""
    number = agreed_number(value.text)
    if re.fullmatch(_JSON_NUMBER, value.text) or number is None or not number.is_finite():
        return value.text
    return f"{number:f}"


def spell_value(
    value: Value, type: str, hosts: Conventions, quotes: Quotes, as_json: bool
) -> Spelling | None:
    """The value as a resource of this type has it, or None if JSON has no spelling for it."""
    boolean = as_boolean(value, type)
    if boolean is not None and (type == BOOLEAN or as_json):
        return verbatim(hosts.true if boolean else hosts.false)
    if is_size(value, type):
        return spell_text(value.text, quotes.size, quotes.needed)
    if is_number(value, type):
        return _spell_number(value, hosts, as_json)
    if value.tag == "!!bool" and type != STRING:
        return verbatim(value.text.lower())
    return _spell_as_text(value, type, quotes, as_json)


def _spell_number(value: Value, hosts: Conventions, as_json: bool) -> Spelling | None:
    if hosts.number_quote:
        return spell_text(number_text(value), hosts.number_quote)
    if not as_json:
        return verbatim(value.text)
    text = number_text(value)
    return verbatim(text) if re.fullmatch(_JSON_NUMBER, text) else None


def _spell_as_text(value: Value, type: str, quotes: Quotes, as_json: bool) -> Spelling:
    if value.plain and may_be_typed(value.text) and not as_json:
        if type == STRING:
            return spell_text(value.text, quotes.text or "", quotes.needed)
        # With no type, a plain `yes` or date must go on meaning what it did.
        return spell_copy(value.text, value.spelling)
    if quotes.text:
        return spell_text(value.text, quotes.text)
    if value.plain:
        return spell_copy(value.text, value.spelling, quotes.needed)
    if quotes.text is None:  # the map has quotes, and the hosts do not speak against them
        return spell_text(value.text, quotes.needed)
    return spell_text(value.text, "", quotes.needed)
