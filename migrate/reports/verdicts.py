"""What the proofs that need no build showed, in words."""

import posixpath
from collections.abc import Sequence

from migrate.options import Options
from migrate.proofs.wire import WireVerdict
from migrate.reports.report import Proof
from migrate.repository.schema import Schema
from migrate.vocabulary import ROOT_STRUCT
from migrate.wording import listed

NO_BUILDER = Proof(False, False, "--verify shows what the controller will receive")
ALLOW_LIST_PROVED = Proof(True, True, "only that element and its own comments are gone")


def meaning_proof(edits_yaml: bool) -> Proof:
    detail = "hosts gain exactly these values; all other data is equal"
    return Proof(edits_yaml, edits_yaml, detail if edits_yaml else "no YAML changes")


def wire_proof(verdicts: Sequence[WireVerdict], schema: Schema | None, options: Options) -> Proof:
    if options.no_wire:
        return Proof(False, False, "skipped by --no-wire")
    if not (schema and verdicts):
        return Proof(
            False, False, "no host gains a value" if schema else "no controller.capnp was found"
        )
    if reasons := [reason for verdict in verdicts for reason in verdict.unproved]:
        return Proof(True, False, reasons[0])
    paths = {field for verdict in verdicts for field in verdict.fields}
    fields = listed(sorted(path.removeprefix(ROOT_STRUCT + ".") for path in paths))
    name = posixpath.basename(schema.sources[0].path)
    return Proof(True, True, f"each value fits {fields} in {name}")
