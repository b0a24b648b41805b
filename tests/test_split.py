"""--split on maps of many shapes, judged by an independent reader."""

import itertools
import json

import pytest
import yaml
from support import oracle

from migrate.rewrite import resources_edit

# Two entries for single hosts, a pool, and one whose value is reported at run time.
ENTRIES = {
    "a": {"value": 10, "location": ["node01"]},
    "b": {"value": 20, "location": ["node02"]},
    "P": {"value": 30, "location": ["node03", "node04"]},
    "D": {"location": ["node05"]},
}
HOSTS = "hosts:\n" + "".join(
    f"  - name: node0{number}\n    resources:\n      slots: 8\n" for number in range(1, 6)
)
ORDERS = ["abP", "aPb", "Pab", "PaDb", "PabD"]
HEAD = "resources:\n  - name: tokens\n    type: Numeric\n    resourcemap:"


def flow(key):
    return yaml.safe_dump(ENTRIES[key], default_flow_style=True).strip()


def block(key):
    return "\n        ".join(f"{name}: {value}" for name, value in ENTRIES[key].items())


def lines(template, order, between=""):
    items = [template.format(key=key, flow=flow(key), block=block(key)) for key in order]
    return between.join(items)


def hanging(order):
    items = [f"{flow(key)},  # beside {key}" for key in order[:-1]]
    return " [" + "\n      ".join([*items, f"{flow(order[-1])}]  # beside {order[-1]}"])


# Each shape writes a map from its entries, so the shorter map shows what the edit must leave.
SHAPES = {
    "block": lambda order: lines("\n      - {block}", order),
    "comments": lambda order: lines("\n      # above {key}\n      - {flow}  # beside {key}", order),
    "blank lines": lambda order: lines("\n      - {block}  # beside {key}", order, "\n"),
    "one line": lambda order: f" [{lines('{flow}', order, ', ')}]  # the map's own",
    "padded": lambda order: f" [ {lines('{flow}', order, ', ')}, ]",
    "spread": lambda order: " [" + lines("\n      {flow},  # beside {key}", order) + "\n    ]",
    "no last comma": lambda order: " [" + lines("\n      {flow}", order, ",") + "\n    ]",
    "hanging": lambda order: " [" + lines("{flow}", order, ",\n      ") + "]",
}
ENDINGS = ["", "\n\n  - name: slots\n    type: Numeric\n"]


def without_singles(order):
    return [key for key in order if key.isupper()]


def assert_split(repo, order, options=""):
    before = repo.read("resources")
    repo.run(f"--split tokens {options}")
    gains = {"node01": {"tokens": 10}, "node02": {"tokens": 20}}
    oracle.assert_hosts_gain(HOSTS, repo.read("hosts"), gains)
    after = repo.read("resources")
    left = yaml.safe_load(after)["resources"][0].get("resourcemap")
    assert left == (None if options else [ENTRIES[key] for key in without_singles(order)])
    assert not oracle.comments(before) - oracle.comments(after, repo.read("hosts"))
    assert repo.look(f"--dry-run --split tokens {options}").says("Nothing to do")
    repo.look("--check")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("shape", "order"), list(itertools.product(SHAPES, ORDERS)))
def test_the_map_is_left_as_if_written_without_those_entries(repo, shape, order, newline):
    ending = ENDINGS[newline == "\n"]
    before = HEAD + SHAPES[shape](order) + ending
    after = HEAD + SHAPES[shape](without_singles(order)) + ending
    repo.write(hosts=HOSTS, resources=before.replace("\n", newline))
    assert_split(repo, order)
    assert repo.read("resources") == after.replace("\n", newline)


@pytest.mark.parametrize(("shape", "order"), list(itertools.product(SHAPES, ["aPb", "PabD"])))
def test_only_the_rest_is_parked(repo, shape, order):
    repo.write(hosts=HOSTS, resources=HEAD + SHAPES[shape](order) + ENDINGS[1])
    assert_split(repo, order, "--park")
    assert "node03" in repo.read("resources")
    assert not any(text in repo.read("resources") for text in ("node01", "node02", "beside a"))


@pytest.mark.parametrize("options", ["", "--park"])
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    "shape",
    [
        hanging,
        lambda order: " [ " + lines("{flow}", order, "\n      , ") + "\n      ]",
        lambda order: lines("\n      - {block}\n        # under {key}", order),
        lambda order: lines("\n      - {flow}", order, "\n      # - {value: 1, location: [old]}"),
        lambda order: lines("\n    - {flow}  # beside {key}", order, "\n\n    # a section\n"),
    ],
)
def test_awkward_shapes_lose_nothing(repo, shape, order, options):
    repo.write(hosts=HOSTS, resources=HEAD + shape(order) + ENDINGS[1])
    assert_split(repo, order, options)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("order", ORDERS)
def test_json_stays_json(repo, order, indent):
    def text(keys):
        resource = {"name": "tokens", "resourcemap": [ENTRIES[key] for key in keys]}
        return json.dumps({"resources": [resource]}, indent=indent)

    assert_split(repo.write(hosts=HOSTS, resources=text(order)), order)
    assert repo.read("resources") == text(without_singles(order))


MIXED = f"[{flow('a')}, {flow('P')}]"
SHARING = [
    f"- name: x\n  resourcemap: &map {MIXED}\n- name: y\n  resourcemap: *map\n",
    f"- &x\n  name: x\n  resourcemap: {MIXED}\n- <<: *x\n  name: y\n",
    f"- name: x\n  resourcemap:\n  - &one {flow('a')}\n  - &pool {flow('P')}\n"
    "- name: y\n  resourcemap:\n  - *one\n  - *pool\n",
]


@pytest.mark.parametrize("park", ["", "--park"])
@pytest.mark.parametrize("names", ["x", "y", "xy"])
@pytest.mark.parametrize("resources", SHARING)
def test_a_map_that_two_resources_share_is_split_only_where_asked(repo, resources, names, park):
    repo.write(hosts=HOSTS, resources=resources)
    repo.run(" ".join([park, *(f"--split {name}" for name in names)]))
    oracle.assert_hosts_gain(HOSTS, repo.read("hosts"), {"node01": dict.fromkeys(names, 10)})
    for resource in yaml.safe_load(repo.read("resources")):
        kept = [ENTRIES[key] for key in ("P" if resource["name"] in names else "aP")]
        assert resource.get("resourcemap") == (None if park else kept)
    repo.look("--check")


@pytest.mark.parametrize("resources", SHARING)
def test_an_unknown_host_of_a_shared_map_is_parked_for_each_resource(repo, resources):
    repo.write(hosts=HOSTS, resources=resources.replace("node01", "gone"))
    repo.run("--split x --split y --park-unknown")
    assert repo.read("resources").count("# - {value: 10, location: [gone]}") == 2


@pytest.mark.parametrize("wrong", [{0, 1}, {0}, {1, 2}])
def test_the_meaning_proof_refuses_a_cut_of_other_entries(repo, monkeypatch, wrong):
    cut = resources_edit.cut_entries

    def wrong_cut(document, entries, _going, own):
        return cut(document, entries, wrong, own)

    monkeypatch.setattr(resources_edit, "cut_entries", wrong_cut)
    repo.write(hosts=HOSTS, resources=HEAD + SHAPES["block"]("aPb"))
    assert repo.look("--split tokens", 2).says("tokens would change")
