"""Strings of tokens: where they are cut, and where a new token goes."""

import pytest
from support import oracle
from support.repo import Repo

RESOURCES = """\
resources:
  - {name: slots, type: Numeric}
  - {name: os, type: String}
  - {name: ssd, type: Boolean}
  - {name: nvlink, type: Boolean}
  - {name: gpus, type: Numeric, resourcemap: [{value: 4, location: [node01]}]}
  - {name: big, type: Boolean, resourcemap: [{value: true, location: [node01]}]}
"""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("slots=8;nvlink", "slots=8;nvlink;gpus=4;big"),
        ("nvlink,slots=8", "nvlink,slots=8,gpus=4,big"),
        ("ssd;slots=8;nvlink", "ssd;slots=8;nvlink;gpus=4;big"),
        ("os=rhel,ssd,nvlink", "os=rhel,ssd,nvlink,gpus=4,big"),
        ("slots=8,!nvlink", "slots=8,!nvlink,gpus=4,big"),
        ("slots=8,undeclared", "slots=8,undeclared,gpus=4,big"),
        ("slots=8, nvlink", "slots=8, nvlink, gpus=4, big"),
        ("slots=8 ; nvlink", "slots=8 ; nvlink ; gpus=4 ; big"),
        ("slots=8 ,nvlink", "slots=8 ,nvlink ,gpus=4 ,big"),
        ("(slots=8,nvlink)", "(slots=8,nvlink,gpus=4,big)"),
        ("slots:8,nvlink", "slots:8,nvlink,gpus:4,big"),
        ("slots=8;", "slots=8;gpus=4;big;"),
        ("slots=8,nvlink,", "slots=8,nvlink,gpus=4,big,"),
        ("slots=8;os=a,b,", "slots=8;os=a,b,;gpus=4;big"),
        ("os=a,b;nvlink", "os=a,b;nvlink;gpus=4;big"),
        ("slots=8 os=9,x86", "slots=8 os=9,x86 gpus=4 big"),
        ("ssd slots=8,nvlink", "ssd slots=8,nvlink gpus=4 big"),
    ],
)
def test_new_tokens_get_the_strings_own_separator(before, after, tmp_path):
    hosts = f'hosts:\n  - name: node01\n    resources: "{before}"\n'
    repo = Repo(tmp_path).write(hosts=hosts, resources=RESOURCES)
    repo.run("")
    assert oracle.load(repo.read("hosts"))["hosts"][0]["resources"] == after


def test_a_new_token_that_would_cut_an_old_one_stops_the_run(tmp_path):
    hosts = (
        'hosts:\n  - {name: node01, resources: "os=a,b"}\n'
        '  - {name: node02, resources: "slots=8,ssd"}\n'
    )
    result = Repo(tmp_path).write(hosts=hosts, resources=RESOURCES).look("--dry-run", 2)
    assert "starts a new token" in result.err


def test_a_name_that_is_no_token_blocks(tmp_path):
    hosts = 'hosts:\n  - {name: node01, resources: "slots=8 ssd"}\n'
    repo = Repo(tmp_path).write(hosts=hosts, resources=RESOURCES.replace("gpus", "gpus@a"))
    assert "error[bad-value]" in repo.look("--dry-run", 1).err


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"gpu:1,ssd"', "gpu:1,ssd,gpu:a100:2,net:ib"),
        ('"slots=8,ssd"', "slots=8,ssd,gpu:a100=2,net:ib"),
        ('"(slots=8)"', "(slots=8 gpu:a100=2 net:ib)"),
        ("[slots=8]", ["slots=8", "gpu:a100=2", "net:ib"]),
        ("['gpu:1']", ["gpu:1", "gpu:a100:2", "net:ib"]),
    ],
)
def test_a_name_may_have_a_colon(before, after, tmp_path):
    hosts = f"hosts:\n  - name: node01\n    resources: {before}\n"
    resources = RESOURCES.replace("gpus", "'gpu:a100'").replace("value: 4", "value: 2")
    resources = resources.replace("big", "'net:ib'") + "  - {name: gpu, type: Numeric}\n"
    repo = Repo(tmp_path).write(hosts=hosts, resources=resources)
    repo.run("")
    assert oracle.load(repo.read("hosts"))["hosts"][0]["resources"] == after
