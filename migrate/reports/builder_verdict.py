"""What the builder proof showed, in words. "Proved" is said only of what could have failed."""

from collections.abc import Sequence
from typing import Any

from migrate.builder.claim import Claim
from migrate.builder.vouching import Judgement, Vouched
from migrate.reports.report import MessageSummary, Proof
from migrate.wording import counted, listed

COMMAND_PASSED = Proof(True, False, "the --verify command passed, but no message of it was read")


def builder_proof(vouched: Sequence[Vouched], claims: Sequence[Claim], judged: Judgement) -> Proof:
    if judged.findings:
        return Proof(True, False, "the message is not what it should be")
    covered = {each.claim.cluster for each in vouched if each.claim.expected}
    folding = [claim for claim in claims if claim.change]
    missing = [c.cluster for c in folding or claims if c.expected and c.cluster not in covered]
    parts = [f"no message is from {listed(missing)}"] * bool(missing)
    if judged.approved:
        parts.append(f"{counted(judged.approved, 'difference')} that only you can vouch for")
    for path, claim, _ in () if judged.approved else vouched:
        values = counted(len(claim.expected), "value")
        source = f" from {claim.cluster}" if len(claims) > 1 else ""
        if claim.change:
            parts.append(f"{path} has the {values}{source}; hosts change in no other way")
        elif claim.expected:
            parts.append(f"{path} has the {values} in {claim.cluster}")
    is_proved = bool(parts) and not (missing or judged.approved)
    detail = ". ".join(parts) or "no host has a value to look for"
    return Proof(True, is_proved, detail, approved=bool(judged.approved))


def message_summary(vouched: Vouched, is_wanted_whole: bool) -> MessageSummary:
    path, claim, account = vouched
    planned = sum(each.is_new for each in claim.expected.values())
    is_plan = account.is_exact and len(account.arrived) == planned
    arrived = account.arrived if is_wanted_whole or not is_plan else ()
    changes: list[Any] = [(*value, None, str(claim.expected[value].sample)) for value in arrived]
    changes += [each[1:5] for each in account.unplanned]
    unexplained, other = (list(map(str, each)) for each in (account.unexplained, account.listed))
    return MessageSummary(path, claim.cluster, changes, unexplained, other)
