"""A preview never leaves new values in a real file, however the build reaches it."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.repo import BUILD, MIGRATE, Repo
from test_copy import PROVED, preview
from test_copy_processes import wait_until

HOSTS = "src/configs/hosts.yaml"
ONCE_MIGRATED = f"! grep -q gpus {HOSTS} ||"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """The home folder is `tmp_path`, and replaced files are saved inside it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", None)


def deploy(example, live):
    """Put today's message at this path, and return its bytes."""
    example.spawn(command=["sh", "-c", BUILD.replace("cluster.bin", str(live))])
    return live.read_bytes()


def with_script(example, script):
    """A tracked script, in which no path is rewritten."""
    example.write({"make.sh": f"set -e\n{BUILD}\n{script}\n"}).commit()
    return ["--dry-run", "--verify", "sh make.sh"]


@pytest.mark.parametrize("spelling", ["{root}", "${{OUT:-{root}}}", "$(cd && pwd)/example"])
def test_the_first_build_shows_a_write_to_the_checkout(example, spelling):
    folder = spelling.format(root=example.root)
    result = example.run(with_script(example, f"cp cluster.bin {folder}/live.bin"), 1)
    assert result.says("live.bin:1:1: error[verify-failed]: this file outside the copy changed")
    assert b"12.10" not in example.path("live.bin").read_bytes()


def test_with_no_schema_the_first_build_has_no_new_values_either(repo):
    command = f"cp {HOSTS} $(cd && pwd)/repo/deployed.txt"
    assert repo.run(["--dry-run", "--verify", command], 1).says("deployed.txt: changed")
    assert repo.read("deployed.txt") == repo.read("hosts")


@pytest.mark.parametrize(
    "script",
    [
        "cmp -s cluster.bin {live} || cp cluster.bin {live}",
        "cmp -s cluster.bin {live} || install -m 400 cluster.bin {live}",
        "cmp -s cluster.bin {live} || (cp cluster.bin {live}.2; ln -sf {live}.2 {live})",
        "cmp -s cluster.bin {live} || (cp cluster.bin {live}; false)",
        "cmp -s cluster.bin {live} || mv cluster.bin {live}",
        ONCE_MIGRATED + " cp " + HOSTS + " {live}.txt",
    ],
)
def test_a_file_that_is_written_only_on_a_change_is_put_back(example, script):
    live = example.path("live.bin")
    deploy(example, live)
    before = live.lstat()
    result = example.look(with_script(example, script.format(live=live)), 1)
    assert result.says("so it was put back as it was")
    assert (live.lstat().st_mode, live.lstat().st_mtime_ns) == (before.st_mode, before.st_mtime_ns)


def test_what_is_replaced_is_saved(example):
    live = example.path("live.bin")
    deploy(example, live)
    arguments = with_script(example, f"cmp -s cluster.bin {live} || cp cluster.bin {live}")
    saved = re.search(r"build's version is saved as (\S+)", example.look(arguments, 1).err)[1]
    assert b"12.10" in Path(saved).read_bytes()


def test_the_users_own_edit_during_a_build_is_left_as_it_is(example):
    example.write({"NOTES": "gpus\n"})
    edit = f"{ONCE_MIGRATED} echo ask Kim >>{example.root}/NOTES"
    assert example.run(with_script(example, edit), 1).says("NOTES: changed, and was left as it is")
    assert example.read("NOTES") == "gpus\nask Kim\n"


@pytest.mark.parametrize(
    "work",
    [
        "echo order more gpus >>NOTES",
        "echo order more gpus >TODO",
        f"echo '# gpus are next' >>{HOSTS}",
        r"printf 'b0VIM\0 gpus' >.NOTES.swp",
        r"printf 'PNG\0 new' >logo.png",
        r"printf 'a colleague\0' >live.bin",
        "cp NOTES NOTES.bak",
        BUILD,
        # The user migrates by hand and builds, with the same result as the copy has.
        "cp $OLDPWD/src/configs/* src/configs; cp $OLDPWD/cluster.bin live.bin",
    ],
)
def test_what_the_user_does_during_a_build_is_never_undone(example, tmp_path, work):
    example.write({"NOTES": "gpus\n", "logo.png": b"PNG\0"})
    deploy(example, example.path("live.bin"))
    script = f"{ONCE_MIGRATED} (cd {example.root}; {work}; cp -R . $TMPDIR/as-left)"
    arguments = with_script(example, script)
    before = example.files()
    assert not example.run(arguments, 1).says("put back")
    assert example.files() == Repo(tmp_path / "tmp/as-left").files() != before


@pytest.mark.parametrize("when", ["", ONCE_MIGRATED])
@pytest.mark.parametrize("step", ["rm {live}", "echo >>{live}"])
def test_the_earlier_version_of_a_file_that_is_left_is_saved(example, when, step):
    live = example.path("live.bin")
    today = deploy(example, live)
    result = example.run(with_script(example, f"{when} {step.format(live=live)}"), 1)
    saved = re.search(r"earlier version is saved as (\S+)", result.err)[1]
    assert Path(saved).read_bytes() == today


@pytest.mark.parametrize(
    "step",
    [
        "date | tee --append ~/a.log ~/b.log",
        "date >|~/a.log",
        "touch ~/build.lock",
        "mkdir -p ~/.cache/xce && cp cluster.bin ~/.cache/xce/$$",
    ],
)
def test_a_log_a_lock_or_a_cache_outside_does_not_stop_a_preview(example, tmp_path, step):
    assert preview(example, f"{BUILD} && {step}").says(PROVED)
    assert not list(tmp_path.glob("*.log"))


def test_the_previews_own_output_may_go_to_files_in_the_checkout(example):
    command = shlex.join([*MIGRATE, "--dry-run", "--verify", BUILD])
    assert (
        example.spawn(command=["sh", "-c", f"{command} >migration.patch 2>summary.txt"]).code == 0
    )
    assert "+++ b/src/configs/hosts.yaml" in example.read("migration.patch")


def test_another_job_may_write_to_the_previews_own_log(example):
    log = example.path("ci.log")
    command = shlex.join([*MIGRATE, *with_script(example, f"echo tick >>{log}")])
    assert example.spawn(command=["sh", "-c", f"{command} >>ci.log 2>&1"]).code == 0
    assert "tick" in log.read_text()


def test_an_edit_during_a_migration_that_fails_is_saved(example):
    hosts = example.read("hosts")
    command = f"{BUILD} && ({ONCE_MIGRATED} (echo '# ask Kim' >>{HOSTS}; false))"
    assert example.run(["--verify", command], 2).says(f"is saved as {HOSTS}.edited-1")
    assert example.read("hosts") == hosts
    assert example.read(f"{HOSTS}.edited-1").endswith("# ask Kim\n")


def test_a_large_file_is_put_back_too(example):
    live = example.path("live.bin")
    live.write_bytes(bytes(9_000_000))
    example.look(with_script(example, f"{ONCE_MIGRATED} cp cluster.bin {live}"), 1)


def test_a_file_is_put_back_after_an_interruption(example, tmp_path):
    live, started = example.path("live.bin"), tmp_path / "started"
    today = deploy(example, live)
    script = f"cmp -s cluster.bin {live} || (cp cluster.bin {live}; mkdir {started}; sleep 60)"
    command = [*MIGRATE, *with_script(example, script)]
    with subprocess.Popen(command, cwd=example.root, stderr=subprocess.PIPE) as run:
        wait_until(started.exists)
        run.send_signal(signal.SIGTERM)
        assert b"put back" in run.communicate(timeout=30)[1]
    assert live.read_bytes() == today


@pytest.mark.parametrize(
    "step",
    [
        "cp cluster.bin ~/cluster.bin",
        "cmp -s cluster.bin ~/cluster.bin || cp cluster.bin ~/cluster.bin",
        'cp cluster.bin "$HOME"/cluster.bin',
        "cp cluster.bin ${OUT:-$HOME/cluster.bin}",
        "cp cluster.bin ~",
    ],
)
@pytest.mark.parametrize("is_in_script", [False, True])
def test_a_message_outside_keeps_todays_values(example, tmp_path, step, is_in_script):
    today = deploy(example, tmp_path / "cluster.bin")
    arguments = ["--dry-run", "--verify", f"{BUILD} && ({step})"]
    if is_in_script:
        arguments = with_script(example, step)
    assert example.look(arguments, 1).says(f"{tmp_path}/cluster.bin")
    assert (tmp_path / "cluster.bin").read_bytes() == today


def test_a_file_behind_a_link_of_the_real_checkout_is_put_back(example, tmp_path):
    today = deploy(example, tmp_path / "far.bin")
    live = example.path("live.bin")
    live.symlink_to("../far.bin")
    script = "live=$(cd && pwd)/example/live.bin; cmp -s cluster.bin $live || cp cluster.bin $live"
    example.look(with_script(example, script), 1)
    assert live.read_bytes() == today


def test_a_copy_of_a_built_file_is_put_back_even_if_it_names_no_value(example, tmp_path):
    step = "gzip -nc cluster.bin | tr -d a-zA-Z0-9 >a.gz; cmp -s a.gz ~/a.gz || cp a.gz ~/a.gz"
    arguments = with_script(example, step)
    example.spawn(command=["sh", "make.sh"])
    today = (tmp_path / "a.gz").read_bytes()
    assert example.look(arguments, 1).says("put back as it was")
    assert (tmp_path / "a.gz").read_bytes() == today


def test_a_binary_file_outside_that_may_be_another_programs_is_only_named(example, tmp_path):
    arguments = with_script(example, f"{ONCE_MIGRATED} printf 'jobs\\0' >~/state.db")
    assert example.look(arguments, 1).says("state.db: was left as it is now; if the build wrote it")
    assert (tmp_path / "state.db").exists()


def test_a_file_that_a_program_takes_from_a_variable_is_watched(example, tmp_path, monkeypatch):
    monkeypatch.setenv("OUT", str(tmp_path / "live.bin"))
    today = deploy(example, tmp_path / "live.bin")
    example.look(with_script(example, "printenv OUT | xargs cp cluster.bin"), 1)
    assert (tmp_path / "live.bin").read_bytes() == today


def test_with_no_schema_a_named_file_that_is_written_on_a_change_is_put_back(repo, tmp_path):
    (tmp_path / "live.yaml").write_text(repo.read("hosts"))
    command = f"cmp -s {HOSTS} ~/live.yaml || cp {HOSTS} ~/live.yaml"
    assert repo.look(["--dry-run", "--verify", command], 1).says("put back")
    assert (tmp_path / "live.yaml").read_text() == repo.read("hosts")


@pytest.mark.parametrize("built", [[], ["--built", "../live.bin"]])
def test_redirected_output_goes_to_the_copy(example, tmp_path, built):
    today = deploy(example, tmp_path / "live.bin")
    command = f"{BUILD} 2>/dev/null | tee ~/log && cat cluster.bin >~/live.bin && rm cluster.bin"
    assert example.look(["--dry-run", "--verify", command, *built]).says(PROVED)
    assert (tmp_path / "live.bin").read_bytes() == today
    assert not (tmp_path / "log").exists()


def test_the_checkout_is_recognised_under_a_tilde(example):
    assert preview(example, f"cd ~/example && {BUILD}").says(PROVED)


def test_a_scripts_own_log_outside_does_not_stop_a_preview(example, tmp_path):
    assert example.look(with_script(example, "echo built at 4 past 2 >>~/log")).says(PROVED)
    assert (tmp_path / "log").read_text().startswith("built")


def test_a_script_that_installs_the_hosts_file_is_stopped_at_the_first_build(example):
    result = example.look(with_script(example, f"cp {HOSTS} ~"), 1)
    assert result.says("hosts.yaml: changed, and was left as it is now")


def test_pythons_caches_and_a_new_hard_link_are_no_writes(example, tmp_path):
    example.write({"wheel.so": b"\0"})
    os.link(example.path("wheel.so"), tmp_path / "cache")
    script = f"cd {example.root}; mkdir -p __pycache__; date >__pycache__/a; ln wheel.so $TMPDIR/$$"
    assert example.look(with_script(example, script)).says(PROVED)


def test_a_message_that_the_command_puts_outside_gets_no_new_values(example, tmp_path):
    outside, log = tmp_path / "live.bin", tmp_path / "log"
    command = f"{BUILD.replace('cluster.bin', str(outside))} && date >{log}"
    example.spawn(command=["sh", "-c", command])
    today = outside.read_bytes()
    assert example.look(["--dry-run", "--verify", command], 1).says(f"--built {outside}")
    assert preview(example, command, str(outside)).says(PROVED)
    assert outside.read_bytes() == today


def test_a_second_message_outside_never_gets_the_new_values(example, tmp_path):
    outside = tmp_path / "live.bin"
    command = f"{BUILD} && cp cluster.bin {outside}"
    result = example.look(["--dry-run", "--verify", command, "--built", "cluster.bin"], 1)
    assert result.says("outside the copy")
    assert b"12.10" not in outside.read_bytes()


@pytest.mark.parametrize("exists", [False, True])
def test_with_no_schema_a_file_outside_never_gets_the_new_values(repo, tmp_path, exists):
    outside = tmp_path / "live.yaml"
    if exists:
        outside.write_text(repo.read("hosts"))
    command = f"cp src/configs/hosts.yaml {outside}"
    assert repo.look(["--dry-run", "--verify", command], 1).says("outside the copy")
    assert "gpus" not in outside.read_text()
    repo.look(["--dry-run", "--verify", f"cat {outside} >/dev/null"])
