"""Putting users' names and values into messages and suggested commands."""

import re
import shlex
from collections.abc import Iterable, Sequence

_SIMPLE = re.compile(r"\w[\w.+\-/\[\],]*")


def printable(text: str) -> str:
    """Escape whatever a terminal or a log would act on, line breaks included."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def shown(name: str) -> str:
    """A name as it is, or in quotes if it could be taken for part of the sentence."""
    return name if _SIMPLE.fullmatch(name) else f'"{name}"'


def shell_word(word: str) -> str:
    """The word for a shell. It has no backtick, since commands are shown between those."""
    if word.isprintable() and "`" not in word:
        return shlex.quote(word)
    data = word.encode(errors="surrogateescape")
    return "$'" + re.sub(rb"[^\w .,/-]", lambda odd: b"\\x%02x" % odd[0][0], data).decode() + "'"


def option(flag: str, value: str) -> str:
    return flag + ("=" if value.startswith("-") else " ") + shell_word(value)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 6) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def names_listed(names: Sequence[str], most: int = 6) -> str:
    return listed([*map(shown, names[:most]), *names[most:]], most)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # slow to import

    return "".join(f"Did you mean `{close}`?" for close in get_close_matches(name, known, 1))
