"""A builder with many optional habits, some sound and some faulty: `python make.py HABIT...`

Each habit is a function that alters the message. A faulty one acts only on the folded values, as a
fault in a path that no value has taken before would.
"""

import hashlib
import os
import random
import sys
import time
from pathlib import Path
from typing import NamedTuple

import capnp
import yaml

HERE = Path(__file__).resolve().parent
PARSER = capnp.SchemaParser()
PROTOCOL = PARSER.load(str(HERE / "controller.capnp"))
ClusterConfig = PROTOCOL.ClusterConfig
FLAGS = ["linux", "accelerated", "bigmem", "ssd"]


class Inputs(NamedTuple):
    hosts: str  # the text of hosts.yaml
    resources: str
    second: int  # the clock
    folder: str = "/srv/xce"


def item_for(name, value):
    item = {"name": name, "defined": True}
    if isinstance(value, bool):
        return item | {"type": "boolean", "flag": value}
    if isinstance(value, str):
        return item | {"type": "string", "text": value}
    return item | {"type": "numeric", "amount": {"total": value, "available": value}}


def value_in(item):
    return item["amount"]["total"] if "amount" in item else item.get("text", item.get("flag"))


def plain_message(inputs):
    hosts = []
    for record in yaml.safe_load(inputs.hosts)["hosts"]:
        items = [item_for(*pair) for pair in record.get("resources", {}).items()]
        host = {"name": record["name"], "os": "linux", "maxJobs": 64, "nSockets": 2}
        host |= {"state": {"open": {}}, "resources": items}
        host["loadSched"] = [item_for("mem", 8)]
        host["loadStop"] = [item_for("mem", 2), item_for("scratch", 10)]
        hosts.append(host)
    declared = yaml.safe_load(inputs.resources)["resources"]
    resources = [{"name": each["name"], "type": each["type"].lower()} for each in declared]
    resources[0]["description"] = "job slots, not counting gpus or ssd"
    groups = [{"name": name, "members": ["cn02"]} for name in ("bigmem", "chem", "debug")]
    queue = {"name": "normal", "priority": 1, "hosts": ["cn01", "cn02"], "requirement": "gpus > 0"}
    top = {"master": "cn01", "maxSlots": 500, "groups": groups, "queues": [queue]}
    return top | {"hosts": hosts, "resources": resources}


def host(message, name):
    return next(each for each in message["hosts"] if each["name"] == name)


def items(message, resource):
    """Each host that has this resource, with its item."""
    pairs = ((each, item) for each in message["hosts"] for item in each["resources"])
    return [(each, item) for each, item in pairs if item["name"] == resource]


def take(message, host_name, resource):
    values = host(message, host_name)["resources"]
    taken = [item for item in values if item["name"] == resource]
    values[:] = [item for item in values if item not in taken]
    return taken


def is_migrated(message):
    return bool(items(message, "scratch"))


def line_of(text, *words):
    offset = 0
    for word in words:
        offset = text.index(word, offset)
    return text.count("\n", 0, offset) + 1


# Sound habits.


def counts(message, inputs):
    for each in message["hosts"]:
        each["nValues"] = len(each["resources"])


def lines(message, inputs):
    for each in message["hosts"]:
        each["line"] = line_of(inputs.hosts, each["name"])
        each["origin"] = f"{each['name']} from {inputs.folder}/hosts.yaml:{each['line']}"
        for item in each["resources"]:
            item["line"] = line_of(inputs.hosts, each["name"], item["name"] + ":")
    for each in message["resources"]:
        each["line"] = line_of(inputs.resources, "name: " + each["name"])


def stamps(message, inputs):
    message["builtAt"] = inputs.second
    message["banner"] = f"built for cn01 at {inputs.second}"
    message["notes"] = ["production", f"built at {inputs.second}"]
    settings = {"master": "cn01", "mode": "strict", "built": str(inputs.second)}
    message["settings"] = [{"key": key, "value": value} for key, value in settings.items()]


def embeds_its_source(message, inputs):
    message["hostsText"] = inputs.hosts


def sources(message, inputs):
    message["sources"] = [
        {
            "digest": hashlib.md5(text.encode()).hexdigest(),
            "path": f"{inputs.folder}/{name}.yaml",
            "size": len(text),
            "changed": inputs.second,
        }
        for name, text in (("hosts", inputs.hosts), ("resources", inputs.resources))
    ]


def content_digest(message, inputs):
    message["digest"] = hashlib.sha256(repr(yaml.safe_load(inputs.hosts)).encode()).digest()


def shuffles(message, inputs):
    shuffle = random.Random(inputs.second).shuffle
    shuffle(message["hosts"])
    for each in message["hosts"]:
        shuffle(each["resources"])


def spells_out_defaults(message, inputs):
    if is_migrated(message):
        message["name"] = "xce"
        host(message, "cn01").update(model="generic", limits={}, consumables=[])


def instances(message, inputs):
    """Also send LSF's lists of instances, in which hosts with equal values stand together."""
    for resource in message["resources"]:
        by_value = {}
        for each, item in items(message, resource["name"]):
            by_value.setdefault(str(value_in(item)), []).append(each["name"])
        resource["nInstances"] = len(by_value)
        resource["instances"] = [
            {"value": value, "nHosts": len(names), "hosts": names}
            for value, names in sorted(by_value.items(), reverse=True)
        ]


def only_instances(message, inputs):
    instances(message, inputs)
    for each in message["hosts"]:
        each["resources"] = []


def every_resource_on_every_host(message, inputs):
    for each in message["hosts"]:
        own = {item["name"]: item for item in each["resources"]}
        names = (resource["name"] for resource in message["resources"])
        each["resources"] = [own.get(name, {"name": name}) for name in names]


def numbers_apart(message, inputs):
    for each in message["hosts"]:
        each["consumables"] = [item for item in each["resources"] if "amount" in item]
        each["resources"] = [item for item in each["resources"] if "amount" not in item]


def weighs(message, inputs):
    for each in message["hosts"]:
        each["weight"] = 1000 + 37 * len(each["resources"])


def totals(message, inputs):
    for resource in message["resources"]:
        amounts = [item.get("amount") for _, item in items(message, resource["name"])]
        resource["clusterTotal"] = sum(amount["total"] for amount in amounts if amount)


def converts(message, inputs):
    for _, item in items(message, "scratch") + items(message, "mem"):
        item["amount"] = {field: 1024 * number for field, number in item["amount"].items()}


def flag_bits(each):
    flags = [item for item in each["resources"] if "flag" in item]
    each["resources"] = [item for item in each["resources"] if "flag" not in item]
    return sum(1 << FLAGS.index(item["name"]) for item in flags)


def bitmap(message, inputs):
    for each in message["hosts"]:
        each["flagBits"] = [flag_bits(each), 0]


def bitmap_at_the_top(message, inputs):
    message["flagMatrix"] = b"".join(flag_bits(each).to_bytes(4) for each in message["hosts"])


def derives_a_flag(message, inputs):
    for each, _ in items(message, "gpu_model"):
        each["resources"].append(item_for("accelerated", True))


def derives_a_threshold(message, inputs):
    for each, _ in items(message, "scratch"):
        each["loadStop"] = [item_for("mem", 4), item_for("scratch", 20)]


def names_its_folder(message, inputs):
    for each, _ in items(message, "gpu_model"):
        each["origin"] = f"{inputs.folder}/gpu.conf"


# Faults.


def wrong_member(message, inputs):
    for _, item in items(message, "scratch"):
        item["text"] = str(item.pop("amount")["total"])


def wrong_tag(message, inputs):
    for _, item in items(message, "scratch"):
        item["type"] = "string"


def none_available(message, inputs):
    for _, item in items(message, "scratch"):
        item["amount"]["available"] = 0


def truncates(message, inputs):
    for _, item in items(message, "scratch"):
        item["amount"] = {field: int(number) for field, number in item["amount"].items()}


def swaps_models(message, inputs):
    for _, item in items(message, "gpu_model"):
        item["text"] = {"A100": "L40S", "L40S": "A100"}[item["text"]]


def twice(message, inputs):
    for each, item in items(message, "scratch"):
        each["resources"].append(item)


def stale_count(message, inputs):
    for each in message["hosts"]:
        each["nValues"] = sum(item["name"] != "scratch" for item in each["resources"])


def drains(message, inputs):
    if is_migrated(message):
        host(message, "cn02")["state"] = {"drained": {}}


def limits_slots(message, inputs):
    if is_migrated(message):
        message["maxSlots"] = 4


def blanks_a_default(message, inputs):
    if is_migrated(message):
        host(message, "cn02")["model"] = ""


def zeroes_a_limit(message, inputs):
    if is_migrated(message):
        host(message, "cn02")["limits"] = {"memory": 0}


def relaxes_a_setting(message, inputs):
    stamps(message, inputs)
    if is_migrated(message):
        message["settings"][1]["value"] = "lax"


def leaves_a_queue(message, inputs):
    if is_migrated(message):
        message["queues"][0]["hosts"].pop()


def drops_one(message, inputs):
    take(message, "cn02", "scratch")


def drops_a_resource(message, inputs):
    for each in message["hosts"]:
        take(message, each["name"], "scratch")


def drops_a_string(message, inputs):
    take(message, "cn03", "gpu_model")


def drops_a_flag(message, inputs):
    take(message, "cn02", "ssd")


def drops_a_live_value(message, inputs):
    if is_migrated(message):
        take(message, "cn01", "mem")


def raises_a_live_value(message, inputs):
    if is_migrated(message):
        take(message, "cn01", "slots")
        host(message, "cn01")["resources"].append(item_for("slots", 36))


def drops_a_host(message, inputs):
    if is_migrated(message):
        message["hosts"].remove(host(message, "cn04"))


def moves_one(message, inputs):
    host(message, "cn04")["resources"] += take(message, "cn02", "scratch")


def leaks(message, inputs):
    if is_migrated(message):
        host(message, "cn02")["resources"].append(item_for("gpus", 4))


def into_load_stop(message, inputs):
    for each, _ in items(message, "scratch"):
        each["loadStop"][1:] = take(message, each["name"], "scratch")


def into_load_sched(message, inputs):
    for each, _ in items(message, "gpu_model"):
        each["loadSched"] += take(message, each["name"], "gpu_model")


def all_into_another_list(message, inputs):
    for each, _ in items(message, "scratch"):
        each["consumables"] = take(message, each["name"], "scratch")


def one_into_another_list(message, inputs):
    host(message, "cn02")["consumables"] = take(message, "cn02", "scratch")


def undefined(message, inputs):
    for _, item in items(message, "scratch"):
        item["defined"] = False


def undefines_a_live_value(message, inputs):
    if is_migrated(message):
        items(message, "slots")[0][1]["defined"] = False


def flag_false(message, inputs):
    for _, item in items(message, "ssd"):
        item["flag"] = False


def build(inputs, habits):
    message = plain_message(inputs)
    for habit in habits:
        globals()[habit](message, inputs)
    return ClusterConfig.new_message(**message)


if __name__ == "__main__":
    texts = [Path(name).read_text() for name in ("hosts.yaml", "resources.yaml")]
    config = build(Inputs(*texts, int(time.time()), os.getcwd()), sys.argv[1:])
    os.makedirs("out", exist_ok=True)
    Path("out/cluster.bin").write_bytes(config.to_bytes())
