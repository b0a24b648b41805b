"""The baseline file: what has been accepted, keyed by meaning and never by position."""

import json
from collections import Counter
from typing import Any, NamedTuple

from migrate.cluster import ranges
from migrate.cluster.model import Entry, Resource
from migrate.cluster.values import meaning
from migrate.findings import Stop
from migrate.options import DECLARED
from migrate.text.source import Source

VERSION = 3
ENTRY, SKIP, SKIPPED_ENTRY, WIRE_FIELD = "entry", "skip", "skipped-entry", "wire-field"
PENDING, RULE = "pending", "rule"  # since version 2
OPTION = "option"  # since version 3
_ENTRY_FIELDS = {"file": str, "resource": str, "value": str | bool | None, "location": list}
_FIELDS: dict[str, dict[str, Any]] = {
    **dict.fromkeys((ENTRY, SKIPPED_ENTRY, PENDING, RULE), _ENTRY_FIELDS),
    SKIP: {"file": str, "resource": str},
    WIRE_FIELD: {"field": str},
    OPTION: {"file": str, "option": str, "value": str},
}


class Accepted(NamedTuple):
    """One line of the baseline. `_FIELDS` says which fields each kind has."""

    kind: str
    file: str = ""
    resource: str = ""
    value: str | bool | None = None
    location: tuple[str, ...] = ()
    field: str = ""
    option: str = ""

    def line(self) -> str:
        fields = {name: getattr(self, name) for name in _FIELDS[self.kind]}
        text = json.dumps(fields | {"kind": self.kind}, ensure_ascii=False)
        return text.encode(errors="backslashreplace").decode()  # a path may not be UTF-8


# Counted, because a second pool that equals the first is still a new pool.
Baseline = Counter[Accepted]


def entry_line(resource: Resource, entry: Entry, kind: str, location: tuple[str, ...]) -> Accepted:
    value = entry.value and meaning(entry.value, resource.own_type)
    return Accepted(kind, resource.source.path, resource.name, value, location)


def entry_lines(resource: Resource, kind: str) -> list[Accepted]:
    return [entry_line(resource, e, kind, canonical(e.location)) for e in resource.entries]


def skip_line(resource: Resource) -> Accepted:
    return Accepted(SKIP, resource.source.path, resource.name)


def waiting_line(resource: Resource) -> Accepted:
    """The line that lets a map wait although it is empty or malformed."""
    return Accepted(PENDING, resource.source.path, resource.name)


def canonical(names: tuple[str, ...]) -> tuple[str, ...]:
    """A location in a spelling that depends only on its set of names."""
    if len(names) == 1 and "[" not in names[0]:
        return (names[0].lower(),)
    return tuple(ranges.in_brief({host.lower() for name in names for host in ranges.expand(name)}))


def write_baseline(baseline: Baseline) -> str:
    """The file's text. A closing null gives every line a comma, so any can be deleted or merged."""
    lines = "".join(
        f"    {line},\n" for line in sorted(each.line() for each in baseline.elements())
    )
    return f'{{\n  "version": {VERSION},\n  "accepted": [\n{lines}    null\n  ]\n}}\n'


def read_baseline(source: Source) -> Baseline:
    def damaged(offset: int, cause: str) -> Stop:
        remedy = (
            "Repair it or restore it from version control; or delete it and use --update-baseline."
        )
        return source.stop("bad-baseline", offset, f"the baseline is damaged: {cause}", remedy)

    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        in_merge = source.text.startswith(("<<<<<<<", "======="), error.pos)
        raise damaged(
            error.pos, "an unresolved merge conflict" if in_merge else error.msg
        ) from None
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is int and version > VERSION:
        message = (
            f"the baseline has format version {version}, and this release reads up to {VERSION}"
        )
        raise source.stop("bad-baseline", 0, message, "Upgrade resourcemap-migrate.")
    if (
        type(version) is not int
        or version < 1
        or set(data) != {"version", "accepted"}
        or not isinstance(data["accepted"], list)
    ):
        raise damaged(0, 'it must have a "version" and an "accepted" list, and nothing else')
    baseline = Baseline()
    for number, item in enumerate(data["accepted"]):
        if item is not None:
            if not _is_well_formed(item):
                line = min(number + 3, len(source.line_starts) - 1)
                raise damaged(source.line_starts[line], f"item {number + 1} is not understood")
            baseline[Accepted(**item | {"location": tuple(item.get("location", ()))})] += 1
    return baseline


def _is_well_formed(item: Any) -> bool:
    fields = _FIELDS.get(str(item.get("kind"))) if isinstance(item, dict) else None
    return (
        fields is not None
        and set(item) == {"kind", *fields}
        and all(isinstance(item[name], expected) for name, expected in fields.items())
        and all(isinstance(name, str) for name in item.get("location", ()))
        and ("option" not in item or _is_recordable(item["option"], item["value"]))
    )


def _is_recordable(name: str, value: str) -> bool:
    option = DECLARED.get(name.replace("-", "_"))
    return bool(option and option.recorded and value and value in (option.choices or [value]))
