"""A build has no terminal, and none of its processes outlasts it."""

import os
import pty
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support.repo import BUILD, MIGRATE

from migrate.running import processes
from migrate.running.process_runner import open_runner

# Once the hosts have the new values, it hangs. Asked to stop, it first writes the message again.
SLOW_TO_END = f"""\
{BUILD}
grep -q gpus src/configs/hosts.yaml || exit 0
exec >/dev/null 2>&1
trap 'trap "" TERM; sleep 0.3; echo late >cluster.bin; mkdir "$1/asked"; exit 1' TERM
echo $$ >pid && mv pid "$1/pid"
sleep 60 & wait
"""
NINJA = """\
rule config
  command = sh make.sh {}
build cluster.bin: config src/configs/hosts.yaml
"""
WRAPPERS = [
    pytest.param(wrapper, marks=pytest.mark.skipif(not shutil.which(program), reason=program))
    for program, wrapper in [
        ("ninja", "ninja"),
        ("timeout", "timeout 99 sh make.sh {}; exit $?"),
        ("setsid", "setsid -w sh make.sh {}; exit $?"),
    ]
]


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def start_migration(example, notes, wrapper):
    """A migration whose second build hangs. Returns it, with the pid of that build's script."""
    run = subprocess.Popen(
        [*MIGRATE, "--verify", wrapper.format(notes), "--built", "cluster.bin"],
        cwd=example.root,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until((notes / "pid").exists)
    return run, (notes / "pid").read_text().strip()


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_an_interrupted_build_has_gone_before_anything_is_restored(example, tmp_path, wrapper):
    files = {"make.sh": SLOW_TO_END, "build.ninja": NINJA.format(tmp_path), "cluster.bin": "old"}
    before = example.write(files).files()
    run, pid = start_migration(example, tmp_path, wrapper)
    run.send_signal(signal.SIGINT)
    time.sleep(0.1)
    run.send_signal(signal.SIGINT)  # an impatient user
    run.communicate(timeout=30)
    assert run.returncode == 130
    assert not is_running(pid)
    assert (tmp_path / "asked").exists()
    assert {path: example.files()[path] for path in before} == before


@pytest.mark.parametrize("wrapper", WRAPPERS[:2])
def test_the_build_of_a_killed_run_is_ended_too(example, tmp_path, wrapper):
    example.write({"make.sh": SLOW_TO_END, "build.ninja": NINJA.format(tmp_path)})
    run, pid = start_migration(example, tmp_path, wrapper)
    run.kill()
    run.communicate()
    wait_until(lambda: not is_running(pid))
    assert (tmp_path / "asked").exists()


@pytest.mark.parametrize("lister", [processes.list_processes, processes.processes_from_ps])
def test_a_background_job_that_ignores_sigterm_is_killed(tmp_path, monkeypatch, lister):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.2)
    monkeypatch.setattr(processes, "list_processes", lister)
    with open_runner() as runner:
        build = runner.run("trap '' TERM; sleep 60 & echo $!", tmp_path, os.environ)
    assert build.returncode == 0
    assert not is_running(build.stdout.strip())


def test_a_prompt_fails_and_does_not_hang(repo):
    ours, theirs = pty.openpty()
    on_terminal = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [*MIGRATE, "--dry-run", "--verify", "read password </dev/tty"]
    with subprocess.Popen(
        [sys.executable, "-c", on_terminal, *command], cwd=repo.root, stdin=theirs
    ) as run:
        try:
            assert run.wait(timeout=30) == 1
        finally:
            run.kill()
            os.close(ours)
            os.close(theirs)
