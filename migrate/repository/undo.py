"""Undoing a migration of files that had uncommitted changes, which `git restore` would lose."""

from collections.abc import Sequence
from contextlib import suppress

from migrate.repository.files import Repository
from migrate.repository.listing import git
from migrate.text.edits import Change
from migrate.text.patch import patch_of
from migrate.wording import shell_word


def uncommitted(repository: Repository, paths: Sequence[str]) -> list[str]:
    """Those of these files that differ from the last commit, or are not in it."""
    paths = [path for path in paths if not path.startswith("../")]
    literal = [f":(literal){path}" for path in paths]
    status = "--no-optional-locks", "status", "-z", "--no-renames", "-uall", "--ignored", "--"
    rows = git(repository.root, *status, *literal) if paths else []
    return [path for path in paths if any(f"/{row[3:]}".endswith(f"/{path}") for row in rows)]


def save_patch(repository: Repository, changes: Sequence[Change]) -> str:
    """Keep the patch among git's own files, and give the command that takes it back."""
    asking = "rev-parse", "--show-toplevel", "--show-prefix", "--absolute-git-dir"
    top, prefix, folder = git(repository.root, *asking, whole=True)[0].split("\n")[:3]
    location = f"{folder}/resourcemap-migrate.patch"
    with suppress(OSError), open(location, "wb") as file:
        file.write(patch_of(changes, prefix).encode(errors="surrogateescape"))
        return f"patch -R -p1 --binary -d {shell_word(top)} -i {shell_word(location)}"
    return ""
