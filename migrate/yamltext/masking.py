"""Hiding valid YAML from the C parser, which refuses it. The pure parser is 25 times slower.

Each stand-in is as long as what it hides, so every position stays true.
"""

import re
from collections.abc import Callable
from itertools import product
from string import ascii_letters

# As in `[gpu:a100:4]` and `{url: http://x}`, where the colon is only ever text.
_INNER_COLON = re.compile(r""":(?=[^\s,\[\]{}])(?<=[^\s"'\[\]{},]:)""")
_COLON = "\ue03a"
# As in `&site.east`. The C parser takes only ASCII letters, digits, `_` and `-` in a name.
_ANCHOR = re.compile(r"&(?<![^\s,\[{]&)([\w.+/@~$-]+)(?![^\s,\]}])")
_PLAIN_NAME = re.compile(r"[\w-]+", re.ASCII)
_USE = re.compile(r"([&*])([\w.+/@~$-]+)")


def masked(text: str) -> tuple[str, Callable[[str], str] | None]:
    """The text for the C parser, and if that differs, a way back for a scalar or an `&anchor`."""
    count = 0
    if _COLON not in text:
        text, count = _INNER_COLON.subn(_COLON, text)
    stand_ins = _stand_ins(text)
    names = {stand_in: name for name, stand_in in stand_ins.items()}

    def unmask(value: str) -> str:
        value = value.replace(_COLON, ":") if count else value
        return _renamed(value, names) if names else value

    return _renamed(text, stand_ins) if stand_ins else text, unmask if count or names else None


def _renamed(text: str, names: dict[str, str]) -> str:
    return _USE.sub(lambda use: use[1] + names.get(use[2], use[2]), text)


def _stand_ins(text: str) -> dict[str, str]:
    odd = [name for name in dict.fromkeys(_ANCHOR.findall(text)) if not _PLAIN_NAME.fullmatch(name)]
    taken = {name for _, name in _USE.findall(text)} if odd else set()
    free = {
        length: map("".join, product(ascii_letters, repeat=length)) for length in set(map(len, odd))
    }
    return {
        name: next((each for each in free[len(name)] if each not in taken), name) for name in odd
    }
