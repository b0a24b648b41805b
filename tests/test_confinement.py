"""A build in the copy cannot write real files. Without Landlock, the checkout is compared."""

import os
import shlex
import shutil
import tempfile

import pytest
from support.repo import BUILD, MIGRATE, Repo
from test_copy import PROVED, preview

from migrate.running import confinement

HOSTS = "src/configs/hosts.yaml"
ONCE_MIGRATED = f"! grep -q gpus {HOSTS} ||"
HAS_LANDLOCK = confinement.landlock_version() >= 2
confined = pytest.mark.skipif(not HAS_LANDLOCK, reason="needs Landlock")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """The home folder is `tmp_path`, and the copy is made inside it."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", None)


@pytest.fixture(params=[0, 1], ids=["no Landlock", "its first version"])
def unconfined(request, monkeypatch):
    monkeypatch.setattr(confinement, "landlock_version", lambda: request.param)


def with_script(example, script, mode="--dry-run"):
    """A tracked script, in which no path is rewritten."""
    example.write({"make.sh": f"set -e\n{BUILD}\n{script}\n"}).commit()
    return [mode, "--verify", "sh make.sh"]


@confined
@pytest.mark.parametrize("folder", ["example", "site"])
@pytest.mark.parametrize(
    "step",
    [
        "cp cluster.bin {live}",
        ONCE_MIGRATED + " cp cluster.bin {live}",
        "cp cluster.bin {live}.new",
        "mv cluster.bin {live}",
        "ln -sf $PWD/cluster.bin {live}",
        "ln {live} hard && cat cluster.bin >hard",
        "rm {live}",
        ": >{live}",
        "mkdir {live}.d",
    ],
)
def test_a_write_outside_the_copy_is_refused(example, tmp_path, folder, step):
    real = Repo(tmp_path / folder).write({"live.bin": "today"})
    arguments = with_script(example, step.format(live=real.path("live.bin")))
    before = real.files()
    result = example.look(arguments, 1)
    assert result.says("could write only in these places: the copy")
    assert result.says("--writable PATH")
    assert real.files() == before


@confined
def test_so_is_one_from_an_included_makefile(example, tmp_path):
    makefile = f"include site.mk\nconfig:\n\t{BUILD}\n\tcp cluster.bin $(DEST)\n"
    example.write({"Makefile": makefile, "site.mk": f"DEST = {tmp_path}/live.bin\n"})
    assert example.look(["--dry-run", "--verify", "make config"], 1).says("Permission denied")
    assert not (tmp_path / "live.bin").exists()


@confined
def test_a_check_is_confined_too(example, tmp_path):
    example.run()
    assert example.look(with_script(example, "cp cluster.bin ~", "--check"), 1).says("--writable")
    assert not (tmp_path / "cluster.bin").exists()


@confined
def test_a_migrations_trials_are_confined_but_its_own_builds_are_not(example, tmp_path):
    example.write(hosts="hosts:\n  - name: gpu01\n  - name: gpu02\n")
    arguments = with_script(example, "pwd >>~/folders || true", "--park")
    assert example.run(arguments).says(PROVED)
    assert set((tmp_path / "folders").read_text().split()) == {str(example.root)}


@confined
@pytest.mark.parametrize(
    "step",
    [
        "date >$(mktemp) && mv cluster.bin $TMPDIR && mv $TMPDIR/cluster.bin .",
        "mkdir -p ~/.cache/xce && date >~/.cache/xce/$$ && ln -f ~/.cache/xce/$$ linked",
        "date >/dev/null && date >/dev/stderr",
        "python -c 'import multiprocessing; multiprocessing.Lock()'",
    ],
)
def test_it_may_use_its_temporary_folder_the_cache_and_devices(example, step):
    result = example.look(with_script(example, step))
    assert result.says(PROVED)
    assert not result.says("not confined")


@confined
@pytest.mark.parametrize("place", ["logs", "logs/build.log"])
@pytest.mark.parametrize("is_setting", [False, True])
def test_a_folder_or_a_file_can_be_opened_to_it(example, tmp_path, place, is_setting):
    log = Repo(tmp_path / "logs").write({"build.log": ""}).path("build.log")
    arguments = with_script(example, "date >>~/logs/build.log")
    if is_setting:
        example.write({"pyproject.toml": f'[tool.resourcemap-migrate]\nwritable = ["~/{place}"]\n'})
    else:
        arguments += ["--writable", str(tmp_path / place)]
    assert example.look(arguments).says(PROVED)
    assert log.read_text()
    example.run(arguments[1:])
    assert "writable" not in example.read("baseline")


def test_a_place_that_does_not_exist_is_an_error(example):
    arguments = ["--dry-run", "--verify", BUILD, "--writable", "../lgos"]
    assert example.look(arguments, 2).says("lgos, which does not exist")


@confined
def test_opening_a_folder_above_the_checkout_does_not_hide_a_write_to_it(example, tmp_path):
    arguments = with_script(example, f"cp cluster.bin {example.root}/live.bin")
    assert example.run([*arguments, "--writable", str(tmp_path)], 1).says("checkout changed")
    assert b"12.10" not in example.path("live.bin").read_bytes()


@confined
def test_saving_a_file_does_not_stop_a_confined_preview(example, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    editor = f"while date >>NOTES; do echo >{pipe}; done"
    run = shlex.join([*MIGRATE, *with_script(example, f"cat {pipe}; cat {pipe}")])
    script = f"({editor}) >/dev/null 2>&1 & {run}; status=$?; kill $!; exit $status"
    assert example.spawn(command=["sh", "-c", script]).says(PROVED)
    assert len(example.read("NOTES").splitlines()) > 2


@confined
@pytest.mark.skipif(not (shutil.which("cmake") and shutil.which("ninja")), reason="needs CMake")
def test_cmake_with_ninja_needs_no_option(example):
    lists = (
        "cmake_minimum_required(VERSION 3.16)\nproject(xce NONE)\n"
        f"add_custom_target(config {BUILD} WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}})\n"
    )
    example.write({"CMakeLists.txt": lists, ".gitignore": "out\n"}).commit()
    assert example.spawn(command=["cmake", "-GNinja", "-Bout"]).code == 0
    assert preview(example, "cmake --build out --target config").says(PROVED)


def test_without_landlock_the_summary_says_so(example, unconfined):
    result = preview(example)
    assert result.says(PROVED)
    assert result.says("was not confined")
    assert not example.run(["--verify", BUILD]).says("not confined")


def test_without_landlock_the_first_build_shows_a_write_to_the_checkout(example, unconfined):
    result = example.run(with_script(example, f"cp cluster.bin {example.root}/live.bin"), 1)
    assert result.says("a build that was not confined ran: live.bin")
    assert b"12.10" not in example.path("live.bin").read_bytes()


def test_with_no_schema_that_build_has_no_new_values_either(repo, unconfined):
    command = f"cp {HOSTS} $(cd && pwd)/repo/deployed.txt"
    assert repo.run(["--dry-run", "--verify", command], 1).says("deployed.txt")
    assert repo.read("deployed.txt") == repo.read("hosts")


def test_without_landlock_a_later_write_is_named_and_not_undone(example, unconfined):
    example.write({"NOTES": "gpus\n"})
    arguments = with_script(example, f"{ONCE_MIGRATED} echo more >>{example.root}/NOTES")
    assert example.run(arguments, 1).says("Nothing was put back")
    assert example.read("NOTES") == "gpus\nmore\n"


def test_without_landlock_a_writable_folder_and_pythons_caches_may_change(example, unconfined):
    example.write({"logs/a": "", "__pycache__/a": ""})
    arguments = with_script(example, f"cd {example.root}; date | tee logs/a __pycache__/a")
    assert example.run([*arguments, "--writable", "logs"]).says(PROVED)


@pytest.mark.parametrize("step", ["date | tee --append ~/a.log ~/b.log", "date >|~/a.log"])
def test_a_log_that_the_command_itself_names_goes_to_the_copy(example, tmp_path, step):
    assert preview(example, f"{BUILD} && {step}").says(PROVED)
    assert not list(tmp_path.glob("*.log"))


@pytest.mark.parametrize("built", [[], ["--built", "../live.bin"]])
def test_so_does_a_message(example, tmp_path, built):
    (tmp_path / "live.bin").write_text("today")
    command = f"{BUILD} && cat cluster.bin >~/live.bin && rm cluster.bin"
    assert example.look(["--dry-run", "--verify", command, *built]).says(PROVED)
    assert (tmp_path / "live.bin").read_text() == "today"


def test_the_checkout_is_recognised_under_a_tilde(example):
    assert preview(example, f"cd ~/example && {BUILD}").says(PROVED)
