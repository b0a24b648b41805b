"""The wire proof, against schemas of many shapes."""

import pytest

HEAD = "@0xd1c3f2a47b9e8605;\n"
REST = """\
struct Host { name @0 :Text; resources @1 :List(Item); }
struct ClusterConfig { hosts @0 :List(Host); }
"""
UNION = "union { n @1 :UInt8; f @2 :Float32; t @3 :Text; }"


def with_value(repo, fields, value, type=""):
    return repo.write(
        schema=f"{HEAD}struct Item {{ name @0 :Text; {fields} }}\n{REST}",
        resources=f"- name: x\n  type: {type}\n  resourcemap:\n"
        f"  - {{value: {value}, location: node01}}\n",
    )


@pytest.mark.parametrize(
    ("fields", "value", "type"),
    [
        ("value @1 :UInt8;", "255", ""),
        ("value @1 :UInt8;", "4.0", ""),
        ("value @1 :UInt8;", '"4"', "Numeric"),
        ("value @1 :Int64;", "-9223372036854775808", ""),
        ("value @1 :Float32;", "1073741824", ""),
        ("value @1 :Float32;", "3.4028235e+38", ""),
        ("value @1 :Float64;", "0.1", ""),
        ("value @1 :Float64;", "true", "Boolean"),
        ("value @1 :Text;", "16777217", "Numeric"),
        ("value @1 :Text; flags @2 :UInt8;", "300", ""),
        (UNION, "300", "Numeric"),
        (UNION, "0.5", ""),
        (UNION, '"007"', "String"),
        ("value :union { n @1 :Int16; b @2 :Bool; }", "no", "Boolean"),
        ("value @1 :V; struct V { union { n @0 :Int16; t @1 :Text; } }", "east", ""),
        ("numValue @1 :UInt16; strValue @2 :Text;", "east", "String"),
    ],
)
def test_a_value_fits(repo, fields, value, type):
    assert with_value(repo, fields, value, type).look("--dry-run").says("Wire Proved")


@pytest.mark.parametrize(
    ("fields", "value", "type", "member"),
    [
        ("value @1 :UInt8;", "256", "", "UInt8"),
        ("num @1 :UInt8; flags @2 :UInt32;", "300", "", "UInt8"),
        ("amount @1 :UInt8; union { none @2 :Void; unit @3 :Text; }", "300", "", "UInt8"),
        ("value @1 :Q; struct Q { amount @0 :UInt8; scale @1 :Int32; }", "300", "", "UInt8"),
        ("level @1 :UInt8; description @2 :Text;", "fast", "", "UInt8"),
        ("value @1 :UInt8;", "-1", "", "UInt8"),
        ("value @1 :Int32;", "1.5", "", "Int32"),
        ("value @1 :Int32;", ".inf", "Numeric", "Int32"),
        ("value @1 :Int32;", '"4"', "String", "Int32"),
        ("value @1 :Int64;", "1.0e+9999", "", "Int64"),
        ("value @1 :Float32;", "1.0e+39", "", "Float32"),
        ("value @1 :Float64;", "9007199254740993", "", "Float64"),
        ("value @1 :Text;", r'"a\0b"', "String", "Text"),
        (UNION, "16777217", "Numeric", "UInt8 or Float32"),
    ],
)
def test_a_value_does_not_fit(repo, fields, value, type, member):
    result = with_value(repo, fields, value, type).look("", 1)
    assert result.says("resources.yaml:4:5: error[wire-misfit]")
    assert result.says(f"does not fit {member}")


@pytest.mark.parametrize(
    "fields", ["unit @1 :Text;", "low @1 :UInt8; high @2 :UInt8;", "scale @1 :UInt8;"]
)
def test_an_unclear_shape_is_not_proved_and_stops_only_hosts_with_no_values(repo, fields):
    assert with_value(repo, fields, "4").look("--dry-run").says("Wire Not proved")
    result = repo.write(hosts="- name: node01\n").look("--dry-run --style mapping", 2)
    assert all(map(result.says, ["--verify", "--wire-field", "--skip", "--no-wire"]))


@pytest.mark.parametrize(("type", "written"), [("Text", 'x: "4"'), ("UInt8", "x: 4")])
def test_numbers_are_quoted_for_a_wire_of_text_if_hosts_show_none(repo, type, written):
    with_value(repo, f"value @1 :{type};", "4", "Numeric")
    repo.write(hosts="- name: node01\n  resources:\n    os: linux\n").run()
    assert written in repo.read("hosts")


def test_a_side_table_is_proved(repo):
    with_value(repo, "host @1 :Text; total @2 :UInt8;", "300")
    repo.replace("schema", "resources @1 :List(Item); ", "")
    repo.replace("schema", "List(Host);", "List(Host); hostResources @1 :List(Item);")
    assert repo.look("", 1).says("does not fit UInt8, the type of ClusterConfig.hostResources")


def test_the_field_matches_the_key_in_camel_case(repo):
    with_value(repo, "amount @1 :UInt8;", "4").replace("schema", "resources", "resourceValues")
    repo.write(resources=repo.read("resources") + "- name: slots\n")
    repo.write(hosts=repo.read("hosts").replace("resources", "resource_values"))
    assert repo.look("--dry-run").says("fits hosts.resourceValues")


def test_an_error_in_an_imported_file_is_placed_there(repo):
    repo.write({"schemas/item.capnp": "@0xb4a1d0c97e52f381;\n\nstruct Item { name @0 :Txt; }\n"})
    repo.write(schema=f'{HEAD}using Item = import "item.capnp".Item;\n{REST}')
    assert repo.look("", 2).says("schemas/item.capnp:3:1: error[bad-schema]")


def test_imports_are_sought_where_the_option_says(repo, tmp_path):
    (tmp_path / "item.capnp").write_text(
        "@0xb4a1d0c97e52f381;\nstruct Item { name @0 :Text; value @1 :Text; }\n"
    )
    repo.write(schema=f'{HEAD}using Item = import "/item.capnp".Item;\n{REST}')
    assert repo.look("", 2).says("--schema-include")
    repo.run(["--schema-include", str(tmp_path)])


def test_a_vendored_copy_of_pycapnps_own_schema_does_no_harm(repo):
    repo.write(
        {"vendor/capnp/c++.capnp": "@0xbdf87d7bb8304e81;\nannotation namespace(file) :Text;\n"}
    )
    uses = 'using Cxx = import "/capnp/c++.capnp";\n$Cxx.namespace("x");\n'
    repo.write(schema=f"{HEAD}{uses}struct Item {{ name @0 :Text; value @1 :Text; }}\n{REST}")
    assert repo.look("--dry-run").says("Wire Proved")


def test_differing_copies_need_the_option(repo):
    with_value(repo, "value @1 :UInt8;", "4").write({"old/controller.capnp": repo.read("schema")})
    repo.look("--dry-run")
    repo.replace("old/controller.capnp", "UInt8", "Text")
    assert repo.look("--dry-run", 2).says("--schema")
    repo.look("--dry-run --schema schemas/controller.capnp")


def test_a_misfit_and_other_blockers_are_named_together(repo):
    with_value(repo, "value @1 :UInt8;", "300")
    repo.write(resources=repo.read("resources") + "  - {value: 1, location: nod02}\n")
    result = repo.look("", 1)
    assert result.says("wire-misfit")
    assert result.says("unknown-host")


def test_each_cluster_is_proved_and_a_bad_schema_is_named_once(repo):
    with_value(repo, "value @1 :UInt8;", "4")
    repo.write({"lab/hosts.yaml": repo.read("hosts"), "lab/resources.yaml": repo.read("resources")})
    repo.replace("resources", "value: 4", "value: 400")
    assert repo.look("", 1).err.count("wire-misfit") == 1
    repo.replace("schema", "UInt8", "Unit8")
    assert repo.look("", 2).err.count("bad-schema") == 1


def with_host_fields(repo, fields):
    """Hosts that hold live values under `resources`, and have a `type` as well."""
    return repo.write(
        schema=f"{HEAD}struct Host {{ name @0 :Text; {fields} }}\n"
        "struct ClusterConfig { hosts @0 :List(Host); }\n",
        hosts="- {name: node01, type: x86, resources: {slots: 8}}\n- {name: node03, type: x86}\n",
    )


@pytest.mark.parametrize(
    "fields",
    [
        "resources @1 :Text;",
        "resources @1 :Data;",
        "resourceList @1 :Text; slots @2 :UInt8;",
        "hostType @1 :Text; gres @2 :Text;",
    ],
)
def test_live_values_may_travel_in_one_text_field(repo, fields):
    assert with_host_fields(repo, fields).look("--dry-run").says("Wire Not proved")


@pytest.mark.parametrize(
    "fields",
    [
        "hostType @1 :Text; comment @2 :Text;",
        "slots @1 :UInt8; state @2 :Text;",
        "resources @1 :UInt64;",
    ],
)
def test_a_host_struct_with_no_place_for_a_new_resource_stops_the_run(repo, fields):
    assert with_host_fields(repo, fields).look("--dry-run", 2).says("error[bad-schema]")


def test_a_text_field_is_not_enough_while_no_host_has_a_value(repo):
    with_host_fields(repo, "resources @1 :Text;").write(hosts="- name: node01\n- name: node03\n")
    assert repo.look("--dry-run --style mapping", 2).says("error[bad-schema]")


def with_size(repo, fields):
    with_value(repo, fields, "2T", "Numeric")
    repo.write(resources=repo.read("resources") + "- {name: shm, type: Numeric}\n")
    return repo.write(hosts="- name: node01\n  resources:\n    shm: 64G\n")


@pytest.mark.parametrize("fields", ["value @1 :Float64;", UNION])
def test_a_size_that_the_builder_converts_is_neither_proved_nor_a_misfit(repo, fields):
    result = with_size(repo, fields).run()
    assert result.says("only the builder knows which number 2T becomes")
    assert "x: 2T" in repo.read("hosts")


def test_a_size_is_proved_where_every_value_is_text(repo):
    assert with_size(repo, "value @1 :Text;").look("--dry-run").says("Wire Proved")


def test_a_size_does_not_hide_a_misfit_beside_it(repo):
    with_size(repo, "value @1 :UInt8;")
    repo.write(hosts=repo.read("hosts") + "- name: node02\n")
    repo.replace("resources", "node01}\n", "node01}\n  - {value: 300, location: node02}\n")
    assert repo.look("--dry-run", 1).says("300 does not fit UInt8")


def test_hosts_in_another_message_prove_nothing(repo):
    with_value(repo, "value @1 :UInt8;", "4")
    repo.replace("schema", "struct ClusterConfig", "struct StatusReply")
    repo.write(schema=repo.read("schema") + "struct ClusterConfig { blob @0 :Data; }\n")
    assert repo.look("--dry-run").says("Wire Not proved")


def test_the_hosts_of_a_queue_are_not_taken_for_the_clusters(repo):
    with_value(repo, "value @1 :UInt8;", "300").replace("schema", "Host {", "Node {")
    queue = "struct Queue { hosts @0 :List(Preference); } struct Preference { level @0 :UInt8; }"
    lists = f"queues @0 :List(Queue); nodes @1 :List(Node); {queue}"
    repo.replace("schema", "hosts @0 :List(Host);", lists)
    assert repo.look("", 1).says("the type of ClusterConfig.nodes.resources")


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ("schema @1 :UInt8;", "Proved"),
        ("union { which @1 :UInt8; init @2 :Text; }", "Proved"),
        ("union { n @1 :UInt8; parts @2 :List(Item); other @3 :Item; }", "Proved"),
        ("value @1 :AnyPointer;", "Not proved"),
        ("value @1 :Level; enum Level { low @0; }", "Not proved"),
        ("value @1 :Box(List(Data)); struct Box(T) { value @0 :T; }", "Not proved"),
        ("value @1 :Box(Sensor); struct Box(T) { value @0 :T; } interface Sensor {}", "Not proved"),
    ],
)
def test_an_unusual_item_gets_a_verdict(repo, fields, verdict):
    assert with_value(repo, fields, "4").look("--dry-run").says(f"Wire {verdict}")


def test_a_schema_that_pycapnp_cannot_load_is_named(repo):
    with_value(repo, "value :union { n @1 :UInt8; schema @2 :Text; }", "4")
    assert repo.look("--dry-run", 2).says("pycapnp cannot load controller.capnp")
