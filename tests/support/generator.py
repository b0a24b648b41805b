"""Random repositories, with the gains that the design calls for worked out beside them."""

from dataclasses import dataclass, field

from support.oracle import held, host_table, hosts_of
from support.yaml_printer import Node, Printer, Text

STYLES = ("mapping", "records", "pairs", "tokens", "string")
# For each kind of value, spellings in a map, and what each must mean on a host.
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
class Sample:
    """Two files, and what their migration must do."""

    hosts: str = ""
    resources: str = ""
    arguments: list = field(default_factory=list)
    gains: dict = field(default_factory=dict)  # by host, then by resource
    stays: set = field(default_factory=set)  # the resources that keep their maps
    paths: list = field(default_factory=list)  # to the hosts, if they are not at the top
    stop: str = ""  # "may" or "must", if the run may or must stop
    fixed_lines: dict = field(default_factory=dict)  # of each file, which must be kept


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
        """Perhaps a new anchor's name, whose alias is then added to `known`."""
        if not self.chance(probability):
            return ""
        self.anchors += 1
        known.append(f"*a{self.anchors}")
        return f"a{self.anchors}"

    def holder(self, anchors):
        """A block of values in the sample's style."""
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
        """Fields of a host that have nothing to do with its values."""
        fields = []
        if self.chance(0.3):
            fields.append(("model", "epyc"))
        if self.chance(0.1):
            fields.append(("gres", Node(["gpu:a100:4"], False, "flow")))
        if self.chance(0.2):
            fields.append(("notes", Text(*self.pick.choice(TEXTS))))
        return fields

    def section(self, key, records, others):
        """A list or a mapping by name, under its key or at the top level."""
        body = Node(records, isinstance(records[0], tuple))
        if not others and self.chance(0.3):
            return body
        body.form = self.pick.choice(["block"] * 8 + ["spread"])
        root = Node([*others, (key, body)], True)
        if self.chance(0.2):
            root.items.append(("version", "3"))
        return root

    def hosts(self, names, clients):
        """The tree of hosts.yaml."""
        holders = []  # the aliases of blocks of values so far
        parents = []  # the aliases of records so far
        others = []  # top-level pairs besides the hosts
        if self.chance(0.2):
            defaults = Node([("resources", self.holder(holders))], True, self.form())
            others.append(("defaults", defaults))
        if self.chance(0.3):
            fields = [("rack", "r1"), ("resources", self.holder(holders))]
            others.append(("profile", Node(fields, True, self.form(), self.anchor(1.1, parents))))
        by_name = self.chance(0.4)
        records = [self.host(name, name in clients, by_name, holders, parents) for name in names]
        others += self.decoys(names)
        return self.hosts_root(records, by_name, others, parents + holders)

    def host(self, name, is_client, by_name, holders, parents):
        """A record, which in a mapping by name comes after its name."""
        edited = any(host in self.sample.gains for host in hosts_of(name))
        quoted = f'"{name}"' if "[" in name else name
        if by_name and not is_client and parents and self.chance(0.1):
            return quoted, self.pick.choice(parents)
        fields = self.extras()
        if is_client:
            fields.append(("server", "false"))
        if parents and self.chance(0.4):
            fields.append(("<<", self.pick.choice(parents)))
            edited = True
        if self.chance(0.6):
            empty = {"mapping": "{}", "string": '""'}.get(self.style, "[]")
            shared = self.pick.choice([*holders, *holders, "", "~", empty])
            fields.append(("resources", shared if self.chance(0.35) else self.holder(holders)))
        if not by_name:
            fields.append(("name", quoted))
        self.pick.shuffle(fields)
        anchor = self.anchor(0 if is_client else 0.2, parents)
        record = Node(fields, True, self.form(), anchor, edited)
        return (quoted, record) if by_name else record

    def hosts_root(self, records, by_name, others, aliases):
        if self.chance(0.4):
            return self.wrapped(records, by_name, others)
        if by_name and not others and self.chance(0.3):
            self.sample.stop = self.sample.stop or "may"
            settings = self.pick.choice(["ssh", "mail", "cluster"])
            return Node([(settings, Node([("port", "22")], True, self.form())), *records], True)
        if aliases and self.chance(0.15):
            root = Node([*others, ("hosts", Node(records, by_name))], True)
            root.items.append(("primary", self.pick.choice(aliases)))
            return root
        root = self.section("hosts", records, others)
        if by_name and root.items is records:  # nothing but likeness marks these as hosts
            self.sample.stop = self.sample.stop or "may"
        return root

    def decoys(self, names):
        """Blocks that are no hosts. A group's value may be live, and no fold may pass it."""
        blocks = []
        if self.chance(0.2):
            blocks.append(("mail", Node([("to", "root")], True, self.form())))
        if self.chance(0.25):
            members = Node([f'"{names[0]}"'], False, "flow")
            fields = [("name", "signoff"), ("members", members)]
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

    def gain(self, host, resource, spelling, meaning):
        is_token = self.style in ("tokens", "string")
        if is_token and meaning is not True and resource != "scratch":
            meaning = spelling.strip("\"'")  # a token is text
        self.sample.gains.setdefault(host, {})[resource] = meaning
        if resource == "gpus":
            self.numbers[host] = spelling.strip('"')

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
        without_values = {host for host, values, _ in table if not values}
        if defaults and without_values & sample.gains.keys():
            sample.stop = "must"  # its empty key may or may not turn the defaults off

    def resource_map(self, name, type, servers, scalars):
        kind = self.pick.choice(["per-host"] * 5 + ["shared", "dynamic", "empty"])
        if kind == "empty":
            return self.pick.choice(["", "[]"])
        if kind == "per-host":
            return self.per_host_map(name, type, servers, scalars)
        self.sample.stays.add(name)
        value = "null" if kind == "dynamic" else self.pick.choice([*scalars, "4"])
        everywhere = Node(["all"], False, "flow")
        entry = Node([("value", value), ("location", everywhere)], True, self.form())
        return Node([entry], False, self.form())

    def per_host_map(self, name, type, servers, scalars):
        named = self.pick.sample(servers, self.pick.randint(1, min(3, len(servers))))
        hosts_by_location = {host: [host] for host in named}
        rest = [host for host in servers if host not in named]
        if self.chance(0.3) and rest:
            hosts_by_location["default"] = rest
        entries = []
        for location, hosts in hosts_by_location.items():
            spelling, meaning = self.pick.choice(VALUES["size" if name == "scratch" else type])
            entries.append(self.entry(spelling, [location], scalars))
            for host in hosts:
                self.gain(host, name, spelling, meaning)
        self.pick.shuffle(entries)
        return Node(entries, False, self.form())

    def resources(self, servers):
        """The tree of resources.yaml."""
        by_name = self.chance(0.4)
        scalars = []  # the aliases of values so far
        records = [
            self.unmapped_resource("shm", "Numeric", by_name),
            self.unmapped_resource("nvlink", "Boolean", by_name),
        ]
        names = ["gpus", "room", "big"][: self.pick.randint(1, 3)]
        if self.has_sizes:
            names.append("scratch")
        for name in names:
            type = {"room": "String", "big": "Boolean"}.get(name, "Numeric")
            records.append(self.mapped_resource(name, type, by_name, servers, scalars))
            if self.chance(0.4):
                records.append(self.unmapped_resource(f"{name}2", type, by_name))
        if self.chance(0.2):
            return Node([("spec", Node([("items", Node(records, by_name))], True))], True)
        return self.section("resources", records, [])

    def unmapped_resource(self, name, type, by_name):
        if by_name:
            return name, Node([("type", type)], True, self.form())
        return Node([("name", name), ("type", type)], True, self.form())

    def mapped_resource(self, name, type, by_name, servers, scalars):
        fields = [] if by_name else [("name", name)]
        if name in ("room", "scratch") or self.chance(0.7):
            fields.append(("type", type))
        if scalars:
            fields.append(("note", self.pick.choice(scalars)))
        if self.chance(0.25):
            fields.append(("description", Text(*self.pick.choice(TEXTS))))
        fields.append(("resourcemap", self.resource_map(name, type, servers, scalars)))
        self.pick.shuffle(fields)
        record = Node(fields, True, self.form(), edited=True)
        return (name, record) if by_name else record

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
        sample = self.sample
        count = self.pick.randint(1, 5)
        names = [f"r{n}n[08-11]" if self.chance(0.2) else f"node{n}" for n in range(count)]
        clients = [name for name in names[1:] if self.chance(0.1)]
        servers = []
        for name in names:
            if name not in clients:
                servers += hosts_of(name)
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
