"""The command line's grammar and help."""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from migrate import __version__
from migrate.findings import Stop
from migrate.options import (
    CHOICES,
    DECLARED,
    GROUPS,
    MODES,
    NO_SETTINGS,
    Option,
    Options,
    flag,
    type_taken_by,
)
from migrate.wording import did_you_mean

FORMATS = ("text", "json", "github", "gitlab", "markdown")
# In another mode, these would seem to have done something. The two exceptions are harmless there,
# so that someone may repeat a migration's options in a check.
_ONLY_IN_THEIR_MODES = NO_SETTINGS - {"prefer_hosts", "server"}

_DESCRIPTION = """\
Move ("fold") the static per-host entries of `resourcemap` from resources.yaml
to hosts.yaml, update build.py, and keep such entries from coming back.
With no mode, it migrates."""

_EPILOG = """\
examples:
  %(prog)s --dry-run --verify "make config"
      Preview: the patch on stdout; on stderr, what the controller will receive.
  %(prog)s --verify "make config"
      Migrate, and keep the result only if the builder sends exactly that.
  %(prog)s --check --format github
      In CI: fail on any resourcemap entry that is not in the baseline.

exit codes:
  0  done, nothing to do, or no drift
  1  blocked, verification failed, or drift
  2  could not run

Options that describe the repository are recorded in its baseline. They can
also stand under [tool.resourcemap-migrate] in its pyproject.toml."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Stop.at("usage", None, message, f"See `{self.prog} --help`.")


def _parser(program: str) -> _Parser:
    parser = _Parser(
        prog=program,
        usage="%(prog)s [REPO] [MODE] [OPTION]...",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    parser.add_argument("repo", nargs="?", default=".", metavar="REPO", help="default: this folder")
    parser.add_argument("--version", action="version", version=f"resourcemap-migrate {__version__}")
    parser.add_argument("--format", choices=FORMATS, help="the report's format (default: text)")

    modes = parser.add_argument_group("modes").add_mutually_exclusive_group()
    for mode, text in MODES.items():
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=text)

    for title, options in GROUPS.items():
        group = parser.add_argument_group(title)
        for name, option in options.items():
            group.add_argument(flag(name), **_argparse_settings(name, option))
    return parser


def _argparse_settings(name: str, option: Option) -> dict[str, Any]:
    if type_taken_by(name) is bool:
        return {"action": "store_true", "help": option.help}
    if type_taken_by(name) is list:
        help = f"{option.help} (repeatable)"
        return {"action": "append", "metavar": option.metavar, "help": help}
    return {"metavar": option.metavar, "choices": CHOICES.get(name), "help": option.help}


def parse_arguments(program: str, arguments: Sequence[str]) -> Options:
    """The command line's options. Most are only in `typed` until `with_settings` fills them in."""
    parser = _parser(program)
    known, unknown = parser.parse_known_args(arguments)
    if unknown:
        message = f"unrecognized arguments: {' '.join(unknown)}"
        raise Stop.at("usage", None, message, _remedy_for_unknown(program, unknown[0]))
    typed = vars(known)
    repo = typed.pop("repo")
    mode = typed.pop("mode", "migrate")
    format = typed.pop("format", "text")
    for name, value in typed.items():
        if value == "" or (isinstance(value, list) and "" in value):
            parser.error(f"{flag(name)} needs a value, and got an empty one")
        if name in ("built", "approve") and "verify" not in typed:
            parser.error(f"{flag(name)} needs --verify, the command that builds the message")
        if name in _ONLY_IN_THEIR_MODES and mode not in DECLARED[name].modes:
            parser.error(f"{flag(name)} cannot be used with --{mode}")
    return Options(program, typed, repo, mode, format)


def _remedy_for_unknown(program: str, word: str) -> str:
    if not word.startswith("-"):
        return "If these words belong to an option, quote its whole value, or repeat the option."
    flags = [flag(name) for name in (*DECLARED, *MODES, "format")]
    return did_you_mean(word.partition("=")[0], flags) or f"See `{program} --help`."


def requested_format(arguments: Sequence[str]) -> str:
    """The format that a command line asks for, even if it does not parse."""
    line = " ".join(arguments).replace("--format=", "--format ")
    return next((name for name in FORMATS if f"--format {name}" in line), "text")
