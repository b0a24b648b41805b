"""Finding a Makefile's rule that writes a file, and would so undo an edit of it.

Each of these writes etc/hosts.yaml:

    etc/hosts.yaml: inventory.csv           # its target, perhaps through a variable
    %.yaml: %.yaml.j2                       # a pattern, if etc/hosts.yaml.j2 exists
        python gen.py > $(ETC)/hosts.yaml   # a recipe's output

The Makefile is only read, never run, so a name that make has to compute is not seen.
"""

import posixpath
import re
from collections.abc import Container, Iterator

from migrate.findings import Finding
from migrate.text.source import Source

# A line with its continuations, and without its comment.
_LINE = r"(?m)^(?:\\\r?\n|[^#\n])+"
_ASSIGNMENT = r" *(?:export +)?([\w.-]+) *[:?]*= *(.*)"
_VARIABLE = r"\$[({]([\w.-]+)[)}]"
_RULE = r"([^\t:][^:]*?)&?::?([^=;]*)(?:;|\Z)"
_OUTPUT = r"""(?:>|\s-o\s|\s--output[\s=]|\btee\s)\s*["']?([^\s;&|"']+)"""
_LONGEST_VALUE = 10_000  # Variables that each repeat the last would grow without bound.


def is_makefile(path: str) -> bool:
    return path.endswith(("Makefile", "makefile", ".mk"))


def find_make_rule(makefile: Source, path: str, files: Container[str]) -> Finding | None:
    """A finding if the Makefile writes `path`. `files` has the paths of the repository."""
    folders = {posixpath.dirname(makefile.path)}
    if makefile.path.endswith(".mk"):
        folders.add("")  # An included file's paths count from the Makefile that includes it.
    for offset, line in _expanded_lines(makefile.text):
        if any(_writes(line, folder, path, files) for folder in folders):
            return _generated(makefile, offset, path)
    return None


def _expanded_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line but the assignments, with its offset, and with the known variables filled in."""
    variables = {"CURDIR": ".", "PWD": "."}

    def value_of(reference: re.Match[str]) -> str:
        return variables.get(reference[1], reference[0])

    for found in re.finditer(_LINE, text):
        joined = re.sub(r"\\\r?\n", " ", found[0]).rstrip()
        line = re.sub(_VARIABLE, value_of, joined)
        if assignment := re.fullmatch(_ASSIGNMENT, line):
            variables[assignment[1]] = assignment[2][:_LONGEST_VALUE]
        else:
            yield found.start(), line


def _writes(line: str, folder: str, path: str, files: Container[str]) -> bool:
    def from_top(names: list[str]) -> list[str]:
        return [posixpath.normpath(posixpath.join(folder, name)) for name in names]

    if path in from_top(re.findall(_OUTPUT, line)):
        return True
    rule = re.match(_RULE, line)
    if rule is None:
        return False
    sources = from_top(rule[2].split())
    return any(_is_target(path, target, sources, files) for target in from_top(rule[1].split()))


def _is_target(path: str, target: str, sources: list[str], files: Container[str]) -> bool:
    before, percent, after = target.partition("%")
    if not percent:
        return target == path
    if not (path.startswith(before) and path.endswith(after)):
        return False
    stem = path.removeprefix(before).removesuffix(after)
    return any(source.replace("%", stem) in files for source in sources if "%" in source)


def _generated(makefile: Source, offset: int, path: str) -> Finding:
    message = (
        f"the migration would edit {path}, but this rule writes that file, "
        "so the change could be lost"
    )
    remedy = (
        "If the file is kept by hand now, delete the rule and run again. If it is generated, "
        "comment the rule out for this one run, then make the same change in the file's source."
    )
    return makefile.finding("unwritable", offset, message, remedy)
