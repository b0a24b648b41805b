"""The builder proof: --verify and --built."""

import json
import os
import re
import signal
import subprocess
import time

import pytest
from support.repo import BUILD, HOSTS, MIGRATE, RESOURCES, Repo

from migrate.builder.control_build import with_extra_line
from migrate.text.source import Source

BUILT = ["--park", "--verify", BUILD, "--built", "cluster.bin"]


def without_output(repo):
    return {path: data for path, data in repo.files().items() if path != "cluster.bin"}


def test_a_builder_that_sends_the_values_passes(example):
    assert example.run(BUILT).says("Builder Proved: cluster.bin has the 3 values")


@pytest.mark.parametrize(
    ("type", "inside"), [("ClusterConfig", "config"), ("Data", "config.to_bytes()")]
)
def test_a_message_in_an_envelope_is_read(example, type, inside):
    example.write(
        schema=example.read("schema") + f"struct File {{ id @0 :Text; body @1 :{type}; }}\n"
    )
    wrapped = f'load_schema().File.new_message(id="a", body={inside}).to_bytes()'
    example.replace("build", "config.to_bytes()", wrapped)
    assert example.run(BUILT).says("Builder Proved: cluster.bin has the 3 values")


def test_a_packed_message_is_read_too(example):
    example.replace("build", "to_bytes()", "to_bytes_packed()")
    assert example.run(BUILT).says("Builder Proved: cluster.bin has the 3 values")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            ".items()\n",
            '.items() if name != "gpus"\n',
            "gpu02 should have 2, but cluster.bin has no item for it",
        ),
        (
            "]: value}",
            "]: value * 2}",
            'gpu01 should have 4, but cluster.bin has (name = "gpus", number = 8)',
        ),
    ],
)
def test_a_builder_that_exits_0_but_does_not_send_the_values_fails(example, old, new, message):
    example.replace("src/xcecommon/mapping.py", old, new)
    example.replace("hosts", "      ssd: true\n", "")
    before = example.files()
    result = example.run(BUILT, 1)
    assert result.says(message)
    assert result.says("Anything else that the command wrote is still there")
    assert without_output(example) == before
    assert example.path("cluster.bin").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [("true", "did not write this file"), ("echo junk >cluster.bin", "not a serialized")],
)
def test_a_missing_or_foreign_message_fails(example, command, message):
    before = example.files()
    assert example.run(["--verify", command, "--built", "cluster.bin"], 1).says(message)
    assert without_output(example) == before


def test_a_command_that_writes_no_message_stops_until_it_is_approved(example):
    verify = ["--verify", f"{BUILD} && rm cluster.bin"]
    result = example.look(verify, 1)
    assert result.says("must write a binary ClusterConfig to a file")
    approve = ["--approve", re.search(r"--approve\s+(\w+)", result.err)[1]]
    example.look(["--verify", "true", *approve], 1)
    assert example.run([*verify, *approve]).says("Approved, not proved")
    assert not example.look(["--check", *verify], 1).says("--approve")


@pytest.mark.parametrize(("schema", "more"), [(False, []), (True, ["--no-wire"])])
def test_with_no_schema_to_read_a_command_only_has_to_pass(example, schema, more):
    if not schema:
        example.path("schema").unlink()
    assert example.run(["--verify", "true", *more]).says("Not proved: the --verify command passed")


@pytest.mark.parametrize("mode", [["--dry-run"], []])
def test_verify_alone_finds_the_message_among_other_files(example, mode):
    command = f"{BUILD} && date >log && head -c 999 /dev/urandom >junk.bin"
    assert example.run([*mode, "--verify", command]).says("Proved: cluster.bin has the 3 values")


def test_verify_alone_finds_a_message_that_only_a_change_brings(example):
    lazy = f"cmp -s src/configs/hosts.yaml last && test -e cluster.bin || {BUILD}"
    command = f"{lazy}; cp src/configs/hosts.yaml last"
    subprocess.run(command, shell=True, cwd=example.root, check=True)
    assert example.run(["--verify", command]).says("Proved: cluster.bin has the 3 values")


def test_verify_runs_when_there_is_nothing_to_do(repo):
    repo.run()
    assert repo.look("--verify 'exit 3'", 1).says("exited with 3")


def test_a_dry_run_shows_the_effects_and_leaves_the_repository_alone(example):
    result = example.look(["--dry-run", *BUILT])
    assert result.says("Builder Proved")
    assert not result.says("What changes for the controller")  # which is the plan
    report = json.loads(example.look(["--dry-run", "--format", "json", *BUILT]).out)
    assert report["messages"][0]["changes"][1] == {
        "hosts": ["gpu02"],
        "values": [{"resource": "gpus", "before": None, "after": "2"}],
    }


def test_the_commands_output_is_shown_only_if_it_fails(repo):
    result = repo.spawn("--dry-run", "--format", "json", "--verify", "echo $((6 * 7))x")
    assert json.loads(result.out)["proofs"]["builder"]["ran"]
    assert "42x" not in result.out + result.err
    assert repo.look(["--verify", "echo ::$((6 * 7))x; false"], 1).says("| ::42x")


@pytest.mark.parametrize("built", [[], ["--built", "cluster.bin"]])
@pytest.mark.parametrize("mode", [[], ["--dry-run"]])
def test_a_command_that_fails_anyway_is_reported_as_that(example, mode, built):
    result = example.look([*mode, "--verify", "exit 3", *built], 1)
    assert result.says("exited with 3")
    assert result.says("before any change")


@pytest.mark.parametrize("mode", [["--dry-run"], ["--check"], []])
def test_an_output_left_from_an_earlier_build_proves_nothing(example, mode):
    example.run(BUILT)
    before = example.path("cluster.bin").stat().st_mtime_ns
    result = example.look([*mode, "--verify", "true", "--built", "cluster.bin"], 1)
    assert result.says("did not write this file")
    assert example.path("cluster.bin").stat().st_mtime_ns == before


def test_a_build_that_goes_by_times_is_made_to_run(example):
    command = f"[ cluster.bin -nt src/configs/hosts.yaml ] || {BUILD}"
    example.run(BUILT)
    assert example.run(["--verify", command, "--built", "cluster.bin"]).says("Builder Proved")


def test_nothing_to_look_for_is_not_called_proved(example):
    example.write(hosts="hosts:\n  - name: a\n", resources="resources: []\n")
    assert example.run(BUILT).says("Not proved: no host has a value to look for")


def test_a_builder_that_reads_the_original_from_the_copy(example):
    # The path is spelled so that no copy could redirect it.
    original = repr(str(example.path("src"))[::-1])
    example.replace("build", '.load(SRC / "configs"', f'.load(Path({original}[::-1]) / "configs"')
    preview = example.look(["--dry-run", *BUILT[1:]], 1)
    assert preview.says("this message did not change")
    assert preview.says("an editable install or a cached path may lead back")
    assert preview.says("migrate in place")
    assert example.run(BUILT).says("Builder Proved")


def test_the_copy_has_ignored_files_and_no_way_back(example, tmp_path):
    outside = Repo(tmp_path / "outside").write({"cluster.bin": "live"})
    example.write(
        {".gitignore": "gen/\n", "gen/make.sh": f"cd {example.root} && touch by-script\n"}
    )
    example.git("init")
    example.git("add", ".")
    example.git("-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-m", "a")
    example.path("back").symlink_to(example.root)
    example.path("up").symlink_to(tmp_path)
    example.path("dist").symlink_to(outside.root)
    steps = [
        "sh gen/make.sh && touch back/by-link && git tag -f by-git",
        f'touch {example.root}/by-command "$HOME_OF_XCE/by-variable"',
        "{ touch up/example/by-parent || true; }",
        BUILD.replace("cluster.bin", "dist/cluster.bin"),
    ]
    before = example.files()
    arguments = "--dry-run", "--verify", " && ".join(steps), "--built", "dist/cluster.bin"
    result = example.spawn(*arguments, env=os.environ | {"HOME_OF_XCE": str(example.root)})
    assert result.says("Builder Proved"), result.err
    assert example.files() == before
    assert not example.path(".git/refs/tags/by-git").exists()
    assert outside.read("cluster.bin") == "live"


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


def hanging_once_migrated(started):
    hang = f"{{ echo $$ >{started}.tmp; mv {started}.tmp {started}; exec sleep 60; }}"
    return f"{BUILD} && {{ ! grep -q gpus src/configs/hosts.yaml || {hang}; }}"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize("mode", [["--dry-run"], []])
def test_a_kill_during_the_build_leaves_nothing_and_a_second_run_finishes(example, tmp_path, mode):
    notes, scratch = Repo(tmp_path / "notes").root, Repo(tmp_path / "scratch").root
    started = notes / "started"
    undisturbed = example.copy(tmp_path / "undisturbed")
    undisturbed.run(BUILT)
    arguments = [*mode, "--park", "--verify", hanging_once_migrated(started), *BUILT[-2:]]
    arguments += ["--writable", notes]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([*MIGRATE, *arguments], cwd=example.root, env=environment) as run:
        wait_until(started.exists)
        assert list(scratch.iterdir())
        run.kill()
    wait_until(lambda: not (list(scratch.iterdir()) or is_running(started.read_text().strip())))
    assert example.run(BUILT).says("Builder Proved")
    assert example.files() == undisturbed.files()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_restores_the_files_and_ends_the_command(example, tmp_path, number):
    started = tmp_path / "started"
    example.write({"cluster.bin": "the old message"})
    before, command = example.files(), hanging_once_migrated(started)
    with subprocess.Popen(
        [*MIGRATE, "--park", "--verify", command, *BUILT[-2:]],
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


def test_a_cluster_with_no_message_is_not_proved_and_its_doubts_stand(example):
    example.write({"lab/hosts.yaml": HOSTS, "lab/resources.yaml": RESOURCES})
    result = example.look(["--dry-run", *BUILT])
    assert result.says("Not proved: no message is from lab/hosts.yaml")
    before = example.write({"lab/hosts.yaml": HOSTS + "    gpus: 8\n"}).files()
    assert example.run(BUILT, 1).says("error[doubt]")
    assert without_output(example) == before


@pytest.mark.parametrize("twin", ["docker", "zone"])
def test_a_twin_cluster_does_not_borrow_the_proof(example, twin):
    example.write({f"{twin}/{name}.yaml": example.read(name) for name in ("hosts", "resources")})
    result = example.run(BUILT)
    assert result.says("has the 3 values from src/configs/hosts.yaml")
    assert result.says(f"no message is from {twin}/hosts.yaml")


def test_one_clusters_message_twice_does_not_stand_in_for_its_twins(example):
    example.write({f"zone/{name}.yaml": example.read(name) for name in ("hosts", "resources")})
    both = ["--verify", f"{BUILD} && cp cluster.bin zone.bin", "--built", "cluster.bin"]
    assert example.look(["--dry-run", *both, "--built", "zone.bin"], 1).says("from zone/hosts.yaml")


BARE = "hosts:\n" + "".join(f"  - name: {name}\n" for name in ("gpu01", "gpu02"))


def test_the_builder_finds_a_key_that_only_the_schema_suggests(example):
    example.write(hosts=BARE)
    example.replace("schema", "resources @3", "staticResources @3")
    mapping = "src/xcecommon/mapping.py"
    example.replace(mapping, '"server", "resources"}', '"server", "static_resources"}')
    example.replace(mapping, '"resources": [', '"staticResources": [')
    example.replace(mapping, 'get("resources"', 'get("static_resources"')
    result = example.run(BUILT)
    assert result.says("under static_resources, in the mapping style (going by the builder)")
    assert "    static_resources:\n      gpus: 4" in example.read("hosts")


def test_the_builder_says_whether_numbers_are_quoted(example):
    example.write(hosts=BARE + "    resources: {ssd: true}\n")
    example.replace(
        "src/xcecommon/mapping.py",
        "]: value}",
        ']: float(value.strip()) if name == "gpus" else value}',
    )
    example.run(BUILT)
    assert 'gpus: "4"' in example.read("hosts")


def test_values_that_no_candidate_delivers_have_nowhere_to_go(example):
    example.write(hosts=BARE).replace("src/xcecommon/mapping.py", 'item.get("resources", {})', "{}")
    result = example.look([*BUILT, "--style", "mapping", "--key", "resources", "--dry-run"], 1)
    assert result.says("has no item for it")
    result = example.look([*BUILT, "--key", "resources"], 1)
    assert result.says("nowhere to go")
    assert result.says("--skip gpus --skip cuda")
    assert not result.says("Traceback")


def test_a_default_does_not_pass_over_hosts_that_the_builder_adds(example):
    example.replace("build", "    types = {", '    hosts.append({"name": "extra1"})\n    types = {')
    example.look(["--dry-run", *BUILT])
    example.replace("resources", "location: [gpu02]", "location: [default]")
    result = example.look(["--dry-run", "--server", "all", *BUILT], 1)
    assert result.says("hosts.yaml lacks extra1")


@pytest.mark.parametrize("is_inherited", [True, False])
def test_the_builder_shows_whether_listed_hosts_get_a_default_record(example, is_inherited):
    example.replace("hosts", "hosts:\n", "hosts:\n  - name: default\n    resources: {slots: 8}\n")
    example.replace("resources", "location: [gpu02]", "location: [login01]")
    below = "[hosts[0] | host for host in hosts[1:]]" if is_inherited else "hosts[1:]"
    example.replace("build", "    types = {", f"    hosts = {below}\n    types = {{")
    assert example.look(["--dry-run", "--park"], 1).says("login01 may or may not get the defaults")
    assert example.run(BUILT).says("Builder Proved")
    assert example.read("hosts").count("slots: 8") == 1 + is_inherited


def test_the_next_run_removes_the_comment_of_a_control_build_that_was_killed(example):
    example.run(BUILT)
    migrated = example.files()
    for name in ("hosts", "resources", "build"):
        commented = with_extra_line(Source(name, example.read(name))).after
        example.write({name: commented.text})
    assert example.files() != migrated
    assert example.run(BUILT).says("Builder Proved")
    assert example.files() == migrated


REJECTS_MAPS = f"{BUILD} && ! grep -q '^ *resourcemap:' src/configs/resources.yaml"


@pytest.mark.parametrize("mode", [["--dry-run"], []])
@pytest.mark.parametrize("built", [[], BUILT[-2:]])
def test_a_build_that_rejects_the_maps_is_compared_from_one_without_them(example, mode, built):
    result = example.run([*mode, "--park", "--verify", REJECTS_MAPS, *built])
    assert result.says("Proved: cluster.bin has the 3 values")
    assert result.says("the first build was made in a copy, with every edit but that of hosts.yaml")


def test_the_real_maps_never_go_before_the_hosts_have_their_values(example):
    real = f"$(echo {str(example.root)[::-1]} | rev)/src/configs"
    in_order = f"grep -q '^ *resourcemap:' {real}/resources.yaml || grep -q gpus {real}/hosts.yaml"
    assert example.run(["--park", "--verify", f"({in_order}) && {REJECTS_MAPS}"]).says("Proved")


def test_trials_work_with_a_builder_that_rejects_the_maps(example):
    example.write(hosts=BARE)
    assert example.run(["--park", "--verify", REJECTS_MAPS]).says("Builder Proved")
    assert "gpus: 4" in example.read("hosts")


def test_a_second_reason_for_failing_is_shown_too(example):
    command = f"{REJECTS_MAPS} && echo another reason && false"
    result = example.run(["--park", "--verify", command], 1)
    assert result.says("also failed in a copy from which the maps had been removed")
    assert result.says("| another reason")


def test_twin_clusters_cannot_be_built_in_turn_if_the_maps_are_rejected(example):
    example.write({f"zone/{name}.yaml": example.read(name) for name in ("hosts", "resources")})
    result = example.look(["--dry-run", "--park", "--verify", REJECTS_MAPS], 1)
    assert result.says("Leave the step that rejects the maps out of --verify")


def test_a_build_that_needs_the_new_values_has_nothing_to_be_compared_with(example):
    before = example.files()
    result = example.run(["--verify", f"{BUILD} && grep -q gpus src/configs/hosts.yaml"], 1)
    assert result.says("exited with 1 before any change")
    assert without_output(example) == before


@pytest.mark.parametrize("mode", [["--dry-run"], []])
@pytest.mark.parametrize("more", [[], ["--no-wire"]])
@pytest.mark.parametrize("step", ["cp old.txt {}", "! grep -q gpus {0} || rm {0}"])
def test_a_hosts_file_that_the_build_overwrites_fails_the_proof(example, mode, more, step):
    before = example.write({"old.txt": example.read("hosts")}).files()
    command = f"{BUILD} && ({step.format('src/configs/hosts.yaml')})"
    result = example.run([*mode, *more, "--park", "--verify", command], 1)
    assert result.says("hosts.yaml:1:1: error[verify-failed]: this file was changed or removed")
    assert without_output(example) == before


def test_an_edit_during_a_migration_is_saved(example):
    hosts, path = example.read("hosts"), "src/configs/hosts.yaml"
    command = f"{BUILD} && (! grep -q gpus {path} || echo '# ask later' >>{path})"
    assert example.run(["--verify", command], 2).says(f"is saved as {path}.edited-1")
    assert example.read("hosts") == hosts
    assert example.read(f"{path}.edited-1").endswith("# ask later\n")


@pytest.mark.parametrize(("command", "code"), [("true", 0), ("false", 1)])
@pytest.mark.parametrize("mode", ["--dry-run", "--check"])
def test_with_no_schema_the_option_for_one_is_named(repo, mode, command, code):
    repo.run()
    assert repo.look([mode, "--verify", command], code).says("with --schema")


def test_advice_about_keys_is_given_only_if_no_value_is_sent(example):
    example.replace("src/xcecommon/mapping.py", ".items()\n", '.items() if name != "gpus"\n')
    result = example.look(["--dry-run", *BUILT], 1)
    assert result.says("The builder sends other values")
    assert not result.says("--key")
    assert not result.says("editable")
