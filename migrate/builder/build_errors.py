"""The errors for a build that fails, or that does not leave the files that it should."""

from migrate.findings import Finding, Place, Stop
from migrate.running.copy_command import IN_PLACE
from migrate.running.process_runner import Build
from migrate.running.workspace import Workspace
from migrate.wording import listed

_LINES_SHOWN = 12


def failure(build: Build, is_first: bool, workspace: Workspace) -> Finding:
    status = build.returncode
    how = f"exited with {status}" if status > 0 else f"got signal {-status}"
    if is_first:
        when = "before any change"
        advice = ["Fix the build first."]
    else:
        when = "on the migrated files"
        advice = [
            "The first build passed. If a test still uses a resourcemap, or expects that "
            "key in the allow-list, update the test first. If the build rejects a value, --skip "
            "leaves that resource's map alone."
        ]
    if workspace.copy:
        when += ", in a copy of the repository"
        advice += _limits_of_the_copy(workspace)
        if is_first:
            advice.append(IN_PLACE)
    remedy = " ".join(advice)
    if lines := build.stdout.splitlines()[-_LINES_SHOWN:]:
        remedy += " The command's output ends:" + "".join(f"\n| {line}" for line in lines)
    return Finding("verify-failed", None, f"the --verify command {how} {when}", remedy)


def failure_without_maps(build: Build, workspace: Workspace) -> Finding:
    message = "the --verify command also failed in a copy from which the maps had been removed"
    return failure(build, is_first=True, workspace=workspace)._replace(message=message)


def _limits_of_the_copy(workspace: Workspace) -> list[str]:
    limits = []
    if workspace.confinement:
        places = ", ".join(workspace.confinement.places)
        limits.append(
            f"This build could write only in these places: the copy, its own TMPDIR, {places}. "
            "If it was denied a place for a log or a cache, add `--writable PATH`. If it was "
            "denied a deployment, leave that step out of --verify."
        )
    if workspace.copy and workspace.copy.left_out:
        links = listed(workspace.copy.left_out)
        limits.append(f"The copy lacks what these links lead to, because of its size: {links}.")
    return limits


def not_written(path: str, is_in_copy: bool) -> Stop:
    problem = "the --verify command did not write this file, and an old one proves nothing"
    remedy = "Give --built the file that the command writes, relative to the repository."
    if is_in_copy:
        remedy += f" {IN_PLACE}"
    return Stop.at("verify-failed", path, problem, remedy)


def unreadable(path: str) -> Stop:
    problem = "this is not a serialized ClusterConfig, or it ends in the middle of one"
    remedy = (
        "Give --built the binary message that the controller receives. It may be packed, inside "
        "another struct, or one of several in the file. Text, JSON, a compressed file and a file "
        "with a header of its own cannot be read."
    )
    return Stop.at("verify-failed", path, problem, remedy)


def was_overwritten(path: str) -> Finding:
    message = (
        "this file was changed or removed while the --verify command ran, so nothing is proved"
    )
    remedy = (
        "If the command generates this file, make the change in its source. If the command only "
        "reformats it, leave that step out of --verify. If you edited it, run again."
    )
    return Finding("verify-failed", Place(path), message, remedy)
