"""The baseline file: what has been accepted, keyed by meaning and never by position."""

import json
import posixpath
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from migrate.findings import Finding, Stop
from migrate.options import CHOICES, DECLARED, DEFAULT_BASELINE, RECORDED, Options
from migrate.repository.files import Repository
from migrate.repository.listing import Listing
from migrate.text.edits import Change, edits_between
from migrate.text.source import Source

VERSION = 3
# Version 2 brought "pending" and "rule", and version 3 "option".
LineKind = Literal["entry", "skip", "skipped-entry", "wire-field", "pending", "rule", "option"]
_ENTRY_FIELDS = {"file": str, "resource": str, "value": str | bool | None, "location": list}
_FIELDS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("entry", "skipped-entry", "pending", "rule"), _ENTRY_FIELDS),
    "skip": {"file": str, "resource": str},
    "wire-field": {"field": str},
    "option": {"file": str, "option": str, "value": str},
}


class Accepted(NamedTuple):
    """One line of the baseline. `_FIELDS` says which fields each kind has."""

    kind: LineKind
    file: str = ""
    resource: str = ""
    value: str | bool | None = None
    location: tuple[str, ...] = ()
    field: str = ""
    option: str = ""

    @property
    def name(self) -> str:
        """The option's name as a field of `Options`."""
        return self.option.replace("-", "_")

    def line(self) -> str:
        fields = {name: getattr(self, name) for name in _FIELDS[self.kind]}
        text = json.dumps(fields | {"kind": self.kind}, ensure_ascii=False)
        return text.encode(errors="backslashreplace").decode()  # a path may not be UTF-8


# Counted, because a second pool that equals the first is still a new pool.
Baseline = Counter[Accepted]


def write_baseline(baseline: Baseline) -> str:
    """The file's text. A closing null gives every line a comma, so any can be deleted or merged."""
    lines = "".join(sorted(f"    {each.line()},\n" for each in baseline.elements()))
    return f'{{\n  "version": {VERSION},\n  "accepted": [\n{lines}    null\n  ]\n}}\n'


def read_baseline(source: Source) -> Baseline:
    def damaged(offset: int, cause: str) -> Stop:
        remedy = "Repair it, restore it from version control, or delete it and --update-baseline."
        return source.stop("bad-baseline", offset, f"the baseline is damaged: {cause}", remedy)

    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        in_merge = source.text.startswith(("<<<<<<<", "======="), error.pos)
        cause = "an unresolved merge conflict" if in_merge else error.msg
        raise damaged(error.pos, cause) from None
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is int and version > VERSION:
        message = f"the baseline has format version {version}; this release reads up to {VERSION}"
        raise source.stop("bad-baseline", 0, message, "Upgrade resourcemap-migrate.")
    is_whole = type(version) is int and version > 0 and set(data) == {"version", "accepted"}
    if not (is_whole and isinstance(data["accepted"], list)):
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


def _is_recordable(option: str, value: str) -> bool:
    name = option.replace("-", "_")
    return name in RECORDED and value != "" and value in CHOICES.get(name, [value])


class BaselineFile(NamedTuple):
    """A baseline with its text. One that does not exist yet is empty.

    `lines` name files from the repository. The text of a checkout's baseline names them from the
    checkout's top, from which `prefix` leads to the repository. `spellings` has each as written.
    """

    source: Source
    lines: Baseline
    exists: bool
    prefix: str
    spellings: dict[Accepted, Accepted]

    def rules(self, file: str) -> list[Accepted]:
        return [line for line in self.lines if line.kind == "rule" and line.file == file]

    def resources(self, kind: LineKind, file: str) -> set[str]:
        """The resources of a file that have a line of this kind."""
        return {line.resource for line in self.lines if line.kind == kind and line.file == file}

    def as_written(self, line: Accepted) -> Accepted:
        if line in self.spellings or not self.prefix:
            return self.spellings.get(line, line)
        return _moved(line, lambda path: posixpath.normpath(self.prefix + path), self._anchored)

    def _anchored(self, glob: str) -> str:
        """A subfolder's glob as the checkout's top would write it."""
        anywhere = "**/" * ("/" not in glob.rstrip("/"))
        return f"/{self.prefix}{anywhere}{glob.removeprefix('./').lstrip('/')}"

    def changes(self, lines: Baseline) -> list[Change]:
        if self.exists and lines == self.lines:
            return []
        text = write_baseline(Baseline({self.as_written(k): n for k, n in lines.items()}))
        text = text.replace("\n", self.source.newline_at(0))
        return [Change(self.source, edits_between(self.source.text, text), not self.exists)]


def _moved(line: Accepted, path: Callable[[str], str], glob: Callable[[str], str]) -> Accepted:
    """The line with its paths named from another folder."""
    line = line._replace(file=line.file and path(line.file))
    if line.option == "exclude":
        return line._replace(value=glob(str(line.value)))
    is_path = line.option and DECLARED[line.name].is_path
    return line._replace(value=path(str(line.value))) if is_path else line


def open_baseline(
    repository: Repository, options: Options, checkout: Listing | None
) -> tuple[BaselineFile, list[Finding]]:
    """In a subfolder the checkout's baseline counts, unless the subfolder has one of its own."""
    path, prefix = options.baseline, ""
    if checkout and path == DEFAULT_BASELINE and not repository.exists(path):
        path, prefix = checkout.top + path, checkout.prefix or ""
    absent = BaselineFile(Source(repository.real(path), ""), Baseline(), False, prefix, {})
    if not repository.exists(path):
        return absent, []
    try:
        source = repository.read(absent.source.path)
        written = read_baseline(source)
    except Stop as stop:
        return absent, list(stop.findings)

    def from_here(path: str) -> str:
        return posixpath.relpath("/" + path, "/" + prefix)

    def within(glob: str) -> str:
        inside = glob.removeprefix("/").removeprefix(prefix)
        return "/" + inside if glob.removeprefix("/").startswith(prefix) else glob

    lines, spellings = Baseline(), {}
    for line, count in written.items():
        here = _moved(line, from_here, within) if prefix else line
        lines[here] += count
        spellings[here] = line
    return BaselineFile(source, lines, True, prefix, spellings), []
