"""A migration in stages, and keeping its values right afterwards."""

import re

import pytest
from support.repo import HOSTS, RESOURCES

STAGED = """\
resources:
  - name: gpus
    type: Numeric
    resourcemap:
      - {value: 4, location: [node01]}
  - name: scratch
    type: Numeric
    resourcemap:
      - {value: 800, location: [default]}
      - {value: 100, location: [retired9]}
"""
SETTINGS = '[tool.resourcemap-migrate]\nsnapshot = "values.txt"\n'
ALLOWS = '_UNMAPPED_BUT_VALID_ITEM_KEYS = {"resourcemap"}\n'


def drift(repo):
    result = repo.look("--check", None)
    codes = re.findall(r"error\[([a-z-]+)\]", result.out + result.err)
    assert result.code == bool(codes)
    return sorted(codes)


def test_one_repository_from_freeze_to_a_merged_old_branch(repo):
    repo.write({"pyproject.toml": SETTINGS}, resources=STAGED, build=ALLOWS)
    assert drift(repo) == ["blocked-entry", "blocked-entry", "changed-values", "unfolded-entry"]

    repo.run("--freeze")
    assert (drift(repo), repo.read("hosts"), repo.read("resources")) == ([], HOSTS, STAGED)
    repo.replace("resources", "value: 4", "value: 5")
    assert repo.look("--check", 1).says("the value on node01 has changed from 4 to 5")
    repo.write(resources=STAGED)

    repo.run("--only gpus")
    assert (drift(repo), repo.read("build")) == ([], ALLOWS)
    assert repo.look("--check").says("Waiting to be folded: scratch.")

    repo.run("--only scratch --park-unknown --server all")
    assert drift(repo) == []
    assert "resourcemap" not in repo.read("build")
    assert "pending" not in repo.read("baseline")

    repo.write(hosts=repo.read("hosts") + "  - name: node04\n")
    assert drift(repo) == ["missing-value"]
    repo.write(hosts=repo.read("hosts") + "    resources: {scratch: 0}\n")
    assert drift(repo) == ["changed-values"]
    repo.run("--update-baseline")
    assert drift(repo) == []

    repo.replace("hosts", "gpus: 4", "gpus: 40")
    assert repo.look("--check", 1).says("-gpus on node01 = 4 +gpus on node01 = 40")
    repo.replace("hosts", "gpus: 40", "gpus: 4")

    old_branch = "  - {name: disks, resourcemap: [{value: 2, location: [node02]}]}\n"
    repo.write(resources=repo.read("resources") + old_branch, build=ALLOWS)
    assert drift(repo) == ["unfolded-entry"]
    repo.run()
    assert drift(repo) == []
    assert "disks on node02 = 2" in repo.read("values.txt")


SHARING = """\
defaults:
  resources: {slots: 1}
hosts:
  - name: node01
    resources: &big {slots: 8, cuda: "12.10"}
  - name: node02
    resources: *big
  - name: node[03-04]
"""


@pytest.fixture
def locked(repo):
    declared = "- {name: slots, type: Numeric}\n- {name: cuda, type: String}\n"
    repo.write({"pyproject.toml": SETTINGS}, hosts=SHARING, resources=declared)
    repo.run("--update-baseline")
    return repo


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("{slots: 8,", "{slots: 8, gpus: 4,", "+gpus on node[01-02] = 4"),
        ("{slots: 1}", "{slots: 2}", "+slots on node[03-04] = 2"),
        ('"12.10"', "12.10", "+cuda on node[01-02] = 12.10"),
        ("    resources: *big\n", "", '-cuda on node[01-02] = "12.10"'),
    ],
    ids=["a leak through an anchor", "a changed default", "lost quotes", "deleted values"],
)
def test_the_snapshot_shows_what_changed_for_whom(locked, old, new, line):
    locked.replace("hosts", old, new)
    assert locked.look("--check", 1).says(line)


def test_the_snapshot_ignores_comments_order_and_formatting(locked):
    hosts = """\
hosts:  # reordered
  node04:
  node03:
  node[01-02]:
    resources: [cuda=12.10, slots=8.0]
defaults: {resources: {slots: 1}}
"""
    locked.write({"values.txt": locked.read("values.txt").replace("\n", "\r\n")}, hosts=hosts)
    locked.look("--check")


def test_a_narrowed_run_keeps_the_other_clusters_part_of_the_snapshot(locked):
    locked.write({"lab/hosts.yaml": HOSTS, "lab/resources.yaml": RESOURCES})
    locked.run("--resources lab/resources.yaml")
    assert re.findall(r"(?m)^\[.*", locked.read("values.txt")) == [
        "[lab/hosts.yaml]",
        "[src/configs/hosts.yaml]",
    ]
    locked.look("--check")


def test_the_last_screen_shows_what_goes_live(repo):
    pools = "".join(
        f"  - {{name: p{n}, resourcemap: [{{value: 1, location: all}}]}}\n" for n in range(30)
    )
    summary = repo.write(resources=RESOURCES + pools).look("--dry-run").err
    screen = "\n".join(summary.splitlines()[-23:])
    assert "gpus 0 -> 6" in screen
    assert "2 values on 2 hosts" in screen
