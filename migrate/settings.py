"""Options that stand under [tool.resourcemap-migrate] in the repository's pyproject.toml."""

import os
import re
from typing import Any

from migrate.findings import Finding, Stop
from migrate.options import DECLARED, Options, kind_of
from migrate.repository.files import Repository, from_system, to_system
from migrate.text.source import Source
from migrate.wording import names_listed, shown

_TABLE = "resourcemap-migrate"
_NAMES = {name.replace("_", "-"): name for name in DECLARED}
_SETTINGS = [setting for setting, name in _NAMES.items() if DECLARED[name].setting]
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
        told += [(name, value) for value in values if DECLARED[name].recorded]
        merged[name] = [*merged.get(name, ()), *values] if kind_of(name) is list else values[0]
    merged |= {name: tuple(value) for name, value in merged.items() if kind_of(name) is list}
    return options._replace(told=tuple(told), **merged)


def _from_root(path: str, repository: Repository) -> str:
    """A typed path from the repository's root. It counts from here if only that names a file."""
    here = os.path.abspath(to_system(path))
    there = repository.locate(path)
    if not os.path.lexists(there) and not os.path.lexists(here):
        is_here = os.path.isdir(os.path.dirname(here)) and not os.path.isdir(os.path.dirname(there))
    else:
        is_here = not os.path.lexists(there)
    folder, name = os.path.split(here if is_here else there)
    relative = os.path.relpath(os.path.join(os.path.realpath(folder), name), repository.root)
    return from_system(relative).replace(os.sep, "/")


def _read_settings(repository: Repository) -> dict[str, Any]:
    path = "pyproject.toml"
    if not repository.exists(path) or not re.search(
        rb"resourcemap[-_]migrate", repository.read_bytes(path)
    ):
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
        raise source.stop(
            "usage", offset, "these settings would be ignored", f"Put them under [tool.{_TABLE}]."
        )
    if faults := [fault for name, value in table.items() if (fault := _fault(source, name, value))]:
        raise Stop(*faults)
    return table


def _fault(source: Source, name: str, value: object) -> Finding | None:
    option = DECLARED.get(_NAMES.get(name, ""))
    if option and not option.setting:
        message, remedy = f"`{name}` cannot be a setting", f"Give --{name} on the command line."
    elif option is None:
        from difflib import get_close_matches

        close = get_close_matches(name, _SETTINGS, 1)
        message = f"unknown setting {shown(name)}"
        remedy = (
            f"Did you mean `{close[0]}`?" if close else f"The settings are: {', '.join(_SETTINGS)}."
        )
    elif not isinstance(value, kind := kind_of(_NAMES[name])) or (
        isinstance(value, list) and not all(type(v) is str for v in value)
    ):
        message, remedy = f"the setting `{name}` has the wrong type", f"Make it {_EXPECTED[kind]}."
    elif option.choices and value not in option.choices:
        message = f"unknown {name} {shown(str(value))}"
        remedy = f"Choose from: {names_listed(option.choices)}."
    else:
        return None
    table = max(source.text.find(f"tool.{_TABLE}"), 0)
    line = re.compile(rf"""(?m)^[ \t]*["']?{re.escape(name)}["']?\s*=""").search(source.text, table)
    return Finding("usage", source.place(line.start() if line else table), message, remedy)
