"""Options that stand under [tool.resourcemap-migrate] in the repository's pyproject.toml."""

import os
import re
from typing import Any

from migrate.findings import Finding, Stop
from migrate.options import CHOICES, DECLARED, NO_SETTINGS, RECORDED, Options, kind_of
from migrate.repository.files import Repository
from migrate.text.source import Source
from migrate.wording import did_you_mean, names_listed, shown

_TABLE = "resourcemap-migrate"
_NAMES = {name.replace("_", "-"): name for name in DECLARED}
_SETTINGS = [setting for setting, name in _NAMES.items() if name not in NO_SETTINGS]
_EXPECTED = {str: "a string", list: "a list of strings", bool: "true or false"}


def with_settings(options: Options, repository: Repository) -> Options:
    """The options joined with the settings. The command line wins; lists from both add up."""
    merged = {_NAMES[setting]: value for setting, value in _read_settings(repository).items()}
    if "resources" in options.typed:
        merged.pop("hosts", None)  # it belongs to the settings' own resources file
    told: list[tuple[str, str]] = []
    for name, given in options.typed.items():
        values: list[Any] = given if isinstance(given, list) else [given]
        if DECLARED[name].is_path:
            values = [_from_root(path, repository) for path in values]
        told += [(name, value) for value in values if name in RECORDED]
        merged[name] = [*merged.get(name, ()), *values] if kind_of(name) is list else values[0]
    merged |= {name: tuple(value) for name, value in merged.items() if kind_of(name) is list}
    return options._replace(told=tuple(told), **merged)


def _from_root(path: str, repository: Repository) -> str:
    """A typed path from the repository's root. It counts from here if only that names a file."""
    here = os.path.abspath(path)
    there = repository.locate(path)
    is_here = not os.path.lexists(there)
    if is_here and not os.path.lexists(here):
        is_here = os.path.isdir(os.path.dirname(here)) and not os.path.isdir(os.path.dirname(there))
    folder, name = os.path.split(here if is_here else there)
    relative = os.path.relpath(os.path.join(os.path.realpath(folder), name), repository.root)
    return relative.replace(os.sep, "/")


def _read_settings(repository: Repository) -> dict[str, Any]:
    path = "pyproject.toml"
    if not re.search(rb"resourcemap[-_]migrate", repository.peek(path)):
        return {}
    import tomllib

    source = repository.read(path)
    try:
        tools = tomllib.loads(source.text).get("tool", {})
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"line (\d+)", str(error))
        offset = source.line_starts[int(found[1]) - 1] if found else len(source.text)
        raise source.stop("syntax", offset, f"not valid TOML: {error}", "Correct it.") from None
    table = tools.get(_TABLE, {})
    if "resourcemap_migrate" in tools or not isinstance(table, dict):
        offset = max(source.text.find("resourcemap_migrate"), 0)
        remedy = f"Put them under [tool.{_TABLE}]."
        raise source.stop("usage", offset, "these settings would be ignored", remedy)
    if faults := [fault for name, value in table.items() if (fault := _fault(source, name, value))]:
        raise Stop(*faults)
    return table


def _fault(source: Source, name: str, value: object) -> Finding | None:
    field = _NAMES.get(name)
    items = value if isinstance(value, list) else []
    if field in NO_SETTINGS:
        message, remedy = f"`{name}` cannot be a setting", f"Give --{name} on the command line."
    elif field is None:
        message = f"unknown setting {shown(name)}"
        remedy = did_you_mean(name, _SETTINGS) or f"The settings are: {', '.join(_SETTINGS)}."
    elif not isinstance(value, kind := kind_of(field)) or any(type(v) is not str for v in items):
        message, remedy = f"the setting `{name}` has the wrong type", f"Make it {_EXPECTED[kind]}."
    elif value not in CHOICES.get(field, [value]):
        message = f"unknown {name} {shown(str(value))}"
        remedy = f"Choose from: {names_listed(CHOICES[field])}."
    else:
        return None
    table = max(source.text.find(f"tool.{_TABLE}"), 0)
    line = re.compile(rf"""(?m)^[ \t]*["']?{re.escape(name)}["']?\s*=""").search(source.text, table)
    return Finding("usage", source.place(line.start() if line else table), message, remedy)
