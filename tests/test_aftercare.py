"""Life after the migration: a bare --check, and reports that serve their reader."""

import json
import re
import shlex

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
    return sorted(finding["code"] for finding in findings)


def test_a_year_over_two_sites_with_no_option_on_check(sites):
    assert sites.run("--freeze --exclude attic --snapshot values.txt").out.endswith(BARE_CHECK)
    sites.run("--only disks")
    assert drift(sites) == []

    sites.replace("east/hosts.yaml", "disks: 2", "disks: 20")
    stage = sites.run("--only scratch --client edoor --client wdoor")
    assert stage.says("CI will fail on changed-values")
    assert "= 20" not in sites.read("values.txt")
    assert sites.look().says("Nothing to do. CI will fail")
    sites.replace("east/hosts.yaml", "disks: 20", "disks: 2")
    assert drift(sites) == []

    hint = re.search(r"`(--per-host gpus --resources east.*?)`", sites.look("--only gpus").out)
    assert sites.run(hint[1]).out.endswith("Run this in CI:\n" + BARE_CHECK)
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
    assert repo.look().says("CI will fail on changed-values")


def test_files_that_were_named_are_found_again_and_narrow_nothing(repo):
    repo.write({"odd/what.yaml": RESOURCES, "odd/who.yaml": HOSTS})
    result = repo.run("--resources odd/what.yaml --hosts odd/who.yaml --no-wire --park")
    assert result.says("CI will fail on unfolded-entry")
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


def test_moving_a_cluster_does_not_end_its_rules_in_silence(repo):
    repo.replace("resources", "[node03]", "[default]")
    repo.run()
    repo.path("src").rename(repo.path("etc"))
    assert drift(repo) == ["broken-rule"]
    assert repo.run("--update-baseline").says("- gpus: 2 on default (rule")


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


def test_advice_on_a_leftover_is_given_once(example):
    assert not example.look("--dry-run --only gpus").says("--per-host")
    assert example.run().says("--per-host verilog")
    again = example.look()
    assert again.says("Left as they are: scratch, verilog")
    assert not any(map(again.says, ["--per-host", "--park", "run time"]))


def test_the_examples_preview_fits_a_terminal():
    command = "python tests/example/src/xcecommon/build.py cluster.bin"
    result = Repo(PROJECT).spawn("--dry-run", "--verify", command)
    assert result.says("Builder Proved")
    assert sum(len(line) // 81 + 1 for line in result.err.splitlines()) < 24


def test_mentions_have_their_lines_with_code_first(repo):
    prose = {f"a{number}.md": "The resourcemap\nand resourcemap.\n" for number in range(7)}
    repo.write(prose | {"z/sum.py": "# resourcemap\nx = item['resourcemap']\n"})
    assert repo.look("--dry-run").says("nothing: z/sum.py:2: x = item['resourcemap'] a0.md:1")
    assert repo.look("--dry-run --exclude z --exclude a*.md").says("z/sum.py:2")


def test_markdown_opens_with_what_goes_live_and_folds_the_rest(example):
    page = example.look("--dry-run --format markdown").out
    opening, folded = page.split("<details>")[:2]
    assert opening.startswith("**Goes live")
    assert "Proved" in opening
    assert "verilog" in folded
    assert "verilog" not in opening


def test_an_ellipsis_stays_whole_in_markdown(repo):
    hosts = "".join(f"- {{name: {letter}x, resources: {{a: 1}}}}\n" for letter in "abcdefghij")
    repo.write(hosts=hosts).write(
        resources="- {name: b, resourcemap: [{value: 1, location: default}]}"
    )
    assert ", ... (10 in all)" in repo.look("--dry-run --format markdown").out


def test_a_command_with_a_backtick_in_a_name_is_one_span_and_works(repo):
    repo.write(resources='- {name: "a`b", resourcemap: [{value: 1, location: all}]}\n')
    hint = re.search(r"`(--per-host [^`]*)`", repo.look("--dry-run --format markdown").out)[1]
    assert repo.spawn(command=["bash", "-c", f"python -m migrate {hint}"]).says("3 values")


def test_uncommitted_changes_survive_the_way_to_undo(repo):
    assert not repo.commit().look("--dry-run").says("uncommitted")
    before = repo.write(hosts="# not yet committed\r\n" + HOSTS.replace("\n", "\r\n")).files()
    assert repo.look("--dry-run").says("hosts.yaml has uncommitted changes")
    undo = re.search(r"(?m)^  (patch .*)", repo.run().out)[1]
    assert repo.spawn(command=shlex.split(undo)).code == 0
    assert repo.files() == before
