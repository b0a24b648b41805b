"""The `git add` command for the files that a run has written."""

from migrate.repository.files import Repository
from migrate.repository.git import git
from migrate.repository.listing import Listing
from migrate.wording import shell_word

_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--")


def in_checkout(listing: Listing, paths: list[str]) -> list[str]:
    """Those of the paths that git can add here: none above the checkout, or in a submodule."""
    if listing.prefix is None:
        return []
    elsewhere = (f"{listing.top}../", *listing.nested)
    return [path for path in paths if not path.startswith(elsewhere)]


def ignored_files(repository: Repository, listing: Listing, paths: list[str]) -> list[str]:
    """The files that a plain `git add` refuses. Only one that git has not listed can be such."""
    unlisted = sorted(set(paths).difference(listing.files))
    if not unlisted:
        return []
    return git(repository.root, *_LIST_IGNORED, *(f":(literal){path}" for path in unlisted)).rows()


def add_command(folder: str, paths: list[str], is_forced: bool) -> str:
    words = ["git"]
    if folder != ".":
        words += ["-C", shell_word(folder)]
    words.append("add -f" if is_forced else "add")
    for path in paths:
        is_special = path.startswith(("-", ":"))  # to git, an option or a kind of pathspec
        words.append(shell_word(f"./{path}" if is_special else path))
    return " ".join(words)


def other_modified_files(repository: Repository, written: list[str]) -> list[str]:
    """The tracked files with changes that are not staged, besides those that the run wrote."""
    rows = git(repository.root, "--no-optional-locks", "ls-files", "-z", "--modified").rows()
    return [path for path in dict.fromkeys(rows) if path not in written]
