"""Deciding whether the builds prove the migration, and saying why not.

    the messages have                               the run
    only the planned values                         goes on, and is proved
    other differences too, or converted values      stops, and offers `--approve 3fa9c1d2`
    a lost value, or a harmed live one              stops, and offers nothing

The code is a hash of all the differences. If any of them changes, the code no longer fits.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from migrate.builder.differences import grouped_by_field, shortened
from migrate.builder.expected_output import ExpectedOutput, Owner, by_resource, type_of
from migrate.builder.matching import MatchedOutput
from migrate.findings import Finding, Place
from migrate.grouping import grouped
from migrate.vocabulary import DEFAULTS, ROOT_STRUCT, plain
from migrate.wording import counted, names_listed, shown

_EXAMPLES = 3
_CHECK_THE_BUILDER = (
    "Check that the builder reads this key and style, and how it merges a host's values with "
    "those that the host inherits."
)


class Judgement(NamedTuple):
    findings: list[Finding]  # why the run stops; empty if it goes on
    approved: int = 0  # how many differences the user's code let through


def judge_migration(
    outputs: Sequence[MatchedOutput],
    clusters: Sequence[ExpectedOutput],
    approval: str | None,
    is_in_copy: bool,
) -> Judgement:
    """Judge the messages of a migration or a preview. `approval` is the code that was given."""
    faults: list[Finding] = []
    for output in outputs:
        faults += _faults(output, clusters, is_in_copy)
    to_approve = [output for output in outputs if _lines_to_approve(output)]
    if faults:
        remedy = "Mend the missing or changed values first. These differences may go with them."
        return Judgement(faults + [_differences(output, remedy) for output in to_approve])
    if not to_approve:
        return Judgement([])
    lines = []
    for output in to_approve:
        lines += [f"{output.path}: {line}" for line in _lines_to_approve(output)]
    code = _code(lines)
    if approval == code:
        counts = (len(each.diff.unexplained) or len(_lines_to_approve(each)) for each in to_approve)
        return Judgement([], approved=sum(counts))
    remedy = f"If all of this is what you intend, run the same command with `--approve {code}`."
    if approval:
        remedy += " The code that you gave is for other differences."
    remedy += " --format json lists every difference."
    return Judgement([_differences(output, remedy) for output in to_approve])


def judge_check(outputs: Sequence[MatchedOutput]) -> Judgement:
    """Judge the messages of --check. It compares no builds, so it has nothing to approve."""
    findings = []
    for output in outputs:
        for owner, instead in {**output.diff.lost, **output.diff.altered}.items():
            value = output.expected.values[owner]
            findings.append(_missing(output, owner, instead, value.source.place(value.offset)))
    return Judgement(findings)


def judge_no_message(command: str, approval: str | None, is_check: bool) -> Judgement:
    """Judge a command that passed but wrote no message, although there is a schema."""
    code = _code(["no message", command])
    if approval == code:
        return Judgement([], approved=1)
    if is_check:
        other_way = "To run only your tests, make them a CI step of their own."
    else:
        other_way = f"To run only your tests, with no proof, add `--approve {code}`."
    return Judgement([no_message(other_way)])


def no_message(other_way: str) -> Finding:
    """The error for a command that wrote no message. `other_way` says how to do without one."""
    message = f"the --verify command passed, but it wrote no binary {ROOT_STRUCT} file"
    remedy = (
        f"It must write a binary {ROOT_STRUCT} to a file in the repository. If it prints one, "
        f"redirect it to a file. {other_way}"
    )
    return Finding("verify-failed", None, message, remedy)


def _code(lines: list[str]) -> str:
    return sha256(ascii(sorted(lines)).encode()).hexdigest()[:8]


# What no approval lets through.


def _faults(
    output: MatchedOutput, clusters: Sequence[ExpectedOutput], is_in_copy: bool
) -> Iterator[Finding]:
    # These all have the message's place, so that they are printed in this order.
    place = Place(output.path)
    if output.expected.change and not output.diff.has_changed:
        yield _unchanged(output, is_in_copy)
    for owner, instead in output.diff.lost.items():
        yield _missing(output, owner, instead, place)
    for difference in output.diff.harmed:
        if difference.before is None:
            problem = "would gain a value that no map gives it"
        elif difference.after is None:
            problem = "would lose a value that it has today"
        else:
            problem = "would get another value than it has today"
        subject = f"{shown(difference.resource)}: {shown(difference.host)}"
        change = f"{shortened(difference.before)} -> {shortened(difference.after)}"
        message = f"{subject} {problem} ({difference.place}: {change})"
        yield Finding("verify-failed", place, message, _CHECK_THE_BUILDER, difference.resource)
    if output.expected.reaches_all:
        yield from _strangers(output, clusters)


def _unchanged(output: MatchedOutput, is_in_copy: bool) -> Finding:
    message = "no host's values changed in this message, so it proves nothing"
    remedy = f"Check that the command builds it from {output.expected.hosts_path}."
    if is_in_copy:
        remedy += (
            " This build ran in a copy of the repository. The usual cause is an editable install "
            "or a cached path that leads back to the original checkout. If so, migrate in place: "
            "run the same command without --dry-run. It restores the files if the proof fails."
        )
    return Finding("verify-failed", Place(output.path), message, remedy)


def _missing(output: MatchedOutput, owner: Owner, instead: str | None, place: Place) -> Finding:
    host, resource = owner
    wanted = shown(output.expected.values[owner].sample.text)
    found = f"has {shortened(instead)}" if instead else "lacks it"
    message = f"{shown(resource)}: {shown(host)} should have {wanted}, but {output.path} {found}"
    return Finding("verify-failed", place, message, _CHECK_THE_BUILDER, resource)


def _strangers(output: MatchedOutput, clusters: Sequence[ExpectedOutput]) -> Iterator[Finding]:
    """Hosts that the builder takes from elsewhere would miss a value that is for every host."""
    strangers = []
    for name in output.diff.strangers:
        is_known = any(cluster.names.hosts(name) for cluster in clusters)
        if not is_known and plain(name) not in DEFAULTS:
            strangers.append(name)
    if strangers:
        lacking = f"{output.expected.hosts_path} lacks {names_listed(strangers)}"
        message = f"a map is for every host, but {lacking}, which this message has"
        remedy = "Move those hosts into that file, or name each host in the map."
        yield Finding("verify-failed", Place(output.path), message, remedy)


# What the user may approve.


def _lines_to_approve(output: MatchedOutput) -> list[str]:
    """Everything that a code for this message covers, with nothing shortened or left out."""
    diff = output.diff
    lines = list(map(str, diff.unexplained))
    for (host, resource), instead in diff.altered.items():
        wanted = output.expected.values[host, resource].sample
        lines.append(f"{resource}: {host} should have {wanted}, but has {instead}")
    if diff.has_changed:
        lines += [f"{resource}: not found" for resource in diff.unfound]
    return lines


def _differences(output: MatchedOutput, remedy: str) -> Finding:
    message = "this message changes in ways that the plan does not explain"
    details = tuple(differences_in_brief(output))
    return Finding("verify-failed", Place(output.path), message, remedy, details=details)


def differences_in_brief(output: MatchedOutput) -> list[str]:
    """What a code for this message covers: missing values first, and then each changed field."""
    lines = []
    if output.diff.has_changed:
        for type, resources in unfound_by_type(output).items():
            lines.append(f"Cannot find the {type} values in it: {names_listed(resources)}.")
    altered = by_resource(output.diff.altered)
    for resource, owners in altered.items():
        lines.append(f"{shown(resource)}: {counted(len(owners), 'value')} not sent as written")
        for owner in owners[:_EXAMPLES]:
            host, _ = owner
            wanted = shown(output.expected.values[owner].sample.text)
            found = shortened(output.diff.altered[owner])
            lines.append(f"  {shown(host)} should have {wanted}, but {output.path} has {found}")
    return lines + grouped_by_field(output.diff.unexplained)


def unfound_by_type(output: MatchedOutput) -> dict[str, list[str]]:
    """The resources that cannot be seen in a message, such as {"Boolean": ["ssd"]}."""
    if not output.diff.unfound:
        return {}
    samples = {value.sample.resource: value.sample for value in output.expected.values.values()}
    return grouped((type_of(samples[resource]), resource) for resource in output.diff.unfound)
