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
    """Why the maps or entries that are to become comments cannot."""
    if any(decision.outcome is Outcome.PARKED for decision in decisions):
        for name, place in live_fields(survey.schema).items():
            message = f"{name} is live in the schema, so the maps that --park removes may be in use"
            yield Finding("park-blocked", place, message, "Run without --park.")

    if cluster.resources.document.is_json:
        problem = "it cannot be turned into a comment, because this file is JSON"
        remedy = "Remove by hand what should go, and run without --park and --park-unknown."
        for decision in decisions:
            if decision.outcome is Outcome.PARKED or decision.fold.parked:
                resource = decision.resource
                yield resource.finding("park-blocked", resource.offset, problem, remedy)


def shared_files(survey: Survey, changes: Iterable[Change]) -> Iterator[Finding]:
    """A finding for each file to be edited that belongs to more than one cluster."""
    users: dict[str, list[str]] = {}
    for cluster in survey.found.clusters:
        if cluster.hosts:
            for path in (cluster.resources, *cluster.hosts):
                users.setdefault(path, []).append(f"({cluster.resources}, {cluster.hosts[0]})")

    remedy = "Give each cluster a file of its own, or leave the maps alone with --skip."
    for change in changes:
        clusters = users[change.before.path]
        if len(clusters) > 1:
            message = f"this file would be edited, but clusters share it: {' and '.join(clusters)}"
            yield Finding("shared-file", Place(change.before.path), message, remedy)


def computed_allow_lists(survey: Survey) -> Iterator[Finding]:
    message = f'"resourcemap" gets into {ALLOW_LIST} through code that cannot be edited safely'
    remedy = (
        'Write "resourcemap" directly in the list or set, or remove it by hand. Then run again.'
    )
    for script in survey.scripts:
        for offset in script.computed:
            yield script.source.finding("computed-allow-list", offset, message, remedy)


def writes_outside(survey: Survey, changes: Iterable[Change]) -> Iterator[Finding]:
    """A finding for each change outside the repository that the user did not ask for by name."""
    allowed = _allowed_outside(survey)
    message = (
        "this file would be edited, but a link or a setting leads outside the repository to it"
    )
    remedy = "Run in a folder that holds the file, or name the file on the command line."
    for change in changes:
        if change.before.path.startswith("../") and change.before.path not in allowed:
            yield Finding("unwritable", Place(change.before.path), message, remedy)


def _allowed_outside(survey: Survey) -> set[str]:
    paths = []
    for name in survey.options.typed:
        if DECLARED[name].metavar == "PATH" and name != "writable":
            paths.append(getattr(survey.options, name))
    if survey.baseline.prefix:  # A run in a subfolder keeps the checkout's own records up to date.
        paths += [survey.baseline.source.path, *survey.snapshot_paths()]
    return {survey.repository.real(path) for path in paths}
