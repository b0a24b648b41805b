"""The edit that would give a host a rule's value, as a few lines of a diff.

It comes from the code that a migration uses, so it is in the host's own style:

      - name: cn025
    +   resources:
    +     scratch: 900
"""

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Entry, Resource
from migrate.cluster.values import Value
from migrate.drift.baseline import Accepted
from migrate.findings import attempt
from migrate.plan.classify import Kind
from migrate.plan.decision import Decision, Fold, Outcome
from migrate.plan.folding import respell_sizes
from migrate.rewrite.hosts_edit import rewrite_hosts
from migrate.text.edits import Change
from migrate.text.patch import unified_diff
from migrate.yamltext.scalars import double_quoted, may_be_typed

# A file that is all on one line, as JSON may be, has no edit that is worth showing.
_MOST_CHARACTERS = 2000


def lines_to_add(rule: Accepted, hosts: list[str], file: HostsFile) -> tuple[str, ...]:
    """The lines, or none if a migration could not make this edit either."""
    decisions = [_decision(rule, hosts, file)]
    rewrite, _faults = attempt(rewrite_hosts, _without_rival_keys(file), decisions, comments={})
    if not (rewrite and rewrite.change):
        return ()
    lines = _changed_lines(rewrite.change)
    return lines if sum(map(len, lines)) <= _MOST_CHARACTERS else ()


def _without_rival_keys(file: HostsFile) -> HostsFile:
    """A misspelled key on the new host must not hide the key that the other hosts use."""
    keys = {type: key._replace(rivals=(), objection="") for type, key in file.layout.keys.items()}
    return file._replace(layout=file.layout._replace(keys=keys))


def _decision(rule: Accepted, hosts: list[str], file: HostsFile) -> Decision:
    """The decision to fold a map that gives these hosts the rule's value."""
    entry = Entry(_value_of(rule), tuple(hosts), offset=0)
    type = file.reader.declared[rule.resource]
    resource = Resource(
        rule.resource,
        type,
        own_type=type,
        dynamic=False,
        is_pool=False,
        unknown_fields=(),
        entries=[entry],
        source=file.document,
        offset=0,
    )
    fold = Fold()
    fold.gains.update(dict.fromkeys(hosts, entry))
    respell_sizes(fold, resource, file)
    return Decision(resource, Kind.PER_HOST, [Kind.PER_HOST], Outcome.FOLDS, fold, [])


def _value_of(rule: Accepted) -> Value:
    """The rule's value, as if a map had it. The baseline does not record whether it had quotes.

    A quoted number is still written as a number, unless that would change it, as with "12.10".
    """
    if isinstance(rule.value, bool):
        word = str(rule.value).lower()
        return Value(text=word, spelling=word)
    text = rule.value or ""
    if text.isalnum() and not may_be_typed(text):
        return Value(text=text, spelling=text)
    return Value(text=text, spelling=double_quoted(text))


def _changed_lines(change: Change) -> tuple[str, ...]:
    """The added and removed lines. Added ones come after the line that they follow."""
    lines = []
    previous = ""
    for line in unified_diff(change).split("\n")[2:]:  # The first two name the file.
        if line.startswith("+") and previous.startswith(" "):
            lines.append(previous)
        if line.startswith(("+", "-")):
            lines.append(line)
        previous = line
    return tuple(line.rstrip() for line in lines)
