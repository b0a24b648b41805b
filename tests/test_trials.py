"""What the builder settles, what an approval lets through, and where the schema may be."""

import json
import os
import re

import pytest
from support import oracle
from support.repo import Repo

from migrate.builder.control_build import with_extra_line
from migrate.text.source import Source

SCHEMA = """\
@0xd1c3f2a47b9e8605;
struct Item { name @0 :Text; value @1 :Float64; }
struct Host { name @0 :Text; %s }
struct ClusterConfig { hosts @0 :List(Host); }
"""
ITEMS = "resources @1 :List(Item);"
BUILDER = """\
import capnp, time, yaml
data = yaml.safe_load(open("src/configs/hosts.yaml"))
def items(own): return [dict(name=name, value=float(value)) for name, value in dict(own).items()]
def parted(text, mark): return [token.split(":") for token in text.split(mark) if token]
hosts = [dict(name=host["name"], **%s) for host in data["hosts"]]
schema = capnp.load("schemas/controller.capnp")
open("out/c.bin", "wb").write(schema.ClusterConfig.new_message(hosts=hosts).to_bytes())
"""
VERIFY = ["--verify", "mkdir -p out && python make.py"]
OWN = 'host.get("resources", {})'


def building(repo, fields, schema=ITEMS, **files):
    return repo.write({"make.py": BUILDER % f"dict({fields})"}, schema=SCHEMA % schema, **files)


def offered(repo, *more):
    found = re.search(r"--approve (\w+)", repo.look([*VERIFY, "--dry-run", *more], 1).err)
    return found and found[1]


ONE_TOKEN = 'hosts:\n  - {name: node01, gres: "slots:8"}\n  - {name: node03}\n'


@pytest.mark.parametrize("mark", " ,;")
def test_the_builder_finds_the_separator(repo, mark):
    fields = f'gres=items(parted(host.get("gres", ""), "{mark}"))'
    building(repo, fields, "gres @1 :List(Item);", hosts=ONE_TOKEN).run(VERIFY)
    assert f'"slots:8{mark}gpus:4"' in repo.read("hosts")


def test_a_string_that_is_passed_along_shows_no_separator(repo):
    building(repo, 'gres=host.get("gres", "")', "gres @1 :Text;", hosts=ONE_TOKEN)
    assert repo.look(VERIFY, 1).says("--separator")
    assert repo.run([*VERIFY, "--separator", ","]).says("Builder Proved")
    assert '"slots:8,gpus:4"' in repo.read("hosts")


BARE = "hosts:\n  - {name: node01}\n  - {name: node03}\n"
FLAGS = "hosts:\n  - {name: node01, resources: [ssd]}\n  - {name: node03}\n"
PASSING = 'resources=[f for f in host.get("resources", [])]'


def test_parentheses_that_are_passed_along_are_not_proved(repo):
    as_it_is = f"resources={OWN} if isinstance({OWN}, str) else ''"
    building(repo, as_it_is, "resources @1 :Text;", hosts=BARE)
    assert repo.look(VERIFY, 1).says("only passes these values along")
    assert repo.run([*VERIFY, "--style", "string"]).says("Builder Proved")
    assert '"(gpus=4)"' in repo.read("hosts")


def test_a_string_that_the_builder_writes_itself_raises_no_question(repo):
    joined = f"resources=' '.join(f'{{name}}={{value}}' for name, value in {OWN}.items())"
    building(repo, joined, "resources @1 :Text;", hosts=BARE)
    assert repo.run(VERIFY).says("Builder Proved")


def test_tokens_are_taken_where_the_schema_has_no_other_place(repo):
    building(repo, PASSING, "resources @1 :List(Text);", hosts=FLAGS).run(VERIFY)
    assert "[ssd, gpus=4]" in repo.read("hosts")


def test_tokens_are_not_taken_where_the_schema_has_a_list_whose_key_is_not_found(repo):
    fields = f'{PASSING}, amounts=items(host.get("unguessable", {{}}))'
    building(repo, fields, "resources @1 :List(Text); amounts @2 :List(Item);", hosts=FLAGS)
    assert repo.look(VERIFY, 1).says("only passes these values along")


def test_a_number_that_arrives_as_one_beats_one_in_text(repo):
    words = f"resources=[dict(name=n, value=str(v)) for n, v in {OWN}.items()]"
    schema = "struct Word { name @0 :Text; value @1 :Text; } "
    schema += "resources @1 :List(Word); amounts @2 :List(Item);"
    building(repo, f'{words}, amounts=items(host.get("amounts", {{}}))', schema, hosts=BARE)
    assert repo.run(VERIFY).says("Builder Proved")
    assert oracle.load(repo.read("hosts"))["hosts"][0]["amounts"] == {"gpus": 4}


GROUPS = """\
defaults: {resources: {net: 1, slots: 2}}
groups:
  big: {resources: {net: 10, slots: 64}}
  small: {resources: {slots: 4}}
hosts:
  - {name: node01, group: big}
  - {name: node03, group: small}
"""
LAYERS = 'data["defaults"]', 'data["groups"][host["group"]]', "host"
REPLACED = f'({" | ".join(LAYERS)})["resources"]'
MERGED = " | ".join(f'{layer}.get("resources", {{}})' for layer in LAYERS)


@pytest.mark.parametrize(
    ("own", "node01", "node03"),
    [(REPLACED, {"net": 10, "slots": 64}, {"slots": 4}), (MERGED, {}, {})],
    ids=["replaced", "merged"],
)
def test_just_the_values_that_would_be_hidden_are_copied(repo, own, node01, node03):
    building(repo, f"resources=items({own})", hosts=GROUPS).run(VERIFY)
    hosts = [host["resources"] for host in oracle.load(repo.read("hosts"))["hosts"]]
    assert hosts == [node01 | {"gpus": 4}, node03 | {"gpus": 2}]


def test_a_groups_zero_is_a_live_value(repo):
    hosts = GROUPS.replace("net: 1,", "gpus: 0,").replace("defaults:", "base:")
    own = MERGED.replace("defaults", "base")
    assert (
        building(repo, f"resources=items({own})", hosts=hosts)
        .look(VERIFY, 1)
        .says('(name = "gpus", value = 0) -> (name = "gpus", value = 4)')
    )


KILO = f"resources=items({{name: 1024 * int(value) for name, value in {OWN}.items()}})"


def test_an_approval_is_shown_is_no_proof_and_is_not_remembered(repo):
    code = offered(building(repo, KILO))
    assert offered(repo, "--approve", "0" * 8) == code
    result = repo.run([*VERIFY, "--approve", code])
    assert result.says("Approved, not proved")
    assert result.says("What else changes for the controller, in out/c.bin")
    assert result.says("gpus: 2 values were not recognised")
    assert result.says('node01 should have 4, but out/c.bin has (name = "gpus", value = 4096)')
    assert "approve" not in repo.read("baseline") + result.out.splitlines()[-1]
    assert repo.look([*VERIFY, "--approve", code]).says("Nothing to do")


def test_a_code_outlasts_a_stamp(repo):
    building(repo, f"{KILO}, seen=int(time.time())", ITEMS + "seen @2 :UInt64;")
    report = json.loads(repo.run([*VERIFY, "--approve", offered(repo), "--format", "json"]).out)
    assert report["proofs"]["builder"]["approved"]
    assert not report["proofs"]["builder"]["proved"]


def test_a_stamp_that_counts_seconds_is_noise(repo):
    building(repo, f"resources=items({OWN}), seen=int(time.time())", ITEMS + "seen @2 :UInt64;")
    # Only the first build runs into the next second.
    wait = 'if "gpus" not in str(data): time.sleep(1 - time.time() % 1)\n'
    repo.write({"make.py": repo.read("make.py") + wait})
    assert repo.look([*VERIFY, "--dry-run"]).says("Builder Proved")


def test_a_value_that_fits_only_once_it_is_converted_can_be_approved(repo):
    fields = f"resources=[dict(name=n, value=int(10 * v)) for n, v in {OWN}.items()]"
    building(repo, fields).replace("schema", "Float64", "UInt32")
    repo.replace("resources", "value: 4", "value: 1.5")
    assert repo.look("--dry-run", 1).says("wire-misfit")
    assert repo.run([*VERIFY, "--approve", offered(repo)]).says("Wire Not proved")


def test_an_approval_settles_a_trial_only_if_one_candidate_changes_the_message(repo):
    assert offered(building(repo, KILO, hosts=BARE))
    any_style = f'resources=items({{"gpus": len(str({OWN})) - 2}})'
    result = building(repo, any_style).look(VERIFY, 1)
    assert result.says("each of these edits changes the message")
    assert result.says("resources in the mapping style")
    assert not result.says("--approve")


MAPPING_ONLY = f"{OWN}.items()"


def test_the_one_edit_that_changes_the_message_is_shown_even_if_it_has_no_names(repo):
    building(repo, f"total=sum(value for _, value in {MAPPING_ONLY})", "total @1 :UInt32;")
    result = repo.write(hosts=BARE).look([*VERIFY, "--dry-run"], 1)
    assert result.says("node01: 0 -> 4")
    assert not result.says("nowhere")
    assert repo.run([*VERIFY, "--approve", offered(repo)]).says("Approved, not proved")


def test_the_one_edit_that_changes_the_message_shows_what_it_loses(repo):
    fields = f"resources=items({{name: v for name, v in {MAPPING_ONLY} if int(v) != 2}})"
    result = building(repo, fields, hosts=BARE).look(VERIFY, 1)
    assert result.says("node03 should have 2, but out/c.bin has no item for it")
    assert not result.says("--approve")


def test_trials_are_not_misled_by_a_stamp(repo):
    records = f"[(each['name'], each['value']) for each in {OWN}]"
    fields = f"resources=items({records} if type({OWN}) is list else []), seen=time.time_ns()"
    building(repo, fields, ITEMS + "seen @2 :UInt64;", hosts=BARE)
    assert repo.look([*VERIFY, "--dry-run"]).says("Builder Proved")


def test_a_builder_that_rejects_the_control_build_can_still_be_approved(repo):
    building(repo, KILO)
    strict = 'assert open("src/configs/hosts.yaml").read().startswith("hosts:")\n'
    repo.write({"make.py": strict + repo.read("make.py")})
    assert repo.look([*VERIFY, "--dry-run"], 1).says("time stamps could not be ignored")
    assert repo.run([*VERIFY, "--approve", offered(repo)]).says("Approved, not proved")
    assert repo.path("out/c.bin").exists()


@pytest.mark.parametrize(
    ("text", "shifted"),
    [
        ("a: 1\n", r"#.*\na: 1\n"),
        ("\ufeffa: 1\r\n", r"\ufeff#.*\r\na: 1\r\n"),
        ('{"a": 1}\n', r'\n\{"a": 1\}\n'),
        ("#!/usr/bin/python\nA = 1\n", r"#!/usr/bin/python\n#.*\nA = 1\n"),
    ],
)
def test_the_control_builds_line_changes_no_meaning(text, shifted):
    assert re.fullmatch(shifted, with_extra_line(Source("file", text)).after.encode().decode())


def test_untyped_data_is_compared_by_its_bytes(repo):
    building(repo, f"resources=items({OWN})", ITEMS + "extra @2 :AnyPointer;")
    filling = "for each in message.hosts: each.extra.set_as_text(%s)\n"
    text = repo.read("make.py").replace("schema.ClusterConfig.new_message(hosts=hosts)", "message")
    start, _, end = text.rpartition("open(")
    start += "message = schema.ClusterConfig.new_message(hosts=hosts)\n"
    repo.write({"make.py": start + filling % "each.name" + "open(" + end})
    assert repo.look([*VERIFY, "--dry-run"]).says("Builder Proved")
    repo.write({"make.py": start + filling % "str(len(each.resources))" + "open(" + end})
    assert repo.look([*VERIFY, "--dry-run"], 1).says("hosts[*].extra: 2 changes node01: 0x")


def test_the_root_may_be_nested_in_an_imported_file(repo):
    building(repo, f"resources=items({OWN})")
    inner = repo.read("schema").replace("struct ClusterConfig", "struct V1 { struct ClusterConfig")
    alias = '@0xb4a1d0c97e52f381;\nusing V1 = import "cluster.capnp".V1;\n'
    repo.write({"schemas/cluster.capnp": inner + "}\n"}, schema=alias)
    repo.replace("make.py", 'controller.capnp")', 'cluster.capnp").V1')
    result = repo.run(VERIFY)
    assert result.says("Wire Proved")
    assert result.says("Builder Proved")


def test_an_import_is_found_in_a_submodule(repo):
    schema = (SCHEMA % ITEMS).replace(
        "struct Item", 'using C = import "/c.capnp";\n$C.a;\nstruct Item'
    )
    repo.write({"deps/c/lib/c.capnp": "@0xb4a1d0c97e52f381;\nannotation a(file) :Void;\n"})
    repo.write(schema=schema).git("init", "deps/c")
    repo.git("init")
    assert repo.look("--dry-run").says("Wire Proved")


def test_a_schema_is_found_in_a_submodule(repo):
    building(repo, f"resources=items({OWN})").git("init", "schemas")
    repo.git("init")
    assert repo.look([*VERIFY, "--dry-run"]).says("Builder Proved")


def test_an_import_is_found_where_the_capnp_program_looks(repo, tmp_path, monkeypatch):
    installed = {
        "bin/capnp": "",
        "include/site/c.capnp": "@0xb4a1d0c97e52f381;\nannotation a(file) :Void;\n",
    }
    prefix = Repo(tmp_path / "prefix").write(installed)
    importing = 'using C = import "/site/c.capnp";\n$C.a;\nstruct Item'
    repo.write(schema=(SCHEMA % ITEMS).replace("struct Item", importing))
    assert repo.look("--dry-run", 2).says("--schema-include")
    monkeypatch.setenv("PATH", str(prefix.path("bin")), prepend=os.pathsep)
    assert repo.look("--dry-run").says("Wire Proved")


@pytest.mark.skipif(not os.path.exists("/usr/include/capnp/compat/json.capnp"), reason="libcapnp")
def test_the_json_annotations_can_be_imported(repo):
    importing = 'using J = import "/capnp/compat/json.capnp";\nstruct Item'
    repo.write(schema=(SCHEMA % ITEMS).replace("struct Item", importing))
    repo.replace("schema", "value @1 :Float64", 'value @1 :Float64 $J.name("v")')
    assert repo.look("--dry-run").says("Wire Proved")


def test_a_schema_under_a_folder_that_the_locale_cannot_spell(repo):
    repo.write({"schémas/controller.capnp": SCHEMA % ITEMS})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert repo.spawn("--dry-run", env=ascii_only).says("Wire Proved")


@pytest.mark.parametrize(
    ("command", "reason"),
    [("echo no such target; exit 2", "no such target"), ("true", "wrote no binary ClusterConfig")],
)
def test_a_build_that_cannot_settle_the_style_says_why(repo, command, reason):
    building(repo, f"resources=items({OWN})", hosts=BARE)
    assert repo.look(["--dry-run", "--verify", command], 2).says(reason)
