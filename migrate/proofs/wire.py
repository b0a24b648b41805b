"""The wire proof: each new value fits the field of the repository's schema that carries it.

A value of 300 for a field of type UInt8 is a misfit, and stops the run. Where the field cannot be
found, nothing is proved. That stops the run only if the values might have no way to the controller.
"""

from collections.abc import Iterator
from functools import cache, cached_property

from migrate.child import WIRE, Child
from migrate.cluster.hosts_file import HostsFile, Key
from migrate.cluster.values import Value, agreed_number, as_boolean, is_number, is_size
from migrate.findings import Finding, Place
from migrate.plan.decision import Decision
from migrate.proofs.wire_values import HostField, Sample, WireResult
from migrate.repository.schema import Schema
from migrate.vocabulary import HOST_NAME_FIELDS, PROSE, plain, says_resource


@cache
def sample_of(name: str, type: str, value: Value) -> Sample:
    """The value of a resource with this name and type, as the wire sees it."""
    boolean = as_boolean(value, type)
    if boolean is not None:
        return Sample(name, value.text, boolean, None)
    if is_size(value, type):
        return Sample(name, value.text, None, None, has_unit=True)
    if is_number(value, type):
        return Sample(name, value.text, None, agreed_number(value.text))
    return Sample(name, value.text, None, None)


def start_wire_proof(
    child: Child,
    schema: Schema,
    wire_field: str | None,
    hosts: HostsFile,
    decisions: list[Decision],
) -> "PendingWireProof | None":
    """Have the child process try each distinct new value. None if no host gains a value."""
    gaining = [decision for decision in decisions if decision.fold.gains]
    if not gaining:
        return None
    samples_by_key: dict[str, list[Sample]] = {}
    for decision in gaining:
        resource = decision.resource
        samples = samples_by_key.setdefault(str(hosts.layout.keys[resource.type]), [])
        for value in {entry.value for entry in decision.fold.gains.values()}:
            if value.single:
                samples.append(sample_of(resource.name, resource.type, value))
    child.call(WIRE, "try_values", schema.files, wire_field, samples_by_key)
    return PendingWireProof(child, schema, hosts, gaining)


class PendingWireProof:
    """A proof that runs in the child process, while this one plans the edits."""

    def __init__(
        self, child: Child, schema: Schema, hosts: HostsFile, decisions: list[Decision]
    ) -> None:
        self._child = child
        self._schema = schema
        self._hosts = hosts
        self._decisions = decisions

    @cached_property
    def results(self) -> dict[str, WireResult]:
        """The result for each key of hosts.yaml. The first use waits for the child."""
        return dict(self._child.result(self._schema.paths))

    def doubts(self) -> Iterator[Finding]:
        """Reasons to stop that the builder can settle: it may convert a value that does not fit."""
        for decision in self._decisions:
            key = self._hosts.layout.keys[decision.resource.type]
            result = self.results[str(key)]
            if result.misfits:
                yield from _misfit_findings(decision, result)
            if not result.field and not self._live_values_may_be_sent(key, result):
                yield self._no_field_finding(result.problem)

    def _live_values_may_be_sent(self, key: Key, result: WireResult) -> bool:
        """Whether hosts hold values under this key already, and the schema has room for them."""
        if not key.shown:
            return False
        return result.has_room or _may_be_packed_in_text(self._hosts, key, result.host_fields)

    def _no_field_finding(self, problem: str) -> Finding:
        message = f"the new values may never reach the controller, because {problem}"
        remedy = (
            "Add `--verify COMMAND` to see what the builder sends, or name the field for the "
            "values, as in `--wire-field ClusterConfig.hosts.resources`. To leave a map alone, "
            "use --skip. To go on without this proof, use --no-wire."
        )
        return Finding("bad-schema", Place(self._schema.paths[0]), message, remedy)


def _misfit_findings(decision: Decision, result: WireResult) -> Iterator[Finding]:
    resource = decision.resource
    way_out = "Change the value, add `--verify COMMAND` if the builder converts it"
    for entry in dict.fromkeys(decision.fold.gains.values()):
        field_type = result.misfits.get(sample_of(resource.name, resource.type, entry.value))
        if field_type:
            message = f"{entry.value} does not fit {field_type}, the type of {result.field}"
            yield resource.blocker("wire-misfit", entry, message, way_out)


def _may_be_packed_in_text(hosts: HostsFile, key: Key, fields: tuple[HostField, ...]) -> bool:
    """Whether a Text field of the host's struct could carry all its values, as "(ssd gpus=4)".

    Such a field is either named for resources, or is left over once the host's other keys have
    each been matched with a field.
    """
    texts = [plain(field.name) for field in fields if field.is_text]
    if any(map(says_resource, texts)):
        return True

    live_resources: set[str] = set()
    for block in hosts.columns[key.plain_path].blocks:
        if block:
            live_resources.update(map(plain, block.values))
    if any(plain(field.name) in live_resources for field in fields):
        return False  # each resource has a field of its own, and a new resource has none

    other_keys = set(PROSE).union(HOST_NAME_FIELDS, *hosts.roster.all_fields()) - hosts.heads
    # By its ending, `hostType` in the schema is `type` in hosts.yaml.
    endings = tuple(other_keys)
    return any(not text.endswith(endings) for text in texts)
