"""The options that the baseline remembers, so that no later run needs them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from migrate.drift.baseline import OPTION, Accepted, Baseline
from migrate.options import CLUSTER, DECLARED, Options, kind_of

_PLACES = ("resources", "hosts")


class Scope(NamedTuple):
    """A cluster that a run read, and of the options that name things, those that name its own."""

    file: str
    own: set[tuple[str, str]]


def option_line(file: str, name: str, value: str) -> Accepted:
    return Accepted(OPTION, file, value=value, option=name.replace("_", "-"))


def _name(line: Accepted) -> str:
    return line.option.replace("-", "_")


def with_recorded(options: Options, lines: Baseline, file: str | None) -> Options:
    """The options, filled in from a cluster's lines and then from the whole repository's."""
    for scope in dict.fromkeys((file or "", "")):
        for line in lines:
            if line.kind == OPTION and line.file == scope and (name := _name(line)) not in _PLACES:
                given: Any = getattr(options, name)
                value: Any = (*given, line.value) if kind_of(name) is list else given or line.value
                options = options._replace(**{name: value})
    return options


def named_clusters(lines: Baseline) -> dict[str, str | None]:
    """The resources files that were named, each with its hosts file if that was named too."""
    named = {line.file: None for line in lines if line.option == "resources" and line.file}
    return named | {
        line.file: str(line.value) for line in lines if line.option == "hosts" and line.file
    }


def told_lines(options: Options, scopes: list[Scope], is_narrowed: bool) -> Iterator[Accepted]:
    """A line for each typed option, and each cluster that it applied to."""
    for name, value in options.told:
        names_things = name in (*_PLACES, "per_host", "client")
        if DECLARED[name].recorded == CLUSTER or (is_narrowed and name != "exclude"):
            files = [s.file for s in scopes if not names_things or (name, value) in s.own]
        else:
            files = [""]
        yield from (option_line(file, name, value) for file in files)


def with_lines(baseline: Baseline, told: Iterable[Accepted]) -> Baseline:
    """The baseline with these options. One that takes a single value replaces its older line."""
    new = Baseline(set(told))
    single = {line._replace(value=None) for line in new if kind_of(_name(line)) is str}
    old = [line for line in baseline.elements() if line._replace(value=None) in single]
    return baseline - Baseline(old) | new
