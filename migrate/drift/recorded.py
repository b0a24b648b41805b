"""The `option` lines of the baseline, which spare later runs from repeating an option."""

from collections.abc import Iterable
from typing import Any

from migrate.drift.baseline import Accepted, Baseline
from migrate.options import Options, type_taken_by


def option_line(file: str, name: str, value: str) -> Accepted:
    """The line for a field of `Options`. An empty `file` stands for every cluster."""
    return Accepted("option", file, value=value, option=name.replace("_", "-"))


def takes_one_value(line: Accepted) -> bool:
    """Whether the line's option has a single value, as --key does, or can be repeated."""
    return type_taken_by(line.option_field) is str


def with_recorded(options: Options, lines: Baseline, file: str | None) -> Options:
    """The options, filled in from one cluster's lines and then from those for every cluster."""
    scopes = [file, ""] if file else [""]
    for scope in scopes:
        for line in lines:
            # As options, these two would narrow the run to one cluster: see `named_clusters`.
            if line.option and line.file == scope and line.option not in ("resources", "hosts"):
                options = _with_option(options, line)
    return options


def _with_option(options: Options, line: Accepted) -> Options:
    given = getattr(options, line.option_field)
    if takes_one_value(line) and given:
        return options
    value: Any = line.value if takes_one_value(line) else (*given, line.value)
    return options._replace(**{line.option_field: value})


def named_clusters(lines: Baseline) -> dict[str, str | None]:
    """The resources files that were named, each with its hosts file if that was named too."""
    named: dict[str, str | None] = {}
    for line in lines:
        if line.option == "resources":
            named.setdefault(line.file, None)
        elif line.option == "hosts":
            named[line.file] = str(line.value)
    return named


def with_decisions(baseline: Baseline, decisions: Iterable[Accepted]) -> Baseline:
    """The baseline with new rules or options. Each replaces an older value of the same setting."""
    new = Baseline(set(decisions))
    settings = set()
    for line in new:
        if line.kind == "rule" or takes_one_value(line):
            settings.add(line._replace(value=None))
    replaced = [line for line in baseline.elements() if line._replace(value=None) in settings]
    return (baseline - Baseline(replaced)) | new
