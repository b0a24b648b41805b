"""The builder proof's one rule: a table of message shapes against faulty and sound builders."""

import copy
import json
import random
import re

import pytest

from migrate.builder.comparison import compare
from migrate.builder.expected_output import ExpectedOutput, LiveValue, Names
from migrate.builder.explanation import differences_in_brief
from migrate.builder.judgement import judge_check, judge_migration
from migrate.builder.matching import MatchedOutput
from migrate.builder.message_tree import NAN, Tag
from migrate.builder.noise import Noise, find_noise
from migrate.builder.presence import look_for_values
from migrate.builder.splitting import split_message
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
NO_GROUPS = Groups({}, {})


def sample(name, value):
    type = {bool: "Boolean", str: "String"}.get(value.__class__, "Numeric")
    text = str(value).lower() if type == "Boolean" else str(value)
    return sample_of(name, type, Value(text, text))


def samples_of(by_host):
    return {(host, name): sample(name, value) for host, name, value in rows(by_host)}


def names_of(hosts):
    index = HostIndex(dict.fromkeys(hosts, Host((), 0)), NO_GROUPS)
    return Names(index, dict.fromkeys(RESOURCES, ""))


def expecting(gains, live=None, **more):
    values = {key: LiveValue(each, SOURCE, 0) for key, each in samples_of(live or {}).items()}
    more |= {"planned": samples_of(gains), "change": Change(SOURCE, [])}
    return ExpectedOutput("hosts.yaml", names_of(BEFORE), values, **more)


def output_of(*trees, expected=None):
    """The trees are the builds before and after the edit, and perhaps the control build."""
    expected = expected or expecting(GAINS, BEFORE)
    before, after, *control = (split_message([tree], expected.names) for tree in trees)
    noise = find_noise(after, *control, expected.names) if control else Noise()
    return MatchedOutput("c.bin", expected, compare(before, after, expected, noise))


def verdict(*trees, expected=None, approval=None):
    """ "proved", "approved", "fails", or the code that is offered."""
    output = output_of(*trees, expected=expected)
    findings, approved = judge_migration([output], [output.expected], approval, is_in_copy=False)
    if not findings:
        return "approved" if approved else "proved"
    offer = re.search(r"--approve (\w+)", " ".join(finding.remedy for finding in findings))
    return offer[1] if offer else "fails"


def outcome(*trees, expected=None):
    """ "proved", "asks" or "fails"."""
    result = verdict(*trees, expected=expected)
    return result if result in ("proved", "fails") else "asks"


def check(tree, live):
    """ "proved", "fails", or the resources that --check does not compare."""
    expected = expecting({}, live)._replace(change=None)
    diff = look_for_values(split_message([tree], expected.names), expected)
    if judge_check([MatchedOutput("c.bin", expected, diff)]).findings:
        return "fails"
    return diff.not_compared or "proved"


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


def instances(value_on):
    """LSF's resource instances: each value, with the hosts that have it."""
    return [
        {"value": str(value), "hosts": [h for h in value_on if value_on[h] == value]}
        for value in sorted(set(value_on.values()))
    ]


position = RESOURCES.index
PAIRS = message(lambda own: {"x": pairs(own)})
SHAPES = {
    "pairs": PAIRS,
    "counted pairs": message(lambda own: {"x": pairs(own), "y": len(own)}),
    "an enum": message(lambda own: {"x": [{"k": Tag(n.upper()), "v": own[n]} for n in own]}),
    "a generic map": message(
        lambda own: {"x.entries": [{"key": n, "value": str(v)} for n, v in own.items()]}
    ),
    "a value in a list": message(lambda own: {"x": [{"k": n, "v": [v]} for n, v in own.items()]}),
    "tokens": message(lambda own: {"x": [f"{n}={v}" for n, v in own.items()]}),
    "a string": message(lambda own: {"x": " ".join(f"{n}={v}" for n, v in own.items())}),
    "a string with colons": message(lambda own: {"x": ",".join(f"{n}:{own[n]}" for n in own)}),
    "parallel lists": message(lambda own: {"x": list(own), "y": list(own.values())}),
    "by id": message(lambda own: {"x": [{"resId": 10 + position(n), "v": own[n]} for n in own]}),
    "by position": message(
        lambda own: {"x": [{"v": v, "resIdx": position(n)} for n, v in own.items()]},
        lambda _: {"resources": RESOURCES},
    ),
    "fields": message(lambda own: {n: own.get(n, 0) for n in RESOURCES}),
    "nested fields": message(lambda own: {f"x.{n}.v": own.get(n, NAN) for n in RESOURCES}),
    "a side table": table(lambda _, h, n, v: {"x": h, "y": n, "z": v}),
    "a counted side table": message(
        rest=lambda hosts: {
            "n": len(rows(hosts)),
            "t": [{"x": h, "y": n, "z": v} for h, n, v in rows(hosts)],
        }
    ),
    "racks": lambda *given: {"master": "b", "racks": [{"id": "r1", "head": "a", **PAIRS(*given)}]},
}
# The rule does not explain these, so they need an approval.
ODD_SHAPES = {
    "renamed fields": message(lambda own: {f"n{position(n)}": own.get(n, 0) for n in RESOURCES}),
    "other units": message(lambda own: {"x": [{"k": n, "v": 1024 * v} for n, v in own.items()]}),
    "a bitmask": message(
        lambda own: {"x": sum(1 << position(n) for n in own), "y": [*own.values()]}
    ),
    "a total": message(lambda own: {"x": pairs(own), "y": sum(own.values())}),
    "a row of numbers": message(lambda own: {"x": [own.get(n, NAN) for n in RESOURCES]}),
    "JSON": message(lambda own: {"x": json.dumps(own)}),
    "a table of numbers": table(lambda all, h, n, v: {"x": all.index(h), "y": position(n), "z": v}),
    "by resource": by_resource(lambda _, on: {"x": [{"k": h, "v": v} for h, v in on.items()]}),
    "instances": by_resource(lambda _, on: {"x": instances(on)}),
    "two lists alike": message(lambda own: {"x": pairs(own), "y": pairs(own)}),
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
    assert result != "proved"
    assert (result == "fails") == (fault in NEVER_APPROVED)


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
        fields = {host: {"seen": second} for host in values}
        fields["b"] |= b
        return shape(values, fields)

    assert outcome(built(BEFORE, 1), built(AFTER, 2)) == "asks"
    assert outcome(built(BEFORE, 1), built(AFTER, 2), built(AFTER, 3)) == "proved"
    assert outcome(built(BEFORE, 1), *(built(AFTER, n, maxJobs=9) for n in (2, 3))) == "asks"


def test_a_noisy_first_text_does_not_hide_the_other_fields_of_its_struct():
    def built(values, digest, mode):
        return PAIRS(values) | {"sources": [{"digest": digest, "mode": mode}]}

    before = built(BEFORE, "a1", 1)
    assert outcome(before, built(AFTER, "b2", 1), built(AFTER, "c3", 1)) == "proved"
    assert outcome(before, built(AFTER, "b2", 7), built(AFTER, "c3", 7)) == "asks"


@pytest.mark.parametrize(("old", "new"), [("ab" * 16, "cd" * 16), (b"a" * 16, b"b" * 16)])
def test_a_digest_is_a_difference_unless_it_changes_in_the_control_build(old, new):
    before, after = PAIRS(BEFORE) | {"sum": old}, PAIRS(AFTER) | {"sum": new}
    assert outcome(before, after, after) == "asks"
    assert outcome(before, after, after | {"sum": old}) == "proved"


def test_a_line_number_that_equals_a_live_value_is_not_taken_for_its_field():
    def sent(own, first_line):
        lines = enumerate(own.items(), first_line)
        return {"hosts": [{"name": "a", "x": [{"k": k, "v": v, "at": at} for at, (k, v) in lines]}]}

    old, new = {"slots": 4}, {"slots": 4, "gpus": 2}
    expected = expecting({"a": {"gpus": 2}}, {"a": old})
    assert outcome(sent(old, 4), sent(new, 6), sent(new, 7), expected=expected) == "proved"


def one_host(before, after, gains, live=None, **more):
    trees = ({"hosts": [{"name": "a", "x": [], "y": [], **fields}]} for fields in (before, after))
    return outcome(*trees, expected=expecting({"a": gains}, {"a": live or {}}, **more))


def two_hosts(a, b):
    return {"hosts": [{"name": "a", "x": [], **a}, {"name": "b", "x": [], **b}]}


def item(name, **fields):
    return {"x": [{"k": name, **fields}]}


FALSE = {"ssd": False, "gpus": 4}


@pytest.mark.parametrize(
    ("before", "after", "gains", "result"),
    [
        ({}, item("ssd"), {"ssd": True}, "proved"),
        ({}, {"x": ["ssd"]}, {"ssd": True}, "proved"),
        ({"z": "-"}, {"z": "(ssd gpus=4)"}, {"ssd": True, "gpus": 4}, "proved"),
        ({"z": ""}, {"z": "spare=a=b c;gpus=4"}, {"spare": "a=b c", "gpus": 4}, "proved"),
        ({}, item("ssd", v="no"), {"ssd": True}, "asks"),
        ({}, item("ssd", v=False), {"ssd": True}, "asks"),
        ({"ssd": ""}, {"ssd": "", **item("gpus", v=4)}, {"ssd": True, "gpus": 4}, "fails"),
        ({}, item("gpus", v=4), FALSE, "proved"),
        (item("ssd", v=True), item("ssd", v=True) | {"y": item("gpus", v=4)["x"]}, FALSE, "asks"),
        ({}, {"x": [{"k": "gpus", "v": 4}, {"k": "ssd"}]}, {"gpus": 4}, "fails"),
        ({}, item("gpus", v=0), {"gpus": 0}, "proved"),
        ({}, item("gpus", v="12.1"), {"gpus": "12.10"}, "asks"),
        ({}, {"x": [{"value": "ssd", "k": "spare"}]}, {"spare": "ssd"}, "proved"),
        ({"z": 0}, {"z": 4}, {"gpus": 4}, "asks"),
        (item("gpus", v=8), item("gpus", v=4), {"gpus": 4}, "asks"),
        ({}, {"x": 2 * item("gpus", v=4)["x"]}, {"gpus": 4}, "asks"),
        ({}, item("gpus", v=4), {"gpus": 4, "scratch": 4}, "fails"),
        ({"y": [1, 2]}, {"y": [2, 1], **item("gpus", v=4)}, {"gpus": 4}, "asks"),
        ({"z.up": None}, {"z.down": None, **item("gpus", v=4)}, {"gpus": 4}, "asks"),
        ({}, {}, {"ssd": False}, "fails"),
    ],
)
def test_what_counts_as_a_value_where_none_is_live(before, after, gains, result):
    assert one_host(before, after, gains) == result


@pytest.mark.parametrize(
    ("sent", "gains", "result"),
    [
        ({"v": 4, "free": 4, "unit": "any"}, {"gpus": 4}, "proved"),
        ({"v": 4}, {"gpus": 4}, "asks"),
        ({"v": 4, "free": 4, "used": 4}, {"gpus": 4}, "asks"),
        ({"v": 4, "free": 4, "defined": False}, {"gpus": 4}, "asks"),
        ({"v": 99, "free": 99}, {"gpus": 1}, "asks"),
        ({"flag": True}, {"ssd": True}, "proved"),
        ({"flag": False}, {"ssd": True}, "asks"),
        ({"flag": False}, {"ssd": False}, "proved"),
    ],
)
def test_a_new_item_must_look_like_the_live_ones(sent, gains, result):
    usual = {"v": 0, "free": 0, "used": 0, "unit": "", "flag": False, "weight": 1, "defined": True}
    before = [
        usual | {"k": "slots", "v": 16, "free": 16},
        usual | {"k": "scratch", "v": 8, "free": 8, "unit": "GB"},
    ]
    after = [*before, usual | {"k": next(iter(gains))} | sent]
    assert one_host({"x": before}, {"x": after}, gains, {"slots": 16, "scratch": 8}) == result


@pytest.mark.parametrize("sent", [False, "false", Tag("no")])
def test_a_live_true_that_is_sent_as_false_is_no_example(sent):
    before = item("spare", flag=sent)
    after = {"x": before["x"] + item("ssd", flag=sent)["x"]}
    assert one_host(before, after, {"ssd": True}, {"spare": True}) == "asks"


@pytest.mark.parametrize(
    ("names", "result"),
    [
        (("slots", "slots", "GPUS"), "asks"),
        (("slots", "S-LOTS", "gpus"), "asks"),
        (("SLOTS", "SLOTS", "GPUS"), "proved"),
    ],
)
def test_a_name_must_be_spelled_as_the_live_ones_are(names, result):
    old, live, new = names
    before, after = {"x": pairs({old: 8})}, {"x": pairs({live: 8, new: 4})}
    assert one_host(before, after, {"gpus": 4}, {"slots": 8}) == result


@pytest.mark.parametrize(
    ("before", "after"),
    [("", "none"), ("(slots || ssd) && spare", "spare || (slots && ssd)"), ("(ssd)", "ssd")],
)
def test_a_change_in_a_text_is_not_lost_with_its_tokens(before, after):
    assert one_host({"z": before}, {"z": after, **item("gpus", v=4)}, {"gpus": 4}) == "asks"


@pytest.mark.parametrize(("total", "result"), [(0, "proved"), (8, "asks")])
def test_a_zero_must_be_where_the_other_values_are(total, result):
    values = {"a": {"gpus": 4}, "b": {"gpus": 0}}
    after = two_hosts(item("gpus", total=4, used=0), item("gpus", total=total, used=0))
    assert outcome(two_hosts({}, {}), after, expected=expecting(values)) == result
    assert check(after, values) == ("fails" if total else "proved")


def test_a_row_must_spell_its_host_as_the_live_rows_do():
    def shape(spell):
        return table(lambda _, h, n, v: {"x": spell(h, n), "y": n, "z": v})

    always = shape(lambda host, _: host.upper())
    only_new = shape(lambda host, name: host if name == "slots" else host.upper())
    assert outcome(always(BEFORE), always(AFTER)) == "proved"
    assert outcome(only_new(BEFORE), only_new(AFTER)) == "asks"


def test_a_list_of_devices_can_be_approved():
    devices = [{"index": 0, "path": "/dev/a"}]
    shape = message(lambda own: {"x": pairs(own), "y": devices * ("gpus" in own)})
    trees = [shape(values) | {"resources": RESOURCES} for values in (BEFORE, AFTER)]
    assert outcome(*trees) == "asks"


def test_a_code_outlasts_a_stamp_in_a_new_element():
    def code(start):
        later = [PAIRS(AFTER) | {"q": [{"name": "new", "at": start + n}]} for n in (1, 2)]
        return verdict(PAIRS(BEFORE) | {"q": []}, *later)

    assert code(100) == code(200) not in ("proved", "fails")


@pytest.mark.parametrize(
    "shape",
    [
        lambda values: PAIRS(values, {host: {"master": "a"} for host in values}),
        lambda values: SHAPES["a side table"](values) | {"hosts": list(values)},
    ],
)
def test_a_host_that_the_file_lacks_stops_a_map_for_every_host(shape):
    trees = [shape(values | {"other": {}}) for values in (BEFORE, AFTER)]
    assert outcome(*trees, expected=expecting(GAINS, BEFORE, reaches_all=True)) == "fails"
    assert outcome(*trees) == "proved"


@pytest.mark.parametrize(("field", "result"), [("x", "proved"), ("y", "asks")])
@pytest.mark.parametrize("source", ["live", "inherited"])
def test_a_value_must_arrive_in_the_list_of_the_live_ones(field, result, source):
    before = {"x": pairs({"slots": 8}), "y": []}
    after = before | {field: before[field] + pairs({"gpus": 4})}
    given = {"live": {"slots": 8}, "inherited": {"slots": [sample("slots", 8)]}}
    assert one_host(before, after, {"gpus": 4}, **{source: given[source]}) == result


def test_one_item_is_not_enough_if_every_live_value_is_in_two_lists():
    live = {"slots": 8, "scratch": 9}
    before = {"x": pairs(live), "y": pairs(live)}
    assert one_host(before, before | {"x": pairs(live | {"gpus": 4})}, {"gpus": 4}, live) == "asks"


def test_a_zero_is_a_blank_only_in_a_place_that_every_host_has_and_no_file_fills():
    assert one_host({"gpus": 0}, {"gpus": 4}, {"gpus": 4}) == "proved"
    zero = {"gpus": [sample("gpus", 0)]}
    assert one_host({"gpus": 0}, {"gpus": 4}, {"gpus": 4}, inherited=zero) == "fails"
    drained = BEFORE | {"b": {"slots": 32, "gpus": 0}}
    assert outcome(PAIRS(drained), PAIRS(AFTER)) == "asks"


def test_a_number_is_a_count_only_if_it_counts_on_every_host():
    fields = ({"b": {"maxJobs": count}} for count in (1, 2))
    assert outcome(*map(PAIRS, (BEFORE, AFTER), fields)) == "asks"


def test_a_count_must_grow_with_its_list_but_a_number_that_equalled_it_need_not():
    ones = {host: {"sockets": 1} for host in BEFORE}
    assert outcome(PAIRS(BEFORE, ones), PAIRS(AFTER, ones)) == "asks"
    counted = SHAPES["counted pairs"]
    assert outcome(counted(BEFORE, ones), counted(AFTER, ones)) == "proved"


def test_a_host_with_no_values_must_not_vanish():
    before, after = BEFORE | {"d": {}}, {host: AFTER[host] for host in "abc"}
    assert outcome(PAIRS(before), PAIRS(after)) == "asks"


def test_a_range_that_is_sent_as_it_is_may_be_split():
    expected = expecting({"n1": {"gpus": 4}})._replace(names=names_of(["n1", "n2", "n3"]))
    after = PAIRS({"n1": {"slots": 8, "gpus": 4}, "n[2-3]": {"slots": 8}})
    assert outcome(PAIRS({"n[1-3]": {"slots": 8}}), after, expected=expected) == "proved"


def test_hosts_may_stand_in_two_lists():
    def sent(values):
        hosts = PAIRS(values)["hosts"]
        return {"gpuHosts": hosts[:2], "otherHosts": hosts[2:]}

    assert outcome(sent(BEFORE), sent(AFTER)) == "proved"
    assert outcome(sent(BEFORE), sent(faulty("drops a value"))) == "fails"


@pytest.mark.parametrize(("live", "result"), [(False, "asks"), (True, "proved")])
def test_a_false_boolean_needs_an_item_only_if_a_live_false_has_one(live, result):
    expected = expecting({"b": FALSE}, {"a": {"ssd": live}})
    before = two_hosts(item("ssd", v=str(live)), {})
    after = two_hosts(item("ssd", v=str(live)), item("gpus", v="4"))
    assert outcome(before, after, expected=expected) == result


@pytest.mark.parametrize("os", ["aix", "spare"])
@pytest.mark.parametrize(("bits", "result"), [(24, "asks"), (16, "fails")])
@pytest.mark.parametrize("is_at_top", [False, True])
def test_a_flag_in_a_bitmap_can_be_approved_if_a_bit_changes(os, bits, result, is_at_top):
    def sent(bits):
        if is_at_top:
            return two_hosts({"os": os}, {"os": "bsd"}) | {"bits": bits}
        return two_hosts({"os": os, "bits": bits}, {"os": "bsd", "bits": 0})

    expected = expecting({"a": {"ssd": True}, "b": {"ssd": False}}, {"a": {"spare": True}})
    assert outcome(sent(16), sent(bits), expected=expected) == result


def test_a_zero_in_a_row_of_numbers_can_be_approved_although_its_host_does_not_change():
    shape = message(lambda own: {"x": [own.get(name, 0) for name in RESOURCES]})
    gains = {"a": {"gpus": 4}, "b": {"gpus": 0}}
    after = {host: own | gains.get(host, {}) for host, own in BEFORE.items()}
    assert outcome(shape(BEFORE), shape(after), expected=expecting(gains, BEFORE)) == "asks"


def test_a_change_outside_the_hosts_does_not_stand_for_a_value_whose_type_has_items():
    assert outcome(PAIRS(BEFORE) | {"n": 9}, PAIRS(faulty("drops a value")) | {"n": 13}) == "fails"


def test_a_table_of_strings_can_be_approved():
    expected = expecting({"b": {"spare": "new"}}, {"a": {"spare": "el8"}})
    before = two_hosts(item("spare", text=1), {}) | {"strings": ["", "el8"]}
    after = two_hosts(item("spare", text=2), item("spare", text=1))
    assert outcome(before, after | {"strings": ["", "new", "el8"]}, expected=expected) == "asks"


def test_a_field_that_equals_one_live_value_by_chance_may_change():
    def shape(values):
        totals = {name: sum(own.get(name, 0) for own in values.values()) for name in RESOURCES}
        return message(
            lambda own: {"x": [{"k": n, "v": v, "share": v / totals[n]} for n, v in own.items()]}
        )(values)

    one_gpu = {"d": {"slots": 8, "gpus": 1}}
    expected = expecting(GAINS, BEFORE | one_gpu)
    assert outcome(shape(BEFORE | one_gpu), shape(AFTER | one_gpu), expected=expected) == "asks"


def test_parallel_lists_that_get_out_of_step_cannot_be_approved():
    after = SHAPES["parallel lists"](AFTER)
    after["hosts"][1]["y"].pop()
    assert outcome(SHAPES["parallel lists"](BEFORE), after) == "fails"


@pytest.mark.parametrize(
    ("after", "result"),
    [
        ("spare,slots=8,ssd", "proved"),
        ("spare,slots=8,!ssd", "asks"),
        ("!spare,slots=8,ssd", "asks"),
        ("spare,slots=8,ssd,more", "asks"),
        ("spare=false,slots=8,ssd", "fails"),
        ("slots=8,ssd", "fails"),
        ("(spare,slots=8),ssd", "fails"),
        ("spare,slots=8 ssd", "fails"),
    ],
)
def test_every_part_of_a_string_of_tokens_counts(after, result):
    live = {"spare": True, "slots": 8}
    assert one_host({"z": "spare,slots=8"}, {"z": after}, {"ssd": True}, live) == result


@pytest.mark.parametrize(
    ("sent", "line"),
    [
        ({"x": [{"k": "gpus", "v": "8"}]}, 'a should have 8, and c.bin has (k = "gpus", v = "8")'),
        ({"x": [{"k": "gpus", "v": "8"}]}, 'live Numeric values, such as (k = "slots", n = 2) in'),
        ({"x": [{"k": "gpus", "n": 9}]}, 'a should have 8, but c.bin has (k = "gpus", n = 9)'),
        ({"x": 2 * [{"k": "gpus", "n": 8}]}, "a should have 8, but c.bin has gpus twice"),
        ({"y": ["gpus"]}, 'a should have 8, but c.bin has "gpus" with no value in hosts[*].y'),
        ({"y": [8]}, "a should have 8, but c.bin has no item for it"),
        ({"y": [8]}, "hosts[a].y[0]: nothing -> 8"),
    ],
)
def test_an_item_is_shown_as_the_message_has_it(sent, line):
    live = item("slots", n=2)
    trees = two_hosts({"y": []}, live), two_hosts({"y": []} | sent, live)
    output = output_of(*trees, expected=expecting({"a": {"gpus": 8}}, {"b": {"slots": 2}}))
    lines = differences_in_brief(output)
    assert lines[0] == "gpus: 1 value was not recognised"
    assert line in "\n".join(lines)


# --check --verify


@pytest.mark.parametrize("fault", [None, "drops a value", "truncates", "raises a live value"])
@each_of(SHAPES)
def test_a_check_finds_each_value_by_its_item(shape, fault):
    result = check(shape(faulty(fault) if fault else AFTER), AFTER)
    assert result == ("fails" if fault else "proved")


@each_of(ODD_SHAPES)
def test_a_check_passes_a_sound_builder_that_it_cannot_read(shape):
    assert check(shape(AFTER), AFTER) in ("proved", ["gpus", "scratch", "slots"])


@pytest.mark.parametrize(
    ("fields", "live", "result"),
    [
        ({"resources": []}, {"gpus": 4}, "fails"),
        ({"resources": "()"}, {"gpus": 4}, "fails"),
        ({"resources": [], "server": True}, {"gpus": 1, "ssd": True}, "fails"),
        ({"users": []}, {"gpus": 4}, ["gpus"]),
        ({"resources": [], "cards": 4}, {"gpus": 4}, ["gpus"]),
        ({"resources": [], "bits": 8}, {"ssd": True}, ["ssd"]),
        ({"os": "spare", "bits": 24}, {"spare": True, "ssd": True}, ["ssd"]),
        ({"state": "spare since May", "bits": 24}, {"spare": True, "ssd": True}, ["ssd"]),
        (item("gpus", v=4096), {"gpus": 4}, ["gpus"]),
        (item("gpus", v=4), {"gpus": 4, "scratch": 5}, "fails"),
        (item("gpus", v=4), {"gpus": 4, "ssd": False}, "proved"),
        (item("slots", v=8) | {"loadStop": pairs({"gpus": 4})}, {"slots": 8, "gpus": 4}, "fails"),
        ({"limits": pairs({"gpus": 4})}, {"gpus": 4}, "proved"),
    ],
)
def test_what_a_check_makes_of_values_that_it_does_not_see(fields, live, result):
    assert check({"hosts": [{"name": "a", **fields}]}, {"a": live}) == result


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
        ((8, 16, 8), (8, 16, 0), "field", False),
        ((8, 16, 8), (2, 4, 2), "field", False),
        ((8, 16, 0), (8192, 16384, 0), "slots", True),
        ((8, 16, 8), (8, 16384, 8192), "slots", False),
        (("a_b", "C", "c"), ("AB", "C", "C"), "slots", True),
        (("a_b", "C", "c"), ("C", "C", "C"), "slots", False),
    ],
)
def test_a_check_names_a_renamed_or_converted_resource(live, sent, place, passes):
    values = {host: {"gpus": 2, "spare": "x"} for host in "abc"}
    for host, value in zip("abc", live, strict=True):
        values[host]["slots"] = value
    assert check(with_slots(sent, place), values) == (["slots"] if passes else "fails")
