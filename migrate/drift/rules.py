"""Folded rules: a `default`, `all`, `others`, model or group still covers hosts that come later.

Folding `900 on default` gives each of today's servers `scratch: 900`, and leaves a `rule` line in
the baseline. A server that is added later with no `scratch` is then a `missing-value`.
"""

from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import KEYWORDS, Entry, HeldValue
from migrate.cluster.sizes import parse_size
from migrate.cluster.tokens import NO_VALUES
from migrate.cluster.value_blocks import TEMPLATE
from migrate.cluster.values import NO_VALUE, Value, parse_boolean, possible_numbers
from migrate.drift.baseline import Accepted
from migrate.drift.baseline_file import BaselineFile
from migrate.drift.map_drift import entry_in_words, value_in_words
from migrate.findings import Finding
from migrate.grouping import grouped
from migrate.options import Options
from migrate.plan.classify import ParsedLocation, parse_location
from migrate.vocabulary import AMOUNT_WORDS, BOOLEAN, NUMERIC
from migrate.wording import names_listed, shown
from migrate.yamltext.nodes import NULL_WORDS

# Working out one host's edit takes a pass over all of hosts.yaml, so only the first few get one.
_MOST_EDITS_SHOWN = 10


def rule_drift(
    rules: list[Accepted], inventory: Inventory, baseline: BaselineFile, options: Options
) -> Iterator[Finding]:
    """A finding for each rule whose group is gone, and each host that lacks a rule's value.

    The suggested commands are built from `options`, which must reach no other cluster.
    """
    reported: dict[str, set[str]] = {}  # by resource
    with_edit: set[str] = set()  # the hosts for which lines to add have been shown
    # A group's rule comes first, because its value is the one that its hosts should get.
    for rule in sorted(rules, key=lambda rule: not KEYWORDS.isdisjoint(rule.location)):
        location = parse_location(Entry(NO_VALUE, rule.location, 0), inventory.index)
        # A rule names no single host, so a name that is not a group's was a group's once.
        gone = [name for name in location.named if not inventory.index.hosts_of(name).hosts]
        if gone:
            yield _group_is_gone(rule, gone, inventory, baseline)

        already = reported.setdefault(rule.resource, set())
        lacking = _hosts_without_value(rule.resource, location, inventory) - already
        already.update(lacking)
        if lacking:
            # If it is unclear which records are hosts, say that, and blame none of them.
            yield from inventory.unsure() or _missing_values(
                rule, lacking, with_edit, inventory, options
            )
            with_edit |= lacking


def _group_is_gone(
    rule: Accepted, gone: list[str], inventory: Inventory, baseline: BaselineFile
) -> Finding:
    message = (
        f"{shown(rule.resource)}: this line asks for a value on each host of {names_listed(gone)}, "
        f"but {inventory.source.path} has no such group or model"
    )
    remedy = (
        "If it was renamed, write its new name in this line. "
        "If it is gone for good, delete the line."
    )
    return Finding("broken-rule", baseline.places([rule])[rule], message, remedy, rule.resource)


def _hosts_without_value(resource: str, location: ParsedLocation, inventory: Inventory) -> set[str]:
    index = inventory.index
    reached = set(index.servers) if location.keywords else set()
    for group in location.groups:
        reached.update(index.servers_in(group))
    for excluded in location.excluded:
        reached.difference_update(index.hosts_of(excluded).hosts)

    live = inventory.live[resource]
    default = inventory.defaults.get(resource)
    type = inventory.file.reader.declared[resource]
    return {host for host in reached if not _is_a_value(live.get(host, default), type)}


def _is_a_value(held: HeldValue | None, type: str) -> bool:
    """Whether the builder can use this. It cannot use `scratch:` or `scratch: TODO`."""
    return held is not None and not _is_empty(held.value, type) and _fits(held.value, type)


def _is_empty(value: Value, type: str) -> bool:
    text = value.text.strip()
    if not value.single or not text or (value.plain and text in NULL_WORDS):
        return True
    # A bare name, as in `[ssd, scratch]`, reads as "true", which is no amount.
    return type == NUMERIC and text.lower() in {*NO_VALUES, "true"}


def _fits(value: Value, type: str) -> bool:
    """Whether the value is of the resource's type, or only the builder can tell."""
    text = value.text.strip()
    if type == NUMERIC:
        fits = text.isdecimal() or _is_an_amount(text)  # The first test saves importing `decimal`.
    elif type == BOOLEAN:
        fits = parse_boolean(text) is not None
    else:
        fits = True
    has_local_tag = bool(value.tag) and not value.tag.startswith("!!")
    return fits or has_local_tag or TEMPLATE.search(text) is not None


def _is_an_amount(text: str) -> bool:
    return bool(possible_numbers(text) or parse_size(text)) or text.lower() in AMOUNT_WORDS


def _missing_values(
    rule: Accepted, lacking: set[str], with_edit: set[str], inventory: Inventory, options: Options
) -> Iterator[Finding]:
    """A finding for each record. One record may stand for a range of hosts."""
    from migrate.drift.lines_to_add import lines_to_add  # Imported late: it loads the rewriter.

    name = shown(rule.resource)
    type = inventory.file.reader.declared[rule.resource]
    remarks = _remarks_on_misplaced_values(rule.resource, inventory)
    by_record = grouped((inventory.index.by_name[host].offset, host) for host in lacking)
    for number, (offset, hosts) in enumerate(sorted(by_record.items())):
        names = ranges.folded(hosts)
        has = "has" if len(hosts) == 1 else "have"
        edit: tuple[str, ...] = ()
        if held := inventory.live[rule.resource].get(hosts[0]):
            problem = f"{has} {name} {_what_is_wrong(held.value, type)}"
            line = inventory.source.place(held.offset).line
            fix = f"On line {line}, fill in {value_in_words(rule)} or another value."
        else:
            problem = f"{has} no {name}" + remarks.get(hosts[0], "")
            # Two edits for one host could each add its key for values, and so double that key.
            if number < _MOST_EDITS_SHOWN and with_edit.isdisjoint(hosts):
                edit = lines_to_add(rule, hosts, inventory.file)
            fix = "Add it as shown, or with another value."
            if not edit:
                fix = f"Add {name} to its values, with {value_in_words(rule)} or another value."

        message = f"{names_listed(names)} {problem}; the old map had {entry_in_words(rule)}"
        as_client = options.command("update-baseline", client=names)
        remedy = f"{fix} If the host runs no jobs, say so with `{as_client}` instead."
        place = inventory.source.place(offset)
        yield Finding("missing-value", place, message, remedy, rule.resource, edit)


def _what_is_wrong(value: Value, type: str) -> str:
    """Completes "node01 has scratch ..."."""
    if _is_empty(value, type):
        return "with no value"
    expected = "a number" if type == NUMERIC else "true or false"
    return f"set to {value}, which is not {expected}"


def _remarks_on_misplaced_values(resource: str, inventory: Inventory) -> dict[str, str]:
    """By host, a remark on a value that it has under another key, which may be misspelled."""
    remarks = {}
    for stray in inventory.strays:
        if stray.resource == resource:
            line = inventory.source.place(stray.offset).line
            remark = f" (the one on line {line} is not where hosts keep their values)"
            remarks.update(dict.fromkeys(stray.hosts, remark))
    return remarks
