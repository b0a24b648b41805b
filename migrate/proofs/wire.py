"""The wire proof: each value fits the per-host field of the repository's own schema."""

import os
import re
from typing import Any

from migrate.background import Child, ChildDied
from migrate.cluster.model import Resource
from migrate.cluster.values import Value, as_boolean, possible_numbers
from migrate.findings import Finding, Place, Stop
from migrate.plan.decision import Decision
from migrate.plan.folding import blocker
from migrate.proofs.wire_values import Request, Sample, SchemaFault
from migrate.repository.schema import Schema
from migrate.vocabulary import STRING, UNTYPED

_COMPILE_ERROR = re.compile(
    r"(?:^|: )(?P<path>[^:\n]+\.capnp):(?P<line>\d+): \w+: (?P<message>.*)", re.M
)
_SKIP = "or skip the wire proof with --no-wire."


def wire_child(function: str) -> Child:
    return Child("migrate.proofs.wire_format", function)


def sample_of(resource: Resource, value: Value) -> Sample:
    known = as_boolean(value, resource.type)
    numbers = possible_numbers(value.text) if known is None and resource.type != STRING else ()
    return Sample(
        resource.name, value.text, known, numbers, resource.type == UNTYPED and not value.plain
    )


def wire_request(schema: Schema, key: str, field: str | None) -> Request:
    return Request(schema.location, schema.includes, schema.repository_includes, key, field)


class WireProof:
    """Runs in the child between its creation and `finish`. Equal values are tried once."""

    def __init__(
        self, child: Child, schema: Schema, request: Request, decisions: list[Decision]
    ) -> None:
        self._schema = schema
        self._tried = [
            (decision, value)
            for decision in decisions
            for value in dict.fromkeys([entry.value for entry in decision.fold.gains.values()])
            if value and value.single
        ]
        samples = [sample_of(decision.resource, value) for decision, value in self._tried]
        self._child = child.call(request, samples)

    def finish(self) -> tuple[str, list[Finding]]:
        """The field that was proved, and a blocker for each entry whose value does not fit."""
        path, misfits = answer(self._child, self._schema)
        unfit = {
            (self._tried[i][0].resource.name, self._tried[i][1]): kind
            for i, kind in misfits.items()
        }
        decisions = {self._tried[i][0].resource.name: self._tried[i][0] for i in misfits}
        blockers = []
        for name, decision in decisions.items():
            for entry in dict.fromkeys(decision.fold.gains.values()):
                if entry.value and (kind := unfit.get((name, entry.value))):
                    message = f"{entry.value} does not fit {kind}, the type of {path}"
                    fault = "wire-misfit", message, "Change the value"
                    blockers.append(blocker(decision.resource, entry, *fault))
        return path, blockers


def answer(child: Child, schema: Schema) -> Any:
    """The child's result, with its faults turned into ordinary findings."""
    try:
        result = child.result()
    except ChildDied as death:
        raise Stop(_compile_error(death, schema)) from None
    if isinstance(result, SchemaFault):
        offset = max(schema.sources[0].text.find("struct ClusterConfig"), 0)
        remedy = (
            f"Name the per-host field, as in --wire-field ClusterConfig.hosts.resources, {_SKIP}"
        )
        raise schema.sources[0].stop("bad-schema", offset, result.message, remedy)
    return result


def _compile_error(death: ChildDied, schema: Schema) -> Finding:
    remedy = f"Correct the schema, point to its imports with --schema-include DIR, {_SKIP}"
    found = _COMPILE_ERROR.search(death.stderr)
    if not found:
        place = Place(schema.sources[0].path)
        return Finding("bad-schema", place, f"pycapnp cannot load the schema: {death}", remedy)
    # pycapnp cuts the path short, and counts lines from zero.
    name = os.path.basename(found["path"])
    path = next(
        (source.path for source in schema.sources if source.path.endswith(name)), found["path"]
    )
    message = f"the schema does not compile: {found['message']}"
    return Finding("bad-schema", Place(path, int(found["line"]) + 1), message, remedy)
