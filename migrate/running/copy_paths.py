"""Finding and replacing absolute paths in the --verify command, as a shell would read them.

With HOME=/home/kim and no OUT, the text

    make && cp out/c.bin ~/live.bin && date >${OUT:-/tmp/log}

names /home/kim/live.bin and /tmp/log. Nothing is run, so a path that is computed is missed.
This only lets more commands work in the copy. It is `confinement` that protects the real files.
"""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

# $NAME, ${NAME} or ${NAME:-default}.
_VARIABLE = r"\$(?:(\w+)|\{(\w+)(?::?[-=]([^}]*))?\})"
_ANY_VARIABLE = rf'(?:"(?:{_VARIABLE})"|{_VARIABLE})'
_BARE_PATH = re.compile(
    rf"""(?: (?<![\w.~/$)}}*-]) | (?<=\s-\w) )      # not inside a name, but maybe after -o
         (?P<path> (?: [~/] | {_ANY_VARIABLE} ) (?: {_ANY_VARIABLE} | [^\s'"`;&|<>(){{}}$,:] )* )
    """,
    re.VERBOSE,
)
_QUOTED_PATH = re.compile(r"""["'](?P<path>[~/$][^"'\n]* [^"'\n]*)["']""")  # with a space in it
_ASSIGNMENT = re.compile(r"""\b(\w+)=["']?([~/$][^\s'";&|]*)""")
# What stands before a file that gets output: `>`, or `tee` with any options and other files.
_SENDS_OUTPUT = re.compile(r"""(?:>\|? *|\btee +(?:[^\s;&|<>()`]+ +)*)["']?\Z""")

_SEPARATORS = rb"""\s'"`=:,;|&<>()\[\]{}"""
# What may stand between a separator and a whole path.
_LEAD = re.compile(
    rb"""(?: \A | [%b] ) (?: --?\w+     # an option, as in -I/usr/include
                           | [-+@!] | \#! | \\[nt]
                           | // )?      # file://
         \Z"""
    % _SEPARATORS,
    re.VERBOSE,
)
# The end of a variable or a command whose value the path continues, as in "$PWD"/src.
_CONTINUED = re.compile(rb"""(?:[)}]"?|\$\w+")\Z""")
_LONGEST_LEAD = 80
_LONGEST_TEE = 1000  # characters from `tee` to its last file


class NamedPath(NamedTuple):
    """An absolute path in a command."""

    spelling: str  # as it is written, such as ~/live.bin
    location: str  # with ~ and variables expanded
    is_output: bool  # whether >, >> or tee sends output to it


def paths_named(text: str, environment: Mapping[str, str]) -> list[NamedPath]:
    """The absolute paths in a text, the longest spelling first."""
    variables = _with_assignments(text, environment)
    named = []
    for found in (*_QUOTED_PATH.finditer(text), *_BARE_PATH.finditer(text)):
        location = _expand(found["path"], variables)
        if location.startswith("/"):
            before = text[max(found.start("path") - _LONGEST_TEE, 0) : found.start("path")]
            is_output = _SENDS_OUTPUT.search(before) is not None
            named.append(NamedPath(found["path"], location, is_output))
    return sorted(named, key=lambda path: -len(path.spelling))


def is_inside(location: str, top: str) -> bool:
    """Whether an absolute path is `top` itself or lies under it."""
    return os.path.commonpath([location, top]) == top


def is_ordinary_file(location: str) -> bool:
    """Whether this is a regular file or could become one. /dev/stderr may only look like one."""
    if location.startswith(("/dev/", "/proc/")) and not location.startswith("/dev/shm/"):
        return False
    return os.path.isfile(location) or not os.path.exists(location)


def _with_assignments(text: str, environment: Mapping[str, str]) -> dict[str, str]:
    """The environment, with the paths that the text assigns to variables, as in `DEST=/srv`."""
    variables = dict(environment)
    for name, spelling in _ASSIGNMENT.findall(text):
        location = _expand(spelling, variables)
        if location:
            variables[name] = location
    return variables


def _expand(spelling: str, variables: Mapping[str, str]) -> str:
    """The path with ~ and its variables expanded, or "" if a variable is unknown."""

    def value_of(found: re.Match[str]) -> str:
        bare, braced, default = found.groups()
        name = bare or braced
        if default is not None and not variables.get(name):
            return _expand(default, variables)
        return variables[name]

    try:
        return os.path.expanduser(re.sub(_VARIABLE, value_of, spelling.replace('"', "")))
    except (KeyError, ValueError):
        return ""


class PathReplacer:
    """Replaces a path only where it is whole, or the start of a longer path.

    For /srv/xce, that is in `-I/srv/xce/include` and `${OUT:-/srv/xce}`, but not in /srv/xce@2 or
    /mnt/srv/xce.
    """

    def __init__(self, spellings: Iterable[str], replacement: str) -> None:
        self._spellings = [os.fsencode(spelling) for spelling in spellings]
        self._replacement = os.fsencode(replacement)
        choices = b"|".join(_pattern_for(spelling) for spelling in self._spellings)
        self._pattern = re.compile(rb"(?:%b)(?=[/\\%b]|\Z)" % (choices, _SEPARATORS))

    def in_bytes(self, data: bytes) -> bytes:
        for spelling in self._spellings:
            if spelling in data:  # far quicker than the pattern, and most files lack the path
                return self._pattern.sub(self._replace, data)
        return data

    def in_text(self, text: str) -> str:
        return os.fsdecode(self.in_bytes(os.fsencode(text)))

    def _replace(self, found: re.Match[bytes]) -> bytes:
        before = found.string[max(found.start() - _LONGEST_LEAD, 0) : found.start()]
        if _LEAD.search(before) and not _CONTINUED.search(before):
            return self._replacement
        return found[0]


def _pattern_for(spelling: bytes) -> bytes:
    """A pattern for a path that passes over its neighbours, such as `/srv/xce (old)`."""
    folder, name = os.path.split(spelling)
    try:
        neighbours = os.listdir(folder) if os.path.isabs(folder) else []
    except OSError:
        neighbours = []
    pattern = re.escape(spelling)
    for neighbour in neighbours:
        if neighbour != name and neighbour.startswith(name):
            pattern += b"(?!%b)" % re.escape(neighbour.removeprefix(name))
    return pattern
