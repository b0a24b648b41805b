"""The advice of --check, followed to the letter."""

import json
import re

import pytest
from support.repo import HOSTS

DEFAULT = "- {name: scratch, type: Numeric, resourcemap: [{value: 500, location: [default]}]}\n"
GPUS = "- {name: gpus, type: Numeric, resourcemap: [{value: 8, location: [node02, node03]}]}\n"
SEATS = "- {name: seats, type: Numeric, resourcemap: [{value: 25, location: [all]}]}\n"


def findings(repo):
    return json.loads(repo.look("--check --format json", None).out)["findings"]


def commands(finding):
    return re.findall(r"`python -m migrate (.*?)`", finding["remedy"])


def shown_edit(repo):
    return re.findall(r"(?m)^  ([+-].*)", repo.look("--check", 1).out)


@pytest.mark.parametrize(
    ("values", "new_host", "edit"),
    [
        ("\n    slots: 8", "", ["+  resources:", "+    scratch: 500"]),
        ("\n    slots: 8", "  resources:\n    slots: 1\n", ["+    scratch: 500"]),
        (' {slots: "8"}', "", ['+  resources: {scratch: "500"}']),
        (" [slots=8]", "", ["+  resources: [scratch=500]"]),
        (' "(slots=8)"', "", ['+  resources: "(scratch=500)"']),
        (" [{name: slots, value: 8}]", "", ["+  resources: [{name: scratch, value: 500}]"]),
        (
            "\n    slots: 8",
            "  resources: [ssd, slots=1]\n",
            ["-  resources: [ssd, slots=1]", "+  resources: [ssd, slots=1, scratch=500]"],
        ),
    ],
)
def test_a_missing_value_is_shown_in_the_hosts_own_style(repo, values, new_host, edit):
    repo.write(hosts=f"- name: a\n  resources:{values}\n", resources=DEFAULT).run("--server all")
    hosts = repo.read("hosts") + "- name: b\n" + new_host
    assert shown_edit(repo.write(hosts=hosts)) == edit

    for line in edit:
        hosts = hosts + line[1:] + "\n" if line[0] == "+" else hosts.replace(line[1:] + "\n", "")
    repo.write(hosts=hosts).look("--check")


@pytest.mark.parametrize("value", ['"12.10"', '"007"', '"true"', '"4"', "4", "true", "A100", "a b"])
@pytest.mark.parametrize("section", ["string", "resources"])
def test_a_new_host_is_told_to_add_what_the_other_hosts_got(repo, section, value):
    resources = f"{section}:\n" + DEFAULT.replace("type: Numeric, ", "").replace("500", value)
    repo.write(hosts="- name: a\n  resources:\n    slots: 8\n", resources=resources)
    repo.run("--key resources --server all")
    folded = repo.read("hosts").splitlines()[-1]
    repo.write(hosts=repo.read("hosts") + "- name: b\n  resources:\n    slots: 8\n")
    assert shown_edit(repo) == ["+" + folded]


@pytest.mark.parametrize(
    "values",
    ["{scratch: }", "{scratch: ~}", '{scratch: ""}', "{scratch: []}", "[scratch=]", "[scratch]"],
)
def test_an_empty_value_does_not_satisfy_a_rule(repo, values):
    repo.write(resources=DEFAULT).run("--server all")
    repo.write(hosts=repo.read("hosts") + f"  - {{name: node04, resources: {values}}}\n")
    assert repo.look("--check", 1).says("node04 has scratch with no value")


@pytest.mark.parametrize(
    ("type", "value", "problem"),
    [
        ("Numeric", "TODO", "set to TODO, which is not a number"),
        ("Numeric", "'???'", "set to '???', which is not a number"),
        ("Numeric", "false", "set to false, which is not a number"),
        ("Boolean", "TODO", "set to TODO, which is not true or false"),
        *[("Numeric", each, "") for each in ("0", "'1.5'", "2T", "unlimited", "!env X", "'${X}'")],
        ("Boolean", "no", ""),
        ("String", "TODO", ""),
    ],
)
def test_only_a_value_of_the_resources_type_satisfies_a_rule(repo, type, value, problem):
    repo.write(resources=DEFAULT.replace("Numeric", type).replace("500", "1")).run("--server all")
    repo.write(hosts=repo.read("hosts") + f"  - {{name: n4, resources: {{scratch: {value}}}}}\n")
    if problem:
        assert repo.look("--check", 1).says(f"n4 has scratch {problem}")
    else:
        assert findings(repo) == []


def test_an_empty_default_does_not_satisfy_a_rule(repo):
    repo.write(resources=DEFAULT).run("--server all")
    hosts = repo.read("hosts") + "  - {name: node04, resources: {slots: 1}}\n"
    repo.write(hosts="defaults: {resources: {scratch: 1}}\n" + hosts).look("--check")
    repo.write(hosts="defaults: {resources: {scratch: }}\n" + hosts).look("--check", 1)


def test_a_host_that_two_rules_reach_is_told_its_groups_value(repo):
    hosts = "- {name: a, model: big, resources: {slots: 1}}\n- {name: b}\n"
    resources = DEFAULT.replace("}]", "}, {value: 900, location: [big]}]")
    repo.write(hosts=hosts, resources=resources).run("--per-host scratch --server all")
    repo.write(hosts=repo.read("hosts") + "- {name: c, model: big}\n")
    assert shown_edit(repo)[1:] == ["+- {name: c, model: big, resources: {scratch: 900}}"]


def test_the_command_for_clients_names_every_host(repo):
    repo.write(resources=DEFAULT).run("--server all")
    repo.write(hosts=repo.read("hosts") + "  - name: r[1,3,5,7,9]x[1,4,9,16]-desk[1,3]\n")
    [finding] = findings(repo)
    repo.run(*commands(finding))
    assert findings(repo) == []


def test_no_suggested_command_changes_a_hosts_file(repo):
    repo.run()
    blocked = "- {name: b, resourcemap: [{value: 1, location: nowhere}]}\n"
    per_host = "- {name: c, resourcemap: [{value: 1, location: node01}]}\n"
    repo.write(resources=GPUS + SEATS + blocked + per_host)
    hosts = repo.read("hosts")
    suggested = [command for finding in findings(repo) for command in commands(finding)]
    assert len(suggested) == 6
    for command in suggested:
        repo.run(command, None)
        assert repo.read("hosts") == hosts


@pytest.mark.parametrize("way", ["fold", "skip"])
def test_a_returned_map_has_two_ways_out(repo, way):
    repo.run()
    repo.write(
        resources=GPUS.replace("node03", "node04"), hosts=repo.read("hosts") + "  - name: node04\n"
    )
    assert repo.run("--update-baseline").says("Not accepted")
    [finding] = findings(repo)
    assert finding["code"] == "unfolded-entry"
    skip, preview = commands(finding)
    assert "add `--per-host gpus` to" in finding["remedy"]
    if way == "fold":
        repo.apply(repo.look(f"{preview} --per-host gpus").out)
    else:
        repo.run(skip)
    assert findings(repo) == []
    assert repo.read("hosts").count("gpus: 8") == (2 if way == "fold" else 0)


def test_freezing_a_returned_map_does_not_make_it_a_pool(repo):
    repo.run()
    repo.write(resources=GPUS).run("--freeze")
    repo.run("--update-baseline")
    assert re.findall(r'"kind": "(.*)"', repo.read("baseline")) == ["pending"]


def test_advice_on_a_map_spares_its_namesake_in_another_cluster(repo):
    repo.write({"lab/hosts.yaml": HOSTS, "lab/resources.yaml": GPUS}).run()
    repo.write(resources=GPUS.replace("node03", "node01").replace("8", "4"))
    [finding] = findings(repo)
    skip, preview = commands(finding)
    patch = repo.look(f"{preview} --per-host gpus").out
    assert "+++ b/src/configs/hosts.yaml" in patch
    assert "+++ b/lab/" not in patch
    repo.run(skip)
    assert repo.read("baseline").count('"skip"') == 1


def test_advice_on_a_host_spares_its_namesake_in_another_cluster(repo):
    lab = {"lab/hosts.yaml": HOSTS.replace("node03", "door"), "lab/resources.yaml": DEFAULT}
    repo.write(lab, resources=DEFAULT).run("--server all")
    repo.write(hosts=repo.read("hosts") + "  - name: door\n")
    [finding] = findings(repo)
    [as_client] = commands(finding)
    repo.run(as_client)
    assert repo.read("baseline").count('"client"') == 1
    assert findings(repo) == []


def test_a_snapshot_that_has_moved_can_be_recorded_at_its_new_path(repo):
    repo.write(resources=DEFAULT).run("--snapshot old.txt --server all")
    (repo.root / "old.txt").rename(repo.root / "new.txt")
    [finding] = findings(repo)
    assert "add --snapshot and its new path" in finding["remedy"]
    [command] = commands(finding)
    repo.run(f"{command} --snapshot new.txt")
    assert findings(repo) == []
    assert not (repo.root / "old.txt").exists()


def test_a_changed_pool_stays_a_pool_after_a_migration(repo):
    hosts = HOSTS.replace("slots", "seats", 1)
    repo.write(hosts=hosts, resources=SEATS).run()
    repo.replace("resources", "25", "30")
    repo.run()
    [finding] = findings(repo)
    assert "changed from 25 to 30" in finding["message"]
    assert commands(finding) == ["--update-baseline"]
    repo.run("--update-baseline")
    assert findings(repo) == []


def test_a_preview_says_that_the_check_would_fail(repo):
    repo.run()
    assert not repo.look("--dry-run").says("--check")
    repo.write(resources=SEATS)
    assert repo.look("--dry-run").says(
        "Nothing would change, but `--check` fails, because seats has a new or changed map."
    )


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("[node01, node03]", "node02 has left the pool of 25"),
        ("['node[01-05]']", "node[04-05] have joined the pool of 25"),
        ("[node01, node02, node04]", "node04 has joined and node03 has left the pool of 25"),
        ("[all]", "the pool of 25 has moved from node[01-03] to all"),
    ],
)
def test_a_pool_with_other_hosts_says_who_came_and_went(repo, location, message):
    hosts = HOSTS + "  - name: node04\n  - name: node05\n"
    repo.write(hosts=hosts, resources=SEATS.replace("all", "node01, node02, node03")).run()
    [finding] = findings(repo.write(resources=SEATS.replace("[all]", location)))
    assert finding["message"] == f"seats: {message}. The controller does not receive this map"


def test_no_command_of_the_check_multiplies_a_pool(repo):
    repo.run()
    [finding] = findings(repo.write(resources=SEATS))
    assert commands(finding) == ["--update-baseline", "--dry-run"]
    assert "which makes 75 in the cluster, add `--per-host seats`" in finding["remedy"]


def test_the_first_command_for_a_new_flag_folds_it(repo):
    repo.run()
    flag = "- {name: avx, type: Boolean, resourcemap: [{value: true, location: [node01, node02]}]}"
    [finding] = findings(repo.write(resources=flag))
    repo.apply(repo.look(commands(finding)[0]).out)
    assert findings(repo) == []
    assert repo.read("hosts").count("avx: true") == 2


def test_the_check_leads_to_splitting_a_new_map(repo):
    repo.run()
    entries = "{value: 1, location: node01}, {value: 5, location: [node02, node03]}"
    repo.write(resources=f"- {{name: tokens, resourcemap: [{entries}]}}\n")
    repo.apply(repo.look(commands(findings(repo)[0])[-1]).out)
    assert findings(repo) == []
    assert repo.read("hosts").count("tokens") == 1
