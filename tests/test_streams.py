"""Closed or failing output streams, and no temporary folder: the right exit code, no traceback."""

import os
import subprocess
import tempfile

import pytest
from support.repo import MIGRATE

from migrate.child import Child

MODES = [
    (["--check"], 1),
    (["--dry-run", "--format", "json"], 0),
    (["--freeze"], 0),
    ([], 0),
    (["--verify", "false"], 1),
    (["--nonsense"], 2),
    (["--help"], 0),
]


def redirected(repo, arguments, redirection):
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *MIGRATE]
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    return repo.spawn(*arguments, command=shell, env=buffered)


@pytest.mark.parametrize("redirection", [">&-", "2>&-", "<&- >&- 2>&-", "1</dev/null"])
@pytest.mark.parametrize(("arguments", "code"), MODES)
def test_a_closed_stream_does_not_change_the_outcome(repo, arguments, code, redirection):
    result = redirected(repo, arguments, redirection)
    assert result.code == code
    assert not result.says("Traceback")
    assert not result.says("Exception")
    assert ("gpus" in repo.read("hosts")) == (arguments == [])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["--dry-run"], ["--help"]])
def test_output_that_cannot_be_saved_is_an_error(repo, arguments):
    result = redirected(repo, arguments, ">/dev/full")
    assert result.code == 2
    assert result.says("cannot write the output")
    assert redirected(repo, arguments, ">/dev/full 2>&1").code == 2


def test_a_closed_pipe_is_no_error(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*MIGRATE, "--dry-run"], cwd=repo.root, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert done.returncode == 0
    assert done.stderr.endswith(b"  python -m migrate\n")


@pytest.mark.parametrize("mode", [["--dry-run"], ["--check"], []])
def test_only_verify_needs_a_temporary_folder(repo, tmp_path, monkeypatch, mode):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert repo.look([*mode, "--verify", "true"], 2).says("Set TMPDIR")
    repo.run(mode, 1 if mode == ["--check"] else 0)


def test_the_child_takes_a_large_request_while_a_large_result_is_unread():
    child = Child()
    try:
        for size in (1_000_000, 2_000_000):
            child.call("builtins", "bytes", bytes(size))
        assert [len(child.result([])), len(child.result([]))] == [1_000_000, 2_000_000]
    finally:
        child.close()


def test_a_current_folder_that_was_removed_is_named(repo):
    shell = ["sh", "-c", 'mkdir gone && cd gone && rmdir ../gone && exec "$@"', "sh", *MIGRATE]
    result = repo.spawn("--check", command=shell)
    assert result.code == 2
    assert result.says("error[not-found]")
