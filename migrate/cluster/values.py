"""A resource's value: its spelling, which is copied, and its meaning, which is compared."""

import re
import zlib
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from migrate.cluster.sizes import parse_size, same_size
from migrate.vocabulary import BOOLEAN, NUMERIC, STRING, UNTYPED
from migrate.wording import shown
from migrate.yamltext.nodes import Document, FullScalar, Mapping, Node, Scalar, resolve
from migrate.yamltext.scalars import FALSE_WORDS, TRUE_WORDS, spelling_of

_DECIMAL = re.compile(r"[-+]?(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]{1,4})?")
_RADIX = re.compile(r"[-+]?0(?:x[0-9a-fA-F]{1,99}|o[0-7]{1,99}|b[01]{1,99})")
_OCTAL = re.compile(r"[-+]?0[0-7]{1,99}")
_INFINITY = re.compile(r"[-+]?\.(?:inf|Inf|INF)")
# The numbers that YAML 1.1 and 1.2 both read, and read alike.
_AGREED = re.compile(
    r"[-+]?(?:0+[0-7]?|[1-9][0-9]*|[0-9]+\.[0-9]*(?:[eE][-+][0-9]+)?|\.(?:inf|Inf|INF))"
    r"|\.[0-9]+(?:[eE][-+][0-9]+)?|0x[0-9a-fA-F]+"
)


class Value(NamedTuple):
    """A value and its spelling. A list or mapping is not `single`; its text only identifies it.

    A token or JSON is `respelled`: it has its own rules for quotes.
    """

    text: str
    spelling: str
    single: bool = True
    respelled: bool = False

    @property
    def tag(self) -> str:
        return self.spelling.partition(" ")[0] if self.spelling.startswith("!") else ""

    @property
    def plain(self) -> bool:
        return self.single and self.text == self.spelling

    def __str__(self) -> str:
        if not self.single:
            return self.spelling
        return shown(self.text) if self.plain else self.spelling


NO_VALUE = Value("", "no value", single=False)


@lru_cache(maxsize=65536)
def possible_numbers(text: str) -> tuple[Decimal, ...]:
    """The numbers that this may be: none for text, two for `010`, which YAML 1.1 reads as 8."""
    if _DECIMAL.fullmatch(text):
        number = Decimal(text.replace("_", ""))
        octal = Decimal(int(text, 8)) if _OCTAL.fullmatch(text) else number
        return (number,) if octal == number else (number, octal)
    if _RADIX.fullmatch(text):
        return (Decimal(int(text, 0)),)
    return (Decimal(text.replace(".", "")),) if _INFINITY.fullmatch(text) else ()


def agreed_number(text: str) -> Decimal | None:
    numbers = possible_numbers(text)
    return numbers[0] if numbers and _AGREED.fullmatch(text) else None


def is_number(value: Value, type: str) -> bool:
    """Whether the value is a number on a resource of this type.

    With no type, quotes mean text wherever dropping them could change it, as in "12.10".
    """
    if type != UNTYPED:
        return type == NUMERIC
    if agreed_number(value.text) is None or value.tag == "!!str":
        return False
    return value.plain or bool(value.tag) or meaning(value, NUMERIC) == value.text


def is_size(value: Value, type: str) -> bool:
    """Whether the value is a number with a unit, such as `2T`, on a Numeric resource."""
    return type == NUMERIC and value.single and parse_size(value.text) is not None


@lru_cache(maxsize=4096)
def parse_boolean(text: str) -> bool | None:
    word = text.lower()
    if word in TRUE_WORDS or word == "1":
        return True
    return False if word in FALSE_WORDS or word == "0" else None


flag = parse_boolean


def as_boolean(value: Value, type: str) -> bool | None:
    """The value as a Boolean, if it is one on a resource of this type."""
    if type == BOOLEAN or (type == UNTYPED and value.plain and len(value.text) > 1):
        return parse_boolean(value.text)
    return None


def meaning(value: Value, type: str) -> bool | str:
    """One spelling for all values that are equal."""
    if (known := as_boolean(value, type)) is not None:
        return known
    number = agreed_number(value.text) if type != STRING else None
    if number is None:
        return value.text
    digits = f"{number:f}" if number else "0"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def equal(one: Value, other: Value, type: str) -> bool:
    if one.text != other.text:
        if type == NUMERIC and same_size(one.text, other.text):
            return True
        return meaning(one, type) == meaning(other, type)
    is_disputed = type != STRING and possible_numbers(one.text) and agreed_number(one.text) is None
    return one.plain == other.plain or one.respelled or other.respelled or not is_disputed


class TokenValue(FullScalar):
    """What follows the `=`. It is no node of the file, and stands where its token does."""


class BareName(TokenValue):
    """The value that a resource has by being named."""


def read_value(document: Document, node: Node) -> Value:
    node = resolve(node)
    if isinstance(node, Scalar):
        respelled = isinstance(node, TokenValue) or document.is_json
        return Value(node.value, spelling_of(document, node) or "null", respelled=respelled)
    kind = "mapping" if type(node) is Mapping else "list"
    return Value(f"{kind} {_checksum(node):08x}", f"a {kind}", single=False)


def _checksum(root: Node) -> int:
    """A checksum of the content alone, visiting what aliases share only once."""
    checksum, seen, waiting = 0, set(), [root]
    while waiting:
        node = resolve(waiting.pop())
        checksum = zlib.crc32(ascii(node.value).encode(), checksum)
        if node not in seen:
            seen.add(node)
            waiting += node.children
    return checksum
