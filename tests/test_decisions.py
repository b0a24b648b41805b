"""Rules, skips and recorded options last through moves, renames and merges."""

import json
import random
import re
import shlex
import subprocess
from collections import Counter

import pytest
from support.repo import Repo

SITE_HOSTS = """\
hosts:
  - name: {0}1
    resources: {{slots: 8}}
  - name: {0}2
  - name: {0}door
"""
SITE_RESOURCES = """\
resources:
  - {{name: slots, type: Numeric}}
  - {{name: scratch, type: Numeric, resourcemap: [{{value: 500, location: [default]}}]}}
  - {{name: tapes, type: Numeric, resourcemap: [{{value: 2, location: [{0}1]}}]}}
  - {{name: gpus, type: Numeric, resourcemap: [{{value: 4, location: [{0}1, {0}2]}}]}}
  - {{name: seats, type: Numeric, resourcemap: [{{value: 25, location: [all]}}]}}
"""
DECIDING = "--skip tapes --per-host gpus --client edoor --client wdoor --server all"
IDENTITY = ["-c", "user.name=a", "-c", "user.email=a@example.org"]


def two_sites(root):
    repo = Repo(root)
    for site in ("east", "west"):
        repo.write({f"{site}/hosts.yaml": SITE_HOSTS.format(site[0])})
        repo.write({f"{site}/resources.yaml": SITE_RESOURCES.format(site[0])})
    repo.run(DECIDING)
    return repo.commit()


@pytest.fixture
def sites(tmp_path):
    return two_sites(tmp_path / "sites")


def errors(repo, folder=""):
    findings = json.loads(repo.look(f"{folder} --check --format json", None).out)["findings"]
    return [each for each in findings if each["severity"] != "notice"]


def codes(repo):
    return sorted(each["code"] for each in errors(repo))


def decisions(repo):
    """Read line by line, so that conflict markers do no harm."""
    lines = [json.loads(line) for line in re.findall(r'\{"file.*\}', repo.read("baseline"))]
    return {
        (line["file"], line["kind"], line.get("resource") or f"{line['option']}={line['value']}")
        for line in lines
        if line["kind"] in ("rule", "skip", "option")
    }


def moved(lines, old, new):
    return {(re.sub(rf"\A{old}/", f"{new}/", file), *rest) for file, *rest in lines}


def replace_all(repo, name, old, new):
    repo.write({name: repo.read(name).replace(old, new)})


def delete_lines(repo, text):
    lines = repo.read("baseline").splitlines(keepends=True)
    repo.write(baseline="".join(line for line in lines if text not in line))


def merge(repo, branch, style="merge"):
    """Whether the merge had a conflict."""
    try:
        repo.git(*IDENTITY, "-c", f"merge.conflictStyle={style}", "merge", "--no-commit", branch)
    except subprocess.CalledProcessError as error:
        assert b"CONFLICT" in error.stdout, error.stderr
        return True
    return False


@pytest.mark.parametrize("how", ["git mv", "committed", "mv", "link left behind", "new name"])
def test_one_moved_cluster_is_followed(sites, how):
    expected = moved(decisions(sites), "east", "north")
    update = "--update-baseline"
    if how in ("git mv", "committed"):
        sites.git("mv", "east", "north")
    else:
        sites.path("east").rename(sites.path("north"))
    if how == "committed":
        sites.commit().write({"README": ""}).commit()
    if how == "link left behind":
        sites.path("east").symlink_to("north")
    if how == "new name":
        sites.path("north/resources.yaml").rename(sites.path("north/defs.yaml"))
        expected = {(file.replace("north/resources", "north/defs"), *x) for file, *x in expected}
        update += " --resources north/defs.yaml"

    assert codes(sites) == ["broken-rule"]
    sites.look("", 1)
    assert sites.run(update).says("from east/resources.yaml to north/")
    assert {each for each in decisions(sites) if "resources=" not in each[2]} == expected
    assert codes(sites) == []
    sites.replace("north/hosts.yaml", "hosts:\n", "hosts:\n  - name: e3\n")
    assert codes(sites) == ["missing-value"]


def test_a_run_inside_the_moved_folder_folds_nothing_that_was_skipped(sites):
    sites.git("mv", "east", "north")
    sites.look("north", 1)
    sites.run("north --update-baseline")
    assert sites.look("north").says("Nothing to do")
    assert codes(sites) == []


@pytest.mark.parametrize("in_git", [True, False])
def test_a_run_above_a_project_that_moved_with_its_baseline_folds_nothing(repo, in_git):
    repo.run("--skip gpus")
    top = Repo(repo.root.parent)
    if in_git:
        top.commit()
    folder = repo.root.name
    assert top.look("", 1).says(f"only a run in {folder} reads it")
    assert codes(top) == ["broken-rule"]
    assert errors(top, folder) == []

    top.write({"east/hosts.yaml": SITE_HOSTS.format("e"), "east/resources.yaml": "resources: []"})
    [finding] = errors(top)
    [excluding] = re.findall("`(.*)`", finding["remedy"])
    top.run(f"--update-baseline {excluding}")
    assert codes(top) == []


def test_recorded_paths_move_with_their_folder(repo):
    repo.write({"src/attic/resources.yaml": "resources: []\n"})
    repo.write(build="_UNMAPPED_BUT_VALID_ITEM_KEYS = {'a'}\n")
    repo.path("hosts").rename(repo.path("src/nodes.yaml"))
    repo.run(
        "--hosts src/nodes.yaml --build src/xcecommon/build.py --snapshot src/values.txt "
        "--exclude src/attic/** --skip gpus"
    )
    repo.path("src").rename(repo.path("etc"))
    repo.run("--update-baseline")
    assert "src" not in repo.read("baseline")
    assert codes(repo) == []


def test_two_moved_clusters_are_left_to_the_user(sites):
    sites.git("mv", "east", "north")
    sites.git("mv", "west", "south")
    for mode in ("", "--update-baseline", "--freeze", "--check"):
        assert sites.look(mode, 1).says("write its new path")
    replace_all(sites, "baseline", "east/", "north/")
    sites.run("--update-baseline")
    assert codes(sites) == []


def test_a_deleted_clusters_lines_do_not_go_to_one_that_was_there_before(sites):
    sites.write({"lab/hosts.yaml": "hosts: [{name: l1}]\n"})
    sites.write({"lab/resources.yaml": "resources: [{name: scratch, type: Numeric}]\n"}).commit()
    sites.git("rm", "-r", "east")
    sites.look("--update-baseline", 1)
    sites.commit().look("--update-baseline", 1)
    delete_lines(sites, "east/")
    assert codes(sites) == []


@pytest.mark.parametrize("committed", [True, False])
def test_a_new_cluster_with_equal_resources_but_other_hosts_gets_no_lines(sites, committed):
    sites.write({"north/resources.yaml": sites.read("east/resources.yaml")})
    sites.write({"north/hosts.yaml": SITE_HOSTS.format("n")})
    sites.git("rm", "-r", "east")
    if committed:
        sites.commit()
    assert sites.look("--update-baseline", 1).says("east/resources.yaml, which is gone")


def test_outside_git_a_new_clusters_pool_does_not_inherit_per_host(repo):
    pool = "- {name: gpus, type: Numeric, resourcemap: [{value: 4, location: [node01, node02]}]}\n"
    repo.write(resources=pool).run("--per-host gpus")
    repo.write({"lab/hosts.yaml": repo.read("hosts"), "lab/resources.yaml": pool})
    repo.path("resources").unlink()
    assert repo.look("--update-baseline", 1).says("which is gone")


def test_outside_git_lines_that_name_no_resource_do_not_move(repo):
    repo.run("--client node02")
    repo.path("src/configs").rename(repo.path("etc"))
    assert repo.look("--update-baseline", 1).says("write its new path")


def test_outside_git_a_cluster_with_other_resources_is_not_taken_for_the_moved_one(repo):
    repo.write({"lab/hosts.yaml": "hosts: [{name: l1}]\n", "lab/resources.yaml": "resources: []\n"})
    repo.run("--skip gpus")
    repo.path("resources").unlink()
    repo.look("--update-baseline", 1)


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize("glob", ["attic", "/attic/", "attic/**"])
def test_an_excluded_cluster_is_not_migrated_after_a_move(repo, glob, in_git):
    repo.write(
        {"attic/hosts.yaml": repo.read("hosts"), "attic/resources.yaml": repo.read("resources")}
    )
    repo.run(["--exclude", glob])
    if in_git:
        repo.commit()
    repo.path("attic").rename(repo.path("old"))
    if in_git:
        repo.commit()
    assert repo.look("", 1).says("may have been meant for old/resources.yaml")
    replace_all(repo, "baseline", "attic", "old")
    assert repo.look().says("Nothing to do")


def test_an_exclude_for_a_folder_that_git_never_had_is_no_fault(sites):
    sites.run("--update-baseline --exclude backup")
    sites.write({"lab/hosts.yaml": SITE_HOSTS.format("l")})
    sites.write({"lab/resources.yaml": SITE_RESOURCES.format("l")}).commit()
    assert "broken-rule" not in codes(sites)


def test_a_renamed_hosts_file_is_named_anew_and_not_excluded(sites):
    sites.git("mv", "east/hosts.yaml", "east/nodes.yaml")
    [finding] = errors(sites)
    assert "--exclude" not in finding["remedy"]
    advice = re.search("`python -m migrate (.*?)`", finding["remedy"])[1]
    sites.run(advice.replace("PATH", "east/nodes.yaml"))
    assert codes(sites) == []


def test_a_cluster_that_a_sparse_checkout_leaves_out_is_not_gone(sites):
    sites.git("sparse-checkout", "set", "east")
    assert not sites.path("west").exists()
    assert errors(sites) == errors(sites, "east") == []
    sites.look("--update-baseline")


@pytest.mark.parametrize("name", ["scratch", "tapes", "gpus"])
def test_a_renamed_resource_stops_every_mode_until_its_lines_are_corrected(sites, name):
    for file in ("east/hosts.yaml", "east/resources.yaml"):
        replace_all(sites, file, name, "other")
    for mode in ("", "--dry-run", "--update-baseline", "--freeze", "--check"):
        assert sites.look(mode, 1).says(f"broken-rule]: the baseline has a decision about {name}")
    sites.write(baseline=re.sub(rf"(east/.*){name}", r"\1other", sites.read("baseline")))
    assert codes(sites) == []


def test_a_move_with_a_renamed_resource_is_left_to_the_user(sites):
    sites.git("mv", "east", "north")
    replace_all(sites, "north/resources.yaml", "tapes", "drives")
    assert sites.look("--update-baseline", 1).says("write its new path")


def test_a_skip_outlasts_its_map(sites):
    before, text = decisions(sites), sites.read("east/resources.yaml")
    sites.write({"east/resources.yaml": re.sub(r", resourcemap.*e1\]\}\]", "", text)})
    sites.run("--update-baseline")
    assert decisions(sites) == before
    assert sites.write({"east/resources.yaml": text}).look().says("Nothing was changed")


def test_a_per_host_line_finds_its_resource_in_an_unusual_layout(repo):
    entry = "{value: 2, location: [node01, node02]}"
    repo.write(resources=f"spec:\n  catalog:\n    ports: {{unit: each, resourcemap: [{entry}]}}\n")
    repo.run("--per-host ports")
    assert codes(repo) == []


def test_a_recorded_file_that_is_gone_is_named_anew_by_the_advice(repo):
    repo.path("hosts").rename(repo.path("old.yaml"))
    repo.run("--hosts old.yaml")
    repo.path("old.yaml").rename(repo.path("new.yaml"))
    [finding] = errors(repo)
    assert finding["code"] == "broken-rule"
    repo.run(
        re.search("`python -m migrate (.*?)`", finding["remedy"])[1].replace("PATH", "new.yaml")
    )
    assert '"new.yaml"' in repo.read("baseline")
    assert codes(repo) == []


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
@pytest.mark.parametrize("marker_size", [7, 12])
def test_a_merge_conflict_keeps_both_sides_and_not_their_ancestor(sites, style, marker_size):
    sites.write({".gitattributes": f"*.json conflict-marker-size={marker_size}\n"}).commit()
    before = decisions(sites)
    sites.git("branch", "topic")
    sites.replace("baseline", '"edoor"', '"e1"')
    sites.commit().git("checkout", "topic")
    sites.replace("baseline", '"edoor"', '"e[1-2] edoor"')
    assert merge(sites.commit(), "-", style)

    for mode in ("", "--dry-run", "--check"):
        assert sites.look(mode, 2).says("--update-baseline")
    assert sites.run("--update-baseline").says("keeping the lines of both sides")
    assert {each[2] for each in before - decisions(sites)} == {"client=edoor"}
    assert {each[2] for each in decisions(sites) - before} == {"client=e1", "client=e[1-2] edoor"}
    assert codes(sites) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_line_on_both_sides_of_a_conflict_is_kept_once(sites, newline):
    text = sites.read("baseline").replace("\n", newline)
    inner = f"<<<<<<<<< a{newline}x{newline}========={newline}>>>>>>>>> b{newline}"
    parts = ["<<<<<<< ours", text + "||||||| base", inner + "=======", text + ">>>>>>> theirs", ""]
    sites.write(baseline=newline.join(parts)).run("--update-baseline")
    assert sites.read("baseline") == text


def test_two_values_of_one_option_after_a_merge_are_left_to_the_user(sites):
    sites.git("branch", "topic")
    sites.run("--update-baseline --snapshot a.txt")
    sites.commit().git("checkout", "topic")
    sites.run("--update-baseline --snapshot b.txt")
    assert merge(sites.commit(), "-")
    sites.run("--update-baseline")
    assert sites.look("--check", 1).says("--snapshot takes one value, but the baseline records 2")
    delete_lines(sites, "b.txt")
    assert codes(sites) == []


class Maintainer:
    """Changes a repository at random, does as the tool says, and knows what has been decided."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.random = random.Random(seed)
        self.expected = decisions(repo)
        self.folders = ["east", "west"]
        self.moves = []  # old and new folders
        self.renames = []  # an index into `folders`, with old and new names
        self.count = 0

    def new_name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def move(self):
        index = self.random.randrange(2)
        old, new = self.folders[index], self.new_name("site")
        self.repo.git("mv", old, new)
        self.folders[index] = new
        self.expected = moved(self.expected, old, new)
        self.moves.append((old, new))

    def rename(self):
        named = [each for each in sorted(self.expected) if "client" not in each[2]]
        file, kind, what = self.random.choice(named)
        old, new = what.removeprefix("per-host="), self.new_name("name")
        for path in (file, file.replace("resources", "hosts")):
            self.repo.write({path: re.sub(rf"\b{old}\b", new, self.repo.read(path))})
        self.expected ^= {(file, kind, what), (file, kind, what.replace(old, new))}
        self.renames.append((self.folders.index(file.partition("/")[0]), old, new))

    def change_a_pool(self):
        path = f"{self.random.choice(self.folders)}/resources.yaml"
        entry = f"{self.new_name('3')}, location: [all]"
        self.repo.write({path: re.sub(r"\d+, location: \[all\]", entry, self.repo.read(path))})

    def add_a_client(self):
        folder, host = self.random.choice(self.folders), self.new_name("desk")
        self.repo.replace(f"{folder}/hosts.yaml", "hosts:\n", f"hosts:\n  - name: {host}\n")
        self.expected.add((f"{folder}/resources.yaml", "option", f"client={host}"))

    def run_any_command(self):
        folder = self.random.choice([".", *self.folders])
        self.repo.run(
            [folder, *self.random.choice([[], ["--update-baseline"], ["--freeze"]])], None
        )

    def merge_a_branch(self):
        """One side records a client, while the other moves a cluster or changes a pool."""
        self.follow_advice()
        branch = self.new_name("topic")
        self.commit().git("checkout", "-b", branch)
        self.add_a_client()
        self.follow_advice()
        self.commit().git("checkout", "-")
        self.random.choice([self.move, self.change_a_pool])()
        self.follow_advice()
        merge(self.commit(), branch, self.random.choice(["merge", "diff3", "zdiff3"]))
        self.follow_advice()
        self.commit()

    def commit(self):
        self.repo.git("add", "-A")
        self.repo.git(*IDENTITY, "commit", "--allow-empty", "-m", "a")
        return self.repo

    def follow_advice(self):
        for _ in range(12):
            found = errors(self.repo)
            if not found:
                return
            command = re.search("`python -m migrate (.*?)`", found[0]["remedy"])
            if command:
                self.repo.run(shlex.split(command[1]))
            else:
                self.correct_by_hand(found[0])
        pytest.fail(f"the advice never ends: {found}")

    def correct_by_hand(self, finding):
        assert re.search("write its new (path|name)", finding["remedy"]), finding
        text = self.repo.read("baseline")
        for old, new in self.moves:
            text = text.replace(f'"{old}/', f'"{new}/')
        for index, old, new in self.renames:
            text = re.sub(rf'("{self.folders[index]}/.*)"{old}"', rf'\1"{new}"', text)
        self.repo.write(baseline=text)

    def work(self, steps):
        events = [self.move, self.rename, self.change_a_pool, self.add_a_client]
        events += [self.run_any_command, self.merge_a_branch, self.follow_advice, self.commit]
        for event in self.random.choices(events, k=steps):
            before = Counter(kind for _, kind, _ in decisions(self.repo))
            event()
            assert Counter(kind for _, kind, _ in decisions(self.repo)) >= before
        self.follow_advice()


@pytest.mark.parametrize("seed", range(12))
def test_no_decision_is_lost_whatever_happens(sites, seed):
    maintainer = Maintainer(sites, seed)
    maintainer.work(steps=7)
    assert decisions(sites) == maintainer.expected
    for folder in maintainer.folders:
        # Neither the skipped map nor the pool has been folded.
        assert sites.read(f"{folder}/resources.yaml").count("resourcemap") == 2
