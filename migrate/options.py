"""Every option, declared once. The parser, the settings and suggested commands follow from it."""

from typing import Annotated, NamedTuple

from migrate.wording import option, shell_word

STYLE_NAMES = ("mapping", "records", "pairs", "tokens", "string", "nested")
DEFAULT_BASELINE = ".resourcemap-baseline.json"
MODES = {
    "dry-run": "print the patch and a summary; write nothing",
    "check": "report drift; write nothing",
    "update-baseline": "accept today's leftovers; write only the baseline and snapshot",
    "freeze": "record every entry as it is, so that CI can start before the migration",
}
MIGRATING = ("migrate", "dry-run")
PROVING = (*MIGRATING, "check")
_ACCEPTING = ("update-baseline", "freeze")
_EVERY_MODE = ("migrate", *MODES)
CLUSTER, REPOSITORY = "cluster", "repository"
_FOLDS, _WHERE, _PROOFS = "what folds", "where things are, if they are not found", "proofs"


class Option(NamedTuple):
    """How an option is offered. Its default shows its kind: a flag, a list or a string.

    `modes` are those whose suggested commands repeat it. One that runs something, or drops or
    switches off configuration, is no `setting`: a person has to ask for it each time.
    One that is `recorded` goes into the baseline, for its cluster or for the whole repository.
    """

    group: str
    metavar: str
    help: str
    modes: tuple[str, ...] = _EVERY_MODE
    setting: bool = True
    choices: tuple[str, ...] | None = None
    recorded: str = ""

    @property
    def is_path(self) -> bool:
        return self.metavar in ("PATH", "DIR")


class Options(NamedTuple):
    """What the user asked for. Paths are relative to `repo`.

    `typed` has the command line's own as they were written, and `told` as they are to be recorded.
    """

    program: str
    typed: dict[str, str | list[str] | bool]
    repo: str = "."
    mode: str = "migrate"
    format: str = "text"
    told: tuple[tuple[str, str], ...] = ()

    # fmt: off
    only: Annotated[tuple[str, ...], Option(
        _FOLDS, "NAME", "fold just this resource; the others wait", MIGRATING, False
    )] = ()
    per_host: Annotated[tuple[str, ...], Option(
        _FOLDS, "NAME", "for this resource, a value on several hosts is what each has", MIGRATING,
        recorded=CLUSTER
    )] = ()
    client: Annotated[tuple[str, ...], Option(
        _FOLDS, "HOSTS", "hosts, ranges or groups that run no jobs", recorded=CLUSTER
    )] = ()
    skip: Annotated[tuple[str, ...], Option(
        _FOLDS, "NAME", "leave this resource's map as it is", (*MIGRATING, *_ACCEPTING)
    )] = ()
    prefer_hosts: Annotated[bool, Option(
        _FOLDS, "", "in a conflict, keep the live value and drop the map's", MIGRATING, False
    )] = False
    park: Annotated[bool, Option(
        _FOLDS, "", "turn the maps that stay into comments", MIGRATING, False
    )] = False
    park_unknown: Annotated[bool, Option(
        _FOLDS, "", "turn entries for hosts that are gone into comments", MIGRATING, False
    )] = False

    style: Annotated[str | None, Option(
        _WHERE, "STYLE", "how a host holds its values", MIGRATING, choices=STYLE_NAMES,
        recorded=CLUSTER
    )] = None
    separator: Annotated[str | None, Option(
        _WHERE, "TEXT", "what stands between the tokens of a string", MIGRATING,
        choices=(" ", ",", ", ", ";", "; "), recorded=CLUSTER
    )] = None
    key: Annotated[str | None, Option(
        _WHERE, "KEY", "the key under which a host holds its values; it may be dotted",
        recorded=CLUSTER
    )] = None
    hosts_at: Annotated[str | None, Option(
        _WHERE, "KEYS", "the dotted path to the hosts, with * for any key or item", recorded=CLUSTER
    )] = None
    ignore_key: Annotated[tuple[str, ...], Option(
        _WHERE, "KEY", "a key of hosts.yaml that tells of neither hosts nor values",
        recorded=CLUSTER
    )] = ()
    resources: Annotated[str | None, Option(
        _WHERE, "PATH", "resources.yaml; edit this cluster alone", recorded=CLUSTER
    )] = None
    hosts: Annotated[str | None, Option(_WHERE, "PATH", "hosts.yaml", recorded=CLUSTER)] = None
    build: Annotated[str | None, Option(
        _WHERE, "PATH", "the script with the allow-list", recorded=REPOSITORY
    )] = None
    schema: Annotated[str | None, Option(
        _WHERE, "PATH", "controller.capnp", recorded=REPOSITORY
    )] = None
    baseline: Annotated[str, Option(
        _WHERE, "PATH", f"the baseline (default: {DEFAULT_BASELINE})"
    )] = DEFAULT_BASELINE
    snapshot: Annotated[str | None, Option(
        _WHERE, "PATH", "a file of each host's effective values, for --check to compare",
        recorded=REPOSITORY
    )] = None
    exclude: Annotated[tuple[str, ...], Option(
        _WHERE, "GLOB", "paths that are not this repository's configuration, as in .gitignore",
        recorded=REPOSITORY
    )] = ()

    schema_include: Annotated[tuple[str, ...], Option(
        _PROOFS, "DIR", "where the schema's imports are", PROVING, recorded=REPOSITORY
    )] = ()
    wire_field: Annotated[str | None, Option(
        _PROOFS, "FIELD", "the per-host field, as in ClusterConfig.hosts.resources", MIGRATING,
        recorded=REPOSITORY
    )] = None
    no_wire: Annotated[bool, Option(
        _PROOFS, "", "skip the wire proof", PROVING
    )] = False
    verify: Annotated[str | None, Option(
        _PROOFS, "COMMAND", "the repository's build; only a migration runs it in REPO itself",
        PROVING, False
    )] = None
    built: Annotated[tuple[str, ...], Option(
        _PROOFS, "FILE", "the message to compare (default: each that COMMAND writes)", PROVING,
        False
    )] = ()
    approve: Annotated[str | None, Option(
        _PROOFS, "CODE", "let through the differences that were shown with this code", PROVING,
        False
    )] = None
    # fmt: on

    def bare_check(self) -> "Options":
        """The options of a --check that is told nothing but where its baseline is."""
        typed = {name: given for name, given in self.typed.items() if name == "baseline"}
        return Options(self.program, typed, self.repo, "check")

    def command(self, mode: str = "migrate", **added: str | list[str]) -> str:
        """This run's command in another mode, perhaps with more options."""
        words = [self.program]
        if self.repo != ".":
            words.append(shell_word(f"./{self.repo}" if self.repo.startswith("-") else self.repo))
        words += [f"--{mode}"] * (mode != "migrate")
        for name, given in (self.typed | added).items():
            if mode not in DECLARED[name].modes:
                continue
            if isinstance(given, bool):
                words.append(flag(name))
            else:
                values = [given] if isinstance(given, str) else given
                words += [option(flag(name), value) for value in values]
        return " ".join(words)


DECLARED: dict[str, Option] = {
    name: hint.__metadata__[0]
    for name, hint in Options.__annotations__.items()
    if hasattr(hint, "__metadata__")
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def kind_of(name: str) -> type:
    """`bool`, `list` or `str`."""
    kinds: dict[type, type] = {bool: bool, tuple: list}
    return kinds.get(type(Options._field_defaults[name]), str)
