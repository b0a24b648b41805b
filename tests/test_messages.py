"""The comparison of two messages, in shapes that it has not been told about."""

import pytest

from migrate.builder.comparison import Expected, compare
from migrate.builder.message import Names, read_message
from migrate.cluster.values import Value
from migrate.findings import Place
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


def one_host(before, after, value="4", type="Numeric", **options):
    gain = Expected(
        "a", sample_of("gpus", type, Value(value, value)), Place("r.yaml"), True, **options
    )
    trees = ({"hosts": [{"name": "a", **fields}]} for fields in (before, after))
    return compare("c.bin", *(read_message(tree, NAMES) for tree in trees), [gain])


@pytest.mark.parametrize(
    ("field", "old", "new", "passes"),
    [
        ("maxJobs", 64, 1, False),
        ("numCpus", 64, 1, False),
        ("address", "10.0.0.2", "10.0.0.1", False),
        ("resourceCount", 1, 2, True),
        ("checksum", 9, 7, True),
        ("hasGpu", False, True, True),
    ],
)
def test_a_hosts_other_fields_change_only_as_bookkeeping(field, old, new, passes):
    found = one_host({field: old}, {field: new, "res": pairs({"gpus": 4})})
    assert (found.findings == []) == passes
    assert any(field in each for each in found.other) == passes


def test_a_value_may_arrive_in_a_field_of_another_name_but_not_as_a_count():
    assert one_host({"cards": 0}, {"cards": 4}).findings == []
    assert one_host({"resourceCount": 3}, {"resourceCount": 4}).findings


def test_the_zero_of_an_unused_member_is_not_the_value():
    sent = {"res": [{"name": "gpus", "value": 0.0, "flag": True}]}
    assert one_host({}, sent, "false", "Boolean").findings


@pytest.mark.parametrize("is_live", [True, False])
def test_a_zero_is_a_blank_unless_the_hosts_file_has_one(is_live):
    before, after = ({"res": pairs({"gpus": count})} for count in (0, 4))
    assert bool(one_host(before, after, zero_is_live=is_live).findings) == is_live
