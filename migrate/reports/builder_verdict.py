"""What the builder proof showed, in words. "Proved" is said only of what could have failed."""

from collections.abc import Sequence

from migrate.builder.claim import Claim
from migrate.builder.judgement import Judgement
from migrate.builder.vouching import Vouched
from migrate.proofs.wire_values import Sample, spelled
from migrate.reports.report import HostChange, MessageSummary, Proof, ValueChange
from migrate.wording import counted, listed

COMMAND_PASSED = Proof(True, False, "the --verify command passed, but no message of it was read")


def builder_proof(vouched: Sequence[Vouched], claims: Sequence[Claim], judged: Judgement) -> Proof:
    if judged.findings:
        return Proof(True, False, "the message is not what it should be")
    covered = {each.claim.cluster for each in vouched if each.claim.expected}
    folding = [claim for claim in claims if claim.change]
    missing = [c.cluster for c in folding or claims if c.expected and c.cluster not in covered]
    gap = f"no message is from {listed(missing)}"
    rest = f". Not proved for the rest: {gap}" * bool(missing)
    if judged.approved:
        detail = f"{counted(judged.approved, 'difference')} that only you can vouch for"
        return Proof(True, False, detail + rest, approved=True)
    parts = []
    for path, claim, _ in vouched:
        values = counted(len(claim.expected), "value")
        source = f" from {claim.cluster}" if len(claims) > 1 else ""
        if claim.change:
            parts.append(f"{path} has the {values}{source}; hosts change in no other way")
        elif claim.expected:
            parts.append(f"{path} has the {values} in {claim.cluster}")
    if not parts or (folding and len(missing) == len(folding)):
        return Proof(True, False, gap if missing else "no host has a value to look for")
    return Proof(True, True, ". ".join(parts) + rest)


def message_summary(vouched: Vouched, is_wanted_whole: bool) -> MessageSummary:
    """How a message changes, with the hosts that gain the same together."""
    path, claim, account = vouched
    planned = sum(each.is_new for each in claim.expected.values())
    is_plan = account.is_exact and len(account.arrived) == planned
    by_host: dict[str, list[ValueChange]] = {}
    for host, resource in account.arrived if is_wanted_whole or not is_plan else ():
        value = _as_written(claim.expected[host, resource].sample)
        by_host.setdefault(host, []).append(ValueChange(resource, None, value))
    for each in account.unplanned:
        by_host.setdefault(each.host, []).append(
            ValueChange(each.resource, each.before, each.after)
        )
    alike: dict[tuple[ValueChange, ...], list[str]] = {}
    for host, changes in by_host.items():
        alike.setdefault(tuple(changes), []).append(host)
    hosts = [HostChange(names, list(changes)) for changes, names in alike.items()]
    unexplained, other = (list(map(str, each)) for each in (account.unexplained, account.listed))
    return MessageSummary(path, claim.cluster, hosts, unexplained, other, is_plan)


def _as_written(sample: Sample) -> str:
    if sample.boolean is not None:
        return spelled(sample.boolean)
    return sample.text if sample.number is not None else f'"{sample.text}"'
