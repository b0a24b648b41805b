"""The builder proof: --verify and --built."""

import json
import os
import signal
import subprocess
import time

import pytest
from support.repo import BUILD, HOSTS, MIGRATE, RESOURCES

BUILT = ["--park", "--verify", BUILD, "--built", "cluster.bin"]


def without_output(repo):
    return {path: data for path, data in repo.files().items() if path != "cluster.bin"}


def test_a_builder_that_sends_the_values_passes(example):
    assert example.run(BUILT).says("found 3 folded values in cluster.bin")


def test_a_packed_message_is_read_too(example):
    example.replace("build", "to_bytes()", "to_bytes_packed()")
    assert example.run(BUILT).says("found 3 folded values")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            ".items()\n",
            '.items() if name != "gpus"\n',
            "gpu02 should have 2, but cluster.bin lacks it",
        ),
        ("]: value}", "]: value * 2}", "gpu01 should have 4, but cluster.bin has 8"),
    ],
)
def test_a_builder_that_exits_0_but_does_not_send_the_values_fails(example, old, new, message):
    example.replace("src/xcecommon/mapping.py", old, new)
    example.replace("hosts", "      ssd: true\n", "")
    before = example.files()
    result = example.run(BUILT, 1)
    assert result.says(message)
    assert result.says("Whatever the --verify command itself wrote is not")
    assert without_output(example) == before
    assert example.path("cluster.bin").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [("true", "cannot read it"), ("echo junk >cluster.bin", "not a serialized")],
)
def test_a_missing_or_foreign_message_fails(example, command, message):
    before = example.files()
    assert example.run(["--verify", command, "--built", "cluster.bin"], 1).says(message)
    assert without_output(example) == before


def test_verify_alone_claims_no_more_than_it_shows(example):
    assert example.run(["--verify", BUILD]).says("only --built shows that it sends the values")


def test_verify_runs_when_there_is_nothing_to_do(repo):
    repo.run()
    assert repo.look("--verify 'exit 3'", 1).says("exited with 3")


def test_a_dry_run_never_runs_the_command_but_hands_it_on(repo):
    assert repo.look("--dry-run --verify 'touch ran'").says(
        "python -m migrate --verify 'touch ran'"
    )


def test_the_commands_output_stays_out_of_the_report(repo):
    result = repo.spawn("--format", "json", "--verify", "echo noise")
    assert json.loads(result.out)["proofs"]["builder"]["ran"]
    assert "noise" in result.err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_restores_the_files_and_ends_the_command(example, tmp_path, number):
    before, started = example.files(), tmp_path / "started"
    command = f"echo $$ >{started}.tmp; mv {started}.tmp {started}; exec sleep 60"
    with subprocess.Popen(
        [*MIGRATE, "--park", "--verify", command],
        cwd=example.root,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while not started.exists() and run.poll() is None:
            time.sleep(0.01)
        assert example.files() != before
        run.send_signal(number)
        assert b"restored" in run.communicate(timeout=30)[1]
    assert run.returncode == 128 + number
    assert example.files() == before
    with pytest.raises(ProcessLookupError):
        os.kill(int(started.read_text()), 0)


def test_each_cluster_needs_its_own_message(example):
    example.write({"lab/hosts.yaml": HOSTS, "lab/resources.yaml": RESOURCES})
    result = example.run(BUILT, 1)
    assert result.says("node01 should have 4, but cluster.bin has no such host")
    assert result.says("--built once for each cluster")
