"""What each proof showed, in words. "Proved" is said only of what could have failed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from migrate.options import Options
from migrate.reports.report import HostChange, MessageSummary, Proof, ValueChange
from migrate.repository.schema import Schema
from migrate.wording import counted, listed

if TYPE_CHECKING:  # a run without --verify does not import the builder
    from migrate.builder.proof import Claim, Vouched
    from migrate.proofs.wire import WireVerdict

COMMAND_PASSED = Proof(True, False, "the --verify command passed; only --built shows what it sends")
NO_BUILDER = Proof(False, False, "--verify and --built show what the controller will receive")
ALLOW_LIST_PROVED = Proof(True, True, "only that element and its own comments are gone")


def meaning_proof(edits_yaml: bool) -> Proof:
    detail = "hosts gain exactly these values; all other data is equal"
    return Proof(edits_yaml, edits_yaml, detail if edits_yaml else "no YAML changes")


def wire_proof(verdicts: Sequence["WireVerdict"], schema: Schema | None, options: Options) -> Proof:
    if options.no_wire:
        return Proof(False, False, "skipped by --no-wire")
    if not (schema and verdicts):
        return Proof(
            False, False, "no host gains a value" if schema else "no controller.capnp was found"
        )
    if reasons := [reason for verdict in verdicts for reason in verdict.unproved]:
        return Proof(True, False, reasons[0])
    fields = sorted({field for verdict in verdicts for field in verdict.fields})
    return Proof(True, True, f"each value fits {listed(fields)} in {schema.sources[0].path}")


def builder_proof(vouched: Sequence["Vouched"], claims: Sequence["Claim"]) -> Proof:
    if any(each.difference.findings for each in vouched):
        return Proof(True, False, "the message is not what it should be")
    parts = []
    for path, claim, difference in vouched:
        values = counted(difference.found, "value")
        source = f" from {claim.cluster}" if len(claims) > 1 else ""
        if claim.change:
            parts.append(f"{path} has the {values}{source}, and no host's other values change")
        elif difference.found:
            parts.append(f"{path} has the {values} in {claim.cluster}")
    covered = {each.claim.cluster for each in vouched}
    folding = [claim for claim in claims if claim.change]
    missing = [claim.cluster for claim in folding or claims if claim.cluster not in covered]
    gap = f"no --built message is from {listed(missing)}"
    if not parts or (folding and len(missing) == len(folding)):
        return Proof(True, False, gap if missing else "no host has a value to look for")
    return Proof(True, True, "; ".join(parts) + f". Not proved for the rest: {gap}" * bool(missing))


def message_summary(vouched: "Vouched") -> MessageSummary:
    """The effects on one message, with the hosts that have the same ones together."""
    by_host: dict[str, list[ValueChange]] = {}
    for effect in vouched.difference.effects:
        by_host.setdefault(effect.host, []).append(ValueChange(*effect[1:]))
    alike: dict[tuple[ValueChange, ...], list[str]] = {}
    for host, changes in by_host.items():
        alike.setdefault(tuple(changes), []).append(host)
    hosts = [HostChange(names, list(changes)) for changes, names in alike.items()]
    return MessageSummary(vouched.path, vouched.claim.cluster, hosts, vouched.difference.other)
