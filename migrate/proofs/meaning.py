"""The meaning proof: the new text, parsed afresh, says what the old one said plus the plan."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from migrate.cluster.fields import read_value
from migrate.cluster.hosts_file import HostRecord, HostsFile
from migrate.cluster.model import MAP_KEY, Resource
from migrate.cluster.resources_file import ResourcesFile
from migrate.cluster.styles import ValueBlock
from migrate.cluster.values import Value, equal
from migrate.findings import Finding, Stop
from migrate.plan.decision import Decision
from migrate.text.source import Source
from migrate.wording import shown
from migrate.yamltext.comments import comment_texts, remarks_in
from migrate.yamltext.equality import Comparison, same_reading
from migrate.yamltext.nodes import Document, Node, Scalar, Sequence

_Planned = list[tuple[Resource, Value | None]]


def proof_failure(source: Source, offset: int, problem: str) -> Stop:
    message = f"the rewrite failed its own proof, so nothing was written: {problem}"
    remedy = "Please report this as a fault. Until then, use --skip and move that value by hand."
    return Stop(Finding("proof-failed", source.place(offset), message, remedy))


def prove_hosts(old: HostsFile, new: HostsFile, decisions: list[Decision]) -> None:
    source = old.document.source
    names = [[name for host in file.records for name in host.names] for file in (old, new)]
    if names[0] != names[1]:
        raise proof_failure(source, 0, "the list of hosts would change")
    same = Comparison()
    if not (
        same.fields(old.section.rest, new.section.rest) and same.fields(old.defaults, new.defaults)
    ):
        raise proof_failure(source, 0, "data outside the hosts would change")
    planned: dict[str, _Planned] = defaultdict(list)
    for decision in decisions:
        for host, entry in decision.fold.gains.items():
            planned[host].append((decision.resource, entry.value))
    field = old.key.lower()
    compared: tuple[object, object] = None, None
    for name, before, after in zip(names[0], _each_host(old), _each_host(new), strict=True):
        if before is not compared[0] or after is not compared[1]:  # once for a range
            compared = before, after
            ignored = (field, before.record.name_field, after.record.name_field)
            if not same.fields(before.record.fields, after.record.fields, ignored):
                raise proof_failure(source, before.record.node.start, f"{shown(name)} would change")
            if not _keeps(before.block, after.block, same):
                raise proof_failure(
                    source, before.record.node.start, f"{shown(name)} would lose a value"
                )
        if not _gains_exactly(before.block, after.block, planned.pop(name, []), new.document):
            problem = f"{shown(name)} would not gain exactly the planned values"
            raise proof_failure(source, before.record.node.start, problem)


def _each_host(file: HostsFile) -> Iterator[HostRecord]:
    return (host for host in file.records for _ in host.names)


def _keeps(old: ValueBlock | None, new: ValueBlock | None, same: Comparison) -> bool:
    if not (old and old.values):
        return True
    if not new or old.shape is not new.shape:
        return False
    if type(old.node) is Sequence and type(new.node) is Sequence:
        # A record may hold more than a name and a value.
        kept = new.node.children[: len(old.node.children)]
        return len(kept) == len(old.node.children) and all(map(same.nodes, old.node.children, kept))
    return same.within(old.values, new.values)


def _gains_exactly(
    old: ValueBlock | None, new: ValueBlock | None, planned: _Planned, document: Document
) -> bool:
    had = old.values if old else {}
    if not new:
        return not (had or planned)
    for resource, value in planned:
        value_node = new.values.get(resource.name)
        if (
            not (value_node and value)
            or resource.name in had
            or not _is_value(value_node, value, resource.type, document)
        ):
            return False
    return len(new.values) == len(had) + len(planned)


def _is_value(value_node: Node, value: Value, resource_type: str, document: Document) -> bool:
    if type(value_node) is Scalar and value_node.value == value.spelling:
        return True
    written = read_value(document, value_node)
    if written.respelled:
        return equal(written, value, resource_type)
    return written.text == value.text and same_reading(value.text, written.plain, value.plain)


def prove_resources(old: ResourcesFile, new: ResourcesFile, decisions: list[Decision]) -> None:
    source = old.document.source
    if [record.name for record in old.section.records] != [r.name for r in new.section.records]:
        raise proof_failure(source, 0, "the list of resources would change")
    same = Comparison()
    if not same.fields(old.section.rest, new.section.rest):
        raise proof_failure(source, 0, "data outside the resources would change")
    going = {decision.resource.name for decision in decisions if decision.map_goes}
    for before, after in zip(old.section.records, new.section.records, strict=True):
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
            raise proof_failure(
                document.source, offset, f'the comment "# {remark}" would be {problem}'
            )


def _remarks(document: Document) -> Counter[str]:
    return Counter(remarks_in("".join(comment_texts(document))))
