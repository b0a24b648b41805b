"""Finding the files, the settings, and the command line."""

import json
import os

import pytest
from support.repo import HOSTS, RESOURCES, Repo

from migrate import __version__
from migrate.cluster.styles import STYLES
from migrate.options import STYLE_NAMES

BROKEN = "resourcemap: [\n"
POOL = "  - {name: seats, resourcemap: [{value: 1, location: all}]}\n"
ALLOWS = '_UNMAPPED_BUT_VALID_ITEM_KEYS = {"resourcemap"}\n'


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


def test_a_subfolder_uses_the_checkouts_baseline(tmp_path):
    top = Repo(tmp_path / "top")
    top.git("init")
    inner = Repo(top.root / "a b").write(hosts=HOSTS, resources=RESOURCES + POOL)
    result = top.look(["a b", "--dry-run", "--hosts", "a b/src/configs/hosts.yaml"])
    assert result.says("python -m migrate 'a b' --hosts 'a b/src/configs/hosts.yaml'")
    assert result.says("apply the patch there")
    assert "file=a b/src/configs/resources.yaml," in inner.look("--check --format github", 1).out
    patched = top.copy(tmp_path / "patched").apply(result.out)
    inner.run()
    assert top.files() == patched.files()
    assert '"file": "a b/src/configs/resources.yaml"' in top.read("baseline")
    assert (
        top.look("--check").out
        == inner.look("--check").out
        == "No drift (1 line in the baseline).\n"
    )


def test_a_subfolder_with_a_baseline_of_its_own_keeps_it(tmp_path):
    inner = Repo(tmp_path / "xce").write(hosts=HOSTS, resources=RESOURCES + POOL)
    inner.run("--update-baseline")
    Repo(tmp_path).git("init")
    assert "gpus: 4" in inner.apply(inner.look("--dry-run").out).read("hosts")
    inner.look("--check")


def test_a_map_above_the_subfolder_keeps_the_key(repo):
    repo.write({"lab/resources.yaml": "resources:\n" + POOL}, build=ALLOWS).git("init")
    assert repo.run("src").says(
        "../lab/resources.yaml, remove that map, or use `--exclude lab/resources.yaml`"
    )
    assert repo.read("build") == ALLOWS
    repo.look("src --check")
    repo.run("src --exclude lab")
    assert "resourcemap" not in repo.read("build")


def test_a_submodule_keeps_the_key_if_it_has_a_map_or_is_not_there(repo):
    modules = '[submodule "lab"]\n\tpath = lab\n'
    repo.write({".gitmodules": modules}, build=ALLOWS).git("init")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lab")
    repo.path("lab").mkdir()
    assert repo.look("--dry-run").says("the submodule lab/, which cannot be searched")
    repo.write({"lab/pools.yaml": "resources:\n" + POOL})
    assert repo.run().says("For lab/pools.yaml, remove that map, or use `--exclude /lab/`")
    repo.look("--check")
    repo.write({"lab/pools.yaml": "resources: []\n"}).look("--check", 1)
    repo.run()
    assert "resourcemap" not in repo.read("build")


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
        ("--check --park", "cannot be used with --check"),
        ("nowhere", "nowhere is not a folder"),
        ("--verify make config", "quote its whole value"),
        ("--client a b c", "quote its whole value"),
        ("--dryrun", "Did you mean `--dry-run`?"),
        ("--client node1", "The nearest name there is node01"),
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


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_map_in_utf_16_keeps_the_key(repo, encoding):
    script = '_UNMAPPED_BUT_VALID_ITEM_KEYS = {"resourcemap"}\n'
    site = '\ufeff[{"name": "a", "resourcemap": [{"value": 5, "location": ["all"]}]}]'
    repo.write({"site.json": site.encode(encoding)}, build=script)
    assert repo.run().says("site.json")
    assert repo.read("build") == script
