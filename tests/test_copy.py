"""A preview stays inside its copy, and a build's old output is moved aside and put back."""

import os
import shutil
import subprocess

import pytest
from support.repo import BUILD, MIGRATE, Repo, copy_example
from test_verify import hanging_once_migrated, wait_until

from migrate.running import tree_copy

PROVED = "Builder Proved"


def preview(repo, command=BUILD, built="cluster.bin", code=0):
    return repo.look(["--dry-run", "--verify", command, "--built", built], code)


@pytest.fixture
def site(tmp_path):
    return Repo(tmp_path / "site").write({"live.bin": "live", "sub/data": "kept"})


@pytest.mark.parametrize("target", ["", "live.bin", "new.bin", "sub/.."])
def test_nothing_is_written_through_a_link(example, site, target):
    before = site.files()
    example.path("deploy").symlink_to(site.root / target)
    to = "deploy" if target.endswith(".bin") else "deploy/live.bin"
    assert preview(example, f"{BUILD} && cat cluster.bin >{to}").says(PROVED)
    assert site.files() == before


def test_nor_through_a_link_behind_a_link(example, site, tmp_path):
    far = Repo(tmp_path / "far").write({"live.bin": "live"})
    example.path("deploy").symlink_to("../site")
    site.path("on").symlink_to(far.root)
    preview(example, f"grep kept deploy/sub/data && {BUILD} && cp cluster.bin deploy/on/live.bin")
    assert far.read("live.bin") == "live"


def test_a_link_to_a_program_stays_and_one_to_a_file_that_only_has_the_mode_does_not(example, site):
    site.path("live.bin").chmod(0o755)
    example.path("live").symlink_to(site.path("live.bin"))
    example.path("shell").symlink_to("/bin/sh")
    is_real = f'[ "$(readlink shell)" = {os.path.realpath("/bin/sh")} ]'
    preview(example, f"{is_real} && {BUILD} && cp cluster.bin live")
    assert site.read("live.bin") == "live"


@pytest.mark.parametrize("limit", ["MOST_BYTES_OUTSIDE", "MOST_FILES_OUTSIDE"])
def test_what_is_too_large_is_left_out_and_named(example, site, monkeypatch, limit):
    monkeypatch.setattr(tree_copy, limit, 2)
    example.path("vendor").symlink_to(site.root)
    assert not preview(example).says("vendor")
    assert preview(example, f"cat vendor/sub/data && {BUILD}", code=1).says("its size: vendor")


@pytest.mark.parametrize("spelled", [str, lambda _: "../site/live.bin"])
def test_an_output_outside_is_turned_to_the_copy(example, site, spelled):
    output = spelled(site.path("live.bin"))
    assert preview(example, BUILD.replace("cluster.bin", output), output).says(PROVED)
    assert site.read("live.bin") == "live"


def test_or_else_the_preview_refuses(example, site):
    output = str(site.path("live.bin"))
    example.write({"make.sh": BUILD.replace("cluster.bin", output)})
    assert preview(example, "sh make.sh", output, 1).says("outside the checkout")
    assert site.read("live.bin") == "live"


def test_git_works_in_the_copy_of_a_worktree_and_changes_only_the_copy(example, tmp_path):
    example.commit().git("tag", "v1")
    example.git("worktree", "add", "../linked")
    command = f"git describe --tags --dirty | grep ^v1 && git branch -f by-build && {BUILD}"
    assert preview(Repo(tmp_path / "linked"), command).says(PROVED)
    assert not example.path(".git/refs/heads/by-build").exists()


def test_git_works_in_the_copy_of_a_submodule(example, tmp_path):
    example.commit().git("tag", "v1")
    outer = Repo(tmp_path / "outer").write({"README": ""}).commit()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(example.root), "xce")
    command = f'[ "$(git rev-parse --show-toplevel)" = "$PWD" ] && git tag -f by-build && {BUILD}'
    assert preview(Repo(outer.root / "xce"), command).says(PROVED)
    assert not outer.path(".git/modules/xce/refs/tags/by-build").exists()


def test_the_temporary_folder_may_be_inside_the_checkout(example):
    example.commit().path("tmp").mkdir()
    environment = os.environ | {"TMPDIR": str(example.path("tmp"))}
    result = example.spawn(
        "--dry-run", "--verify", BUILD, "--built", "cluster.bin", env=environment
    )
    assert result.says(PROVED)
    assert not list(example.path("tmp").iterdir())


@pytest.mark.parametrize(("is_tracked", "lead"), [(True, '"$PWD"'), (False, "$(pwd)")])
def test_a_path_that_only_ends_as_the_checkouts_does_is_not_rewritten(example, is_tracked, lead):
    # As `$(CURDIR)/src/x` in a checkout at /src.
    inner = f"{example.root}/data"
    example.write({inner[1:]: "", "make.sh": f"cat {lead}{inner} && {BUILD}"})
    assert preview(example.commit() if is_tracked else example, "sh make.sh").says(PROVED)


def test_an_untracked_script_is_turned_to_the_copy_also_once_it_is_edited(example):
    example.replace("build", "Path(output)", f'Path("{example.root}", output)')
    assert example.look(["--dry-run", "--park", "--verify", BUILD]).says(PROVED)


def test_a_hook_in_a_worktree_finds_the_same_files(example, tmp_path):
    example.write({".gitignore": "gen/\n"}).run()
    example.commit().git("worktree", "add", "../linked")
    linked = Repo(tmp_path / "linked")
    linked.write({"src/gen/copy.yaml": "- resourcemap: [{value: 1, location: all}]\n"})
    hook = os.environ | {"GIT_DIR": str(example.path(".git/worktrees/linked"))}
    assert Repo(linked.root / "src").spawn("--check", env=hook).says("No drift")


def test_a_build_that_works_only_in_place_is_not_advised_for_ci(example, site):
    command = f"cat ../site/sub/data && {BUILD}"
    assert preview(example, command, code=1).says("migrate without --dry-run")
    result = example.run(["--verify", command, "--built", "cluster.bin"])
    assert result.says(PROVED)
    assert result.out.endswith("  python -m migrate --check\n")


NINJA = f"""\
rule config
  command = {BUILD}
build cluster.bin: config src/configs/hosts.yaml src/configs/resources.yaml
"""


@pytest.mark.skipif(not shutil.which("ninja"), reason="needs ninja")
def test_ninja_is_made_to_build_each_time(example):
    example.write({"build.ninja": NINJA}).spawn(command=["ninja"])
    for mode in (["--dry-run"], [], [], ["--check"]):
        assert example.run([*mode, "--verify", "ninja", "--built", "cluster.bin"]).says(PROVED)


@pytest.mark.parametrize("ending", ["! grep -q gpus src/configs/hosts.yaml", "false"])
def test_the_old_output_is_back_after_a_failure(example, ending):
    example.write({"var/cluster.bin": "old"})
    command = f"rm -rf var && mkdir var && {BUILD} && mv cluster.bin var && {ending}"
    example.look(["--verify", command, "--built", "var/cluster.bin"], 1)


def test_a_new_output_has_the_mode_of_the_old(example):
    example.write({"cluster.bin": "old"}).path("cluster.bin").chmod(0o600)
    before = example.files().keys()
    example.run(["--verify", BUILD, "--built", "cluster.bin"])
    assert example.path("cluster.bin").stat().st_mode & 0o777 == 0o600
    assert example.files().keys() - before == {".resourcemap-baseline.json"}


def test_any_run_after_a_kill_puts_the_old_output_back(example, tmp_path):
    undisturbed = copy_example(tmp_path / "undisturbed").write({"cluster.bin": "old"})
    undisturbed.run()
    started = tmp_path / "started"
    arguments = "--verify", hanging_once_migrated(started), "--built", "cluster.bin"
    example.write({"cluster.bin": "old"})
    with subprocess.Popen([*MIGRATE, *arguments], cwd=example.root) as run:
        wait_until(started.exists)
        run.kill()
    example.run()
    assert example.files() == undisturbed.files()


def test_a_step_that_trusts_dates_sees_the_hosts_as_new(example):
    stale = "src/configs/hosts.yaml -nt step.bin"
    script = f"if [ {stale} ]; then {BUILD} && cp cluster.bin step.bin; fi; cp step.bin cluster.bin"
    example.write({"make.sh": script, "step.bin": "from another branch"})
    os.utime(example.path("hosts"), (1, 1))
    os.utime(example.path("step.bin"), (2, 2))
    assert preview(example, "sh make.sh").says(PROVED)
