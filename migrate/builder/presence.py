"""Looking for hosts.yaml's values in a single message, as `--check --verify` does.

There is no earlier message to compare with, and so nothing for the user to approve. A value fails
only where the message shows that it could have been sent:

    hosts.yaml     the message                                        result
    gpus: 4        no item, although slots has one                    fails
    gpus: 4        gpus = 2, although other hosts' are as written     fails
    gpus: 4        no item for anything, and `resources = []`         fails
    scratch: 2T    scratch = 2097152                                  not compared
    ssd: true      no Boolean has an item, as with a bitmap           not compared
    slots: 8       no host has an item, but each has it in maxJobs    not compared
"""

from collections.abc import Iterator, Mapping
from typing import Any

from migrate.builder.comparison import Comparison
from migrate.builder.examples import Items, misplaced_zeros
from migrate.builder.expected_output import ExpectedOutput, HostResource, Names, is_zero, type_of
from migrate.builder.items import Item, holds
from migrate.builder.message_tree import Struct, last_name
from migrate.builder.other_forms import is_in_the_rest
from migrate.builder.splitting import SplitMessage
from migrate.cluster.tokens import NO_VALUES
from migrate.proofs.wire_values import Sample
from migrate.vocabulary import BOOLEAN, plain, says_limit, says_resource

_Values = Mapping[HostResource, Sample]


def look_for_values(message: SplitMessage, expected: ExpectedOutput) -> Comparison:
    """The live values that the message lacks, and the resources that it cannot show."""
    values = _values_to_send(message, expected)
    items = _items_of(values, message)
    misplaced = misplaced_zeros(_with_their_items(values, items))
    as_written = set()  # the resources of which some value, other than 0, is sent as written
    missing = {}
    altered = {}
    for key, sample in values.items():
        own = items.get(key, ())
        holding = [item for item in own if _has_value(sample, item, misplaced)]
        if holding:
            if not is_zero(sample) and not all(item.may_be_chance for item in holding):
                as_written.add(sample.resource)
        elif not all(item.is_blank for item in own):
            altered[key] = sample
        elif sample.boolean is not False:
            missing[key] = sample

    failing = _failing_for_no_item(missing, values, items, message, expected.names)
    failing |= _failing_for_another_value(altered, items, as_written)
    lost = {key: items.get(key, []) for key in sorted(failing)}
    not_compared = {resource for _, resource in (missing | altered).keys() - failing}
    return Comparison(lost=lost, not_compared=sorted(not_compared))


def _with_their_items(values: _Values, items: Items) -> Iterator[tuple[Sample, Item]]:
    for key, own in items.items():
        for item in own:
            yield values[key], item


def _has_value(sample: Sample, item: Item, misplaced: set[tuple[Sample, Item]]) -> bool:
    return holds(sample, item) and (sample, item) not in misplaced


def _values_to_send(message: SplitMessage, expected: ExpectedOutput) -> _Values:
    """The live values. A builder need not send the hosts that run no jobs."""
    unsent_clients = expected.names.index.clients.keys() - message.hosts()
    values = {}
    for (host, resource), live in expected.live.items():
        if host not in unsent_clients:
            values[host, resource] = live.sample
    return values


def _items_of(values: _Values, message: SplitMessage) -> Items:
    """The values' items. Those in a list such as `loadStop` count only if there are no others."""
    every = {key: message.items[key] for key in values if key in message.items}
    ordinary = {}
    for key, items in every.items():
        kept = [item for item in items if not item.is_limit]
        if kept:
            ordinary[key] = kept
    return ordinary or every


def _failing_for_another_value(
    altered: _Values, items: Items, as_written: set[str]
) -> set[HostResource]:
    failing = set()
    for key, sample in altered.items():
        may_be_converted = sample.has_unit or sample.resource not in as_written
        if not may_be_converted and not _is_respelled(sample, items[key]):
            failing.add(key)
    return failing


def _is_respelled(sample: Sample, items: list[Item]) -> bool:
    """Whether an item has this text in another case, or without `_`, as an enum does."""
    texts = [str(value) for item in items for _, value in item.fields]
    return sample.number is None and plain(sample.text) in map(plain, texts)


def _failing_for_no_item(
    missing: _Values,
    values: _Values,
    items: Items,
    message: SplitMessage,
    names: Names,
) -> set[HostResource]:
    if not missing:
        return set()
    with_items = []
    for key, own in items.items():
        if not all(item.may_be_chance or item.is_blank for item in own):
            with_items.append(values[key])
    types_that_fail = set(map(type_of, with_items))
    every_type = set(map(type_of, values.values()))
    # Flags alone may well be in a bitmap, beside a list for numbers that is rightly empty.
    if not with_items and every_type != {BOOLEAN} and _has_empty_place_for_resources(message):
        types_that_fail = every_type

    resources_with_items = {sample.resource for sample in with_items}
    by_resource: dict[str, dict[str, Sample]] = {}
    for (host, resource), sample in missing.items():
        if type_of(sample) in types_that_fail:
            by_resource.setdefault(resource, {})[host] = sample
    failing: set[HostResource] = set()
    for resource, by_host in by_resource.items():
        if resource in resources_with_items or not is_in_the_rest(by_host, message, names):
            failing.update((host, resource) for host in by_host)
    return failing


def _has_empty_place_for_resources(message: SplitMessage) -> bool:
    """Whether a list or a Text that is named for resources is empty on every host."""
    for records in message.records.values():
        if _empty_fields_for_resources([record.whole for record in records]):
            return True
    # At the top, `resources` has the declarations, and any other such list is a table of values.
    return any(field != "resources" for field in _empty_fields_for_resources(message.whole))


def _empty_fields_for_resources(structs: list[Struct]) -> list[str]:
    fields = []
    for field in structs[0]:
        is_named = says_resource(plain(field)) and not says_limit(plain(field))
        if is_named and all(_is_empty(struct.get(field)) for struct in structs):
            fields.append(last_name(field))
    return fields


def _is_empty(value: Any) -> bool:
    if isinstance(value, str):
        return not value or value.lower() in NO_VALUES
    return isinstance(value, list) and not value
