"""Letting the builder choose among edits, where the files leave a question open."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from migrate.builder.builds import Builder
from migrate.builder.claim import Claim
from migrate.builder.difference import Account
from migrate.findings import attempt
from migrate.repository.schema import SchemaField, typed_places

_Plan = TypeVar("_Plan")
_MOST_CANDIDATES = 60


class Candidate(NamedTuple, Generic[_Plan]):
    """An edit to try. Those that differ only in quotes or copied values have one `label`.

    If the builder passes its `separator` along, nothing has checked it.
    """

    label: str
    plan: _Plan
    claim: Claim
    separator: str | None


class Choice(NamedTuple, Generic[_Plan]):
    """The plan that the builder settled on, how many were built, and if any only got passed on."""

    plan: _Plan | None
    tried: int
    passed_along: bool


def choose(
    builder: Builder,
    paths: list[str],
    candidates: Iterable[Candidate[_Plan]],
    mend: Callable[[Candidate[_Plan], Account], Candidate[_Plan] | None],
    schema: list[SchemaField],
) -> Choice[_Plan]:
    """`mend` gives a variant of an edit that may avoid what its account shows."""
    changing: dict[str, list[tuple[Candidate[_Plan], Account]]] = {}
    second_best: list[Candidate[_Plan]] = []
    tried, passed_along = 0, False
    for candidate in islice(candidates, _MOST_CANDIDATES):
        tried += 1
        account = _account(builder, paths, candidate)
        while account and account.unplanned and (mended := mend(candidate, account)):
            candidate, account = mended, _account(builder, paths, mended)
        if not account:
            continue
        changing.setdefault(candidate.label, []).append((candidate, account))
        if not account.is_exact:
            continue
        columns = account.as_text.values()
        places = [place for each in columns for place in typed_places(schema, each.path)]
        if any(each.text and not each.had_values for each in columns) and places:
            passed_along = True
        elif any(places) or (
            candidate.separator and any(each.text == "string" for each in columns)
        ):
            second_best.append(candidate)
        else:
            return Choice(candidate.plan, tried, False)

    if len({each.separator for each in second_best} - {None}) > 1:
        return Choice(None, tried, True)
    if second_best:
        return Choice(second_best[0].plan, tried, False)
    approvable = [
        candidate.plan
        for variants in (changing.values() if len(changing) == 1 else ())
        for candidate, account in variants
        if account.unexplained and not (account.unplanned or account.never_came)
    ]
    return Choice(approvable[0] if approvable else None, tried, passed_along)


def _account(builder: Builder, paths: list[str], candidate: Candidate[_Plan]) -> Account | None:
    """The best account of these messages, unless the edit fails to build or changes none."""
    claim, before = candidate.claim, builder.first()
    assert claim.change
    builder.workspace.write([claim.change])
    after = attempt(builder.messages, f"with {candidate.label}")[0]
    accounts = [builder.account(path, before, after, claim) for path in paths] if after else []
    builder.workspace.writer.restore()
    changed = (account for account in accounts if account.has_changed)
    return max(changed, key=lambda account: account.is_exact, default=None)
