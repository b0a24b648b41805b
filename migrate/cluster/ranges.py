"""Host ranges such as `node[01-16,20]`: expanding them, and writing hosts as ranges.

ClusterShell's NodeSet sorts a range and expands it as it parses, so it is used only to shorten
lists for display. Here a range keeps its written order, and is counted before it is expanded.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from migrate.cluster.encryption import decryption_advice
from migrate.findings import Stop
from migrate.text.source import Source
from migrate.wording import names_listed, shown

MAX_HOSTS = 1_000_000
# Finds a range of more than one number anywhere in a text, such as in `10.0.0.[1-3]`.
RANGE = re.compile(r"\[\s*[0-9]+\s*[-:,][0-9,:/\s-]*\]")

_NAME = re.compile(r"(?:[^\s,\[]|\[[^\]]*\]?)+")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_SPAN = re.compile(
    r"\s*(?P<low>[0-9]{1,18})(?:[-:](?P<high>[0-9]{1,18})(?:/(?P<step>[1-9][0-9]{0,8}))?)?\s*"
)
_NUMBER = re.compile(r"[0-9]{1,18}")
# A name in which NodeSet finds none of its operators: `@`, `*`, `!`, `&` and `^`.
_SAFE_FOR_NODESET = re.compile(r"[A-Za-z_][\w.\-\[\]]*", re.ASCII)
_MOST_RUNS_TO_FOLD = 500


def split_names(text: str) -> list[str]:
    """Split at spaces and commas, but not inside a range: `a, n[1,2]` has two names."""
    return _NAME.findall(text)


def first_label(host: str) -> str:
    """A host's short name in lower case. An IP address has no short form."""
    if host.replace(".", "").isdigit():
        return host
    return host.partition(".")[0].casefold()


def stem(name: str) -> str:
    """What numbered hosts have in common: `node#`, for `node01.lan` or `node[1-4]`."""
    common = re.sub(r"[\d\[\],:-]+", "#", name.partition(".")[0].casefold())
    return common if "#" in common else name


def without_numbers(text: str) -> str:
    """The text with `#` for each number, so that `rack1` and `rack20` come out equal."""
    return _NUMBER.sub("#", text)


def has_brackets(name: str) -> bool:
    return "[" in name or "]" in name


class _Span(NamedTuple):
    """One part between a range's commas, such as `01-16`."""

    numbers: range
    width: int  # to which they are padded with zeros


def _spans(inside_brackets: str) -> Iterator[_Span]:
    for part in inside_brackets.split(","):
        found = _SPAN.fullmatch(part)
        if not found:
            raise ValueError(f'"{part}" is neither a number nor low-high')
        low = found["low"]
        high = found["high"] or low
        if int(low) > int(high):
            raise ValueError(f"{low} is above {high}")
        if len(high) < len(low) or (high[0] == "0" and len(high) > len(low)):
            raise ValueError(f"{low} and {high} are padded differently")
        step = int(found["step"] or 1)
        yield _Span(range(int(low), int(high) + 1, step), len(low))


def size(name: str) -> int:
    """How many hosts a name stands for, without listing them. Raises ValueError on a bad range."""
    if has_brackets(_BRACKETS.sub("", name)):
        raise ValueError("its brackets do not pair up")
    count = 1
    for inside in _BRACKETS.findall(name):
        count *= sum(len(span.numbers) for span in _spans(inside))
    return count


def size_if_range(name: str, otherwise: int = 1) -> int:
    """As `size`, but `otherwise` for a name that is not a valid range."""
    if "[" not in name:
        return otherwise
    try:
        return size(name)
    except ValueError:
        return otherwise


def count_hosts(source: Source, name: str, offset: int, so_far: int) -> int:
    """Add a name's hosts to a count. Stops at a bad range, and at too many hosts."""
    try:
        count = so_far + size(name)
    except ValueError as fault:
        raise _bad_range(source, name, offset, str(fault)) from None
    if count > MAX_HOSTS:
        raise too_many_hosts(source, name, offset)
    return count


def _bad_range(source: Source, name: str, offset: int, reason: str) -> Stop:
    if name.startswith("ENC["):
        message = "SOPS has encrypted this host's name, so the hosts cannot be read"
        remedy = decryption_advice(source.path)
    else:
        message = f"{shown(name)} is not a host range: {reason}"
        remedy = "Write it like `node[01-16,20]`."
    return source.stop("layout", offset, message, remedy)


def too_many_hosts(source: Source, name: str, offset: int) -> Stop:
    message = f"with {shown(name)} there are more hosts than the limit of {MAX_HOSTS:,}"
    return source.stop("limit", offset, message, "Check the range for a stray digit.")


def expand(name: str) -> list[str]:
    """The hosts of a name whose `size` has been checked."""
    if "[" not in name:
        return [name]
    # Splitting gives the text outside brackets and the text inside them, by turns.
    choices = []
    for position, piece in enumerate(_BRACKETS.split(name)):
        choices.append(_numbers(piece) if position % 2 else [piece])
    return ["".join(pieces) for pieces in product(*choices)]


def _numbers(inside_brackets: str) -> list[str]:
    numbers = []
    for span in _spans(inside_brackets):
        numbers += [str(number).zfill(span.width) for number in span.numbers]
    return numbers


def expand_all(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield from expand(name)


def hosts_if_range(name: str, most: int = MAX_HOSTS) -> list[str]:
    """The hosts of an unchecked name. A bad range, or one of more than `most`, is left whole."""
    if 0 < size_if_range(name, 0) <= most:
        return expand(name)
    return [name]


class Run(NamedTuple):
    """Hosts with consecutive numbers, or a single host."""

    text: str  # `node[01-04]`, or the single host's name
    hosts: list[str]


def runs(names: list[str]) -> Iterator[Run]:
    """The same hosts in the same order, with neighbours joined: `n1 n2 n4` is `n[1-2] n4`."""
    start = 0
    while start < len(names):
        run = _run_from(names, start)
        yield run
        start += len(run.hosts)


def _run_from(names: list[str], start: int) -> Run:
    """The run that begins with names[start].

    Any number in the name may be the one that counts up. They are tried from the right, so
    `r1n1` goes on with `r1n2` if it can, and otherwise with `r2n1`.
    """
    first = names[start]
    for found in reversed(list(_NUMBER.finditer(first))):
        before = first[: found.start()]
        after = first[found.end() :]
        low = int(found[0])
        width = len(found[0])
        most = len(names) - start
        if width > 1 and found[0].startswith("0"):
            most = min(most, 10**width - low)  # `08` may run to `99`, but not to `100`.
        length = 1
        while length < most and names[start + length] == f"{before}{low + length:0{width}}{after}":
            length += 1
        if length > 1:
            text = f"{before}[{found[0]}-{low + length - 1:0{width}}]{after}"
            return Run(text, names[start : start + length])
    return Run(first, [first])


def sorted_runs(names: Iterable[str]) -> Iterator[Run]:
    """The runs in a set of names, whatever order they come in. `n9` sorts before `n10`."""
    return runs(sorted(sorted(names), key=len))


def in_brief(names: Iterable[str]) -> list[str]:
    """A set of names as runs, such as `n[1-4]`. The same set always gives the same text."""
    return [run.text for run in sorted_runs(names)]


def spelled_like(run: str, model: str) -> str:
    """The run with LSF's `n[1:4]` for `n[1-4]`, if the range `model` is written that way."""
    if not any(":" in inside for inside in _BRACKETS.findall(model)):
        return run
    return _BRACKETS.sub(lambda found: found[0].replace("-", ":"), run)


def written_runs(names: Iterable[str]) -> list[str]:
    """Each part of these ranges by itself, in the order of `in_brief`: `n[5,1-3]` is `n[1-3] n5`.

    Unlike `in_brief`, this does not expand the ranges, so it is quick however large they are.
    """
    texts_by_first_host: list[tuple[str, str]] = []
    for name in names:
        if "[" not in name:
            texts_by_first_host.append((name, name))
            continue
        before, _, rest = name.rpartition("[")
        inside, _, after = rest.partition("]")
        parts = inside.replace(":", "-").replace(" ", "").split(",")
        for prefix, part in product(expand(before), parts):
            low, _, high = part.partition("-")
            first_host = prefix + low + after
            text = f"{prefix}[{part}]{after}" if high else first_host
            texts_by_first_host.append((first_host, text))
    texts_by_first_host.sort(key=_by_length_of_host)
    return [text for _, text in texts_by_first_host]


def _by_length_of_host(pair: tuple[str, str]) -> tuple[int, str]:
    first_host, _ = pair
    return len(first_host), first_host


def hosts_listed(names: Iterable[str], most: int = 6) -> str:
    """Hosts for a message: up to `most` names or ranges, and a count of the rest."""
    return names_listed(folded(names), most)


def folded(names: Iterable[str]) -> list[str]:
    """Hosts as few ranges, such as `n[1-3,7]`, for people to read."""
    return _folded(frozenset(names))


@lru_cache(maxsize=4)  # Several resources are often on the same hosts.
def _folded(names: frozenset[str]) -> list[str]:
    texts = in_brief(names)
    is_worth_folding = 1 < len(texts) <= _MOST_RUNS_TO_FOLD
    if not is_worth_folding or not all(map(_SAFE_FOR_NODESET.fullmatch, texts)):
        return texts
    from ClusterShell.NodeSet import RESOLVER_NOGROUP, NodeSet  # Imported late: it is slow.

    return split_names(str(NodeSet(",".join(texts), resolver=RESOLVER_NOGROUP)))
