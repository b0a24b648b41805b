"""The builder proof's comparison: a table of message shapes against faulty and sound builders."""

import copy
import random
from dataclasses import replace

import pytest

from migrate.builder.claim import Claim, Expected, Names
from migrate.builder.difference import account_for
from migrate.builder.vouching import Vouched, judge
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


def claim_for(gains, is_new=True, **more):
    def sample(name, value):
        type = {bool: "Boolean", str: "String"}.get(value.__class__, "Numeric")
        text = str(value).lower() if type == "Boolean" else str(value)
        return sample_of(name, type, Value(text, text))

    names = Names(HostIndex(dict.fromkeys(BEFORE, Host((), 0)), {}), RESOURCES)
    expected = {
        (host, name): Expected(sample(name, value), SOURCE, 0, is_new)
        for host, own in gains.items()
        for name, value in own.items()
    }
    return Claim("hosts.yaml", names, expected, Change(SOURCE, []) if is_new else None, **more)


def verdict(*trees, claim=None, approval=None):
    """ "proved", "approved", "fails", or the code that is offered."""
    claim = claim or claim_for(GAINS)
    vouched = Vouched("c.bin", claim, account_for([[tree] for tree in trees], claim))
    findings, approved = judge([vouched], [claim], approval, in_copy=False)
    if not findings:
        return "approved" if approved else "proved"
    _, offers, code = findings[0].remedy.partition("--approve ")
    return code[:8] if offers else "fails"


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
def test_a_faulty_builder_is_not(shape, fault):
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
    result = verdict(shape(faulty(fault) if fault else AFTER), claim=claim_for(AFTER, is_new=False))
    assert (result == "proved") == (fault is None)


def test_a_field_that_stands_in_no_list_is_listed():
    trees = [PAIRS(BEFORE) | {"builtAt": 1}], [PAIRS(AFTER) | {"builtAt": 2}]
    account = account_for(list(trees), claim_for(GAINS))
    assert account.is_exact
    assert list(map(str, account.listed)) == ["builtAt: 1 -> 2"]


def test_a_difference_is_shown_in_the_messages_own_words():
    trees = [PAIRS(BEFORE)], [PAIRS(AFTER, {"b": {"maxJobs": 64}})]
    [difference] = account_for(list(trees), claim_for(GAINS)).unexplained
    assert str(difference) == "hosts[b].maxJobs: 0 -> 64"


def one_host(before, after, gains, **more):
    trees = ({"hosts": [{"name": "a", **fields}]} for fields in (before, after))
    return verdict(*trees, claim=claim_for({"a": gains}, **more))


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
    live = claim_for({"a": {"slots": 16}}, is_new=False).expected
    assert (
        one_host({"x": before}, {"x": after}, gains, live=lambda: live) == "proved"
    ) == is_proved


def test_a_zero_is_a_blank_only_in_a_place_that_every_host_has_and_no_file_fills():
    assert one_host({"gpus": 0}, {"gpus": 4}, {"gpus": 4}) == "proved"
    assert one_host({"gpus": 0}, {"gpus": 4}, {"gpus": 4}, live_zeros={"gpus"}) != "proved"
    drained = BEFORE | {"b": {"slots": 32, "gpus": 0}}
    assert verdict(PAIRS(drained), PAIRS(AFTER)) != "proved"


def test_a_number_is_a_count_only_if_it_counts_on_every_host():
    fields = ({"b": {"maxJobs": count}} for count in (1, 2))
    assert verdict(*map(PAIRS, (BEFORE, AFTER), fields)) != "proved"


def test_a_host_with_no_values_must_not_vanish():
    before, after = BEFORE | {"d": {}}, {host: AFTER[host] for host in "abc"}
    assert verdict(PAIRS(before), PAIRS(after)) != "proved"


def test_a_false_boolean_may_be_absent_but_its_host_may_not():
    claim = claim_for({"a": {"gpus": 4}, "b": {"ssd": False}})
    assert verdict(PAIRS({"a": {}}), PAIRS({"a": {"gpus": 4}}), claim=claim) == "fails"


def test_a_new_name_is_explained_only_by_a_value_under_it():
    before, after = (PAIRS(values) | {"t": []} for values in (BEFORE, AFTER))
    assert verdict(before, after | {"t": [{"host": "d"}]}) != "proved"


def test_an_equal_value_elsewhere_in_the_host_is_no_evidence():
    tree = {"resources": [{"name": "ssd"}], "hosts": [{"name": "a", "server": True, "maxJobs": 0}]}
    assert verdict(tree, claim=claim_for({"a": {"ssd": True}}, is_new=False)) != "proved"


def test_a_range_that_is_sent_as_it_is_may_be_split():
    names = Names(HostIndex({f"n{n}": Host((), 0) for n in (1, 2, 3)}, {}), RESOURCES)
    claim = replace(claim_for({"n1": {"gpus": 4}}), names=names)
    after = PAIRS({"n1": {"slots": 8, "gpus": 4}, "n[2-3]": {"slots": 8}})
    assert verdict(PAIRS({"n[1-3]": {"slots": 8}}), after, claim=claim) == "proved"


def test_a_value_must_arrive_in_the_list_where_its_resource_travels():
    def sent(field):
        b = {"name": "b", "x": [], "y": []} | ({field: pairs({"gpus": 2})} if field else {})
        return {"hosts": [{"name": "a", "x": pairs({"gpus": 4}), "y": []}, b]}

    live = claim_for({"a": {"gpus": 4}}, is_new=False).expected
    claim = claim_for({"b": {"gpus": 2}}, live=lambda: live)
    assert verdict(sent(None), sent("x"), claim=claim) == "proved"
    assert verdict(sent(None), sent("y"), claim=claim) != "proved"
