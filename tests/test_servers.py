"""The question about which hosts run jobs: when it is asked, and what its table shows."""

import json
import random

from support.repo import Repo

DEFAULT = "- {name: slots}\n- {name: scratch, resourcemap: [{value: 900, location: default}]}\n"
VALUES = "resources: {slots: 8}"


def table(tmp_path, hosts, options=""):
    """The lines of the question, each with single spaces. It is empty if nothing is asked."""
    repo = Repo(tmp_path / "repo").write(hosts=hosts, resources=DEFAULT)
    result = repo.look(f"--dry-run --format json {options}", None)
    findings = json.loads(result.out)["findings"]
    assert [finding["code"] for finding in findings] == ["unconfirmed"] * result.code
    rows = [row for finding in findings for row in finding["message"].splitlines()[1:]]
    return [" ".join(row.split()) for row in rows]


def hosts_with(fields):
    return "".join(f"- {{name: n{n:03}, {VALUES}, {each}}}\n" for n, each in enumerate(fields))


def test_the_question_lists_the_hosts_and_what_divides_them(tmp_path):
    hosts = f"""\
hosts:
- {{name: 'master[01-02]', max_jobs: 0}}
- {{name: web01}}
- {{name: 'cn[001-002,004-016,018-120]', {VALUES}}}
- {{name: 'cn[003,017]', state: retired}}
partitions:
- {{name: main, nodes: 'cn[001-120]'}}
"""
    assert table(tmp_path, hosts) == [
        "cn[001-120], master[01-02], web01",
        "max_jobs: 0 master[01-02]",
        "state: retired cn[003,017]",
        "in group main cn[001-120]",
        "not in group main master[01-02], web01",
    ]


def test_hosts_that_are_settled_are_not_listed(tmp_path):
    hosts = hosts_with(["server: true", "server: false", "", "", ""])
    assert table(tmp_path, hosts, "--server n002 --client n003") == ["n004"]


def test_a_field_that_differs_on_each_host_has_no_rows(tmp_path):
    hosts = hosts_with(f"ip: 10.0.0.{number}" for number in range(4))
    assert table(tmp_path, hosts) == ["n[000-003]"]


def test_a_field_that_singles_out_few_hosts_is_shown_before_many_others(tmp_path):
    pick = random.Random(1)
    fields = [", ".join(f"{key}: {pick.choice('xy')}" for key in "abcdefghij") for _ in range(500)]
    fields[77] += ", tags: [login, viz]"
    racks = [f"  rack{n}: ['n[{4 * n:03}-{4 * n + 3:03}]']\n" for n in range(125)]
    hosts = "hosts:\n" + hosts_with(fields) + "groups:\n  spare: [n005]\n" + "".join(racks)
    rows = table(tmp_path, hosts)
    assert rows[:2] == ["n[000-499]", "tags: login, viz n077"]
    assert rows[-1] == "in group spare n005"
    assert len(rows) < 15
    assert max(map(len, rows)) < 120


def test_a_list_that_is_cut_keeps_its_unusual_names(tmp_path):
    hosts = hosts_with(["server: true", ""] * 400) + "- {name: zeus-master01}\n"
    listing = " ".join(table(tmp_path, hosts))
    assert "zeus-master01" in listing
    assert listing.endswith("and 341 more hosts")


def test_a_row_can_be_pasted(tmp_path):
    hosts = hosts_with(["state: retired", "server: true", ""] * 5)
    row = table(tmp_path, hosts)[1].removeprefix("state: retired ")
    assert table(tmp_path, hosts, f"--client {row}") == ["n[002,005,008,011,014]"]


def test_a_users_text_stays_text(tmp_path):
    hosts = hosts_with(["", "", r'state: "x\e[31m"', "note: " + "long " * 50])
    assert table(tmp_path, hosts)[1:] == [
        r"state: x\x1b[31m n002",
        "note: long long long long long long l... n003",
    ]


def test_a_check_does_not_ask(repo):
    assert repo.write(resources=DEFAULT).look("--check", 1).says("error[unfolded-entry]")


def test_a_default_with_only_clients_says_so(repo):
    result = repo.write(resources=DEFAULT).look("--dry-run --client all", 1)
    assert result.says("every host is a client (`--client`)")
