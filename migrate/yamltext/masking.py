"""Hiding from the C parser two kinds of valid YAML that it refuses.

    gres: &site.east [gpu:a100:4]

The C parser allows neither the dot in that anchor nor the colons inside the brackets, and the pure
parser is 25 times slower. So the C parser is given a text with other characters in those places,
and each value is restored afterwards. A stand-in is as long as what it hides, so no offset changes.
"""

import re
from collections.abc import Iterator
from itertools import product

# As in `[gpu:a100:4]` and `{url: http://x}`, where the colon is only ever text.
_INNER_COLON = re.compile(r""":(?=[^\s,\[\]{}])(?<=[^\s"'\[\]{},]:)""")
_COLON_STAND_IN = "\ue03a"  # a private-use character
_ANCHOR = re.compile(r"&(?<![^\s,\[{]&)([\w.+/@~$-]+)(?![^\s,\]}])")
_ANCHOR_OR_ALIAS = re.compile(r"([&*])([\w.+/@~$-]+)")
_NAME_THAT_C_ACCEPTS = re.compile(r"[\w-]+", re.ASCII)
# Spelled out, because importing `string` adds 0.5 ms to every --check.
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Mask:
    """The `text` for the C parser, and the way back from it."""

    def __init__(self, original: str) -> None:
        self.text = original
        self._hidden_colons = 0
        if _COLON_STAND_IN not in original:
            self.text, self._hidden_colons = _INNER_COLON.subn(_COLON_STAND_IN, original)
        stand_ins = _choose_stand_ins(self.text)
        if stand_ins:
            self.text = _renamed(self.text, stand_ins)
        self._real_names = {stand_in: name for name, stand_in in stand_ins.items()}

    def restore_value(self, value: str) -> str:
        """A scalar as the file has it. Text such as "R &d.x" was masked along with the anchors."""
        if self._hidden_colons:
            value = value.replace(_COLON_STAND_IN, ":")
        if self._real_names:
            value = _renamed(value, self._real_names)
        return value

    def restore_name(self, anchor_name: str) -> str:
        return self.restore_value("&" + anchor_name).removeprefix("&")


def _renamed(text: str, new_names: dict[str, str]) -> str:
    def rename(found: re.Match[str]) -> str:
        sign, name = found.groups()
        return sign + new_names.get(name, name)

    return _ANCHOR_OR_ALIAS.sub(rename, text)


def _choose_stand_ins(text: str) -> dict[str, str]:
    """For each anchor name that the C parser refuses, an unused name of the same length."""
    names = dict.fromkeys(_ANCHOR.findall(text))
    refused = [name for name in names if not _NAME_THAT_C_ACCEPTS.fullmatch(name)]
    if not refused:
        return {}
    taken = {name for _, name in _ANCHOR_OR_ALIAS.findall(text)}
    unused = {len(name): _unused_names(len(name), taken) for name in refused}
    # If the short names run out, a name stays as it is, and the pure parser takes the file.
    return {name: next(unused[len(name)], name) for name in refused}


def _unused_names(length: int, taken: set[str]) -> Iterator[str]:
    for letters in product(_LETTERS, repeat=length):
        name = "".join(letters)
        if name not in taken:
            yield name


# For the pure parser, which needs nothing hidden.
NO_MASK = Mask("")
