"""What stops a run as a whole, beyond the faults of any one map."""

from collections.abc import Iterable, Iterator

from migrate.findings import Finding, Place
from migrate.options import DECLARED
from migrate.pipeline.cluster_reading import Cluster
from migrate.pipeline.survey import Survey
from migrate.plan.decision import Decision, Outcome
from migrate.repository.schema import live_fields
from migrate.text.edits import Change
from migrate.vocabulary import ALLOW_LIST


def parking(survey: Survey, cluster: Cluster, decisions: list[Decision]) -> Iterator[Finding]:
    for resource, _, _, outcome, fold, _ in decisions:
        for name, place in live_fields(survey.schema).items() if outcome is Outcome.PARKED else ():
            message = f"{name} is live in the schema, so the maps to be parked may be in use"
            yield Finding("park-blocked", place, message, "Run without --park.")
        if (outcome is Outcome.PARKED or fold.parked) and cluster.resources.document.is_json:
            problem = "this file is JSON, which has no comments to park it in"
            remedy = "Run without parking, and remove by hand what should go."
            yield resource.finding("park-blocked", resource.offset, problem, remedy)


def shared_files(survey: Survey, changes: Iterable[Change]) -> Iterator[Finding]:
    users: dict[str, list[str]] = {}
    for cluster in survey.found.clusters:
        for path in (cluster.resources, *cluster.hosts) if cluster.hosts else ():
            users.setdefault(path, []).append(f"({cluster.resources}, {cluster.hosts[0]})")
    remedy = "Give each cluster a file of its own, or leave the maps alone with --skip."
    for change in changes:
        if len(clusters := users[change.before.path]) > 1:
            message = f"this file would be edited, but clusters share it: {' and '.join(clusters)}"
            yield Finding("shared-file", Place(change.before.path), message, remedy)


def computed_allow_lists(survey: Survey) -> Iterator[Finding]:
    message = f'"resourcemap" reaches {ALLOW_LIST} through code that cannot be edited safely'
    remedy = "Write it as an element of the literal, or remove it by hand; then run again."
    for script in survey.scripts:
        for offset in script.computed:
            yield script.source.finding("computed-allow-list", offset, message, remedy)


def writes_outside(survey: Survey, changes: Iterable[Change]) -> Iterator[Finding]:
    """The changes outside the repository, where only a typed path may lead."""
    options = survey.options
    typed = [getattr(options, name) for name in options.typed if DECLARED[name].metavar == "PATH"]
    if survey.baseline.prefix:  # the checkout's own, and what that records
        typed += filter(None, (survey.baseline.source.path, options.snapshot))
    allowed = set(map(survey.repository.real, typed))
    message = "this file is outside the repository, and a link or a setting leads to it"
    remedy = "Run in a folder that holds it, or name it on the command line."
    for change in changes:
        if change.before.path.startswith("../") and change.before.path not in allowed:
            yield Finding("unwritable", Place(change.before.path), message, remedy)
