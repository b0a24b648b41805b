"""The four formats, and that users' text stays text in each."""

import contextlib
import json
import os
import pty
import re
import subprocess

import jsonschema
import pytest
from support.repo import BUILD, HOSTS, MIGRATE, PROJECT, RESOURCES

from migrate.wording import option

NASTY = "::a,b%0A\n::error::\x1b[31m'$(x)"
POOL = "- name: {}\n  resourcemap: [{{value: 4, location: all}}]\n"
REPORT_SCHEMA = json.loads((PROJECT / "schemas/report.schema.json").read_text())
RUNS = [
    ("--dry-run", 0),
    ("--park", 0),
    ("--update-baseline", 0),
    ("--freeze", 0),
    ("--only gpus --snapshot values.txt", 0),
    (f"--dry-run --verify '{BUILD}' --built cluster.bin", 0),
    ("--check", 1),
    ("--verify false", 1),
    ("--dry-run --hosts other.yaml", 1),
    ("--hosts nothing.yaml", 2),
    ("--no-such-option", 2),
]


@pytest.mark.parametrize(("arguments", "code"), RUNS)
def test_json_follows_its_schema(example, arguments, code):
    example.write({"other.yaml": HOSTS, "src/configs/queues.yaml": "- select[gpus>0]\n"})
    report = json.loads(example.run(f"{arguments} --format json", code).out)
    jsonschema.validate(report, REPORT_SCHEMA)
    assert report["exit_code"] == code
    assert bool(report["findings"]) == bool(code)


@pytest.mark.parametrize(("arguments", "code"), RUNS)
def test_ci_formats_work_in_every_mode(example, tmp_path, arguments, code):
    twin = example.write({"other.yaml": HOSTS}).copy(tmp_path / "twin")
    issues = json.loads(example.run(f"{arguments} --format gitlab", code).out)
    annotations = twin.run(f"{arguments} --format github", code).out.splitlines()
    assert len({issue["fingerprint"] for issue in issues}) == len(issues) == len(annotations)
    assert any(line.startswith("::error ") for line in annotations) == bool(code)
    assert all(line.startswith(("::error ", "::notice ")) for line in annotations)
    assert all(issue["location"]["lines"]["begin"] >= 1 for issue in issues)


def test_a_style_from_an_option_ends_as_unproved(repo):
    result = repo.write(hosts="- name: node01\n- name: node03\n").run("--style mapping")
    assert result.says("Written, but unproved")
    assert not result.says("is done")


def test_json_carries_the_patch(repo):
    assert (
        json.loads(repo.look("--dry-run --format json").out)["patch"] == repo.look("--dry-run").out
    )


def test_a_fingerprint_survives_a_move(repo):
    def fingerprints():
        return [
            issue["fingerprint"]
            for issue in json.loads(repo.look("--check --format gitlab", 1).out)
        ]

    before = fingerprints()
    repo.write(resources="# moved\n" + RESOURCES)
    assert fingerprints() == before


def test_ci_paths_count_from_where_the_job_runs(repo):
    assert "file=src/configs/resources.yaml," in repo.look("src --check --format github", 1).out


def test_github_escapes(repo):
    repo.write(
        {"a,b:c%\n/hosts.yaml": HOSTS, "a,b:c%\n/resources.yaml": POOL.format(json.dumps(NASTY))},
        resources="",
    )
    [line] = repo.look("--check --format github", 1).out.splitlines()
    assert line.startswith("::error file=a%2Cb%3Ac%25%0A/resources.yaml,line=2,col=17,title=")
    assert r"::a,b%250A\n::error::\x1b[31m" in line
    assert line.isprintable()


@pytest.mark.parametrize(("mode", "code"), [("--check", 1), ("", 0)])
def test_text_never_acts_on_a_terminal_or_a_log(repo, mode, code):
    result = repo.write(resources=POOL.format(json.dumps(NASTY))).run(mode, code)
    assert r"\x1b[31m" in result.out
    for line in result.out.split("\n"):
        assert line.isprintable()
        assert not line.lstrip().startswith("::")


def test_json_keeps_names_whole(repo):
    repo.write(resources=POOL.format(json.dumps(NASTY)))
    assert json.loads(repo.look("--check --format json", 1).out)["findings"][0]["resource"] == NASTY


@pytest.mark.parametrize("name", [NASTY, "a b", "é'"])
def test_a_suggested_option_survives_the_shell(name):
    command = f"printf %s {option('--skip', name)}"
    assert (
        subprocess.run(["bash", "-c", command], capture_output=True).stdout.decode()
        == f"--skip{name}"
    )


def test_thousands_of_findings_stay_readable(repo):
    entries = "".join(f"  - {{value: 1, location: ghost{number}}}\n" for number in range(3000))
    repo.write(resources=f"- name: gpus\n  resourcemap:\n{entries}")
    for mode in ("--check", "--dry-run"):
        result = repo.look(mode, 1)
        assert result.says("and 2,990 more for gpus")
        assert (result.out + result.err).count("\n") < 40


def test_a_suggestion_is_found_among_many_hosts(repo):
    repo.write(
        hosts="- {name: 'node[0001-2000]', resources: {a: 1}}\n",
        resources=RESOURCES.replace("node01", "nod1234"),
    )
    assert repo.look("", 1).says("the nearest name is node1234")


def test_prefer_hosts_lists_each_dropped_value(repo):
    repo.replace("hosts", "slots: 8", "gpus: 8")
    assert repo.run("--prefer-hosts").says(
        "the live value 8 stays on node01, and the map's 4 is dropped"
    )


def read_all(controller):
    data = b""
    with contextlib.suppress(OSError):  # how Linux says that the other side has closed
        while chunk := os.read(controller, 65536):
            data += chunk
    os.close(controller)
    return data.decode()


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals_that_want_it(repo, no_color, coloured):
    controller, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    with subprocess.Popen(
        [*MIGRATE, "--dry-run"], cwd=repo.root, stdout=terminal, stderr=terminal, env=environment
    ):
        os.close(terminal)
        shown = read_all(controller)
    assert "Goes live" in shown
    assert re.search(r"proving the meaning.*\r\x1b\[K(\x1b\[1m)?--- ", shown)
    assert bool(re.search(r"\x1b\[\d+m", shown)) == coloured
    assert "\x1b" not in "".join(repo.spawn("--dry-run", env=environment)[1:])


@pytest.mark.parametrize("columns", [80, 200])
def test_prose_wraps_to_the_width(example, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    example.replace("hosts", "hosts:", "machines_of_the_cluster:")
    widest = max(map(len, example.write(build="").look("--dry-run").err.splitlines()))
    assert columns / 2 < widest <= columns
