"""The baseline's lines, and the format of its file.

A line is known by its meaning and never by a position, so reformatting resources.yaml is no drift:

    {"file": "etc/resources.yaml", "resource": "seats", "value": "4", "location": ["all"],
     "kind": "entry"},

Lines of the kinds `rule`, `skip` and `option` are decisions, and no command prunes them. The other
kinds accept something that the repository has today, and are pruned once it is gone.
"""

import json
from collections import Counter
from typing import Any, Literal, NamedTuple

from migrate.findings import Stop
from migrate.options import CHOICES, RECORDED
from migrate.text.source import Source

# Version 2 added the kinds "pending" and "rule", and version 3 added "option".
VERSION = 3
LineKind = Literal["entry", "skip", "skipped-entry", "wire-field", "pending", "rule", "option"]

# The fields that each kind of line has in the file, in order, with their types.
_ENTRY_FIELDS = {"file": str, "resource": str, "value": str | bool | None, "location": list}
_FIELDS: dict[str, dict[str, Any]] = {
    "entry": _ENTRY_FIELDS,
    "skipped-entry": _ENTRY_FIELDS,
    "pending": _ENTRY_FIELDS,
    "rule": _ENTRY_FIELDS,
    "skip": {"file": str, "resource": str},
    "wire-field": {"field": str},
    "option": {"file": str, "option": str, "value": str},
}
_LINES_BEFORE_ITEMS = 3


class Accepted(NamedTuple):
    """One line of the baseline. A field that its kind does not have keeps its default."""

    kind: LineKind
    file: str = ""  # the cluster's resources file; empty for a line about the whole repository
    resource: str = ""
    value: str | bool | None = None  # an entry's or an option's; None for an entry that has none
    location: tuple[str, ...] = ()
    field: str = ""  # a field of the schema, such as "Resource.hostBased"
    option: str = ""  # as on the command line, without the dashes: "per-host"

    @property
    def option_field(self) -> str:
        """The option's name as a field of `Options`: "per_host"."""
        return self.option.replace("-", "_")

    @property
    def is_decision(self) -> bool:
        return self.kind in ("rule", "skip", "option")

    @property
    def subject(self) -> str:
        """The resource that this line is about, if any. A --per-host line has it as its value."""
        return str(self.value) if self.option == "per-host" else self.resource

    def as_json(self) -> str:
        fields = {name: getattr(self, name) for name in _FIELDS[self.kind]}
        text = json.dumps(fields | {"kind": self.kind}, ensure_ascii=False)
        return text.encode(errors="backslashreplace").decode()  # A path may not be UTF-8.


# Lines are counted, because a second pool that equals the first is still a new pool.
Baseline = Counter[Accepted]


def write_baseline(baseline: Baseline) -> str:
    """The file's text. A closing null gives every line a comma, so any can be deleted or merged."""
    lines = "".join(sorted(f"    {each.as_json()},\n" for each in baseline.elements()))
    return f'{{\n  "version": {VERSION},\n  "accepted": [\n{lines}    null\n  ]\n}}\n'


def read_baseline(source: Source) -> Baseline:
    baseline = Baseline()
    for index, item in enumerate(_read_items(source)):
        if item is None:
            continue
        if not _is_well_formed(item):
            # JSON gives no positions. This is the item's line unless the file was reformatted.
            line = min(_LINES_BEFORE_ITEMS + index, len(source.line_starts) - 1)
            raise _damaged(source, source.line_starts[line], f"item {index + 1} is not understood")
        location = tuple(item.get("location", ()))
        baseline[Accepted(**item | {"location": location})] += 1
    return baseline


def _read_items(source: Source) -> list[Any]:
    """The file's `accepted` list."""
    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise _damaged(source, error.pos, f"it is not valid JSON ({error.msg})") from None

    match data:
        case {"version": int(version)} if version > VERSION:
            message = (
                f"the baseline has format version {version}; this release reads up to {VERSION}"
            )
            raise source.stop("bad-baseline", 0, message, "Upgrade resourcemap-migrate.")
        case {"version": version, "accepted": list(items), **others}:
            if type(version) is int and version > 0 and not others:
                return items
    raise _damaged(source, 0, 'it must have a "version" and an "accepted" list, and nothing else')


def _damaged(source: Source, offset: int, cause: str) -> Stop:
    remedy = (
        "Correct it by hand, comparing it with the last good version in version control. "
        "It holds decisions that no command can work out again."
    )
    return source.stop("bad-baseline", offset, f"the baseline is damaged: {cause}", remedy)


def _is_well_formed(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    fields = _FIELDS.get(str(item.get("kind")))
    if fields is None or set(item) != {"kind", *fields}:
        return False
    for name, expected_type in fields.items():
        if not isinstance(item[name], expected_type):
            return False
    if item["kind"] == "option":
        return _is_recordable(item["option"], item["value"])
    return all(isinstance(name, str) for name in item.get("location", ()))


def _is_recordable(option: str, value: str) -> bool:
    name = option.replace("-", "_")
    if name in CHOICES:
        return value in CHOICES[name]
    return name in RECORDED and value != ""
