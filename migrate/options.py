"""What the user asked for, and how to ask for it again in a suggested command."""

from typing import NamedTuple

from migrate.wording import option, shell_word

STYLE_NAMES = ("mapping", "records", "pairs", "tokens", "string")
DEFAULT_BASELINE = ".resourcemap-baseline.json"
PATH_OPTIONS = ("resources", "hosts", "build", "schema", "baseline")
# Those that say where things are, which every later command needs too.
_FINDING = (*PATH_OPTIONS, "exclude", "key")
_FOLDING = (
    "per_host",
    "skip",
    "prefer_hosts",
    "park",
    "style",
    "schema_include",
    "wire_field",
    "no_wire",
    "verify",
    "built",
)


class Options(NamedTuple):
    """Paths are relative to `repo`. `typed` has the options from the command line, as given."""

    program: str
    typed: dict[str, str | list[str] | bool]
    repo: str = "."
    mode: str = "migrate"
    format: str = "text"
    resources: str | None = None
    hosts: str | None = None
    build: str | None = None
    schema: str | None = None
    baseline: str = DEFAULT_BASELINE
    exclude: tuple[str, ...] = ()
    style: str | None = None
    key: str | None = None
    per_host: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    prefer_hosts: bool = False
    park: bool = False
    schema_include: tuple[str, ...] = ()
    wire_field: str | None = None
    no_wire: bool = False
    verify: str | None = None
    built: tuple[str, ...] = ()

    def command(self, flag: str = "") -> str:
        """This run's command in another mode: a flag, or none for the migration."""
        words = [self.program]
        if self.repo != ".":
            words.append(shell_word(f"./{self.repo}" if self.repo.startswith("-") else self.repo))
        words += [flag] if flag else []
        names = _FINDING + {"--check": (), "--update-baseline": ("skip",)}.get(flag, _FOLDING)
        if flag == "--check" and self.no_wire and not self.schema:
            names += ("no_wire",)  # it also allows copies of the schema that differ
        for name in names:
            given, spelled = self.typed.get(name), "--" + name.replace("_", "-")
            if given is True:
                words.append(spelled)
            elif given:
                words += [
                    option(spelled, value)
                    for value in ([given] if isinstance(given, str) else given)
                ]
        return " ".join(words)
