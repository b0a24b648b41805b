"""The command line's grammar and help."""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from migrate import __version__
from migrate.findings import Finding, Stop
from migrate.options import DEFAULT_BASELINE, STYLE_NAMES, Options

FORMATS = ("text", "json", "github", "gitlab")

_DESCRIPTION = """\
Fold the static per-host entries of `resourcemap` in resources.yaml into
hosts.yaml, update build.py, and keep such entries from coming back.
With no mode, it migrates."""

_EPILOG = """\
examples:
  %(prog)s --dry-run
      Preview: the patch on stdout, the summary on stderr.
  %(prog)s --verify "make config" --built out/cluster.bin
      Migrate, and keep the result only if the builder sends every value.
  %(prog)s --check --format github
      In CI: fail on any resourcemap entry that is not in the baseline.

exit codes:
  0  done, nothing to do, or no drift
  1  blocked, verification failed, or drift
  2  could not run

Options that describe the repository can also stand under
[tool.resourcemap-migrate] in its pyproject.toml."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Stop(Finding("usage", None, message, f"See `{self.prog} --help`."))


def _parser(program: str) -> _Parser:
    parser = _Parser(
        prog=program,
        usage="%(prog)s [REPO] [--dry-run | --check | --update-baseline] ...",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    parser.add_argument(
        "repo", nargs="?", default=".", metavar="REPO", help="the repository (default: this folder)"
    )
    parser.add_argument("--version", action="version", version=f"resourcemap-migrate {__version__}")
    parser.add_argument("--format", choices=FORMATS, help="the report's format (default: text)")

    modes = parser.add_argument_group("modes").add_mutually_exclusive_group()
    for mode, text in {
        "dry-run": "print the patch and a summary; write nothing",
        "check": "report drift; write nothing",
        "update-baseline": "accept today's leftovers; write only the baseline",
    }.items():
        modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=text)

    add = parser.add_argument_group("what folds").add_argument
    add(
        "--per-host",
        action="append",
        metavar="NAME",
        help="for this resource, a value on several hosts is what each has (repeatable)",
    )
    add(
        "--skip",
        action="append",
        metavar="NAME",
        help="leave this resource's map as it is (repeatable)",
    )
    add(
        "--prefer-hosts",
        action="store_true",
        help="in a conflict, keep the live value and drop the map's",
    )
    add("--park", action="store_true", help="turn the maps that stay into comments")

    add = parser.add_argument_group("where things are, if they are not found").add_argument
    add(
        "--style",
        choices=STYLE_NAMES,
        metavar="STYLE",
        help=f"how a host holds its values: {', '.join(STYLE_NAMES)}",
    )
    add("--key", help="the key under which a host holds its values")
    add("--resources", metavar="PATH", help="resources.yaml; edit this cluster alone")
    add("--hosts", metavar="PATH", help="hosts.yaml")
    add("--build", metavar="PATH", help="build.py")
    add("--schema", metavar="PATH", help="controller.capnp")
    add("--baseline", metavar="PATH", help=f"the baseline (default: {DEFAULT_BASELINE})")
    add(
        "--exclude",
        action="append",
        metavar="GLOB",
        help="paths that are not this repository's configuration, as in .gitignore (repeatable)",
    )

    add = parser.add_argument_group("proofs").add_argument
    add(
        "--schema-include",
        action="append",
        metavar="DIR",
        help="where the schema's imports are (repeatable)",
    )
    add(
        "--wire-field",
        metavar="PATH",
        help="the per-host field, as in ClusterConfig.hosts.resources",
    )
    add("--no-wire", action="store_true", help="skip the wire proof")
    add(
        "--verify",
        metavar="COMMAND",
        help="run this in REPO after writing, and restore the files if it fails",
    )
    add(
        "--built",
        action="append",
        metavar="FILE",
        help="the ClusterConfig that COMMAND writes; it must hold every folded value (repeatable)",
    )
    return parser


def parse_arguments(program: str, arguments: Sequence[str]) -> Options:
    """Settings are not read yet: only `typed` has the options that they can also give."""
    parser = _parser(program)
    typed = vars(parser.parse_args(arguments))
    repo, mode, format = (
        typed.pop("repo"),
        typed.pop("mode", "migrate"),
        typed.pop("format", "text"),
    )
    for name, value in typed.items():
        if value == "" or (isinstance(value, list) and "" in value):
            parser.error(f"--{name.replace('_', '-')} needs a value, and got an empty one")
    if "built" in typed and "verify" not in typed:
        parser.error("--built needs --verify, the command that writes that file")
    for name in ("verify", "park"):
        if name in typed and mode in ("check", "update-baseline"):
            parser.error(f"--{name} goes with a migration, not with --{mode}")
    return Options(program, typed, repo, mode, format)


def requested_format(arguments: Sequence[str]) -> str:
    """For reporting a command line that does not parse."""
    line = " ".join(arguments).replace("--format=", "--format ")
    return next((name for name in FORMATS if f"--format {name}" in line), "text")
