"""Running the builder proof for a command, and putting its outcome into the report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from migrate.builder.message import Names
from migrate.builder.proof import Builder, Claim, Unpreviewable
from migrate.builder.workspace import open_workspace
from migrate.capnp_child import Child
from migrate.cluster.ranges import first_label
from migrate.findings import Finding, Stop, attempt
from migrate.pipeline.survey import Survey
from migrate.progress import Progress
from migrate.reports import verdicts
from migrate.reports.report import Proof, Report


@contextmanager
def open_builder(
    survey: Survey, wire: Child | None, progress: Progress, in_copy: bool
) -> Iterator[Builder]:
    options, clusters = survey.options, survey.clusters
    assert options.verify
    hosts = {first_label(host.name) for cluster in clusters for host in cluster.inventory.hosts}
    names = Names(hosts, {name for cluster in clusters for name in cluster.resources.types})
    decoding = (wire, survey.schema, names) if wire and survey.schema else None
    if in_copy:
        progress.announce("copying the repository")
    top = survey.found.listing.top if in_copy else None
    with open_workspace(survey.repository, options.verify, options.built, top) as workspace:
        yield Builder(workspace, options.built, decoding, progress)


def with_builder_proof(
    report: Report, builder: Builder, claims: Sequence[tuple[Claim, list[Finding]]] | None
) -> Report:
    """The report after building with its changes, which stay in the workspace only on success.

    Each claim comes with the doubts that stand if no message vouches for it. With no claims, the
    command only has to pass.
    """
    writer, is_real = builder.workspace.writer, not builder.workspace.is_copy
    try:
        report = _proved(report, builder, claims)
    except BaseException as stop:
        if not isinstance(stop, Stop | KeyboardInterrupt):
            attempt(writer.restore)
            raise
        report = report.stopped_by(stop)
    if report.exit_code and is_real:
        report = report.plus(attempt(writer.restore)[1])._replace(restored=writer.has_written)
    return report._replace(written=tuple(writer.written) if is_real else ())


def _proved(
    report: Report, builder: Builder, claims: Sequence[tuple[Claim, list[Finding]]] | None
) -> Report:
    vouched = []
    try:
        if claims is None:
            builder.run_alone(report.changes)
            proof = verdicts.COMMAND_PASSED
        else:
            vouched = builder.prove([claim for claim, _ in claims], report.changes)
            proof = verdicts.builder_proof(vouched, [claim for claim, _ in claims])
    except Unpreviewable as reason:
        proof = Proof(True, False, f"{reason}. The migration can still prove it, in place")
    covered = {each.claim.cluster for each in vouched}
    findings = [finding for each in vouched for finding in each.difference.findings]
    findings += [
        d for claim, doubts in claims or () if claim.cluster not in covered for d in doubts
    ]
    messages = [verdicts.message_summary(each) for each in vouched]
    proofs = {**report.proofs, "builder": proof}
    return report.plus(findings)._replace(proofs=proofs, messages=messages)
