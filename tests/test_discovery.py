"""Finding the files, the settings, and the command line."""

import json
import os

import pytest
from support.repo import HOSTS, RESOURCES, Repo

from migrate import __version__
from migrate.cluster.styles import STYLES
from migrate.options import STYLE_NAMES

BROKEN = "resourcemap: [\n"


def test_in_a_checkout_git_says_which_files_there_are(repo):
    repo.git("init")
    repo.write(
        {".gitignore": "out/\n", "out/resources.yaml": BROKEN, "gone/resources.yaml": BROKEN}
    )
    repo.write({".site/resources.yaml": RESOURCES, ".site/hosts.yaml": HOSTS})
    repo.git("add", "gone")
    repo.path("gone/resources.yaml").unlink()
    repo.run()
    assert "gpus" in repo.read(".site/hosts.yaml")
    assert "gpus" in repo.read("hosts")


def test_elsewhere_hidden_folders_and_environments_are_passed_over(repo):
    folders = (".cache", "env/lib", "a/testdata", "Fixtures")
    repo.write(
        {f"{folder}/resources.yaml": BROKEN for folder in folders} | {"env/pyvenv.cfg": ""}
    ).run()
    assert "gpus" in repo.read("hosts")


@pytest.mark.parametrize(
    "glob", ["attic", "attic/", "./old/attic", "old/**", "**/attic/*.yaml", "old/*"]
)
def test_exclude_takes_gitignore_globs(repo, glob):
    repo.write({"old/attic/resources.yaml": BROKEN}).look("--dry-run", 2)
    repo.look(["--dry-run", "--exclude", glob])


def test_a_patch_for_a_subfolder_applies_there(tmp_path):
    Repo(tmp_path).git("init")
    inner = Repo(tmp_path / "a b").write(hosts=HOSTS, resources=RESOURCES)
    result = Repo(tmp_path).look(["a b", "--dry-run", "--hosts", "a b/src/configs/hosts.yaml"])
    assert result.says("python -m migrate 'a b' --hosts 'a b/src/configs/hosts.yaml'")
    assert "gpus: 4" in inner.apply(result.out).read("hosts")


@pytest.mark.parametrize("folder", ['sïte "1"', "a\tb", "a\nb"])
def test_odd_paths_in_an_ascii_locale(tmp_path, folder):
    files = {
        f"{folder}/hosts.yaml": "# é\n" + HOSTS,
        f"{folder}/resources.yaml": RESOURCES + "  - {name: ü, resourcemap: []}\n",
    }
    repo = Repo(tmp_path / "dépôt").write(files)
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    preview = repo.spawn("--dry-run", "--skip", "ü", env=ascii_only)
    twins = [repo.copy(tmp_path / tool).apply(preview.out, tool) for tool in ("git", "patch")]
    assert repo.spawn("--skip", "ü", env=ascii_only).code == 0
    assert [twin.files() for twin in twins] == [repo.files()] * 2
    repo.look("--check")


def test_nothing_is_imported_from_the_repository(example):
    names = ("argparse", "json", "capnp", "libcst", "pickle", "ast", "subprocess", "decimal")
    example.write({f"{name}.py": "open('imported', 'w')\n" for name in names})
    assert example.spawn("--park").code == 0
    assert not example.path("imported").exists()


def test_a_narrowed_run_keeps_the_other_clusters_baseline(repo):
    pool = "- name: seats\n  resourcemap: [{value: 1, location: all}]\n"
    repo.write({"lab/resources.yaml": pool, "lab/hosts.yaml": HOSTS}).run("--update-baseline")
    repo.run("--resources src/configs/resources.yaml")
    assert "seats" in repo.read("baseline")


def test_mentions_leave_out_the_tools_own_name(repo):
    repo.write(
        {
            "ci.yml": "resourcemap-migrate --check\n",
            "tests/a.py": "x['ResourceMap']\n",
            "a.bin": "resourcemap\0",
        }
    )
    repo.write(build="_UNMAPPED_BUT_VALID_ITEM_KEYS = {'resourcemap'}\nitem.pop('resourcemap')\n")
    mentions = json.loads(repo.look("--dry-run --format json").out)["mentions"]
    assert mentions == ["src/xcecommon/build.py", "tests/a.py"]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("per_host = []", "Did you mean `per-host`?"),
        ('skip = "gpus"', "a list of strings"),
        ('style = "map"', "Choose from: mapping"),
        ('verify = "touch ran"', "Give --verify on the command line"),
        ("style = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(repo, setting, message):
    result = repo.write(
        {"pyproject.toml": f"[project]\n[tool.resourcemap-migrate]\n{setting}\n"}
    ).look("", 2)
    assert result.says("pyproject.toml:3:1")
    assert result.says(message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--check --dry-run", "not allowed with"),
        ("--built x", "needs --verify"),
        ("--verify ''", "empty"),
        ("--check --verify true", "goes with a migration"),
        ("nowhere", "nowhere is not a folder"),
        ("--hosts nothing.yaml", "nothing.yaml:1:1"),
        ("--build src/configs/hosts.yaml", "does not define"),
        ("--skip GPUs", "no resource is called GPUs"),
    ],
)
def test_bad_usage(repo, arguments, message):
    assert repo.look(arguments, 2).says(message)


def test_help_and_version(repo):
    text = repo.spawn("--help").out
    assert "examples:" in text
    assert max(map(len, text.splitlines())) <= 80
    assert repo.spawn("--version").out == f"resourcemap-migrate {__version__}\n"


def test_the_command_line_offers_every_style():
    assert tuple(STYLES) == STYLE_NAMES
