"""Joining the command line with the settings in the repository's pyproject.toml.

A setting has the name of its option:

    [tool.resourcemap-migrate]
    exclude = ["attic/**"]
    style = "mapping"
"""

import os
import re
from typing import Any

from migrate.findings import Finding, Stop
from migrate.options import CHOICES, DECLARED, NO_SETTINGS, RECORDED, Options, type_taken_by
from migrate.repository.files import Repository
from migrate.text.source import Source
from migrate.wording import did_you_mean, names_listed, shown

_FILE = "pyproject.toml"
_TABLE = "resourcemap-migrate"
_MISSPELLED_TABLE = "resourcemap_migrate"
# The field of `Options` for each option as it is written: "per-host" is `per_host`.
_FIELDS = {field.replace("_", "-"): field for field in DECLARED}
_TYPES_IN_WORDS = {str: "a string", list: "a list of strings", bool: "true or false"}


def with_settings(options: Options, repository: Repository) -> Options:
    """The options with their fields filled in. The command line wins, and lists are joined."""
    fields: dict[str, Any] = {}
    for setting, value in _read_settings(repository).items():
        fields[_FIELDS[setting]] = tuple(value) if isinstance(value, list) else value
    if "resources" in options.typed:
        fields.pop("hosts", None)  # That setting is for another resources file.

    told: list[tuple[str, str]] = []
    for name, given in options.typed.items():
        values: list[Any] = given if isinstance(given, list) else [given]
        if DECLARED[name].is_path:
            values = [_from_root(path, repository) for path in values]
        if name in RECORDED:
            told += [(name, value) for value in values]
        if type_taken_by(name) is list:
            fields[name] = (*fields.get(name, ()), *values)
        else:
            [fields[name]] = values
    return options._replace(told=tuple(told), **fields)


def _from_root(typed: str, repository: Repository) -> str:
    """A typed path as it counts from the repository's root."""
    folder, name = os.path.split(_meant_path(typed, repository))
    relative = os.path.relpath(os.path.join(os.path.realpath(folder), name), repository.root)
    return relative.replace(os.sep, "/")


def _meant_path(typed: str, repository: Repository) -> str:
    """A typed path counts from REPO, unless it makes sense only from the current folder."""
    from_repo = repository.locate(typed)
    from_here = os.path.abspath(typed)
    for path in (from_repo, from_here):
        if os.path.lexists(path):
            return path
    for path in (from_repo, from_here):  # It may name a file that is yet to be written.
        if os.path.isdir(os.path.dirname(path)):
            return path
    return from_repo


def _read_settings(repository: Repository) -> dict[str, Any]:
    content = repository.peek(_FILE)
    if _TABLE.encode() not in content and _MISSPELLED_TABLE.encode() not in content:
        return {}
    source = repository.read(_FILE)
    tools = _parse_toml(source).get("tool", {})
    table = tools.get(_TABLE, {})
    if _MISSPELLED_TABLE in tools or not isinstance(table, dict):
        offset = max(source.text.find(_MISSPELLED_TABLE), 0)
        remedy = f"Put them under [tool.{_TABLE}]."
        raise source.stop("usage", offset, "these settings would be ignored", remedy)

    faults = []
    for setting, value in table.items():
        fault = _fault_in_name(source, setting) or _fault_in_value(source, setting, value)
        if fault:
            faults.append(fault)
    if faults:
        raise Stop(*faults)
    return table


def _parse_toml(source: Source) -> dict[str, Any]:
    import tomllib  # Imported late: most repositories have no settings.

    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        offset = source.line_starts[int(line[1]) - 1] if line else len(source.text)
        raise source.stop("syntax", offset, f"not valid TOML: {error}", "Correct it.") from None


def _fault_in_name(source: Source, setting: str) -> Finding | None:
    if setting not in _FIELDS:
        known = [name for name, field in _FIELDS.items() if field not in NO_SETTINGS]
        remedy = did_you_mean(setting, known) or f"The settings are: {', '.join(known)}."
        return _finding(source, setting, f"unknown setting {shown(setting)}", remedy)
    if _FIELDS[setting] in NO_SETTINGS:
        remedy = f"Give --{setting} on the command line, each time that you mean it."
        return _finding(source, setting, f"`{setting}` cannot be a setting", remedy)
    return None


def _fault_in_value(source: Source, setting: str, value: object) -> Finding | None:
    field = _FIELDS[setting]
    if not _has_type(value, type_taken_by(field)):
        remedy = f"Make it {_TYPES_IN_WORDS[type_taken_by(field)]}."
        return _finding(source, setting, f"the setting `{setting}` has the wrong type", remedy)
    if field in CHOICES and value not in CHOICES[field]:
        remedy = f"Choose from: {names_listed(CHOICES[field])}."
        return _finding(source, setting, f"unknown {setting} {shown(str(value))}", remedy)
    return None


def _has_type(value: object, expected: type) -> bool:
    if isinstance(value, list):
        return expected is list and all(isinstance(item, str) for item in value)
    return isinstance(value, expected)


def _finding(source: Source, setting: str, message: str, remedy: str) -> Finding:
    """A finding at the setting's line. `tomllib` gives no positions, so the text is searched."""
    table_start = max(source.text.find(f"tool.{_TABLE}"), 0)
    assignment = re.compile(rf"""(?m)^[ \t]*["']?{re.escape(setting)}["']?\s*=""")
    found = assignment.search(source.text, table_start)
    return source.finding("usage", found.start() if found else table_start, message, remedy)
