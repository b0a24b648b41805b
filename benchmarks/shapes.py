"""Repositories to time: `python benchmarks/shapes.py SHAPE HOSTS FOLDER` writes one."""

import json
import random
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
SHAPES = (*HOLDERS, "json", "profile", "comments", "colon", "default", "split", "unknown", "files")


def hosts_text(shape, names, pick):
    if shape == "split":
        return (
            f"hosts:\n  - name: node[000000-{len(names) - 1:06}]\n    resources:\n      slots: 64\n"
        )
    if shape == "profile":
        profile = "big: &big\n  model: epyc\n  resources:\n    slots: 64\n    ssd: true\nhosts:\n"
        return profile + "".join(f"  - name: {name}\n    <<: *big\n" for name in names)
    holder = HOLDERS.get(shape, HOLDERS["mapping"])
    records = (
        f"  # rack {number // 40}\n  - name: {name}\n    model: {pick.choice(['epyc', 'xeon'])}\n"
        f"    server: true\n    resources:{holder.format(pick.choice([32, 64, 128]))}\n\n"
        for number, name in enumerate(names)
    )
    return "hosts:\n" + "".join(records) + "gres: [gpu:a100:4]\n" * (shape == "colon")


def resources_text(shape, names, pick):
    locations = {
        "default": ["default"],
        "split": names[::3],
        "unknown": [name.replace("node", "nod") for name in names],
    }.get(shape, names)
    remark = "  # counted" * (shape == "comments")
    return "resources:\n" + "".join(
        f"  - name: {resource}\n    type: Numeric\n    resourcemap:\n"
        + "".join(
            f"      - value: {pick.randrange(1000)}{remark}\n        location: [{name}]\n"
            for name in locations
        )
        for resource in RESOURCES
    )


def write(shape, count, folder):
    """`files` has 10 hosts, and `count` unrelated files."""
    folder.mkdir(parents=True)
    if shape == "files":
        for number in range(count):
            (path := folder / f"lib/{number // 100}").mkdir(parents=True, exist_ok=True)
            (path / f"{number}.c").write_text("int main(void) { return 0; }\n" * 40)
        count = 10
    pick = random.Random(count)
    names = [f"node{number:06}" for number in range(count)]
    for name, make in (("hosts.yaml", hosts_text), ("resources.yaml", resources_text)):
        text = make(shape, names, pick)
        if shape == "json":
            text = json.dumps(YAML(typ="safe").load(text), indent=2)
        (folder / name).write_text(text)
    (folder / "controller.capnp").write_text(SCHEMA.read_text())
    (folder / "build.py").write_text('_UNMAPPED_BUT_VALID_ITEM_KEYS = {"owner", "resourcemap"}\n')
    return folder


if __name__ == "__main__":
    write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
