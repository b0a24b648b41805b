"""Deciding whether the builds prove the migration, and saying why not.

    the messages have                               the run
    only the planned values                         goes on, and is proved
    other differences, or unrecognised values       stops, and offers `--approve 3fa9c1d2`
    a lost value, or a harmed live one              stops, and offers nothing

The code is a hash of all the differences. If any of them changes, the code no longer fits.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from migrate.builder.differences import Difference
from migrate.builder.expected_output import ExpectedOutput, is_zero
from migrate.builder.explanation import (
    change_in_brief,
    differences_in_brief,
    differences_in_full,
    in_place_of,
)
from migrate.builder.matching import MatchedOutput
from migrate.findings import Finding, Place
from migrate.proofs.wire_values import Sample
from migrate.vocabulary import DEFAULTS, ROOT_STRUCT, plain
from migrate.wording import names_listed, option, shown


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
    lines = []
    for output in outputs:
        faults += _faults(output, clusters, is_in_copy)
        lines += [f"{output.path}: {line}" for line in differences_in_full(output)]
    to_approve = [output for output in outputs if output.diff.needs_approval]
    if faults:
        remedy = "Mend the other errors first. These differences may go with them."
        return Judgement(faults + [_differences(output, remedy) for output in to_approve])
    if not to_approve:
        return Judgement([])
    code = _code(lines)
    if approval == code:
        return Judgement([], approved=len(lines))
    remedy = f"If all of this is what you intend, run the same command with `--approve {code}`."
    if approval:
        remedy += " The code that you gave is for other differences."
    remedy += " --format json lists every difference."
    return Judgement([_differences(output, remedy) for output in to_approve])


def judge_check(outputs: Sequence[MatchedOutput]) -> Judgement:
    """Judge the messages of --check. It compares no builds, so it has nothing to approve."""
    findings = []
    remedy = "Find out why the builder does not send this value as it is written here."
    for output in outputs:
        for (host, resource), items in output.diff.lost.items():
            live = output.expected.live[host, resource]
            message = f"{shown(resource)}: {in_place_of(host, live.sample, items, output.path)}"
            place = live.source.place(live.offset)
            findings.append(Finding("verify-failed", place, message, remedy, resource))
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


def _faults(
    output: MatchedOutput, clusters: Sequence[ExpectedOutput], is_in_copy: bool
) -> Iterator[Finding]:
    """What no approval lets through."""
    expected, diff = output.expected, output.diff
    if not expected.change and not diff.has_changed:
        yield from judge_check([output]).findings  # this run has nothing to fold for it
        return
    # These all have the message's place, so that they are printed in this order.
    place = Place(output.path)
    if not diff.has_changed:
        yield _unchanged(output, is_in_copy)
    for (host, resource), items in diff.lost.items():
        sample = expected.planned[host, resource]
        problem = in_place_of(host, sample, items, output.path)
        remedy = _remedy_for_lost_value(output, sample)
        yield Finding("verify-failed", place, f"{shown(resource)}: {problem}", remedy, resource)
    for difference in diff.harmed:
        yield _harm(difference, expected, place)
    if expected.reaches_all:
        yield from _strangers(output, clusters)


def _unchanged(output: MatchedOutput, is_in_copy: bool) -> Finding:
    message = "this message did not change, so it proves nothing"
    remedy = f"Check that the command builds it from {output.expected.hosts_path}."
    if all(map(is_zero, output.expected.planned.values())):
        remedy += (
            " Every new value is 0 or false, which a builder may well leave out. If yours does, "
            "migrate without --verify."
        )
    elif is_in_copy:
        remedy += (
            " This build ran in a copy of the repository, and an editable install or a cached path "
            "may lead back to the original checkout. If so, migrate in place: run the same command "
            "without --dry-run. It restores the files if the proof fails."
        )
    return Finding("verify-failed", Place(output.path), message, remedy)


def _remedy_for_lost_value(output: MatchedOutput, sample: Sample) -> str:
    examples = output.diff.examples
    skipping = f"leave its map alone with `{option('--skip', sample.resource)}`"
    if is_zero(sample):
        return (
            f"If the builder leaves out {sample} on purpose, take it out of the map, or {skipping}."
        )
    if output.diff.arrived or (examples and examples.patterns):
        return f"The builder sends other values, so find out why it leaves this out, or {skipping}."
    return (
        "The builder sends no value that could be found. If it reads them under another key or in "
        f"another style, name that with --key or --style. Otherwise {skipping}."
    )


def _harm(difference: Difference, expected: ExpectedOutput, place: Place) -> Finding:
    host, resource = difference.host, difference.resource
    remedy = "Find out why the builder does this when hosts gain the new values."
    if difference.before is None and (host, resource) in expected.live:
        problem = "would have it twice"
    elif difference.before is None:
        problem = "would gain a value that no map gives it"
    elif difference.after is None:
        problem = "would lose a value that it has today"
    else:
        problem = "would get another value than it has today"
    if (host, resource) not in expected.live and resource in expected.inherited:
        remedy = (
            f"Hosts may inherit {shown(resource)}, so check how the builder merges a host's own "
            "values with those of its group, its profile or the defaults."
        )
    message = f"{shown(resource)}: {shown(host)} {problem}: {change_in_brief(difference)}"
    return Finding("verify-failed", place, message, remedy, resource)


def _strangers(output: MatchedOutput, clusters: Sequence[ExpectedOutput]) -> Iterator[Finding]:
    """Hosts that the builder takes from elsewhere would miss a value that is for every host."""
    strangers = []
    for name in output.diff.unknown_hosts:
        is_known = any(cluster.names.hosts(name) for cluster in clusters)
        if not is_known and plain(name) not in DEFAULTS:
            strangers.append(name)
    if strangers:
        lacking = f"{output.expected.hosts_path} lacks {names_listed(strangers)}"
        message = f"a map is for every host, but {lacking}, which this message has"
        remedy = "Move those hosts into that file, or name each host in the map."
        yield Finding("verify-failed", Place(output.path), message, remedy)


def _differences(output: MatchedOutput, remedy: str) -> Finding:
    message = "this message changes in ways that the plan does not explain"
    details = tuple(differences_in_brief(output))
    return Finding("verify-failed", Place(output.path), message, remedy, details=details)
