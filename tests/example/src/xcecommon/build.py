"""Serialize src/configs as one ClusterConfig: python src/xcecommon/build.py OUTPUT"""

import sys
from pathlib import Path

import capnp
from ruamel.yaml import YAML

SRC = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(SRC))

from xcecommon import mapping  # noqa: E402

# Keys that an item may have although no wire field carries them.
_UNMAPPED_BUT_VALID_ITEM_KEYS = frozenset(
    {
        "comment",
        # resourcemap has no wire field: see Resource in controller.capnp.
        "resourcemap",
        "owner",  # read by the mailer
    }
)


def read_items(section):
    items = YAML(typ="safe", pure=True).load(SRC / "configs" / f"{section}.yaml")[section]
    for item in items:
        if unknown := item.keys() - mapping.ITEM_KEYS[section] - _UNMAPPED_BUT_VALID_ITEM_KEYS:
            sys.exit(f"{section}.yaml: {item['name']} has unknown keys: {sorted(unknown)}")
    return items


def load_schema():
    paths = (folder / "schemas" / "controller.capnp" for folder in SRC.parents)
    return capnp.load(str(next(path for path in paths if path.exists())))


def main(output):
    resources, hosts = read_items("resources"), read_items("hosts")
    types = {item["name"]: item["type"] for item in resources}
    config = load_schema().ClusterConfig.new_message(
        hosts=[mapping.host_fields(item, types) for item in hosts],
        resources=[mapping.resource_fields(item) for item in resources],
    )
    Path(output).write_bytes(config.to_bytes())


if __name__ == "__main__":
    main(sys.argv[1])
