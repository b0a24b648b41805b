"""The builder proof: build, write, build again, and tell which cluster each message vouches for."""

from collections.abc import Sequence
from typing import NamedTuple

from migrate.builder.builds import Builder, Built, hosts_in
from migrate.builder.claim import Claim
from migrate.builder.difference import Account, account_for
from migrate.text.edits import Change

# For each message, the clusters whose hosts it names, by how alike the two sets of hosts are.
_Overlaps = dict[str, list[tuple[float, Claim]]]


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
            idle = (ranked[0][1] if ranked else claims[0])._replace(expected={}, change=None)
            claim = next((claim for _, claim in ranked if _is_among(claim, wave)), idle)
            if (account := builder.account(path, last, now, claim)).has_changed:
                vouched.append(Vouched(path, claim, account))
        last = now

    unchanged = [path for path in about if about[path] and all(v.path != path for v in vouched)]
    rest = [_unchanged(path, last, about[path], vouched) for path in unchanged]
    sound = [each.claim for each in vouched + rest if _is_sound(each)]
    # A message that nobody named, or that may be another cluster's, need not say it again.
    is_lenient = builder.has_found or builder.is_narrowed
    return vouched + [
        each
        for each in rest
        if _is_sound(each) or not (is_lenient and _is_among(each.claim, sound))
    ]


def _is_sound(each: Vouched) -> bool:
    return each.account.has_changed or not (each.claim.change or each.account.missing)


def _is_among(claim: Claim, claims: Sequence[Claim]) -> bool:
    return any(claim is each for each in claims)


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
    waiting = [claim for claim in likely if claim.change and not _is_among(claim, owners)]
    choices = waiting[:1] or [claim for claim in likely if not claim.change] or likely
    outcomes = [Vouched(path, claim, account_for([built[path]], claim)) for claim in choices]
    return min(outcomes, key=lambda each: (len(each.account.missing), -len(each.claim.expected)))
