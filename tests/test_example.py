"""The example repository: snapshots of every output, beside its builder's own word."""

import os
import shlex
import shutil
import subprocess

import capnp
import pytest
from support import oracle
from support.repo import BUILD, PROJECT, Repo
from support.snapshots import PlainFile

FOLDED = {"gpu01": {"gpus": 4, "cuda": "12.10"}, "gpu02": {"gpus": 2}}


def build(repo):
    subprocess.run(shlex.split(BUILD), cwd=repo.root, check=True)
    schema = capnp.SchemaParser().load(str(repo.path("schema")))
    with schema.ClusterConfig.from_bytes(repo.path("cluster.bin").read_bytes()) as message:
        return message.to_dict()


@pytest.mark.parametrize("variant", ["plain", "park", "crlf"])
def test_migration(example, snapshot, variant):
    arguments = "--park" if variant == "park" else ""
    if variant == "crlf":
        example.write(
            {
                name: example.read(name).replace("\n", "\r\n")
                for name in ("hosts", "resources", "build")
            }
        )
        arguments = "--per-host verilog"
    hosts, resources = example.read("hosts"), example.read("resources")
    preview = example.look(f"--dry-run {arguments}")
    done = example.run(arguments)

    each = {"login[01-02]": {"verilog": 4}} if variant == "crlf" else {}
    stays = {"plain": {"scratch", "verilog"}, "park": (), "crlf": {"scratch"}}[variant]
    oracle.assert_hosts_gain(hosts, example.read("hosts"), FOLDED | each)
    oracle.assert_only_maps_go(resources, example.read("resources"), stays)
    assert ('"resourcemap"' in example.read("build")) == bool(stays)
    outputs = {name: example.read(name) for name in ("hosts", "resources", "build", "baseline")}
    outputs |= {"patch": preview.out, "preview": preview.err, "summary": done.out}
    for name, text in outputs.items():
        assert text.encode() == snapshot(name=name)


def test_a_snapshot_fails_with_a_unified_diff_that_shows_line_ends():
    diff = list(PlainFile().diff_lines(b"a\r\n", b"a\n"))
    assert diff[:2] == ["--- snapshot", "+++ received"]
    assert diff[3:5] == ["-a", "+a\\r"]


@pytest.mark.parametrize("arguments", ["", "--park"])
def test_the_message_differs_by_exactly_the_folded_values(example, arguments):
    expected = build(example)
    example.run(arguments)
    hosts = {host["name"]: host for host in expected["hosts"]}
    hosts["gpu01"]["resources"] += [
        {"name": "gpus", "number": 4},
        {"name": "cuda", "text": "12.10"},
    ]
    hosts["gpu02"]["resources"] += [{"name": "gpus", "number": 2}]
    assert build(example) == expected


def test_the_builder_rejects_a_map_once_the_key_has_left(example):
    resources = example.read("resources")
    example.run("--park")
    result = example.write(resources=resources).spawn(command=shlex.split(BUILD))
    assert result.code == 1
    assert "unknown keys: ['resourcemap']" in result.err


def test_the_checkout_previews_the_example_with_a_clean_summary():
    result = Repo(PROJECT).spawn("--dry-run")
    assert result.code == 0
    assert "+++ b/tests/example/src/configs/hosts.yaml" in result.out
    assert result.says("Wire Proved")
    assert not any(map(result.says, ["These still say", "notice", "Not found"]))


def test_a_cxx_program_finds_each_value(example, tmp_path):
    flags = (
        shutil.which("pkg-config")
        and subprocess.run(
            ["pkg-config", "--cflags", "--libs", "capnp"], capture_output=True, text=True
        ).stdout.split()
    )
    if not (flags and shutil.which("capnp") and shutil.which("g++")):
        advice = "needs: apt-get install capnproto libcapnp-dev g++ pkg-config"
        (pytest.fail if os.environ.get("REQUIRE_CXX_READER") else pytest.skip)(advice)
    schema = PROJECT / "schemas/controller.capnp"
    generate = ["capnp", "compile", f"--src-prefix={schema.parent}", f"-oc++:{tmp_path}", schema]
    subprocess.run(generate, check=True)
    sources = [PROJECT / "tests/data/read_cluster.cpp", tmp_path / "controller.capnp.c++"]
    subprocess.run(
        ["g++", "-std=c++17", f"-I{tmp_path}", *sources, "-o", tmp_path / "read", *flags],
        check=True,
    )

    example.run(["--verify", BUILD, "--built", "cluster.bin"])
    message = example.path("cluster.bin").read_bytes()
    read = subprocess.run([tmp_path / "read"], input=message, capture_output=True, check=True)
    assert read.stdout.decode().splitlines() == [
        "login01",
        "login02",
        'gpu01 slots=64 ssd=true gpus=4 cuda="12.10"',
        "gpu02 slots=64 gpus=2",
        "desk01",
    ]
