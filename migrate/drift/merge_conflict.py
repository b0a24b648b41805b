"""Reading a baseline that has git's conflict markers, by keeping the lines of both sides.

A,                 The first side's file has the lines A and B, and the second's A and D.
<<<<<<< HEAD       The result is A, B and D. Git shows C, from the common ancestor, only in
B,                 its diff3 and zdiff3 styles. Both sides have changed or deleted C, so it
||||||| base       is not kept.
C,
=======
D,
>>>>>>> topic
"""

import re

from migrate.drift.baseline import Baseline, read_baseline
from migrate.findings import Finding
from migrate.options import Options
from migrate.text.source import Source

# A conflict's markers all have one length, which .gitattributes can set. After a criss-cross merge
# the ancestor's part may hold a conflict of its own, and git then makes those markers longer.
_CONFLICT = r"""(?msx)
    ^(?P<opening> <{%(length)d} (?!<) [^\n]* \n )
    (?P<first> .*? )
    (?P<between> (?: ^\|{%(length)d} (?!\|) .*? )? ^={%(length)d} \r?\n )
    (?P<second> .*? )
    (?P<closing> ^>{%(length)d} (?!>) [^\n]* \n? )
"""
_MARKER = re.compile(r"(?m)^(?:<+|=+|>+|\|+)")


def read_both_sides(source: Source, options: Options) -> tuple[Baseline, Finding]:
    """The lines of both sides, and the finding that asks for them to be written."""
    first = read_baseline(_one_side(source, "first"))
    second = read_baseline(_one_side(source, "second"))

    marker = _MARKER.search(source.text)
    message = "the baseline has an unresolved merge conflict"
    remedy = f"Keep the lines of both sides with `{options.command('update-baseline')}`."
    finding = source.finding("bad-baseline", marker.start() if marker else 0, message, remedy)
    return first | second, finding


def _one_side(source: Source, side: str) -> Source:
    """The file as one side has it. The rest is blanked, so that errors keep their line numbers."""

    def keep_side(conflict: re.Match[str]) -> str:
        before = source.text.count("\n", conflict.start(), conflict.start(side))
        after = source.text.count("\n", conflict.end(side), conflict.end())
        return "\n" * before + conflict[side] + "\n" * after

    text = source.text
    first_marker = _MARKER.search(text)
    if first_marker:
        text = re.sub(_CONFLICT % {"length": len(first_marker[0])}, keep_side, text)
    result = Source(source.path, text)

    stray = _MARKER.search(text)
    if stray:
        message = "the baseline has a marker left over from a merge conflict"
        remedy = "Remove the lines of markers, and keep every other line."
        raise result.stop("bad-baseline", stray.start(), message, remedy)
    return result
