"""The wire proof: each value fits the per-host field of the repository's own schema."""

import os
import re
from functools import cached_property
from typing import Any, NamedTuple

from migrate.capnp_child import Child, ChildDied
from migrate.cluster.layout import Key
from migrate.cluster.values import Value, agreed_number, as_boolean, is_number
from migrate.findings import Finding, Place, Stop
from migrate.plan.decision import Decision
from migrate.plan.folding import blocker
from migrate.proofs.wire_values import NotUnderstood, Sample, SchemaFiles, Trial
from migrate.repository.schema import Schema

_COMPILE_ERROR = re.compile(
    r"(?:^|: )(?P<path>[^:\n]+\.capnp):(?P<line>\d+): \w+: (?P<message>.*)", re.M
)
_SKIP = "or skip the wire proof with --no-wire."


class WireVerdict(NamedTuple):
    """The `fields` that were proved, and why others were not.

    The builder can settle the `doubts`: it may convert a value that does not fit as it is.
    """

    fields: list[str]
    unproved: list[str]
    doubts: list[Finding]


def schema_files(schema: Schema) -> SchemaFiles:
    return SchemaFiles(schema.locations, schema.includes, schema.repository_includes)


def sample_of(name: str, type: str, value: Value) -> Sample:
    known = as_boolean(value, type)
    number = agreed_number(value.text) if known is None and is_number(value, type) else None
    return Sample(name, value.text, known, number)


class WireProof:
    """Runs in the child from its creation until it is asked. Equal values are tried once."""

    def __init__(
        self,
        child: Child,
        schema: Schema,
        field: str | None,
        keys: dict[str, Key],
        decisions: list[Decision],
    ) -> None:
        self._schema = schema
        written = [keys[decision.resource.type] for decision in decisions if decision.fold.gains]
        self._unshown = {str(key) for key in written if not key.shown}
        self._tried: dict[str, list[tuple[Decision, Value]]] = {}
        for decision in decisions:
            for value in dict.fromkeys([entry.value for entry in decision.fold.gains.values()]):
                if value and value.single:
                    key = str(keys[decision.resource.type])
                    self._tried.setdefault(key, []).append((decision, value))
        samples = {
            key: [sample_of(d.resource.name, d.resource.type, value) for d, value in tried]
            for key, tried in self._tried.items()
        }
        self._child = child.call(
            "migrate.proofs.wire_format", "try_values", schema_files(schema), field, samples
        )

    @cached_property
    def _trials(self) -> dict[str, Trial | NotUnderstood]:
        trials: dict[str, Trial | NotUnderstood] = answer(self._child, self._schema)
        return trials

    def holds_only_text(self, key: Key) -> bool:
        trial = self._trials.get(str(key))
        return isinstance(trial, Trial) and trial.holds_only_text

    def verdict(self) -> WireVerdict:
        verdict = WireVerdict([], [], [])
        for key, trial in self._trials.items():
            if isinstance(trial, Trial):
                verdict.fields.append(trial.field)
                verdict.unproved.extend(
                    [f"not every value fits {trial.field}"] * bool(trial.misfits)
                )
                verdict.doubts.extend(self._misfits(key, trial))
                continue
            verdict.unproved.append(trial.reason)
            if key in self._unshown or not trial.could_hold:
                verdict.doubts.append(self._nowhere(trial))
        return verdict

    def _misfits(self, key: str, trial: Trial) -> list[Finding]:
        """A blocker for each entry whose value does not fit."""
        tried = self._tried[key]
        unfit = {
            (tried[i][0].resource.name, tried[i][1]): kind for i, kind in trial.misfits.items()
        }
        decisions = {tried[i][0].resource.name: tried[i][0] for i in trial.misfits}
        blockers = []
        for name, decision in decisions.items():
            for entry in dict.fromkeys(decision.fold.gains.values()):
                if entry.value and (kind := unfit.get((name, entry.value))):
                    message = f"{entry.value} does not fit {kind}, the type of {trial.field}"
                    fault = (
                        "wire-misfit",
                        message,
                        "Change it, let `--verify COMMAND` show that the builder converts it",
                    )
                    blockers.append(blocker(decision.resource, entry, *fault))
        return blockers

    def _nowhere(self, trial: NotUnderstood) -> Finding:
        source = self._schema.sources[0]
        place = source.place(max(source.text.find("struct ClusterConfig"), 0))
        message = f"nothing shows that the wire can carry a host's values: {trial.reason}"
        remedy = (
            "Let the builder show it with `--verify COMMAND`, name the field as in "
            "`--wire-field ClusterConfig.hosts.resources`, leave the maps alone with --skip, "
            + _SKIP
        )
        return Finding("bad-schema", place, message, remedy)


def answer(child: Child, schema: Schema) -> Any:
    """The child's result. If it died, the schema does not compile."""
    try:
        return child.result()
    except ChildDied as death:
        raise Stop(_compile_error(death, schema)) from None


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
