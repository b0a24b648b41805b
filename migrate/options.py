"""Every option, declared once. The parser, the settings and suggested commands follow from it."""

from typing import NamedTuple

from migrate.wording import option, shell_word

STYLE_NAMES = ("mapping", "records", "pairs", "tokens", "string", "nested")
DEFAULT_BASELINE = ".resourcemap-baseline.json"
MODES = {
    "dry-run": "print the patch and a summary; write nothing",
    "check": "report drift; write nothing",
    "update-baseline": "accept the maps that cannot fold; update the snapshot",
    "freeze": "record every entry as it is, so that CI can start before the migration",
}
MIGRATING = ("migrate", "dry-run")
PROVING = (*MIGRATING, "check")
_ACCEPTING = ("update-baseline", "freeze")
_EVERY_MODE = ("migrate", *MODES)


class Options(NamedTuple):
    """What the user asked for. Paths are relative to `repo`.

    From `only` on, each field is the option of that name. Its default shows what it takes: a
    tuple for one that can be repeated, a Boolean for a switch, and otherwise one string.
    """

    program: str  # how the tool was started, for suggested commands
    typed: dict[str, str | list[str] | bool]  # the command line's options, as they were written
    repo: str = "."
    mode: str = "migrate"
    format: str = "text"
    told: tuple[tuple[str, str], ...] = ()  # each typed option and value that is to be recorded
    only: tuple[str, ...] = ()
    per_host: tuple[str, ...] = ()
    split: tuple[str, ...] = ()
    client: tuple[str, ...] = ()
    server: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    prefer_hosts: bool = False
    park: bool = False
    park_unknown: bool = False
    style: str | None = None
    separator: str | None = None
    key: str | None = None
    hosts_at: str | None = None
    ignore_key: tuple[str, ...] = ()
    resources: str | None = None
    hosts: str | None = None
    build: str | None = None
    schema: str | None = None
    baseline: str = DEFAULT_BASELINE
    snapshot: str | None = None
    exclude: tuple[str, ...] = ()
    schema_include: tuple[str, ...] = ()
    wire_field: str | None = None
    no_wire: bool = False
    verify: str | None = None
    built: tuple[str, ...] = ()
    approve: str | None = None
    writable: tuple[str, ...] = ()

    def bare_check(self) -> "Options":
        """The options of a --check that is told nothing but where its baseline is."""
        typed = {name: given for name, given in self.typed.items() if name == "baseline"}
        return Options(self.program, typed, self.repo, "check")

    def command(self, mode: str = "migrate", **added: str | list[str]) -> str:
        """This run's command in another mode. Added lists join the typed ones."""
        words = [self.program]
        if self.repo.startswith("-"):
            words.append(shell_word(f"./{self.repo}"))
        elif self.repo != ".":
            words.append(shell_word(self.repo))
        if mode != "migrate":
            words.append(f"--{mode}")
        for name, given in self._typed_with(added).items():
            if mode in DECLARED[name].modes:
                words += _option_words(name, given)
        return " ".join(words)

    def _typed_with(self, added: dict[str, str | list[str]]) -> dict[str, str | list[str] | bool]:
        joined = dict(self.typed)
        if any(added.values()):
            joined.pop("approve", None)  # a code covers the differences of one exact change
        for name, given in added.items():
            earlier = joined.get(name)
            if isinstance(earlier, list) and isinstance(given, list):
                given = list(dict.fromkeys(earlier + given))
            joined[name] = given
        return joined


def _option_words(name: str, given: str | list[str] | bool) -> list[str]:
    if isinstance(given, bool):
        return [flag(name)]
    if isinstance(given, str):
        return [option(flag(name), given)]
    return [option(flag(name), value) for value in given]


class Option(NamedTuple):
    """How an option appears in the help and in suggested commands."""

    metavar: str
    help: str
    modes: tuple[str, ...] = _EVERY_MODE  # a command suggested for one of these repeats it

    @property
    def is_path(self) -> bool:
        return self.metavar in ("PATH", "DIR")


GROUPS = {
    "what folds": {
        "only": Option("NAME", "fold just this resource; the others wait", MIGRATING),
        "per_host": Option(
            "NAME", "this map is not a pool: give each host the whole value", MIGRATING
        ),
        "split": Option(
            "NAME", "fold this map's entries for single hosts; the others stay", MIGRATING
        ),
        "client": Option("HOSTS", "hosts, ranges or groups that run no jobs"),
        "server": Option("HOSTS", "hosts, ranges or groups that run jobs, or `all`", MIGRATING),
        "skip": Option("NAME", "leave this resource's map as it is", (*MIGRATING, *_ACCEPTING)),
        "prefer_hosts": Option("", "in a conflict, keep the live value", MIGRATING),
        "park": Option("", "turn the maps that stay into comments", MIGRATING),
        "park_unknown": Option("", "turn entries for hosts that are gone into comments", MIGRATING),
    },
    "where things are, if they are not found": {
        "style": Option(
            "STYLE", f"how a host holds its values: {', '.join(STYLE_NAMES)}", MIGRATING
        ),
        "separator": Option(
            "TEXT", "the space, comma or semicolon in a string like a=1,b=2", MIGRATING
        ),
        "key": Option("KEY", "the key under which a host holds its values; it may be dotted"),
        "hosts_at": Option("KEYS", "the dotted path to the hosts, with * for any key or item"),
        "ignore_key": Option("KEY", "a key in hosts.yaml that holds neither hosts nor values"),
        "resources": Option("PATH", "resources.yaml; edit this cluster alone"),
        "hosts": Option("PATH", "hosts.yaml"),
        "build": Option("PATH", "the script with the allow-list"),
        "schema": Option("PATH", "the .capnp file that defines or imports ClusterConfig"),
        "baseline": Option("PATH", f"the baseline (default: {DEFAULT_BASELINE})"),
        "snapshot": Option("PATH", "a file of each host's values, for --check to compare"),
        "exclude": Option("GLOB", "files to leave out, written as in .gitignore"),
    },
    "proofs": {
        "schema_include": Option("DIR", "where the schema's imports are", PROVING),
        "wire_field": Option("FIELD", "the per-host field, as in Root.hosts.values", MIGRATING),
        "no_wire": Option("", "skip the wire proof", PROVING),
        "verify": Option("COMMAND", "your build; a preview or a check runs it in a copy", PROVING),
        "built": Option("FILE", "the built message (default: any that the build writes)", PROVING),
        "approve": Option("CODE", "let through the differences shown with this code", PROVING),
        "writable": Option("PATH", "a place outside the copy where the build may write", PROVING),
    },
}
DECLARED = {name: option for group in GROUPS.values() for name, option in group.items()}
CHOICES = {"style": STYLE_NAMES, "separator": (" ", ",", ", ", ";", "; ")}
# A person must ask for these each time: they run a command, drop configuration, or confirm
# something that is true only of today's files.
NO_SETTINGS = {
    "only",
    "split",
    "server",
    "prefer_hosts",
    "park",
    "park_unknown",
    "verify",
    "built",
    "approve",
}
# A skip has lines of its own in the baseline.
RECORDED = DECLARED.keys() - NO_SETTINGS - {"skip", "baseline", "no_wire", "writable"}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def type_taken_by(name: str) -> type:
    """`bool` for a switch, `list` for an option that can be repeated, and otherwise `str`."""
    default = Options._field_defaults[name]
    if isinstance(default, bool):
        return bool
    return list if isinstance(default, tuple) else str
