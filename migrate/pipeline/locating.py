"""The first stage: the baseline, the options that it remembers, and the files that they lead to."""

from typing import NamedTuple

from migrate.drift.baseline_file import BaselineFile, open_baseline
from migrate.drift.recorded import named_clusters, with_recorded
from migrate.findings import Finding
from migrate.options import Options
from migrate.repository.discovery import Found, discover
from migrate.repository.files import Repository
from migrate.repository.listing import list_checkout


class Site(NamedTuple):
    """A repository with its files found. `options` are those `given`, and those recorded."""

    repository: Repository
    given: Options
    options: Options
    baseline: BaselineFile
    found: Found
    findings: list[Finding]

    def options_for(self, resources: str) -> Options:
        return with_recorded(self.given, self.baseline.lines, resources)


def locate(repository: Repository, given: Options) -> Site:
    checkout = list_checkout(repository.root)
    baseline, findings = open_baseline(repository, given, checkout)
    only = given.resources and repository.real(given.resources)
    options = with_recorded(given, baseline.lines, only)
    found = discover(repository, options, checkout, named_clusters(baseline.lines))
    return Site(repository, given, options, baseline, found, findings)
