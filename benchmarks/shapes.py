"""Repositories to time: `python benchmarks/shapes.py SHAPE HOSTS FOLDER` writes one."""

import json
import random
import string
import sys
from pathlib import Path

from ruamel.yaml import YAML

SCHEMA = Path(__file__).resolve().parents[1] / "schemas/controller.capnp"
RESOURCES = ("gpus", "scratch", "ports")
HOLDERS = {
    "mapping": "\n      slots: {}  # licensed\n      ssd: true",
    "flow": " {{slots: {}, ssd: true}}  # licensed",
    "records": "\n      - name: slots\n        value: {}  # licensed\n      - name: ssd",
    "pairs": "\n      - slots: {}  # licensed\n      - ssd",
    "tokens": " [slots={}, ssd]  # licensed",
    "string": ' "(slots={} ssd)"  # licensed',
}
OTHER_HOLDERS = {
    "sizes": "\n      shm: {}G  # licensed\n      ssd: true",
    "flow-comments": " {{slots: {}, ssd: true}}",
}
SHAPES = (
    *HOLDERS,
    *("json", "profile", "comments", "colon", "anchor", "default", "split", "unknown", "files"),
    *("racks", "groups", "doubts", "roles", "sizes", "flow-comments"),
)
# It reads with the C loader, so that the builder proof's own time shows beside it.
BUILDER = """\
import capnp, yaml
_UNMAPPED_BUT_VALID_ITEM_KEYS = {"owner", "resourcemap"}
hosts = [
    {"name": h["name"], "resources": [{"name": n, "number": +v} for n, v in h["resources"].items()]}
    for h in yaml.load(open("hosts.yaml"), yaml.CSafeLoader)["hosts"]
]
message = capnp.load("controller.capnp").ClusterConfig.new_message(hosts=hosts)
open("cluster.bin", "wb").write(message.to_bytes())
"""
POOL = "  - name: seats\n    resourcemap:\n      - {{value: 5, location: ['{}']}}\n"


def hosts_text(shape, names, pick):
    if shape == "split":
        return (
            f"hosts:\n  - name: node[000000-{len(names) - 1:06}]\n    resources:\n      slots: 64\n"
        )
    if shape == "profile":
        profile = "big: &big\n  model: epyc\n  resources:\n    slots: 64\n    ssd: true\nhosts:\n"
        return profile + "".join(f"  - name: {name}\n    <<: *big\n" for name in names)
    holder = (HOLDERS | OTHER_HOLDERS).get(shape, HOLDERS["mapping"])
    # For `doubts`, every host has nested data that must be searched for stray values.
    extra = "    bmc: {port: 623, users: [root]}\n" * (shape == "doubts")
    if shape == "roles":  # no host says that it is a server, and no two hosts are alike
        return "hosts:\n" + "".join(
            f"  - name: {name}\n    duty: {pick.choice(['batch', 'debug'])}\n"
            + f"    asset: {''.join(pick.choices(string.ascii_lowercase, k=8))}\n"
            + "    resources: {slots: 8}\n" * (number % 10 == 0)
            for number, name in enumerate(names)
        )
    records = [
        f"  # rack {number // 40}\n  - name: {name}\n    model: {pick.choice(['epyc', 'xeon'])}\n"
        f"    server: true\n{extra}    resources:{holder.format(pick.choice([32, 64, 128]))}\n\n"
        for number, name in enumerate(names)
    ]
    fours = range(0, len(names), 4)
    if shape == "racks":
        racks = (f"- name: rack{n}\n  hosts:\n{''.join(records[n : n + 4])}" for n in fours)
        return "racks:\n" + "".join(racks)
    endings = {
        "colon": "gres: [gpu:a100:4]\n",
        "anchor": "site: &site.east {room: 1}\n",
        "groups": "groups:\n"
        + "".join(f"  - {{name: g{n}, members: [{', '.join(names[n : n + 4])}]}}\n" for n in fours),
    }
    return "hosts:\n" + "".join(records) + endings.get(shape, "")


def resources_text(shape, names, pick):
    locations = {
        "default": ["default"],
        "roles": ["default"],
        "split": names[::3],
        "groups": [f"g{number}" for number in range(0, len(names), 4)],
        "unknown": [name.replace("node", "nod") for name in names],
    }.get(shape, names)
    endings = {"comments": "  # counted", "flow-comments": "  # counted", "sizes": "G"}
    ending = endings.get(shape, "")
    top = "resources:\n"
    if shape == "sizes":
        top += "  - {name: shm, type: Numeric}\n"
    return top + "".join(
        f"  - name: {resource}\n    type: Numeric\n    resourcemap:\n"
        + "".join(
            f"      - value: {pick.randrange(1000)}{ending}\n        location: [{name}]\n"
            for name in locations
        )
        for resource in RESOURCES
    )


def write(shape, count, folder):
    """`files` has 10 hosts, and `count` unrelated files, a tenth each of them YAML and Python."""
    folder.mkdir(parents=True)
    if shape == "files":
        for number in range(count):
            (path := folder / f"lib/{number // 100}").mkdir(parents=True, exist_ok=True)
            (path / f"{number}.{('yaml', 'py', *'cccchhhh')[number % 10]}").write_text(
                "a: [1, 2, 3]  # filler\n" * 40
            )
        count = 10
    pick = random.Random(count)
    names = [f"node{number:06}" for number in range(count)]
    for name, make in (("hosts.yaml", hosts_text), ("resources.yaml", resources_text)):
        text = make(shape, names, pick)
        if shape == "json":
            text = json.dumps(YAML(typ="safe").load(text), indent=2)
        (folder / name).write_text(text)
    (folder / "controller.capnp").write_text(SCHEMA.read_text())
    (folder / "build.py").write_text(BUILDER)
    return folder


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
