"""Where the --verify command runs: in the repository itself, or in a throwaway copy of it.

    with open_workspace(repository, listing, options, hosts_files, in_copy=True) as workspace:
        workspace.build(["out/c.bin"])
        before = workspace.read("out/c.bin")
        workspace.write(changes)
        workspace.build(["out/c.bin"])
        after = workspace.read("out/c.bin")

Paths count from the real repository's folder, also in a copy. A migration ends with `keep` or
`undo`. A copy needs neither, because it is removed.
"""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from migrate import progress
from migrate.findings import Finding, Place, Stop, failing_as
from migrate.options import Options
from migrate.repository import outputs
from migrate.repository.files import Repository
from migrate.repository.git import environment_for_git, git
from migrate.repository.interrupts import uninterrupted
from migrate.repository.listing import Listing
from migrate.repository.writer import Writer
from migrate.running.copy_backup import Backup
from migrate.running.copy_command import (
    IN_PLACE,
    CopyCommand,
    command_for_copy,
    files_outside,
    files_outside_in_scripts,
    without_caches,
)
from migrate.running.copy_guard import RealFiles, RealWrite, WatchedPaths
from migrate.running.copy_paths import PathReplacer
from migrate.running.copy_versions import changed_between, versions_under
from migrate.running.process_runner import Build, Meanwhile, Runner, open_runner
from migrate.running.tree_copy import TreeCopy
from migrate.text.edits import Change, Edit
from migrate.text.source import Source
from migrate.wording import counted, option, printable

_MORE_ROOM = "Set TMPDIR to a folder with more room. It needs up to twice the size of the checkout."
_MOST_FILES_SHOWN = 20


class Workspace:
    """A tree to change and build in. This class works in the repository itself."""

    copy: TreeCopy | None = None

    def __init__(
        self,
        tree: Repository,
        runner: Runner,
        command: str,
        environment: Mapping[str, str],
        hosts_files: Sequence[str],
    ) -> None:
        self.writer = Writer(tree, is_throwaway=self.copy is not None)
        self._root = tree.root
        self._runner = runner
        self._command = command
        self._environment = environment
        self._hosts_files = hosts_files
        self._output_places = [tree.root]  # where `watch` looks

    def locate(self, path: str) -> str:
        return os.path.join(self._root, path)

    def read(self, path: str) -> bytes | None:
        return content_of(self.locate(path))

    def write(self, changes: Sequence[Change]) -> None:
        self.writer.write(changes)

    @contextmanager
    def temporarily(self, changes: Sequence[Change]) -> Iterator[None]:
        """Make these changes on top of the earlier ones, for this block only."""
        earlier = len(self.writer.written)
        try:
            self.write(changes)
            yield
        finally:
            self.writer.restore(keeping=earlier)

    def build(self, paths: Sequence[str], meanwhile: Meanwhile = None) -> Build:
        """Run the command, and leave it no reason to skip writing the messages at these paths.

        Make goes by dates, so the hosts files are touched. Ninja trusts its own log above dates,
        so the old messages are moved aside.
        """
        for path in paths:
            outputs.move_aside(self._root, self.locate(path))
        for path in self._hosts_files:
            with suppress(OSError):
                os.utime(self.locate(path))
        return self._runner.run(self._command, self._root, self._environment, meanwhile)

    def watch(self, build: Callable[[], Build]) -> tuple[Build, list[str]]:
        """Run a build, and return it with the files that it wrote."""
        before = versions_under(self._output_places)
        result = build()
        after = versions_under(self._output_places)
        written = set()
        for location in changed_between(before, after):
            if os.path.isfile(location) and not os.path.islink(location):
                written.add(os.path.relpath(location, self._root))
        return result, sorted(written.difference(self._hosts_files))

    def refuse_messages_outside(self, is_message: Callable[[bytes], bool]) -> None:
        """Only a copy refuses them. A migration is meant to write its real messages."""

    def keep(self) -> None:
        """Let the changes and the new messages stand."""
        outputs.discard(self._root)

    def undo(self) -> None:
        """Take the changes back, and put the old messages back."""
        with uninterrupted():
            try:
                self.writer.restore()
            finally:
                outputs.put_back(self._root)


class _CopyWorkspace(Workspace):
    """A workspace in a copy. It stops as soon as a build writes a real file."""

    copy: TreeCopy

    def __init__(
        self,
        original: Repository,
        copy: TreeCopy,
        runner: Runner,
        command: CopyCommand,
        hosts_files: Sequence[str],
        real_files: RealFiles,
    ) -> None:
        tree = Repository(copy.locate(original.root))
        self.copy = copy
        super().__init__(tree, runner, command.text, command.environment, hosts_files)
        self._original = original
        self._real_files = real_files
        self._output_places += [copy.locate(location) for location in command.moved_outputs]
        self._has_built = False
        self._refusal: Stop | None = None

    def locate(self, path: str) -> str:
        return self.copy.locate(self._original.locate(path))

    def write(self, changes: Sequence[Change]) -> None:
        if changes and not self._has_built:
            # A build that writes real files must show that before it has any new values.
            progress.step("building a copy before any change")
            self.build(())
        if changes:
            self._real_files.note_first_outputs()
        super().write([self._for_copy(change) for change in changes])

    def _for_copy(self, change: Change) -> Change:
        """The change for the copy's file. In a script, the checkout's path may be rewritten."""
        path = change.before.path
        if not path.endswith(".py"):
            return change
        location = self._original.locate(path)
        old = self.copy.redirected(change.before.text, location)
        new = self.copy.redirected(change.after.text, location)
        return Change(Source(path, change.before.bom + old), [Edit(0, len(old), new)])

    def build(self, paths: Sequence[str], meanwhile: Meanwhile = None) -> Build:
        if self._refusal:
            raise self._refusal
        written = self.writer.written
        hosts_changes = [change for change in written if change.before.path in self._hosts_files]
        self._has_built = True
        has_passed = False
        try:
            build = super().build(paths, meanwhile)
            has_passed = build.returncode == 0
        finally:  # also after Ctrl-C
            with uninterrupted(), failing_as("unwritable", None, "back up real files", _MORE_ROOM):
                self._refuse(self._real_files.check(hosts_changes, has_passed))
        return build

    def _refuse(self, writes: list[RealWrite]) -> None:
        """Stop if the build wrote any real file, and name the files."""
        if not writes:
            return
        writes = sorted(writes, key=lambda write: not write.may_have_new_values)
        details = [self._describe(write) for write in writes[:_MOST_FILES_SHOWN]]
        if len(writes) > _MOST_FILES_SHOWN:
            details.append(f"and {counted(len(writes) - _MOST_FILES_SHOWN, 'more file')}")
        message = "this file outside the copy changed while the --verify command ran in the copy"
        remedy = (
            "If you or another program changed it, run the preview again. If the build wrote it, "
            f"have the build use a relative path, or leave that step out of --verify. {IN_PLACE}"
        )
        place = Place(self._shown(writes[0].location))
        finding = Finding("verify-failed", place, message, remedy, details=tuple(details))
        self._refusal = Stop(finding)
        raise self._refusal

    def _describe(self, write: RealWrite) -> str:
        saved_version = "earlier version"
        if write.was_put_back:
            state = "got the new values from the copy, so it was put back as it was"
            saved_version = "build's version"
        elif write.may_have_new_values:
            state = "was left as it is now; if the build wrote it, it may have the new values"
        else:
            state = "changed, and was left as it is now"
        if write.saved_as:
            state += f". The {saved_version} is saved as {write.saved_as}"
        return printable(f"{self._shown(write.location)}: {state}")

    def _shown(self, location: str) -> str:
        if location.startswith(self.copy.original + os.sep):
            return os.path.relpath(location, self._original.root)
        return location

    def refuse_messages_outside(self, is_message: Callable[[bytes], bool]) -> None:
        """Stop if the command names a real message, before any build can overwrite it."""
        for location in files_outside(self.copy, self._command, self._environment):
            content = content_of(location)
            if content and is_message(content):
                message = "this message is outside the copy, and a preview must not overwrite it"
                remedy = (
                    f"Add `{option('--built', location)}`, so that the preview writes a copy of "
                    "it, or leave it out of the command."
                )
                raise Stop.at("verify-failed", location, message, remedy)


def content_of(location: str) -> bytes | None:
    if os.path.isfile(location):
        with suppress(OSError), open(location, "rb") as file:
            return file.read()
    return None


@contextmanager
def open_workspace(
    repository: Repository,
    listing: Listing,
    options: Options,
    hosts_files: list[str],
    in_copy: bool,
) -> Iterator[Workspace]:
    """A workspace in which to run `options.verify`."""
    if os.name != "posix":
        remedy = "Preview without --verify here, or run on Linux or macOS."
        raise Stop.at("usage", None, "--verify needs a POSIX system", remedy)
    command = options.verify or ""
    with open_runner() as runner, ExitStack() as stack:
        if not in_copy:
            environment = environment_for_git() | {"PWD": repository.root}
            yield Workspace(repository, runner, command, environment, hosts_files)
            return
        with failing_as("unwritable", None, f"copy the repository to {runner.scratch}", _MORE_ROOM):
            archive = stack.enter_context(tempfile.TemporaryFile("a+b", dir=runner.scratch))
            backup = Backup(archive)
            copy = _copy_checkout(repository, listing, runner.scratch, backup)
            copy_command = command_for_copy(copy, repository.root, command, options.built)
            watched = _paths_to_watch(repository, copy, copy_command)
            real_files = RealFiles(watched, copy.root, backup)
            real_files.start_watching()
        yield _CopyWorkspace(repository, copy, runner, copy_command, hosts_files, real_files)


def _copy_checkout(
    repository: Repository, listing: Listing, scratch: str, backup: Backup
) -> TreeCopy:
    """Copy the whole checkout, and any file outside it that this run has read."""
    top = os.path.realpath(repository.locate(listing.top))
    read = [os.path.realpath(repository.locate(path)) for path in repository.seen]
    # Configuration must reach the builder as it is, and git must see no change to a tracked file.
    verbatim = {location for location in read if not location.endswith(".py")}
    if listing.prefix is not None:
        tracked = git(top, "ls-files", "-z", "--recurse-submodules").rows()
        verbatim.update(os.path.join(top, path) for path in tracked)
    to_copy = PathReplacer(_spellings_of(top), scratch + top)
    copy = TreeCopy(top, scratch, to_copy, verbatim, backup)
    for location in (top, *read):
        copy.add(location)
    return copy


def _spellings_of(folder: str) -> set[str]:
    """A folder's real path, and the path through a link by which the user's shell knows it."""
    known = os.environ.get("PWD", folder)
    while known != os.path.dirname(known):
        if os.path.realpath(known) == folder:
            return {folder, known}
        known = os.path.dirname(known)
    return {folder}


def _paths_to_watch(repository: Repository, copy: TreeCopy, command: CopyCommand) -> WatchedPaths:
    in_command = files_outside(copy, command.text, command.environment)
    scripts = [path for path in repository.seen if path.endswith(".py")]
    in_scripts = files_outside_in_scripts(copy, command, scripts)
    return WatchedPaths(
        checkout=copy.original,
        named_in_command=[*command.moved_outputs, *without_caches(in_command, command.environment)],
        nearby=without_caches([*copy.link_targets, *in_scripts], command.environment),
        configuration={os.path.realpath(repository.locate(path)) for path in repository.seen},
    )
