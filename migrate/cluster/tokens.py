"""The grammar of tokens such as `ssd`, `gpus=4` and `gpu:4`, alone or in one string.

Spaces always separate the tokens of a string. A comma or a semicolon may also be part of a value,
so it separates only where the string shows that it does:

    ssd,slots=8       two tokens: a name cannot hold a comma
    slots=8,mem=64    two tokens: `mem=` starts a token
    slots=8,nvlink    two tokens: a number cannot go on with a word
    os=rhel,nvlink    two tokens if nvlink is a declared Boolean, and otherwise one
    gpu_ids=0,1       one token
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from migrate.vocabulary import BOOLEAN, NUMERIC, STRING, UNTYPED

# How OpenLava, Grid Engine and LSF write "no values".
NO_VALUES = frozenset({"-", "none", "()"})
SEPARATORS = (" ", ",", ";")
TOKEN = re.compile(r"!?\w[\w.+/-]*(?::[^=]*)?(?:=[^=]*)?")

# Patterns are left uncompiled, as few files have strings of tokens.
# A mark that comes before any `=`, or before a space, the end of the string or `name=`.
_EVIDENT_MARK = r"\A[^=]*?(?P<early>[,;])|(?P<late>[,;])(?=[\s)]|\Z|!?[\w.+/:-]+=)"
# A mark with a word after it, which is either a flag or the rest of a value.
_MARK_BEFORE_WORD = r"([,;])!?(\w[\w.+/:-]*)(?![^\s,;)])"
# A token whose value is a number or a size, at the end of the text.
_LAST_NUMBER = r"(?P<name>[\w.+/-]+)=[0-9.]+[A-Za-z]*\Z"

# A resource's type by its name, or None if no such resource is declared.
TypeOf = Callable[[str], str | None]


def _undeclared(name: str) -> None:
    return None


def split_tokens(text: str, type_of: TypeOf = _undeclared) -> list[str]:
    return re.findall(_token_pattern(text, type_of), text)


def split_token(token: str, is_name: Callable[[str], object]) -> tuple[str, str | None]:
    """A token's name, and its value unless it is bare. As in LSF, `!` marks it as exclusive.

    A colon ends the name only if that makes it a resource's. The longest such name wins, so
    `gpu:a100:2` gives 2 to `gpu:a100` if there is such a resource.
    """
    token = token.removeprefix("!")
    name, mark, value = token.partition("=")
    head = name
    while ":" in head and not is_name(head):
        head = head.rpartition(":")[0]
    if head != name and is_name(head):
        return head.strip(), token.removeprefix(f"{head}:").strip()
    return name.strip(), value.strip() if mark else None


@lru_cache(maxsize=4096)
def longest_value(text: str, resource: str, type_of: TypeOf) -> str | None:
    """A resource's value in a string, with the pieces after it that may be the rest of it.

    The commas in `slots=8,gpu_ids=0,1` separate tokens, but `1` is no resource. So gpu_ids may
    be `0,1`, and must not pass for `0`. The result is None if no such piece follows.
    """
    mark = _punctuation(text, type_of)
    if not mark or type_of(resource) in (NUMERIC, BOOLEAN):
        return None

    def is_declared(name: str) -> bool:
        return type_of(name) is not None

    tokens = [split_token(token, is_declared) for token in split_tokens(text, type_of)]
    value = dict(tokens).get(resource)
    if value is None:
        return None
    pieces = [value]
    for name, its_value in tokens[tokens.index((resource, value)) + 1 :]:
        is_flag = name[:1].isalpha() and _ends_in_number(f"{resource}={pieces[-1]}", type_of)
        if its_value is not None or is_declared(name) or is_flag:
            break
        pieces.append(name)
    return mark.join(pieces) if len(pieces) > 1 else None


def separator_in(text: str, type_of: TypeOf = _undeclared) -> str | None:
    """What to write before a further token of this string, or None if the string does not show."""
    tokens = list(re.finditer(_token_pattern(text, type_of), text))
    if len(tokens) < 2:
        return _punctuation(text, type_of) or None

    # What stands before `name=` is surely a separator. Before a word, it may be part of a value.
    neighbours = list(pairwise(tokens))
    before_values = [(left, right) for left, right in neighbours if "=" in right[0]]
    left, right = (before_values or neighbours)[-1]
    gap = re.sub(r"[\s()]+", " ", text[left.end() : right.start()])
    once = re.search(r" ?[,;] ?", gap)
    return once[0] if once else " "


def end_of_last_token(text: str, separator: str) -> int:
    """Where a new token goes: before a closing parenthesis, and before a trailing separator."""
    inside = text.rstrip().removesuffix(")").rstrip()
    return len(inside.rstrip(separator).rstrip())


def with_tokens(text: str, tokens: Sequence[str], separator: str) -> str:
    end = end_of_last_token(text, separator)
    return separator.join([text[:end], *tokens]) + text[end:]


@lru_cache(maxsize=4096)
def can_take_tokens(text: str, tokens: tuple[str, ...], separator: str, type_of: TypeOf) -> bool:
    """Whether the longer string reads back as the old tokens and then the new ones.

    `ids=0,1` is one token, but with `,gpus=4` after it, its own comma would separate too.
    """
    if "," not in text and ";" not in text:
        return True
    longer = with_tokens(text, tokens, separator)
    return split_tokens(longer, type_of) == [*split_tokens(text, type_of), *tokens]


def _token_pattern(text: str, type_of: TypeOf) -> str:
    return rf"[^\s(){_punctuation(text, type_of)}]+"


def _punctuation(text: str, type_of: TypeOf) -> str:
    """The comma or semicolon that separates this string's tokens, or "" if neither does."""
    if "," not in text and ";" not in text:
        return ""
    if evident := re.search(_EVIDENT_MARK, text):
        return evident["early"] or evident["late"]
    for found in re.finditer(_MARK_BEFORE_WORD, text):
        mark, word = found.groups()
        if type_of(word) in (BOOLEAN, UNTYPED):
            return mark
        if word[0].isalpha() and _ends_in_number(text[: found.start()], type_of):
            return mark
    return ""


def _ends_in_number(text: str, type_of: TypeOf) -> bool:
    token = re.search(_LAST_NUMBER, text)
    return token is not None and type_of(token["name"]) != STRING
