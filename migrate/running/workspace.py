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
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from migrate import progress
from migrate.findings import Finding, Place, Stop, failing_as
from migrate.options import Options
from migrate.repository import outputs
from migrate.repository.files import Repository
from migrate.repository.git import environment_for_git, git
from migrate.repository.interrupts import uninterrupted
from migrate.repository.listing import Listing
from migrate.repository.writer import Writer
from migrate.running.confinement import Confinement, open_confinement, writable_places
from migrate.running.copy_command import IN_PLACE, CopyCommand, command_for_copy
from migrate.running.copy_paths import PathReplacer, is_inside
from migrate.running.copy_versions import Versions, changed_between, versions_under
from migrate.running.process_runner import Build, Meanwhile, Runner, open_runner
from migrate.running.tree_copy import TreeCopy
from migrate.text.edits import Change, Edit
from migrate.text.source import Source
from migrate.wording import listed

_MORE_ROOM = "Set TMPDIR to a folder with room for a copy of the checkout."
_MOST_FILES_SHOWN = 20


class Workspace:
    """A tree to change and build in. This class works in the repository itself."""

    copy: TreeCopy | None = None
    confinement: Confinement | None = None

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
        location = self.locate(path)
        if os.path.isfile(location):
            with suppress(OSError), open(location, "rb") as file:
                return file.read()
        return None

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
        confine = self.confinement.apply if self.confinement else None
        return self._runner.run(self._command, self._root, self._environment, meanwhile, confine)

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
    """A workspace in a copy. Unless the kernel protects the real checkout, that is compared."""

    copy: TreeCopy

    def __init__(
        self,
        original: Repository,
        copy: TreeCopy,
        runner: Runner,
        command: CopyCommand,
        hosts_files: Sequence[str],
        confinement: Confinement | None,
        writable: Sequence[str],
    ) -> None:
        tree = Repository(copy.locate(original.root))
        self.copy = copy
        super().__init__(tree, runner, command.text, command.environment, hosts_files)
        self._original = original
        self.confinement = confinement
        self._is_checkout_protected = bool(confinement and confinement.protects(copy.original))
        self._writable_in_checkout = [each for each in writable if is_inside(each, copy.original)]
        self._output_places += [copy.locate(location) for location in command.moved_outputs]
        self._has_built = False
        self._refusal: Stop | None = None

    def locate(self, path: str) -> str:
        return self.copy.locate(self._original.locate(path))

    def write(self, changes: Sequence[Change]) -> None:
        if changes and not (self._has_built or self._is_checkout_protected):
            # A build that writes real files must show that before it has any new values.
            progress.step("building a copy before any change")
            self.build(())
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
        if self._is_checkout_protected:
            return super().build(paths, meanwhile)
        if self._refusal:
            raise self._refusal
        self._has_built = True
        before = self._real_files()
        build = super().build(paths, meanwhile)
        changed = list(filter(self._must_not_change, changed_between(before, self._real_files())))
        if changed:
            self._refusal = self._refusal_of(changed)
            raise self._refusal
        return build

    def _real_files(self) -> Versions:
        return versions_under([self.copy.original], except_folder=self.copy.root)

    def _must_not_change(self, location: str) -> bool:
        return not any(is_inside(location, place) for place in self._writable_in_checkout)

    def _refusal_of(self, changed: list[str]) -> Stop:
        paths = [os.path.relpath(location, self._original.root) for location in changed]
        names = listed(paths, _MOST_FILES_SHOWN)
        message = f"the real checkout changed while a build that was not confined ran: {names}"
        remedy = (
            "Nothing was put back. If you or another program made the change, run again. If the "
            "build did, look at those files, which may have the new values. Then have it use a "
            f"relative path, or leave that step out of --verify. {IN_PLACE}"
        )
        return Stop(Finding("verify-failed", Place(paths[0]), message, remedy))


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
    with open_runner() as runner:
        if not in_copy:
            environment = environment_for_git() | {"PWD": repository.root}
            yield Workspace(repository, runner, command, environment, hosts_files)
            return
        writable = writable_places(repository.root, options.writable)
        with failing_as("unwritable", None, f"copy the repository to {runner.scratch}", _MORE_ROOM):
            copy = _copy_checkout(repository, listing, runner.scratch)
            copy_command = command_for_copy(copy, repository.root, command, options.built, writable)
        with open_confinement(runner.scratch, writable) as confinement:
            yield _CopyWorkspace(
                repository, copy, runner, copy_command, hosts_files, confinement, writable
            )


def _copy_checkout(repository: Repository, listing: Listing, scratch: str) -> TreeCopy:
    """Copy the whole checkout, and any file outside it that this run has read."""
    top = os.path.realpath(repository.locate(listing.top))
    read = [os.path.realpath(repository.locate(path)) for path in repository.seen]
    # Configuration must reach the builder as it is, and git must see no change to a tracked file.
    verbatim = {location for location in read if not location.endswith(".py")}
    if listing.prefix is not None:
        tracked = git(top, "ls-files", "-z", "--recurse-submodules").rows()
        verbatim.update(os.path.join(top, path) for path in tracked)
    to_copy = PathReplacer(_spellings_of(top), scratch + top)
    copy = TreeCopy(top, scratch, to_copy, verbatim)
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
