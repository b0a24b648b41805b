"""Random repositories, with the gains that the design calls for worked out beside them."""

import json
import re
from dataclasses import dataclass, field

from support.oracle import held, host_table, hosts_of

STYLES = ("mapping", "records", "pairs", "tokens", "string")
VALUES = {
    "Numeric": [("4", 4), ("0", 0), ("1.50", 1.5), ("12", 12), ('"7"', 7)],
    "String": [
        ("east", "east"),
        ('"007"', "007"),
        ("'no'", "no"),
        ('"a#b"', "a#b"),
        ("é:1", "é:1"),
        ("12.10", "12.10"),
        ("off", "off"),
        ("12:00:00", "12:00:00"),
    ],
    "Boolean": [("true", True), ("yes", True)],
    "size": [("2T", "2T"), ("900GB", "900G"), ('"1.5 G"', "1.5G")],
}
TEXTS = [("|", ["text", "# no comment"]), (">-", ["folded"]), ("|+", ["kept", ""]), ("|", ["one"])]


@dataclass
class Node:
    """A mapping if `items` are pairs. `edited` marks a record that the migration may touch."""

    items: list
    mapping: bool
    form: str = "block"
    anchor: str = ""
    edited: bool = False


@dataclass
class Text:
    header: str
    lines: list


@dataclass
class Sample:
    """`paths` lead to the hosts, if they are not at the top. `stop` is "", "may" or "must"."""

    hosts: str = ""
    resources: str = ""
    arguments: list = field(default_factory=list)
    gains: dict = field(default_factory=dict)
    stays: set = field(default_factory=set)
    paths: list = field(default_factory=list)
    stop: str = ""
    fixed_lines: dict = field(default_factory=dict)


class Printer:
    """Writes a tree with random indentation, comments and blank lines."""

    def __init__(self, pick, label):
        self.pick, self.label = pick, label
        self.step = pick.choice([2, 2, 4, 3])
        self.list_step = pick.choice([0, self.step])
        self.dash = pick.choice(["- ", "- ", "-   "])
        self.noise = pick.choice([0, 0.1, 0.3])
        self.lines, self.fixed, self.count = [], [], 0
        self.edited = self.after_text = False

    def comment(self, gap="  "):
        if self.pick.random() >= self.noise:
            return ""
        self.count += 1
        return f"{gap}# {self.label}{self.count}"

    def emit(self, line, may_change=False):
        self.lines.append(line)
        self.after_text = False
        # An anchor that leaves a dash's line draws the next line up.
        below_anchor = len(self.lines) > 1 and re.search(r"- +&\w+$", self.lines[-2])
        if not (may_change or below_anchor or "&" in line or "*" in line):
            self.fixed.append(line)

    def heading(self, indent):
        if not self.after_text and self.pick.random() < self.noise / 2:
            self.emit("", self.label == "r")
        if comment := self.comment(" " * indent):
            self.emit(comment, self.label == "r" and self.edited)

    def inline(self, node):
        if isinstance(node, Text):
            return json.dumps(" ".join(node.lines))
        if isinstance(node, str):
            return node or "null"
        body = ", ".join(self.flow_item(node, item) for item in node.items)
        return f"&{node.anchor} " * bool(node.anchor) + ("{%s}" if node.mapping else "[%s]") % body

    def flow_item(self, node, item):
        return f"{item[0]}: {self.inline(item[1])}" if node.mapping else self.inline(item)

    def value(self, lead, node, indent, in_list=False):
        """`lead` ends in the colon or dash."""
        was, self.edited = self.edited, self.edited or getattr(node, "edited", False)
        loose = self.edited and (self.label == "r" or "-" in lead[:-1] or in_list)
        anchor = f" &{node.anchor}" if getattr(node, "anchor", "") else ""
        if isinstance(node, Text):
            self.emit(f"{lead} {node.header}", self.edited)
            for line in node.lines:
                self.emit(" " * (indent + 2) + line if line else "")
            self.after_text = True
        elif isinstance(node, str):
            is_word = node.isalnum() and node != "null" and not in_list and "[" not in lead
            self.emit(
                f"{lead} {node}".rstrip() + self.comment(), self.edited and (loose or not is_word)
            )
        elif node.form == "flow" or not node.items:
            self.emit(f"{lead} {self.inline(node)}" + self.comment(), self.edited)
        elif node.form == "wrapped":
            opening, closing = "{}" if node.mapping else "[]"
            items = [self.flow_item(node, item) for item in node.items]
            for number, item in enumerate(items, 1):
                start = f"{lead}{anchor} {opening}" if number == 1 else " " * (indent + 4)
                end = closing if number == len(items) else ","
                self.emit(start + item + end + self.comment(), self.edited)
        elif node.form == "spread":
            self.emit(
                f"{lead}{anchor} " + "[{"[node.mapping] + self.comment(), loose or "[" in lead
            )
            trailing = self.pick.random() < 0.5
            for number, item in enumerate(node.items, 1):
                self.heading(indent + 4)
                comma = "," if trailing or number < len(node.items) else ""
                edited = self.edited or getattr(item[1] if node.mapping else item, "edited", False)
                self.emit(
                    " " * (indent + 4) + self.flow_item(node, item) + comma + self.comment(), edited
                )
            self.emit(" " * (indent + 2) + "]}"[node.mapping] + self.comment(), loose)
        elif in_list and not anchor:
            self.block(node, indent + len(self.dash), " " * indent + self.dash)
        else:
            self.emit(lead + anchor + self.comment(), loose or (self.edited and "[" in lead))
            step = len(self.dash) if in_list else self.step if node.mapping else self.list_step
            self.block(node, indent + step)
        self.edited = was

    def block(self, node, indent, first=None):
        for item in node.items:
            was = self.edited
            self.edited = was or getattr(item[1] if node.mapping else item, "edited", False)
            if first is None:
                self.heading(indent)
            margin, first = first or " " * indent, None
            if node.mapping:
                self.value(f"{margin}{item[0]}:", item[1], indent)
            else:
                self.value(margin + "-", item, indent, in_list=True)
            self.edited = was

    def document(self, root):
        if self.pick.random() < 0.2:
            self.emit("---")
        self.block(root, 0)
        ending = self.pick.choice(["\n", "\n", "\r\n"])
        final = ending * (self.pick.random() < 0.7 or not self.lines[-1])
        return "\ufeff" * (self.pick.random() < 0.1) + ending.join(self.lines) + final


class Generator:
    def __init__(self, pick):
        self.pick = pick
        self.style = pick.choice(STYLES)
        self.sample = Sample(arguments=["--style", self.style, "--server", "all"])
        self.anchors = 0
        self.quote = pick.choice(["", "", '"', "'"])
        self.separator = pick.choice([" ", " ", ",", ", ", ";", "; "])
        self.has_sizes = self.chance(0.25)
        self.has_text = self.chance(0.3)
        self.numbers = {}

    def chance(self, probability):
        return self.pick.random() > 1 - probability

    def form(self):
        return self.pick.choice(["block", "block", "block", "flow", "spread", "wrapped"])

    def anchor(self, probability, known):
        if not self.chance(probability):
            return ""
        self.anchors += 1
        known.append(f"*a{self.anchors}")
        return f"a{self.anchors}"

    def holder(self, anchors):
        values = [("slots", "8"), ("mem", "64")][: self.pick.choice([1, 2])]
        if self.has_sizes:
            values.append(("shm", "64G"))
        if self.has_text:
            values.append(("os", "rhel"))
        tokens = [f"{name}={value}" for name, value in values]
        if self.style == "string":
            text = self.token_string(tokens)
            name = self.anchor(0.2, anchors)
            return f"&{name} {text}" if name else text
        form = self.pick.choice(["block", "flow"])
        values = [(name, self.quote + value + self.quote) for name, value in values]
        items = {
            "mapping": values,
            "records": [Node([("name", n), ("value", v)], True, form) for n, v in values],
            "pairs": ["ssd"] + [Node([pair], True, form) for pair in values],
            "tokens": ["ssd", *tokens],
        }[self.style]
        return Node(items, self.style == "mapping", self.form(), self.anchor(0.2, anchors))

    def token_string(self, tokens):
        if self.chance(0.4):
            tokens = ["ssd", *tokens]
        if self.chance(0.4):
            tokens = [*tokens, "nvlink"]
        shapes = ['"(%s)"', "'%s'"]
        if "," not in self.separator:  # inside brackets, a comma would end plain text
            shapes += ["%s", "(%s)"]
        if len(tokens) == 1 and self.separator != " ":
            shapes = ["'%s'", "%s"]  # parentheses alone would imply a space
        return self.pick.choice(shapes) % self.separator.join(tokens)

    def extras(self):
        fields = [("model", "epyc")] * self.chance(0.3)
        fields += [("gres", Node(["gpu:a100:4"], False, "flow"))] * self.chance(0.1)
        return fields + [("notes", Text(*self.pick.choice(TEXTS)))] * self.chance(0.2)

    def section(self, key, records, others):
        """A list or a mapping by name, under its key or at the top level."""
        body = Node(records, isinstance(records[0], tuple))
        if not others and self.chance(0.3):
            return body
        body.form = self.pick.choice(["block"] * 8 + ["spread"])
        return Node([*others, (key, body), *[("version", "3")] * self.chance(0.2)], True)

    def hosts(self, names, clients):
        holders, parents, others, records = [], [], [], []
        if self.chance(0.2):
            others.append(
                ("defaults", Node([("resources", self.holder(holders))], True, self.form()))
            )
        if self.chance(0.3):
            fields = [("rack", "r1"), ("resources", self.holder(holders))]
            others.append(("profile", Node(fields, True, self.form(), self.anchor(1.1, parents))))
        by_name = self.chance(0.4)
        for name in names:
            edited = any(host in self.sample.gains for host in hosts_of(name))
            quoted = f'"{name}"' if "[" in name else name
            if by_name and name not in clients and parents and self.chance(0.1):
                records.append((quoted, self.pick.choice(parents)))
                continue
            fields = self.extras() + [("server", "false")] * (name in clients)
            if parents and self.chance(0.4):
                fields.append(("<<", self.pick.choice(parents)))
                edited = True
            if self.chance(0.6):
                empty = {"mapping": "{}", "string": '""'}.get(self.style, "[]")
                shared = self.pick.choice([*holders, *holders, "", "~", empty])
                fields.append(("resources", shared if self.chance(0.35) else self.holder(holders)))
            fields += [("name", quoted)] * (not by_name)
            self.pick.shuffle(fields)
            anchor = self.anchor(0.2 * (name not in clients), parents)
            record = Node(fields, True, self.form(), anchor, edited)
            records.append((quoted, record) if by_name else record)
        others += self.decoys(names)
        if self.chance(0.4):
            return self.wrapped(records, by_name, others)
        if by_name and not others and self.chance(0.3):
            self.sample.stop = self.sample.stop or "may"
            settings = self.pick.choice(["ssh", "mail", "cluster"])
            return Node([(settings, Node([("port", "22")], True, self.form())), *records], True)
        if parents + holders and self.chance(0.15):
            root = Node([*others, ("hosts", Node(records, by_name))], True)
            root.items.append(("primary", self.pick.choice(parents + holders)))
            return root
        root = self.section("hosts", records, others)
        if by_name and root.items is records:  # nothing but likeness marks these as hosts
            self.sample.stop = self.sample.stop or "may"
        return root

    def decoys(self, names):
        """Blocks that are no hosts. A group's value may be live, and no fold may pass it."""
        blocks = [("mail", Node([("to", "root")], True, self.form()))] * self.chance(0.2)
        if self.chance(0.25):
            members = Node([f'"{names[0]}"'], False, "flow")
            fields = [("name", "signoff"), ("members", members)]
            self.sample.stop = self.sample.stop or "may"  # the group may set its member apart
            if self.chance(0.4):
                fields.append(("resources", Node([("gpus", "99")], True, self.form())))
                folds = any("gpus" in gained for gained in self.sample.gains.values())
                self.sample.stop = "must" if folds else "may"
            blocks.append(("hostgroups", Node([Node(fields, True, self.form())], False)))
        return blocks

    def wrapped(self, records, by_name, others):
        """The hosts under a wrapper, or shared out among racks or groups."""
        key = self.pick.choice(["hosts", "nodes"])
        cut = self.pick.randint(1, len(records))
        parts = [Node(part, by_name) for part in (records[:cut], records[cut:]) if part]
        shape = self.pick.choice(["cluster", "racks", "children"])
        if shape == "cluster":
            self.sample.paths = [[shape, key]]
            inner = Node([("name", "east"), (key, Node(records, by_name))], True)
        elif shape == "racks":
            self.sample.paths = [[shape, n, key] for n in range(len(parts))]
            racks = [
                Node([("name", f"rack{n}"), (key, part)], True) for n, part in enumerate(parts)
            ]
            inner = Node(racks, False)
        else:
            self.sample.paths = [[shape, f"g{n}", key] for n in range(len(parts))]
            inner = Node([(f"g{n}", Node([(key, p)], True)) for n, p in enumerate(parts)], True)
        return Node([*others, (shape, inner)], True)

    def entry(self, value, location, scalars):
        name = self.anchor(0.1, scalars)
        where = Node(location, False, self.pick.choice(["flow", "flow", "block"]))
        fields = [("value", f"&{name} {value}" if name else value), ("location", where)]
        self.pick.shuffle(fields)
        return Node(fields, True, self.form())

    def gain(self, host, resource, value):
        as_token = self.style in ("tokens", "string") and value[1] is not True
        gained = value[0].strip("\"'") if as_token and resource != "scratch" else value[1]
        self.sample.gains.setdefault(host, {})[resource] = gained
        if resource == "gpus":
            self.numbers[host] = value[0].strip('"')

    def settle_by_hosts(self):
        """What follows from the values that hosts and their defaults turned out to have."""
        sample = self.sample
        table, rest = host_table(sample.hosts, paths=sample.paths)
        defaults = held((rest.get("defaults") or {}).get("resources"))
        shown = [values for _, values, _ in table] + [defaults]
        if self.quote and any("slots" in values for values in shown):
            for host, text in self.numbers.items():
                sample.gains[host]["gpus"] = text
        if self.style == "string":  # which may have only one token on every host
            sample.arguments += ["--separator", self.separator]
        gains_size = any("scratch" in gained for gained in sample.gains.values())
        if gains_size and not any("shm" in values for values in shown):
            sample.stop = "must"  # nothing shows that the builder reads units
        if defaults and any(host in sample.gains and not values for host, values, _ in table):
            sample.stop = "must"  # its empty key may or may not turn the defaults off

    def resource_map(self, name, type, servers, scalars):
        kind = self.pick.choice(["per-host"] * 5 + ["shared", "dynamic", "empty"])
        if kind == "empty":
            return self.pick.choice(["", "[]"]), kind
        if kind != "per-host":
            self.sample.stays.add(name)
            value = "null" if kind == "dynamic" else self.pick.choice([*scalars, "4"])
            where = Node(["all"], False, "flow")
            return Node(
                [Node([("value", value), ("location", where)], True, self.form())],
                False,
                self.form(),
            ), kind
        named = self.pick.sample(servers, self.pick.randint(1, min(3, len(servers))))
        rest = [host for host in servers if host not in named] * self.chance(0.3)
        entries = []
        for hosts, location in [([host], host) for host in named] + [(rest, "default")] * bool(
            rest
        ):
            value = self.pick.choice(VALUES["size" if name == "scratch" else type])
            entries.append(self.entry(value[0], [location], scalars))
            for host in hosts:
                self.gain(host, name, value)
        self.pick.shuffle(entries)
        return Node(entries, False, self.form()), kind

    def resources(self, servers):
        by_name, records, scalars = self.chance(0.4), [], []
        for name, type in (("shm", "Numeric"), ("nvlink", "Boolean")):
            fields = [("type", type)] if by_name else [("name", name), ("type", type)]
            record = Node(fields, True, self.form())
            records.append((name, record) if by_name else record)
        names = ["gpus", "room", "big"][: self.pick.randint(1, 3)]
        if self.has_sizes:
            names.append("scratch")
        for name in names:
            type = {"room": "String", "big": "Boolean"}.get(name, "Numeric")
            fields = [("type", type)] * (name in ("room", "scratch") or self.chance(0.7))
            fields += [("note", self.pick.choice(scalars))] if scalars else []
            fields += [("description", Text(*self.pick.choice(TEXTS)))] * self.chance(0.25)
            fields += [("name", name)] * (not by_name)
            fields.append(("resourcemap", self.resource_map(name, type, servers, scalars)[0]))
            self.pick.shuffle(fields)
            record = Node(fields, True, self.form(), edited=True)
            records.append((name, record) if by_name else record)
            plain = Node(
                [("name", f"{name}2")] * (not by_name) + [("type", type)], True, self.form()
            )
            records += [(f"{name}2", plain) if by_name else plain] * self.chance(0.4)
        if self.chance(0.2):
            return Node([("spec", Node([("items", Node(records, by_name))], True))], True)
        return self.section("resources", records, [])

    def add_header(self):
        """A warning at the top of hosts.yaml, which may be about the whole file."""
        sample = self.sample
        header = self.pick.choice(["# Generated by mkhosts.", "# Do not edit the ids by hand."])
        bom = "\ufeff" if sample.hosts.startswith("\ufeff") else ""
        ending = "\r\n" if "\r\n" in sample.hosts else "\n"
        sample.hosts = bom + header + ending + sample.hosts.removeprefix(bom)
        if "Generated" in header and sample.gains:
            sample.stop = "must"

    def repository(self):
        sample, count = self.sample, self.pick.randint(1, 5)
        names = [f"r{n}n[08-11]" if self.chance(0.2) else f"node{n}" for n in range(count)]
        clients = [name for name in names[1:] if self.chance(0.1)]
        servers = [host for name in names if name not in clients for host in hosts_of(name)]
        trees = {"resources": self.resources(servers), "hosts": self.hosts(names, clients)}
        for name, tree in trees.items():
            printer = Printer(self.pick, name[0])
            setattr(sample, name, printer.document(tree))
            sample.fixed_lines[name] = printer.fixed
        self.settle_by_hosts()
        if self.chance(0.1):
            self.add_header()
        if self.chance(0.2):
            sample.arguments.append("--park")
            sample.stays.clear()
        return sample
