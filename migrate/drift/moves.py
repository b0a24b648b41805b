"""Following a cluster whose resources file has moved.

After `git mv src/configs etc`, the baseline's lines name `src/configs/resources.yaml`, which is
gone. If exactly one new resources file is plainly the same cluster, here `etc/resources.yaml`, the
lines move to it. So does a recorded path that moved with it, such as a snapshot's.

In any doubt, nothing moves and the user is asked. Another cluster's `--per-host` would multiply
this one's pool.
"""

import os
import posixpath
import re
from collections.abc import Set
from typing import NamedTuple

from migrate.drift.baseline import Accepted, Baseline
from migrate.drift.baseline_file import BaselineFile, Repair, with_paths_changed
from migrate.drift.ratchet import match
from migrate.drift.recorded import named_clusters, with_recorded
from migrate.findings import Finding, attempt
from migrate.layout.resource_search import read_declarations
from migrate.options import Options
from migrate.repository.discovery import is_for_tests, role_of
from migrate.repository.files import Repository
from migrate.repository.git import GitCall, git
from migrate.repository.listing import Listing, list_checkout, list_files, matcher
from migrate.text.source import Source
from migrate.wording import counted, listed, option

_FOUND_OR_NOT = (0, 128)  # git exits with 128 if it has no such commit or file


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
    commit = _last_commit_with(old, repository) if tree.is_checkout else None
    if commit:
        new = _absent_from(commit, paths, repository)
        paths = [path for path in new if _has_old_hosts(path, old, commit, baseline, repository)]
    elif any(line.subject for line in baseline.lines_of(old)):
        paths = [path for path in paths if not baseline.lines_of(path)]
    else:
        return []  # Neither git nor the lines say anything that the cluster could be known by.
    return [path for path in paths if _fits_the_lines(path, old, baseline, repository)]


def _resources_files(old: str, tree: _Tree, repository: Repository, options: Options) -> list[str]:
    """The files that have the usual name or the old file's name, or that --resources names."""
    paths = [options.resources] if options.resources else []
    for path in tree.files:
        has_old_name = posixpath.basename(path) == posixpath.basename(old)
        if (has_old_name or role_of(path) == "resources") and not is_for_tests(path):
            paths.append(path)
    return sorted({repository.real(path) for path in paths if repository.exists(path)})


def _ask_git(repository: Repository, *arguments: str) -> GitCall:
    return git(repository.root, "--literal-pathspecs", *arguments)


def _last_commit_with(path: str, repository: Repository) -> str | None:
    log = _ask_git(repository, "log", "-1", "-z", "--no-show-signature", "--format=%H", "--", path)
    # The path is still in HEAD, or else in the parent of the commit that deleted it.
    for commit in ["HEAD", *(f"{change}^" for change in log.rows(_FOUND_OR_NOT))]:
        if not _absent_from(commit, [path], repository):
            return commit
    return None


def _absent_from(commit: str, paths: list[str], repository: Repository) -> list[str]:
    listing = _ask_git(repository, "ls-tree", "-z", "--name-only", commit, "--", *paths)
    present = listing.rows(_FOUND_OR_NOT)
    return [path for path in paths if path not in present]


def _has_old_hosts(
    new: str, old: str, commit: str, baseline: BaselineFile, repository: Repository
) -> bool:
    """Whether the hosts file of `new` has every word that the one of `old` had in this commit.

    Clusters often have equal resources files, and only their hosts tell them apart.
    """
    old_folder = posixpath.dirname(old)
    names = ["hosts.yaml", "hosts.yml"]
    if recorded := named_clusters(baseline.lines).get(old):
        names = [os.path.relpath(repository.locate(recorded), repository.locate(old_folder))]
    old_text = ""
    new_text = ""
    for name in names:
        old_file = f"{commit}:./{posixpath.join(old_folder, name)}"
        old_text += _ask_git(repository, "cat-file", "blob", old_file).text(_FOUND_OR_NOT)
        new_file = posixpath.join(posixpath.dirname(new), name)
        new_text += repository.peek(new_file).decode(errors="surrogateescape")
    return set(re.findall(r"\w+", old_text)) <= set(re.findall(r"\w+", new_text))


def _fits_the_lines(new: str, old: str, baseline: BaselineFile, repository: Repository) -> bool:
    """Whether `new` has each resource that the old lines name, and no map that they lack."""
    names = {line.subject for line in baseline.lines_of(old)} - {""}
    text = repository.peek(new).decode(errors="replace")
    file, _faults = attempt(read_declarations, Source(old, text), names)
    if file is None or not names <= file.types.keys():
        return False
    return all(match(resource, baseline.lines).is_settled for resource in file.mapped.values())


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
            commit = _last_commit_with(path, repository)
            suspects = _absent_from(commit, unknown, repository) if commit else []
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
