"""The builder proof: build, write, build again, and compare the two messages."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from migrate.builder.comparison import Difference, Expected, compare, has_changed
from migrate.builder.message import Message, Names
from migrate.builder.workspace import Build, Workspace
from migrate.capnp_child import Child
from migrate.cluster.ranges import first_label
from migrate.findings import Finding, Place, Stop, attempt
from migrate.progress import Progress
from migrate.proofs.wire import answer, schema_files
from migrate.repository.schema import Schema
from migrate.text.edits import Change, Edit
from migrate.text.source import Source
from migrate.vocabulary import DEFAULTS, plain
from migrate.wording import names_listed

_LINES_SHOWN = 12
_IN_PLACE = "If it works only in the repository itself, the migration can still prove it there."


class Claim(NamedTuple):
    """What one cluster's message must hold. `change` is the edit of its hosts file, if any.

    It `reaches_all` if a `default` or the like folds, which is meant for every host there is.
    """

    cluster: str
    hosts: list[str]
    expected: list[Expected]
    change: Change | None
    reaches_all: bool


class Vouched(NamedTuple):
    """A message, the claim that it is about, and how it changed."""

    path: str
    claim: Claim
    difference: Difference


class Unpreviewable(Exception):
    """A copy can show nothing of this build, for this reason."""


class Builder:
    """The repository's own build in one workspace, with the messages that it writes decoded."""

    def __init__(
        self,
        workspace: Workspace,
        paths: Sequence[str],
        wire: tuple[Child, Schema, Names] | None,
        progress: Progress,
    ) -> None:
        self.workspace = workspace
        self._paths = paths
        self._wire = wire
        self._progress = progress

    def _build(self, when: str) -> Build:
        self._progress.announce(f"building {'a copy ' * self.workspace.is_copy}{when}")
        return self.workspace.build()

    def _failure(self, build: Build, is_first: bool) -> Stop:
        how = f"exited with {build.status}" if build.status > 0 else f"got signal {-build.status}"
        when = "before any change" if is_first else "on the migrated files"
        where = " in a copy of the repository," * (self.workspace.is_copy and is_first)
        remedy = "Make it pass first." if is_first else "See what it rejects, or use --skip."
        remedy += f" {_IN_PLACE}" * bool(where)
        lines = build.output.splitlines()[-_LINES_SHOWN:]
        remedy += " Its output ends:" * bool(lines) + "".join(f"\n| {line}" for line in lines)
        return Stop.at("verify-failed", None, f"the --verify command {how}{where} {when}", remedy)

    def _messages(self, when: str, is_first: bool = False) -> tuple[dict[str, Message], set[str]]:
        """The messages of a new build, and the paths of those that it did not write."""
        build = self._build(when)
        if build.status:
            raise self._failure(build, is_first)
        stale = set(self._paths) - build.written
        if self.workspace.is_copy or not is_first:
            self._refuse_stale(stale)
        return {path: self._decoded(path) for path in self._paths}, stale

    def _refuse_stale(self, paths: set[str]) -> None:
        for path in sorted(paths):
            remedy = "Give --built the file that the command writes, relative to the repository."
            remedy += f" {_IN_PLACE}" * self.workspace.is_copy
            message = "the --verify command did not write this file, and an old one proves nothing"
            raise Stop.at("verify-failed", path, message, remedy)

    def _decoded(self, path: str) -> Message:
        assert self._wire
        child, schema, names = self._wire
        self._progress.step = f"decoding {path}"
        child.call("decode", schema_files(schema), self.workspace.read(path), names)
        message: Message | None = answer(child, schema)
        if not (message and message.values):
            problem = (
                "it names no host of any cluster"
                if message
                else "this is not a serialized ClusterConfig"
            )
            remedy = "Give --built the message that the controller receives."
            raise Stop.at("verify-failed", path, problem, remedy)
        return message

    @cached_property
    def _first(self) -> tuple[dict[str, Message], set[str]]:
        return self._messages("before the change", is_first=True)

    def run_alone(self, changes: Sequence[Change]) -> None:
        """Stop unless the command passes after these changes."""
        self._write(changes)
        build = self._build("after the change")
        if build.status:
            self.workspace.writer.restore()
            first = self._build("before the change") if changes else build
            raise self._failure(first if first.status else build, bool(first.status))

    def _write(self, changes: Sequence[Change]) -> None:
        if not self.workspace.can_write(changes):
            raise Unpreviewable("a file to edit is outside the repository, and so not in the copy")
        self.workspace.writer.write(changes)

    def candidates(self, claims: list[Claim]) -> dict[str, list[Claim]]:
        """For each message, the clusters that it may be about by its hosts, the likeliest first."""
        found = {}
        for path, message in self._first[0].items():
            hosts = set(map(first_label, message.values))
            sets = [set(map(first_label, claim.hosts)) for claim in claims]
            scores = [len(hosts & own) / len(hosts | own) for own in sets]
            ranked = sorted(zip(scores, claims, strict=True), key=lambda pair: -pair[0])
            found[path] = [claim for score, claim in ranked if 2 * score >= max(scores) and score]
        return found

    def passes(self, claim: Claim, paths: list[str], label: str) -> bool:
        """Whether one of these messages bears the claim out. The workspace is left as it was."""
        assert claim.change
        before = self._first[0]
        self._write([claim.change])
        built = attempt(self._messages, f"with {label}")[0]
        self.workspace.writer.restore()
        return built is not None and any(
            has_changed(before[path], built[0][path])
            and not compare(path, before[path], built[0][path], claim.expected).findings
            for path in paths
        )

    def prove(self, claims: list[Claim], changes: Sequence[Change]) -> list[Vouched]:
        before, stale = self._first
        candidates = self.candidates(claims)
        owners = self._owners(candidates, before)
        if changes:
            self._write([each for each in changes if each not in self.workspace.writer.written])
            after = self._after(owners)
        else:
            self._refuse_stale(stale)
            after = before
        self._progress.step = "comparing the messages"
        vouched = []
        for path, tied in candidates.items():
            choices = [owners[path]] if path in owners else _unowned(tied, owners)
            outcomes = [self._vouched(path, c, claims, before[path], after[path]) for c in choices]
            vouched.append(
                min(outcomes, key=lambda o: (len(o.difference.findings), -o.difference.found))
            )
        return vouched

    def _after(self, owners: dict[str, Claim]) -> dict[str, Message]:
        try:
            return self._messages("after the change")[0]
        except Stop:
            # It may have run the copy's script on the original's files.
            for claim in owners.values() if self.workspace.is_copy else ():
                if claim.change:
                    self.workspace.writer.restore()
                    self.refuse_other_files(claim.change.before)
            raise

    def _owners(
        self, candidates: dict[str, list[Claim]], last: dict[str, Message]
    ) -> dict[str, Claim]:
        """Each message's cluster. Where host names cannot tell, the edits go in one by one."""
        owners = {path: tied[0] for path, tied in candidates.items() if len(tied) == 1}
        for path, tied in candidates.items():
            for claim in tied:
                if (
                    path not in owners
                    and claim.change
                    and claim.change not in self.workspace.writer.written
                ):
                    self._write([claim.change])
                    now = self._messages(f"with {claim.change.before.path} changed")[0]
                    owners = {p: claim for p in now if has_changed(last[p], now[p])} | owners
                    last = now
        return owners

    def _vouched(
        self, path: str, claim: Claim, claims: list[Claim], before: Message, after: Message
    ) -> Vouched:
        others = {host for other in claims if other is not claim for host in other.hosts}
        difference = compare(path, before, after, claim.expected, others.difference(claim.hosts))
        if claim.change and not has_changed(before, after):
            self.refuse_other_files(claim.change.after)
            message = "no host's values changed in this message, so it proves nothing"
            remedy = f"Check that the command builds it from {claim.change.before.path}."
            finding = Finding("verify-failed", Place(path), message, remedy)
            difference = difference._replace(findings=[*difference.findings, finding])
        strangers = [name for name in after.strangers if plain(name) not in DEFAULTS]
        if claim.reaches_all and strangers:
            message = (
                f"a map is for every host, and {claim.cluster} lacks {names_listed(strangers)}"
            )
            remedy = "Move those hosts into that file, or name each host in the map."
            finding = Finding("verify-failed", Place(path), message, remedy)
            difference = difference._replace(findings=[*difference.findings, finding])
        return Vouched(path, claim, difference)

    def refuse_other_files(self, hosts: Source) -> None:
        """Raise Unpreviewable if the build does not mind the copy's hosts file being broken."""
        if self.workspace.is_copy:
            self._write([Change(hosts, [Edit(0, len(hosts.text), "]")])])
            status = self._build("with a broken hosts file").status
            self.workspace.writer.restore()
            if not status:
                raise Unpreviewable(f"in a copy, the command does not read the copy's {hosts.path}")


def _unowned(tied: list[Claim], owners: dict[str, Claim]) -> list[Claim]:
    """Whose a message may be if no edit changed it: first an edited cluster that has none."""
    waiting = [c for c in tied if c.change and not any(c is owner for owner in owners.values())]
    return waiting[:1] or [claim for claim in tied if not claim.change] or tied
