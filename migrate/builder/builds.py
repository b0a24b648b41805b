"""Running the repository's own build in one workspace, and decoding the messages that it writes."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from migrate import progress
from migrate.builder.claim import Claim, Names
from migrate.builder.difference import Account, account_for
from migrate.builder.items import Messages
from migrate.builder.workspace import IN_PLACE, Build, Workspace, content_of
from migrate.child import Child
from migrate.cluster.tokens import split_token, split_tokens
from migrate.findings import Stop
from migrate.repository.schema import Schema
from migrate.text.edits import Change
from migrate.wording import listed, option

_LINES_SHOWN = 12
_BEFORE = "before any change"

Built = dict[str, Messages]


@dataclass
class Builder:
    """Builds, and reads the files at `paths`. Those that it `has_found` were named by nobody.

    A message must name a host that `names` know, unless the run `is_narrowed` to some clusters.
    """

    workspace: Workspace
    paths: Sequence[str]
    _wire: tuple[Child, Schema] | None
    _names: list[Names]
    is_narrowed: bool
    has_found: bool = False
    _first: Built | None = None
    _first_build: Build | None = None
    _latest: Built = field(default_factory=dict)
    _ended: float = 0.0
    _twins: tuple[Built, Built] | None = None

    def first(self) -> Built:
        """The messages before any change. Without paths, those that the command writes, if any."""
        if self._first is None and self.paths:
            self._first = self.messages(_BEFORE)
        elif self._first is None and (self._wire or self.workspace.files_outside()):
            self._first_build, self._first = self._search(_BEFORE)
        return self._first or {}

    def passes_alone(self, changes: Sequence[Change]) -> bool:
        """Stop unless the command passes with these changes. False if it then wrote a message."""
        build, found = self._first_build, False
        if changes or not build:
            self.workspace.write(changes)
            build, built = self._search("after the change")
            found = bool(built and self._first_build and not self._first_build.returncode)
        if build.returncode or found:
            self.workspace.writer.restore()
        if build.returncode:
            first = self._first_build or (self._build(_BEFORE) if changes else build)
            raise self._failure(first if first.returncode else build, bool(first.returncode))
        if found:
            self._first = None
        return not found

    def _search(self, when: str) -> tuple[Build, Built]:
        if not self._wire:
            return self._build(when), {}
        build, written = self.workspace.watch(lambda: self._build(when))
        written = [] if build.returncode else written
        decoded = {path: self._decoded(path, self.workspace.read(path)) for path in written}
        built = {path: messages for path, (messages, names_host) in decoded.items() if names_host}
        self.paths, self.has_found = list(built), True
        return build, built

    def _refuse_writes_outside(self, before: dict[str, int]) -> None:
        """Stop at a message outside the copy. With no schema, any written file may be one."""
        for path, version in self.workspace.files_outside().items():
            is_written = version != before.get(path)
            if self._decoded(path, content_of(path))[1] if self._wire else is_written:
                message = "this file is outside the copy, where a preview must not change it"
                naming = f"Add `{option('--built', path)}`" if self._wire else "Use a relative path"
                remedy = f"{naming}, or leave it out of the command."
                raise Stop.at("verify-failed", path, message, remedy)

    def _build(self, when: str) -> Build:
        self._refuse_writes_outside(before := self.workspace.files_outside())
        progress.step(f"building {'a copy ' * bool(self.workspace.copy)}{when}")
        build = self.workspace.build(self.paths)
        self._ended = time.monotonic()
        self._refuse_writes_outside(before)
        return build

    def messages(self, when: str) -> Built:
        """The messages of a new build."""
        build = self._build(when)
        if build.returncode:
            raise self._failure(build, when == _BEFORE)
        self._latest = {path: self._message(path) for path in self.paths}
        return self._latest

    def _failure(self, build: Build, is_first: bool) -> Stop:
        copy, status = self.workspace.copy, build.returncode
        how = f"exited with {status}" if status > 0 else f"got signal {-status}"
        when = _BEFORE if is_first else "on the migrated files"
        where = " in a copy of the repository," * bool(copy and is_first)
        remedy = "Make it pass first." if is_first else "See what it rejects, or use --skip."
        if copy and copy.left_out:
            remedy += f" The copy lacks what these lead to, for its size: {listed(copy.left_out)}."
        remedy += f" {IN_PLACE}" * bool(where)
        lines = build.stdout.splitlines()[-_LINES_SHOWN:]
        remedy += " Its output ends:" * bool(lines) + "".join(f"\n| {line}" for line in lines)
        return Stop.at("verify-failed", None, f"the --verify command {how}{where} {when}", remedy)

    def _message(self, path: str) -> Messages:
        data = self.workspace.read(path)
        messages, names_host = self._decoded(path, data)
        if names_host or (messages and self.is_narrowed):
            return messages
        remedy = "Give --built the message that the controller receives."
        if messages:
            problem = "it names no host of any cluster"
        elif data is None:
            problem = "the --verify command did not write this file, and an old one proves nothing"
            remedy = "Give --built the file that the command writes, relative to the repository."
            remedy += f" {IN_PLACE}" * bool(self.workspace.copy)
        else:
            problem = "this is not a serialized ClusterConfig"
            remedy += " It may be binary or packed, alone or in a struct, once or several times;"
            remedy += " text, JSON, compression and any header cannot be read."
        raise Stop.at("verify-failed", path, problem, remedy)

    def _decoded(self, path: str, data: bytes | None) -> tuple[Messages, bool]:
        """The file's messages, and whether they name a host."""
        assert self._wire
        child, schema = self._wire
        progress.step(f"decoding {path}")
        child.call("migrate.builder.decoding", "decode", schema.files, data or b"")
        readings: list[Messages] = child.result(schema.paths)
        for messages in readings:
            if any(any(hosts_in(messages, names)) for names in self._names):
                return messages, True
        return readings[0] if readings else [], False

    def account(self, path: str, before: Built, after: Built, claim: Claim) -> Account:
        """How a message changed. If anything is unexplained, one more build shows the noise."""
        progress.step("comparing the messages")
        account = account_for([before[path], after[path]], claim)
        if not (account.unplanned or account.unexplained):
            return account
        if not self._twins:
            time.sleep(max(self._ended + 1 - time.monotonic(), 0))  # a stamp may count seconds
            self._twins = self._latest, self.messages("again, to see what differs each time")
        return account_for([each[path] for each in (before, after, *self._twins)], claim)

    def forget_noise(self) -> None:
        self._twins = None


def hosts_in(node: Any, names: Names) -> Iterator[str]:
    """Each host that any text in a message names."""
    if type(node) is str:
        words = (split_token(token, names.hosts)[0] for token in split_tokens(node))
        yield from names.hosts(node) or (host for word in words for host in names.hosts(word))
    elif type(node) is dict or type(node) is list:
        for child in node.values() if type(node) is dict else node:
            yield from hosts_in(child, names)
