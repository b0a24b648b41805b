"""The grammar of tokens such as `ssd`, `gpus=4` and `gpu:4`, alone or in one string."""

import re
from collections.abc import Callable

# How OpenLava, Grid Engine and LSF write "no values".
NO_VALUES = frozenset({"-", "none", "()"})
SEPARATORS = (" ", ",", ";")
TOKEN = re.compile(r"!?\w[\w.+/-]*(?:[=:][^=]*)?")
_PUNCTUATION = re.compile(r"[,;](?=\s|[\w.-]+=)\s?|\A[^=]*?([,;])")


def split_tokens(text: str) -> list[str]:
    return re.findall(rf"[^\s(){_punctuation(text)}]+", text)


def split_token(token: str, is_name: Callable[[str], object]) -> tuple[str, str | None]:
    """A token's name, and its value unless it is bare. As in LSF, `!` marks it as exclusive."""
    token = token.removeprefix("!")
    name, mark, value = token.partition(":")
    if not (mark and is_name(name)):
        name, mark, value = token.partition("=")
    return name.strip(), value.strip() if mark else None


def separator_in(text: str) -> str | None:
    """What stands between a string's tokens. One token shows none, but LSF's parentheses do."""
    if len(split_tokens(text)) < 2:
        return " " if text.lstrip().startswith("(") else None
    mark = _punctuation(text)
    return mark + " " if not mark or mark + " " in text else mark


def _punctuation(text: str) -> str:
    found = _PUNCTUATION.search(text)
    return (found[1] or found[0][0]) if found else ""
