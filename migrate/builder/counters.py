"""The one exception in step 3: a number that counts a list must grow with it.

before                          after                               nValues is
(nValues = 1, values = [a])     (nValues = 2, values = [a, b])      no difference
(nValues = 1, values = [a])     (nValues = 1, values = [a, b])      a difference
"""

from collections.abc import Iterator, Set
from itertools import product
from typing import NamedTuple

from migrate.builder.differences import Difference
from migrate.builder.message_tree import Struct, dotted
from migrate.builder.splitting import SplitMessage
from migrate.wording import counted


class _Counter(NamedTuple):
    """A field that equals the length of a list beside it, in every struct at one path."""

    path: str  # such as "hosts[*]", or "" for the top of the message
    field: str
    list_field: str


def with_counters_checked(
    differences: list[Difference], before: SplitMessage, after: SplitMessage, noisy_fields: Set[str]
) -> list[Difference]:
    """The differences, less the counters that followed their list, plus those that did not."""
    old_counters = _counters(before)
    new_counters = _counters(after)
    kept = [counter for counter in old_counters if counter in new_counters]
    kept_fields = {dotted(counter.path, counter.field) for counter in kept}
    checked = [each for each in differences if each.field not in kept_fields]

    # A number may have equalled a list's length by chance. That shows if another number still
    # counts that list, or if this number has followed another list.
    with_counter = {(counter.path, counter.list_field) for counter in kept}
    settled_fields = noisy_fields | (kept_fields & {each.field for each in differences})
    for counter, is_ever_set in old_counters.items():
        is_settled = dotted(counter.path, counter.field) in settled_fields
        if (
            is_ever_set
            and not is_settled
            and (counter.path, counter.list_field) not in with_counter
        ):
            checked += _wrong_counts(counter, after)
    return checked


def _structs_by_path(message: SplitMessage) -> dict[str, list[tuple[str, Struct]]]:
    """The top of the message and the hosts' records, each with its host."""
    structs = {"": [("", top) for top in message.whole]}
    for path, records in message.records.items():
        structs[f"{path}[*]"] = [(record.host, record.whole) for record in records]
    return structs


def _counters(message: SplitMessage) -> dict[_Counter, bool]:
    """Each counter, and whether it is above 0 anywhere. Any unset number counts an empty list."""
    counters = {}
    for path, structs in _structs_by_path(message).items():
        _host, first = structs[0]
        numbers = [field for field, value in first.items() if type(value) is int]
        lists = [field for field, value in first.items() if type(value) is list]
        for field, list_field in product(numbers, lists):
            if all(each.get(field) == len(each.get(list_field, ())) for _, each in structs):
                counters[_Counter(path, field, list_field)] = any(
                    each[field] for _, each in structs
                )
    return counters


def _wrong_counts(counter: _Counter, message: SplitMessage) -> Iterator[Difference]:
    field = dotted(counter.path, counter.field)
    for host, struct in _structs_by_path(message).get(counter.path, ()):
        count = struct.get(counter.field)
        length = len(struct.get(counter.list_field, ()))
        if count != length:
            place = f"[{host}]".join(field.rsplit("[*]", 1))
            after = f"{count}, although {counter.list_field} now has {counted(length, 'element')}"
            yield Difference(place, field, host, f"the length of {counter.list_field}", after)
