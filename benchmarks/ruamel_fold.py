"""The obvious way, as a peer: load both files with ruamel.yaml, fold, and dump them."""

import sys
from pathlib import Path

from ruamel.yaml import YAML

yaml = YAML()
hosts, resources = (yaml.load(Path(sys.argv[1], name)) for name in ("hosts.yaml", "resources.yaml"))
by_name = {host["name"]: host for host in hosts["hosts"]}
for resource in resources["resources"]:
    for entry in resource.pop("resourcemap"):
        by_name[entry["location"][0]]["resources"][resource["name"]] = entry["value"]
yaml.dump_all([hosts, resources], sys.stdout)
