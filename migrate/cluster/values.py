"""A resource's value: its spelling, which is copied, and its meaning, which is compared.

`4`, `4.0` and `"4"` are three spellings with one meaning, except on a String resource.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from migrate.cluster.sizes import parse_size, same_size
from migrate.vocabulary import BOOLEAN, NUMERIC, STRING, UNTYPED
from migrate.wording import shown
from migrate.yamltext.nodes import Document, FullScalar, Mapping, Node, Scalar, resolve
from migrate.yamltext.scalars import FALSE_WORDS, TRUE_WORDS, spelling_of

if TYPE_CHECKING:
    from decimal import Decimal

# These are compiled on first use, and so are not paid for by a clean --check.
_DECIMAL = r"[-+]?(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]{1,4})?"
_RADIX = r"[-+]?0(?:x[0-9a-fA-F]{1,99}|o[0-7]{1,99}|b[01]{1,99})"
_OCTAL = r"[-+]?0[0-7]{1,99}"
_INFINITY = r"[-+]?\.(?:inf|Inf|INF)"
# The numbers that YAML 1.1 and 1.2 both read, and read alike.
_AGREED = (
    r"[-+]?(?:0+[0-7]?|[1-9][0-9]*|[0-9]+\.[0-9]*(?:[eE][-+][0-9]+)?|\.(?:inf|Inf|INF))"
    r"|\.[0-9]+(?:[eE][-+][0-9]+)?|0x[0-9a-fA-F]+"
)


class Value(NamedTuple):
    """A value as a file gives it."""

    text: str  # without quotes or tag; for a list or mapping, a checksum that identifies it
    spelling: str  # as written, on one line, with its quotes and tag
    single: bool = True  # False for a list or a mapping
    respelled: bool = False  # from a token or from JSON, whose quotes say nothing of its type

    @property
    def tag(self) -> str:
        return self.spelling.partition(" ")[0] if self.spelling.startswith("!") else ""

    @property
    def plain(self) -> bool:
        """Whether it is written with no quotes and no tag."""
        return self.single and self.text == self.spelling

    def __str__(self) -> str:
        if not self.single:
            return self.spelling
        return shown(self.text) if self.plain else self.spelling


NO_VALUE = Value("", "no value", single=False)


@lru_cache(maxsize=65536)
def possible_numbers(text: str) -> "tuple[Decimal, ...]":
    """The numbers that this may be: none for text, two for `010`, which YAML 1.1 reads as 8."""
    from decimal import Decimal  # Imported late: it costs 1 ms of a --check that needs no number.

    if re.fullmatch(_DECIMAL, text):
        number = Decimal(text.replace("_", ""))
        octal = Decimal(int(text, 8)) if re.fullmatch(_OCTAL, text) else number
        return (number,) if octal == number else (number, octal)
    if re.fullmatch(_RADIX, text):
        return (Decimal(int(text, 0)),)
    if re.fullmatch(_INFINITY, text):
        return (Decimal(text.replace(".", "")),)
    return ()


@lru_cache(maxsize=65536)
def agreed_number(text: str) -> "Decimal | None":
    """The number that every YAML loader reads here, or None if there is no such number."""
    numbers = possible_numbers(text)
    if numbers and re.fullmatch(_AGREED, text):
        return numbers[0]
    return None


def is_number(value: Value, type: str) -> bool:
    """Whether the value is a number on a resource of this type.

    Every value of a Numeric resource counts, sizes too. With no type, "4" is a number, but "12.10"
    is text, because reading it as a number would change it.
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
    """What a word such as `yes`, `Off` or `1` says, or None if it is no such word."""
    word = text.lower()
    if word in TRUE_WORDS or word == "1":
        return True
    if word in FALSE_WORDS or word == "0":
        return False
    return None


def as_boolean(value: Value, type: str) -> bool | None:
    """The value as a Boolean, if it is one on a resource of this type."""
    if type == BOOLEAN:
        return parse_boolean(value.text)
    # With no type, `1` is a number and `y` is text.
    if type == UNTYPED and value.plain and len(value.text) > 1:
        return parse_boolean(value.text)
    return None


def meaning(value: Value, type: str) -> bool | str:
    """One spelling for the numbers, or the Booleans, that are equal. Text and sizes stay as is.

    Baselines and snapshots store this spelling, so it must not change.
    """
    boolean = as_boolean(value, type)
    if boolean is not None:
        return boolean
    number = agreed_number(value.text)
    if number is None or type == STRING:
        return value.text
    if number == 0:
        return "0"  # also for -0.0
    digits = f"{number:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def equal(one: Value, other: Value, type: str) -> bool:
    """Whether the builder gets the same from both values, on a resource of this type."""
    if one.text != other.text:
        if type == NUMERIC and same_size(one.text, other.text):
            return True
        return meaning(one, type) == meaning(other, type)
    if one.plain == other.plain or one.respelled or other.respelled or type == STRING:
        return True
    # Only one has quotes. That matters if loaders disagree: `010` may be 8, but "010" is 10.
    return not possible_numbers(one.text) or agreed_number(one.text) is not None


class TokenValue(FullScalar):
    """A made-up node for the `4` of `gpus=4`. It spans the list item or string with the token."""


class BareName(TokenValue):
    """A made-up node for the `true` that a resource has by being named, as in `[ssd]`."""


def read_value(document: Document, node: Node) -> Value:
    node = resolve(node)
    if isinstance(node, Scalar):
        respelled = isinstance(node, TokenValue) or document.is_json
        return Value(node.value, spelling_of(document, node) or "null", respelled=respelled)
    kind = "mapping" if type(node) is Mapping else "list"
    return Value(f"{kind} {_checksum(node):08x}", f"a {kind}", single=False)


def _checksum(root: Node) -> int:
    """A checksum of the content alone, visiting what aliases share only once."""
    import zlib  # Imported late: few runs need it.

    checksum = 0
    seen = set()
    waiting = [root]
    while waiting:
        node = resolve(waiting.pop())
        checksum = zlib.crc32(ascii(node.value).encode(), checksum)
        if node not in seen:
            seen.add(node)
            waiting += node.children
    return checksum
