"""From the accounts of the messages to what stops the run, and the code that approves the rest."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from migrate.builder.claim import Claim
from migrate.builder.difference import Difference
from migrate.builder.vouching import Vouched
from migrate.builder.workspace import IN_PLACE
from migrate.findings import Finding, Place
from migrate.vocabulary import DEFAULTS, plain
from migrate.wording import names_listed, shown

_CHECK = "Check that the builder reads this key and style, and how it joins a host's values."
_LONGEST_LINE = 300


class Judgement(NamedTuple):
    """Why the run stops, if it does, and how many differences the user `approved`."""

    findings: list[Finding]
    approved: int


def judge(
    vouched: Sequence[Vouched], claims: Sequence[Claim], approval: str | None, in_copy: bool
) -> Judgement:
    faults = [fault for each in vouched for fault in _faults(each, claims, in_copy)]
    unexplained = [finding for each in vouched for finding in _unexplained(each)]
    if faults or not unexplained:
        return Judgement([*faults, *map(_shortened, unexplained)], 0)
    # The lines are the differences whole, so a code approves nothing that was not shown.
    code = sha256(ascii(sorted(each.message for each in unexplained)).encode()).hexdigest()[:8]
    if approval == code:
        return Judgement([], sum(len(v.account.unexplained or v.account.missing) for v in vouched))
    remedy = f"If all of this is what you mean, run again with `--approve {code}`."
    remedy += " The code that you gave is for other differences." * bool(approval)
    return Judgement([_shortened(each)._replace(remedy=remedy) for each in unexplained], 0)


def _shortened(finding: Finding) -> Finding:
    text = finding.message
    return finding._replace(message=text[:_LONGEST_LINE] + " ..." * (len(text) > _LONGEST_LINE))


def _faults(vouched: Vouched, claims: Sequence[Claim], in_copy: bool) -> Iterator[Finding]:
    """What no approval lets through."""
    path, claim, account = vouched
    if claim.change and not account.has_changed:
        message = "no host's values changed in this message, so it proves nothing"
        remedy = f"Check that the command builds it from {claim.cluster}."
        yield Finding("verify-failed", Place(path), message, remedy + f" {IN_PLACE}" * in_copy)
    for value in account.never_came if claim.change else ():
        yield _missing(vouched, *value)
    for each in account.unplanned:
        message = f"{shown(each.resource)}: {_unplanned(each)} ({each})"
        yield _shortened(Finding("verify-failed", Place(path), message, _CHECK, each.resource))
    strangers = [
        name
        for name in (account.strangers if claim.reaches_all else ())
        if plain(name) not in DEFAULTS and not any(each.names.hosts(name) for each in claims)
    ]
    if strangers:
        message = f"a map is for every host, and {claim.cluster} lacks {names_listed(strangers)}"
        remedy = "Move those hosts into that file, or name each host in the map."
        yield Finding("verify-failed", Place(path), message, remedy)


def _unexplained(vouched: Vouched) -> Iterator[Finding]:
    path, claim, account = vouched
    for each in account.unexplained:
        yield Finding("verify-failed", Place(path), f"unexplained: {each}", _CHECK)
    never_came = set(account.never_came if claim.change else ())
    for value in account.missing:
        if value not in never_came:
            yield _missing(vouched, *value)._replace(resource=None)


def _missing(vouched: Vouched, host: str, resource: str) -> Finding:
    sample, source, offset, _ = vouched.claim.expected[host, resource]
    instead = vouched.account.instead.get((host, resource))
    problem = f"has {instead}" if instead else "lacks it"
    message = f"{shown(host)} should have {shown(sample.text)}, but {vouched.path} {problem}"
    place = source.place(offset)
    return Finding("verify-failed", place, f"{shown(resource)}: {message}", _CHECK, resource)


def _unplanned(difference: Difference) -> str:
    host = shown(difference.host)
    if difference.before is None:
        return f"{host} would gain a value that no map gives it"
    return f"{host} would {'change' if difference.after else 'lose'} a value that no map gives it"
