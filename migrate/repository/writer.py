"""The one place that writes the repository's files: lock, stage, sync, check, rename."""

import errno
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from migrate.findings import Finding, Place, Stop, attempt, failing_as
from migrate.repository.files import Repository
from migrate.repository.interrupts import interruptible, uninterrupted
from migrate.repository.outputs import put_back
from migrate.text.edits import Change

_CANNOT_LOCK = "Apply the patch of --dry-run, or migrate a clone on a local POSIX disk."
_CANNOT_WRITE = "Check the folder's permissions and free space."
_CANNOT_RESTORE = "Restore it from version control, or run again to finish the migration."


@contextmanager
def locked(repository: Repository) -> Iterator[None]:
    """Keep other runs from writing to the repository during this block.

    The lock is on the folder itself, so no file is left behind, and a run that dies frees it.
    """
    # Keep this function short. When memory has run out, CPython 3.11 spins for ever in a `with`
    # or `finally` that stands past a function's 256th instruction: it must allocate that number.
    with failing_as("unwritable", None, "open the repository's folder to lock it", _CANNOT_LOCK):
        descriptor = os.open(repository.root, os.O_RDONLY)
    try:
        _take_lock(descriptor)
        with interruptible():
            put_back(repository.root)  # the old messages that a killed run had moved aside
            yield
    finally:
        os.close(descriptor)


def _take_lock(descriptor: int) -> None:
    try:
        import fcntl  # Windows has none, but can still preview

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        message = "another run is writing to this repository"
        raise Stop.at("unwritable", None, message, "Let it finish, then run again.") from None
    except (ImportError, OSError):
        message = "this system or file system has no file locks, which writing needs"
        raise Stop.at("unwritable", None, message, _CANNOT_LOCK) from None


class Writer:
    """Writes changes, and can take them back. In a throwaway copy, it saves nobody's edits."""

    def __init__(self, repository: Repository, is_throwaway: bool = False) -> None:
        self._repository = repository
        self._is_throwaway = is_throwaway
        self.written: list[Change] = []  # the changes that are in place, in order
        self.has_written = False  # stays True after `restore`

    def write(self, changes: Sequence[Change]) -> None:
        """Write the files in this order.

        A crash can come between any two, so the caller must order them such that the repository
        builds, and has lost nothing, after each one.
        """
        paths = [change.before.path for change in changes]
        waiting = list(paths)
        try:
            self._discard_staged([*self._repository.seen, *paths])  # left by a killed run
            for change in changes:
                with failing_as("unwritable", change.before.path, "write it", _CANNOT_WRITE):
                    self._stage(change.before.path, change.after.encode())
            self._check_unchanged(changes)
            for change in changes:
                with failing_as("unwritable", change.before.path, "write it", _CANNOT_WRITE):
                    self._put_in_place(change)
                waiting.remove(change.before.path)
        finally:
            self._discard_staged(waiting)

    def _put_in_place(self, change: Change) -> None:
        path = change.before.path
        with uninterrupted():  # so that `written` always matches the disk
            os.replace(self._staged(path), self._repository.locate(path))
            self.written.append(change)
            self.has_written = True
        self._sync_folder(path)

    def restore(self, keeping: int = 0) -> None:
        """Undo all but the first `keeping` changes.

        They go in reverse order, so that the repository builds at every step of the way back.
        If someone has edited a file since it was written, that version is saved beside it, and
        the run stops once all the files are restored.
        """
        findings = []
        with uninterrupted():
            while len(self.written) > keeping:
                change = self.written[-1]
                with failing_as("unwritable", change.before.path, "restore it", _CANNOT_RESTORE):
                    if self._was_edited_since(change):
                        findings.append(self._save_edited(change.before.path))
                    self._take_back(change)
                    self.written.pop()
                    self._sync_folder(change.before.path)
        if findings:
            raise Stop(*findings)

    def no_longer_as_written(self) -> list[str]:
        """The written files that something else has changed or removed since."""
        latest = {change.before.path: change.after for change in self.written}
        paths = []
        for path, source in latest.items():
            content, _faults = attempt(self._repository.read_bytes, path)
            if content != source.encode():
                paths.append(path)
        return paths

    def _was_edited_since(self, change: Change) -> bool:
        location = self._repository.locate(change.before.path)
        if self._is_throwaway or not os.path.isfile(location):
            return False
        with open(location, "rb") as file:
            return file.read() not in (change.after.encode(), change.before.encode())

    def _save_edited(self, path: str) -> Finding:
        """Copy a file to an unused name beside it, and say so."""
        number = 1
        while os.path.lexists(self._repository.locate(f"{path}.edited-{number}")):
            number += 1
        saved = f"{path}.edited-{number}"
        shutil.copy2(self._repository.locate(path), self._repository.locate(saved))
        message = "this file was edited while the --verify command ran, and had to be restored"
        remedy = (
            f"The edited version, which also has the migration's changes, is saved as {saved}. "
            "Carry your own edit over from it, delete it, and run the same command again."
        )
        return Finding("unwritable", Place(path), message, remedy)

    def _take_back(self, change: Change) -> None:
        path = change.before.path
        if change.created:
            with suppress(FileNotFoundError):
                os.unlink(self._repository.locate(path))
            return
        try:
            self._stage(path, change.before.encode())
            os.replace(self._staged(path), self._repository.locate(path))
        finally:
            self._discard_staged([path])

    def _staged(self, path: str) -> str:
        """Where a file's new text waits. It is beside the file, so that the rename is atomic."""
        folder, name = os.path.split(self._repository.locate(path))
        return os.path.join(folder, f".{name}.resourcemap-migrate.tmp")

    def _stage(self, path: str, data: bytes) -> None:
        staged = self._staged(path)
        try:
            old = os.stat(self._repository.locate(path))
        except FileNotFoundError:
            old = None
            os.makedirs(os.path.dirname(staged), exist_ok=True)
        # The old file may be secret, so the new one is private until it has the same mode.
        mode = 0o600 if old else 0o666
        with open(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            file.flush()
            if old:
                _copy_owner_and_mode(old, file.fileno())
            os.fsync(file.fileno())

    def _check_unchanged(self, changes: Sequence[Change]) -> None:
        """Stop if anything else has changed a file that this run read, or is about to create."""
        repository = self._repository
        expected = repository.seen | {change.before.path: change.after for change in self.written}
        changed = []
        for path, source in expected.items():
            if repository.read_bytes(path) != source.encode():
                changed.append(path)
        for change in changes:
            if change.created and repository.exists(change.before.path):
                changed.append(change.before.path)
        if changed:
            message = "the file changed after it was read"
            remedy = "Run the same command again."
            raise Stop(*(Finding("unwritable", Place(path), message, remedy) for path in changed))

    def _sync_folder(self, path: str) -> None:
        """Sync the file's folder, so that the renames reach the disk in order."""
        descriptor = os.open(os.path.dirname(self._repository.locate(path)), os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno != errno.EINVAL:  # some network file systems cannot sync a folder
                raise
        finally:
            os.close(descriptor)

    def _discard_staged(self, paths: Iterable[str]) -> None:
        for path in paths:
            with suppress(OSError):
                os.unlink(self._staged(path))


def _copy_owner_and_mode(old: os.stat_result, descriptor: int) -> None:
    # In two steps, because a user may be allowed to set the group but not the owner.
    with suppress(PermissionError):
        os.fchown(descriptor, -1, old.st_gid)
    with suppress(PermissionError):
        os.fchown(descriptor, old.st_uid, -1)
    os.fchmod(descriptor, stat.S_IMODE(old.st_mode))
