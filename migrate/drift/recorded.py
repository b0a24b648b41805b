"""The options that the baseline remembers, so that no later run needs them."""

from collections.abc import Iterable
from typing import Any

from migrate.drift.baseline import Accepted, Baseline
from migrate.options import Options, kind_of

# The others are recorded for each cluster that they applied to.
FOR_EVERY_CLUSTER = {"build", "schema", "snapshot", "exclude", "schema_include", "wire_field"}


def option_line(file: str, name: str, value: str) -> Accepted:
    return Accepted("option", file, value=value, option=name.replace("_", "-"))


def with_recorded(options: Options, lines: Baseline, file: str | None) -> Options:
    """The options, filled in from a cluster's lines and then from the whole repository's."""
    for scope in dict.fromkeys((file or "", "")):
        for line in lines:
            if line.file == scope and line.name not in ("", "resources", "hosts"):
                given: Any = getattr(options, line.name)
                value: Any = (*given, line.value) if type(given) is tuple else given or line.value
                options = options._replace(**{line.name: value})
    return options


def named_clusters(lines: Baseline) -> dict[str, str | None]:
    """The resources files that were named, each with its hosts file if that was named too."""
    named = dict.fromkeys(line.file for line in lines if line.name == "resources")
    return named | {line.file: str(line.value) for line in lines if line.name == "hosts"}


def with_lines(baseline: Baseline, told: Iterable[Accepted]) -> Baseline:
    """The baseline with these lines. Each replaces one that differs only in a single value."""
    new = Baseline(set(told))
    single = {n._replace(value=None) for n in new if not n.name or kind_of(n.name) is str}
    old = [line for line in baseline.elements() if line._replace(value=None) in single]
    return baseline - Baseline(old) | new
