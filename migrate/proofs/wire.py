"""The wire proof: each value fits the per-host field of the repository's own schema."""

from collections.abc import Iterator
from functools import cache, cached_property

from migrate.child import WIRE, Child
from migrate.cluster.hosts_file import Key
from migrate.cluster.values import Value, agreed_number, as_boolean, is_number
from migrate.findings import Finding, Place
from migrate.plan.decision import Decision
from migrate.proofs.wire_values import Sample, WireResult
from migrate.repository.schema import Schema


@cache
def sample_of(name: str, type: str, value: Value) -> Sample:
    known = as_boolean(value, type)
    number = agreed_number(value.text) if known is None and is_number(value, type) else None
    return Sample(name, value.text, known, number)


class WireProof:
    """Runs in the child from its creation until it is asked. Equal values are tried once."""

    def __init__(
        self, child: Child, schema: Schema, field: str | None, keyed: list[tuple[Key, Decision]]
    ) -> None:
        self._child, self._schema, self._keyed = child, schema, keyed
        samples: dict[str, list[Sample]] = {}
        for key, (resource, *_, fold, _) in keyed:
            values = {entry.value for entry in fold.gains.values()}
            own = (sample_of(resource.name, resource.type, v) for v in values if v.single)
            samples.setdefault(str(key), []).extend(own)
        child.call(WIRE, "try_values", schema.files, field, samples)

    @cached_property
    def trials(self) -> dict[str, WireResult]:
        """By the hosts' key."""
        return dict(self._child.result(self._schema.paths))

    def doubts(self) -> Iterator[Finding]:
        """The builder can settle these: it may convert a value that does not fit as it is."""
        for key, decision in self._keyed:
            trial, resource = self.trials[str(key)], decision.resource
            if trial.problem and not (key.shown and trial.has_room):
                yield self._nowhere(trial.problem)
            for entry in dict.fromkeys(decision.fold.gains.values()) if trial.misfits else ():
                if kind := trial.misfits.get(sample_of(resource.name, resource.type, entry.value)):
                    message = f"{entry.value} does not fit {kind}, the type of {trial.field}"
                    way_out = "Change it, let `--verify COMMAND` show that the builder converts it"
                    yield resource.blocker("wire-misfit", entry, message, way_out)

    def _nowhere(self, problem: str) -> Finding:
        message = f"nothing shows that the wire can carry a host's values: {problem}"
        remedy = (
            "Let the builder show it with `--verify COMMAND`, name the field as in "
            "`--wire-field ClusterConfig.hosts.resources`, leave the maps alone with --skip, "
            "or skip the wire proof with --no-wire."
        )
        return Finding("bad-schema", Place(self._schema.paths[0]), message, remedy)
