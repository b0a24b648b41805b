"""Usage errors for options that name a resource, host or file which the run has not found."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from migrate.cluster import ranges
from migrate.cluster.resources_file import ResourcesFile
from migrate.findings import Finding
from migrate.options import Options, flag
from migrate.repository.discovery import Found
from migrate.repository.files import Repository
from migrate.wording import did_you_mean, option, shown

if TYPE_CHECKING:  # Most checks never import the code that reads hosts.
    from migrate.pipeline.cluster_reading import Cluster


def unknown_resources(given: Options, files: list[ResourcesFile]) -> Iterator[Finding]:
    known = {name for file in files for name in file.types}
    for field in ("per_host", "split", "skip", "only"):
        for name in sorted(set(getattr(given, field)) - known):
            message = f"{flag(field)}: no resource is called {shown(name)}"
            yield Finding("usage", None, message, _remedy_for_resource(field, name, known))


def _remedy_for_resource(field: str, unknown: str, known: set[str]) -> str:
    several = unknown.replace(",", " ").split()
    if len(several) > 1:
        repeated = " ".join(option(flag(field), name) for name in several)
        return f"Repeat the option for each name: `{repeated}`."
    return did_you_mean(unknown, known) or "Write it as resources.yaml does, in the same case."


def unknown_hosts(given: Options, clusters: list["Cluster"]) -> Iterator[Finding]:
    """A usage error for each name in a typed --client or --server that is no host or group."""
    clients = [hosts for name, hosts in given.told if name == "client"]
    for option_name, values in (("--client", clients), ("--server", given.server)):
        for name in ranges.split_names(" ".join(values)):
            is_known = any(each.inventory.index.hosts_of(name).hosts for each in clusters)
            if not is_known and name.lower() != "all":
                message = f"{option_name}: no host or group is called {shown(name)}"
                yield Finding("usage", None, message, _remedy_for_host(name, clusters))


def _remedy_for_host(unknown: str, clusters: list["Cluster"]) -> str:
    for cluster in clusters:
        if nearest := cluster.inventory.index.nearest(unknown):
            return f"Write it as hosts.yaml does. The nearest name there is {shown(nearest)}."
    return "Write it as hosts.yaml does."


def unused_hosts_file(given: Options, found: Found, repository: Repository) -> Iterator[Finding]:
    """A usage error for a typed --hosts that no cluster took, and that would be ignored."""
    if given.hosts and "hosts" in given.typed:
        path = repository.real(given.hosts)
        if not any(path in cluster.hosts for cluster in found.clusters):
            message = "--hosts could go with any of the clusters"
            yield Finding("usage", None, message, "Name the cluster's file too, with --resources.")
