"""The question about which hosts run jobs: when it is asked, and what its table shows."""

import json
import random

import pytest
from support.repo import Repo

DEFAULT = "- {name: slots}\n- {name: scratch, resourcemap: [{value: 900, location: default}]}\n"
VALUES = "resources: {slots: 8}"


def two_hosts(first="", second="", rest=""):
    return f"hosts:\n- {{name: n1, {VALUES}, {first}}}\n- {{name: n2, {second}}}\n{rest}\n"


def table(tmp_path, hosts, options=""):
    """The rows of the question, each with single spaces. It is empty if nothing is asked."""
    repo = Repo(tmp_path / "repo").write(hosts=hosts, resources=DEFAULT)
    result = repo.look(f"--dry-run --format json {options}", None)
    findings = json.loads(result.out)["findings"]
    assert [finding["code"] for finding in findings] == ["unconfirmed"] * result.code
    rows = [row for finding in findings for row in finding["message"].splitlines()[1:]]
    return [" ".join(row.split()) for row in rows]


ALIKE = {
    "numbers and sizes": two_hosts("cpus: 64, mem: 256G, boost: 1", "cpus: 8, mem: 2T, boost: 50"),
    "hardware": two_hosts("model: epyc, rack: 0, os: {name: rocky}", "model: xeon, rack: b"),
    "addresses under any key": two_hosts("oob: 10.0.0.1/24, v6: 'fe80::1'", "hw: 'a:b:c:d:e:f'"),
    "fields built on the name": two_hosts("console: n1-con", "home: /scratch/N2"),
    "prose": two_hosts("note: the old one", rest="description: n2 is newer"),
    "spellings": two_hosts("enabled: yes, State: UP", "enabled: true, state: up"),
    "the order of a list": two_hosts("tags: [a, b]", "tags: [b, a]"),
    "empty fields": two_hosts("owner: '', state: ~"),
    "hardware in a block": two_hosts("hw: {cpu: epyc, uuid: a3}", "hw: {cpu: xeon, uuid: f9}"),
    "an address of no host": two_hosts(rest="log: 'https://n3:80/n22'"),
    "a default that is written out": two_hosts("state: up", rest="defaults: {state: up}"),
    "two ways into a group": two_hosts("groups: [a]", rest="groups: {a: [n2]}"),
    "partitions of all": two_hosts(rest="partitions: {a: [ALL], b: ['n[1-2]'], c: [a]}"),
    "a table of addresses": two_hosts(rest="ips: {n1: 10.0.0.1, n2: 10.0.0.2}"),
    "a table that repeats names": two_hosts(rest="dns: {n1: {a: n1.lan}, n2: {a: n2.lan}}"),
    "a table of every rack": two_hosts("rack: a", "rack: b", "racks: {a: {kw: 8}, b: {kw: 20}}"),
    "a rack's name under another key": two_hosts("rack: a", "rack: b", "zone: a"),
    "hardware in the defaults": two_hosts("os: rocky", rest="defaults: {os: alma}"),
    "text that is no regular expression": two_hosts(
        rest="a: ['^(n', '^[[:x:]]', '^n{9999999999}']"
    ),
    "other numbers": two_hosts("id: 0x1f, flops: 1.5e12", "clock: 2.4GHz, link: 25 Gbps, use: 80%"),
    "other addresses": two_hosts("a: AA-BB-CC-DD-EE-01, b: aabb.ccdd.ee01", "c: '10.0.[1-2].9'"),
    "a name with letters after it": two_hosts("ib: n1ib", "ib: n2ib"),
    "a client": two_hosts(rest="- {name: desk, server: false, owner: ann}"),
    "one group": f"all: {{children: {{compute: {{hosts: {{n1: {{{VALUES}}}, n2: {{}}}}}}}}}}\n",
}


@pytest.mark.parametrize("hosts", ALIKE.values(), ids=ALIKE)
def test_hosts_that_differ_only_as_servers_do_need_no_option(tmp_path, hosts):
    assert table(tmp_path, hosts) == []


DIFFERENT = {
    "slots: 0 n2": two_hosts("slots: 8", "slots: 0"),
    "retired: 1 n2": two_hosts(second="retired: 1"),
    "roles.gateway: n2": two_hosts(second="roles: {gateway: }"),
    "max_jobs: 0 n2": two_hosts(second="use: idle", rest="profiles: {idle: {max_jobs: 0}}"),
    "named by controller n2": two_hosts(rest="controller: n2"),
    "named by by_ip n2": two_hosts("ip: 10.0.0.1", "ip: 10.0.0.2/24", "by_ip: '10.0.0.2:6817'"),
    "named by by_alias n2": two_hosts(second="aliases: [head]", rest="by_alias: head"),
    "named by regex n2": two_hosts(rest=r"regex: '^(n|m)[2-9]\d{0,2}$'"),
    "named by dot_star n2": two_hosts(rest="dot_star: [n2.*]"),
    "named by braces n2": two_hosts(rest="braces: 'n{2..4}'"),
    "named by off_racks n2": two_hosts("rack: 1", "rack: 2", "off_racks: [2]"),
    "models.retired: true n2": two_hosts(
        "model: a", "model: b", "models: {a: {factor: 2}, b: {retired: true}}"
    ),
    "named by another host's spare n2": two_hosts(rest="- {name: m, server: no, spare: 'n2:80'}"),
    "mask: 0x0 n2": two_hosts("mask: 0xf", "mask: 0x0"),
    "tagged !login door": two_hosts(rest="- !login {name: door}"),
    "queues: [] n2": two_hosts(second="queues: []"),
    "named by ctl n2": two_hosts(rest="ctl: 'n2:6817'"),
    "named by api n2": two_hosts(rest="api: 'https://root@n2.example.org/v1?all'"),
    "named by mounts n2": two_hosts(rest="mounts: ['n2:/export']"),
    "named by queue n2": two_hosts(rest="queue: 'n9;n[2-3]+1'"),
    "named by groups.ssh n2": two_hosts(rest="groups: {ssh: ['n2:22']}"),
    "named by gone.2024 n2": two_hosts(rest="gone: {2024: [N2.example.org]}"),
    "named by groups.login n2": two_hosts(rest="groups: {login: ['*2']}"),
    "excluded by batch n2": two_hosts(rest="batch: [all, ~n2]"),
    "states: drained n2": two_hosts(rest="states: {n1: up, n2: drained}"),
    "repairs.part: fan n2": two_hosts(rest="repairs: [{host: n1}, {host: n2, part: fan}]"),
    "named by duties.n1 n2": two_hosts(rest="duties: {n1: [n2]}"),
    "in group outer n2": two_hosts(rest="groups: {inner: [n2], outer: [inner]}"),
    "duty: login login": two_hosts(rest="- {name: login, duty: login}\n- {name: web, duty: web}"),
    "state: future n3": two_hosts(rest="- {name: DEFAULT, state: future}\n- {name: n3}"),
    "spec.duty: login n2": (
        f"- {{name: n1, spec: {{{VALUES}}}}}\n- {{name: n2, spec: {{duty: login, {VALUES}}}}}\n"
    ),
    "under zones[1].hosts n2": (
        f"zones:\n- hosts: [{{name: n1, {VALUES}}}]\n- hosts: [{{name: n2}}]\n"
    ),
    r"state: x\x1b[31m n2": two_hosts(second=r'state: "x\e[31m"'),
}


@pytest.mark.parametrize(("row", "hosts"), DIFFERENT.items(), ids=DIFFERENT)
def test_any_other_difference_is_asked_about(tmp_path, row, hosts):
    assert row in table(tmp_path, hosts)


def test_the_table_shows_who_lacks_a_fact_that_most_hosts_have(tmp_path):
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
        "max_jobs: 0 master[01-02]",
        "state: retired cn[003,017]",
        "in group main cn[001-120]",
        "not in group main master[01-02], web01",
    ]


def test_fields_that_differ_on_each_host_neither_flood_the_table_nor_hide_a_fact(tmp_path):
    pick = random.Random(1)
    lines = ["hosts:"]
    for number in range(1000):
        owner = "".join(pick.choices("abcdefgh", k=9))
        tags = f"t0{pick.getrandbits(40):x}" + (", login" if number == 77 else "")
        fields = f"tag: SN{number}, owner: {owner}, tags: [{tags}], shift: {pick.choice('ab')}"
        lines.append(f"- {{name: n{number:03}, {fields}, {VALUES}}}")
    lines += ["groups:", "  viz: [n005]"]
    lines += [f"  rack{n}: ['n[{4 * n:03}-{4 * n + 3:03}]']" for n in range(250)]
    rows = table(tmp_path, "\n".join(lines))
    assert "tags: login n077" in rows
    assert "in group viz n005" in rows
    assert "in group rack0 or 249 others n[000-999]" in rows
    assert len(rows) < 12
    assert max(map(len, rows)) < 200


def test_a_host_that_the_others_point_to_is_asked_about(tmp_path):
    hosts = two_hosts("master: head", "master: head", "- {name: head, master: head}")
    assert table(tmp_path, hosts, "--ignore-key master") == ["named by another host's master head"]


@pytest.mark.parametrize("value", ["'head:6817'", "[head.example.org]"])
def test_the_others_may_point_to_a_host_in_any_way(tmp_path, value):
    field = f"lsf_master: {value}"
    hosts = two_hosts(field, field, f"- {{name: head, {field}}}")
    assert table(tmp_path, hosts) == ["named by another host's lsf_master head"]


def test_a_key_that_is_said_to_hold_no_values_still_describes_its_host(tmp_path):
    hosts = two_hosts(second="labels: {duty: login}")
    assert table(tmp_path, hosts, "--ignore-key labels") == ["labels.duty: login n2"]


def hosts_with(fields):
    return "".join(f"- {{name: n{n:03}, {VALUES}, {each}}}\n" for n, each in enumerate(fields))


def test_one_word_among_dozens_keeps_its_row(tmp_path):
    words = [first + second for first in "abcdef" for second in "uvwxyz"]
    fields = [f"groups: [{word}], duty: {word}" for word in words * 3]
    rows = table(tmp_path, hosts_with([*fields, *["groups: [login], duty: login"] * 2]))
    assert {"in group login n[108-109]", "duty: login n[108-109]"} <= set(rows)


def test_keys_that_differ_on_each_host_do_not_flood_the_table(tmp_path):
    pick = random.Random(1)
    fields = [f"disk0{pick.getrandbits(40):x}: ssd" for _ in range(300)]
    rows = table(tmp_path, hosts_with([*fields, "duty: login"]))
    assert "duty: login n300" in rows
    assert len(rows) < 6


def test_scattered_hosts_are_listed_in_full_and_can_be_pasted(tmp_path):
    hosts = hosts_with(["state: retired", "", ""] * 60)
    [row] = table(tmp_path, hosts)
    assert table(tmp_path, hosts, "--client " + row.removeprefix("state: retired ")) == []


def test_a_default_with_only_clients_says_so(repo):
    result = repo.write(resources=DEFAULT).look("--dry-run --client all", 1)
    assert result.says("every host is a client (`--client`)")
