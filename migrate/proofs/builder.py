"""The builder proof: the repository's own command accepts the new files and sends the values."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from migrate.cluster import ranges
from migrate.cluster.model import Host
from migrate.findings import Finding, Stop
from migrate.plan.decision import Decision
from migrate.plan.matching import HostIndex
from migrate.proofs.wire import answer, sample_of, wire_child
from migrate.proofs.wire_values import Received, Request, matches
from migrate.repository.files import Repository
from migrate.repository.schema import Schema
from migrate.wording import shown

_STDERR = 2
_CHECK_BUILDER = "Check how the value is spelled, and that the builder reads this key and style."
_Built = dict[str, dict[str, Received]]


def run_builder(command: str, repository: Repository) -> None:
    """Its output goes to stderr, which leaves stdout to the report."""
    with subprocess.Popen(
        command,
        shell=True,
        cwd=repository.root,
        stdout=_STDERR,
        process_group=0,
        stdin=subprocess.DEVNULL,
    ) as builder:
        try:
            status = builder.wait()
        except BaseException:
            # The whole group, so that nothing still runs while the files are restored.
            with suppress(ProcessLookupError):
                os.killpg(builder.pid, signal.SIGKILL)
            raise
    if status:
        how = f"exited with {status}" if status > 0 else f"was killed by signal {-status}"
        remedy = "Read its output above, and check that it passes before the migration."
        raise Stop.at("verify-failed", None, f"the --verify command {how}", remedy)


def confirm_built(
    paths: Sequence[str],
    repository: Repository,
    schema: Schema,
    clusters: list[tuple[Request, list[Decision]]],
) -> int:
    """How many values were found. Those of one cluster must all be in one of the messages."""
    messages = {path: _read(path, repository) for path in paths}
    confirmed, missing = 0, []
    with wire_child("decode") as child:
        for request, decisions in clusters:
            hosts = [host for each in decisions for host in (*each.fold.gains, *each.fold.present)]
            if hosts:
                built = {
                    path: _hosts(path, answer(child.call(request, data), schema))
                    for path, data in messages.items()
                }
                # Blame the message that has the most of this cluster's hosts.
                likeliest = sorted(built, key=lambda path: -len(built[path].keys() & hosts))
                outcomes = [_missing(path, built[path], decisions) for path in likeliest]
                missing += outcomes[0] if all(outcomes) else []
                confirmed += len(hosts)
    if missing:
        raise Stop(*missing)
    return confirmed


def _bad_output(path: str, message: str) -> Stop:
    remedy = "Give --built the file that the --verify command writes, relative to the repository."
    return Stop.at("verify-failed", path, message, remedy)


def _read(path: str, repository: Repository) -> bytes:
    try:
        with open(repository.locate(path), "rb") as file:
            return file.read()
    except OSError as error:
        raise _bad_output(path, f"cannot read it: {error.strerror}") from None


def _hosts(path: str, built: _Built | None) -> _Built:
    """A builder may send a range as it stands in hosts.yaml."""
    if built is None:
        raise _bad_output(path, "this is not a serialized ClusterConfig")
    for name in [name for name in built if "[" in name]:
        with suppress(ValueError):
            if ranges.size(name) <= ranges.MAX_HOSTS:
                built |= dict.fromkeys(ranges.expand(name), built[name])
    return built


def _missing(path: str, built: _Built, decisions: list[Decision]) -> list[Finding]:
    index = HostIndex([Host(name, True, ()) for name in built if name], {})
    findings = []
    for decision in decisions:
        resource, name = decision.resource, shown(decision.resource.name)
        for host, entry in (decision.fold.gains | decision.fold.present).items():
            assert entry.value
            names = index.match(host)
            received = built[names[0]].get(resource.name) if len(names) == 1 else None
            if received is None or not matches(sample_of(resource, entry.value), received):
                has = f"has {shown(str(received[-1]))}" if received else "lacks it"
                has = has if names else "has no such host"
                message = f"{name}: {shown(host)} should have {entry.value}, but {path} {has}"
                remedy = _CHECK_BUILDER if names else "Give --built once for each cluster's output."
                place = resource.source.place(entry.offset)
                findings.append(Finding("verify-failed", place, message, remedy, resource.name))
    return findings
