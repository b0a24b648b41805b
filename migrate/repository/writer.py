"""The one place that writes: lock, stage, sync, check, rename."""

import errno
import os
import signal
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from migrate.findings import Finding, Place, Stop, failing_as
from migrate.repository.files import Repository
from migrate.repository.outputs import put_back
from migrate.text.edits import Change

_STAGED = ".{}.resourcemap-migrate.tmp"
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def _interrupt(number: int, _: object) -> None:
    raise KeyboardInterrupt(number)


@contextmanager
def locked(repository: Repository) -> Iterator[None]:
    """Lock the folder itself, so that no file is left behind and a dead run frees it.

    While it is held, SIGTERM and SIGHUP unwind the run as Ctrl-C does.
    """
    with ExitStack() as stack:
        try:
            import fcntl

            stack.callback(os.close, descriptor := os.open(repository.root, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = "another run is writing to this repository"
            raise Stop.at("unwritable", None, message, "Let it finish, then run again.") from None
        except (ImportError, OSError):
            message = "this system or file system has no file locks, which writing needs"
            remedy = "Apply the patch of --dry-run, or migrate a clone on a local POSIX disk."
            raise Stop.at("unwritable", None, message, remedy) from None
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, _interrupt))
        put_back(repository.root)  # after a run that was killed
        yield


class Writer:
    """Writes changes and takes them back. `written` holds those in place, in order."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.written: list[Change] = []
        self.has_written = False

    def write(self, changes: Sequence[Change]) -> None:
        """Write in order. Every prefix must leave a repository that builds and has lost nothing."""
        paths = [change.before.path for change in changes]
        done, remedy = len(self.written), "Check the folder's permissions and free space."
        try:
            self._discard_staged([*self._repository.seen, *paths])  # those of a killed run
            for path, change in zip(paths, changes, strict=True):
                with failing_as("unwritable", path, "write it", remedy):
                    self._stage(path, change.after.encode())
            self._check_unchanged(changes)
            for path, change in zip(paths, changes, strict=True):
                with failing_as("unwritable", path, "write it", remedy):
                    with _uninterrupted():
                        os.replace(self._staged(path), self._repository.locate(path))
                        self.written.append(change)
                        self.has_written = True
                    self._sync_folder(path)
        finally:
            self._discard_staged(paths[len(self.written) - done :])

    def restore(self) -> None:
        """Undo in reverse order, so that the repository builds at every step of the way back."""
        remedy = "Restore it from version control, or run again to finish."
        with _uninterrupted():
            for change in self.written[::-1]:
                path = change.before.path
                with failing_as("unwritable", path, "restore it", remedy), ExitStack() as stack:
                    stack.callback(self._discard_staged, [path])
                    if change.created:
                        with suppress(FileNotFoundError):
                            os.unlink(self._repository.locate(path))
                    else:
                        self._stage(path, change.before.encode())
                        os.replace(self._staged(path), self._repository.locate(path))
                    self.written.pop()
                    self._sync_folder(path)

    def _staged(self, path: str) -> str:
        folder, name = os.path.split(self._repository.locate(path))
        return os.path.join(folder, _STAGED.format(name))

    def _stage(self, path: str, data: bytes) -> None:
        try:
            old = os.stat(self._repository.locate(path))
        except FileNotFoundError:
            old = None
            os.makedirs(os.path.dirname(self._staged(path)), exist_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with open(os.open(self._staged(path), flags, 0o600 if old else 0o666), "wb") as file:
            file.write(data)
            file.flush()
            if old:
                # The group alone may be ours to keep even where the owner is not.
                for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                    with suppress(PermissionError):
                        os.fchown(file.fileno(), owner, group)
                os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            os.fsync(file.fileno())

    def _check_unchanged(self, changes: Sequence[Change]) -> None:
        repository = self._repository
        expected = repository.seen | {each.before.path: each.after for each in self.written}
        changed = [
            path
            for path, source in expected.items()
            if repository.read_bytes(path) != source.encode()
        ]
        changed += [
            c.before.path for c in changes if c.created and repository.exists(c.before.path)
        ]
        if changed:
            message, remedy = "the file changed after it was read", "Run the same command again."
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


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and its kin until the block is done."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
