"""What `migrate/layout/` decides, one kind of evidence to a row.

Whole migrations of such files are in data/cases/finding_*.yaml.
"""

import pytest

from migrate.cluster.model import Evidence
from migrate.cluster.roster import read_roster
from migrate.findings import Stop
from migrate.layout.clues import Clues
from migrate.layout.host_search import find_hosts
from migrate.layout.key_candidates import candidates
from migrate.layout.key_search import KeyFinder
from migrate.layout.non_hosts import unsure_of_hosts
from migrate.layout.resource_search import read_declarations
from migrate.layout.value_format import KeyChoice
from migrate.repository.schema_fields import fields_of
from migrate.text.source import Source
from migrate.yamltext.parser import parse

# A map names gpu1, and no other host.
RESOURCES = """\
- {name: slots, type: Numeric}
- {name: load, type: Numeric, dynamic: true}
- {name: rack, type: String}
- {name: ssd, type: Boolean}
- {name: misc}
- {name: gpus, type: Numeric, resourcemap: [{value: 4, location: [gpu1]}]}
"""
SCHEMA = """\
struct ClusterConfig { hosts @0 :List(Host); }
struct Host { name @0 :Text; spec @1 :Spec; }
struct Spec { hostAttrs @0 :List(Attr); }
struct Attr { resName @0 :Text; amount @1 :Int32; }
"""


def clues_for(hosts, schema="", tolerated=None, ignored=(), location="gpu1"):
    text = RESOURCES.replace("[gpu1]", f"['{location}']")
    resources = read_declarations(Source("resources.yaml", text), set())
    fields = list(fields_of(Source("controller.capnp", schema)))
    return Clues(parse(Source("hosts.yaml", hosts)), resources, ignored, fields, tolerated)


def finder_for(hosts, **context):
    clues = clues_for(hosts, **context)
    roster = read_roster(clues.document, find_hosts(clues, None).paths, ())
    return KeyFinder(roster, clues)


def dotted(paths):
    return [".".join(map(str, path)) for path in paths]


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("{base: &all [{name: gpus, type: Numeric}], resources: *all}", ["resources"]),
        ("{spec: {name: site, gpus: {type: Numeric}}, items: [{name: ssd}]}", ["items"]),
        ("{defaults: {type: Numeric}, gpus: {type: Numeric}}", [""]),
        ("{spec: {gpus: {type: Numeric}, ssd: {}}}", ["spec"]),
    ],
)
def test_where_the_resources_are(text, paths):
    resources = read_declarations(Source("resources.yaml", text), set())
    assert dotted(resources.located.paths) == paths


@pytest.mark.parametrize(
    ("hosts", "paths", "evidence"),
    [
        ("{kind: HostList, items: [{name: n1}]}", ["items"], Evidence.NAME),
        ("{gpu_nodes: {hosts: [{name: n1}]}}", ["gpu_nodes.hosts"], Evidence.NAME),
        ("{a: {nodes: {gpu: [{name: n1}]}, x: 1}}", ["a.nodes.gpu"], Evidence.NAME),
        ("hosts: [{name: r1, nodes: [n1]}]", ["hosts.0.nodes"], Evidence.NAME),
        ("hosts: {r1: {members: [{name: n1}]}}", ["hosts.r1.members"], Evidence.NAME),
        ("hosts: {n1: {nodes: [0, 1]}}", ["hosts"], Evidence.NAME),
        ("hosts: {n1: {nodes: two}}", ["hosts"], Evidence.NAME),
        ("hosts: {n1: {nodes: [a], resources: {slots: 8}}}", ["hosts"], Evidence.NAME),
        ("hosts: {a: [gpu1], b: [n2]}", ["hosts.a", "hosts.b"], Evidence.NAME),
        ("hosts: {a: [gpu1, slots=8]}", ["hosts"], Evidence.NAME),
        ("hosts: [{n1: {}}, n2]", ["hosts"], Evidence.NAME),
        ("{a: [{name: n1, x: {slots: 8}}], b: {os: linux}}", ["a"], Evidence.RECORDS),
        ("hosts: {r1: {gpu1: {}}}", ["hosts.r1"], Evidence.NAME),
        ("{a: [{name: 'gpu[1-4]'}], b: [{name: n1}]}", ["a"], Evidence.MAPS),
        ("{a: [{name: n1, x: {slots: 8}}], b: [{name: q}]}", ["a"], Evidence.RECORDS),
        ("{a: [{name: n1, fqdn: n1.org}], b: [{name: q, x: [ssd]}]}", ["a"], Evidence.RECORDS),
        ("{a: [{name: n1, x: {slots: 8}}], n2: {fqdn: n2.org}}", [""], Evidence.RECORDS),
        ("{compute: [gpu1, n2], admins: [ann]}", ["compute"], Evidence.MAPS),
        ("{big: {members: [gpu1]}, nodes: [gpu1, n2]}", ["nodes"], Evidence.NAME),
        ("{big_nodes: [n1], nodes: [n1, n2]}", ["nodes"], Evidence.NAME),
    ],
)
def test_where_the_hosts_are(hosts, paths, evidence):
    located = find_hosts(clues_for(hosts), None)
    assert (dotted(located.paths), located.evidence) == (paths, evidence)


@pytest.mark.parametrize("name", ["gpu1", "gpu[1-4]"])
def test_a_range_in_a_map_shows_where_the_hosts_are(name):
    hosts = f"{{a: [{{name: '{name}'}}], b: [{{name: n1}}]}}"
    located = find_hosts(clues_for(hosts, location="gpu[1-2]"), None)
    assert (dotted(located.paths), located.evidence) == (["a"], Evidence.MAPS)


@pytest.mark.parametrize(
    ("hosts", "hosts_at", "says"),
    [
        ("version: 2", None, "cannot find the hosts"),
        ("hosts: [n1]", "racks.*", "does not match any list or mapping"),
    ],
)
def test_hosts_that_cannot_be_found(hosts, hosts_at, says):
    with pytest.raises(Stop, match=says):
        find_hosts(clues_for(hosts), hosts_at)


@pytest.mark.parametrize(
    ("hosts", "hosts_at", "says"),
    [
        ("hosts: [{name: r1, members: [n1]}, {name: n1}]", None, "r1 may not be a host: it lists"),
        ("hosts: {r1: {n1: {}}, n2: {os: linux}}", None, "r1 may not be a host"),
        ("hosts: {n1: {bmc: {port: 1}}, n2: {bmc: {port: 2}}}", None, None),
        ("{alpha: {}, beta: {}}", None, None),
        ("{alpha: {os: a}, beta: {os: b}, mail: {port: 25}}", None, "mail may not be a host"),
        ("{alpha: {os: a}, beta: {os: b}, mail: {port: 25}}", ".", "mail may not be a host"),
        ("{n1: {os: a}, n2: {cpus: 2}}", None, None),
        ("{n1: {os: a}, n2: {os: b}, n3: big}", None, "more hosts: n3"),
        ("{east: [gpu1], west: [n2]}", None, "more hosts: n2"),
        ("{nodes: [{name: n1}], spare_nodes: [n2]}", None, "more hosts: n2"),
        ("{n1: {os: a}, gpu1: &base {}, cluster: {os: a}}", None, "cluster may not be a host"),
        ("{east: [{name: gpu1, os: a}], west: {n2: {os: a}}}", None, None),
        ("{a: {nodes: [{name: n1}]}, retired: {nodes: []}}", None, None),
    ],
)
def test_doubts_about_the_list_of_hosts(hosts, hosts_at, says):
    clues = clues_for(hosts)
    located = find_hosts(clues, hosts_at)
    roster = read_roster(clues.document, located.paths, ())
    messages = [finding.message for finding in unsure_of_hosts(roster, located, clues)]
    if says:
        assert len(messages) == 1
        assert says in messages[0]
    else:
        assert messages == []


@pytest.mark.parametrize(
    ("fields", "resource_type", "keys", "evidence"),
    [
        ("numericResources: {slots: 8}", "String", ["resources"], Evidence.NONE),
        ("x: {slots: 8}, y: {rack: r1}", "String", ["y"], Evidence.VALUES),
        ("x: {slots: 8}", "", ["x"], Evidence.VALUES),
        ("x: {rack: r1}", "Numeric", ["x", "resources"], Evidence.NAME),
        ("x: {load: 2}", "Numeric", ["resources"], Evidence.NONE),
        ("x: {slots: null}", "Numeric", ["resources"], Evidence.NONE),
        ("limits: {slots: 8}, note: {slots: 8}", "Numeric", ["resources"], Evidence.NONE),
        ("x: slots=8", "Numeric", ["x"], Evidence.VALUES),
        ("x: [ssd]", "Numeric", ["x"], Evidence.NAME),
        ("x: 'slots:8'", "Numeric", ["x"], Evidence.VALUES),
        ("x: {rack: r1, u: 2}, resources: {}", "Numeric", ["resources"], Evidence.VALUES),
        ("resources: {slots: 8}, my_resources: {gpus: 1}", "", ["resources"], Evidence.VALUES),
        ("my_resources: {other: 1}", "Numeric", ["my_resources"], Evidence.VALUES),
    ],
)
def test_the_key_and_its_rivals(fields, resource_type, keys, evidence):
    key = finder_for(f"hosts: [{{name: n1, {fields}}}]").keys(KeyChoice())[resource_type]
    assert ([str(key), *key.rivals], key.evidence) == (keys, evidence)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("blocks", [("{slots: 8}", "{slots: null}"), ("[slots=8]", "[slots]")])
def test_a_host_without_a_value_does_not_hide_another_hosts(blocks, order):
    first, second = blocks[::order]
    finder = finder_for(f"hosts: [{{name: n1, x: {first}}}, {{name: n2, x: {second}}}]")
    key = finder.keys(KeyChoice())["Numeric"]
    assert (str(key), key.evidence) == ("x", Evidence.VALUES)


@pytest.mark.parametrize(
    ("key", "objects"), [("attrs", False), ("host_attr", False), ("res", True)]
)
def test_the_schema_objects_to_a_key_that_is_no_word_of_its_fields(key, objects):
    schema = SCHEMA.replace("spec @1 :Spec;", "address @1 :Text; hostAttrs @2 :List(Attr);")
    finder = finder_for(f"hosts: [{{name: n1, {key}: {{slots: 8}}}}]", schema=schema)
    assert bool(finder.keys(KeyChoice())["Numeric"].objection) == objects


def test_a_key_in_the_allow_list_is_a_last_resort():
    finder = finder_for("hosts: [{name: n1, x: {slots: 8}}]", tolerated={"x"})
    key = finder.keys(KeyChoice())["Numeric"]
    assert str(key) == "x"
    assert "allow-list" in key.objection


def test_a_named_wire_field_shows_an_empty_key():
    finder = finder_for("hosts: [{name: n1, x: {}, y: {}}]", schema=SCHEMA)
    key = finder.keys(KeyChoice(wire_field="Host.y"))["Numeric"]
    assert (str(key), key.evidence, key.objection) == ("y", Evidence.SCHEMA, "")


IN_A_LIST = "hosts:\n  - name: n1\n    os: linux\n"
BY_NAME = "hosts:\n  n1:\n    os: linux\n"


@pytest.mark.parametrize(
    ("hosts", "key"),
    [
        ("# - name: n9\n#   attrs: {gpus: 2}\n" + IN_A_LIST, "attrs"),
        ("# big:\n#   os: linux\n#   attrs: {gpus: 2}\n" + IN_A_LIST, "attrs"),
        ("# example:\n#   attrs: {gpus: 2}\n" + IN_A_LIST, "attrs"),
        ("# attrs:\n# - gpus=2\n" + IN_A_LIST, "attrs"),
        ("# n9:\n#   attrs: {gpus: 2}\n" + BY_NAME, "attrs"),
        ("# resources: {gpus: 2}\n" + BY_NAME, "resources"),
        ("# big:\n#   attrs: {gpus: 2}\n" + BY_NAME, None),
        ("# limits: {gpus: 2}\n" + IN_A_LIST, None),
        ("# attrs: {other: 1, gpus: }\n" + IN_A_LIST, None),
        ("# note: ask about gpus: they are new\n" + IN_A_LIST, None),
        (IN_A_LIST + "    attrs:\n      # gpus: 2\n", "attrs"),
        (IN_A_LIST + "    attrs:\nqueues:\n      # gpus: 2\n", None),
    ],
)
def test_the_key_in_a_commented_out_example(hosts, key):
    found = finder_for(hosts).keys(KeyChoice())["Numeric"]
    if key:
        assert (str(found), found.evidence) == (key, Evidence.COMMENT)
    else:
        assert found.evidence is Evidence.NONE


def test_an_ignored_key_is_not_learned_from_a_comment():
    finder = finder_for(IN_A_LIST + "    # attrs: {gpus: 2}\n", ignored=["attrs"])
    assert finder.keys(KeyChoice())["Numeric"].evidence is Evidence.NONE


def trials(hosts, given, schema=""):
    finder = finder_for(hosts, schema=schema)
    return list(candidates(finder, finder.keys(given)["Numeric"], given))


def test_the_builder_is_offered_the_schemas_names_in_each_spelling():
    choices = trials("hosts: [n1]", KeyChoice(), SCHEMA)
    assert list(dict.fromkeys(choice.key for choice in choices)) == [
        *("host_attrs", "hostAttrs", "host-attrs"),
        "resources",
        *("spec.host_attrs", "spec.hostAttrs", "spec.host-attrs"),
        ".",
    ]
    assert ("res_name", "amount") in {choice.fields for choice in choices}


def test_the_builder_is_offered_hosts_empty_keys_first():
    choices = trials("hosts: [{name: n1, Extra: {}, bmc: {port: 623}}]", KeyChoice())
    assert list(dict.fromkeys(choice.key for choice in choices)) == ["Extra", "resources", "."]


def test_the_builder_is_offered_only_the_key_and_style_that_were_given():
    choices = trials("hosts: [n1]", KeyChoice(key="x", style="string"), SCHEMA)
    assert {(choice.key, choice.style) for choice in choices} == {("x", "string")}
    assert {choice.separator for choice in choices} == {None, " ", ",", ";"}


def test_the_builder_is_offered_the_fields_of_hosts_records():
    hosts = "hosts: [{name: n1, resources: [{id: slots, have: 8, free: 2}, {ssd: true}]}]"
    fields = {choice.fields for choice in trials(hosts, KeyChoice())}
    assert fields == {None, ("id", "have"), ("id", "free"), ("name", "value")}
