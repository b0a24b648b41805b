"""The baseline and --check."""

import json
import sys

import jsonschema
import pytest
from support.repo import PROJECT

VERSION_1 = (PROJECT / "tests/data/baseline-v1.json").read_text()
VERSION_2 = (PROJECT / "tests/data/baseline-v2.json").read_text()
VERSION_3 = (PROJECT / "tests/data/baseline-v3.json").read_text()
LEFTOVERS = """\
- {name: big, type: Boolean, resourcemap: [{value: yes, location: all ~node01}]}
- {name: heat, interval: 5, resourcemap: [{location: [default]}]}
- {name: seats, resourcemap: [{value: 4.0, location: [node02, node01]}]}
- {name: tapes, resourcemap: [{value: 1.50, location: [node03]}]}
"""
LIVE = "@0xd1c3f2a47b9e8605;\nstruct Resource { hostBased @0 :Bool; }\n"


def codes(repo, code):
    report = json.loads(repo.look("--check --format json", code).out)
    return [finding["code"] for finding in report["findings"]]


LATER = """\
- {name: disks, resourcemap: [{value: 2, location: [node02]}]}
- {name: none, resourcemap: []}
- {name: scratch, resourcemap: [{value: 800, location: [default]}]}
"""


def test_a_version_1_baseline_opens_whole_and_is_not_rewritten(repo):
    repo.write(resources=LEFTOVERS, schema=LIVE, baseline=VERSION_1)
    assert codes(repo, 0) == []
    assert repo.look().says("Nothing to do")
    repo.look("--update-baseline")
    repo.look("--freeze")


def test_a_version_1_baseline_keeps_every_line_when_it_grows(repo):
    repo.write(resources=LEFTOVERS + LATER, schema=LIVE, baseline=VERSION_1).run("--freeze")
    repo.run("--only scratch --no-wire --server all")
    assert repo.read("baseline") == VERSION_2.replace('"version": 2', '"version": 3')
    assert set(VERSION_1.splitlines()) - set(VERSION_2.splitlines()) == {'  "version": 1,'}
    assert codes(repo, 0) == []


FOLDED = "- {name: node01, resources: {scratch: 800}}\n- {name: node02, resources: {scratch: 1}}\n"


@pytest.mark.parametrize("text", [VERSION_2, VERSION_3])
def test_a_later_version_opens_whole_and_every_line_counts(repo, text):
    resources = LEFTOVERS + LATER.replace(", resourcemap: [{value: 800, location: [default]}]", "")
    repo.write(hosts=FOLDED, resources=resources, schema=LIVE, baseline=text)
    if text is VERSION_3:
        repo.write({"attic/resources.yaml": LEFTOVERS}, hosts=FOLDED + "- {name: desk01}\n")
    assert set(codes(repo, 0)) <= {"leftover-host", "excluded-cluster"}
    repo.look("--update-baseline")
    repo.write(hosts=repo.read("hosts") + "- {name: node03}\n")
    assert set(codes(repo, 1)) - {"excluded-cluster"} == {"missing-value"}


def test_version_1_spelled_values_by_the_type_field_alone(repo):
    line = '{"file": "src/configs/resources.yaml", "resource": "a", "value": "12.1", "location": ["all"], "kind": "entry"}'  # noqa: E501
    repo.write(
        resources="- {name: a, valueType: string, resourcemap: [{value: 12.10, location: all}]}\n",
        baseline=f'{{"version": 1, "accepted": [{line}]}}',
    )
    assert codes(repo, 0) == []


@pytest.mark.parametrize("text", [VERSION_1, VERSION_2, VERSION_3])
def test_each_version_follows_the_schema(text):
    schema = json.loads((PROJECT / "schemas/baseline.schema.json").read_text())
    jsonschema.validate(json.loads(text), schema)


def test_any_line_can_be_deleted(repo):
    repo.write(resources=LEFTOVERS, schema=LIVE)
    for line in VERSION_1.splitlines(keepends=True)[3:-3]:
        repo.write(baseline=VERSION_1.replace(line, ""))
        assert len(set(codes(repo, 1)) - {"stale-baseline"}) == 1


def test_each_kind_of_drift_has_its_code(repo):
    repo.write(schema=LIVE, baseline=VERSION_1.replace("hostBased", "distributions"))
    repo.write(
        resources=LEFTOVERS.replace("4.0", "5")
        + "- {name: a, resourcemap: [{value: 1, location: node01}]}\n"
        + "- {name: b, resourcemap: [{value: 1, location: nowhere}]}\n"
        + "- {name: c, resourcemap: []}\n"
    )
    assert codes(repo, 1) == [
        *("stale-baseline", "live-wire-field"),
        *("new-leftover", "unfolded-entry", "blocked-entry", "empty-map"),
    ]


def test_update_baseline_accepts_nothing_that_folds_or_is_blocked(repo):
    repo.write(
        resources=repo.read("resources") + "  - {name: b, resourcemap: [{value: 1, location: x}]}\n"
    )
    before = repo.files()
    assert repo.run("--update-baseline").says("b, gpus")
    assert json.loads(repo.read("baseline"))["accepted"] == [None]
    assert repo.files().keys() - before.keys() == {".resourcemap-baseline.json"}


def test_an_accepted_entry_passes_though_its_hosts_have_changed(repo):
    repo.write(
        hosts="- {name: a, model: epyc}\n",
        resources="- {name: x, resourcemap: [{value: 1, location: epyc}]}\n",
    )
    repo.run()
    assert codes(repo.write(hosts="- {name: a}\n"), 0) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        (VERSION_1.replace('"version": 1', '"version": 4'), "Upgrade"),
        (VERSION_3.replace('"per-host"', '"verify"'), "not understood"),
        (VERSION_1.replace('"skip"', '"other"'), "baseline.json:8:1"),
        (VERSION_1.replace('["default"]', "[[]]"), "item 3"),
        (VERSION_1.replace("    null", "<<<<<<< HEAD\n    null"), "merge conflict"),
    ],
)
@pytest.mark.parametrize("mode", ["", "--check", "--update-baseline"])
def test_a_baseline_that_is_not_understood_is_never_overwritten(repo, mode, text, message):
    assert repo.write(baseline=text).look(mode, 2).says(message)


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ("struct Resource { union { a @0 :Void; distributions @1 :Text; } }", ["live-wire-field"]),
        ('struct Resource { a @0 :Text = "}#"; hostBased\n@1 :Bool; }', ["live-wire-field"]),
        ('using import "resource.capnp".Resource;', ["live-wire-field"]),
        ("struct Resource { struct Inner { hostBased @0 :Bool; } enum E { hostBased @0; } }", []),
        ("struct Resource { } struct Queue { hostBased @0 :Bool; }", []),
    ],
)
def test_live_fields_are_found_without_compiling(repo, schema, expected):
    repo.write({"schemas/resource.capnp": LIVE}, resources="", schema=schema)
    assert codes(repo, len(expected)) == expected


def test_check_loads_no_slow_library(example):
    example.run()
    result = example.spawn("--check", command=[sys.executable, "-X", "importtime", "-m", "migrate"])
    assert result.code == 0
    assert "ruamel.yaml" in result.err
    slow = "libcst", "capnp", "ClusterShell", "rapidfuzz", "layout.host_search", "migrate.plan"
    assert not any(name in result.err for name in slow)


def test_a_file_that_two_clusters_share_is_accepted_once(repo):
    pool = "  - {value: 1, location: all}\n"
    repo.write(
        {"lab/hosts.yaml": repo.read("hosts")}, resources=f"- name: a\n  resourcemap:\n{pool}"
    )
    repo.path("lab/resources.yaml").symlink_to("../src/configs/resources.yaml")
    repo.run()
    assert codes(repo.write(resources=repo.read("resources") + pool), 1) == ["new-leftover"]


def test_a_baseline_in_a_new_folder(repo):
    repo.run("--baseline ci/accepted.json")
    assert json.loads(repo.read("ci/accepted.json"))["version"] == 3


def test_a_doubled_line_is_called_doubled(repo):
    line = VERSION_1.splitlines(keepends=True)[4]
    repo.write(resources=LEFTOVERS, schema=LIVE, baseline=VERSION_1.replace(line, line * 2))
    result = repo.look("--check")
    assert result.says("this line is doubled")
    assert not result.says("matches nothing")


@pytest.mark.parametrize("location", ["n[0000-9999]", "r[1-2]n[100-500,700-900].ib", "b n[8-11]"])
def test_a_range_that_is_accepted_is_not_expanded_again(repo, monkeypatch, location):
    repo.write(
        resources=f"- {{name: a, resourcemap: [{{value: 1, location: '{location}'}}]}}\n"
    ).run()
    monkeypatch.setattr("migrate.drift.ratchet._canonical", None)
    assert codes(repo, 0) == []
