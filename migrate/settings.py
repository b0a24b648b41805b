"""Options that stand under [tool.resourcemap-migrate] in the repository's pyproject.toml."""

import os
import re
from typing import Any

from migrate.findings import Finding, Stop
from migrate.options import PATH_OPTIONS, STYLE_NAMES, Options
from migrate.repository.files import Repository, from_system, to_system
from migrate.text.source import Source
from migrate.wording import shown

_TABLE = "resourcemap-migrate"
_SETTINGS: dict[str, type] = {
    **dict.fromkeys((*PATH_OPTIONS, "style", "key", "wire-field"), str),
    **dict.fromkeys(("exclude", "per-host", "skip", "schema-include"), list),
    "no-wire": bool,
}
# These run something, or drop or switch off configuration, so a person has to ask each time.
_COMMAND_LINE_ONLY = ("verify", "built", "park", "prefer-hosts")
_EXPECTED = {str: "a string", list: "a list of strings", bool: "true or false"}


def with_settings(options: Options, repository: Repository) -> Options:
    """The command line wins; lists from both are joined."""
    merged = {name.replace("-", "_"): value for name, value in _read_settings(repository).items()}
    if "resources" in options.typed:
        merged.pop("hosts", None)  # it belongs to the settings' own resources file
    for name, value in options.typed.items():
        if isinstance(value, list):
            paths = (
                [_from_root(each, repository) for each in value]
                if name == "schema_include"
                else value
            )
            merged[name] = [*merged.get(name, ()), *paths]
        else:
            merged[name] = _from_root(str(value), repository) if name in PATH_OPTIONS else value
    frozen: dict[str, Any] = {
        name: tuple(v) if isinstance(v, list) else v for name, v in merged.items()
    }
    return options._replace(**frozen)


def _from_root(path: str, repository: Repository) -> str:
    """A typed path counts from the repository, or from here if only that names something."""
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
    expected = _SETTINGS.get(name)
    if name in _COMMAND_LINE_ONLY:
        message, remedy = f"`{name}` cannot be a setting", f"Give --{name} on the command line."
    elif expected is None:
        from difflib import get_close_matches

        close = get_close_matches(name, _SETTINGS, 1)
        message = f"unknown setting {shown(name)}"
        remedy = (
            f"Did you mean `{close[0]}`?" if close else f"The settings are: {', '.join(_SETTINGS)}."
        )
    elif not isinstance(value, expected) or (
        isinstance(value, list) and not all(type(v) is str for v in value)
    ):
        message, remedy = (
            f"the setting `{name}` has the wrong type",
            f"Make it {_EXPECTED[expected]}.",
        )
    elif name == "style" and value not in STYLE_NAMES:
        message, remedy = (
            f"unknown style {shown(str(value))}",
            f"Choose from: {', '.join(STYLE_NAMES)}.",
        )
    else:
        return None
    table = max(source.text.find(f"tool.{_TABLE}"), 0)
    line = re.compile(rf"""(?m)^[ \t]*["']?{re.escape(name)}["']?\s*=""").search(source.text, table)
    return Finding("usage", source.place(line.start() if line else table), message, remedy)
