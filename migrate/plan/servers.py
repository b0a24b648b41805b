"""Which hosts run jobs, and so get a value from `default`, `all` or `others`.

The tool never infers this, because `master01` often differs from `node01` by its name alone. A host
gets the value if hosts.yaml marks it as a server, or if `--server` names it. For any other host,
the user is asked.
"""

import posixpath
from functools import lru_cache

from migrate.cluster.inventory import Inventory
from migrate.cluster.model import Entry, Resource
from migrate.findings import Finding
from migrate.plan.host_table import host_table

# The tool never fills in HOSTS: it does not know them, and a wrong guess would be pasted.
_REMEDY = (
    "Name the hosts that run no jobs, and confirm the rest: `--client HOSTS --server all`. "
    "If every host runs jobs, use just `--server all`. "
    "Preview the result with `--dry-run`."
)


def unconfirmed_hosts(inventory: Inventory, server_options: tuple[str, ...]) -> set[str]:
    """The hosts of which neither the file nor an option says whether they run jobs."""
    index = inventory.index
    confirmed = index.marked_servers.union(index.hosts_in(" ".join(server_options)))
    return index.servers.keys() - confirmed


def ask_which_hosts(
    resource: Resource,
    entry: Entry,
    keyword: str,
    inventory: Inventory,
    server_options: tuple[str, ...],
) -> Finding:
    file_name = posixpath.basename(inventory.source.path)
    problem = (
        f"`{keyword}` gives {entry.value} to every host that runs jobs, "
        f"but {file_name} does not say which do. These hosts have no mark that settles it:"
    )
    finding = resource.finding("unconfirmed", entry.offset, problem, _REMEDY)
    return finding._replace(details=_table(inventory, server_options))


@lru_cache(maxsize=1)  # Every map of a cluster raises the same question.
def _table(inventory: Inventory, server_options: tuple[str, ...]) -> tuple[str, ...]:
    return host_table(inventory, unconfirmed_hosts(inventory, server_options))
