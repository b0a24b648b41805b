"""Undoing a migration of files that had uncommitted changes, which `git restore` would lose."""

import os
from collections.abc import Sequence

from migrate.repository.files import Repository, from_system, to_system
from migrate.repository.listing import git
from migrate.wording import shell_word


def uncommitted(repository: Repository, paths: Sequence[str]) -> list[str]:
    """Those of these files that differ from the last commit, or are not in it."""
    paths = [path for path in paths if not path.startswith("../")]
    literal = [f":(literal){to_system(path)}" for path in paths]
    status = "--no-optional-locks", "status", "-z", "--no-renames", "-uall", "--ignored", "--"
    rows = git(repository.root, *status, *literal) if paths else []
    return [path for path in paths if any(f"/{row[3:]}".endswith(f"/{path}") for row in rows)]


def save_patch(repository: Repository, patch: str) -> str | None:
    """Keep the patch among git's own files, and give the command that takes it back."""
    folder = git(repository.root, "rev-parse", "--absolute-git-dir", whole=True)[0].rstrip("\n")
    location = os.path.join(to_system(folder), "resourcemap-migrate.patch")
    try:
        with open(location, "wb") as file:
            file.write(patch.encode(errors="surrogateescape"))
    except OSError:
        return None
    path = from_system(os.path.relpath(location, repository.root))
    return f"patch -R -p1 --binary -i {shell_word(path)}"
