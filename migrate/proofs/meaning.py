"""The meaning proof: the new text, parsed afresh, says what the old one said plus the plan."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import chain

from migrate.cluster.hosts_file import HostsFile
from migrate.cluster.model import Resource
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.roster import Roster
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import TokenValue, Value, equal, is_number, is_size, read_value
from migrate.findings import Stop
from migrate.plan.decision import Decision
from migrate.text.source import Source
from migrate.vocabulary import BOOLEAN, MAP_KEY, STRING, plain
from migrate.wording import shown
from migrate.yamltext import mappings
from migrate.yamltext.comments import comment_texts, remarks_in
from migrate.yamltext.equality import Comparison, same_reading
from migrate.yamltext.nodes import Document, Mapping, Node, Scalar, Sequence
from migrate.yamltext.paths import Keys
from migrate.yamltext.scalars import may_be_typed

_Planned = list[tuple[Resource, Value]]
# Each host, with the index of its record before and after.
_Pairs = list[tuple[str, int, int]]
_ValueCheck = Callable[[Node, Value, str], bool]


def proof_failure(source: Source, offset: int, problem: str) -> Stop:
    message = f"the rewrite failed its own proof, so nothing was written: {problem}"
    remedy = "Please report this as a fault. Until then, use --skip and move that value by hand."
    return source.stop("proof-failed", offset, message, remedy)


def prove_hosts(old: HostsFile, new: HostsFile, decisions: list[Decision]) -> None:
    source = old.document
    names = [list(chain(*file.roster.names)) for file in (old, new)]
    if names[0] != names[1]:
        raise proof_failure(source, 0, "the list of hosts would change")
    _prove_around("hosts", old.roster, new.roster)
    same, defaults = Comparison(), old.roster.default_fields
    if not same.fields(defaults, new.roster.default_fields):
        raise proof_failure(source, 0, "data outside the hosts would change")
    indexes = ([i for i, own in enumerate(f.roster.names) for _ in own] for f in (old, new))
    pairs = list(zip(names[0], *indexes, strict=True))
    gained = {plain(d.resource.name) for d in decisions} if () in old.columns else set()
    paths = list(filter(None, old.columns))
    is_nested = any(len(path) > 1 for path in paths)
    for before, after in dict.fromkeys(pair[1:] for pair in pairs):  # once for a range
        was, now = old.roster.records[before], new.roster.records[after]
        fields = was.fields
        if is_nested:  # a new outer key is a copy of the default
            fields = {key: defaults[key] for key in defaults if key in now.fields} | fields
        ignored = {was.name_field, now.name_field, *(gained and gained - fields.keys())}
        if not same.beside(fields, now.fields, paths, ignored):
            raise proof_failure(source, was.node.start, f"{shown(was.name)} would change")
    for path in old.columns:
        _prove_values(old, new, path, pairs, decisions)


def _prove_around(what: str, old: Roster | ResourcesFile, new: Roster | ResourcesFile) -> None:
    """Stop unless all that is no record is equal. An item's position in a list may have moved."""
    same, paths = Comparison(), [section.path for section in old.sections]
    is_same = same.outside(old.document.root, new.document.root, paths) and all(
        len(was.rest) == len(now.rest)
        and all(map(same.nodes, was.rest.values(), now.rest.values()))
        for was, now in zip(old.sections, new.sections, strict=True)
    )
    if not is_same:
        raise proof_failure(old.document, 0, f"data outside the {what} would change")


def _prove_values(
    old: HostsFile, new: HostsFile, path: Keys, pairs: _Pairs, decisions: list[Decision]
) -> None:
    planned: dict[str, _Planned] = defaultdict(list)
    for decision in decisions:
        if old.column_for(decision.resource.type).path == path:
            for host, entry in decision.fold.gains.items():
                planned[host].append((decision.resource, entry.value))
    old_blocks, new_blocks = old.columns[path].blocks, new.columns[path].blocks
    same, compared, is_value = Comparison(), None, _value_check(new)
    for name, before, after in pairs:
        was, now, record = old_blocks[before], new_blocks[after], old.roster.records[before]
        if compared != (before, after) and not _keeps(was, now, same):
            problem = f"{shown(name)} would lose a value"
            raise proof_failure(old.document, record.node.start, problem)
        compared = before, after
        # Of a host's several records, one gains and the others stay as they are.
        if name in old.roster.repeated and _gains_exactly(was, now, [], is_value):
            continue
        if not _gains_exactly(was, now, planned.pop(name, []), is_value):
            problem = f"{shown(name)} would not gain exactly the planned values"
            raise proof_failure(old.document, record.node.start, problem)
    for name in planned:
        raise proof_failure(old.document, 0, f"{shown(name)} would gain nothing")


def _keeps(old: ValueBlock | None, new: ValueBlock | None, same: Comparison) -> bool:
    if old and old.unclear:
        return bool(new and same.nodes(old.node, new.node))
    if not (old and old.values):
        return not (new and new.unclear)
    if not new or (type(old.node) is not type(new.node) and old.shape is not new.shape):
        return False
    # A record may hold more than a name and a value.
    if type(old.node) is Sequence and type(new.node) is Sequence:
        kept = new.node.children[: len(old.node.children)]
        return len(kept) == len(old.node.children) and all(map(same.nodes, old.node.children, kept))
    if old.style and old.style.has_records and type(old.node) is type(new.node) is Mapping:
        return same.within(mappings.peek(old.node), mappings.peek(new.node))
    return same.within(old.values, new.values)


def _gains_exactly(
    old: ValueBlock | None, new: ValueBlock | None, planned: _Planned, is_value: _ValueCheck
) -> bool:
    had = old.values if old else {}
    if not new:
        return not (had or planned)
    for resource, value in planned:
        node = new.values.get(resource.name)
        if not node or resource.name in had or not is_value(node, value, resource.type):
            return False
    return len(new.values) == len(had) + len(planned)


def _value_check(file: HostsFile) -> _ValueCheck:
    """`_is_value`, asked once for each plain word."""
    known: dict[object, bool] = {}

    def is_value(node: Node, value: Value, resource_type: str) -> bool:
        key = node.value if type(node) is Scalar else node, value, resource_type
        if key not in known:
            known[key] = _is_value(node, value, resource_type, file)
        return known[key]

    return is_value


def _is_value(node: Node, value: Value, type: str, file: HostsFile) -> bool:
    """Whether the node has this value, and every loader reads it as the resource's type."""
    written = read_value(file.document, node)
    if not (written.single and equal(written, value, type)) or node.is_null():
        return False
    if isinstance(node, TokenValue) or type == BOOLEAN:
        return True
    if is_number(value, type) and not is_size(value, type):
        return written.plain != bool(file.layout.keys[type].conventions.number_quote)
    if type == STRING or is_size(value, type):
        return not (written.plain and may_be_typed(written.text))
    return (
        bool(value.tag) or written.respelled or same_reading(value.text, written.plain, value.plain)
    )


def prove_resources(old: ResourcesFile, new: ResourcesFile, decisions: list[Decision]) -> None:
    source = old.document
    if [record.name for record in old.records] != [record.name for record in new.records]:
        raise proof_failure(source, 0, "the list of resources would change")
    _prove_around("resources", old, new)
    same = Comparison()
    going = {decision.resource.name for decision in decisions if decision.map_goes}
    for before, after in zip(old.records, new.records, strict=True):
        expected = dict(before.fields)
        if before.name in going:
            del expected[MAP_KEY]
        if not same.fields(expected, after.fields):
            raise proof_failure(source, before.node.start, f"{shown(before.name)} would change")


def prove_comments(hosts: tuple[Document, Document], resources: tuple[Document, Document]) -> None:
    """Stop if a comment is lost or doubled. Each pair is the old and the new document."""
    old_hosts, new_hosts = map(_remarks, hosts)
    old_resources, new_resources = map(_remarks, resources)
    moved, arrived = old_resources - new_resources, new_hosts - old_hosts
    for document, problem, remarks in (
        (hosts[0], "lost", old_hosts - new_hosts),
        (resources[0], "lost", [remark for remark in moved - arrived if remark not in old_hosts]),
        (hosts[0], "doubled", arrived - old_resources),
    ):
        for remark in remarks:
            offset = max(document.text.find(remark), 0)
            problem = f'the comment "# {remark}" would be {problem}'
            raise proof_failure(document, offset, problem)


def _remarks(document: Document) -> Counter[str]:
    return Counter(remarks_in("".join(comment_texts(document, 0, len(document.text)))))
