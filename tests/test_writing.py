"""Whatever happens while writing, nothing is lost and a second run finishes the work."""

import contextlib
import errno
import itertools
import os
import shlex
import signal
import stat
import subprocess
import sys
import tempfile
import time

import pytest
from support.repo import BUILD, HOSTS, MIGRATE, PATHS, PROJECT, RESOURCES, Repo

from migrate.repository.writer import Writer

ORDER = [PATHS[name] for name in ("hosts", "baseline", "resources", "build")]
ORDER.insert(0, "values.txt")
NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")


@pytest.mark.parametrize(("fault", "status"), [("kill", -signal.SIGKILL), ("full", 2)])
def test_failing_the_nth_file_operation_for_every_n(example, tmp_path, fault, status):
    arguments = ["--park", "--no-wire", "--snapshot", "values.txt"]
    old = example.files()
    undisturbed = example.copy(tmp_path / "undisturbed")
    undisturbed.run(arguments)
    new = undisturbed.files()
    prefixes = set()
    for number in itertools.count(1):
        repo = example.copy(tmp_path / str(number))
        faulty = [sys.executable, PROJECT / "tests/support/faulty_run.py", str(number), fault]
        result = repo.spawn(*arguments, command=faulty)
        if result.code == 99:
            break
        assert result.code == status, result.err
        now = repo.files()
        done = sum(now.get(path) == new[path] for path in ORDER)
        assert [now.get(path) for path in ORDER] == [
            (new if index < done else old).get(path) for index, path in enumerate(ORDER)
        ]
        if fault == "full":
            assert "No space left on device" in result.err
            assert now.keys() <= new.keys()
        if done not in prefixes:  # equal files build alike
            assert repo.copy(tmp_path / f"built{done}").spawn(command=shlex.split(BUILD)).code == 0
            prefixes.add(done)
        repo.run(arguments)
        assert repo.files() == new
    assert prefixes == {0, 1, 2, 3, 4, 5}


def test_files_are_restored_in_reverse_order(example, monkeypatch):
    touched = []
    sync = Writer._sync_folder
    monkeypatch.setattr(
        Writer, "_sync_folder", lambda self, path: (touched.append(path), sync(self, path))
    )
    example.look(
        ["--park", "--snapshot=values.txt", "--verify", "! grep -q gpus src/configs/hosts.yaml"], 1
    )
    assert touched == ORDER + ORDER[::-1]


def test_a_second_run_is_refused_while_the_first_holds_the_lock(repo, tmp_path):
    started, finish = tmp_path / "started", tmp_path / "finish"
    command = f"touch {started}; until [ -e {finish} ]; do sleep 0.02; done"
    with subprocess.Popen([*MIGRATE, "--verify", command], cwd=repo.root) as first:
        try:
            while not started.exists() and first.poll() is None:
                time.sleep(0.01)
            assert repo.look("", 2).says("another run is writing")
            assert repo.look("--update-baseline", 2).says("another run is writing")
            repo.look("--check")
        finally:
            finish.touch()
    assert first.returncode == 0


@pytest.mark.parametrize("name", ["hosts", "resources", "baseline"])
def test_a_file_that_changed_since_it_was_read_stops_the_run(repo, monkeypatch, name):
    expected = repo.files() | {PATHS[name]: b"# edited meanwhile\n"}
    write = Writer.write

    def edit_then_write(self, changes):
        repo.write({name: "# edited meanwhile\n"})
        write(self, changes)

    monkeypatch.setattr(Writer, "write", edit_then_write)
    assert repo.run("", 2).says(f"{PATHS[name]}:1:1: error[unwritable]: the file changed")
    assert repo.files() == expected


def test_a_read_only_folder():
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).write(hosts=HOSTS, resources=RESOURCES)
        repo.copy(f"{folder}/.warm").run()  # so that nothing is left to import as nobody
        repo.root.chmod(0o777)
        repo.path("src/configs").chmod(0o555)
        is_root = os.geteuid() == 0
        before = repo.files()
        with contextlib.chdir(folder), contextlib.ExitStack() as stack:
            if is_root:  # root ignores permissions
                os.seteuid(NOBODY)
                stack.callback(os.seteuid, 0)
            assert repo.run("", 2).says(
                "hosts.yaml:1:1: error[unwritable]: cannot write it: Permission denied"
            )
        assert repo.files() == before


def test_modes_and_links_survive(repo):
    repo.write({"inventory/all.yaml": HOSTS}).path("hosts").unlink()
    repo.path("hosts").symlink_to("../../inventory/all.yaml")
    repo.path("hosts").chmod(0o440)
    assert "+++ b/inventory/all.yaml" in repo.look("--dry-run").out
    repo.run()
    assert repo.path("hosts").is_symlink()
    assert stat.S_IMODE(repo.path("hosts").stat().st_mode) == 0o440
    assert "gpus: 4" in repo.read("inventory/all.yaml")


@as_root
def test_owners_survive(repo):
    os.chown(repo.path("hosts"), NOBODY, NOBODY)
    repo.run()
    assert (repo.path("hosts").stat().st_uid, repo.path("hosts").stat().st_gid) == (NOBODY, NOBODY)


def test_only_a_typed_path_may_lead_outside(repo, tmp_path):
    outside = repo.path("hosts").rename(tmp_path / "hosts.yaml")
    repo.path("hosts").symlink_to(outside)
    assert repo.look("", 2).says("outside the repository")
    repo.write({"pyproject.toml": '[tool.resourcemap-migrate]\nhosts = "../hosts.yaml"\n'})
    assert repo.look("", 2).says("outside the repository")
    repo.run(["--hosts", str(outside)])
    assert "gpus: 4" in outside.read_text()


def test_a_file_that_two_clusters_share_blocks(repo):
    repo.write({"lab/resources.yaml": "resources:\n  - name: slots\n"})
    repo.path("lab/hosts.yaml").symlink_to("../src/configs/hosts.yaml")
    result = repo.look("", 1)
    assert result.says("shared-file")
    assert result.says("lab/resources.yaml")
    assert result.says("src/configs/resources.yaml")


def test_each_file_is_synced_before_it_is_renamed(repo, monkeypatch):
    synced, renamed = set(), []
    fsync, replace = os.fsync, os.replace

    def noting_sync(descriptor):
        fsync(descriptor)
        status = os.fstat(descriptor)
        synced.add((status.st_ino, status.st_size))

    def noting_rename(staged, target):
        status = os.stat(staged)
        renamed.append((status.st_ino, status.st_size) in synced)
        replace(staged, target)

    monkeypatch.setattr(os, "fsync", noting_sync)
    monkeypatch.setattr(os, "replace", noting_rename)
    repo.run()
    assert renamed == [True] * 3


@pytest.mark.parametrize("lacking", ["the module", "the file system"])
def test_without_file_locks_it_says_so_and_still_previews(repo, monkeypatch, lacking):
    def refuse(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr("fcntl.flock", refuse)
    if lacking == "the module":
        monkeypatch.setitem(sys.modules, "fcntl", None)
    assert repo.look("", 2).says("no file locks")
    assert "gpus: 4" in repo.look("--dry-run").out
