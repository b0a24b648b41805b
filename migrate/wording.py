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
    escaped = re.sub(rb"[^\w .,/-]", lambda found: b"\\x%02x" % ord(found[0]), data)
    return f"$'{escaped.decode()}'"


def option(flag: str, value: str) -> str:
    """The option as it is typed. A value that starts with a dash would look like another option."""
    separator = "=" if value.startswith("-") else " "
    return flag + separator + shell_word(value)


def counted(count: int, noun: str, plural: str = "") -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 6, noun: str = "") -> str:
    """The first few names, as in `a, b and 4 more`. With a noun: `a, b, and 4 more files`."""
    text = ", ".join(names[:most])
    left_out = len(names) - most
    if left_out <= 0:
        return text
    if noun:
        return f"{text}, and {counted(left_out, f'more {noun}')}"
    return f"{text} and {left_out:,} more"


def names_listed(names: Sequence[str], most: int = 6) -> str:
    """Like `listed`, with quotes around the names that need them."""
    return listed([*map(shown, names[:most]), *names[most:]], most)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # slow to import

    closest = get_close_matches(name, known, n=1)
    return f"Did you mean `{closest[0]}`?" if closest else ""
