"""The comparison of two messages, in shapes that it has not been told about."""

import pytest

from migrate.cluster.values import Value
from migrate.findings import Place
from migrate.proofs.comparison import Expected, compare
from migrate.proofs.message import Names, read_message
from migrate.proofs.wire import sample_of

RESOURCES = ["slots", "gpus", "mem"]
NAMES = Names({"a", "b"}, set(RESOURCES))
DECLARED = [{"name": name} for name in RESOURCES]


def each_host(fields):
    return lambda hosts: {
        "resources": DECLARED,
        "hosts": [{"name": host, **fields(own)} for host, own in hosts.items()],
    }


def rows(hosts):
    return [(host, name, value) for host, own in hosts.items() for name, value in own.items()]


def pairs(own):
    return [{"name": name, "value": value} for name, value in own.items()]


def table(row):
    return lambda hosts: each_host(lambda _: {})(hosts) | {"table": [row(*r) for r in rows(hosts)]}


SHAPES = {
    "pairs": each_host(lambda own: {"resources": pairs(own), "count": len(own)}),
    "text": each_host(lambda own: {"resources": [f"{n}={v}" for n, v in own.items()]}),
    "one string": each_host(lambda own: {"spec": " ".join(f"{n}={v}" for n, v in own.items())}),
    "a union": each_host(
        lambda own: {"res": [{"name": n, "value": {"number": float(v)}} for n, v in own.items()]}
    ),
    "a generic map": each_host(
        lambda own: {"map": {"entries": [{"key": n, "value": str(v)} for n, v in own.items()]}}
    ),
    "parallel lists": each_host(lambda own: {"names": list(own), "values": list(own.values())}),
    "parallel indexes": each_host(
        lambda own: {"resIds": [RESOURCES.index(n) for n in own], "amounts": list(own.values())}
    ),
    "an index": each_host(
        lambda own: {"has": [{"index": RESOURCES.index(n), "amount": v} for n, v in own.items()]}
    ),
    "a row for each host": each_host(lambda own: {"row": [own.get(n, 0.0) for n in RESOURCES]}),
    "a row of some resources": each_host(
        lambda own: {"row": [own.get(n, 0) for n in RESOURCES[:2]]}
    ),
    "fixed fields": each_host(lambda own: {name: own.get(name, 0) for name in RESOURCES}),
    "a side table": table(
        lambda host, name, value: {"host": host, "resource": name, "total": value}
    ),
    "a table of numbers": table(
        lambda h, n, v: {
            "hostIndex": "ab".index(h),
            "resourceIndex": RESOURCES.index(n),
            "value": v,
        }
    ),
    "by resource": lambda hosts: {
        "hosts": [{"name": host} for host in hosts],
        "resources": [
            {"name": name, "on": [{"host": h, "value": v} for h, n, v in rows(hosts) if n == name]}
            for name in RESOURCES
        ],
    },
    "a wrapper, racks and a master": lambda hosts: {
        "cluster": {
            "masterHostName": "b",
            "racks": [{"name": "r1", **each_host(lambda own: {"resources": pairs(own)})(hosts)}],
        }
    },
}


def slices(hosts):
    values = [{"resource": RESOURCES.index(name), "amount": v} for _, name, v in rows(hosts)]
    offsets = {"a": 0, "b": len(hosts["a"])}
    listed = [{"name": h, "firstValue": offsets[h], "valueCount": len(hosts[h])} for h in hosts]
    return {"resources": DECLARED, "hosts": listed, "values": values}


def interned(hosts):
    strings = sorted({*hosts, *(name for _, name, _ in rows(hosts))})
    listed = [
        {
            "name": strings.index(h),
            "has": [{"nameId": strings.index(n), "total": v} for n, v in own.items()],
        }
        for h, own in hosts.items()
    ]
    return {"strings": strings, "hosts": listed}


SHAPES |= {"slices of one list": slices, "interned names": interned}
BEFORE = {"a": {"slots": 8}, "b": {"slots": 16}}
WRONG = {
    "ignored": (BEFORE, "a should have 4"),
    "doubled": ({"a": {"slots": 8, "gpus": 8}, "b": {"slots": 16}}, "a should have 4"),
    "misplaced": ({"a": {"slots": 8}, "b": {"slots": 16, "gpus": 4}}, "a should have 4"),
    "leaked": ({"a": {"slots": 8, "gpus": 4}, "b": {"slots": 16, "gpus": 4}}, "b would"),
    "dropped": ({"a": {"gpus": 4}, "b": {"slots": 16}}, "a would"),
    "changed": ({"a": {"slots": 8, "gpus": 4}, "b": {"slots": 17}}, "b would"),
}


def difference(shape, after):
    gain = Expected("a", sample_of("gpus", "Numeric", Value("4", "4")), Place("r.yaml"), True)
    trees = shape(BEFORE) | {"builtAt": 1}, shape(after) | {"builtAt": 2}
    return compare("c.bin", *(read_message(tree, NAMES) for tree in trees), [gain])


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_the_planned_value_passes_and_other_differences_are_listed(shape):
    found = difference(shape, {"a": {"slots": 8, "gpus": 4}, "b": {"slots": 16}})
    assert found.findings == []
    assert found.effects == [("a", "gpus", None, "4")]
    assert "builtAt: 1 -> 2" in found.other


@pytest.mark.parametrize(("after", "message"), WRONG.values(), ids=WRONG)
@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_anything_else_fails(shape, after, message):
    assert any(message in finding.message for finding in difference(shape, after).findings)


def test_a_value_that_arrives_as_a_threshold_has_not_arrived():
    shape = each_host(lambda own: {"thresholds": pairs(own)})
    assert difference(shape, {"a": {"slots": 8, "gpus": 4}, "b": {"slots": 16}}).findings


@pytest.mark.parametrize(("bits", "passes"), [((3, 1), True), ((2, 1), False), ((3, 3), False)])
def test_a_boolean_in_a_bitmap(bits, passes):
    def message(a, b):
        hosts = [{"name": "a", "resBits": a}, {"name": "b", "resBits": b}]
        return read_message({"hosts": hosts}, NAMES)

    gain = Expected("a", sample_of("ssd", "Boolean", Value("true", "true")), Place("r.yaml"), True)
    assert (compare("c.bin", message(1, 1), message(*bits), [gain]).findings == []) == passes
