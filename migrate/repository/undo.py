"""Undoing a migration of files that had uncommitted changes, which `git restore` would lose."""

from collections.abc import Sequence

from migrate.repository.files import Repository
from migrate.repository.git import git
from migrate.text.edits import Change
from migrate.text.patch import patch_of
from migrate.wording import shell_word

_STATUS = ("--no-optional-locks", "status", "-z", "--no-renames", "-uall", "--ignored", "--")


def uncommitted(repository: Repository, paths: Sequence[str]) -> list[str]:
    """Those of these files that differ from the last commit, or are not in it."""
    inside = [path for path in paths if not path.startswith("../")]
    if not inside:
        return []
    rows = git(repository.root, *_STATUS, *(f":(literal){path}" for path in inside)).rows()
    # A row is two letters, a space, and the path from the checkout's top.
    changed = ["/" + row[3:] for row in rows]
    found = []
    for path in inside:
        if any(each.endswith("/" + path) for each in changed):
            found.append(path)
    return found


def save_patch(repository: Repository, changes: Sequence[Change]) -> str:
    """Save the patch in git's own folder. Returns the command that undoes it, or "" if unsaved."""
    question = ("rev-parse", "--show-toplevel", "--show-prefix", "--absolute-git-dir")
    top, prefix, git_folder = git(repository.root, *question).text().split("\n")[:3]
    location = f"{git_folder}/resourcemap-migrate.patch"
    try:
        with open(location, "wb") as file:
            file.write(patch_of(changes, prefix).encode(errors="surrogateescape"))
    except OSError:
        return ""
    return f"patch -R -p1 --binary -d {shell_word(top)} -i {shell_word(location)}"
