"""Following a cluster whose resources file has moved.

After `git mv src/configs etc`, the baseline's lines name `src/configs/resources.yaml`, which is
gone. If exactly one resources file has appeared, here `etc/resources.yaml`, the lines move to it.
So does a recorded path that moved with it, such as `--snapshot src/configs/values.txt`.

With two files gone, or two that may be the new one, nothing moves and the user is asked.
"""

import os
import posixpath
import re
from collections.abc import Set
from typing import NamedTuple

from migrate.drift.baseline import Accepted, Baseline
from migrate.drift.baseline_file import BaselineFile, Repair, with_paths_changed
from migrate.drift.recorded import with_recorded
from migrate.findings import Finding
from migrate.options import Options
from migrate.repository.discovery import is_for_tests, role_of
from migrate.repository.files import Repository
from migrate.repository.git import git
from migrate.repository.listing import Listing, list_checkout, list_files, matcher
from migrate.wording import counted, listed, option

_GIT_HAS_NO_SUCH_COMMIT = 128


class _Tree(NamedTuple):
    """The files that the baseline covers, even those above REPO. Paths count from REPO."""

    files: list[str]  # without those that are excluded
    not_checked_out: tuple[str, ...]  # files that a sparse checkout leaves out, and submodules
    is_checkout: bool


def with_move_followed(
    baseline: BaselineFile, missing: Set[str], repository: Repository, options: Options
) -> BaselineFile:
    """The baseline after moving the lines of one `missing` file, or else with its `gone_files`."""
    tree = _list_tree(baseline, repository, options)
    gone = [file for file in missing if not file.startswith(tree.not_checked_out)]
    if len(gone) == 1:
        [old] = gone
        candidates = _possible_new_paths(old, baseline, tree, repository, options)
        if len(candidates) == 1:
            return _moved(baseline, old, candidates[0], repository, options)
    return baseline._replace(gone_files=frozenset(gone))


def _list_tree(baseline: BaselineFile, repository: Repository, options: Options) -> _Tree:
    def from_here(path: str) -> str:
        return posixpath.relpath("/" + path, "/" + baseline.prefix)

    up = "../" * baseline.prefix.count("/")
    top = os.path.realpath(repository.locate(up))
    globs = with_recorded(options, baseline.lines, None).exclude
    checkout = list_checkout(top)
    listing = list_files(top, checkout, globs)

    is_excluded = matcher(globs)  # The globs for paths inside REPO count from REPO.
    files = [path for path in map(from_here, listing.files) if not is_excluded(path)]
    absent = [from_here(path) for path in listing.absent]
    submodules = [from_here(folder) + "/" for folder in listing.nested]
    empty = [folder for folder in submodules if not repository.exists(folder + ".git")]
    return _Tree(files, (*absent, *empty), checkout is not None)


def _possible_new_paths(
    old: str, baseline: BaselineFile, tree: _Tree, repository: Repository, options: Options
) -> list[str]:
    if repository.exists(old):  # A link was left behind, and it shows the way.
        return [repository.real(old)] if repository.exists(repository.real(old)) else []

    paths = _resources_files(old, tree, repository, options)
    appeared = _appeared_in_git(old, paths, repository) if tree.is_checkout else None
    if appeared is not None and len(appeared) <= 1:
        return appeared

    # A cluster that has no lines need not be new, so it must have one of the old resources too.
    candidates = appeared or paths
    without_lines = [path for path in candidates if not baseline.lines_of(path)]
    names = {line.subject for line in baseline.lines_of(old)} - {""}
    if not names:
        return without_lines
    return [path for path in without_lines if _mentions_any(repository.peek(path), names)]


def _resources_files(old: str, tree: _Tree, repository: Repository, options: Options) -> list[str]:
    """The files that have the usual name or the old file's name, or that --resources names."""
    paths = [options.resources] if options.resources else []
    for path in tree.files:
        has_old_name = posixpath.basename(path) == posixpath.basename(old)
        if (has_old_name or role_of(path) == "resources") and not is_for_tests(path):
            paths.append(path)
    return sorted({repository.real(path) for path in paths if repository.exists(path)})


def _appeared_in_git(old: str, paths: list[str], repository: Repository) -> list[str] | None:
    """The paths that the last commit with the old file did not have. None if no commit had it."""

    def ask_git(*arguments: str) -> list[str]:
        passing = (0, _GIT_HAS_NO_SUCH_COMMIT)
        return git(repository.root, "--literal-pathspecs", *arguments).rows(passing=passing)

    last_changes = ask_git("log", "-1", "-z", "--no-show-signature", "--format=%H", "--", old)
    # The old file is still in HEAD, or else in the parent of the commit that deleted it.
    for commit in ["HEAD", *(f"{change}^" for change in last_changes)]:
        present = ask_git("ls-tree", "-z", "--name-only", commit, "--", old, *paths)
        if old in present:
            return [path for path in paths if path not in present]
    return None


def _mentions_any(content: bytes, names: Set[str]) -> bool:
    alternatives = "|".join(map(re.escape, names))
    text = content.decode(errors="replace")
    return re.search(rf"(?<![\w-])(?:{alternatives})(?![\w-])", text) is not None


def _moved(
    baseline: BaselineFile, old: str, new: str, repository: Repository, options: Options
) -> BaselineFile:
    kept = Baseline()
    moved = Baseline()
    originals = []
    for line, count in baseline.lines.items():
        after = _line_after_move(line, old, new, repository)
        if after == line:
            kept[line] = count
        else:
            moved[after] = count
            originals.append(line)

    lines = counted(moved.total(), "line")
    message = f"the baseline has {lines} for {old}, which seems to have moved to {new}"
    remedy = (
        f"If it has, update the baseline with `{options.command('update-baseline')}`. "
        f"If {new} is another cluster, correct or delete the lines by hand."
    )
    place = min(baseline.places(originals).values())
    finding = Finding("broken-rule", place, message, remedy)
    repair = Repair(finding, f"Moved {lines} of the baseline from {old} to {new}.")
    # After a merge, one side may have moved some of the same lines already.
    return baseline._replace(lines=kept | moved, repairs=(*baseline.repairs, repair))


def _line_after_move(line: Accepted, old: str, new: str, repository: Repository) -> Accepted:
    def follow_path(path: str) -> str:
        """The path as far from the new file as it was from the old one, if only that exists."""
        if path == old:
            return new
        old_folder = repository.locate(posixpath.dirname(old))
        relative = os.path.relpath(repository.locate(path), old_folder)
        followed = repository.real(posixpath.join(posixpath.dirname(new), relative))
        if repository.exists(followed) and not repository.exists(path):
            return followed
        return path

    def follow_glob(glob: str) -> str:
        """The glob with the part before its first wildcard followed, as in src/attic/**."""
        if "/" not in glob.rstrip("/"):
            return glob  # It matches at any depth already.
        unanchored = glob.removeprefix("./").lstrip("/")
        fixed = re.sub(r"/?[^/]*[*?\[\\].*|/\Z", "", unanchored)
        if not fixed or follow_path(fixed) == fixed:
            return glob
        return "/" + follow_path(fixed) + unanchored.removeprefix(fixed)

    if line.file in (old, ""):
        return with_paths_changed(line, follow_path, follow_glob)
    return line


def excludes_left_behind(
    baseline: BaselineFile, unknown: list[str], repository: Repository, listing: Listing
) -> list[Finding]:
    """A finding for each excluded path that is gone, if an `unknown` cluster may be what it held.

    After `git mv attic old`, a migration would otherwise fold the attic's maps. An exclude that
    merely matches nothing is no fault: it may be for a backup that only one checkout has.
    """
    if baseline.prefix:  # A run in a subfolder cannot see what the globs match outside it.
        return []
    findings = []
    for line in baseline.lines:
        glob = str(line.value)
        if line.option != "exclude" or re.search(r"[*?\[\\!]", glob.removesuffix("/**")):
            continue
        if any(map(matcher([glob]), listing.excluded)):
            continue
        suspects = unknown
        if listing.prefix is not None:
            path = posixpath.normpath(glob.removesuffix("/**").lstrip("/"))
            suspects = _appeared_in_git(path, unknown, repository) or []
        if suspects:
            findings.append(_exclude_matches_nothing(baseline, line, suspects))
    return findings


def _exclude_matches_nothing(
    baseline: BaselineFile, line: Accepted, suspects: list[str]
) -> Finding:
    message = (
        f"`{option('--exclude', str(line.value))}` no longer matches anything, "
        f"and may have been meant for {listed(suspects)}"
    )
    remedy = (
        "If what it excluded has moved, write its new path in this line. "
        "If that is gone for good, delete the line."
    )
    return Finding("broken-rule", baseline.places([line])[line], message, remedy)
