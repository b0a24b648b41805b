"""The builder proof's comparison: a table of message shapes against faulty and sound builders."""

import copy
import json
import random
import re

import pytest

from migrate.builder.expected_output import ExpectedOutput, ExpectedValue, Names
from migrate.builder.judgement import judge_check, judge_migration
from migrate.builder.matching import MatchedOutput
from migrate.builder.message_diff import diff_messages
from migrate.builder.presence import look_for_values
from migrate.cluster.groups import Groups
from migrate.cluster.host_index import Host, HostIndex
from migrate.cluster.values import Value
from migrate.proofs.wire import sample_of
from migrate.text.edits import Change
from migrate.text.source import Source

RESOURCES = ["slots", "gpus", "scratch", "ssd", "spare"]
BEFORE = {"a": {"slots": 16}, "b": {"slots": 32}, "c": {"slots": 8}, "d": {"slots": 8}}
GAINS = {"a": {"gpus": 4, "scratch": 500}, "b": {"gpus": 2}, "c": {"scratch": 1.5}}
AFTER = {host: own | GAINS.get(host, {}) for host, own in BEFORE.items()}
SOURCE = Source("resources.yaml", "")
NO_GROUPS = Groups({}, {}, set(), set())


def sample(name, value):
    type = {bool: "Boolean", str: "String"}.get(value.__class__, "Numeric")
    text = str(value).lower() if type == "Boolean" else str(value)
    return sample_of(name, type, Value(text, text))


def values_of(by_host, is_new):
    return {
        (host, name): ExpectedValue(sample(name, value), SOURCE, 0, is_new)
        for host, own in by_host.items()
        for name, value in own.items()
    }


def names_of(hosts):
    return Names(HostIndex(dict.fromkeys(hosts, Host((), 0)), NO_GROUPS), RESOURCES)


def expecting(gains, live=None, **more):
    names = names_of(BEFORE)
    values, live = values_of(gains, is_new=True), values_of(live or {}, is_new=False)
    return ExpectedOutput("hosts.yaml", names, values, Change(SOURCE, []), live, **more)


def diff_of(before, after, *control, expected=None):
    expected = expected or expecting(GAINS, BEFORE)
    return diff_messages([before], [after], expected, [[tree] for tree in control])


def verdict(*trees, expected=None, approval=None):
    """ "proved", "approved", "fails", or the code that is offered."""
    expected = expected or expecting(GAINS, BEFORE)
    output = MatchedOutput("c.bin", expected, diff_of(*trees, expected=expected))
    findings, approved = judge_migration([output], [expected], approval, is_in_copy=False)
    if not findings:
        return "approved" if approved else "proved"
    offer = re.search(r"--approve (\w+)", " ".join(finding.remedy for finding in findings))
    return offer[1] if offer else "fails"


def check(tree, live):
    """ "proved", "fails", or the resources that --check cannot find."""
    expected = expecting({}, live)
    expected = expected._replace(values=expected.live, change=None)
    diff = look_for_values([tree], expected)
    if judge_check([MatchedOutput("c.bin", expected, diff)]).findings:
        return "fails"
    return diff.unfound or "proved"


def message(each=lambda own: {}, rest=lambda hosts: {}):
    def build(hosts, fields=None):
        fixed = {"maxJobs": 0, "maxRunTime": 3600, "closed": False, "server": True}
        listed = [
            {"name": host, **fixed, **(fields or {}).get(host, {}), **each(own)}
            for host, own in hosts.items()
        ]
        declared = [{"name": name, "id": 10 + n} for n, name in enumerate(RESOURCES)]
        return {"resources": declared, "hosts": listed, **rest(hosts)}

    return build


def rows(hosts):
    return [(host, name, value) for host, own in hosts.items() for name, value in own.items()]


def pairs(own):
    return [{"name": name, "value": float(value)} for name, value in own.items()]


def table(row):
    return message(rest=lambda hosts: {"t": [row([*hosts], *each) for each in rows(hosts)]})


def by_resource(holders):
    def rest(hosts):
        having = {n: {h: v for h, name, v in rows(hosts) if name == n} for n in RESOURCES}
        return {"resources": [{"name": n, **holders(hosts, having[n])} for n in RESOURCES]}

    return message(rest=rest)


def instances(value_on, spell=list):
    """LSF's resource instances: each value, with the hosts that have it."""
    return [
        {"value": str(value), "hosts": spell([h for h in value_on if value_on[h] == value])}
        for value in sorted(set(value_on.values()))
    ]


position = RESOURCES.index
PAIRS = message(lambda own: {"x": pairs(own)})
SHAPES = {
    "pairs": PAIRS,
    "counted pairs": message(lambda own: {"x": pairs(own), "y": len(own)}),
    "upper case": message(lambda own: {"x": [{"k": n.upper(), "v": v} for n, v in own.items()]}),
    "a union": message(lambda own: {"x": [{"k": n, "v": {"num": v}} for n, v in own.items()]}),
    "a generic map": message(
        lambda own: {"x": {"entries": [{"key": n, "value": str(v)} for n, v in own.items()]}}
    ),
    "a value in a list": message(lambda own: {"x": [{"k": n, "v": [v]} for n, v in own.items()]}),
    "tokens": message(lambda own: {"x": [f"{n}={v}" for n, v in own.items()]}),
    "a string": message(lambda own: {"x": " ".join(f"{n}={v}" for n, v in own.items())}),
    "a string with colons": message(lambda own: {"x": ",".join(f"{n}:{own[n]}" for n in own)}),
    "parallel lists": message(lambda own: {"x": list(own), "y": list(own.values())}),
    "parallel positions": message(lambda own: {"x": [*map(position, own)], "y": [*own.values()]}),
    "positions": message(lambda own: {"x": [{"v": v, "k": position(n)} for n, v in own.items()]}),
    "own numbers": message(lambda own: {"x": [{"k": 10 + position(n), "v": own[n]} for n in own]}),
    "a full row": message(lambda own: {"x": [own.get(n, 0.0) for n in RESOURCES]}),
    "a row with NaN": message(lambda own: {"x": [own.get(n, float("nan")) for n in RESOURCES]}),
    "fields": message(lambda own: {n: own.get(n, 0) for n in RESOURCES}),
    "nested fields": message(lambda own: {"x": {n: {"v": own.get(n, 0)} for n in RESOURCES}}),
    "a side table": table(lambda _, h, n, v: {"x": h, "y": n, "z": v}),
    "a table of numbers": table(lambda all, h, n, v: {"x": all.index(h), "y": position(n), "z": v}),
    "a table of tokens": table(lambda _, h, n, v: f"{h}:{n}={v}"),
    "columns": message(
        rest=lambda hosts: dict(zip("xyz", map(list, zip(*rows(hosts), strict=True)), strict=True))
    ),
    "a matrix": message(
        rest=lambda hosts: {"t": [[own.get(n, 0) for n in RESOURCES] for own in hosts.values()]}
    ),
    "by resource": by_resource(lambda _, on: {"x": [{"k": h, "v": v} for h, v in on.items()]}),
    "a row of hosts": by_resource(lambda hosts, on: {"x": [on.get(h, 0) for h in hosts]}),
    "groups of rows": message(
        rest=lambda hosts: {
            "t": [
                {"k": n, "x": [{"k": h, "v": own[n]} for h, own in hosts.items() if n in own]}
                for n in dict.fromkeys(name for _, name, _ in rows(hosts))
            ]
        }
    ),
    "instances": by_resource(lambda _, on: {"x": instances(on)}),
    "instances with a count": by_resource(
        lambda _, on: {"x": [each | {"n": len(each["hosts"])} for each in instances(on)]}
    ),
    "instances by host number": by_resource(
        lambda hosts, on: {"x": instances(on, lambda names: [*map([*hosts].index, names)])}
    ),
    "instances with a string of hosts": by_resource(lambda _, on: {"x": instances(on, " ".join)}),
    "a table of instances": message(
        rest=lambda hosts: {
            "t": [
                {"k": n, **each}
                for n in RESOURCES
                for each in instances({h: own[n] for h, own in hosts.items() if n in own})
            ]
        }
    ),
    "two lists alike": message(lambda own: {"x": pairs(own), "y": pairs(own)}),
    "numbered items": message(
        lambda own: {"x": [each | {"at": at} for at, each in enumerate(pairs(own))]}
    ),
    "racks": lambda *given: {"cluster": {"master": "b", "racks": [{"id": "r1", **PAIRS(*given)}]}},
}
# No rule explains these, so they need an approval.
ODD_SHAPES = {
    "renamed fields": message(lambda own: {f"n{position(n)}": own.get(n, 0) for n in RESOURCES}),
    "other units": message(lambda own: {"x": [{"k": n, "v": 1024 * v} for n, v in own.items()]}),
    "a bitmask": message(
        lambda own: {"x": sum(1 << position(n) for n in own), "y": [*own.values()]}
    ),
    "a total": message(lambda own: {"x": pairs(own), "y": sum(own.values())}),
}


def move(values, host, name, to_host, to_name):
    values[to_host][to_name] = values[host].pop(name)


FAULTS = {
    "drops a value": lambda v: v["b"].pop("gpus"),
    "moves it to another host": lambda v: move(v, "b", "gpus", "d", "gpus"),
    "moves it to another resource": lambda v: move(v, "b", "gpus", "b", "scratch"),
    "leaks it to a host that gains": lambda v: v["c"].update(gpus=2),
    "leaks it to a host that does not": lambda v: v["d"].update(gpus=2),
    "swaps hosts": lambda v: (v["a"].update(gpus=2), v["b"].update(gpus=4)),
    "swaps resources": lambda v: v["a"].update(gpus=500, scratch=4),
    "truncates": lambda v: v["c"].update(scratch=1),
    "loses a live value": lambda v: v["b"].pop("slots"),
    "raises a live value": lambda v: v["b"].update(slots=34),
    "loses a host": lambda v: v.pop("d"),
    "ignores them all": lambda v: v.update(BEFORE),
}
# These leave nothing that a person could rightly approve.
NEVER_APPROVED = FAULTS.keys() - {"swaps hosts", "swaps resources", "truncates"}
FIELDS = [{"maxJobs": 64}, {"maxRunTime": 60}, {"closed": True}]


def faulty(fault):
    values = copy.deepcopy(AFTER)
    FAULTS[fault](values)
    return values


def each_of(shapes):
    return pytest.mark.parametrize("shape", shapes.values(), ids=shapes)


@each_of(SHAPES)
def test_a_sound_builder_is_proved_in_any_order(shape):
    pick = random.Random(1)

    def shuffled(items):
        return dict(pick.sample([*items.items()], len(items)))

    assert verdict(shape(BEFORE), shape(AFTER)) == "proved"
    for _ in range(5):
        after = {host: shuffled(own) for host, own in shuffled(AFTER).items()}
        assert verdict(shape(shuffled(BEFORE)), shape(after)) == "proved"


@pytest.mark.parametrize("fault", FAULTS)
@each_of(SHAPES)
def test_a_faulty_builder_is_not_proved(shape, fault):
    result = verdict(shape(BEFORE), shape(faulty(fault)))
    assert result == "fails" if fault in NEVER_APPROVED else result != "proved"


@pytest.mark.parametrize("fields", FIELDS, ids=str)
@each_of(SHAPES)
def test_another_field_of_a_host_needs_its_own_approval(shape, fields):
    trees = shape(BEFORE), shape(AFTER, {"b": fields})
    code = verdict(*trees)
    assert verdict(*trees, approval=code) == "approved"
    assert verdict(trees[0], shape(AFTER, {"a": fields}), approval=code) not in ("approved", code)


@pytest.mark.parametrize("fault", FAULTS)
@each_of(ODD_SHAPES)
def test_an_odd_shape_is_approved_only_as_it_was_shown(shape, fault):
    code = verdict(shape(BEFORE), shape(AFTER))
    assert verdict(shape(BEFORE), shape(AFTER), approval=code) == "approved"
    assert verdict(shape(BEFORE), shape(faulty(fault)), approval=code) not in ("approved", "proved")


@each_of(SHAPES)
def test_noise_excuses_only_the_field_that_differs_between_equal_builds(shape):
    def built(values, second, **b):
        return shape(
            values, {host: {"seen": second} | (b if host == "b" else {}) for host in values}
        )

    assert verdict(built(BEFORE, 1), built(AFTER, 2)) != "proved"
    assert verdict(built(BEFORE, 1), *(built(AFTER, n) for n in (2, 2, 3))) == "proved"
    assert verdict(built(BEFORE, 1), *(built(AFTER, n, maxJobs=9) for n in (2, 2, 3))) != "proved"


@pytest.mark.parametrize("fault", [None, "drops a value", "swaps hosts", "truncates"])
@each_of(SHAPES)
def test_a_check_finds_each_value_by_the_same_rules(shape, fault):
    assert check(shape(faulty(fault) if fault else AFTER), AFTER) == (
        "fails" if fault else "proved"
    )


def test_a_field_at_the_top_is_noise_only_if_the_control_build_shows_it():
    before, after, control = (
        PAIRS(values) | {"builtAt": second} for second, values in enumerate((BEFORE, AFTER, AFTER))
    )
    assert list(map(str, diff_of(before, after).unexplained)) == ["builtAt: 0 -> 1"]
    diff = diff_of(before, after, after, control)
    assert diff.is_exact
    assert list(map(str, diff.noise)) == ["builtAt: 0 -> 1"]


@pytest.mark.parametrize(
    ("old", "new", "is_digest"),
    [
        ("ab" * 16, "cd" * 16, True),
        (b"a" * 16, b"b" * 16, True),
        ("ab" * 15, "cd" * 15, False),
        (b"a" * 15, b"b" * 15, False),
        (b"a" * 16, b"b" * 17, False),
        ("xy" * 16, "yz" * 16, False),
    ],
)
def test_a_digest_is_excused_only_at_the_top(old, new, is_digest):
    at_top = verdict(PAIRS(BEFORE) | {"sum": old}, PAIRS(AFTER) | {"sum": new})
    assert (at_top == "proved") == is_digest
    assert (
        verdict(PAIRS(BEFORE, {"b": {"sum": old}}), PAIRS(AFTER, {"b": {"sum": new}})) != "proved"
    )


def test_a_difference_is_shown_in_the_messages_own_words():
    [difference] = diff_of(PAIRS(BEFORE), PAIRS(AFTER, {"b": {"maxJobs": 64}})).unexplained
    assert str(difference) == "hosts[b].maxJobs: 0 -> 64"


def one_host(before, after, gains, **more):
    trees = ({"hosts": [{"name": "a", **fields}]} for fields in (before, after))
    return verdict(*trees, expected=expecting({"a": gains}, **more))


def item(name, **fields):
    return {"x": [{"k": name, **fields}]}


FALSE = {"ssd": False, "gpus": 4}


@pytest.mark.parametrize(
    ("before", "after", "gains", "is_proved"),
    [
        ({}, item("ssd"), {"ssd": True}, True),
        ({}, {"x": ["ssd"]}, {"ssd": True}, True),
        ({}, item("ssd", v="no"), {"ssd": True}, False),
        ({}, item("ssd", v=False), {"ssd": True}, False),
        ({"ssd": ""}, {"ssd": "", **item("gpus", v=4)}, {"ssd": True, "gpus": 4}, False),
        ({}, item("gpus", v=4), FALSE, True),
        ({}, item("ssd", v=0.0, flag=True), {"ssd": False}, False),
        (item("ssd", v=True), item("ssd", v=True) | {"y": item("gpus", v=4)["x"]}, FALSE, False),
        ({}, {"x": [{"k": "gpus", "v": 4}, {"k": "ssd"}]}, {"gpus": 4}, False),
        ({}, item("gpus", v=0), {"gpus": 0}, True),
        ({}, item("gpus", v="12.1"), {"gpus": "12.10"}, False),
        ({"y": 0}, {"y": 4}, {"gpus": 4}, False),
        (item("gpus", v=8), item("gpus", v=4), {"gpus": 4}, False),
        ({}, {"x": 2 * item("gpus", v=4)["x"]}, {"gpus": 4}, False),
        ({}, item("gpus", v=4) | {"y": item("gpus", v=4)["x"]}, {"gpus": 4}, False),
        ({}, item("gpus", v=4), {"gpus": 4, "scratch": 4}, False),
        ({"y": [1, 2]}, {"y": [2, 1], **item("gpus", v=4)}, {"gpus": 4}, False),
        ({"y": b"1"}, {"y": b"2", **item("gpus", v=4)}, {"gpus": 4}, False),
        ({"y": {"up": None}}, {"y": {"down": None}, **item("gpus", v=4)}, {"gpus": 4}, False),
    ],
)
def test_what_counts_as_a_value(before, after, gains, is_proved):
    assert (one_host(before, after, gains) == "proved") == is_proved


def test_a_value_in_a_field_that_carries_no_other_has_not_arrived():
    sent = [{"k": n, "v": v, "weight": 1} for n, v in (("gpus", 4), ("scratch", 5), ("spare", 8))]
    assert one_host({}, {"x": sent}, {"gpus": 4, "scratch": 5, "spare": 1}) != "proved"


@pytest.mark.parametrize(
    ("sent", "gains", "is_proved"),
    [
        ({"v": 99}, {"gpus": 1}, False),
        ({"v": 8, "held": 4}, {"gpus": 4}, False),
        ({"v": 0, "held": 4}, {"gpus": 4}, False),
        ({"v": 4, "held": 4}, {"gpus": 4}, True),
        ({"real": 1.5}, {"gpus": 1.5}, True),
        ({"flag": False}, {"ssd": True}, False),
        ({"flag": False}, {"ssd": False}, True),
    ],
)
def test_live_values_show_which_field_is_for_the_value(sent, gains, is_proved):
    usual = {"v": 0, "real": 0.0, "held": 0, "flag": False, "weight": 1, "consumable": True}
    before = [usual | {"k": "slots", "v": 16}]
    after = [*before, usual | {"k": next(iter(gains))} | sent]
    result = one_host({"x": before}, {"x": after}, gains, live={"a": {"slots": 16}})
    assert (result == "proved") == is_proved


def test_a_zero_is_a_blank_only_in_a_place_that_every_host_has_and_no_file_fills():
    assert one_host({"gpus": 0}, {"gpus": 4}, {"gpus": 4}) == "proved"
    zero = {"gpus": [sample("gpus", 0)]}
    assert one_host({"gpus": 0}, {"gpus": 4}, {"gpus": 4}, inherited=zero) != "proved"
    drained = BEFORE | {"b": {"slots": 32, "gpus": 0}}
    assert verdict(PAIRS(drained), PAIRS(AFTER)) != "proved"


def test_a_number_is_a_count_only_if_it_counts_on_every_host():
    fields = ({"b": {"maxJobs": count}} for count in (1, 2))
    assert verdict(*map(PAIRS, (BEFORE, AFTER), fields)) != "proved"


def test_a_host_with_no_values_must_not_vanish():
    before, after = BEFORE | {"d": {}}, {host: AFTER[host] for host in "abc"}
    assert verdict(PAIRS(before), PAIRS(after)) != "proved"


def test_a_false_boolean_may_be_absent_but_its_host_may_not():
    expected = expecting({"a": {"gpus": 4}, "b": {"ssd": False}})
    assert verdict(PAIRS({"a": {}}), PAIRS({"a": {"gpus": 4}}), expected=expected) == "fails"


def test_a_new_name_is_explained_only_by_a_value_under_it():
    before, after = (PAIRS(values) | {"t": []} for values in (BEFORE, AFTER))
    assert verdict(before, after | {"t": [{"host": "d"}]}) != "proved"


def test_an_equal_value_elsewhere_in_the_host_is_no_evidence():
    tree = {"resources": [{"name": "ssd"}], "hosts": [{"name": "a", "server": True, "maxJobs": 0}]}
    assert check(tree, {"a": {"ssd": True}}) != "proved"


def test_a_range_that_is_sent_as_it_is_may_be_split():
    names = names_of(["n1", "n2", "n3"])
    expected = expecting({"n1": {"gpus": 4}})._replace(names=names)
    after = PAIRS({"n1": {"slots": 8, "gpus": 4}, "n[2-3]": {"slots": 8}})
    assert verdict(PAIRS({"n[1-3]": {"slots": 8}}), after, expected=expected) == "proved"


def test_a_value_must_arrive_in_the_list_where_its_resource_travels():
    def sent(field):
        b = {"name": "b", "x": [], "y": []} | ({field: pairs({"gpus": 2})} if field else {})
        return {"hosts": [{"name": "a", "x": pairs({"gpus": 4}), "y": []}, b]}

    expected = expecting({"b": {"gpus": 2}}, live={"a": {"gpus": 4}})
    assert verdict(sent(None), sent("x"), expected=expected) == "proved"
    assert verdict(sent(None), sent("y"), expected=expected) != "proved"


def test_a_line_number_that_equals_a_live_value_is_not_taken_for_its_field():
    def sent(own, first_line):
        lines = enumerate(own.items(), first_line)
        return {"hosts": [{"name": "a", "x": [{"k": k, "v": v, "at": at} for at, (k, v) in lines]}]}

    old, new = {"slots": 4}, {"slots": 4, "gpus": 2}
    expected = expecting({"a": {"gpus": 2}}, {"a": old})
    trees = sent(old, 4), sent(new, 4), sent(new, 4), sent(new, 5)
    assert verdict(*trees, expected=expected) == "proved"


def test_an_instances_value_may_equal_its_number_of_hosts():
    shape = SHAPES["instances"]
    old, new = {"a": {"slots": 1}, "b": {}}, {"a": {"slots": 1}, "b": {"gpus": 4}}
    trees = [shape(old), shape(new)]
    for tree in trees:
        for resource in tree["resources"]:
            resource["x"] = [each | {"value": int(each["value"])} for each in resource["x"]]
    assert verdict(*trees, expected=expecting({"b": {"gpus": 4}}, old)) == "proved"


def test_hosts_may_stand_in_two_lists():
    def sent(values):
        hosts = PAIRS(values)["hosts"]
        return {"gpuHosts": hosts[:2], "otherHosts": hosts[2:]}

    assert verdict(sent(BEFORE), sent(AFTER)) == "proved"
    assert verdict(sent(BEFORE), sent(faulty("drops a value"))) == "fails"


def test_a_new_resource_may_have_a_list_where_the_live_ones_have_fields():
    sent = message(lambda own: {"slots": own["slots"], "x": pairs(own)[1:]})
    assert verdict(sent(BEFORE), sent(AFTER)) == "proved"


@pytest.mark.parametrize(
    ("fields", "live", "result"),
    [
        ({"x": []}, {"gpus": 4}, "fails"),
        ({"resources": ""}, {"gpus": 4}, "fails"),
        ({"gpus": 0}, {"gpus": 4}, "fails"),
        ({"cards": 4}, {"gpus": 4}, ["gpus"]),
        ({"x": [], "bits": 8}, {"ssd": True}, ["ssd"]),
        (item("gpus", v=4096), {"gpus": 4}, ["gpus"]),
        (item("gpus", v=8), {"gpus": 4}, "fails"),
        (item("gpus", v=4), {"gpus": 4, "scratch": 5}, "fails"),
    ],
)
def test_what_a_check_makes_of_values_that_it_does_not_see(fields, live, result):
    assert check({"hosts": [{"name": "a", **fields}]}, {"a": live}) == result


def test_a_hosts_os_may_be_the_name_of_a_flag_that_travels_in_a_bitmap():
    def sent(bits):
        systems = {"a": "spare", "b": "aix", "c": "bsd"}
        hosts = [{"name": h, "os": os, "up": True, "bits": bits[h]} for h, os in systems.items()]
        return {"resources": [{"name": name} for name in RESOURCES], "hosts": hosts}

    expected = expecting({"a": {"ssd": True}}, live={"a": {"spare": True}})
    trees = sent({"a": 16, "b": 0, "c": 0}), sent({"a": 24, "b": 0, "c": 0})
    code = verdict(*trees, expected=expected)
    assert verdict(*trees, expected=expected, approval=code) == "approved"


def test_a_false_boolean_may_be_left_out_of_one_of_two_lists():
    def sent(own):
        items = [{"k": name, "v": value} for name, value in own.items()]
        return {"x": items, "y": [name for name, value in own.items() if value]}

    live, gains = {"spare": True}, {"ssd": False}
    assert one_host(sent(live), sent(live | gains), gains, live={"a": live}) == "proved"


@pytest.mark.parametrize(
    ("sent", "value", "is_lost"),
    [
        ({"text": "4"}, 4, True),
        ({"unset": None}, 4, True),
        ({"count": 0}, 4, True),
        ({"limit": 4}, 4, True),
        ({"count": 4096}, 4, False),
        ({"bytes": 4096}, 4, False),
        ({"text": "1.5"}, 1.5, False),
    ],
)
def test_a_value_in_a_member_that_cannot_be_meant_for_it_is_lost(sent, value, is_lost):
    before = [{"k": "slots", "count": 16, "weight": 3}]
    after = [*before, {"k": "gpus", "weight": 3, **sent}]
    result = one_host({"x": before}, {"x": after}, {"gpus": value}, live={"a": {"slots": 16}})
    assert result != "proved"
    assert (result == "fails") == is_lost


@pytest.mark.parametrize(
    ("place", "is_lost"),
    [("alarms", True), ("resourceLimits", True), ("extraResources", False), ("gpus", False)],
)
def test_a_resource_in_another_list_is_lost_unless_the_list_is_named_for_it(place, is_lost):
    live = {"x": pairs({"slots": 16})}
    empty, filled = (0, 4096) if place == "gpus" else ([], pairs({"gpus": 4}))
    before, after = live | {place: empty}, live | {place: filled}
    result = one_host(before, after, {"gpus": 4}, live={"a": {"slots": 16}})
    assert result != "proved"
    assert (result == "fails") == is_lost


def with_slots(sent, place):
    """A message with gpus as written, and with these numbers or texts for slots."""
    hosts = []
    for host, value in zip("abc", sent, strict=True):
        fields = {"name": host, "x": [{"k": "gpus", "v": "2"}, {"k": "spare", "v": "x"}]}
        if place == "field":
            fields["maxJobs"] = value
        else:
            fields["x"].append({"k": place, "v": str(value)})
        hosts.append(fields)
    return {"hosts": hosts}


@pytest.mark.parametrize(
    ("live", "sent", "place", "passes"),
    [
        ((8, 16, 8), (8, 16, 8), "field", True),
        ((8, 16, 8), (8, 16, 8), "ncpus", True),
        ((8, 16, 8), (8192, 16384, 8192), "field", True),
        ((8, 8, 8), (8, 8, 8), "field", True),
        ((8, 16, 8), (8, 16, 0), "field", False),
        ((8, 16, 0), (8192, 16384, 0), "slots", True),
        ((8, 16, 0), (8192, 16384, 777), "slots", False),
        ((8, 16, 8), (2, 4, 2), "field", False),
        ((8, 8, 8), (800, 800, 800), "field", False),
        ((8,), (8, 0, 0), "field", True),
        ((8,), (8, 8, 8), "field", False),
        ((8, 16, 8), (16, 32, 16), "slots", True),
        ((100, 256, 100), (90, 230, 90), "slots", True),
        ((8, 8, 8), (480, 480, 480), "slots", True),
        ((8, 16, 8), (16, 32, 32), "slots", False),
        ((8, 16, 8), (9, 17, 9), "slots", False),
        ((8, 16, 8), (0, 0, 0), "slots", False),
        ((8, 8, 8), (16, 16, 16), "slots", False),
        (("a_b", "c", "c"), ("AB", "C", "C"), "slots", True),
        (("a_b", "c", "c"), ("C", "C", "C"), "slots", False),
        (("a_b", "C", "c"), ("AB", "C", "C"), "slots", True),
        ((8, 16, 8), (8, 16384, 8192), "slots", False),
    ],
)
def test_a_check_names_a_renamed_or_converted_resource(live, sent, place, passes):
    values = {host: {"gpus": 2, "spare": "x"} for host in "abc"}
    for host, value in zip("abc", live, strict=False):
        values[host]["slots"] = value
    assert check(with_slots(sent, place), values) == (["slots"] if passes else "fails")


def test_a_new_value_may_join_its_resources_live_ones_in_a_field_of_another_name():
    live = {"a": {"slots": 8, "gpus": 2}}
    expected = expecting({"b": {"slots": 16}, "c": {"slots": 4}}, live)
    before, after, partly = (with_slots(n, "field") for n in ((8, 0, 0), (8, 16, 4), (8, 16, 0)))
    code = verdict(before, after, expected=expected)
    assert verdict(before, after, expected=expected, approval=code) == "approved"
    assert verdict(before, partly, expected=expected) == "fails"
    never_sent = expected._replace(live=values_of({"a": {"gpus": 2}}, is_new=False))
    assert verdict(before, after, expected=never_sent) == "fails"


def test_a_flag_that_follows_a_word_and_a_comma_is_a_token_of_its_own():
    live, gains = {"a": {"spare": "rhel", "ssd": True}}, {"gpus": 4}
    before = {"x": "spare=rhel,ssd"}
    assert one_host(before, {"x": "spare=rhel,ssd,gpus=4"}, gains, live=live) == "proved"
    assert one_host(before, {"x": "spare=rhel,gpus=4"}, gains, live=live) == "fails"
    gains, live = {"ssd": True}, {"a": {"spare": "rhel"}}
    assert one_host({"x": "spare=rhel"}, before, gains, live=live) == "proved"


ONE_GPU = BEFORE | {"d": {"slots": 8, "gpus": 1}}
ONE_GPU_AFTER = AFTER | {"d": ONE_GPU["d"]}
# In each of these, 1 could be read as d's value for gpus, which is resource number 1.
LOOKALIKES = {
    "a queue with small numbers": [{"name": "q", "day": 1, "nice": 1, "hosts": ["c", "d"]}],
    "a queue of that name": [{"name": "gpus", "priority": 1, "hosts": ["c", "d"]}],
    "a table of numbers": [{"from": 3, "to": 1, "cost": 1}],
}


@pytest.mark.parametrize("other", LOOKALIKES.values(), ids=LOOKALIKES)
@each_of(SHAPES)
def test_a_list_that_repeats_a_live_value_by_chance_needs_no_new_value(shape, other):
    before, after = (shape(values) | {"other": other} for values in (ONE_GPU, ONE_GPU_AFTER))
    assert verdict(before, after, expected=expecting(GAINS, ONE_GPU)) == "proved"


def test_a_value_that_is_only_in_a_lookalike_is_missing():
    queues = {"queues": [{"name": "gpus", "priority": 2, "hosts": list("abcd")}]}
    assert check(PAIRS(AFTER) | queues, AFTER) == "proved"
    assert check(PAIRS(faulty("drops a value")) | queues, AFTER) == "fails"


def test_a_second_list_with_a_single_live_value_is_left_to_the_user():
    held = {"held": [{"host": "d", "resource": "gpus", "amount": 1}]}
    trees = PAIRS(ONE_GPU) | held, PAIRS(ONE_GPU_AFTER) | held
    assert verdict(*trees, expected=expecting(GAINS, ONE_GPU)) not in ("proved", "fails")


@pytest.mark.parametrize("fault", [None, "drops a value", "loses a live value"])
def test_a_full_row_may_stand_beside_another_of_the_same_length(fault):
    def shape(values):
        fields = {host: {"scales": [3.0] * len(RESOURCES)} for host in values}
        return SHAPES["a full row"](values, fields)

    result = verdict(shape(BEFORE), shape(faulty(fault) if fault else AFTER))
    assert result == ("fails" if fault else "proved")


@pytest.mark.parametrize(
    ("before", "after", "is_proved"),
    [
        ("!spare slots=8", "!spare slots=8 ssd", True),
        ("spare slots=8", "spare slots=8 !ssd", False),
        ("spare slots=8", "!spare slots=8 ssd", False),
        ("!spare slots=8", "spare slots=8 ssd", False),
    ],
)
@pytest.mark.parametrize("spell", [str, str.split])
def test_an_exclamation_mark_is_part_of_a_token(spell, before, after, is_proved):
    live = {"a": {"spare": True, "slots": 8}}
    result = one_host({"x": spell(before)}, {"x": spell(after)}, {"ssd": True}, live=live)
    assert (result == "proved") == is_proved
    assert check({"hosts": [{"name": "a", "x": spell(before)}]}, live) == "proved"


@pytest.mark.parametrize("blank", [0, -1])
@each_of(SHAPES)
def test_a_blank_in_place_of_a_value_is_a_loss_also_as_text(shape, blank):
    assert verdict(shape(BEFORE), shape(AFTER | {"b": {"slots": 32, "gpus": blank}})) == "fails"


def test_a_check_misses_a_resource_that_is_only_in_a_list_of_limits():
    live = {"a": {"slots": 8, "gpus": 4}}
    host = {"name": "a", "x": pairs({"slots": 8}), "loadStop": pairs({"gpus": 4})}
    assert check({"hosts": [host]}, live) == "fails"
    assert check({"hosts": [{"name": "a", "limits": pairs(live["a"])}]}, live) == "proved"


def test_hosts_that_gain_one_unfound_value_must_change_in_one_field():
    expected = expecting({"a": {"ssd": True}, "b": {"ssd": True}}, BEFORE)

    def result(**changed):
        before = {host: {"bits": 0, "weight": 7} for host in BEFORE}
        after = {host: own | changed.get(host, {}) for host, own in before.items()}
        return verdict(PAIRS(BEFORE, before), PAIRS(BEFORE, after), expected=expected)

    assert result(a={"bits": 8}, b={"bits": 8, "weight": 9}) not in ("proved", "fails")
    assert result(a={"bits": 8}, b={"weight": 9}) == "fails"


@pytest.mark.parametrize("name", ["parallel lists", "parallel positions"])
def test_parallel_lists_that_get_out_of_step_cannot_be_approved(name):
    after = SHAPES[name](AFTER)
    after["hosts"][1]["y"].pop()
    assert verdict(SHAPES[name](BEFORE), after) == "fails"


@pytest.mark.parametrize("name", ["a queue with small numbers", "a table of numbers"])
def test_a_lookalike_is_no_home_for_values_that_cannot_be_found(name):
    shape = message(lambda own: {"x": repr(own).encode()})
    before, after = (shape(each) | {"other": LOOKALIKES[name]} for each in (ONE_GPU, ONE_GPU_AFTER))
    assert verdict(before, after, expected=expecting(GAINS, ONE_GPU)) not in ("proved", "fails")


def test_a_row_of_thresholds_is_kept_apart_from_a_row_of_values():
    def built(values, thresholds):
        row = [0.0, values, 0.0, 0.0, 0.0]
        fields = {"x": row, "loadStop": [0.0, thresholds, 0.0, 0.0, 0.0]}
        return {"resources": PAIRS({})["resources"], "hosts": [{"name": "a", **fields}]}

    expected = expecting({"a": {"gpus": 4}})
    assert verdict(built(0.0, 0.0), built(4.0, 0.0), expected=expected) == "proved"
    assert verdict(built(0.0, 0.0), built(0.0, 4.0), expected=expected) != "proved"


def test_a_field_that_equals_one_live_value_by_chance_may_change():
    def shape(values):
        totals = {name: sum(own.get(name, 0) for own in values.values()) for name in RESOURCES}
        return message(
            lambda own: {"x": [{"k": n, "v": v, "share": v / totals[n]} for n, v in own.items()]}
        )(values)

    result = verdict(shape(ONE_GPU), shape(ONE_GPU_AFTER), expected=expecting(GAINS, ONE_GPU))
    assert result not in ("proved", "fails")


def test_a_live_flag_must_stay_in_the_text_in_which_new_ones_arrive():
    def built(a, b):
        return {"hosts": [{"name": "a", "features": a}, {"name": "b", "features": b}]}

    expected = expecting({"b": {"ssd": True}}, {"a": {"spare": True}})
    assert verdict(built("spare", ""), built("spare", "ssd"), expected=expected) == "proved"
    assert verdict(built("spare", ""), built("", "ssd"), expected=expected) == "fails"


def two_hosts(a, b):
    return {"hosts": [{"name": "a", **a}, {"name": "b", **b}]}


def test_with_no_live_value_a_number_must_not_be_text_if_another_is_a_number():
    gains = {"a": {"gpus": 4}, "b": {"gpus": 2}}
    before = two_hosts({"x": []}, {"x": []})
    as_text = two_hosts(item("gpus", text="4"), item("gpus", text="2"))
    mixed = two_hosts(item("gpus", number=4), item("gpus", text="2"))
    assert verdict(before, as_text, expected=expecting(gains)) == "proved"
    assert verdict(before, mixed, expected=expecting(gains)) == "fails"
    assert check(mixed, gains) == "fails"


@pytest.mark.parametrize(("second", "is_proved"), [(2, False), (1.5, True)])
def test_new_values_of_one_resource_and_kind_go_to_one_list(second, is_proved):
    empty = {"x": [], "y": []}
    after = two_hosts(empty | {"x": pairs({"gpus": 4})}, empty | {"y": pairs({"gpus": second})})
    expected = expecting({"a": {"gpus": 4}, "b": {"gpus": second}})
    result = verdict(two_hosts(empty, empty), after, expected=expected)
    assert (result == "proved") == is_proved


def test_a_single_value_may_be_sent_by_number_if_the_others_have_fields():
    live = BEFORE | {"a": {"slots": 16, "gpus": 4}}

    def each(own):
        numbered = [{"k": position(n), "v": v} for n, v in own.items() if n != "slots"]
        return {"slots": own["slots"], "x": numbered}

    assert check(message(each)(live), live) == "proved"


@pytest.mark.parametrize(("number", "fails"), [(2, False), (0, True)])
def test_a_live_string_may_move_in_a_table_of_strings(number, fails):
    expected = expecting({"b": {"spare": "new"}}, {"a": {"spare": "el8"}})
    before = two_hosts(item("spare", text=1), {"x": []}) | {"strings": ["", "el8"]}
    after = two_hosts(item("spare", text=number), item("spare", text=1))
    result = verdict(before, after | {"strings": ["", "new", "el8"]}, expected=expected)
    assert result != "proved"
    assert (result == "fails") == fails


def test_an_unfound_value_may_add_an_item_on_one_host_and_change_one_on_another():
    expected = expecting({"a": {"ssd": True}, "b": {"ssd": True}})
    before = two_hosts({"words": []}, {"words": [{"bits": 16, "base": 64}]})
    after = two_hosts(*({"words": [{"bits": bits, "base": 64}]} for bits in (8, 24)))
    assert verdict(before, after, expected=expected) not in ("proved", "fails")


@pytest.mark.parametrize(
    "shape",
    [
        message(lambda own: {"x": json.dumps(own)}),
        message(lambda own: {"x": json.dumps(own).encode()}),
        message(rest=lambda hosts: {"t": [{"k": n, "v": v} for _, n, v in rows(hosts)]}),
        message(lambda own: {"x": [{"k": 70 + position(n), "v": v} for n, v in own.items()]}),
    ],
    ids=["JSON", "Data", "one list for all hosts", "unknown numbers"],
)
def test_an_empty_list_does_not_fail_a_check_if_the_values_are_sent_in_another_form(shape):
    assert check(shape(AFTER) | {"users": []}, AFTER) == ["gpus", "scratch", "slots"]
    assert check(shape({host: {} for host in AFTER}) | {"users": []}, AFTER) == "fails"


def test_a_second_list_that_the_edit_leaves_alone_does_not_make_a_new_resource_lost():
    live, gains = {"a": {"slots": 4}, "b": {"slots": 4}}, {"a": {"gpus": 4}, "b": {"gpus": 4}}
    cores = [{"id": 0, "cores": 4}, {"id": 1, "cores": 4}]
    fields = {"a": {"numa": cores}, "b": {"numa": cores[:1]}}
    after = {host: own | gains[host] for host, own in live.items()}
    expected = expecting(gains, live)
    assert verdict(PAIRS(live, fields), PAIRS(after, fields), expected=expected) != "fails"


@pytest.mark.parametrize(
    ("text", "can_be_approved"),
    [("400gb", True), ("12:00:00", True), ("12.10", False), ("A100", False)],
)
def test_only_text_that_is_an_amount_may_be_sent_as_a_number(text, can_be_approved):
    expected = expecting({"a": {"scratch": text}}, {"a": {"spare": "linux"}})
    live = {"name": "spare", "text": "linux"}
    before = {"hosts": [{"name": "a", "values": [live]}]}
    after = {"hosts": [{"name": "a", "values": [live, {"name": "scratch", "kb": 4096}]}]}
    assert (verdict(before, after, expected=expected) != "fails") == can_be_approved


@pytest.mark.parametrize(("live", "is_lost"), [(False, True), (True, False)])
def test_a_false_boolean_needs_an_item_if_a_live_false_has_one(live, is_lost):
    expected = expecting({"b": {"ssd": False, "gpus": 4}}, {"a": {"ssd": live}})
    before = two_hosts(item("ssd", v=str(live)), {"x": []})
    after = two_hosts(item("ssd", v=str(live)), item("gpus", v="4"))
    assert verdict(before, after, expected=expected) == ("fails" if is_lost else "proved")
    if is_lost:
        assert check(after, {"a": {"ssd": live}, "b": {"ssd": False, "gpus": 4}}) == "fails"


@pytest.mark.parametrize(
    ("live", "sent", "is_proved"),
    [
        ({"slots": 16, "spare": "el8"}, {}, True),
        ({"slots": 16, "spare": "el8"}, {"section": "assigned"}, False),
        ({"slots": 16, "scratch": 8}, {"section": "GB"}, True),
        ({"slots": 16, "scratch": 8}, {"used": 4}, False),
        ({"slots": 16, "scratch": 8}, {"used": 2}, True),
        ({"slots": 16}, {"used": 4}, True),
    ],
)
def test_live_items_show_what_the_other_fields_should_have(live, sent, is_proved):
    usual = {"section": "available", "used": 0}
    before = [usual | {"k": name, "v": str(value)} for name, value in live.items()]
    after = [*before, usual | {"k": "gpus", "v": "4"} | sent]
    result = one_host({"x": before}, {"x": after}, {"gpus": 4}, live={"a": live})
    assert result != "fails"
    assert (result == "proved") == is_proved


@pytest.mark.parametrize(
    ("sent", "result"), [(("4194304kb", "2097152kb"), ["scratch"]), (("4gb", "1gb"), "fails")]
)
def test_a_check_names_a_converted_size_that_is_not_numeric(sent, result):
    live = {"a": {"scratch": "4gb"}, "b": {"scratch": "2gb"}, "c": {"spare": "el8"}}
    tree = two_hosts(*(item("scratch", v=size) for size in sent))
    tree["hosts"].append({"name": "c", **item("spare", v="el8")})
    assert check(tree, live) == result


@pytest.mark.parametrize(("sent", "result"), [(2, ["gpus"]), (1, "fails")])
def test_a_check_names_a_resource_that_each_host_lists_twice(sent, result):
    def twice(value):
        return {"x": [{"k": "gpus", "of": "all", "v": value}, {"k": "gpus", "of": "used", "v": 0}]}

    assert check(two_hosts(twice(4), twice(sent)), {"a": {"gpus": 4}, "b": {"gpus": 2}}) == result


@pytest.mark.parametrize("other", ["limits", "pools"])
@pytest.mark.parametrize(("factor", "result"), [(1000, ["gpus"]), (0, "fails")])
def test_a_chance_match_does_not_hide_the_list_with_converted_values(other, factor, result):
    live = {"a": {"gpus": 4}, "b": {"gpus": 1}, "c": {"gpus": 2}}
    tree = two_hosts(item("gpus", v=4000), item("gpus", v=1000))
    tree["hosts"].append({"name": "c", **item("gpus", v=2 * factor)})
    tree[other] = [{"resource": "gpus", "max": 1, "hosts": ["a", "b"]}]
    assert check(tree, live) == result


@pytest.mark.parametrize("hosts", [["c"], ["b", "c"]])
def test_a_chance_match_is_no_home_for_a_type_that_cannot_be_read(hosts):
    shape = message(lambda own: {"x": json.dumps(own)})
    live = {host: own | {"spare": 2} for host, own in BEFORE.items()}
    after = {host: own | GAINS.get(host, {}) for host, own in live.items()}
    pools = {"pools": [{"resource": "slots", "max": 8, "hosts": hosts}]}
    result = verdict(shape(live) | pools, shape(after) | pools, expected=expecting(GAINS, live))
    assert result not in ("proved", "fails")
    assert check(shape(after) | pools, after) == ["gpus", "scratch", "slots", "spare"]


@pytest.mark.parametrize(("kept", "fails"), [(1, False), (7, True)])
def test_a_total_that_equalled_the_only_live_value_may_grow(kept, fails):
    def licences(count, hosts):
        return {"licences": [{"name": "gpus", "count": count, "hosts": hosts}]}

    before = PAIRS(ONE_GPU) | licences(1, ["d"])
    after = PAIRS(AFTER | {"d": {"slots": 8, "gpus": kept}}) | licences(7, ["a", "b", "d"])
    result = verdict(before, after, expected=expecting(GAINS, ONE_GPU))
    assert result != "proved"
    assert (result == "fails") == fails
