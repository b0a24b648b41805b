"""Planning the fold of one map: what each host gains, and whatever stands in the way."""

from collections.abc import Iterator

from migrate.cluster import ranges
from migrate.cluster.host_index import HostIndex
from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.inventory import Inventory
from migrate.cluster.model import KEYWORDS, Entry, HeldValue, Resource
from migrate.cluster.sizes import parse_size, written_like_hosts
from migrate.cluster.values import NO_VALUE, Value, equal, is_size
from migrate.findings import Finding
from migrate.grouping import grouped
from migrate.options import MIGRATING, Options
from migrate.plan.assignment import Assignment, assign
from migrate.plan.decision import Fold, Overruled
from migrate.plan.value_faults import find_value_faults
from migrate.wording import listed, names_listed, option, shown


def plan_fold(
    resource: Resource, inventory: Inventory, options: Options
) -> tuple[Fold, list[Finding]]:
    """The fold, and the findings that block it."""
    assignment = assign(resource, inventory.index)
    fold = Fold()
    fold.rules = assignment.rules
    # Behind an include, an unknown host may exist after all.
    if assignment.unknown and options.park_unknown and not inventory.unread:
        fold.parked = assignment.unknown
    findings = [
        *assignment.findings,
        *_template_conditions(resource),
        *_faulty_entries(resource, inventory, _wholly_parked(fold, assignment)),
    ]
    if assignment.unknown and not fold.parked:
        findings += _unknown_hosts(resource, inventory, assignment)
    conflicts = _compare_with_live(fold, resource, inventory, assignment, options.prefer_hosts)
    findings += _conflict_findings(resource, inventory, conflicts)
    findings += _unconfirmed_keywords(fold, resource, inventory, options)
    respell_sizes(fold, resource, inventory.file)
    return fold, findings


def respell_sizes(fold: Fold, resource: Resource, file: HostsFile) -> None:
    """Write each gained size as the hosts write theirs, such as `900G` for `900GB`.

    This is part of the plan so that the summary and the proofs see the value that is written.
    """
    values = {entry.value for entry in resource.entries}
    if not any(is_size(value, resource.type) for value in values):
        return
    live_sizes = file.live_sizes()
    for host, entry in fold.gains.items():
        if size := parse_size(entry.value.text):
            text = str(written_like_hosts(size, live_sizes) or size)
            fold.gains[host] = entry._replace(value=Value(text, text))


def _template_conditions(resource: Resource) -> list[Finding]:
    if not resource.conditions:
        return []
    where = Entry(NO_VALUE, (), resource.conditions[0])
    problem = "this map has a template's condition in it, which would not move with the values"
    return [resource.blocker("layout", where, problem, "Move these values by hand")]


def _wholly_parked(fold: Fold, assignment: Assignment) -> set[Entry]:
    """The entries that become comments and give no host a value."""
    if not fold.parked:
        return set()
    return fold.parked.keys() - assignment.entries.values()


def _faulty_entries(
    resource: Resource, inventory: Inventory, parked: set[Entry]
) -> Iterator[Finding]:
    faults = find_value_faults(resource, inventory)
    for entry in resource.entries:
        fault = faults[entry.value]
        # A bad value does no harm in a comment, as long as it fits on the comment's line.
        if fault and not (entry in parked and entry.value.single):
            yield resource.blocker("bad-value", entry, *fault)
        if entry.unknown_keys:
            keys = names_listed(entry.unknown_keys)
            problem = f"this entry also has {keys}, which folding would lose"
            yield resource.blocker("unknown-key", entry, problem, "Move that into a comment")


def _unknown_hosts(
    resource: Resource, inventory: Inventory, assignment: Assignment
) -> Iterator[Finding]:
    way_out = "Correct the name, turn the entry into a comment with `--park-unknown`"
    for entry, names in assignment.unknown.items():
        problem = f"{inventory.source.path} has no host {names_listed(ranges.in_brief(names))}"
        if nearest := inventory.index.nearest(names[0]):
            problem += f"; the nearest name is {shown(nearest)}"
        yield resource.blocker("unknown-host", entry, problem, way_out)
    yield from inventory.unread


def _compare_with_live(
    fold: Fold, resource: Resource, inventory: Inventory, assignment: Assignment, prefer_hosts: bool
) -> dict[str, Overruled]:
    """Sort the assigned hosts into the fold. Returns those whose live value conflicts."""
    live = inventory.live[resource.name]
    # Whether a host with values of its own also gets the file's default is left to plan/doubts.py,
    # unless the user has chosen to keep whatever may be live.
    default = inventory.defaults.get(resource.name) if prefer_hosts else None
    conflicts: dict[str, Overruled] = {}
    if not live and not default:
        fold.gains.update(assignment.entries)
        return conflicts
    for host, entry in assignment.entries.items():
        own = live.get(host)
        held = own or default
        if held is None or equal(held.value, entry.value, resource.type):
            if own:
                fold.present[host] = entry
            else:
                fold.gains[host] = entry
        elif own and host in assignment.by_default:
            fold.kept[host] = own
        elif prefer_hosts:
            fold.dropped[host] = Overruled(entry, held)
        else:
            conflicts[host] = Overruled(entry, held)
    return conflicts


def _conflict_findings(
    resource: Resource, inventory: Inventory, conflicts: dict[str, Overruled]
) -> Iterator[Finding]:
    """One finding for all the hosts that share an entry and a live value."""
    alike = grouped(((each.entry, each.held.value), host) for host, each in conflicts.items())
    for hosts in alike.values():
        entry, held = conflicts[hosts[0]]
        yield _conflict(resource, inventory, hosts, entry, held)


def _conflict(
    resource: Resource, inventory: Inventory, hosts: list[str], entry: Entry, held: HeldValue
) -> Finding:
    problem = (
        f"for {ranges.hosts_listed(hosts)} this map says {entry.value}, "
        f"but {inventory.source.place(held.offset)} says {held.value}"
    )
    way_out = "Make the two agree, keep the live value with `--prefer-hosts`"
    return resource.blocker("conflict", entry, problem, way_out)


def _unconfirmed_keywords(
    fold: Fold, resource: Resource, inventory: Inventory, options: Options
) -> Iterator[Finding]:
    """What must be settled before `default`, `all` or `others` may reach hosts nobody named."""
    keywords = {}
    for entry, words in fold.rules.items():
        if used := KEYWORDS.intersection(words):
            keywords[entry] = min(used)
        elif groups := _groups_of_all(words, inventory.index):
            keywords[entry] = groups[0]
    if not keywords:
        return
    yield from inventory.unread
    yield from inventory.unsure()
    if resource.unknown_fields and resource.name not in options.per_host:
        yield _may_be_a_pool(resource, next(iter(keywords)))
    if options.mode in MIGRATING:  # The other modes write no value, so they need no answer.
        yield from _unconfirmed_servers(fold, resource, keywords, inventory, options)


def _unconfirmed_servers(
    fold: Fold,
    resource: Resource,
    keywords: dict[Entry, str],
    inventory: Inventory,
    options: Options,
) -> Iterator[Finding]:
    from migrate.plan.servers import ask_which_hosts, unconfirmed_hosts  # Few runs need it.

    unconfirmed = unconfirmed_hosts(inventory, options.server)
    for host, entry in fold.gains.items():
        if host in unconfirmed and entry in keywords:
            yield ask_which_hosts(resource, entry, keywords[entry], inventory, options.server)
            return


def _groups_of_all(words: list[str], index: HostIndex) -> list[str]:
    """The groups that take in `all`. As in a location, that word means the hosts that run jobs."""
    groups = [word for word in words if word in index.groups]
    return [group for group in groups if index.members(group).has_all]


def _may_be_a_pool(resource: Resource, entry: Entry) -> Finding:
    problem = (
        f"the resource has {listed(resource.unknown_fields)}, which the tool does not know, "
        "so `default` may mean one pool for all hosts"
    )
    confirming = option("--per-host", resource.name)
    if resource.has_namesake:
        # Unrestricted, the option would also give each host of the other cluster a whole pool.
        confirming += " " + option("--resources", resource.source.path)
    way_out = (
        f"If each host has {entry.value} of its own, preview that with `--dry-run {confirming}`"
    )
    return resource.blocker("unconfirmed", entry, problem, way_out)
