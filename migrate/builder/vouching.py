"""The builder proof: build, write and build again; tell whose each message is, and judge it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from migrate.builder.builds import Builder, Built, hosts_in
from migrate.builder.claim import Claim
from migrate.builder.difference import Account, account_for
from migrate.builder.workspace import IN_PLACE
from migrate.findings import Finding, Place
from migrate.text.edits import Change
from migrate.vocabulary import DEFAULTS, plain
from migrate.wording import names_listed, shown

# For each message, the clusters whose hosts it names, by how alike the two sets of hosts are.
_Overlaps = dict[str, list[tuple[float, Claim]]]
_CHECK = "Check that the builder reads this key and style, and how it joins a host's values."
_LONGEST_LINE = 300


class Vouched(NamedTuple):
    """A message, the claim that it is about, and how it changed."""

    path: str
    claim: Claim
    account: Account


def overlaps(built: Built, claims: Sequence[Claim]) -> _Overlaps:
    found: _Overlaps = {}
    for path, messages in built.items():
        if len(claims) == 1:
            found[path] = [(1, claims[0])] * any(hosts_in(messages, claims[0].names))
            continue
        named = [set(hosts_in(messages, claim.names)) for claim in claims]
        every = set().union(*named)
        shares = [
            (len(own) / len(every | claim.names.index.by_name.keys()), claim)
            for own, claim in zip(named, claims, strict=True)
            if own
        ]
        found[path] = sorted(shares, key=lambda pair: -pair[0])
    return found


def vouch(builder: Builder, claims: list[Claim], changes: Sequence[Change]) -> list[Vouched]:
    last = builder.first()
    about = overlaps(last, claims)
    waves = _waves([claim for claim in claims if claim.change], about) if changes else []
    vouched, waiting = [], list(changes)
    for wave in waves:
        edits = waiting if wave is waves[-1] else [c.change for c in wave if c.change]
        builder.workspace.write(edits)
        waiting = [change for change in waiting if change not in edits]
        builder.forget_noise()
        now = builder.messages("after the change")
        for path, ranked in about.items():
            idle = replace(ranked[0][1] if ranked else claims[0], expected={}, change=None)
            claim = next((claim for _, claim in ranked if claim in wave), idle)
            if (account := builder.account(path, last, now, claim)).has_changed:
                vouched.append(Vouched(path, claim, account))
        last = now

    # A second message from one cluster must not stand in for that of its twin.
    for index, (path, owner, _) in enumerate(vouched):
        owners = [each.claim for each in vouched]
        twins = [c for share, c in about[path] if c.change and 2 * share >= about[path][0][0]]
        if owner in owners[:index] and not all(c in owners for c in twins):
            vouched[index] = _unchanged(path, last, about[path], vouched)
    unchanged = [path for path in about if about[path] and all(v.path != path for v in vouched)]
    rest = [_unchanged(path, last, about[path], vouched) for path in unchanged]
    sound = [each.claim for each in vouched + rest if _is_sound(each)]
    # A message that nobody named, or that may be another cluster's, need not say it again.
    is_lenient = builder.has_found or builder.is_narrowed
    return vouched + [
        each for each in rest if _is_sound(each) or not (is_lenient and each.claim in sound)
    ]


def _is_sound(each: Vouched) -> bool:
    return each.account.has_changed or not (each.claim.change or each.account.missing)


def _waves(claims: list[Claim], about: _Overlaps) -> list[list[Claim]]:
    """The edits that can go in together: no message names hosts of two of them."""
    waves: list[tuple[set[str], list[Claim]]] = []
    for claim in claims:
        paths = {path for path, ranked in about.items() if any(c is claim for _, c in ranked)}
        wave = next((each for each in waves if each[0].isdisjoint(paths)), None)
        if wave is None:
            waves.append(wave := (set(), []))
        wave[0].update(paths)
        wave[1].append(claim)
    return [members for _, members in waves] or [[]]


def _unchanged(
    path: str, built: Built, ranked: list[tuple[float, Claim]], vouched: list[Vouched]
) -> Vouched:
    """Whose a message is that no edit changed: first an edited cluster that has no other."""
    likely = [claim for share, claim in ranked if 2 * share >= ranked[0][0]]
    owners = [each.claim for each in vouched]
    waiting = [claim for claim in likely if claim.change and claim not in owners]
    choices = waiting[:1] or [claim for claim in likely if not claim.change] or likely
    outcomes = [Vouched(path, claim, account_for([built[path]], claim)) for claim in choices]
    return min(outcomes, key=lambda each: (len(each.account.missing), -len(each.claim.expected)))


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
        verb = "gain" if each.before is None else "change" if each.after else "lose"
        problem = f"{shown(each.host)} would {verb} a value that no map gives it"
        message = f"{shown(each.resource)}: {problem} ({each})"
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
