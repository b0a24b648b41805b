"""The options and the snapshot that the baseline records, so that a bare --check is enough."""

import json
import re

import pytest
from support.repo import BUILD, HOSTS, PROJECT, RESOURCES, Repo

BARE_CHECK = "  python -m migrate --check\n"
SITE = """\
hosts:
  - name: {0}1
    groups: [a100]
    resources:
      slots: 8
  - name: {0}2
    groups: [a100]
  - name: {0}3
  - name: {0}door
    role: gateway
"""
MAPS = """\
resources:
  - name: gpus
    type: Numeric
    resourcemap:
      - {{value: 4, location: [a100]}}
  - name: disks
    type: Numeric
    resourcemap:
      - {{value: 2, location: [{0}3]}}
  - name: scratch
    type: Numeric
    resourcemap:
      - {{value: 500, location: [default]}}
"""


@pytest.fixture
def sites(tmp_path):
    files = {"attic/resources.yaml": RESOURCES}
    for site in ("east", "west"):
        files[f"{site}/hosts.yaml"] = SITE.format(site[0])
        files[f"{site}/resources.yaml"] = MAPS.format(site[0])
    return Repo(tmp_path / "sites").write(files).commit()


def drift(repo):
    findings = json.loads(repo.look("--check --format json", None).out)["findings"]
    return sorted(each["code"] for each in findings if each["code"] != "excluded-cluster")


def test_a_year_over_two_sites_with_no_option_on_check(sites):
    assert sites.run("--freeze --exclude attic --snapshot values.txt").out.endswith(BARE_CHECK)
    sites.run("--only disks")
    assert drift(sites) == []

    sites.replace("east/hosts.yaml", "disks: 2", "disks: 20")
    stage = sites.run("--only scratch --client edoor --client wdoor --server all")
    assert stage.says("`--check` fails, because hosts' values differ from the snapshot")
    assert "= 20" not in sites.read("values.txt")
    assert sites.look().says("Nothing was changed, but `--check` fails")
    sites.replace("east/hosts.yaml", "disks: 20", "disks: 2")
    assert drift(sites) == []

    folded = sites.run("--per-host gpus --resources east/resources.yaml")
    assert folded.out.endswith("Run this in CI:\n" + BARE_CHECK)
    assert "gpus" not in sites.read("west/hosts.yaml")
    sites.replace("west/resources.yaml", "value: 4", "value: 5")
    assert drift(sites) == ["new-leftover"]
    assert sites.run("--update-baseline").says("gpus: 5 on a100 (entry, in west/resources.yaml)")

    pool = "    resourcemap: [{value: 8, location: [e3, e4]}]\n  - name: disks"
    sites.replace("east/resources.yaml", "  - name: disks", pool)
    sites.write({"east/hosts.yaml": sites.read("east/hosts.yaml") + "  - name: e4\n"})
    assert drift(sites) == ["missing-value", "unfolded-entry"]
    sites.replace("east/hosts.yaml", "name: e4", "{name: e4, resources: {scratch: 1}}")
    sites.run()
    assert sites.run("--update-baseline").says("+scratch on e4 = 1")
    assert drift(sites) == []

    sites.write({"east/hosts.yaml": sites.read("east/hosts.yaml") + "  - {name: edesk}\n"})
    advice = re.search(r"`python -m migrate (.*?)`", sites.look("--check", 1).out)
    sites.run(advice[1])
    sites.write({"east/hosts.yaml": sites.read("east/hosts.yaml").replace("a100", "cards")})
    assert drift(sites) == ["broken-rule"]
    sites.replace("baseline", '["a100"], "kind": "rule"', '["cards"], "kind": "rule"')
    assert drift(sites) == []


def test_deleting_a_line_ends_an_option_and_a_typed_one_replaces_it(repo):
    repo.run("--snapshot a.txt")
    repo.run("--snapshot b.txt")
    assert "a.txt" not in repo.read("baseline")
    repo.replace("hosts", "gpus: 4", "gpus: 40")
    repo.write({"pyproject.toml": '[tool.resourcemap-migrate]\nsnapshot = "a.txt"\n'})
    assert repo.look("--check", 1).says("--- a/a.txt")
    repo.path("pyproject.toml").unlink()
    repo.write(baseline=re.sub(r".*b\.txt.*\n", "", repo.read("baseline"))).look("--check")


def test_a_deleted_snapshot_is_not_written_anew_by_a_migration(repo):
    repo.run("--snapshot values.txt")
    repo.path("values.txt").unlink()
    assert repo.look().says("because this snapshot file does not exist (values.txt)")


def test_files_that_were_named_are_found_again_and_narrow_nothing(repo):
    repo.write({"odd/what.yaml": RESOURCES, "odd/who.yaml": HOSTS})
    result = repo.run("--resources odd/what.yaml --hosts odd/who.yaml --no-wire --park")
    assert result.says("`--check` fails, because gpus has a new or changed map")
    assert re.findall(r'"option": "(\w+)"', repo.read("baseline")) == ["hosts", "resources"]
    repo.run()
    repo.write({"odd/what.yaml": RESOURCES.replace("node03", "node02")})
    assert drift(repo) == ["unfolded-entry"] * 2


def test_options_from_a_subfolder_count_from_the_top(tmp_path):
    top = Repo(tmp_path).write({"README": ""}).commit()
    inner = Repo(tmp_path / "xce").write(
        {"old/resources.yaml": RESOURCES}, hosts=HOSTS, resources=RESOURCES
    )
    inner.run("--exclude old --snapshot values.txt")
    assert drift(top) == drift(inner) == []
    inner.replace("hosts", "gpus: 4", "gpus: 40")
    assert drift(top) == drift(inner) == ["changed-values"]


def test_a_run_in_one_sites_folder_leaves_the_other_site_alone(sites):
    sites.run("--freeze --exclude attic --snapshot values.txt")
    sites.look("east --check")
    sites.run("east --only disks")
    assert "disks on e3 = 2" in sites.read("values.txt")
    assert drift(sites) == []


def test_a_released_snapshot_opens_whole(repo):
    folder = PROJECT / "tests/data/snapshot"
    repo = Repo(repo.root / "old").write({p.name: p.read_bytes() for p in folder.iterdir()})
    released = repo.read("values.txt")
    assert not repo.look("--check --snapshot values.txt", 1).says("changed-values")
    repo.run("--snapshot values.txt")
    assert repo.read("values.txt").replace("gpus on n02 = 4\n", "") == released
    assert drift(repo) == []


def test_a_leftover_that_names_a_host_that_is_gone_is_a_notice(example):
    example.run("--snapshot values.txt")
    example.replace("hosts", "login02", "login03")
    assert example.look("--check").says("notice[leftover-host]: verilog")


def test_the_other_sites_message_is_no_fault_of_a_narrowed_run(example):
    example.write(
        {"west/hosts.yaml": "hosts:\n  - name: w1\n", "west/resources.yaml": "resources: []\n"}
    )
    example.replace("build", 'SRC / "configs"', "Path(sys.argv[2])")
    west = BUILD.replace("cluster.bin", "west.bin west")
    command = ["--verify", f"{BUILD} src/configs && {west}", "--built", "cluster.bin"]
    narrowed = ["--built", "west.bin", "--resources", "src/configs/resources.yaml"]
    assert example.run([*command, *narrowed]).says("Builder Proved")


def test_a_site_that_records_its_own_snapshot_leaves_the_others_in_force(sites):
    sites.run("--freeze --exclude attic")
    sites.run("east --update-baseline --snapshot values.txt")
    sites.run("west --update-baseline --snapshot values.txt")
    assert drift(sites) == []
    for site in ("east", "west"):
        sites.replace(f"{site}/hosts.yaml", "slots: 8", "slots: 9")
    assert drift(sites) == ["changed-values"] * 2


def test_an_option_typed_for_every_cluster_replaces_one_clusters_own(sites):
    sites.run("--freeze --exclude attic")
    sites.run("--update-baseline --resources east/resources.yaml --snapshot east.txt")
    sites.run("--update-baseline --snapshot all.txt")
    assert "east.txt" not in sites.read("baseline")
    assert "[east/hosts.yaml]" in sites.read("all.txt")


def test_two_excludes_that_look_alike_from_a_subfolder_are_both_kept(sites):
    sites.run("--freeze --exclude /attic --exclude /east/attic")
    sites.run("east --only disks")
    assert re.findall(r'"(/.*attic)"', sites.read("baseline")) == ["/attic", "/east/attic"]


def test_hosts_is_recorded_if_it_chooses_between_two_usual_names(repo):
    repo.write({"src/configs/hosts.yml": "hosts: []\n"})
    repo.run("--hosts src/configs/hosts.yaml --snapshot values.txt")
    assert drift(repo) == []


def test_a_hosts_option_that_fits_no_cluster_is_an_error(sites):
    for site in ("east", "west", "attic"):
        sites.write({f"{site}/resources.yaml": "resources: []\n"})
    sites.write({"nodes.yaml": HOSTS})
    assert sites.look("--update-baseline --hosts nodes.yaml", 2).says("--resources")


@pytest.mark.parametrize("site", ["east", "west"])
def test_a_snapshot_outlives_the_renaming_of_a_hosts_file(sites, site):
    for each in ("east", "west"):
        sites.write({f"{each}/resources.yaml": "resources: []\n"})
    sites.run("--update-baseline --exclude attic --snapshot values.txt")
    sites.git("mv", f"{site}/hosts.yaml", f"{site}/nodes.yaml")
    sites.look("--update-baseline", 2)
    advice = re.search(r"`python -m migrate (.*?)`", sites.look("--check", 2).err)[1]
    sites.run(advice.replace("PATH", f"{site}/nodes.yaml"))
    assert drift(sites) == []
    sites.replace(f"{site}/nodes.yaml", "slots: 8", "slots: 9")
    assert drift(sites) == ["changed-values"]


@pytest.mark.parametrize("gone", ["west", "west/resources.yaml"])
def test_a_snapshot_notices_a_cluster_that_is_gone(sites, gone):
    sites.write({"west/resources.yaml": "resources: []\n"})
    sites.run("--freeze --exclude attic --snapshot values.txt")
    sites.git("rm", "-rf", gone)
    assert sites.look("--check", 1).says("-slots on w1 = 8")
    sites.run("--only disks")
    assert drift(sites) == ["changed-values"]
    sites.run("--update-baseline")
    assert drift(sites) == []


def test_an_excluded_cluster_is_named_only_while_it_has_a_map(sites):
    sites.run("--freeze --exclude attic")
    assert sites.look("--check").says("attic/resources.yaml:6:1: notice[excluded-cluster]")
    sites.write({"attic/resources.yaml": "resources: []\n# resourcemap: gone\n"})
    assert not sites.look("--check").says("attic")
