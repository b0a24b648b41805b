"""The migration and its dry run: survey, decide, rewrite, prove, then write or report."""

from contextlib import ExitStack

from migrate.background import Child
from migrate.cluster.allow_list import ALLOW_LIST, AllowList
from migrate.commands.cluster_rewrite import rewrite_cluster
from migrate.commands.survey import Cluster, Survey
from migrate.drift.baseline import Baseline
from migrate.drift.findings import is_settled
from migrate.drift.ratchet import after_migration
from migrate.findings import FATAL, Finding, Place, collecting, worst
from migrate.options import Options
from migrate.plan.decision import Decision, Outcome
from migrate.progress import Progress
from migrate.proofs.wire import WireProof, wire_child
from migrate.proofs.wire_values import Request
from migrate.reports import summary
from migrate.reports.report import Report
from migrate.repository.files import Repository
from migrate.repository.listing import checkout_top
from migrate.repository.mentions import find_mentions, mentions_map
from migrate.text.edits import Change
from migrate.wording import counted, names_listed


def migrate(repository: Repository, options: Options, report: Report, progress: Progress) -> None:
    with ExitStack() as stack:
        if options.mode == "migrate":
            from migrate.repository.writer import locked

            stack.enter_context(locked(repository))
        migration = _Migration(
            Survey(repository, options, report.findings), report, progress, stack
        )
        migration.plan()
        if options.mode == "migrate" and not report.exit_code:
            migration.write()


class _Migration:
    def __init__(
        self, survey: Survey, report: Report, progress: Progress, stack: ExitStack
    ) -> None:
        self.survey = survey
        self.options = survey.options
        self.report = report
        self.findings = report.findings
        self.progress = progress
        self.decided: list[tuple[Cluster, list[Decision]]] = []
        self.hosts_changes: list[Change] = []
        self.resources_changes: list[Change] = []
        self.wire_fields: dict[str, None] = {}
        # Both libraries are slow to import, so they start now, beside the parsing.
        self.codemod = None
        if sources := [script.source for script in survey.scripts if script.listings]:
            self.codemod = stack.enter_context(
                Child("migrate.rewrite.codemod", "remove_from_allow_lists")
            ).call(sources)
        self.wire = None
        if survey.schema and not self.options.no_wire:
            self.wire = stack.enter_context(wire_child("try_values"))

    def plan(self) -> None:
        survey, report = self.survey, self.report
        if self.options.built and not survey.schema and worst(self.findings) < FATAL:
            remedy = "Name it with --schema."
            self.findings.append(
                Finding(
                    "not-found", None, "--built needs controller.capnp, and none was found", remedy
                )
            )
        survey.read_clusters(self.progress)
        for cluster in survey.clusters:
            self.plan_cluster(cluster)
        decisions = [decision for _, decided in self.decided for decision in decided]
        self.refuse_parking(decisions)
        self.refuse_shared_files()
        staying = [d for d in decisions if not d.map_goes]
        releases_key = not (
            staying or survey.maps_elsewhere or len(self.decided) < len(survey.clusters)
        )
        if releases_key:
            self.refuse_computed()
        if report.exit_code:
            return
        scripts = self.rewrite_scripts() if releases_key else []
        baseline = after_migration(survey.baseline, decisions, survey.live_fields, survey.was_read)
        baseline_changes = [change] if (change := survey.baseline_change(baseline)) else []
        changes = [*self.hosts_changes, *baseline_changes, *self.resources_changes, *scripts]
        survey.refuse_outside(changes)
        if report.exit_code:
            return
        report.changes = changes
        report.count_baseline(survey.baseline_path, survey.baseline or Baseline(), baseline)
        report.build = summary.build_lines(
            survey.scripts, scripts, staying, survey.maps_elsewhere, bool(survey.live_fields)
        )
        report.proofs = summary.proofs_before_writing(
            bool(self.resources_changes), list(self.wire_fields), survey.schema, self.options
        )
        self.progress.step = "looking for other mentions"
        report.mentions = self.mentions(scripts)
        if new := [d.resource.name for d in staying if not is_settled(d.resource, baseline)]:
            command = self.options.command("--update-baseline")
            report.notes.append(
                f"--check will fail on what is not in the baseline: {names_listed(new)}. "
                f"Accept it with `{command}`."
            )
        top = checkout_top(survey.repository.root)
        if top not in (None, survey.repository.root) and not survey.scripts:
            report.notes.append(
                "This folder is not the top of its git checkout, and nothing above it was read."
            )
        is_preview = self.options.mode == "dry-run" and changes
        report.next_command = self.options.command("" if is_preview else "--check")

    def plan_cluster(self, cluster: Cluster) -> None:
        self.progress.step = "classifying"
        decisions = self.survey.decide(cluster)
        findings = [finding for decision in decisions for finding in decision.findings]
        proof = self.start_wire_proof(cluster, decisions)
        hosts = None
        with collecting(findings):
            hosts, resources = rewrite_cluster(
                cluster, decisions, self.options.style, self.progress
            )
            findings += hosts.blockers
            self.hosts_changes += [hosts.change] if hosts.change else []
            self.resources_changes += [resources] if resources else []
        with collecting(findings):
            if proof:
                field, misfits = proof.finish()
                self.wire_fields[field] = None
                findings += misfits
        self.findings += findings
        self.decided.append((cluster, decisions))
        self.report.clusters.append(
            summary.summarize(cluster.hosts, cluster.inventory, decisions, hosts, findings)
        )

    def start_wire_proof(self, cluster: Cluster, decisions: list[Decision]) -> WireProof | None:
        schema = self.survey.schema
        if not (schema and self.wire) or not any(d.fold.gains for d in decisions):
            return None
        return WireProof(self.wire, schema, self.request(cluster), decisions)

    def request(self, cluster: Cluster) -> Request:
        schema = self.survey.schema
        assert schema
        folders = schema.includes, schema.repository_includes
        return Request(schema.location, *folders, cluster.hosts.key, self.options.wire_field)

    def refuse_parking(self, decisions: list[Decision]) -> None:
        if any(decision.outcome is Outcome.PARKED for decision in decisions):
            for name, place in self.survey.live_fields:
                message = f"{name} is live in the schema, so the maps to be parked may be in use"
                self.findings.append(Finding("park-blocked", place, message, "Run without --park."))

    def refuse_shared_files(self) -> None:
        for path in dict.fromkeys(
            c.before.path for c in (*self.hosts_changes, *self.resources_changes)
        ):
            if len(clusters := self.survey.sharing(path)) > 1:
                names = " and ".join(f"({each.resources}, {each.hosts[0]})" for each in clusters)
                message = (
                    f"editing this file would change {counted(len(clusters), 'cluster')}: {names}"
                )
                remedy = "Give each cluster a file of its own, or leave the maps alone with --skip."
                self.findings.append(Finding("shared-file", Place(path), message, remedy))

    def refuse_computed(self) -> None:
        message = f'"resourcemap" reaches {ALLOW_LIST} through code that cannot be edited safely'
        remedy = "Write it as an element of the literal, or remove it by hand; then run again."
        for script in self.survey.scripts:
            self.findings += [
                Finding("computed-allow-list", script.source.place(at), message, remedy)
                for at in script.computed
            ]

    def rewrite_scripts(self) -> list[Change]:
        scripts: list[AllowList] = [script for script in self.survey.scripts if script.listings]
        if not self.codemod:
            return []
        return [
            Change(script.source, edits)
            for script, edits in zip(scripts, self.codemod.result(), strict=True)
        ]

    def mentions(self, edited_scripts: list[Change]) -> list[str]:
        survey = self.survey
        known = {paths.resources for paths in survey.found.clusters} | {survey.baseline_path}
        known.update(script.source.path for script in survey.scripts if script.listings)
        known.update(source.path for source in (survey.schema.sources if survey.schema else ()))
        known.update(change.before.path for change in self.hosts_changes)
        others = find_mentions(
            survey.repository, (path for path in survey.found.files if path not in known)
        )
        return sorted(
            others + [c.before.path for c in edited_scripts if mentions_map(c.after.encode())]
        )

    def write(self) -> None:
        from migrate.repository.writer import Writer

        self.progress.stop()
        writer = Writer(self.survey.repository)
        self.report.written = writer.written
        try:
            writer.write(self.report.changes)
            if self.options.verify:
                self.verify(self.options.verify)
        except BaseException:
            if self.options.verify:
                self.report.restored = True
                with collecting(self.findings):
                    writer.restore()
            raise

    def verify(self, command: str) -> None:
        from migrate.proofs.builder import confirm_built, run_builder

        repository, schema, built = self.survey.repository, self.survey.schema, self.options.built
        run_builder(command, repository)
        confirmed = None
        if built and schema:
            clusters = [(self.request(cluster), decisions) for cluster, decisions in self.decided]
            confirmed = confirm_built(built, repository, schema, clusters)
        self.report.proofs["builder"] = summary.builder_proof(built, confirmed)
