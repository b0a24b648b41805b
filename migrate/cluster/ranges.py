"""Host ranges such as `node[01-16,20]`, in their written order."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from migrate.text.source import Source
from migrate.wording import names_listed, shown

MAX_HOSTS = 1_000_000

_NAME = re.compile(r"(?:[^\s,\[]|\[[^\]]*\]?)+")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_PART = re.compile(r"\s*([0-9]{1,18})(?:[-:]([0-9]{1,18})(?:/([1-9][0-9]{0,8}))?)?\s*")
RANGE = re.compile(r"\[\s*[0-9]+\s*[-:,][0-9,:/\s-]*\]")
_NUMBER = re.compile(r"[0-9]{1,18}")
_NO_OPERATORS = re.compile(r"[A-Za-z_][\w.\-\[\]]*", re.ASCII)
_MOST_RUNS_TO_FOLD = 500
_ENCRYPTED = "SOPS has encrypted this host's name, so the hosts cannot be read"
_DECRYPT = (
    "Decrypt the file with `sops --decrypt --in-place PATH` and run again. "
    "Encrypt it again before you commit."
)


def split_names(text: str) -> list[str]:
    """Names separated by spaces or commas, leaving the commas of a range alone."""
    return _NAME.findall(text)


def first_label(host: str) -> str:
    """A host's short name in lower case. An IP address has no short form."""
    return host if host.replace(".", "").isdigit() else host.partition(".")[0].casefold()


def stem(name: str) -> str:
    """What a numbered name has in common with its siblings."""
    common = re.sub(r"[\d\[\],:-]+", "#", name.partition(".")[0].casefold())
    return common if "#" in common else name


def without_numbers(text: str) -> str:
    """The text with `#` for each number, so that `rack1` and `rack20` come out equal."""
    return _NUMBER.sub("#", text)


def has_brackets(name: str) -> bool:
    return "[" in name or "]" in name


def size(name: str) -> int:
    """How many hosts a name stands for, without listing them. Raises ValueError on a bad range."""
    pieces = _BRACKETS.split(name)
    if any(map(has_brackets, pieces[::2])):
        raise ValueError("its brackets do not pair up")
    return prod(sum(len(numbers) for numbers, _ in _parts(inside)) for inside in pieces[1::2])


def _parts(inside: str) -> Iterator[tuple[range, int]]:
    """The numbers of each part between two brackets, and their width."""
    for part in inside.split(","):
        found = _PART.fullmatch(part)
        if not found:
            raise ValueError(f'"{part}" is neither a number nor low-high')
        low, high = found[1], found[2] or found[1]
        if int(low) > int(high):
            raise ValueError(f"{low} is above {high}")
        if len(high) < len(low) or (high[0] == "0" and len(high) > len(low)):
            raise ValueError(f"{low} and {high} are padded differently")
        yield range(int(low), int(high) + 1, int(found[3] or 1)), len(low)


def expand(name: str) -> list[str]:
    """The hosts of a name whose `size` has been checked."""
    if "[" not in name:
        return [name]
    choices = [[piece] for piece in _BRACKETS.split(name)]
    for inside in choices[1::2]:
        inside[:] = [str(n).zfill(width) for numbers, width in _parts(*inside) for n in numbers]
    return ["".join(pieces) for pieces in product(*choices)]


def expand_all(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield from expand(name)


def hosts_if_range(name: str, most: int = MAX_HOSTS) -> list[str]:
    """The hosts of a name that nobody has checked: itself, unless it is a sound range."""
    return expand(name) if 0 < size_if_range(name, 0) <= most else [name]


def size_if_range(name: str, otherwise: int = 1) -> int:
    try:
        return size(name) if "[" in name else otherwise
    except ValueError:
        return otherwise


class Run(NamedTuple):
    """Hosts with consecutive numbers, or a single host."""

    text: str  # `node[01-04]`, or the single host's name
    hosts: list[str]


def runs(names: list[str]) -> Iterator[Run]:
    """The same hosts in the same order, as plain names and `low-high` runs, each with its hosts."""
    start = 0
    while start < len(names):
        run, end = names[start], start + 1
        for found in reversed(list(_NUMBER.finditer(run))):
            before, low, after = run[: found.start()], found[0], run[found.end() :]
            shift, width, limit = int(low) - start, len(low), len(names)
            if width > 1 and low[0] == "0":  # a run ends where its numbers outgrow their padding
                limit = min(limit, 10**width - shift)
            while end < limit and names[end] == f"{before}{shift + end:0{width}}{after}":
                end += 1
            if end > start + 1:
                run = f"{before}[{low}-{shift + end - 1:0{width}}]{after}"
                break
        yield Run(run, names[start:end])
        start = end


def spelled_like(run: str, model: str) -> str:
    """A run with LSF's colon for its dash, if the model has that."""
    has_colon = any(":" in inside for inside in _BRACKETS.findall(model))
    return _BRACKETS.sub(lambda found: found[0].replace("-", ":"), run) if has_colon else run


def written_runs(names: Iterable[str]) -> list[str]:
    """The runs that these names spell out, in the order of `in_brief`. No host is listed."""
    found = []
    for name in names:
        before, bracket, rest = name.rpartition("[")
        inside, _, after = rest.partition("]")
        for start in expand(before) if bracket else ():
            for part in inside.replace(":", "-").replace(" ", "").split(","):
                low, _, high = part.partition("-")
                first = start + low + after
                found.append((first, f"{start}[{part}]{after}" if high else first))
        found += [] if bracket else [(name, name)]
    return [run for first, run in sorted(found, key=lambda pair: (len(pair[0]), pair[0]))]


def sorted_runs(names: Iterable[str]) -> Iterator[Run]:
    """The runs in a set of names, whatever order they come in. `n9` sorts before `n10`."""
    return runs(sorted(sorted(names), key=len))


def in_brief(names: Iterable[str]) -> list[str]:
    """A set of names as runs, such as `n[1-4]`. The same set always gives the same text."""
    return [run.text for run in sorted_runs(names)]


def hosts_listed(names: Iterable[str], most: int = 6) -> str:
    return names_listed(folded(names), most)


def folded(names: Iterable[str]) -> list[str]:
    """Hosts as briefly as is quick, for people to read."""
    return _folded(frozenset(names))


@lru_cache(maxsize=4)  # resources are often on the same hosts
def _folded(names: frozenset[str]) -> list[str]:
    short = in_brief(names)
    if not 1 < len(short) <= _MOST_RUNS_TO_FOLD or not all(map(_NO_OPERATORS.fullmatch, short)):
        return short
    from ClusterShell.NodeSet import RESOLVER_NOGROUP, NodeSet

    return split_names(str(NodeSet(",".join(short), resolver=RESOLVER_NOGROUP)))


def count_hosts(source: Source, name: str, offset: int, so_far: int) -> int:
    """Add a name's hosts to a count, before any of them is listed."""
    try:
        count = so_far + size(name)
    except ValueError as fault:
        if name.startswith("ENC["):
            raise source.stop("layout", offset, _ENCRYPTED, _DECRYPT) from None
        message = f"{shown(name)} is not a host range: {fault}"
        raise source.stop("layout", offset, message, "Write it like node[01-16,20].") from None
    if count > MAX_HOSTS:
        message = f"{shown(name)} takes the hosts past the limit of {MAX_HOSTS:,}"
        raise source.stop("limit", offset, message, "Check the range for a stray digit.")
    return count
